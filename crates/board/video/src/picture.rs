//! What is on the screen.

use crate::Turn;
use crate::schedule::{COLUMNS, LINES};

/// The raster's width and height in pixels.
pub(crate) const RASTER: (usize, usize) = (8 * COLUMNS, LINES);

/// A scan line's palette indices, in strips of eight.
pub(crate) type Line = [[u8; 8]; COLUMNS];

/// A frame. It is stored as the beam draws it, and read as the player sees it.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) lines: Box<[Line]>,
    /// `0x00RRGGBB` for each palette index.
    pub(crate) rgb: [u32; 32],
    pub(crate) turn: Turn,
}

impl Picture {
    /// Upright width in pixels, on a monitor that lies on its side. See [`size`](Self::size).
    pub const WIDTH: usize = 224;
    /// Upright height in pixels, on a monitor that lies on its side.
    pub const HEIGHT: usize = 288;

    /// A blank picture, whose first inks are these entries of the palette PROM.
    pub(crate) fn new(palette: &[u8]) -> Self {
        let ink = |index| palette.get(index).copied().map_or(0, crate::VideoRoms::rgb);
        Self { lines: Self::blank_lines(), rgb: std::array::from_fn(ink), turn: Turn::default() }
    }

    pub(crate) fn blank_lines() -> Box<[Line]> {
        vec![[[0; 8]; COLUMNS]; LINES].into()
    }

    /// The upright width and height in pixels.
    pub fn size(&self) -> (usize, usize) {
        self.turn.size(RASTER)
    }

    /// How the monitor is mounted.
    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// The pixel at `x` from the left and `y` from the top, as `0x00RRGGBB`.
    ///
    /// # Panics
    /// If it is outside the picture.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        let (x, y) = self.turn.to_raster((x, y), RASTER);
        self.ink(self.lines[y].as_flattened()[x])
    }

    #[inline]
    pub(crate) fn ink(&self, index: u8) -> u32 {
        self.rgb[usize::from(index & 0x1F)]
    }

    /// The `x` of each column that may differ from `other`'s. This is much quicker than comparing pixels.
    pub fn changed_columns(&self, other: &Self) -> impl Iterator<Item = usize> {
        let is_comparable = self.rgb == other.rgb && self.turn == other.turn;
        let differs = move |x: usize| match self.turn {
            Turn::Clockwise => self.lines[LINES - 1 - x] != other.lines[LINES - 1 - x],
            Turn::Anticlockwise => self.lines[x] != other.lines[x],
            Turn::Level => (0..LINES).any(|y| self.lines[y][x / 8] != other.lines[y][x / 8]),
        };
        let (width, _) = self.size();
        (0..width).filter(move |&x| !is_comparable || differs(x))
    }

    /// Becomes `newer`, and gives `paint` the `x`, `y` and colour of each pixel that may have
    /// changed. It is the quick way to keep a converted copy up to date.
    #[inline]
    pub fn follow(&mut self, newer: &Self, mut paint: impl FnMut(usize, usize, u32)) {
        let is_comparable = self.rgb == newer.rgb && self.turn == newer.turn;
        (self.rgb, self.turn) = (newer.rgb, newer.turn);
        for (y, (line, new_line)) in self.lines.iter_mut().zip(&newer.lines).enumerate() {
            if is_comparable && line == new_line {
                continue;
            }
            for (column, (strip, new_strip)) in line.iter().zip(new_line).enumerate() {
                if is_comparable && strip == new_strip {
                    continue;
                }
                for (x, &index) in (8 * column..).zip(new_strip) {
                    let (x, y) = newer.turn.to_upright((x, y), RASTER);
                    paint(x, y, newer.ink(index));
                }
            }
            *line = *new_line;
        }
    }

    /// Every pixel as `0x00RRGGBB`, row by row from the top left.
    pub fn pixels(&self) -> impl Iterator<Item = u32> {
        let (width, height) = self.size();
        (0..height).flat_map(move |y| (0..width).map(move |x| self.pixel(x, y)))
    }

    /// Every pixel as three bytes, red first, row by row from the top left.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8)).collect()
    }
}
