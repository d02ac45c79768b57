//! The one engine behind the debugger's window, its prompt and its scripts. It draws
//! nothing.
//!
//! [`Debugger::execute`] carries out a command. One that runs the program only sets a [`Goal`],
//! which [`Debugger::run`] then pursues: to the end for a script, or a frame at a time for a window.
//! A run ends with its [`StopReason`]s.
//!
//! A window calls [`Debugger::start`] instead, so that a long search through history is left as a
//! job. `run` then does that in slices, and [`Debugger::progress`] says how far it has come.

mod assembler;
mod c_values;
mod commands;
mod displays;
mod finding;
mod goal;
mod jobs;
mod kept;
mod language;
mod listing;
mod notes;
mod patches;
mod points;
mod profile;
mod running;
mod script;
mod stop;
mod survey;
mod trace;
mod turns;

use std::sync::{Arc, OnceLock};

use pacboard_files::{Gate, printable};
use pacboard_machine::Time;
use pacboard_session::{Host, Journal, Session, Setup};
use pacboard_symbols::{Notes, Symbols};

pub use commands::complete;
use displays::Display;
pub use finding::Candidate;
pub use goal::Goal;
use goal::Pursuit;
use jobs::OpenJob;
pub use jobs::Progress;
#[doc(hidden)]
pub use kept::Kept;
use language::Arguments;
use listing::CodeMap;
pub use listing::{How, Listing, Reference, Row};
#[doc(hidden)]
pub use listing::{address_name, listing_before, row};
pub use patches::Patch;
pub use points::{Dormant, GhostFilter, Point, Trigger};
use points::{Index, Points};
pub use profile::{Profile, Profiler, Routine};
use running::Position;
pub use script::{Script, ScriptError, ScriptResult};
pub use stop::{Accessor, Event, Hit, StopReason};
use survey::Survey;
use trace::Trace;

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
    gate: Gate,
    /// The inputs file, which goes on after a state is loaded.
    inputs: Journal,
    limit: Option<Time>,
    is_attached: bool,

    // What the user has set up.
    points: Points,
    displays: Vec<Display>,
    stops_for_watchdog: bool,
    /// The notes that came with the symbols. The session's symbols have these and the user's.
    given_notes: Notes,
    candidates: Option<Vec<Candidate>>,
    trace: Option<Trace>,
    kept_revision: u64,

    // What is going on.
    pursuit: Option<Pursuit>,
    job: Option<OpenJob>,
    /// The points on this instruction have been dealt with, so a run may leave it.
    resume_at: Option<Position>,
    /// The frame whose watchdog reset has been stopped before already.
    reported_reset: Option<u64>,
    stop_reasons: Vec<StopReason>,
    stop_count: u64,
    output: Vec<Line>,
    /// Goes up whenever what a panel shows may have changed.
    revision: u64,
    is_finished: bool,

    // What has been worked out from the fields above.
    survey: Survey,
    /// `None` when the points have changed.
    index: Option<Index>,
    code_map: OnceLock<CodeMap>,
}

impl Debugger {
    /// Takes over a session, which stays stopped. No run goes past frame `limit` unasked.
    pub fn new(mut session: Session, limit: Option<u64>) -> Self {
        session.keep_history();
        // A program without the ghosts' symbols is debugged just the same.
        let _ = session.watch_ghosts();
        Self {
            gate: Gate::default(),
            inputs: Journal::default(),
            limit: limit.map(Time::of_frame),
            is_attached: true,
            points: Points::default(),
            displays: Vec::new(),
            stops_for_watchdog: true,
            given_notes: session.symbols().own_notes().clone(),
            candidates: None,
            trace: None,
            kept_revision: 0,
            pursuit: None,
            job: None,
            resume_at: Some(Position::of(&session)),
            reported_reset: None,
            stop_reasons: Vec::new(),
            stop_count: 0,
            output: Vec::new(),
            revision: 0,
            is_finished: false,
            survey: Survey::new(),
            index: None,
            code_map: OnceLock::new(),
            session,
        }
    }

    /// Sets the gate through which every file is written.
    pub fn set_gate(&mut self, gate: Gate) {
        self.gate = gate;
    }

    /// Sets the inputs that go on after `load`, from the state's time.
    pub fn set_inputs(&mut self, inputs: Journal) {
        self.inputs = inputs;
    }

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
        if line.len() > LINE_LIMIT {
            return Err(format!("a command may have {LINE_LIMIT} characters. Shorten it").into());
        }
        self.revision += 1;
        self.cancel_job();
        self.carry_out(&printable(&line.replace(['\t', '\u{A0}'], " ")))?;
        // Most jobs need only one slice.
        if self.job.is_some() { self.work(host) } else { Ok(()) }
    }

    /// The value of an expression now.
    pub fn evaluate(&self, text: &str) -> Result<i64, Error> {
        let mut arguments = Arguments::new(text);
        let value = arguments.value(&self.session)?;
        arguments.end()?;
        Ok(value)
    }

    /// An address as `break` reads it.
    pub fn address(&self, text: &str) -> Result<u16, Error> {
        Ok(Arguments::new(text).last_address(&self.session)?)
    }

    /// Starts again from power-on with another build of the program. A point on a symbol or a
    /// source line follows it, and any other stays where it is.
    pub fn rebuilt(&mut self, setup: Setup, symbols: Arc<Symbols>) -> Result<(), Error> {
        let own_notes = self.own_notes();
        self.session.restart(setup, symbols.clone())?;
        self.take_symbols(symbols, &own_notes);
        self.survey = Survey::new();
        self.candidates = None;
        self.job = None;
        self.pursuit.take_if(|pursuit| !matches!(pursuit, Pursuit::Forever | Pursuit::Time(_)));
        self.after_seek();
        if self.is_running() {
            self.resume_at = None;
        }
        self.look_up_points_again();
        Ok(())
    }

    fn look_up_points_again(&mut self) {
        self.points.look_up_again(&self.session);
        self.output.extend(self.points.dormant.iter().map(|point| Line::Note(point.describe())));
        self.points_changed();
    }

    /// Replaces the symbols of the same program. Nothing moves, and nothing is lost.
    pub fn set_symbols(&mut self, symbols: Arc<Symbols>) {
        self.take_symbols(symbols, &self.own_notes());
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
        &self.points.active
    }

    /// The points that cannot be set in this build of the program.
    pub fn dormant_points(&self) -> &[Dormant] {
        &self.points.dormant
    }

    /// The output since the last call.
    pub fn take_output(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.output)
    }

    /// A number that changes whenever the debugger or its machine may have.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether `quit` has been given.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn say(&mut self, text: String) {
        self.output.push(Line::Result(text));
    }

    fn say_all(&mut self, lines: Vec<String>) {
        self.output.extend(lines.into_iter().map(Line::Result));
    }

    fn note(&mut self, text: String) {
        self.output.push(Line::Note(text));
    }

    fn points_changed(&mut self) {
        self.index = None;
        self.kept_revision += 1;
        self.revision += 1;
    }

    fn close_trace(&mut self) -> Result<(), Error> {
        self.trace.take().map_or(Ok(()), Trace::finish)
    }
}
