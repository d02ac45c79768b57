//! Saving and loading: slots, the high score and the debugger's work.

use std::time::Duration;

use pacboard_launch::key_of;
use pacboard_session::Session;

use super::Player;
use crate::error::Error;
use crate::output::Frontend;
use crate::run::Verdict;

/// A new high score and the debugger's notebook are written no more often than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

impl<F: Frontend> Player<F> {
    /// Writes the high score and the debugger's notebook now.
    pub fn save_records(&mut self) {
        self.saved_at = self.now();
        self.output.report_once(self.program.save_high_score());
        self.save_notebook();
    }

    pub(super) fn save_notebook(&mut self) {
        self.output.report_once(self.program.save_notebook(&self.run.debugger));
        if self.program.notebook.is_open() || self.is_in_editor {
            self.output.report_once(self.program.save_patches(&self.run.debugger));
        }
        for sha256 in self.run.debugger.take_exported() {
            self.output.report(self.program.bequeath(&key_of(&hex::encode(sha256))));
        }
    }

    /// Gives the debugger all that was kept of its work on this program.
    pub(super) fn open_notebook(&mut self) {
        self.output.report(self.program.open_notebook(&mut self.run.debugger));
        self.offer_patches();
    }

    /// An editor has its own points, but shares the program's patches.
    pub(super) fn offer_patches(&mut self) {
        let offered = self.program.offer_patches(&mut self.run.debugger);
        if matches!(offered, Ok(true)) {
            self.output
                .print("This program's patches are switched off. `patches on` puts them in.");
        }
        self.output.report_once(offered.map(drop));
    }

    /// What a user who leaves now is to be told of their patches.
    pub(super) fn note_on_patches(&mut self) -> Option<String> {
        let note = self.run.debugger.parting_note()?;
        Some(match self.program.save_patches(&self.run.debugger) {
            Ok(()) => "the patches are kept for next time, switched off".into(),
            Err(_) => note,
        })
    }

    pub(super) fn save_records_if_due(&mut self) {
        if self.now() >= self.saved_at + SAVE_INTERVAL {
            self.save_records();
        }
    }

    /// Passes on what the user has yet to be told about the storage.
    pub(super) fn tell_notes(&mut self) {
        let (person, program) = (&mut self.person.records, &mut self.program.records);
        for note in person.notes.drain(..).chain(program.notes.drain(..)) {
            self.output.warn(&note);
        }
    }

    pub(super) fn announce(&mut self, verdict: Verdict) {
        match verdict {
            // A visit has no game of the person's own, so there is nothing to explain.
            Verdict::Helped(_) if self.is_visiting() => {}
            Verdict::Helped(help) => {
                self.output.screen.add(&format!("No high score from here on: {}", help.name()));
            }
            Verdict::Record => match self.program.save_high_score() {
                Ok(()) if self.program.high_score.as_ref().is_some_and(|it| it.is_outdone) => {
                    self.say("Another window has kept a higher score");
                }
                Ok(()) => self.say("High score saved"),
                Err(error) => self.warn(&format!("The high score was not kept: {error}")),
            },
        }
    }

    pub(super) fn save_slot(&mut self, slot: usize) -> Result<(), Error> {
        self.person.slot = slot;
        if self.is_visiting() && self.program.read_slot(slot)?.is_some() {
            return Err(Error::SlotOfOwnGame(slot));
        }
        let written = self.program.write_slot(slot, &self.run.session().state());
        written.map_err(|cause| Error::SlotNotKept { slot, cause: Box::new(cause) })?;
        self.say(&format!("Saved slot {slot}"));
        Ok(())
    }

    /// Returns false if the slot is empty.
    pub(super) fn load_slot(&mut self, slot: usize) -> Result<bool, Error> {
        self.person.slot = slot;
        let Some(state) = self.program.read_slot(slot)? else {
            let has_parent_used = self.program.has_parent_used(slot)?;
            let remark = if has_parent_used { ": each build has its own slots" } else { "" };
            self.say(&format!("Slot {slot} is empty{remark}"));
            return Ok(false);
        };
        self.load_state(&self.program.describe_slot(slot), &state)?;
        self.say(&format!("Loaded slot {slot}"));
        Ok(true)
    }

    /// Plays on from a state file that is called `name`.
    pub fn open_state(&mut self, name: &str, state: &[u8]) -> Result<(), Error> {
        self.load_state(name, state)?;
        self.say(&format!("Loaded {name}"));
        Ok(())
    }

    /// A state of the person's own program ends a visit.
    fn load_state(&mut self, name: &str, state: &[u8]) -> Result<(), Error> {
        let owner = Session::program_of_state(state).map(|sha256| key_of(&sha256));
        if owner.as_ref() == Some(&self.own_program().key) {
            self.come_back();
        }
        self.run.load_state(name, state)
    }
}
