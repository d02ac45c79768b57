//! The memory map by name, so that no crate above this one spells out an address.
//!
//! The constants are the plain board's first mirrors. [`Machine::map`] gives the same for any
//! variant, and [`Machine::region`] answers for any address.

use std::ops::Range;

use pacboard_memmap::Select;

use crate::{Machine, Output, Use};

/// The program ROMs.
pub const ROM: Range<u16> = 0x0000..0x4000;
/// All the RAM, with the hole in it. [`Machine::ram`] gives these bytes.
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
/// One address for each [`Output`].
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
#[non_exhaustive]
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

impl Map {
    /// Every board's map, with the plain board's first.
    pub fn all() -> &'static [&'static Self] {
        &crate::kits::MAPS
    }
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

/// The address of the colour of the tile whose code is at `tile_address`.
pub fn colour_address(tile_address: u16) -> u16 {
    tile_address - TILE_CODES.start + TILE_COLOURS.start
}

/// What is at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

impl Machine {
    /// Where things are on this board.
    pub fn map(&self) -> &'static Map {
        self.hardware.kit.get().map()
    }

    /// Where the tile at this place of the upright, unflipped screen is kept. The screen has a
    /// column for every 8 pixels of its width, and a row for every 8 of its height.
    pub fn tile_at(&self, column: usize, row: usize) -> TileAddresses {
        let (code, colour) = self.board().video.tile_offsets(column, row);
        let address = |offset: usize| self.map().ram.start + offset as u16;
        TileAddresses { code: address(code), colour: address(colour) }
    }

    /// The chip that a write to `address` selects.
    fn select(&self, address: u16) -> Select {
        self.hardware.kit.get().select(address)
    }

    /// What is at `address`, or at the address that it mirrors.
    pub fn region(&self, address: u16) -> Region {
        if self.is_bare_cpu() {
            return Region::WorkRam;
        }
        if self.select(address) == Select::Rom {
            return Region::Rom;
        }
        let first = self.first_mirror(address, Use::Read);
        let map = self.map();
        let regions = [
            (&map.work_ram, Region::WorkRam),
            (&map.tile_codes, Region::TileCodes),
            (&map.tile_colours, Region::TileColours),
            (&map.row_colours, Region::TileColours),
            (&map.sprites, Region::Sprites),
            (&map.registers, Region::Registers),
        ];
        let found = regions.into_iter().find(|(range, _)| range.contains(&first));
        found.map_or(Region::Hole, |(_, region)| region)
    }

    /// The address at which a test program prints. Its verdict goes to the next.
    pub fn console_address(&self) -> u16 {
        if self.is_bare_cpu() { BARE_CPU_CONSOLE } else { self.map().console }
    }

    /// The bit of the output latch that a write to `address` sets, if there is one.
    pub fn output_at(&self, address: u16) -> Option<Output> {
        match self.select(address) {
            Select::Latch(output) if !self.is_bare_cpu() => Some(output),
            _ => None,
        }
    }

    /// What the latch, sound or sprite position register at `address` holds, which the CPU can
    /// write but not read. The latch keeps one bit of a byte, and the sound chip four.
    pub fn last_written(&self, address: u16) -> Option<u8> {
        match self.select(address) {
            _ if self.is_bare_cpu() => None,
            Select::Latch(output) => Some(self.output(output).into()),
            Select::Sound(register) => Some(self.board().wsg.peek(register, self.now)),
            Select::SpritePosition(register) => Some(self.sprite_positions()[register]),
            Select::Rom | Select::Ram(_) | Select::Watchdog => None,
            Select::Nothing => self.hardware.kit.get().last_written(self.board(), address),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Inputs, Model, Roms};

    #[test]
    fn a_sprites_corner_is_where_it_is_drawn() {
        let mut roms = Roms::blank();
        roms.video.sprites.fill(0xFF);
        roms.video.lookup[3] = 1;
        roms.video.palette[1] = 0xFF;
        for sprite in 1..=6 {
            let mut machine = Machine::new(&roms, Model::Board, Inputs::default());
            machine.poke(SPRITE_POSITIONS.start + 2 * sprite as u16, 100);
            machine.poke(SPRITE_POSITIONS.start + 2 * sprite as u16 + 1, 70);
            machine.run_frame();
            let first = machine.picture().pixels().position(|pixel| pixel != 0).unwrap() as i32;
            assert_eq!(machine.sprite_corner(sprite), (first % 224, first / 224));
        }
    }

    #[test]
    fn the_names_agree_with_what_the_board_does() {
        let mut machine = Machine::new(&Roms::blank(), Model::Board, Inputs::default());
        for address in 0..=0xFFFF {
            if machine.region(address) != Region::Rom {
                let other = !machine.peek(address);
                machine.poke(address, other);
                assert_eq!(machine.region(address).is_ram(), machine.peek(address) == other);
            }
        }
        for (address, held) in [(LATCH.start + 3, 1), (SOUND.end - 1, 0xB), (0xD16F, 0xAB)] {
            machine.poke(address, 0xAB);
            assert_eq!(machine.last_written(address), Some(held));
        }
        assert_eq!(machine.last_written(WATCHDOG), None);
        let corners = [(27, 0), (0, 1), (27, 2), (0, 33), (27, 34), (0, 35)];
        assert_eq!(
            corners.map(|(column, row)| tile_address(column, row)),
            [0x43C2, 0x43FD, 0x4040, 0x43BF, 0x4002, 0x403D]
        );
    }
}
