//! The single values of a manifest.

use pacboard_files::{parse_hex, printable, strip_hex_mark};
use pacboard_machine::{Controls, Turn, Variant};

use crate::known::board::Board;
use crate::known::set::turn_of;
use crate::known::steps::Step;
use crate::limits::DUMP_LIMIT;
use crate::{Checksums, Mistake};

/// What a spreadsheet may put between thousands, or before decimals.
const DIGIT_SEPARATORS: [char; 7] = [',', '.', ' ', '\'', '\u{A0}', '\u{202F}', '\u{2019}'];

/// `CRC-32`, `"crc32"` and ` Crc 32 ` all name one column.
pub(super) fn column_key(title: &str) -> String {
    String::from_iter(title.chars().filter(char::is_ascii_alphanumeric)).to_ascii_lowercase()
}

fn invalid(column: &'static str, cell: &str, expected: &str) -> Mistake {
    let cell = printable(&String::from_iter(cell.chars().take(80)));
    Mistake::Invalid { cell, column, expected: expected.into() }
}

pub(super) fn parse_board(cell: &str) -> Result<Board, Mistake> {
    if cell.is_empty() {
        return Ok(Board::default());
    }
    let key = column_key(cell);
    let named = Board::named(cell).or_else(|| Board::all().find(|it| column_key(it.name()) == key));
    let choices = || {
        let names = Vec::from_iter(Variant::all().iter().map(Variant::name));
        format!("one of {}, other", names.join(", "))
    };
    named.ok_or_else(|| invalid("board", cell, &choices()))
}

pub(super) fn parse_controls(cell: &str) -> Result<Controls, Mistake> {
    let choices =
        || format!("one of {}", Vec::from_iter(Controls::all().map(Controls::name)).join(", "));
    Controls::named(&cell.to_ascii_lowercase()).ok_or_else(|| invalid("`inputs`", cell, &choices()))
}

pub(super) fn parse_turn(cell: &str) -> Result<Turn, Mistake> {
    let turn = turn_of(cell).or_else(|| turn_of(&decimal(cell)?.to_string()));
    turn.ok_or_else(|| invalid("`rotate`", cell, "0, 90 or 270"))
}

pub(super) fn parse_steps(cell: &str, size: usize) -> Result<Vec<Step>, Mistake> {
    let expected = "steps such as 800+400@1000, in hex and within the file's size";
    Step::parse_all(cell, size).ok_or_else(|| invalid("`load`", cell, expected))
}

/// Sockets start at round addresses, which tells a bare `1000` (hex) from a bare `4096` (decimal).
pub(super) fn parse_offset(cell: &str) -> Result<usize, Mistake> {
    let is_round = |offset: &usize| *offset == 0x20 || offset.is_multiple_of(0x100);
    let as_hex = parse_hex::<u32>(cell).map(|offset| offset as usize);
    let offset = match strip_hex_mark(cell) {
        Some(_) => as_hex,
        None => as_hex.filter(is_round).or_else(|| decimal(cell).filter(is_round)),
    };
    offset.ok_or_else(|| invalid("offset", cell, "a hex number such as 0x1000"))
}

pub(super) fn parse_size(cell: &str) -> Result<usize, Mistake> {
    let size = if strip_hex_mark(cell).is_some() { parse_hex(cell) } else { decimal(cell) };
    let expected = || format!("a number of bytes from 1 to {DUMP_LIMIT}, with no separators");
    size.filter(|size| (1..=DUMP_LIMIT).contains(size))
        .ok_or_else(|| invalid("size", cell, &expected()))
}

/// A spreadsheet may have made 4096 into `4,096`, `4 096`, `4096.00` or `4.096E+03`. But `32.000`
/// could be 32 or 32,000, so it is refused.
fn decimal(cell: &str) -> Option<usize> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    if cell.contains(['E', 'e']) {
        let number = cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0)?;
        return Some(number as usize);
    }
    let mut groups = Vec::from_iter(cell.split(DIGIT_SEPARATORS));
    if groups.len() > 1 && groups.last() == Some(&"000") {
        return None;
    }
    groups.pop_if(|last| matches!(*last, "0" | "00"));
    let are_thousands = groups.iter().skip(1).all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| are_thousands)
}

/// Any of the three may be empty.
pub(super) fn parse_checksums(crc32: &str, sha1: &str, sha256: &str) -> Result<Checksums, Mistake> {
    // A spreadsheet drops the leading zeros of a CRC that looks like a number.
    let is_number = !crc32.is_empty() && crc32.bytes().all(|digit| digit.is_ascii_digit());
    let crc32 = if is_number { &format!("{crc32:0>8}") } else { crc32 };
    Ok(Checksums {
        crc32: parse_hash("crc32", crc32)?.map(u32::from_be_bytes),
        sha1: parse_hash("sha1", sha1)?,
        sha256: parse_hash("sha256", sha256)?,
        md5: None,
    })
}

pub(super) fn parse_hash<const N: usize>(
    column: &'static str,
    cell: &str,
) -> Result<Option<[u8; N]>, Mistake> {
    if cell.is_empty() {
        return Ok(None);
    }
    let mut hash = [0; N];
    let expected = || format!("{} hex digits, in a text cell if this is a spreadsheet", 2 * N);
    hex::decode_to_slice(strip_hex_mark(cell).unwrap_or(cell), &mut hash)
        .map_err(|_| invalid(column, cell, &expected()))?;
    Ok(Some(hash))
}
