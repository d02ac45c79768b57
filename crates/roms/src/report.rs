//! The verdict on a source, chip by chip.

use std::collections::BTreeSet;

use crate::catalog::{Board, Chip};
use crate::diagnosis::{diagnose, symptom};
use crate::fitting::{Evidence, Filling, Fitting};
use crate::manifest::COLUMNS;
use crate::source::{Dump, file_name, stem};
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
    if survey.dumps.is_empty()
        && (source.kind != crate::source::Kind::Archive || !survey.skipped.is_empty())
    {
        return Err(survey.nothing_found());
    }
    let fittings = survey.sets();
    let mut reports: Vec<_> = fittings.iter().map(|fitting| set_report(&survey, fitting)).collect();
    let used: BTreeSet<_> = fittings.iter().flat_map(Fitting::used).collect();
    let spare = survey
        .dumps
        .iter()
        .enumerate()
        .filter(|(index, dump)| !dump.borrowed && !used.contains(index));
    let spare: Vec<_> = spare.map(|(_, dump)| dump).collect();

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
    let passed = complete || single && chips.iter().all(|chip| chip.status == Status::Good);

    let mut notes = Vec::new();
    if complete && fitting.empty_sockets().next().is_some() {
        notes.push(
            "The 3M timing PROM is missing. pacboard does not need it, but MAME does.".into(),
        );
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
    // Without a good chip to compare, other symptoms could be the file's nature.
    let blank = symptom(&dump.bytes[..dump.bytes.len().min(0x10000)])
        .filter(|found| found.fault == Fault::Blank);
    let unknown =
        || Diagnosis { fault: Fault::Unknown, text: "No known chip has these checksums.".into() };
    ChipReport {
        name: file_name(&dump.path).into(),
        socket: None,
        status: Status::Bad,
        source: Some(dump.path.clone()),
        treatment: dump.was_hex.then(|| "decoded from Intel HEX".into()),
        hashes: Some(Hashes::of(&dump.bytes)),
        diagnosis: Some(blank.unwrap_or_else(unknown)),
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

/// A manifest that records a source's chips as they are now, as a set called `name` or else after
/// the source. Chips of a program that is not known need names that give their sockets.
pub fn manifest_text(
    source: &Source,
    catalog: &Catalog,
    name: Option<&str>,
) -> Result<String, Error> {
    let known = name.filter(|&name| catalog.choose(Some(name)).is_ok());
    let survey = Survey::new(source, catalog, known)?;
    let fitting =
        crate::load::choose(&survey)?.filter(|fitting| fitting.count(Evidence::Likely) > 0);
    let fitting = fitting.ok_or_else(|| Error::Unfit {
        path: survey.path(),
        cause: "no file's socket can be told. Name the chips after theirs, as in game.6e".into(),
    })?;
    let set = fitting.set;
    let absolute = std::path::absolute(&source.path)
        .map_or(survey.path(), |path| pacboard_files::shown(&path));
    let is_same = fitting.is_sound() && name.is_none_or(|name| name == set.name);
    let identity = match is_same {
        true => [&set.name, &set.parent, &set.description, &set.year, &set.manufacturer]
            .map(String::as_str),
        false => [name.unwrap_or(stem(&absolute)), "", "", "", ""],
    };
    let board =
        Board::NAMES.iter().find(|(_, board)| *board == set.board).map_or("", |(name, _)| name);

    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    table.write_record(COLUMNS).expect("memory can be written");
    for (chip, image) in fitting.chips().filter_map(|(chip, filling)| Some((chip, &filling?.image)))
    {
        let Hashes { size, crc32, sha1, sha256, .. } = image.hashes;
        if size != chip.size && chip.size != 0 {
            let path = image.first_dump(&survey.dumps).path.clone();
            return Err(Error::Unfit {
                path,
                cause: format!(
                    "it has {size} bytes, but its socket takes {}. Read it again",
                    chip.size
                ),
            });
        }
        let file = if is_same || !image.is_plain(&survey.dumps) {
            &chip.name
        } else {
            file_name(&image.first_dump(&survey.dumps).path)
        };
        let (offset, crc32) = (format!("0x{:04x}", chip.offset), format!("{crc32:08x}"));
        let place = [
            &chip.region,
            &offset,
            &size.to_string(),
            file,
            &crc32,
            &hex::encode(sha1),
            board,
            &hex::encode(sha256),
        ];
        table.write_record(identity.iter().chain(&place)).expect("memory can be written");
    }
    Ok(String::from_utf8_lossy(&table.into_inner().expect("memory can be written")).into_owned())
}
