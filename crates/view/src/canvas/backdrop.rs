//! The enlarged picture, under everything that is painted. A new frame touches only what differs.

use pacboard_machine::Picture;

use super::{Canvas, Span};
use crate::geometry::Area;
use crate::{MARGIN, picture_size};

/// The canvas as it was before anything was painted on it.
#[derive(Default)]
pub(super) struct Backdrop {
    pixels: Vec<u32>,
    picture: Option<Picture>,
    area: Area,
}

/// The greatest whole scale at which the picture fits. The overlays have no say in it.
fn scale_for(picture: &Picture, (width, height): (usize, usize)) -> usize {
    let (own_width, own_height) = picture_size(picture);
    // A size that `Overlays::size_at` gave keeps its margin, even where a larger picture would fit.
    let asked = width / (own_width + 2 * MARGIN);
    if (width, height) == ((own_width + 2 * MARGIN) * asked, (own_height + 2 * MARGIN) * asked) {
        return asked.max(1);
    }
    (width / own_width).min(height / own_height).max(1)
}

impl Canvas {
    /// Takes this size, and is all one colour.
    pub fn clear(&mut self, (width, height): (usize, usize), colour: u32) {
        let pixels = vec![colour; width * height];
        let backdrop = Backdrop { pixels: pixels.clone(), ..Backdrop::default() };
        *self = Self { width, height, pixels, backdrop, ..Self::default() };
    }

    /// Where the picture is. On a canvas that is too small, it goes past the edges.
    pub fn picture_area(&self) -> Area {
        self.backdrop.area
    }

    /// Takes this size, with `picture` enlarged in the middle and nothing else.
    pub(crate) fn show_picture(
        &mut self,
        picture: &Picture,
        size @ (width, height): (usize, usize),
    ) {
        let (own_width, own_height) = picture_size(picture);
        let scale = scale_for(picture, size);
        let area = Area {
            left: width.saturating_sub(own_width * scale) / 2,
            top: height.saturating_sub(own_height * scale) / 2,
            width: own_width * scale,
            height: own_height * scale,
        };
        let is_in_place = (self.width, self.height) == size && self.backdrop.area == area;
        let earlier = self.backdrop.picture.take().filter(|_| is_in_place);
        let columns: Vec<usize> = match &earlier {
            Some(earlier) => picture.changed_columns(earlier).collect(),
            None => {
                self.clear(size, 0);
                (0..own_width).collect()
            }
        };
        self.backdrop.picture = Some(picture.clone());
        self.backdrop.area = area;
        self.is_unchanged = columns.is_empty() && self.painted.is_empty();
        self.taken.clear();
        while let Some(span) = self.painted.pop() {
            self.rub_out(span);
        }
        for x in columns {
            for y in 0..own_height {
                let colour = picture.pixel(x, y);
                if colour != earlier.as_ref().map_or(0, |earlier| earlier.pixel(x, y)) {
                    self.fill_square(area.left + x * scale, area.top + y * scale, scale, colour);
                }
            }
        }
    }

    /// One pixel of the picture, as far as it fits. It goes on the backdrop too.
    fn fill_square(&mut self, left: usize, top: usize, side: usize, colour: u32) {
        let span = |from: usize, limit: usize| from.min(limit)..(from + side).min(limit);
        for row in span(top, self.height) {
            for layer in [&mut self.pixels, &mut self.backdrop.pixels] {
                layer[row * self.width..][span(left, self.width)].fill(colour);
            }
        }
    }

    /// Puts the backdrop back.
    pub(super) fn rub_out(&mut self, Span { columns, rows }: Span) {
        for row in rows {
            let span = row * self.width + columns.start..row * self.width + columns.end;
            self.pixels[span.clone()].copy_from_slice(&self.backdrop.pixels[span]);
        }
    }
}

#[cfg(test)]
mod tests {
    use pacboard_builtin::Program;
    use pacboard_machine::{Inputs, Machine, Model};

    use super::*;

    #[test]
    fn drawing_only_what_changed_gives_what_a_fresh_canvas_would() {
        let mut machine = Machine::new(&Program::Maze.roms(), Model::Board, Inputs::default());
        let mut canvas = Canvas::default();
        let mut before = Vec::new();
        let mut still_frames = 0;
        for frame in 0..800 {
            machine.run_frame();
            let size = [(224, 288), (451, 600), (300, 90)][frame / 50 % 3];
            let mut fresh = Canvas::default();
            for canvas in [&mut canvas, &mut fresh] {
                canvas.show_picture(machine.picture(), size);
                if frame % 17 == 0 {
                    canvas.show_message("Paused");
                }
            }
            assert!(canvas.pixels == fresh.pixels, "frame {frame}");
            assert!(!canvas.is_unchanged() || canvas.pixels == before, "frame {frame}");
            still_frames += usize::from(canvas.is_unchanged());
            before = fresh.pixels;
        }
        assert!(still_frames > 0);
    }
}
