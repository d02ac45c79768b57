//! Changing the graphics ROMs, as only a debugger can.

use std::sync::Arc;

use pacboard_bus::Time;

use crate::graphics::Graphics;
use crate::stale::Stale;
use crate::{Ram, Video};

const BANK: usize = 0x1000;

/// What a graphics ROM holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Shape {
    Tile,
    Sprite,
}

impl Shape {
    /// Its width and height, in pixels.
    pub fn side(self) -> usize {
        if self == Self::Tile { 8 } else { 16 }
    }
}

impl Video {
    /// The byte at `offset` among those shapes, if there is one. A second bank follows the first.
    pub fn shape_byte(&self, shape: Shape, offset: usize) -> Option<u8> {
        let has_banks = self.relative.as_ref().is_some_and(|relative| relative.has_banks);
        let graphics = self.graphics_of(offset >= BANK);
        let chip = if shape == Shape::Tile { &graphics.tiles } else { &graphics.sprites };
        (offset / BANK <= usize::from(has_banks)).then(|| chip[offset % BANK])
    }

    /// Changes such a byte. What the beam has drawn by `at` stays as it is.
    pub fn set_shape_byte(&mut self, shape: Shape, offset: usize, data: u8, ram: &Ram, at: Time) {
        if self.shape_byte(shape, offset).is_none_or(|old| old == data) {
            return;
        }
        self.catch_up(ram, at);
        let change = |graphics: &mut Graphics| match shape {
            Shape::Tile => graphics.tiles[offset % BANK] = data,
            Shape::Sprite => graphics.sprites[offset % BANK] = data,
        };
        match &mut self.relative {
            Some(relative) => {
                Arc::make_mut(relative).bank_mut(offset >= BANK).iter_mut().for_each(change);
            }
            None => change(Arc::make_mut(&mut self.graphics)),
        }
        self.raster.stale = Stale::ALL;
    }

    /// The offset in a shape of the byte that holds an upright pixel, and that pixel's two bits.
    /// The higher of them is the higher bit of its pen.
    pub fn pixel_bits(&self, shape: Shape, x: usize, y: usize) -> (usize, u8) {
        let side = shape.side();
        let (u, v) = self.turn().to_raster((x % side, y % side), (side, side));
        let offset = match shape {
            Shape::Tile => [8, 0][u / 4] + v,
            Shape::Sprite => 32 * (v / 8) + [8, 16, 24, 0][u / 4] + v % 8,
        };
        (offset, 0x88 >> (u % 4))
    }
}
