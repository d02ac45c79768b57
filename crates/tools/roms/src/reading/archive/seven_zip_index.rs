//! Measures a 7z archive's index without unpacking it.
//!
//! The decoder sets memory aside for every entry that the index claims, and has only one limit for
//! the index and the far larger dictionary.

use std::io::SeekFrom;

use pacboard_files::Stream;

/// The largest index that is unpacked.
pub(super) const LIMIT: u64 = 1 << 20;

const HEADER_SIZE: usize = 32;
/// Where the header gives the index's offset and size.
const OFFSET_FIELD: usize = 12;
const SIZE_FIELD: usize = 20;

// The tags of the index's parts.
const END: u8 = 0x00;
const PACK_INFO: u8 = 0x06;
const UNPACK_INFO: u8 = 0x07;
const PACKED_SIZE: u8 = 0x09;
const CRC: u8 = 0x0A;
const CODERS: u8 = 0x0B;
const UNPACKED_SIZE: u8 = 0x0C;
const PACKED_INDEX: u8 = 0x17;

// A coder's first byte.
const NAME_LENGTH: u8 = 0x0F;
const HAS_SETTINGS: u8 = 0x20;

/// The index's size once unpacked, or `None` if the archive is damaged.
pub(super) fn unpacked_size(archive: &mut dyn Stream) -> Option<u64> {
    let mut header = [0; HEADER_SIZE];
    archive.read_exact(&mut header).ok()?;
    let field = |at: usize| header[at..].first_chunk().copied().map(u64::from_le_bytes);
    let size = field(SIZE_FIELD)?;
    archive.seek(SeekFrom::Start(field(OFFSET_FIELD)?.checked_add(HEADER_SIZE as u64)?)).ok()?;
    let mut bytes = vec![0; size.min(LIMIT) as usize];
    archive.read_exact(&mut bytes).ok()?;
    let mut index = Reader { rest: &bytes };
    if index.byte()? != PACKED_INDEX {
        return Some(size);
    }

    // One packed stream: its place, its size and perhaps its CRC.
    index.expect(&[PACK_INFO])?;
    index.number()?;
    index.expect(&[1, PACKED_SIZE])?;
    index.number()?;
    if index.expect(&[CRC, 1]).is_some() {
        index.take(4)?;
    }
    // One chain of coders, each with a name and perhaps settings, and the links between them.
    index.expect(&[END, UNPACK_INFO, CODERS, 1, 0])?;
    let coders = index.byte().filter(|count| (1..=4).contains(count))?;
    for _ in 0..coders {
        let flags = index.byte().filter(|flags| flags & !(NAME_LENGTH | HAS_SETTINGS) == 0)?;
        index.take((flags & NAME_LENGTH).into())?;
        let settings = if flags & HAS_SETTINGS == 0 { 0 } else { index.number()? };
        index.take(settings.try_into().ok()?)?;
    }
    index.take(2 * usize::from(coders - 1))?;
    // The size of each coder's output.
    index.expect(&[UNPACKED_SIZE])?;
    (0..coders).try_fold(size, |largest, _| Some(largest.max(index.number()?)))
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn expect(&mut self, bytes: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(bytes)?;
        Some(())
    }

    /// The first byte's leading ones count the bytes that follow; the rest of it is the top.
    fn number(&mut self) -> Option<u64> {
        let first = self.byte()?;
        let top = u64::from(first) & (0x7F >> first.leading_ones());
        let rest = self.take(first.leading_ones() as usize)?;
        Some(rest.iter().rfold(top, |number, &byte| (number << 8) | u64::from(byte)))
    }
}
