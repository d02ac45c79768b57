//! A game's best score, and where in RAM the game keeps it.

use pacboard_machine::Machine;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};

const TABLE: &str = include_str!("../../high-scores.tsv");
const SCORE_BYTES: usize = 3;

/// A stretch of RAM, and its first and last bytes once the game has set it up.
struct Range {
    start: u16,
    end: u16,
    first: u8,
    last: u8,
}

/// Where a game keeps its high score.
pub struct Places {
    pub(crate) score: Option<u16>,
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
    /// Those of the set with this short name, if they are known.
    pub fn of_set(set: &str) -> Option<Self> {
        TABLE.lines().find_map(|line| {
            let [score, ranges, sets] = Vec::from_iter(line.split('\t')).try_into().ok()?;
            sets.split(' ').find(|&name| name == set)?;
            Some(Self {
                score: u16::from_str_radix(score, 16).ok(),
                ranges: ranges.split(' ').map(Range::parse).collect::<Option<_>>()?,
            })
        })
    }

    /// All the RAM that is kept.
    pub fn addresses(&self) -> impl Iterator<Item = u16> {
        self.ranges.iter().flat_map(|range| range.start..=range.end)
    }

    /// What that holds.
    pub fn bytes(&self, machine: &Machine) -> Vec<u8> {
        self.addresses().map(|address| machine.peek(address)).collect()
    }

    /// Whether it is as the game leaves it after starting.
    pub fn is_set_up(&self, machine: &Machine) -> bool {
        self.ranges.iter().all(|range| range.is_set_up(machine))
    }

    /// Whether the game has started, and is showing its score.
    pub fn is_game_running(&self, machine: &Machine) -> bool {
        let mut signs = self.ranges.iter().filter(|range| range.start == range.end);
        signs.all(|sign| sign.is_set_up(machine))
    }

    /// Whether two scores can be compared.
    pub fn has_known_form(&self) -> bool {
        self.score.is_some()
    }

    /// The score in `bytes`, or 0 if this game's form is not known. `None` if it is not BCD.
    fn score(&self, bytes: &[u8]) -> Option<u32> {
        let Some(at) = self.addresses().position(|address| Some(address) == self.score) else {
            return Some(0);
        };
        let highest_first = bytes[at..at + SCORE_BYTES].iter().rev().copied();
        hex::encode(Vec::from_iter(highest_first)).parse().ok()
    }

    /// What they hold once the game has set them up, where the score's form is known.
    fn blank(&self) -> Vec<u8> {
        let blank = |&Range { start, end, first, last }: &Range| {
            (start..end).map(move |_| first).chain([last])
        };
        self.ranges.iter().flat_map(blank).collect()
    }

    /// Whether `bytes` hold a score, which is at least that of `other`.
    pub fn is_as_good(&self, bytes: &[u8], other: Option<&[u8]>) -> bool {
        let to_beat = other.and_then(|other| self.score(other)).unwrap_or(0);
        self.score(bytes).is_some_and(|score| score >= to_beat)
    }

    /// The bytes that are stored for these places.
    fn read(&self, key: &str, records: &mut Records) -> Result<Option<Vec<u8>>, Error> {
        let decode = |record: &Record| {
            let bytes = hex::decode(&record.bytes).ok()?;
            let is_whole = bytes.len() == self.addresses().count();
            (is_whole && self.score(&bytes).is_some()).then_some(bytes)
        };
        let record = records.read(Item::HighScore(key), |it| decode(it).is_some())?;
        Ok(record.as_ref().and_then(decode))
    }
}

/// The stored form: the bytes of all the ranges, in hex.
#[derive(Serialize, Deserialize)]
struct Record {
    bytes: String,
    /// 0.2.0 did not write this. It gave one score to all the chips that had the same code.
    #[serde(default)]
    is_own: bool,
}

/// Gives `key` the score that 0.2.0 kept under `shared_key`, unless it has one. Returns whether it did.
pub(super) fn copy_shared(
    shared_key: &str,
    key: &str,
    records: &mut Records,
) -> Result<bool, Error> {
    let shared = records.read::<Record>(Item::HighScore(shared_key), |_| true)?;
    let is_due = shared.is_some_and(|it| !it.is_own) && !records.has(Item::HighScore(key))?;
    if is_due {
        records.copy(Item::HighScore(shared_key), Item::HighScore(key))?;
    }
    Ok(is_due)
}

pub(crate) struct HighScore {
    pub(crate) places: Places,
    /// What those held at the best score.
    pub(crate) best: Option<Vec<u8>>,
    pub(super) is_unsaved: bool,
    /// Another window has kept a better score than this one's latest record.
    pub(crate) is_outdone: bool,
}

impl HighScore {
    /// That of `set`, if its place is known.
    pub(super) fn open(set: &str, key: &str, records: &mut Records) -> Result<Option<Self>, Error> {
        let Some(places) = Places::of_set(set) else { return Ok(None) };
        Ok(Some(Self {
            best: places.read(key, records)?,
            places,
            is_unsaved: false,
            is_outdone: false,
        }))
    }

    /// What RAM should hold as a game begins, if the score in `bytes` is not the kept one.
    pub(crate) fn in_place_of(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let kept = self.best.clone().unwrap_or_else(|| self.places.blank());
        (self.places.score(&kept) != self.places.score(bytes)).then_some(kept)
    }

    /// Takes `bytes` if their score is at least as good. Returns whether it is known to be better.
    pub(crate) fn offer(&mut self, bytes: Vec<u8>) -> bool {
        let score = self.places.score(&bytes);
        let to_beat = self.best.as_deref().map_or(Some(0), |best| self.places.score(best));
        let is_nothing = self.places.score.is_some() && score == Some(0);
        // The digits on the screen may follow the score a frame later.
        if score >= to_beat && !is_nothing {
            self.best = Some(bytes);
            self.is_unsaved = true;
        }
        score > to_beat
    }

    /// Writes the record, unless another window has kept a better one. That is then the one to beat.
    pub(super) fn save(&mut self, key: &str, records: &mut Records) -> Result<(), Error> {
        let (Some(best), stored) = (&self.best, self.places.read(key, records)?) else {
            return Ok(());
        };
        self.is_outdone = !self.places.is_as_good(best, stored.as_deref());
        if self.is_outdone {
            self.best = stored;
        } else {
            let record = Record { bytes: hex::encode(best), is_own: true };
            records.write(Item::HighScore(key), &record)?;
        }
        self.is_unsaved = false;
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
