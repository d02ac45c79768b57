//! Changing one byte of one program chip, as only a debugger can.

use pacboard_memmap::RomByte;

use crate::{Machine, Region, Use};

impl Machine {
    /// The byte of ROM that the CPU would read at `address` now, unless no ROM is there.
    pub fn rom_byte(&self, address: u16) -> Option<RomByte> {
        let is_latch_on = self.board().memory.rom().shows_auxiliary_map(address);
        Some(self.rom_bytes(address)?[usize::from(is_latch_on)])
    }

    /// The bytes of ROM at `address` with the auxiliary board's latch off, and on. On any other
    /// board they are the same.
    pub fn rom_bytes(&self, address: u16) -> Option<[RomByte; 2]> {
        (self.region(address) == Region::Rom).then(|| {
            let address = self.first_mirror(address, Use::Read);
            match self.board().memory.rom().has_traps() {
                true => [false, true].map(|is_on| RomByte::on_auxiliary_board(address, is_on)),
                false => [RomByte { is_auxiliary: false, address }; 2],
            }
        })
    }

    /// What the CPU reads from that byte, whenever it is in sight.
    pub fn peek_rom(&self, place: RomByte) -> u8 {
        let rom = self.board().memory.rom();
        if rom.has_traps() { rom.peek_chip(place) } else { self.peek(place.address) }
    }

    /// Changes that byte, at every address where it is seen. If there is none, nothing changes.
    pub fn patch(&mut self, place: RomByte, data: u8) {
        let Some(bytes) = self.rom_bytes(place.address) else { return };
        if self.board().memory.rom().has_traps() {
            self.hardware.board.memory.patch_chip(bytes[usize::from(place.is_auxiliary)], data);
        } else {
            self.poke(place.address, data);
        }
    }
}
