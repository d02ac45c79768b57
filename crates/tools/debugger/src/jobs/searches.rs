//! Looking for something in the past, which is replayed a stretch at a time, latest first.

use std::collections::BTreeSet;

use pacboard_ghosts::{Decision, Ghost};
use pacboard_machine::{Machine, Marks, Time, Use};
use pacboard_session::Session;

use super::{Job, Progress, Status};
use crate::listing::describe_data;
use crate::points::mark_mirrors;
use crate::running::LONGEST_INSTRUCTION;
use crate::{Accessor, Debugger, Error, Hit, How, Line, Reference, StopReason, row};

const FRAMES_IN_A_SLICE: u64 = 80;

/// What a search is for.
pub(crate) trait Question: Send + Sync {
    const TASK: &str;
    type Answer;

    /// Looks at the stretch from the time of `past` to `end`.
    fn look(&mut self, debugger: &Debugger, past: Session, end: Time) -> Option<Self::Answer>;

    /// Acts on the answer. There is none if all of history has been looked at.
    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<Self::Answer>);
}

pub(crate) struct Search<Q> {
    question: Q,
    /// Everything after this has been looked at.
    reached: Time,
}

impl<Q> Search<Q> {
    pub(crate) fn new(question: Q, session: &Session) -> Self {
        Self { question, reached: session.now() }
    }
}

impl<Q: Question> Job for Search<Q> {
    fn progress(&self, debugger: &Debugger) -> Progress {
        let session = &debugger.session;
        Progress::between(Q::TASK, session.now(), session.earliest(), self.reached)
    }

    fn work(&mut self, debugger: &mut Debugger) -> Result<Status, Error> {
        let slice_start = self.reached.frame();
        let mut answer = None;
        while answer.is_none() && self.reached > debugger.session.earliest() {
            if slice_start - self.reached.frame() >= FRAMES_IN_A_SLICE {
                return Ok(Status::Unfinished);
            }
            let end = self.reached;
            let past = debugger.session.fork_before(end);
            self.reached = past.now();
            answer = self.question.look(debugger, past, end);
        }
        self.question.conclude(debugger, answer);
        Ok(Status::Done)
    }
}

/// `back`.
pub(crate) struct StepsBack {
    pub(crate) left: u64,
}

impl Question for StepsBack {
    const TASK: &str = "Going back";
    type Answer = Time;

    fn look(&mut self, _: &Debugger, past: Session, end: Time) -> Option<Time> {
        let step_starts = |mut past: Session, from| {
            let mut starts = Vec::new();
            past.run_until(from, &mut ());
            past.walk(end, |step, _| starts.push(step.time));
            starts
        };
        // Walking is slow, and the last frame is usually enough.
        let Time(tstates) = end;
        let last_frame = Time(tstates.saturating_sub(LONGEST_INSTRUCTION)).frame();
        let mut starts = step_starts(past.fork(), Time::of_frame(last_frame));
        if (starts.len() as u64) < self.left {
            starts = step_starts(past, Time(0));
        }
        let index = (starts.len() as u64).checked_sub(self.left);
        self.left = self.left.saturating_sub(starts.len() as u64);
        index.map(|index| starts[index as usize])
    }

    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<Time>) {
        match answer {
            Some(time) => debugger.stop_in_past(time, None),
            None => debugger.stop_in_past(Time(0), Some(StopReason::HistoryStart)),
        }
    }
}

/// `reverse-continue`.
pub(crate) struct LastHit;

impl Question for LastHit {
    const TASK: &str = "Looking for the last hit";
    type Answer = (Time, Hit);

    fn look(&mut self, debugger: &Debugger, mut past: Session, end: Time) -> Option<(Time, Hit)> {
        let stops = |hit: &Hit| debugger.points.stops(hit.number);
        let mut latest = None;
        while past.now() < end {
            let from = past.now();
            let stop = past.advance(debugger.points.deadline(from, end), &mut ());
            if past.now() < debugger.session.now()
                && let Some(hit) = debugger.points.hits(&past, from, stop).into_iter().find(stops)
            {
                latest = Some((past.now(), hit));
            }
        }
        latest
    }

    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<(Time, Hit)>) {
        match answer {
            Some((time, hit)) => debugger.stop_in_past(time, Some(StopReason::Hit(hit))),
            None => debugger.stop_in_past(Time(0), Some(StopReason::HistoryStart)),
        }
    }
}

/// Marks for these uses of an address and its mirrors. They tell when it is an interrupt that pushes.
fn marks_for(machine: &Machine, address: u16, kinds: &[Use]) -> Marks {
    let mut marks = Marks::default();
    for &kind in kinds {
        mark_mirrors(&mut marks, machine, kind, [address]);
    }
    marks.set(0, Use::Interrupt);
    marks
}

/// `who`.
pub(crate) struct LastWrite {
    address: u16,
    marks: Marks,
}

pub(crate) struct Write {
    by: Accessor,
    instruction: String,
    frame: u64,
    data: u8,
}

impl LastWrite {
    pub(crate) fn to(address: u16, machine: &Machine) -> Self {
        Self { address, marks: marks_for(machine, address, &[Use::Write]) }
    }
}

