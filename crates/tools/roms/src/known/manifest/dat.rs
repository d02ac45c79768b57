//! What the two kinds of DAT file share: games, each with fields and a list of ROMs.

use pacboard_files::{parse_hex, printable};

use super::cells::{parse_checksums, parse_size};
use super::{CHIP_LIMIT, CHIP_TOTAL_LIMIT, add_chip, is_logic_region, place_by_names};
use crate::known::board::Board;
use crate::known::set::{Chip, Set};
use crate::limits::DUMP_LIMIT;
use crate::{Error, Mistake, names};

/// The names that a DAT gives to one set.
pub(super) const GAME_TAGS: [&str; 2] = ["game", "machine"];

/// A ROM's fields, as they are written.
#[derive(Default)]
pub(super) struct Rom {
    name: String,
    size: String,
    crc: String,
    sha1: String,
    sha256: String,
    region: String,
    offset: String,
}

impl Rom {
    pub(super) fn set_field(&mut self, key: &str, value: &str) {
        let field = match key {
            "name" => &mut self.name,
            "size" => &mut self.size,
            "crc" | "crc32" => &mut self.crc,
            "sha1" => &mut self.sha1,
            "sha256" => &mut self.sha256,
            "region" => &mut self.region,
            "offset" => &mut self.offset,
            _ => return,
        };
        *field = value.trim().into();
    }
}

/// A set that is being read.
#[derive(Default)]
pub(super) struct Game {
    set: Set,
    /// It names its source file in MAME, so its hardware may be anything.
    is_from_mame: bool,
    /// It has a chip that is too large, or too many, for any board of this family.
    is_too_large: bool,
}

impl Game {
    pub(super) fn set_field(&mut self, key: &str, value: &str) {
        let field = match key {
            "name" => &mut self.set.name,
            "cloneof" => &mut self.set.parent,
            "description" => &mut self.set.description,
            "year" => &mut self.set.year,
            "manufacturer" => &mut self.set.manufacturer,
            _ => {
                self.is_from_mame |= key == "sourcefile";
                return;
            }
        };
        *field = printable(value.trim());
    }

    pub(super) fn add_rom(&mut self, rom: &Rom) -> Result<(), Mistake> {
        let checksums = parse_checksums(&rom.crc, &rom.sha1, &rom.sha256)?;
        // A chip that nobody has dumped has no checksum.
        if checksums == Default::default() || is_logic_region(&rom.region) || rom.size == "0" {
            return Ok(());
        }
        if rom.name.is_empty() {
            return Err(Mistake::Nameless("`rom`"));
        }
        let is_huge = rom.size.parse().is_ok_and(|size: u64| size > DUMP_LIMIT as u64);
        if is_huge || self.set.chips.len() == CHIP_LIMIT {
            self.is_too_large = true;
            return Ok(());
        }
        let offset = parse_hex::<u32>(&rom.offset).filter(|_| !rom.region.is_empty());
        self.set.chips.push(Chip {
            name: printable(names::file_name(&rom.name)),
            region: offset.map(|_| printable(&rom.region)).unwrap_or_default(),
            offset: offset.unwrap_or(0) as usize,
            size: parse_size(&rom.size)?,
            checksums,
            ..Chip::default()
        });
        Ok(())
    }

    /// A DAT never says what board a set needs, and often gives no sockets.
    fn into_set(self, built_in: &[Set]) -> Set {
        let mut set = self.set;
        let mut chips = std::mem::take(&mut set.chips);
        let namesake = built_in.iter().find(|known| known.is_called(&set.name));
        for chip in chips.iter_mut().filter(|chip| chip.region.is_empty()) {
            let mut known = namesake.iter().flat_map(|set| &set.chips);
            if let Some(known) = known.find(|known| known.name.eq_ignore_ascii_case(&chip.name)) {
                chip.region.clone_from(&known.region);
                chip.offset = known.offset;
            }
        }
        let implied = place_by_names(&mut chips);
        set.board = match namesake {
            Some(known) => known.board,
            None if self.is_from_mame => Board::UNKNOWN,
            None => implied,
        };
        set.take_cabinet(built_in);
        for mut chip in chips {
            set.take_steps(&mut chip, built_in);
            // Two names may mention one socket. The second is then checked without it.
            if add_chip(&mut set, chip.clone()).is_err() {
                set.chips.push(Chip { region: String::new(), offset: 0, ..chip });
            }
        }
        set.settle_labels();
        set
    }
}

/// The sets of one DAT. If it has too many, only the families of the built-in sets are kept.
pub(super) struct Games<'a> {
    built_in: &'a [Set],
    sets: Vec<Set>,
    chips: usize,
    keeps_all: bool,
}

impl<'a> Games<'a> {
    pub(super) fn new(built_in: &'a [Set]) -> Self {
        Self { built_in, sets: Vec::new(), chips: 0, keeps_all: true }
    }

    pub(super) fn add(&mut self, game: Game) -> Result<(), Mistake> {
        let built_in = self.built_in;
        let is_family = |set: &Set| {
            built_in.iter().any(|known| known.is_called(&set.name) || known.is_called(&set.parent))
        };
        if game.set.name.is_empty() {
            return Err(Mistake::Nameless("game"));
        }
        let is_usable = !game.is_too_large && !game.set.chips.is_empty();
        if !is_usable || !self.keeps_all && !is_family(&game.set) {
            return Ok(());
        }
        self.chips += game.set.chips.len();
        self.sets.push(game.into_set(built_in));
        if self.chips > CHIP_TOTAL_LIMIT {
            self.keeps_all = false;
            self.sets.retain(is_family);
            self.chips = self.sets.iter().map(|set| set.chips.len()).sum();
            if self.chips > CHIP_TOTAL_LIMIT {
                let limit = CHIP_TOTAL_LIMIT;
                return Err(Mistake::TooMany { whole: "manifest", limit, parts: "chips" });
            }
        }
        Ok(())
    }

    pub(super) fn finish(self, path: &str) -> Result<Vec<Set>, Error> {
        match (self.sets.is_empty(), self.keeps_all) {
            (false, _) => Ok(self.sets),
            (true, true) => Err(Mistake::NoGame.at(path, 1)),
            (true, false) => Err(Mistake::NoFamily(CHIP_TOTAL_LIMIT).at(path, 1)),
        }
    }
}
