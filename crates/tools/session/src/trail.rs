//! Running an instruction at a time: what ran, and which calls are open.

mod calls;
mod skim;

use std::collections::VecDeque;

use pacboard_machine::{Machine, Time};

pub use calls::{Call, CallStack};
pub use skim::Skimmer;

use crate::{Edit, Session};

const STEPS_KEPT: usize = 64;

/// One instruction, one interrupt being taken, or one wait for the next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// When it starts.
    pub time: Time,
    /// The address of the instruction, or of the one that is interrupted or waited at.
    pub pc: u16,
    /// It takes an interrupt.
    pub is_interrupt: bool,
    /// It is a wait.
    pub is_idle: bool,
    sp: u16,
    effect: Effect,
}

/// What an instruction can do to the calls that are open, or to when an interrupt comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    /// CALL or RST, taken or not.
    Call,
    /// RET, RETI or RETN, taken or not.
    Return,
    /// JP to a fixed address, with no condition.
    Jump,
    /// JP (HL), JP (IX) or JP (IY).
    IndirectJump,
    /// LD SP with a number or from memory.
    NewStack,
    /// EI or HALT, or a row of prefixes that may hide one.
    InterruptControl,
    Plain,
}

impl Effect {
    fn of(opcodes: [u8; 2]) -> Self {
        match opcodes {
            [0xCD, _] => Self::Call,
            [opcode, _] if matches!(opcode & 0xC7, 0xC4 | 0xC7) => Self::Call,
            [opcode, _] if opcode == 0xC9 || opcode & 0xC7 == 0xC0 => Self::Return,
            [0xED, opcode] if opcode & 0xC7 == 0x45 => Self::Return,
            [0xC3, _] => Self::Jump,
            [0xE9, _] | [0xDD | 0xFD, 0xE9] => Self::IndirectJump,
            [0x31, _] | [0xED, 0x7B] => Self::NewStack,
            [0xFB | 0x76, _] | [0xDD | 0xFD, 0xFB | 0x76 | 0xDD | 0xED | 0xFD] => {
                Self::InterruptControl
            }
            _ => Self::Plain,
        }
    }
}

impl Step {
    /// The step that `machine` will make next.
    pub fn next_of(machine: &Machine) -> Self {
        Self {
            time: machine.now(),
            pc: machine.pc(),
            is_interrupt: machine.takes_interrupt(),
            is_idle: machine.is_idle(),
            sp: machine.sp(),
            effect: Effect::of([0, 1].map(|n| machine.peek_opcode(machine.pc().wrapping_add(n)))),
        }
    }

    /// Whether it runs the instruction at [`pc`](Self::pc).
    pub fn is_instruction(&self) -> bool {
        !self.is_interrupt && !self.is_idle
    }

    /// Whether it is a jump to the address in a register.
    pub fn is_indirect_jump(&self) -> bool {
        self.is_instruction() && self.effect == Effect::IndirectJump
    }
}

/// How a machine came to be where it is.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// The latest steps, oldest first.
    pub steps: VecDeque<Step>,
    /// The open calls, innermost first.
    pub calls: Vec<Call>,
}

impl Session {
    /// When the next step will be over, at the earliest.
    pub fn step_end(&self) -> Time {
        match self.machine().is_idle() {
            true => self.playhead.next_event().min(self.machine().next_event()),
            false => self.now() + 1,
        }
    }

    /// Makes sure that going back by steps can end here, even in the middle of a HALT.
    pub fn make_step_boundary(&mut self) {
        if self.machine().is_idle() && !self.is_at_frame_start() {
            self.edit(Edit::Pause);
        }
    }

    /// Runs step by step to `end`, and shows `visit` each step and the machine after it.
    pub fn walk(&mut self, end: Time, mut visit: impl FnMut(&Step, &Machine)) {
        self.finish_reset();
        while self.now() < end {
            let step = Step::next_of(self.machine());
            self.run_until(self.step_end().min(end), &mut ());
            self.finish_reset();
            visit(&step, self.machine());
        }
    }

    /// Replays the last few frames to see how the machine got here. Calls that are older than
    /// those frames are [guessed](CallStack::guess).
    pub fn trail(&self) -> Trail {
        let mut past = self.fork_before(Time::of_frame(self.machine().frame().saturating_sub(1)));
        let mut stack = CallStack::guess(past.machine());
        let mut steps = VecDeque::new();
        past.walk(self.now(), |step, machine| {
            stack.follow(step, machine);
            if steps.len() == STEPS_KEPT {
                steps.pop_front();
            }
            steps.push_back(*step);
        });
        Trail { steps, calls: stack.calls().iter().rev().copied().collect() }
    }
}
