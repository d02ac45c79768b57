//! Runs programs that come without a whole set of chips, and swaps single chips.

use std::path::Path;

use pacboard_files::{self as files, printable, shown};
use pacboard_machine::Roms;

use crate::load::{cell, has_original_chooser, load_sources};
use crate::pool::{DUMP_LIMIT, is_text};
use crate::sockets::SOCKETS;
use crate::{Catalog, Error, Loaded, Source, intel_hex, names};

const PROGRAM_SIZE: usize = 0x4000;
const REPLACEABLE: [&str; 5] = ["5e", "5f", "7f", "4a", "1m"];

/// Like [`load`](crate::load), but takes what a homebrew program lacks from `stand_ins`.
///
/// A single file that is not a whole known set is a bare program: Intel HEX, or a binary that
/// starts at `origin`. A folder may hold just the first program chips of an unknown program.
pub fn load_homebrew(
    path: &Path,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: &Roms,
    origin: Option<u16>,
) -> Result<Loaded, Error> {
    let sources = Source::list(&[path])?;
    let is_single_file = sources.iter().any(Source::is_single_file);
    let as_set = load_sources(path, sources, catalog, set, Some(stand_ins));
    let is_whole_set = as_set.as_ref().is_ok_and(|loaded| loaded.set.is_some());
    if !is_single_file || is_whole_set || matches!(as_set, Err(Error::UnknownSet { .. })) {
        return match (as_set?, origin) {
            (loaded, None) => Ok(loaded),
            _ => Err(unfit(
                path,
                "it is a set of chips, and --origin is for a bare binary. Leave it out",
            )),
        };
    }

    let bytes = files::read(path, DUMP_LIMIT)?;
    let mut roms = stand_ins.clone();
    let placed = match is_hex(path, &bytes) {
        true => place_hex(&mut roms, path, &bytes, origin),
        false => place_binary(&mut roms, path, &bytes, origin.unwrap_or(0).into()),
    };
    match (placed, as_set) {
        (Ok(()), _) => {
            let has_original_chooser = has_original_chooser(&roms, catalog);
            Ok(Loaded { roms, set: None, has_original_chooser, is_bare: true, notes: Vec::new() })
        }
        // It is no program, but a joined set that cannot run.
        (_, Err(error @ Error::Unsupported { .. })) if set.is_none() => Err(error),
        (_, Err(error @ (Error::Incomplete { .. } | Error::Ambiguous { .. })))
            if bytes.len() > PROGRAM_SIZE && !is_hex(path, &bytes) =>
        {
            Err(error)
        }
        (Err(error), _) => Err(error),
    }
}

/// Puts a file, raw or Intel HEX, in one of the sockets `5e`, `5f`, `7f`, `4a` and `1m`.
pub fn replace_chip(roms: &mut Roms, socket: &str, path: &Path) -> Result<(), Error> {
    let mut replaceable = SOCKETS.iter().filter(|known| REPLACEABLE.contains(&known.label));
    let Some(socket) = replaceable.find(|known| known.label.eq_ignore_ascii_case(socket)) else {
        let (socket, choices) = (printable(socket), REPLACEABLE.join(", "));
        return Err(unfit(path, &format!("it cannot go in `{socket}`. Choose one of {choices}")));
    };
    if !Source::list(&[path])?.iter().any(Source::is_single_file) {
        return Err(unfit(path, "it is a folder or archive. Name the chip's own file"));
    }
    let mut bytes = files::read(path, DUMP_LIMIT)?;
    if is_hex(path, &bytes) {
        bytes = decode_chip(path, &bytes, socket.size)?;
    }
    if bytes.len() != socket.size {
        let (length, label, size) = (bytes.len(), socket.label.to_uppercase(), socket.size);
        let cause = format!(
            "it has {length} bytes, but {label} takes {size}. Check that it is the right chip, and whole"
        );
        return Err(unfit(path, &cause));
    }
    for (offset, byte) in (socket.offset..).zip(bytes) {
        *cell(roms, socket.region, offset).expect("every board has these sockets") = byte;
    }
    Ok(())
}

fn unfit(path: &Path, cause: &str) -> Error {
    Error::Unfit { path: shown(path), cause: cause.into() }
}

fn is_hex(path: &Path, bytes: &[u8]) -> bool {
    names::ends_in(&shown(path), &["hex", "ihx"]) || intel_hex::recognise(bytes)
}

fn place_hex(roms: &mut Roms, path: &Path, text: &[u8], origin: Option<u16>) -> Result<(), Error> {
    if origin.is_some() {
        return Err(unfit(path, "Intel HEX gives its own addresses. Leave out --origin"));
    }
    let mut memory = Vec::from_iter(intel_hex::parse(&shown(path), text)?);
    memory.sort_by_key(|(_, cell)| cell.line);
    for (address, intel_hex::Cell { byte, line }) in memory {
        *roms.program.get_mut(address as usize).ok_or_else(|| Error::Syntax {
            path: shown(path),
            line,
            cause: format!(
                "${address:04X} is outside the program ROM, $0000-$3FFF. Move the code, and give variables no initial values"
            ),
        })? = byte;
    }
    Ok(())
}

fn place_binary(roms: &mut Roms, path: &Path, bytes: &[u8], origin: usize) -> Result<(), Error> {
    if let Some(cause) = why_not_a_program(&shown(path), bytes) {
        return Err(unfit(path, cause));
    }
    let Some(room) = roms.program.get_mut(origin..origin + bytes.len()) else {
        let advice = match bytes.len() > PROGRAM_SIZE {
            true => "A program may have 16 KiB: check that it assembles no bytes in RAM",
            false => "Choose a lower --origin",
        };
        let length = files::size(bytes.len());
        let cause = format!(
            "{length} at ${origin:04X} would not fit the program ROM, $0000-$3FFF. {advice}"
        );
        return Err(unfit(path, &cause));
    };
    room.copy_from_slice(bytes);
    Ok(())
}

fn why_not_a_program(name: &str, bytes: &[u8]) -> Option<&'static str> {
    // A few bytes of machine code can pass for text.
    let is_prose = bytes.len() >= 16 && is_text(bytes);
    if names::ends_in(name, &["bin", "rom"]) {
        None
    } else if names::ends_in(name, &["com"]) {
        Some("it is a CP/M program, which does not run on the board. Use `pacboard test`")
    } else if names::ends_in(name, &["asm", "s", "c"]) || is_prose {
        Some(
            "it is source code or other text, not a program. Assemble it, and name the .bin or .hex",
        )
    } else if names::is_document(name) || bytes.starts_with(b"\x7FELF") {
        Some("it is not a Z80 program. Name a .bin or .hex, or a folder or archive of chips")
    } else {
        None
    }
}

/// A chip's bytes up to its last record. They may be given at any multiple of its `size`.
fn decode_chip(path: &Path, text: &[u8], size: usize) -> Result<Vec<u8>, Error> {
    let memory = intel_hex::parse(&shown(path), text)?;
    let base = memory.keys().next().map_or(0, |&first| first as usize / size * size);
    let mut bytes = Vec::new();
    for (address, intel_hex::Cell { byte, line }) in memory {
        let offset = address as usize - base;
        if offset >= size {
            let cause = format!(
                "${address:04X} is beyond the chip's {size} bytes. Check that it is the right chip"
            );
            return Err(Error::Syntax { path: shown(path), line, cause });
        }
        bytes.resize(offset, 0xFF);
        bytes.push(byte);
    }
    Ok(bytes)
}
