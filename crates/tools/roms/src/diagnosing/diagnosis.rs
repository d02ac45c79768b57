//! Says what is wrong with a chip's image. The good chip's checksums are enough for that.

use crate::diagnosing::pins::{address_line, data_line};
use crate::diagnosing::symptoms::{EXPORTED_BLANK, is_exported_blank, symptom};
use crate::identifying::image::{Image, NIBBLE_PROM_SIZE, is_uniform, with_high_nibble};
use crate::identifying::reads::{self, LEAST_VOTERS};
use crate::identifying::repair::{Proof, Reach, Repair, Rewiring, Suspect};
use crate::known::set::{Chip, Set};
use crate::{Catalog, Diagnosis, Fault, Hashes};

/// What an image should have been.
pub(crate) struct Expected<'a> {
    pub(crate) chip: &'a Chip,
    pub(crate) set: &'a Set,
    pub(crate) catalog: &'a Catalog,
    /// A long search is wasted on a set of which no chip is there.
    pub(crate) reach: Reach,
    /// The chip's contents, if the user has a good copy.
    pub(crate) good_copy: Option<&'a [u8]>,
}

impl Expected<'_> {
    /// Why `image` is not the chip. Proof comes first, then symptoms.
    pub(crate) fn diagnose(&self, image: &Image) -> Diagnosis {
        let bytes = &image.bytes;
        if let Some(diagnosis) = self.other_chip(image).or_else(|| self.wrong_size(bytes)) {
            return diagnosis;
        }
        if self.chip.checksums.crc32 == Some(image.hashes.crc32) {
            let text = "The CRC32 agrees but a SHA checksum does not. Check the manifest's row, \
                and then read the chip again.";
            return Diagnosis::new(Fault::Unknown, text);
        }
        if let Some(proof) = self.prove(bytes) {
            return proved(proof, &self.outputs(bytes));
        }
        if self.chip.is_timing_prom() && is_exported_blank(bytes) {
            return Diagnosis::new(Fault::Blank, EXPORTED_BLANK);
        }
        let good = self.good_copy.filter(|good| good.len() == bytes.len());
        let found = symptom(&self.outputs(bytes), good.map(|good| self.outputs(good)).as_deref());
        let mut diagnosis = found.unwrap_or_else(|| {
            let text = "The checksums differ, and no cause shows. Read the chip twice more, and \
                check the reads together: if they differ, clean its pins; if they agree, it may be \
                worn, altered or of a set that is not known.";
            Diagnosis::new(Fault::Unknown, text)
        });
        if let Some(good) = good
            && let Some(places) = reads::differences(&[&self.outputs(good), &self.outputs(bytes)])
            && diagnosis.fault != Fault::Blank
        {
            diagnosis.text += &format!(" It differs from the good copy in {places}.");
        }
        diagnosis
    }

    /// The diagnosis of several reads of the chip, none of them good, if they differ.
    pub(crate) fn unstable(&self, reads: &[&[u8]]) -> Option<Diagnosis> {
        let outputs = Vec::from_iter(reads.iter().map(|read| self.outputs(read)));
        let reads = Vec::from_iter(outputs.iter().map(Vec::as_slice));
        let places = reads::differences(&reads)?;
        let vote = (reads.len() >= LEAST_VOTERS).then(|| reads::majority(&reads));
        let (outcome, repaired) = match vote {
            Some(vote) if self.chip.agrees(&Hashes::of(&vote)) => {
                ("A majority vote gives the good chip.", Some(vote))
            }
            vote => match (reads.iter().find_map(|read| self.prove(read)), vote) {
                (Some(proof), _) => ("One of them can be repaired.", Some(proof.good)),
                (None, Some(_)) => ("A majority vote does not give the good chip.", None),
                (None, None) => ("A third read would allow a majority vote.", None),
            },
        };
        let text = format!(
            "The {} reads differ in {places}. {outcome} Clean the chip's pins, and read it again: \
            if the reads still differ, the chip may be failing.",
            reads.len()
        );
        Some(Diagnosis { fault: Fault::UnstableReads, text, repaired })
    }

    fn prove(&self, bytes: &[u8]) -> Option<Proof> {
        Suspect::new(bytes.into()).repair(self.chip, self.reach)
    }

    /// The board's larger PROMs have four outputs, so the other bits show nothing. A user's own
    /// set may have recorded them.
    fn outputs(&self, bytes: &[u8]) -> Vec<u8> {
        let is_narrow = bytes.len() == NIBBLE_PROM_SIZE && self.set.is_built_in;
        if is_narrow { with_high_nibble(bytes, 0) } else { bytes.into() }
    }

    fn other_chip(&self, image: &Image) -> Option<Diagnosis> {
        // A blank image is the same as any other, so it is nobody's chip.
        if is_uniform(&image.bytes) {
            return None;
        }
        if let Some(twin) = self.set.chips.iter().find(|other| other.agrees(&image.hashes)) {
            let text =
                format!("This is a second copy of {}. Read this socket's own chip.", twin.name);
            return Some(Diagnosis::new(Fault::Unknown, text));
        }
        let owners = self.catalog.owners(image.hashes).take(3);
        let owners =
            Vec::from_iter(owners.map(|(set, chip)| format!("{} of {}", chip.name, set.name)));
        if owners.is_empty() || image.bytes.len() * 2 == self.chip.size {
            return None;
        }
        let text = format!(
            "This is a good chip of another set: {}. The board may mix revisions; if it should \
            not, fit the right chip.",
            owners.join(", ")
        );
        Some(Diagnosis::new(Fault::OtherSet, text))
    }

    fn wrong_size(&self, bytes: &[u8]) -> Option<Diagnosis> {
        let (size, wanted) = (bytes.len(), self.chip.size);
        if size < wanted {
            if let Some(proof) = self.prove(bytes) {
                return Some(proved(proof, bytes));
            }
            let advice = if size * 2 == wanted {
                "If the board has chips of half the size, add the other half. Otherwise read"
            } else {
                "Read"
            };
            let text = format!(
                "The file has {size} of the chip's {wanted} bytes. {advice} it again, and check \
                the programmer's chip type."
            );
            Some(Diagnosis::new(Fault::Truncated, text))
        } else if size > wanted && wanted > 0 && !is_uniform(bytes) {
            let text = format!(
                "The file has {size} bytes, but the chip has {wanted} and is not among them. Check \
                the programmer's chip type."
            );
            Some(Diagnosis::new(Fault::Unknown, text))
        } else {
            None
        }
    }
}

