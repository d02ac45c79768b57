//! The user's labels, comments and ranges. They live in the session's symbols, so that everything
//! which names an address uses them.

use std::collections::HashSet;
use std::sync::Arc;

use pacboard_symbols::{NotedRange, Notes, Symbols};

use crate::Debugger;

impl Debugger {
    /// The notes that have been made in the debugger, without those that came with the symbols.
    pub(crate) fn own_notes(&self) -> Notes {
        let given = &self.given_notes;
        let mut own = self.session.symbols().own_notes().clone();
        own.labels.retain(|address, name| given.labels.get(address) != Some(name));
        own.comments.retain(|address, text| given.comments.get(address) != Some(text));
        own.ranges.retain(|range| !given.ranges.contains(range));
        own
    }

    /// Uses `symbols` from now on, with `own_notes` added.
    pub(crate) fn take_symbols(&mut self, symbols: Arc<Symbols>, own_notes: &Notes) {
        self.given_notes = symbols.own_notes().clone();
        self.session.set_symbols(symbols);
        self.change_notes(|notes| add_all(notes, own_notes));
    }

    pub(crate) fn change_notes(&mut self, change: impl FnOnce(&mut Notes)) {
        let symbols = self.session.symbols();
        let mut notes = symbols.own_notes().clone();
        change(&mut notes);
        if notes != *symbols.own_notes() {
            let mut symbols = Symbols::clone(symbols);
            symbols.set_own_notes(&notes);
            self.session.set_symbols(Arc::new(symbols));
        }
        // The names may be all that the ghosts or a dormant point were waiting for.
        let _ = self.session.watch_ghosts();
        self.points.wake(&self.session);
        self.points_changed();
        self.look_up_displays_again();
        self.forget_code_map();
    }
}

/// Adds `more`, which wins where the two disagree.
pub(crate) fn add_all(notes: &mut Notes, more: &Notes) {
    let names = HashSet::<&String>::from_iter(more.labels.values());
    notes.labels.retain(|_, name| !names.contains(name));
    notes.labels.extend(more.labels.clone());
    notes.comments.extend(more.comments.clone());
    for &range in &more.ranges {
        add_range(notes, range);
    }
}

/// Adds a range, and cuts it out of the others, so that they never pile up.
pub(crate) fn add_range(notes: &mut Notes, new: NotedRange) {
    let mut ranges = Vec::new();
    for &old in &notes.ranges {
        if old.first < new.first {
            ranges.push(NotedRange { last: old.last.min(new.first - 1), ..old });
        }
        if old.last > new.last {
            ranges.push(NotedRange { first: old.first.max(new.last + 1), ..old });
        }
    }
    ranges.push(new);
    notes.ranges = ranges;
}

/// The lines of a notes file, without its heading.
pub(crate) fn to_lines(notes: &Notes) -> Vec<String> {
    notes.to_string().lines().skip(1).map(String::from).collect()
}

/// The notes that `lines` give. A line that cannot be read gives none.
pub(crate) fn from_lines(lines: &[String]) -> Notes {
    let mut notes = Notes::default();
    for one in lines.iter().filter_map(|line| Notes::parse(line).ok()) {
        notes.labels.extend(one.labels);
        notes.comments.extend(one.comments);
        for range in one.ranges {
            add_range(&mut notes, range);
        }
    }
    notes
}
