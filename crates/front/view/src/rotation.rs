//! Turning a drawing, for a monitor on its side.

use crate::canvas::Canvas;

/// How far a drawing is turned clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
#[allow(missing_docs)]
pub enum Rotation {
    #[default]
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

impl Rotation {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::None, Self::Quarter, Self::Half, Self::ThreeQuarters];

    /// 0, 90, 180 or 270.
    pub fn degrees(self) -> u32 {
        90 * self as u32
    }

    /// The one of this many degrees.
    pub fn from_degrees(degrees: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|rotation| rotation.degrees() == degrees)
    }

    /// The size of something after it has been turned, or before.
    pub fn turn_size(self, (width, height): (usize, usize)) -> (usize, usize) {
        match self {
            Self::None | Self::Half => (width, height),
            Self::Quarter | Self::ThreeQuarters => (height, width),
        }
    }

    /// Where a pixel of a turned drawing of this size was, before it was turned.
    pub fn turn_back(self, (x, y): (usize, usize), size: (usize, usize)) -> (usize, usize) {
        let (from_right, from_bottom) =
            (size.0.saturating_sub(x + 1), size.1.saturating_sub(y + 1));
        match self {
            Self::None => (x, y),
            Self::Quarter => (y, from_right),
            Self::Half => (from_right, from_bottom),
            Self::ThreeQuarters => (from_bottom, x),
        }
    }

    /// Replaces `turned` with the pixels of `canvas`, turned.
    pub fn turn(self, canvas: &Canvas, turned: &mut Vec<u32>) {
        /// Writing this many rows together keeps the reading within the cache.
        const BAND: usize = 16;

        let pixels = canvas.pixels();
        let (width, height) = (canvas.width(), canvas.height());
        turned.resize(pixels.len(), 0);
        if let Self::None | Self::Half = self {
            turned.copy_from_slice(pixels);
            if self == Self::Half {
                turned.reverse();
            }
            return;
        }
        for left in (0..width).step_by(BAND) {
            for (y, row) in pixels.chunks(width).enumerate() {
                for (x, &pixel) in (left..).zip(&row[left..width.min(left + BAND)]) {
                    let (new_x, new_y) = if self == Self::Quarter {
                        (height - 1 - y, x)
                    } else {
                        (y, width - 1 - x)
                    };
                    turned[new_y * height + new_x] = pixel;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Area;

    #[test]
    fn turning_is_clockwise() {
        let mut canvas = Canvas::default();
        canvas.clear((3, 2), 0);
        let whole = Area { left: 0, top: 0, width: 3, height: 2 };
        canvas.image(whole, |x, y| (1 + x + 3 * y) as u32);
        let turned = Rotation::ALL.map(|rotation| {
            let mut turned = Vec::new();
            rotation.turn(&canvas, &mut turned);
            turned
        });
        assert_eq!(
            turned,
            [[1, 2, 3, 4, 5, 6], [4, 1, 5, 2, 6, 3], [6, 5, 4, 3, 2, 1], [3, 6, 2, 5, 1, 4]]
        );
    }
}
