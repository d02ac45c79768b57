//! Files that come with no options, as when they are dropped on a page. Their names and first bytes
//! have to say what each is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_files::has_ending;
use pacboard_symbols::Finder;

use crate::{Files, Options};

/// What several loose files are called together.
const FOLDER: &str = "your files";
const PROGRAM_ENDINGS: [&str; 5] = ["ihx", "hex", "bin", "rom", "com"];
const SOURCE_ENDINGS: [&str; 6] = ["asm", "s", "z80", "inc", "c", "h"];

/// What a program among loose files is called, unless it is only some chips with no folder.
pub(crate) fn own_name(path: &Path) -> Option<&Path> {
    (path != FOLDER).then(|| path.strip_prefix(FOLDER).unwrap_or(path))
}

/// Files that came together.
#[derive(Default)]
pub struct LooseFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl LooseFiles {
    /// Adds a file. Its `path` starts with the folder that it came in, if any.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    /// The only file, if it starts with `start` or has one of the `endings`.
    pub fn alone(&self, start: &[u8], endings: &[&str]) -> Option<(&PathBuf, &Vec<u8>)> {
        let only = self.files.first_key_value().filter(|_| self.files.len() == 1);
        only.filter(|(path, bytes)| bytes.starts_with(start) || has_ending(path, endings))
    }

    /// The path that a command line would name, and the files, each at or below their folder.
    fn gathered(&self) -> (PathBuf, BTreeMap<PathBuf, Vec<u8>>) {
        let first = self.files.keys().next().and_then(|path| path.iter().next());
        let top = first.filter(|top| self.files.keys().all(|path| path.starts_with(top)));
        match top {
            Some(top) => (top.into(), self.files.clone()),
            None => {
                let files = self.files.iter();
                let moved =
                    files.map(|(path, bytes)| (Path::new(FOLDER).join(path), bytes.clone()));
                (FOLDER.into(), moved.collect())
            }
        }
    }

    /// The options that run these files.
    pub fn options(&self) -> Options {
        let (top, files) = self.gathered();
        let store =
            Finder::new(Files::in_memory(files.keys().map(|path| (path.clone(), Vec::new()))));
        let symbols =
            if files.contains_key(&top) { vec![] } else { store.symbol_files_beside(&top) };
        let is_chips =
            |path: &&PathBuf| !symbols.contains(path) && !has_ending(path, &SOURCE_ENDINGS);
        let rest = Vec::from_iter(files.keys().filter(is_chips));
        let has_symbols = |path: &Path| !store.symbol_files_beside(path).is_empty();
        let built = PROGRAM_ENDINGS.iter().find_map(|ending| {
            rest.iter().find(|path| has_ending(path, &[ending]) && has_symbols(path))
        });

        let mut options = Options::default();
        options.roms = Some(match (built, &rest[..]) {
            (Some(&program), _) => program.clone(),
            (None, &[only]) => {
                if !has_symbols(only) {
                    options.chips.symbols = symbols;
                }
                only.clone()
            }
            _ => top,
        });
        options.chips.files = Files::in_memory(files);
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loose(paths: &[&str]) -> LooseFiles {
        let mut loose = LooseFiles::default();
        for path in paths {
            loose.add(path, vec![0]);
        }
        loose
    }

    #[test]
    fn the_path_is_the_one_that_a_command_line_would_name() {
        let cases: [(&[&str], &str); 7] = [
            (&["pacman.zip"], "pacman.zip"),
            (&["set/pacman.6e", "set/pacman.6f"], "set"),
            (&["pacman.6e", "pacman.6f", "82s123.bin", "maze.sym"], "your files"),
            (&["a/pacman.6e", "b/pacman.6f"], "your files"),
            (&["GAME.BIN", "game.sym", "game.asm"], "your files/GAME.BIN"),
            (&["out/game.ihx", "out/game.noi", "out/game.rel", "out/Makefile"], "out/game.ihx"),
            (&["game.bin", "names.sym"], "your files/game.bin"),
        ];
        for (paths, expected) in cases {
            assert_eq!(loose(paths).options().roms, Some(expected.into()), "{paths:?}");
        }
    }

    #[test]
    fn symbols_with_another_name_are_asked_for() {
        let symbols = loose(&["game.bin", "names.sym"]).options().chips.symbols;
        assert_eq!(symbols, [Path::new("your files/names.sym")]);
    }
}
