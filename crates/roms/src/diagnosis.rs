//! Says what is wrong with a chip's image, from that image and the good chip's checksums alone.

use crate::catalog::{Chip, Set};
use crate::images::Image;
use crate::sockets::{address_pin, data_pin};
use crate::{Catalog, Hashes};

/// What is wrong with a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Every byte is the same.
    Blank,
    /// This data bit never changes.
    StuckDataBit(u8),
    /// This address line makes no difference.
    StuckAddressLine(u8),
    /// Exchanging these two data bits gives the good chip.
    SwappedDataLines(u8, u8),
    /// Changing the byte at this offset gives the good chip.
    ChangedByte(usize),
    /// The file is shorter than the chip.
    Truncated,
    /// It is a good chip of another set.
    OtherSet,
    /// The evidence shows none of these.
    Unknown,
}

/// A fault, with the evidence for it and what to try next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// What is wrong.
    pub fault: Fault,
    /// The same for a person.
    pub text: String,
}

fn diagnosis(fault: Fault, text: String) -> Diagnosis {
    Diagnosis { fault, text }
}

/// Why `image` is not `chip` of `set`. Proof comes first, then symptoms.
pub(crate) fn diagnose(image: &Image, chip: &Chip, set: &Set, catalog: &Catalog) -> Diagnosis {
    let (bytes, size) = (image.bytes.as_slice(), image.bytes.len());
    let is_uniform = bytes.iter().all(|byte| *byte == bytes[0]);
    let owner = || {
        catalog
            .owners(image.hashes)
            .min_by_key(|(owner, _)| owner.name != set.name)
            .filter(|_| !is_uniform)
    };
    if size < chip.size
        && owner().is_none_or(|(_, other)| other.size < chip.size && size * 2 == chip.size)
    {
        let hint = if size * 2 == chip.size {
            "If the board has chips of half the size, add the other half. Otherwise read"
        } else {
            "Read"
        };
        let text = format!(
            "The file has {size} of the chip's {} bytes. {hint} it again, and check the programmer's chip type.",
            chip.size
        );
        return diagnosis(Fault::Truncated, text);
    }
    if let Some((owner, other)) = owner() {
        return match owner.name == set.name {
            true => diagnosis(
                Fault::Unknown,
                format!("This is a second copy of {}. Read the chip from this socket.", other.name),
            ),
            false => diagnosis(
                Fault::OtherSet,
                format!(
                    "This is a good {} of the set {}. The board may mix revisions; if it should not, fit the right chip.",
                    other.name, owner.name
                ),
            ),
        };
    }
    if size > chip.size && chip.size > 0 && !is_uniform {
        let text = format!(
            "The file has {size} bytes, but the chip has {} and is not among them. Check the programmer's chip type.",
            chip.size
        );
        return diagnosis(Fault::Unknown, text);
    }
    if chip.crc32 == Some(image.hashes.crc32) {
        let text = "The CRC32 agrees but a SHA checksum does not. Check the manifest's row, and then read the chip again.";
        return diagnosis(Fault::Unknown, text.into());
    }
    repair(bytes, chip).or_else(|| symptom(bytes)).unwrap_or_else(|| {
        let text = "The checksums differ, and no single fault explains it. Read the chip twice more: if the reads \
            differ, clean its pins; if they agree, it is worn, altered or of a set that is not known.";
        diagnosis(Fault::Unknown, text.into())
    })
}

/// A fault that is proved, because undoing it gives the good chip's checksums.
pub(crate) fn repair(bytes: &[u8], chip: &Chip) -> Option<Diagnosis> {
    // A CRC alone could agree by chance.
    if bytes.len() != chip.size || (chip.sha1.is_none() && chip.sha256.is_none()) {
        return None;
    }
    let attempt = |bytes: &[u8]| changed_byte(bytes, chip).or_else(|| swapped_lines(bytes, chip));
    let low_nibbles = || bytes.iter().map(|byte| byte & 0x0F).collect::<Vec<_>>();
    attempt(bytes).or_else(|| (chip.size == 256).then(low_nibbles).and_then(|prom| attempt(&prom)))
}

