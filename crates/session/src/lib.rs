//! Supported. One run of a machine from power-on: its inputs, its past, and who is watching it.
//!
//! A machine is deterministic, so a [`Setup`] and a [`Journal`] of what was done to it are the
//! whole of a run. That is what a replay file holds. Going back in time restores a snapshot and
//! plays the journal forward again.

mod console;
mod history;
mod journal;
mod lint;
mod lookahead;
mod playhead;
mod replay_file;
mod reset;
mod setup;
mod state_file;
mod trail;

use std::collections::VecDeque;
use std::sync::Arc;

use pacboard_ghosts::{Decision, Ghost, Tracker, Traps, Unfit};
use pacboard_machine::{Access, Buttons, Machine, Marks, Stop, Time, WatchdogReset};
use pacboard_symbols::Symbols;

pub use console::Transcript;
pub use history::HISTORY_MINUTES;
use history::History;
pub use journal::{Edit, Journal};
pub use lint::Finding;
use lint::Lint;
pub use lookahead::Lookahead;
use playhead::Playhead;
pub use replay_file::{Replay, parse_buttons};
pub use reset::{describe_last_kick, describe_reset};
pub use setup::{Program, Settings, Setup};
pub use trail::{Call, CallStack, Step, Trail};

/// How many of the latest ghost decisions are kept.
const DECISIONS: usize = 256;

/// A file or an option could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("{path}, line {line}: {cause}")]
    Syntax { path: String, line: usize, cause: String },
    #[error("cannot load {path}: {cause}")]
    Refused { path: String, cause: String },
}

/// Something that happened during a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A frame was completed.
    Frame,
    /// The watchdog reset the board.
    Watchdog(WatchdogReset),
    /// A ghost chose an exit.
    Decision(Decision),
    /// The program printed a byte.
    Console(u8),
    /// The program passed or failed its own test.
    Verdict(bool),
    /// The program did something that a real board may not forgive.
    Lint(Finding),
}

/// Whoever is running a session.
pub trait Host {
    /// Hears of something, as it happens.
    fn notice(&mut self, _notice: &Notice, _session: &Session) {}

    /// Whether a long run should be cut short.
    fn interrupted(&self) -> bool {
        false
    }
}

impl Host for () {}

/// A machine, and all that goes with running it.
#[derive(Clone)]
pub struct Session {
    setup: Arc<Setup>,
    symbols: Arc<Symbols>,
    playhead: Playhead,
    history: Option<History>,
    tracker: Option<Tracker>,
    /// Newest first, each with the time at which it ended.
    decisions: VecDeque<(Time, Decision)>,
    console: bool,
    lint: Option<Box<Lint>>,
    /// The caller's own marks, and those together with everyone else's.
    own_marks: Option<Arc<Marks>>,
    marks: Option<Arc<Marks>>,
    accesses: Vec<Access>,
    accessor: u16,
    verdict: Option<bool>,
}

impl Session {
    /// A session at power-on. It keeps no history and watches nothing until it is asked to.
    pub fn new(setup: Setup, symbols: Arc<Symbols>) -> Result<Self, Error> {
        let traps = Traps::new(setup.settings.practice, &symbols)?;
        let mut session = Self {
            playhead: Playhead::new(setup.power_on(), traps),
            setup: Arc::new(setup),
            symbols,
            history: None,
            tracker: None,
            decisions: VecDeque::new(),
            console: false,
            lint: None,
            own_marks: None,
            marks: None,
            accesses: Vec::new(),
            accessor: 0,
            verdict: None,
        };
        session.gather_marks();
        Ok(session)
    }

