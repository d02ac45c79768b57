//! Noticing that a CP/M program has crashed.
//!
//! Empty memory is a row of NOPs that ends at the warm boot, so a wild jump would look like a
//! proper exit. A program may copy code into that memory and run it, so only emptiness counts.

use std::ops::Range;

use pacboard_machine::{Machine, Marks, Registers, Stop, Time, Use};
use pacboard_symbols::Symbols;

use super::Advance;
use crate::cpm;

/// This many zeros in a row are not a program's own NOPs.
const EMPTY_RUN: u16 = 32;
/// In instructions.
const LONGEST_LOOP: usize = 2000;

/// How a CP/M program has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    /// It has come to memory where there is no code.
    WildJump {
        /// The instruction that led there.
        from: u16,
        /// Where it has come to.
        to: u16,
    },
    /// It waits at this HALT for an interrupt, and a bare CPU has none.
    Halted(u16),
    /// It keeps coming back to this address, with nothing changed.
    Loop(u16),
}

impl Crash {
    /// The loop that a bare CPU is in, if it is a short one and can be proved to have no end.
    ///
    /// Nothing outside a bare CPU ever changes, so the same registers and memory lead to the same
    /// again. R always moves on, but that matters only to a program that reads it.
    pub fn endless_loop(machine: &Machine) -> Option<Self> {
        if !machine.is_bare_cpu() || machine.is_idle() {
            return None;
        }
        let registers = |machine: &Machine| Registers { r: 0, ..machine.registers() };
        let (start, mut ahead) = (registers(machine), machine.clone());
        for _ in 0..LONGEST_LOOP {
            if reads_r(&ahead) {
                return None;
            }
            ahead.step();
            if ahead.pc() == start.pc && registers(&ahead) == start {
                // A loop that counts in memory would make this slow, were it tried at every lap.
                let is_same = (0..=u16::MAX).all(|at| ahead.peek(at) == machine.peek(at));
                return is_same.then_some(Self::Loop(start.pc));
            }
        }
        None
    }

    /// A line that says what happened, and where.
    pub(crate) fn describe(&self, symbols: &Symbols) -> String {
        match *self {
            Self::WildJump { from, to } => {
                let from = symbols.describe(from);
                format!("it crashed: it jumped from {from} to ${to:04X}, where there is no code")
            }
            Self::Halted(at) => {
                let at = symbols.describe(at);
                format!("it halted for ever at {at}. To pass, return or jump to 0")
            }
            Self::Loop(at) => {
                let at = symbols.describe(at);
                format!("it loops for ever through {at}. To pass, return or jump to 0")
            }
        }
    }
}

/// Whether `LD A,R` comes next, after any prefixes.
fn reads_r(machine: &Machine) -> bool {
    let bytes = (0..=u16::MAX).map(|offset| machine.peek(machine.pc().wrapping_add(offset)));
    bytes.skip_while(|byte| matches!(byte, 0xDD | 0xFD)).take(2).eq([0xED, 0x5F])
}

#[derive(Clone)]
pub(super) struct CrashDetector {
    program: Range<usize>,
    /// The instruction that ran last, and when it ended.
    latest: (u16, Time),
    has_crashed: bool,
}

impl CrashDetector {
    pub(super) fn new(code: &[u8]) -> Self {
        let start = usize::from(cpm::PROGRAM_START);
        Self { program: start..start + code.len(), latest: (0, Time(0)), has_crashed: false }
    }

    pub(super) fn fresh(&self) -> Self {
        Self { has_crashed: false, ..self.clone() }
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.has_crashed
    }

    /// Whether something was loaded at `address`.
    fn is_loaded(&self, address: u16) -> bool {
        self.program.contains(&address.into()) || cpm::is_system(address)
    }

    pub(super) fn mark(&self, marks: &mut Marks) {
        for address in (0..=u16::MAX).filter(|&address| !self.is_loaded(address)) {
            marks.set(address, Use::Execute);
        }
    }

    pub(super) fn observe(&mut self, advance: &Advance) -> Option<Crash> {
        let (machine, pc) = (advance.machine, advance.machine.pc());
        // A run that stops before its first instruction knows of no last one.
        let (_, seen_at) = self.latest;
        if machine.now() != seen_at {
            self.latest = (machine.last_instruction(), machine.now());
        }
        let (from, _) = self.latest;
        let crash = if self.has_crashed {
            return None;
        } else if machine.is_idle() && !cpm::is_system(pc.wrapping_sub(1)) {
            Crash::Halted(pc.wrapping_sub(1))
        } else if advance.stop == Stop::Before && !self.is_loaded(pc) && self.is_empty(machine) {
            Crash::WildJump { from, to: pc }
        } else {
            return None;
        };
        self.has_crashed = true;
        Some(crash)
    }

    /// Whether the CPU is about to slide over zeros: many of them, or all the way into other code.
    fn is_empty(&self, machine: &Machine) -> bool {
        let ahead = (0..EMPTY_RUN).map(|offset| machine.pc().wrapping_add(offset));
        ahead.take_while(|&address| !self.is_loaded(address)).all(|at| machine.peek(at) == 0)
    }
}
