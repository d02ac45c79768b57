//! What is kept of the user's work between runs, and how two windows share it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use pacboard_files::printable;
use pacboard_session::Session;

use crate::anchors::{Build, anchor_all, note_of};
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
    /// Those notes again, each with the symbol and the bytes that it is on.
    pub anchored: Vec<String>,
    /// The anchored notes of earlier builds that have no place in this one.
    pub set_aside: Vec<String>,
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
        let notes = notes::to_lines(&notes);
        let noted = HashSet::<&str>::from_iter(notes.iter().map(String::as_str));
        let mut anchored = merge(&before.anchored, &ours.anchored, &stored.anchored);
        anchored.retain(|line| noted.contains(note_of(line)));
        let set_aside = merge(&before.set_aside, &ours.set_aside, &stored.set_aside);
        Self { commands: Setting::commands(settings), notes, anchored, set_aside }
    }

    /// This work, for the other build of its program that `session` runs. A note follows its symbol,
    /// or stays with its bytes, or else is set aside until a build has a place for it.
    pub fn carried_to(&self, session: &Session) -> Self {
        let build = Build::of(session);
        // 0.2.0 kept no anchors, so its notes stay where they are.
        let has_anchor = HashSet::<&str>::from_iter(self.anchored.iter().map(|it| note_of(it)));
        let unanchored = self.notes.iter().filter(|note| !has_anchor.contains(note.as_str()));
        let mut placed = Vec::from_iter(unanchored.cloned());
        let mut set_aside = Vec::new();
        for line in self.set_aside.iter().chain(&self.anchored) {
            match build.place(line) {
                Some(note) => placed.push(note),
                None => set_aside.push(line.clone()),
            }
        }
        let notes = notes::to_lines(&notes::from_lines(&placed));
        let anchored = anchor_all(&notes, session);
        Self { commands: self.commands.clone(), notes, anchored, set_aside }
    }

    /// What to tell the user, if this has notes set aside that were in place in the `earlier` build.
    pub fn remark_on_set_aside(&self, earlier: &Self) -> Option<String> {
        let known = HashSet::<&String>::from_iter(&earlier.set_aside);
        let notes = match self.set_aside.iter().filter(|line| !known.contains(line)).count() {
            0 => return None,
            1 => "1 note is".into(),
            count => format!("{count} notes are"),
        };
        Some(format!(
            "{notes} set aside, as the code there has changed. The command `notes` has more"
        ))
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
