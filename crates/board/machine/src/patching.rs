//! Changing one byte of one chip, as only a debugger can.
//!
//! Where a cipher decodes a byte in several ways, a patch is given as a read of data gets it at
//! power-on. The other ways then give what they would from a chip with that patch in it.

use pacboard_memmap::{RomByte, RomSpace};
use pacboard_video::Shape;

use crate::{Machine, Region, Use};

fn shape_in(space: RomSpace) -> Option<Shape> {
    match space {
        RomSpace::Program | RomSpace::Auxiliary => None,
        RomSpace::Tiles => Some(Shape::Tile),
        RomSpace::Sprites => Some(Shape::Sprite),
    }
}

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
                false => [RomByte { space: RomSpace::Program, address }; 2],
            }
        })
    }

    /// `place` by its lowest address, if this board has such a byte.
    pub fn find_rom(&self, place: RomByte) -> Option<RomByte> {
        match shape_in(place.space) {
            Some(_) if self.is_bare_cpu() => None,
            Some(shape) => self.video().shape_byte(shape, place.address.into()).map(|_| place),
            None => {
                let is_latch_on = place.space == RomSpace::Auxiliary;
                Some(self.rom_bytes(place.address)?[usize::from(is_latch_on)])
            }
        }
    }

    /// What is read from that byte, whenever it is in sight.
    pub fn peek_rom(&self, place: RomByte) -> u8 {
        let rom = self.board().memory.rom();
        if let Some(shape) = shape_in(place.space) {
            self.video().shape_byte(shape, place.address.into()).unwrap_or_default()
        } else if let Some((views, _)) = self.hardware.kit.views(Use::Read) {
            views.read_usual(place.address)
        } else if rom.has_traps() {
            rom.peek_chip(place)
        } else {
            self.peek(place.address)
        }
    }

    /// The patch after which the CPU gets `data` at `address`, when it uses that in this way now.
    pub fn patch_for(&self, address: u16, data: u8, kind: Use) -> Option<(RomByte, u8)> {
        let place = self.rom_byte(address)?;
        Some(match self.hardware.kit.views(kind) {
            Some((views, view)) => (place, views.as_usual(view, place.address, data)),
            None => (place, data),
        })
    }

    /// Changes that byte, at every address where it is seen. If there is none, nothing changes.
    pub fn patch(&mut self, place: RomByte, data: u8) {
        let Some(place) = self.find_rom(place) else { return };
        let board = &mut self.hardware.board;
        if let Some(shape) = shape_in(place.space) {
            let ram = board.memory.ram();
            board.video.set_shape_byte(shape, place.address.into(), data, ram, self.now);
        } else if let Some(views) = self.hardware.kit.views_mut() {
            views.patch_chip(place.address, data);
        } else if board.memory.rom().has_traps() {
            board.memory.patch_chip(place, data);
        } else {
            self.poke(place.address, data);
        }
    }
}
