//! How a page of the menu looks.
//!
//! It is laid out in dots, which are the size of the font's own. A dot is a whole number of
//! pixels, so the menu is sharp in any window.

use pacboard_machine::Picture;
use pacboard_view::{Area, Canvas, GLYPH_HEIGHT, GLYPH_WIDTH, text_width};

use super::pages::{Effect, Row};
use super::{Choice, SLOT_COLUMNS, Slot};

const SHADE: u32 = 0x000000;
const PANEL: u32 = 0x0C1226;
const BAND: u32 = 0x141E3E;
const EDGE: u32 = 0x3358D8;
const ACCENT: u32 = 0xFFD75E;
const TEXT: u32 = 0xE8ECF6;
const VALUE: u32 = 0x6FDCD0;
const DIM: u32 = 0x8C98BC;

/// The least room that the menu needs, which decides the size of a dot.
const LEAST_ROOM: (usize, usize) = (224, 240);
const GREATEST_WIDTH: usize = 252;
const MARGIN: usize = 6;
const PADDING: usize = 10;
const HEAD_HEIGHT: usize = 26;
const ROW_HEIGHT: usize = 14;
const LINE_HEIGHT: usize = 10;
const GAP: usize = 4;
const HINT_LINES: usize = 2;
/// A page of warnings has sentences to show.
const LONG_HINT_LINES: usize = 8;
const SLOT_HEIGHT: usize = 56;

/// A page, ready to be drawn.
pub(crate) struct Sheet<'a> {
    pub(super) title: &'a str,
    pub(super) subtitle: &'a str,
    pub(super) rows: Vec<Row>,
    pub(super) selected: usize,
    /// With these, the rows are pictures in a grid.
    pub(super) slots: Option<&'a [Slot]>,
}

/// Draws in dots, counted from the panel's top left corner.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    dot: usize,
    left: usize,
    top: usize,
    /// The panel's width, in dots.
    width: usize,
}

impl Pen<'_> {
    fn in_pixels(&self, area: Area) -> Area {
        Area {
            left: self.left + area.left * self.dot,
            top: self.top + area.top * self.dot,
            width: area.width * self.dot,
            height: area.height * self.dot,
        }
    }

    fn fill(&mut self, area: Area, colour: u32) {
        self.canvas.fill(self.in_pixels(area), colour, 1.0);
    }

    /// Fills an area, but for its four corners.
    fn fill_rounded(&mut self, area: Area, colour: u32) {
        self.fill(Area { left: area.left + 1, width: area.width - 2, ..area }, colour);
        self.fill(Area { top: area.top + 1, height: area.height - 2, ..area }, colour);
    }

    fn write(&mut self, left: usize, top: usize, text: &str, colour: u32) {
        let corner = (self.left + left * self.dot, self.top + top * self.dot);
        self.canvas.write(corner, text, self.dot, colour);
    }

    fn write_leftwards(&mut self, right: usize, top: usize, text: &str, colour: u32) {
        self.write(right.saturating_sub(text_width(text, 1)), top, text, colour);
    }

    /// How many characters fit across the panel.
    fn columns(&self) -> usize {
        (self.width - 2 * PADDING) / GLYPH_WIDTH
    }
}

