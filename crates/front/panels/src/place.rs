//! Where the disassembly and the source are looking.

use std::ops::RangeInclusive;

/// The way back is no longer than this.
const PLACES_REMEMBERED: usize = 100;

#[derive(Default)]
pub(crate) struct Place {
    /// The line that was clicked on.
    pub(crate) cursor: Option<u16>,
    /// The line to which a click with Shift has stretched the selection.
    stretched_to: Option<u16>,
    /// The address that was last asked for.
    wanted: u16,
    /// How often one has been asked for. Each panel scrolls once for each time.
    reveals: u64,
    /// The places that the user has jumped from, oldest first.
    earlier: Vec<u16>,
}

impl Place {
    pub(crate) fn select(&mut self, address: u16) {
        self.cursor = Some(address);
        self.stretched_to = None;
    }

    pub(crate) fn stretch_to(&mut self, address: u16) {
        self.cursor.get_or_insert(address);
        self.stretched_to = Some(address);
    }

    /// From the start of the first selected line to the start of the last.
    pub(crate) fn selection(&self) -> Option<RangeInclusive<u16>> {
        let from = self.cursor?;
        let to = self.stretched_to.unwrap_or(from);
        Some(from.min(to)..=from.max(to))
    }

    pub(crate) fn selects_any_of(&self, addresses: &RangeInclusive<u16>) -> bool {
        self.selection().is_some_and(|selection| {
            selection.start() <= addresses.end() && addresses.start() <= selection.end()
        })
    }

    pub(crate) fn reveal(&mut self, address: u16) {
        self.wanted = address;
        self.reveals += 1;
    }

    /// Selects and reveals `address`, and remembers the way back.
    pub(crate) fn jump_to(&mut self, address: u16) {
        let from = self.cursor.unwrap_or(self.wanted);
        if from != address {
            self.earlier.push(from);
            self.earlier.drain(..self.earlier.len().saturating_sub(PLACES_REMEMBERED));
        }
        self.select(address);
        self.reveal(address);
    }

    pub(crate) fn can_go_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn go_back(&mut self) {
        if let Some(address) = self.earlier.pop() {
            self.select(address);
            self.reveal(address);
        }
    }

    /// The address to bring into view, if it is new to the panel that keeps `reveals_seen`.
    pub(crate) fn newly_wanted(&self, reveals_seen: &mut u64) -> Option<u16> {
        (std::mem::replace(reveals_seen, self.reveals) != self.reveals).then_some(self.wanted)
    }
}
