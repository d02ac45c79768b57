//! Looking at the circuit, for a debugger. Places here are upright, as the player sees them.

use pacboard_bus::{FRAME_TSTATES, Time, VBLANK_LINES};

use crate::graphics::Graphics;
use crate::picture::RASTER;
use crate::raster::{self, drawn_sprites};
use crate::relatives::TileLine;
use crate::schedule::{self, COLOUR_RAM, COLUMNS, LINE_FETCHES, LINES, ROWS, SPRITE_FETCHES};
use crate::{Banks, Turn, Video};

/// A scan line, as the player sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BeamLine {
    /// The column at this x.
    Column(usize),
    /// The row at this y.
    Row(usize),
}

/// Where a tile is as it is written, for a beam that has to draw its eight lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BeamSide {
    /// All of them are still to come.
    Ahead,
    /// Some are drawn. The write shows from this scan line on.
    Under(u64),
    /// All of them are drawn.
    Behind,
}

impl Video {
    /// The 16 sprite position registers.
    pub fn sprite_positions(&self) -> [u8; 16] {
        self.positions
    }

    /// The banks and the scroll, which only Pengo and Jr. Pac-Man have. The tiles, sprites and pens
    /// below are those of the banks in use.
    pub fn banks(&self) -> Banks {
        self.banks
    }

    /// Whether sprite `n` is ever drawn. Every board but Ponpoko's leaves out 0 and 7.
    pub fn shows_sprite(&self, n: usize) -> bool {
        drawn_sprites(self.behaviour.eight_sprites).contains(&n)
    }

    /// Whether the real circuit draws sprites 0 and 7, whatever its behaviour is.
    pub fn has_eight_sprites(&self) -> bool {
        self.relative.as_ref().is_some_and(|relative| relative.eight_sprites)
    }

    /// The top left corner of sprite `n` in the upright picture. It can be off the edge.
    pub fn sprite_corner(&self, n: usize) -> (i32, i32) {
        let top = raster::sprite_top(&self.positions, n, self.shifts_first_sprites());
        // Counted so that a sprite which has wrapped round starts just before the first line.
        let y = i32::from(top.wrapping_add(15)) - 15;
        let x = 16 + i32::from(raster::first_cell(self.positions[2 * n + 1], 0));
        let (width, height) = RASTER;
        match self.turn() {
            Turn::Clockwise => (height as i32 - 16 - y, x),
            Turn::Anticlockwise => (y, width as i32 - 16 - x),
            Turn::Level => (x, y),
        }
    }

    /// The offsets in RAM of the code and of the colour of a tile of the screen, before the flip.
    /// On a playfield that is scrolled by part of a tile, it is the one that starts there.
    pub fn tile_offsets(&self, column: usize, row: usize) -> (usize, usize) {
        let (column, row) = self.turn().to_raster((column, row), (COLUMNS, ROWS));
        let tile = match &self.relative {
            Some(relative) => relative.tile_line(column, 8 * row, self.banks),
            None => TileLine::fixed(column, 8 * row),
        };
        (tile.code, tile.colour)
    }

    /// The line that the beam is drawing at `now`, unless it is in vertical blank.
    pub fn beam_line(&self, now: Time) -> Option<BeamLine> {
        let y = now.line().checked_sub(VBLANK_LINES)? as usize;
        Some(match self.turn() {
            Turn::Clockwise => BeamLine::Column(LINES - 1 - y),
            Turn::Anticlockwise => BeamLine::Column(y),
            Turn::Level => BeamLine::Row(y),
        })
    }

    /// The side of the beam for a write to `offset` in RAM that arrives `at` a time. There is none
    /// unless that is a tile of the screen, on Pac-Man's own circuit.
    pub fn beam_side(&self, offset: usize, at: Time) -> Option<BeamSide> {
        if offset >= 2 * COLOUR_RAM || self.relative.is_some() {
            return None;
        }
        let (column, row) = schedule::tile_place(offset, self.flip)?;
        let made = schedule::fetches_before(at.0 % FRAME_TSTATES);
        let in_line = SPRITE_FETCHES + 2 * column + offset / COLOUR_RAM;
        Some(match (8 * row..8 * row + 8).find(|y| y * LINE_FETCHES + in_line >= made) {
            _ if !self.behaviour.follows_beam => BeamSide::Ahead,
            Some(y) if y == 8 * row => BeamSide::Ahead,
            Some(y) => BeamSide::Under(VBLANK_LINES + y as u64),
            None => BeamSide::Behind,
        })
    }

    /// A pixel of a tile, upright, as `0x00RRGGBB`.
    pub fn tile_pixel(&self, code: u8, colour: u8, x: usize, y: usize) -> u32 {
        let (u, v) = self.turn().to_raster((x % 8, y % 8), (8, 8));
        self.ink(self.graphics_of(self.banks.tiles).tile(code, colour, v).to_le_bytes()[u])
    }

    /// A pixel of a sprite, upright, unless it is clear. `attributes` is the byte at `4FF0 + 2n`.
    pub fn sprite_pixel(&self, attributes: u8, colour: u8, x: usize, y: usize) -> Option<u32> {
        let (u, v) = self.turn().to_raster((x % 16, y % 16), (16, 16));
        let strip = self.graphics_of(self.banks.sprites).sprite(attributes, colour, v, u / 8);
        let index = strip.to_le_bytes()[u % 8];
        (index != 0).then(|| self.ink(index))
    }

    /// The palette index of one of a colour's four pens, and what that looks like.
    pub fn pen(&self, colour: u8, pen: usize) -> (u8, u32) {
        let index = self.graphics_of(false).pen(colour, pen) | self.banks.first_ink();
        (index, self.ink(index))
    }

    pub(crate) fn turn(&self) -> Turn {
        self.picture().turn
    }

    fn ink(&self, index: u8) -> u32 {
        self.picture().ink(index | self.banks.first_ink())
    }

    pub(crate) fn graphics_of(&self, second_bank: bool) -> &Graphics {
        match &self.relative {
            Some(relative) => relative.graphics(second_bank, self.banks.lookup),
            None => &self.graphics,
        }
    }
}
