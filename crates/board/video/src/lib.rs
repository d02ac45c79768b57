//! The video circuit: 36 x 28 tiles, six sprites and two colour PROMs, line by line.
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
//! It can also be the [`Circuit`] of one of the board's relatives.

mod graphics;
mod inspect;
mod painting;
mod picture;
mod raster;
mod relatives;
mod schedule;
mod stale;
mod turn;

use std::sync::Arc;

use pacboard_bus::{Exchange, Time};

use graphics::Graphics;
pub use graphics::VideoRoms;
pub use inspect::{BeamLine, BeamSide};
pub use painting::Shape;
pub use picture::Picture;
use raster::{Raster, Scene};
use relatives::Relative;
pub use relatives::{Banks, Circuit, GraphicsBank};
use schedule::{COLOUR_RAM, LINE_FETCHES, SPRITE_RAM};
use stale::Stale;
pub use turn::Turn;

/// `4000-4FFF`, which the video circuit shares with the CPU.
pub type Ram = [u8; 0x1000];

/// Where the board and MAME differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// Each fetch happens at its true time. Otherwise a frame is drawn at once, when it ends.
    pub follows_beam: bool,
    /// Sprites 0 and 7 are drawn too, though the board has no time to fetch them.
    pub eight_sprites: bool,
    /// The flip is read for each half of a tile, and not just as the tile is fetched.
    pub flips_half_tiles: bool,
}

/// The video circuit.
#[derive(Clone, PartialEq, Eq)]
pub struct Video {
    /// How it draws.
    pub behaviour: Behaviour,
    graphics: Arc<Graphics>,
    /// What draws in place of [`Raster`], if the circuit is not Pac-Man's.
    relative: Option<Arc<Relative>>,
    banks: Banks,
    positions: [u8; 16],
    flip: bool,
    raster: Raster,
    /// How many of this frame's fetches have been made.
    fetched: usize,
    frame_start: Time,
}

impl Video {
    /// The circuit at power-on, with a black picture.
    pub fn new(roms: &VideoRoms, behaviour: Behaviour) -> Self {
        Self {
            behaviour,
            graphics: Arc::new(Graphics::new(roms)),
            relative: None,
            banks: Banks::default(),
            positions: [0; 16],
            flip: false,
            raster: Raster::new(Picture::new(&roms.palette[..16])),
            fetched: 0,
            frame_start: Time(0),
        }
    }

    /// The same, for a relative's circuit.
    pub fn of_relative(roms: &VideoRoms, mut behaviour: Behaviour, circuit: Circuit) -> Self {
        let relative = Relative::new(roms, circuit);
        behaviour.eight_sprites |= relative.eight_sprites;
        Self {
            relative: Some(Arc::new(relative)),
            raster: Raster::new(Picture::new(&roms.palette)),
            ..Self::new(roms, behaviour)
        }
    }

    /// Says how the monitor is mounted.
    pub fn set_turn(&mut self, turn: Turn) {
        self.raster.picture.turn = turn;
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
            if self.behaviour.flips_half_tiles
                && self.behaviour.follows_beam
                && self.relative.is_none()
                && let Some((column, y)) = schedule::tile_just_fetched(at.0 - self.frame_start.0)
            {
                let (scene, raster) = self.scene(ram);
                raster.flip_second_half(&scene, column, y);
            }
            self.flip = flip;
            self.raster.stale = Stale::ALL;
        }
    }

    /// Sets the inputs that only a relative's circuit has.
    pub fn set_banks(&mut self, banks: Banks, ram: &Ram, at: Time) {
        if banks != self.banks && self.relative.is_some() {
            self.catch_up(ram, at);
            self.banks = banks;
        }
    }

    /// Draws as far as the beam has come by `at`.
    pub fn catch_up(&mut self, ram: &Ram, at: Time) {
        if self.behaviour.follows_beam {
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
        self.raster.picture.lines = if keep { Picture::blank_lines() } else { Box::default() };
    }

    /// Saves or restores a circuit that has caught up to `now`.
    pub fn exchange(&mut self, state: &mut Exchange, now: Time) {
        state.bytes(&mut self.positions);
        state.flag(&mut self.flip);
        if self.relative.is_some() {
            self.banks.exchange(state);
            state.bytes(self.raster.picture.lines.as_flattened_mut().as_flattened_mut());
        } else {
            self.raster.exchange(state);
        }
        self.frame_start = Time::of_frame(now.frame());
        let fetched = schedule::fetches_before(now.0 - self.frame_start.0);
        self.fetched = if self.behaviour.follows_beam { fetched } else { 0 };
    }

    fn shifts_first_sprites(&self) -> bool {
        self.relative.as_ref().is_none_or(|relative| relative.shifts_first_sprites)
    }

    /// What there is to draw, and the renderer.
    fn scene<'a>(&'a mut self, ram: &'a Ram) -> (Scene<'a>, &'a mut Raster) {
        let scene = Scene {
            graphics: &self.graphics,
            ram,
            positions: &self.positions,
            flip: self.flip,
            eight_sprites: self.behaviour.eight_sprites,
            shifts_first_sprites: self.shifts_first_sprites(),
        };
        (scene, &mut self.raster)
    }

    fn draw(&mut self, ram: &Ram, until: usize) {
        let (fetches, banks, relative) = (self.fetched..until, self.banks, self.relative.clone());
        let (scene, raster) = self.scene(ram);
        match relative {
            None => raster.draw(&scene, fetches),
            Some(relative) => {
                let lines = fetches.start.div_ceil(LINE_FETCHES)..until.div_ceil(LINE_FETCHES);
                relative.draw(&scene, banks, lines, &mut raster.picture);
            }
        }
        self.fetched = self.fetched.max(until);
    }
}

#[cfg(test)]
mod tests;
