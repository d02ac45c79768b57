//! 7z archives.

use std::io::Seek;

use pacboard_files as files;
use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, Password};

use super::{Entry, Limited, Problem, Unpacker, read_entry, seven_zip_index};
use crate::Error;
use crate::limits::{POOL_BYTE_LIMIT, POOL_FILE_LIMIT};

const DICTIONARY_LIMIT_KIB: usize = 160 << 10;
const THREADS: u32 = 1;

pub(super) fn list(mut stream: Limited) -> Result<Vec<Entry>, Problem> {
    Ok(open(&mut stream)?.files.iter().map(entry).collect())
}

pub(super) fn unpack(mut stream: Limited, unpacker: &mut Unpacker) -> Result<(), Error> {
    let archive = open(&mut stream).map_err(|problem| unpacker.error(problem))?;
    // Entries share one stream, so even those that are not wanted have to be unpacked.
    let total = archive.files.iter().map(ArchiveEntry::size).fold(0, u64::saturating_add);
    if total > POOL_BYTE_LIMIT as u64 {
        let limit = format!("{} of data", files::size(POOL_BYTE_LIMIT));
        return Err(unpacker.error(Problem::TooLarge(limit)));
    }
    let password = Password::empty();
    for block in 0..archive.blocks.len() {
        let decoder = BlockDecoder::new_with_memory_limit(
            THREADS,
            DICTIONARY_LIMIT_KIB,
            block,
            &archive,
            &password,
            &mut stream,
        );
        let mut outcome = Ok(());
        let unpacked = decoder.for_each_entries(&mut |listed, contents| {
            if listed.has_stream {
                let entry = entry(listed);
                outcome = unpacker.take(&entry, || read_entry(&entry, contents));
            }
            Ok(outcome.is_ok())
        });
        outcome?;
        unpacked.map_err(|error| unpacker.error(error.into()))?;
    }
    let empty = archive.files.iter().filter(|listed| !listed.has_stream && !listed.is_directory);
    empty.map(entry).try_for_each(|entry| unpacker.take(&entry, || Ok(Vec::new())))
}

fn open(stream: &mut Limited) -> Result<Archive, Problem> {
    match seven_zip_index::unpacked_size(stream) {
        None => return Err(Problem::damaged("its list of files cannot be found")),
        Some(size) if size > seven_zip_index::LIMIT => return Err(Problem::too_many_files()),
        Some(_) => {}
    }
    stream.rewind().map_err(Problem::damaged)?;
    let archive =
        Archive::read_with_memory_limit(stream, &Password::empty(), DICTIONARY_LIMIT_KIB)?;
    if archive.files.len() > POOL_FILE_LIMIT {
        return Err(Problem::too_many_files());
    }
    Ok(archive)
}

fn entry(listed: &ArchiveEntry) -> Entry {
    Entry { name: listed.name.clone(), size: listed.size, crc32: listed.crc as u32 }
}

impl From<sevenz_rust2::Error> for Problem {
    fn from(error: sevenz_rust2::Error) -> Self {
        use sevenz_rust2::Error::*;
        match error {
            PasswordRequired | MaybeBadPassword(_) => Self::Encrypted,
            UnsupportedCompressionMethod(method) if method.contains("AES") => Self::Encrypted,
            UnsupportedCompressionMethod(_) | Unsupported(_) | MaxMemLimited { .. } => {
                Self::Unsupported
            }
            _ => Self::damaged(error),
        }
    }
}
