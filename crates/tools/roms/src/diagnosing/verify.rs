//! Checks a source, and makes a report on each set in it.

use std::collections::BTreeSet;

use pacboard_files::shown;

use crate::diagnosing::diagnosis::Expected;
use crate::diagnosing::symptoms::{EXPORTED_BLANK, is_exported_blank, symptom};
use crate::identifying::collection;
use crate::identifying::fitting::{Evidence, Filling, Fitting, Indexes};
use crate::identifying::image::{Image, Piece, is_uniform};
use crate::identifying::reads::resembles;
use crate::identifying::repair::Reach;
use crate::identifying::survey::Survey;
use crate::known::board::Board;
use crate::known::set::Chip;
use crate::known::sockets;
use crate::loading::edits;
use crate::loading::whole_set::assemble;
use crate::reading::dump::Dump;
use crate::reading::source::{Company, Form};
use crate::{
    Catalog, ChipReport, Diagnosis, Error, Fault, Hashes, OtherRead, Report, Source, Status,
};
use pacboard_files::is_text;

/// The sizes of the EPROMs of the usual boards.
const EPROM_SIZES: [usize; 2] = [0x800, 0x1000];
/// Further reads of one chip that are diagnosed. Any more are listed as not used.
const OTHER_READ_LIMIT: usize = 8;
/// How many unexplained stretches of files a report names.
const STRETCHES_SHOWN: usize = 10;

/// Checks a source against the catalog's sets, or against the one called `set`.
///
/// There is a report for each set, and for each board that has a folder of its own.
pub fn verify(source: &Source, catalog: &Catalog, set: Option<&str>) -> Result<Vec<Report>, Error> {
    let unrelated =
        || vec![Report { path: shown(&source.path), unrelated: true, ..Report::default() }];
    if source.company == Company::Many && !collection::looks_related(source, catalog)? {
        return Ok(unrelated());
    }
    match verify_in_full(source, catalog, set) {
        Err(Error::TooLarge { .. } | Error::NoChips { .. } | Error::Archive { .. })
            if source.company != Company::None && collection::is_foreign(source, catalog) =>
        {
            Ok(unrelated())
        }
        reports => reports,
    }
}

impl Catalog {
    /// Keeps the good chips in `source`, so that [`verify`] can show where a bad one differs.
    pub fn add_good_copies(&mut self, source: &Source) -> Result<(), Error> {
        let survey = Survey::new(source, self, None)?;
        self.good_copies.extend(survey.images.into_iter().map(|it| (it.hashes, it.bytes.into())));
        Ok(())
    }
}

fn verify_in_full(
    source: &Source,
    catalog: &Catalog,
    set: Option<&str>,
) -> Result<Vec<Report>, Error> {
    let (rest, boards) = Survey::of_each_board(source, catalog, set)?;
    let unchecked = rest.skipped.iter().filter(|skipped| skipped.may_hold_chips).count();
    if rest.dumps.is_empty() && boards.is_empty() {
        let is_in_order = match source.company {
            Company::None => source.form == Form::Archive && rest.skipped.is_empty(),
            Company::Few | Company::Many => unchecked == 0,
        };
        if !is_in_order {
            return Err(rest.nothing_found());
        }
    }
    let surveys = || boards.iter().chain([&rest]);
    let copies = surveys().flat_map(|survey| &survey.images).map(|it| (it.hashes, &*it.bytes));
    let given = catalog.good_copies.iter().map(|(hashes, bytes)| (*hashes, &**bytes));
    let copies = Vec::from_iter(copies.chain(given));

    let mut reports = Vec::new();
    for board in &boards {
        reports.extend(Reporter::new(board, &copies).reports(board.sets()));
    }
    let mut fittings = rest.sets();
    // One spare chip beside the boards' folders is not another, broken board.
    fittings.retain(|fitting| boards.is_empty() || fitting.used().len() > 1);
    match reports.last_mut() {
        Some(last) if fittings.is_empty() => add_spare_files(last, &rest, &Indexes::new()),
        _ => reports.extend(Reporter::new(&rest, &copies).reports(fittings)),
    }
    let first = &mut reports[0];
    first.notes.extend(rest.skipped.iter().map(|skipped| format!("Left out: {}.", skipped.reason)));
    first.unchecked = unchecked;
    first.passed &= unchecked == 0;
    // Only an archive has a name and an index to show that it is another game's.
    first.unrelated &= unchecked == 0 || source.form == Form::Archive;
    Ok(reports)
}

