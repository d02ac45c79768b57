//! Puts a source's chips in a board's sockets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_art::Chip as Art;
use pacboard_files::{printable, shown, size};
use pacboard_machine::{Controls, Origin, Roms};

use super::edits;
use crate::identifying::collection;
use crate::identifying::fitting::{Evidence, Filling, Fitting};
use crate::identifying::image::is_uniform;
use crate::identifying::survey::Survey;
use crate::known::board::{Board, PROGRAM_SIZE};
use crate::known::set::Chip;
use crate::known::sockets;
use crate::limits::DUMP_LIMIT;
use crate::reading::dump::Dump;
use crate::reading::source::{Company, Form};
use crate::{Catalog, Error, Hashes, Source, Unfit};

/// Where the original program's routine that turns the ghosts starts.
const ORIGINAL_CHOOSER: usize = 0x2966;
/// How many of the files that were left out an error names.
const SKIPPED_SHOWN: usize = 10;

/// A set that is ready to run.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The chips.
    pub roms: Roms,
    /// The known set whose program this is, if it is one.
    pub set: Option<String>,
    /// The cabinet's controls and switches. Its [`Controls::factory_inputs`] suit these chips.
    pub controls: Controls,
    /// The chip that holds `$2966` is Pac-Man's or Puck Man's, so the original's symbols apply.
    pub has_original_chooser: bool,
    /// The file was a bare program, and everything else is a stand-in.
    pub is_bare: bool,
    /// A chip of a known set is bad or unknown, so [`verify`](crate::verify) has more to say.
    pub is_faulty: bool,
    /// The chips of a known set that are stand-ins or have been filled up, and so are not to be burnt.
    pub made_up: Vec<Art>,
    /// What the user should hear about, a line each.
    pub notes: Vec<String>,
    /// The files and archives that the chips came from.
    pub files: Vec<PathBuf>,
    /// The manifests that were found automatically.
    pub manifests: Vec<PathBuf>,
}

