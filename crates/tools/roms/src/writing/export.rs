//! Writes chips to a folder, and replaces only what an earlier export wrote there.
//!
//! A hidden record in the folder lists the files that were written. Version 1 has a SHA-256 on each
//! line. Version 2 has a heading, and then a file's name and its SHA-256 on each line.

use std::fs;
use std::path::Path;

use pacboard_art::Chip as Art;
use pacboard_files::{self as files, Files, Gate, Kind, printable};
use pacboard_machine::Roms;
use sha2::{Digest, Sha256};

use crate::known::board::Board;
use crate::known::catalog;
use crate::known::set::{Chip, Set};
use crate::limits::DUMP_LIMIT;
use crate::{Error, Unfit};

const RECORD_HEADING: &str = "# pacboard export 2";

/// What [`export_to`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    /// The MAME set whose file names were used.
    pub set: &'static str,
    /// The files of an earlier export that were removed.
    pub removed: Vec<String>,
    /// How many chips there are.
    pub chips: usize,
    /// The files that were not written, as their chips were made up.
    pub left_out: Vec<&'static str>,
}

impl Exported {
    /// Names the files that were removed, if any were.
    pub fn remark_on_removed(&self) -> Option<String> {
        let names = printable(&self.removed.join(", "));
        let reason = "which an earlier export wrote, and which would be read as a part of this set";
        (!self.removed.is_empty()).then(|| format!("removed {names}, {reason}"))
    }
}

/// What an export holds. Chips and art leave each other's files alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// The chips of a board.
    Chips,
    /// Chips that have been proved good. They may be the only good copies, so they remove nothing,
    /// and no later export takes them for its own.
    Repairs,
    /// Pictures and text files, to be edited.
    Art,
    /// The files of one patch. They replace those of an earlier one in the same format, and any
    /// that would be applied with them to another chip.
    Patch,
}

/// The name of a MAME set that has the same board as `roms`, and each of its files.
///
/// MAME insists on the 3M timing PROM and on a few logic chips but never reads them, so zeros stand
/// in for those that are not there.
pub fn export_set(roms: &Roms) -> (&'static str, Vec<(&'static str, Vec<u8>)>) {
    let set = set_for(roms);
    (&set.name, files_of(set, roms))
}

/// The chips that a board gets from an export of `roms`. A set can lack a chip where its board has
/// a socket, and then they differ.
pub fn as_exported(roms: &Roms) -> Roms {
    let (set, mut loaded) = (set_for(roms), Roms::blank_for(roms.variant()));
    for (chip, (_, file)) in set.chips.iter().zip(files_of(set, roms)) {
        _ = chip.load(&file, &mut loaded);
    }
    loaded
}

/// The name and contents of each chip of `set`, and then of each of its logic chips.
pub(crate) fn files_of<'a>(set: &'a Set, roms: &Roms) -> Vec<(&'a str, Vec<u8>)> {
    let origin = roms.origin.as_deref().filter(|origin| set.is_called(&origin.set));
    let original = |chip: &Chip| {
        let mut files = origin.iter().flat_map(|origin| &origin.files);
        let found = files.find(|(name, file)| *name == chip.name && file.len() == chip.size);
        found.map_or_else(|| vec![0; chip.size], |(_, file)| file.clone())
    };
    let chips = || set.chips.iter().chain(&set.logic_chips);
    let mut files = Vec::from_iter(chips().map(|chip| (chip.name.as_str(), original(chip))));

    // Only what has changed is written back, so an unchanged set keeps its checksums.
    let (mut now, mut loaded) = (roms.clone(), Roms::blank_for(roms.variant()));
    for (chip, (_, file)) in set.chips.iter().zip(&files) {
        _ = chip.load(file, &mut loaded);
    }
    for (chip, (_, file)) in set.chips.iter().zip(&mut files) {
        chip.spans().for_each(|span| span.save(file, &mut now, &mut loaded, &chip.region));
    }
    files
}

