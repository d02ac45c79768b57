//! One turn in plain words, and the ghosts' decisions before it.

use egui::{ComboBox, Label, RichText, ScrollArea, Ui, UiBuilder};
use pacboard_ghosts::{Decision, Exit, Ghost, Topic, Tracker, Turn};

use super::ghost_stops;
use crate::theme;
use crate::view::{OnMaze, View};
use crate::widgets::{Text, hint, line, list};

const LIST_WIDTH: f32 = 204.0;

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let session = view.debugger.session();
    if session.tracker().is_none()
        && let Err(error) = Tracker::new(view.symbols())
    {
        return hint(ui, error.to_string());
    }
    ui.horizontal_wrapped(|ui| ghost_stops::show(ui, view));
    let only = if let OnMaze::Only(ghost) = *view.on_maze { Some(ghost) } else { None };
    let is_listed = |decision: &&Decision| only.is_none_or(|ghost| decision.ghost == ghost);
    let earlier: Vec<_> = session.decisions().filter(is_listed).collect();
    let in_progress = view.turn();
    let heading = if in_progress.is_some() { "Deciding now" } else { "The latest decision" };
    let turn = in_progress.or_else(|| earlier.first().copied().map(Turn::from));

    let whole = ui.available_rect_before_wrap();
    let (story, side) = if whole.width() > 2.2 * LIST_WIDTH {
        let (story, side) = whole.split_left_right_at_x(whole.right() - LIST_WIDTH);
        (story.with_max_x(story.right() - 10.0), side)
    } else {
        whole.split_top_bottom_at_fraction(0.65)
    };
    let mut part = |name, rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    let mut story = part("story", story);
    match &turn {
        Some(turn) => explain(&mut story, heading, turn),
        None => hint(&mut story, "No ghost has decided anything lately."),
    }
    let mut side = part("earlier", side);
    side.horizontal(|ui| {
        hint(ui, "On the maze");
        let chosen = title(*view.on_maze);
        ComboBox::from_id_salt("on the maze")
            .selected_text(chosen)
            .show_ui(ui, |ui| choose_who_is_on_the_maze(ui, view));
    });
    decisions(&mut side, view, &earlier, turn.and_then(|turn| turn.decision));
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

fn explain(ui: &mut Ui, heading: &str, turn: &Turn) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        hint(ui, heading);
        for (topic, line) in turn.explain_by_topic() {
            let text = RichText::new(line);
            let text = match topic {
                Topic::Exit(way, _) if way == turn.choice => text.monospace().color(theme::ACCENT),
                Topic::Exit(_, Exit::Open(_)) => text.monospace(),
                Topic::Exit(..) => text.monospace().color(theme::DIM),
                Topic::Target => text,
                _ => text.color(turn.ghost().map_or(theme::GREEN, theme::of_ghost)),
            };
            ui.add(Label::new(text).wrap().selectable(true));
        }
    });
}

fn decisions(ui: &mut Ui, view: &mut View, earlier: &[&Decision], shown: Option<Decision>) {
    hint(ui, "Earlier: click to go back to one");
    list(ui, ScrollArea::vertical(), earlier.len(), |ui, index| {
        let decision @ &Decision { time, ghost, mode, choice, .. } = earlier[index];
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
    });
}
