//! Everything that was, or will be, done to a machine from outside.

use std::collections::BTreeMap;

use pacboard_machine::{Buttons, Machine, Registers, Time};

/// A change to a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// A byte is written to an address, as by [`Machine::poke`].
    Poke(u16, u8),
    /// The registers are replaced.
    Registers(Registers),
    /// The reset button is pressed.
    Reset,
    /// Nothing changes, but a step ends here even in the middle of a HALT.
    Pause,
}

impl Edit {
    pub(crate) fn apply(self, machine: &mut Machine) {
        match self {
            Self::Poke(address, data) => machine.poke(address, data),
            Self::Registers(registers) => machine.set_registers(&registers),
            Self::Reset => machine.press_reset(),
            Self::Pause => {}
        }
    }
}

/// The buttons by frame, and the edits by time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Journal {
    /// Each is held from just after that frame's boundary.
    pub(crate) holds: BTreeMap<u64, Buttons>,
    /// In order. Each is made at the first instruction boundary at or after its time.
    pub(crate) edits: Vec<(Time, Edit)>,
}

impl Journal {
    pub(crate) fn held_in(&self, frame: u64) -> Buttons {
        self.holds.range(..=frame).next_back().map_or(Buttons::NONE, |(_, buttons)| *buttons)
    }

    pub(crate) fn last_hold(&self) -> Option<u64> {
        self.holds.keys().next_back().copied()
    }
}
