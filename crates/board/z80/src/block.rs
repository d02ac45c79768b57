//! What the five extra T-states of a repeating block instruction do to the flags and to WZ.
//!
//! A program sees this only when an interrupt lands between two rounds.

use z80emu::{Cpu as _, CpuFlags, Reg8, Z80NMOS};

/// Corrects `core` after a round of the instruction ED `opcode` that has to repeat.
pub(crate) fn correct_repeat(core: &mut Z80NMOS, opcode: u8) {
    let pc = core.get_pc();
    let mut flags = core.get_flags();
    flags.set(CpuFlags::Y, pc & 0x2000 != 0);
    flags.set(CpuFlags::X, pc & 0x0800 != 0);

    let uses_a_port = opcode & 0x02 != 0;
    if uses_a_port {
        // After a carry the ALU steps B again, down if N is set. Only the flags keep the result.
        let b = core.get_reg(Reg8::B, None);
        let stepped = match (flags.cf(), flags.nf()) {
            (false, _) => b,
            (true, false) => b.wrapping_add(1),
            (true, true) => b.wrapping_sub(1),
        };
        flags.set(CpuFlags::H, (b ^ stepped) & 0x10 != 0);
        if (stepped & 7).count_ones() % 2 == 1 {
            flags.toggle(CpuFlags::PV);
        }
        core.set_memptr(pc.wrapping_add(1));
    }
    core.set_flags(flags);
}
