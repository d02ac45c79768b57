//! The memory map by name, so that no crate above this one spells out an address.
//!
//! The constants are the plain board's first mirrors. A machine can give the [`Map`] of its own
//! variant, and the [`Region`] of any address.

use std::ops::Range;

/// The program ROMs.
pub const ROM: Range<u16> = 0x0000..0x4000;
/// All the RAM, with the hole in it.
pub const RAM: Range<u16> = 0x4000..0x5000;
/// Variables and the stack.
pub const WORK_RAM: Range<u16> = 0x4C00..0x4FF0;
/// Where a test program prints on a bare CPU.
pub(crate) const BARE_CPU_CONSOLE: u16 = 0xFFF0;

/// Where things are on one variant of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// All the RAM, with any hole in it.
    pub ram: Range<u16>,
    /// Each tile's code.
    pub tile_codes: Range<u16>,
    /// Each tile's colour.
    pub tile_colours: Range<u16>,
    /// One colour for each row of Jr. Pac-Man's playfield. Other boards have none.
    pub row_colours: Range<u16>,
    /// No chip is here. It is empty on boards that have RAM there.
    pub hole: Range<u16>,
    /// Variables and the stack.
    pub work_ram: Range<u16>,
    /// Two bytes for each sprite: its code with its flips, and its colour.
    pub sprites: Range<u16>,
    /// The input ports when read, and the chips' registers when written.
    pub registers: Range<u16>,
    /// One address for each bit of the output latch.
    pub latch: Range<u16>,
    /// The sound chip's registers.
    pub sound: Range<u16>,
    /// Two bytes for each sprite: its x and its y.
    pub sprite_positions: Range<u16>,
    /// A write here kicks the watchdog.
    pub watchdog: u16,
    /// Where a test program prints. Its verdict goes to the next address. No chip answers either.
    pub console: u16,
    /// The address and name of each input port.
    pub ports: &'static [(u16, &'static str)],
    /// The name of each bit of the latch.
    pub latch_names: [&'static str; 8],
    /// The address and name of each register that only this board has.
    pub more_registers: &'static [(u16, &'static str)],
}

/// The plain board's map.
pub const PAC_MAN: Map = Map {
    ram: RAM,
    tile_codes: 0x4000..0x4400,
    tile_colours: 0x4400..0x4800,
    row_colours: 0..0,
    hole: 0x4800..0x4C00,
    work_ram: WORK_RAM,
    sprites: 0x4FF0..0x5000,
    registers: 0x5000..0x5100,
    latch: 0x5000..0x5008,
    sound: 0x5040..0x5060,
    sprite_positions: 0x5060..0x5070,
    watchdog: 0x50C0,
    console: 0x50A0,
    ports: &[(0x5000, "IN0"), (0x5040, "IN1"), (0x5080, "DSW1"), (0x50C0, "DSW2")],
    latch_names: [
        "IRQ_ENABLE",
        "SOUND_ENABLE",
        "LATCH_2",
        "FLIP_SCREEN",
        "LAMP_1",
        "LAMP_2",
        "COIN_LOCKOUT",
        "COIN_COUNTER",
    ],
    more_registers: &[],
};

/// Where one tile of the screen is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct TileAddresses {
    pub code: u16,
    pub colour: u16,
}

/// The sprites that have registers.
pub const SPRITE_COUNT: usize = 8;
/// The tiles across the upright screen.
pub const COLUMNS: usize = 28;
/// The tiles down the upright screen.
pub const ROWS: usize = 36;

/// The address of the code of a tile of the upright screen, counted from its top left.
pub fn tile_address(column: usize, row: usize) -> u16 {
    let from_right = COLUMNS - 1 - column;
    // The playfield is stored in columns, and the two rows at each end are stored in rows.
    let offset = match row {
        0..2 => 0x3C2 + 32 * row + from_right,
        2..34 => 0x040 + 32 * from_right + (row - 2),
        _ => 0x002 + 32 * (row - 34) + from_right,
    };
    PAC_MAN.tile_codes.start + offset as u16
}

/// What is at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Program ROM.
    Rom,
    /// See [`Map::tile_codes`].
    TileCodes,
    /// See [`Map::tile_colours`].
    TileColours,
    /// No chip, as in the [`Map::hole`].
    Hole,
    /// See [`WORK_RAM`]. All of a bare CPU's memory is this.
    WorkRam,
    /// See [`Map::sprites`].
    Sprites,
    /// See [`Map::registers`].
    Registers,
}

impl Region {
    /// Whether it reads back what is written.
    pub fn is_ram(self) -> bool {
        matches!(self, Self::TileCodes | Self::TileColours | Self::WorkRam | Self::Sprites)
    }
}
