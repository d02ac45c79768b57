//! The memory map: which chip answers which address, and the memory behind it.
//!
//! A15 is not wired, and with A14 high neither is A13, so everything has mirrors:
//!
//! | Address | Also at | Read | Write |
//! |---|---|---|---|
//! | `0000-3FFF` | `8000` | Program ROM | |
//! | `4000-43FF` | `6000`, `C000`, `E000` | Tile codes | The same |
//! | `4400-47FF` | likewise | Tile colours | The same |
//! | `4800-4BFF` | likewise | No chip: `BF` | |
//! | `4C00-4FFF` | likewise | Work RAM; sprite attributes from `4FF0` | The same |
//! | `5000-503F` | each page of `5xxx`, `7xxx`, `Dxxx`, `Fxxx` | IN0 | Output [`Latch`] |
//! | `5040-505F` | likewise | IN1 | Sound registers |
//! | `5060-506F` | likewise | IN1 | Sprite positions |
//! | `5070-507F` | likewise | IN1 | |
//! | `5080-50BF` | likewise | DSW1 | |
//! | `50C0-50FF` | likewise | DSW2 if there is one, or `00` | Watchdog |
//!
//! RAM and the registers share a bus with the video circuit, which has it on odd T-states. That
//! costs some reads a [wait state](wait_states), and [delays writes](write_lands) by one or two.

mod buttons;
mod controls;
mod inputs;
mod latch;
mod mechanisms;
mod rom_board;

use pacboard_bus::{Exchange, Time};

pub use buttons::{Button, Buttons};
pub use controls::{Controls, Switch};
pub use inputs::{Inputs, Port};
pub use latch::{Latch, Output};
use mechanisms::Mechanisms;
pub use rom_board::{RomBoard, RomByte, RomSpace, auxiliary_chip_at, auxiliary_data, rewire};

const A14: u16 = 0x4000;
const A12: u16 = 0x1000;
const HOLE: std::ops::Range<usize> = 0x800..0xC00;

/// What the CPU reads where nothing drives the bus.
pub const UNDRIVEN: u8 = 0x00;

/// The chip that a write selects, with the address as that chip sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// ROM space, where a write changes nothing.
    Rom,
    /// An offset into RAM, below `1000`.
    Ram(usize),
    /// One bit of the output latch.
    Latch(Output),
    /// One of the sound chip's 32 registers.
    Sound(usize),
    /// One of the 16 sprite position registers.
    SpritePosition(usize),
    /// The watchdog's clear input.
    Watchdog,
    /// No chip.
    Nothing,
}

impl Select {
    /// Decodes a write.
    #[inline]
    pub fn of_write(address: u16) -> Self {
        let offset = usize::from(address & 0x0FFF);
        if address & A14 == 0 {
            Self::Rom
        } else if address & A12 == 0 {
            if HOLE.contains(&offset) { Self::Nothing } else { Self::Ram(offset) }
        } else {
            match address as u8 {
                0x00..=0x3F => Self::Latch(Output::ALL[offset & 7]),
                0x40..=0x5F => Self::Sound(offset & 0x1F),
                0x60..=0x6F => Self::SpritePosition(offset & 0x0F),
                0x70..=0xBF => Self::Nothing,
                0xC0..=0xFF => Self::Watchdog,
            }
        }
    }
}

/// The wait states of a read or fetch whose first T-state is `t1`: one if it needs the shared bus
/// and `t1` is even, and otherwise none.
#[inline]
pub fn wait_states(address: u16, t1: Time) -> u64 {
    u64::from(address & A14 != 0) & !t1.0
}

/// When the data of a write that starts at `t1` moves: on the next even T-state.
#[inline]
pub fn write_lands(t1: Time) -> Time {
    Time((t1.0 + 2) & !1)
}

/// Everything that the CPU can read.
#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    rom: RomBoard,
    ram: [u8; 0x1000],
    /// The controls and switches.
    pub inputs: Inputs,
    mechanisms: Mechanisms,
}

impl Memory {
    /// Memory at power-on, with RAM zeroed.
    pub fn new(rom: RomBoard, inputs: Inputs) -> Self {
        let mut ram = [0; 0x1000];
        ram[HOLE].fill(0xBF);
        Self { rom, ram, inputs, mechanisms: Mechanisms::default() }
    }

    /// A read by the CPU.
    #[inline(always)]
    pub fn read(&mut self, address: u16) -> u8 {
        if address & A14 == 0 { self.rom.read(address) } else { self.peek_shared(address) }
    }

