//! How a page of the menu looks.
//!
//! It is laid out in dots, which are the size of the font's own. A dot is a whole number of
//! pixels, so the menu is sharp in any window.

use std::ops::Range;

use pacboard_machine::Picture;
use pacboard_view::{Area, Canvas, GLYPH_HEIGHT, GLYPH_WIDTH, text_width, wrap};

use super::pages::{Effect, Row};
use super::{Choice, SLOT_COLUMNS, Slot};
use crate::bindings::Move;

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
    /// Without this, the selected row is in the middle.
    pub(super) first_row: Option<usize>,
    /// With these, the rows are pictures in a grid.
    pub(super) slots: Option<&'a [Slot]>,
}

/// Where a sheet's parts are. The corner is in pixels, and the rest in dots.
struct Layout {
    dot: usize,
    left: usize,
    top: usize,
    width: usize,
    height: usize,
    foot_top: usize,
    hint_lines: usize,
    /// Those that are in sight.
    rows: Range<usize>,
}

/// What a pointer is on.
pub(super) enum Spot {
    Outside,
    Head,
    Blank,
    /// A click there makes this `movement`.
    Row {
        row: usize,
        first_row: usize,
        movement: Move,
    },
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

    fn columns(&self) -> usize {
        columns(self.width)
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

    fn layout(&self, (window_width, window_height): (usize, usize)) -> Layout {
        let (least_width, least_height) = LEAST_ROOM;
        let dot = (window_width / least_width).min(window_height / least_height).max(1);
        let width = ((window_width / dot).max(least_width) - 2 * MARGIN).min(GREATEST_WIDTH);
        let greatest_height = (window_height / dot).max(least_height) - 2 * MARGIN;

        let longest_hint =
            self.rows.iter().map(|row| lines(&row.hint, columns(width)).count()).max();
        let least_lines = if self.slots.is_some() { 1 } else { HINT_LINES };
        let hint_lines = longest_hint.unwrap_or(0).clamp(least_lines, LONG_HINT_LINES);
        let foot_height = hint_lines * LINE_HEIGHT + 2 * GAP + 1;
        let room = greatest_height - HEAD_HEIGHT - foot_height - 2 * GAP;
        let visible = self.rows.len().min(room / ROW_HEIGHT);
        let first = self.first_row.unwrap_or(self.selected.saturating_sub(visible / 2));
        let first = first.min(self.rows.len() - visible);
        let body_height = match self.slots {
            Some(slots) => slots.len().div_ceil(SLOT_COLUMNS) * SLOT_HEIGHT,
            None => visible * ROW_HEIGHT,
        };
        let foot_top = HEAD_HEIGHT + body_height + 2 * GAP;
        let height = foot_top + foot_height;
        let left = window_width.saturating_sub(width * dot) / 2;
        let top = window_height.saturating_sub(height * dot) / 2;
        let rows = first..first + visible;
        Layout { dot, left, top, width, height, foot_top, hint_lines, rows }
    }

    /// What is at a pixel of a window of this `size`.
    pub(super) fn spot(&self, (x, y): (usize, usize), size: (usize, usize)) -> Spot {
        let Layout { dot, left, top, width, height, foot_top, rows, .. } = self.layout(size);
        let inside = |pixel: usize, start, length| {
            Some(pixel.checked_sub(start)? / dot).filter(|&it| it < length)
        };
        let (Some(x), Some(y)) = (inside(x, left, width), inside(y, top, height)) else {
            return Spot::Outside;
        };
        if y < HEAD_HEIGHT {
            return Spot::Head;
        }
        if !(HEAD_HEIGHT + GAP..foot_top - GAP).contains(&y) {
            return Spot::Blank;
        }
        let down = y - HEAD_HEIGHT - GAP;
        let row = match self.slots {
            Some(_) => down / SLOT_HEIGHT * SLOT_COLUMNS + x * SLOT_COLUMNS / width,
            None => rows.start + down / ROW_HEIGHT,
        };
        // The `<` before a value, and a character's width on either side of it.
        let value = (width - PADDING)
            .saturating_sub(text_width(&self.rows[row].value, 1) + 2 * GLYPH_WIDTH);
        let is_back = (value.saturating_sub(3 * GLYPH_WIDTH)..value).contains(&x);
        let movement =
            if is_back && self.rows[row].is_adjustable() { Move::Left } else { Move::Choose };
        Spot::Row { row, first_row: rows.start, movement }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        canvas.fill(canvas.picture_area(), SHADE, 0.7);
        let Layout { dot, left, top, width, height, foot_top, hint_lines, rows } =
            self.layout((canvas.width(), canvas.height()));
        let mut pen = Pen { canvas, dot, left, top, width };
        pen.fill_rounded(Area { left: 0, top: 0, width, height }, EDGE);
        pen.fill_rounded(Area { left: 1, top: 1, width: width - 2, height: height - 2 }, BAND);
        let body =
            Area { left: 1, top: HEAD_HEIGHT, width: width - 2, height: foot_top - HEAD_HEIGHT };
        pen.fill(body, PANEL);
        self.draw_head(&mut pen);
        match self.slots {
            Some(slots) => self.draw_slots(&mut pen, slots),
            None => self.draw_rows(&mut pen, rows),
        }
        let hint = self.rows.get(self.selected).map_or("", |row| &row.hint);
        for (index, line) in lines(hint, pen.columns()).take(hint_lines).enumerate() {
            pen.write(PADDING, foot_top + GAP + 1 + index * LINE_HEIGHT, line, DIM);
        }
    }

    fn draw_head(&self, pen: &mut Pen) {
        // A click on the head goes back.
        let title = format!("< {}", self.title.to_uppercase());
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

    fn draw_rows(&self, pen: &mut Pen, rows: Range<usize>) {
        let (first, visible) = (rows.start, rows.len());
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
        Effect::Choose(Choice::Open(_) | Choice::Browse(_)) => format!("{} >", row.value),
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
    let label = shorten(&row.label, pen.columns() - value.len().min(3));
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

/// How many characters fit across a panel of this width.
fn columns(width: usize) -> usize {
    (width - 2 * PADDING) / GLYPH_WIDTH
}

fn lines(text: &str, columns: usize) -> impl Iterator<Item = &str> {
    text.lines().flat_map(move |line| wrap(line, columns))
}