/// The set that `roms` came from, or else the one with most room on the same board.
pub(crate) fn set_for(roms: &Roms) -> &'static Set {
    let board = Board::Emulated(roms.variant());
    let sets = catalog::built_in_sets().iter().filter(|set| set.board == board);
    let is_origin = |set: &&Set| roms.origin.as_ref().is_some_and(|it| set.is_called(&it.set));
    if let Some(set) = sets.clone().find(is_origin) {
        return set;
    }
    if board.is_usual() {
        return built_in(match board.name() {
            "aux" => "mspacman",
            "high-rom" => "mspacmab",
            _ => "pacman",
        });
    }
    let room = |set: &Set| set.program().map(|chip| chip.size).sum::<usize>();
    let best =
        sets.rev().max_by_key(|set| (set.turn == roms.turn, room(set), set.name == board.name()));
    best.expect("each variant has a set in the table")
}

fn built_in(name: &str) -> &'static Set {
    let mut sets = catalog::built_in_sets().iter();
    sets.find(|set| set.name == name).expect("each board's set is in the table")
}

/// Writes a board's chips to `folder` under MAME's names, as [`export_files`] does. Those that were
/// [`made_up`](crate::Loaded::made_up) are left out.
pub fn export_to(
    roms: &Roms,
    made_up: &[Art],
    folder: &Path,
    gate: &Gate,
) -> Result<Exported, Error> {
    let (exported, files) = export_chips(roms, made_up);
    let chips = Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &bytes[..])));
    Ok(Exported { removed: export_files(&chips, Contents::Chips, folder, gate)?, ..exported })
}

/// The names and contents of the files that [`export_to`] writes, for a host that has no folders.
pub fn export_chips(roms: &Roms, made_up: &[Art]) -> (Exported, Vec<(&'static str, Vec<u8>)>) {
    let (set, mut files) = export_set(roms);
    let is_made_up = |chip: &&Chip| chip.art().is_some_and(|art| made_up.contains(&art));
    let left_out =
        Vec::from_iter(set_for(roms).chips.iter().filter(is_made_up).map(|chip| &*chip.name));
    files.retain(|(name, _)| !left_out.contains(name));
    (Exported { set, removed: Vec::new(), chips: files.len(), left_out }, files)
}

/// Writes named files to `folder`. It removes those chips of an earlier export that would be read as
/// a part of the new set, and returns their names.
///
/// The folder might hold someone's only dump of a board. So a file that no export wrote, or that
/// has been changed since, is never removed. If it is in the way, the export is refused before
/// anything is written, unless the gate is forced. If it is identical, it is left as its owner's.
pub fn export_files(
    named: &[(&str, &[u8])],
    contents: Contents,
    folder: &Path,
    gate: &Gate,
) -> Result<Vec<String>, Error> {
    let record_path = folder.join(match contents {
        Contents::Chips | Contents::Repairs => ".pacboard-export",
        Contents::Art => ".pacboard-art",
        Contents::Patch => ".pacboard-patch",
    });
    let record = Files::DISK.read_text(&record_path, DUMP_LIMIT).unwrap_or_default();
    let mut earlier = parse_record(&record);
    earlier.retain(|file| file.is_in(folder));
    let was_exported = |name: &str| earlier.iter().any(|file| file.name == name);

    files::create_folder(folder)?;
    let mut to_write = Vec::new();
    let mut names = Vec::new();
    for &(name, bytes) in named {
        let path = folder.join(name);
        if !is_plain_name(name) || names.contains(&name) {
            return Err(Unfit::FileName(printable(name)).at(folder));
        }
        names.push(name);
        gate.claim(&path, kind_of(name, contents))?;
        if was_exported(name) || path.symlink_metadata().is_err() {
            to_write.push((name, bytes));
        } else if Written::new(name, bytes).is_in(folder) {
            // It is right already, and stays its owner's.
        } else if gate.is_forced() {
            to_write.push((name, bytes));
        } else {
            return Err(Unfit::InTheWay.at(&path));
        }
    }
    let chips = Vec::from_iter(names.iter().filter_map(|name| patched_chip(name)));
    let mut earlier_chips = earlier.iter().filter_map(|file| patched_chip(&file.name));
    let is_other_hack = !chips.is_empty() && earlier_chips.any(|chip| !chips.contains(&chip));
    let (stale, kept): (Vec<_>, Vec<_>) = (earlier.iter())
        .filter(|file| !names.contains(&&*file.name))
        .partition(|file| match contents {
            Contents::Chips => goes_with(&file.name, &names),
            Contents::Patch if is_other_hack && ending(&file.name) != Some("xml") => true,
            Contents::Patch => names.iter().any(|name| ending(name) == ending(&file.name)),
            Contents::Repairs | Contents::Art => false,
        });
    for file in &stale {
        gate.claim(&folder.join(&file.name), kind_of(&file.name, contents))?;
    }

    // If the export is cut short, the next one must know both the old files and the new.
    let own = to_write.iter().filter(|_| contents != Contents::Repairs);
    let written = Vec::from_iter(own.map(|(name, bytes)| Written::new(name, bytes)));
    gate.write(&record_path, Kind::Export, record_text(earlier.iter().chain(&written)).as_bytes())?;
    for (name, bytes) in to_write {
        gate.write(&folder.join(name), kind_of(name, contents), bytes)?;
    }
    for path in stale.iter().map(|file| folder.join(&file.name)) {
        fs::remove_file(&path).map_err(|error| files::Error::writing(&path, &error))?;
    }
    gate.write(&record_path, Kind::Export, record_text(written.iter().chain(kept)).as_bytes())?;
    Ok(stale.into_iter().map(|file| file.name.clone()).collect())
}

/// The chip that a file is named for, if it is an IPS or BPS patch.
fn patched_chip(name: &str) -> Option<&str> {
    name.strip_suffix(".ips").or(name.strip_suffix(".bps"))
}

fn ending(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, ending)| ending)
}

