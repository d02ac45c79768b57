//! Epos's add-on, for The Glob and its kin. Each `IN` steps a 4-bit counter, and counts 8 to B each
//! pick a key for the whole program.

use pacboard_bus::{Exchange, Time};
use pacboard_memmap::{Select, UNDRIVEN};

use super::Rewiring;
use super::views::Views;
use crate::Roms;
use crate::board::Board;
use crate::cipher::EposKeys;

const KEYS: u8 = 4;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Epos {
    /// The program, under each key.
    pub(super) programs: Views,
    count_at_reset: u8,
    count: u8,
    pub(super) key: u8,
}

impl Epos {
    pub(super) fn new(roms: &Roms, keys: &EposKeys) -> Self {
        let views = (0..KEYS).map(|key| roms.deciphered(&roms.program, 0, key.into()).into());
        let programs = Views::new(roms.variant().cipher, views.collect(), keys.view_at_reset());
        let mut epos = Self { programs, count_at_reset: keys.count_at_reset, count: 0, key: 0 };
        epos.set_count(keys.count_at_reset);
        epos
    }

    /// At other counts the real add-on turns its ROMs off. MAME keeps the last key, and so do we.
    fn set_count(&mut self, count: u8) {
        self.count = count & 0x0F;
        let key = self.count.wrapping_sub(EposKeys::FIRST_COUNT);
        if key < KEYS {
            self.key = key;
        }
    }
}

impl Rewiring for Epos {
    fn peek(&self, board: &Board, address: u16) -> u8 {
        match Select::of_write(address) {
            Select::Rom => self.programs.read(self.key.into(), address & 0x3FFF),
            _ => board.memory.peek(address),
        }
    }

    fn keeps_rom(&self) -> bool {
        false
    }

    fn input(&mut self, port: u16) -> u8 {
        let step = if port.is_multiple_of(2) { 1 } else { -1 };
        self.set_count(self.count.wrapping_add_signed(step));
        UNDRIVEN
    }

    fn reset(&mut self, _: &mut Board, _: Time) {
        self.set_count(self.count_at_reset);
    }

    fn exchange(&mut self, _: &mut Board, state: &mut Exchange) {
        state.byte(&mut self.count);
        state.byte(&mut self.key);
        self.key %= KEYS;
    }

    fn patch_rom(&mut self, _: &mut Board, address: u16, data: u8) {
        self.programs.patch(address & 0x3FFF, data);
    }
}
