//! Files that the user has dropped or chosen. They come with no options, so their names and first
//! bytes have to say what each is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_files::{decode_text, shown};
use pacboard_launch::{Files, Options};
use pacboard_symbols::FileStore;
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;
use crate::for_page;
use crate::moments::with_replay;

/// What several loose files are called together.
const FOLDER: &str = "your files";
const PROGRAM_ENDINGS: [&str; 5] = ["ihx", "hex", "bin", "rom", "com"];
const SOURCE_ENDINGS: [&str; 6] = ["asm", "s", "z80", "inc", "c", "h"];

/// Files from the user.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dropped {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

#[wasm_bindgen]
impl Dropped {
    /// No files yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. Its `path` starts with the folder that was dropped, if it was in one.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    /// Whether these are a program to run, and not a state or a replay for the one that is running.
    #[wasm_bindgen(js_name = isProgram)]
    pub fn is_program(&self) -> bool {
        self.state().is_none() && self.replay().is_none()
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

impl Dropped {
    /// The only file, if it starts with `start` or has one of the `endings`.
    fn alone(&self, start: &[u8], endings: &[&str]) -> Option<(&PathBuf, &Vec<u8>)> {
        let only = self.files.first_key_value().filter(|_| self.files.len() == 1);
        only.filter(|(path, bytes)| bytes.starts_with(start) || has_ending(path, endings))
    }

    fn state(&self) -> Option<(&PathBuf, &Vec<u8>)> {
        self.alone(b"pacboard state\n", &["state"])
    }

    fn replay(&self) -> Option<(&PathBuf, &Vec<u8>)> {
        self.alone(b"# A pacboard replay", &["inputs", "replay", "txt"])
    }

    /// The path that a command line would name, and the files, each at or below their folder.
    pub(crate) fn gathered(&self) -> (PathBuf, BTreeMap<PathBuf, Vec<u8>>) {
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
    pub(crate) fn options(&self) -> Options {
        let (top, files) = self.gathered();
        let store = FileStore::memory(files.keys().map(|path| (path.clone(), Vec::new())));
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

#[wasm_bindgen]
impl Emulator {
    /// Runs a program, loads a state, plays a replay or teaches a pattern. If that fails, the game
    /// carries on.
    pub fn open(&mut self, dropped: &Dropped) -> Result<(), JsError> {
        if let Some((path, bytes)) = dropped.state() {
            self.player.open_state(&shown(path), bytes).map_err(for_page)
        } else if let Some((path, bytes)) = dropped.replay() {
            let mut options = with_replay(self.options(), path, bytes);
            options.follow = decode_text(bytes).lines().any(|line| line.starts_with("#! pattern"));
            self.player.load(options).map_err(for_page)
        } else {
            self.player.load(dropped.options()).map_err(for_page)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dropped(paths: &[&str]) -> Dropped {
        let mut dropped = Dropped::new();
        for path in paths {
            dropped.add(path, vec![0]);
        }
        dropped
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
            assert_eq!(dropped(paths).options().roms, Some(expected.into()), "{paths:?}");
        }
    }

    #[test]
    fn symbols_with_another_name_are_asked_for() {
        let symbols = dropped(&["game.bin", "names.sym"]).options().chips.symbols;
        assert_eq!(symbols, [Path::new("your files/names.sym")]);
    }
}
