//! Patterns that a fault leaves. They prove nothing, as a font, two-colour art or a PROM can have
//! one by nature. So each is worded as a possibility, and one that a good copy has is not reported.

use std::collections::BTreeSet;

use crate::diagnosing::pins::{address_line, data_line, differs_by_type};
use crate::identifying::image::{NIBBLE_PROM_SIZE, commonest};
use crate::identifying::reads::list;
use crate::identifying::repair::pairs;
use crate::reading::dump::SMALLEST_CHIP;
use crate::{Diagnosis, Fault};

/// So many different values are unlikely to share a pattern by chance.
const ENOUGH_VALUES: usize = 12;

/// For an image that [`is_exported_blank`].
pub(crate) const EXPORTED_BLANK: &str = "Every byte is $00, as in the blank 3M that an export writes \
    for MAME. It holds nothing of the real PROM, and the program does not need it.";

/// Whether a file for 3M is like the one that [`export_set`](crate::export_set) makes up.
pub(crate) fn is_exported_blank(bytes: &[u8]) -> bool {
    bytes == [0; NIBBLE_PROM_SIZE]
}

/// The pattern in `bytes`, if they have one that the `good` chip, of the same size, does not.
pub(crate) fn symptom(bytes: &[u8], good: Option<&[u8]>) -> Option<Diagnosis> {
    let first = *bytes.first()?;
    let changing = bytes.iter().fold(0, |bits, byte| bits | (byte ^ first));
    let width = if bytes.len() == NIBBLE_PROM_SIZE && changing <= 0x0F { 4 } else { 8 };
    let read = Read { bytes, good, size: bytes.len(), changing, width };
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
    good: Option<&'a [u8]>,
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
            "Every byte reads as {value}. If it should hold something, the chip may be erased, dead \
            or not powered: check that it is the right way round, and the programmer's chip type."
        );
        Some(Diagnosis::new(Fault::Blank, text))
    }

    /// Whether the read has a pattern that the good chip is not known to have.
    fn alone_has(&self, pattern: impl Fn(&[u8]) -> bool) -> bool {
        pattern(self.bytes) && !self.good.is_some_and(pattern)
    }

    /// What was seen, what may have caused it, and what to try.
    fn suggest(&self, fault: Fault, seen: &str, cause: &str, advice: &str) -> Diagnosis {
        let doubt = match self.good {
            Some(_) => "The good copy is not like that",
            None => "A good chip can be like that too, but if this one should not be",
        };
        let join = if self.good.is_some() { ", so" } else { "," };
        Diagnosis::new(
            fault,
            format!(
                "{seen}. {doubt}{join} {cause}. To find out, {advice}, and read the chip again."
            ),
        )
    }

    fn address_lines(&self) -> std::ops::Range<u8> {
        0..self.size.ilog2() as u8
    }

    fn stuck_address_lines(&self) -> Option<Diagnosis> {
        let is_stuck = |&line: &u8| {
            self.alone_has(|bytes| (0..self.size).all(|at| bytes[at] == bytes[at ^ (1 << line)]))
        };
        let lines = Vec::from_iter(self.address_lines().filter(is_stuck));
        let (fault, advice) = match lines[..] {
            [] => return None,
            [line] => (Fault::StuckAddressLine(line), self.advice_on(line)),
            _ => (
                Fault::StuckAddressLines(mask_of(&lines)),
                "check the programmer's chip type, clean those pins",
            ),
        };
        let names = list(lines.iter().map(|&line| address_line(self.size, line)));
        let seen = format!("The bytes repeat, whatever the level of {names}");
        Some(self.suggest(fault, &seen, "an address line may be stuck", advice))
    }

    fn advice_on(&self, line: u8) -> &'static str {
        if differs_by_type(self.size, line) {
            "check that a 2532 was not read as a 2732"
        } else {
            "clean that pin"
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
        let is_natural = |good: &[u8]| {
            (0..self.size).all(|at| (at >> line) & 1 != level || good[at] & outputs == outputs)
        };
        if self.good.is_some_and(is_natural) {
            return None;
        }
        let (name, level) = (address_line(self.size, line), ["low", "high"][level]);
        let seen = format!("Every byte reads as ${outputs:X} when {name} is {level}");
        let cause = "that half may not have been enabled";
        Some(self.suggest(Fault::HalfBlank(line), &seen, cause, self.advice_on(line)))
    }

    fn stuck_data_bits(&self) -> Option<Diagnosis> {
        let is_stuck = |&bit: &u8| {
            self.alone_has(|bytes| {
                bytes.iter().all(|byte| ((byte ^ self.bytes[0]) >> bit) & 1 == 0)
            })
        };
        let bits = Vec::from_iter((0..self.width).filter(is_stuck));
        let (fault, pins) = match bits[..] {
            [] => return None,
            [bit] => (Fault::StuckDataBit(bit), "clean that pin"),
            _ if !self.is_varied(self.changing.count_ones()) => return None,
            _ => (Fault::StuckDataBits(mask_of(&bits) as u8), "clean those pins"),
        };
        let level =
            |&bit: &u8| format!("{} is {}", data_line(self.size, bit), (self.bytes[0] >> bit) & 1);
        let seen = format!("{} in every byte", list(bits.iter().map(level)));
        Some(self.suggest(fault, &seen, "a data line may be stuck", pins))
    }

    fn bridged_data_lines(&self) -> Option<Diagnosis> {
        let are_equal = |&(low, high): &(u8, u8)| {
            self.alone_has(|bytes| {
                bytes.iter().all(|byte| ((byte >> low) ^ (byte >> high)) & 1 == 0)
            })
        };
        let [(low, high)] = Vec::from_iter(pairs(self.width).filter(are_equal))[..] else {
            return None;
        };
        let [one, other] = [low, high].map(|bit| data_line(self.size, bit));
        let seen = format!("{one} and {other} are equal in every byte");
        let (fault, advice) =
            (Fault::BridgedDataLines(low, high), "look for a bent leg or dirt between them");
        let diagnosis = self.suggest(fault, &seen, "the two may be bridged", advice);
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
