//! The lists that the user keeps: breakpoints and their kin, and watched expressions.

use egui::{Align2, Rect, Response, ScrollArea, Sense, Ui, vec2};
use pacboard_debugger::{Dormant, Point, StopReason, Trigger};

use super::c_hover::is_in_name;
use crate::theme::{self, MONO, ROW};
use crate::view::{Request, View};
use crate::widgets::{Text, entry, list, strip};

/// The box in which a new breakpoint is typed.
#[derive(Default)]
pub(crate) struct Breakpoints {
    typed: String,
}

impl Breakpoints {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(text) = entry(ui, &mut self.typed, "Add: ADDR [if EXPR]", f32::INFINITY) {
            let is_whole =
                ["break ", "watch ", "log ", "catch "].iter().any(|it| text.starts_with(it));
            view.command(if is_whole { text } else { format!("break {text}") });
        }
        let points = view.debugger.points();
        let dormant = view.debugger.dormant_points();
        list(ui, ScrollArea::vertical(), points.len() + dormant.len(), |ui, index| {
            match points.get(index) {
                Some(point) => show_point(ui, view, point),
                None => show_dormant(ui, view, &dormant[index - points.len()]),
            }
        });
    }
}

fn show_point(ui: &mut Ui, view: &mut View, point: &Point) {
    let is_hit = |reason: &_| matches!(reason, StopReason::Hit(hit) if hit.number == point.number);
    let has_stopped =
        view.stopped_at().is_some() && view.debugger.stop_reasons().iter().any(is_hit);
    let row = strip(ui, has_stopped.then_some(theme::CURRENT));
    let (switch, rest) = row.rect.split_left_right_at_x(row.rect.left() + ROW);
    let (switch_to, ink) = if point.enabled {
        ui.painter().circle_filled(switch.center(), 5.0, theme::RED);
        ("disable", theme::TEXT)
    } else {
        ui.painter().circle_stroke(switch.center(), 4.5, (1.0, theme::RED));
        ("enable", theme::DIM)
    };
    let switch = ui.interact(switch, row.id.with("switch"), Sense::CLICK);
    if switch.on_hover_text(format!("Click to {switch_to}")).clicked() {
        view.command(format!("{switch_to} {}", point.number));
    }
    let text = Text::of(format!("{} ", point.number), theme::DIM)
        .then(point.text.strip_prefix("break ").unwrap_or(&point.text), ink);
    let hits = format!("{} hit{}", point.hits, if point.hits == 1 { "" } else { "s" });
    if is_deleted(ui, &row, rest, text, &hits) {
        view.command(format!("delete {}", point.number));
    }
    if row.on_hover_text(&point.text).clicked() {
        match point.trigger() {
            Trigger::Execute(address) => view.ask(Request::ShowCode(*address)),
            Trigger::Access { range, .. } => view.ask(Request::ShowMemory(*range.start())),
            _ => {}
        }
    }
}

/// A point whose label this build of the program lacks.
fn show_dormant(ui: &mut Ui, view: &mut View, point: &Dormant) {
    let row = strip(ui, None);
    let text = Text::of(format!("{} {}", point.number, point.text), theme::DIM);
    if is_deleted(ui, &row, row.rect.with_min_x(row.rect.left() + ROW), text, "not set") {
        view.command(format!("delete {}", point.number));
    }
    row.on_hover_text(format!("{}: {}", point.text, point.reason));
}

/// The box in which a new expression is typed.
#[derive(Default)]
pub(crate) struct Watches {
    typed: String,
}

impl Watches {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let hint = match view.symbols().c_program().is_empty() {
            true => "Add: hl, or [4d00], or any EXPR",
            false => "Add: a C variable, or any EXPR",
        };
        if let Some(text) = entry(ui, &mut self.typed, hint, f32::INFINITY) {
            // Without `show`, the name of a C variable would stand for its address.
            let first_name =
                text.trim_start_matches(['*', '&', '(']).split(|c| !is_in_name(c)).next();
            let is_c = first_name.is_some_and(|name| view.symbols().c_program().has_variable(name));
            view.command(format!("display {}{text}", if is_c { "show " } else { "" }));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show(ui, |ui| {
            for (number, (expression, value)) in (1..).zip(view.debugger.displays()) {
                // A structure or an array takes several lines.
                let expression = expression.strip_prefix("show ").unwrap_or(expression);
                let text = Text::of(expression, theme::NAME).then(" = ", theme::DIM);
                let lines = text.then(value, theme::NUMBER).wrap(ui, ui.available_width() - ROW);
                let size = vec2(ui.available_width(), lines.size().y + 2.0);
                let (rect, row) = ui.allocate_exact_size(size, Sense::hover());
                ui.painter().galley(rect.min + vec2(2.0, 1.0), lines, theme::TEXT);
                if is_crossed_out(ui, &row) {
                    view.command(format!("undisplay {number}"));
                }
            }
        });
    }
}

/// Fills `rect` with `text`, a `value` at the right, and a cross. Returns whether that was clicked.
pub(super) fn is_deleted(ui: &mut Ui, row: &Response, rect: Rect, text: Text, value: &str) -> bool {
    let rest = rect.with_max_x(rect.right() - ROW);
    let end = rest.right_center() - vec2(4.0, 0.0);
    let value = ui.painter().text(end, Align2::RIGHT_CENTER, value, MONO, theme::NUMBER);
    let clip = ui.clip_rect();
    ui.shrink_clip_rect(rest.with_max_x(value.left() - 6.0));
    text.paint(ui, rest.left_center() + vec2(2.0, 0.0));
    ui.set_clip_rect(clip);
    is_crossed_out(ui, row)
}

/// Puts a cross at the top right of `row`, and returns whether it was clicked.
fn is_crossed_out(ui: &Ui, row: &Response) -> bool {
    let cross = Rect::from_min_size(row.rect.right_top() - vec2(ROW, 0.0), vec2(ROW, ROW));
    let response = ui.interact(cross, row.id.with("delete"), Sense::CLICK);
    let (mark, ink) = (cross.shrink(4.5), if response.hovered() { theme::RED } else { theme::DIM });
    ui.painter().line_segment([mark.left_top(), mark.right_bottom()], (1.2, ink));
    ui.painter().line_segment([mark.left_bottom(), mark.right_top()], (1.2, ink));
    response.on_hover_text("Delete").clicked()
}
