//! Files that the user has dropped or chosen: a program to run, or a state, a replay or a patch for this one.

use pacboard_files::{decode_text, shown};
use pacboard_launch::{Loader, Loose, LooseFiles, Options};
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;
use crate::moments::with_replay;

/// Files from the user.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dropped {
    files: LooseFiles,
    chosen: Option<Options>,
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

    /// Whether these are a program to run, and not something for the one that is running.
    #[wasm_bindgen(js_name = isProgram)]
    pub fn is_program(&self) -> bool {
        matches!(self.files.purpose(), Loose::Program)
    }

    /// The name of each program or set, if there are several and the user has to choose.
    pub fn choices(&self) -> Vec<String> {
        let choices = if self.is_program() { self.alternatives() } else { Vec::new() };
        choices.into_iter().map(|(name, _)| name).collect()
    }

    /// Takes the one of the [`choices`](Self::choices) that has this index.
    pub fn choose(&mut self, index: usize) {
        self.chosen = self.alternatives().into_iter().nth(index).map(|(_, options)| options);
    }
}

impl Dropped {
    pub(crate) fn options(&self) -> Options {
        self.chosen.clone().unwrap_or_else(|| self.files.options())
    }

    fn alternatives(&self) -> Vec<(String, Options)> {
        let options = self.options();
        let loaded = Loader::new(&options.chips).and_then(|it| it.load(options.roms.as_deref()));
        loaded.err().map(|error| options.choices(&error)).unwrap_or_default()
    }
}

#[wasm_bindgen]
impl Emulator {
    /// Runs or patches a program, loads a state, plays a replay or teaches a pattern. If that fails, the game
    /// carries on.
    pub fn open(&mut self, dropped: &Dropped) -> Result<(), JsError> {
        match dropped.files.purpose() {
            Loose::State(path, bytes) => self.player.open_state(&shown(path), bytes)?,
            Loose::Inputs(path, bytes) => {
                let mut options =
                    with_replay(self.player.own_launch().options().clone(), path, bytes);
                options.follow =
                    decode_text(bytes).lines().any(|line| line.starts_with("#! pattern"));
                self.player.visit(options)?;
            }
            Loose::Patch => {
                self.player.load(dropped.files.as_patch_for(self.player.own_launch().options()))?;
            }
            Loose::Program => self.player.load(dropped.options())?,
        }
        Ok(())
    }
}
