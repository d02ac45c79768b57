//! The bus of a bare CPU, for instruction exercisers: 64 KiB of RAM and nothing else.

use pacboard_bus::{Bus, Clock};
use pacboard_memmap::UNDRIVEN;

pub(crate) struct Flat<'a>(pub(crate) &'a mut [u8; 0x10000]);

impl Bus for Flat<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16, _: &Clock) -> u8 {
        self.0[usize::from(address)]
    }

    #[inline(always)]
    fn read_plainly(&self, address: u16, _: &Clock) -> Option<u8> {
        Some(self.0[usize::from(address)])
    }

    #[inline(always)]
    fn write(&mut self, address: u16, data: u8, _: &Clock) {
        self.0[usize::from(address)] = data;
    }

    fn input(&mut self, _: u16, _: &Clock) -> u8 {
        UNDRIVEN
    }

    fn output(&mut self, _: u16, _: u8, _: &Clock) {}

    fn interrupt(&self) -> bool {
        false
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        UNDRIVEN
    }
}
