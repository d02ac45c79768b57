//! Runs programs that come without a whole set of chips.

mod chip_file;
mod foreign;
mod program_file;

use std::path::{Path, PathBuf};

use pacboard_files::{self as files, shown};
use pacboard_machine::Roms;

use crate::dump::ERASED;
use crate::limits::DUMP_LIMIT;
use crate::load::{bare, load_sources};
use crate::text::is_text;
use crate::{Catalog, Error, Loaded, Source, intel_hex, names};

pub use chip_file::replace_chip_bytes;

/// Like [`load`](crate::load), but takes what a homebrew program lacks from `stand_ins`.
///
/// A single file that is not a whole known set is a bare program: Intel HEX, S-records, or a binary
/// that starts at `origin`. It may carry its art from `$4000` on. One of z88dk's pieces, such as
/// `game.0a`, stands for them all. A folder may hold just the first program chips of an unknown
/// program.
pub fn load_homebrew(
    path: &Path,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: &Roms,
    origin: Option<u16>,
) -> Result<Loaded, Error> {
    load_homebrew_from(path, Source::list(&[path])?, catalog, set, stand_ins, origin)
}

/// Like [`load_homebrew`], for the `sources` that are at `path`. They may be in memory.
pub fn load_homebrew_from(
    path: &Path,
    sources: Vec<Source>,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: &Roms,
    origin: Option<u16>,
) -> Result<Loaded, Error> {
    let single_file = sources.iter().find_map(Source::single_file);
    let as_set = load_sources(path, &sources, catalog, set, Some(stand_ins));
    let is_whole_set = as_set.as_ref().is_ok_and(|loaded| loaded.set.is_some());
    let may_be_bare = !is_whole_set && !matches!(as_set, Err(Error::UnknownSet { .. }));
    let Some(input) = single_file.filter(|_| may_be_bare) else {
        let loaded = as_set?;
        if origin.is_some() {
            let cause = "it is a set of chips, and --origin is for a bare binary. Leave it out";
            return Err(unfit(path, cause));
        }
        return Ok(loaded);
    };

    let pieces = input.disk_path().map_or(Ok(Vec::new()), pieces)?;
    let mut bytes = if pieces.is_empty() { input.read(DUMP_LIMIT)? } else { Vec::new() };
    for piece in &pieces {
        bytes.extend(files::read(piece, DUMP_LIMIT)?);
    }
    let as_program = program_file::place(path, &bytes, origin, stand_ins).map(|placed| {
        let mut loaded = bare(placed.roms, &sources[0], catalog, pieces);
        loaded.notes.extend(placed.note);
        loaded
    });
    let may_be_joined = bytes.len() > stand_ins.program.len() && !has_records(path, &bytes);
    // A joined dump that cannot run must not be taken for a program with some art.
    let is_dump = match &as_set {
        Err(Error::Incomplete { .. } | Error::Ambiguous { .. }) => {
            may_be_joined && as_program.as_ref().map_or(true, |it| it.has_original_chooser)
        }
        Err(Error::Unsupported { .. }) => set.is_none() && (may_be_joined || as_program.is_err()),
        _ => false,
    };
    if is_dump { as_set } else { as_program }
}

/// Puts a file in one of the sockets `5e`, `5f`, `7f`, `4a` and `1m`. See [`replace_chip_bytes`].
pub fn replace_chip(roms: &mut Roms, socket: &str, path: &Path) -> Result<(), Error> {
    if !Source::list(&[path])?.iter().any(|source| source.single_file().is_some()) {
        return Err(unfit(path, "it is a folder or archive. Name the chip's own file"));
    }
    replace_chip_bytes(roms, socket, path, &files::read(path, DUMP_LIMIT)?)
}

/// The files of the program at `path`. z88dk cuts one into `NAME.0a`, `NAME.0b` and so on.
fn pieces(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let letters = match path.extension().unwrap_or_default().as_encoded_bytes() {
        [b'0', b'a'..=b'p'] => 'a'..='p',
        [b'0', b'A'..=b'P'] => 'A'..='P',
        _ => return Ok(vec![path.into()]),
    };
    let mut pieces = Vec::from_iter(letters.map(|it| path.with_extension(format!("0{it}"))));
    if !pieces[0].exists() {
        return Ok(vec![path.into()]);
    }
    pieces.truncate(pieces.iter().rposition(|piece| piece.exists()).map_or(0, |last| last + 1));
    match pieces.iter().find(|piece| !piece.exists()) {
        Some(missing) => {
            let missing = shown(missing);
            Err(unfit(path, &format!("its piece {missing} is missing. Build the program again")))
        }
        None => Ok(pieces),
    }
}

fn unfit(path: &Path, cause: &str) -> Error {
    Error::Unfit { path: shown(path), cause: cause.into() }
}

/// Whether a file is Intel HEX or S-records, by its name or its contents.
fn has_records(path: &Path, bytes: &[u8]) -> bool {
    const ENDINGS: [&str; 7] = ["hex", "ihx", "s19", "s28", "s37", "srec", "mot"];
    names::ends_in(&shown(path), &ENDINGS) || intel_hex::recognise(bytes)
}
