//! What a host may ask. Nothing here changes anything.

use pacboard_ghosts::Turn;
use pacboard_machine::{Roms, Time};
use pacboard_session::{Call, Session, Trail};

use super::Debugger;
use crate::language::{Arguments, evaluate};
use crate::listing::describe_code;
use crate::trace::describe_step;
use crate::{
    Candidate, Dormant, Error, Listing, Patch, Point, StopReason, displays, finding, patches,
};

impl Debugger {
    /// The session.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether `quit` has been given.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// A number that changes whenever the debugger or its machine may have.
    pub fn revision(&self) -> u64 {
        self.revision + self.kept_revision()
    }

    /// Why the latest run stopped. There is no reason if it only reached its goal.
    pub fn stop_reasons(&self) -> &[StopReason] {
        &self.last_stop.reasons
    }

    /// How many times it has stopped.
    pub fn stop_count(&self) -> u64 {
        self.last_stop.count
    }

    /// The breakpoints, watchpoints, log points and catches.
    pub fn points(&self) -> &[Point] {
        self.points.active()
    }

    /// The points that cannot be set in this build of the program.
    pub fn dormant_points(&self) -> &[Dormant] {
        self.points.dormant()
    }

    /// The value of an expression now.
    pub fn evaluate(&self, text: &str) -> Result<i64, Error> {
        Ok(evaluate(text, &self.session, self.runner.elapsed)?)
    }

    /// An address as `break` reads it.
    pub fn address(&self, text: &str) -> Result<u16, Error> {
        Ok(Arguments::new(text).last_address(&self.session)?)
    }

    /// The value of a C expression such as `players[1].x`, as C would write it.
    pub fn show(&self, text: &str) -> Result<String, Error> {
        Ok(displays::show_c(text, &self.session, &self.survey)?)
    }

    /// Each watched expression, and its value now.
    pub fn displays(&self) -> impl Iterator<Item = (&str, String)> {
        self.displays.values(&self.session, &self.survey, self.runner.elapsed)
    }

    /// The addresses at which `pattern` is. It is written as for `find`.
    pub fn find(&self, pattern: &str) -> Result<Vec<u16>, Error> {
        Ok(finding::find(pattern, self.session.machine())?)
    }

    /// The addresses that `search` has left, if a search has been started.
    pub fn candidates(&self) -> Option<&[Candidate]> {
        self.search.as_ref().map(|search| &search.candidates[..])
    }

    /// The patches that are in force, by address.
    pub fn patches(&self) -> Vec<Patch> {
        let mut patches = self.all_patches();
        patches.retain(|patch| patch.status == crate::PatchStatus::InForce);
        patches
    }

    /// Those, and then the ones that are switched off or were made later.
    pub fn all_patches(&self) -> Vec<Patch> {
        self.joined(&self.session.patches())
    }

    /// The chips, with all the patches that are not switched off.
    pub fn patched_roms(&self) -> Result<Box<Roms>, Error> {
        let mut patches = self.session.patches();
        patches.retain(|patch| patch.status != crate::PatchStatus::Off);
        patches::patched_roms(&self.session, &patches)
    }

    /// The listing, from what [`survey`](Self::survey) has learnt so far.
    pub fn listing(&self) -> Listing<'_> {
        self.survey.listing(&self.session)
    }

    /// The latest steps and the open calls. Until [`survey`](Self::survey) has caught up, calls
    /// that are older than a few frames are guessed.
    pub fn trail(&self) -> Trail {
        self.survey.trail(&self.session)
    }

    /// Where the program is, and where each open call came from: an address and a line for each.
    pub(crate) fn call_stack(&self, trail: &Trail) -> Vec<(u16, String)> {
        let line = |words: &str, address| {
            (address, format!("{words} {}", describe_code(&self.session, address)))
        };
        let calls = trail.calls.iter().map(|call| match call {
            Call { is_interrupt: true, .. } => line("interrupting", call.from),
            Call { is_guess: true, .. } => line("perhaps called from", call.from),
            _ => line("called from", call.from),
        });
        [line("in", self.session.machine().pc())].into_iter().chain(calls).collect()
    }

    /// The last `count` steps, oldest first: a time and a line for each.
    pub fn recent(&self, trail: &Trail, count: usize) -> Vec<(u64, String)> {
        let mut lines = Vec::new();
        for step in trail.steps.iter().skip(trail.steps.len().saturating_sub(count)) {
            let Time(tstates) = step.time;
            lines.push((tstates, describe_step(&self.session, step)));
        }
        lines
    }

    /// The call of the chooser that is in progress, as it will turn out, or else the latest.
    pub fn turn(&self) -> Option<Turn> {
        let tracker = self.session.tracker()?;
        tracker.turn_ahead(self.session.machine()).or_else(|| tracker.last_turn().cloned())
    }
}
