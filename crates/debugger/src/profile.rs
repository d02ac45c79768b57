//! Where the time went, and what ran: found by replaying the past, so it is never switched on.

use std::collections::HashMap;

use pacboard_machine::{FRAME_TSTATES, Time, Use};
use pacboard_session::{CallStack, Host, Session};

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
        let begun = session.machine().frame() + u64::from(!session.is_at_frame_start());
        let start = Time::of_frame(begun.saturating_sub(frames));
        let mut past = session.fork_before(start);
        let mut stack = CallStack::default();
        past.walk(start, |step, machine| _ = stack.follow(step, machine));

        let mut routines: HashMap<Option<u16>, Routine> = HashMap::new();
        let mut profile =
            Self { routines: Vec::new(), frames: Vec::new(), executed: vec![false; 0x10000] };
        while past.now() < session.now() && !host.interrupted() {
            let (frame, mut busy) = (past.machine().frame(), 0);
            past.walk(session.now().min(Time::of_frame(frame + 1)), |step, machine| {
                let (depth, tstates) = (stack.calls().len(), machine.now().0 - step.time.0);
                if !step.is_idle && !step.is_interrupt {
                    let first = machine.first_mirror(step.pc, Use::Execute);
                    profile.executed[usize::from(step.pc)] = true;
                    profile.executed[usize::from(first)] = true;
                    charge(&mut routines, &stack, tstates);
                }
                stack.follow(step, machine);
                // Taking an interrupt is its handler's cost, but a CALL is the caller's.
                if step.is_interrupt {
                    charge(&mut routines, &stack, tstates);
                }
                if let Some(call) = stack.calls().get(depth) {
                    routines.entry(Some(call.to)).or_default().calls += 1;
                }
                busy += if step.is_idle { 0 } else { tstates };
            });
            profile.frames.push((frame, busy));
        }
        profile.routines =
            routines.into_iter().map(|(address, routine)| Routine { address, ..routine }).collect();
        profile.routines.sort_by_key(|routine| (std::cmp::Reverse(routine.own), routine.address));
        profile
    }

    /// Whether an instruction at `address` ran.
    pub fn executed(&self, address: u16) -> bool {
        self.executed[usize::from(address)]
    }

    /// The busiest and the average frame, against the budget.
    pub fn summary(&self) -> String {
        let Some(&(frame, most)) = self.frames.iter().max_by_key(|frame| frame.1) else {
            return "Nothing has run yet.".into();
        };
        let mean = self.frames.iter().map(|frame| frame.1).sum::<u64>() / self.frames.len() as u64;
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

fn charge(routines: &mut HashMap<Option<u16>, Routine>, stack: &CallStack, tstates: u64) {
    let calls = stack.calls();
    routines.entry(calls.last().map(|call| call.to)).or_default().own += tstates;
    let interrupt = calls.iter().rposition(|call| call.is_interrupt);
    let open = &calls[interrupt.unwrap_or(0)..];
    // A routine that has called itself is charged once.
    let distinct = open
        .iter()
        .enumerate()
        .take(32)
        .filter(|(at, call)| !open[..*at].iter().any(|outer| outer.to == call.to));
    for address in
        distinct.map(|(_, call)| Some(call.to)).chain(interrupt.is_none().then_some(None))
    {
        routines.entry(address).or_default().total += tstates;
    }
}
