//! From a path to the patches that it stands for.

use std::path::{Path, PathBuf};

use pacboard_files::{Files, Format, Found, decode_text, has_ending, shown};

use super::{PatchProblem, bps, ips, list};
use crate::limits::DUMP_LIMIT;
use crate::{Error, unpack};

/// The most patches that one hack may have. No set has so many chips.
const PATCH_LIMIT: usize = 64;
const DEPTH_LIMIT: usize = 4;

/// An IPS or BPS file, and what is known of the chip that it is for.
pub(super) struct Patch {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// Its name or socket, if a list or the user has given that.
    pub(super) chip: Option<String>,
    pub(super) crc32: Option<u32>,
}

impl PatchProblem {
    /// This problem, with the file or folder at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error::Patch { path: shown(path), cause: self }
    }
}

/// The patches of `given`, which may be `CHIP=FILE`. The files that they came from join `read`.
pub(super) fn find(
    files: &Files,
    given: &Path,
    read: &mut Vec<PathBuf>,
) -> Result<Vec<Patch>, Error> {
    if files.real_path(given).is_none()
        && let Some((chip, path)) = given.to_str().and_then(|text| text.split_once('='))
    {
        read.push(path.into());
        return Ok(vec![Patch { chip: Some(chip.into()), ..one(files, path.as_ref())? }]);
    }
    if let Some(unpacked) = unpack(files, given)? {
        read.push(given.into());
        return in_folder(&unpacked, given, &mut Vec::new());
    }
    let patches = if files.is_folder(given) {
        in_folder(files, given, read)?
    } else if has_ending(given, &["dat"]) {
        listed(files, given, read)?
    } else {
        vec![one(files, given)?]
    };
    read.extend(patches.iter().map(|patch| patch.path.clone()));
    Ok(patches)
}

fn one(files: &Files, path: &Path) -> Result<Patch, Error> {
    let bytes = files.read(path, DUMP_LIMIT)?;
    if bytes.starts_with(ips::SIGNATURE) || bytes.starts_with(bps::SIGNATURE) {
        return Ok(Patch { path: path.into(), bytes, chip: None, crc32: None });
    }
    Err(match Format::of(path, &bytes) {
        Format::Patch(name) => PatchProblem::OtherFormat(name).at(path),
        _ => PatchProblem::NotAPatch.at(path),
    })
}

/// The BPS files come first. If there is a list, it says which IPS files belong.
fn in_folder(files: &Files, folder: &Path, read: &mut Vec<PathBuf>) -> Result<Vec<Patch>, Error> {
    let paths = files.walk(folder, DEPTH_LIMIT)?.filter_map(|found| match found {
        Found::File(path) if has_ending(&path, &["ips", "bps", "dat"]) => Some(path),
        _ => None,
    });
    let paths = Vec::from_iter(paths.take(PATCH_LIMIT + 1));
    if paths.len() > PATCH_LIMIT {
        return Err(PatchProblem::TooMany(PATCH_LIMIT).at(folder));
    }
    let ending_in = |ending| Vec::from_iter(paths.iter().filter(|it| has_ending(it, &[ending])));
    let each = |ending| ending_in(ending).into_iter().map(|path| one(files, path)).collect();
    let with_checksums: Result<Vec<_>, Error> = each("bps");
    let mut patches = with_checksums?;
    patches.extend(match ending_in("dat")[..] {
        _ if ending_in("ips").is_empty() => Vec::new(),
        [] => each("ips")?,
        [list] => listed(files, list, read)?,
        ref lists => {
            let names = lists.iter().map(|path| shown(path)).collect();
            return Err(PatchProblem::SeveralHacks(names).at(folder));
        }
    });
    if patches.is_empty() { Err(PatchProblem::NoPatches.at(folder)) } else { Ok(patches) }
}

fn listed(files: &Files, path: &Path, read: &mut Vec<PathBuf>) -> Result<Vec<Patch>, Error> {
    read.push(path.into());
    let entries = list::parse(&decode_text(&files.read(path, DUMP_LIMIT)?));
    let entries = entries.map_err(|problem| problem.at(path))?;
    match entries.len() {
        0 => return Err(PatchProblem::NoPatches.at(path)),
        1..=PATCH_LIMIT => {}
        _ => return Err(PatchProblem::TooMany(PATCH_LIMIT).at(path)),
    }
    let patch = |entry: list::Entry| {
        let patch = one(files, &locate(files, path, &entry.patch))?;
        Ok(Patch { chip: Some(entry.chip), crc32: entry.crc32, ..patch })
    };
    entries.into_iter().map(patch).collect()
}

/// The file that the list at `list` calls `name`. Lists are written for disks that ignore case.
fn locate(files: &Files, list: &Path, name: &str) -> PathBuf {
    let name = if has_ending(name, &["ips"]) { name.into() } else { format!("{name}.ips") };
    let mut path = list.parent().unwrap_or(list).to_owned();
    // A backslash makes it a path from the folder that holds all the sets' folders.
    if name.contains('\\') {
        path.push("..");
    }
    for part in name.split(['\\', '/']) {
        let is_it = |it: &PathBuf| it.file_name().is_some_and(|own| own.eq_ignore_ascii_case(part));
        let exact = path.join(part);
        path = match files.real_path(&exact) {
            Some(_) => exact,
            None => files.entries(&path).into_iter().find(is_it).unwrap_or(exact),
        };
    }
    path
}
