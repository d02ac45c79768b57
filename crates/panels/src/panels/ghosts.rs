//! One ghost's decision in plain words, and the decisions before it.

use egui::{Label, RichText, ScrollArea, Ui, UiBuilder};
use pacboard_ghosts::{Decision, Ghost, Tracker};

use crate::theme;
use crate::view::View;
use crate::widgets::{Text, hint, line, list};

const LIST_WIDTH: f32 = 204.0;

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let debugger = view.debugger;
    if let Err(error) = Tracker::new(view.symbols()) {
        return hint(ui, error.to_string());
    }
    let decision = match debugger.is_running() {
        true => debugger.session().decisions().next().cloned(),
        false => view.findings.decision.get_or_insert_with(|| debugger.decision()).clone(),
    };
    ui.horizontal_wrapped(|ui| breakpoints(ui, view));
    if let Some(note) = debugger.borrowed_chooser().filter(|_| !debugger.is_running()) {
        return hint(ui, note);
    }
    let Some(decision) = decision else {
        return hint(ui, "No ghost has decided anything lately.");
    };
    let whole = ui.available_rect_before_wrap();
    let (story, earlier) = if whole.width() > 2.2 * LIST_WIDTH {
        let (story, earlier) = whole.split_left_right_at_x(whole.right() - LIST_WIDTH);
        (story.with_max_x(story.right() - 10.0), earlier)
    } else {
        whole.split_top_bottom_at_fraction(0.65)
    };
    let mut part = |name, rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    let is_over = debugger.session().decisions().next() == Some(&decision);
    let mut story = part("story", story);
    hint(&mut story, if is_over { "The latest decision" } else { "Deciding now" });
    explain(&mut story, &decision);
    decisions(&mut part("earlier", earlier), view, &decision);
}

/// A switch for each ghost's own breakpoint in the chooser.
fn breakpoints(ui: &mut Ui, view: &mut View) {
    hint(ui, "Stop at decisions by");
    for ghost in Ghost::ALL {
        let command = format!("break pick_exit for {}", ghost.name());
        let point = view.debugger.points().iter().find(|point| point.text == command);
        let label = RichText::new(ghost.title()).color(theme::GHOSTS[ghost as usize]);
        if ui.checkbox(&mut point.is_some(), label).clicked() {
            view.command(point.map_or(command, |point| format!("delete {}", point.number)));
        }
    }
}

fn explain(ui: &mut Ui, decision: &Decision) {
    let (lines, colour) = (decision.explain(), theme::GHOSTS[decision.ghost as usize]);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, line) in lines.iter().enumerate() {
            let text = RichText::new(line);
            // The exits are the indented lines.
            let text = match line.strip_prefix("  ") {
                Some(exit) if exit.starts_with(decision.choice.name()) => {
                    text.monospace().color(theme::ACCENT)
                }
                Some(exit) if exit.contains("barred") => text.monospace().color(theme::DIM),
                Some(_) => text.monospace(),
                None if index == 0 || index == lines.len() - 1 => text.color(colour),
                None => text,
            };
            ui.add(Label::new(text).wrap().selectable(true));
        }
    });
}

fn decisions(ui: &mut Ui, view: &mut View, shown: &Decision) {
    hint(ui, "Earlier: click to go back to one");
    let earlier: Vec<_> = view.debugger.session().decisions().collect();
    list(ui, ScrollArea::vertical(), earlier.len(), |ui, index| {
        let decision @ Decision { time, ghost, mode, choice, .. } = earlier[index];
        let text = Text::of(format!("{} ", time.frame()), theme::DIM)
            .then(format!("{:7}", ghost.title()), theme::GHOSTS[*ghost as usize])
            .then(format!("{:6}", choice.name()), theme::TEXT)
            .then(mode.name(), theme::DIM);
        if line(ui, text, (decision == shown).then_some(theme::SELECTED)).clicked() {
            view.command(format!("goto {}", time.0));
        }
    });
}
