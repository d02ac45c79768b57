//! Why a file or an option could not be used.

use pacboard_ghosts::Unfit;

use crate::ButtonsError;

/// A file or an option could not be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("{path}, line {line}: {cause}")]
    Syntax { path: String, line: usize, cause: LineError },
    #[error("cannot load {path}: {cause}")]
    Refused { path: String, cause: Refusal },
}

/// What is wrong with a line of an inputs file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LineError {
    #[error("`{0}` is not a frame number. Write a line such as `60 left+start1`")]
    NotAFrame(String),
    #[error(
        "frame {frame} does not come after frame {last}. Put the lines in order, one to a frame"
    )]
    OutOfOrder { frame: u64, last: u64 },
    #[error("a newer pacboard recorded this. Upgrade to play it")]
    Newer,
    #[error("this `#! {0}` line is damaged or out of order. Correct or remove it")]
    Damaged(String),
    #[error(transparent)]
    Buttons(#[from] ButtonsError),
}

/// Why a state or a CP/M program was not loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("it is not a pacboard state. Name a state that pacboard saved")]
    NotAState,
    #[error("a newer pacboard saved it. Upgrade to load it")]
    Newer,
    #[error("it is damaged or cut short. Use another copy")]
    Damaged,
    #[error(
        "it was saved with other ROMs (SHA-256 {0}). Name those ROMs, with any patch or art that they had, to load it"
    )]
    OtherRoms(String),
    #[error("it is empty. Build it again")]
    Empty,
    #[error("it is over the limit of {0} bytes")]
    TooLarge(usize),
}
