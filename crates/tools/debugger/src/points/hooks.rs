//! A host's own points. They do not end a run, and the user's commands do not see them.

use pacboard_machine::{Machine, Marks, Stop};
use pacboard_session::Session;

use super::Point;
use super::index::Index;
use crate::stop::Hit;

#[derive(Default)]
pub(crate) struct Hooks {
    list: Vec<Point>,
    last_number: usize,
    index: Index,
}

impl Hooks {
    pub(super) fn add(&mut self, point: Point) -> usize {
        self.last_number += 1;
        self.list.push(Point { number: self.last_number, ..point });
        self.last_number
    }

    pub(super) fn remove(&mut self, number: usize) {
        self.list.retain(|point| point.number != number);
    }

    pub(super) fn follow_names(&mut self, session: &Session) {
        self.list.iter_mut().for_each(|point| point.follow_names(session));
    }

    /// Adds the marks at which a run has to stop for them.
    pub(super) fn arm(&mut self, machine: &Machine, marks: &mut Option<Marks>) {
        self.index = Index::of(&self.list, machine, marks);
    }

    /// What the last advance has hit. Unlike a watchpoint, a hook hears of each byte of a word.
    pub(crate) fn hits(&self, session: &Session, stop: Stop) -> Vec<Hit> {
        if self.list.is_empty() {
            return Vec::new();
        }
        let mut hits = Vec::new();
        self.index.each_event(session, session.now(), stop, |position, event| {
            hits.extend(self.list[position].hit(event, session));
        });
        hits.dedup();
        hits
    }
}
