//! Finding sets by name, in the folders of the ROM path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_builtin::Program as Builtin;
use pacboard_files::{Files, has_ending};
use pacboard_roms::Catalog;

/// Something that can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The set's short name, such as `pacman`.
    pub name: String,
    /// Its full name.
    pub title: String,
    /// What to give [`Options::roms`](crate::Options::roms).
    pub path: PathBuf,
}

/// The built-in programs, and then each archive or folder that has the name of a set that runs.
pub fn games(rom_path: &[PathBuf]) -> Vec<Game> {
    let builtins = Builtin::ALL.iter().map(|&builtin| Game {
        name: builtin.name().into(),
        title: builtin_title(builtin).into(),
        path: format!("builtin:{}", builtin.name()).into(),
    });
    let catalog = Catalog::default();
    let mut sets = BTreeMap::new();
    for (name, path) in rom_path.iter().flat_map(|folder| entries(folder)) {
        if let Some(title) = catalog.runnable_title(&name) {
            sets.entry(name.clone()).or_insert(Game { title: title.into(), name, path });
        }
    }
    builtins.chain(sets.into_values()).collect()
}

pub(crate) fn builtin_title(builtin: Builtin) -> &'static str {
    if builtin == Builtin::Maze { "Tidepool" } else { "Test card" }
}

/// The first `NAME.zip`, `NAME.7z` or folder `NAME` on the ROM path, in any letter case.
pub(crate) fn find(name: &Path, rom_path: &[PathBuf]) -> Option<PathBuf> {
    let wanted = name.to_str()?.to_lowercase();
    let mut entries = rom_path.iter().flat_map(|folder| entries(folder));
    entries.find(|(name, _)| *name == wanted).map(|(_, path)| path)
}

/// The archives and folders in `folder`, each with its name in small letters.
fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    Files::DISK.entries(folder).into_iter().filter_map(|path| {
        let is_archive = has_ending(&path, &["zip", "7z"]) && path.is_file();
        let name =
            if is_archive { path.file_stem() } else { path.file_name().filter(|_| path.is_dir()) };
        Some((name?.to_str()?.to_lowercase(), path))
    })
}
