//! What is kept of the user's work between runs, and how two windows share it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::points::Points;
use crate::{Debugger, Error, notes};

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

impl Debugger {
    /// The points, watched expressions and notes.
    pub fn kept(&self) -> Kept {
        Kept { commands: self.setup_commands(), notes: notes::to_lines(&self.own_notes()) }
    }

    /// A number that changes whenever [`kept`](Self::kept) may have.
    pub fn kept_revision(&self) -> u64 {
        self.kept_revision
    }

    /// Adds what was kept, unless it is here already. A point that no longer works is dormant.
    pub fn restore(&mut self, kept: &Kept) {
        let mut restored = notes::from_lines(&kept.notes);
        notes::add_all(&mut restored, &self.own_notes());
        self.change_notes(|all| notes::add_all(all, &restored));

        let here = self.setup_commands();
        let mut known = HashSet::<&str>::from_iter(here.iter().map(String::as_str));
        for setting in Setting::list(&kept.commands) {
            if known.insert(setting.command)
                && let Err(reason) = self.apply(setting, true)
            {
                let command = pacboard_files::printable(setting.command);
                self.note(format!("`{command}` is kept, but not set: {reason}"));
            }
        }
    }

    /// Removes the points, watched expressions and notes.
    pub fn clear_kept(&mut self) {
        self.set_up(&[]);
        let given = self.given_notes.clone();
        self.change_notes(|notes| *notes = given);
    }

    /// The commands that would set up the points and watched expressions again.
    pub fn setup_commands(&self) -> Vec<String> {
        let Points { active, dormant, .. } = &self.points;
        let active = active.iter().map(|it| Setting { command: &it.text, enabled: it.enabled });
        let dormant = dormant.iter().map(|it| Setting { command: &it.text, enabled: it.enabled });
        let mut commands = Setting::commands(active.chain(dormant).collect());
        commands.extend(self.displays.iter().map(|display| format!("display {}", display.text)));
        commands.extend((!self.stops_for_watchdog).then(|| WATCHDOG_OFF.into()));
        commands
    }

    /// Replaces the points and watched expressions with those that `commands` set up. Labels are
    /// looked up afresh. Returns the commands that no longer work, with the reasons.
    pub fn set_up(&mut self, commands: &[String]) -> Vec<(String, Error)> {
        self.points = Points::default();
        self.displays.clear();
        self.stops_for_watchdog = true;
        let mut failures = Vec::new();
        for setting in Setting::list(commands) {
            let outcome = match setting.command.strip_prefix("display ") {
                Some(text) => self.check_display(text).and_then(|()| self.apply(setting, false)),
                None => self.apply(setting, false),
            };
            failures.extend(outcome.err().map(|reason| (setting.command.into(), reason.into())));
        }
        self.points.dormant.clear();
        self.points_changed();
        failures
    }

    /// Only what sets something up is carried out, so a stored file can never write another.
    fn apply(&mut self, setting: Setting, is_restored: bool) -> Result<(), String> {
        let command = pacboard_files::printable(setting.command);
        self.points_changed();
        match command.split_once(' ') {
            _ if command == WATCHDOG_OFF => self.stops_for_watchdog = false,
            Some(("display", text)) => self.add_display(text),
            Some(("break" | "watch" | "log" | "catch", _)) => {
                let number = self.points.new_number()?;
                self.points.add_by_text(number, &command, setting.enabled, &self.session)?;
                if let Some(point) = self.points.get_mut(number) {
                    point.is_restored = is_restored;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
