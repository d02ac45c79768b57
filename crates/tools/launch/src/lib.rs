//! From plain options, and paths or named bytes, to a session that is ready to run.
//!
//! Every front end starts here. This loads the built-in game, runs it, presses buttons and reads
//! the result:
//!
//! ```
//! use pacboard_launch::{Launch, Options};
//! use pacboard_machine::{Button, Buttons, Time};
//!
//! // For a set of your own, give `options.roms` its path.
//! let options = Options::default();
//! let (_launch, mut session) = Launch::start(options)?;
//!
//! for (frame, button) in [(60, Button::Coin1), (90, Button::Start1), (400, Button::Left)] {
//!     session.run_until(Time::of_frame(frame), &mut ());
//!     session.hold(Buttons::NONE.with(button));
//! }
//! session.run_until(Time::of_frame(600), &mut ());
//!
//! let lives = session.symbols().value("lives").expect("Tidepool has this symbol");
//! assert_eq!(session.machine().peek(lives), 3);
//! assert_eq!(session.machine().picture().size(), (224, 288));
//! # Ok::<(), pacboard_launch::Error>(())
//! ```

mod editions;
mod identity;
mod launch;
mod loader;
mod loose;
mod options;
mod project;
mod rom_path;
mod settings;
mod switches;
mod watch;

pub use identity::{Identity, key_of};
pub use launch::{Launch, Reload};
pub use loader::{Loaded, Loader, catalog};
pub use loose::{Loose, LooseFiles};
pub use options::{BoardOptions, ChipOptions, NotRam, Options, Ram};
pub use pacboard_files::Files;
pub use pacboard_ghosts::Practice;
pub use pacboard_roms::Art;
pub use rom_path::{Game, Listing, games};
pub use switches::Switch;

/// A program could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    /// The chips could not be loaded.
    #[error(transparent)]
    Roms(#[from] pacboard_roms::Error),
    /// A symbol file could not be used.
    #[error(transparent)]
    Symbols(#[from] pacboard_symbols::Error),
    /// A state, an inputs file or a practice option could not be used.
    #[error(transparent)]
    Session(#[from] pacboard_session::Error),
    /// The debugger could not go on with the new program.
    #[error(transparent)]
    Debugger(#[from] pacboard_debugger::Error),
    /// A folder or archive has more than one thing that can run. These are what to name instead.
    #[error(
        "{0} holds several programs: {names}. Name one of those. If they are chips, name each after its socket, as in game.6e",
        names = Vec::from_iter(.1.iter().map(|path| pacboard_files::shown(path))).join(", ")
    )]
    Several(String, Vec<std::path::PathBuf>),
    /// `builtin:NAME` names no program.
    #[error("there is no builtin:{0}. The built-in programs are builtin:maze and builtin:testcard")]
    NoBuiltin(String),
    /// `builtin:NAME` names no art for that chip.
    #[error("there is no builtin:{0} for the {chip}. Name a file. Only the tiles, palette and lookup have builtin:arcade", chip = .1.name())]
    NoBuiltinArt(String, Art),
    /// A change to a switch is not one that the set has. This is the change, and what it may be.
    #[error("{0}: {1}")]
    Switch(String, String),
}
