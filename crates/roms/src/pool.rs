//! The files of one source, in memory and within limits.

use std::ops::Range;
use std::path::Path;

use pacboard_files::{self as files, shown};

use crate::catalog::Chip;
use crate::{Error, intel_hex, names, sockets};

/// No chip is larger, even read many times over or written out as Intel HEX.
pub(crate) const DUMP_LIMIT: usize = 1 << 20;
pub(crate) const POOL_BYTE_LIMIT: usize = 32 << 20;
pub(crate) const POOL_FILE_LIMIT: usize = 4096;
/// A larger file that is named like a document is taken for one without being read.
const DOCUMENT_LIMIT: u64 = 64 << 10;

/// One file that may hold chips.
#[derive(Clone)]
pub(crate) struct Dump {
    /// Printable, and with the archive's path in front if it came from one.
    pub(crate) path: String,
    /// The last part of the path.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    /// If the file was Intel HEX, the part of `bytes` that its records span.
    pub(crate) hex_span: Option<Range<usize>>,
    /// It comes from the parent set beside a split set.
    pub(crate) borrowed: bool,
}

impl Dump {
    /// Whether it has a chip's name, perhaps with `.bin` or the like after it.
    pub(crate) fn has_name_of(&self, chip: &Chip) -> bool {
        self.name.split_at_checked(chip.name.len()).is_some_and(|(name, rest)| {
            let endings = ["", ".bin", ".rom", ".hex"];
            name.eq_ignore_ascii_case(&chip.name)
                && endings.iter().any(|ending| ending.eq_ignore_ascii_case(rest))
        })
    }

    /// Whether its name has the label of a chip's socket.
    pub(crate) fn has_label_of(&self, chip: &Chip) -> bool {
        sockets::label_of(chip).is_some_and(|label| sockets::mentions(&self.name, label))
    }

    pub(crate) fn is_meant_for(&self, chip: &Chip) -> bool {
        self.has_name_of(chip) || self.has_label_of(chip)
    }

    pub(crate) fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name.len()]
    }
}

/// Files that are looked at together.
#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) dumps: Vec<Dump>,
    /// The path and text of each `manifest.tsv`.
    pub(crate) manifests: Vec<(String, String)>,
    /// Why each file that might have mattered was left out.
    pub(crate) skipped: Vec<String>,
    bytes: usize,
}

impl Pool {
    /// Whether a file is worth reading, going by its size and its path within the source.
    pub(crate) fn wants(path: &str, size: u64) -> bool {
        !names::is_hidden(path)
            && (size <= DOCUMENT_LIMIT || !names::is_document(path) || names::is_manifest(path))
    }

    /// Adds a file that came with others, unless it is a stray.
    pub(crate) fn offer(&mut self, path: String, bytes: Vec<u8>) {
        if names::is_manifest(&path) {
            self.bytes += bytes.len();
            self.manifests.push((path, files::decode_text(&bytes)));
        } else if names::is_archive(&path) {
            self.skipped
                .push(format!("{path} is an archive inside an archive. Unpack the outer one"));
        } else if !is_stray(&path, &bytes)
            && let Err(error) = self.add(path, bytes)
        {
            self.skipped.push(error.to_string());
        }
    }

    pub(crate) fn add(&mut self, path: String, mut bytes: Vec<u8>) -> Result<(), Error> {
        self.bytes += bytes.len();
        let mut hex_span = None;
        if intel_hex::recognise(&bytes) {
            let (pages, span) = decode_pages(&path, &bytes)?;
            self.bytes += pages.len();
            (bytes, hex_span) = (pages, Some(span));
        }
        let name = names::file_name(&path).into();
        self.dumps.push(Dump { path, name, bytes, hex_span, borrowed: false });
        Ok(())
    }

    pub(crate) fn check_size(&self, source: &Path) -> Result<(), Error> {
        let limit = if self.bytes > POOL_BYTE_LIMIT {
            format!("{} of data", files::size(POOL_BYTE_LIMIT))
        } else if self.dumps.len() + self.skipped.len() + self.manifests.len() > POOL_FILE_LIMIT {
            format!("{POOL_FILE_LIMIT} files")
        } else if self.manifests.iter().map(|manifest| manifest.1.len()).sum::<usize>() > DUMP_LIMIT
        {
            format!("{} of manifests", files::size(DUMP_LIMIT))
        } else {
            return Ok(());
        };
        Err(Error::TooLarge { path: shown(source), limit })
    }
}

/// The name is not enough: one of MAME's chips is called `2764_c.c`, and HEX is saved as `.txt`.
fn is_stray(path: &str, bytes: &[u8]) -> bool {
    let is_chip_like = bytes.len().is_power_of_two() && bytes.len() >= 32 && !is_text(bytes);
    names::is_document(path) && !is_chip_like && !intel_hex::recognise(bytes)
}

/// Whether `bytes` start as lines of text.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    let text = files::decode_text(&bytes[..bytes.len().min(1024)]);
    let is_plain = |c: &char| c.is_ascii_graphic() || c.is_ascii_whitespace();
    text.contains('\n')
        && text.chars().all(|c| !c.is_ascii_control() || is_plain(&c))
        && text.chars().filter(is_plain).count() * 4 >= text.chars().count() * 3
}

/// Decodes Intel HEX into whole 4 KiB pages, as programmers often leave out erased bytes.
fn decode_pages(path: &str, text: &[u8]) -> Result<(Vec<u8>, Range<usize>), Error> {
    let memory = intel_hex::parse(path, text)?;
    let first = memory.keys().next().map_or(0, |&first| first as usize);
    let (mut bytes, mut span) = (Vec::new(), first % 0x1000..0);
    for (&address, &intel_hex::Cell { byte, line }) in &memory {
        let offset = address as usize - first + span.start;
        if offset >= DUMP_LIMIT {
            let cause = format!(
                "${address:X} is too far from the other records for one chip. Save each chip alone"
            );
            return Err(Error::Syntax { path: path.into(), line, cause });
        }
        bytes.resize((offset | 0xFFF) + 1, 0xFF);
        bytes[offset] = byte;
        span.end = offset + 1;
    }
    Ok((bytes, span))
}
