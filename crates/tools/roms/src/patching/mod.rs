//! What differs between two sets of chips, and patches that hold only that.

mod applying;
mod bps;
mod cheat;
mod finding;
mod ips;
mod list;

use std::ops::Range;
use std::sync::Arc;

use pacboard_art::Chip as Art;
use pacboard_files::size;
use pacboard_machine::{RomRegion, Roms};

use crate::Catalog;
use crate::known::board::{self, Board};
use crate::known::set::{Chip, Set};
use crate::writing::export::{files_of, set_for};

/// A board's chips, as the files of one set.
#[derive(Clone)]
pub struct ChipSet {
    set: Set,
    roms: Roms,
    made_up: Vec<Art>,
}

/// One chip that is not the same in two sets.
pub struct ChipChange {
    chip: Chip,
    /// What it holds in the first.
    pub old: Vec<u8>,
    /// What it holds in the second, which is as long.
    pub new: Vec<u8>,
}

/// A way to write a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchFormat {
    /// An IPS file for each chip, and FBNeo's list of them.
    Ips,
    /// A BPS file for each chip.
    Bps,
    /// MAME's cheat file.
    Cheat,
}

/// Why a patch cannot be applied, or made.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum PatchProblem {
    #[error("it is not an IPS or BPS patch, a .dat that lists some, or a folder or zip of them")]
    NotAPatch,
    #[error("it is {0} patch, which pacboard does not read. Convert it to IPS or BPS")]
    OtherFormat(&'static str),
    #[error("it has no IPS or BPS patch in it. Name the folder or zip that has")]
    NoPatches,
    #[error("it has more than {0} patches, which no hack needs. Name one hack's files")]
    TooMany(usize),
    #[error("it holds several hacks: {}. Name one of those", .0.join(", "))]
    SeveralHacks(Vec<String>),
    #[error(
        "it has two patches for {0} that differ. Remove the older one, or name the files of one hack"
    )]
    SeveralForChip(String),
    #[error("the patch is damaged or cut short. Get another copy")]
    Damaged,
    #[error("line {0} is not `CHIP PATCH CRC(1234abcd)`. Name a .dat of FBNeo's patches")]
    BadLine(usize),
    #[error(
        "it is {format} patch for a chip with the CRC {crc32:08x}, which this {set} set does not have. Use the set that it was made for"
    )]
    OtherChips { format: &'static str, crc32: u32, set: String },
    #[error("{0} has this patch in it already. Use a set that has not")]
    Applied(String),
    #[error("this {set} set has no chip called {chip}. Use the set that the patch was made for")]
    NoSuchChip { chip: String, set: String },
    #[error(
        "an IPS patch does not say which chip it is for, and its name fits no chip of {set}. Name it after one, as in {example}.ips"
    )]
    Unnamed { set: String, example: String },
    #[error("several chips have the checksum that it asks for. Name it after one, as in {0}.bps")]
    Unclear(String),
    #[error("the patch does not fit a chip of {}. Use the set that it was made for", size(*.0))]
    WrongSize(usize),
    #[error("a CP/M program has no chips to patch")]
    NoChips,
    #[error("a patch cannot turn the {0} board into the {1} board. Compare two sets for one board")]
    OtherBoard(&'static str, &'static str),
    #[error("MAME's cheats change only the program, and {0} differs too. Write IPS or BPS")]
    NotProgram(String),
    #[error("MAME's cheats cannot change this board's enciphered program. Write IPS or BPS")]
    Enciphered,
}

impl ChipSet {
    /// `roms` as the chips of the known `set`, or else as [`export_set`](crate::export_set) has
    /// them. Those that were [`made_up`](crate::Loaded::made_up) are never compared.
    pub fn new(roms: &Roms, made_up: &[Art], catalog: &Catalog, set: Option<&str>) -> Self {
        let is_it = |known: &&Set| {
            set.is_some_and(|name| known.is_called(name))
                && known.board == Board::Emulated(roms.variant())
                && known.describes_a_board()
        };
        let set = catalog.sets().find(is_it).unwrap_or_else(|| set_for(roms));
        Self { set: set.clone(), roms: roms.clone(), made_up: made_up.into() }
    }

    /// The set's name.
    pub fn name(&self) -> &str {
        &self.set.name
    }

    /// The chips, with any patches that have been applied.
    pub fn roms(&self) -> &Roms {
        &self.roms
    }

    /// Each chip that is not made up, with its contents.
    fn chips(&self) -> Vec<(&Chip, Vec<u8>)> {
        let files = files_of(&self.set, &self.roms).into_iter().map(|(_, file)| file);
        let is_made_up = |chip: &Chip| {
            chip.art().is_some_and(|art| self.made_up.contains(&art))
                || chip.is_timing_prom() && self.roms.timing.is_none()
        };
        self.set.chips.iter().zip(files).filter(|(chip, _)| !is_made_up(chip)).collect()
    }

