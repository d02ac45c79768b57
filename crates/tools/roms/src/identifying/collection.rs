//! Sorts the family's archives from all the others in a folder, such as a whole MAME collection.

use std::collections::BTreeSet;

use crate::identifying::fitting::{Evidence, Filling, Fitting};
use crate::identifying::survey::Survey;
use crate::known::sockets;
use crate::reading::archive;
use crate::reading::source::{Company, Form};
use crate::{Catalog, Error, Source, names};

/// An archive whose names give so many sockets may be a dump, whatever its checksums are.
const TELLING_SOCKETS: usize = 4;
/// No set has more files, even with its clones.
const FILE_LIMIT: usize = 1000;

/// Whether a source's name, or the index of its archive, shows anything of a known set.
pub(crate) fn looks_related(source: &Source, catalog: &Catalog) -> Result<bool, Error> {
    let catalog = source.with_manifest_beside(catalog)?;
    if source.form != Form::Archive || catalog.has_set(&source.name()) {
        return Ok(true);
    }
    let entries = match archive::list(&source.files, &source.path) {
        Err(Error::TooLarge { .. }) => return Ok(false),
        entries => entries?,
    };
    let is_known = |entry: &archive::Entry| {
        let size = usize::try_from(entry.size).unwrap_or(usize::MAX);
        catalog.is_telling_crc(size, entry.crc32) || names::is_manifest(&entry.name)
    };
    let file_names = || entries.iter().map(|entry| names::file_name(&entry.name));
    let program_sockets = BTreeSet::from_iter(file_names().filter_map(sockets::program_socket_in));
    Ok(entries.len() <= FILE_LIMIT
        && (entries.iter().any(is_known) || program_sockets.len() >= TELLING_SOCKETS))
}

/// Whether an archive's index can be read, and shows nothing of a known set.
pub(crate) fn is_foreign(source: &Source, catalog: &Catalog) -> bool {
    matches!(looks_related(source, catalog), Ok(false))
}

/// Whether a set is really there. Other games have some of the same PROMs, graphics and names.
pub(crate) fn holds(survey: &Survey, fitting: &Fitting) -> bool {
    let is_known = |filling: &Filling| {
        filling.evidence <= Evidence::Repairable && !fitting.file(filling).is_borrowed
    };
    let known = || fitting.filled().filter(|(_, filling)| is_known(filling));
    let files = fitting.dumps.iter().filter(|dump| !dump.is_borrowed).count();
    let has_most_files = 2 * known().count() > files;
    let has_program = known().any(|(chip, _)| chip.is_program()) && fitting.has_most_of_program();
    let is_named = fitting.set.is_called(&survey.name);
    match survey.source.company {
        Company::None => true,
        Company::Few => is_named || has_program || has_most_files,
        Company::Many => is_named || has_program || has_most_files && !fitting.set.is_built_in,
    }
}
