//! Internal. The video circuit: 36 x 28 tiles, six sprites and two colour PROMs, line by line.
//!
//! Coordinates here are those of the raster: x runs 0-287 along a scan line, and y 0-223 down the
//! frame. The monitor lies on its side, so the player sees a [`Picture`] of 224 x 288.
//!
//! | Input | Contents |
//! |---|---|
//! | RAM `000-3FF`, `400-7FF` | Each tile's code, and its colour in bits 4-0 |
//! | RAM `FF0 + 2n` | Sprite n: code in bits 7-2; bit 1 mirrors y; bit 0 mirrors x |
//! | RAM `FF1 + 2n` | Sprite n: colour in bits 4-0 |
//! | Position register `2n`, `2n + 1` | Sprite n: Y and X |
//! | Flip | Turns the tiles, but not the sprites, through 180 degrees |
//!
//! Nothing is buffered by the frame. The circuit reads RAM on every odd T-state, 96 times a line:
//! four times for each of sprites 1-6 during horizontal blank, and then a code and a colour for
//! each of the 36 tiles. A write shows from the first fetch that follows it.
//!
//! [`Video`] lags behind the CPU, and catches up just before a write that could change the picture.

mod graphics;
mod picture;
mod raster;
mod schedule;
mod stale;

use std::sync::Arc;

use pacboard_bus::{Exchange, Time};

use graphics::Graphics;
pub use graphics::VideoRoms;
pub use picture::Picture;
use raster::{Raster, Scene};
use schedule::{COLOUR_RAM, SPRITE_RAM};
use stale::Stale;

/// `4000-4FFF`, which the video circuit shares with the CPU.
pub type Ram = [u8; 0x1000];

/// Where the board and MAME differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Each fetch happens at its true time. Otherwise a frame is drawn at once, when it ends.
    pub follows_beam: bool,
    /// Sprites 0 and 7 are drawn too, though the board has no time to fetch them.
    pub eight_sprites: bool,
}

/// The video circuit.
#[derive(Clone, PartialEq, Eq)]
pub struct Video {
    settings: Settings,
    graphics: Arc<Graphics>,
    positions: [u8; 16],
    flip: bool,
    raster: Raster,
    /// How many of this frame's fetches have been made.
    fetched: usize,
    frame_start: Time,
}

impl Video {
    /// The circuit at power-on, with a black picture.
    pub fn new(roms: &VideoRoms, settings: Settings) -> Self {
        let graphics = Arc::new(Graphics::new(roms));
        Self {
            settings,
            raster: Raster::new(graphics.rgb),
            graphics,
            positions: [0; 16],
            flip: false,
            fetched: 0,
            frame_start: Time(0),
        }
    }

    /// Call this just before the byte at `offset` in RAM changes.
    #[inline]
    pub fn before_ram_write(&mut self, offset: usize, ram: &Ram, at: Time) {
        if offset >= SPRITE_RAM {
            self.catch_up(ram, at);
        } else if offset < 2 * COLOUR_RAM
            && let Some((column, row)) = schedule::tile_place(offset, self.flip)
        {
            let readers = schedule::row_fetches(row);
            if self.fetched < readers.end
                && readers.start < schedule::fetches_before(at.0 - self.frame_start.0)
            {
                self.catch_up(ram, at);
            }
            self.raster.stale.mark_tile(column, row);
        }
    }

    /// Writes one of the 16 sprite position registers.
    pub fn set_sprite_position(&mut self, register: usize, data: u8, ram: &Ram, at: Time) {
        if data != self.positions[register] {
            self.catch_up(ram, at);
            self.positions[register] = data;
        }
    }

    /// Sets the level of the flip input.
    pub fn set_flip(&mut self, flip: bool, ram: &Ram, at: Time) {
        if flip != self.flip {
            self.catch_up(ram, at);
            (self.flip, self.raster.stale) = (flip, Stale::ALL);
        }
    }

    /// Draws as far as the beam has come by `at`.
    pub fn catch_up(&mut self, ram: &Ram, at: Time) {
        if self.settings.follows_beam {
            self.draw(ram, schedule::fetches_before(at.0 - self.frame_start.0));
        }
    }

    /// Completes the picture, as VBLANK rises.
    pub fn end_frame(&mut self, ram: &Ram) {
        self.draw(ram, schedule::FRAME_FETCHES);
        self.fetched = 0;
        self.frame_start = Time::of_frame(self.frame_start.frame() + 1);
    }

    /// The screen: this frame as far as it is drawn, and the last one beyond that.
    pub fn picture(&self) -> &Picture {
        &self.raster.picture
    }

    /// Frees the picture's memory, or gives it a blank picture back. It cannot draw in between.
    pub fn keep_picture(&mut self, keep: bool) {
        self.raster.stale = Stale::ALL;
        self.raster.picture.lines =
            if keep { Picture::new(self.graphics.rgb).lines } else { Box::default() };
    }

    /// Saves or restores a circuit that has caught up to `now`.
    pub fn exchange(&mut self, state: &mut Exchange, now: Time) {
        state.bytes(&mut self.positions);
        state.flag(&mut self.flip);
        self.raster.exchange(state);
        self.frame_start = Time::of_frame(now.frame());
        let fetched = schedule::fetches_before(now.0 - self.frame_start.0);
        self.fetched = if self.settings.follows_beam { fetched } else { 0 };
    }

    /// The 16 sprite position registers.
    pub fn sprite_positions(&self) -> [u8; 16] {
        self.positions
    }

    /// Whether sprite `n` is ever drawn.
    pub fn shows_sprite(&self, n: usize) -> bool {
        raster::drawn_sprites(self.settings.eight_sprites).contains(&n)
    }

    /// The top left corner of sprite `n` in the upright picture. It can be off the left or right.
    pub fn sprite_corner(&self, n: usize) -> (i32, i32) {
        // Counted so that a sprite which has wrapped round is just past the right edge.
        let last_line = raster::sprite_top(&self.positions, n).wrapping_add(15);
        let cell = raster::first_cell(self.positions[2 * n + 1], 0);
        (Picture::WIDTH as i32 - 1 - i32::from(last_line), 16 + i32::from(cell))
    }

    /// A pixel of a tile, upright, as `0x00RRGGBB`.
    pub fn tile_pixel(&self, code: u8, colour: u8, x: usize, y: usize) -> u32 {
        let index = self.graphics.tile(code, colour, 7 - x % 8).to_le_bytes()[y % 8];
        self.graphics.rgb[usize::from(index)]
    }

    /// A pixel of a sprite, upright, unless it is clear.
    pub fn sprite_pixel(&self, attributes: u8, colour: u8, x: usize, y: usize) -> Option<u32> {
        let index =
            self.graphics.sprite(attributes, colour, 15 - x % 16, y / 8 % 2).to_le_bytes()[y % 8];
        (index != 0).then(|| self.graphics.rgb[usize::from(index)])
    }

    /// The palette index of one of a colour's four pens, and what that looks like.
    pub fn pen(&self, colour: u8, pen: usize) -> (u8, u32) {
        let index = self.graphics.pen(colour, pen);
        (index, self.graphics.rgb[usize::from(index)])
    }

    fn draw(&mut self, ram: &Ram, until: usize) {
        let scene = Scene {
            graphics: &self.graphics,
            ram,
            positions: &self.positions,
            flip: self.flip,
            eight_sprites: self.settings.eight_sprites,
        };
        self.raster.draw(&scene, self.fetched..until);
        self.fetched = self.fetched.max(until);
    }
}

#[cfg(test)]
mod tests;
