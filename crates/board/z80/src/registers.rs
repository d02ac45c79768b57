//! The CPU's state as a plain value, free of z80emu's types.

use pacboard_bus::Exchange;
use z80emu::z80::Flavour as _;
use z80emu::{Cpu as _, CpuFlags, InterruptMode, Prefix, StkReg16, Z80NMOS};

use crate::Register;

const PAIRS: [StkReg16; 4] = [StkReg16::AF, StkReg16::BC, StkReg16::DE, StkReg16::HL];

/// Everything that a Z80 remembers between instructions. Names that end in 2 are the alternate set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the data sheet's names need no gloss")]
pub struct Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub af2: u16,
    pub bc2: u16,
    pub de2: u16,
    pub hl2: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    /// The internal address latch, also called MEMPTR.
    pub wz: u16,
    pub i: u8,
    pub r: u8,
    /// The interrupt mode: 0, 1 or 2.
    pub im: u8,
    pub iff1: bool,
    pub iff2: bool,
    /// Waiting for an interrupt, with `pc` past the HALT.
    pub halt: bool,
    /// The last instruction was EI, so no interrupt is taken before the next.
    pub after_ei: bool,
    /// The last instruction computed flags, which changes bits 3 and 5 after SCF and CCF.
    pub q: bool,
}

/// z80emu leaves PC on a HALT; the chip has moved past it.
#[inline]
pub(crate) fn pc(core: &Z80NMOS) -> u16 {
    core.get_pc().wrapping_add(core.is_halt().into())
}

/// Takes back the NOP that `core` has just run.
pub(crate) fn undo_nop(core: &mut Z80NMOS, after_ei: bool) {
    core.set_pc(core.get_pc().wrapping_sub(1));
    core.add_r(-1);
    if core.flavour.get_q(0, CpuFlags::all()) == 0 {
        core.flavour.flags_modified();
    }
    if after_ei {
        let (iff1, iff2) = core.get_iffs();
        core.enable_interrupts();
        core.set_iffs(iff1, iff2);
    }
}

impl Registers {
    /// Saves or restores the registers.
    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        for (_, register) in Register::WHOLE {
            let value = self.get(register);
            let value = match register {
                Register::Word(_) => u16::from_le_bytes(state.value(value.to_le_bytes())),
                _ => u8::from_le_bytes(state.value([value as u8])).into(),
            };
            self.set(register, value);
        }
        state.flag(&mut self.halt);
        state.flag(&mut self.after_ei);
        state.flag(&mut self.q);
    }

    pub(crate) fn of_core(core: &Z80NMOS) -> Self {
        let [af, bc, de, hl] = PAIRS.map(|pair| core.get_reg16(pair));
        let [af2, bc2, de2, hl2] = PAIRS.map(|pair| core.get_alt_reg16(pair));
        let (iff1, iff2) = core.get_iffs();
        // z80emu shows Q only through what it would give the next SCF.
        let mut flavour = core.flavour;
        flavour.begin_instruction();
        Self {
            af,
            bc,
            de,
            hl,
            af2,
            bc2,
            de2,
            hl2,
            ix: core.get_index16(Prefix::Xdd),
            iy: core.get_index16(Prefix::Yfd),
            sp: core.get_sp(),
            pc: pc(core),
            wz: core.get_memptr(),
            i: core.get_i(),
            r: core.get_r(),
            im: core.get_im() as u8,
            iff1,
            iff2,
            halt: core.is_halt(),
            after_ei: core.is_after_ei(),
            q: flavour.get_q(0, CpuFlags::all()) == 0,
        }
    }

    pub(crate) fn to_core(self) -> Z80NMOS {
        let mut core = Z80NMOS::default();
        let alternates = [self.af2, self.bc2, self.de2, self.hl2];
        for set in [alternates, [self.af, self.bc, self.de, self.hl]] {
            core.exx();
            core.ex_af_af();
            for (pair, value) in PAIRS.into_iter().zip(set) {
                core.set_reg16(pair, value);
            }
        }
        core.set_index16(Prefix::Xdd, self.ix);
        core.set_index16(Prefix::Yfd, self.iy);
        core.set_sp(self.sp);
        core.set_pc(self.pc.wrapping_sub(self.halt.into()));
        core.set_memptr(self.wz);
        core.set_i(self.i);
        core.set_r(self.r);
        core.set_im(InterruptMode::try_from(self.im).unwrap_or(InterruptMode::Mode2));
        if self.halt {
            core.halt();
        } else if self.after_ei {
            core.enable_interrupts();
        }
        core.set_iffs(self.iff1, self.iff2);
        if self.q {
            core.flavour.flags_modified();
        }
        core
    }
}
