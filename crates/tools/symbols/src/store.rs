//! Where symbol files and source files come from: the disk, or named bytes.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use pacboard_files as files;

const FILE_LIMIT: usize = 16 << 20;

/// The endings of symbol files. Those with source lines come first, then the linkers' own.
const SYMBOL_ENDINGS: [&str; 13] = [
    "sld",
    "sld.txt",
    "cdb",
    "debug.txt",
    "dbg",
    "debug",
    "noi",
    "map",
    "lst",
    "sym",
    "lbl",
    "nm",
    "symbols",
];

/// Files to read symbols from.
///
/// It lists each folder only once. So use one store for many programs, and a new one when the
/// files may have changed.
#[derive(Debug)]
pub struct FileStore {
    /// The files, unless they are on disk.
    in_memory: Option<BTreeMap<PathBuf, Vec<u8>>>,
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

/// The files of one folder that matter here.
#[derive(Debug, Default)]
struct Listing {
    /// Symbol files, the best first.
    symbol_files: Vec<PathBuf>,
    /// The same files, by their names without the ending, in lower case.
    symbol_files_by_stem: HashMap<String, Vec<PathBuf>>,
    /// The names of assembly sources, by their names without the ending.
    sources: HashMap<String, String>,
}

impl FileStore {
    /// The files on disk.
    pub fn disk() -> Self {
        Self { in_memory: None, listings: Mutex::default() }
    }

    /// Only these files, each a name and its bytes. A name may have folders in it.
    pub fn memory(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (without_dots(&path), bytes));
        Self { in_memory: Some(files.collect()), listings: Mutex::default() }
    }

    /// The symbol files that have a program's name, or all those in it if it is a folder.
    pub fn symbol_files_beside(&self, program: &Path) -> Vec<PathBuf> {
        let mut found = if self.is_folder(program) {
            self.listing(program).symbol_files.clone()
        } else {
            let stem = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let listing = self.listing(folder_of(program));
            listing.symbol_files_by_stem.get(&stem).cloned().unwrap_or_default()
        };
        found.retain(|path| self.is_file(path));
        found
    }

    /// The name of the assembly source that has `file`'s name, or else of the only one beside it.
    pub(crate) fn main_source_beside(&self, file: &Path) -> Option<String> {
        let name = file.file_name()?.to_string_lossy();
        let stem = split_ending(&name).map_or(name.split('.').next()?, |(_, stem)| stem);
        let sources = &self.listing(folder_of(file)).sources;
        let only = sources.values().next().filter(|_| sources.len() == 1);
        sources.get(stem).or(only).cloned()
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String, files::Error> {
        let Some(in_memory) = &self.in_memory else { return files::read_text(path, FILE_LIMIT) };
        let bytes = match in_memory.get(&without_dots(path)) {
            Some(bytes) => files::read_from(bytes.as_slice(), FILE_LIMIT),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        Ok(files::decode_text(&bytes.map_err(|error| files::Error::reading(path, &error))?))
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        match &self.in_memory {
            Some(in_memory) => in_memory.contains_key(&without_dots(path)),
            None => path.is_file(),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        match self.in_memory {
            Some(_) => !self.is_file(path) && !self.paths_in(path).is_empty(),
            None => path.is_dir(),
        }
    }

    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        match &self.in_memory {
            Some(in_memory) => {
                let folder = without_dots(folder);
                in_memory.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect()
            }
            None => {
                let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
                entries.map(|entry| entry.path()).collect()
            }
        }
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.into());
        listing.or_insert_with(|| Arc::new(Listing::new(self.paths_in(folder)))).clone()
    }
}

impl Listing {
    fn new(mut paths: Vec<PathBuf>) -> Self {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        paths.sort_by_cached_key(|path| {
            (split_ending(&name_of(path)).map(|(rank, _)| rank), path.clone())
        });
        let mut listing = Self::default();
        for path in paths {
            let name = name_of(&path);
            if let Some((_, stem)) = split_ending(&name) {
                let same_stem = listing.symbol_files_by_stem.entry(stem.to_lowercase());
                same_stem.or_default().push(path.clone());
                listing.symbol_files.push(path);
            } else if let Some((stem, ending)) = name.rsplit_once('.')
                && ["asm", "z80"].contains(&ending.to_lowercase().as_str())
            {
                listing.sources.entry(stem.into()).or_insert(name.clone());
            }
        }
        listing
    }
}

/// If `name` is a symbol file's: the place of its ending in [`SYMBOL_ENDINGS`], and the rest.
fn split_ending(name: &str) -> Option<(usize, &str)> {
    let lower_case = name.to_ascii_lowercase();
    SYMBOL_ENDINGS.iter().enumerate().find_map(|(rank, ending)| {
        let stem = lower_case.strip_suffix(ending)?.strip_suffix('.')?;
        Some((rank, &name[..stem.len()]))
    })
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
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
