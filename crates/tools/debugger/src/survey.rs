//! One pass over the whole of history, made a slice at a time and then kept up to date. It gives
//! the code map its evidence, and the call stack its oldest calls.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use pacboard_machine::{Registers, Time};
use pacboard_session::{CallStack, Session, Trail};

use crate::assembler::Statement;
use crate::listing::{CodeMap, Evidence, Jump, Listing};

const FRAMES_BETWEEN_CHECKPOINTS: u64 = 20;
const CHECKPOINTS_IN_A_SLICE: usize = 4;
/// Code in RAM is followed a step at a time, which is slow. Exploring ends after this many.
const STEPS_EXPLORED: usize = 500_000;

#[derive(Default)]
pub(crate) struct Survey {
    evidence: Evidence,
    /// What the evidence makes of the memory, once that has been asked.
    code_map: OnceLock<CodeMap>,
    /// Places to go on from after going back in time, oldest first.
    checkpoints: Vec<Checkpoint>,
    /// The moment that it last caught up with.
    latest: Option<Checkpoint>,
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
    /// The listing, from what has been learnt so far.
    pub(crate) fn listing<'a>(&'a self, session: &'a Session) -> Listing<'a> {
        let map = self.code_map.get_or_init(|| CodeMap::new(session, &self.evidence));
        Listing { session, evidence: &self.evidence, map }
    }

    /// Call this when the memory, the symbols or the next instruction may have changed.
    pub(crate) fn forget_listing(&mut self) {
        self.code_map.take();
    }

    /// A survey for another run of the same program, whose patches stay.
    pub(crate) fn restarted(&self) -> Self {
        let assembled = self.evidence.assembled.clone();
        Self { evidence: Evidence { assembled, ..Evidence::default() }, ..Self::default() }
    }

    pub(crate) fn note_assembled(&mut self, address: u16, statement: Statement) {
        let last = address.saturating_add(statement.bytes.len().saturating_sub(1) as u16);
        self.forget_assembled(address..=last);
        self.evidence.assembled.insert(address, statement);
    }

    pub(crate) fn forget_assembled(&mut self, addresses: RangeInclusive<u16>) {
        self.evidence.assembled.extract_if(addresses, |_, _| true).for_each(drop);
        self.forget_listing();
    }

    pub(crate) fn has_caught_up(&self, session: &Session) -> bool {
        self.stack(session).is_some()
    }

    /// The open calls: exactly if it has caught up, and else at a guess.
    pub(crate) fn open_calls(&self, session: &Session) -> CallStack {
        self.stack(session).cloned().unwrap_or_else(|| CallStack::guess(session.machine()))
    }

    /// The session's trail, with every open call if it has caught up.
    pub(crate) fn trail(&self, session: &Session) -> Trail {
        let mut trail = session.trail();
        if let Some(stack) = self.stack(session) {
            trail.calls = stack.calls().iter().rev().copied().collect();
        }
        trail
    }

    /// The open calls, if it has caught up with `session`.
    fn stack(&self, session: &Session) -> Option<&CallStack> {
        self.latest.as_ref().filter(|latest| latest.matches(session)).map(|latest| &latest.stack)
    }

    /// How far it has come.
    pub(crate) fn reached(&self) -> Time {
        self.checkpoints.last().map_or(Time(0), |checkpoint| checkpoint.time)
    }

    /// Does a slice of the work of catching up. Returns whether the listing may have changed.
    pub(crate) fn work(&mut self, session: &Session) -> bool {
        let amount = |it: &Evidence| (it.skimmer.revision(), it.indirect_jumps.len());
        let before = amount(&self.evidence);
        self.do_slice(session);
        let has_news = amount(&self.evidence) != before || self.has_caught_up(session);
        if has_news {
            self.forget_listing();
        }
        has_news
    }

    /// Learns from the next `frames` frames of a copy of `session`.
    pub(crate) fn explore(&mut self, session: &Session, frames: u64) {
        let mut future = session.fork();
        let mut steps = 0;
        for _ in 0..frames {
            let end = Time::of_frame(future.machine().frame() + 1);
            steps += self.learn(&mut future, end, &mut CallStack::default());
            // Nothing wakes a bare CPU.
            let has_ended = future.machine().is_bare_cpu() && future.machine().is_idle();
            if steps > STEPS_EXPLORED || has_ended {
                break;
            }
        }
        self.forget_listing();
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
        fork.skim(end, &mut self.evidence.skimmer, |step, machine| {
            steps += 1;
            stack.follow(step, machine);
            if step.is_indirect_jump() {
                self.evidence.indirect_jumps.insert(Jump { from: step.pc, to: machine.pc() });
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
