//! When the circuit fetches what. Fetches are numbered from the first of the frame's first line.

use std::ops::Range;

use pacboard_bus::{LINE_TSTATES, VBLANK_LINES};

pub(crate) const COLUMNS: usize = 36;
pub(crate) const ROWS: usize = 28;
pub(crate) const LINES: usize = 8 * ROWS;

/// A line opens with two pairs of fetches for each of six sprites, and goes on with a pair a tile.
pub(crate) const SPRITE_FETCHES: usize = 24;
pub(crate) const LINE_FETCHES: usize = SPRITE_FETCHES + 2 * COLUMNS;
pub(crate) const FRAME_FETCHES: usize = LINE_FETCHES * LINES;

pub(crate) const COLOUR_RAM: usize = 0x400;
pub(crate) const SPRITE_RAM: usize = 0xFF0;

/// Sprites 1 and 2 are fetched in the last 16 T-states of the line before.
const FIRST_SLOT: u64 = VBLANK_LINES * LINE_TSTATES - 16;

/// How many fetches come before T-state `t` of the frame. There is one on each odd T-state.
#[inline]
pub(crate) fn fetches_before(t: u64) -> usize {
    (t.saturating_sub(FIRST_SLOT) / 2).min(FRAME_FETCHES as u64) as usize
}

/// The column and line of the tile whose colour is the last fetch before T-state `t`, if one is.
pub(crate) fn tile_just_fetched(t: u64) -> Option<(usize, usize)> {
    let fetch = (t.checked_sub(FIRST_SLOT)? as usize / 2).checked_sub(1)?;
    let tile_fetch = (fetch % LINE_FETCHES).checked_sub(SPRITE_FETCHES)?;
    (fetch < FRAME_FETCHES && tile_fetch % 2 == 1).then_some((tile_fetch / 2, fetch / LINE_FETCHES))
}

/// The fetches of one row of tiles.
#[inline]
pub(crate) fn row_fetches(row: usize) -> Range<usize> {
    8 * LINE_FETCHES * row..8 * LINE_FETCHES * (row + 1)
}

/// The column and row at which the code or colour at `offset` is shown, if it is.
#[inline]
pub(crate) fn tile_place(offset: usize, flip: bool) -> Option<(usize, usize)> {
    let (high, low) = (offset % COLOUR_RAM / 32, offset % 32);
    let (column, row) = match high {
        0..2 => (high + 34, low.wrapping_sub(2)),
        2..30 => (low + 2, high - 2),
        _ => (high - 30, low.wrapping_sub(2)),
    };
    (row < ROWS).then(|| if flip { (COLUMNS - 1 - column, ROWS - 1 - row) } else { (column, row) })
}

/// Where in RAM the code of a tile is. The two columns at each end run the other way.
#[inline]
pub(crate) const fn tile_offset(column: usize, row: usize) -> usize {
    match column {
        0..2 => 0x3C2 + 32 * column + row,
        2..34 => 0x040 + 32 * row + (column - 2),
        _ => 0x002 + 32 * (column - 34) + row,
    }
}
