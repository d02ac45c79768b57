//! Finding sets: by name in the folders of the ROM path, or by looking in a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_builtin::Program as Builtin;
use pacboard_files::{Files, PROGRAM_ENDINGS, has_ending};
use pacboard_roms::{Catalog, MANIFEST};

use crate::project::EPROM_SIZES;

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
    let mut catalog = Catalog::default();
    for folder in rom_path {
        // Most folders have none, and loading a set reports one that is damaged.
        let _ = catalog.add_manifest(&Files::DISK, &folder.join(MANIFEST));
    }
    let mut sets = BTreeMap::new();
    for (name, path) in rom_path.iter().flat_map(|folder| entries(folder)) {
        if let Some(title) = catalog.runnable_title(&name) {
            sets.entry(name.clone()).or_insert(Game { title: title.into(), name, path });
        }
    }
    builtins.chain(sets.into_values()).collect()
}

/// What a folder holds, for someone who is looking for their games.
#[derive(Default)]
pub struct Listing {
    /// The folders that are not hidden. At the top, these include any other drives.
    pub folders: Vec<PathBuf>,
    /// The archives and programs.
    pub files: Vec<PathBuf>,
    /// Whether some files have the size of a chip.
    pub has_chips: bool,
}

impl Listing {
    /// That of `folder`, in order of name whatever its letter case.
    pub fn of(folder: &Path) -> Self {
        let mut entries = Vec::from_iter(Files::DISK.entries(folder));
        entries.retain(|path| path.file_name().is_none_or(|it| it.as_encoded_bytes()[0] != b'.'));
        entries.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
        if cfg!(windows) && folder.parent().is_none() {
            let drives = ('A'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
            entries.splice(0..0, drives.filter(|drive| drive != folder));
        }
        let (folders, mut files): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| it.is_dir());
        let is_chip =
            |path: &&PathBuf| Files::DISK.size(path).is_ok_and(|it| EPROM_SIZES.contains(&it));
        let has_chips = files.iter().filter(is_chip).nth(1).is_some();
        files.retain(|it| has_ending(it, &["zip", "7z"]) || has_ending(it, &PROGRAM_ENDINGS));
        Self { folders, files, has_chips }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_manifest_adds_its_sets_to_the_games() {
        let folder = tempfile::tempdir().unwrap();
        let names = || Vec::from_iter(games(&[folder.path().into()]).into_iter().map(|it| it.name));
        std::fs::create_dir(folder.path().join("mine")).unwrap();
        assert_eq!(names(), ["maze", "testcard"]);
        let manifest = "set,file,size,crc32\nmine,game.6e,4096,3cd004af\n";
        std::fs::write(folder.path().join(MANIFEST), manifest).unwrap();
        assert_eq!(names(), ["maze", "testcard", "mine"]);
    }
}
