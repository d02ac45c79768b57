//! One run of a machine from power-on: its inputs, its past, and who is watching it.
//!
//! A machine is deterministic, so a [`Setup`] and a [`Journal`] of what was done to it are the
//! whole of a run. That is what a replay file holds. Going back in time restores a snapshot and
//! plays the journal forward again.

mod button_names;
mod cpm;
mod error;
mod history;
mod journal;
mod lookahead;
mod notice;
mod patches;
mod playhead;
mod probe;
mod replay_file;
mod reset;
mod setup;
mod state_file;
mod trail;
mod transcript;
mod watchers;

use std::sync::Arc;

use pacboard_ghosts::{Decision, Ghost, Tracker, Traps, Unfit};
use pacboard_machine::{Access, Buttons, Machine, Marks, Stop, Time, Timing, Use};
use pacboard_symbols::{SourceFile, Symbols};

pub use button_names::{ButtonsError, parse_buttons};
pub use error::{Error, LineError, Refusal};
use history::History;
pub use journal::{Edit, Journal};
pub use lookahead::Lookahead;
pub use notice::{Host, Notice};
use patches::Patches;
pub use patches::{PatchStatus, PatchedByte};
use playhead::Playhead;
pub use probe::Probe;
pub use replay_file::Replay;
pub use reset::{describe_last_kick, describe_reset};
pub use setup::{Program, Settings, Setup};
pub use state_file::Editions;
pub use trail::*;
pub use transcript::Transcript;
use watchers::{Advance, Console, Coverage, Ghosts, HiddenSprites, Jump, Lint, Watchers};
pub use watchers::{Allowance, Crash, Finding, NotAnAllowance};

