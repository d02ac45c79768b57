//! Commands that replay history. That can take seconds, so each is done in slices of a few
//! milliseconds, between which a window can draw, and the user can cancel.

mod line_back;
mod profiling;
mod searches;

use pacboard_machine::Time;

pub(crate) use line_back::LineBack;
pub(crate) use profiling::{Profiling, Report};
pub(crate) use searches::{Accesses, LastDecision, LastHit, LastWrite, Search, StepsBack};

use crate::{Debugger, Error, commands};

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub(crate) job: Box<dyn Job>,
    /// The session's time when it began. If the host moves the session, the job is void.
    pub(crate) began: Time,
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
        commands::carry_out(debugger, &self.command)?;
        Ok(Status::Done)
    }
}
