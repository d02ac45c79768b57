//! Running an instruction at a time: what ran, and which calls are open.

use std::collections::VecDeque;

use pacboard_machine::{Machine, Time};

use crate::{Edit, Session};

/// One instruction, one interrupt being taken, or one wait for the next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    opcodes: [u8; 2],
}

impl Step {
    /// The step that `machine` will make next.
    pub fn next_of(machine: &Machine) -> Self {
        let (pc, sp) = (machine.pc(), machine.sp());
        let (is_interrupt, is_idle) = (machine.takes_interrupt(), machine.is_idle());
        Self {
            time: machine.now(),
            pc,
            is_interrupt,
            is_idle,
            sp,
            opcodes: machine.peek_word(pc).to_le_bytes(),
        }
    }

    /// What it did to the flow of calls, given the machine after it.
    fn flow(&self, after: &Machine) -> Flow {
        match (self.opcodes, after.sp().wrapping_sub(self.sp) as i16) {
            _ if self.is_interrupt => Flow::Call,
            // A call to the next instruction only reads PC.
            ([0xCD, _], -2) if after.pc() != self.pc.wrapping_add(3) => Flow::Call,
            ([opcode, _], -2) if matches!(opcode & 0xC7, 0xC4 | 0xC7) => Flow::Call,
            ([opcode, _], 2) if opcode == 0xC9 || opcode & 0xC7 == 0xC0 => Flow::Return,
            ([0xED, opcode], 2) if opcode & 0xC7 == 0x45 => Flow::Return,
            ([0xC3 | 0xE9 | 0x31 | 0xF9, _] | [0xDD | 0xFD, 0xE9 | 0xF9] | [0xED, 0x7B], _) => {
                Flow::Leap
            }
            _ => Flow::Other,
        }
    }
}

enum Flow {
    Call,
    Return,
    /// JP or LD SP: the ways of leaving a routine without its return address.
    Leap,
    Other,
}

/// A call or interrupt that has not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The address of the call, or of the instruction that was interrupted.
    pub from: u16,
    /// Where it went.
    pub to: u16,
    /// Where its return address is.
    pub sp: u16,
    /// It is an interrupt.
    pub is_interrupt: bool,
}

/// The calls that were seen to open and not to close, outermost first.
#[derive(Clone, Debug, Default)]
pub struct CallStack(Vec<Call>);

/// A stack that runs away is followed no deeper than this.
const DEPTH_LIMIT: usize = 512;

/// Whether the stack pointer `sp` has come back up past `mark`. A stack can wrap round 0.
fn is_above(sp: u16, mark: u16) -> bool {
    sp.wrapping_sub(mark) as i16 > 0
}

impl CallStack {
    /// Follows `step`, which `machine` has just made. Returns whether it returned from a call that
    /// was opened before this stack was.
    ///
    /// A routine may pop its return address to read the bytes after the call, so that alone does
    /// not close it.
    pub fn follow(&mut self, step: &Step, machine: &Machine) -> bool {
        let (sp, to) = (machine.sp(), machine.pc());
        let flow = step.flow(machine);
        let slack = if matches!(flow, Flow::Leap) { 0 } else { 2 };
        while self.0.pop_if(|call| is_above(sp, call.sp.wrapping_add(slack))).is_some() {}
        match flow {
            Flow::Call if self.0.len() < DEPTH_LIMIT => {
                self.0.push(Call { from: step.pc, to, sp, is_interrupt: step.is_interrupt });
            }
            Flow::Return => {
                return self.0.pop_if(|call| is_above(sp, call.sp)).is_none() && self.0.is_empty();
            }
            _ => {}
        }
        false
    }

    /// The open calls.
    pub fn calls(&self) -> &[Call] {
        &self.0
    }
}

/// How a machine came to be where it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trail {
    /// The latest steps, oldest first.
    pub steps: VecDeque<Step>,
    /// The open calls, innermost first. Those older than a few frames are found by looking on the
    /// stack for addresses that follow a CALL.
    pub calls: Vec<Call>,
}

const STEPS_KEPT: usize = 64;
const STACK_SEARCHED: u16 = 32;

impl Session {
    /// When the next step will be over, at the earliest.
    pub fn step_end(&self) -> Time {
        if self.machine().is_idle() { self.playhead.next_event() } else { self.now() + 1 }
    }

    /// Makes sure that going back by steps can end here, even in the middle of a HALT.
    pub fn make_step_boundary(&mut self) {
        if self.machine().is_idle() && !self.playhead.at_frame_start {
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

    /// Replays the last few frames to see how the machine got here.
    pub fn trail(&self) -> Trail {
        let mut past = self.fork_before(Time::of_frame(self.machine().frame().saturating_sub(1)));
        let (mut steps, mut stack) = (VecDeque::new(), CallStack::default());
        let saw_everything = past.now() == Time(0);
        past.walk(self.now(), |step, machine| {
            stack.follow(step, machine);
            steps.drain(..(steps.len() + 1).saturating_sub(STEPS_KEPT));
            steps.push_back(*step);
        });
        let machine = self.machine();
        let mut calls: Vec<_> = stack.0.into_iter().rev().collect();
        let above = calls.last().map_or(machine.sp(), |outermost| outermost.sp.wrapping_add(2));
        let slots = (0..if saw_everything { 0 } else { STACK_SEARCHED })
            .map(|slot| above.wrapping_add(2 * slot));
        let in_ram = slots
            .take_while(|&sp| machine.is_bare_cpu() || sp & 0x5000 == 0x4000 && sp & 0xFFF < 0xFF0);
        calls.extend(in_ram.filter_map(|sp| {
            let from = machine.peek_word(sp).checked_sub(3)?;
            let is_call = machine.peek(from) == 0xCD || machine.peek(from) & 0xC7 == 0xC4;
            is_call.then(|| Call { from, to: machine.peek_word(from + 1), sp, is_interrupt: false })
        }));
        Trail { steps, calls }
    }
}
