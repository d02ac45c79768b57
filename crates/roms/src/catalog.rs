//! The known sets: MAME 0.251's Pac-Man family, and those of the user's manifests.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pacboard_files::{self as files, printable};

use crate::board::Board;
use crate::image::Image;
use crate::input::Input;
use crate::set::{Chip, Set};
use crate::{Error, Hashes, manifest};

static BUILT_IN: LazyLock<Arc<Shelf>> = LazyLock::new(|| {
    let table = include_str!("../known-sets.tsv");
    let mut sets = manifest::parse("known-sets.tsv", table, &[]).expect("the table is valid");
    for set in &mut sets {
        set.is_built_in = true;
    }
    Shelf::new(sets)
});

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
    /// The size and CRC of every chip that has a CRC.
    crcs: HashSet<(usize, u32)>,
    /// The same for the chips that tell a set: its program, and those with no known socket.
    telling_crcs: HashSet<(usize, u32)>,
    /// The sets' names, in lower case.
    names: HashSet<String>,
    sizes: BTreeSet<usize>,
    /// The chips that a quick look cannot find.
    without_crc: Vec<Chip>,
}

impl Shelf {
    pub(crate) fn parse(path: &str, text: &str) -> Result<Arc<Self>, Error> {
        manifest::parse(path, text, built_in_sets()).map(Self::new)
    }

    fn new(sets: Vec<Set>) -> Arc<Self> {
        let mut shelf = Self::default();
        for set in &sets {
            shelf.names.insert(set.name.to_ascii_lowercase());
            set.chips.iter().for_each(|chip| shelf.index(chip));
        }
        Arc::new(Self { sets, ..shelf })
    }

    fn index(&mut self, chip: &Chip) {
        let key = chip.checksums.crc32.map(|crc32| (chip.size, crc32));
        self.crcs.extend(key);
        if key.is_none() {
            self.without_crc.push(chip.clone());
        }
        if chip.size > 0 {
            self.sizes.insert(chip.size);
        }
        // Many other games have the same PROMs and graphics.
        if chip.is_program() || chip.region.is_empty() {
            self.telling_crcs.extend(key);
        }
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
        let set = self.sets().find(|set| set.is_called(name) && set.board != Board::Other)?;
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
            let names = BTreeSet::from_iter(self.sets().map(|set| set.name.as_str()));
            let name = printable(name.unwrap_or_default());
            return Err(Error::UnknownSet { name, known: Vec::from_iter(names).join(", ") });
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

    pub(crate) fn sizes(&self) -> BTreeSet<usize> {
        self.shelves.iter().flat_map(|shelf| &shelf.sizes).copied().collect()
    }

    pub(crate) fn has_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves.iter().any(|shelf| has_key(&shelf.crcs, size, crc32))
    }

    /// The CRCs of the chips of one size.
    pub(crate) fn crcs_of_size(&self, wanted: usize) -> BTreeSet<u32> {
        let keys = self.shelves.iter().flat_map(|shelf| &shelf.crcs);
        keys.filter(|&&(size, _)| size == wanted).map(|&(_, crc32)| crc32).collect()
    }

    pub(crate) fn chips_without_crc(&self) -> impl Iterator<Item = &Chip> {
        self.shelves.iter().flat_map(|shelf| &shelf.without_crc)
    }

    /// Whether a file of this size and CRC may be a program chip of a known set.
    pub(crate) fn is_telling_crc(&self, size: usize, crc32: u32) -> bool {
        self.shelves.iter().any(|shelf| has_key(&shelf.telling_crcs, size, crc32))
            || self.chips_without_crc().any(|chip| chip.may_have_size(size) && !chip.is_prom())
    }

    pub(crate) fn has_set(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        self.shelves.iter().any(|shelf| shelf.names.contains(&name))
    }
}

/// A chip whose size is not known is indexed under 0.
fn has_key(keys: &HashSet<(usize, u32)>, size: usize, crc32: u32) -> bool {
    keys.contains(&(size, crc32)) || keys.contains(&(0, crc32))
}
