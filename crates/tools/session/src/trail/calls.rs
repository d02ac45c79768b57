//! Which calls are open.
//!
//! A routine may pop its return address and still be running: to read the bytes after the call, or
//! to reach or drop its arguments, as compiled code does. So a call ends only when the program
//! returns or jumps away, or takes a new stack, with that address no longer on the stack.

use pacboard_machine::{Machine, Region, Time};

use super::{Effect, Step};

/// A stack that runs away is followed no deeper than this.
const DEPTH_LIMIT: usize = 512;
/// How many bytes of the stack a guess looks at.
const BYTES_SEARCHED: u16 = 128;
const CALL_LENGTH: u16 = 3;

/// A call or interrupt that has not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The address of the call, or of the instruction that was interrupted.
    pub from: u16,
    /// Where it went.
    pub to: u16,
    /// Where its return address is.
    pub sp: u16,
    /// It is an interrupt.
    pub is_interrupt: bool,
    /// Its return address.
    pub returns_to: u16,
    /// It was not seen, but read from the stack, where data can pass for a call.
    pub is_guess: bool,
    /// When it was made, unless it is a guess.
    pub time: Option<Time>,
}

impl Call {
    /// Whether the stack pointer has come back up past its return address. A stack can wrap round 0.
    fn is_popped_at(&self, sp: u16) -> bool {
        sp.wrapping_sub(self.sp) as i16 > 0
    }

    /// The call whose return address is at `sp`, if the word there follows a CALL.
    fn guess_at(machine: &Machine, sp: u16) -> Option<Self> {
        let returns_to = machine.peek_word(sp);
        let from = returns_to.checked_sub(CALL_LENGTH)?;
        let is_call = machine.peek_opcode(from) == 0xCD || machine.peek_opcode(from) & 0xC7 == 0xC4;
        let to = machine.peek_word(from + 1);
        is_call.then_some(Self {
            from,
            to,
            sp,
            is_interrupt: false,
            returns_to,
            is_guess: true,
            time: None,
        })
    }
}

/// The calls that were seen to open and not to close, outermost first.
#[derive(Clone, Debug, Default)]
pub struct CallStack {
    calls: Vec<Call>,
    has_just_opened: bool,
}

impl CallStack {
    /// For a machine whose past is not known: each word on its stack that follows a CALL is taken
    /// for a return address.
    pub fn guess(machine: &Machine) -> Self {
        let mut calls = Vec::new();
        let mut offset = 0;
        while offset < BYTES_SEARCHED && machine.now() > Time(0) {
            let sp = machine.sp().wrapping_add(offset);
            let region = machine.region(sp);
            if !region.is_ram() || region == Region::Sprites {
                break;
            }
            let call = Call::guess_at(machine, sp);
            // A local variable of one byte puts what is below it at an odd offset.
            offset += if call.is_some() { 2 } else { 1 };
            calls.extend(call);
        }
        calls.reverse();
        Self { calls, has_just_opened: false }
    }

    /// Follows `step`, which `machine` has just made. Returns whether it returned from a call that
    /// was opened before this stack was.
    pub fn follow(&mut self, step: &Step, machine: &Machine) -> bool {
        self.has_just_opened = false;
        let sp = machine.sp();
        let pushed = step.sp.wrapping_sub(sp) as i16;
        match step.effect {
            _ if step.is_interrupt => self.open(step, machine),
            _ if step.is_idle => {}
            Effect::Call if pushed == 2 && !only_reads_pc(step, machine) => {
                self.open(step, machine)
            }
            Effect::Return if pushed == -2 => {
                let was_empty = self.calls.is_empty();
                if self.calls.pop_if(|call| call.returns_to == machine.pc()).is_none() {
                    self.close_popped(machine);
                }
                return was_empty;
            }
            Effect::IndirectJump => {
                // A helper can push something else in the place of its return address.
                let is_return = |call: &mut Call| {
                    call.returns_to == machine.pc() && machine.peek_word(call.sp) != machine.pc()
                };
                if self.calls.pop_if(is_return).is_none() {
                    self.close_popped(machine);
                }
            }
            Effect::Jump => match self.calls.last_mut().filter(|call| call.is_popped_at(sp)) {
                // A tail call, by a routine that has dropped its arguments.
                Some(call) if machine.peek_word(sp) == call.returns_to => call.sp = sp,
                _ => self.close_popped(machine),
            },
            Effect::NewStack => while self.calls.pop_if(|call| call.is_popped_at(sp)).is_some() {},
            _ => {}
        }
        false
    }

    /// The open calls.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// Whether the step that was last followed opened the innermost call.
    pub fn has_just_opened(&self) -> bool {
        self.has_just_opened
    }

    fn open(&mut self, step: &Step, machine: &Machine) {
        // A call that comes round again, with its earlier self popped, has abandoned that one.
        let mut depth = self.calls.len();
        while depth > 0 && self.calls[depth - 1].is_popped_at(step.sp) {
            depth -= 1;
            if self.calls[depth].from == step.pc {
                self.calls.truncate(depth);
                break;
            }
        }
        if self.calls.len() < DEPTH_LIMIT {
            self.has_just_opened = true;
            self.calls.push(Call {
                from: step.pc,
                to: machine.pc(),
                sp: machine.sp(),
                is_interrupt: step.is_interrupt,
                returns_to: machine.peek_word(machine.sp()),
                is_guess: false,
                time: Some(step.time),
            });
        }
    }

    /// Closes the calls whose return addresses are popped, as far as one that has been returned from.
    fn close_popped(&mut self, machine: &Machine) {
        while let Some(call) = self.calls.pop_if(|call| call.is_popped_at(machine.sp())) {
            if call.returns_to == machine.pc() {
                break;
            }
        }
    }
}

/// A call to a POP just after it is the usual way to find out where the code is.
fn only_reads_pc(step: &Step, after: &Machine) -> bool {
    let is_pop = matches!(
        [0, 1].map(|n| after.peek_opcode(after.pc().wrapping_add(n))),
        [0xC1 | 0xD1 | 0xE1 | 0xF1, _] | [0xDD | 0xFD, 0xE1]
    );
    is_pop && after.pc() == step.pc.wrapping_add(CALL_LENGTH)
}
