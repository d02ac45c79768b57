//! Where the time went, and what ran: found by replaying the past, so it is never switched on.

use std::cmp::Reverse;

use pacboard_machine::{FRAME_TSTATES, Time};
use pacboard_session::{Call, CallStack, Host, Session, Skimmer};

use crate::waiting::start_of_wait;

/// The position of the account for the code outside every call, after those for the addresses.
const OUTSIDE: usize = 0x10000;

/// One routine's share of a [`Profile`].
#[derive(Clone, Debug, Default)]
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
pub struct Profile {
    /// The routines, by their own T-states, most first.
    pub routines: Vec<Routine>,
    /// Each frame's number, and its T-states outside a HALT or a loop that only waits.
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
pub(crate) struct Profiler {
    pub(crate) start: Time,
    pub(crate) end: Time,
    past: Session,
    skimmer: Skimmer,
    stack: CallStack,
    accounts: Accounts,
    frames: Vec<(u64, u64)>,
    looks_for_waits: bool,
}

impl Profiler {
    /// For the last `frames` frames of `session`.
    pub(crate) fn new(session: &Session, frames: u64) -> Self {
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
            accounts: Accounts::new(past.now(), &stack),
            past,
            skimmer: Skimmer::default(),
            stack,
            frames: Vec::new(),
            looks_for_waits: true,
        }
    }

    pub(crate) fn reached(&self) -> Time {
        self.past.now()
    }

    /// For all of history, when only [`Profile::executed`] is wanted. That is quicker.
    pub(crate) fn for_coverage(session: &Session) -> Self {
        Self {
            skimmer: Skimmer::without_calls(),
            looks_for_waits: false,
            ..Self::new(session, u64::MAX)
        }
    }

    /// Whether every frame has been replayed.
    pub(crate) fn is_done(&self) -> bool {
        self.reached() >= self.end
    }

    /// Adds the next frame to the account.
    pub(crate) fn replay_frame(&mut self) {
        let Self { past, skimmer, stack, accounts, .. } = self;
        let frame = past.machine().frame();
        let end = self.end.min(Time::of_frame(frame + 1));
        accounts.waits_from = self.looks_for_waits.then(|| start_of_wait(past, end)).flatten();
        past.skim(end, skimmer, |step, machine| {
            let now = machine.now();
            // A CALL is its caller's cost, and a RET its own routine's.
            accounts.charge_until(if step.is_instruction() { now } else { step.time });
            stack.follow(step, machine);
            accounts.follow(stack);
            if step.is_interrupt {
                // Taking an interrupt is its handler's cost.
                accounts.charge_until(now);
            }
            // A wait is nobody's.
            accounts.charged_until = now;
        });
        accounts.charge_until(past.now());
        self.frames.push((frame, std::mem::take(&mut accounts.busy)));
    }

    /// The account so far.
    pub(crate) fn profile(&self) -> Profile {
        let mut routines = self.accounts.clone().into_routines();
        routines.sort_by_key(|routine| (Reverse(routine.own), routine.address));
        let executed = (0..=u16::MAX).map(|address| self.skimmer.has_run(address)).collect();
        Profile { routines, frames: self.frames.clone(), executed }
    }
}

/// Each routine's time. It is kept in a constant time for each call, however deep the stack is.
#[derive(Clone)]
struct Accounts {
    /// By address, and then one for the code outside every call.
    routines: Vec<Account>,
    /// What is running.
    innermost: Visit,
    /// What is waiting for that to return, outermost first.
    callers: Vec<Visit>,
    charged_until: Time,
    /// The rest of this frame is spent waiting in a loop, which is nobody's time.
    waits_from: Option<Time>,
    /// The T-states that have been charged in this frame.
    busy: u64,
}

#[derive(Clone, Default)]
struct Account {
    calls: u64,
    own: u64,
    total: u64,
    /// The level of its innermost open call, if it has one.
    open_at_level: Option<usize>,
}

/// An open call, or the code outside every call.
#[derive(Clone, Copy)]
struct Visit {
    /// A position in `routines`.
    routine: usize,
    /// How many interrupts it is inside.
    level: usize,
    /// The routine's `open_at_level` before this call.
    was_open_at_level: Option<usize>,
    /// Its T-states so far, with those of the calls that have returned to it.
    tstates: u64,
}

impl Accounts {
    fn new(start: Time, stack: &CallStack) -> Self {
        let mut accounts = Self {
            routines: vec![Account::default(); OUTSIDE + 1],
            innermost: Visit { routine: OUTSIDE, level: 0, was_open_at_level: None, tstates: 0 },
            callers: Vec::new(),
            charged_until: start,
            waits_from: None,
            busy: 0,
        };
        for call in stack.calls() {
            accounts.open(call);
        }
        accounts
    }

    /// Charges the time up to `time` to what is running.
    fn charge_until(&mut self, time: Time) {
        let (Time(from), Time(to)) =
            (self.charged_until, time.min(self.waits_from.unwrap_or(time)));
        let tstates = to.saturating_sub(from);
        self.charged_until = time;
        self.busy += tstates;
        self.innermost.tstates += tstates;
        self.routines[self.innermost.routine].own += tstates;
    }

    /// Catches up with `stack`, which has followed one step.
    fn follow(&mut self, stack: &CallStack) {
        let (calls, has_opened) = (stack.calls(), stack.has_just_opened());
        while self.callers.len() + usize::from(has_opened) > calls.len() {
            self.close();
        }
        if has_opened && let [.., call] = calls {
            self.open(call).calls += 1;
        }
    }

    fn open(&mut self, call: &Call) -> &mut Account {
        let routine = call.to.into();
        let level = self.innermost.level + usize::from(call.is_interrupt);
        let account = &mut self.routines[routine];
        self.callers.push(self.innermost);
        self.innermost =
            Visit { routine, level, was_open_at_level: account.open_at_level, tstates: 0 };
        account.open_at_level = Some(level);
        account
    }

    fn close(&mut self) {
        let Some(caller) = self.callers.pop() else { return };
        let Visit { routine, level, was_open_at_level, tstates } = self.innermost;
        let account = &mut self.routines[routine];
        account.open_at_level = was_open_at_level;
        // A routine that has called itself is charged once.
        if was_open_at_level != Some(level) {
            account.total += tstates;
        }
        self.innermost = caller;
        // An interrupt's time is not a part of what it interrupts.
        if caller.level == level {
            self.innermost.tstates += tstates;
        }
    }

    /// The routines that have run, as if every call ended now.
    fn into_routines(mut self) -> Vec<Routine> {
        while !self.callers.is_empty() {
            self.close();
        }
        self.routines[OUTSIDE].total = self.innermost.tstates;
        let routine = |(position, Account { calls, own, total, .. }): (usize, Account)| {
            let address = u16::try_from(position).ok();
            (calls > 0 || total > 0 || own > 0).then_some(Routine { address, calls, own, total })
        };
        self.routines.into_iter().enumerate().filter_map(routine).collect()
    }
}
