//! Running forwards, until a goal is reached or something stops the run.

use pacboard_machine::{Stop, Time};
use pacboard_session::{Host, Notice, Session, Step};

use crate::goal::Pursuit;
use crate::points::Index;
use crate::trace::Trace;
use crate::{Debugger, Error, Hit, StopReason};

/// No instruction takes this many T-states, even with wait states.
pub(crate) const LONGEST_INSTRUCTION: u64 = 64;

/// A moment, and the instruction that comes next. A practice trap changes that in no time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Position {
    time: Time,
    pc: u16,
}

impl Position {
    pub(crate) fn of(session: &Session) -> Self {
        Self { time: session.now(), pc: session.machine().pc() }
    }
}

impl Debugger {
    /// Whether a command has left something to [`run`](Self::run): a goal, or a job.
    pub fn is_running(&self) -> bool {
        self.pursuit.is_some() || self.job.is_some()
    }

    /// Runs on until something stops it, as `continue` does.
    pub fn resume(&mut self) {
        self.job = None;
        self.pursuit = Some(Pursuit::Forever);
    }

    /// Stops where it is, and cancels any job.
    pub fn pause(&mut self) {
        self.cancel_job();
        if self.is_running() {
            self.end_run(vec![StopReason::Paused]);
        }
    }

    /// A debugger that is not attached only plays: it says nothing, and it stops for nothing but
    /// the host and a [`Goal::Time`](crate::Goal::Time). A new one is attached.
    pub fn set_attached(&mut self, is_attached: bool) {
        if self.is_attached == is_attached {
            return;
        }
        self.is_attached = is_attached;
        self.job = None;
        self.index = None;
        self.resume_at = Some(Position::of(&self.session));
        if self.pursuit.as_ref().is_some_and(|pursuit| !matches!(pursuit, Pursuit::Time(_))) {
            self.resume();
        }
    }

    /// Pursues the goal, but no further than `until`. If there is a job, it does one slice of that
    /// instead.
    pub fn run(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        self.revision += 1;
        if self.job.is_some() {
            return self.work(host);
        }
        self.arm_points();
        while self.pursuit.is_some() && self.session.now() < until {
            if host.interrupted() {
                self.end_run(vec![StopReason::Interrupted]);
            } else if !self.is_attached {
                self.play(until, host);
            } else if self.goal_time().is_some_and(|time| self.session.now() >= time) {
                self.end_run(Vec::new());
            } else if let Some(reason) = self.reason_not_to_run() {
                self.end_run(vec![reason]);
            } else {
                self.run_a_little(until, host)?;
            }
        }
        Ok(())
    }

    /// Tells the session where to stop, if the points have changed.
    pub(crate) fn arm_points(&mut self) {
        if self.index.is_none() {
            let points = if self.is_attached { &self.points.active[..] } else { &[] };
            let (index, marks) = Index::of(points, self.session.machine());
            self.session.set_marks(marks);
            self.index = Some(index);
        }
    }

    /// `deadline`, or the time of a beam catch before it.
    pub(crate) fn deadline_for_points(&self, now: Time, deadline: Time) -> Time {
        self.index.as_ref().map_or(deadline, |index| index.deadline(now, deadline))
    }

    /// What the last advance of `session` has hit. It began at `from`, and ended in `stop`.
    pub(crate) fn hits(&self, session: &Session, from: Time, stop: Stop) -> Vec<Hit> {
        let Some(index) = &self.index else { return Vec::new() };
        index.hits(&self.points.active, session, from, stop)
    }

    fn goal_time(&self) -> Option<Time> {
        if let Some(Pursuit::Time(time)) = self.pursuit { Some(time) } else { None }
    }

    fn play(&mut self, until: Time, host: &mut dyn Host) {
        let goal = self.goal_time().unwrap_or(Time(u64::MAX));
        self.session.run_until(until.min(goal), host);
        if self.session.now() >= goal {
            self.stop(Vec::new());
        }
    }

    fn reason_not_to_run(&mut self) -> Option<StopReason> {
        // A run that is sure to end may be asked to go on from the limit.
        let is_sure_to_end = matches!(self.pursuit, Some(Pursuit::Time(_) | Pursuit::Steps { .. }));
        if !is_sure_to_end && self.limit.is_some_and(|limit| self.session.now() >= limit) {
            return Some(StopReason::FrameLimit);
        }
        if !self.resets_in_next_step() {
            return None;
        }
        let machine = self.session.machine();
        self.reported_reset = Some(machine.frame());
        Some(StopReason::Watchdog { last_kick: machine.last_kick() })
    }

