//! Writing a file so that a crash or a full disk leaves the old one whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

use crate::target::Target;
use crate::{Cause, Error};

const DRAFT_PREFIX: &str = ".pacboard-draft-";

/// A file that takes its name only when it is complete. Dropping it leaves no trace.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    file: File,
    draft: Draft,
}

/// Where the bytes are until they are complete.
#[derive(Debug)]
enum Draft {
    /// A stream is written directly.
    None,
    /// In a hidden file beside the target.
    Named { name: TempPath, target: PathBuf },
    /// In a file with no name, which the system removes however the process ends.
    Unnamed { target: PathBuf },
}

impl AtomicFile {
    /// Starts a file beside `path`, or beside its target if it is a link.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path, |target| {
            let (file, name) = named_draft(&target)?;
            Ok((file, Draft::Named { name, target }))
        })
    }

    /// Like [`create`](Self::create), for a file that stays open while a run goes on.
    pub(crate) fn create_unnamed(path: &Path) -> Result<Self, Error> {
        Self::open(path, |target| {
            let file = tempfile::tempfile_in(folder_of(&target)).map_err(|error| error.kind())?;
            Ok((file, Draft::Unnamed { target }))
        })
    }

    fn open(
        path: &Path,
        start_draft: impl FnOnce(PathBuf) -> io::Result<(File, Draft)>,
    ) -> Result<Self, Error> {
        let opened = Target::of(path).and_then(|target| match target {
            Target::File(target) => start_draft(target),
            stream => Ok((stream.open_stream()?, Draft::None)),
        });
        let (file, draft) = opened.map_err(|error| Error::writing(path, &error))?;
        Ok(Self { path: path.into(), file, draft })
    }

    /// Another handle to the open file, for a writer that wants to own one.
    pub fn handle(&self) -> Result<File, Error> {
        self.file.try_clone().map_err(|error| self.error(&error))
    }

    /// Says that `error` happened while writing this file.
    pub fn error(&self, error: &io::Error) -> Error {
        Error::writing(&self.path, error)
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<(), Error> {
        let Self { path, mut file, draft } = self;
        let committed = match draft {
            Draft::None => Ok(()),
            Draft::Named { name, target } => replace(&target, &file, name),
            Draft::Unnamed { target } => named_draft(&target).and_then(|(mut copy, name)| {
                file.rewind()?;
                io::copy(&mut file, &mut copy)?;
                replace(&target, &copy, name)
            }),
        };
        committed.map_err(|error| Error::writing(&path, &error))
    }

    /// Writes `bytes` and gives the file its name.
    pub fn finish(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|error| self.error(&error))?;
        self.commit()
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// A hidden file beside `target`, with the permissions that `target` has.
fn named_draft(target: &Path) -> io::Result<(File, TempPath)> {
    clear_dead_drafts(folder_of(target));
    // `make_in` rather than `tempfile_in`, which would hide the file from other users.
    let folder = folder_of(target);
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create_locked);
    // Only the kind, as the full error would name the draft.
    let (file, name) = draft.map_err(|error| error.kind())?.into_parts();
    if let Ok(old) = fs::metadata(target) {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, name))
}

/// The lock shows that a draft's writer is alive. Where there are no locks, no draft is cleared.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    _ = file.lock();
    // Another process may have cleared it before it was locked. This error brings another name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

/// Removes the drafts of processes that were killed. A folder can be large, so each is searched once.
fn clear_dead_drafts(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SEARCHED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn replace(target: &Path, draft: &File, name: TempPath) -> io::Result<()> {
    // Only data that replaces something is worth waiting for the disk.
    if target.exists() {
        draft.sync_all()?;
    }
    name.persist(target).map_err(|error| error.error)
}

/// Writes a whole file atomically. A path that the user chose goes through a
/// [`Gate`](crate::Gate) instead.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    AtomicFile::create(path)?.finish(bytes)
}

/// Rows of `width` pixels, three bytes each, as a PNG.
pub fn encode_png(width: usize, rgb: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (rgb.len() / 3 / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(rgb)?;
    Ok(bytes)
}

/// Creates a folder and any above it.
pub fn create_folder(path: &Path) -> Result<(), Error> {
    if crate::is_standard_output(path) {
        return Err(Error::writing(path, Cause::StandardOutput));
    }
    fs::create_dir_all(path).map_err(|error| Error::writing(path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_clears_the_drafts_whose_writers_are_dead() {
        let folder = tempfile::tempdir().unwrap();
        let names = [".pacboard-draft-dead00", ".pacboard-draft-alive0", ".pacboard-export"];
        let [dead, alive, record] = names.map(|name| folder.path().join(name));
        drop(create_locked(&dead).unwrap());
        let _writer = create_locked(&alive).unwrap();
        fs::write(&record, "").unwrap();
        write(&folder.path().join("chip"), b"new").unwrap();
        assert_eq!([dead, alive, record].map(|path| path.exists()), [false, true, true]);
    }

    #[test]
    fn an_unfinished_file_leaves_the_old_one_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        write(&path, b"old").unwrap();
        let draft = AtomicFile::create(&path).unwrap();
        draft.handle().unwrap().write_all(b"half of the new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        drop(draft);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