/// A machine, and all that goes with running it.
#[derive(Clone)]
pub struct Session {
    setup: Arc<Setup>,
    symbols: Arc<Symbols>,
    playhead: Playhead,
    history: Option<History>,
    patches: Patches,
    /// The edits of the inputs file that is played.
    played_edits: Arc<[(Time, Edit)]>,
    watchers: Watchers,
    editions: Option<Arc<dyn Editions>>,
    /// The marks that the caller has set.
    own_marks: Option<Arc<Marks>>,
    /// Those, together with the traps' and the watchers'.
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
            patches: Patches::default(),
            played_edits: Arc::default(),
            watchers: Watchers::default(),
            editions: None,
            own_marks: None,
            marks: None,
            accesses: Vec::new(),
            accessor: 0,
            verdict: None,
        };
        session.gather_marks();
        Ok(session)
    }

    /// Starts again from power-on and watches it as before. A build with other code does not
    /// get this one's patches.
    pub fn restart(&mut self, setup: Setup, symbols: Arc<Symbols>) -> Result<(), Error> {
        let old = std::mem::replace(self, Self::new(setup, symbols)?);
        self.watchers = old.watchers.restarted(self);
        self.editions = old.editions;
        self.own_marks = old.own_marks;
        self.patches = old.patches;
        self.patches.change_program(&old.setup.program, &self.setup.program);
        self.patch_new_run();
        self.gather_marks();
        if old.history.is_some() {
            self.keep_history();
        }
        Ok(())
    }

    /// Reports each ghost's decisions from now on.
    pub fn watch_ghosts(&mut self) -> Result<(), Unfit> {
        if self.watchers.ghosts.is_none() {
            self.watchers.ghosts = Some(Ghosts::new(&self.symbols)?);
            self.gather_marks();
        }
        Ok(())
    }

    /// Reports what the program prints, its verdict, and a CP/M program's crash, from now on.
    pub fn watch_console(&mut self) {
        self.watchers.console = Some(Console::new(&self.setup.program));
        self.gather_marks();
    }

    /// Reports what might not work on a real board and is not `allowed`, from now on.
    pub fn watch_for_lint(&mut self, allowed: &[Allowance]) {
        self.watchers.lint = Lint::new(self.machine(), allowed);
        self.gather_marks();
    }

    /// Notes which lines of source run, from now on.
    pub fn watch_coverage(&mut self) {
        self.watchers.coverage = Some(Coverage::new(&self.symbols));
        self.gather_marks();
    }

    /// Those lines as an lcov tracefile, if they are being noted.
    pub fn lcov(&self, path_of: &dyn Fn(&SourceFile) -> String) -> Option<String> {
        Some(self.watchers.coverage.as_ref()?.lcov(&self.symbols, path_of))
    }

    /// Reports the first sprite that the program shows and the board does not draw.
    pub fn watch_for_hidden_sprites(&mut self) {
        self.watchers.hidden_sprites = Some(HiddenSprites::default());
    }

    /// Sets the marks at which [`advance`](Self::advance) is to return.
    pub fn set_marks(&mut self, marks: Option<Marks>) {
        if self.own_marks.is_some() || marks.is_some() {
            self.own_marks = marks.map(Arc::new);
            self.gather_marks();
        }
    }

    fn gather_marks(&mut self) {
        let Playhead { machine, traps, .. } = &self.playhead;
        let is_watched = self.watchers.each().any(|watcher| watcher.has_marks());
        if self.own_marks.is_none() && traps.is_empty() && !is_watched {
            self.marks = None;
            return;
        }
        let mut marks = self.own_marks.as_deref().cloned().unwrap_or_default();
        traps.mark(&mut marks);
        for watcher in self.watchers.each() {
            watcher.mark(machine, &mut marks);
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
        let is_new_frame = machine.frame() != frame;
        self.accessor = machine.last_instruction();

        let (symbols, accesses) = (&*self.symbols, &self.accesses);
        let advance = Advance { machine, symbols, stop, accesses, is_new_frame };
        let mut notices = Vec::new();
        for watcher in self.watchers.each() {
            watcher.observe(&advance, &mut notices);
        }
        if is_new_frame {
            notices.push(Notice::Frame);
        }
        self.verdict = notices.iter().find_map(|notice| match notice {
            Notice::Verdict(passed) => Some(*passed),
            _ => None,
        });
        for notice in &notices {
            host.notice(notice, self);
        }

        self.announce_due_edits();
        self.playhead.follow_journal();
        if is_new_frame {
            self.record_history();
            if self.watchers.coverage.as_mut().is_some_and(Coverage::take_news) {
                self.gather_marks();
            }
        }
        stop
    }

    fn announce_due_edits(&mut self) {
        let Some(ghosts) = &mut self.watchers.ghosts else { return };
        let ahead = self.playhead.journal.edits.iter().skip(self.playhead.edits_made);
        for (_, edit) in ahead.take_while(|(time, _)| *time <= self.playhead.machine.now()) {
            ghosts.before_edit(edit, &self.playhead);
        }
    }

    /// Forgets the last advance, because the machine is no longer where that left it.
    fn jumped(&mut self, jump: Jump) {
        self.accesses.clear();
        self.verdict = None;
        for watcher in self.watchers.each() {
            watcher.jumped(jump, &self.playhead.machine);
        }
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
        self.change_future(|playhead| playhead.hold(buttons));
    }

    /// If `change` drops later edits, any patches among them are put in now.
    fn change_future(&mut self, change: impl FnOnce(&mut Playhead)) {
        let edits_ahead = self.playhead.edits_ahead();
        change(&mut self.playhead);
        if self.playhead.edits_ahead() < edits_ahead {
            self.put_patches_in();
        }
    }

    /// Whether the journal has buttons or edits in store for later.
    pub fn has_inputs_ahead(&self) -> bool {
        !self.playhead.journal.is_over_by(self.now())
    }

    /// Changes the machine, and forgets any later edits but an inputs file's, which go on with its
    /// buttons. A poke to ROM patches the chip that answers there now.
    pub fn edit(&mut self, mut edit: Edit) {
        if let Some(ghosts) = &mut self.watchers.ghosts {
            ghosts.before_edit(&edit, &self.playhead);
        }
        if edit != Edit::Pause {
            let played = self.played_edits.clone();
            self.change_future(|playhead| playhead.forget_later_edits_but(&played));
        }
        if let Edit::Poke(address, data) = edit
            && let Some((place, data)) = self.machine().patch_for(address, data, Use::Read)
        {
            edit = Edit::Patch(place, data);
        }
        if let Edit::Patch(place, data) = edit {
            self.patches.add(place, data);
            self.overrule_later_patches();
        }
        self.playhead.insert(edit);
        if edit == Edit::Reset {
            self.jumped(Jump::Reset);
        }
    }

    /// The edits that have been made so far, each with its time.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = (Time, Edit)> {
        self.playhead.journal.edits[..self.playhead.edits_made].iter().copied()
    }

    /// Each address that is frozen now, with its byte.
    pub fn frozen(&self) -> impl Iterator<Item = (u16, u8)> {
        self.playhead.frozen.0.iter().map(|(&address, &data)| (address, data))
    }

    /// See [`Machine::finish_reset`].
    pub fn finish_reset(&mut self) {
        self.playhead.machine.finish_reset();
    }

    /// Whether no instruction of this frame has run.
    pub fn is_at_frame_start(&self) -> bool {
        self.playhead.at_frame_start
    }

    /// Takes the future from `journal`. At power-on, it also takes the timing that an old one needs.
    pub fn play(&mut self, journal: &Journal) {
        self.played_edits = journal.edits[..].into();
        if journal.needs_first_timing && self.now() == Time(0) {
            Arc::make_mut(&mut self.setup).settings.timing = Timing::First;
            self.playhead.machine = self.setup.power_on();
            self.playhead.edits_made = 0;
            self.playhead.frozen = Default::default();
            self.playhead.follow_journal();
            if self.history.take().is_some() {
                self.keep_history();
            }
        }
        self.playhead.splice(journal);
        self.overrule_later_patches();
        self.put_patches_in();
    }

    /// Forgets the future.
    pub fn forget_future(&mut self) {
        self.change_future(Playhead::forget_future);
    }

    /// The run so far, as a replay.
    pub fn replay(&self) -> Replay {
        Replay::of(&self.setup, self.playhead.past())
    }

    /// The run so far, and the buttons and edits that are still in store, as a replay.
    pub fn replay_with_future(&self) -> Replay {
        Replay::of(&self.setup, Journal::clone(&self.playhead.journal))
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

    /// Replaces the symbols by which things are described and the ghosts are followed. Practice
    /// traps stay where they are, as the past was run with them.
    pub fn set_symbols(&mut self, symbols: Arc<Symbols>) {
        self.symbols = symbols;
        if let Some(coverage) = &mut self.watchers.coverage {
            coverage.follow(&self.symbols);
            self.gather_marks();
        }
        if let Some(ghosts) = &mut self.watchers.ghosts
            && ghosts.tracker.undecided_ghost().is_none()
            && let Ok(tracker) = Tracker::new(&self.symbols)
        {
            ghosts.tracker = tracker;
            self.gather_marks();
        }
    }

    /// The program's symbols.
    pub fn symbols(&self) -> &Arc<Symbols> {
        &self.symbols
    }

    /// The latest ghost decisions, newest first.
    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        let decisions = self.watchers.ghosts.iter().flat_map(|ghosts| &ghosts.decisions);
        decisions.map(|(_, decision)| decision)
    }

    /// What follows the chooser, if the ghosts are being watched.
    pub fn tracker(&self) -> Option<&Tracker> {
        self.watchers.ghosts.as_ref().map(|ghosts| &ghosts.tracker)
    }

    /// The ghost whose decision is being made, up to and including its last instruction.
    pub fn ghost_in_chooser(&self) -> Option<Ghost> {
        let latest = self.watchers.ghosts.as_ref()?.decisions.front();
        let ending = latest.filter(|(end, _)| *end == self.now());
        self.tracker()?.undecided_ghost().or(ending.map(|(_, decision)| decision.ghost))
    }

    /// A copy with no history and no lint, which can run on without touching this one.
    pub fn fork(&self) -> Self {
        self.fork_from(self.playhead.clone(), self.tracker().cloned())
    }

    /// A [fork](Self::fork) that watches nothing, and so runs at the machine's full speed.
    pub fn fork_unwatched(&self) -> Self {
        let mut fork = Self { watchers: Watchers::default(), own_marks: None, ..self.fork() };
        fork.gather_marks();
        fork
    }

    fn fork_from(&self, playhead: Playhead, tracker: Option<Tracker>) -> Self {
        let mut fork = Self {
            setup: self.setup.clone(),
            symbols: self.symbols.clone(),
            playhead,
            history: None,
            patches: Patches::default(),
            played_edits: Arc::default(),
            watchers: self.watchers.forked(tracker),
            editions: self.editions.clone(),
            own_marks: self.own_marks.clone(),
            marks: self.marks.clone(),
            accesses: Vec::new(),
            accessor: 0,
            verdict: None,
        };
        if self.watchers.lint.is_some() || self.watchers.coverage.is_some() {
            // Their marks would stop the fork at every write or line.
            fork.gather_marks();
        }
        fork
    }
}
