//! Going back to the edition of the built-in programs and artwork that a state or replay names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_builtin::Edition;
use pacboard_session::{Editions, Program};
use pacboard_symbols::Symbols;

use crate::{ChipOptions, Loaded, Loader};

/// Loads `roms` with each released edition in turn, until its hash is `sha256`.
pub(crate) fn load_with_hash(
    options: &ChipOptions,
    roms: Option<&Path>,
    sha256: &str,
) -> Option<(Loader, Loaded)> {
    let mut loader = Loader::new(options).ok()?;
    for edition in Edition::released() {
        loader.edition = edition;
        let loaded = loader.load(roms).ok()?;
        if hex::encode(loaded.program.sha256()) == sha256 {
            return Some((loader, loaded));
        }
    }
    None
}

/// What a session needs to do that by itself, when it is given a state.
pub(crate) struct ReleasedEditions {
    pub(crate) options: ChipOptions,
    pub(crate) roms: Option<PathBuf>,
}

impl Editions for ReleasedEditions {
    fn find(&self, sha256: &str) -> Option<(Program, Arc<Symbols>)> {
        let (loader, loaded) = load_with_hash(&self.options, self.roms.as_deref(), sha256)?;
        let symbols = loader.symbols(&loaded, true).ok()?;
        Some((loaded.program, symbols))
    }
}
