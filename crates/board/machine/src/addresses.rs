//! What is at each address of a running machine, on any variant.

use pacboard_memmap::Select;

use crate::map::{BARE_CPU_CONSOLE, Map, Region, TileAddresses};
use crate::{Machine, Output, Use};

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

    /// Whether `address` is in program ROM, and is not a second view of another address.
    pub fn holds_program(&self, address: u16) -> bool {
        /// Beyond its own chips, the auxiliary board shows the main board's again.
        const AUXILIARY_END: u16 = 0x9800;
        let is_auxiliary = self.board().memory.rom().plain_bytes().is_empty();
        self.region(address) == Region::Rom
            && self.first_mirror(address, Use::Read) == address
            && !(is_auxiliary && address >= AUXILIARY_END)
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
            Select::SpritePosition(register) => Some(self.video().sprite_positions()[register]),
            Select::Rom | Select::Ram(_) | Select::Watchdog => None,
            Select::Nothing => self.hardware.kit.get().last_written(self.board(), address),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::*;
    use crate::{Inputs, Model, Roms};

    #[test]
    fn a_sprites_corner_is_where_it_is_drawn() {
        let mut roms = Roms::blank();
        roms.video.sprites.fill(0xFF);
        roms.video.lookup[3] = 1;
        roms.video.palette[1] = 0xFF;
        for sprite in 1..=6 {
            let mut machine = Machine::new(&roms, Model::Board, Inputs::default());
            machine.poke(PAC_MAN.sprite_positions.start + 2 * sprite as u16, 100);
            machine.poke(PAC_MAN.sprite_positions.start + 2 * sprite as u16 + 1, 70);
            machine.run_frame();
            let first = machine.picture().pixels().position(|pixel| pixel != 0).unwrap() as i32;
            assert_eq!(machine.video().sprite_corner(sprite), (first % 224, first / 224));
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
        for (address, held) in
            [(PAC_MAN.latch.start + 3, 1), (PAC_MAN.sound.end - 1, 0xB), (0xD16F, 0xAB)]
        {
            machine.poke(address, 0xAB);
            assert_eq!(machine.last_written(address), Some(held));
        }
        assert_eq!(machine.last_written(PAC_MAN.watchdog), None);
        let corners = [(27, 0), (0, 1), (27, 2), (0, 33), (27, 34), (0, 35)];
        assert_eq!(
            corners.map(|(column, row)| tile_address(column, row)),
            [0x43C2, 0x43FD, 0x4040, 0x43BF, 0x4002, 0x403D]
        );
    }
}
