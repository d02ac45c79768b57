//! The one engine behind the debugger's window, its prompt and its scripts. It draws nothing.
//!
//! [`Debugger::execute`] carries out a command. One that runs the program only sets a goal, which
//! [`Debugger::run`] then pursues: to the end for a script, or a frame at a time for a window.

mod commands;
mod expression;
mod listing;
mod points;
mod profile;
mod registers;
mod running;
mod travel;

use std::fs::File;
use std::io::{BufWriter, Write};

use pacboard_files::AtomicFile;
use pacboard_machine::Time;
use pacboard_session::{Host, Session};

pub use commands::complete;
use expression::Expression;
pub use listing::{Row, address_name, listing_before, row};
pub use points::Point;
use points::Points;
pub use profile::{Profile, Routine};
use running::Goal;

const LINE_LIMIT: usize = 4096;

/// A command did not succeed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be understood, or carried out.
    #[error("{0}")]
    Command(String),
    /// It was an `assert`, and false.
    #[error("assertion failed: {0}")]
    Assertion(String),
    /// A file could not be used.
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    /// A state could not be used.
    #[error(transparent)]
    Session(#[from] pacboard_session::Error),
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        Self::Command(text)
    }
}

impl From<&str> for Error {
    fn from(text: &str) -> Self {
        Self::Command(text.into())
    }
}

/// A line of output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// What a command was asked for.
    Result(String),
    /// What the debugger did, or why it stopped.
    Note(String),
}

/// A session under the user's control.
pub struct Debugger {
    session: Session,
    points: Points,
    displays: Vec<(String, Expression)>,
    /// What is being run towards, if anything is running.
    goal: Option<Goal>,
    /// The points on the instruction at this time and address have been dealt with already.
    seen: Option<(Time, u16)>,
    /// The watchdog reset in this frame has been stopped before already.
    seen_reset: Option<u64>,
    stops_for_watchdog: bool,
    limit: Option<Time>,
    trace: Option<(AtomicFile, BufWriter<File>)>,
    output: Vec<Line>,
    /// Goes up whenever what a panel shows may have changed.
    revision: u64,
    finished: bool,
}

impl Debugger {
    /// Takes over a session, which stays stopped. No run goes past frame `limit` unasked.
    pub fn new(mut session: Session, limit: Option<u64>) -> Self {
        session.keep_history();
        // A program without the ghosts' symbols is debugged just the same.
        let _ = session.watch_ghosts();
        Self {
            seen: Some((session.now(), session.machine().pc())),
            session,
            points: Points::default(),
            displays: Vec::new(),
            goal: None,
            seen_reset: None,
            stops_for_watchdog: true,
            limit: limit.map(Time::of_frame),
            trace: None,
            output: Vec::new(),
            revision: 0,
            finished: false,
        }
    }

    /// Carries out one line. If that starts a run, call [`run`](Self::run) next.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Result<(), Error> {
        if line.len() > LINE_LIMIT {
            return Err(format!("a command may have {LINE_LIMIT} characters. Shorten it").into());
        }
        let line = pacboard_files::printable(&line.replace(['\t', '\u{A0}'], " "));
        let line = commands::strip_comment(&line).trim();
        let (word, arguments) = line.split_once(' ').unwrap_or((line, ""));
        self.revision += 1;
        match word {
            "" => Ok(()),
            _ => commands::find(word)?.execute(self, arguments.trim(), host),
        }
    }

    /// The value of an expression now.
    pub fn evaluate(&self, text: &str) -> Result<i64, Error> {
        Ok(Expression::parse(text, self.session.symbols())?.evaluate(self.session.machine())?)
    }

    /// An address as `break` reads it.
    pub fn address(&self, text: &str) -> Result<u16, Error> {
        Ok(expression::address(text, self.session.symbols(), self.session.machine())?)
    }

    /// The session.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The session, for playing it outside the debugger.
    pub fn session_mut(&mut self) -> &mut Session {
        self.revision += 1;
        &mut self.session
    }

    /// Gives the session back, and completes any trace.
    pub fn into_session(mut self) -> Result<Session, Error> {
        self.close_trace()?;
        Ok(self.session)
    }

    /// The breakpoints, watchpoints, log points and catches.
    pub fn points(&self) -> &[Point] {
        &self.points.list
    }

    /// Each watched expression, and its value now.
    pub fn displays(&self) -> impl Iterator<Item = (&str, String)> {
        self.displays.iter().map(|(text, expression)| {
            (
                text.as_str(),
                expression
                    .evaluate(self.session.machine())
                    .map_or_else(|error| error, expression::show),
            )
        })
    }

    /// The commands that would set up the points and watched expressions again.
    pub fn setup_commands(&self) -> Vec<String> {
        let points = self.points.list.iter().flat_map(|point| {
            [Some(point.text.clone()), (!point.enabled).then(|| "disable last".into())]
        });
        let displays = self.displays.iter().map(|(text, _)| format!("display {text}"));
        let watchdog = (!self.stops_for_watchdog).then(|| "catch watchdog off".into());
        points.flatten().chain(displays).chain(watchdog).collect()
    }

    /// Replaces the points and watched expressions with those that `commands` set up. Labels are
    /// looked up afresh. Returns the commands that no longer work, with the reasons.
    pub fn set_up(&mut self, commands: &[String]) -> Vec<(String, Error)> {
        (self.points, self.displays, self.stops_for_watchdog) =
            (Points::default(), Vec::new(), true);
        let (said, mut failures) = (self.output.len(), Vec::<(String, Error)>::new());
        let mut last_failed = false;
        for command in commands {
            let sets_up = ["break ", "watch ", "log ", "catch ", "display ", "disable "]
                .iter()
                .any(|word| command.starts_with(word));
            if sets_up && !(last_failed && command.starts_with("disable ")) {
                let failure = self.execute(command, &mut ()).err();
                last_failed = failure.is_some();
                failures.extend(failure.map(|error| (command.clone(), error)));
            }
        }
        self.output.truncate(said);
        self.update_marks();
        failures
    }

    /// The output since the last call.
    pub fn take_output(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.output)
    }

    /// A number that changes whenever the debugger or its machine may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether `quit` has been given.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    fn say(&mut self, text: String) {
        self.output.push(Line::Result(text));
    }

    fn note(&mut self, text: String) {
        self.output.push(Line::Note(text));
    }

    fn update_marks(&mut self) {
        self.session.set_marks(self.points.marks(self.session.machine()));
    }

    fn close_trace(&mut self) -> Result<(), Error> {
        let Some((file, mut writer)) = self.trace.take() else { return Ok(()) };
        writer.flush().map_err(|error| file.error(&error))?;
        Ok(file.commit()?)
    }
}
