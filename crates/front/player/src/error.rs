//! What can go wrong in play. None of it ends the game.

/// Why a host could not do what it was asked, in its own words.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

/// Why something that the user asked for was not done.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the variants' own lines explain their fields")]
pub enum Error {
    /// A settings file has a mistake.
    #[error("{path}, line {line}: {cause}")]
    Settings { path: String, line: usize, cause: String },
    /// A program cannot be loaded.
    #[error(transparent)]
    Launch(#[from] pacboard_launch::Error),
    /// A state cannot be loaded.
    #[error(transparent)]
    Session(#[from] pacboard_session::Error),
    /// The debugger cannot go on.
    #[error(transparent)]
    Debugger(#[from] pacboard_debugger::Error),
    /// The program lacks the symbols that an overlay needs.
    #[error(transparent)]
    Overlay(#[from] pacboard_ghosts::Unfit),
    /// A pattern cannot be followed.
    #[error(transparent)]
    Pattern(#[from] pacboard_solver::Error),
    /// A visit would have saved over one of the person's states.
    #[error("Slot {0} is in use. Choose an empty one, or go back to your game")]
    SlotOfOwnGame(usize),
    /// A state could not be written to its slot.
    #[error("Slot {slot} was not kept: {cause}")]
    SlotNotKept { slot: usize, cause: Box<Error> },
    /// The host's storage or frontend has failed.
    #[error(transparent)]
    Host(#[from] HostError),
}