/// Makes the reports on one survey.
struct Reporter<'a> {
    survey: &'a Survey<'a>,
    good_copies: &'a [(Hashes, &'a [u8])],
    /// The dumps that are in some set's socket.
    seated: Indexes,
    /// What has been reported as a further read of a chip.
    other_reads: Vec<Piece>,
}

impl<'a> Reporter<'a> {
    fn new(survey: &'a Survey, good_copies: &'a [(Hashes, &'a [u8])]) -> Self {
        Self { survey, good_copies, seated: Indexes::new(), other_reads: Vec::new() }
    }

    fn reports(mut self, mut fittings: Vec<Fitting>) -> Vec<Report> {
        let survey = self.survey;
        fittings.retain(|fitting| collection::holds(survey, fitting));
        let is_single = survey.source.single_file().is_some();
        if fittings.first().is_none_or(|first| is_single && first.filled().count() == 0) {
            return vec![Report {
                path: survey.path.clone(),
                chips: survey.spare(&Indexes::new()).map(unknown_file).collect(),
                unrelated: survey.source.company != Company::None && !survey.is_named_for_a_set(),
                ..Report::default()
            }];
        }
        self.seated = fittings.iter().flat_map(Fitting::pieces).map(|piece| piece.dump).collect();
        let mut reports = Vec::from_iter(fittings.iter().map(|it| self.set_report(it, &fittings)));

        let mut used = Indexes::from_iter(fittings.iter().flat_map(Fitting::used));
        used.extend(self.other_reads.iter().map(|piece| piece.dump));
        let last = reports.last_mut().expect("there is a fitting");
        add_spare_files(last, survey, &used);
        reports
    }

    fn set_report(&mut self, fitting: &Fitting, all: &[Fitting]) -> Report {
        let (survey, set) = (self.survey, fitting.set);
        let is_single = survey.source.single_file().is_some();
        let sockets = fitting.chips().filter(|(_, filling)| filling.is_some() || !is_single);
        let chips =
            Vec::from_iter(sockets.map(|(chip, filling)| self.chip_report(fitting, chip, filling)));
        let complete = fitting.is_sound();
        let is_all_good = chips.iter().all(|chip| chip.status == Status::Good);

        let mut notes = misplaced_notes(fitting);
        let is_unexplained = |piece: &&Piece| {
            let has_chips = fitting.pieces().any(|seated| seated.dump == piece.dump);
            has_chips
                && !all.iter().any(|it| it.is_seated(piece))
                && !self.other_reads.contains(piece)
        };
        let stretches = fitting.leftovers.iter().filter(is_unexplained).take(STRETCHES_SHOWN);
        notes.extend(stretches.map(|piece| stretch_note(survey, piece)));
        if complete && fitting.empty_sockets().any(Chip::is_timing_prom) {
            notes.push(
                "The 3M timing PROM is missing. pacboard does not need it, but MAME does.".into(),
            );
        }
        let mut as_run = fitting.clone();
        let passed_over = edits::prefer(&mut as_run, &survey.catalog);
        if as_run.count(Evidence::Good) < fitting.count(Evidence::Good) {
            let differs = |note| format!("This report is on the good chips. In play, {note}.");
            notes.extend(passed_over.into_iter().map(differs));
        }
        if !set.describes_a_board() {
            notes.push("The manifest does not give this set a chip for every socket.".into());
        }
        if let Board::Other(obstacle) = set.board {
            notes.push(format!("pacboard cannot run this set: {}.", obstacle.reason));
        }
        let details = [&set.description, &set.manufacturer, &set.year].map(String::as_str);
        let roms = set.describes_a_board().then(|| assemble(survey, fitting, None));
        Report {
            path: survey.path.clone(),
            set: Some(set.name.clone()),
            title: Vec::from_iter(details.into_iter().filter(|it| !it.is_empty())).join(", "),
            complete,
            passed: complete || is_single && is_all_good && fitting.leftovers.is_empty(),
            chips,
            notes,
            roms: roms.and_then(Result::ok).map(Box::new),
            files: survey.files(),
            ..Report::default()
        }
    }

    fn chip_report(
        &mut self,
        fitting: &Fitting,
        chip: &Chip,
        filling: Option<&Filling>,
    ) -> ChipReport {
        let dumps = fitting.dumps;
        let label = chip.label().filter(|_| fitting.set.board.can_run());
        let missing = ChipReport {
            name: chip.name.clone(),
            socket: label.map(str::to_uppercase),
            expected: Some(chip.checksums),
            optional: chip.is_optional(),
            ..ChipReport::default()
        };
        let Some(filling) = filling else { return missing };
        let image = &filling.image;
        let good_copy = self.good_copies.iter().find(|(hashes, _)| chip.agrees(hashes));
        let expected = Expected {
            chip,
            set: fitting.set,
            catalog: &self.survey.catalog,
            reach: if fitting.count(Evidence::Repairable) > 0 { Reach::Far } else { Reach::Near },
            good_copy: good_copy.map(|&(_, bytes)| bytes),
        };
        let others = self.take_other_reads(fitting, chip, image);
        let is_good = filling.evidence == Evidence::Good;
        let diagnosis = (!is_good).then(|| {
            let reads = [image].into_iter().chain(&others).map(|read| &read.bytes[..]);
            let alike = Vec::from_iter(reads.filter(|read| resembles(&image.bytes, read)));
            expected.unstable(&alike).unwrap_or_else(|| expected.diagnose(image))
        });
        let other_read = |other: &Image| OtherRead {
            source: other.first_dump(dumps).path.clone(),
            treatment: other.treatment(dumps),
            hashes: other.hashes,
            diagnosis: (!chip.agrees(&other.hashes)).then(|| expected.diagnose(other)),
        };
        ChipReport {
            status: if is_good { Status::Good } else { Status::Bad },
            source: Some(fitting.file(filling).path.clone()),
            treatment: image.treatment(dumps),
            hashes: Some(image.hashes),
            misplaced: named_socket(fitting, chip, filling).is_some(),
            good_image: match &diagnosis {
                Some(diagnosis) => diagnosis.repaired.clone(),
                None => Some(image.bytes.clone()),
            },
            diagnosis,
            other_reads: others.iter().map(other_read).collect(),
            ..missing
        }
    }

    /// The further reads of `chip`: those that are named for it, or are much like its `image`.
    fn take_other_reads(&mut self, fitting: &Fitting, chip: &Chip, image: &Image) -> Vec<Image> {
        let dumps = fitting.dumps;
        let is_read = |dump: usize, bytes: &[u8]| {
            dumps[dump].is_meant_for(chip) || !is_uniform(bytes) && resembles(&image.bytes, bytes)
        };
        let copies = self.survey.images.iter().filter(|copy| {
            chip.agrees(&copy.hashes)
                && copy.pieces.iter().all(|piece| !self.seated.contains(&piece.dump))
                && is_read(copy.dump_index(), &copy.bytes)
        });
        let is_beside_image =
            |piece: &Piece| piece.dump == image.dump_index() && !fitting.is_seated(piece);
        // A file may be a copy of another of the set's chips, and yet be named for this one.
        let misnamed =
            fitting.explained.iter().copied().filter(|&dump| dumps[dump].is_meant_for(chip));
        let misnamed = Vec::from_iter(misnamed.map(|dump| Piece::whole(dumps, dump)));
        let leftovers = fitting.leftovers.iter().chain(&misnamed).filter_map(|piece| {
            let is_own_file = !self.seated.contains(&piece.dump);
            let read = match piece.trimmed(dumps, chip.size) {
                Some(trimmed) if is_own_file || is_beside_image(piece) => trimmed,
                None if is_own_file && dumps[piece.dump].is_meant_for(chip) => piece.clone(),
                _ => return None,
            };
            is_read(read.dump, read.bytes(dumps)).then(|| Image::new(dumps, &[read]))
        });
        let mut reads = Vec::new();
        for read in copies.cloned().chain(leftovers) {
            if reads.len() == OTHER_READ_LIMIT {
                break;
            }
            if self.other_reads.iter().all(|taken| taken.dump != read.dump_index()) {
                self.other_reads.extend_from_slice(&read.pieces);
                reads.push(read);
            }
        }
        reads
    }
}

/// The other socket that a chip's file is named for, if it is.
fn named_socket<'a>(fitting: &Fitting<'a>, chip: &Chip, filling: &Filling) -> Option<&'a Chip> {
    let dump = fitting.file(filling);
    let sharers = fitting.pieces().filter(|piece| piece.dump == filling.image.dump_index());
    if dump.is_borrowed || dump.is_meant_for(chip) || sharers.count() > 1 {
        return None;
    }
    fitting.set.chips.iter().find(|it| it.checksums != chip.checksums && dump.is_meant_for(it))
}

