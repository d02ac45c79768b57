//! What is kept of the user's work between runs, and how two windows share it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use pacboard_files::printable;
use pacboard_session::Session;

use crate::displays::Displays;
use crate::notes;
use crate::output::Output;
use crate::points::Points;

const DISABLE: &str = "disable last";
const WATCHDOG_OFF: &str = "catch watchdog off";

/// The user's work on one program, as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kept {
    /// The commands that set the points and watched expressions.
    pub commands: Vec<String>,
    /// The labels, comments and ranges, as the lines of a notes file.
    pub notes: Vec<String>,
}

impl Kept {
    /// `stored`, with the changes that have turned `before` into `ours`. So what another window has
    /// stored in the meantime is not lost.
    pub fn merge(before: &Self, ours: &Self, stored: &Self) -> Self {
        let mut settings = merge(
            &Setting::list(&before.commands),
            &Setting::list(&ours.commands),
            &Setting::list(&stored.commands),
        );
        // If the windows disagree on whether a point is enabled, the later word holds.
        let latest: HashMap<_, _> = settings.iter().map(|it| (it.command, it.enabled)).collect();
        settings.retain(|setting| latest[setting.command] == setting.enabled);
        let notes = notes::from_lines(&merge(&before.notes, &ours.notes, &stored.notes));
        Self { commands: Setting::commands(settings), notes: notes::to_lines(&notes) }
    }
}

fn merge<T: Clone + Eq + Hash>(before: &[T], ours: &[T], stored: &[T]) -> Vec<T> {
    let had = HashSet::<&T>::from_iter(before);
    let has = HashSet::<&T>::from_iter(ours);
    let not_removed = stored.iter().filter(|item| has.contains(item) || !had.contains(item));
    let added = ours.iter().filter(|item| !had.contains(item));
    let mut seen = HashSet::new();
    not_removed.chain(added).filter(|item| seen.insert(*item)).cloned().collect()
}

/// A command, and whether `disable last` follows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Setting<'a> {
    command: &'a str,
    enabled: bool,
}

impl<'a> Setting<'a> {
    fn list(commands: &'a [String]) -> Vec<Self> {
        let groups = commands.chunk_by(|_, next| next == DISABLE);
        let settings = groups.map(|group| Self { command: &group[0], enabled: group.len() == 1 });
        settings.filter(|setting| setting.command != DISABLE).collect()
    }

    fn commands(settings: Vec<Self>) -> Vec<String> {
        let mut commands = Vec::new();
        for Self { command, enabled } in settings {
            commands.push(command.into());
            if !enabled {
                commands.push(DISABLE.into());
            }
        }
        commands
    }
}

/// The commands that would set up these points and watched expressions again.
pub(crate) fn commands(points: &Points, displays: &Displays) -> Vec<String> {
    let active =
        points.active().iter().map(|it| Setting { command: &it.text, enabled: it.enabled });
    let dormant =
        points.dormant().iter().map(|it| Setting { command: &it.text, enabled: it.enabled });
    let mut commands = Setting::commands(active.chain(dormant).collect());
    commands.extend(displays.texts().map(|text| format!("display {text}")));
    commands.extend((!points.catches_watchdog()).then(|| WATCHDOG_OFF.into()));
    commands
}

/// Carries out those of the `kept` commands that are not in force already. Only what sets something
/// up is carried out, so a stored file can never write another.
pub(crate) fn restore(
    kept: &[String],
    points: &mut Points,
    displays: &mut Displays,
    session: &Session,
    output: &mut Output,
) {
    let here = commands(points, displays);
    let mut known = HashSet::<&str>::from_iter(here.iter().map(String::as_str));
    for setting in Setting::list(kept).into_iter().filter(|it| known.insert(it.command)) {
        let command = printable(setting.command);
        match command.split_once(' ') {
            _ if command == WATCHDOG_OFF => points.catch_watchdog(false),
            Some(("display", text)) => displays.add(text, session.symbols()),
            Some(("break" | "watch" | "log" | "catch", _)) => {
                if let Err(reason) = points.restore(&command, setting.enabled, session) {
                    output.note(format!("`{command}` is kept, but not set: {reason}"));
                }
            }
            _ => {}
        }
    }
}
