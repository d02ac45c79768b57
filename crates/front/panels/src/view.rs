//! What every panel is given: the debugger to look at, and a way to ask for things.

use std::collections::VecDeque;

use pacboard_debugger::{BusStep, Debugger, Point, Profile, Timeline};
use pacboard_ghosts::{Ghost, Turn};
use pacboard_machine::{Machine, Registers, Time};
use pacboard_session::Trail;
use pacboard_symbols::Symbols;

use crate::layout::Named;
use crate::panel::Panel;
use crate::place::Place;
use crate::question::Question;

/// Something that the user has asked for.
pub(crate) enum Request {
    Command(String),
    /// Continue, without waiting for the clock at first.
    Hurry,
    /// Run on to this time, past any point.
    RunTo(Time),
    Pause,
    /// Something was typed that makes no sense, for this reason.
    Complain(String),
    Ask(Question),
    /// Open the editor for a routine at this address.
    EditRoutine(u16),
    Assemble(u16, String),
    DownloadPatch,
    Show(Panel),
    ShowCode(u16),
    /// Go back to the code that was shown before.
    ShowEarlierCode,
    ShowMemory(u16),
    /// The layout with this name or, with none, the user's own.
    Layout(Option<Named>),
}

impl Request {
    pub(crate) fn is_command(&self) -> bool {
        matches!(self, Self::Command(_) | Self::Assemble(..) | Self::Hurry | Self::RunTo(_))
    }
}

/// The machine at one stop, against which changes are marked.
#[derive(PartialEq)]
pub(crate) struct Snapshot {
    pub(crate) time: Time,
    pub(crate) registers: Registers,
    pub(crate) memory: Vec<u8>,
}

impl Snapshot {
    pub(crate) fn of(machine: &Machine) -> Self {
        let memory = (0..=u16::MAX).map(|address| machine.peek(address)).collect();
        Self { time: machine.now(), registers: machine.registers(), memory }
    }
}

/// What takes a replay to find out. Each is worked out when first shown, once for a stop.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) trail: Option<Trail>,
    /// The turn that the chooser is working on, if it is.
    pub(crate) turn: Option<Option<Turn>>,
    pub(crate) profile: Option<Profile>,
    pub(crate) timeline: Option<Timeline>,
    /// The latest steps, each with its instruction.
    pub(crate) bus: Option<Vec<(BusStep, String)>>,
}

/// Whose targets the Screen panel draws.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum OnMaze {
    /// Only those of a turn in which the program has stopped.
    #[default]
    ThisTurn,
    AllGhosts,
    Only(Ghost),
    Nobody,
}

/// While the debugger only searches history, the program stays where it stopped.
pub(crate) fn is_program_running(debugger: &Debugger) -> bool {
    debugger.is_running() && debugger.progress().is_none()
}

pub(crate) struct View<'a> {
    pub(crate) debugger: &'a Debugger,
    /// The stop before this one.
    pub(crate) before: Option<&'a Snapshot>,
    /// The code map and the call stack are still being brought up to date.
    pub(crate) is_surveying: bool,
    pub(crate) findings: &'a mut Findings,
    pub(crate) place: &'a mut Place,
    pub(crate) on_maze: &'a mut OnMaze,
    pub(crate) requests: &'a mut VecDeque<Request>,
}

impl<'a> View<'a> {
    pub(crate) fn machine(&self) -> &'a Machine {
        self.debugger.session().machine()
    }

    pub(crate) fn symbols(&self) -> &'a Symbols {
        self.debugger.session().symbols()
    }

    /// The next instruction, unless the program is running.
    pub(crate) fn stopped_at(&self) -> Option<u16> {
        (!is_program_running(self.debugger)).then(|| self.machine().pc())
    }

    /// The turn in progress as it will come out, if the program has stopped in the chooser.
    pub(crate) fn turn(&mut self) -> Option<Turn> {
        self.stopped_at()?;
        let session = self.debugger.session();
        let find = || session.tracker()?.turn_ahead(session.machine());
        self.findings.turn.get_or_insert_with(find).clone()
    }

    pub(crate) fn ask(&mut self, request: Request) {
        self.requests.push_back(request);
    }

    pub(crate) fn command(&mut self, line: impl Into<String>) {
        self.ask(Request::Command(line.into()));
    }

    /// Gives a command whose answer is in the console, and brings that forward.
    pub(crate) fn query(&mut self, line: String) {
        self.ask(Request::Show(Panel::Console));
        self.command(line);
    }

    pub(crate) fn go_to_time(&mut self, time @ Time(tstates): Time) {
        if time > self.machine().now() {
            self.ask(Request::RunTo(time));
        } else {
            self.command(format!("goto {tstates}"));
        }
    }

    pub(crate) fn points_at(&self, address: u16) -> impl Iterator<Item = &'a Point> + use<'a> {
        self.debugger.points().iter().filter(move |point| point.address() == Some(address))
    }

    pub(crate) fn toggle_breakpoint(&mut self, address: u16) {
        match self.points_at(address).next() {
            Some(point) => self.command(format!("delete {}", point.number)),
            None => self.command(format!("break {}", self.spell(address))),
        }
    }

    /// An address for a command. A label or a source line outlasts a rebuild, so those come first.
    pub(crate) fn spell(&self, address: u16) -> String {
        let label = self.symbols().at(address).map(|symbol| symbol.name.clone());
        let line = self.symbols().sources().starting_at(address);
        let line = line.map(|(file, line)| format!("{}:{line}", file.name));
        let is_right = |text: &String| {
            !text.contains(' ') && self.debugger.address(text).is_ok_and(|read| read == address)
        };
        label.into_iter().chain(line).find(is_right).unwrap_or_else(|| format!("${address:04X}"))
    }
}
