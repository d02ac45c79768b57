//! The CPU: an NMOS Z80 that makes every bus access at its true T-state.
//!
//! [`Cpu::run`] executes whole instructions and tells a [`Bus`] of each machine cycle. All three
//! interrupt modes work, and R, WZ and the undocumented flags are exact. NMI and BUSRQ are left
//! out, as the board does not use them.
//!
//! The instructions themselves come from the z80emu crate, which is LGPL-3.0-or-later. This crate
//! corrects it where it differs from the public SingleStepTests vectors:
//!
//! - A JR or DJNZ that is not taken still reads its displacement.
//! - A block instruction that repeats changes the flags, and WZ, once more.
//! - After HALT, PC is past the opcode, and the CPU goes on fetching from there.
//! - A DD or FD prefix is part of its instruction, so a run never ends just after one.

mod block;
mod disassembler;
mod fetched;
mod pins;
mod register;
mod registers;

use pacboard_bus::{Bus, Clock, Exchange, Time};
use z80emu::{Cpu as _, CpuDebugFn, Z80NMOS};

pub use disassembler::Instruction;
use fetched::{Fetched, Kind};
use pins::{Pins, Timing};
pub use register::{Register, Word};
pub use registers::Registers;

/// A Z80.
#[derive(Clone)]
pub struct Cpu {
    core: Z80NMOS,
    fetched: Fetched,
}

impl PartialEq for Cpu {
    fn eq(&self, other: &Self) -> bool {
        self.registers() == other.registers()
    }
}

impl Eq for Cpu {}

impl Cpu {
    /// A CPU that is between instructions, with these registers.
    pub fn new(registers: &Registers) -> Self {
        Self { core: registers.to_core(), fetched: Fetched::NOTHING }
    }

    /// A copy of the registers.
    pub fn registers(&self) -> Registers {
        Registers::of_core(&self.core)
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(&self) -> u16 {
        registers::pc(&self.core)
    }

    /// The stack pointer.
    pub fn sp(&self) -> u16 {
        self.core.get_sp()
    }

    /// The address of the instruction that ran last.
    pub fn last_instruction(&self) -> u16 {
        self.fetched.start
    }

    /// Whether that was `LD A,R` or `LD R,A`.
    pub fn has_used_r(&self) -> bool {
        self.fetched.kind == Kind::UsesR
    }

    /// Moves R on, as that many opcode fetches would.
    pub fn count_fetches(&mut self, fetches: u64) {
        self.core.add_r((fetches % 128) as i32);
    }

    /// Whether it is waiting for an interrupt.
    pub fn is_halted(&self) -> bool {
        self.core.is_halt()
    }

    /// Whether it would take an interrupt now.
    pub fn accepts_interrupt(&self) -> bool {
        self.core.is_irq_allowed()
    }

    /// Saves or restores the CPU.
    pub fn exchange(&mut self, state: &mut Exchange) {
        let mut registers = self.registers();
        registers.exchange(state);
        *self = Self::new(&registers);
    }

    /// What /RESET does. The other registers keep their values.
    pub fn reset(&mut self) {
        let Registers { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, .. } = self.registers();
        let cleared = Registers::default();
        self.core =
            Registers { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, ..cleared }.to_core();
    }

    /// Runs from `now` towards `deadline`, and returns the time reached. That is at most the first
    /// instruction boundary at or after the deadline; call again if it falls short.
    ///
    /// Taking an interrupt counts as an instruction, and so does each 4 T-states of HALT. A
    /// deadline one T-state away is therefore a single step.
    ///
    /// `rom` is a short cut, and may be empty: the bytes from address 0 that never change, and whose
    /// reads neither wait nor need to reach the bus.
    pub fn run(&mut self, bus: &mut impl Bus, rom: &[u8], now: Time, deadline: Time) -> Time {
        let clock = Clock::new(now, deadline);
        if clock.expired() {
            return now;
        }
        if self.core.is_halt() && !(self.core.is_irq_allowed() && bus.interrupt()) {
            self.idle(bus, &clock);
        } else {
            self.execute(bus, rom, &clock);
        }
        clock.now()
    }

    fn execute(&mut self, bus: &mut impl Bus, rom: &[u8], clock: &Clock) {
        let was_after_ei = self.core.is_after_ei();
        let (iff1, iff2) = self.core.get_iffs();
        // RETN would copy IFF2 to IFF1.
        let int_matters = bus.interrupt() && (iff1 || iff2);
        let mut pins = Pins::new(bus, rom, clock);
        if !int_matters {
            // The only early exit that we enable is HALT, which the core's state shows too.
            let _ = self.core.execute_with_limit(&mut pins, &mut Timing(clock), ());
        }
        let mut pins = pins.seeing_int();
        // The bound only matters if all of memory is prefixes.
        for steps in 0..=u16::MAX {
            if !(self.core.is_after_prefix() || int_matters && steps == 0) {
                break;
            }
            let _ = self.core.execute_next(&mut pins, &mut Timing(clock), None::<CpuDebugFn>);
        }

        self.fetched = pins.fetched;
        let (block_opcode, block_address) = pins.block;
        match self.fetched.kind {
            Kind::Nothing if pins.hit_breakpoint => {
                registers::undo_nop(&mut self.core, was_after_ei)
            }
            kind if pins.hit_breakpoint => registers::undo_nop(&mut self.core, kind == Kind::Ei),
            Kind::Block if self.core.get_pc() == block_address => {
                block::correct_repeat(&mut self.core, block_opcode);
            }
            _ => {}
        }
    }

    /// A halted Z80 fetches the byte after the HALT again and again, and ignores it.
    fn idle(&mut self, bus: &mut impl Bus, clock: &Clock) {
        let start = clock.now();
        bus.fetch(self.pc(), clock);
        // After a fetch that did not wait, the rest would be just the same, so count them instead.
        let steady = clock.now() == start && !clock.expired();
        let fetches = if steady { (clock.deadline().0 - start.0).div_ceil(4) } else { 1 };
        clock.spend(4 * fetches);
        self.count_fetches(fetches);
    }
}
