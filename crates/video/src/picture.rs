//! What is on the screen.

/// A frame. It is stored as the beam draws it, and read as the player sees it.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// Palette indices by scan line, in strips of eight.
    pub(crate) lines: Box<[[[u8; 8]; Self::HEIGHT / 8]]>,
    rgb: [u32; 16],
}

impl Picture {
    /// Upright width in pixels.
    pub const WIDTH: usize = 224;
    /// Upright height in pixels.
    pub const HEIGHT: usize = 288;

    pub(crate) fn new(rgb: [u32; 16]) -> Self {
        Self { lines: vec![[[0; 8]; Self::HEIGHT / 8]; Self::WIDTH].into(), rgb }
    }

    /// The upright width and height in pixels.
    pub fn size(&self) -> (usize, usize) {
        (Self::WIDTH, Self::HEIGHT)
    }

    /// The pixel at `x` from the left and `y` from the top, as `0x00RRGGBB`.
    ///
    /// # Panics
    /// If it is outside the picture.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        self.rgb[usize::from(self.lines[Self::WIDTH - 1 - x].as_flattened()[y] & 0x0F)]
    }

    /// The `x` of each column that may differ from `other`'s. This is much quicker than comparing pixels.
    pub fn changed_columns(&self, other: &Self) -> impl Iterator<Item = usize> {
        let same_colours = self.rgb == other.rgb;
        let columns = self.lines.iter().zip(&other.lines).rev().enumerate();
        columns
            .filter_map(move |(x, (ours, theirs))| (!same_colours || ours != theirs).then_some(x))
    }

    /// Every pixel as `0x00RRGGBB`, row by row from the top left.
    pub fn pixels(&self) -> impl Iterator<Item = u32> {
        (0..Self::HEIGHT).flat_map(move |y| (0..Self::WIDTH).map(move |x| self.pixel(x, y)))
    }

    /// Every pixel as three bytes, red first, row by row from the top left.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8)).collect()
    }
}
