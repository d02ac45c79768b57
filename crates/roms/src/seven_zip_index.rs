//! Measures a 7z archive's index without unpacking it.
//!
//! The decoder sets memory aside for every entry that the index claims, and has only one limit for
//! the index and the far larger dictionary.

/// The index's size once unpacked, or `None` if the archive is damaged.
pub(crate) fn unpacked_size(archive: &[u8]) -> Option<u64> {
    let field = |at| Some(u64::from_le_bytes(*archive.get(at..)?.first_chunk()?));
    let (offset, size) = (usize::try_from(field(12)?).ok()?, field(20)?);
    let mut index = Reader(archive.get(32..)?.get(offset..)?.get(..usize::try_from(size).ok()?)?);
    const PACKED: u8 = 0x17;
    if index.byte()? != PACKED {
        return Some(size);
    }

    // One packed stream: its place, its size and perhaps its CRC.
    index.expect(&[0x06])?;
    index.number()?;
    index.expect(&[1, 0x09])?;
    index.number()?;
    if index.expect(&[0x0A, 1]).is_some() {
        index.take(4)?;
    }
    // One chain of coders, each with a name and perhaps settings, and the links between them.
    index.expect(&[0, 0x07, 0x0B, 1, 0])?;
    let coders = index.byte().filter(|count| (1..=4).contains(count))?;
    for _ in 0..coders {
        let flags = index.byte().filter(|flags| flags & 0xD0 == 0)?;
        index.take((flags & 0x0F).into())?;
        let settings = if flags & 0x20 == 0 { 0 } else { index.number()? };
        index.take(settings.try_into().ok()?)?;
    }
    index.take(2 * usize::from(coders - 1))?;
    // The size of each coder's output.
    index.expect(&[0x0C])?;
    (0..coders).try_fold(size, |largest, _| Some(largest.max(index.number()?)))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn expect(&mut self, bytes: &[u8]) -> Option<()> {
        self.0 = self.0.strip_prefix(bytes)?;
        Some(())
    }

    /// The first byte's leading ones count the bytes that follow; the rest of it is the top.
    fn number(&mut self) -> Option<u64> {
        let first = self.byte()?;
        let top = u64::from(first) & 0x7F >> first.leading_ones();
        let rest = self.take(first.leading_ones() as usize)?;
        Some(rest.iter().rfold(top, |number, &byte| number << 8 | u64::from(byte)))
    }
}
