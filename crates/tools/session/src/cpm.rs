//! Just enough CP/M to run an instruction exerciser on a bare CPU.

use pacboard_machine::{Machine, Registers};

const BDOS: &[u8] = include_bytes!("../z80/cpm.bin");
const BDOS_START: u16 = 0xFE00;
/// A JP to the warm boot at 0, and a JP to the BDOS at 5.
const PAGE_ZERO: [u8; 8] = [0xC3, 0x00, 0xFE, 0, 0, 0xC3, 0x06, 0xFE];
/// Here is the return address with which a program starts.
const STACK_START: u16 = BDOS_START - 2;
pub(crate) const PROGRAM_START: u16 = 0x100;
pub(crate) const PROGRAM_LIMIT: usize = (STACK_START - PROGRAM_START) as usize;

/// Whether CP/M's own code is at `address`.
pub(crate) fn is_system(address: u16) -> bool {
    usize::from(address) < PAGE_ZERO.len()
        || usize::from(address.wrapping_sub(BDOS_START)) < BDOS.len()
}

/// A bare CPU that is about to run `code`.
pub(crate) fn power_on(code: &[u8]) -> Machine {
    let code = &code[..code.len().min(PROGRAM_LIMIT)];
    let mut ram = Box::new([0; 0x10000]);
    for (start, bytes) in [(0, &PAGE_ZERO[..]), (PROGRAM_START, code), (BDOS_START, BDOS)] {
        ram[start.into()..][..bytes.len()].copy_from_slice(bytes);
    }
    let mut machine = Machine::bare_cpu(ram);
    machine.set_registers(&Registers {
        pc: PROGRAM_START,
        sp: STACK_START,
        ..Registers::default()
    });
    machine
}
