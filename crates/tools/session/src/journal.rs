//! Everything that was, or will be, done to a machine from outside.

use std::collections::BTreeMap;

use pacboard_machine::{Buttons, Machine, Registers, RomByte, Time};

/// A change to a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// A byte is written to an address, as by [`Machine::poke`].
    Poke(u16, u8),
    /// A byte of one chip is changed, as by [`Machine::patch`].
    Patch(RomByte, u8),
    /// A byte of RAM is set, now and at each frame boundary from now on.
    Freeze(u16, u8),
    /// That byte is left alone again.
    Unfreeze(u16),
    /// The registers are replaced.
    Registers(Registers),
    /// The reset button is pressed. A bare CPU has none.
    Reset,
    /// Nothing changes, but a step ends here even in the middle of a HALT. Files leave it out.
    Pause,
}

impl Edit {
    pub(crate) fn apply(self, machine: &mut Machine, frozen: &mut Frozen) {
        // Otherwise a reset that is due would undo the edit.
        machine.finish_reset();
        frozen.follow(self);
        match self {
            Self::Poke(address, data) | Self::Freeze(address, data) => machine.poke(address, data),
            Self::Patch(place, data) => machine.patch(place, data),
            Self::Registers(registers) => machine.set_registers(&registers),
            Self::Reset if !machine.is_bare_cpu() => machine.press_reset(),
            Self::Unfreeze(_) | Self::Reset | Self::Pause => {}
        }
    }
}

/// The bytes that the edits so far have left frozen, by address.
#[derive(Clone, Default)]
pub(crate) struct Frozen(pub(crate) BTreeMap<u16, u8>);

impl Frozen {
    pub(crate) fn follow(&mut self, edit: Edit) {
        match edit {
            Edit::Freeze(address, data) => _ = self.0.insert(address, data),
            Edit::Unfreeze(address) => _ = self.0.remove(&address),
            _ => {}
        }
    }

    /// Call this once at each frame boundary.
    pub(crate) fn apply(&self, machine: &mut Machine) {
        for (&address, &data) in &self.0 {
            machine.poke(address, data);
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
    /// It was recorded with [`Timing::First`](pacboard_machine::Timing::First), and needs that again.
    pub(crate) needs_first_timing: bool,
}

impl Journal {
    pub(crate) fn held_in(&self, frame: u64) -> Buttons {
        self.holds.range(..=frame).next_back().map_or(Buttons::NONE, |(_, buttons)| *buttons)
    }

    /// Whether all of it has happened by `time`.
    pub(crate) fn is_over_by(&self, time: Time) -> bool {
        let last_edit = self.edits.iter().rfind(|(_, edit)| *edit != Edit::Pause);
        self.last_hold() <= Some(time.frame()) && last_edit.is_none_or(|(due, _)| *due <= time)
    }

    pub(crate) fn last_hold(&self) -> Option<u64> {
        self.holds.keys().next_back().copied()
    }
}
