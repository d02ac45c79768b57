//! The [`Debugger`], which holds the parts and keeps them in step. No part knows of it.
//!
//! This file sets it up and changes its program. `control` runs and stops it, and `questions` has
//! what a host may ask.

mod control;
mod editing;
mod hooking;
mod questions;

use std::sync::Arc;

use pacboard_files::Gate;
use pacboard_machine::Time;
use pacboard_session::{Journal, PatchStatus, Session, Setup};
use pacboard_symbols::{Notes, Symbols};

pub(crate) use control::clean;
pub use editing::Back;

use crate::anchors::anchor_all;
use crate::displays::Displays;
use crate::finding::RamSearch;
use crate::jobs::OpenJob;
use crate::notes::{self, Notebook};
use crate::output::Output;
use crate::points::Points;
use crate::running::Runner;
use crate::stop::LastStop;
use crate::survey::Survey;
use crate::trace::Trace;
use crate::workshop::Workshop;
use crate::{Checks, Error, Kept, Line, kept, patches};

/// A session under the user's control.
pub struct Debugger {
    pub(crate) session: Session,
    pub(crate) files: Files,

    // What the user has set up.
    pub(crate) points: Points,
    pub(crate) displays: Displays,
    notebook: Notebook,
    /// See [`Kept::set_aside`].
    pub(crate) set_aside: Vec<String>,
    pub(crate) search: Option<RamSearch>,
    pub(crate) workshop: Workshop,

    // What is going on.
    pub(crate) runner: Runner,
    job: Option<OpenJob>,
    pub(crate) survey: Survey,

    // What a host reads.
    last_stop: LastStop,
    pub(crate) output: Output,
    revision: u64,
    restart_count: u64,
    stops_quietly: bool,
    has_run_failed: bool,
    pub(crate) is_finished: bool,
}

/// What the commands that use files need from the host.
#[derive(Default)]
pub(crate) struct Files {
    pub(crate) gate: Gate,
    pub(crate) made_up_chips: Vec<pacboard_roms::Art>,
    /// The inputs file, which goes on after a state is loaded.
    pub(crate) inputs: Journal,
    /// The hashes of the programs that have been exported, until the host takes them.
    pub(crate) exported: Vec<[u8; 32]>,
    pub(crate) saved_patches: patches::Saved,
    /// What `export` has made, if the host has no folders, until the host takes it.
    pub(crate) downloads: Option<Vec<Download>>,
}

/// An export, for a host that has no folders.
pub struct Download {
    /// The MAME set whose file names are used.
    pub set: &'static str,
    /// Each file's name and contents.
    pub chips: Vec<(&'static str, Vec<u8>)>,
}

impl Debugger {
    /// Takes over a session, which stays stopped. No run goes past frame `limit` unasked.
    pub fn new(mut session: Session, limit: Option<u64>) -> Self {
        session.keep_history();
        // A program without the ghosts' symbols is debugged just the same.
        let _ = session.watch_ghosts();
        let mut debugger = Self {
            files: Files::default(),
            points: Points::default(),
            displays: Displays::default(),
            notebook: Notebook::new(session.symbols()),
            set_aside: Vec::new(),
            search: None,
            workshop: Workshop::default(),
            runner: Runner::new(&session, limit.map(Time::of_frame)),
            job: None,
            survey: Survey::default(),
            last_stop: LastStop::default(),
            output: Output::default(),
            revision: 0,
            restart_count: 0,
            stops_quietly: false,
            has_run_failed: false,
            is_finished: false,
            session,
        };
        debugger.read_checks();
        debugger
    }

    fn read_checks(&mut self) {
        self.points.checks = Checks::of(self.session.symbols());
        self.points.disarm();
        for warning in self.points.checks.warnings() {
            self.output.note(warning.clone());
        }
    }

    /// Says which chips only stand in for those of a known set, so that `export` leaves them out.
    pub fn set_made_up_chips(&mut self, chips: Vec<pacboard_roms::Art>) {
        self.files.made_up_chips = chips;
    }

    /// Sets the gate through which every file is written.
    pub fn set_gate(&mut self, gate: Gate) {
        self.files.gate = gate;
    }

    /// Sets the inputs that go on after `load`, from the state's time.
    pub fn set_inputs(&mut self, inputs: Journal) {
        self.files.inputs = inputs;
    }

    /// The session, for playing it outside the debugger.
    pub fn session_mut(&mut self) -> &mut Session {
        self.revision += 1;
        &mut self.session
    }

    /// Something has changed outside a command.
    pub(crate) fn count_change(&mut self) {
        self.revision += 1;
    }

    /// Gives the session back, and completes any trace.
    pub fn into_session(mut self) -> Result<Session, Error> {
        self.close_trace()?;
        Ok(self.session)
    }

    /// The output since the last call.
    pub fn take_output(&mut self) -> Vec<Line> {
        self.output.take()
    }

    /// The output that has not been taken or looked at yet. It stays to be taken.
    pub fn look_at_output(&mut self) -> &[Line] {
        self.output.look()
    }

    /// The SHA-256 of each program that `export` has written since the last call.
    pub fn take_exported(&mut self) -> Vec<[u8; 32]> {
        std::mem::take(&mut self.files.exported)
    }

    /// Makes `export` leave its chips for [`take_downloads`](Self::take_downloads).
    pub fn export_as_downloads(&mut self) {
        self.files.downloads.get_or_insert_default();
    }

    /// Whether it does.
    pub fn exports_as_downloads(&self) -> bool {
        self.files.downloads.is_some()
    }