fn misplaced_notes(fitting: &Fitting) -> Vec<String> {
    let misplaced = Vec::from_iter(fitting.filled().filter_map(|(chip, filling)| {
        let found_in = named_socket(fitting, chip, filling)?;
        Some((chip.title(), found_in.title(), &fitting.file(filling).name))
    }));
    let note = |(home, found_in, file): &(String, String, &String)| {
        let are_exchanged =
            misplaced.iter().any(|(other, place, _)| other == found_in && place == home);
        if !are_exchanged {
            Some(format!(
                "{file} is named for {found_in}, but is the chip for {home}. If it was read from \
                {found_in}, it is in the wrong socket."
            ))
        } else if home < found_in {
            Some(format!(
                "The chips for {home} and {found_in} are in each other's sockets, if the files' \
                names are right. Exchange them."
            ))
        } else {
            None
        }
    };
    misplaced.iter().filter_map(note).collect()
}

/// Says what is in a part of a file that has this set's chips in other parts.
fn stretch_note(survey: &Survey, piece: &Piece) -> String {
    let is_inside = |image: &&Image| !is_uniform(&image.bytes) && image.pieces[0].overlaps(piece);
    let inside = survey.images.iter().filter(is_inside);
    let owners = inside.filter_map(|image| survey.catalog.owners(image.hashes).next());
    let chips =
        BTreeSet::from_iter(owners.map(|(set, chip)| format!("{} of {}", chip.name, set.name)));
    let contents = if chips.is_empty() {
        "are no chip of this set".into()
    } else {
        format!("hold another set's chips: {}", Vec::from_iter(chips).join(", "))
    };
    let (first, last) = (piece.range.start, piece.range.end.max(1) - 1);
    format!("Bytes ${first:04X}-${last:04X} of {} {contents}.", survey.dumps[piece.dump].name)
}

