//! Text on plates, each of which goes to the nearest place where it covers no other.

use pacboard_machine::Picture;

use super::{Canvas, SCORE_ROWS};
use crate::font::{GLYPH_HEIGHT, GLYPH_WIDTH, text_width, wrap};
use crate::geometry::{Place, Rect};

/// The height of a line of a label, in dots of the font.
const LINE: usize = GLYPH_HEIGHT + 2;
/// A label that would be more than this many lines away from its subject is left out.
const FURTHEST: f32 = 6.0;

/// One or more lines of text on a plate.
pub(crate) struct Label {
    /// Where its middle would best be.
    pub(crate) centre: Place,
    pub(crate) text: String,
    pub(crate) colour: u32,
    /// The plate has the colour, and the text is black.
    pub(crate) is_inverted: bool,
}

impl Label {
    pub(crate) fn new(centre: Place, text: impl Into<String>, colour: u32) -> Self {
        Self { centre, text: text.into(), colour, is_inverted: false }
    }
}

/// A label's text in lines that fit the canvas.
struct Block {
    lines: Vec<String>,
    size: usize,
}

impl Block {
    fn width(&self) -> f32 {
        let widest = self.lines.iter().map(|line| text_width(line, self.size)).max();
        (widest.unwrap_or(0) + 3 * self.size) as f32
    }

    fn height(&self) -> f32 {
        ((LINE * self.lines.len() + 1) * self.size) as f32
    }
}

impl Canvas {
    /// The size of text that can be read from as far away as the game: 3 at 1080p.
    pub(crate) fn text_size(&self) -> usize {
        ((self.height + 200) / 400).min(self.width / 280).max(1)
    }

    /// The height of a label of one line.
    pub(crate) fn label_height(&self) -> f32 {
        ((LINE + 1) * self.text_size()) as f32
    }

    /// Keeps later labels off `rect`.
    pub(crate) fn keep_clear(&mut self, rect: Rect) {
        let Rect { left, top, right, bottom } = rect;
        self.taken.push(Rect {
            left: left.floor(),
            top: top.floor(),
            right: right.ceil(),
            bottom: bottom.ceil(),
        });
    }

    /// Draws a label, if there is room near its place, and returns its plate.
    pub(crate) fn label(&mut self, label: &Label) -> Option<Rect> {
        let block = self.block(&label.text);
        let wanted = self.plate_near(label.centre, &block);
        let plate = self.free_place(wanted, FURTHEST * self.label_height())?;
        self.draw_plate(plate, &block, label);
        Some(plate)
    }

    /// News, at the top, where it hides least of the game.
    pub fn show_message(&mut self, text: &str) {
        let label = Label::new(Place::new(self.width as f32 / 2.0, 0.0), text, 0xFFFFFF);
        let block = self.block(text);
        let wanted = self.plate_near(label.centre, &block);
        let plate = self.free_place(wanted, f32::INFINITY).unwrap_or_else(|| {
            // A message matters more than the labels that are in its way.
            let covered: Vec<_> = self.taken.extract_if(.., |it| it.overlaps(wanted)).collect();
            for rect in covered {
                self.rub_out(self.span(rect));
            }
            wanted
        });
        self.draw_plate(plate, &block, &label);
    }

    /// A hint, at the bottom right of the picture.
    pub fn show_hint(&mut self, text: &str) {
        let picture = Rect::from(self.picture_area());
        let block = self.block(text);
        let centre = Place::new(picture.right - block.width() / 2.0, picture.bottom);
        self.label(&Label::new(centre, text, 0xFFFFFF));
    }

    /// Keeps labels off the rows where games write their scores, lives and credits. At the bottom,
    /// the widest dark stretch is left free.
    pub(super) fn keep_scores_clear(&mut self, picture: &Picture) {
        let (width, height) = picture.size();
        let area = Rect::from(self.picture_area());
        let scale = area.width() / width as f32;
        let band = SCORE_ROWS as f32 * scale;
        self.keep_clear(Rect { bottom: area.top + band, ..area });

        let is_lit = |&x: &usize| (height - SCORE_ROWS..height).any(|y| picture.pixel(x, y) != 0);
        let (mut widest, mut start) = (0..0, 0);
        for end in (0..width).filter(is_lit).chain([width]) {
            if end - start > widest.len() {
                widest = start..end;
            }
            start = end + 1;
        }
        let foot = Rect { top: area.bottom - band, ..area };
        if widest.start > 0 {
            self.keep_clear(Rect { right: area.left + widest.start as f32 * scale, ..foot });
        }
        if widest.end < width {
            self.keep_clear(Rect { left: area.left + widest.end as f32 * scale, ..foot });
        }
    }

    /// Breaks lines that are too long for the canvas, at a space if there is one.
    fn block(&self, text: &str) -> Block {
        let size = self.text_size();
        let columns = ((self.width / size).saturating_sub(3) / GLYPH_WIDTH).max(1);
        let rows = text.lines().flat_map(|line| wrap(line, columns));
        Block { lines: rows.map(|row| row.trim_end().into()).collect(), size }
    }

    /// The plate for `block` that is on the canvas and nearest to `centre`.
    fn plate_near(&self, centre: Place, block: &Block) -> Rect {
        let start = |middle: f32, length: f32, limit: usize| {
            (middle - length / 2.0).round().min(limit as f32 - length).max(0.0)
        };
        let left = start(centre.x, block.width(), self.width);
        let top = start(centre.y, block.height(), self.height);
        Rect::at(Place::new(left, top), block.width(), block.height())
    }

    /// The nearest place to `wanted`, within `reach`, that is on the canvas and not taken.
    fn free_place(&self, wanted: Rect, mut reach: f32) -> Option<Rect> {
        let is_free = |rect: Rect| !self.taken.iter().any(|taken| taken.overlaps(rect));
        if is_free(wanted) {
            return Some(wanted);
        }
        // On each axis, the best place is either the wanted one or right against an obstacle.
        let mut lefts = vec![wanted.left];
        let mut tops = vec![wanted.top];
        for taken in &self.taken {
            lefts.extend([taken.left - wanted.width(), taken.right]);
            tops.extend([taken.top - wanted.height(), taken.bottom]);
        }
        lefts.retain(|&left| left >= 0.0 && left + wanted.width() <= self.width as f32);
        tops.retain(|&top| top >= 0.0 && top + wanted.height() <= self.height as f32);

        let mut best = None;
        for &top in &tops {
            for &left in &lefts {
                let rect = Rect::at(Place::new(left, top), wanted.width(), wanted.height());
                let distance = rect.corner().distance_to(wanted.corner());
                if distance < reach && is_free(rect) {
                    best = Some(rect);
                    reach = distance;
                }
            }
        }
        best
    }

    fn draw_plate(&mut self, plate: Rect, block: &Block, label: &Label) {
        self.taken.push(plate);
        let ink = if label.is_inverted {
            self.rectangle(plate, label.colour, 1.0);
            0
        } else {
            self.rectangle(plate, 0, 0.85);
            label.colour
        };
        let dot = block.size as f32;
        for (index, line) in block.lines.iter().enumerate() {
            let corner = plate.corner().moved(2.0 * dot, (2 + LINE * index) as f32 * dot);
            self.text(corner, line, block.size, ink);
        }
    }
}
