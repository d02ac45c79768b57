//! The differences, by chip, address and routine.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use pacboard_debugger::{Debugger, describe_shape, hex_bytes};
use pacboard_files::printable;
use pacboard_machine::{RomByte, RomRegion, Roms};
use pacboard_roms::ChipChange;
use pacboard_symbols::Content;

use super::Side;
use crate::{Outcome, terminal};

const BYTES_IN_A_LINE: usize = 8;

pub(super) fn print(old: &Side, new: &Side) -> anyhow::Result<Outcome> {
    let lines = match (&old.chips, &new.chips) {
        (Some(_), Some(_)) => of_chips(old, new)?,
        (None, None) => of_cpm_programs(old, new)?,
        _ => bail!(
            "only one of {} and {} is a CP/M program. Compare two of a kind",
            old.name,
            new.name
        ),
    };
    if lines.is_empty() {
        terminal::note(&format!("{} and {} are the same", old.name, new.name));
        return Ok(Outcome::Success);
    }
    terminal::println(&lines.join("\n"));
    Ok(Outcome::Wrong)
}

/// Both programs, as their listings have them.
struct Programs([Debugger; 2]);

impl Programs {
    fn of(old: &Side, new: &Side) -> anyhow::Result<Self> {
        // A hack seldom has symbols, but most of it is where it was. A new build brings its own.
        let has_own = !new.loader.symbols(&new.loaded, false)?.all().is_empty();
        Ok(Self([old.explored(old)?, new.explored(if has_own { new } else { old })?]))
    }

    /// The lines for these addresses, which are in order. Those in one stretch have one heading.
    fn lines(&self, addresses: &[u16]) -> Vec<String> {
        let [old, new] = self.0.each_ref().map(Debugger::listing);
        // A byte in an instruction may be the same by chance.
        let stretches = addresses.chunk_by(|&address, &next| {
            let are_neighbours = |listing: &pacboard_debugger::Listing| {
                listing.row(listing.index_of(next)).content == Content::Code
                    && listing.index_of(next) <= listing.index_of(address) + 1
            };
            address + 1 == next || are_neighbours(&new) || are_neighbours(&old)
        });
        let mut lines = Vec::new();
        for stretch in stretches {
            let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
            let routine = new.routine_around(first).or_else(|| old.routine_around(first));
            lines.push(match routine {
                Some(routine) => format!("  ${first:04X}, in {routine}"),
                None => format!("  ${first:04X}"),
            });
            for (sign, debugger) in ['-', '+'].into_iter().zip(&self.0) {
                lines.extend(
                    rows(debugger, first, last).iter().map(|row| format!("  {sign} {row}")),
                );
            }
        }
        lines
    }
}

/// The instructions that have a byte from `first` to `last`, and just those bytes of any data.
fn rows(debugger: &Debugger, first: u16, last: u16) -> Vec<String> {
    let listing = debugger.listing();
    let mut lines = Vec::new();
    for row in (listing.index_of(first)..=listing.index_of(last)).map(|index| listing.row(index)) {
        if row.content == Content::Code {
            lines.push(format!("{:04X}  {:11}  {}", row.address, hex_bytes(&row.bytes), row.text));
            continue;
        }
        let skipped = usize::from(first.saturating_sub(row.address));
        let bytes = &row.bytes[skipped..row.bytes.len().min(usize::from(last - row.address) + 1)];
        let start = usize::from(row.address) + skipped;
        if bytes.len() > BYTES_IN_A_LINE && bytes.iter().all(|&byte| byte == bytes[0]) {
            lines.push(format!("{start:04X}  {} bytes of {:02X}", bytes.len(), bytes[0]));
        } else {
            let chunks = (start..).step_by(BYTES_IN_A_LINE).zip(bytes.chunks(BYTES_IN_A_LINE));
            lines.extend(chunks.map(|(at, bytes)| format!("{at:04X}  {}", hex_bytes(bytes))));
        }
    }
    lines
}