    /// Starts again from power-on with another build of the program, and watches it as before.
    pub fn restart(&mut self, setup: Setup, symbols: Arc<Symbols>) -> Result<(), Error> {
        let old = std::mem::replace(self, Self::new(setup, symbols)?);
        self.console = old.console;
        self.tracker = old.tracker.and_then(|_| Tracker::new(&self.symbols).ok());
        self.own_marks = old.own_marks;
        self.gather_marks();
        if old.lint.is_some() {
            self.watch_for_lint();
        }
        if old.history.is_some() {
            self.keep_history();
        }
        Ok(())
    }

    /// Reports each ghost's decisions from now on.
    pub fn watch_ghosts(&mut self) -> Result<(), Unfit> {
        if self.tracker.is_none() {
            self.tracker = Some(Tracker::new(&self.symbols)?);
            self.gather_marks();
        }
        Ok(())
    }

    /// Reports what the program prints, and its verdict, from now on.
    pub fn watch_console(&mut self) {
        self.console = true;
        self.gather_marks();
    }

    /// Reports what might not work on a real board, from now on.
    pub fn watch_for_lint(&mut self) {
        self.lint =
            (!self.machine().is_bare_cpu()).then(|| Box::new(Lint::new(self.now() > Time(0))));
        self.gather_marks();
    }

    /// Sets the marks at which [`advance`](Self::advance) is to return.
    pub fn set_marks(&mut self, marks: Option<Marks>) {
        self.own_marks = marks.map(Arc::new);
        self.gather_marks();
    }

    fn gather_marks(&mut self) {
        let (machine, traps) = (&self.playhead.machine, &self.playhead.traps);
        if self.own_marks.is_none()
            && traps.is_empty()
            && self.tracker.is_none()
            && !self.console
            && self.lint.is_none()
        {
            self.marks = None;
            return;
        }
        let mut marks = self.own_marks.as_deref().cloned().unwrap_or_default();
        traps.mark(&mut marks);
        self.tracker.iter().for_each(|tracker| tracker.mark(&mut marks));
        self.lint.iter().for_each(|_| Lint::mark(&mut marks));
        if self.console {
            console::mark(machine, &mut marks);
        }
        self.marks = Some(Arc::new(marks));
    }

    /// Runs to `deadline`, unless the host interrupts.
    pub fn run_until(&mut self, deadline: Time, host: &mut dyn Host) {
        while self.now() < deadline && !host.interrupted() {
            if let Stop::Watchdog(reset) = self.advance(deadline, host) {
                host.notice(&Notice::Watchdog(reset), self);
            }
        }
    }

    /// Runs towards `deadline`, as far as the next mark or frame boundary at most. A watchdog
    /// reset is returned, and not reported to the host.
    pub fn advance(&mut self, deadline: Time, host: &mut dyn Host) -> Stop {
        let frame = self.machine().frame();
        let stop = self.playhead.run(deadline, self.marks.as_deref(), &mut self.accesses);
        let machine = &self.playhead.machine;
        let new_frame = machine.frame() != frame;

        self.accessor = machine.last_instruction();

        let mut notices = Vec::new();
        if stop == Stop::Before
            && let Some(decision) =
                self.tracker.as_mut().and_then(|tracker| tracker.observe(machine))
        {
            self.decisions.truncate(DECISIONS - 1);
            self.decisions.push_front((machine.now(), decision.clone()));
            notices.push(Notice::Decision(decision));
        }
        if self.console {
            notices
                .extend(self.accesses.iter().filter_map(|access| console::notice(machine, access)));
        }
        self.verdict = notices.iter().find_map(|notice| {
            if let Notice::Verdict(passed) = notice { Some(*passed) } else { None }
        });
        if let Some(lint) = &mut self.lint {
            notices.extend(
                lint.observe(machine, stop, &self.accesses, new_frame)
                    .into_iter()
                    .map(Notice::Lint),
            );
        }
        notices.extend(new_frame.then_some(Notice::Frame));
        notices.iter().for_each(|notice| host.notice(notice, self));

        if matches!(stop, Stop::Watchdog(_)) {
            self.tracker.iter_mut().for_each(Tracker::clear);
        }
        self.playhead.follow_journal();
        if new_frame {
            self.record_history();
        }
        stop
    }

