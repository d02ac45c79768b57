//! Running one routine by itself. Every change goes through the journal, so a replay repeats it.

use pacboard_machine::{Region, Registers, Time};
use pacboard_session::{Edit, Session};

use crate::Error;

/// Why a routine will never return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum NoReturn {
    #[error("it halts at ${0:04X}, and a call has no interrupt to wake it")]
    Halted(u16),
    #[error("the watchdog reset the board first")]
    Reset,
}

/// A routine that has been entered from outside the program.
pub(crate) struct OpenCall {
    before: Registers,
    began: Time,
    /// The edit that sent the CPU there.
    entry: Edit,
}

impl OpenCall {
    /// Does what a `CALL` would, in no time, and shuts out interrupts.
    pub(crate) fn enter(address: u16, session: &mut Session) -> Result<Self, Error> {
        session.finish_reset();
        let before = session.machine().registers();
        let sp = before.sp.wrapping_sub(2);
        let places = [sp, sp.wrapping_add(1)];
        let regions = places.map(|place| session.machine().region(place));
        if regions.iter().any(|it| matches!(it, Region::Rom | Region::Registers | Region::Hole)) {
            return Err(Error::NoStack(before.sp));
        }
        for (place, byte) in places.into_iter().zip(before.pc.to_le_bytes()) {
            session.edit(Edit::Poke(place, byte));
        }
        let entry = Registers { pc: address, sp, halt: false, ..without_interrupts(before) };
        let call = Self { before, began: session.now(), entry: Edit::Registers(entry) };
        session.edit(call.entry);
        Ok(call)
    }

    /// Looks at `session` after a step. If the call is over, it puts the CPU back where it was,
    /// and returns the T-states taken.
    pub(crate) fn follow(&self, session: &mut Session) -> Option<Result<u64, NoReturn>> {
        let registers = session.machine().registers();
        let Registers { pc, sp, iff1, iff2, halt, after_ei, .. } = self.before;
        let outcome = if registers.halt {
            Err(NoReturn::Halted(registers.pc.wrapping_sub(1)))
        } else if (registers.pc, registers.sp) == (pc, sp) {
            Ok(session.now().0 - self.began.0)
        } else {
            if registers.iff1 {
                session.edit(Edit::Registers(without_interrupts(registers)));
            }
            return None;
        };
        session.edit(Edit::Registers(Registers {
            pc,
            sp,
            iff1,
            iff2,
            halt,
            after_ei,
            ..registers
        }));
        Some(outcome)
    }

    /// Whether `session`, which may have been put at another time, has entered it since its last
    /// reset.
    pub(crate) fn is_part_of(&self, session: &Session) -> bool {
        let is_since = |&(time, edit): &(Time, Edit)| time >= self.began && edit != Edit::Reset;
        session.edits().rev().take_while(is_since).any(|edit| edit == (self.began, self.entry))
    }
}

fn without_interrupts(registers: Registers) -> Registers {
    Registers { iff1: false, iff2: false, after_ei: false, ..registers }
}
