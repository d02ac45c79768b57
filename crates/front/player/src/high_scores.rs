//! Keeping a game's high score from one run to the next.
//!
//! A kept score is put back as pokes in the journal, once the game has set up its RAM. So a
//! replay or a state holds it, and plays the same on any computer.

use std::collections::BTreeMap;

use pacboard_launch::Practice;
use pacboard_machine::{Button, Machine, Time};
use pacboard_session::{Edit, Session};
use serde::{Deserialize, Serialize};

use crate::Kept;
use crate::storage::Records;

const TABLE: &str = include_str!("../high-scores.tsv");
const SCORE_BYTES: usize = 3;
/// RAM must look set up for this many frames. Just after a reset, old contents may look so too.
const SETTLING_FRAMES: u32 = 8;
/// Every game has finished testing its RAM this many frames after a reset.
const BOOT_FRAMES: u64 = 1200;

/// A stretch of RAM, and its first and last bytes once the game has set it up.
struct Range {
    start: u16,
    end: u16,
    first: u8,
    last: u8,
}

/// Where a game keeps its high score.
struct Places {
    score: Option<u16>,
    ranges: Vec<Range>,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let numbers = text.split(['+', '=', '.']).filter_map(|it| u16::from_str_radix(it, 16).ok());
        let [start, length, first, last] = Vec::from_iter(numbers).try_into().ok()?;
        Some(Self { start, end: start + length - 1, first: first as u8, last: last as u8 })
    }

    fn is_set_up(&self, machine: &Machine) -> bool {
        machine.peek(self.start) == self.first && machine.peek(self.end) == self.last
    }
}

impl Places {
    fn of_set(set: &str) -> Option<Self> {
        TABLE.lines().find_map(|line| {
            let [score, ranges, sets] = Vec::from_iter(line.split('\t')).try_into().ok()?;
            sets.split(' ').find(|&name| name == set)?;
            Some(Self {
                score: u16::from_str_radix(score, 16).ok(),
                ranges: ranges.split(' ').map(Range::parse).collect::<Option<_>>()?,
            })
        })
    }

    fn addresses(&self) -> impl Iterator<Item = u16> {
        self.ranges.iter().flat_map(|range| range.start..=range.end)
    }

    fn is_set_up(&self, machine: &Machine) -> bool {
        self.ranges.iter().all(|range| range.is_set_up(machine))
    }

    fn is_game_running(&self, machine: &Machine) -> bool {
        let mut signs = self.ranges.iter().filter(|range| range.start == range.end);
        signs.all(|sign| sign.is_set_up(machine))
    }

    /// The score in `bytes`, or 0 if this game's form is not known. `None` if it is not BCD.
    fn score(&self, bytes: &[u8]) -> Option<u32> {
        let Some(at) = self.addresses().position(|address| Some(address) == self.score) else {
            return Some(0);
        };
        let highest_first = bytes[at..at + SCORE_BYTES].iter().rev().copied();
        hex::encode(Vec::from_iter(highest_first)).parse().ok()
    }
}

/// The stored form: the bytes of all the ranges, in hex.
#[derive(Serialize, Deserialize)]
struct Record {
    bytes: String,
}

#[derive(Clone, Copy)]
enum Phase {
    /// The game is starting. Its RAM has looked set up for this many frames.
    Starting(u32),
    /// The score in RAM is real.
    Running,
}

pub(crate) struct HighScores {
    key: String,
    places: Places,
    phase: Phase,
    /// The frame that was followed last.
    frame: u64,
    best: Option<Vec<u8>>,
    is_unsaved: bool,
    /// What the ranges held in the frame before.
    seen: Vec<u8>,
    /// Part of this run was played in slow motion.
    pub(crate) was_slowed: bool,
}

impl HighScores {
    /// The keeper for `set`, if the place of its score is known.
    pub(crate) fn open(
        set: &str,
        key: &str,
        records: &mut Records,
    ) -> anyhow::Result<Option<Self>> {
        let Some(places) = Places::of_set(set) else { return Ok(None) };
        let mut scores = Self {
            key: key.into(),
            places,
            phase: Phase::Starting(0),
            frame: 0,
            best: None,
            is_unsaved: false,
            seen: Vec::new(),
            was_slowed: false,
        };
        scores.best = scores.read(records)?;
        Ok(Some(scores))
    }

