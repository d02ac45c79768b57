//! Proves a fault by undoing it: the result has the good chip's checksums.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Hashes;
use crate::dump::ERASED;
use crate::image::{NIBBLE_PROM_SIZE, with_high_nibble};
use crate::set::Chip;

/// No board of this family has a larger chip.
const SIZE_LIMIT: usize = 0x10000;
/// CRC-32's, with its lowest power in the top bit.
const POLYNOMIAL: u32 = 0xEDB8_8320;

/// A fault, and the chip without it.
pub(crate) struct Proof {
    pub(crate) repair: Repair,
    pub(crate) good: Vec<u8>,
}

/// One change that makes an image good.
#[derive(Clone, Copy)]
pub(crate) enum Repair {
    /// Change the byte at this offset.
    Byte(usize),
    /// Change one bit at each of these offsets.
    TwoBits(usize, usize),
    /// Fill a short image up with this value.
    Pad(u8),
    Rewire(Rewiring),
}

/// A wrong connection between a chip and its reader. Making it twice undoes it.
#[derive(Clone, Copy)]
pub(crate) enum Rewiring {
    SwapData(u8, u8),
    SwapAddress(u8, u8),
    /// Invert the address lines of this mask.
    InvertAddress(usize),
    /// Invert the data lines of this mask.
    InvertData(u8),
}

/// How hard to look.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    Near,
    /// For two changed bits too, which is slow.
    Far,
}

impl Reach {
    /// The work of comparing a suspect with one chip, in passes over its bytes.
    pub(crate) fn cost(self) -> usize {
        match self {
            Self::Near => 2,
            Self::Far => 64,
        }
    }
}

/// A bad image, ready to be compared with many chips.
pub(crate) struct Suspect {
    bytes: Vec<u8>,
    crc32: u32,
    /// Each rewiring, with the CRC that it gives.
    rewired_crcs: OnceCell<Vec<(Rewiring, u32)>>,
    /// The same in full, which is slow, for chips that have no CRC.
    rewired_hashes: OnceCell<Vec<(Rewiring, Hashes)>>,
    /// The number of the bit, counted from the start, whose change alters the CRC by each amount.
    bit_effects: OnceCell<HashMap<u32, usize>>,
    /// If it could be a 4-bit PROM that was read with junk, the same without.
    low_nibbles: Option<Box<Suspect>>,
}