    /// Advances the session once, and ends the run if that gives a reason to.
    fn run_a_little(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        self.session.finish_reset();
        let step = Step::next_of(self.session.machine());
        let step_end = self.session.step_end();
        let goes_by_steps = self.trace.is_some()
            || self.awaits_reset()
            || !matches!(self.pursuit, Some(Pursuit::Forever | Pursuit::Time(_)));
        let mut end = until.min(self.goal_time().unwrap_or(until));
        if goes_by_steps {
            end = end.min(step_end);
        }
        let is_traced = self.trace.is_some() && !step.is_idle;
        let trace_line = is_traced.then(|| Trace::line(&self.session, &step));

        let mut reasons = self.advance(end, host);
        let now = self.session.now();
        if let (Some(trace), Some(line)) = (&mut self.trace, trace_line)
            && now > step.time
            && let Err(error) = trace.write(&line)
        {
            self.trace = None;
            reasons.push(StopReason::TraceFailed);
            self.end_run(reasons);
            return Err(error);
        }
        let has_arrived = match &mut self.pursuit {
            Some(Pursuit::Time(time)) => now >= *time,
            // A wait that was cut short is not a step yet.
            Some(pursuit) if now >= step_end => pursuit.follow(&step, &self.session),
            _ => false,
        };
        if !has_arrived && self.limit.is_some_and(|limit| step.time < limit && limit <= now) {
            reasons.push(StopReason::FrameLimit);
        }
        if has_arrived || !reasons.is_empty() {
            self.end_run(reasons);
        }
        Ok(())
    }

    /// Advances the session once, and returns the reasons that this gives to stop.
    fn advance(&mut self, end: Time, host: &mut dyn Host) -> Vec<StopReason> {
        let from = self.session.now();
        let stop = self.session.advance(self.deadline_for_points(from, end), host);
        if let Stop::Watchdog(reset) = stop {
            host.notice(&Notice::Watchdog(reset), &self.session);
            self.session.finish_reset();
        }
        let marked_position = (stop == Stop::Before).then(|| Position::of(&self.session));
        if marked_position.is_some() && marked_position == self.resume_at {
            return Vec::new();
        }
        self.resume_at = marked_position;
        let mut reasons = self.count_hits(self.hits(&self.session, from, stop));
        reasons.extend(self.session.verdict().map(|passed| StopReason::Verdict { passed }));
        reasons
    }

    /// Deals with any points on the next instruction now, so that the next run can leave it.
    pub(crate) fn arrive(&mut self) -> Vec<StopReason> {
        let here = Some(Position::of(&self.session));
        let is_dealt_with = self.resume_at == here;
        self.resume_at = here;
        if is_dealt_with || self.points.active.is_empty() || !self.is_attached {
            return Vec::new();
        }
        self.arm_points();
        // Only by trying can we tell that it is next, and not an interrupt or a wait.
        let now = self.session.now();
        let mut trial = self.session.fork();
        match trial.advance(now + 1, &mut ()) {
            Stop::Before => self.count_hits(self.hits(&trial, now, Stop::Before)),
            _ => Vec::new(),
        }
    }

    /// Counts hits, and prints those of log points. Returns the ones that stop the run.
    fn count_hits(&mut self, hits: Vec<Hit>) -> Vec<StopReason> {
        let mut reasons = Vec::new();
        for hit in hits {
            let Some(point) = self.points.get_mut(hit.number) else { continue };
            point.hits += 1;
            if point.hits_to_ignore > 0 {
                point.hits_to_ignore -= 1;
            } else if point.is_log() {
                let line = point.log_line(&self.session);
                self.say(line);
            } else {
                reasons.push(StopReason::Hit(hit));
            }
        }
        reasons
    }

    fn end_run(&mut self, mut reasons: Vec<StopReason>) {
        reasons.extend(self.arrive());
        self.stop(reasons);
    }

    /// The session has been put at another time, from which the next run simply leaves.
    pub(crate) fn after_seek(&mut self) {
        self.session.finish_reset();
        self.resume_at = Some(Position::of(&self.session));
        self.reported_reset = None;
        self.revision += 1;
        self.forget_code_map();
    }

    /// Goes back to `time`, or as near to it as history reaches, and stops there.
    pub(crate) fn stop_in_past(&mut self, time: Time, reason: Option<StopReason>) {
        self.session.go_back_to(time);
        self.after_seek();
        self.stop(Vec::from_iter(reason));
    }

    /// Whether this frame may end in a reset that has to be stopped before.
    fn awaits_reset(&self) -> bool {
        let machine = self.session.machine();
        self.stops_for_watchdog
            && machine.watchdog_is_due()
            && self.reported_reset != Some(machine.frame())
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
