//! Why a run has stopped, and how that is said.

use pacboard_machine::{Access, Kick, Use};
use pacboard_session::{Session, describe_last_kick};

use crate::Error;
use crate::calling::NoReturn;
use crate::language::ValueError;
use crate::listing::{describe_code, describe_data, row};

/// Something that has ended a run, other than reaching its goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// A point was hit.
    Hit(Hit),
    /// An `ASSERTION` comment in the source does not hold, as this says.
    Assertion(String),
    /// The host paused it.
    Paused,
    /// The host asked for it.
    Interrupted,
    /// The run has come to its limit of frames.
    FrameLimit,
    /// The watchdog resets the board during the next step.
    Watchdog {
        /// The latest kick since the program started.
        last_kick: Option<Kick>,
    },
    /// The program has judged its own test.
    Verdict {
        /// Whether it passed.
        passed: bool,
    },
    /// The routine that `call` entered has returned.
    Returned {
        /// From the start of its first instruction to the end of its last.
        tstates: u64,
    },
    /// That routine will never return.
    NoReturn(NoReturn),
    /// History goes back no further.
    HistoryStart,
    /// The reset button was pressed.
    Reset,
    /// A state was loaded.
    Loaded,
    /// The program was loaded afresh, and is at power-on.
    Reloaded,
    /// The trace could not be written.
    TraceFailed,
    /// The trace has as many frames as it may.
    TraceFull(u64),
}

/// A point that has been reached with its condition true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The point's number.
    pub number: usize,
    /// What happened.
    pub event: Event,
    /// Why its condition could not be worked out, if it could not.
    pub condition_error: Option<ValueError>,
}

/// What has triggered a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Its instruction comes next.
    Breakpoint,
    /// Its memory or port has been read or written.
    Access {
        /// The address and the byte.
        access: Access,
        /// What did it.
        by: Accessor,
    },
    /// An interrupt has been taken.
    Interrupt,
    /// The beam has come to its position.
    Beam,
}

/// What has read or written memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// The address of the instruction, or of the one that was interrupted.
    pub pc: u16,
    /// It was the CPU taking an interrupt.
    pub is_interrupt: bool,
}

impl Accessor {
    /// What made the last advance's accesses. An interrupt is known only if those are marked.
    pub(crate) fn of(session: &Session) -> Self {
        let is_interrupt = session.accesses().iter().any(|access| access.kind == Use::Interrupt);
        Self { pc: session.accessor(), is_interrupt }
    }

    pub(crate) fn describe(self, session: &Session) -> String {
        let place = describe_code(session, self.pc);
        if self.is_interrupt { format!("an interrupt at {place}") } else { place }
    }

    /// `$0470 wrote $02 to $4E14 (lives)`.
    pub(crate) fn describe_access(self, access: Access, session: &Session) -> String {
        let (Access { kind, address, data, .. }, by) = (access, self.describe(session));
        let place = match kind {
            Use::Input | Use::Output => format!("port ${:02X}", address & 0xFF),
            _ => describe_data(session, address, kind),
        };
        match kind {
            Use::Write | Use::Output => format!("{by} wrote ${data:02X} to {place}"),
            _ => format!("{by} read ${data:02X} from {place}"),
        }
    }
}

impl Hit {
    fn describe(&self, session: &Session) -> String {
        let number = self.number;
        let news = match self.event {
            Event::Breakpoint => format!("Breakpoint {number}"),
            Event::Access { access, by } => {
                format!("Watchpoint {number}: {}", by.describe_access(access, session))
            }
            Event::Interrupt => format!("Catch {number}: an interrupt"),
            Event::Beam => format!("Catch {number}: the beam"),
        };
        match &self.condition_error {
            Some(error) => format!("{news}, whose condition fails with {error}"),
            None => news,
        }
    }
}

impl StopReason {
    fn describe(&self, session: &Session) -> String {
        match self {
            Self::Hit(hit) => hit.describe(session),
            Self::Assertion(failure) => format!("Wrong: {failure}"),
            Self::Paused => "Paused".into(),
            Self::Interrupted => "Interrupted".into(),
            Self::FrameLimit => "At the frame limit".into(),
            Self::Watchdog { last_kick } => {
                let kick = describe_last_kick(*last_kick, session.symbols());
                format!("The watchdog is about to reset the board: {kick}")
            }
            Self::Verdict { passed: true } => "The program passed".into(),
            Self::Verdict { passed: false } => "The program failed".into(),
            Self::Returned { tstates } => format!("Returned after {tstates} T-states"),
            Self::NoReturn(_) => "The call is abandoned".into(),
            Self::HistoryStart => "History goes back no further".into(),
            Self::Reset => "Reset".into(),
            Self::Loaded => "Loaded".into(),
            Self::Reloaded => "Reloaded".into(),
            Self::TraceFailed => "The trace is abandoned".into(),
            Self::TraceFull(_) => "The trace is full".into(),
        }
    }

    /// What is wrong, if the run could not do as it was told.
    pub(crate) fn error(&self) -> Option<Error> {
        match *self {
            Self::NoReturn(cause) => Some(Error::NoReturn(cause)),
            Self::TraceFull(frames) => Some(Error::TraceFull(frames)),
            _ => None,
        }
    }

    /// Whether it is said in a sentence of its own.
    fn is_long(&self) -> bool {
        match self {
            Self::Hit(hit) => hit.event != Event::Breakpoint,
            other => matches!(other, Self::Watchdog { .. } | Self::Assertion(_)),
        }
    }

    fn is_access(&self) -> bool {
        matches!(self, Self::Hit(Hit { event: Event::Access { .. }, .. }))
    }
}

/// Why the latest run stopped, and how many have.
#[derive(Default)]
pub(crate) struct LastStop {
    pub(crate) reasons: Vec<StopReason>,
    pub(crate) count: u64,
    /// It had to arrive somewhere, and did not.
    pub(crate) fell_short: bool,
}

impl LastStop {
    /// A line that says why the latest run stopped, and where the machine is.
    pub(crate) fn heading(&self, session: &Session) -> String {
        let reasons = &self.reasons;
        let pc = session.machine().pc();
        // A watchpoint names the source line that made the access. The next one would mislead.
        let code = if reasons.iter().any(StopReason::is_access) {
            session.symbols().describe(pc)
        } else {
            describe_code(session, pc)
        };
        let place = format!("at {code}, frame {}", session.machine().frame());
        let why = Vec::from_iter(reasons.iter().map(|reason| reason.describe(session))).join("; ");
        if reasons.is_empty() {
            format!("Stopped {place}")
        } else if reasons.iter().any(StopReason::is_long) {
            format!("{why}. Stopped {place}")
        } else {
            format!("{why}, {place}")
        }
    }
}

/// What the next step is.
pub(crate) fn describe_next_step(session: &Session) -> String {
    let machine = session.machine();
    if machine.takes_interrupt() {
        "(an interrupt comes next)".into()
    } else if machine.is_idle() {
        "(waiting for the next frame)".into()
    } else {
        row(machine, session.symbols(), machine.pc()).to_string()
    }
}