    /// What it has left since the last call.
    pub fn take_downloads(&mut self) -> Vec<Download> {
        self.files.downloads.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn close_trace(&mut self) -> Result<(), Error> {
        Ok(self.runner.trace.take().map_or(Ok(()), Trace::finish)?)
    }

    /// Starts again from power-on with another build of the program. A point on a symbol or a
    /// source line follows it, and any other stays where it is. [`Kept::carried_to`] places the notes.
    pub fn rebuilt(&mut self, setup: Setup, symbols: Arc<Symbols>) -> Result<(), Error> {
        let is_same = setup.program.sha256() == self.session.setup().program.sha256();
        let before = self.kept();
        let has_same_code =
            setup.program.code_sha256() == self.session.setup().program.code_sha256();
        let mut left_behind = if is_same { Vec::new() } else { self.session.own_patches() };
        left_behind.retain(|byte| !has_same_code || byte.place.space.is_art());
        let left_behind = (!left_behind.is_empty()).then(|| self.counted(&left_behind));
        self.session.restart(setup, symbols)?;
        self.restart_count += 1;
        let after = if has_same_code { before.clone() } else { before.carried_to(&self.session) };
        if let Some(remark) = after.remark_on_set_aside(&before) {
            self.output.note(remark);
        }
        self.set_aside = after.set_aside;
        self.follow_new_build(&notes::from_lines(&after.notes));
        if let Some(patches) = left_behind {
            self.output.note(format!("This build runs without the last one's {patches}."));
        }
        if has_same_code {
            self.survey = self.survey.restarted();
        } else {
            self.survey = Survey::default();
            let draft = self.workshop.draft.take();
            self.workshop = Workshop::default();
            self.workshop.draft = draft;
        }
        self.search = None;
        self.job = None;
        if self.runner.pursuit.take_if(|pursuit| pursuit.goes_by_steps()).is_some() {
            self.runner.must_arrive_since = None;
        }
        self.after_jump();
        if self.is_running() {
            self.runner.start_afresh();
        } else {
            self.stop(vec![crate::StopReason::Reloaded]);
        }
        Ok(())
    }

    /// Replaces the symbols of the same program. Only points on lines move, and nothing is lost.
    pub fn set_symbols(&mut self, symbols: Arc<Symbols>) {
        let own_notes = self.own_notes();
        self.session.set_symbols(symbols);
        self.follow_new_symbols(&own_notes);
        self.points.look_up_lines_again(&self.session);
    }

    /// The session has another build's symbols, so the points may be elsewhere.
    pub(crate) fn follow_new_build(&mut self, own_notes: &Notes) {
        self.follow_new_symbols(own_notes);
        self.points.look_up_again(&self.session);
        for point in self.points.dormant() {
            self.output.note(point.describe());
        }
    }

    /// Adds `own_notes` to the symbols that the session has just been given.
    fn follow_new_symbols(&mut self, own_notes: &Notes) {
        self.notebook = Notebook::new(self.session.symbols());
        self.change_notes(|all| notes::add_all(all, own_notes));
        self.read_checks();
    }

    pub(crate) fn own_notes(&self) -> Notes {
        self.notebook.own(self.session.symbols())
    }

    pub(crate) fn change_notes(&mut self, change: impl FnOnce(&mut Notes)) {
        notes::change(&mut self.session, change);
        // The names may be all that the ghosts or a dormant point were waiting for.
        let _ = self.session.watch_ghosts();
        self.points.follow_names(&self.session);
        self.displays.look_up_again(self.session.symbols());
        self.survey.forget_listing();
    }

    /// The points, watched expressions and notes.
    pub fn kept(&self) -> Kept {
        let commands = kept::commands(&self.points, &self.displays);
        let notes = notes::to_lines(&self.own_notes());
        let anchored = anchor_all(&notes, &self.session);
        Kept { commands, notes, anchored, set_aside: self.set_aside.clone() }
    }

    /// A number that changes whenever [`kept`](Self::kept) may have.
    pub fn kept_revision(&self) -> u64 {
        // A change of notes counts as one of the points, which it may wake.
        self.points.revision() + self.displays.revision()
    }

    /// Adds what was kept, unless it is here already. A point that no longer works is dormant.
    pub fn restore(&mut self, kept: &Kept) {
        let mut restored = notes::from_lines(&kept.notes);
        notes::add_all(&mut restored, &self.own_notes());
        self.change_notes(|all| notes::add_all(all, &restored));
        self.set_aside.extend_from_slice(&kept.set_aside);
        self.set_aside.sort();
        self.set_aside.dedup();
        let Self { points, displays, session, output, .. } = self;
        kept::restore(&kept.commands, points, displays, session, output);
    }

    /// Removes the points, watched expressions and notes, to make way for a newer copy of them.
    pub fn forget_kept(&mut self) {
        self.points.clear();
        self.displays.clear();
        self.set_aside.clear();
        let given = self.notebook.given.clone();
        self.change_notes(|all| *all = given);
    }

    /// A state or a replay of this run is written, and so holds the patches that are in force.
    pub fn run_is_saved(&mut self) {
        let mut patches = self.session.patches();
        patches.retain(|patch| patch.status == PatchStatus::InForce);
        self.files.saved_patches.add(&patches);
    }

    /// What to tell a user who leaves now, if that loses patches.
    pub fn parting_note(&self) -> Option<String> {
        let lost = self.files.saved_patches.lacks(&self.session);
        let patches = self.counted(&lost);
        let advice = "`export DIR` writes the patched chips, and `save FILE` a state";
        (!lost.is_empty()).then(|| format!("leaving {patches} that no file holds. {advice}"))
    }

    /// Removes all the points, and numbers the next one 1.
    pub fn clear_points(&mut self) {
        self.points.clear();
    }
}
