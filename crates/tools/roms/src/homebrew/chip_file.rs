//! One file that takes the place of one graphics, colour or sound chip.

use std::path::Path;

use pacboard_art::{self as art, Chip};
use pacboard_files::{printable, shown};
use pacboard_machine::Roms;

use super::{ERASED, has_records, is_text, unfit};
use crate::intel_hex::{self, Cell};
use crate::{Error, names};

/// Puts the `bytes` of the file called `path` in one of the sockets `5e`, `5f`, `7f`, `4a` and `1m`.
///
/// They may be a raw chip, Intel HEX or S-records. Tiles and sprites may also be a PNG, and the
/// other three text. After an error, `roms` is as it was.
pub fn replace_chip_bytes(
    roms: &mut Roms,
    socket: &str,
    path: &Path,
    bytes: &[u8],
) -> Result<(), Error> {
    let is_named = |chip: &Chip| chip.socket().eq_ignore_ascii_case(socket);
    let Some(chip) = Chip::ALL.into_iter().find(is_named) else {
        let (socket, choices) = (printable(socket), Chip::ALL.map(Chip::socket).join(", "));
        return Err(unfit(path, &format!("it cannot go in `{socket}`. Choose one of {choices}")));
    };
    // Art comes first, because paint programs call a list of colours `.hex` too.
    let Err(error) = art::import(roms, chip, bytes) else { return Ok(()) };
    if has_records(path, bytes) {
        let decoded = decode_records(path, bytes, chip.bytes_mut(roms).len())?;
        return put_raw(roms, chip, path, &decoded);
    }
    // A picture or text with a slip in it is not a raw chip, even if it has a chip's length.
    let has_chip_size = bytes.len() == chip.bytes_mut(roms).len();
    let is_meant_as_art = art::is_png(bytes)
        || names::ends_in(&shown(path), &["txt", "png", "gif", "bmp", "jpg", "jpeg"])
        || (is_text(bytes) && !has_chip_size);
    if is_meant_as_art {
        return Err(unfit(path, &error.to_string()));
    }
    put_raw(roms, chip, path, bytes)
}

fn put_raw(roms: &mut Roms, chip: Chip, path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let contents = chip.bytes_mut(roms);
    if bytes.len() != contents.len() {
        let (length, label, size) = (bytes.len(), chip.socket().to_uppercase(), contents.len());
        let other = if matches!(chip, Chip::Tiles | Chip::Sprites) { "a PNG" } else { "text" };
        let cause = format!(
            "it has {length} bytes, but {label} takes {size}. Name the whole chip, or {other} as `pacboard export --art` writes"
        );
        return Err(unfit(path, &cause));
    }
    contents.copy_from_slice(bytes);
    Ok(())
}

/// A chip's bytes up to its last record. They may be given at any multiple of its `size`.
fn decode_records(path: &Path, text: &[u8], size: usize) -> Result<Vec<u8>, Error> {
    let memory = intel_hex::parse(&shown(path), text)?;
    let base = memory.keys().next().map_or(0, |&first| first as usize / size * size);
    let mut bytes = Vec::new();
    for (address, Cell { byte, line }) in memory {
        let offset = address as usize - base;
        if offset >= size {
            let cause = format!(
                "${address:04X} is beyond the chip's {size} bytes. Check that it is the right chip"
            );
            return Err(Error::Syntax { path: shown(path), line, cause });
        }
        bytes.resize(offset, ERASED);
        bytes.push(byte);
    }
    Ok(bytes)
}
