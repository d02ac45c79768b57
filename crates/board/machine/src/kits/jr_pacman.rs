//! Jr. Pac-Man's board: Pac-Man's map with no mirrors, more memory, and these registers added.
//!
//! | Address | Read | Write |
//! |---|---|---|
//! | `4800-4BFF` | RAM | RAM |
//! | `5070-5077` | IN1 | A second latch, for the video [`Banks`] |
//! | `5080` | DIP switches | Scroll |
//! | `8000-DFFF` | ROM | |

use std::sync::Arc;

use pacboard_bus::{Exchange, Time};
use pacboard_memmap::{Select, UNDRIVEN};
use pacboard_video::Banks;

use super::Rewiring;
use crate::board::Board;
use crate::map::{self, Map};
use crate::{Roms, Use};

const HIGH_ROM: u16 = 0x8000;
const SCROLL: u16 = 0x5080;

pub(crate) static MAP: Map = Map {
    row_colours: 0x4000..0x4020,
    tile_codes: 0x4020..0x4780,
    tile_colours: 0x4780..0x4800,
    hole: 0..0,
    work_ram: 0x4800..0x4FF0,
    ports: &[(0x5000, "IN0"), (0x5040, "IN1"), (0x5080, "DSW1")],
    more_registers: &[
        (0x5070, "PALETTE_BANK"),
        (0x5071, "LOOKUP_BANK"),
        (0x5073, "TILES_IN_FRONT"),
        (0x5074, "TILE_BANK"),
        (0x5075, "SPRITE_BANK"),
        (SCROLL, "SCROLL"),
    ],
    ..map::PAC_MAN
};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct JrPacMan {
    high_rom: Arc<[u8; 0x6000]>,
}

impl JrPacMan {
    pub(super) fn new(roms: &Roms, board: &mut Board) -> Self {
        board.memory.hole_mut().fill(0);
        Self { high_rom: Arc::new(roms.deciphered(roms.more_program(0), HIGH_ROM.into(), 0)) }
    }
}

/// The output of the second latch that is at `address`.
fn second_latch(banks: &mut Banks, address: u16) -> Option<&mut bool> {
    match address {
        0x5070 => Some(&mut banks.palette),
        0x5071 => Some(&mut banks.lookup),
        0x5073 => Some(&mut banks.tiles_in_front),
        0x5074 => Some(&mut banks.tiles),
        0x5075 => Some(&mut banks.sprites),
        _ => None,
    }
}

impl Rewiring for JrPacMan {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        match address {
            0x0000..0x50C0 => board.memory.peek(address),
            0x8000..0xE000 => self.high_rom[usize::from(address - HIGH_ROM)],
            _ => UNDRIVEN,
        }
    }

    fn select(&self, address: u16) -> Select {
        match address {
            0x0000..0x4000 | 0x8000..0xE000 => Select::Rom,
            0x4000..0x5000 => Select::Ram(usize::from(address & 0x0FFF)),
            0x5000..0x5008 | 0x5040..0x5070 | 0x50C0 => Select::of_write(address),
            _ => Select::Nothing,
        }
    }

    fn store(&mut self, board: &mut Board, address: u16, data: u8, at: Time) {
        let mut banks = board.video.banks();
        if let Some(output) = second_latch(&mut banks, address) {
            *output = data & 1 == 1;
        }
        match address {
            // With the scroll, any byte here can be on any line.
            0x4000..0x4800 => board.video.catch_up(board.memory.ram(), at),
            SCROLL => banks.scroll = data,
            0x8000.. => return,
            _ => {}
        }
        board.video.set_banks(banks, board.memory.ram(), at);
        board.store_in(self.select(address), address, data, at);
    }

    fn reset(&mut self, board: &mut Board, at: Time) {
        let cleared = Banks { scroll: board.video.banks().scroll, ..Banks::default() };
        board.video.set_banks(cleared, board.memory.ram(), at);
    }

    fn exchange(&mut self, board: &mut Board, state: &mut Exchange) {
        state.bytes(board.memory.hole_mut());
    }

    fn map(&self) -> &'static Map {
        &MAP
    }

    fn first_mirror(&self, _: &Board, address: u16, kind: Use) -> u16 {
        let is_port = kind != Use::Write && MAP.registers.contains(&address);
        if is_port { address & !0x3F } else { address }
    }

    fn patch_rom(&mut self, board: &mut Board, address: u16, data: u8) {
        match address.checked_sub(HIGH_ROM) {
            Some(offset) => Arc::make_mut(&mut self.high_rom)[usize::from(offset)] = data,
            None => board.memory.patch_rom(address, data),
        }
    }

    fn last_written(&self, board: &Board, address: u16) -> Option<u8> {
        let mut banks = board.video.banks();
        match address {
            SCROLL => Some(banks.scroll),
            _ => second_latch(&mut banks, address).map(|output| u8::from(*output)),
        }
    }
}