fn unknown_file(dump: &Dump) -> ChipReport {
    let bytes = dump.unpadded();
    // In anything but an EPROM's image, a pattern could be the file's nature.
    let is_eprom = EPROM_SIZES.contains(&bytes.len()) && !is_text(bytes);
    let is_telling = |found: &Diagnosis| match found.fault {
        Fault::Blank => true,
        Fault::HalfBlank(_) => false,
        _ => is_eprom,
    };
    let unknown = || Diagnosis::new(Fault::Unknown, "No known chip has these checksums.");
    let mut diagnosis = symptom(bytes, None).filter(is_telling).unwrap_or_else(unknown);
    if sockets::mentions(&dump.name, "3m") && is_exported_blank(bytes) {
        diagnosis.text = EXPORTED_BLANK.into();
    }
    ChipReport {
        name: dump.name.clone(),
        status: Status::Bad,
        source: Some(dump.path.clone()),
        treatment: dump.decoding(),
        hashes: Some(Hashes::of(bytes)),
        diagnosis: Some(diagnosis),
        ..ChipReport::default()
    }
}

fn add_spare_files(report: &mut Report, survey: &Survey, used: &Indexes) {
    for dump in survey.spare(used) {
        report.notes.push(spare_note(dump, &survey.catalog));
        report.unused += 1;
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
