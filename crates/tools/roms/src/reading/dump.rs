//! One file that may hold chips, decoded if it is text.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::known::set::Chip;
use crate::known::sockets;
use crate::limits::DUMP_LIMIT;
use crate::reading::{intel_hex, typed_hex};
use crate::{Error, Hashes, Mistake, names};
use pacboard_files::is_text;

/// The size of the smallest chip, the colour PROM.
pub(crate) const SMALLEST_CHIP: usize = 32;
/// What an erased EPROM holds.
pub(crate) const ERASED: u8 = 0xFF;
/// Records are decoded into whole pages, as programmers often leave out erased bytes.
const PAGE: usize = 0x1000;

#[derive(Clone)]
pub(crate) struct Dump {
    /// Printable, and with the archive's path in front if it came from one.
    pub(crate) path: String,
    /// The last part of the path.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) decoded: Option<Decoded>,
    /// The file or archive that it came from.
    pub(crate) file: PathBuf,
    /// It comes from the parent set beside a split set.
    pub(crate) is_borrowed: bool,
    /// Those of all its bytes, once they have been needed.
    pub(crate) hashes: OnceCell<Hashes>,
}

/// How a dump's bytes were got from text.
#[derive(Clone)]
pub(crate) struct Decoded {
    /// Such as "Intel HEX".
    pub(crate) format: &'static str,
    /// The part of the bytes that the text gave. The rest is padding.
    pub(crate) span: Range<usize>,
}

impl Dump {
    pub(crate) fn new(path: String, bytes: Vec<u8>, file: &Path) -> Result<Self, Error> {
        let (bytes, decoded) = if intel_hex::recognise(&bytes) {
            let (pages, span) = decode_pages(&path, &bytes)?;
            (pages, Some(Decoded { format: intel_hex::format_name(&bytes), span }))
        } else if let Some(values) = typed_hex::parse(&bytes) {
            let span = 0..values.len();
            (values, Some(Decoded { format: "hex text", span }))
        } else {
            (bytes, None)
        };
        let (name, file) = (names::file_name(&path).into(), file.into());
        Ok(Self { path, name, bytes, decoded, file, is_borrowed: false, hashes: OnceCell::new() })
    }

    /// Whether it has a chip's name, perhaps with `.bin` or the like after it.
    pub(crate) fn has_name_of(&self, chip: &Chip) -> bool {
        names::is_chip_name(&self.name, &chip.name)
    }

    /// Whether its name has the label of a chip's socket.
    pub(crate) fn has_label_of(&self, chip: &Chip) -> bool {
        chip.label().is_some_and(|label| sockets::mentions(&self.name, label))
    }

    pub(crate) fn is_meant_for(&self, chip: &Chip) -> bool {
        self.has_name_of(chip) || self.has_label_of(chip)
    }

    /// The path without the name. It is empty, or ends in a separator.
    pub(crate) fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name.len()]
    }

    /// How many folders down it is.
    pub(crate) fn depth(&self) -> usize {
        self.folder().matches(['/', '\\']).count()
    }

    /// The bytes without the padding that decoding added, if the records themselves look like a
    /// chip.
    pub(crate) fn unpadded(&self) -> &[u8] {
        match &self.decoded {
            Some(Decoded { span, .. }) if span.len().is_power_of_two() => &self.bytes[span.clone()],
            _ => &self.bytes,
        }
    }

    /// What a report says was done to the file.
    pub(crate) fn decoding(&self) -> Option<String> {
        self.decoded.as_ref().map(|decoded| format!("decoded from {}", decoded.format))
    }
}

pub(crate) fn is_chip_size(size: u64) -> bool {
    size.is_power_of_two() && size >= SMALLEST_CHIP as u64
}

/// Whether a file is a note or the like. Its name is not enough: one of MAME's chips is called
/// `2764_c.c`, and HEX is saved as `.txt`.
pub(crate) fn is_stray(path: &str, bytes: &[u8]) -> bool {
    let is_raw_chip = is_chip_size(bytes.len() as u64) && !is_text(bytes);
    names::is_document(path)
        && !is_raw_chip
        && !intel_hex::recognise(bytes)
        && typed_hex::parse(bytes).is_none()
}

/// The pages that a file of records covers, and the part of them that the records span.
fn decode_pages(path: &str, text: &[u8]) -> Result<(Vec<u8>, Range<usize>), Error> {
    let memory = intel_hex::parse(path, text)?;
    let first = memory.keys().next().map_or(0, |&first| first as usize);
    let mut bytes = Vec::new();
    let mut span = first % PAGE..0;
    for (&address, cell) in &memory {
        let offset = address as usize - first + span.start;
        if offset >= DUMP_LIMIT {
            return Err(Mistake::TooFar(address).at(path, cell.line));
        }
        span.end = offset + 1;
        bytes.resize(span.end.next_multiple_of(PAGE), ERASED);
        bytes[offset] = cell.byte;
    }
    Ok((bytes, span))
}
