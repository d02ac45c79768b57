//! Patterns that a sound chip of this board would not show. They need no checksum, and prove nothing.

use std::collections::BTreeSet;

use crate::diagnosing::pins::{address_line, data_line, differs_by_type};
use crate::identifying::image::{NIBBLE_PROM_SIZE, commonest};
use crate::identifying::reads::list;
use crate::identifying::repair::pairs;
use crate::reading::dump::SMALLEST_CHIP;
use crate::{Diagnosis, Fault};

/// So many different values are unlikely to share a pattern by chance.
const ENOUGH_VALUES: usize = 12;

/// The pattern in `bytes`, if they have one.
pub(crate) fn symptom(bytes: &[u8]) -> Option<Diagnosis> {
    let first = *bytes.first()?;
    let changing = bytes.iter().fold(0, |bits, byte| bits | (byte ^ first));
    let width = if bytes.len() == NIBBLE_PROM_SIZE && changing <= 0x0F { 4 } else { 8 };
    let read = Read { bytes, size: bytes.len(), changing, width };
    if let Some(blank) = read.blank() {
        return Some(blank);
    }
    if !read.size.is_power_of_two() || read.size < SMALLEST_CHIP || is_nearly_empty(bytes) {
        return None;
    }
    read.stuck_address_lines()
        .or_else(|| read.half_blank())
        .or_else(|| read.stuck_data_bits())
        .or_else(|| read.bridged_data_lines())
}

/// An image with little in it can show any pattern by chance.
fn is_nearly_empty(bytes: &[u8]) -> bool {
    let (_, count) = commonest(bytes);
    count > bytes.len() * 7 / 8
}

struct Read<'a> {
    bytes: &'a [u8],
    size: usize,
    /// The bits that are not the same in every byte.
    changing: u8,
    /// How many outputs the chip has.
    width: u8,
}

impl Read<'_> {
    fn blank(&self) -> Option<Diagnosis> {
        let first = self.bytes[0];
        let value = if self.size == NIBBLE_PROM_SIZE && self.changing & 0x0F == 0 {
            format!("${:X} in its low 4 bits", first & 0x0F)
        } else if self.changing == 0 {
            format!("${first:02X}")
        } else {
            return None;
        };
        let text = format!(
            "Every byte reads as {value}. The chip is erased, dead or not powered: check that it \
            is the right way round, and the programmer's chip type."
        );
        Some(Diagnosis::new(Fault::Blank, text))
    }

    fn address_lines(&self) -> std::ops::Range<u8> {
        0..self.size.ilog2() as u8
    }

    fn stuck_address_lines(&self) -> Option<Diagnosis> {
        let is_stuck =
            |&line: &u8| (0..self.size).all(|at| self.bytes[at] == self.bytes[at ^ (1 << line)]);
        let lines = Vec::from_iter(self.address_lines().filter(is_stuck));
        let (fault, advice) = match lines[..] {
            [] => return None,
            [line] => (Fault::StuckAddressLine(line), self.advice_on(line)),
            _ => (
                Fault::StuckAddressLines(mask_of(&lines)),
                "Check the programmer's chip type, clean and reseat those pins",
            ),
        };
        let names = list(lines.iter().map(|&line| address_line(self.size, line)));
        let text = format!(
            "The bytes repeat as if {names} were stuck. {advice}, and read the chip again."
        );
        Some(Diagnosis::new(fault, text))
    }

    fn advice_on(&self, line: u8) -> &'static str {
        if differs_by_type(self.size, line) {
            "A 2532 that is read as a 2732 looks like this: check the programmer's chip type"
        } else {
            "Clean and reseat that pin"
        }
    }

    /// A chip that is not enabled leaves its outputs high.
    fn half_blank(&self) -> Option<Diagnosis> {
        let outputs = u8::MAX >> (8 - self.width);
        let half = |line: u8, level: usize| {
            let addresses = (0..self.size).filter(move |at| (at >> line) & 1 == level);
            addresses.map(|at| self.bytes[at] & outputs)
        };
        let halves = self.address_lines().flat_map(|line| [(line, 0), (line, 1)]);
        let is_blank = |&(line, level): &(u8, usize)| half(line, level).all(|it| it == outputs);
        // A short program leaves several halves blank.
        let [(line, level)] = Vec::from_iter(halves.filter(is_blank))[..] else { return None };
        if is_nearly_empty(&Vec::from_iter(half(line, 1 - level))) {
            return None;
        }
        let is_top = 2 << line == self.size;
        let doubt = if is_top { " That is no fault if the good chip is half empty." } else { "" };
        let text = format!(
            "Every byte reads as ${outputs:X} when {} is {}.{doubt} {}, and read the chip again.",
            address_line(self.size, line),
            ["low", "high"][level],
            self.advice_on(line),
        );
        Some(Diagnosis::new(Fault::HalfBlank(line), text))
    }

    fn stuck_data_bits(&self) -> Option<Diagnosis> {
        let bits = Vec::from_iter((0..self.width).filter(|bit| (self.changing >> bit) & 1 == 0));
        let (fault, pins) = match bits[..] {
            [] => return None,
            [bit] => (Fault::StuckDataBit(bit), "that pin"),
            _ if !self.is_varied(self.changing.count_ones()) => return None,
            _ => (Fault::StuckDataBits(mask_of(&bits) as u8), "those pins"),
        };
        let level =
            |&bit: &u8| format!("{} is {}", data_line(self.size, bit), (self.bytes[0] >> bit) & 1);
        let levels = list(bits.iter().map(level));
        let text =
            format!("{levels} in every byte. Clean and reseat {pins}, and read the chip again.");
        Some(Diagnosis::new(fault, text))
    }

    fn bridged_data_lines(&self) -> Option<Diagnosis> {
        let are_equal = |&(low, high): &(u8, u8)| {
            self.bytes.iter().all(|byte| ((byte >> low) ^ (byte >> high)) & 1 == 0)
        };
        let [(low, high)] = Vec::from_iter(pairs(self.width).filter(are_equal))[..] else {
            return None;
        };
        let text = format!(
            "{} and {} are equal in every byte, as if they were bridged. Look for solder or a bent \
            leg between them, and read the chip again.",
            data_line(self.size, low),
            data_line(self.size, high)
        );
        let diagnosis = Diagnosis::new(Fault::BridgedDataLines(low, high), text);
        self.is_varied(u32::from(self.width) - 1).then_some(diagnosis)
    }

    /// Whether the bits that are still free take most of the values that they could.
    fn is_varied(&self, free_bits: u32) -> bool {
        let over_half = (1 << free_bits) / 2 + 1;
        BTreeSet::from_iter(self.bytes).len() >= ENOUGH_VALUES.min(over_half)
    }
}

fn mask_of(lines: &[u8]) -> u32 {
    lines.iter().map(|line| 1 << line).sum()
}