impl Sheet<'_> {
    /// The title, and then each row.
    pub(crate) fn lines(&self) -> Vec<String> {
        let rows = self.rows.iter().enumerate().map(|(index, row)| {
            let mark = if index == self.selected { "> " } else { "" };
            format!("{mark}{} {}", row.label, row.value).trim_end().to_owned()
        });
        [self.title.to_owned()].into_iter().chain(rows).collect()
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let whole = Area { left: 0, top: 0, width: canvas.width(), height: canvas.height() };
        canvas.fill(canvas.picture_area(), SHADE, 0.7);
        let (least_width, least_height) = LEAST_ROOM;
        let dot = (whole.width / least_width).min(whole.height / least_height).max(1);
        let width = ((whole.width / dot).max(least_width) - 2 * MARGIN).min(GREATEST_WIDTH);
        let greatest_height = (whole.height / dot).max(least_height) - 2 * MARGIN;

        let has_long_hints = self.rows.iter().all(|row| matches!(row.effect, Effect::Nothing));
        let hint_lines = match self.slots {
            Some(_) => 1,
            None if has_long_hints => LONG_HINT_LINES,
            None => HINT_LINES,
        };
        let foot_height = hint_lines * LINE_HEIGHT + 2 * GAP + 1;
        let room = greatest_height - HEAD_HEIGHT - foot_height - 2 * GAP;
        let visible_rows = self.rows.len().min(room / ROW_HEIGHT);
        let body_height = match self.slots {
            Some(slots) => slots.len().div_ceil(SLOT_COLUMNS) * SLOT_HEIGHT,
            None => visible_rows * ROW_HEIGHT,
        };
        let foot_top = HEAD_HEIGHT + body_height + 2 * GAP;
        let height = foot_top + foot_height;

        let left = whole.width.saturating_sub(width * dot) / 2;
        let top = whole.height.saturating_sub(height * dot) / 2;
        let mut pen = Pen { canvas, dot, left, top, width };
        pen.fill_rounded(Area { left: 0, top: 0, width, height }, EDGE);
        pen.fill_rounded(Area { left: 1, top: 1, width: width - 2, height: height - 2 }, BAND);
        let body =
            Area { left: 1, top: HEAD_HEIGHT, width: width - 2, height: foot_top - HEAD_HEIGHT };
        pen.fill(body, PANEL);
        self.draw_head(&mut pen);
        match self.slots {
            Some(slots) => self.draw_slots(&mut pen, slots),
            None => self.draw_rows(&mut pen, visible_rows),
        }
        let hint = self.rows.get(self.selected).map_or("", |row| &row.hint);
        for (index, line) in wrap(hint, pen.columns()).iter().take(hint_lines).enumerate() {
            pen.write(PADDING, foot_top + GAP + 1 + index * LINE_HEIGHT, line, DIM);
        }
    }

    fn draw_head(&self, pen: &mut Pen) {
        let title = self.title.to_uppercase();
        let top = 8;
        // Twice, a dot apart, makes it bold.
        let spaced = GLYPH_WIDTH + 1;
        for (index, letter) in title.chars().enumerate() {
            for shift in 0..2 {
                pen.write(PADDING + index * spaced + shift, top, &letter.to_string(), ACCENT);
            }
        }
        let room = pen.columns().saturating_sub(title.len() * spaced / GLYPH_WIDTH + 2);
        pen.write_leftwards(pen.width - PADDING, top, &shorten(self.subtitle, room), DIM);
        // A row of the maze's dots.
        for left in (PADDING..pen.width - PADDING).step_by(GLYPH_WIDTH) {
            pen.fill(Area { left, top: HEAD_HEIGHT - 6, width: 2, height: 2 }, EDGE);
        }
    }

    fn draw_rows(&self, pen: &mut Pen, visible: usize) {
        let first = self.selected.saturating_sub(visible / 2).min(self.rows.len() - visible);
        let body_top = HEAD_HEIGHT + GAP;
        for (index, row) in self.rows.iter().enumerate().skip(first).take(visible) {
            draw_row(pen, row, body_top + (index - first) * ROW_HEIGHT, index == self.selected);
        }
        if visible < self.rows.len() {
            let length = visible * ROW_HEIGHT;
            let track = Area { left: pen.width - 4, top: body_top, width: 2, height: length };
            let top = body_top + length * first / self.rows.len();
            pen.fill(track, BAND);
            pen.fill(
                Area { top, height: (length * visible).div_ceil(self.rows.len()), ..track },
                DIM,
            );
        }
    }

    fn draw_slots(&self, pen: &mut Pen, slots: &[Slot]) {
        let width = (pen.width - 2 * MARGIN) / SLOT_COLUMNS;
        for (index, (slot, row)) in slots.iter().zip(&self.rows).enumerate() {
            let left = MARGIN + index % SLOT_COLUMNS * width;
            let top = HEAD_HEIGHT + GAP + index / SLOT_COLUMNS * SLOT_HEIGHT;
            let card =
                Area { left: left + 1, top: top + 1, width: width - 2, height: SLOT_HEIGHT - 2 };
            let is_selected = index == self.selected;
            pen.fill_rounded(card, if is_selected { ACCENT } else { BAND });
            pen.write(
                card.left + 4,
                card.top + 4,
                &row.label,
                if is_selected { PANEL } else { TEXT },
            );

            let room = Area {
                left: card.left + 13,
                top: card.top + 2,
                width: card.width - 15,
                height: card.height - 4,
            };
            pen.fill(room, 0);
            let word = match slot {
                Slot::Saved { picture, .. } => {
                    draw_thumbnail(pen.canvas, pen.in_pixels(room), picture);
                    continue;
                }
                Slot::Empty => "empty",
                Slot::Unusable => "damaged",
            };
            let left = room.left + (room.width - text_width(word, 1)) / 2;
            pen.write(left, room.top + (room.height - GLYPH_HEIGHT) / 2, word, DIM);
        }
    }
}

