//! Puts a set's chips, a bare program or one piece of art on a board.

mod chip_file;
mod foreign;
mod program_file;
pub(crate) mod whole_set;

use std::path::{Path, PathBuf};

use pacboard_files::{Files, has_ending, shown};
use pacboard_machine::Roms;

use crate::limits::DUMP_LIMIT;
use crate::reading::intel_hex;
use crate::{Catalog, Error, Source, Unfit};

pub use chip_file::replace_chip;
pub use whole_set::Loaded;
use whole_set::{bare, load_sources};

/// Loads the set in a folder, archive or file; or, where there are several, the one called `set`.
///
/// Chips are found by checksum first and then by name. One that is bad or unknown gets a note. What
/// a homebrew program lacks is taken from `stand_ins`.
///
/// A single file that is not a whole known set is a bare program: Intel HEX, S-records, or a binary
/// that starts at `origin`. It may carry its art from `$4000` on. One of z88dk's pieces, such as
/// `game.0a`, stands for them all. A folder may hold just the first program chips of an unknown
/// program.
pub fn load(
    files: &Files,
    path: &Path,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: &Roms,
    origin: Option<u16>,
) -> Result<Loaded, Error> {
    let sources = Source::list(files, &[path])?;
    let as_set = load_sources(path, &sources, catalog, set, stand_ins);
    let is_whole_set = as_set.as_ref().is_ok_and(|loaded| loaded.set.is_some());
    let may_be_bare = !is_whole_set && !matches!(as_set, Err(Error::UnknownSet { .. }));
    if !may_be_bare || !is_one_file(&sources) {
        let loaded = as_set?;
        return if origin.is_some() { Err(Unfit::OriginForSet.at(path)) } else { Ok(loaded) };
    }

    let pieces = pieces(files, path)?;
    let mut bytes = Vec::new();
    for piece in &pieces {
        bytes.extend(files.read(piece, DUMP_LIMIT)?);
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

fn is_one_file(sources: &[Source]) -> bool {
    sources.iter().any(|source| source.single_file().is_some())
}

/// The files of the program at `path`. z88dk cuts one into `NAME.0a`, `NAME.0b` and so on.
fn pieces(files: &Files, path: &Path) -> Result<Vec<PathBuf>, Error> {
    let letters = match path.extension().unwrap_or_default().as_encoded_bytes() {
        [b'0', b'a'..=b'p'] => 'a'..='p',
        [b'0', b'A'..=b'P'] => 'A'..='P',
        _ => return Ok(vec![path.into()]),
    };
    let mut pieces = Vec::from_iter(letters.map(|it| path.with_extension(format!("0{it}"))));
    if !files.is_file(&pieces[0]) {
        return Ok(vec![path.into()]);
    }
    pieces
        .truncate(pieces.iter().rposition(|piece| files.is_file(piece)).map_or(0, |last| last + 1));
    match pieces.iter().find(|piece| !files.is_file(piece)) {
        Some(missing) => Err(Unfit::MissingPiece(shown(missing)).at(path)),
        None => Ok(pieces),
    }
}

/// Whether a file is Intel HEX or S-records, by its name or its contents.
fn has_records(path: &Path, bytes: &[u8]) -> bool {
    const ENDINGS: [&str; 7] = ["hex", "ihx", "s19", "s28", "s37", "srec", "mot"];
    has_ending(path, &ENDINGS) || intel_hex::recognise(bytes)
}
