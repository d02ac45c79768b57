//! Zip archives.

use std::io::Read;

use lzma_rust2::LzmaReader;
use ruzstd::decoding::StreamingDecoder;
use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Entry, Limited, Problem, Unpacker, read_entry};
use crate::Error;
use crate::limits::{DUMP_LIMIT, POOL_FILE_LIMIT};

/// The methods that the zip crate unpacks itself.
const USUAL_METHODS: [CompressionMethod; 4] = [
    CompressionMethod::STORE,
    CompressionMethod::DEFLATE,
    CompressionMethod::DEFLATE64,
    CompressionMethod::BZIP2,
];

pub(super) fn list(stream: Limited) -> Result<Vec<Entry>, Problem> {
    let archive = open(stream)?;
    (0..archive.len()).map(|index| Ok(entry(&archive.by_index_data(index)?))).collect()
}

pub(super) fn unpack(stream: Limited, unpacker: &mut Unpacker) -> Result<(), Error> {
    let mut archive = open(stream).map_err(|problem| unpacker.error(problem))?;
    for index in 0..archive.len() {
        let listed = archive.by_index_data(index).map_err(|error| unpacker.error(error.into()))?;
        if listed.is_file() {
            let entry = entry(&listed);
            unpacker.take(&entry, || contents(&mut archive, index, &entry))?;
        }
    }
    Ok(())
}

fn open(stream: Limited) -> Result<ZipArchive<Limited>, Problem> {
    let archive = ZipArchive::new(stream)?;
    if archive.len() > POOL_FILE_LIMIT {
        return Err(Problem::too_many_files());
    }
    Ok(archive)
}

fn entry(listed: &ZipFileEntry) -> Entry {
    let name = String::from_utf8_lossy(listed.name_raw()).into_owned();
    Entry { name, size: listed.size(), crc32: listed.crc32() }
}

fn contents(
    archive: &mut ZipArchive<Limited>,
    index: usize,
    entry: &Entry,
) -> Result<Vec<u8>, Problem> {
    let listed = archive.by_index_data(index)?;
    let method = listed.compression();
    let bytes = if listed.encrypted() {
        return Err(Problem::Encrypted);
    } else if USUAL_METHODS.contains(&method) {
        read_entry(entry, archive.by_index(index)?)?
    } else if method == CompressionMethod::ZSTD {
        let decoder = StreamingDecoder::new(archive.by_index_raw(index)?);
        read_entry(entry, decoder.map_err(Problem::damaged)?)?
    } else if method == CompressionMethod::LZMA {
        read_entry(entry, lzma(archive.by_index_raw(index)?, entry.size)?)?
    } else {
        return Err(Problem::Unsupported);
    };
    if crc32fast::hash(&bytes) != entry.crc32 {
        return Err(Problem::damaged("a file's CRC is not what its entry says"));
    }
    Ok(bytes)
}

/// The zip crate's own LZMA would build a second copy of the decoder that 7z uses.
fn lzma(mut packed: impl Read, size: u64) -> Result<impl Read, Problem> {
    // A version and a length, two bytes each; the settings; and the dictionary's size.
    let mut header = [0; 9];
    packed.read_exact(&mut header).map_err(Problem::damaged)?;
    let [_, _, _, _, settings, ..] = header;
    // No file that is unpacked can need a larger dictionary, whatever the header asks for.
    let dictionary = DUMP_LIMIT as u32;
    LzmaReader::new_with_props(packed, size, settings, dictionary, None).map_err(Problem::damaged)
}

impl From<ZipError> for Problem {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::Encrypted,
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::Unsupported
            }
            // The crate's own words for these are the format's jargon.
            ZipError::InvalidArchive(_) => Self::damaged("its list of files cannot be read"),
            _ => Self::damaged(error),
        }
    }
}
