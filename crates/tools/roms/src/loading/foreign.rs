//! Files that people name in place of a program, and what to do with each.

use std::path::Path;

use pacboard_files::{has_ending, shown};

use crate::reading::text::is_text;
use crate::{Unfit, names};

/// Machine code of fewer bytes than this can pass for text.
const SHORTEST_PROSE: usize = 16;

/// Why a file is not a raw binary for the board.
pub(super) fn explain(path: &Path, bytes: &[u8]) -> Option<Unfit> {
    if let Some(object) = explain_object(path, bytes) {
        Some(object)
    } else if has_ending(path, &["bin", "rom"]) {
        None
    } else if has_ending(path, &["com"]) {
        Some(Unfit::Cpm)
    } else if has_ending(path, &["asm", "s", "c"])
        || bytes.len() >= SHORTEST_PROSE && is_text(bytes)
    {
        Some(Unfit::Source)
    } else {
        names::is_document(&shown(path)).then_some(Unfit::Document)
    }
}

/// An object file is known by its contents, because linkers give one any name.
fn explain_object(path: &Path, bytes: &[u8]) -> Option<Unfit> {
    let (name, hex) = (shown(path), shown(&path.with_extension("hex")));
    let (format, command) = match bytes {
        [0x7F, b'E', b'L', b'F', ..] => {
            ("an ELF", format!("objcopy -I elf32-little -O ihex {name} {hex}"))
        }
        _ if is_coff(bytes) => ("a COFF", format!("z80-unknown-coff-objcopy -O ihex {name} {hex}")),
        [b'X', b'L' | b'H', b'2'..=b'4', b'\r' | b'\n', ..] => {
            ("an SDCC", format!("sdldz80 -i {} {name}", shown(&path.with_extension("ihx"))))
        }
        _ if bytes.starts_with(b"Z80RMF") => ("a z88dk", format!("z88dk-z80asm -b {name}")),
        _ => return None,
    };
    Some(Unfit::Object { format, command })
}

/// The Z80's magic number is valid code too, so the first section's name must follow the headers.
fn is_coff(bytes: &[u8]) -> bool {
    const MAGIC: [u8; 2] = 0x805A_u16.to_le_bytes();
    const HEADER_SIZE: usize = 20;
    let Some(header) = bytes.first_chunk::<HEADER_SIZE>() else { return false };
    let [.., size_low, size_high, _flags_low, _flags_high] = *header;
    let optional_header_size = usize::from(u16::from_le_bytes([size_low, size_high]));
    header.starts_with(&MAGIC) && bytes.get(HEADER_SIZE + optional_header_size) == Some(&b'.')
}
