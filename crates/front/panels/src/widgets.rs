//! The parts from which panels are made.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::text_edit::TextEditState;
use egui::{
    Color32, Context, Event, Galley, Id, Key, Modifiers, Pos2, Rect, Response, RichText,
    ScrollArea, Sense, TextEdit, TextFormat, Ui, Vec2, vec2,
};

use crate::renderer::Bitmap;
use crate::theme::{self, MONO, ROW};

const TOOLTIP_WIDTH: f32 = 520.0;

/// A line of fixed-width text in several colours.
#[derive(Default)]
pub(crate) struct Text {
    job: LayoutJob,
}

impl Text {
    pub(crate) fn of(text: impl AsRef<str>, colour: Color32) -> Self {
        Self::default().then(text, colour)
    }

    pub(crate) fn then(mut self, text: impl AsRef<str>, colour: Color32) -> Self {
        self.job.append(text.as_ref(), 0.0, TextFormat::simple(MONO, colour));
        self
    }

    /// Adds spaces up to `column`, and at least one.
    pub(crate) fn tab(self, column: usize) -> Self {
        let spaces = column.saturating_sub(self.job.text.chars().count()).max(1);
        self.then(" ".repeat(spaces), theme::TEXT)
    }

    /// Lays it out in as many lines as it needs.
    pub(crate) fn wrap(mut self, ui: &Ui, width: f32) -> Arc<Galley> {
        self.job.wrap.max_width = width;
        ui.painter().layout_job(self.job)
    }

    /// Paints it from the middle of its left edge, and returns where it ends.
    pub(crate) fn paint(self, ui: &Ui, left_centre: Pos2) -> f32 {
        let galley = ui.painter().layout_job(self.job);
        let size = galley.size();
        ui.painter().galley(left_centre - vec2(0.0, size.y / 2.0), galley, theme::TEXT);
        left_centre.x + size.x
    }

    /// Paints it on a [`strip`]. If it is cut short, hovering shows all of it.
    pub(crate) fn paint_on(self, ui: &Ui, strip: Response, indent: f32) -> Response {
        let whole = self.job.clone();
        let end = self.paint(ui, strip.rect.left_center() + vec2(indent, 0.0));
        let is_cut = end > strip.rect.right().min(ui.clip_rect().right());
        if is_cut { strip.on_hover_text_at_pointer(whole) } else { strip }
    }
}

/// The width of a character of [`Text`].
pub(crate) fn character_width(ui: &Ui) -> f32 {
    ui.painter().layout_no_wrap("0".repeat(100), MONO, theme::TEXT).size().x / 100.0
}

/// Makes room for a line that can be clicked, and paints its background.
pub(crate) fn strip(ui: &mut Ui, fill: Option<Color32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    if let Some(fill) = fill.or(response.hovered().then_some(theme::HOVERED)) {
        ui.painter().rect_filled(rect, 0.0, fill);
    }
    response
}

/// A line that can be clicked.
pub(crate) fn line(ui: &mut Ui, text: Text, fill: Option<Color32>) -> Response {
    let response = strip(ui, fill);
    text.paint_on(ui, response, 2.0)
}

/// A scrolling list of `count` lines, of which `show` is given those that can be seen. Returns how
/// far it is scrolled.
pub(crate) fn list(
    ui: &mut Ui,
    area: ScrollArea,
    count: usize,
    mut show: impl FnMut(&mut Ui, usize),
) -> f32 {
    ui.spacing_mut().item_spacing.y = 0.0;
    let shown =
        area.auto_shrink(false).min_scrolled_height(ROW).show_rows(ui, ROW, count, |ui, lines| {
            let clip = ui.clip_rect();
            ui.set_clip_rect(clip.with_max_x(clip.right().min(ui.max_rect().right())));
            lines.for_each(|index| show(ui, index));
        });
    shown.state.offset.y
}

/// Says why a panel is empty, or how it is used.
pub(crate) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(theme::DIM));
}

