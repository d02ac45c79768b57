//! Going back in time: a snapshot every few frames, and the journal from there on.

use std::collections::VecDeque;

use pacboard_ghosts::Tracker;
use pacboard_machine::{Snapshot, Time};

use crate::Session;
use crate::playhead::Playhead;

/// How far back a session can go, at least, in emulated minutes.
pub const HISTORY_MINUTES: u64 = 10;
const FRAMES_KEPT: u64 = HISTORY_MINUTES * 60 * 2000 / 33 + 1;
/// Old snapshots go this many frames at a time.
const FRAMES_DROPPED: u64 = 1200;

#[derive(Clone)]
pub(crate) struct History {
    /// The earliest moment, with its picture.
    base: (Playhead, Option<Tracker>),
    moments: VecDeque<Moment>,
}

/// A session at a frame boundary.
#[derive(Clone)]
struct Moment {
    snapshot: Snapshot,
    edits_made: usize,
    /// A ghost can be in the middle of a decision when a frame ends.
    tracker: Option<Tracker>,
}

/// Starting before this, a snapshot draws a whole picture by `time`.
fn with_picture(time: Time) -> Time {
    Time::of_frame(time.frame().saturating_sub(1))
}

impl Session {
    /// Keeps history from now on.
    pub fn keep_history(&mut self) {
        self.history.get_or_insert_with(|| History {
            base: (Playhead { announced: false, ..self.playhead.clone() }, self.tracker.clone()),
            moments: VecDeque::new(),
        });
    }

    /// Call this at each frame boundary.
    pub(crate) fn record_history(&mut self) {
        let (machine, frame) = (&self.playhead.machine, self.playhead.machine.frame());
        let Some(history) = &mut self.history else { return };
        // A bare CPU has sixteen times the RAM.
        if frame.is_multiple_of(if machine.is_bare_cpu() { 80 } else { 10 }) {
            let (edits_made, tracker) = (self.playhead.edits_made, self.tracker.clone());
            history.moments.push_back(Moment { snapshot: machine.snapshot(), edits_made, tracker });
        }
        if frame >= self.earliest().frame() + FRAMES_KEPT + FRAMES_DROPPED {
            let base = self.fork_at(Time::of_frame(frame - FRAMES_KEPT));
            if let Some(history) = &mut self.history {
                history.moments.retain(|moment| moment.snapshot.time() > base.now());
                history.base = (base.playhead, base.tracker);
            }
        }
    }

    /// The earliest time that can be gone back to.
    pub fn earliest(&self) -> Time {
        self.history.as_ref().map_or(self.now(), |history| history.base.0.machine.now())
    }

    /// A [fork](Self::fork) from a little before `time`, or from the earliest time. Its picture
    /// may be wrong.
    pub fn fork_before(&self, time: Time) -> Self {
        let Some(History { base, moments }) = &self.history else { return self.fork() };
        let journal = self.playhead.journal.clone();
        let earlier = moments.partition_point(|moment| moment.snapshot.time() < time);
        let (mut playhead, tracker) = match earlier.checked_sub(1).map(|index| &moments[index]) {
            Some(moment) => {
                let playhead = Playhead {
                    machine: moment.snapshot.restore(),
                    journal,
                    traps: self.playhead.traps.clone(),
                    edits_made: moment.edits_made,
                    at_frame_start: true,
                    announced: false,
                };
                (playhead, moment.tracker.clone())
            }
            None => (Playhead { journal, ..base.0.clone() }, base.1.clone()),
        };
        playhead.follow_journal();
        // Nobody may have been watching the ghosts yet.
        let fresh = || self.tracker.as_ref().and_then(|_| Tracker::new(&self.symbols).ok());
        self.fork_from(playhead, tracker.or_else(fresh))
    }

    /// A fork at `time`, picture and all.
    fn fork_at(&self, time: Time) -> Self {
        let mut past = self.fork_before(with_picture(time));
        past.run_until(time, &mut ());
        past
    }

    /// Goes back to the first instruction boundary at or after `time`, or as far as it can.
    pub fn go_back_to(&mut self, time: Time) {
        let past = self.fork_at(time.min(self.now()));
        let now = past.now();
        let Some(history) = &mut self.history else { return };
        history.moments.retain(|moment| moment.snapshot.time() <= now);
        self.decisions.retain(|(end, _)| *end < now);
        (self.playhead, self.tracker) = (past.playhead, past.tracker);
        self.forget_last_advance();
    }
}
