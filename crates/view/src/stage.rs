//! From the program's coordinates to the canvas.

use pacboard_ghosts::{Direction, Point};
use pacboard_machine::Picture;

use crate::canvas::{Canvas, Place};

/// The four ghosts, and then the player.
pub(crate) const ACTOR_COLOURS: [u32; 5] = [0xFF4840, 0xFF9CE8, 0x40F0FF, 0xFFB040, 0xA0FF70];

/// A canvas, and where on it the picture is.
pub(crate) struct Stage<'a> {
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) origin: Place,
    pub(crate) scale: f32,
    pub(crate) flipped: bool,
}

impl Stage<'_> {
    /// Where a point of the game's upright screen is.
    pub(crate) fn place(&self, (x, y): (i32, i32)) -> Place {
        let (x, y) = if self.flipped {
            (Picture::WIDTH as i32 - x, Picture::HEIGHT as i32 - y)
        } else {
            (x, y)
        };
        (self.origin.0 + x as f32 * self.scale, self.origin.1 + y as f32 * self.scale)
    }

    pub(crate) fn tile(&self, tile: Point) -> Place {
        self.place(tile.tile_on_screen())
    }

    pub(crate) fn pixel(&self, pixel: Point) -> Place {
        self.place(pixel.pixel_on_screen())
    }

    /// `distance` screen pixels from `from` in a direction.
    pub(crate) fn towards(&self, from: Place, direction: Direction, distance: f32) -> Place {
        let (dx, dy) = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][direction as usize];
        let distance = distance * self.scale * if self.flipped { -1.0 } else { 1.0 };
        (from.0 + dx * distance, from.1 + dy * distance)
    }

    /// The corners of a square that reaches `reach` screen pixels from `centre`.
    pub(crate) fn square(&self, centre: Place, reach: f32) -> (Place, Place) {
        let reach = reach * self.scale;
        ((centre.0 - reach, centre.1 - reach), (centre.0 + reach, centre.1 + reach))
    }

    /// The picture's top left and bottom right corners.
    pub(crate) fn corners(&self) -> (Place, Place) {
        let (left, top) = self.origin;
        (
            self.origin,
            (left + Picture::WIDTH as f32 * self.scale, top + Picture::HEIGHT as f32 * self.scale),
        )
    }

    /// The size of text that suits the picture's.
    pub(crate) fn text_size(&self) -> usize {
        (self.scale as usize / 2).max(1)
    }

    /// A label that is centred on `centre`.
    pub(crate) fn label(&mut self, centre: Place, text: &str, colour: u32) {
        let size = self.text_size();
        let half = 4.0 * size as f32;
        self.canvas.label(
            (centre.0 - half * text.len() as f32, centre.1 - half),
            text,
            size,
            colour,
        );
    }

    /// Shows where the screen ends and the margin begins.
    pub(crate) fn frame_picture(&mut self) {
        let (from, to) = self.corners();
        self.canvas.outline((from.0 - 1.0, from.1 - 1.0), (to.0 + 1.0, to.1 + 1.0), 1.0, 0x404858);
    }
}