/// Loads the one set that `path`'s sources hold. `stand_ins` may complete it.
pub(crate) fn load_sources(
    path: &Path,
    sources: &[Source],
    catalog: &Catalog,
    set: Option<&str>,
    stand_ins: &Roms,
) -> Result<Loaded, Error> {
    let is_named = |source: &Source| set.is_some_and(|set| source.name().eq_ignore_ascii_case(set));
    let has_named = sources.iter().any(is_named);
    let is_candidate = |source: &&Source| match source.company {
        _ if has_named => is_named(source),
        Company::None | Company::Few => true,
        Company::Many => collection::looks_related(source, catalog).unwrap_or(false),
    };
    let mut loaded = Vec::new();
    let mut errors = Vec::new();
    for source in sources.iter().filter(is_candidate) {
        match load_source(source, catalog, set, stand_ins) {
            // A folder's own chips come first, and win over any archive that it also holds.
            Ok(found) if source.path == path => return Ok(found),
            // Another game's archive is not the set, however well its files' names fit.
            Ok(found) if set.is_some() && !has_named && found.set.is_none() => {}
            Ok(found) => loaded.push((found.set.clone().unwrap_or(shown(&source.path)), found)),
            Err(error) => errors.push(error),
        }
    }
    if set.is_some() {
        let best =
            loaded.into_iter().min_by_key(|(_, found)| (found.set.is_none(), found.notes.len()));
        loaded = Vec::from_iter(best);
    }
    let error = errors.into_iter().min_by_key(|error| matches!(error, Error::NoChips { .. }));
    match (loaded.len(), error) {
        (0, Some(error)) => Err(error),
        (0, None) => Err(Unfit::NoArchive(set.map_or("a known set".into(), printable)).at(path)),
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
    stand_ins: &Roms,
) -> Result<Loaded, Error> {
    let survey = Survey::new(source, catalog, set)?;
    let mut fitting = survey.choose()?.ok_or_else(|| survey.nothing_found())?;
    let passed_over = edits::prefer(&mut fitting, &survey.catalog);
    let roms = assemble(&survey, &fitting, Some(stand_ins))?;
    let files = BTreeSet::from_iter(fitting.pieces().map(|piece| &survey.dumps[piece.dump].file));
    Ok(Loaded {
        has_original_chooser: has_original_chooser(&roms, &survey.catalog),
        roms,
        set: fitting.knows_program().then(|| fitting.set.name.clone()),
        controls: fitting.set.controls,
        is_bare: false,
        is_faulty: fitting.knows_program()
            && fitting.count(Evidence::Good) < fitting.filled().count(),
        made_up: made_up(&fitting),
        notes: [passed_over, notes(&survey.path, &fitting)].concat(),
        files: files.into_iter().cloned().collect(),
        manifests: survey.manifests.clone(),
    })
}

/// A bare program that has been read into `roms` from `source`'s one file, or from several `files`.
pub(crate) fn bare(roms: Roms, source: &Source, catalog: &Catalog, files: Vec<PathBuf>) -> Loaded {
    let catalog = &source.with_manifest_beside(catalog).unwrap_or_else(|_| catalog.clone());
    Loaded {
        has_original_chooser: has_original_chooser(&roms, catalog),
        roms,
        set: None,
        controls: Controls::default(),
        is_bare: true,
        made_up: Vec::new(),
        is_faulty: false,
        notes: Vec::new(),
        files,
        manifests: Vec::from_iter(source.manifest_beside().map(PathBuf::from)),
    }
}

/// Refuses a known chip that cannot run alone. For one that may, there is a warning. A file that
/// `is_placed` at its own addresses need not be the first chip.
pub(super) fn lone_chip(
    source: &Source,
    catalog: &Catalog,
    is_placed: bool,
) -> Result<Option<String>, Error> {
    let catalog = &source.with_manifest_beside(catalog).unwrap_or_else(|_| catalog.clone());
    let input = &source.path;
    let Ok(dump) = Dump::new(shown(input), source.files.read(input, DUMP_LIMIT)?, input) else {
        return Ok(None);
    };
    let bytes = dump.unpadded();
    let owner = catalog.owners(Hashes::of(bytes)).next().filter(|_| !is_uniform(bytes));
    let part = match owner {
        Some((_, chip)) if chip.size >= PROGRAM_SIZE || chip.region.is_empty() => return Ok(None),
        Some((set, chip)) => {
            let part = format!("{} of {}", chip.title(), set.name);
            if !chip.is_program() || !is_placed && (chip.offset > 0 || set.is_built_in) {
                return Err(Unfit::LoneChip(part).at(input));
            }
            part
        }
        None if source.has_fellow_chips() => "one piece of a set".into(),
        None => return Ok(None),
    };
    Ok(Some(format!(
        "warning: {} is only {part}, and runs alone. To run the set, name its folder or archive",
        dump.path
    )))
}

/// A board with the chips of `fitting` in it.
pub(crate) fn assemble(
    survey: &Survey,
    fitting: &Fitting,
    stand_ins: Option<&Roms>,
) -> Result<Roms, Error> {
    let (path, set) = (survey.path.clone(), fitting.set);
    let variant = match set.board {
        Board::Emulated(variant) => variant,
        Board::Other(obstacle) => {
            let name = format!("{} ({})", set.name, set.description).replace(" ()", "");
            return Err(Error::Unsupported { path, set: name, reason: obstacle.reason });
        }
    };
    let stand_ins = stand_ins.filter(|_| may_have_stand_ins(survey, fitting));
    let faults = faults(survey, fitting, stand_ins.is_some());
    if !faults.is_empty() {
        return Err(Error::Incomplete { path, set: set.name.clone(), faults });
    }

    let mut roms = Roms::blank_for(variant);
    roms.turn = set.turn;
    if let Some(stand_ins) = stand_ins {
        roms.program = stand_ins.program;
        roms.set_descrambled_video(&stand_ins.video);
        roms.waveforms = stand_ins.waveforms;
        roms.timing = stand_ins.timing;
    }
    let mut files = Vec::new();
    for (chip, filling) in fitting.filled() {
        let mut bytes = filling.image.bytes.clone();
        if is_short_prom(chip, filling) {
            bytes.resize(chip.size, 0);
        }
        // Only an optional chip can be the wrong size here, and the board runs without it.
        if bytes.len() == chip.size && !chip.load(&bytes, &mut roms) && !chip.is_optional() {
            let cause = Unfit::NoSocket { chip: chip.name.clone(), set: set.name.clone() };
            return Err(Error::Unfit { path, cause });
        }
        files.push((chip.name.clone(), bytes));
    }
    roms.origin = (!set.is_usual()).then(|| Arc::new(Origin { set: set.name.clone(), files }));
    Ok(roms)
}

fn made_up(fitting: &Fitting) -> Vec<Art> {
    let is_short = |(chip, filling): &(&Chip, &Filling)| is_short_prom(chip, filling);
    let short = fitting.filled().filter(is_short).map(|(chip, _)| chip);
    // Whoever has built a program may use any of the built-in art.
    let is_dump = fitting.knows_program() && fitting.missing().all(Chip::is_prom);
    fitting.missing().chain(short).filter(|_| is_dump).filter_map(Chip::art).collect()
}

/// The board uses only the first half of the colour PROMs, so some people keep no more.
fn is_short_prom(chip: &Chip, filling: &Filling) -> bool {
    chip.is_prom() && !chip.is_optional() && (1..chip.size).contains(&filling.image.bytes.len())
}

fn may_have_stand_ins(survey: &Survey, fitting: &Fitting) -> bool {
    // A file that could not be read may be the very chip that is missing.
    let was_left_out = |chip: &Chip| {
        let is_about = |label| survey.skipped.iter().any(|it| sockets::mentions(&it.reason, label));
        chip.label().is_some_and(is_about)
    };
    // Few programmers can read the PROMs, which are soldered in.
    let lacks_only_proms = fitting.missing().all(Chip::is_prom);
    let has_reason = match survey.source.form {
        Form::Folder => lacks_only_proms || is_partial_homebrew(fitting),
        Form::Archive => lacks_only_proms,
        Form::Files => false,
    };
    has_reason && fitting.missing().next().is_some() && !fitting.missing().any(was_left_out)
}

/// Whether chips are missing because their author never made them, rather than from a faulty dump.
fn is_partial_homebrew(fitting: &Fitting) -> bool {
    let program = fitting.filled().map(|(chip, _)| chip).filter(|chip| chip.is_program());
    let Some(last) = program.map(|chip| chip.offset).max() else { return false };
    let is_hole = |chip: &Chip| chip.is_program() && !(last..PROGRAM_SIZE).contains(&chip.offset);
    let is_built = |(_, filling): (_, &Filling)| sockets::is_piece(&fitting.file(filling).name);
    (!fitting.knows_program() || fitting.filled().any(is_built))
        && fitting.missing().any(|chip| !chip.is_program())
        && !fitting.missing().any(is_hole)
}

/// Everything that stops the set from running.
fn faults(survey: &Survey, fitting: &Fitting, has_stand_ins: bool) -> Vec<String> {
    let fault = |(chip, filling): (&Chip, Option<&Filling>)| {
        let socket = chip
            .label()
            .map_or(String::new(), |label| format!(", socket {}", label.to_uppercase()));
        let name = format!("{} ({}{socket})", chip.name, size(chip.size));
        let Some(filling) = filling else {
            return (!has_stand_ins).then(|| format!("{name} is missing"));
        };
        let path = &fitting.file(filling).path;
        let length = filling.image.bytes.len();
        if let Some(rival) = filling.rival {
            Some(format!("{name} could be {path} or {}; remove one", survey.dumps[rival].path))
        } else if length != chip.size && !is_short_prom(chip, filling) {
            Some(format!("{name} is the wrong size: {path} has {length} bytes, not {}", chip.size))
        } else {
            None
        }
    };
    let needed = fitting.chips().filter(|(chip, _)| !chip.is_optional());
    let mut faults = Vec::from_iter(needed.filter_map(fault));
    if !faults.is_empty() {
        let skipped = survey.skipped.iter().take(SKIPPED_SHOWN);
        faults.extend(skipped.map(|skipped| format!("left out: {}", skipped.reason)));
    }
    faults
}

fn notes(path: &str, fitting: &Fitting) -> Vec<String> {
    let mut notes = Vec::new();
    let mut suspects = Vec::new();
    for (chip, filling) in fitting.filled() {
        let file = fitting.file(filling).name.as_str();
        if let Some(treatment) = filling.image.treatment(fitting.dumps) {
            notes.push(format!("{} is {file}, {treatment}", chip.name));
        }
        if is_short_prom(chip, filling) {
            let (length, size) = (filling.image.bytes.len(), chip.size);
            notes
                .push(format!("warning: {file} has {length} of {size} bytes; zeros fill the rest"));
        }
        if filling.evidence != Evidence::Good {
            suspects.push(file);
        }
    }
    if fitting.set.is_board_guessed {
        let (set, board) = (&fitting.set.name, fitting.set.board.name());
        notes.push(format!(
            "the manifest does not say which board {set} needs, so `{board}` is a guess"
        ));
    }
    let stood_in = Vec::from_iter(fitting.missing().map(Chip::title)).join(", ");
    if !stood_in.is_empty() && fitting.knows_program() {
        notes.push(format!(
            "warning: {path} has no {stood_in}; built-in chips stand in, so colours or sounds will be wrong"
        ));
    } else if !stood_in.is_empty() {
        notes.push(format!("{path} has no {stood_in}; built-in chips stand in"));
    }
    if !suspects.is_empty() && fitting.knows_program() {
        let suspects = suspects.join(", ");
        notes.push(format!("running {} with a bad or unknown {suspects}", fitting.set.name));
    } else if !suspects.is_empty() && stood_in.is_empty() {
        // Another board makes other sense of the same bytes, so the guess should be heard of.
        let set = fitting.set;
        let guess = if set.is_usual() { String::new() } else { format!(", as {}", set.name) };
        notes.push(format!(
            "chips in {path} have unknown checksums, and were loaded by name{guess}"
        ));
    }
    notes
}

fn has_original_chooser(roms: &Roms, catalog: &Catalog) -> bool {
    if roms.variant().has_cipher() {
        return false;
    }
    let originals = catalog.sets().filter(|set| ["pacman", "puckman"].contains(&&*set.name));
    originals.flat_map(|set| set.program()).any(|chip| {
        let span = chip.offset..chip.offset + chip.size;
        span.contains(&ORIGINAL_CHOOSER)
            && roms.program.get(span).is_some_and(|bytes| chip.agrees(&Hashes::of(bytes)))
    })
}
