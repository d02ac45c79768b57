//! Running forwards, until a goal is reached or something stops the run.

use pacboard_machine::{Stop, Time};
use pacboard_session::{Host, Notice, Session, Step};

use crate::calling::{NoReturn, OpenCall};
use crate::goal::Pursuit;
use crate::output::Output;
use crate::points::Points;
use crate::stop::{Event, Hit, StopReason};
use crate::trace::Trace;

/// No instruction takes this many T-states, even with wait states.
pub(crate) const LONGEST_INSTRUCTION: u64 = 64;

/// A moment, and the instruction that comes next. A practice trap changes that in no time.
#[derive(Clone, Copy, PartialEq)]
struct Position {
    time: Time,
    pc: u16,
}

impl Position {
    fn of(session: &Session) -> Self {
        Self { time: session.now(), pc: session.machine().pc() }
    }
}

/// What a run is for, and what it must remember from one stop to the next.
#[derive(Default)]
pub(crate) struct Runner {
    pub(crate) pursuit: Option<Pursuit>,
    /// A runner that is detached only plays, and stops for nothing but the host and a time.
    pub(crate) is_detached: bool,
    /// No point stops this run before its goal.
    pub(crate) passes_points: bool,
    pub(crate) trace: Option<Trace>,
    limit: Option<Time>,
    /// Where there is no limit, the frames that a run may take if it has to arrive somewhere.
    pub(crate) allowance: Option<u64>,
    /// When the run set out, if it has failed unless it reaches its goal or a point.
    pub(crate) must_arrive_since: Option<Time>,
    /// When the latest run set out.
    pub(crate) began: Time,
    /// The T-states of the latest run that has stopped.
    pub(crate) elapsed: u64,
    /// The points on this instruction have been dealt with, so a run may leave it.
    resume_at: Option<Position>,
    /// The frame whose watchdog reset has been stopped before already.
    reported_reset: Option<u64>,
    /// The routines that `call` has entered, innermost last. Any run may see one return.
    pub(crate) calls: Vec<OpenCall>,
    pub(crate) hook_hits: Vec<Hit>,
    /// The hooks have heard of this instruction. An edit makes the session report it again.
    hooked_at: Option<Position>,
}

/// A run that has been set aside.
pub struct SuspendedRun {
    pursuit: Option<Pursuit>,
    must_arrive_since: Option<Time>,
    calls: Vec<OpenCall>,
    /// The instruction that comes next, if the hooks have heard of it.
    hooked_pc: Option<u16>,
}

impl Runner {
    /// No run goes past `limit` unasked.
    pub(crate) fn new(session: &Session, limit: Option<Time>) -> Self {
        Self { limit, resume_at: Some(Position::of(session)), ..Self::default() }
    }

    fn limit(&self) -> Option<Time> {
        let allowed = || Some(Time::of_frame(self.must_arrive_since?.frame() + self.allowance?));
        self.limit.or_else(allowed)
    }

    /// The next run leaves from where `session` is, without stopping for the points there.
    pub(crate) fn leave_from(&mut self, session: &Session) {
        self.resume_at = Some(Position::of(session));
    }

    /// The next run stops for any points on its very first instruction.
    pub(crate) fn start_afresh(&mut self) {
        self.resume_at = None;
        self.hooked_at = None;
        self.calls.clear();
    }

    /// `session` has been put at another time.
    pub(crate) fn jumped(&mut self, session: &Session) {
        self.leave_from(session);
        self.reported_reset = None;
        self.hooked_at = None;
        self.calls.retain(|call| call.is_part_of(session));
    }

    pub(crate) fn suspend(&mut self, session: &Session) -> SuspendedRun {
        let hooked_at = self.hooked_at.filter(|&position| position == Position::of(session));
        SuspendedRun {
            pursuit: self.pursuit.take(),
            must_arrive_since: self.must_arrive_since.take(),
            calls: std::mem::take(&mut self.calls),
            hooked_pc: hooked_at.map(|position| position.pc),
        }
    }

    pub(crate) fn restore(&mut self, run: SuspendedRun, session: &Session) {
        self.pursuit = run.pursuit;
        self.must_arrive_since = run.must_arrive_since;
        self.calls = run.calls;
        // A hook that has called a routine is not to hear of its own instruction again.
        if run.hooked_pc == Some(session.machine().pc()) {
            self.hooked_at = Some(Position::of(session));
        }
    }
}