impl Question for LastWrite {
    const TASK: &str = "Looking for the last write";
    type Answer = Write;

    fn look(&mut self, _: &Debugger, mut past: Session, end: Time) -> Option<Write> {
        past.set_marks(Some(self.marks.clone()));
        let mut latest = None;
        while past.now() < end {
            // An advance never goes on into another frame.
            let frame = past.machine().frame();
            past.advance(end, &mut ());
            let mut writes = past.accesses().iter().filter(|access| access.kind == Use::Write);
            if let Some(write) = writes.rfind(|write| self.marks.has(write.address, Use::Write)) {
                let by = Accessor::of(&past);
                let instruction = row(past.machine(), past.symbols(), by.pc).text;
                latest = Some(Write { by, instruction, frame, data: write.data });
            }
        }
        latest
    }

    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<Write>) {
        let (session, machine) = (&debugger.session, debugger.session.machine());
        let place = describe_data(session, self.address, Use::Write);
        let Some(Write { by, instruction, frame, data }) = answer else {
            let since = session.earliest().frame();
            return debugger
                .output
                .say(format!("{place} has not been written by the program since frame {since}"));
        };
        let mut line = format!("{place} was last written by {}", by.describe(session));
        if !by.is_interrupt {
            line += &format!(", `{instruction}`");
        }
        line += &format!(", in frame {frame}, with ${data:02X}");
        let held = machine.peek(self.address);
        if machine.region(self.address).is_ram() && held != data {
            line += &format!(". It has been poked to ${held:02X} since");
        }
        debugger.output.say(line);
    }
}

/// `xref`: the instructions that name an address, and those that have reached it through a register.
pub(crate) struct Accesses {
    address: u16,
    marks: Marks,
    found: BTreeSet<Reference>,
}

impl Accesses {
    pub(crate) fn to(address: u16, machine: &Machine) -> Self {
        let marks = marks_for(machine, address, &[Use::Read, Use::Write]);
        Self { address, marks, found: BTreeSet::new() }
    }
}

impl Question for Accesses {
    const TASK: &str = "Looking for reads and writes";
    type Answer = ();

    fn look(&mut self, _: &Debugger, mut past: Session, end: Time) -> Option<()> {
        past.set_marks(Some(self.marks.clone()));
        while past.now() < end {
            past.advance(end, &mut ());
            let by = Accessor::of(&past);
            for access in past.accesses().iter().filter(|_| !by.is_interrupt) {
                if self.marks.has(access.address, access.kind) {
                    let how = if access.kind == Use::Read { How::Reads } else { How::Writes };
                    let from = past.machine().first_mirror(by.pc, Use::Execute);
                    self.found.insert(Reference { from, how });
                }
            }
        }
        None
    }

    fn conclude(&mut self, debugger: &mut Debugger, _: Option<()>) {
        let listing = debugger.listing();
        let is_own_operand = |reference: &Reference| {
            let length = debugger.session.machine().instruction(reference.from).bytes().len();
            usize::from(self.address.wrapping_sub(reference.from)) < length
        };
        self.found.retain(|found| found.how == How::Writes || !is_own_operand(found));
        self.found.extend(listing.references(self.address));
        // An instruction that only loads the number may mean something else by it.
        let line = |found: &Reference| match found.how {
            How::Points => Line::Note(listing.describe_reference(found)),
            _ => Line::Result(listing.describe_reference(found)),
        };
        let lines = Vec::from_iter(self.found.iter().map(line));
        if lines.is_empty() {
            let place = debugger.session.symbols().describe(self.address);
            debugger.output.note(format!("No instruction is known to use {place}."));
        }
        debugger.output.lines.extend(lines);
    }
}

/// `why`: any ghost's latest decision, or one ghost's latest choice between exits.
pub(crate) struct LastDecision {
    pub(crate) ghost: Option<Ghost>,
}

impl LastDecision {
    pub(crate) fn is_answered_by(&self, decision: &Decision) -> bool {
        self.ghost.is_none_or(|ghost| decision.ghost == ghost && decision.is_real_choice())
    }
}

impl Question for LastDecision {
    const TASK: &str = "Looking for the last decision";
    type Answer = Decision;

    fn look(&mut self, _: &Debugger, mut past: Session, end: Time) -> Option<Decision> {
        past.run_until(end, &mut ());
        past.decisions().find(|decision| self.is_answered_by(decision)).cloned()
    }

    fn conclude(&mut self, debugger: &mut Debugger, answer: Option<Decision>) {
        match (answer, self.ghost) {
            (Some(decision), _) => debugger.output.say_all(decision.explain()),
            (None, Some(ghost)) => debugger.output.say(format!(
                "{} has not chosen between exits yet. \
                 Try `break pick_exit for {} at junctions` and `continue`.",
                ghost.title(),
                ghost.name()
            )),
            (None, None) => debugger.output.say(
                "No ghost has decided anything yet. \
                 Try `break pick_exit for ghosts at junctions` and `continue`."
                    .into(),
            ),
        }
    }
}
