//! The room that is left in the ROM.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use pacboard_symbols::Content;

use super::{How, LEAST_FILL, Listing};

/// Filling that follows data may start with that data's end mark, which is a word at most.
const END_MARK: usize = 2;

impl Listing<'_> {
    /// The stretches of ROM that hold only `00` or only `FF`, and that nothing is known to use.
    pub fn space(&self) -> Vec<RangeInclusive<u16>> {
        let machine = self.session.machine();
        // A patch that is switched off still needs its place.
        let patched = BTreeSet::from_iter(self.session.patches().iter().map(|byte| byte.place));
        let is_unclaimed = |&address: &u16| {
            self.map.is_guessed[usize::from(address)]
                && machine.rom_byte(address).is_none_or(|place| !patched.contains(&place))
                && machine.holds_program(address)
                && matches!(machine.peek(address), 0x00 | 0xFF)
        };
        let addresses = Vec::from_iter((0..=u16::MAX).filter(is_unclaimed));
        let runs = addresses
            .chunk_by(|&one, &next| one + 1 == next && machine.peek(one) == machine.peek(next));
        let spare = |run: &[u16]| {
            let before = self.map.pieces[self.index_of(run[0].saturating_sub(1))];
            let starts_chip = run[0].is_multiple_of(0x1000);
            let skipped = if before.content == Content::Code || starts_chip { 0 } else { END_MARK };
            let end = run.iter().position(|&address| self.may_start_table(address));
            let spare = run.get(skipped..end.unwrap_or(run.len()))?;
            (spare.len() >= LEAST_FILL).then(|| spare[0]..=spare[spare.len() - 1])
        };
        runs.filter_map(spare).collect()
    }

    /// A pointer into a blank chip is likelier a checksum's than a table's.
    pub(crate) fn may_start_table(&self, address: u16) -> bool {
        let is_zero = self.session.machine().peek(address) == 0;
        let mut references = self.map.references.get(&address).into_iter().flatten();
        references.any(|it| it.how == How::Reads || it.how == How::Points && is_zero)
    }

    /// Whether the byte at `address` is known to be code, or has been read as data.
    pub(crate) fn is_in_use(&self, address: u16) -> bool {
        let is_code = self.map.pieces[self.index_of(address)].content == Content::Code;
        is_code && !self.map.is_guessed[usize::from(address)]
            || self.evidence.skimmer.was_read(address)
    }
}
