//! Bootlegs that guard themselves by changing the interrupt vector on its way to the latch.

use pacboard_memmap::Port;

use super::Rewiring;
use crate::board::Board;

/// Piranha and Naughty Mouse. Only the changes that their programs rely on are known.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct AlteredVectors {
    /// A byte that is written, and the byte that is stored.
    pub(super) changes: &'static [(u8, u8)],
}

impl Rewiring for AlteredVectors {
    fn output(&self, board: &mut Board, port: u16, data: u8) {
        let change = self.changes.iter().find(|&&(written, _)| written == data);
        board.load_vector(port, change.map_or(data, |&(_, stored)| stored));
    }
}

/// Ms. Pac-Man II, which also checks a bit of IN1 that follows A0.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct MsPacManIi;

impl Rewiring for MsPacManIi {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        match address {
            0x504D..=0x506F => {
                let is_even = address.is_multiple_of(2);
                board.memory.port(Port::In1) & !0x10 | u8::from(is_even) << 4
            }
            _ => board.memory.peek(address),
        }
    }

    fn output(&self, board: &mut Board, _any_port: u16, data: u8) {
        board.vector = if data == 0xFB { 0xFE } else { data };
    }
}
