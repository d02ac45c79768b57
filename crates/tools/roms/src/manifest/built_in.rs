//! Reads `known-sets.tsv`. It is an ordinary manifest, but every run that loads chips waits for it,
//! so it gets a reader that makes no allowance for how people save files.

use pacboard_machine::{Controls, Turn};

use super::is_logic_region;
use crate::board::Board;
use crate::set::{Checksums, Chip, Set, turn_of};
use crate::steps::Step;

const TABLE: &str = include_str!("../../known-sets.tsv");

pub(crate) fn sets() -> Vec<Set> {
    let mut sets = Vec::new();
    for row in TABLE.lines().skip(1) {
        add_row(&mut sets, row).expect("the table is valid");
    }
    sets.iter_mut().for_each(Set::settle_labels);
    sets
}

fn add_row(sets: &mut Vec<Set>, row: &str) -> Option<()> {
    let [
        name,
        parent,
        description,
        year,
        manufacturer,
        region,
        offset,
        size,
        file,
        crc32,
        sha1,
        board,
        load,
        rotate,
        inputs,
    ] = cells(row);
    if sets.last().is_none_or(|set| set.name != name) {
        let board = Board::named(board)?;
        sets.push(Set {
            name: name.into(),
            parent: parent.into(),
            description: description.into(),
            year: year.into(),
            manufacturer: manufacturer.into(),
            board,
            controls: if board.can_run() { Controls::named(inputs)? } else { Controls::default() },
            turn: if board.can_run() { turn_of(rotate)? } else { Turn::default() },
            is_built_in: true,
            ..Set::default()
        });
    }
    let (set, size) = (sets.last_mut()?, size.parse().ok()?);
    let chip = Chip {
        name: file.into(),
        region: region.into(),
        offset: usize::from_str_radix(offset.strip_prefix("0x")?, 16).ok()?,
        size,
        checksums: Checksums {
            crc32: Some(u32::from_be_bytes(from_hex(crc32))),
            sha1: Some(from_hex(sha1)),
            sha256: None,
        },
        steps: Step::parse_all(load, size)?,
        has_no_label: false,
    };
    if is_logic_region(region) { &mut set.logic_chips } else { &mut set.chips }.push(chip);
    Some(())
}

fn cells<const N: usize>(row: &str) -> [&str; N] {
    // A branch on each byte would be mispredicted at every tab.
    let (mut ends, mut tabs) = ([0; N], 0);
    for (at, byte) in row.bytes().enumerate() {
        ends[tabs] = at;
        tabs += usize::from(byte == b'\t');
    }
    ends[tabs] = row.len();
    let mut start = 0;
    ends.map(|end| &row[std::mem::replace(&mut start, end + 1)..end])
}

/// From lower-case hex.
fn from_hex<const N: usize>(text: &str) -> [u8; N] {
    let nibble = |digit: u8| (digit & 0x0F) + 9 * (digit >> 6);
    let (mut bytes, (pairs, _)) = ([0; N], text.as_bytes().as_chunks());
    for (byte, &[high, low]) in bytes.iter_mut().zip(pairs) {
        *byte = nibble(high) << 4 | nibble(low);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_as_any_manifest_would() {
        let general = crate::manifest::parse("known-sets.tsv", TABLE, &[]).unwrap();
        assert_eq!(general.len(), 156);
        for (general, own) in general.into_iter().zip(sets()) {
            assert_eq!(general, Set { is_built_in: false, logic_chips: Vec::new(), ..own });
        }
    }
}
