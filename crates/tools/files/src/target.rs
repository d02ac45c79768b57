//! What a path leads to, once its links are followed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const LINK_LIMIT: usize = 40;

/// Where the bytes that are written to a path end up. Two paths to one place give equal targets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    StandardOutput,
    /// A pipe, a device, or a file that the shell has opened for us. It is never replaced.
    Stream(PathBuf),
    /// An ordinary file, which need not exist yet.
    File(PathBuf),
}

impl Target {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        if is_standard_output(path) {
            return Ok(Self::StandardOutput);
        }
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // One link at a time, because the last may lead to a file that does not exist yet.
        let mut path = std::path::absolute(path)?;
        for _ in 0..LINK_LIMIT {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(io::ErrorKind::NotFound.into());
            };
            let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
            let step = folder.join(name);
            if holds_descriptors(&folder) {
                return Ok(if name == "1" { Self::StandardOutput } else { Self::Stream(step) });
            }
            match fs::read_link(&step) {
                Ok(next) => path = folder.join(next),
                Err(_) if step.exists() && !step.is_file() => return Ok(Self::Stream(step)),
                // On a disk that ignores letter case, this finds the name's true spelling.
                Err(_) => return Ok(Self::File(fs::canonicalize(&step).unwrap_or(step))),
            }
        }
        Err(io::Error::other("it is a link that leads round in a circle. Remove it"))
    }

    /// Opens it so that what is written comes after what is there.
    pub(crate) fn open_stream(&self) -> io::Result<File> {
        match self {
            Self::StandardOutput => standard_output(),
            Self::Stream(path) | Self::File(path) => File::options().append(true).open(path),
        }
    }
}

/// Whether `path` is one of the two usual names of standard output.
pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdout"
}

/// Whether it is `/dev/fd`, or the folder that Linux links that to.
fn holds_descriptors(folder: &Path) -> bool {
    folder.ends_with("fd") && (folder.starts_with("/dev") || folder.starts_with("/proc"))
}

#[cfg(unix)]
fn standard_output() -> io::Result<File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn standard_output() -> io::Result<File> {
    Ok(std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?.into())
}

#[cfg(not(any(unix, windows)))]
fn standard_output() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