fn proved(Proof { repair, good }: Proof, read: &[u8]) -> Diagnosis {
    const READ_AGAIN: &str = "Read the chip again: if that stays wrong, the chip may have \
        decayed or been patched.";
    let size = good.len();
    let (fault, text) = match repair {
        Repair::Byte(offset) => (
            Fault::ChangedByte(offset),
            format!(
                "The byte at ${offset:04X} is ${:02X}; with ${:02X} there, every checksum agrees. \
                {READ_AGAIN}",
                read[offset], good[offset]
            ),
        ),
        Repair::TwoBits(first, second) => {
            let bit_at = |offset: usize| {
                let bit = (read[offset] ^ good[offset]).trailing_zeros() as u8;
                format!("{} at ${offset:04X}", data_line(size, bit))
            };
            let text = format!(
                "Two bits are wrong: {} and {}. With them changed, every checksum agrees. {READ_AGAIN}",
                bit_at(first),
                bit_at(second)
            );
            (Fault::ChangedBits(first, second), text)
        }
        Repair::Pad(padding) => (
            Fault::Truncated,
            format!(
                "The file has {} of the chip's {size} bytes. With ${padding:02X} in the rest, every \
                checksum agrees, so nothing is lost.",
                read.len()
            ),
        ),
        Repair::Rewire(rewiring) => rewired(rewiring, size),
    };
    Diagnosis { fault, text, repaired: Some(good) }
}

fn rewired(rewiring: Rewiring, size: usize) -> (Fault, String) {
    const WIRING: &str = "the adapter's wiring";
    const SETTINGS: &str = "the programmer's settings, and what has been done to the file";
    let (fault, cure, suspect) = match rewiring {
        Rewiring::SwapData(low, high) => (
            Fault::SwappedDataLines(low, high),
            format!("Exchanging {} and {}", data_line(size, low), data_line(size, high)),
            WIRING,
        ),
        Rewiring::SwapAddress(low, high) => (
            Fault::SwappedAddressLines(low, high),
            format!("Exchanging {} and {}", address_line(size, low), address_line(size, high)),
            WIRING,
        ),
        Rewiring::InvertAddress(mask) if mask == size - 1 => {
            (Fault::Reordered, "Reading the bytes backwards".into(), SETTINGS)
        }
        Rewiring::InvertAddress(mask) => {
            let parts = match mask {
                1 => "the bytes of each pair".into(),
                _ if 2 * mask == size => "the two halves".into(),
                _ => format!("each two blocks of {mask} bytes"),
            };
            let line = address_line(size, mask.ilog2() as u8);
            (Fault::Reordered, format!("Exchanging {parts}, as if {line} were inverted,"), SETTINGS)
        }
        Rewiring::InvertData(_) => (Fault::Inverted, "Inverting every bit".into(), SETTINGS),
    };
    (fault, format!("{cure} gives the good chip, so nothing in it is lost. Check {suspect}."))
}
