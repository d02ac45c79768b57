//! Writing a file so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;

/// A file that takes its name only when it is complete. Dropping it leaves no trace.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    file: File,
    /// The draft and the file that it will replace. A device or pipe is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file beside `path`, or beside its target if it is a link.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path).map_err(|error| Error::writing(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { path: path.into(), file: File::create(path)?, draft: None });
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder =
            target.parent().filter(|folder| folder != &Path::new("")).unwrap_or(".".as_ref());
        // `make_in` rather than `tempfile_in`, which would hide the file from other users.
        let draft =
            tempfile::Builder::new().prefix(".pacboard-").make_in(folder, |p| File::create_new(p));
        let (file, draft) = draft.map_err(|error| io::Error::from(error.kind()))?.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { path: path.into(), file, draft: Some((draft, target)) })
    }

    /// Another handle to the open file, for a writer that wants to own one.
    pub fn handle(&self) -> Result<File, Error> {
        self.file.try_clone().map_err(|error| self.error(&error))
    }

    /// Where the file is until it is committed, for a program that writes it for us.
    pub fn draft_path(&self) -> &Path {
        self.draft.as_ref().map_or(&self.path, |(draft, _)| draft)
    }

    /// Says that `error` happened while writing this file.
    pub fn error(&self, error: &io::Error) -> Error {
        Error::writing(&self.path, error)
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<(), Error> {
        let Some((draft, target)) = self.draft else { return Ok(()) };
        // Only data that replaces something is worth waiting for the disk.
        let synced = if target.exists() { self.file.sync_all() } else { Ok(()) };
        synced
            .and_then(|()| draft.persist(target).map_err(|error| error.error))
            .map_err(|error| Error::writing(&self.path, &error))
    }

    /// Writes `bytes` and gives the file its name.
    pub fn finish(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|error| self.error(&error))?;
        self.commit()
    }
}

/// Writes a whole file atomically.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    AtomicFile::create(path)?.finish(bytes)
}

/// Writes rows of `width` pixels, three bytes each, as a PNG.
pub fn write_png(path: &Path, width: usize, rgb: &[u8]) -> Result<(), Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (rgb.len() / 3 / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::NoFilter);
    let encoded = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgb));
    encoded.map_err(|error| Error::writing(path, &error.into()))?;
    write(path, &bytes)
}

/// Creates a folder and any above it.
pub fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|error| Error::writing(path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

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
