//! Keeps the latest ghost decisions.

use std::collections::VecDeque;

use pacboard_ghosts::{Decision, Tracker, Unfit};
use pacboard_machine::{Machine, Marks, Stop, Time};
use pacboard_symbols::Symbols;

use super::{Advance, Jump, Watcher};
use crate::playhead::Playhead;
use crate::{Edit, Notice};

const DECISIONS_KEPT: usize = 256;

#[derive(Clone)]
pub(crate) struct Ghosts {
    pub(crate) tracker: Tracker,
    /// Newest first, each with the time at which it ended.
    pub(crate) decisions: VecDeque<(Time, Decision)>,
}

impl Ghosts {
    pub(crate) fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        Tracker::new(symbols).map(Self::with_tracker)
    }

    pub(crate) fn with_tracker(tracker: Tracker) -> Self {
        Self { tracker, decisions: VecDeque::new() }
    }

    /// Lets the tracker tell the user's target from the program's.
    pub(crate) fn before_edit(&mut self, edit: &Edit, playhead: &Playhead) {
        self.tracker.before_edit();
        if let Edit::Registers(_) = edit {
            self.tracker.before_registers_change(&playhead.machine, &playhead.traps);
        }
    }
}

impl Watcher for Ghosts {
    fn mark(&self, _: &Machine, marks: &mut Marks) {
        self.tracker.mark(marks);
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>) {
        match advance.stop {
            Stop::Before => {
                if let Some(decision) = self.tracker.observe(advance.machine) {
                    self.decisions.truncate(DECISIONS_KEPT - 1);
                    self.decisions.push_front((advance.machine.now(), decision.clone()));
                    notices.push(Notice::Decision(decision));
                }
            }
            Stop::Watchdog(_) => self.tracker.clear(),
            _ => {}
        }
    }

    fn jumped(&mut self, jump: Jump, machine: &Machine) {
        match jump {
            Jump::Reset => self.tracker.clear(),
            // The history has put back the tracker of that time.
            Jump::Back => self.decisions.retain(|(end, _)| *end < machine.now()),
            Jump::StateLoaded => {
                self.tracker.clear();
                self.decisions.clear();
            }
        }
    }
}
