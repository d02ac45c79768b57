//! One file that a toolchain has made: a program, and perhaps its art.
//!
//! The art lies where 8bitworkshop puts it. Those are also the addresses of the board's RAM and
//! registers, where `ds` leaves zeros. So only bytes that are not padding count as art.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use pacboard_art::Chip;
use pacboard_files::shown;
use pacboard_machine::{Roms, map};

use super::{foreign, has_records};
use crate::reading::dump::ERASED;
use crate::reading::intel_hex;
use crate::{Error, Mistake, Unfit};

const PROGRAM: Range<u32> = map::ROM.start as u32..map::ROM.end as u32;
/// A program that has bytes this close to the end of its ROM may have run over it.
const LAST_BYTES: Range<u32> = PROGRAM.end - 16..PROGRAM.end;

fn place_of(chip: Chip) -> Range<u32> {
    match chip {
        Chip::Tiles => 0x4000..0x5000,
        Chip::Sprites => 0x5000..0x6000,
        Chip::Palette => 0x6000..0x6020,
        Chip::Lookup => 0x6100..0x6200,
        Chip::Waveforms => 0x6200..0x6300,
    }
}

/// A file's program and art, laid over the stand-ins.
pub(super) struct Placed {
    pub(super) roms: Roms,
    /// Says so if the file has some of the art, but not all.
    pub(super) note: Option<String>,
}

pub(super) fn place(
    path: &Path,
    bytes: &[u8],
    origin: Option<u16>,
    stand_ins: &Roms,
) -> Result<Placed, Error> {
    let image = if has_records(path, bytes) {
        Image::of_records(path, bytes, origin)?
    } else {
        Image::of_binary(path, bytes, origin)?
    };
    let chips = Vec::from_iter(Chip::ALL.into_iter().filter(|&chip| image.has(chip)));
    image.check(&chips)?;

    let mut roms = stand_ins.clone();
    image.copy(PROGRAM, &mut roms.program);
    for &chip in &chips {
        chip.bytes_mut(&mut roms).fill(0);
        image.copy(place_of(chip), chip.bytes_mut(&mut roms));
    }
    let note = (1..Chip::ALL.len()).contains(&chips.len()).then(|| {
        let own = Vec::from_iter(chips.iter().map(|chip| chip.name())).join(", ");
        format!("{} has its own {own}; built-in chips stand in for the rest", shown(path))
    });
    Ok(Placed { roms, note })
}

/// The bytes that a file gives.
struct Image<'a> {
    path: &'a Path,
    bytes: BTreeMap<u32, u8>,
    /// The line that gave each byte, in a file of records.
    lines: BTreeMap<u32, usize>,
}

impl<'a> Image<'a> {
    fn of_records(path: &'a Path, text: &[u8], origin: Option<u16>) -> Result<Self, Error> {
        if origin.is_some() {
            return Err(Unfit::OriginForRecords(intel_hex::format_name(text)).at(path));
        }
        let cells = intel_hex::parse(&shown(path), text)?;
        Ok(Self {
            path,
            bytes: cells.iter().map(|(&address, cell)| (address, cell.byte)).collect(),
            lines: cells.iter().map(|(&address, cell)| (address, cell.line)).collect(),
        })
    }

    fn of_binary(path: &'a Path, bytes: &[u8], origin: Option<u16>) -> Result<Self, Error> {
        if let Some(cause) = foreign::explain(path, bytes, origin) {
            return Err(cause.at(path));
        }
        let origin = origin.unwrap_or(0);
        if origin > 0 && usize::from(origin) + bytes.len() > PROGRAM.len() {
            return Err(Unfit::OriginTooHigh { length: bytes.len(), origin }.at(path));
        }
        let bytes = (origin.into()..).zip(bytes.iter().copied()).collect();
        Ok(Self { path, bytes, lines: BTreeMap::new() })
    }

    fn copy(&self, place: Range<u32>, chip: &mut [u8]) {
        for (address, &byte) in self.bytes.range(place.clone()) {
            chip[(address - place.start) as usize] = byte;
        }
    }

    /// Whether a place has more than padding. A few `$FF` alone are data, such as a solid tile.
    fn uses(&self, place: Range<u32>) -> bool {
        let bytes = || self.bytes.range(place.clone()).map(|(_, &byte)| byte);
        let is_erased = bytes().filter(|&byte| byte == ERASED).count() == place.len();
        !is_erased && bytes().any(|byte| byte != 0)
    }

    fn has(&self, chip: Chip) -> bool {
        self.uses(place_of(chip))
    }

    /// Refuses what only looks like the art of these `chips`, and bytes that no chip would hold.
    fn check(&self, chips: &[Chip]) -> Result<(), Error> {
        let (tiles, sprites) = (place_of(Chip::Tiles), place_of(Chip::Sprites));
        let end = self.bytes.keys().next_back().map_or(0, |last| last.saturating_add(1));
        if self.uses(LAST_BYTES) && self.has(Chip::Tiles) && end != tiles.end && end < sprites.end {
            return Err(Unfit::TooLong((end - PROGRAM.end) as usize).at(self.path));
        }

        let has_only_variables =
            chips == [Chip::Tiles] && !self.uses(tiles.start..map::WORK_RAM.start.into());
        let chips = if has_only_variables { &[] } else { chips };
        let is_in_chip = |address| chips.iter().any(|&chip| place_of(chip).contains(address));
        let is_padding = |byte| byte == 0 || (byte == ERASED && !has_only_variables);
        let mut beyond = self.bytes.range(PROGRAM.end..);
        if let Some((address, _)) = beyond.find(|&(at, &byte)| !is_padding(byte) && !is_in_chip(at))
        {
            let cause = if has_only_variables {
                Unfit::Variable(*address)
            } else {
                Unfit::Outside(*address)
            };
            return Err(match self.lines.get(address) {
                Some(&line) => Mistake::Unfit(cause).at(&shown(self.path), line),
                None => cause.at(self.path),
            });
        }

        if self.bytes.range(PROGRAM).next().is_none() {
            return Err(Unfit::NoCode.at(self.path));
        }
        Ok(())
    }
}
