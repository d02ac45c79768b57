//! Puts a source's chips in a board's sockets.

use std::path::Path;

use pacboard_files::{shown, size};
use pacboard_machine::{AddOn, Roms};

use crate::catalog::{Board, Chip};
use crate::fitting::{Evidence, Fitting};
use crate::source::Kind;
use crate::survey::Survey;
use crate::{Catalog, Error, Hashes, Source, sockets};

/// A set that is ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The chips.
    pub roms: Roms,
    /// The known set whose program this is, if it is one.
    pub set: Option<String>,
    /// The chip that holds `$2966` is Pac-Man's or Puck Man's, so the original's symbols apply.
    pub has_original_chooser: bool,
    /// The file was a bare program, and everything else is a stand-in.
    pub is_bare: bool,
    /// What the user should hear about, a line each.
    pub notes: Vec<String>,
}

/// Loads the set in a folder, archive or file; or, where there are several, the one called `set`.
///
/// Chips are found by checksum first and then by name. One that is bad or unknown gets a note.
pub fn load(path: &Path, catalog: &Catalog, set: Option<&str>) -> Result<Loaded, Error> {
    load_sources(path, Source::list(&[path])?, catalog, set, None)
}

/// Loads the one set that `path`'s sources hold. `stand_ins` may complete a folder of homebrew.
pub(crate) fn load_sources(
    path: &Path,
    mut sources: Vec<Source>,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: Option<&Roms>,
) -> Result<Loaded, Error> {
    let is_named = |source: &Source| set.is_some_and(|set| source.name().eq_ignore_ascii_case(set));
    if sources.iter().any(is_named) {
        sources.retain(is_named);
    }
    let (mut loaded, mut errors) = (Vec::new(), Vec::new());
    for source in &sources {
        match load_source(source, catalog, set, stand_ins) {
            // A folder's own chips come first, and win over any archive that it also holds.
            Ok(found) if source.path == path => return Ok(found),
            Ok(found) => loaded.push((found.set.clone().unwrap_or(shown(&source.path)), found)),
            Err(error) => errors.push(error),
        }
    }
    if set.is_some() {
        loaded.sort_by_key(|(_, found)| (found.set.is_none(), found.notes.len()));
        loaded.truncate(1);
    }
    let error = errors.into_iter().min_by_key(|error| matches!(error, Error::NoChips { .. }));
    match (loaded.len(), error) {
        (0, Some(error)) => Err(error),
        (1, _) => Ok(loaded.remove(0).1),
        _ => Err(Error::Ambiguous {
            path: shown(path),
            sets: loaded.into_iter().map(|(name, _)| name).collect(),
        }),
    }
}

fn load_source(
    source: &Source,
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: Option<&Roms>,
) -> Result<Loaded, Error> {
    let survey = Survey::new(source, catalog, set)?;
    let fitting = survey.choose()?.ok_or_else(|| survey.nothing_found())?;
    let (path, set) = (survey.path(), fitting.set);
    if set.board == Board::Other {
        let name = format!("{} ({})", set.name, set.description).replace(" ()", "");
        return Err(Error::Unsupported { path, set: name, reason: set.obstacle() });
    }
    let stand_ins =
        stand_ins.filter(|_| source.kind == Kind::Folder && is_partial_homebrew(&survey, &fitting));
    let faults = faults(&survey, &fitting, stand_ins.is_some());
    if !faults.is_empty() {
        return Err(Error::Incomplete { path, set: set.name.clone(), faults });
    }

    let mut roms = stand_ins.cloned().unwrap_or_else(Roms::blank);
    roms.add_on = empty_add_on(set.board);
    // Only the timing PROM can be the wrong size here, and the board runs without it.
    for (chip, filling) in
        fitting.filled().filter(|(chip, filling)| filling.image.bytes.len() == chip.size)
    {
        for (offset, &byte) in (chip.offset..).zip(&filling.image.bytes) {
            *cell(&mut roms, &chip.region, offset).ok_or_else(|| Error::Unfit {
                path: path.clone(),
                cause: format!(
                    "the board has no socket for {} of {}. Check its region, offset, size and board in the manifest",
                    chip.name, set.name
                ),
            })? = byte;
        }
    }
    Ok(Loaded {
        has_original_chooser: has_original_chooser(&roms, &survey.catalog),
        roms,
        set: fitting.knows_program().then(|| set.name.clone()),
        is_bare: false,
        notes: notes(&path, &fitting),
    })
}

/// Whether chips are missing because their author never made them, rather than from a faulty dump.
fn is_partial_homebrew(survey: &Survey, fitting: &Fitting) -> bool {
    let program = || fitting.filled().map(|(chip, _)| chip).filter(|chip| chip.is_program());
    let Some(last) = program().map(|chip| chip.offset).max() else { return false };
    let is_hole = |chip: &Chip| chip.is_program() && !(last..0x4000).contains(&chip.offset);
    // A file that could not be read may be the very chip that is missing.
    let was_left_out = |chip: &Chip| {
        let label = sockets::label_of(chip);
        label.is_some_and(|label| survey.skipped.iter().any(|why| sockets::mentions(why, label)))
    };
    !fitting.knows_program()
        && fitting.missing().any(|chip| !chip.is_program())
        && !fitting.missing().any(|chip| is_hole(chip) || was_left_out(chip))
}

