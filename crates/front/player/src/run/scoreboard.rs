//! The high score in a game's RAM: putting the kept one there, and seeing it change.
//!
//! It is put there as pokes in the journal. So a replay or a state holds it, and plays the same on
//! any computer.

use pacboard_machine::Button;
use pacboard_session::{Edit, Session};
use serde::{Deserialize, Serialize};

use crate::program::HighScore;

/// RAM must look set up for this many frames. Just after a reset, old contents may look so too.
const SETTLING_FRAMES: u32 = 8;
/// Every game has finished testing its RAM this many frames after a reset.
const BOOT_FRAMES: u64 = 1200;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Scoreboard {
    /// The program has started, so the score in RAM is real.
    is_running: bool,
    /// Until then, for how many frames its RAM has looked set up.
    settled_frames: u32,
    /// RAM may have a score that did not count, which would hide a lower one that does.
    is_doubtful: bool,
    /// RAM may have a lower score than the kept one.
    pub(super) may_be_behind: bool,
    /// What the score's places held in the last frame.
    seen: Vec<u8>,
}

impl Scoreboard {
    /// The program will clear its RAM.
    pub(super) fn after_reset(&mut self) {
        *self = Self::default();
    }

    /// The session has come to this time without running up to it, so judge by how it looks.
    pub(super) fn after_jump(&mut self, session: &Session, HighScore { places, .. }: &HighScore) {
        let reset = session.edits().rfind(|(_, edit)| *edit == Edit::Reset);
        let started = reset.map_or(0, |(time, _)| time.frame());
        let machine = session.machine();
        self.settled_frames = 0;
        self.is_running = machine.frame() >= started + BOOT_FRAMES
            || places.score.is_some() && places.is_game_running(machine);
    }

    pub(super) fn before_game(&mut self) {
        self.is_doubtful = true;
    }

    /// Call this after each frame. Returns what the places hold, if the program has changed that.
    pub(super) fn follow(
        &mut self,
        session: &mut Session,
        score: &HighScore,
        may_poke: bool,
    ) -> Option<Vec<u8>> {
        let (places, machine) = (&score.places, session.machine());
        let bytes = places.bytes(machine);
        let mut wanted = None;
        if machine.inputs().held.contains(Button::Test) {
            // The self-test fills RAM with patterns.
            self.after_reset();
        } else if !self.is_running {
            self.settled_frames =
                if places.is_set_up(machine) { self.settled_frames + 1 } else { 0 };
            self.is_running = self.settled_frames > SETTLING_FRAMES;
            wanted = score.best.clone().filter(|_| self.is_running);
        } else if !places.is_game_running(machine) {
            // The screen is being drawn afresh.
        } else if std::mem::take(&mut self.is_doubtful) {
            wanted = score.in_place_of(&bytes);
        } else if std::mem::take(&mut self.may_be_behind) {
            wanted = score.in_place_of(&bytes).filter(|kept| places.is_as_good(kept, Some(&bytes)));
        } else if bytes != self.seen {
            self.seen.clone_from(&bytes);
            return Some(bytes);
        }
        for (address, byte) in
            places.addresses().zip(wanted.filter(|_| may_poke).unwrap_or_default())
        {
            session.edit(Edit::Poke(address, byte));
        }
        self.seen = places.bytes(session.machine());
        None
    }
}
