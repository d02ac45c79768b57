//! Commands that change the program, and keep its self-test happy.

use pacboard_files::{Files, Format, Kind, SOURCE_ENDINGS, has_ending, shown};
use pacboard_machine::{RomByte, RomSpace, Shape};
use pacboard_session::Edit;

use super::Outcome;
use super::changing::last_byte;
use crate::assembler::assemble;
use crate::language::{ArgumentError, Arguments};
use crate::listing::hex_bytes;
use crate::{Debugger, Error, Patch, describe_shape, row};

const MEMORY_SIZE: usize = 0x10000;

pub(super) fn asm(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let address = arguments.address(&debugger.session)?;
    if arguments.is_empty() {
        debugger.check_for_memory(address, 1)?;
        debugger.workshop.draft = Some((address, Vec::new()));
        return Ok(());
    }
    arguments.take(",");
    let statement = assemble(arguments, address, &debugger.session)?;
    let bytes = statement.bytes.clone();
    debugger.check_for_memory(address, bytes.len())?;
    debugger.check_for_hidden_patch_at(address, statement.uses())?;
    if let Some(room) = debugger.distance_to_routine(address).filter(|&room| bytes.len() > room) {
        return Err(Error::NoRoom { address, size: bytes.len(), room });
    }
    let warning = debugger.write_code(address, vec![statement]);

    let row = row(debugger.session.machine(), debugger.session.symbols(), address);
    debugger.output.note(match row.bytes == bytes {
        true => row.to_string(),
        false => format!("{address:04X}  {}", hex_bytes(&bytes)),
    });
    warning.into_iter().for_each(|warning| debugger.output.note(warning));
    Ok(())
}

pub(super) fn insert(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let path = arguments.take_first_path()?;
    if arguments.is_empty() {
        return Err(Error::Usage("insert FILE ADDR"));
    }
    let address = arguments.last_address(&debugger.session)?;
    let bytes = Files::DISK.read(path, MEMORY_SIZE)?;
    let is_raw = match Format::of(path, &bytes) {
        Format::Raw | Format::Memory => !bytes.is_empty(),
        Format::Text => !has_ending(path, &["hex", "ihx", "s19", "srec"]),
        _ => false,
    };
    if !is_raw || has_ending(path, &SOURCE_ENDINGS) {
        return Err(Error::NotRawBytes(shown(path)));
    }
    debugger.check_for_memory(address, bytes.len())?;
    debugger.files.gate.add_updatable_input(path, Kind::Memory);
    debugger.write_bytes(address, &bytes)?;
    let last = address + (bytes.len() - 1) as u16;
    debugger.output.note(format!("Put {} at ${address:04X}..${last:04X}.", shown(path)));
    Ok(())
}

pub(super) fn fill(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (range, _) = arguments.range(&debugger.session)?;
    arguments.take(",");
    if arguments.is_empty() {
        return Err(Error::Usage("fill ADDR..ADDR BYTE"));
    }
    let bytes = vec![last_byte(debugger, arguments)?; range.len()];
    debugger.check_for_memory(*range.start(), bytes.len())?;
    debugger.write_bytes(*range.start(), &bytes)
}

/// Reads `tile N` or `sprite N`, if one comes next. Returns its first byte too.
fn shape(
    debugger: &Debugger,
    arguments: &mut Arguments,
) -> Result<Option<(Shape, RomByte)>, Error> {
    let start = arguments.position();
    let kinds =
        [("tile", Shape::Tile, RomSpace::Tiles), ("sprite", Shape::Sprite, RomSpace::Sprites)];
    let kind = kinds.into_iter().find(|(word, ..)| arguments.take(word));
    // With nothing after it, the word is a label.
    let Some((word, shape, space)) = kind.filter(|_| !arguments.is_empty()) else {
        arguments.go_back_to(start);
        return Ok(None);
    };
    let number = arguments.value(&debugger.session)?;
    let address = u16::try_from(number).ok().and_then(|it| it.checked_mul(space.shape_size()?));
    let place =
        address.and_then(|address| debugger.session.machine().find_rom(RomByte { space, address }));
    Ok(Some((shape, place.ok_or(Error::NoShape(word, number))?)))
}

