//! Where the time went, and what ran: found by replaying the past, so it is never switched on.

use std::cmp::Reverse;

use pacboard_machine::{FRAME_TSTATES, Time};
use pacboard_session::{CallStack, Host, Session, Skimmer};

/// A routine's total counts only the outermost this many calls, in case the stack runs away.
const DEPTH_COUNTED: usize = 32;

/// One routine's share of a [`Profile`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Routine {
    /// Where it was called at; `None` for code outside every call.
    pub address: Option<u16>,
    /// How often it was called.
    pub calls: u64,
    /// T-states in its own instructions.
    pub own: u64,
    /// T-states with those of what it called, but not of interrupts.
    pub total: u64,
}

/// An account of some frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The routines, by their own T-states, most first.
    pub routines: Vec<Routine>,
    /// Each frame's number, and its T-states outside HALT.
    pub frames: Vec<(u64, u64)>,
    executed: Vec<bool>,
}

impl Profile {
    /// Replays the last `frames` frames, or as many as there are.
    pub fn of(session: &Session, frames: u64, host: &dyn Host) -> Self {
        let mut profiler = Profiler::new(session, frames);
        while !profiler.is_done() && !host.interrupted() {
            profiler.replay_frame();
        }
        profiler.profile()
    }

    /// Whether an instruction at `address` ran.
    pub fn executed(&self, address: u16) -> bool {
        self.executed[usize::from(address)]
    }

    /// The busiest and the average frame, against the budget.
    pub fn summary(&self) -> String {
        let Some(&(frame, most)) = self.frames.iter().max_by_key(|(_, busy)| busy) else {
            return "Nothing has run yet.".into();
        };
        let total: u64 = self.frames.iter().map(|(_, busy)| busy).sum();
        let mean = total / self.frames.len() as u64;
        let share = |tstates: u64| 100 * tstates / FRAME_TSTATES;
        format!(
            "{} frames, of {FRAME_TSTATES} T-states each: {mean} busy on average ({}%), and {most} at most ({}%, frame {frame}).",
            self.frames.len(),
            share(mean),
            share(most)
        )
    }

    /// A heading, and a line for each routine.
    pub fn table(&self, session: &Session) -> Vec<String> {
        let frames = self.frames.len().max(1) as u64;
        let line = |routine: &Routine| {
            let name = routine
                .address
                .map_or("(outside any call)".into(), |address| session.symbols().describe(address));
            let share = 100.0 * routine.own as f64 / (frames * FRAME_TSTATES) as f64;
            format!(
                "{:>9} {share:>6.1}% {:>11} {:>7}  {name}",
                routine.own / frames,
                routine.total / frames,
                routine.calls
            )
        };
        ["own/frame  budget total/frame   calls  routine".to_owned()]
            .into_iter()
            .chain(self.routines.iter().map(line))
            .collect()
    }
}

/// A [`Profile`] that is being made, a frame at a time.
pub struct Profiler {
    pub(crate) start: Time,
    pub(crate) end: Time,
    past: Session,
    skimmer: Skimmer,
    stack: CallStack,
    accounts: Accounts,
    frames: Vec<(u64, u64)>,
}

impl Profiler {
    /// For the last `frames` frames of `session`.
    pub fn new(session: &Session, frames: u64) -> Self {
        let begun = session.machine().frame() + u64::from(!session.is_at_frame_start());
        let start = Time::of_frame(begun.saturating_sub(frames));
        let mut past = session.fork_before(start);
        let mut stack = CallStack::default();
        past.skim(start, &mut Skimmer::default(), |step, machine| {
            stack.follow(step, machine);
        });
        Self {
            start: past.now(),
            end: session.now(),
            accounts: Accounts::new(past.now()),
            past,
            skimmer: Skimmer::default(),
            stack,
            frames: Vec::new(),
        }
    }

    pub(crate) fn reached(&self) -> Time {
        self.past.now()
    }

    /// Whether every frame has been replayed.
    pub fn is_done(&self) -> bool {
        self.reached() >= self.end
    }

    /// Adds the next frame to the account.
    pub fn replay_frame(&mut self) {
        let Self { past, skimmer, stack, accounts, .. } = self;
        let frame = past.machine().frame();
        past.skim(self.end.min(Time::of_frame(frame + 1)), skimmer, |step, machine| {
            if step.is_instruction() {
                // A CALL is its caller's cost, and a RET its own routine's.
                accounts.charge_until(machine.now(), stack);
            } else {
                accounts.charge_until(step.time, stack);
            }
            let depth = stack.calls().len();
            stack.follow(step, machine);
            if let Some(call) = stack.calls().get(depth) {
                accounts.of(Some(call.to)).calls += 1;
            }
            if step.is_interrupt {
                // Taking an interrupt is its handler's cost.
                accounts.charge_until(machine.now(), stack);
            }
            accounts.charged_until = machine.now();
        });
        accounts.charge_until(past.now(), stack);
        self.frames.push((frame, std::mem::take(&mut accounts.busy)));
    }

    /// The account so far.
    pub fn profile(&self) -> Profile {
        let all = self.accounts.called.iter().chain([&self.accounts.outside]);
        let used = all.filter(|routine| routine.calls > 0 || routine.total > 0 || routine.own > 0);
        let mut routines = Vec::from_iter(used.cloned());
        routines.sort_by_key(|routine| (Reverse(routine.own), routine.address));
        let executed = (0..=u16::MAX).map(|address| self.skimmer.has_run(address)).collect();
        Profile { routines, frames: self.frames.clone(), executed }
    }
}

struct Accounts {
    /// By address.
    called: Vec<Routine>,
    outside: Routine,
    charged_until: Time,
    /// The T-states that have been charged in this frame.
    busy: u64,
}

impl Accounts {
    fn new(start: Time) -> Self {
        let routine = |address| Routine { address: Some(address), ..Routine::default() };
        let called = (0..=u16::MAX).map(routine).collect();
        Self { called, outside: Routine::default(), charged_until: start, busy: 0 }
    }

    fn of(&mut self, address: Option<u16>) -> &mut Routine {
        match address {
            Some(address) => &mut self.called[usize::from(address)],
            None => &mut self.outside,
        }
    }

    /// Charges the time up to `time` to the open calls.
    fn charge_until(&mut self, time: Time, stack: &CallStack) {
        let (Time(from), Time(to)) = (self.charged_until, time);
        let tstates = to - from;
        self.charged_until = time;
        self.busy += tstates;

        let calls = stack.calls();
        self.of(calls.last().map(|call| call.to)).own += tstates;
        let interrupt = calls.iter().rposition(|call| call.is_interrupt);
        if interrupt.is_none() {
            self.outside.total += tstates;
        }
        let open = &calls[interrupt.unwrap_or(0)..];
        for (depth, call) in open.iter().enumerate().take(DEPTH_COUNTED) {
            // A routine that has called itself is charged once.
            if !open[..depth].iter().any(|outer| outer.to == call.to) {
                self.of(Some(call.to)).total += tstates;
            }
        }
    }
}