    fn read(&self, records: &mut Records) -> anyhow::Result<Option<Vec<u8>>> {
        let decode = |record: &Record| {
            let bytes = hex::decode(&record.bytes).ok()?;
            let is_whole = bytes.len() == self.places.addresses().count();
            (is_whole && self.places.score(&bytes).is_some()).then_some(bytes)
        };
        let record = records.read(Kept::HighScore(&self.key), |it| decode(it).is_some())?;
        Ok(record.as_ref().and_then(decode))
    }

    /// The game will clear its RAM.
    pub(crate) fn after_reset(&mut self) {
        self.phase = Phase::Starting(0);
    }

    /// The session has come to this time without running up to it, so judge by how it looks.
    fn after_jump(&mut self, session: &Session) {
        let resets = session.edits().filter(|(_, edit)| *edit == Edit::Reset);
        let started = resets.last().map_or(0, |(time, _)| time.frame());
        let machine = session.machine();
        let is_running = machine.frame() >= started + BOOT_FRAMES
            || self.places.score.is_some() && self.places.is_game_running(machine);
        self.phase = if is_running { Phase::Running } else { Phase::Starting(0) };
    }

    /// Call this after each frame. Returns whether it is time to [`restore`](Self::restore).
    pub(crate) fn follow(&mut self, session: &Session) -> bool {
        let machine = session.machine();
        let frames_run = machine.frame().checked_sub(self.frame);
        self.frame = machine.frame();
        if !matches!(frames_run, Some(0 | 1)) {
            self.after_jump(session);
        }
        match self.phase {
            // The self-test fills RAM with patterns.
            _ if machine.inputs().held.contains(Button::Test) => self.after_reset(),
            Phase::Starting(frames) if self.places.is_set_up(machine) => {
                self.phase = Phase::Starting(frames + 1);
                return frames >= SETTLING_FRAMES;
            }
            Phase::Starting(_) => self.phase = Phase::Starting(0),
            Phase::Running => self.look_for_record(session),
        }
        false
    }

    /// Puts the kept score into the game's RAM.
    pub(crate) fn restore(&mut self, session: &mut Session) {
        // An edit now would replace those that the journal has in store.
        if !session.has_inputs_ahead() && self.counts(session) {
            for (address, &byte) in self.places.addresses().zip(self.best.iter().flatten()) {
                session.edit(Edit::Poke(address, byte));
            }
        }
        self.seen = self.bytes(session.machine());
        self.phase = Phase::Running;
    }

    fn bytes(&self, machine: &Machine) -> Vec<u8> {
        self.places.addresses().map(|address| machine.peek(address)).collect()
    }

    fn look_for_record(&mut self, session: &Session) {
        let bytes = self.bytes(session.machine());
        if bytes == self.seen {
            return;
        }
        if self.places.is_game_running(session.machine())
            && self.is_as_good(&bytes, self.best.as_deref())
            && !self.was_slowed
            && self.counts(session)
        {
            self.best = Some(bytes.clone());
            self.is_unsaved = true;
        }
        self.seen = bytes;
    }

    fn is_as_good(&self, bytes: &[u8], other: Option<&[u8]>) -> bool {
        let to_beat = other.and_then(|other| self.places.score(other)).unwrap_or(0);
        self.places.score(bytes).is_some_and(|score| score >= to_beat)
    }

    /// Whether the run has had no help: no practice option, and no edit but a restored score.
    fn counts(&self, session: &Session) -> bool {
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
            && pokes.into_values().all(|poked| poked.into_iter().eq(self.places.addresses()))
    }

    /// Writes a new record, unless another window has kept a better one.
    pub(crate) fn save(&mut self, records: &mut Records) -> anyhow::Result<()> {
        let is_unsaved = std::mem::take(&mut self.is_unsaved);
        let Some(best) = self.best.as_ref().filter(|_| is_unsaved) else { return Ok(()) };
        let _lock = records.storage.lock();
        if self.is_as_good(best, self.read(records)?.as_deref()) {
            records.write(Kept::HighScore(&self.key), &Record { bytes: hex::encode(best) })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_stands_once_and_has_its_score_within_its_ranges() {
        let rows = TABLE.lines().filter(|line| !line.starts_with('#'));
        let sets = Vec::from_iter(rows.flat_map(|row| row.rsplit('\t').next().unwrap().split(' ')));
        assert!(sets.contains(&"pacman"));
        for set in &sets {
            assert_eq!(sets.iter().filter(|other| *other == set).count(), 1, "{set}");
            let places = Places::of_set(set).unwrap();
            let expected = if places.score.is_some() { 121_212 } else { 0 };
            let bytes = vec![0x12; places.addresses().count()];
            assert_eq!(places.score(&bytes), Some(expected), "{set}");
        }
    }
}