/// Whether a file called `other` could be read as a part of one set with any of these `names`.
fn goes_with(other: &str, names: &[&str]) -> bool {
    let has = |set: &Set, name: &str| set.chips.iter().any(|chip| chip.name == name);
    let mut sets = catalog::built_in_sets().iter().filter(|set| has(set, other));
    sets.any(|set| names.iter().any(|name| has(set, name)))
}

/// One line of the record.
struct Written {
    name: String,
    sha256: String,
}

impl Written {
    fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), sha256: hex::encode(Sha256::digest(bytes)) }
    }

    /// Whether `folder` has this file, unchanged. A link is never an export's.
    fn is_in(&self, folder: &Path) -> bool {
        let path = folder.join(&self.name);
        let is_same = |bytes: Vec<u8>| Self::new(&self.name, &bytes).sha256 == self.sha256;
        is_plain_name(&self.name)
            && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
            && Files::DISK.read(&path, DUMP_LIMIT).is_ok_and(is_same)
    }
}

fn parse_record(text: &str) -> Vec<Written> {
    let written = |name: &str, sha256: &str| Written { name: name.into(), sha256: sha256.into() };
    match text.strip_prefix(RECORD_HEADING) {
        Some(lines) => {
            let pairs = lines.lines().filter_map(|line| line.rsplit_once(' '));
            pairs.map(|(name, sha256)| written(name, sha256)).collect()
        }
        None => {
            // Version 1 follows the order of one of three sets, and its length tells which.
            let hashes = Vec::from_iter(text.lines());
            let mut sets = ["pacman", "mspacman", "mspacmab"].map(built_in).into_iter();
            let set = sets.find(|set| set.chips.len() == hashes.len());
            let chips = set.iter().flat_map(|set| &set.chips);
            chips.zip(hashes).map(|(chip, sha256)| written(&chip.name, sha256)).collect()
        }
    }
}

fn record_text<'a>(files: impl Iterator<Item = &'a Written>) -> String {
    let lines = files.map(|file| format!("{} {}\n", file.name, file.sha256));
    format!("{RECORD_HEADING}\n{}", String::from_iter(lines))
}

fn kind_of(name: &str, contents: Contents) -> Kind {
    match contents {
        Contents::Art if name.ends_with(".png") => Kind::Picture,
        Contents::Chips | Contents::Repairs | Contents::Art => Kind::Export,
        Contents::Patch => Kind::Patch,
    }
}

/// Whether `name` is that of a file in the folder itself, and not a hidden one.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':', '\n'])
}
