//! One turn in plain words, as far as the program has got with it, and the decisions before it.

use egui::{ComboBox, Label, RichText, ScrollArea, Ui, vec2};
use pacboard_ghosts::{Decision, Exit, Ghost, Progress, Topic, Tracker, Turn};

use super::ghost_stops;
use crate::theme::{self, ROW};
use crate::view::{OnMaze, View};
use crate::widgets::{Text, hint, line};

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let session = view.debugger.session();
    if session.tracker().is_none()
        && let Err(error) = Tracker::new(view.symbols())
    {
        return hint(ui, error.to_string());
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal_wrapped(|ui| ghost_stops::show(ui, view));
    let only = if let OnMaze::Only(ghost) = *view.on_maze { Some(ghost) } else { None };
    let is_listed = |decision: &&Decision| only.is_none_or(|ghost| decision.ghost == ghost);
    let earlier: Vec<_> = session.decisions().filter(is_listed).collect();
    let in_progress = view.turn();
    let tracker = session.tracker().filter(|_| in_progress.is_some());
    let progress = tracker.and_then(|tracker| tracker.progress(view.machine()));
    let heading = match &in_progress {
        None => "The latest decision",
        Some(_) if progress.is_some() => "Deciding now: found so far",
        Some(turn) if turn.time == session.now() => "Deciding now: how it will turn out",
        Some(_) => "Deciding now: the answer",
    };
    let can_retarget = in_progress.as_ref().is_some_and(|turn| turn.target.is_some());
    let turn = in_progress.or_else(|| earlier.first().copied().map(Turn::from));

    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show(ui, |ui| {
        match &turn {
            Some(turn) => explain(ui, heading, turn, progress),
            None => hint(ui, "No ghost has decided anything lately. Press Next choice."),
        }
        if can_retarget {
            hint(ui, "Step, or press Next exit, to watch the code find this. Drag on the maze to try another target.");
        }
        ui.separator();
        ui.horizontal(|ui| {
            hint(ui, "On the maze");
            ComboBox::from_id_salt("on the maze")
                .selected_text(title(*view.on_maze))
                .show_ui(ui, |ui| choose_who_is_on_the_maze(ui, view));
        });
        decisions(ui, view, &earlier, turn.and_then(|turn| turn.decision));
    });
}

fn title(on_maze: OnMaze) -> &'static str {
    match on_maze {
        OnMaze::ThisTurn => "This turn",
        OnMaze::AllGhosts => "All ghosts",
        OnMaze::Only(ghost) => ghost.title(),
        OnMaze::Nobody => "Nothing",
    }
}

/// The items of a menu.
pub(super) fn choose_who_is_on_the_maze(ui: &mut Ui, view: &mut View) {
    let ghosts = Ghost::ALL.map(OnMaze::Only);
    for choice in [&[OnMaze::ThisTurn, OnMaze::AllGhosts], &ghosts[..], &[OnMaze::Nobody]].concat()
    {
        if ui.selectable_value(view.on_maze, choice, title(choice)).clicked() {
            ui.request_repaint();
        }
    }
}

fn explain(ui: &mut Ui, heading: &str, turn: &Turn, progress: Option<Progress>) {
    hint(ui, heading);
    let (mut lines, best) = match &progress {
        Some(progress) => (turn.explain_so_far(progress), progress.best),
        None => (turn.explain_by_topic(), Some(turn.choice)),
    };
    // The exits and the verdict come first, so that the smallest panel shows them.
    lines.sort_by_key(|(topic, _)| matches!(topic, Topic::Situation | Topic::Target));
    let trying = progress.and_then(|progress| progress.trying);
    for (topic, line) in lines {
        let text = RichText::new(line);
        let text = match topic {
            Topic::Exit(way, exit) => {
                let ink = match exit {
                    _ if Some(way) == best => theme::ACCENT,
                    Exit::Open(_) => theme::TEXT,
                    _ if Some(way) == trying => theme::TEXT,
                    _ => theme::DIM,
                };
                let fill = if Some(way) == trying { theme::SELECTED } else { theme::PANEL };
                text.monospace().color(ink).background_color(fill)
            }
            Topic::Verdict => text.color(turn.ghost().map_or(theme::GREEN, theme::of_ghost)),
            Topic::Situation | Topic::Target => text,
        };
        ui.add(Label::new(text).wrap().selectable(true));
    }
}

fn decisions(ui: &mut Ui, view: &mut View, earlier: &[&Decision], shown: Option<Decision>) {
    if !earlier.is_empty() {
        hint(ui, "Earlier: click to go back to one");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for &decision in earlier {
        let &Decision { time, ghost, mode, choice, .. } = decision;
        if ui.cursor().top() > ui.clip_rect().bottom() {
            ui.allocate_space(vec2(1.0, ROW));
            continue;
        }
        // A corridor is no choice, so it is dim.
        let ink = if decision.is_real_choice() { theme::TEXT } else { theme::DIM };
        let text = Text::of(format!("{} ", time.frame()), theme::DIM)
            .then(format!("{:7}", ghost.title()), theme::of_ghost(ghost))
            .then(format!("{:6}", choice.name()), ink)
            .then(mode.name(), theme::DIM);
        let fill = (Some(decision) == shown.as_ref()).then_some(theme::SELECTED);
        if line(ui, text, fill).clicked() {
            view.go_to_time(time);
        }
    }
}
