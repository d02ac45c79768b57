//! The contents of one chip, cut from one dump or joined from two.

use std::ops::Range;

use crate::Hashes;
use crate::reading::dump::{Dump, ERASED};

/// The size of the PROMs that have only four outputs.
pub(crate) const NIBBLE_PROM_SIZE: usize = 256;
/// What files are padded with: an erased chip, a cleared buffer, and XMODEM's end of file.
const PADDINGS: [u8; 3] = [ERASED, 0x00, 0x1A];

/// A stretch of one dump.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    /// The dump's index.
    pub(crate) dump: usize,
    pub(crate) range: Range<usize>,
}

impl Piece {
    pub(crate) fn whole(dumps: &[Dump], dump: usize) -> Self {
        Self { dump, range: 0..dumps[dump].bytes.len() }
    }

    pub(crate) fn len(&self) -> usize {
        self.range.len()
    }

    pub(crate) fn bytes<'a>(&self, dumps: &'a [Dump]) -> &'a [u8] {
        &dumps[self.dump].bytes[self.range.clone()]
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let (own, others) = (&self.range, &other.range);
        self == other || self.dump == other.dump && own.start < others.end && others.start < own.end
    }

    /// Its parts, if it is a few chips of `size` long, and not one that is padded or repeated.
    pub(crate) fn parts(&self, dumps: &[Dump], size: usize) -> Option<Vec<Self>> {
        let is_row =
            size > 0 && self.len().is_multiple_of(size) && (2..=8).contains(&(self.len() / size));
        let part = |start| Self { dump: self.dump, range: start..start + size };
        (is_row && self.trimmed(dumps, size).is_none())
            .then(|| self.range.clone().step_by(size).map(part).collect())
    }

    /// The `size` bytes that are left once repeats and padding are dropped, if that leaves so many.
    pub(crate) fn trimmed(&self, dumps: &[Dump], size: usize) -> Option<Self> {
        let bytes = self.bytes(dumps);
        let spare = bytes.len().checked_sub(size).filter(|_| size > 0)?;
        let start_within = |padding: u8| {
            let lead = bytes.iter().take_while(|&&byte| byte == padding).count().min(spare);
            let starts = [0, spare, lead / size * size, lead];
            starts.into_iter().find(|&start| is_padded(bytes, start..start + size, padding))
        };
        let start = if is_repeats(bytes, size) {
            0
        } else {
            PADDINGS.into_iter().find_map(start_within)?
        };
        let start = self.range.start + start;
        Some(Self { dump: self.dump, range: start..start + size })
    }
}

/// The contents of one chip, and where they came from.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub(crate) bytes: Vec<u8>,
    pub(crate) hashes: Hashes,
    pub(crate) pieces: Vec<Piece>,
    /// The unused high half of each byte was reset.
    is_masked: bool,
}

impl Image {
    pub(crate) fn new(dumps: &[Dump], pieces: &[Piece]) -> Self {
        let bytes = bytes_of(dumps, pieces);
        let hashes = match pieces {
            [only] if only.len() == dumps[only.dump].bytes.len() => {
                *dumps[only.dump].hashes.get_or_init(|| Hashes::of(&bytes))
            }
            _ => Hashes::of(&bytes),
        };
        Self { hashes, bytes, pieces: pieces.into(), is_masked: false }
    }

    /// The image of a 4-bit PROM, with `high` in place of whatever the idle pins read as.
    pub(crate) fn with_high_nibble(&self, high: u8) -> Self {
        let bytes = with_high_nibble(&self.bytes, high);
        Self {
            hashes: Hashes::of(&bytes),
            is_masked: bytes != self.bytes,
            bytes,
            pieces: self.pieces.clone(),
        }
    }

    /// The index of the dump that it starts in.
    pub(crate) fn dump_index(&self) -> usize {
        self.pieces[0].dump
    }

    pub(crate) fn first_dump<'a>(&self, dumps: &'a [Dump]) -> &'a Dump {
        &dumps[self.dump_index()]
    }

    /// Whether it is a whole file, unchanged.
    pub(crate) fn is_plain(&self, dumps: &[Dump]) -> bool {
        !self.is_masked
            && self.pieces.len() == 1
            && self.first_dump(dumps).bytes.len() == self.bytes.len()
    }

    /// What was done to get it from the files, if anything.
    pub(crate) fn treatment(&self, dumps: &[Dump]) -> Option<String> {
        let dump = self.first_dump(dumps);
        let cutting = match &self.pieces[..] {
            [_, second] => Some(format!("joined with {}", dumps[second.dump].name)),
            pieces => cutting(dump, pieces[0].range.clone()),
        };
        let masking = self.is_masked.then(|| "unused high 4 bits ignored".to_owned());
        let steps = Vec::from_iter([dump.decoding(), cutting, masking].into_iter().flatten());
        (!steps.is_empty()).then(|| steps.join("; "))
    }
}

/// How `range` was cut from a dump, unless it is all that the file held.
fn cutting(dump: &Dump, range: Range<usize>) -> Option<String> {
    let bytes = &dump.bytes;
    if range.len() == bytes.len() || range.is_empty() {
        return None;
    }
    match PADDINGS.into_iter().find(|&padding| is_padded(bytes, range.clone(), padding)) {
        Some(ERASED) if dump.decoded.is_some() => None,
        Some(padding) => Some(format!("padding of ${padding:02X} removed")),
        None if is_repeats(bytes, range.len()) => {
            Some(format!("read {} times over; one copy used", bytes.len() / range.len()))
        }
        None => Some(format!("taken from offset ${:04X}", range.start)),
    }
}

pub(crate) fn bytes_of(dumps: &[Dump], pieces: &[Piece]) -> Vec<u8> {
    Vec::from_iter(pieces.iter().map(|piece| piece.bytes(dumps))).concat()
}

pub(crate) fn with_high_nibble(bytes: &[u8], high: u8) -> Vec<u8> {
    bytes.iter().map(|byte| (byte & 0x0F) | high).collect()
}

/// Whether every byte is the same.
pub(crate) fn is_uniform(bytes: &[u8]) -> bool {
    bytes.is_empty() || bytes[1..] == bytes[..bytes.len() - 1]
}

/// The value that most bytes have, and how many have it.
pub(crate) fn commonest(bytes: &[u8]) -> (u8, usize) {
    let mut counts = [0; 256];
    for &byte in bytes {
        counts[usize::from(byte)] += 1;
    }
    (0..=u8::MAX).zip(counts).max_by_key(|&(_, count)| count).expect("there are 256")
}

fn is_repeats(bytes: &[u8], size: usize) -> bool {
    bytes.chunks(size).all(|chunk| chunk == &bytes[..size])
}

/// Whether every byte outside `range` is `padding`.
fn is_padded(bytes: &[u8], range: Range<usize>, padding: u8) -> bool {
    bytes[..range.start].iter().chain(&bytes[range.end..]).all(|&byte| byte == padding)
}
