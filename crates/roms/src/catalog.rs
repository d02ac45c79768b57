//! The known sets: MAME 0.251's Pac-Man family, and those of the user's manifests.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::{Error, Hashes, manifest};

const MANIFEST_LIMIT: usize = 4 << 20;

/// How a set's program chips are wired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Board {
    Plain,
    Auxiliary,
    HighRom,
    /// Different hardware, scrambling or protection.
    Other,
}

impl Board {
    pub(crate) const NAMES: [(&str, Self); 4] = [
        ("plain", Self::Plain),
        ("aux", Self::Auxiliary),
        ("high-rom", Self::HighRom),
        ("other", Self::Other),
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chip {
    pub(crate) name: String,
    /// MAME's name for the memory that the chip is part of; empty if that is not known.
    pub(crate) region: String,
    pub(crate) offset: usize,
    /// 0 if it is not known.
    pub(crate) size: usize,
    pub(crate) crc32: Option<u32>,
    pub(crate) sha1: Option<[u8; 20]>,
    pub(crate) sha256: Option<[u8; 32]>,
}

/// A chip's checksums, which are the same for any two chips that are alike.
pub(crate) type Identity = (Option<u32>, Option<[u8; 20]>, Option<[u8; 32]>);

impl Chip {
    pub(crate) fn identity(&self) -> Identity {
        (self.crc32, self.sha1, self.sha256)
    }

    /// Whether every checksum that is known agrees.
    pub(crate) fn agrees(&self, hashes: &Hashes) -> bool {
        self.crc32.is_none_or(|crc32| crc32 == hashes.crc32)
            && (self.size == 0 || self.size == hashes.size)
            && self.sha1.is_none_or(|sha1| sha1 == hashes.sha1)
            && self.sha256.is_none_or(|sha256| sha256 == hashes.sha256)
    }

    /// The timing PROM in 3M, which an emulator does not need.
    pub(crate) fn is_optional(&self) -> bool {
        (self.region.as_str(), self.offset) == ("namco", 0x100)
    }

    pub(crate) fn is_program(&self) -> bool {
        self.region == "maincpu"
    }

    /// Whether it goes where `other` does.
    pub(crate) fn shares_socket(&self, other: &Self) -> bool {
        !self.region.is_empty() && (&self.region, self.offset) == (&other.region, other.offset)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) parent: String,
    pub(crate) description: String,
    pub(crate) year: String,
    pub(crate) manufacturer: String,
    pub(crate) board: Board,
    pub(crate) chips: Vec<Chip>,
    /// It comes from one of the user's manifests.
    pub(crate) custom: bool,
}

/// The sets that can be recognised.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) sets: Vec<Set>,
    /// The size and CRC of every chip, for a quick first look at an image.
    pub(crate) crcs: HashSet<(usize, u32)>,
    pub(crate) sizes: BTreeSet<usize>,
    /// The chips that a quick look cannot find.
    pub(crate) without_crc: Vec<Chip>,
}

impl Default for Catalog {
    /// The 75 sets that MAME 0.251 lists under Puck Man and Ms. Pac-Man.
    fn default() -> Self {
        let (sets, crcs, sizes, without_crc) = Default::default();
        let mut catalog = Self { sets, crcs, sizes, without_crc };
        let table = include_str!("../known-sets.tsv");
        catalog.add_text("known-sets.tsv", table).expect("the built-in table is valid");
        catalog.sets.iter_mut().for_each(|set| set.custom = false);
        catalog
    }
}

impl Catalog {
    /// Adds the sets of a manifest or a `sha256sum` list.
    pub fn add_manifest(&mut self, path: &Path) -> Result<(), Error> {
        let text = pacboard_files::read_text(path, MANIFEST_LIMIT)?;
        self.add_text(&pacboard_files::shown(path), &text)
    }

    pub(crate) fn add_text(&mut self, path: &str, text: &str) -> Result<(), Error> {
        for set in manifest::parse(path, text)? {
            for chip in &set.chips {
                self.sizes.extend((chip.size > 0).then_some(chip.size));
                match chip.crc32 {
                    Some(crc32) => _ = self.crcs.insert((chip.size, crc32)),
                    None => self.without_crc.push(chip.clone()),
                }
            }
            self.sets.push(set);
        }
        Ok(())
    }

    /// Every set that has a chip with this image, and that chip. The user's own sets come first.
    pub(crate) fn owners(&self, hashes: Hashes) -> impl Iterator<Item = (&Set, &Chip)> {
        let sets =
            [true, false].map(|custom| self.sets.iter().filter(move |set| set.custom == custom));
        let chips = sets
            .into_iter()
            .flatten()
            .flat_map(|set| set.chips.iter().map(move |chip| (set, chip)));
        chips.filter(move |(_, chip)| chip.agrees(&hashes))
    }

    /// The sets with this name, or all of them.
    pub(crate) fn choose(&self, name: Option<&str>) -> Result<Vec<&Set>, Error> {
        let wanted = |set: &&Set| name.is_none_or(|name| set.name.eq_ignore_ascii_case(name));
        let sets: Vec<_> = self.sets.iter().filter(wanted).collect();
        if sets.is_empty() {
            let names: BTreeSet<_> = self.sets.iter().map(|set| set.name.as_str()).collect();
            let name = pacboard_files::printable(name.unwrap_or_default());
            return Err(Error::UnknownSet { name, known: Vec::from_iter(names).join(", ") });
        }
        Ok(sets)
    }
}

impl Set {
    /// Whether the set says enough to fill a board. A manifest may list only some chips, or no sockets.
    pub(crate) fn describes_a_board(&self) -> bool {
        // How many bytes of a region its chips fill without a gap.
        let filled = |region: &str| {
            let mut chips = Vec::from_iter(self.chips.iter().filter(|chip| chip.region == region));
            chips.sort_by_key(|chip| chip.offset);
            chips.iter().fold(0, |end, chip| if chip.offset == end { end + chip.size } else { end })
        };
        let is_stranded = |chip: &Chip| {
            chip.region.is_empty()
                || chip.is_program() && (filled("maincpu")..0x4000).contains(&chip.offset)
        };
        let needs = [("maincpu", 1), ("gfx1", 0x2000), ("proms", 0x120), ("namco", 0x100)];
        self.board == Board::Other
            || needs.into_iter().all(|(region, size)| filled(region) >= size)
                && !self.chips.iter().any(is_stranded)
    }

    /// Why a set on an `other` board cannot run here.
    pub(crate) fn obstacle(&self) -> &'static str {
        if self.custom {
            "its manifest gives its board as `other`"
        } else if !self.chips.iter().any(|chip| chip.region == "namco") {
            "it was made for another game's board, with different video and sound"
        } else if self.chips.iter().any(|chip| chip.is_program() && chip.size > 0x4000) {
            "its board banks or splits one large program chip in a way that is not emulated"
        } else {
            "its board has wiring, scrambling or protection of its own that is not emulated"
        }
    }
}
