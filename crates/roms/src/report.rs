//! The verdict on a source, chip by chip.

use std::collections::BTreeSet;

use crate::catalog::{Board, Chip};
use crate::diagnosis::{diagnose, symptom};
use crate::fitting::{Evidence, Filling, Fitting};
use crate::pool::{Dump, is_text};
use crate::source::Kind;
use crate::survey::Survey;
use crate::{Catalog, Diagnosis, Error, Fault, Hashes, Source, sockets};

/// The verdict on one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every known checksum agrees.
    Good,
    /// A file was found for the socket, but it is not the chip.
    Bad,
    /// No file was found.
    Missing,
}

/// One socket, or one file that was not recognised.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChipReport {
    /// The chip's usual file name.
    pub name: String,
    /// The socket's label on the board, such as `6E`, where that is known.
    pub socket: Option<String>,
    /// The verdict.
    pub status: Status,
    /// The file that filled the socket.
    pub source: Option<String>,
    /// What was done to the file to get the chip's image.
    pub treatment: Option<String>,
    /// The checksums of that image.
    pub hashes: Option<Hashes>,
    /// What is wrong with a bad chip.
    pub diagnosis: Option<Diagnosis>,
}

/// One set that was found, or the files of a source in which none was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The folder, archive or file.
    pub path: String,
    /// The closest known set.
    pub set: Option<String>,
    /// That set's title, maker and year.
    pub title: String,
    /// Every chip that the set needs to run is there and good.
    pub complete: bool,
    /// The set is complete, or a single file was given and its chips are good.
    pub passed: bool,
    /// The chips.
    pub chips: Vec<ChipReport>,
    /// Anything else worth knowing.
    pub notes: Vec<String>,
}

/// Checks a source against the catalog's sets, or against the one called `set`.
pub fn verify(source: &Source, catalog: &Catalog, set: Option<&str>) -> Result<Vec<Report>, Error> {
    let survey = Survey::new(source, catalog, set)?;
    if survey.dumps.is_empty() && (source.kind != Kind::Archive || !survey.skipped.is_empty()) {
        return Err(survey.nothing_found());
    }
    let fittings = survey.sets();
    let mut reports: Vec<_> = fittings.iter().map(|fitting| set_report(&survey, fitting)).collect();
    let used: BTreeSet<_> = fittings.iter().flat_map(Fitting::used).collect();
    let spare = survey.spare(&used);

    if reports.is_empty() || reports[0].chips.is_empty() {
        let chips = spare.into_iter().map(unknown_file).collect();
        let (title, notes) = Default::default();
        reports = vec![Report {
            path: survey.path(),
            set: None,
            title,
            complete: false,
            passed: false,
            chips,
            notes,
        }];
    } else if let Some(last) = reports.last_mut() {
        last.notes.extend(spare.into_iter().map(|dump| spare_note(dump, &survey.catalog)));
    }
    reports[0].notes.extend(survey.skipped.iter().map(|reason| format!("Left out: {reason}.")));
    Ok(reports)
}

fn set_report(survey: &Survey, fitting: &Fitting) -> Report {
    let set = fitting.set;
    let single = survey.source.is_single_file();
    let sockets = fitting.chips().filter(|(_, filling)| filling.is_some() || !single);
    let chips: Vec<_> =
        sockets.map(|(chip, filling)| chip_report(survey, fitting, chip, filling)).collect();
    let complete = fitting.is_sound();
    let is_all_good = chips.iter().all(|chip| chip.status == Status::Good);
    let passed = complete || single && is_all_good && fitting.leftovers.is_empty();

    let mut notes = Vec::new();
    if single {
        notes.extend(fitting.leftovers.iter().take(10).map(|(_, range)| {
            format!(
                "Bytes ${:04X}-${:04X} are no chip of this set.",
                range.start,
                range.end.max(1) - 1
            )
        }));
    }
    if complete && fitting.empty_sockets().next().is_some() {
        notes.push(
            "The 3M timing PROM is missing. pacboard does not need it, but MAME does.".into(),
        );
    }
    if !set.describes_a_board() {
        notes.push("The manifest does not give this set a chip for every socket.".into());
    }
    if set.board == Board::Other {
        notes.push(format!("pacboard cannot run this set: {}.", set.obstacle()));
    }
    let details = [&set.description, &set.manufacturer, &set.year].map(String::as_str);
    let title = Vec::from_iter(details.into_iter().filter(|detail| !detail.is_empty())).join(", ");
    Report {
        path: survey.path(),
        set: Some(set.name.clone()),
        title,
        complete,
        passed,
        chips,
        notes,
    }
}

fn chip_report(
    survey: &Survey,
    fitting: &Fitting,
    chip: &Chip,
    filling: Option<&Filling>,
) -> ChipReport {
    let image = filling.map(|filling| &filling.image);
    let status = match filling {
        None => Status::Missing,
        Some(Filling { evidence: Evidence::Good, .. }) => Status::Good,
        Some(_) => Status::Bad,
    };
    ChipReport {
        name: chip.name.clone(),
        socket: sockets::label_of(chip)
            .filter(|_| fitting.set.board != Board::Other)
            .map(str::to_uppercase),
        status,
        source: image.map(|image| image.first_dump(&survey.dumps).path.clone()),
        treatment: image.and_then(|image| image.treatment(&survey.dumps)),
        hashes: image.map(|image| image.hashes),
        diagnosis: image
            .filter(|_| status == Status::Bad)
            .map(|image| diagnose(image, chip, fitting.set, &survey.catalog)),
    }
}

fn unknown_file(dump: &Dump) -> ChipReport {
    // Without the padding that decoding added, if the records themselves look like a chip.
    let span = dump.hex_span.clone().filter(|span| span.len().is_power_of_two());
    let bytes = &dump.bytes[span.unwrap_or(0..dump.bytes.len())];
    // In anything but an EPROM's image, a pattern could be the file's nature.
    let is_eprom = [0x800, 0x1000].contains(&bytes.len()) && !is_text(bytes);
    let symptom = symptom(bytes).filter(|found| is_eprom || found.fault == Fault::Blank);
    let unknown =
        || Diagnosis { fault: Fault::Unknown, text: "No known chip has these checksums.".into() };
    ChipReport {
        name: dump.name.clone(),
        socket: None,
        status: Status::Bad,
        source: Some(dump.path.clone()),
        treatment: dump.hex_span.is_some().then(|| "decoded from Intel HEX".into()),
        hashes: Some(Hashes::of(bytes)),
        diagnosis: Some(symptom.unwrap_or_else(unknown)),
    }
}

fn spare_note(dump: &Dump, catalog: &Catalog) -> String {
    let hashes = Hashes::of(&dump.bytes);
    match catalog.owners(hashes).next() {
        Some((set, chip)) => {
            format!("Not used: {}, which is {} of {}.", dump.path, chip.name, set.name)
        }
        None => {
            format!("Not used: {} ({} bytes, CRC32 {:08x}).", dump.path, hashes.size, hashes.crc32)
        }
    }
}
