//! Files that people name in place of a program, and what to do with each.

use std::path::Path;

use pacboard_files::{Format, SOURCE_ENDINGS, has_ending, shown};

use crate::known::sockets;
use crate::{Unfit, names};

/// Machine code of fewer bytes than this can pass for text.
const SHORTEST_PROSE: usize = 16;

/// What a file is, if its start says that it is no program.
pub(super) fn explain_signed(path: &Path, head: &[u8]) -> Option<Unfit> {
    let format = Some(Format::of(path, head)).filter(|format| format.is_other());
    explain_object(path, head).or(format.map(Unfit::Foreign))
}

/// Why any other file is not a raw binary for the board. An `origin` is the user's word that it is code.
pub(super) fn explain(path: &Path, bytes: &[u8], origin: Option<u16>) -> Option<Unfit> {
    let (name, format) = (shown(path), Format::of(path, bytes));
    let has_program_name = has_ending(path, &["bin", "rom"])
        || sockets::is_piece(&name)
        || sockets::named_in(names::file_name(&name)).is_some();
    if has_ending(path, &["com"]) {
        Some(Unfit::Cpm)
    } else if has_ending(path, &SOURCE_ENDINGS) && (format == Format::Text || bytes.is_ascii())
        || format == Format::Text && bytes.len() >= SHORTEST_PROSE
    {
        Some(Unfit::Source)
    } else if origin.is_some() {
        None
    } else if let Some(label) = sockets::later_than_first(&name) {
        Some(Unfit::LoneChip(format!("the chip for {}", label.to_uppercase())))
    } else {
        (!has_program_name && !starts_up(bytes)).then_some(Unfit::Unrecognised)
    }
}

/// Whether the first instruction is one with which programs start: `di`, `jp`, `jr`, `ld sp`,
/// `xor a` or `im`.
fn starts_up(bytes: &[u8]) -> bool {
    matches!(bytes, [0xF3 | 0xC3 | 0x18 | 0x31 | 0xAF, ..] | [0xED, 0x46 | 0x56 | 0x5E, ..])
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
