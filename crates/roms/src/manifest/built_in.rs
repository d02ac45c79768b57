//! The table of built-in sets. Every start of the program reads it, so it has a reader of its own
//! that relies on its exact form. A test holds it to what the general reader makes of the table.

use super::LOGIC_REGION;
use super::cells::parse_board;
use crate::Checksums;
use crate::set::{Chip, Set};

const TABLE: &str = include_str!("../../known-sets.tsv");
const VALID: &str = "the table is valid";

pub(crate) fn sets() -> Vec<Set> {
    let mut sets: Vec<Set> = Vec::new();
    for row in TABLE.lines().skip(1) {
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
        ] = cells(row);
        if sets.last().is_none_or(|set| set.name != name) {
            sets.push(Set {
                name: name.into(),
                parent: parent.into(),
                description: description.into(),
                year: year.into(),
                manufacturer: manufacturer.into(),
                board: parse_board(board).expect(VALID),
                chips: Vec::new(),
                is_built_in: true,
            });
        }
        let chip = Chip {
            name: file.into(),
            region: region.into(),
            offset: usize::from_str_radix(&offset["0x".len()..], 16).expect(VALID),
            size: size.parse().expect(VALID),
            checksums: Checksums {
                crc32: Some(u32::from_be_bytes(hash(crc32))),
                sha1: Some(hash(sha1)),
                sha256: None,
            },
        };
        let chips = &mut sets.last_mut().expect(VALID).chips;
        if region != LOGIC_REGION && !chips.contains(&chip) {
            chips.push(chip);
        }
    }
    sets
}

fn cells<const COUNT: usize>(row: &str) -> [&str; COUNT] {
    let mut rest = row;
    [(); COUNT].map(|()| {
        let length = rest.bytes().position(|byte| byte == b'\t').unwrap_or(rest.len());
        let cell = &rest[..length];
        rest = rest.get(length + 1..).unwrap_or_default();
        cell
    })
}

fn hash<const SIZE: usize>(digits: &str) -> [u8; SIZE] {
    let digit =
        |place: usize| char::from(digits.as_bytes()[place]).to_digit(16).expect(VALID) as u8;
    std::array::from_fn(|index| (digit(2 * index) << 4) | digit(2 * index + 1))
}

#[test]
fn the_general_reader_agrees() {
    let mut expected = super::parse("known-sets.tsv", TABLE, &[]).unwrap();
    expected.iter_mut().for_each(|set| set.is_built_in = true);
    assert!(sets() == expected);
}
