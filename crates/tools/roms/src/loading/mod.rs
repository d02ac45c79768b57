//! Puts a set's chips, a bare program or one piece of art on a board.

mod chip_file;
pub(crate) mod edits;
mod foreign;
mod program_file;
pub(crate) mod whole_set;

use std::path::{Path, PathBuf};

use pacboard_art::Chip as Art;
use pacboard_files::{Files, has_ending, shown};
use pacboard_machine::Roms;

use crate::known::board::PROGRAM_SIZE;
use crate::known::sockets;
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

    if let Some(cause) = foreign::explain_signed(path, &files.head(path)?) {
        return Err(cause.at(path));
    }
    let pieces = pieces(files, path)?;
    let mut bytes = Vec::new();
    for piece in &pieces {
        bytes.extend(files.read(piece, DUMP_LIMIT)?);
    }
    let as_program = program_file::place(path, &bytes, origin, stand_ins).and_then(|placed| {
        let is_placed = origin.is_some() || has_records(path, &bytes);
        let lone = whole_set::lone_chip(&sources[0], catalog, is_placed);
        let lone = if pieces.len() == 1 { lone? } else { None };
        let lost = lost_piece(&pieces, &bytes);
        let mut loaded = bare(placed.roms, &sources[0], catalog, pieces);
        loaded.notes.extend([lone, lost, placed.note].into_iter().flatten());
        if loaded.has_original_chooser {
            let (own, given) = (&mut loaded.roms, &mut stand_ins.clone());
            let is_stand_in = |art: &Art| art.bytes_mut(own) == art.bytes_mut(given);
            loaded.made_up = Art::ALL.into_iter().filter(is_stand_in).collect();
        }
        Ok(loaded)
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

/// A warning, if z88dk's last piece is full and the program seems to go on in the next.
fn lost_piece(pieces: &[PathBuf], bytes: &[u8]) -> Option<String> {
    const PIECE_SIZE: usize = 0x1000;
    let last = shown(pieces.last()?);
    let beyond = bytes.len()..PROGRAM_SIZE;
    let leads_beyond = |code: &[u8]| match *code {
        // `jp` and `call`.
        [0xC3 | 0xCD, low, high] => beyond.contains(&u16::from_le_bytes([low, high]).into()),
        _ => false,
    };
    let is_full = sockets::is_piece(&last) && bytes.len() == pieces.len() * PIECE_SIZE;
    (is_full && bytes.windows(3).any(leads_beyond)).then(|| {
        format!("warning: the program seems to go on after {last}. Put its other pieces beside it")
    })
}

/// Whether a file is Intel HEX or S-records, by its name or its contents.
fn has_records(path: &Path, bytes: &[u8]) -> bool {
    const ENDINGS: [&str; 7] = ["hex", "ihx", "s19", "s28", "s37", "srec", "mot"];
    has_ending(path, &ENDINGS) || intel_hex::recognise(bytes)
}