fn of_cpm_programs(old: &Side, new: &Side) -> anyhow::Result<Vec<String>> {
    let [(before, start), (after, _)] = [old, new].map(|side| side.loaded.program.code());
    let mut lines = Vec::new();
    if before.len() != after.len() {
        lines.push(format!(
            "{} has {} bytes, and {} has {}",
            old.name,
            before.len(),
            new.name,
            after.len()
        ));
    }
    let byte = |code: &[u8], offset| code.get(offset).copied().unwrap_or_default();
    let offsets =
        (0..before.len().max(after.len())).filter(|&at| byte(before, at) != byte(after, at));
    let addresses = Vec::from_iter(offsets.map(|offset| start + offset as u16));
    if !addresses.is_empty() {
        lines.extend(Programs::of(old, new)?.lines(&addresses));
    }
    Ok(lines)
}

fn of_chips(old: &Side, new: &Side) -> anyhow::Result<Vec<String>> {
    let (Some(before), Some(after)) = (&old.chips, &new.chips) else { return Ok(Vec::new()) };
    let mut lines = Vec::new();
    let [from, to] = [before, after].map(|chips| chips.roms().variant().name());
    if from != to {
        lines.push(format!(
            "{} is for the {from} board, and {} for the {to} board",
            old.name, new.name
        ));
    }
    for (side, own) in [(old, before.chips_not_in(after)), (new, after.chips_not_in(before))] {
        lines.extend(own.iter().map(|chip| format!("{}: only in {}", printable(chip), side.name)));
    }

    let changes = before.changes(after);
    let is_of_program = |it: &ChipChange| matches!(it.place_of(0), Some((RomRegion::Program, _)));
    // On another board, the same byte may have another address and another meaning.
    let is_listed = from == to && changes.iter().any(is_of_program);
    let programs = is_listed.then(|| Programs::of(old, new)).transpose()?;
    for change in &changes {
        lines.push(match change.offsets().count() {
            1 => format!("{}: 1 byte differs", printable(change.name())),
            count => format!("{}: {count} bytes differ", printable(change.name())),
        });
        lines.extend(of_chip(change, before.roms(), programs.as_ref()));
    }
    Ok(lines)
}

fn of_chip(change: &ChipChange, roms: &Roms, programs: Option<&Programs>) -> Vec<String> {
    // The address at which the CPU sees each byte of the program at power-on.
    let mut seen_at = BTreeMap::new();
    if let Some(Programs([old, _])) = programs {
        let machine = old.session().machine();
        for address in (0..=u16::MAX).rev().filter(|&address| machine.holds_program(address)) {
            let offset = machine.rom_byte(address).and_then(|place| roms.program_offset(place));
            seen_at.extend(offset.map(|offset| (offset, address)));
        }
    }
    let (mut addresses, mut shapes, mut others) =
        (Vec::new(), BTreeSet::<RomByte>::new(), Vec::new());
    for offset in change.offsets() {
        match change.place_of(offset) {
            Some((RomRegion::Program, at)) if seen_at.contains_key(&at) => {
                addresses.push(seen_at[&at])
            }
            Some((RomRegion::Graphics, at)) => _ = shapes.insert(roms.shape_at(at)),
            _ => others.push(offset),
        }
    }
    addresses.sort_unstable();
    let mut lines = programs.map(|it| it.lines(&addresses)).unwrap_or_default();
    lines.extend(shapes.into_iter().filter_map(describe_shape).map(|shape| format!("  {shape}")));
    for run in others.chunk_by(|offset, next| offset + 1 == *next) {
        for offsets in run.chunks(BYTES_IN_A_LINE) {
            let [old, new] =
                [&change.old, &change.new].map(|it| hex_bytes(&it[offsets[0]..][..offsets.len()]));
            lines.push(format!("  offset ${:03X}: {new}, was {old}", offsets[0]));
        }
    }
    lines
}
