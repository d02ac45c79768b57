//! Finds the symbol files and source files that go with a program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use pacboard_files::{Files, has_ending};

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

/// Looks for symbol files. The default looks on disk.
///
/// It lists each folder only once. So use one finder for many programs, and a new one when the
/// files may have changed.
#[derive(Debug, Default)]
pub struct Finder {
    pub(crate) files: Files,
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

impl Finder {
    /// Looks among `files`.
    pub fn new(files: Files) -> Self {
        Self { files, listings: Mutex::default() }
    }

    /// The symbol files that have a program's name, or all those in it if it is a folder.
    pub fn symbol_files_beside(&self, program: &Path) -> Vec<PathBuf> {
        let mut found = if self.files.is_folder(program) {
            self.listing(program).symbol_files.clone()
        } else {
            let stem = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let listing = self.listing(folder_of(program));
            listing.symbol_files_by_stem.get(&stem).cloned().unwrap_or_default()
        };
        found.retain(|path| self.files.is_file(path));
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

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.into());
        listing
            .or_insert_with(|| {
                Arc::new(Listing::new(self.files.entries(folder).into_iter().collect()))
            })
            .clone()
    }
}

impl Listing {
    fn new(mut paths: Vec<PathBuf>) -> Self {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        paths.sort_by_cached_key(|path| split_ending(&name_of(path)).map(|(rank, _)| rank));
        let mut listing = Self::default();
        for path in paths {
            let name = name_of(&path);
            if let Some((_, stem)) = split_ending(&name) {
                let same_stem = listing.symbol_files_by_stem.entry(stem.to_lowercase());
                same_stem.or_default().push(path.clone());
                listing.symbol_files.push(path);
            } else if let Some((stem, _)) = name.rsplit_once('.')
                && has_ending(&path, &["asm", "z80"])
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
    file.parent().unwrap_or(file)
}
