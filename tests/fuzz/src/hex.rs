//! Intel HEX, as a bare program, a dump to verify, and a single chip.
//!
//! A line that starts with `!` has its length and checksum worked out for it.

use pacboard_art::Chip;
use pacboard_files::Files;

use crate::rig::{self, CATALOG, Scratch};

pub fn seeds() -> Vec<Vec<u8>> {
    let chips = rig::chips().into_iter().filter(|chip| chip.1.len() <= 256);
    let texts = [
        "; A note\r\n:020000020100FB\r\n:01000200ab52\r\n\r\n:0100000011EE\r\n:00000001FF\r\n\x1A",
        "!000000F331C04F\n!3FFE0018FE\n!00000500000100\n!000001",
        "!000004FFFF\n!FFFF000102\n!000002F000\n!00000300000000\n!000000",
    ];
    chips.map(|chip| encode(0x100, &chip.1)).chain(texts.map(Vec::from)).collect()
}

pub fn run(input: &[u8]) {
    let repair = |line: &[u8]| Some(record(&hex::decode(line.strip_prefix(b"!")?).ok()?));
    let lines = input.split(|&byte| byte == b'\n').map(|line| repair(line).unwrap_or(line.into()));
    let scratch = Scratch::new();
    let path = scratch.file("7f.hex", &Vec::from_iter(lines).join(&b'\n'));
    rig::verify_and_load(&path, &CATALOG);

    let before = pacboard_builtin::artwork();
    for chip in [Chip::Palette, Chip::Lookup] {
        let mut roms = before.clone();
        let is_replaced =
            rig::accepted(pacboard_roms::replace_chip(&mut roms, chip, &Files::DISK, &path));
        assert!(is_replaced.is_some() || roms == before, "a refused chip changed the board");
    }
}

/// A whole file, with `bytes` at `address`.
pub fn encode(address: u16, bytes: &[u8]) -> Vec<u8> {
    let rows = (address..).step_by(16).zip(bytes.chunks(16));
    let data = rows.map(|(address, row)| record(&[&address.to_be_bytes()[..], &[0], row].concat()));
    Vec::from_iter(data.chain([record(&[0, 0, 1])])).join(&b'\n')
}

/// The line for an address, a type and any data.
fn record(fields: &[u8]) -> Vec<u8> {
    let length = fields.len().saturating_sub(3) as u8;
    let sum = fields.iter().fold(length, |sum, &byte| sum.wrapping_add(byte));
    format!(":{length:02X}{}{:02X}", hex::encode_upper(fields), sum.wrapping_neg()).into()
}
