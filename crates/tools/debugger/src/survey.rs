//! One pass over the whole of history, made a slice at a time and then kept up to date. It gives
//! the code map its evidence, and the call stack its oldest calls.

use std::collections::BTreeSet;

use pacboard_machine::{Registers, Time};
use pacboard_session::{CallStack, Session, Skimmer, Trail};

use crate::Debugger;
use crate::trace::describe_step;

const FRAMES_BETWEEN_CHECKPOINTS: u64 = 20;
const CHECKPOINTS_IN_A_SLICE: usize = 4;
/// Code in RAM is followed a step at a time, which is slow. Exploring ends after this many.
const STEPS_EXPLORED: usize = 500_000;

pub(crate) struct Survey {
    pub(crate) skimmer: Skimmer,
    /// Where jumps to the address in a register have gone.
    pub(crate) indirect_jumps: BTreeSet<Jump>,
    /// Places to go on from after going back in time, oldest first.
    checkpoints: Vec<Checkpoint>,
    /// The moment that it last caught up with.
    latest: Option<Checkpoint>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Jump {
    pub(crate) from: u16,
    pub(crate) to: u16,
}

struct Checkpoint {
    time: Time,
    /// The past can be changed, and then other registers are found at this time.
    registers: Registers,
    stack: CallStack,
}

impl Checkpoint {
    fn new(session: &Session, stack: CallStack) -> Self {
        Self { time: session.now(), registers: session.machine().registers(), stack }
    }

    fn matches(&self, session: &Session) -> bool {
        self.time == session.now() && self.registers == session.machine().registers()
    }
}

impl Survey {
    pub(crate) fn new() -> Self {
        Self {
            skimmer: Skimmer::with_reads(),
            indirect_jumps: BTreeSet::new(),
            checkpoints: Vec::new(),
            latest: None,
        }
    }

    /// The open calls, if it has caught up with `session`.
    pub(crate) fn stack(&self, session: &Session) -> Option<&CallStack> {
        self.latest.as_ref().filter(|latest| latest.matches(session)).map(|latest| &latest.stack)
    }

    /// How far it has come.
    pub(crate) fn reached(&self) -> Time {
        self.checkpoints.last().map_or(Time(0), |checkpoint| checkpoint.time)
    }

    fn do_slice(&mut self, session: &Session) {
        let (mut past, mut stack) = self.starting_point(session);
        for _ in 0..CHECKPOINTS_IN_A_SLICE {
            let frame = (past.machine().frame() + 1).next_multiple_of(FRAMES_BETWEEN_CHECKPOINTS);
            let end = Time::of_frame(frame).min(session.now());
            self.learn(&mut past, end, &mut stack);
            if past.now() >= session.now() {
                self.latest = Some(Checkpoint::new(session, stack));
                return;
            }
            self.checkpoints.push(Checkpoint::new(&past, stack.clone()));
        }
    }

    /// Runs `fork` to `end`. Returns how many steps had to be made one at a time.
    fn learn(&mut self, fork: &mut Session, end: Time, stack: &mut CallStack) -> usize {
        let mut steps = 0;
        fork.skim(end, &mut self.skimmer, |step, machine| {
            steps += 1;
            stack.follow(step, machine);
            if step.is_indirect_jump() {
                self.indirect_jumps.insert(Jump { from: step.pc, to: machine.pc() });
            }
        });
        steps
    }

    /// A fork at the latest checkpoint that is still in the session's past, and its open calls.
    fn starting_point(&mut self, session: &Session) -> (Session, CallStack) {
        let history = session.earliest()..=session.now();
        self.checkpoints.retain(|checkpoint| history.contains(&checkpoint.time));
        while let Some(checkpoint) = self.checkpoints.last() {
            let mut past = session.fork_before(checkpoint.time + 1);
            past.run_until(checkpoint.time, &mut ());
            past.finish_reset();
            if checkpoint.matches(&past) {
                return (past, checkpoint.stack.clone());
            }
            self.checkpoints.pop();
        }
        let past = session.fork_before(session.earliest());
        let stack = CallStack::guess(past.machine());
        (past, stack)
    }
}

impl Debugger {
    /// Does a slice of the work of bringing the [`listing`](Self::listing) and the
    /// [`trail`](Self::trail) up to date with history. Returns whether more is left.
    pub fn survey(&mut self) -> bool {
        if self.is_surveyed() {
            return false;
        }
        let evidence = |survey: &Survey| (survey.skimmer.revision(), survey.indirect_jumps.len());
        let before = evidence(&self.survey);
        self.survey.do_slice(&self.session);
        if evidence(&self.survey) != before || self.is_surveyed() {
            self.forget_code_map();
            self.revision += 1;
        }
        !self.is_surveyed()
    }

    /// Runs a copy of the machine on for some frames, so that the [`listing`](Self::listing) knows
    /// more of what is code and what is data.
    pub fn explore(&mut self, frames: u64) {
        let mut future = self.session.fork();
        let mut steps = 0;
        for _ in 0..frames {
            let end = Time::of_frame(future.machine().frame() + 1);
            steps += self.survey.learn(&mut future, end, &mut CallStack::default());
            if steps > STEPS_EXPLORED {
                break;
            }
        }
        self.forget_code_map();
    }

    pub(crate) fn is_surveyed(&self) -> bool {
        self.survey.stack(&self.session).is_some()
    }

    /// The open calls: exactly if the survey has caught up, and else at a guess.
    pub(crate) fn open_calls(&self) -> CallStack {
        let known = self.survey.stack(&self.session).cloned();
        known.unwrap_or_else(|| CallStack::guess(self.session.machine()))
    }

    /// The latest steps and the open calls. Until [`survey`](Self::survey) has caught up, calls
    /// that are older than a few frames are guessed.
    pub fn trail(&self) -> Trail {
        let mut trail = self.session.trail();
        if let Some(stack) = self.survey.stack(&self.session) {
            trail.calls = stack.calls().iter().rev().copied().collect();
        }
        trail
    }

    /// Where the program is, and where each open call came from: an address and a line for each.
    pub fn call_stack(&self, trail: &Trail) -> Vec<(u16, String)> {
        let line = |words: &str, address| {
            (address, format!("{words} {}", crate::listing::describe_code(&self.session, address)))
        };
        let calls = trail.calls.iter().map(|call| {
            line(if call.is_interrupt { "interrupting" } else { "called from" }, call.from)
        });
        [line("in", self.session.machine().pc())].into_iter().chain(calls).collect()
    }

    /// The last `count` steps, oldest first: a time and a line for each.
    pub fn recent(&self, trail: &Trail, count: usize) -> Vec<(u64, String)> {
        let mut lines = Vec::new();
        for step in trail.steps.iter().skip(trail.steps.len().saturating_sub(count)) {
            let Time(tstates) = step.time;
            lines.push((tstates, describe_step(&self.session, step)));
        }
        lines
    }
}
