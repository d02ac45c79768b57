//! The high score, as the front end's save RAM.
//!
//! Its first byte is 1, the format's version, once there is a score. Then come the bytes of the
//! places that `high-scores.tsv` gives for the set.

use pacboard_machine::{Button, Machine};
use pacboard_player::ScorePlaces;

const VERSION: u8 = 1;
/// RAM must look set up for this many frames. While it is being tested, it may look so by chance.
const SETTLING_FRAMES: u8 = 8;
/// A state from further away than this is another game, and not a step of rewinding or run-ahead.
const NEARBY_FRAMES: u64 = 60;

pub(crate) struct HighScore {
    places: ScorePlaces,
    /// The front end keeps its address, and fills it after the game has been loaded.
    pub(crate) save_ram: Box<[u8]>,
}

/// How far a run has come with its score. A state holds this.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// For how many frames the game's RAM has looked set up. It stops at one past the settling time,
    /// when the kept score is put in.
    pub(crate) settled_frames: u8,
    /// No score counts until the next restart.
    pub(crate) is_helped: bool,
}

impl Progress {
    /// That of a game which has its score already.
    pub(crate) const RUNNING: Self = Self { settled_frames: SETTLING_FRAMES + 1, is_helped: false };
}

impl HighScore {
    /// That of `set`, if its place is known.
    pub(crate) fn of_set(set: &str) -> Option<Self> {
        let places = ScorePlaces::of_set(set)?;
        Some(Self { save_ram: vec![0; 1 + places.addresses().count()].into(), places })
    }

    fn kept(&self) -> Option<&[u8]> {
        self.save_ram.strip_prefix(&[VERSION]).filter(|kept| self.places.is_as_good(kept, None))
    }

    /// Whether a state this many frames away could put an old table over a better one. It can
    /// where scores cannot be compared.
    pub(crate) fn is_at_risk(&self, frames_away: u64) -> bool {
        !self.places.has_known_form() && frames_away > NEARBY_FRAMES
    }

    /// Call this after each frame.
    pub(crate) fn follow(&mut self, machine: &mut Machine, progress: &mut Progress) {
        let Self { places, .. } = &*self;
        if machine.inputs().held.contains(Button::Test) {
            // The self-test fills RAM with patterns.
            progress.settled_frames = 0;
        } else if progress.settled_frames <= SETTLING_FRAMES {
            let is_set_up = places.is_set_up(machine);
            progress.settled_frames = if is_set_up { progress.settled_frames + 1 } else { 0 };
            if progress.settled_frames > SETTLING_FRAMES {
                for (address, &byte) in places.addresses().zip(self.kept().unwrap_or_default()) {
                    machine.poke(address, byte);
                }
            }
        } else if !progress.is_helped && places.is_game_running(machine) {
            let bytes = places.bytes(machine);
            // What a later version has kept is left alone.
            if self.save_ram[0] <= VERSION && places.is_as_good(&bytes, self.kept()) {
                self.save_ram[0] = VERSION;
                self.save_ram[1..].copy_from_slice(&bytes);
            }
        }
    }
}
