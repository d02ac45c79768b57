//! The tick boxes that say at which of the chooser's calls to stop.

use egui::{RichText, Ui};
use pacboard_debugger::{GhostFilter, Point};
use pacboard_ghosts::Ghost;

use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{aside, hint};

const CHOOSER: &str = "pick_exit";

/// They show and change the breakpoints that are on the chooser, however those were set.
pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let Some(chooser) = view.symbols().value(CHOOSER) else { return };
    let all: Vec<&Point> = view.points_at(chooser).filter(|point| !point.is_log()).collect();
    let in_force: Vec<&Point> = all.iter().copied().filter(|point| point.enabled).collect();
    let for_every_caller = in_force.iter().find(|point| point.filter().ghosts.is_empty());

    hint(ui, "Stop for");
    for ghost in Ghost::ALL {
        let mut is_ticked = in_force.iter().any(|point| point.filter().ghosts.contains(&ghost));
        let title = RichText::new(ghost.title()).color(theme::of_ghost(ghost));
        if !ui.checkbox(&mut is_ticked, title).changed() {
            continue;
        }
        if is_ticked {
            add(view, for_every_caller.or(in_force.first()).or(all.first()).copied(), ghost);
        } else {
            for point in in_force.iter().filter(|point| point.filter().ghosts.contains(&ghost)) {
                remove(view, point, ghost);
            }
        }
    }

    let mut at_junctions =
        !in_force.is_empty() && in_force.iter().all(|point| point.filter().at_junctions);
    let help = "Stop only where there are two or more exits";
    if ui.checkbox(&mut at_junctions, "at junctions").on_hover_text(help).changed() {
        if in_force.is_empty() {
            stop_at_every_junction(view);
        }
        for point in &in_force {
            narrow(view, point, GhostFilter { at_junctions, ..point.filter().clone() });
        }
    }
    if for_every_caller.is_some() {
        aside(ui, "(now: any caller)");
    }
}

/// Narrows the breakpoints on the chooser to ghosts at junctions, so that the tick boxes always
/// say what will stop the run, and then runs.
pub(crate) fn run_to_next_choice(view: &mut View) {
    let Some(chooser) = view.symbols().value(CHOOSER) else { return };
    let in_force = Vec::from_iter(view.points_at(chooser).filter(|it| it.enabled && !it.is_log()));
    if in_force.is_empty() {
        stop_at_every_junction(view);
    }
    for point in in_force {
        let own = &point.filter().ghosts;
        let ghosts = if own.is_empty() { Ghost::ALL.into() } else { own.clone() };
        let filter = GhostFilter { ghosts, at_junctions: true };
        if filter != *point.filter() {
            narrow(view, point, filter);
        }
    }
    view.ask(Request::Hurry);
}

fn stop_at_every_junction(view: &mut View) {
    view.command(format!("break {CHOOSER} for ghosts at junctions"));
}

fn add(view: &mut View, point: Option<&Point>, ghost: Ghost) {
    let Some(point) = point else {
        return view.command(format!("break {CHOOSER} for {}", ghost.name()));
    };
    let mut filter = point.filter().clone();
    if !point.enabled {
        filter.ghosts.clear();
        view.command(format!("enable {}", point.number));
    }
    filter.ghosts.push(ghost);
    narrow(view, point, filter);
}

fn remove(view: &mut View, point: &Point, ghost: Ghost) {
    let mut filter = point.filter().clone();
    filter.ghosts.retain(|&other| other != ghost);
    if filter.ghosts.is_empty() {
        // With no ghost named it would stop for them all. It is kept for the sake of its condition.
        view.command(format!("disable {}", point.number));
    } else {
        narrow(view, point, filter);
    }
}

fn narrow(view: &mut View, point: &Point, filter: GhostFilter) {
    view.command(format!("narrow {}{filter}", point.number));
}