/// A runner, with all that it works on.
pub(crate) struct Run<'a> {
    pub(crate) runner: &'a mut Runner,
    pub(crate) session: &'a mut Session,
    pub(crate) points: &'a mut Points,
    pub(crate) output: &'a mut Output,
}

impl Run<'_> {
    /// Pursues the goal, but no further than `until`. If the run ends, returns the reasons, of
    /// which reaching the goal is not one.
    pub(crate) fn pursue(&mut self, until: Time, host: &mut dyn Host) -> Option<Vec<StopReason>> {
        self.arm_points();
        // The game's own keys can rewind, reset or load a state in the middle of a call.
        self.runner.calls.retain(|call| call.is_part_of(self.session));
        while self.runner.pursuit.is_some() && self.session.now() < until {
            if !self.runner.hook_hits.is_empty() || host.wants_turn() {
                break;
            }
            let ending = if host.interrupted() {
                Some(vec![StopReason::Interrupted])
            } else if self.runner.is_detached && self.runner.calls.is_empty() {
                self.session
                    .run_until(self.goal_time().map_or(until, |goal| goal.min(until)), host);
                self.is_at_goal_time().then(Vec::new)
            } else if self.is_at_goal_time() {
                Some(Vec::new())
            } else if let Some(reason) = self.reason_not_to_run() {
                Some(vec![reason])
            } else {
                self.run_a_little(until, host)
            };
            if ending.is_some() {
                return ending;
            }
        }
        None
    }

    pub(crate) fn arm_points(&mut self) {
        self.points.arm(self.session, !self.runner.is_detached);
    }

    fn is_at_goal_time(&self) -> bool {
        self.goal_time().is_some_and(|time| self.session.now() >= time)
    }

    fn goal_time(&self) -> Option<Time> {
        if let Some(Pursuit::Time(time)) = self.runner.pursuit { Some(time) } else { None }
    }

    fn reason_not_to_run(&mut self) -> Option<StopReason> {
        if let Some(frames) = self.runner.trace.as_ref().and_then(Trace::reached_limit) {
            return Some(StopReason::TraceFull(frames));
        }
        // A run that is sure to end may be asked to go on from the limit.
        let is_sure_to_end =
            matches!(self.runner.pursuit, Some(Pursuit::Time(_) | Pursuit::Steps { .. }));
        if !is_sure_to_end && self.runner.limit().is_some_and(|limit| self.session.now() >= limit) {
            return Some(StopReason::FrameLimit);
        }
        if !self.resets_in_next_step() {
            return None;
        }
        let machine = self.session.machine();
        self.runner.reported_reset = Some(machine.frame());
        Some(StopReason::Watchdog { last_kick: machine.last_kick() })
    }

    /// Advances the session once, and returns the reasons if that ends the run.
    fn run_a_little(&mut self, until: Time, host: &mut dyn Host) -> Option<Vec<StopReason>> {
        self.session.finish_reset();
        let step = Step::next_of(self.session.machine());
        let step_end = self.session.step_end();
        let goes_by_steps = self.runner.trace.is_some()
            || !self.runner.calls.is_empty()
            || self.awaits_reset()
            || self.runner.pursuit.as_ref().is_some_and(Pursuit::goes_by_steps);
        let mut end = until.min(self.goal_time().unwrap_or(until));
        if goes_by_steps {
            end = end.min(step_end);
        }
        let entry = self.runner.trace.as_ref().map(|trace| trace.entry(self.session, &step));

        let mut reasons = self.advance(end, host);
        let now = self.session.now();
        if let (Some(trace), Some(entry)) = (&mut self.runner.trace, entry)
            && now > step.time
            && !trace.write(entry, now)
        {
            reasons.push(StopReason::TraceFailed);
            return Some(reasons);
        }
        if now > step.time {
            reasons.extend(self.follow_call());
        }
        let has_arrived = match &mut self.runner.pursuit {
            Some(Pursuit::Time(time)) => now >= *time,
            // A wait that was cut short is not a step yet.
            Some(pursuit) if now >= step_end => pursuit.follow(&step, self.session),
            _ => false,
        };
        if self.runner.passes_points && !has_arrived {
            reasons.retain(|reason| !matches!(reason, StopReason::Hit(_)));
        }
        if has_arrived {
            self.runner.must_arrive_since = None;
        } else if self.runner.limit().is_some_and(|limit| step.time < limit && limit <= now) {
            reasons.push(StopReason::FrameLimit);
        }
        (has_arrived || !reasons.is_empty()).then_some(reasons)
    }

    /// Advances the session once, and returns the reasons that this gives to stop.
    fn advance(&mut self, end: Time, host: &mut dyn Host) -> Vec<StopReason> {
        let from = self.session.now();
        let stop = self.session.advance(self.points.deadline(from, end), host);
        if let Stop::Watchdog(reset) = stop {
            host.notice(&Notice::Watchdog(reset), self.session);
            self.session.finish_reset();
            if !std::mem::take(&mut self.runner.calls).is_empty() {
                return vec![StopReason::NoReturn(NoReturn::Reset)];
            }
        }
        let marked_position = (stop == Stop::Before).then(|| Position::of(self.session));
        self.tell_hooks(stop, marked_position);
        if marked_position.is_some() && marked_position == self.runner.resume_at {
            return Vec::new();
        }
        self.runner.resume_at = marked_position;
        let hits = self.points.hits(self.session, from, stop);
        let mut reasons = self.points.count(hits, self.session, self.output);
        if marked_position.is_some() {
            reasons.extend(self.check());
        }
        reasons.extend(self.session.verdict().map(|passed| StopReason::Verdict { passed }));
        reasons
    }

    /// Carries out the source's comments on the next instruction.
    fn check(&mut self) -> Option<StopReason> {
        self.output.say_all(self.points.checks.log_lines(self.session));
        self.points.checks.broken_assertion(self.session).map(StopReason::Assertion)
    }

    fn tell_hooks(&mut self, stop: Stop, marked_position: Option<Position>) {
        let mut hits = self.points.hooks.hits(self.session, stop);
        if marked_position == self.runner.hooked_at {
            hits.retain(|hit| hit.event != Event::Breakpoint);
        }
        self.runner.hooked_at = marked_position;
        self.runner.hook_hits.append(&mut hits);
    }

    /// The reason to stop, if the last step has ended the innermost call.
    fn follow_call(&mut self) -> Option<StopReason> {
        let outcome = self.runner.calls.last()?.follow(self.session)?;
        self.runner.calls.pop();
        self.runner.leave_from(self.session);
        Some(outcome.map_or_else(StopReason::NoReturn, |tstates| StopReason::Returned { tstates }))
    }

    /// Deals with any points on the next instruction now, so that the next run can leave it.
    pub(crate) fn arrive(&mut self) -> Vec<StopReason> {
        let here = Some(Position::of(self.session));
        let is_dealt_with = self.runner.resume_at == here;
        self.runner.resume_at = here;
        let has_points =
            !self.points.active().is_empty() || self.session.symbols().checks().next().is_some();
        if is_dealt_with || !has_points || self.runner.is_detached {
            return Vec::new();
        }
        self.arm_points();
        // Only by trying can we tell that it is next, and not an interrupt or a wait.
        let now = self.session.now();
        let mut trial = self.session.fork();
        if trial.advance(now + 1, &mut ()) != Stop::Before {
            return Vec::new();
        }
        let hits = self.points.hits(&trial, now, Stop::Before);
        let mut reasons = self.points.count(hits, self.session, self.output);
        reasons.extend(self.check());
        reasons
    }

    /// Whether this frame may end in a reset that has to be stopped before.
    fn awaits_reset(&self) -> bool {
        let machine = self.session.machine();
        self.points.catches_watchdog()
            && machine.watchdog_is_due()
            && self.runner.reported_reset != Some(machine.frame())
    }

    fn resets_in_next_step(&self) -> bool {
        let end = self.session.step_end();
        let next_frame = Time::of_frame(self.session.machine().frame() + 1);
        if !self.awaits_reset() || end + LONGEST_INSTRUCTION < next_frame {
            return false;
        }
        // The step may itself be the kick that saves it.
        let mut trial = self.session.fork();
        while trial.now() < end {
            if matches!(trial.advance(end, &mut ()), Stop::Watchdog(_)) {
                return true;
            }
        }
        false
    }
}
