//! A buffer of pixels, and the few things that can be drawn on it.

use std::ops::Range;

use pacboard_builtin::font_pixel;
use pacboard_machine::Picture;

pub(crate) type Place = (f32, f32);

/// Pixels as `0x00RRGGBB`, row by row. Drawing outside it is harmless.
#[derive(Default)]
pub struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
    /// The pixels before anything was painted over the picture, and the boxes that have been since.
    /// With these and the last picture and scale, a new frame touches only what differs.
    backdrop: Vec<u32>,
    painted: Vec<(Range<usize>, Range<usize>)>,
    shown: Option<(Picture, usize)>,
    is_unchanged: bool,
}

impl Canvas {
    /// Its width.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Its height.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Whether the latest drawing is known to be the same as the one before.
    pub fn is_unchanged(&self) -> bool {
        self.is_unchanged
    }

    /// Its pixels as three bytes each, red first.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
            .collect()
    }

    /// Takes this size, with `picture` enlarged in the middle. Returns its top left corner.
    pub(crate) fn show_picture(
        &mut self,
        picture: &Picture,
        (width, height): (usize, usize),
        scale: usize,
    ) -> Place {
        let is_resized = (self.width, self.height) != (width, height);
        let earlier = self.shown.replace((picture.clone(), scale));
        let earlier = earlier.filter(|shown| !is_resized && shown.1 == scale).map(|shown| shown.0);
        let columns: Vec<usize> = match &earlier {
            Some(earlier) => picture.changed_columns(earlier).collect(),
            None => {
                (self.width, self.height) = (width, height);
                (self.pixels, self.backdrop) = (vec![0; width * height], vec![0; width * height]);
                self.painted.clear();
                (0..Picture::WIDTH).collect()
            }
        };
        self.is_unchanged = columns.is_empty() && self.painted.is_empty();
        self.rub_out_paint();
        let left = width.saturating_sub(Picture::WIDTH * scale) / 2;
        let top = height.saturating_sub(Picture::HEIGHT * scale) / 2;
        for x in columns {
            for y in 0..Picture::HEIGHT {
                let colour = picture.pixel(x, y);
                if colour != earlier.as_ref().map_or(0, |earlier| earlier.pixel(x, y)) {
                    self.fill_square(left + x * scale, top + y * scale, scale, colour);
                }
            }
        }
        (left as f32, top as f32)
    }

    /// One pixel of the picture, as far as it fits. It goes on the backdrop too.
    fn fill_square(&mut self, left: usize, top: usize, side: usize, colour: u32) {
        let span = |from: usize, limit: usize| from.min(limit)..(from + side).min(limit);
        for row in span(top, self.height) {
            for layer in [&mut self.pixels, &mut self.backdrop] {
                layer[row * self.width..][span(left, self.width)].fill(colour);
            }
        }
    }

    fn rub_out_paint(&mut self) {
        for (columns, rows) in self.painted.drain(..) {
            for start in rows.map(|row| row * self.width) {
                let span = start + columns.start..start + columns.end;
                self.pixels[span.clone()].copy_from_slice(&self.backdrop[span]);
            }
        }
    }

    /// Mixes in `colour` over a box, by the opacity that `shape` gives at each pixel's centre.
    fn paint(&mut self, from: Place, to: Place, colour: u32, shape: impl Fn(f32, f32) -> f32) {
        let span = |from: f32, to: f32, limit: usize| {
            (from.round() as usize).min(limit)..(to.round() as usize).min(limit)
        };
        let (columns, rows) = (span(from.0, to.0, self.width), span(from.1, to.1, self.height));
        if columns.is_empty() {
            return;
        }
        self.painted.push((columns.clone(), rows.clone()));
        self.is_unchanged = false;
        for y in rows {
            for x in columns.clone() {
                let opacity =
                    (shape(x as f32 + 0.5, y as f32 + 0.5).clamp(0.0, 1.0) * 256.0) as u32;
                let pixel = &mut self.pixels[y * self.width + x];
                let mix = |mask: u32| {
                    ((colour & mask) * opacity + (*pixel & mask) * (256 - opacity)) >> 8 & mask
                };
                *pixel = mix(0xFF00FF) | mix(0x00FF00);
            }
        }
    }

    pub(crate) fn rectangle(&mut self, from: Place, to: Place, colour: u32, opacity: f32) {
        self.paint(from, to, colour, |_, _| opacity);
    }

    pub(crate) fn outline(
        &mut self,
        (left, top): Place,
        (right, bottom): Place,
        width: f32,
        colour: u32,
    ) {
        self.rectangle((left, top), (right, top + width), colour, 1.0);
        self.rectangle((left, bottom - width), (right, bottom), colour, 1.0);
        self.rectangle((left, top), (left + width, bottom), colour, 1.0);
        self.rectangle((right - width, top), (right, bottom), colour, 1.0);
    }

    /// A smooth line with round ends. With `dash`, it is drawn and left out for that long in turn.
    pub(crate) fn line(
        &mut self,
        from: Place,
        to: Place,
        width: f32,
        dash: Option<f32>,
        colour: u32,
    ) {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(0.001);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        // In short pieces, so that the boxes to be painted hug the line.
        let (piece, stride) = dash.map_or((24.0, 24.0), |dash| (dash, 2.0 * dash + width));
        for index in 0..(length / stride).ceil() as usize {
            let start = index as f32 * stride;
            let extent = piece.min(length - start);
            let a = (from.0 + dx * start, from.1 + dy * start);
            let b = (a.0 + dx * extent, a.1 + dy * extent);
            let corners = (
                (a.0.min(b.0) - width, a.1.min(b.1) - width),
                (a.0.max(b.0) + width, a.1.max(b.1) + width),
            );
            self.paint(corners.0, corners.1, colour, |x, y| {
                let along = ((x - a.0) * dx + (y - a.1) * dy).clamp(0.0, extent);
                let (off_x, off_y) = (x - a.0 - dx * along, y - a.1 - dy * along);
                width / 2.0 + 0.5 - (off_x * off_x + off_y * off_y).sqrt()
            });
        }
    }

    pub(crate) fn circle(&mut self, centre: Place, radius: f32, width: f32, colour: u32) {
        let point = |step: usize| {
            let (sin, cos) = (step as f32 * std::f32::consts::TAU / 64.0).sin_cos();
            (centre.0 + radius * cos, centre.1 + radius * sin)
        };
        (0..64).for_each(|step| self.line(point(step), point(step + 1), width, None, colour));
    }

    pub(crate) fn dot(&mut self, centre: Place, diameter: f32, colour: u32) {
        self.line(centre, centre, diameter, None, colour);
    }

    /// Text whose characters are `8 x size` pixels square.
    pub(crate) fn text(&mut self, (left, top): Place, text: &str, size: usize, colour: u32) {
        let (left, top, cell) = (left.round(), top.round(), 8.0 * size as f32);
        for (index, character) in text.chars().enumerate() {
            let left = left + cell * index as f32;
            self.paint((left, top), (left + cell, top + cell), colour, |x, y| {
                f32::from(font_pixel(
                    character,
                    (x - left) as usize / size,
                    (y - top) as usize / size,
                ))
            });
        }
    }

    /// Text on a dark plate, moved if need be to stay on the canvas.
    pub(crate) fn label(&mut self, (left, top): Place, text: &str, size: usize, colour: u32) {
        let (pad, height) = (size as f32 * 1.5, 8.0 * size as f32);
        let width = height * text.chars().count() as f32;
        let (left, top) = (
            left.min(self.width as f32 - width).max(0.0),
            top.min(self.height as f32 - height).max(0.0),
        );
        self.rectangle((left - pad, top - pad), (left + width + pad, top + height + pad), 0, 0.8);
        self.text((left, top), text, size, colour);
    }

    pub(crate) fn small_text_size(&self) -> usize {
        (self.width.min(self.height) / 560).max(1)
    }

    /// The largest text size, up to a comfortable one, at which this many characters fit.
    fn fitting_text_size(&self, columns: usize, rows: usize) -> usize {
        (self.width / (8 * columns + 16))
            .min(self.height / (11 * rows + 16))
            .clamp(1, 2 * self.small_text_size())
    }

    /// One line of news near the bottom.
    pub fn show_message(&mut self, text: &str) {
        let size = self.fitting_text_size(text.len(), 1);
        let left = (self.width as f32 - (8 * size * text.len()) as f32) / 2.0;
        self.label((left, self.height as f32 * 0.86), text, size, 0xFFFFFF);
    }

    /// A table of two columns over the whole canvas.
    pub fn show_table(&mut self, rows: &[(String, &str)]) {
        let first = rows.iter().map(|row| row.0.len()).max().unwrap_or(0) + 1;
        let columns = first + rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
        let size = self.fitting_text_size(columns, rows.len());
        let (width, height) = (self.width as f32, self.height as f32);
        self.rectangle((0.0, 0.0), (width, height), 0, 0.88);
        let (cell, pitch) =
            (8.0 * size as f32, (14.0 * size as f32).min(height / rows.len() as f32));
        let (left, top) = (
            ((width - cell * columns as f32) / 2.0).max(0.0),
            (height - pitch * rows.len() as f32) / 2.0,
        );
        for (index, (key, meaning)) in rows.iter().enumerate() {
            let top = top + pitch * index as f32;
            self.text((left, top), key, size, 0xFFE060);
            self.text((left + cell * first as f32, top), meaning, size, 0xFFFFFF);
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
        let (mut canvas, mut before, mut still) = (Canvas::default(), Vec::new(), 0);
        for frame in 0..800 {
            machine.run_frame();
            let (size, scale) = [((224, 288), 1), ((451, 600), 2), ((300, 90), 3)][frame / 50 % 3];
            let mut fresh = Canvas::default();
            for canvas in [&mut canvas, &mut fresh] {
                canvas.show_picture(machine.picture(), size, scale);
                if frame % 17 == 0 {
                    canvas.show_message("Paused");
                }
            }
            assert!(canvas.pixels == fresh.pixels, "frame {frame}");
            assert!(!canvas.is_unchanged() || canvas.pixels == before, "frame {frame}");
            still += usize::from(canvas.is_unchanged());
            before = fresh.pixels;
        }
        assert!(still > 0);
    }
}
