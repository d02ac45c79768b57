//! The known sets: MAME 0.251's Pac-Man family, and those of the user's manifests.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pacboard_files::{self as files, printable};

use crate::image::Image;
use crate::indexes::distinct;
use crate::input::Input;
use crate::set::{Chip, Set};
use crate::{Error, Hashes, manifest};

static BUILT_IN: LazyLock<Arc<Shelf>> = LazyLock::new(|| Shelf::new(manifest::built_in::sets()));

pub(crate) fn built_in_sets() -> &'static [Set] {
    &BUILT_IN.sets
}

/// The sets that can be recognised. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// The built-in table, and then each manifest.
    shelves: Vec<Arc<Shelf>>,
    /// The contents of good chips that the user has.
    pub(crate) good_copies: Vec<Arc<Image>>,
}

/// The sets of one manifest, indexed for a quick first look at a file.
#[derive(Debug, Default)]
pub(crate) struct Shelf {
    sets: Vec<Set>,
    /// For the size and CRC of each chip that has a CRC: whether that chip tells its set.
    crcs: HashMap<Key, bool>,
    sizes: Vec<usize>,
    has_unknown_sizes: bool,
    /// The chips that a quick look cannot find.
    without_crc: Vec<Chip>,
}

/// A chip's size, or 0 if that is not known, and its CRC.
type Key = u64;

fn key(size: usize, crc32: u32) -> Key {
    ((size as u64) << u32::BITS) | u64::from(crc32)
}

impl Shelf {
    pub(crate) fn parse(path: &str, text: &str) -> Result<Arc<Self>, Error> {
        manifest::parse(path, text, built_in_sets()).map(Self::new)
    }

    fn new(sets: Vec<Set>) -> Arc<Self> {
        let mut shelf = Self::default();
        shelf.crcs.reserve(sets.iter().map(|set| set.chips.len()).sum());
        for set in &sets {
            set.chips.iter().for_each(|chip| shelf.index(chip));
        }
        Arc::new(Self { sets, ..shelf })
    }

    fn index(&mut self, chip: &Chip) {
        // Many other games have the same PROMs and graphics.
        let is_telling = chip.is_program() || chip.region.is_empty();
        match chip.checksums.crc32 {
            Some(crc32) => *self.crcs.entry(key(chip.size, crc32)).or_default() |= is_telling,
            None => self.without_crc.push(chip.clone()),
        }
        if chip.size > 0 && !self.sizes.contains(&chip.size) {
            self.sizes.push(chip.size);
        }
        self.has_unknown_sizes |= chip.size == 0;
    }

    /// Whether a chip with this size and CRC tells its set, if there is one.
    fn look_up(&self, size: usize, crc32: u32) -> Option<bool> {
        let of_any_size = || self.has_unknown_sizes.then(|| self.crcs.get(&key(0, crc32)))?;
        self.crcs.get(&key(size, crc32)).or_else(of_any_size).copied()
    }
}

impl Default for Catalog {
    /// The sets of MAME 0.251's Pac-Man family.
    fn default() -> Self {
        Self { shelves: vec![BUILT_IN.clone()], good_copies: Vec::new() }
    }
}

impl Catalog {
    /// Adds the sets of a manifest: a table, a list of checksums, or a DAT or XML file.
    pub fn add_manifest(&mut self, path: &Path) -> Result<(), Error> {
        let sets = manifest::read(&Input::on_disk(path.into()), built_in_sets())?;
        self.shelves.push(Shelf::new(sets));
        Ok(())
    }

    /// Like [`add_manifest`](Self::add_manifest), for a file called `name` that is in memory.
    pub fn add_manifest_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.add_text(&printable(name), &files::decode_text(bytes))
    }

    /// The full name of the set called `name`, if it is known and can run.
    pub fn runnable_title(&self, name: &str) -> Option<&str> {
        let set = self.sets().find(|set| set.is_called(name) && set.board.can_run())?;
        Some(if set.description.is_empty() { &set.name } else { &set.description })
    }

    pub(crate) fn add_text(&mut self, path: &str, text: &str) -> Result<(), Error> {
        self.shelves.push(Shelf::parse(path, text)?);
        Ok(())
    }

    pub(crate) fn with(&self, shelf: Arc<Shelf>) -> Self {
        let mut catalog = self.clone();
        catalog.shelves.push(shelf);
        catalog
    }

    /// Every set, the built-in ones first.
    pub(crate) fn sets(&self) -> impl Iterator<Item = &Set> {
        self.shelves.iter().flat_map(|shelf| &shelf.sets)
    }

    /// The sets with this name, or all of them.
    pub(crate) fn choose(&self, name: Option<&str>) -> Result<Vec<&Set>, Error> {
        let is_wanted = |set: &&Set| name.is_none_or(|name| set.is_called(name));
        let sets = Vec::from_iter(self.sets().filter(is_wanted));
        if sets.is_empty() {
            let names = distinct(self.sets().map(|set| set.name.as_str()));
            let name = printable(name.unwrap_or_default());
            return Err(Error::UnknownSet { name, known: names.join(", ") });
        }
        Ok(sets)
    }

    /// Every set that has a chip with this image, and that chip. The user's own sets come first.
    pub(crate) fn owners(&self, hashes: Hashes) -> impl Iterator<Item = (&Set, &Chip)> {
        let (built_in, own) = self.shelves.split_at(1);
        let sets = own.iter().chain(built_in).flat_map(|shelf| &shelf.sets);
        let chips = sets.flat_map(|set| set.chips.iter().map(move |chip| (set, chip)));
        chips.filter(move |(_, chip)| chip.agrees(&hashes))
    }

    pub(crate) fn sizes(&self) -> Vec<usize> {
        distinct(self.shelves.iter().flat_map(|shelf| &shelf.sizes).copied())
    }

    pub(crate) fn has_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves.iter().any(|shelf| shelf.look_up(size, crc32).is_some())
    }

    /// The CRCs of the chips of one size.
    pub(crate) fn crcs_of_size(&self, size: usize) -> Vec<u32> {
        let chips = self.sets().flat_map(|set| &set.chips).filter(|chip| chip.size == size);
        distinct(chips.filter_map(|chip| chip.checksums.crc32))
    }

    pub(crate) fn chips_without_crc(&self) -> impl Iterator<Item = &Chip> {
        self.shelves.iter().flat_map(|shelf| &shelf.without_crc)
    }

    /// Whether a file of this size and CRC may be a program chip of a known set.
    pub(crate) fn is_telling_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves.iter().any(|shelf| shelf.look_up(size, crc32) == Some(true))
            || self.chips_without_crc().any(|chip| chip.may_have_size(size) && !chip.is_prom())
    }

    pub(crate) fn has_set(&self, name: &str) -> bool {
        self.sets().any(|set| set.is_called(name))
    }
}
