//! What can go wrong. Each message names the file, the cause and the next step.

/// ROMs or a manifest could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    #[error("{path} is empty. Copy or dump it again")]
    Empty { path: String },
    #[error("cannot unpack {path}: {cause}")]
    Archive { path: String, cause: String },
    #[error(
        "{path} has more than {limit}, which no ROM set needs. Name the set's own folder or archive"
    )]
    TooLarge { path: String, limit: String },
    #[error("{path}, line {line}: {cause}")]
    Syntax { path: String, line: usize, cause: String },
    #[error("there is no set called {name}. The sets are {known}; --manifest adds your own")]
    UnknownSet { name: String, known: String },
    #[error("{path} holds no ROM chips. {advice}")]
    NoChips { path: String, advice: String },
    #[error("{path} is not a whole {set} set:\n  {}\nDump or copy these chips; `pacboard verify` shows what was found", .faults.join("\n  "))]
    Incomplete { path: String, set: String, faults: Vec<String> },
    #[error("{path} holds several sets: {}. Choose one with --set NAME, or name its own folder or archive", .sets.join(", "))]
    Ambiguous { path: String, sets: Vec<String> },
    #[error("{path} is {set}, which pacboard cannot run: {reason}. Try MAME")]
    Unsupported { path: String, set: String, reason: &'static str },
    #[error("{path}: {cause}")]
    Unfit { path: String, cause: String },
}
