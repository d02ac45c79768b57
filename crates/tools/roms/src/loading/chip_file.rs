//! One file that takes the place of one graphics, colour or sound chip.

use std::path::Path;

use pacboard_art::{self as art, Chip};
use pacboard_files::{self as files, Cause, Files, Format, has_ending, shown};
use pacboard_machine::Roms;

use super::{has_records, is_one_file};
use crate::limits::DUMP_LIMIT;
use crate::reading::dump::ERASED;
use crate::reading::intel_hex::{self, Cell};
use crate::{Error, Mistake, Source, Unfit};
use pacboard_files::is_text;

/// Puts the file at `path` in the place of `chip`.
///
/// It may be a raw chip, Intel HEX or S-records. Tiles and sprites may also be a PNG, and the other
/// three text. After an error, `roms` is as it was. It may return a note on a picture's pens.
pub fn replace_chip(
    roms: &mut Roms,
    chip: Chip,
    files: &Files,
    path: &Path,
) -> Result<Option<String>, Error> {
    if !is_one_file(&Source::list(files, &[path])?) {
        return Err(Unfit::NotOneFile.at(path));
    }
    let bytes = &files.read(path, DUMP_LIMIT)?;
    // Art comes first, because paint programs call a list of colours `.hex` too.
    let error = match art::import(roms, chip, bytes) {
        Ok(note) => return Ok(note.map(|note| format!("{}: {note}", shown(path)))),
        Err(error) => error,
    };
    if has_records(path, bytes) {
        let decoded = decode_records(path, bytes, chip.bytes_mut(roms).len())?;
        return put_raw(roms, chip, path, &decoded).map(|()| None);
    }
    // A picture or text with a slip in it is not a raw chip, even if it has a chip's length.
    let has_chip_size = bytes.len() == chip.bytes_mut(roms).len();
    let is_meant_as_art = Format::of(path, bytes).is_signed()
        || has_ending(path, &["txt", "png", "gif", "bmp", "jpg", "jpeg"])
        || (is_text(bytes) && !has_chip_size);
    if is_meant_as_art {
        let found = Format::of(path, bytes);
        let may_be_sheet =
            matches!((found, chip), (Format::Picture(_), Chip::Tiles | Chip::Sprites));
        if found.is_other() && !may_be_sheet && found != Format::Picture("png") {
            return Err(
                files::Error::reading(path, Cause::OtherFormat(found, "art or a chip")).into()
            );
        }
        return Err(Unfit::Art(error.into()).at(path));
    }
    put_raw(roms, chip, path, bytes).map(|()| None)
}

fn put_raw(roms: &mut Roms, chip: Chip, path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let contents = chip.bytes_mut(roms);
    if bytes.len() != contents.len() {
        let (length, socket, size) = (bytes.len(), chip.socket().to_uppercase(), contents.len());
        let art = if matches!(chip, Chip::Tiles | Chip::Sprites) { "a PNG" } else { "text" };
        return Err(Unfit::ChipSize { length, socket, size, art }.at(path));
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
            return Err(Mistake::Unfit(Unfit::BeyondChip { address, size }).at(&shown(path), line));
        }
        bytes.resize(offset, ERASED);
        bytes.push(byte);
    }
    Ok(bytes)
}