    /// The machine has been moved to another time.
    fn forget_last_advance(&mut self) {
        self.accesses.clear();
        self.verdict = None;
        self.lint.iter_mut().for_each(|lint| lint.forget_interrupt());
    }

    /// The marked accesses of the instruction that ended the last [`advance`](Self::advance).
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// The address of that instruction.
    pub fn accessor(&self) -> u16 {
        self.accessor
    }

    /// The verdict, if that instruction gave one.
    pub fn verdict(&self) -> Option<bool> {
        self.verdict
    }

    /// Holds these buttons from this frame on, or from the next if this one has begun. That
    /// replaces whatever the journal had in store.
    pub fn hold(&mut self, buttons: Buttons) {
        self.playhead.hold(buttons);
    }

    /// Whether the journal has buttons or edits in store for later.
    pub fn has_inputs_ahead(&self) -> bool {
        !self.playhead.journal.is_over_by(self.now())
    }

    /// Changes the machine, and forgets any later edits.
    pub fn edit(&mut self, edit: Edit) {
        self.playhead.edit(edit);
        if edit == Edit::Reset {
            self.forget_last_advance();
        }
    }

    /// See [`Machine::finish_reset`].
    pub fn finish_reset(&mut self) {
        self.playhead.machine.finish_reset();
    }

    /// Whether no instruction of this frame has run.
    pub fn is_at_frame_start(&self) -> bool {
        self.playhead.at_frame_start
    }

    /// Takes the future from `journal`.
    pub fn play(&mut self, journal: &Journal) {
        self.playhead.splice(journal);
    }

    /// Forgets the future.
    pub fn forget_future(&mut self) {
        self.playhead.forget_future();
    }

    /// The run so far, as a replay.
    pub fn replay(&self) -> Replay {
        Replay::of(&self.setup, self.playhead.past())
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.playhead.machine
    }

    /// The time since power-on.
    pub fn now(&self) -> Time {
        self.machine().now()
    }

    /// What is being run, and how.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Replaces the symbols by which things are described. What is watched stays as it is.
    pub fn set_symbols(&mut self, symbols: Arc<Symbols>) {
        self.symbols = symbols;
    }

    /// The program's symbols.
    pub fn symbols(&self) -> &Arc<Symbols> {
        &self.symbols
    }

    /// The latest ghost decisions, newest first.
    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().map(|(_, decision)| decision)
    }

    /// What follows the chooser, if the ghosts are being watched.
    pub fn tracker(&self) -> Option<&Tracker> {
        self.tracker.as_ref()
    }

    /// Who is in the middle of a decision.
    pub fn deciding(&self) -> Option<Ghost> {
        self.tracker.as_ref()?.deciding()
    }

    /// Who is in the middle of a decision, or at its last instruction.
    pub fn decider(&self) -> Option<Ghost> {
        let ending = self.decisions.front().filter(|(end, _)| *end == self.now());
        self.deciding().or(ending.map(|(_, decision)| decision.ghost))
    }

    /// A copy with no history and no lint, which can run on without touching this one.
    pub fn fork(&self) -> Self {
        self.fork_from(self.playhead.clone(), self.tracker.clone())
    }

    fn fork_from(&self, playhead: Playhead, tracker: Option<Tracker>) -> Self {
        let mut fork = Self {
            setup: self.setup.clone(),
            symbols: self.symbols.clone(),
            playhead,
            history: None,
            tracker,
            decisions: VecDeque::new(),
            console: self.console,
            lint: None,
            own_marks: self.own_marks.clone(),
            marks: self.marks.clone(),
            accesses: Vec::new(),
            accessor: 0,
            verdict: None,
        };
        if self.lint.is_some() {
            // Its marks would stop the fork at every write.
            fork.gather_marks();
        }
        fork
    }
}
