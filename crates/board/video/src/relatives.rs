//! The video circuits of Ponpoko, Pengo and Jr. Pac-Man.
//!
//! When these fetch what is not known. So each line is drawn whole, from memory as it is when the
//! beam starts that line.

use std::ops::Range;

use pacboard_bus::Exchange;

use crate::graphics::{Graphics, Strip};
use crate::picture::Line;
use crate::raster::{Scene, first_cell};
use crate::schedule::{COLOUR_RAM, COLUMNS, LINES, SPRITE_RAM, tile_offset};
use crate::{Picture, VideoRoms};

/// The lines of Jr. Pac-Man's playfield, of which the screen shows 224.
const SCROLLING_LINES: usize = 54 * 8;

/// A video circuit that is not Pac-Man's.
#[derive(Clone, Copy, Debug)]
pub enum Circuit<'a> {
    /// Has time for all eight sprites.
    Ponpoko,
    /// Has a second bank of graphics and of colours, and places all its sprites alike.
    Pengo(&'a GraphicsBank),
    /// Has those banks, a playfield that scrolls, and tiles that can cover the sprites.
    JrPacMan(&'a GraphicsBank),
}

/// A second set of tiles and sprites, laid out as in [`VideoRoms`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct GraphicsBank {
    pub tiles: [u8; 0x1000],
    pub sprites: [u8; 0x1000],
}

/// The inputs that Pac-Man's circuit lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Banks {
    /// Tiles come from the second [`GraphicsBank`].
    pub tiles: bool,
    /// Sprites come from the second [`GraphicsBank`].
    pub sprites: bool,
    /// The second 128 entries of the lookup PROM are used.
    pub lookup: bool,
    /// The second 16 entries of the palette PROM are used.
    pub palette: bool,
    /// A tile's pens 1-3 cover the sprites, and its pen 0 is clear.
    pub tiles_in_front: bool,
    /// The line of the playfield that is shown first.
    pub scroll: u8,
}

impl Banks {
    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        let Self { tiles, sprites, lookup, palette, tiles_in_front, scroll } = self;
        for flag in [tiles, sprites, lookup, palette, tiles_in_front] {
            state.flag(flag);
        }
        state.byte(scroll);
    }

    /// What the palette bank adds to an index.
    pub(crate) fn first_ink(self) -> u8 {
        if self.palette { 0x10 } else { 0 }
    }
}

/// Where in RAM a tile is, and which of its eight lines is meant.
pub(crate) struct TileLine {
    pub(crate) code: usize,
    pub(crate) colour: usize,
    pub(crate) v: usize,
}

impl TileLine {
    /// In Pac-Man's layout.
    pub(crate) fn fixed(column: usize, y: usize) -> Self {
        let code = tile_offset(column, y / 8);
        Self { code, colour: COLOUR_RAM + code, v: y % 8 }
    }

    /// In Jr. Pac-Man's. Each column of its playfield has one colour, and the scores stay still.
    fn scrolling(column: usize, y: usize, scroll: u8) -> Self {
        let still = |code| Self { code, colour: code + 0x80, v: y % 8 };
        match column {
            0..2 => still(0x742 + 32 * column + y / 8),
            2..34 => {
                let y = (y + usize::from(scroll)) % SCROLLING_LINES;
                Self { code: 0x040 + 32 * (y / 8) + (column - 2), colour: column - 2, v: y % 8 }
            }
            _ => still(0x702 + 32 * (column - 34) + y / 8),
        }
    }
}

/// The renderer of a [`Circuit`].
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Relative {
    /// Each bank of graphics, in the colours of each bank of the lookup PROM.
    graphics: Vec<Graphics>,
    scrolls: bool,
    pub(crate) has_banks: bool,
    pub(crate) shifts_first_sprites: bool,
    pub(crate) eight_sprites: bool,
}