fn swapped_lines(bytes: &[u8], chip: &Chip) -> Option<Diagnosis> {
    let mut pairs = (0..8).flat_map(|high| (0..high).map(move |low| (low, high)));
    let (low, high) = pairs.find(|&(low, high)| {
        let swap = |byte: &u8| byte ^ (((byte >> low ^ byte >> high) & 1) * (1 << low | 1 << high));
        let swapped: Vec<u8> = bytes.iter().map(swap).collect();
        chip.crc32.is_none_or(|crc32| crc32 == crc32fast::hash(&swapped))
            && chip.agrees(&Hashes::of(&swapped))
    })?;
    let [first, second] = [low, high].map(|bit| with_pin('D', bit, data_pin(chip.size, bit)));
    let text = format!(
        "Exchanging {first} and {second} gives the good chip, so the chip is sound. Check the adapter's wiring."
    );
    Some(diagnosis(Fault::SwappedDataLines(low, high), text))
}

/// One wrong byte changes a CRC by that byte's error, run on through the rest of the image. So run
/// the difference backwards, and look for a place at which it is just one byte.
fn changed_byte(bytes: &[u8], chip: &Chip) -> Option<Diagnosis> {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let mut difference = chip.crc32? ^ crc32fast::hash(bytes);
    (0..bytes.len()).rev().find_map(|offset| {
        for _ in 0..8 {
            let carry = difference >> 31;
            difference = (difference ^ (carry * POLYNOMIAL)) << 1 | carry;
        }
        let error = u8::try_from(difference).ok().filter(|&error| error != 0)?;
        let mut mended = bytes.to_vec();
        mended[offset] ^= error;
        chip.agrees(&Hashes::of(&mended)).then(|| {
            let text = format!(
                "The byte at ${offset:04X} is ${:02X}; with ${:02X} there, every checksum agrees. Read the chip \
                again: if the byte stays wrong, the chip has decayed or been patched.",
                bytes[offset], mended[offset]
            );
            diagnosis(Fault::ChangedByte(offset), text)
        })
    })
}

/// A pattern that a sound chip of this board would not show. It needs no checksum.
pub(crate) fn symptom(bytes: &[u8]) -> Option<Diagnosis> {
    let first = *bytes.first()?;
    let changing = bytes.iter().fold(0, |bits, byte| bits | byte ^ first);
    let size = bytes.len();
    if changing == 0 || size == 256 && changing & 0x0F == 0 {
        let text = format!(
            "Every byte reads as ${first:02X}. The chip is erased, dead or not powered: check that it is the \
            right way round, and the programmer's chip type."
        );
        return Some(diagnosis(Fault::Blank, text));
    }
    // An image with little in it can show any pattern by chance.
    let commonest =
        (0..=255).map(|value| bytes.iter().filter(|&&byte| byte == value).count()).max()?;
    if !size.is_power_of_two() || size < 32 || commonest > size * 7 / 8 {
        return None;
    }

    let is_dead = |&line: &u8| (0..size).all(|at| bytes[at] == bytes[at ^ 1 << line]);
    let dead_lines: Vec<u8> = (0..size.ilog2() as u8).filter(is_dead).collect();
    let width = if size == 256 && changing < 0x10 { 4 } else { 8 };
    let dead_bits: Vec<u8> = (0..width).filter(|bit| changing >> bit & 1 == 0).collect();
    match (&dead_lines[..], &dead_bits[..]) {
        (&[line], _) => {
            let name = with_pin('A', line, address_pin(size, line));
            let advice = match (size, line) {
                (0x1000, 11) => {
                    "It is pin 18 of a 2532 and pin 21 of a 2732: check the programmer's chip type"
                }
                _ => "Clean and reseat that pin",
            };
            let text = format!(
                "The bytes repeat as if {name} were stuck. {advice}, and read the chip again."
            );
            Some(diagnosis(Fault::StuckAddressLine(line), text))
        }
        ([], &[bit]) => {
            let (name, level) = (with_pin('D', bit, data_pin(size, bit)), first >> bit & 1);
            let text = format!(
                "{name} is {level} in every byte. Clean and reseat that pin, and read the chip again."
            );
            Some(diagnosis(Fault::StuckDataBit(bit), text))
        }
        _ => None,
    }
}

fn with_pin(bus: char, line: u8, pin: Option<u8>) -> String {
    pin.map_or_else(|| format!("{bus}{line}"), |pin| format!("{bus}{line} (pin {pin})"))
}
