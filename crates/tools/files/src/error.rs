//! Why a file could not be read or written.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{Format, printable, shown, size};

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {path}: {cause}")]
pub struct Error {
    action: &'static str,
    path: String,
    /// Why not.
    pub cause: Cause,
}

/// The cause of an [`Error`], and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Cause {
    #[error("there is no such file or folder. Check the path")]
    NotFound,
    #[error("its folder does not exist. Create it first")]
    NoFolder,
    #[error("permission is denied. Check who owns it and its folder")]
    Denied,
    #[error("the disk is read-only. Choose another folder")]
    ReadOnly,
    #[error("the disk is full. Make room and try again")]
    Full,
    #[error("it is a folder. Name a file")]
    IsFolder,
    #[error("a file stands where a folder should. Check the path")]
    NotFolder,
    #[error("that means standard output, and this output is a folder. Name one")]
    StandardOutput,
    #[error("it is over the limit of {}. Check that it is the right file", size(*.0))]
    TooLarge(usize),
    #[error("another output goes there too. Give each a file of its own")]
    OtherOutput,
    #[error("that would destroy {0}, which this command reads. Name another file")]
    Input(String),
    /// A forced [`Gate`](crate::Gate) would allow it.
    #[error("it is {0}. Name another file")]
    OtherKind(String),
    #[error("it is {0}, and not {1}. Name another file")]
    OtherFormat(Format, &'static str),
    #[error("{0}")]
    System(String),
}

impl Error {
    /// Reading `path` failed.
    pub fn reading(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { action: "read", path: shown(path), cause: cause.into() }
    }

    /// Writing `path` failed.
    pub fn writing(path: &Path, cause: impl Into<Cause>) -> Self {
        let cause = match cause.into() {
            Cause::NotFound => Cause::NoFolder,
            cause => cause,
        };
        Self { action: "write", path: shown(path), cause }
    }
}

impl From<&io::Error> for Cause {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::NotFound,
            ErrorKind::PermissionDenied => Self::Denied,
            ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full,
            ErrorKind::IsADirectory => Self::IsFolder,
            ErrorKind::NotADirectory | ErrorKind::AlreadyExists => Self::NotFolder,
            _ => Self::System(printable(&error.to_string())),
        }
    }
}
