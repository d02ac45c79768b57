//! The pixels that a host shows.

use pacboard_view::{Rotation, View};

/// The latest drawing: pixels as `0x00RRGGBB`, row by row, turned for the monitor.
#[derive(Default)]
pub struct Screen {
    pub(crate) view: View,
    rotation: Rotation,
    /// The view's canvas, turned. It is not used while there is no rotation.
    turned: Vec<u32>,
    is_unchanged: bool,
}

impl Screen {
    /// Its width and height.
    pub fn size(&self) -> (usize, usize) {
        let canvas = self.view.canvas();
        self.rotation.turn_size((canvas.width(), canvas.height()))
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[u32] {
        if self.rotation == Rotation::None { self.view.canvas().pixels() } else { &self.turned }
    }

    /// Whether it is known to be the same as the drawing before.
    pub fn is_unchanged(&self) -> bool {
        self.is_unchanged
    }

    /// The view has been drawn. `was_seen` says that the drawing before this one was shown.
    pub(crate) fn update(&mut self, rotation: Rotation, was_seen: bool) {
        let canvas = self.view.canvas();
        self.is_unchanged = was_seen && canvas.is_unchanged() && rotation == self.rotation;
        self.rotation = rotation;
        if !self.is_unchanged && rotation != Rotation::None {
            rotation.turn(canvas, &mut self.turned);
        }
    }

    /// Nothing needed to be drawn.
    pub(crate) fn keep(&mut self) {
        self.is_unchanged = true;
    }
}
