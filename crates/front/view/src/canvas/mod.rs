//! A buffer of pixels, and the shapes that can be drawn on it.

mod backdrop;
mod labels;
mod scaling;

use std::ops::Range;

use crate::font::{self, GLYPH_HEIGHT, GLYPH_WIDTH};
use crate::geometry::{Area, Place, Rect};
use backdrop::Backdrop;
pub(crate) use labels::Label;

/// A solid line is drawn in pieces of this length, so that the boxes to be painted hug it.
const PIECE: f32 = 24.0;
const CIRCLE_SIDES: usize = 64;
/// The rows of pixels at the top and bottom of a picture that hold a game's scores, lives and credits.
pub(crate) const SCORE_ROWS: usize = 16;

/// Pixels as `0x00RRGGBB`, row by row. Drawing outside it is harmless.
#[derive(Default)]
pub struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
    backdrop: Backdrop,
    /// What has been painted over the backdrop. A new frame rubs out only this.
    painted: Vec<Span>,
    /// What no further label may cover: the labels so far, and the things that they name.
    taken: Vec<Rect>,
    is_unchanged: bool,
}

/// Pixels that are on the canvas.
#[derive(Clone)]
struct Span {
    columns: Range<usize>,
    rows: Range<usize>,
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

    /// Mixes `colour` into an area. An `opacity` of 1 hides what was there.
    pub fn fill(&mut self, area: Area, colour: u32, opacity: f32) {
        self.rectangle(area.into(), colour, opacity);
    }

    /// Writes a line of text from its top left corner. Each dot of the font is `size` pixels wide.
    pub fn write(&mut self, (left, top): (usize, usize), text: &str, size: usize, colour: u32) {
        self.text(Place::new(left as f32, top as f32), text, size, colour);
    }

    /// Covers an area. `pixel` gives each colour, by its place in the area.
    pub fn image(&mut self, area: Area, pixel: impl Fn(usize, usize) -> u32) {
        let Span { columns, rows } = self.begin_painting(area.into());
        for y in rows {
            for x in columns.clone() {
                self.pixels[y * self.width + x] = pixel(x - area.left, y - area.top);
            }
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::at(Place::default(), self.width as f32, self.height as f32)
    }

    fn span(&self, rect: Rect) -> Span {
        let clip = |edge: f32, limit: usize| (edge.round() as usize).min(limit);
        Span {
            columns: clip(rect.left, self.width)..clip(rect.right, self.width),
            rows: clip(rect.top, self.height)..clip(rect.bottom, self.height),
        }
    }

    /// The pixels of `rect`, which are noted so that they can be rubbed out.
    fn begin_painting(&mut self, rect: Rect) -> Span {
        let span = self.span(rect);
        if !span.columns.is_empty() {
            self.painted.push(span.clone());
            self.is_unchanged = false;
        }
        span
    }

    /// Mixes in `colour` over a box, by the opacity that `shape` gives at each pixel's centre.
    fn paint(&mut self, rect: Rect, colour: u32, shape: impl Fn(Place) -> f32) {
        let Span { columns, rows } = self.begin_painting(rect);
        for y in rows.filter(|_| !columns.is_empty()) {
            let row = &mut self.pixels[y * self.width..][columns.clone()];
            for (x, pixel) in (columns.start as i32..).zip(row) {
                let centre = Place::new(x as f32 + 0.5, y as f32 + 0.5);
                let opacity = (shape(centre).clamp(0.0, 1.0) * 256.0) as u32;
                // Red and blue are far enough apart to be multiplied together.
                let mix = |mask: u32| {
                    ((colour & mask) * opacity + (*pixel & mask) * (256 - opacity)) >> 8 & mask
                };
                *pixel = mix(0xFF00FF) | mix(0x00FF00);
            }
        }
    }

    pub(crate) fn rectangle(&mut self, rect: Rect, colour: u32, opacity: f32) {
        if opacity < 1.0 {
            return self.paint(rect, colour, |_| opacity);
        }
        let span = self.begin_painting(rect);
        self.cover(span, colour);
    }

    fn cover(&mut self, Span { columns, rows }: Span, colour: u32) {
        for y in rows.filter(|_| !columns.is_empty()) {
            self.pixels[y * self.width..][columns.clone()].fill(colour);
        }
    }

    pub(crate) fn outline(&mut self, rect: Rect, width: f32, colour: u32) {
        let sides = [
            Rect { bottom: rect.top + width, ..rect },
            Rect { top: rect.bottom - width, ..rect },
            Rect { right: rect.left + width, ..rect },
            Rect { left: rect.right - width, ..rect },
        ];
        for side in sides {
            self.rectangle(side, colour, 1.0);
        }
    }

    /// A smooth line with round ends.
    pub(crate) fn line(&mut self, from: Place, to: Place, width: f32, colour: u32) {
        self.pieces(from, to, width, PIECE, PIECE, colour);
    }

    /// A line that is drawn and left out in turn, each for the length `dash`.
    pub(crate) fn dashes(&mut self, from: Place, to: Place, width: f32, dash: f32, colour: u32) {
        self.pieces(from, to, width, dash, 2.0 * dash + width, colour);
    }

    /// Draws a piece of a line at every `stride` along it.
    fn pieces(&mut self, from: Place, to: Place, width: f32, piece: f32, stride: f32, colour: u32) {
        let length = from.distance_to(to).max(0.001);
        let dx = (to.x - from.x) / length;
        let dy = (to.y - from.y) / length;
        for index in 0..(length / stride).ceil() as usize {
            let travelled = index as f32 * stride;
            let extent = piece.min(length - travelled);
            let start = from.moved(dx * travelled, dy * travelled);
            let end = start.moved(dx * extent, dy * extent);
            self.paint(Rect::between(start, end).grown(width), colour, |pixel| {
                let x = pixel.x - start.x;
                let y = pixel.y - start.y;
                let along = (x * dx + y * dy).clamp(0.0, extent);
                let distance = ((x - dx * along).powi(2) + (y - dy * along).powi(2)).sqrt();
                width / 2.0 + 0.5 - distance
            });
        }
    }

    pub(crate) fn circle(&mut self, centre: Place, radius: f32, width: f32, colour: u32) {
        let corner = |side: usize| {
            let (sin, cos) = (side as f32 * std::f32::consts::TAU / CIRCLE_SIDES as f32).sin_cos();
            centre.moved(radius * cos, radius * sin)
        };
        for side in 0..CIRCLE_SIDES {
            self.line(corner(side), corner(side + 1), width, colour);
        }
    }

    pub(crate) fn dot(&mut self, centre: Place, diameter: f32, colour: u32) {
        self.line(centre, centre, diameter, colour);
    }

    fn text(&mut self, corner: Place, text: &str, size: usize, colour: u32) {
        let width = (GLYPH_WIDTH * size) as f32;
        let height = (GLYPH_HEIGHT * size) as f32;
        for (index, character) in text.chars().enumerate() {
            let cell = Place::new(corner.x.round() + width * index as f32, corner.y.round());
            self.begin_painting(Rect::at(cell, width, height));
            for row in 0..GLYPH_HEIGHT {
                for column in (0..GLYPH_WIDTH).filter(|&it| font::has_ink(character, it, row)) {
                    let dot = cell.moved((column * size) as f32, (row * size) as f32);
                    self.cover(self.span(Rect::at(dot, size as f32, size as f32)), colour);
                }
            }
        }
    }
}
