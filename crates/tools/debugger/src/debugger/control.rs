//! Carrying out commands, and the runs and jobs that they start.

use std::sync::Arc;

use pacboard_files::printable;
use pacboard_machine::Time;
use pacboard_session::{Host, Journal};

use super::Debugger;
use crate::calling::OpenCall;
use crate::goal::Pursuit;
use crate::jobs::{Job, OpenJob, Status};
use crate::running::Run;
use crate::stop::{LastStop, describe_next_step};
use crate::{Error, Goal, Point, Progress, Shortfall, StopReason, commands};

const LINE_LIMIT: usize = 4096;

/// A line as the commands read it.
pub(crate) fn clean(line: &str) -> Result<String, Error> {
    if line.len() > LINE_LIMIT {
        return Err(Error::LineTooLong(LINE_LIMIT));
    }
    Ok(printable(&line.replace(['\t', '\u{A0}'], " ")))
}

impl Debugger {
    /// Carries out one line. If that starts a run, call [`run`](Self::run) next.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Result<(), Error> {
        self.start(line, host)?;
        while self.job.is_some() {
            self.work(host)?;
        }
        Ok(())
    }

    /// Like [`execute`](Self::execute), but what takes long is left as a job for
    /// [`run`](Self::run). Any earlier job is cancelled.
    pub fn start(&mut self, line: &str, host: &mut dyn Host) -> Result<(), Error> {
        let line = clean(line)?;
        self.revision += 1;
        self.has_run_failed = false;
        self.cancel_job();
        if self.is_in_routine() {
            return self.continue_routine(&line);
        }
        commands::carry_out(self, &line)?;
        // Most jobs need only one slice.
        if self.job.is_some() { self.work(host) } else { Ok(()) }
    }

    /// Sets the goal that [`run`](Self::run) is to pursue.
    pub fn pursue(&mut self, goal: Goal) -> Result<(), Error> {
        let pursuit = Pursuit::of(goal, &self.session, || self.survey.open_calls(&self.session))?;
        if pursuit.goes_by_steps() {
            self.session.make_step_boundary();
            self.as_run().arrive();
        }
        if let Goal::Call(address) = goal {
            self.runner.calls.push(OpenCall::enter(address, &mut self.session)?);
        }
        self.runner.pursuit = Some(pursuit);
        self.runner.passes_points = matches!(goal, Goal::Moment(_));
        self.runner.began = self.session.now();
        let must_arrive = match goal {
            Goal::Continue => self.points().iter().any(Point::is_awaited),
            Goal::Time(_) | Goal::Moment(_) | Goal::Steps(_) => false,
            _ => true,
        };
        self.runner.must_arrive_since = must_arrive.then(|| self.session.now());
        Ok(())
    }

    /// Where there is no limit of frames, a run that has to arrive somewhere may take this many.
    pub fn allow_each_run(&mut self, frames: u64) {
        self.runner.allowance = Some(frames);
    }

    /// Why the latest run did not arrive, if it had to, or the assertion that stopped it.
    pub fn shortfall(&self) -> Option<Error> {
        for reason in &self.last_stop.reasons {
            if let StopReason::Assertion(failure) = reason {
                return Some(Error::SourceAssertion(failure.clone()));
            }
        }
        let frame = self.session.machine().frame();
        let reason = self.last_stop.reasons.first().filter(|_| self.last_stop.fell_short)?;
        Some(Error::CutShort(match reason {
            StopReason::HistoryStart => Shortfall::History(frame),
            StopReason::Paused => Shortfall::Paused(frame),
            StopReason::Verdict { .. } => Shortfall::End(frame),
            StopReason::Watchdog { .. } => Shortfall::Watchdog(frame),
            _ => Shortfall::FrameLimit(frame),
        }))
    }

    /// Runs on until something stops it, as `continue` does.
    pub fn resume(&mut self) {
        self.job = None;
        self.runner.pursuit = Some(Pursuit::Forever);
        self.runner.passes_points = false;
        self.runner.began = self.session.now();
        self.runner.must_arrive_since = None;
    }

    /// Stops where it is, and cancels any job.
    pub fn pause(&mut self) {
        self.cancel_job();
        if self.is_running() {
            self.end_run(vec![StopReason::Paused]);
        }
    }

    /// Whether a command has left something to [`run`](Self::run): a goal, or a job.
    pub fn is_running(&self) -> bool {
        self.runner.pursuit.is_some() || self.job.is_some()
    }

    /// Whether it runs with no goal, as after `continue`.
    pub fn runs_freely(&self) -> bool {
        self.runner.pursuit.as_ref().is_some_and(|pursuit| !pursuit.has_an_end())
    }

    /// A debugger that is not attached only plays: it says nothing, and it stops for nothing but
    /// the host and a [`Goal::Time`]. A new one is attached.
    pub fn set_attached(&mut self, is_attached: bool) {
        if self.runner.is_detached != is_attached {
            return;
        }
        self.runner.is_detached = !is_attached;
        self.runner.leave_from(&self.session);
        self.points.disarm();
        self.job = None;
        if self.runner.pursuit.as_ref().is_some_and(Pursuit::goes_by_steps) {
            self.resume();
        }
    }

    /// Pursues the goal, but no further than `until`. If there is a job, it does one slice of that
    /// instead.
    pub fn run(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        self.revision += 1;
        let outcome = if self.job.is_some() { self.work(host) } else { self.go_on(until, host) };
        self.has_run_failed |= outcome.is_err();
        outcome
    }

    /// Whether [`run`](Self::run) has given an error since the latest command.
    pub fn has_run_failed(&self) -> bool {
        self.has_run_failed
    }

    fn go_on(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        let Some(reasons) = self.as_run().pursue(until, host) else { return Ok(()) };
        let ends_trace = reasons
            .iter()
            .any(|it| matches!(it, StopReason::TraceFailed | StopReason::TraceFull(_)));
        let error = reasons.iter().find_map(StopReason::error);
        self.end_run(reasons);
        if ends_trace {
            self.close_trace()?;
        }
        error.map_or(Ok(()), Err)
    }

    fn as_run(&mut self) -> Run<'_> {
        let Self { runner, session, points, output, .. } = self;
        Run { runner, session, points, output }
    }

    fn end_run(&mut self, mut reasons: Vec<StopReason>) {
        reasons.extend(self.as_run().arrive());
        self.stop(reasons);
    }

    /// Ends any run or job, and says why and where.
    pub(crate) fn stop(&mut self, reasons: Vec<StopReason>) {
        let pursuit = self.runner.pursuit.take();
        if pursuit.is_some() {
            let of_call = reasons.iter().find_map(|reason| match reason {
                StopReason::Returned { tstates } => Some(*tstates),
                _ => None,
            });
            let of_run = self.session.now().0.saturating_sub(self.runner.began.0);
            self.runner.elapsed = of_call.unwrap_or(of_run);
        }
        let is_cut_short = match reasons[..] {
            [StopReason::FrameLimit | StopReason::HistoryStart] => true,
            [StopReason::Verdict { passed: false }] => true,
            // These are usual ends of a `continue`.
            [StopReason::Paused | StopReason::Verdict { .. } | StopReason::Watchdog { .. }] => {
                pursuit.is_some_and(|it| it.has_an_end())
            }
            _ => false,
        };
        let fell_short = self.runner.must_arrive_since.take().is_some() && is_cut_short;
        self.job = None;
        self.last_stop = LastStop { reasons, count: self.last_stop.count + 1, fell_short };
        self.revision += 1;
        self.survey.forget_listing();
        if self.runner.is_detached {
            return;
        }
        if !self.stops_quietly {
            self.output.note(self.describe_stop());
            self.output.note(format!("  {}", describe_next_step(&self.session)));
        }
        for (text, value) in self.displays.values(&self.session, &self.survey, self.runner.elapsed)
        {
            self.output.note(format!("  {text} = {value}"));
        }
    }

    /// Goes back to `time`, or as near to it as history reaches, and stops there.
    pub(crate) fn stop_in_past(&mut self, time: Time, reason: Option<StopReason>) {
        self.session.go_back_to(time);
        self.after_jump();
        self.stop(Vec::from_iter(reason));
    }

    /// Goes to the state in the `bytes` of the file called `name`, and stops there.
    pub fn load_state(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let (symbols, own_notes) = (self.session.symbols().clone(), self.own_notes());
        self.session.restore_state(name, bytes)?;
        // A state of an earlier edition of a built-in program brings that edition's symbols.
        if !Arc::ptr_eq(&symbols, self.session.symbols()) {
            self.follow_new_build(&own_notes);
        }
        self.resume_inputs();
        self.after_jump();
        self.stop(vec![StopReason::Loaded]);
        self.tell_of_states_patches();
        Ok(())
    }

    /// Takes the future from the inputs file, if there is one.
    pub fn resume_inputs(&mut self) {
        if self.files.inputs != Journal::default() {
            self.session.play(&self.files.inputs);
        }
    }

    /// The session has been put at another time, from which the next run simply leaves.
    pub(crate) fn after_jump(&mut self) {
        self.session.finish_reset();
        self.runner.jumped(&self.session);
        self.survey.forget_listing();
    }

    /// Does a slice of the work of bringing the [`listing`](Self::listing) and the
    /// [`trail`](Self::trail) up to date with history. Returns whether more is left.
    pub fn survey(&mut self) -> bool {
        if !self.survey.has_caught_up(&self.session) && self.survey.work(&self.session) {
            self.revision += 1;
        }
        !self.survey.has_caught_up(&self.session)
    }

    /// Runs a copy of the machine on for some frames, so that the [`listing`](Self::listing) knows
    /// more of what is code and what is data.
    pub fn explore(&mut self, frames: u64) {
        self.survey.explore(&self.session, frames);
    }

    /// How far the job has come, if [`start`](Self::start) has left one.
    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref().map(|open| open.job.progress(self))
    }

    pub(crate) fn open_job(&mut self, job: impl Job + 'static) {
        self.job = Some(OpenJob { job: Box::new(job), began: self.session.now() });
    }

    fn cancel_job(&mut self) {
        if let Some(progress) = self.progress() {
            self.job = None;
            self.output.note(format!("{}: cancelled", progress.task));
        }
    }

    /// Does one slice of the job.
    fn work(&mut self, host: &dyn Host) -> Result<(), Error> {
        if host.interrupted() {
            self.stop(vec![StopReason::Interrupted]);
        } else if self.job.as_ref().is_some_and(|open| open.began != self.session.now()) {
            self.cancel_job();
        } else if let Some(mut open) = self.job.take() {
            self.as_run().arm_points();
            if open.job.work(self)? == Status::Unfinished {
                self.job = Some(open);
            }
        }
        Ok(())
    }
}
