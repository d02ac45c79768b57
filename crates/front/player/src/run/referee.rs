//! Following a run's score, and judging whether it counts.
//!
//! A kept score is put back as pokes in the journal, once the game has set up its RAM. So a
//! replay or a state holds it, and plays the same on any computer.

use std::collections::BTreeMap;

use pacboard_launch::Practice;
use pacboard_machine::{Button, Time};
use pacboard_session::{Edit, Session};

use crate::program::HighScore;

/// RAM must look set up for this many frames. Just after a reset, old contents may look so too.
const SETTLING_FRAMES: u32 = 8;
/// Every game has finished testing its RAM this many frames after a reset.
const BOOT_FRAMES: u64 = 1200;

#[derive(Default)]
pub(crate) struct Referee {
    /// The game has started, so the score in RAM is real.
    is_running: bool,
    /// Until then, for how many frames its RAM has looked set up.
    settled_frames: u32,
    /// The frame that was followed last, and what the score's places held in it.
    frame: u64,
    seen: Vec<u8>,
    /// Part of this run was played in slow motion.
    pub(crate) was_slowed: bool,
}

impl Referee {
    /// The game will clear its RAM.
    pub(crate) fn after_reset(&mut self) {
        self.is_running = false;
        self.settled_frames = 0;
    }

    /// The session has come to this time without running up to it, so judge by how it looks.
    fn after_jump(&mut self, session: &Session, HighScore { places, .. }: &HighScore) {
        let resets = session.edits().filter(|(_, edit)| *edit == Edit::Reset);
        let started = resets.last().map_or(0, |(time, _)| time.frame());
        let machine = session.machine();
        self.settled_frames = 0;
        self.is_running = machine.frame() >= started + BOOT_FRAMES
            || places.score.is_some() && places.is_game_running(machine);
    }

    /// Call this after each frame.
    pub(crate) fn follow(&mut self, session: &mut Session, score: &mut HighScore) {
        let machine = session.machine();
        let frames_run = machine.frame().checked_sub(self.frame);
        self.frame = machine.frame();
        if !matches!(frames_run, Some(0 | 1)) {
            self.after_jump(session, score);
        }
        if machine.inputs().held.contains(Button::Test) {
            // The self-test fills RAM with patterns.
            self.after_reset();
        } else if self.is_running {
            self.look_for_record(session, score);
        } else if !score.places.is_set_up(machine) {
            self.settled_frames = 0;
        } else if self.settled_frames < SETTLING_FRAMES {
            self.settled_frames += 1;
        } else {
            self.restore(session, score);
        }
    }

    /// Puts the kept score into the game's RAM.
    fn restore(&mut self, session: &mut Session, score: &HighScore) {
        // An edit now would replace those that the journal has in store.
        if !session.has_inputs_ahead() && is_unhelped(session, score) {
            for (address, &byte) in score.places.addresses().zip(score.best.iter().flatten()) {
                session.edit(Edit::Poke(address, byte));
            }
        }
        self.seen = score.places.bytes(session.machine());
        self.is_running = true;
    }

    fn look_for_record(&mut self, session: &Session, score: &mut HighScore) {
        let bytes = score.places.bytes(session.machine());
        if bytes != self.seen
            && score.places.is_game_running(session.machine())
            && score.is_matched_by(&bytes)
            && !self.was_slowed
            && is_unhelped(session, score)
        {
            score.set(bytes.clone());
        }
        self.seen = bytes;
    }
}

/// Whether the run has had no practice option, and no edit but a restored score.
fn is_unhelped(session: &Session, score: &HighScore) -> bool {
    let settings = session.setup().settings;
    let mut pokes = BTreeMap::<Time, Vec<u16>>::new();
    for (time, edit) in session.edits() {
        match edit {
            Edit::Reset | Edit::Pause => {}
            Edit::Poke(address, _) => pokes.entry(time).or_default().push(address),
            _ => return false,
        }
    }
    settings.practice == Practice::default()
        && !settings.inputs.rack_test
        && pokes.into_values().all(|poked| poked.into_iter().eq(score.places.addresses()))
}
