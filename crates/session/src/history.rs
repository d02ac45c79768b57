//! Going back in time: a snapshot every few frames, and the journal from there on.

use std::collections::VecDeque;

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
    base: Playhead,
    /// Each is at a frame boundary, and knows how many edits had been made.
    snapshots: VecDeque<(Snapshot, usize)>,
}

impl History {
    pub(crate) fn new(now: &Playhead) -> Self {
        Self { base: Playhead { announced: false, ..now.clone() }, snapshots: VecDeque::new() }
    }

    /// Call this at each frame boundary.
    pub(crate) fn record(&mut self, now: &Playhead) {
        let frame = now.machine.frame();
        // A bare CPU has sixteen times the RAM.
        if frame.is_multiple_of(if now.machine.is_bare_cpu() { 80 } else { 10 }) {
            self.snapshots.push_back((now.machine.snapshot(), now.edits_made));
        }
        if frame >= self.base.machine.frame() + FRAMES_KEPT + FRAMES_DROPPED {
            let start = Time::of_frame(frame - FRAMES_KEPT);
            let mut base = self.before(with_picture(start), now);
            base.run_alone(start);
            self.snapshots.retain(|(snapshot, _)| snapshot.time() > base.machine.now());
            self.base = base;
        }
    }

    /// The latest kept moment before `time`, or else the earliest, with the journal of `now`.
    fn before(&self, time: Time, now: &Playhead) -> Playhead {
        let (journal, traps) = (now.journal.clone(), now.traps.clone());
        let earlier = self.snapshots.partition_point(|(snapshot, _)| snapshot.time() < time);
        let mut playhead = match earlier.checked_sub(1).map(|index| &self.snapshots[index]) {
            Some(&(ref snapshot, edits_made)) => Playhead {
                machine: snapshot.restore(),
                journal,
                traps,
                edits_made,
                at_frame_start: true,
                announced: false,
            },
            None => Playhead { journal, ..self.base.clone() },
        };
        playhead.follow_journal();
        playhead
    }
}

/// Starting before this, a snapshot draws a whole picture by `time`.
fn with_picture(time: Time) -> Time {
    Time::of_frame(time.frame().saturating_sub(1))
}

impl Session {
    /// Keeps history from now on.
    pub fn keep_history(&mut self) {
        self.history.get_or_insert_with(|| History::new(&self.playhead));
    }

    /// The earliest time that can be gone back to.
    pub fn earliest(&self) -> Time {
        self.history.as_ref().map_or(self.now(), |history| history.base.machine.now())
    }

    /// A [fork](Self::fork) from a little before `time`, or from the earliest time. Its picture
    /// may be wrong.
    pub fn fork_before(&self, time: Time) -> Self {
        let Some(history) = &self.history else { return self.fork() };
        let mut tracker = self.tracker.clone();
        tracker.iter_mut().for_each(pacboard_ghosts::Tracker::clear);
        self.fork_from(history.before(time, &self.playhead), tracker)
    }

    /// Goes back to the first instruction boundary at or after `time`, or as far as it can.
    pub fn go_back_to(&mut self, time: Time) {
        let time = time.min(self.now());
        let mut past = self.fork_before(with_picture(time));
        past.run_until(time, &mut ());
        let now = past.now();
        if let Some(history) = &mut self.history {
            history.snapshots.retain(|(snapshot, _)| snapshot.time() <= now);
        }
        // A decision that is in progress will be reported again when it ends.
        let unfinished = usize::from(past.deciding().is_some());
        self.decisions.retain(|decision| decision.time < now);
        let newest_is_unfinished =
            self.decisions.front().is_some_and(|newest| past.decisions.front() != Some(newest));
        self.decisions.drain(..unfinished.min(newest_is_unfinished.into()));
        (self.playhead, self.tracker, self.verdict) = (past.playhead, past.tracker, None);
        self.accesses.clear();
    }
}
