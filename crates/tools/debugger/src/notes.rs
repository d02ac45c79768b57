//! The user's labels, comments and ranges. They live in the session's symbols, so that everything
//! which names an address uses them.

use std::collections::HashSet;
use std::sync::Arc;

use pacboard_session::Session;
use pacboard_symbols::{NotedRange, Notes, Symbols};

/// Tells the notes that were made in the debugger from those that came with the symbols.
pub(crate) struct Notebook {
    pub(crate) given: Notes,
}

impl Notebook {
    pub(crate) fn new(symbols: &Symbols) -> Self {
        Self { given: symbols.own_notes().clone() }
    }

    /// Those of the notes in `symbols` that were made in the debugger.
    pub(crate) fn own(&self, symbols: &Symbols) -> Notes {
        let mut own = symbols.own_notes().clone();
        own.labels.retain(|address, name| self.given.labels.get(address) != Some(name));
        own.comments.retain(|address, text| self.given.comments.get(address) != Some(text));
        own.ranges.retain(|range| !self.given.ranges.contains(range));
        own.restarts.retain(|address, inline| self.given.restarts.get(address) != Some(inline));
        own
    }
}

/// Changes the notes in the session's symbols.
pub(crate) fn change(session: &mut Session, change: impl FnOnce(&mut Notes)) {
    let mut notes = session.symbols().own_notes().clone();
    change(&mut notes);
    if notes != *session.symbols().own_notes() {
        let mut symbols = Symbols::clone(session.symbols());
        symbols.set_own_notes(&notes);
        session.set_symbols(Arc::new(symbols));
    }
}

/// Adds `more`, which wins where the two disagree.
pub(crate) fn add_all(notes: &mut Notes, more: &Notes) {
    let names = HashSet::<&String>::from_iter(more.labels.values());
    notes.labels.retain(|_, name| !names.contains(name));
    notes.labels.extend(more.labels.clone());
    notes.comments.extend(more.comments.clone());
    notes.restarts.extend(&more.restarts);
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
        notes.restarts.extend(one.restarts);
        for range in one.ranges {
            add_range(&mut notes, range);
        }
    }
    notes
}
