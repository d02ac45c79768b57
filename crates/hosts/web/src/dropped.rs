//! Files that the user has dropped or chosen: a program to run, or a state or a replay for this one.

use std::path::PathBuf;

use pacboard_files::{decode_text, shown};
use pacboard_launch::LooseFiles;
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;
use crate::moments::with_replay;

/// Files from the user.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dropped {
    pub(crate) files: LooseFiles,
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
        self.files.add(path, bytes);
    }

    /// Whether these are a program to run, and not a state or a replay for the one that is running.
    #[wasm_bindgen(js_name = isProgram)]
    pub fn is_program(&self) -> bool {
        self.state().is_none() && self.replay().is_none()
    }
}

impl Dropped {
    fn state(&self) -> Option<(&PathBuf, &Vec<u8>)> {
        self.files.alone(b"pacboard state\n", &["state"])
    }

    fn replay(&self) -> Option<(&PathBuf, &Vec<u8>)> {
        self.files.alone(b"# A pacboard replay", &["inputs", "replay", "txt"])
    }
}

#[wasm_bindgen]
impl Emulator {
    /// Runs a program, loads a state, plays a replay or teaches a pattern. If that fails, the game
    /// carries on.
    pub fn open(&mut self, dropped: &Dropped) -> Result<(), JsError> {
        if let Some((path, bytes)) = dropped.state() {
            Ok(self.player.open_state(&shown(path), bytes)?)
        } else if let Some((path, bytes)) = dropped.replay() {
            let mut options = with_replay(self.player.own_launch().options().clone(), path, bytes);
            options.follow = decode_text(bytes).lines().any(|line| line.starts_with("#! pattern"));
            Ok(self.player.visit(options)?)
        } else {
            Ok(self.player.load(dropped.files.options())?)
        }
    }
}
