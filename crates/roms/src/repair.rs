//! Proves a fault by undoing it: the result has the good chip's checksums.

use std::cell::OnceCell;
use std::sync::LazyLock;

use crate::Hashes;
use crate::catalog::Chip;

/// One change that makes an image good.
pub(crate) enum Repair {
    Byte { offset: usize, read: u8, good: u8 },
    Swap(u8, u8),
}

/// A bad image, ready to be compared with many chips.
pub(crate) struct Suspect {
    bytes: Vec<u8>,
    crc32: u32,
    /// For each of [`pairs`], the CRC with those bits exchanged.
    swapped_crcs: Vec<u32>,
    /// The same in full, which is slow, for chips that have no CRC.
    swapped_hashes: OnceCell<Vec<Hashes>>,
    /// If it could be a 4-bit PROM that was read with junk, the same without.
    low_nibbles: Option<Box<Suspect>>,
}

impl Suspect {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let has_junk = bytes.len() == 256 && bytes.iter().any(|&byte| byte > 0x0F);
        Self {
            crc32: crc32fast::hash(&bytes),
            swapped_crcs: pairs().map(|pair| crc32fast::hash(&swap(&bytes, pair))).collect(),
            swapped_hashes: OnceCell::new(),
            low_nibbles: has_junk.then(|| Box::new(Self::new(low_nibbles(&bytes)))),
            bytes,
        }
    }

    /// The change that makes this `chip`, if there is one.
    pub(crate) fn repair(&self, chip: &Chip) -> Option<Repair> {
        // A CRC alone could agree by chance.
        if self.bytes.len() != chip.size || (chip.sha1.is_none() && chip.sha256.is_none()) {
            return None;
        }
        let repair = self.changed_byte(chip).or_else(|| self.swapped_lines(chip));
        repair.or_else(|| self.low_nibbles.as_ref()?.repair(chip))
    }

    fn swapped_lines(&self, chip: &Chip) -> Option<Repair> {
        let hashes = |pair| Hashes::of(&swap(&self.bytes, pair));
        let mends = |&(index, pair): &(usize, (u8, u8))| match chip.crc32 {
            Some(crc32) => crc32 == self.swapped_crcs[index] && chip.agrees(&hashes(pair)),
            None => chip
                .agrees(&self.swapped_hashes.get_or_init(|| pairs().map(hashes).collect())[index]),
        };
        pairs().enumerate().find(mends).map(|(_, (low, high))| Repair::Swap(low, high))
    }

    /// One wrong byte changes a CRC by that byte's error, run on through the rest of the image. So
    /// run the difference backwards, and look for a place at which it is just one byte.
    fn changed_byte(&self, chip: &Chip) -> Option<Repair> {
        let (mut difference, backwards) = (chip.crc32? ^ self.crc32, &*BACKWARDS);
        for (offset, &read) in self.bytes.iter().enumerate().rev() {
            difference = difference << 8 ^ backwards[difference as usize >> 24];
            if let 1..=0xFF = difference {
                let mut mended = self.bytes.clone();
                mended[offset] ^= difference as u8;
                if chip.agrees(&Hashes::of(&mended)) {
                    return Some(Repair::Byte { offset, read, good: mended[offset] });
                }
            }
        }
        None
    }
}

/// What running a CRC-32 back by one byte adds to it, for each value of its top byte.
static BACKWARDS: LazyLock<[u32; 256]> = LazyLock::new(|| {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let back_one_bit = |crc: u32, _| (crc ^ ((crc >> 31) * POLYNOMIAL)) << 1 | crc >> 31;
    std::array::from_fn(|top| (0..8).fold((top as u32) << 24, back_one_bit))
});

/// Every two data bits, the lower first.
fn pairs() -> impl Iterator<Item = (u8, u8)> {
    (0..8).flat_map(|high| (0..high).map(move |low| (low, high)))
}

fn swap(bytes: &[u8], (low, high): (u8, u8)) -> Vec<u8> {
    let (low, high) = (1_u8 << low, 1_u8 << high);
    let mask = |byte: u8| u8::from((byte & low == 0) != (byte & high == 0)).wrapping_neg();
    // A plain loop without branches, which the compiler makes wide.
    let mut swapped = bytes.to_vec();
    for byte in &mut swapped {
        *byte ^= mask(*byte) & (low | high);
    }
    swapped
}

pub(crate) fn low_nibbles(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte & 0x0F).collect()
}
