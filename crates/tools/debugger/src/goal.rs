//! What a run is for, and how near it has come.

use pacboard_machine::{Machine, Time, Use};
use pacboard_session::{CallStack, Session, Step};

use crate::Error;

/// What a run is for. A point can stop it sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// To run on.
    Continue,
    /// The first instruction boundary at or after a time.
    Time(Time),
    /// The same, but past any point.
    Moment(Time),
    /// This many steps.
    Steps(u64),
    /// This many instructions, with any calls and interrupts that they lead to.
    Next(u64),
    /// The end of the innermost call.
    Finish,
    /// The instruction at an address.
    Address(u16),
    /// The start of another source line, this many times.
    Statements(u64),
    /// The same, but over calls and interrupts.
    Over(u64),
    /// The return of the routine at an address, which is run by itself.
    Call(u16),
}

/// A [`Goal`] that is being run towards.
pub(crate) enum Pursuit {
    Forever,
    Time(Time),
    Steps {
        left: u64,
    },
    Next {
        left: u64,
        /// The calls that have been opened since the start.
        stack: CallStack,
        /// The instruction itself has run, and only what it led to is left.
        has_run: bool,
    },
    Finish(Frame),
    Address(u16),
    /// The runner follows the call, which outlives this if a point stops it.
    Call,
    Lines {
        left: u64,
        line: Option<SourceLine>,
        /// Lines in calls that are deeper than this are passed over.
        frame: Option<Frame>,
    },
}

/// The call in which a run began.
pub(crate) struct Frame {
    stack: CallStack,
    depth: usize,
}

#[derive(PartialEq)]
pub(crate) struct SourceLine {
    file: String,
    number: usize,
}

impl Pursuit {
    /// Sets out for `goal` from where `session` is, inside these calls.
    pub(crate) fn of(
        goal: Goal,
        session: &Session,
        open_calls: impl Fn() -> CallStack,
    ) -> Result<Self, Error> {
        let frame = || {
            let stack = open_calls();
            Frame { depth: stack.calls().len(), stack }
        };
        Ok(match goal {
            Goal::Continue => Self::Forever,
            Goal::Time(time) | Goal::Moment(time) => Self::Time(time),
            Goal::Steps(left) => Self::Steps { left },
            Goal::Next(left) => {
                let has_run = session.machine().registers().halt;
                Self::Next { left, stack: CallStack::default(), has_run }
            }
            Goal::Finish => Self::Finish(frame()),
            Goal::Address(address) => Self::Address(address),
            Goal::Call(_) => Self::Call,
            Goal::Statements(left) => Self::lines(session, left, None)?,
            Goal::Over(left) => Self::lines(session, left, Some(frame()))?,
        })
    }

    pub(crate) fn has_an_end(&self) -> bool {
        !matches!(self, Self::Forever)
    }

    /// Whether it has to [`follow`](Self::follow) each step.
    pub(crate) fn goes_by_steps(&self) -> bool {
        !matches!(self, Self::Forever | Self::Time(_))
    }

    fn lines(session: &Session, left: u64, frame: Option<Frame>) -> Result<Self, Error> {
        let sources = session.symbols().sources();
        if sources.files().is_empty() {
            return Err(Error::NoSource);
        }
        let line = sources.around(session.machine().pc());
        let line = line.map(|(file, number)| SourceLine { file: file.name.clone(), number });
        Ok(Self::Lines { left, line, frame })
    }

    /// Follows a step that `session` has just made. Returns whether that reached the goal.
    pub(crate) fn follow(&mut self, step: &Step, session: &Session) -> bool {
        let machine = session.machine();
        match self {
            Self::Forever | Self::Time(_) | Self::Call => false,
            Self::Steps { left } => count_down(left),
            Self::Finish(frame) => {
                let left_unknown_call = frame.stack.follow(step, machine);
                left_unknown_call || frame.stack.calls().len() < frame.depth
            }
            Self::Address(address) => {
                let first = |address| machine.first_mirror(address, Use::Execute);
                first(machine.pc()) == first(*address) && runs_an_instruction(machine)
            }
            Self::Next { left, stack, has_run } => {
                if stack.calls().is_empty() && !step.is_interrupt {
                    let repeats =
                        machine.pc() == step.pc && machine.instruction(step.pc).can_repeat();
                    *has_run = step.is_idle || !repeats;
                }
                stack.follow(step, machine);
                let is_back = stack.calls().is_empty() && !machine.registers().halt;
                if !is_back || !*has_run {
                    return false;
                }
                *has_run = false;
                count_down(left)
            }
            Self::Lines { left, line, frame } => {
                let is_deeper = frame.as_mut().is_some_and(|frame| frame.follow(step, session));
                if is_deeper || !runs_an_instruction(machine) {
                    return false;
                }
                let start = session.symbols().sources().starting_at(machine.pc());
                let here =
                    start.map(|(file, number)| SourceLine { file: file.name.clone(), number });
                if here.is_none() || here == *line {
                    return false;
                }
                *line = here;
                count_down(left)
            }
        }
    }
}

impl Frame {
    /// Follows a step, and moves out to the caller when this call ends. Returns whether the
    /// machine is in a deeper call.
    fn follow(&mut self, step: &Step, session: &Session) -> bool {
        let was_here = self.stack.calls().len() == self.depth;
        self.stack.follow(step, session.machine());
        let depth = self.stack.calls().len();
        if depth < self.depth {
            self.depth = depth;
        } else if was_here && depth == self.depth && is_tail_call_in_c(step, session) {
            self.depth = depth.saturating_sub(1);
        }
        depth > self.depth
    }
}

/// A compiler turns a function's last call into a jump. In assembly, a jump is only a jump.
fn is_tail_call_in_c(step: &Step, session: &Session) -> bool {
    let (symbols, target) = (session.symbols(), session.machine().pc());
    let is_c = symbols.sources().around(step.pc).is_some_and(|(file, _)| file.name.ends_with(".c"));
    is_c && symbols.function(target).is_some_and(|function| {
        *function.addresses.start() == target && !function.addresses.contains(&step.pc)
    })
}

/// Returns whether that was the last.
fn count_down(left: &mut u64) -> bool {
    *left = left.saturating_sub(1);
    *left == 0
}

/// Whether the instruction at PC is what comes next.
fn runs_an_instruction(machine: &Machine) -> bool {
    !machine.is_idle() && !machine.takes_interrupt()
}
