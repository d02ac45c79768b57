//! Finding the files in a folder and below it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, shown};

/// Something that [`Files::walk`](crate::Files::walk) came upon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// An ordinary file.
    File(PathBuf),
    /// A hidden file or folder, which is not looked into.
    Hidden(PathBuf),
    /// Something that could not be looked into.
    Skipped {
        /// Where it is.
        path: PathBuf,
        /// A sentence that names it and gives the cause.
        reason: String,
    },
}

pub(crate) fn on_disk(
    root: &Path,
    depth_limit: usize,
) -> Result<impl Iterator<Item = Found>, Error> {
    fs::read_dir(root).map_err(|error| Error::reading(root, &error))?;
    let walker = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name();
    let mut entries = walker.into_iter();
    let found = std::iter::from_fn(move || {
        let entry = match entries.next()? {
            Ok(entry) => entry,
            Err(error) => return Some(Some(unreadable(error.path().unwrap_or(root), &error))),
        };
        let is_folder = entry.file_type().is_dir();
        let is_hidden = is_hidden(entry.path());
        let is_too_deep = is_folder && entry.depth() >= depth_limit;
        if is_folder && (is_hidden || is_too_deep) {
            entries.skip_current_dir();
        }
        let is_file = entry.file_type().is_file();
        let path = entry.into_path();
        Some(if is_hidden {
            Some(Found::Hidden(path))
        } else if is_too_deep {
            let reason = format!("{} is over {depth_limit} folders deep", shown(&path));
            Some(Found::Skipped { path, reason })
        } else if is_folder {
            None
        } else if is_file {
            Some(Found::File(path))
        } else {
            let reason = format!("{} is a pipe or a device, and not a file", shown(&path));
            Some(Found::Skipped { path, reason })
        })
    });
    Ok(found.flatten())
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("__MACOSX")
}

fn unreadable(path: &Path, error: &walkdir::Error) -> Found {
    // Editors mark an open file with a hidden link that leads nowhere.
    if is_hidden(path) {
        return Found::Hidden(path.into());
    }
    let reason = match error.io_error() {
        Some(error) => Error::reading(path, error).to_string(),
        None => format!("{} is a link that loops back to its own folder", shown(path)),
    };
    Found::Skipped { path: path.into(), reason }
}
