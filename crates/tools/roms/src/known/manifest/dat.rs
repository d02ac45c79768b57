//! What the two kinds of DAT file share: games, each with fields and a list of ROMs.

use pacboard_files::{parse_hex, printable};

use super::cells::{parse_checksums, parse_hash, parse_size};
use super::{CHIP_LIMIT, CHIP_TOTAL_LIMIT, add_chip, is_logic_region, place_by_names};
use crate::known::board::{Board, PROGRAM_SIZE};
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
    md5: String,
    /// `nodump` if nobody has read the chip.
    status: String,
    optional: String,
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
            "md5" => &mut self.md5,
            "status" | "flags" => &mut self.status,
            "nodump" => return self.status = key.into(),
            "optional" => &mut self.optional,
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
    /// The file of MAME's source that it is in, which says what hardware it has.
    source_file: String,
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
            "sourcefile" => &mut self.source_file,
            _ => return,
        };
        *field = printable(value.trim());
    }

    pub(super) fn add_rom(&mut self, rom: &Rom) -> Result<(), Mistake> {
        // Whatever stands in place of its checksums means nothing.
        if rom.status.eq_ignore_ascii_case("nodump") {
            return Ok(());
        }
        let mut checksums = parse_checksums(&rom.crc, &rom.sha1, &rom.sha256)?;
        checksums.md5 = parse_hash("md5", &rom.md5)?;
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
            is_listed_as_optional: rom.optional.eq_ignore_ascii_case("yes"),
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
        let mut implied = place_by_names(&mut chips);
        let is_high = |chip: &Chip| chip.is_program() && chip.offset >= PROGRAM_SIZE;
        if implied == Board::default() && chips.iter().any(is_high) {
            implied = Board::named("high-rom").unwrap_or_default();
        }
        // FinalBurn puts `d_` before the name.
        let driver = names::stem(&self.source_file).trim_start_matches("d_");
        set.is_board_guessed = namesake.is_none() && driver == "pacman";
        set.board = match namesake {
            Some(known) => known.board,
            None if ["", "pacman"].contains(&driver) => implied,
            None => Board::UNKNOWN,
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
