//! IPS and BPS files, and FBNeo's lists of them.
//!
//! A BPS file has its own checksum put right, so that its actions are reached.

use std::path::Path;

use pacboard_builtin::Program::Maze;
use pacboard_files::Files;
use pacboard_roms::{ChipSet, PatchFormat};

use crate::rig::{self, CATALOG};

fn chips() -> ChipSet {
    ChipSet::new(&Maze.roms(), &[], &CATALOG, None)
}

fn files(format: PatchFormat) -> Vec<(String, Vec<u8>)> {
    let mut roms = Maze.roms();
    roms.program[0x100..0x120].fill(0x76);
    chips().patch_to(&ChipSet::new(&roms, &[], &CATALOG, None), format, "A hack").unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let ours = [PatchFormat::Ips, PatchFormat::Bps].into_iter().flat_map(files).map(|file| file.1);
    ours.chain([b"PATCH\0\0\x10\0\0\0\x20\xFFEOF\0\x10\0".into()]).collect()
}

pub fn run(input: &[u8]) {
    let mut input = input.to_vec();
    let name =
        if input.starts_with(b"PATCH") || input.starts_with(b"BPS1") { "6e.ips" } else { "a.dat" };
    if input.starts_with(b"BPS1")
        && let Some((rest, checksum)) = input.split_last_chunk_mut()
    {
        *checksum = crc32fast::hash(rest).to_le_bytes();
    }
    let beside = files(PatchFormat::Ips).into_iter().map(|(name, bytes)| (name.into(), bytes));
    let files = Files::in_memory(beside).with_file(name.into(), input);

    let (before, mut after) = (chips(), chips());
    if rig::accepted(after.apply(&files, Path::new(name), &mut Vec::new())).is_none() {
        assert!(after.roms() == before.roms(), "a refused patch changed the chips");
        return;
    }
    for format in [PatchFormat::Ips, PatchFormat::Bps] {
        let mut again = chips();
        let made = before.patch_to(&after, format, "").unwrap();
        if !made.is_empty() {
            let made = made.into_iter().map(|(name, bytes)| (Path::new("p").join(name), bytes));
            again.apply(&Files::in_memory(made), Path::new("p"), &mut Vec::new()).unwrap();
        }
        assert!(again.roms() == after.roms(), "our own patch gives other chips");
    }
}