/// A hint at the end of a row of tools, if there is room for it.
pub(crate) fn aside(ui: &mut Ui, text: impl Into<String>) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let galley = ui.painter().layout_no_wrap(text.into(), font, theme::DIM);
    if galley.size().x <= ui.available_size_before_wrap().x {
        ui.label(galley);
    }
}

/// A box for one line, which is returned when Enter is pressed.
pub(crate) fn entry(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Option<String> {
    let edit = TextEdit::singleline(text).font(MONO).hint_text(RichText::new(hint).font(MONO));
    let response = ui.add(edit.char_limit(1000).desired_width(width));
    let is_entered = response.lost_focus() && take_key(ui, Key::Enter);
    is_entered.then(|| std::mem::take(text).trim().to_owned()).filter(|text| !text.is_empty())
}

/// Whether `key` has been pressed. If so, whichever widget has the keyboard next sees neither it
/// nor the text that was typed before it.
pub(crate) fn take_key(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| {
        let is_pressed = input.consume_key(Modifiers::NONE, key);
        input
            .events
            .retain(|event| !is_pressed || !matches!(event, Event::Text(_) | Event::Paste(_)));
        is_pressed
    })
}

/// Selects these characters of a text box.
pub(crate) fn select(context: &Context, id: Id, range: Range<usize>) {
    let mut state = TextEditState::load(context, id).unwrap_or_default();
    let range = CCursorRange::two(CCursor::new(range.start), CCursor::new(range.end));
    state.cursor.set_char_range(Some(range));
    state.store(context, id);
}

/// The game's pixels on the screen.
pub(crate) struct Shown {
    pub(crate) response: Response,
    /// Where they are. The response may cover a margin too.
    pub(crate) rect: Rect,
    /// Points to each of them.
    pub(crate) zoom: f32,
}

impl Shown {
    /// Shows `bitmap` at the greatest whole magnification that fits in `room`, or else at 1.
    pub(crate) fn new(ui: &mut Ui, bitmap: Bitmap, room: Vec2) -> Self {
        let size = Vec2::from(bitmap.size.map(|side| side as f32));
        let scale = ui.pixels_per_point();
        let zoom = (room * scale / size).min_elem().floor().max(1.0) / scale;
        let (rect, response) = ui.allocate_exact_size(size * zoom, Sense::CLICK);
        ui.painter().add(bitmap.into_shape(rect));
        Self { response, rect, zoom }
    }

    /// The place of some of the pixels.
    pub(crate) fn area(&self, corner: [usize; 2], size: [usize; 2]) -> Rect {
        let points = |pixels: [usize; 2]| Vec2::from(pixels.map(|it| it as f32)) * self.zoom;
        Rect::from_min_size(self.rect.min + points(corner), points(size))
    }

    /// The column and row of the square cell under the pointer, which is outlined.
    pub(crate) fn hovered_cell(&self, ui: &Ui, side: usize) -> Option<[usize; 2]> {
        let pointer = self.response.hover_pos().filter(|&at| self.rect.shrink(0.1).contains(at))?;
        let pixels = (pointer - self.rect.min) / self.zoom;
        let cell = [pixels.x, pixels.y].map(|pixels| pixels as usize / side);
        let area = self.area(cell.map(|index| index * side), [side; 2]);
        ui.painter().rect_stroke(area, 0.0, (1.0, Color32::WHITE), egui::StrokeKind::Outside);
        Some(cell)
    }
}

/// Shows `text` beside the pointer at once, while that is over `response`.
pub(crate) fn tell(response: &Response, text: String) {
    if egui::Popup::is_any_open(&response.ctx) {
        return;
    }
    egui::Tooltip::always_open(
        response.ctx.clone(),
        response.layer_id,
        response.id,
        egui::PopupAnchor::Pointer,
    )
    .gap(16.0)
    .show(|ui| ui.label(Text::of(text, theme::TEXT).wrap(ui, TOOLTIP_WIDTH)));
}
