//! Reads and writes manifests. Each kind of file has a module:
//!
//! - `table`: pacboard's own, which `write` makes, and the table of known sets;
//! - `list`: the output of `sha256sum` and `sha1sum`, and SFV files;
//! - `xml` and `clrmamepro`: the files of ROM managers and of `mame -listxml`, by way of `dat`.

mod cells;
mod clrmamepro;
mod dat;
mod list;
mod table;
mod write;
mod xml;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use pacboard_files::{self as files, Files, shown};

use self::table::Table;
pub(crate) use self::write::{text_of, update};
use crate::known::board::Board;
use crate::known::set::{Chip, Set};
use crate::known::sockets;
use crate::{Error, Mistake};

/// A manifest that is read whole.
pub(crate) const TEXT_LIMIT: usize = 64 << 20;
/// XML that is over [`TEXT_LIMIT`], such as the list of all MAME's machines, is read in pieces.
const XML_LIMIT: usize = 512 << 20;
/// Chips in one manifest.
const CHIP_TOTAL_LIMIT: usize = 10_000;
/// Chips in one set.
const CHIP_LIMIT: usize = 64;

/// Whether MAME keeps logic chips in `region`. They hold no data that a board reads.
fn is_logic_region(region: &str) -> bool {
    ["plds", "epos_pal10h8", "gdp02_prom"].iter().any(|logic| region.eq_ignore_ascii_case(logic))
}

/// Like [`parse`], for a file of any size.
pub(crate) fn read(files: &Files, path: &Path, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    if (TEXT_LIMIT as u64..=XML_LIMIT as u64).contains(&files.size(path)?) {
        let mut stream = BufReader::new(files.open(path)?.take(XML_LIMIT as u64));
        let start = stream.fill_buf().map_err(|error| files::Error::reading(path, &error))?;
        if xml::recognise(&String::from_utf8_lossy(start)) {
            return xml::parse(&shown(path), stream, built_in);
        }
    }
    parse(&shown(path), &files.read_text(path, TEXT_LIMIT)?, built_in)
}

/// The sets of a manifest of any kind. `built_in` supplies what a DAT leaves out about those sets.
pub(crate) fn parse(path: &str, text: &str, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    if xml::recognise(text) {
        xml::parse(path, text.as_bytes(), built_in)
    } else if clrmamepro::recognise(text) {
        clrmamepro::parse(path, text, built_in)
    } else if let Some(table) = Table::find(path, text) {
        table?.sets(built_in)
    } else {
        Ok(vec![list::parse(path, text)?])
    }
}

fn add_chip(set: &mut Set, chip: Chip) -> Result<(), Mistake> {
    if set.chips.contains(&chip) {
        return Ok(());
    }
    // Chips with steps can share an offset: two PROMs may each give one nibble.
    let is_whole = |chip: &Chip| chip.steps.is_empty();
    let is_rival = |other: &&Chip| other.shares_socket(&chip) && is_whole(other) && is_whole(&chip);
    let rival = set.chips.iter().find(is_rival);
    if let Some(rival) = rival.filter(|_| set.board.can_run()) {
        return Err(Mistake::SameSocket(rival.name.clone(), chip.name));
    }
    if set.chips.len() == CHIP_LIMIT {
        return Err(Mistake::TooMany { whole: "set", limit: CHIP_LIMIT, parts: "chips" });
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
