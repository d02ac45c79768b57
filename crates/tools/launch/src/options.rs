//! What to run, and how. Each option is the command-line option of the same name.

use std::path::{Path, PathBuf};

use pacboard_files::shown;
use pacboard_ghosts::Practice;
use pacboard_machine::Model;
use pacboard_session::{Allowance, Replay};

use crate::{Art, Error, Files};

/// Everything that decides how a run starts. The default is the built-in game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A folder, archive or program; `builtin:NAME`; or the name of a set on the ROM path.
    pub roms: Option<PathBuf>,
    /// Which chips to take from there, and what to call their addresses.
    pub chips: ChipOptions,
    /// How the board is set up.
    pub board: BoardOptions,
    /// An inputs file to play. It brings its own settings, where `board` gives none.
    pub inputs: Option<PathBuf>,
    /// The inputs file is a pattern, for the user to follow.
    pub follow: bool,
    /// A state to start from. Its settings win over `board`.
    pub load_state: Option<PathBuf>,
    /// Report what might not work on a real board.
    pub lint: bool,
    /// The lints that are not to be reported.
    pub allow: Vec<Allowance>,
    /// Note which lines of source run, for [`Session::lcov`](pacboard_session::Session::lcov).
    pub coverage: bool,
    /// Let [`Launch::poll`](crate::Launch::poll) load the program again when it is rebuilt.
    pub watch: bool,
    /// Leave out a built-in program's source lines, which only a debugger needs, to start sooner.
    pub without_source: bool,
}

impl Options {
    /// As an inputs file, the pattern that comes with the built-in game.
    pub const BUILTIN_PATTERN: &str = "builtin:maze";

    /// If `error` says that these options could mean several things: a name for each, and the
    /// options that run it.
    pub fn choices(&self, error: &Error) -> Vec<(String, Self)> {
        let with_path =
            |path: &Path| (shown(path), Self { roms: Some(path.into()), ..self.clone() });
        let with_set = |name: &String| {
            if self.chips.files.is_file(name.as_ref()) {
                return with_path(name.as_ref());
            }
            let chips = ChipOptions { set: Some(name.clone()), ..self.chips.clone() };
            (name.clone(), Self { chips, ..self.clone() })
        };
        match error {
            Error::Several(_, paths) => paths.iter().map(|path| with_path(path)).collect(),
            Error::Roms(pacboard_roms::Error::Ambiguous { sets, .. }) => {
                sets.iter().map(with_set).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The inputs file and its text, if there is one.
    pub fn read_inputs(&self) -> Result<Option<(Replay, String)>, Error> {
        let Some(path) = &self.inputs else { return Ok(None) };
        let text = if path == Self::BUILTIN_PATTERN {
            pacboard_builtin::TIDEPOOL_PATTERN.into()
        } else {
            self.chips.files.read_text(path, Replay::FILE_LIMIT)?
        };
        Ok(Some((Replay::parse(&shown(path), &text)?, text)))
    }
}

/// Where chips and symbols come from.
#[derive(Clone, Debug, Default)]
pub struct ChipOptions {
    /// Where every path in the options is looked up.
    pub files: Files,
    /// The folders in which a set is looked for by its name.
    pub rom_path: Vec<PathBuf>,
    /// Which set to take, where there are several.
    pub set: Option<String>,
    /// More known sets.
    pub manifests: Vec<PathBuf>,
    /// Symbol files, `builtin:pacman` or `builtin:maze`.
    pub symbols: Vec<PathBuf>,
    /// Where a raw binary goes.
    pub origin: Option<u16>,
    /// Patches to apply in turn: see [`ChipSet::apply`](pacboard_roms::ChipSet::apply).
    pub patches: Vec<PathBuf>,
    /// Files that take the place of graphics and sound chips.
    pub art: Vec<(Art, PathBuf)>,
}

/// How the board is set up. What is left out is as an inputs file says, or else as usual.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardOptions {
    /// Whose behaviour to follow.
    pub model: Option<Model>,
    /// Switches, each as `NAME=VALUE`. A later one wins.
    pub dip: Vec<String>,
    /// What RAM holds at power-on.
    pub ram: Option<Ram>,
    /// The practice options to turn on.
    pub practice: Practice,
    /// Touch by sharing a tile, even if an inputs file was recorded with boxes.
    pub tile_collision: bool,
}

/// What RAM holds at power-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ram {
    /// Zeros, as in MAME.
    Zero,
    /// The noise of this seed.
    Random(u64),
}

/// Some text is neither `zero` nor `random:SEED`.
#[derive(Debug, thiserror::Error)]
#[error("write zero, or random: and a number, as in random:1")]
pub struct NotRam;

impl std::str::FromStr for Ram {
    type Err = NotRam;

    fn from_str(text: &str) -> Result<Self, NotRam> {
        let text = text.to_ascii_lowercase();
        match text.strip_prefix("random:").map(str::parse) {
            Some(Ok(seed)) => Ok(Self::Random(seed)),
            _ if text == "zero" => Ok(Self::Zero),
            _ => Err(NotRam),
        }
    }
}
