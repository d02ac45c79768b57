//! Where files are read from: the disk, or named bytes that a host has handed over.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::walk::{self, Found};
use crate::{Cause, Error, Format, HEAD_SIZE, decode_text};

/// An open file.
pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

/// Where paths are looked up. The default is the disk. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Files {
    memory: Option<Arc<Memory>>,
}

#[derive(Clone, Default)]
struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl Files {
    /// The files on disk.
    pub const DISK: Self = Self { memory: None };

    /// Only these files, and no disk. A name such as `set/pacman.6e` makes `set` a folder.
    pub fn in_memory(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (without_dots(&path), bytes.into()));
        Self { memory: Some(Arc::new(Memory(files.collect()))) }
    }

    /// The files that are in memory, and this one too. There is no disk.
    #[must_use]
    pub fn with_file(&self, path: PathBuf, bytes: Vec<u8>) -> Self {
        let mut memory = self.memory.as_deref().cloned().unwrap_or_default();
        memory.0.insert(without_dots(&path), bytes.into());
        Self { memory: Some(Arc::new(memory)) }
    }

    /// The files that are in memory, but for those in `folder`. There is no disk.
    #[must_use]
    pub fn without_folder(&self, folder: &Path) -> Self {
        let mut memory = self.memory.as_deref().cloned().unwrap_or_default();
        memory.0.retain(|path, _| !path.starts_with(folder));
        Self { memory: Some(Arc::new(memory)) }
    }

    /// Whether these are the files on disk, which can be overwritten and rebuilt.
    pub fn is_disk(&self) -> bool {
        self.memory.is_none()
    }

    /// Opens a file.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Stream>, Error> {
        let Some(memory) = &self.memory else {
            let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
            return Ok(Box::new(BufReader::new(file)));
        };
        let (_, bytes) = memory.file(path).ok_or_else(|| Error::reading(path, Cause::NotFound))?;
        Ok(Box::new(Cursor::new(bytes.clone())))
    }

    /// Reads a whole file, and gives up as soon as it is over `limit` bytes.
    pub fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        match self.open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes) {
            Ok(size) if size > limit => Err(Error::reading(path, Cause::TooLarge(limit))),
            Ok(_) => Ok(bytes),
            Err(error) => Err(Error::reading(path, &error)),
        }
    }

    /// Reads a text file of at most `limit` bytes, through [`decode_text`].
    pub fn read_text(&self, path: &Path, limit: usize) -> Result<String, Error> {
        let bytes = self.read(path, limit)?;
        match Format::of(path, &bytes[..bytes.len().min(HEAD_SIZE)]) {
            found if found.is_signed() => {
                Err(Error::reading(path, Cause::OtherFormat(found, "text")))
            }
            _ => Ok(decode_text(&bytes)),
        }
    }

    /// Reads a saved state of at most `limit` bytes. A damaged one is for its reader to refuse.
    pub fn read_state(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        let bytes = self.read(path, limit)?;
        match Format::of(path, &bytes) {
            Format::State | Format::Raw | Format::Text => Ok(bytes),
            found => Err(Error::reading(path, Cause::OtherFormat(found, "a pacboard state"))),
        }
    }

    /// Enough of a file's start to tell its [`Format`].
    pub fn head(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let mut head = Vec::new();
        let read = self.open(path)?.take(HEAD_SIZE as u64).read_to_end(&mut head);
        read.map(|_| head).map_err(|error| Error::reading(path, &error))
    }

    /// A file's length in bytes.
    pub fn size(&self, path: &Path) -> Result<u64, Error> {
        let size = match &self.memory {
            Some(memory) => memory.file(path).map(|(_, it)| it.len() as u64).ok_or(Cause::NotFound),
            None => path.metadata().map(|it| it.len()).map_err(|error| (&error).into()),
        };
        size.map_err(|cause| Error::reading(path, cause))
    }

    /// Whether it is an ordinary file.
    pub fn is_file(&self, path: &Path) -> bool {
        self.memory.as_ref().map_or_else(|| path.is_file(), |it| it.file(path).is_some())
    }

    /// Whether it is a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.memory.as_ref().map_or_else(|| path.is_dir(), |it| it.below(path).next().is_some())
    }

    /// The one spelling that every name of a file or folder leads to, if it exists.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let Some(memory) = &self.memory else { return path.canonicalize().ok() };
        let file = memory.file(path).map(|(own, _)| own.clone());
        file.or_else(|| self.is_folder(path).then(|| without_dots(path)))
    }

    /// The files and folders in `folder` itself, in order of name. None, if it cannot be read.
    pub fn entries(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let Some(memory) = &self.memory else {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            return entries.map(|entry| folder.join(entry.file_name())).collect();
        };
        memory.below(folder).filter_map(|rest| Some(folder.join(rest.iter().next()?))).collect()
    }

    /// Everything below `root`, in order of name. On disk, it follows links and goes down
    /// `depth_limit` folders.
    pub fn walk<'a>(
        &'a self,
        root: &'a Path,
        depth_limit: usize,
    ) -> Result<Box<dyn Iterator<Item = Found> + 'a>, Error> {
        let Some(memory) = &self.memory else {
            return Ok(Box::new(walk::on_disk(root, depth_limit)?));
        };
        Ok(Box::new(memory.below(root).map(|rest| {
            let is_hidden = rest.ancestors().any(walk::is_hidden);
            if is_hidden { Found::Hidden(root.join(rest)) } else { Found::File(root.join(rest)) }
        })))
    }
}

impl Memory {
    /// The files may have come from a disk that ignores letter case.
    fn file(&self, path: &Path) -> Option<(&PathBuf, &Arc<[u8]>)> {
        let path = without_dots(path);
        let is_like = |(own, _): &(&PathBuf, _)| own.as_os_str().eq_ignore_ascii_case(&path);
        self.0.get_key_value(&path).or_else(|| self.0.iter().find(is_like))
    }

    /// The path of each file below `folder`, from there.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        let folder = without_dots(folder);
        let paths = self.0.keys().filter_map(move |path| path.strip_prefix(&folder).ok());
        paths.filter(|rest| !rest.as_os_str().is_empty())
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.memory {
            Some(memory) => f.debug_list().entries(memory.0.keys()).finish(),
            None => f.write_str("the disk"),
        }
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_and_memory_give_the_same_answers() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let names = ["a", "set/.hidden", "set/b", "set/deep/c"];
        fs::create_dir_all(path("set/deep")).unwrap();
        names.iter().for_each(|name| fs::write(path(name), name).unwrap());

        let memory = Files::in_memory(names.map(|name| (path(name), name.into())));
        for files in [Files::DISK, memory] {
            assert_eq!(files.read(&path("set/deep/../b"), 5).unwrap(), b"set/b");
            assert!(matches!(files.read(&path("set/b"), 4).unwrap_err().cause, Cause::TooLarge(4)));
            assert!(matches!(files.size(&path("b")).unwrap_err().cause, Cause::NotFound));
            assert!(files.is_folder(&path("set")) && !files.is_file(&path("set")));
            assert!(files.is_file(&path("a")) && !files.is_folder(&path("a")));
            assert_eq!(files.entries(folder.path()), ["a", "set"].map(path).into());

            let set = path("set");
            let found = files.walk(&set, 9).unwrap().filter(|it| matches!(it, Found::File(_)));
            assert!(found.eq(["set/b", "set/deep/c"].map(path).map(Found::File)));
        }
    }
}
