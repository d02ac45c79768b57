//! Magic Brush: a bootleg of Crush Roller whose protection chip is replaced by fixed answers.

use pacboard_memmap::Port;

use super::Rewiring;
use crate::board::Board;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct MagicBrush;

impl Rewiring for MagicBrush {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        let switches = || board.memory.port(Port::Dsw1) & 0x3F;
        match address {
            0x5080 | 0x5084 | 0x5087 | 0x508E | 0x508F => switches() | 0xC0,
            0x50C0 | 0x50C1 | 0x50C7 | 0x50C9 | 0x50CD | 0x50DD => 0x00,
            0x50C2 | 0x50C3 | 0x50C6 | 0x50CC | 0x50D0 => 0x02,
            0x50FF => 0x10,
            0x5080..0x50FF => switches(),
            _ => board.memory.peek(address),
        }
    }
}
