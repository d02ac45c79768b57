//! Proves a fault by undoing it: the result has the good chip's checksums.

use std::cell::OnceCell;
use std::sync::LazyLock;

use crate::identifying::image::{NIBBLE_PROM_SIZE, with_high_nibble};
use crate::known::set::Chip;
use crate::reading::dump::ERASED;
use crate::{Checksums, Hashes};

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
    /// For a changed byte, and at the data lines.
    Near,
    /// At the address lines too.
    Addresses,
    /// For two changed bits too.
    Far,
}

impl Reach {
    /// The work of comparing a suspect with one chip, in passes over its bytes.
    pub(crate) fn cost(self) -> usize {
        match self {
            Self::Near | Self::Addresses => 2,
            Self::Far => 64,
        }
    }
}

/// Which lines a rewiring is of.
#[derive(Clone, Copy)]
enum Lines {
    Data,
    Address,
}

/// A bad image, ready to be compared with many chips.
pub(crate) struct Suspect {
    bytes: Vec<u8>,
    crc32: u32,
    /// For each kind of `Lines`, each rewiring with the CRC that it gives.
    rewired_crcs: [OnceCell<Vec<(Rewiring, u32)>>; 2],
    /// The same in full, which is slow, for chips that have no CRC.
    rewired_hashes: [OnceCell<Vec<(Rewiring, Hashes)>>; 2],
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
            rewired_crcs: Default::default(),
            rewired_hashes: Default::default(),
            low_nibbles: has_junk.then(|| Box::new(Self::new(with_high_nibble(&bytes, 0)))),
            bytes,
        }
    }

    /// The change that makes this `chip`, if there is one.
    pub(crate) fn repair(&self, chip: &Chip, reach: Reach) -> Option<Proof> {
        // Among so many tries, a CRC alone could agree by chance.
        let has_hash = Checksums { crc32: None, ..chip.checksums } != Checksums::default();
        if !has_hash
            || self.bytes.is_empty()
            || self.bytes.len() > chip.size
            || chip.size > SIZE_LIMIT
        {
            return None;
        }
        if self.bytes.len() < chip.size {
            return self.padded(chip);
        }
        let mut proof = self.changed_byte(chip).or_else(|| self.rewired(chip, Lines::Data));
        if reach != Reach::Near {
            proof = proof.or_else(|| self.rewired(chip, Lines::Address));
        }
        if reach == Reach::Far {
            proof = proof.or_else(|| self.changed_bits(chip));
        }
        proof.or_else(|| self.low_nibbles.as_ref()?.repair(chip, reach))
    }

    fn padded(&self, chip: &Chip) -> Option<Proof> {
        [0, ERASED].into_iter().find_map(|padding| {
            let mut padded = self.bytes.clone();
            padded.resize(chip.size, padding);
            confirm(Repair::Pad(padding), padded, chip)
        })
    }

    fn rewired(&self, chip: &Chip, lines: Lines) -> Option<Proof> {
        let confirmed = |it: Rewiring| confirm(Repair::Rewire(it), it.apply(&self.bytes), chip);
        if let Some(wanted) = chip.checksums.crc32 {
            let crcs = self.rewired_crcs[lines as usize].get_or_init(|| self.crcs(lines));
            crcs.iter().filter(|(_, crc32)| *crc32 == wanted).find_map(|&(it, _)| confirmed(it))
        } else {
            let hashed = |it: Rewiring| (it, Hashes::of(&it.apply(&self.bytes)));
            let all = self.rewired_hashes[lines as usize]
                .get_or_init(|| self.rewirings(lines).into_iter().map(hashed).collect());
            all.iter().filter(|(_, hashes)| chip.agrees(hashes)).find_map(|&(it, _)| confirmed(it))
        }
    }

    fn crcs(&self, lines: Lines) -> Vec<(Rewiring, u32)> {
        let with_crc = |it: Rewiring| (it, crc32fast::hash(&it.apply(&self.bytes)));
        self.rewirings(lines).into_iter().map(with_crc).collect()
    }

    fn rewirings(&self, lines: Lines) -> Vec<Rewiring> {
        let size = self.bytes.len();
        let mut all = Vec::new();
        match lines {
            Lines::Data => {
                let is_narrow = size == NIBBLE_PROM_SIZE && has_four_bits(&self.bytes);
                all.push(Rewiring::InvertData(if is_narrow { 0x0F } else { 0xFF }));
                all.extend(pairs(8).map(|(low, high)| Rewiring::SwapData(low, high)));
            }
            Lines::Address if size.is_power_of_two() => {
                let count = size.ilog2() as u8;
                all.extend((0..count).map(|line| Rewiring::InvertAddress(1 << line)));
                all.push(Rewiring::InvertAddress(size - 1));
                all.extend(pairs(count).map(|(low, high)| Rewiring::SwapAddress(low, high)));
            }
            Lines::Address => {}
        }
        all
    }

    /// One wrong byte changes a CRC by that byte's error, run on through the rest of the image. So
    /// run the difference backwards, four bytes at a time, and look for where it is just one byte.
    fn changed_byte(&self, chip: &Chip) -> Option<Proof> {
        let mut difference = chip.checksums.crc32? ^ self.crc32;
        let backwards = &*BACKWARDS;
        for end in (1..=self.bytes.len()).rev().step_by(4) {
            let parts = backwards.iter().zip(difference.to_le_bytes());
            difference = parts.fold(0, |sum, (table, byte)| sum ^ table[usize::from(byte)]);
            // It is now the error of the four bytes before `end`, the first in its lowest bits.
            let place = (difference.trailing_zeros() / 8 % 4) as usize;
            if let Ok(error @ 1..) = u8::try_from(difference >> (8 * place))
                && let Some(offset) = (end + place).checked_sub(4)
            {
                let mut repaired = self.bytes.clone();
                repaired[offset] ^= error;
                if let Some(proof) = confirm(Repair::Byte(offset), repaired, chip) {
                    return Some(proof);
                }
            }
        }
        None
    }

    /// The effects of two bits on a CRC add up. So take each bit's effect from the difference, and
    /// look for a bit that has what is left.
    fn changed_bits(&self, chip: &Chip) -> Option<Proof> {
        let difference = chip.checksums.crc32? ^ self.crc32;
        let effects = BitEffects::of(self.bytes.len());
        effects.by_bit.iter().enumerate().find_map(|(first, effect)| {
            let second = effects.bit_with(difference ^ effect).filter(|&second| second > first)?;
            let mut repaired = self.bytes.clone();
            for bit in [first, second] {
                repaired[bit / 8] ^= 1 << (bit % 8);
            }
            confirm(Repair::TwoBits(first / 8, second / 8), repaired, chip)
        })
    }
}

