//! Puts a source's chips in a board's sockets.

use std::path::Path;

use pacboard_files::{shown, size};
use pacboard_machine::{AddOn, Roms};

use crate::catalog::{Board, Chip};
use crate::fitting::{Evidence, Fitting};
use crate::source::{file_name, stem};
use crate::survey::Survey;
use crate::{Catalog, Error, Source, sockets};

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
    /// What the user should hear about, a line each.
    pub notes: Vec<String>,
}

/// Loads the set in a folder, archive or file; or, where there are several, the one called `set`.
///
/// Chips are found by checksum first and then by name. One that is bad or unknown gets a note.
pub fn load(path: &Path, catalog: &Catalog, set: Option<&str>) -> Result<Loaded, Error> {
    let sources = Source::list(&[path])?;
    let (mut loaded, mut first_error) = (Vec::new(), None);
    for source in &sources {
        match load_source(source, catalog, set) {
            // A folder's own chips come first, and win over any archive that it also holds.
            Ok(set) if source.path == path => return Ok(set),
            Ok(set) => loaded.push((set.set.clone().unwrap_or_else(|| shown(&source.path)), set)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if set.is_some() {
        loaded.sort_by_key(|(_, set)| (set.set.is_none(), set.notes.len()));
        loaded.truncate(1);
    }
    match (loaded.len(), first_error) {
        (0, Some(error)) => Err(error),
        (1, _) => Ok(loaded.remove(0).1),
        _ => Err(Error::Ambiguous {
            path: shown(path),
            sets: loaded.into_iter().map(|(name, _)| name).collect(),
        }),
    }
}

fn load_source(source: &Source, catalog: &Catalog, set: Option<&str>) -> Result<Loaded, Error> {
    let survey = Survey::new(source, catalog, set)?;
    let fitting = choose(&survey)?.filter(|fitting| fitting.count(Evidence::Likely) > 0);
    let fitting = fitting.ok_or_else(|| survey.nothing_found())?;
    let set = fitting.set;
    if set.board == Board::Other {
        let name = format!("{} ({})", set.name, set.description);
        return Err(Error::Unsupported { path: survey.path(), set: name, reason: set.obstacle() });
    }
    let faults = faults(&survey, &fitting);
    if !faults.is_empty() {
        return Err(Error::Incomplete { path: survey.path(), set: set.name.clone(), faults });
    }

    let mut roms = Roms::blank();
    roms.add_on = match set.board {
        Board::Auxiliary => Some(AddOn::Auxiliary {
            u5: Box::new([0; _]),
            u6: Box::new([0; _]),
            u7: Box::new([0; _]),
        }),
        Board::HighRom => Some(AddOn::HighRom(Box::new([0; _]))),
        _ => None,
    };
    for (chip, filling) in fitting.chips() {
        let Some(image) =
            filling.map(|filling| &filling.image).filter(|image| image.bytes.len() == chip.size)
        else {
            continue;
        };
        let socket = socket(&mut roms, chip).ok_or_else(|| Error::Unfit {
            path: survey.path(),
            cause: format!("the board has no socket for {} of {}. Check its region, offset and size in the manifest", chip.name, set.name),
        })?;
        socket.copy_from_slice(&image.bytes);
    }
    let is_known = knows_program(&fitting);
    Ok(Loaded {
        has_original_chooser: has_original_chooser(&roms, &survey.catalog),
        roms,
        set: is_known.then(|| set.name.clone()),
        notes: notes(&survey, &fitting, is_known),
    })
}

/// The one set to run: the known set whose program is there, or else the layout that the names fit.
pub(crate) fn choose<'a>(survey: &'a Survey) -> Result<Option<Fitting<'a>>, Error> {
    let mut sets = survey.sets();
    sets.retain(|fitting| {
        knows_program(fitting) && fitting.chips().all(|(chip, _)| !chip.region.is_empty())
    });
    let path = survey.path();
    let preferences: [&dyn Fn(&Fitting) -> bool; 4] = [
        &|fitting| fitting.set.name.eq_ignore_ascii_case(stem(&path)),
        &|fitting| fitting.set.board != Board::Other,
        &|fitting| fitting.empty_sockets().all(Chip::is_optional),
        &|fitting| fitting.is_sound(),
    ];
    for preferred in preferences {
        if sets.iter().any(preferred) {
            sets.retain(preferred);
        }
    }
    match sets.len() {
        0 => Ok(survey.layout()),
        1 => Ok(sets.pop()),
        _ => Err(Error::Ambiguous {
            path,
            sets: sets.iter().map(|fitting| fitting.set.name.clone()).collect(),
        }),
    }
}

/// Graphics and PROMs are shared by many sets and much homebrew, so only the program tells.
fn knows_program(fitting: &Fitting) -> bool {
    let mut program =
        fitting.chips().filter(|(chip, _)| chip.is_program()).filter_map(|(_, filling)| filling);
    program.any(|filling| filling.evidence <= Evidence::Repairable)
}

/// Everything that stops the set from running.
fn faults(survey: &Survey, fitting: &Fitting) -> Vec<String> {
    let needed = fitting.chips().filter(|(chip, _)| !chip.is_optional());
    let mut faults = Vec::from_iter(needed.filter_map(|(chip, filling)| {
        let socket = sockets::label_of(chip)
            .map_or(String::new(), |label| format!(", socket {}", label.to_uppercase()));
        let name = format!("{} ({}{socket})", chip.name, size(chip.size));
        let Some(filling) = filling else { return Some(format!("{name} is missing")) };
        let (path, length) =
            (&filling.image.first_dump(&survey.dumps).path, filling.image.bytes.len());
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

fn notes(survey: &Survey, fitting: &Fitting, is_known: bool) -> Vec<String> {
    let filled = || fitting.chips().filter_map(|(chip, filling)| Some((chip, filling?)));
    let treated = filled().filter_map(|(chip, filling)| {
        let file = file_name(&filling.image.first_dump(&survey.dumps).path);
        Some(format!("{} is {file}, {}", chip.name, filling.image.treatment(&survey.dumps)?))
    });
    let mut notes: Vec<_> = treated.collect();
    let suspects = filled().filter(|(_, filling)| filling.evidence != Evidence::Good);
    let suspects: Vec<_> = suspects
        .map(|(_, filling)| file_name(&filling.image.first_dump(&survey.dumps).path))
        .collect();
    let (path, set) = (survey.path(), &fitting.set.name);
    match (suspects.len(), is_known) {
        (0, _) => {}
        (_, true) => notes.push(format!(
            "running {set} with a bad or unknown {}; `pacboard verify {path}` says more",
            suspects.join(", ")
        )),
        (count, false) => notes.push(format!(
            "{count} chips in {path} have unknown checksums, and were loaded by name"
        )),
    }
    notes
}

/// The bytes of `roms` that `chip` fills.
fn socket<'a>(roms: &'a mut Roms, chip: &Chip) -> Option<&'a mut [u8]> {
    let (start, memory): (usize, &mut [u8]) =
        match (chip.region.as_str(), chip.offset, &mut roms.add_on) {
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
    memory.get_mut(chip.offset - start..)?.get_mut(..chip.size)
}

fn has_original_chooser(roms: &Roms, catalog: &Catalog) -> bool {
    let originals =
        catalog.sets.iter().filter(|set| ["pacman", "puckman"].contains(&set.name.as_str()));
    let mut chips = originals.flat_map(|set| &set.chips).filter(|chip| chip.is_program());
    chips.any(|chip| {
        let span = chip.offset..chip.offset + chip.size;
        span.contains(&0x2966)
            && roms.program.get(span).is_some_and(|bytes| chip.agrees(&crate::Hashes::of(bytes)))
    })
}
