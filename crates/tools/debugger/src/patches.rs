//! The changes that have been made to the program's ROM.

use std::collections::BTreeMap;

use pacboard_machine::{Machine, Region, Roms, Use};
use pacboard_session::{Edit, Program, Session};

use crate::Error;

/// Neighbouring bytes of ROM that differ from the chips.
#[derive(Clone, Debug, PartialEq, Eq)]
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

/// The patches that are in force, by address.
pub(crate) fn in_force(session: &Session) -> Vec<Patch> {
    let setup = session.setup();
    let Program::Board(roms) = &setup.program else { return Vec::new() };
    let machine = session.machine();
    let mut poked = BTreeMap::new();
    for (_, edit) in session.edits() {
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
pub(crate) fn patched_roms(session: &Session) -> Result<Box<Roms>, Error> {
    let Program::Board(roms) = &session.setup().program else {
        return Err(Error::NoChips);
    };
    let mut roms = roms.clone();
    for patch in in_force(session) {
        if !roms.has_one_decoding() {
            return Err(Error::ScrambledChips);
        }
        for (address, byte) in (patch.address..).zip(patch.bytes) {
            roms.write_program(address, byte, Use::Read);
        }
    }
    Ok(roms)
}
