//! The memory map by name, so that no crate above this one spells out an address.
//!
//! The constants are the plain board's first mirrors. A machine can give the [`Map`] of its own
//! variant, and the [`Region`] of any address.

use std::ops::Range;

/// The program ROMs.
pub const ROM: Range<u16> = 0x0000..0x4000;
/// All the RAM, with the hole in it.
pub const RAM: Range<u16> = 0x4000..0x5000;
/// Each tile's code.
pub const TILE_CODES: Range<u16> = 0x4000..0x4400;
/// Each tile's colour.
pub const TILE_COLOURS: Range<u16> = 0x4400..0x4800;
/// No chip is here.
pub const HOLE: Range<u16> = 0x4800..0x4C00;
/// Variables and the stack.
pub const WORK_RAM: Range<u16> = 0x4C00..0x4FF0;
/// Two bytes for each sprite: its code with its flips, and its colour.
pub const SPRITES: Range<u16> = 0x4FF0..0x5000;
/// The input ports when read, and the chips' registers when written.
pub const REGISTERS: Range<u16> = 0x5000..0x5100;
/// One address for each bit of the output latch.
pub const LATCH: Range<u16> = 0x5000..0x5008;
/// The sound chip's registers.
pub const SOUND: Range<u16> = 0x5040..0x5060;
/// Two bytes for each sprite: its x and its y.
pub const SPRITE_POSITIONS: Range<u16> = 0x5060..0x5070;
/// A write here kicks the watchdog.
pub const WATCHDOG: u16 = 0x50C0;
/// Where a test program prints. Its verdict goes to the next address. No chip answers either.
pub const CONSOLE: u16 = 0x50A0;
/// The same on a bare CPU.
pub const BARE_CPU_CONSOLE: u16 = 0xFFF0;

/// Where things are on one variant of the board. Each field is like the constant of its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Map {
    pub ram: Range<u16>,
    pub tile_codes: Range<u16>,
    pub tile_colours: Range<u16>,
    /// One colour for each row of Jr. Pac-Man's playfield. Other boards have none.
    pub row_colours: Range<u16>,
    /// This is empty on boards that have RAM there.
    pub hole: Range<u16>,
    pub work_ram: Range<u16>,
    pub sprites: Range<u16>,
    pub registers: Range<u16>,
    pub latch: Range<u16>,
    pub sound: Range<u16>,
    pub sprite_positions: Range<u16>,
    pub watchdog: u16,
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
    tile_codes: TILE_CODES,
    tile_colours: TILE_COLOURS,
    row_colours: 0..0,
    hole: HOLE,
    work_ram: WORK_RAM,
    sprites: SPRITES,
    registers: REGISTERS,
    latch: LATCH,
    sound: SOUND,
    sprite_positions: SPRITE_POSITIONS,
    watchdog: WATCHDOG,
    console: CONSOLE,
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
    TILE_CODES.start + offset as u16
}

/// What is at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Program ROM.
    Rom,
    /// See [`TILE_CODES`].
    TileCodes,
    /// See [`TILE_COLOURS`].
    TileColours,
    /// No chip, as in the [`HOLE`].
    Hole,
    /// See [`WORK_RAM`]. All of a bare CPU's memory is this.
    WorkRam,
    /// See [`SPRITES`].
    Sprites,
    /// See [`REGISTERS`].
    Registers,
}

impl Region {
    /// Whether it reads back what is written.
    pub fn is_ram(self) -> bool {
        matches!(self, Self::TileCodes | Self::TileColours | Self::WorkRam | Self::Sprites)
    }
}
