//! Reads and writes manifests. Each kind of file has a module:
//!
//! - `table`: pacboard's own, which `write` makes;
//! - `built_in`: the same, for the table of known sets;
//! - `list`: the output of `sha256sum` and `sha1sum`, and SFV files;
//! - `xml` and `clrmamepro`: the files of ROM managers and of `mame -listxml`, by way of `dat`.

pub(crate) mod built_in;
mod cells;
mod clrmamepro;
mod dat;
mod list;
mod table;
mod write;
mod xml;

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};

use pacboard_files::{self as files, printable};

use self::table::Table;
pub(crate) use self::write::{text_of, update};
use crate::board::Board;
use crate::input::Input;
use crate::set::{Chip, Set};
use crate::{Error, names, sockets};

/// A manifest that is read whole.
pub(crate) const TEXT_LIMIT: usize = 64 << 20;
/// XML that is over [`TEXT_LIMIT`], such as the list of all MAME's machines, is read in pieces.
const XML_LIMIT: usize = 512 << 20;
/// Chips in one manifest.
const CHIP_TOTAL_LIMIT: usize = 10_000;
/// Chips in one set.
const CHIP_LIMIT: usize = 64;

/// Whether MAME keeps logic chips in `region`. They hold no data that a board reads.
pub(crate) fn is_logic_region(region: &str) -> bool {
    ["plds", "epos_pal10h8", "gdp02_prom"].iter().any(|logic| region.eq_ignore_ascii_case(logic))
}

/// What is wrong with a manifest, and where.
struct Mistake {
    line: usize,
    cause: String,
}

impl Mistake {
    fn new(line: usize, cause: impl Display) -> Self {
        Self { line, cause: printable(&cause.to_string()) }
    }

    fn in_file(self, path: &str) -> Error {
        Error::Syntax { path: path.into(), line: self.line, cause: self.cause }
    }
}

/// Like [`parse`], for a file of any size.
pub(crate) fn read(input: &Input, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    let path = input.shown();
    if (TEXT_LIMIT as u64..=XML_LIMIT as u64).contains(&input.size()) {
        let mut stream = BufReader::new(input.open()?.take(XML_LIMIT as u64));
        let start = stream.fill_buf().map_err(|error| input.error(&error))?;
        if xml::recognise(&String::from_utf8_lossy(start)) {
            return xml::parse(stream, built_in).map_err(|mistake| mistake.in_file(&path));
        }
    }
    parse(&path, &files::decode_text(&input.read(TEXT_LIMIT)?), built_in)
}

/// The sets of a manifest of any kind. `built_in` supplies what a DAT leaves out about those sets.
pub(crate) fn parse(path: &str, text: &str, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    let name = names::stem(path);
    let sets = if xml::recognise(text) {
        xml::parse(text.as_bytes(), built_in)
    } else if clrmamepro::recognise(text) {
        clrmamepro::parse(text, built_in)
    } else if let Some(table) = Table::find(text, name) {
        table.and_then(|table| table.sets(built_in))
    } else {
        list::parse(name, text).map(|set| vec![set])
    };
    sets.map_err(|mistake| mistake.in_file(path))
}

fn add_chip(set: &mut Set, chip: Chip) -> Result<(), String> {
    if set.chips.contains(&chip) {
        return Ok(());
    }
    // Chips with steps can share an offset: two PROMs may each give one nibble.
    let is_whole = |chip: &Chip| chip.steps.is_empty();
    let is_rival = |other: &&Chip| other.shares_socket(&chip) && is_whole(other) && is_whole(&chip);
    let rival = set.chips.iter().find(is_rival);
    if let Some(rival) = rival.filter(|_| set.board.can_run()) {
        let names = format!("{} and {}", rival.name, chip.name);
        return Err(format!("{names} are in the same socket. Correct or remove one"));
    }
    if set.chips.len() == CHIP_LIMIT {
        return Err(format!("a set may have {CHIP_LIMIT} chips. Split it"));
    }
    set.chips.push(chip);
    Ok(())
}

/// Gives each chip that has no socket the one in its name, and returns the board that they imply.
fn place_by_names(chips: &mut [Chip]) -> Board {
    let names = Vec::from_iter(chips.iter().map(|chip| chip.name.clone()));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    for chip in chips.iter_mut().filter(|chip| chip.region.is_empty()) {
        if let Some(place) = sockets::place_of(&chip.name, &names) {
            chip.region = place.region.into();
            chip.offset = place.offset;
            if chip.size == 0 {
                chip.size = place.size;
            }
        }
    }
    let is_auxiliary = names.iter().any(|name| sockets::mentions(name, "u5"));
    Board::named("aux").filter(|_| is_auxiliary).unwrap_or_default()
}
