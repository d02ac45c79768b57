//! Files as people really have them: bounded reads, text in any encoding, and writes
//! that never destroy an input and leave either the old file or the whole new one.

mod atomic;
mod gate;
mod kind;
mod target;
mod text;
mod walk;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use atomic::{AtomicFile, create_folder, encode_png, write, write_png};
pub use gate::{Booking, Gate, is_same_file};
pub use kind::Kind;
pub use target::is_standard_output;
pub use text::{decode_text, parse_hex, printable, read_lines, shown, strip_hex_mark};
pub use walk::{Found, walk};

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {path}: {cause}")]
pub struct Error {
    action: &'static str,
    path: String,
    cause: String,
}

impl Error {
    /// Reading `path` failed.
    pub fn reading(path: &Path, error: &io::Error) -> Self {
        Self::new("read", path, error)
    }

    /// Writing `path` failed.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        Self::new("write", path, error)
    }

    /// `path` may not be written, for this reason.
    pub fn refused(path: &Path, cause: String) -> Self {
        Self { action: "write", path: shown(path), cause }
    }

    fn new(action: &'static str, path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::*;
        let cause = match error.kind() {
            NotFound if action == "write" => "its folder does not exist. Create it first".into(),
            NotFound => "there is no such file or folder. Check the path".into(),
            PermissionDenied => "permission is denied. Check who owns it and its folder".into(),
            ReadOnlyFilesystem => "the disk is read-only. Choose another folder".into(),
            StorageFull | QuotaExceeded => "the disk is full. Make room and try again".into(),
            IsADirectory => "it is a folder. Name a file".into(),
            NotADirectory | AlreadyExists => {
                "a file stands where a folder should. Check the path".into()
            }
            _ => printable(&error.to_string()),
        };
        Self { action, path: shown(path), cause }
    }
}

/// Reads a whole file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    File::open(path).and_then(|file| read_from(file, limit)).map_err(|e| Error::reading(path, &e))
}

/// Reads a stream of at most `limit` bytes, and gives up as soon as it is longer.
pub fn read_from(stream: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        let text =
            format!("it is over the limit of {}. Check that it is the right file", size(limit));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, text));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes, through [`decode_text`].
pub fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    read(path, limit).map(|bytes| decode_text(&bytes))
}

/// A size in the largest unit that holds it exactly.
pub fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        _ if bytes == 1 => "1 byte".into(),
        20..64 => format!("{} MiB", bytes >> 20),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused_at_the_limit() {
        let error = read_from(io::repeat(0), 1 << 20).unwrap_err();
        assert!(error.to_string().contains("limit of 1 MiB"));
        assert_eq!(read_from(&[7; 5][..], 5).unwrap(), [7; 5]);
    }
}
