//! The lists that the user keeps: breakpoints and their kin, and watched expressions.

use egui::{Align2, Rect, Response, ScrollArea, Sense, Ui, vec2};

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
        list(ui, ScrollArea::vertical(), points.len(), |ui, index| {
            let (point, row) = (&points[index], strip(ui, None));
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
            if row.on_hover_text(&point.text).clicked()
                && let Some(address) = point.address()
            {
                view.ask(Request::ShowCode(address));
            }
        });
    }
}

/// The box in which a new expression is typed.
#[derive(Default)]
pub(crate) struct Watches {
    typed: String,
}

impl Watches {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(text) =
            entry(ui, &mut self.typed, "Add: hl, or [4d00], or any EXPR", f32::INFINITY)
        {
            view.command(format!("display {text}"));
        }
        let watches: Vec<_> = view.debugger.displays().collect();
        list(ui, ScrollArea::vertical(), watches.len(), |ui, index| {
            let ((expression, value), row) = (&watches[index], strip(ui, None));
            if is_deleted(ui, &row, row.rect, Text::of(expression, theme::NAME), value) {
                view.command(format!("undisplay {}", index + 1));
            }
            row.on_hover_text(format!("{expression} = {value}"));
        });
    }
}

/// Fills `rect` with `text`, a `value` at the right, and a cross. Returns whether that was clicked.
fn is_deleted(ui: &mut Ui, row: &Response, rect: Rect, text: Text, value: &str) -> bool {
    let (rest, cross) = rect.split_left_right_at_x(rect.right() - ROW);
    let end = rest.right_center() - vec2(4.0, 0.0);
    let value = ui.painter().text(end, Align2::RIGHT_CENTER, value, MONO, theme::NUMBER);
    let clip = ui.clip_rect();
    ui.shrink_clip_rect(rest.with_max_x(value.left() - 6.0));
    text.paint(ui, rest.left_center() + vec2(2.0, 0.0));
    ui.set_clip_rect(clip);

    let response = ui.interact(cross, row.id.with("delete"), Sense::CLICK);
    let (mark, ink) = (cross.shrink(4.5), if response.hovered() { theme::RED } else { theme::DIM });
    ui.painter().line_segment([mark.left_top(), mark.right_bottom()], (1.2, ink));
    ui.painter().line_segment([mark.left_bottom(), mark.right_top()], (1.2, ink));
    response.on_hover_text("Delete").clicked()
}
