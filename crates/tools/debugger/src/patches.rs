//! The changes that have been made to the program's ROM.

use std::collections::BTreeMap;

use pacboard_machine::{Machine, Region, Roms, Use};
use pacboard_session::{Edit, Program};

use crate::Debugger;

/// Neighbouring bytes of ROM that differ from the chips.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// The first address.
    pub address: u16,
    /// What the chips hold.
    pub original: Vec<u8>,
    /// What is there now.
    pub bytes: Vec<u8>,
}

impl Patch {
    pub(crate) fn contains(&self, address: u16) -> bool {
        usize::from(address.wrapping_sub(self.address)) < self.bytes.len()
    }
}

impl Debugger {
    /// The patches that are in force, by address.
    pub fn patches(&self) -> Vec<Patch> {
        let setup = self.session.setup();
        let Program::Board(roms) = &setup.program else { return Vec::new() };
        let machine = self.session.machine();
        let mut poked = BTreeMap::new();
        for (_, edit) in self.session.edits() {
            if let Edit::Poke(address, byte) = edit
                && machine.region(address) == Region::Rom
            {
                poked.insert(machine.first_mirror(address, Use::Read), byte);
            }
        }
        if poked.is_empty() {
            return Vec::new();
        }

        let unpatched = Machine::new(roms, setup.settings.model, setup.settings.inputs);
        let mut patches = Vec::<Patch>::new();
        for (address, byte) in poked {
            let original = unpatched.peek(address);
            match patches.last_mut() {
                _ if byte == original => {}
                Some(patch) if patch.contains(address - 1) => {
                    patch.original.push(original);
                    patch.bytes.push(byte);
                }
                _ => patches.push(Patch { address, original: vec![original], bytes: vec![byte] }),
            }
        }
        patches
    }

    /// The chips, with the patches in them.
    pub(crate) fn patched_roms(&self) -> Result<Box<Roms>, &'static str> {
        let Program::Board(roms) = &self.session.setup().program else {
            return Err("a CP/M program has no chips to export. `save` keeps it with its changes");
        };
        let mut roms = roms.clone();
        for patch in self.patches() {
            if !roms.has_one_decoding() {
                return Err(
                    "patches cannot be exported for this board, which reads its scrambled chips \
                    in more than one way. `save` keeps them in a state",
                );
            }
            for (address, byte) in (patch.address..).zip(patch.bytes) {
                roms.write_program(address, byte, Use::Read);
            }
        }
        Ok(roms)
    }
}