pub(super) fn paint(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let usage = Error::Usage("paint tile|sprite N X Y PEN");
    let (shape, first) = shape(debugger, arguments)?.ok_or(usage)?;
    let mut below = |limit: u64| {
        arguments.take(",");
        let value = arguments.value(&debugger.session)?;
        let number = u64::try_from(value).ok().filter(|&number| number < limit);
        number.map(|number| number as usize).ok_or(ArgumentError::OutOfRange { value, limit })
    };
    let side = shape.side() as u64;
    let (x, y, pen) = (below(side)?, below(side)?, below(4)?);
    arguments.end()?;
    let machine = debugger.session.machine();
    let (offset, bits) = machine.video().pixel_bits(shape, x, y);
    let place = RomByte { address: first.address + offset as u16, ..first };
    // The byte's other pixels may have been painted at a later time than the machine's.
    let painted = debugger.session.own_patches().into_iter().find(|byte| byte.place == place);
    let old = painted.map_or(machine.peek_rom(place), |byte| byte.data);
    let data = old & !bits | [0x00, 0x0F, 0xF0, 0xFF][pen] & bits;
    debugger.check_for_hidden_patch([(place, data)])?;
    debugger.session.edit(Edit::Patch(place, data));
    Ok(())
}

pub(super) fn space(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let line = |space: std::ops::RangeInclusive<u16>| {
        let (first, last) = (*space.start(), *space.end());
        let filler = debugger.session.machine().peek(first);
        format!("${first:04X}..${last:04X}  {} bytes of {filler:02X}", space.len())
    };
    let lines = Vec::from_iter(debugger.listing().space().into_iter().map(line));
    if lines.is_empty() {
        debugger.output.note("The ROM has no filling that is unused.".into());
    }
    debugger.output.say_all(lines);
    Ok(())
}

pub(super) fn sum(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (range, _) = arguments.range(&debugger.session)?;
    arguments.end()?;
    let mut sums = [0_u32; 2];
    for address in range {
        sums[usize::from(address % 2)] += u32::from(debugger.session.machine().peek(address));
    }
    let [even, odd] = sums;
    let (all, even, odd) = ((even + odd) as u16, even as u8, odd as u8);
    debugger.output.say(format!("all ${all:04X}, even ${even:02X}, odd ${odd:02X}"));
    Ok(())
}

pub(super) fn balance(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let address = arguments.last_address(&debugger.session)?;
    let note = match debugger.balance(address)? {
        true => format!("Set the two bytes at ${address:04X}. Their chip has its old sums again."),
        false => "That chip has its old sums already.".into(),
    };
    debugger.output.note(note);
    Ok(())
}

pub(super) fn warn_of_upsets(debugger: &mut Debugger) {
    for upset in debugger.upsets() {
        debugger.output.note(format!("warning: {upset}. {}", upset.cure()));
    }
}

pub(super) fn patches(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let switch = match arguments.take_rest().to_lowercase().as_str() {
        "" => None,
        "on" => Some(true),
        "off" => Some(false),
        _ => return Err(Error::Usage("patches [on|off]")),
    };
    if let Some(is_on) = switch {
        debugger.session.switch_patches(is_on);
        debugger.survey.forget_listing();
    }
    let line = |patch: &Patch| match describe_shape(patch.place) {
        Some(shape) => format!("{shape}: painted{}", patch.remarks()),
        None => {
            let place = debugger.session.symbols().describe(patch.place.address);
            let (bytes, original) = (hex_bytes(&patch.bytes), hex_bytes(&patch.original));
            format!("{place}: {bytes}, was {original}{}", patch.remarks())
        }
    };
    let lines = Vec::from_iter(debugger.all_patches().iter().map(line));
    if lines.is_empty() {
        debugger.output.note("The ROM has no patches.".into());
    }
    debugger.output.say_all(lines);
    warn_of_upsets(debugger);
    Ok(())
}

pub(super) fn unpatch(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let mut patches = debugger.all_patches();
    if !arguments.is_empty() {
        let (name, places) = match shape(debugger, arguments)? {
            Some((_, place)) => (describe_shape(place).unwrap_or_default(), vec![place]),
            None => {
                let address = arguments.address(&debugger.session)?;
                let machine = debugger.session.machine();
                // If two chips have a patch at this address, the one in sight is meant.
                let places = machine.rom_bytes(address).into_iter().flatten();
                let places = machine.rom_byte(address).into_iter().chain(places);
                (format!("${address:04X}"), places.collect())
            }
        };
        arguments.end()?;
        // A routine goes whole, even if a part of it is off or was made later.
        let routines = debugger.routines_by_byte();
        let is_at = |patch: &Patch, place: RomByte| match routines.get(&place) {
            None => patch.contains(place),
            routine => patch.place.space == place.space && routines.get(&patch.place) == routine,
        };
        let is_patched = |&place: &RomByte| patches.iter().any(|patch| is_at(patch, place));
        let place = places.into_iter().find(is_patched).ok_or(Error::NotPatched(name))?;
        patches.retain(|patch| is_at(patch, place));
    }
    debugger.unpatch(|place| patches.iter().any(|patch| patch.contains(place)));
    if let count @ 2.. = patches.iter().map(|patch| patch.bytes.len()).sum::<usize>() {
        debugger.output.note(format!("{count} bytes are as they were."));
    }
    Ok(())
}
