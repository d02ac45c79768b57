//! Files on disk, or files that a host has handed over as named bytes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_files::Error;
use pacboard_symbols::FileStore;

/// Where paths are looked up. The default is the disk.
#[derive(Clone, Default)]
pub struct Files {
    in_memory: Option<Arc<BTreeMap<PathBuf, Vec<u8>>>>,
}

impl Files {
    /// Only these files, and no disk. A name such as `set/pacman.6e` makes `set` a folder.
    pub fn in_memory(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self { in_memory: Some(Arc::new(files.into_iter().collect())) }
    }

    /// The files that are in memory, and this one too. There is no disk.
    #[must_use]
    pub fn with_file(&self, path: PathBuf, bytes: Vec<u8>) -> Self {
        let others = self.in_memory.as_deref().cloned().unwrap_or_default();
        Self::in_memory(others.into_iter().chain([(path, bytes)]))
    }

    pub(crate) fn is_disk(&self) -> bool {
        self.in_memory.is_none()
    }

    pub(crate) fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        let Some(files) = &self.in_memory else { return pacboard_files::read(path, limit) };
        let bytes = files.get(path).ok_or(io::ErrorKind::NotFound.into());
        let read = bytes.and_then(|bytes| pacboard_files::read_from(&bytes[..], limit));
        read.map_err(|error| Error::reading(path, &error))
    }

    /// The file in memory that is at `path`, or those below it, each named from there.
    pub(crate) fn at_or_below(&self, path: &Path) -> Vec<(String, Vec<u8>)> {
        let files = self.in_memory.iter().flat_map(|files| files.iter());
        let named = files.filter_map(|(own, bytes)| {
            let name = if own == path { own } else { own.strip_prefix(path).ok()? };
            Some((name.to_string_lossy().into_owned(), bytes.clone()))
        });
        named.collect()
    }

    pub(crate) fn symbol_store(&self) -> FileStore {
        match &self.in_memory {
            Some(files) => FileStore::memory(BTreeMap::clone(files)),
            None => FileStore::disk(),
        }
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.in_memory {
            Some(files) => f.debug_list().entries(files.keys()).finish(),
            None => f.write_str("the disk"),
        }
    }
}