impl Relative {
    pub(crate) fn new(roms: &VideoRoms, circuit: Circuit) -> Self {
        let first = &GraphicsBank { tiles: roms.tiles, sprites: roms.sprites };
        let (second, scrolls, shifts_first_sprites, eight_sprites) = match circuit {
            Circuit::Ponpoko => (first, false, true, true),
            Circuit::Pengo(second) => (second, false, false, false),
            Circuit::JrPacMan(second) => (second, true, true, false),
        };
        let mut graphics = Vec::new();
        for &GraphicsBank { tiles, sprites } in [first, second] {
            let mut roms = VideoRoms { tiles, sprites, ..*roms };
            graphics.push(Graphics::new(&roms));
            roms.lookup.rotate_left(0x80);
            graphics.push(Graphics::new(&roms));
        }
        let has_banks = !matches!(circuit, Circuit::Ponpoko);
        Self { graphics, scrolls, has_banks, shifts_first_sprites, eight_sprites }
    }

    pub(crate) fn graphics(&self, second_bank: bool, second_lookup: bool) -> &Graphics {
        &self.graphics[2 * usize::from(second_bank) + usize::from(second_lookup)]
    }

    /// One bank of graphics, in the colours of both banks of the lookup PROM.
    pub(crate) fn bank_mut(&mut self, second_bank: bool) -> &mut [Graphics] {
        &mut self.graphics[2 * usize::from(second_bank)..][..2]
    }

    /// The tile in `column` of line `y`, before the flip.
    pub(crate) fn tile_line(&self, column: usize, y: usize, banks: Banks) -> TileLine {
        match self.scrolls {
            true => TileLine::scrolling(column, y, banks.scroll),
            false => TileLine::fixed(column, y),
        }
    }

    pub(crate) fn draw(&self, scene: &Scene, banks: Banks, lines: Range<usize>, to: &mut Picture) {
        for y in lines {
            let line = &mut to.lines[y];
            let in_front = self.draw_tiles(scene, banks, y, line);
            self.draw_sprites(scene, banks, y, line, &in_front);
        }
    }

    /// Returns a line that is not 0 where a tile is in front of the sprites.
    fn draw_tiles(&self, scene: &Scene, banks: Banks, y: usize, line: &mut Line) -> Line {
        let repeated = |index: u8| Strip::from_ne_bytes([index; 8]);
        let graphics = self.graphics(banks.tiles, banks.lookup);
        // The banks do not reach this.
        let backdrop = repeated(self.graphics(false, false).pen(0, 0));
        let mut in_front = [[0; 8]; COLUMNS];
        let y = if scene.flip { LINES - 1 - y } else { y };
        for column in 0..COLUMNS {
            let tile = self.tile_line(column, y, banks);
            let (code, colour) = (scene.ram[tile.code], scene.ram[tile.colour]);
            let mut strip = graphics.tile(code, colour, tile.v) | repeated(banks.first_ink());
            if banks.tiles_in_front {
                let solid = graphics.solid_tile_pixels(code, tile.v);
                strip = strip & solid | backdrop & !solid;
                in_front[column] = solid.to_le_bytes();
            }
            line[column] = strip.to_le_bytes();
        }
        if scene.flip {
            line.as_flattened_mut().reverse();
            in_front.as_flattened_mut().reverse();
        }
        in_front
    }

    fn draw_sprites(&self, scene: &Scene, banks: Banks, y: usize, line: &mut Line, hidden: &Line) {
        let graphics = self.graphics(banks.sprites, banks.lookup);
        for n in scene.sprites().rev() {
            let Some(v) = scene.sprite_line(n, y) else { continue };
            let looks = SPRITE_RAM + 2 * n;
            let (attributes, colour) = (scene.ram[looks], scene.ram[looks + 1]);
            let halves = [0, 1].map(|half| graphics.sprite(attributes, colour, v.into(), half));
            let first = first_cell(scene.positions[2 * n + 1], 0);
            for (u, index) in (0..).zip(halves.into_iter().flat_map(Strip::to_le_bytes)) {
                let x = 16 + usize::from(first.wrapping_add(u));
                if index != 0 && hidden.as_flattened()[x] == 0 {
                    line.as_flattened_mut()[x] = index | banks.first_ink();
                }
            }
        }
    }
}
