//! Unpacks zip and 7z archives into memory, within limits.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use pacboard_files::{self as files, printable, shown};
use sevenz_rust2::{ArchiveReader, Password};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::pool::{DUMP_LIMIT, POOL_BYTE_LIMIT, POOL_FILE_LIMIT, Pool};
use crate::{Error, names, seven_zip_index};

const ARCHIVE_LIMIT: usize = 16 << 20;
const INDEX_LIMIT: u64 = 1 << 20;
const DICTIONARY_LIMIT_KIB: usize = 160 << 10;

const ZIP: &[u8] = b"PK\x03\x04";
const SEVEN_ZIP: &[u8] = b"7z\xBC\xAF\x27\x1C";

const METHODS: [CompressionMethod; 3] =
    [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64];

const ENCRYPTED: &str = "it is encrypted. Unpack it with its password, and name the folder";

pub(crate) fn is_one(path: &Path) -> bool {
    let mut magic = [0; 6];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    names::is_archive(&shown(path))
        || read.is_ok() && (magic.starts_with(ZIP) || magic == SEVEN_ZIP)
}

pub(crate) fn read(path: &Path, pool: &mut Pool) -> Result<(), Error> {
    let mut unpacker = Unpacker { path, pool };
    if path.metadata().is_ok_and(|metadata| metadata.len() > ARCHIVE_LIMIT as u64) {
        let limit = files::size(ARCHIVE_LIMIT);
        return Err(unpacker.fault(&format!("it is over {limit}. Unpack it, and name the folder")));
    }
    let bytes = files::read(path, ARCHIVE_LIMIT)?;
    match bytes.as_slice() {
        [] => Err(Error::Empty { path: shown(path) }),
        _ if bytes.starts_with(SEVEN_ZIP) => unpacker.seven_zip(bytes),
        _ => unpacker.zip(bytes),
    }
}

struct Unpacker<'a> {
    path: &'a Path,
    pool: &'a mut Pool,
}

impl Unpacker<'_> {
    fn zip(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|error| self.zip_fault(&error))?;
        self.check_count(archive.len())?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(|error| self.zip_fault(&error))?;
            if !METHODS.contains(&entry.compression()) {
                return Err(self.unsupported());
            } else if entry.is_file() {
                let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                self.entry(&name, entry.size(), &mut entry)?;
            }
        }
        Ok(())
    }

    fn seven_zip(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        match seven_zip_index::unpacked_size(&bytes) {
            None => return Err(self.damaged(&"its list of files cannot be found")),
            Some(..=INDEX_LIMIT) => {}
            Some(_) => self.check_count(usize::MAX)?,
        }
        let opened = ArchiveReader::new_with_memory_limit(
            Cursor::new(bytes),
            Password::empty(),
            DICTIONARY_LIMIT_KIB,
        );
        let mut archive = opened.map_err(|error| self.seven_zip_fault(&error))?;
        archive.set_thread_count(1);
        let entries = &archive.archive().files;
        self.check_count(entries.len())?;
        // Entries share one stream, so even those that are not wanted have to be unpacked.
        if entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.size()))
            > POOL_BYTE_LIMIT as u64
        {
            let limit = format!("{} of data", files::size(POOL_BYTE_LIMIT));
            return Err(Error::TooLarge { path: shown(self.path), limit });
        }
        let mut outcome = Ok(());
        let unpacked = archive.for_each_entries(|entry, stream| {
            if outcome.is_ok() && !entry.is_directory() {
                outcome = self.entry(entry.name(), entry.size(), stream);
            }
            io::copy(stream, &mut io::sink())?;
            Ok(outcome.is_ok())
        });
        outcome.and(unpacked.map_err(|error| self.seven_zip_fault(&error)))
    }

    fn entry(&mut self, name: &str, size: u64, stream: &mut dyn Read) -> Result<(), Error> {
        if !Pool::wants(name, size) {
            return Ok(());
        }
        let path = names::entry_path(self.path, name);
        if size > DUMP_LIMIT as u64 {
            let limit = files::size(DUMP_LIMIT);
            self.pool
                .skipped
                .push(format!("{path} unpacks to over {limit}, which is too large for a chip"));
            return Ok(());
        }
        let bytes = files::read_from(stream, DUMP_LIMIT).map_err(|error| self.damaged(&error))?;
        if bytes.len() as u64 > size {
            return Err(self.damaged(&"a file is longer than its entry says"));
        }
        self.pool.offer(path, bytes);
        self.pool.check_size(self.path)
    }

    fn check_count(&self, entries: usize) -> Result<(), Error> {
        match entries {
            ..=POOL_FILE_LIMIT => Ok(()),
            _ => Err(Error::TooLarge {
                path: shown(self.path),
                limit: format!("{POOL_FILE_LIMIT} files"),
            }),
        }
    }

    fn zip_fault(&self, error: &ZipError) -> Error {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => self.fault(ENCRYPTED),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                self.unsupported()
            }
            _ => self.damaged(error),
        }
    }

    fn seven_zip_fault(&self, error: &sevenz_rust2::Error) -> Error {
        use sevenz_rust2::Error::*;
        match error {
            PasswordRequired | MaybeBadPassword(_) => self.fault(ENCRYPTED),
            UnsupportedCompressionMethod(method) if method.contains("AES") => self.fault(ENCRYPTED),
            UnsupportedCompressionMethod(_) | Unsupported(_) | MaxMemLimited { .. } => {
                self.unsupported()
            }
            _ => self.damaged(error),
        }
    }

    fn unsupported(&self) -> Error {
        self.fault("its compression is of a kind that pacboard does not read. Unpack it, and name the folder")
    }

    fn damaged(&self, detail: &dyn std::fmt::Display) -> Error {
        let detail = printable(&detail.to_string());
        self.fault(&format!("it is damaged, cut short or not an archive ({detail}). Copy it again"))
    }

    fn fault(&self, cause: &str) -> Error {
        Error::Archive { path: shown(self.path), cause: cause.into() }
    }
}
