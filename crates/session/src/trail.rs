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
    pub fn follow(&mut self, step: &Step, machine: &Machine) -> bool {
        let (sp, opcode) = (machine.sp(), step.opcodes[0]);
        let is_call = opcode == 0xCD || opcode & 0xC7 == 0xC4 || opcode & 0xC7 == 0xC7;
        let is_return = opcode == 0xC9
            || opcode & 0xC7 == 0xC0
            || opcode == 0xED && step.opcodes[1] & 0xC7 == 0x45;
        let was_outermost = self.0.is_empty();
        while self.0.pop_if(|call| is_above(sp, call.sp)).is_some() {}
        if (is_call || step.is_interrupt)
            && sp == step.sp.wrapping_sub(2)
            && self.0.len() < DEPTH_LIMIT
        {
            self.0.push(Call {
                from: step.pc,
                to: machine.pc(),
                sp,
                is_interrupt: step.is_interrupt,
            });
        }
        was_outermost && is_return && sp == step.sp.wrapping_add(2)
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
        while self.now() < end {
            let step = Step::next_of(self.machine());
            self.run_until(self.step_end().min(end), &mut ());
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
