//! From the program's coordinates to the canvas.

use pacboard_ghosts::{Direction, Ghost, Point};

use crate::canvas::{Canvas, Label};
use crate::geometry::{Place, Rect};

/// The side of a tile, in pixels of the picture.
pub(crate) const TILE: f32 = 8.0;
pub(crate) const PLAYER_COLOUR: u32 = 0xA0FF70;
/// The four ghosts, and then the player.
pub(crate) const ACTOR_COLOURS: [u32; 5] = [0xFF4840, 0xFF9CE8, 0x40F0FF, 0xFFB040, PLAYER_COLOUR];

pub(crate) fn colour_of(ghost: Ghost) -> u32 {
    ACTOR_COLOURS[ghost as usize]
}

/// A canvas, and where on it the picture is.
pub(crate) struct Stage<'a> {
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) picture: Rect,
    /// Pixels of the canvas to one of the picture.
    pub(crate) scale: f32,
    pub(crate) flipped: bool,
    /// These are drawn last, so that no line crosses one. Earlier ones get the better places.
    pub(crate) labels: Vec<Label>,
}

impl Stage<'_> {
    /// Where a point of the game's upright screen is.
    fn place(&self, (x, y): (i32, i32)) -> Place {
        let right = x as f32 * self.scale;
        let down = y as f32 * self.scale;
        if self.flipped {
            Place::new(self.picture.right - right, self.picture.bottom - down)
        } else {
            self.picture.corner().moved(right, down)
        }
    }

    pub(crate) fn tile(&self, tile: Point) -> Place {
        self.place(tile.tile_on_screen())
    }

    pub(crate) fn pixel(&self, pixel: Point) -> Place {
        self.place(pixel.pixel_on_screen())
    }

    /// The middle of the tile in this column and row of the upright screen.
    pub(crate) fn cell(&self, column: usize, row: usize) -> Place {
        let middle = |index: usize| ((index as f32 + 0.5) * TILE) as i32;
        self.place((middle(column), middle(row)))
    }

    /// `distance` pixels of the picture from `from`, in a direction.
    pub(crate) fn towards(&self, from: Place, direction: Direction, distance: f32) -> Place {
        let distance = distance * if self.flipped { -self.scale } else { self.scale };
        let (right, down) = direction.step();
        from.moved(distance * f32::from(right), distance * f32::from(down))
    }

    /// The square of the tile whose middle is `centre`.
    pub(crate) fn square(&self, centre: Place) -> Rect {
        Rect::square(centre, TILE / 2.0 * self.scale)
    }

    pub(crate) fn label(&mut self, centre: Place, text: impl Into<String>, colour: u32) {
        self.labels.push(Label::new(centre, text, colour));
    }

    /// A label that stands on `place`.
    pub(crate) fn label_above(&mut self, place: Place, text: impl Into<String>, colour: u32) {
        self.label(place.moved(0.0, -self.canvas.label_height() / 2.0), text, colour);
    }

    /// A label that hangs from `place`.
    pub(crate) fn label_below(&mut self, place: Place, text: impl Into<String>, colour: u32) {
        self.label(place.moved(0.0, self.canvas.label_height() / 2.0), text, colour);
    }

    /// Draws the labels, and returns each one that found room, with its plate.
    pub(crate) fn draw_labels(self) -> Vec<(String, Rect)> {
        let draw = |label: Label| self.canvas.label(&label).map(|plate| (label.text, plate));
        self.labels.into_iter().filter_map(draw).collect()
    }
}