fn draw_row(pen: &mut Pen, row: &Row, top: usize, is_selected: bool) {
    if is_selected {
        let bar =
            Area { left: MARGIN - 1, top, width: pen.width - 2 * MARGIN + 2, height: ROW_HEIGHT };
        pen.fill_rounded(bar, ACCENT);
    }
    let value = match row.effect {
        Effect::Choose(Choice::Open(_)) => format!("{} >", row.value),
        _ if row.is_adjustable() && is_selected => format!("< {} >", row.value),
        _ if row.is_adjustable() => format!("{}  ", row.value),
        _ => row.value.clone(),
    };
    let (label_colour, value_colour) = match row.effect {
        _ if is_selected => (PANEL, PANEL),
        Effect::Nothing => (DIM, DIM),
        Effect::Choose(_) => (TEXT, DIM),
        _ => (TEXT, VALUE),
    };
    let label = shorten(&row.label, pen.columns());
    let value = shorten(&value, pen.columns().saturating_sub(label.chars().count() + 1));
    let top = top + (ROW_HEIGHT - GLYPH_HEIGHT) / 2;
    pen.write(PADDING, top, &label, label_colour);
    pen.write_leftwards(pen.width - PADDING, top, &value, value_colour);
}

/// Draws `picture` as large as fits in the middle of `room`.
fn draw_thumbnail(canvas: &mut Canvas, room: Area, picture: &Picture) {
    let (own_width, own_height) = picture.size();
    let width = room.width.min(room.height * own_width / own_height);
    let height = width * own_height / own_width;
    let left = room.left + (room.width - width) / 2;
    let top = room.top + (room.height - height) / 2;
    // Each pixel is the mean of those that it stands for, or thin walls would vanish.
    let mean = |x: usize, y: usize| {
        let columns = x * own_width / width..((x + 1) * own_width).div_ceil(width);
        let rows = y * own_height / height..((y + 1) * own_height).div_ceil(height);
        let count = (columns.len() * rows.len()) as u32;
        let pixels =
            rows.flat_map(|row| columns.clone().map(move |column| picture.pixel(column, row)));
        let channel = |shift: u32| {
            let sum: u32 = pixels.clone().map(|pixel| pixel >> shift & 0xFF).sum();
            (sum / count) << shift
        };
        channel(16) | channel(8) | channel(0)
    };
    canvas.image(Area { left, top, width, height }, mean);
}

fn shorten(text: &str, columns: usize) -> String {
    if text.chars().count() <= columns {
        return text.into();
    }
    text.chars().take(columns.saturating_sub(2)).chain("..".chars()).take(columns).collect()
}

/// Breaks `text` at spaces, into lines of at most `columns` characters.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split(' ') {
            if !line.is_empty() && line.chars().count() + word.chars().count() > columns {
                lines.push(std::mem::take(&mut line));
            }
            line += &shorten(word, columns);
            line.push(' ');
        }
        lines.push(line);
    }
    lines
}
