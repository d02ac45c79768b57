//! Crush Roller's protection chip, as MAME imitates it. The program steps it in every frame, and
//! checks answers that change once a second.

use pacboard_bus::{Exchange, Time};
use pacboard_memmap::{Port, Select};

use super::Rewiring;
use crate::board::Board;

/// A write here goes to the chip, and not to the latch.
const COMMAND: u16 = 0x5004;
const STEPS_PER_ANSWER: u16 = 60;
const STEPS: u16 = STEPS_PER_ANSWER * ANSWERS.len() as u16;

/// The top two bits of the switches' port.
const SWITCH_ANSWERS: [u8; 10] = [0x00, 0xC0, 0x00, 0x40, 0xC0, 0x40, 0x00, 0xC0, 0x00, 0x40];
#[rustfmt::skip]
const ANSWERS: [u8; 30] = [
    0x1F, 0x3F, 0x2F, 0x2F, 0x0F, 0x0F, 0x0F, 0x3F, 0x0F, 0x0F,
    0x1C, 0x3C, 0x2C, 0x2C, 0x0C, 0x0C, 0x0C, 0x3C, 0x0C, 0x0C,
    0x11, 0x31, 0x21, 0x21, 0x01, 0x01, 0x01, 0x31, 0x01, 0x01,
];

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct CrushRoller {
    is_active: bool,
    steps: u16,
}

impl CrushRoller {
    pub(super) const AT_RESET: Self = Self { is_active: true, steps: 0 };
}

impl Rewiring for CrushRoller {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        let switches = || board.memory.port(Port::Dsw1) & 0x3F;
        let answer = usize::from(self.steps / STEPS_PER_ANSWER);
        match address {
            0x5080..0x50C0 if self.is_active => switches() | SWITCH_ANSWERS[answer % 10],
            0x50C0..0x5100 if self.is_active => ANSWERS[answer],
            0x5081 | 0x5084 => switches() | 0x40,
            0x5085 | 0x508E | 0x5090 => switches() | 0xC0,
            0x5080..0x50C0 => switches(),
            0x50C0 => 0x1F,
            0x50C9 => 0x30,
            0x50CC => 0x00,
            0x50C1..0x5100 => 0x20,
            _ => board.memory.peek(address),
        }
    }

    fn select(&self, address: u16) -> Select {
        if address == COMMAND { Select::Nothing } else { Select::of_write(address) }
    }

    fn store(&mut self, board: &mut Board, address: u16, data: u8, at: Time) {
        match (address, data) {
            (COMMAND, 0) => *self = Self { is_active: false, steps: 0 },
            (COMMAND, 1) => *self = Self { is_active: true, steps: (self.steps + 1) % STEPS },
            _ => board.store_in(self.select(address), address, data, at),
        }
    }

    fn reset(&mut self, _: &mut Board, _: Time) {
        *self = Self::AT_RESET;
    }

    fn exchange(&mut self, _: &mut Board, state: &mut Exchange) {
        state.flag(&mut self.is_active);
        state.word(&mut self.steps);
        self.steps %= STEPS;
    }
}
