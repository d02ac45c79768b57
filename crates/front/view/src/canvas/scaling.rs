//! Stretching the picture by any amount, one axis at a time.
//!
//! Each pixel of the canvas is the mean of what it covers of the picture. So every pixel of the
//! picture gives the same amount of light, and only those on its borders are blended.

use std::ops::Range;

/// The weight of a pixel that is wholly covered.
const WHOLE: u32 = 256;
/// The gap between scan lines is this part of a line, and this bright.
const GAP: f64 = 1.0 / 3.0;
const GAP_BRIGHTNESS: f64 = 0.45;

/// What one pixel of the canvas covers of the picture.
struct Cover {
    first: usize,
    weights: Vec<u32>,
}

/// How one axis of the picture is spread over the canvas.
#[derive(Default)]
pub(super) struct Axis {
    own_length: usize,
    covers: Vec<Cover>,
}

impl Axis {
    pub(super) fn new(own_length: usize, length: usize, has_scan_lines: bool) -> Self {
        let step = own_length as f64 / length as f64;
        let gap = if has_scan_lines && length >= 2 * own_length { GAP.max(step) } else { 0.0 };
        // The light from the start of the axis up to a place on it.
        let light = |place: f64| {
            let darkened = place.floor() * gap + (place.fract() - (1.0 - gap)).max(0.0);
            place - darkened * (1.0 - GAP_BRIGHTNESS)
        };
        let covers = (0..length).map(|index| {
            let start = (index * own_length) as f64 / length as f64;
            let end = ((index + 1) * own_length) as f64 / length as f64;
            // Rounding the running total, and not each part, keeps flat colours exact.
            let total_to = |place: usize| {
                let share = (light((place as f64).clamp(start, end)) - light(start)) / step;
                (share * f64::from(WHOLE)).round() as u32
            };
            let covered = start as usize..end.ceil() as usize;
            let weights = covered.clone().map(|own| total_to(own + 1) - total_to(own)).collect();
            Cover { first: covered.start, weights }
        });
        Self { own_length, covers: covers.collect() }
    }

    /// The pixels of the canvas that the picture's pixel `own` has a part in.
    pub(super) fn spread(&self, own: usize) -> Range<usize> {
        let length = self.covers.len();
        own * length / self.own_length..((own + 1) * length).div_ceil(self.own_length)
    }

    /// The canvas's pixel at `index`. `colour` gives the picture's pixels along this axis.
    pub(super) fn blend(&self, index: usize, colour: impl Fn(usize) -> u32) -> u32 {
        let cover = &self.covers[index];
        let (mut red_and_blue, mut green) = (0, 0);
        for (own, weight) in (cover.first..).zip(&cover.weights) {
            let colour = colour(own);
            red_and_blue += (colour & 0xFF00FF) * weight;
            green += (colour & 0x00FF00) * weight;
        }
        (red_and_blue / WHOLE) & 0xFF00FF | (green / WHOLE) & 0x00FF00
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_gives_the_same_light_and_a_flat_colour_stays_as_it_is() {
        for length in [1, 100, 240, 288, 480, 600, 1080] {
            let axis = Axis::new(288, length, false);
            assert!((0..length).all(|index| axis.blend(index, |_| 0xFFB852) == 0xFFB852));
            for lit in 0..288 {
                let blue = |index| axis.blend(index, |own| if own == lit { 0xFF } else { 0 });
                let light: u32 = (0..length).map(blue).sum();
                assert!(light.abs_diff(255 * length as u32 / 288) <= 3, "{lit} at {length}");
                assert_eq!(axis.spread(lit).map(blue).sum::<u32>(), light);
            }
        }
    }

    #[test]
    fn scan_lines_darken_the_end_of_each_pixel_if_there_is_room() {
        let line = |scale: usize| {
            let axis = Axis::new(224, 224 * scale, true);
            Vec::from_iter((5 * scale..6 * scale).map(|index| axis.blend(index, |_| 200)))
        };
        assert_eq!([line(1), line(2), line(3)], [vec![200], vec![200, 89], vec![200, 200, 89]]);
    }
}