    /// The program ROMs. A clone shares their bytes.
    pub fn rom(&self) -> &RomBoard {
        &self.rom
    }

    /// What a read would give, with no side effect.
    pub fn peek(&self, address: u16) -> u8 {
        if address & A14 == 0 { self.rom.peek(address) } else { self.peek_shared(address) }
    }

    #[inline(always)]
    fn peek_shared(&self, address: u16) -> u8 {
        if address & A12 == 0 {
            self.ram[usize::from(address & 0x0FFF)]
        } else {
            self.port(Port::ALL[usize::from(address as u8 >> 6)])
        }
    }

    /// What the CPU reads from an input port.
    #[inline(never)]
    pub fn port(&self, port: Port) -> u8 {
        self.mechanisms.read(&self.inputs, port)
    }

    /// Lets a frame pass for the controls that move by themselves.
    pub fn end_frame(&mut self) {
        self.mechanisms.end_frame(&self.inputs);
    }

    /// A write that selected [`Select::Rom`], which an add-on board may notice.
    pub fn write_rom(&mut self, address: u16) {
        self.rom.read(address);
    }

    /// Changes a byte of ROM, as only a debugger can.
    pub fn patch_rom(&mut self, address: u16, data: u8) {
        self.rom.patch(address & !A14, data);
    }

    /// Changes a byte of one chip, on a board that has the auxiliary one.
    pub fn patch_chip(&mut self, place: RomByte, data: u8) {
        self.rom.patch_chip(place, data);
    }

    /// The lowest address at which the ROM byte at `address` is seen.
    pub fn first_rom_mirror(&self, address: u16) -> u16 {
        self.rom.first_mirror(address)
    }

    /// Saves or restores everything but the ROMs' contents.
    pub fn exchange(&mut self, state: &mut Exchange) {
        self.rom.exchange(state);
        state.bytes(&mut self.ram[..HOLE.start]);
        state.bytes(&mut self.ram[HOLE.end..]);
        self.inputs.exchange(state);
    }

    /// Saves or restores the controls that Pac-Man lacks, which [`exchange`](Self::exchange) omits.
    pub fn exchange_extra_controls(&mut self, state: &mut Exchange) {
        self.inputs.exchange_extras(state);
        self.mechanisms.exchange(state);
    }

    /// `4800-4BFF`, for a board that has RAM there.
    pub fn hole_mut(&mut self) -> &mut [u8] {
        &mut self.ram[HOLE]
    }

    /// A write that selected [`Select::Ram`].
    #[inline]
    pub fn write_ram(&mut self, offset: usize, data: u8) {
        self.ram[offset] = data;
    }

    /// `4000-4FFF`, hole included.
    #[inline]
    pub fn ram(&self) -> &[u8; 0x1000] {
        &self.ram
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_reads_as_its_first_mirror() {
        let program = std::array::from_fn(|at| (at % 251) as u8);
        let mut memory = Memory::new(RomBoard::plain(&program), Inputs::default());
        for offset in (0..0x800).chain(0xC00..0x1000) {
            memory.write_ram(offset, (offset % 241) as u8);
        }
        memory.inputs.held = Buttons::NONE.with(Button::Up).with(Button::Start1);
        for address in 0..=0xFFFF_usize {
            let expected = match (address >> 12, address & 0xFFF) {
                (0..=3 | 8..=0xB, _) => program[address % 0x4000],
                (4 | 6 | 0xC | 0xE, 0x800..=0xBFF) => 0xBF,
                (4 | 6 | 0xC | 0xE, offset) => (offset % 241) as u8,
                (_, offset) => [0xFE, 0xDF, 0xC9, 0x00][offset % 256 / 64],
            };
            assert_eq!(memory.read(address as u16), expected, "{address:04X}");
        }
    }

    #[test]
    fn writes_select_the_same_chip_through_every_mirror() {
        let cases = [
            (0xBFFF, Select::Rom),
            (0xE3C2, Select::Ram(0x3C2)),
            (0x6BFF, Select::Nothing),
            (0xCFF0, Select::Ram(0xFF0)),
            (0x7F3B, Select::Latch(Output::FlipScreen)),
            (0xD15F, Select::Sound(0x1F)),
            (0x5A6F, Select::SpritePosition(0x0F)),
            (0x5070, Select::Nothing),
            (0x50BF, Select::Nothing),
            (0xFFFF, Select::Watchdog),
        ];
        for (address, select) in cases {
            assert_eq!(Select::of_write(address), select, "{address:04X}");
        }
    }
}
