//! Sega's board for Pengo: Pac-Man's chips at other addresses, with no mirrors and no vector latch.
//!
//! | Address | Read | Write |
//! |---|---|---|
//! | `0000-7FFF` | ROM | |
//! | `8000-8FFF` | RAM, with no hole | RAM |
//! | `9000-903F` | DSW1 | Sound, and from `9020` sprite positions |
//! | `9040-907F` | DSW0 | Latch, and at `9070` the watchdog |
//! | `9080-90BF` | IN1 | |
//! | `90C0-90FF` | IN0 | |

use pacboard_bus::{Exchange, Time};
use pacboard_memmap::{Output, Port, Select, UNDRIVEN};
use pacboard_video::Banks;

use super::Rewiring;
use super::views::Views;
use crate::board::Board;
use crate::cipher::{DATA, OPCODES};
use crate::map::Map;
use crate::{Model, Roms, Use};

const PALETTE_BANK: u16 = 0x9042;
const LOOKUP_BANK: u16 = 0x9046;
const GRAPHICS_BANK: u16 = 0x9047;

pub(crate) static MAP: Map = Map {
    ram: 0x8000..0x9000,
    tile_codes: 0x8000..0x8400,
    tile_colours: 0x8400..0x8800,
    row_colours: 0..0,
    hole: 0..0,
    work_ram: 0x8800..0x8FF0,
    sprites: 0x8FF0..0x9000,
    registers: 0x9000..0x9100,
    latch: 0x9040..0x9048,
    sound: 0x9000..0x9020,
    sprite_positions: 0x9020..0x9030,
    watchdog: 0x9070,
    console: 0x90A0,
    ports: &[(0x9000, "DSW1"), (0x9040, "DSW0"), (0x9080, "IN1"), (0x90C0, "IN0")],
    latch_names: [
        "IRQ_ENABLE",
        "SOUND_ENABLE",
        "PALETTE_BANK",
        "FLIP_SCREEN",
        "COIN_COUNTER",
        "COIN_COUNTER_2",
        "LOOKUP_BANK",
        "GRAPHICS_BANK",
    ],
    more_registers: &[],
};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Pengo {
    /// The program as opcode fetches see it, and as other reads do.
    pub(super) program: Views,
    /// With a cipher, MAME can fetch opcodes only from ROM and work RAM.
    limits_fetches: bool,
}

impl Pengo {
    pub(super) fn new(roms: &Roms, board: &mut Board) -> Self {
        board.memory.hole_mut().fill(0);
        board.vector = 0xFF;
        let upper: &[u8; 0x4000] = roms.more_program(0);
        let views = [DATA, OPCODES].map(|view| {
            [roms.deciphered(&roms.program, 0, view), roms.deciphered(upper, 0x4000, view)].concat()
        });
        let limits_fetches = roms.variant().has_cipher() && board.behaviour.model == Model::Mame;
        Self { program: Views::new(roms.variant().cipher, views.into(), DATA), limits_fetches }
    }
}

impl Rewiring for Pengo {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        match address {
            0x0000..0x8000 => self.program.read(DATA, address),
            0x8000..0x9000 => board.memory.ram()[usize::from(address & 0x0FFF)],
            0x9000..0x9040 => board.memory.port(Port::Dsw1),
            0x9040..0x9080 => board.memory.port(Port::Dsw2),
            0x9080..0x90C0 => board.memory.port(Port::In1),
            0x90C0..0x9100 => board.memory.port(Port::In0),
            0x9100.. => UNDRIVEN,
        }
    }

    fn peek_opcode(&self, board: &Board, address: u16) -> u8 {
        match address {
            0x0000..0x8000 => self.program.read(OPCODES, address),
            0x8000..0x8800 | 0x9000.. if self.limits_fetches => UNDRIVEN,
            _ => self.peek(board, address),
        }
    }

    fn keeps_rom(&self) -> bool {
        false
    }

    fn select(&self, address: u16) -> Select {
        let offset = usize::from(address & 0x0FFF);
        match address {
            0x0000..0x8000 => Select::Rom,
            0x8000..0x9000 => Select::Ram(offset),
            0x9000..0x9020 => Select::Sound(offset),
            0x9020..0x9030 => Select::SpritePosition(offset & 0x0F),
            0x9040 => Select::Latch(Output::InterruptEnable),
            0x9041 => Select::Latch(Output::SoundEnable),
            0x9043 => Select::Latch(Output::FlipScreen),
            0x9044 => Select::Latch(Output::CoinCounter),
            // The second coin counter.
            0x9045 => Select::Latch(Output::Spare),
            0x9070 => Select::Watchdog,
            _ => Select::Nothing,
        }
    }

    fn store(&mut self, board: &mut Board, address: u16, data: u8, at: Time) {
        let (mut banks, is_high) = (board.video.banks(), data & 1 == 1);
        match address {
            0x0000..0x8000 => return,
            PALETTE_BANK => banks.palette = is_high,
            LOOKUP_BANK => banks.lookup = is_high,
            GRAPHICS_BANK => (banks.tiles, banks.sprites) = (is_high, is_high),
            _ => return board.store_in(self.select(address), address, data, at),
        }
        board.video.set_banks(banks, board.memory.ram(), at);
    }

    fn output(&self, _: &mut Board, _: u16, _: u8) {}

    fn reset(&mut self, board: &mut Board, at: Time) {
        board.video.set_banks(Banks::default(), board.memory.ram(), at);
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

    fn patch_rom(&mut self, _: &mut Board, address: u16, data: u8) {
        self.program.patch(address, data);
    }

    fn last_written(&self, board: &Board, address: u16) -> Option<u8> {
        let banks = board.video.banks();
        match address {
            PALETTE_BANK => Some(banks.palette.into()),
            LOOKUP_BANK => Some(banks.lookup.into()),
            GRAPHICS_BANK => Some(banks.tiles.into()),
            _ => None,
        }
    }
}
