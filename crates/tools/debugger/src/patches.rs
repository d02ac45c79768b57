//! The changes that have been made to the program's ROM, as the user sees them.

use std::collections::BTreeSet;

use pacboard_machine::{RomByte, Roms, Use};
use pacboard_session::{PatchStatus, PatchedByte, Program, Session};

use crate::Error;

/// Neighbouring bytes of ROM that differ from the chips, or are to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The first byte.
    pub place: RomByte,
    /// Whether the machine has it.
    pub status: PatchStatus,
    /// What the chips hold.
    pub original: Vec<u8>,
    /// What the patch holds.
    pub bytes: Vec<u8>,
}

impl Patch {
    /// Whether `place` is one of its bytes.
    pub fn contains(&self, place: RomByte) -> bool {
        place.is_auxiliary == self.place.is_auxiliary
            && usize::from(place.address.wrapping_sub(self.place.address)) < self.bytes.len()
    }

    /// What else a list must say of it, with a space in front.
    pub fn remarks(&self) -> String {
        let chip = if self.place.is_auxiliary { " (auxiliary board)" } else { "" };
        let status = match self.status {
            PatchStatus::InForce => "",
            PatchStatus::Later => " (made later)",
            PatchStatus::Off => " (off)",
        };
        format!("{chip}{status}")
    }
}

/// Joins the neighbours among `bytes`, which are in order.
pub(crate) fn joined(bytes: &[PatchedByte]) -> Vec<Patch> {
    let runs = bytes.chunk_by(|one, next| {
        (one.status, one.place.is_auxiliary) == (next.status, next.place.is_auxiliary)
            && one.place.address + 1 == next.place.address
    });
    let patch = |run: &[PatchedByte]| Patch {
        place: run[0].place,
        status: run[0].status,
        original: run.iter().map(|byte| byte.original).collect(),
        bytes: run.iter().map(|byte| byte.data).collect(),
    };
    runs.map(patch).collect()
}

/// "1 patch", or however many `bytes` make.
pub(crate) fn counted(bytes: &[PatchedByte]) -> String {
    match joined(bytes).len() {
        1 => "1 patch".into(),
        count => format!("{count} patches"),
    }
}

/// The chips, with `patches` in them.
pub(crate) fn patched_roms(session: &Session, patches: &[PatchedByte]) -> Result<Box<Roms>, Error> {
    let Program::Board(roms) = &session.setup().program else {
        return Err(Error::NoChips);
    };
    if !patches.is_empty() && !roms.has_one_decoding() {
        return Err(Error::ScrambledChips);
    }
    let mut roms = roms.clone();
    for patch in patches {
        roms.write_program(patch.place.address, patch.data, Use::Read);
    }
    Ok(roms)
}

/// The patched bytes that some file holds.
#[derive(Default)]
pub(crate) struct Saved(BTreeSet<(RomByte, u8)>);

impl Saved {
    pub(crate) fn add(&mut self, bytes: &[PatchedByte]) {
        self.0.extend(bytes.iter().map(|byte| (byte.place, byte.data)));
    }

    /// The program's patches that no file holds.
    pub(crate) fn lacks(&self, session: &Session) -> Vec<PatchedByte> {
        let mut bytes = session.own_patches();
        bytes.retain(|byte| !self.0.contains(&(byte.place, byte.data)));
        bytes
    }
}