impl Suspect {
    /// The work that all comparisons share, in passes over the bytes.
    pub(crate) const COST: usize = 128;

    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let has_junk = bytes.len() == NIBBLE_PROM_SIZE && !has_four_bits(&bytes);
        Self {
            crc32: crc32fast::hash(&bytes),
            rewired_crcs: OnceCell::new(),
            rewired_hashes: OnceCell::new(),
            bit_effects: OnceCell::new(),
            low_nibbles: has_junk.then(|| Box::new(Self::new(with_high_nibble(&bytes, 0)))),
            bytes,
        }
    }

    /// The change that makes this `chip`, if there is one.
    pub(crate) fn repair(&self, chip: &Chip, reach: Reach) -> Option<Proof> {
        // Among so many tries, a CRC alone could agree by chance.
        let has_sha = chip.checksums.sha1.is_some() || chip.checksums.sha256.is_some();
        if !has_sha
            || self.bytes.is_empty()
            || self.bytes.len() > chip.size
            || chip.size > SIZE_LIMIT
        {
            return None;
        }
        if self.bytes.len() < chip.size {
            return self.padded(chip);
        }
        self.changed_byte(chip)
            .or_else(|| self.rewired(chip))
            .or_else(|| (reach == Reach::Far).then(|| self.changed_bits(chip))?)
            .or_else(|| self.low_nibbles.as_ref()?.repair(chip, reach))
    }

    fn padded(&self, chip: &Chip) -> Option<Proof> {
        [0, ERASED].into_iter().find_map(|padding| {
            let mut padded = self.bytes.clone();
            padded.resize(chip.size, padding);
            confirm(Repair::Pad(padding), padded, chip)
        })
    }

    fn rewired(&self, chip: &Chip) -> Option<Proof> {
        let confirmed = |rewiring: Rewiring| {
            confirm(Repair::Rewire(rewiring), rewiring.apply(&self.bytes), chip)
        };
        if let Some(wanted) = chip.checksums.crc32 {
            let crcs = self.rewired_crcs.get_or_init(|| self.each_rewiring(crc32fast::hash));
            crcs.iter().filter(|(_, crc32)| *crc32 == wanted).find_map(|&(it, _)| confirmed(it))
        } else {
            let all = self.rewired_hashes.get_or_init(|| self.each_rewiring(Hashes::of));
            all.iter().filter(|(_, hashes)| chip.agrees(hashes)).find_map(|&(it, _)| confirmed(it))
        }
    }

    fn each_rewiring<T>(&self, checksum: impl Fn(&[u8]) -> T) -> Vec<(Rewiring, T)> {
        let size = self.bytes.len();
        let is_narrow = size == NIBBLE_PROM_SIZE && has_four_bits(&self.bytes);
        let mut all = vec![Rewiring::InvertData(if is_narrow { 0x0F } else { 0xFF })];
        all.extend(pairs(8).map(|(low, high)| Rewiring::SwapData(low, high)));
        if size.is_power_of_two() {
            let lines = size.ilog2() as u8;
            all.extend((0..lines).map(|line| Rewiring::InvertAddress(1 << line)));
            all.push(Rewiring::InvertAddress(size - 1));
            all.extend(pairs(lines).map(|(low, high)| Rewiring::SwapAddress(low, high)));
        }
        all.into_iter().map(|it| (it, checksum(&it.apply(&self.bytes)))).collect()
    }

    /// One wrong byte changes a CRC by that byte's error, run on through the rest of the image. So
    /// run the difference backwards, and look for a place at which it is just one byte.
    fn changed_byte(&self, chip: &Chip) -> Option<Proof> {
        let mut difference = chip.checksums.crc32? ^ self.crc32;
        let backwards = &*BACKWARDS;
        (0..self.bytes.len()).rev().find_map(|offset| {
            difference = (difference << 8) ^ backwards[difference as usize >> 24];
            let error = u8::try_from(difference).ok().filter(|&error| error != 0)?;
            let mut repaired = self.bytes.clone();
            repaired[offset] ^= error;
            confirm(Repair::Byte(offset), repaired, chip)
        })
    }

    /// The effects of two bits on a CRC add up. So take each bit's effect from the difference, and
    /// look for a bit that has what is left.
    fn changed_bits(&self, chip: &Chip) -> Option<Proof> {
        let difference = chip.checksums.crc32? ^ self.crc32;
        let bits = self.bit_effects.get_or_init(|| bit_effects(self.bytes.len()).collect());
        bit_effects(self.bytes.len()).find_map(|(effect, last)| {
            let first = *bits.get(&(difference ^ effect)).filter(|&&first| first < last)?;
            let mut repaired = self.bytes.clone();
            for bit in [first, last] {
                repaired[bit / 8] ^= 1 << (bit % 8);
            }
            confirm(Repair::TwoBits(first / 8, last / 8), repaired, chip)
        })
    }
}

impl Rewiring {
    fn apply(self, bytes: &[u8]) -> Vec<u8> {
        let addresses = 0..bytes.len();
        match self {
            Self::SwapData(low, high) => {
                bytes.iter().map(|&byte| swap_bits(byte.into(), low, high) as u8).collect()
            }
            Self::SwapAddress(low, high) => {
                addresses.map(|address| bytes[swap_bits(address, low, high)]).collect()
            }
            Self::InvertAddress(mask) => addresses.map(|address| bytes[address ^ mask]).collect(),
            Self::InvertData(mask) => bytes.iter().map(|byte| byte ^ mask).collect(),
        }
    }
}

fn confirm(repair: Repair, good: Vec<u8>, chip: &Chip) -> Option<Proof> {
    chip.agrees(&Hashes::of(&good)).then_some(Proof { repair, good })
}

/// What changing each bit of `size` bytes does to their CRC, and that bit's number. Last bit first.
fn bit_effects(size: usize) -> impl Iterator<Item = (u32, usize)> {
    let on_one_bit = |crc: &u32| Some((crc >> 1) ^ ((crc & 1) * POLYNOMIAL));
    std::iter::successors(Some(POLYNOMIAL), on_one_bit).zip((0..8 * size).rev())
}

/// What running a CRC-32 back by one byte adds to it, for each value of its top byte.
static BACKWARDS: LazyLock<[u32; 256]> = LazyLock::new(|| {
    let back_one_bit = |crc: u32, _| ((crc ^ ((crc >> 31) * POLYNOMIAL)) << 1) | (crc >> 31);
    std::array::from_fn(|top| (0..8).fold((top as u32) << 24, back_one_bit))
});

/// Every two of `count` lines, the lower first.
pub(crate) fn pairs(count: u8) -> impl Iterator<Item = (u8, u8)> {
    (0..count).flat_map(|high| (0..high).map(move |low| (low, high)))
}

fn swap_bits(value: usize, low: u8, high: u8) -> usize {
    let differ = ((value >> low) ^ (value >> high)) & 1;
    value ^ (differ << low) ^ (differ << high)
}

fn has_four_bits(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte <= 0x0F)
}
