//! Commands that replay history. That can take seconds, so each is done in slices of a few
//! milliseconds, between which a window can draw, and the user can cancel.

mod profiling;
mod searches;

use pacboard_machine::Time;
use pacboard_session::Host;

pub(crate) use profiling::{Profiling, Report};
pub(crate) use searches::{Accesses, LastDecision, LastHit, LastWrite, Search, StepsBack};

use crate::{Debugger, Error, StopReason};

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as "Looking for the last write".
    pub task: &'static str,
    /// From 0 to 1. A search may end well before 1.
    pub fraction: f32,
}

impl Progress {
    /// For a job that goes from `start` to `end`, in either direction, and is at `reached`.
    fn between(
        task: &'static str,
        Time(start): Time,
        Time(end): Time,
        Time(reached): Time,
    ) -> Self {
        let fraction = (reached as f64 - start as f64) / (end as f64 - start as f64);
        Self { task, fraction: if start == end { 1.0 } else { fraction.clamp(0.0, 1.0) as f32 } }
    }
}

#[derive(PartialEq)]
pub(crate) enum Status {
    Unfinished,
    Done,
}

pub(crate) trait Job: Send + Sync {
    fn progress(&self, debugger: &Debugger) -> Progress;

    /// Does one slice. The last one gives the result.
    fn work(&mut self, debugger: &mut Debugger) -> Result<Status, Error>;
}

pub(crate) struct OpenJob {
    job: Box<dyn Job>,
    /// The session's time when it began. If the host moves the session, the job is void.
    began: Time,
}

/// Brings the survey up to date, for a command that needs it.
pub(crate) struct Surveying {
    pub(crate) command: String,
}

impl Job for Surveying {
    fn progress(&self, debugger: &Debugger) -> Progress {
        let (session, reached) = (&debugger.session, debugger.survey.reached());
        Progress::between("Going through history", session.earliest(), session.now(), reached)
    }

    fn work(&mut self, debugger: &mut Debugger) -> Result<Status, Error> {
        if debugger.survey() {
            return Ok(Status::Unfinished);
        }
        debugger.carry_out(&self.command)?;
        Ok(Status::Done)
    }
}

impl Debugger {
    /// How far the job has come, if [`start`](Self::start) has left one.
    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref().map(|open| open.job.progress(self))
    }

    pub(crate) fn open_job(&mut self, job: impl Job + 'static) {
        self.job = Some(OpenJob { job: Box::new(job), began: self.session.now() });
    }

    pub(crate) fn cancel_job(&mut self) {
        if let Some(progress) = self.progress() {
            self.job = None;
            self.note(format!("{}: cancelled", progress.task));
        }
    }

    /// Does one slice of the job.
    pub(crate) fn work(&mut self, host: &dyn Host) -> Result<(), Error> {
        if host.interrupted() {
            self.stop(vec![StopReason::Interrupted]);
        } else if self.job.as_ref().is_some_and(|open| open.began != self.session.now()) {
            self.cancel_job();
        } else if let Some(mut open) = self.job.take() {
            self.arm_points();
            if open.job.work(self)? == Status::Unfinished {
                self.job = Some(open);
            }
        }
        Ok(())
    }
}
