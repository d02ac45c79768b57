//! How the program got here: the open calls, and the latest instructions.

use egui::{ScrollArea, Ui};
use pacboard_debugger::row;
use pacboard_session::Trail;

use super::code;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Text, hint, line, list};

fn trail(ui: &mut Ui, view: &mut View) -> Option<Trail> {
    if view.stopped_at().is_none() {
        hint(ui, "Shown when the program stops.");
        return None;
    }
    Some(view.findings.trail.get_or_insert_with(|| view.debugger.trail()).clone())
}

pub(super) fn call_stack(ui: &mut Ui, view: &mut View) {
    let Some(trail) = trail(ui, view) else { return };
    let calls = trail.calls.iter().map(|call| (call.from, call.is_interrupt));
    let places: Vec<_> = [(view.machine().pc(), false)].into_iter().chain(calls).collect();
    list(ui, ScrollArea::vertical(), places.len(), |ui, depth| {
        let (address, is_interrupted) = places[depth];
        // Without symbols, a place is named after the call that it is in.
        let routine = || view.debugger.listing().label(trail.calls.get(depth)?.to);
        let label = view.symbols().label(address).or_else(routine).unwrap_or_default();
        let text = Text::of(format!("{address:04X}  "), theme::TEXT)
            .then(label, if depth == 0 { theme::ACCENT } else { theme::NAME })
            .then(if is_interrupted { " (interrupted)" } else { "" }, theme::NUMBER);
        if line(ui, text, None).clicked() {
            view.ask(Request::ShowCode(address));
        }
    });
}

pub(super) fn recent(ui: &mut Ui, view: &mut View) {
    let Some(trail) = trail(ui, view) else { return };
    if trail.steps.is_empty() {
        return hint(ui, "Nothing has run yet.");
    }
    list(ui, ScrollArea::vertical(), trail.steps.len(), |ui, back| {
        let step = trail.steps[trail.steps.len() - 1 - back];
        let text = Text::of(format!("{:>3} ", format!("-{}", back + 1)), theme::DIM)
            .then(format!("{:04X}  ", step.pc), theme::TEXT);
        let text = match (step.is_interrupt, step.is_idle) {
            (true, _) => text.then("(interrupt)", theme::NUMBER),
            (_, true) => text.then("(waiting)", theme::DIM),
            _ => code::assembly(text, &row(view.machine(), view.symbols(), step.pc).text, false),
        };
        if line(ui, text, None).on_hover_text("Click to go back to just before this").clicked() {
            view.go_to_time(step.time);
        }
    });
}