/// Everything that stops the set from running.
fn faults(survey: &Survey, fitting: &Fitting, has_stand_ins: bool) -> Vec<String> {
    let needed = fitting.chips().filter(|(chip, _)| !chip.is_optional());
    let mut faults = Vec::from_iter(needed.filter_map(|(chip, filling)| {
        let socket = sockets::label_of(chip)
            .map_or(String::new(), |label| format!(", socket {}", label.to_uppercase()));
        let name = format!("{} ({}{socket})", chip.name, size(chip.size));
        let Some(filling) = filling else {
            return (!has_stand_ins).then(|| format!("{name} is missing"));
        };
        let (path, length) = (&fitting.file(filling).path, filling.image.bytes.len());
        match filling.rival {
            Some(rival) => {
                Some(format!("{name} could be {path} or {}; remove one", survey.dumps[rival].path))
            }
            None => (length != chip.size).then(|| {
                format!("{name} is the wrong size: {path} has {length} bytes, not {}", chip.size)
            }),
        }
    }));
    if !faults.is_empty() {
        faults.extend(survey.skipped.iter().take(10).map(|reason| format!("left out: {reason}")));
    }
    faults
}

fn notes(path: &str, fitting: &Fitting) -> Vec<String> {
    let treated = fitting.filled().filter_map(|(chip, filling)| {
        let treatment = filling.image.treatment(fitting.dumps)?;
        Some(format!("{} is {}, {treatment}", chip.name, fitting.file(filling).name))
    });
    let suspects = fitting.filled().filter(|(_, filling)| filling.evidence != Evidence::Good);
    let suspects: Vec<_> = suspects.map(|(_, filling)| &*fitting.file(filling).name).collect();
    let label = |chip: &Chip| sockets::label_of(chip).map_or(chip.name.clone(), str::to_uppercase);
    let stood_in: Vec<_> = fitting.missing().map(label).collect();

    let summary = if !stood_in.is_empty() {
        Some(format!("{path} has no {}; built-in chips stand in", stood_in.join(", ")))
    } else if suspects.is_empty() {
        None
    } else if fitting.knows_program() {
        Some(format!(
            "running {} with a bad or unknown {}; `pacboard verify {path}` says more",
            fitting.set.name,
            suspects.join(", ")
        ))
    } else {
        Some(format!("chips in {path} have unknown checksums, and were loaded by name"))
    };
    treated.chain(summary).collect()
}

fn empty_add_on(board: Board) -> Option<AddOn> {
    match board {
        Board::Auxiliary => Some(AddOn::Auxiliary {
            u5: Box::new([0; _]),
            u6: Box::new([0; _]),
            u7: Box::new([0; _]),
        }),
        Board::HighRom => Some(AddOn::HighRom(Box::new([0; _]))),
        Board::Plain | Board::Other => None,
    }
}

/// The byte of `roms` that MAME has at this offset of this region.
pub(crate) fn cell<'a>(roms: &'a mut Roms, region: &str, offset: usize) -> Option<&'a mut u8> {
    let (start, memory): (usize, &mut [u8]) = match (region, offset, &mut roms.add_on) {
        ("maincpu", ..0x4000, _) => (0, &mut roms.program),
        ("maincpu", 0x8000.., Some(AddOn::HighRom(high))) => (0x8000, &mut **high),
        ("maincpu", 0xB000.., Some(AddOn::Auxiliary { u7, .. })) => (0xB000, &mut **u7),
        ("maincpu", 0x9000.., Some(AddOn::Auxiliary { u6, .. })) => (0x9000, &mut **u6),
        ("maincpu", 0x8000.., Some(AddOn::Auxiliary { u5, .. })) => (0x8000, &mut **u5),
        ("gfx1", ..0x1000, _) => (0, &mut roms.video.tiles),
        ("gfx1", _, _) => (0x1000, &mut roms.video.sprites),
        ("proms", ..0x20, _) => (0, &mut roms.video.palette),
        ("proms", _, _) => (0x20, &mut roms.video.lookup),
        ("namco", ..0x100, _) => (0, &mut roms.waveforms),
        ("namco", _, _) => (0x100, roms.timing.get_or_insert([0; 256])),
        _ => return None,
    };
    memory.get_mut(offset - start)
}

pub(crate) fn has_original_chooser(roms: &Roms, catalog: &Catalog) -> bool {
    let originals =
        catalog.sets.iter().filter(|set| ["pacman", "puckman"].contains(&set.name.as_str()));
    let mut chips = originals.flat_map(|set| &set.chips).filter(|chip| chip.is_program());
    chips.any(|chip| {
        let span = chip.offset..chip.offset + chip.size;
        span.contains(&0x2966)
            && roms.program.get(span).is_some_and(|bytes| chip.agrees(&Hashes::of(bytes)))
    })
}
