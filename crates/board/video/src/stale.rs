//! Which strips of the picture are not what a tile fetch would give: the tile has changed since
//! they were drawn, or a sprite has been drawn over them.

use std::ops::Range;

use crate::schedule::{COLUMNS, ROWS};

#[derive(Clone)]
pub(crate) struct Stale {
    /// For each tile, a bit for each of its scan lines.
    lines: [[u8; COLUMNS]; ROWS],
    /// For each row, a bit for each column that has any.
    columns: [u64; ROWS],
}

/// This only saves work, so circuits that differ in it still behave alike.
impl PartialEq for Stale {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stale {}

impl Stale {
    pub(crate) const ALL: Self = Self { lines: [[0xFF; _]; _], columns: [(1 << COLUMNS) - 1; _] };

    #[inline]
    pub(crate) fn mark_tile(&mut self, column: usize, row: usize) {
        self.lines[row][column] = 0xFF;
        self.columns[row] |= 1 << column;
    }

    #[inline]
    pub(crate) fn mark_strip(&mut self, column: usize, y: usize) {
        self.lines[y / 8][column] |= 1 << (y % 8);
        self.columns[y / 8] |= 1 << column;
    }

    /// Marks these columns of scan line `top + v`, for each bit `v` of `lines`. The count wraps round.
    #[inline]
    pub(crate) fn mark_sprite(&mut self, columns: Range<usize>, top: u8, lines: u16) {
        let in_rows = (u32::from(lines) << (top % 8)).to_le_bytes();
        for (below, lines) in (0..).zip(in_rows).filter(|&(_, lines)| lines != 0) {
            let row = usize::from(top.wrapping_add(8 * below) / 8);
            for column in columns.clone() {
                self.lines[row][column] |= lines;
                self.columns[row] |= 1 << column;
            }
        }
    }

    pub(crate) fn has(&self, column: usize, y: usize) -> bool {
        self.lines[y / 8][column] >> (y % 8) & 1 == 1
    }

    /// Each column of `row` with a bit for each stale line among `span`. The caller is to draw them.
    #[inline]
    pub(crate) fn take(
        &mut self,
        row: usize,
        span: &Range<usize>,
    ) -> impl Iterator<Item = (usize, u8)> {
        let below = |y: usize| ((1_u16 << y.saturating_sub(8 * row).min(8)) - 1) as u8;
        let wanted = below(span.end) & !below(span.start);
        set_bits(self.columns[row]).map(move |column| {
            let lines = &mut self.lines[row][column];
            let taken = *lines & wanted;
            *lines &= !wanted;
            self.columns[row] &= !(u64::from(*lines == 0) << column);
            (column, taken)
        })
    }
}

#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
