//! The known sets: MAME 0.251's Pac-Man family, and those of the user's manifests.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pacboard_files::{Files, printable};

use crate::known::manifest;
use crate::known::set::{Chip, Set};
use crate::{Error, Hashes};

/// It is read when it is first needed, which for a built-in program is never.
static BUILT_IN: LazyLock<Arc<Shelf>> = LazyLock::new(|| {
    let table = manifest::parse("known-sets.tsv", include_str!("../../known-sets.tsv"), &[]);
    let mut sets = table.expect("the table is valid");
    sets.iter_mut().for_each(|set| set.is_built_in = true);
    Shelf::new(sets)
});

pub(crate) fn built_in_sets() -> &'static [Set] {
    &BUILT_IN.sets
}

/// The sets that can be recognised. The default has MAME's alone. Cloning it is cheap.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The user's manifests.
    own: Vec<Arc<Shelf>>,
    /// The checksums and contents of good chips that the user has.
    pub(crate) good_copies: Vec<(Hashes, Arc<[u8]>)>,
}

/// The sets of one manifest, indexed for a quick first look at a file.
#[derive(Debug, Default)]
pub(crate) struct Shelf {
    sets: Vec<Set>,
    /// For the size and CRC of each chip that has a CRC: whether that chip tells its set.
    crcs: HashMap<Key, bool>,
    /// With 0, if a chip's size is not known.
    sizes: BTreeSet<usize>,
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
        self.sizes.insert(chip.size);
    }

    /// Whether a chip with this size and CRC tells its set, if there is one.
    fn look_up(&self, size: usize, crc32: u32) -> Option<bool> {
        let mut sizes = [size, 0].into_iter().filter(|size| self.sizes.contains(size));
        sizes.find_map(|size| self.crcs.get(&key(size, crc32)).copied())
    }
}

impl Catalog {
    /// Adds the sets of a manifest: a table, a list of checksums, or a DAT or XML file.
    pub fn add_manifest(&mut self, files: &Files, path: &Path) -> Result<(), Error> {
        self.add(Shelf::new(manifest::read(files, path, built_in_sets())?));
        Ok(())
    }

    /// The full name of the set called `name`, if it is known and can run.
    pub fn runnable_title(&self, name: &str) -> Option<&str> {
        let set = self.sets().find(|set| set.is_called(name) && set.board.can_run())?;
        Some(if set.description.is_empty() { &set.name } else { &set.description })
    }

    pub(crate) fn add(&mut self, shelf: Arc<Shelf>) {
        self.own.push(shelf);
    }

    fn shelves(&self) -> impl Iterator<Item = &Arc<Shelf>> {
        [&*BUILT_IN].into_iter().chain(&self.own)
    }

    /// Every set, the built-in ones first.
    pub(crate) fn sets(&self) -> impl Iterator<Item = &Set> {
        self.shelves().flat_map(|shelf| &shelf.sets)
    }

    /// The sets with this name, or all of them.
    pub(crate) fn choose(&self, name: Option<&str>) -> Result<Vec<&Set>, Error> {
        let is_wanted = |set: &&Set| name.is_none_or(|name| set.is_called(name));
        let sets = Vec::from_iter(self.sets().filter(is_wanted));
        if sets.is_empty() {
            let names = BTreeSet::from_iter(self.sets().map(|set| set.name.as_str()));
            let name = printable(name.unwrap_or_default());
            return Err(Error::UnknownSet { name, known: Vec::from_iter(names).join(", ") });
        }
        Ok(sets)
    }

    /// Every set that has a chip with this image, and that chip. The user's own sets come first.
    pub(crate) fn owners(&self, hashes: Hashes) -> impl Iterator<Item = (&Set, &Chip)> {
        let sets = self.own.iter().chain([&*BUILT_IN]).flat_map(|shelf| &shelf.sets);
        let chips = sets.flat_map(|set| set.chips.iter().map(move |chip| (set, chip)));
        chips.filter(move |(_, chip)| chip.agrees(&hashes))
    }

    pub(crate) fn sizes(&self) -> BTreeSet<usize> {
        self.shelves().flat_map(|shelf| shelf.sizes.range(1..)).copied().collect()
    }

    pub(crate) fn has_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves().any(|shelf| shelf.look_up(size, crc32).is_some())
    }

    /// The CRCs of the chips of one size.
    pub(crate) fn crcs_of_size(&self, size: usize) -> BTreeSet<u32> {
        let chips = self.sets().flat_map(|set| &set.chips).filter(|chip| chip.size == size);
        chips.filter_map(|chip| chip.checksums.crc32).collect()
    }

    pub(crate) fn chips_without_crc(&self) -> impl Iterator<Item = &Chip> {
        self.shelves().flat_map(|shelf| &shelf.without_crc)
    }

    /// Whether a file of this size and CRC may be a program chip of a known set.
    pub(crate) fn is_telling_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves().any(|shelf| shelf.look_up(size, crc32) == Some(true))
            || self.chips_without_crc().any(|chip| chip.may_have_size(size) && !chip.is_prom())
    }

    pub(crate) fn has_set(&self, name: &str) -> bool {
        self.sets().any(|set| set.is_called(name))
    }
}