/// What changing each bit of an image does to its CRC. The bits are numbered from the start.
struct BitEffects {
    by_bit: Vec<u32>,
    /// A hash table of the bits' numbers. A CRC is well mixed, so it is its own hash.
    slots: Vec<u32>,
}

impl BitEffects {
    const EMPTY: u32 = u32::MAX;

    fn of(size: usize) -> Self {
        let mut by_bit = vec![0; 8 * size];
        let mut slots = vec![Self::EMPTY; (4 * by_bit.len()).next_power_of_two()];
        let mut effect = POLYNOMIAL;
        for bit in (0..by_bit.len()).rev() {
            by_bit[bit] = effect;
            let mut slot = effect as usize & (slots.len() - 1);
            while slots[slot] != Self::EMPTY {
                slot = (slot + 1) & (slots.len() - 1);
            }
            slots[slot] = bit as u32;
            effect = (effect >> 1) ^ ((effect & 1) * POLYNOMIAL);
        }
        Self { by_bit, slots }
    }

    fn bit_with(&self, effect: u32) -> Option<usize> {
        let mut slot = effect as usize;
        loop {
            // An empty slot's number is no bit's.
            let bit = self.slots[slot & (self.slots.len() - 1)] as usize;
            if *self.by_bit.get(bit)? == effect {
                return Some(bit);
            }
            slot = slot.wrapping_add(1);
        }
    }
}

impl Rewiring {
    fn apply(self, bytes: &[u8]) -> Vec<u8> {
        let mut rewired = bytes.to_vec();
        match self {
            Self::SwapData(low, high) => {
                // Eight bytes at a time.
                let lowest_bits = u64::from_ne_bytes([1; 8]);
                rewired.resize(bytes.len().next_multiple_of(8), 0);
                for eight in rewired.as_chunks_mut::<8>().0 {
                    let value = u64::from_le_bytes(*eight);
                    let differ = ((value >> low) ^ (value >> high)) & lowest_bits;
                    *eight = (value ^ (differ << low) ^ (differ << high)).to_le_bytes();
                }
                rewired.truncate(bytes.len());
            }
            Self::SwapAddress(low, high) => {
                let (low, high) = (1 << low, 1 << high);
                // Every address that has the low line set and the high line clear.
                let mut address = low;
                while address < bytes.len() {
                    rewired.swap(address, address ^ low ^ high);
                    address = (((address | high) + 1) | low) & !high;
                }
            }
            Self::InvertAddress(mask) => {
                for (address, byte) in rewired.iter_mut().enumerate() {
                    *byte = bytes[address ^ mask];
                }
            }
            Self::InvertData(mask) => rewired.iter_mut().for_each(|byte| *byte ^= mask),
        }
        rewired
    }
}

fn confirm(repair: Repair, good: Vec<u8>, chip: &Chip) -> Option<Proof> {
    chip.agrees(&Hashes::of(&good)).then_some(Proof { repair, good })
}

/// What each value of each byte of a CRC-32 becomes, when that is run back by four bytes.
static BACKWARDS: LazyLock<[[u32; 256]; 4]> = LazyLock::new(|| {
    let back_one_bit = |crc: u32, _| ((crc ^ ((crc >> 31) * POLYNOMIAL)) << 1) | (crc >> 31);
    let back = |crc: usize| (0..32).fold(crc as u32, back_one_bit);
    [0, 8, 16, 24].map(|shift| std::array::from_fn(|byte| back(byte << shift)))
});

/// Every two of `count` lines, the lower first.
pub(crate) fn pairs(count: u8) -> impl Iterator<Item = (u8, u8)> {
    (0..count).flat_map(|high| (0..high).map(move |low| (low, high)))
}

fn has_four_bits(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte <= 0x0F)
}
