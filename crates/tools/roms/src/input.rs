//! One file, which may be on disk or in memory.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_files::{self as files, shown};

/// An open [`Input`].
pub(crate) trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// The contents, if the file is in memory. Then `path` is only a name.
    bytes: Option<Arc<[u8]>>,
}

impl Input {
    pub(crate) fn on_disk(path: PathBuf) -> Self {
        Self { path, bytes: None }
    }

    pub(crate) fn in_memory(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { path, bytes: Some(bytes.into()) }
    }

    /// The path, fit for a message.
    pub(crate) fn shown(&self) -> String {
        shown(&self.path)
    }

    pub(crate) fn disk_path(&self) -> Option<&Path> {
        self.bytes.is_none().then_some(&self.path)
    }

    /// The length in bytes, or 0 if the file cannot be reached.
    pub(crate) fn size(&self) -> u64 {
        match &self.bytes {
            Some(bytes) => bytes.len() as u64,
            None => self.path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Stream>, files::Error> {
        Ok(match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => {
                let file = File::open(&self.path).map_err(|error| self.error(&error))?;
                Box::new(BufReader::new(file))
            }
        })
    }

    /// The whole file, which may have `limit` bytes at most.
    pub(crate) fn read(&self, limit: usize) -> Result<Vec<u8>, files::Error> {
        files::read_from(self.open()?, limit).map_err(|error| self.error(&error))
    }

    pub(crate) fn error(&self, error: &io::Error) -> files::Error {
        files::Error::reading(&self.path, error)
    }
}