    /// `other`, cut into the same chips as this if it is for the same board.
    fn cut_alike(&self, other: &Self) -> Self {
        let mut other = other.clone();
        if other.roms.variant() == self.roms.variant() && other.set.name != self.set.name {
            other.set = self.set.clone();
            other.roms.origin = self.roms.origin.as_ref().map(Arc::clone);
        }
        other
    }

    /// The chips that both have, and that differ in `new`.
    pub fn changes(&self, new: &Self) -> Vec<ChipChange> {
        let new = self.cut_alike(new);
        let new_chips = new.chips();
        let change = |(chip, old): (&Chip, Vec<u8>)| {
            let (_, new) = new_chips.iter().find(|(other, _)| is_alike(chip, other))?;
            (old != *new).then(|| ChipChange { chip: chip.clone(), old, new: new.clone() })
        };
        self.chips().into_iter().filter_map(change).collect()
    }

    /// The names of the chips that `other`, which may be for another board, has nothing like.
    pub fn chips_not_in(&self, other: &Self) -> Vec<&str> {
        let other = self.cut_alike(other);
        let is_own = |chip: &&Chip| !other.set.chips.iter().any(|it| is_alike(chip, it));
        self.set.chips.iter().filter(is_own).map(|chip| chip.name.as_str()).collect()
    }

    /// The names and contents of the files that turn these chips into `new`. There are none if
    /// nothing differs. `title` says what the hack is, where the format has room for that.
    pub fn patch_to(
        &self,
        new: &Self,
        format: PatchFormat,
        title: &str,
    ) -> Result<Vec<(String, Vec<u8>)>, PatchProblem> {
        let (from, to) = (self.roms.variant(), new.roms.variant());
        if from != to {
            return Err(PatchProblem::OtherBoard(from.name(), to.name()));
        }
        let changes = self.changes(new);
        let each = |ending: &str, make: fn(&[u8], &[u8]) -> Vec<u8>| {
            let file =
                |it: &ChipChange| (format!("{}.{ending}", it.name()), make(&it.old, &it.new));
            Vec::from_iter(changes.iter().map(file))
        };
        Ok(match format {
            _ if changes.is_empty() => Vec::new(),
            PatchFormat::Bps => each("bps", bps::make),
            PatchFormat::Ips => {
                let list = (format!("{}.dat", self.name()), list::write(&changes, title).into());
                [each("ips", ips::make), vec![list]].concat()
            }
            PatchFormat::Cheat => {
                if let Some(other) = changes.iter().find(|change| !change.chip.is_program()) {
                    return Err(PatchProblem::NotProgram(other.name().into()));
                }
                let text = cheat::write(&self.roms, &new.roms, title)?;
                vec![(format!("{}.xml", self.name()), text.into())]
            }
        })
    }
}

fn is_alike(one: &Chip, other: &Chip) -> bool {
    one.shares_socket(other) && one.size == other.size && one.steps == other.steps
}

impl ChipChange {
    /// The chip's file name.
    pub fn name(&self) -> &str {
        &self.chip.name
    }

    /// The offset of each byte that differs.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        differing_runs(&self.old, &self.new).into_iter().flatten()
    }

    /// Where the board has the byte at `offset`, if it is of the program or the graphics.
    pub fn place_of(&self, offset: usize) -> Option<(RomRegion, usize)> {
        let region = match self.chip.region.as_str() {
            board::PROGRAM => RomRegion::Program,
            board::GRAPHICS => RomRegion::Graphics,
            _ => return None,
        };
        Some((region, self.chip.spans().find_map(|span| span.place_of(offset))?))
    }
}

/// Each stretch of neighbouring bytes that differ.
fn differing_runs(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let offsets = Vec::from_iter((0..old.len()).filter(|&offset| old[offset] != new[offset]));
    let runs = offsets.chunk_by(|offset, next| offset + 1 == *next);
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_gives_the_new_chip_and_any_damage_is_survived() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut old = vec![0; random.usize(1..600)];
            random.fill(&mut old);
            let mut new = old.clone();
            for _ in 0..random.usize(..8) {
                let start = random.usize(..old.len());
                random.fill(&mut new[start..(start + 200).min(old.len())]);
            }
            let (as_ips, as_bps) = (ips::make(&old, &new), bps::make(&old, &new));
            assert_eq!(ips::apply(&as_ips, &old).unwrap(), new);
            assert_eq!(bps::Bps::parse(&as_bps).unwrap().apply(&old).unwrap(), new);

            assert!(ips::apply(&as_ips[..random.usize(..as_ips.len())], &old).is_err());
            let (mut bad_ips, mut bad_bps) = (as_ips.clone(), as_bps.clone());
            bad_bps[random.usize(..as_bps.len())] ^= random.u8(1..);
            assert!(bps::Bps::parse(&bad_bps).is_err());
            // IPS has no checksum, so this may pass. It must keep the chip's size.
            bad_ips[random.usize(..as_ips.len())] ^= random.u8(1..);
            assert!(ips::apply(&bad_ips, &old).ok().is_none_or(|it| it.len() == old.len()));
        }
    }
}
