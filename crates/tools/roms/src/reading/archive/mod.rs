//! Lists and unpacks zip and 7z archives, within limits.

mod seven_zip;
mod seven_zip_index;
mod zip;

use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pacboard_files::{self as files, Files, Format, Stream, printable, shown};

use crate::known::sockets;
use crate::limits::{DUMP_LIMIT, POOL_BYTE_LIMIT, POOL_FILE_LIMIT};
use crate::reading::dump;
use crate::reading::pool::{Pool, Skipped};
use crate::{ArchiveProblem as Problem, Error, names};

/// Bytes to read from one archive. Its index and its chips need far fewer.
const READ_LIMIT: usize = 64 << 20;

/// What an archive's index says about one file.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) size: u64,
    pub(crate) crc32: u32,
}

impl Problem {
    fn damaged(detail: impl Display) -> Self {
        Self::Damaged(printable(&detail.to_string()))
    }

    fn too_many_files() -> Self {
        Self::TooLarge(format!("{POOL_FILE_LIMIT} files"))
    }

    fn into_error(self, path: String) -> Error {
        match self {
            Self::TooLarge(limit) => Error::TooLarge { path, limit },
            cause => Error::Archive { path, cause },
        }
    }
}

/// Whether a file has the name or the first bytes of an archive.
pub(crate) fn is_one(files: &Files, path: &Path) -> bool {
    let format = Format::of(path, &files.head(path).unwrap_or_default());
    names::is_archive(&shown(path)) || matches!(format, Format::Archive("zip" | "7z"))
}

/// The files in an archive. Only its index is read.
pub(crate) fn list(files: &Files, path: &Path) -> Result<Vec<Entry>, Error> {
    let entries = match open(files, path)? {
        Archive::Zip(stream) => zip::list(stream),
        Archive::SevenZip(stream) => seven_zip::list(stream),
    };
    entries.map_err(|problem| problem.into_error(shown(path)))
}

/// Unpacks into `pool` the files that may be chips or manifests.
pub(crate) fn read(files: &Files, path: &Path, pool: &mut Pool) -> Result<(), Error> {
    unpack_with(files, Unpacker { path, target: Target::Pool(pool) })
}

/// Every file in the archive at `path`, as if that were a folder. `None` if it is no archive.
pub fn unpack(files: &Files, path: &Path) -> Result<Option<Files>, Error> {
    if !files.is_file(path) || !is_one(files, path) {
        return Ok(None);
    }
    let mut unpacked = Vec::new();
    unpack_with(files, Unpacker { path, target: Target::Files { files: &mut unpacked, size: 0 } })?;
    Ok(Some(Files::in_memory(unpacked)))
}

fn unpack_with(files: &Files, mut unpacker: Unpacker) -> Result<(), Error> {
    let path = unpacker.path;
    match open(files, path)? {
        Archive::Zip(stream) => zip::unpack(stream, &mut unpacker),
        Archive::SevenZip(stream) => seven_zip::unpack(stream, &mut unpacker),
    }
}

enum Archive {
    Zip(Limited),
    SevenZip(Limited),
}

fn open(files: &Files, path: &Path) -> Result<Archive, Error> {
    let (head, stream) =
        (files.head(path)?, Limited { stream: files.open(path)?, left: READ_LIMIT });
    match Format::of(path, &head) {
        _ if head.is_empty() => Err(Error::Empty { path: shown(path) }),
        Format::Archive("7z") => Ok(Archive::SevenZip(stream)),
        Format::Archive("zip") => Ok(Archive::Zip(stream)),
        // One that unpacks itself starts as a program does.
        Format::Raw | Format::Text | Format::Foreign(_) => Ok(Archive::Zip(stream)),
        other => Err(Problem::Other(other).into_error(shown(path))),
    }
}

/// Gives up after [`READ_LIMIT`] bytes, as when an index is sought in a huge, damaged file.
struct Limited {
    stream: Box<dyn Stream>,
    left: usize,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let too_much =
            || io::Error::other(format!("over {} had to be read", files::size(READ_LIMIT)));
        self.left = self.left.checked_sub(count).ok_or_else(too_much)?;
        Ok(count)
    }
}

impl Seek for Limited {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }

    // The default would seek, and so throw away what has been buffered.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.stream.stream_position()
    }
}

/// Takes the files of one archive.
struct Unpacker<'a> {
    path: &'a Path,
    target: Target<'a>,
}

enum Target<'a> {
    /// What may be chips or manifests.
    Pool(&'a mut Pool),
    /// Everything, and how many bytes that is so far.
    Files { files: &'a mut Vec<(PathBuf, Vec<u8>)>, size: u64 },
}

impl Unpacker<'_> {
    /// Calls `contents` only if the entry is wanted.
    fn take(
        &mut self,
        entry: &Entry,
        contents: impl FnOnce() -> Result<Vec<u8>, Problem>,
    ) -> Result<(), Error> {
        let archive = self.path;
        let refuse = |problem: Problem| problem.into_error(shown(archive));
        let pool = match &mut self.target {
            Target::Pool(pool) => pool,
            Target::Files { files, size } => {
                *size = size.saturating_add(entry.size);
                if *size > POOL_BYTE_LIMIT as u64 {
                    let limit = format!("{} of data", files::size(POOL_BYTE_LIMIT));
                    return Err(refuse(Problem::TooLarge(limit)));
                }
                let name = entry.name.replace('\\', "/");
                files.push((
                    archive.join(name.trim_start_matches('/')),
                    contents().map_err(refuse)?,
                ));
                return Ok(());
            }
        };
        if !Pool::wants(&entry.name, entry.size) {
            return Ok(());
        }
        let path = names::entry_path(self.path, &entry.name);
        if entry.size > DUMP_LIMIT as u64 {
            pool.skipped.push(Skipped::too_large(&path));
        } else {
            match contents() {
                Ok(bytes) => pool.offer(path, bytes, self.path),
                Err(problem) if may_matter(entry) => return Err(refuse(problem)),
                Err(problem) => {
                    let may_hold_chips = sockets::named_in(names::file_name(&path)).is_some();
                    let reason = problem.into_error(path).to_string();
                    pool.skipped.push(Skipped { reason, may_hold_chips });
                }
            }
        }
        pool.check_size(self.path)
    }

    fn error(&self, problem: Problem) -> Error {
        problem.into_error(shown(self.path))
    }
}

/// Whether the archive is of no use without this entry, as far as the index can tell.
fn may_matter(entry: &Entry) -> bool {
    names::is_manifest(&entry.name)
        || !names::is_document(&entry.name) && dump::is_chip_size(entry.size)
}

/// The contents of an entry, which must be as its index says.
fn read_entry(entry: &Entry, stream: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    stream.take(entry.size + 1).read_to_end(&mut bytes).map_err(Problem::damaged)?;
    if bytes.len() as u64 != entry.size {
        return Err(Problem::damaged("a file's length is not what its entry says"));
    }
    Ok(bytes)
}
