//! Going back by a line of source: the reverse of `over`.

use std::collections::HashSet;

use pacboard_machine::Time;
use pacboard_session::{CallStack, Session};
use pacboard_symbols::Sources;

use super::searches::Question;
use crate::{Debugger, StopReason};

#[derive(Default)]
pub(crate) struct LineBack {
    /// How many calls deeper the past was, at the moment that has been looked at last, than the
    /// function whose lines count. That is a caller once the search has passed the function's start.
    depth: usize,
    /// The line that has been found, and the earliest time at which a piece of it began.
    found: Option<(Line, Time)>,
    /// Those pieces' addresses. If one comes again, the line is a loop.
    pieces: HashSet<u16>,
}

type Line = (String, usize);

fn line_starting_at(address: u16, sources: &Sources) -> Option<Line> {
    sources.starting_at(address).map(|(file, number)| (file.name.clone(), number))
}

impl Question for LineBack {
    const TASK: &str = "Going back";
    type Answer = Time;

    fn look(&mut self, debugger: &Debugger, mut past: Session, end: Time) -> Option<Time> {
        let mut stack = CallStack::guess(past.machine());
        let mut steps = Vec::new();
        past.walk(end, |step, machine| {
            let before = stack.calls().len() as isize;
            let has_left_unknown_call = stack.follow(step, machine);
            let closed = before - stack.calls().len() as isize + isize::from(has_left_unknown_call);
            steps.push((*step, closed));
        });

        let sources = debugger.session.symbols().sources();
        for (step, closed) in steps.into_iter().rev() {
            let earliest = self.found.as_ref().map(|&(_, time)| time);
            let depth = self.depth.checked_add_signed(closed);
            if depth.is_none() && earliest.is_some() {
                return earliest;
            }
            self.depth = depth.unwrap_or(0);
            if self.depth > 0 || !step.is_instruction() {
                continue;
            }
            let Some(line) = line_starting_at(step.pc, sources) else { continue };
            let is_other = self.found.as_ref().is_some_and(|(found, _)| *found != line);
            if is_other || !self.pieces.insert(step.pc) {
                return earliest;
            }
            self.found = Some((line, step.time));
        }
        None
    }

    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<Time>) {
        match answer.or(self.found.as_ref().map(|&(_, time)| time)) {
            Some(time) => debugger.stop_in_past(time, None),
            None => debugger.stop_in_past(Time(0), Some(StopReason::HistoryStart)),
        }
    }
}
