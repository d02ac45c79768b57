//! Going back in time: a snapshot every few frames, and the journal from there on.

use std::collections::VecDeque;
use std::sync::Arc;

use pacboard_ghosts::Tracker;
use pacboard_machine::{CPU_HZ, FRAME_TSTATES, Snapshot, Time};

use crate::Session;
use crate::journal::Frozen;
use crate::playhead::Playhead;
use crate::watchers::{Ghosts, Jump};

/// How far back a session can go, at least, in emulated minutes.
const HISTORY_MINUTES: u64 = 10;
const FRAMES_KEPT: u64 = HISTORY_MINUTES * 60 * CPU_HZ / FRAME_TSTATES + 1;
const FRAMES_BETWEEN_MOMENTS: u64 = 10;
/// A bare CPU has sixteen times the RAM.
const FRAMES_BETWEEN_BARE_CPU_MOMENTS: u64 = 80;
/// Old snapshots go this many frames at a time.
const FRAMES_DROPPED: u64 = 1200;

/// Its clones share their moments, so that a session is quick to copy.
#[derive(Clone)]
pub(crate) struct History {
    earliest: Arc<Earliest>,
    moments: VecDeque<Arc<Moment>>,
}

/// The first moment that is kept. Unlike the others, it has its picture.
struct Earliest {
    playhead: Playhead,
    tracker: Option<Tracker>,
}

/// A session at a frame boundary.
struct Moment {
    snapshot: Snapshot,
    edits_made: usize,
    frozen: Frozen,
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
        if self.history.is_none() {
            let playhead = Playhead { stop_reported: false, ..self.playhead.clone() };
            let earliest = Arc::new(Earliest { playhead, tracker: self.tracker().cloned() });
            self.history = Some(History { earliest, moments: VecDeque::new() });
        }
    }

    /// Call this at each frame boundary.
    pub(crate) fn record_history(&mut self) {
        let Some(history) = &mut self.history else { return };
        let machine = &self.playhead.machine;
        let frame = machine.frame();
        let interval = match machine.is_bare_cpu() {
            true => FRAMES_BETWEEN_BARE_CPU_MOMENTS,
            false => FRAMES_BETWEEN_MOMENTS,
        };
        if frame.is_multiple_of(interval) {
            history.moments.push_back(Arc::new(Moment {
                snapshot: machine.snapshot(),
                edits_made: self.playhead.edits_made,
                frozen: self.playhead.frozen.clone(),
                tracker: self.watchers.ghosts.as_ref().map(|ghosts| ghosts.tracker.clone()),
            }));
        }
        if frame >= self.earliest().frame() + FRAMES_KEPT + FRAMES_DROPPED {
            self.forget_before(Time::of_frame(frame - FRAMES_KEPT));
        }
    }

    fn forget_before(&mut self, time: Time) {
        let past = self.fork_at(time);
        let Some(history) = &mut self.history else { return };
        history.moments.retain(|moment| moment.snapshot.time() > past.now());
        history.earliest =
            Arc::new(Earliest { tracker: past.tracker().cloned(), playhead: past.playhead });
    }

    /// The earliest time that can be gone back to.
    pub fn earliest(&self) -> Time {
        self.history.as_ref().map_or(self.now(), |history| history.earliest.playhead.machine.now())
    }

    /// A [fork](Self::fork) from a little before `time`, or from the earliest time. Its picture
    /// may be wrong.
    pub fn fork_before(&self, time: Time) -> Self {
        let Some(History { earliest, moments }) = &self.history else { return self.fork() };
        let journal = self.playhead.journal.clone();
        let earlier = moments.partition_point(|moment| moment.snapshot.time() < time);
        let (mut playhead, tracker) = match earlier.checked_sub(1).map(|index| &moments[index]) {
            Some(moment) => {
                let playhead = Playhead {
                    machine: moment.snapshot.restore(),
                    journal,
                    traps: self.playhead.traps.clone(),
                    edits_made: moment.edits_made,
                    frozen: moment.frozen.clone(),
                    at_frame_start: true,
                    stop_reported: false,
                };
                (playhead, moment.tracker.clone())
            }
            None => (Playhead { journal, ..earliest.playhead.clone() }, earliest.tracker.clone()),
        };
        playhead.follow_journal();
        // Nobody may have been watching the ghosts yet.
        let fresh = || self.tracker().and_then(|_| Tracker::new(&self.symbols).ok());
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
        if let (Some(ghosts), Some(Ghosts { tracker, .. })) =
            (&mut self.watchers.ghosts, past.watchers.ghosts)
        {
            ghosts.tracker = tracker;
        }
        self.playhead = past.playhead;
        self.jumped(Jump::Back);
    }
}
