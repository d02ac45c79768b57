//! Says what is wrong with a chip's image, from that image and the good chip's checksums alone.

use crate::Catalog;
use crate::catalog::{Chip, Set};
use crate::images::{Image, is_uniform};
use crate::repair::{Repair, Suspect, low_nibbles};
use crate::sockets::{address_pin, data_pin};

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
    let is_half = size * 2 == chip.size;
    // A blank image is the same as any other, so it is nobody's chip.
    let is_blank = is_uniform(bytes);
    let twin = set.chips.iter().find(|other| other.agrees(&image.hashes));
    if let Some(twin) = twin.filter(|_| !is_blank) {
        let text = format!("This is a second copy of {}. Read this socket's own chip.", twin.name);
        return diagnosis(Fault::Unknown, text);
    }
    let owners: Vec<_> = catalog.owners(image.hashes).collect();
    if !owners.is_empty() && !is_blank && !is_half {
        let named =
            owners.iter().take(3).map(|(set, chip)| format!("{} of {}", chip.name, set.name));
        let text = format!(
            "This is a good chip of another set: {}. The board may mix revisions; if it should not, fit the right chip.",
            Vec::from_iter(named).join(", ")
        );
        return diagnosis(Fault::OtherSet, text);
    }
    if size < chip.size {
        let advice = match is_half {
            true => "If the board has chips of half the size, add the other half. Otherwise read",
            false => "Read",
        };
        let text = format!(
            "The file has {size} of the chip's {} bytes. {advice} it again, and check the programmer's chip type.",
            chip.size
        );
        return diagnosis(Fault::Truncated, text);
    }
    if size > chip.size && chip.size > 0 && !is_blank {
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
    // The board's PROMs of this size have four outputs, so the other bits show nothing.
    let outputs = if size == 256 && !set.custom { low_nibbles(bytes) } else { bytes.to_vec() };
    let proof = Suspect::new(bytes.into()).repair(chip).map(|repair| proved(&repair, size));
    proof.or_else(|| symptom(&outputs)).unwrap_or_else(|| {
        let text = "The checksums differ, and no single fault explains it. Read the chip twice more: if the reads \
            differ, clean its pins; if they agree, it is worn, altered or of a set that is not known.";
        diagnosis(Fault::Unknown, text.into())
    })
}

fn proved(repair: &Repair, size: usize) -> Diagnosis {
    match *repair {
        Repair::Swap(low, high) => {
            let [first, second] = [low, high].map(|bit| with_pin('D', bit, data_pin(size, bit)));
            let text = format!(
                "Exchanging {first} and {second} gives the good chip, so the chip is sound. Check the adapter's wiring."
            );
            diagnosis(Fault::SwappedDataLines(low, high), text)
        }
        Repair::Byte { offset, read, good } => {
            let text = format!(
                "The byte at ${offset:04X} is ${read:02X}; with ${good:02X} there, every checksum agrees. Read the chip \
                again: if the byte stays wrong, the chip has decayed or been patched."
            );
            diagnosis(Fault::ChangedByte(offset), text)
        }
    }
}

/// A pattern that a sound chip of this board would not show. It needs no checksum.
pub(crate) fn symptom(bytes: &[u8]) -> Option<Diagnosis> {
    let first = *bytes.first()?;
    let changing = bytes.iter().fold(0, |bits, byte| bits | byte ^ first);
    let size = bytes.len();
    if changing == 0 || size == 256 && changing & 0x0F == 0 {
        let value = if size == 256 {
            format!("${:X} in its low 4 bits", first & 0x0F)
        } else {
            format!("${first:02X}")
        };
        let text = format!(
            "Every byte reads as {value}. The chip is erased, dead or not powered: check that it is the \
            right way round, and the programmer's chip type."
        );
        return Some(diagnosis(Fault::Blank, text));
    }
    // An image with little in it can show any pattern by chance.
    let mut counts = [0; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let commonest = counts.into_iter().max()?;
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
