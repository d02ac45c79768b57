//! The enlarged picture, under everything that is painted. A new frame touches only what differs.

use pacboard_machine::Picture;

use super::scaling::Axis;
use super::{Canvas, Span};
use crate::geometry::Area;
use crate::{Fit, Look, MARGIN};

/// The canvas as it was before anything was painted on it.
#[derive(Default)]
pub(super) struct Backdrop {
    pixels: Vec<u32>,
    picture: Option<Picture>,
    area: Area,
    look: Look,
    across: Axis,
    down: Axis,
}

/// The greatest whole scale at which the picture fits, which may be 0. Overlays have no say in it.
fn whole_scale(picture: &Picture, (width, height): (usize, usize)) -> usize {
    let (own_width, own_height) = picture.size();
    // A size that `Overlays::size_for` gave keeps its margin, even where a larger picture would fit.
    let asked = width / (own_width + 2 * MARGIN);
    if (width, height) == ((own_width + 2 * MARGIN) * asked, (own_height + 2 * MARGIN) * asked) {
        return asked;
    }
    (width / own_width).min(height / own_height)
}

/// Where the picture goes, in the middle of a canvas of this size.
fn area_for(picture: &Picture, size: (usize, usize), fit: Fit) -> Area {
    let (canvas_width, canvas_height) = size;
    let (own_width, own_height) = picture.size();
    let scale = whole_scale(picture, size);
    let (width, height) = if fit != Fit::Fill && scale > 0 {
        (own_width * scale, own_height * scale)
    } else {
        let width = (canvas_height * own_width).div_ceil(own_height);
        let height = (canvas_width * own_height).div_ceil(own_width);
        (width.min(canvas_width), height.min(canvas_height))
    };
    Area { left: (canvas_width - width) / 2, top: (canvas_height - height) / 2, width, height }
}

impl Span {
    fn edges(&self) -> [usize; 4] {
        [self.columns.start, self.columns.end, self.rows.start, self.rows.end]
    }
}

impl Canvas {
    /// Takes this size, and is all one colour.
    pub(crate) fn clear(&mut self, (width, height): (usize, usize), colour: u32) {
        let pixels = vec![colour; width * height];
        let backdrop = Backdrop { pixels: pixels.clone(), ..Backdrop::default() };
        *self = Self { width, height, pixels, backdrop, ..Self::default() };
    }

    /// Where the picture is.
    pub fn picture_area(&self) -> Area {
        self.backdrop.area
    }

    /// Takes this size, with `picture` in the middle and nothing else.
    pub(crate) fn show_picture(&mut self, picture: &Picture, size: (usize, usize), look: Look) {
        let (own_width, own_height) = picture.size();
        let area = area_for(picture, size, look.fit);
        let is_in_place = (self.width, self.height) == size
            && self.backdrop.area == area
            && self.backdrop.look == look;
        let is_comparable = |earlier: &Picture| is_in_place && earlier.size() == picture.size();
        let earlier = self.backdrop.picture.take().filter(is_comparable);
        let columns: Vec<usize> = match &earlier {
            Some(earlier) => picture.changed_columns(earlier).collect(),
            None => {
                self.clear(size, 0);
                // A tall picture is from a monitor on its side, whose scan lines run downwards.
                let is_tall = own_height > own_width;
                self.backdrop.across = Axis::new(own_width, area.width, look.scan_lines && is_tall);
                self.backdrop.down =
                    Axis::new(own_height, area.height, look.scan_lines && !is_tall);
                (0..own_width).collect()
            }
        };
        self.backdrop.picture = Some(picture.clone());
        self.backdrop.area = area;
        self.backdrop.look = look;
        self.is_unchanged = columns.is_empty() && self.painted.is_empty();
        self.taken.clear();
        self.keep_scores_clear(picture);
        while let Some(span) = self.painted.pop() {
            self.rub_out(span);
        }

        let scale = area.width / own_width;
        let is_exact = (area.width, area.height) == (own_width * scale, own_height * scale)
            && !look.scan_lines;
        let mut to_blend = Vec::new();
        for x in columns {
            for y in 0..own_height {
                let colour = picture.pixel(x, y);
                if colour == earlier.as_ref().map_or(0, |earlier| earlier.pixel(x, y)) {
                    continue;
                }
                if is_exact {
                    self.fill_square(area.left + x * scale, area.top + y * scale, scale, colour);
                } else {
                    let Backdrop { across, down, .. } = &self.backdrop;
                    to_blend.push(Span { columns: across.spread(x), rows: down.spread(y) });
                }
            }
        }
        if scale == 0 {
            // Many of the picture's pixels share each of the canvas's, which is blended only once.
            to_blend.sort_by_key(Span::edges);
            to_blend.dedup_by_key(|span| span.edges());
        }
        for span in to_blend {
            self.blend(picture, span);
        }
    }

    /// One pixel of the picture, at a whole scale. It goes on the backdrop too.
    fn fill_square(&mut self, left: usize, top: usize, side: usize, colour: u32) {
        for row in top..top + side {
            for layer in [&mut self.pixels, &mut self.backdrop.pixels] {
                layer[row * self.width + left..][..side].fill(colour);
            }
        }
    }

    /// A part of the picture's area, at any scale. It goes on the backdrop too.
    fn blend(&mut self, picture: &Picture, Span { columns, rows }: Span) {
        let Backdrop { pixels, area, across, down, .. } = &mut self.backdrop;
        for y in rows {
            for x in columns.clone() {
                let at = (area.top + y) * self.width + area.left + x;
                pixels[at] =
                    down.blend(y, |row| across.blend(x, |column| picture.pixel(column, row)));
                self.pixels[at] = pixels[at];
            }
        }
    }

    /// Puts the backdrop back.
    pub(super) fn rub_out(&mut self, Span { columns, rows }: Span) {
        for row in rows {
            let span = row * self.width + columns.start..row * self.width + columns.end;
            // A grid has thousands of single pixels, and in a browser each copy has a high fixed cost.
            match (&mut self.pixels[span.clone()], &self.backdrop.pixels[span]) {
                ([pixel], [under]) => *pixel = *under,
                (pixels, under) => pixels.copy_from_slice(under),
            }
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
        for frame in 0..600 {
            machine.run_frame();
            let size = [(224, 288), (451, 600), (300, 90)][frame / 50 % 3];
            let look = Look { fit: Fit::ALL[frame / 150 % 2], scan_lines: frame / 300 == 1 };
            let mut fresh = Canvas::default();
            for canvas in [&mut canvas, &mut fresh] {
                canvas.show_picture(machine.picture(), size, look);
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
