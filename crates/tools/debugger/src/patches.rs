//! The changes that have been made to the program's ROM, as the user sees them.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::{Machine, Model, RomByte, RomSpace, Roms};
use pacboard_session::{PatchStatus, PatchedByte, Program, Session};

use crate::{Debugger, Error};

/// The most bytes that an instruction has between its first and its last.
const INSIDE_OF_INSTRUCTION: usize = 2;

/// A change to the chips: a routine, other neighbouring bytes, or those of one tile or sprite.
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
        match describe_shape(place) {
            Some(_) => shape_of(place) == shape_of(self.place),
            None => {
                let offset = place.address.wrapping_sub(self.place.address);
                place.space == self.place.space && usize::from(offset) < self.bytes.len()
            }
        }
    }

    /// What else a list must say of it, with a space in front.
    pub fn remarks(&self) -> String {
        let chip = if self.place.space == RomSpace::Auxiliary { " (auxiliary board)" } else { "" };
        let status = match self.status {
            PatchStatus::InForce => "",
            PatchStatus::Later => " (made later)",
            PatchStatus::Off => " (off)",
        };
        format!("{chip}{status}")
    }
}

/// The kind and number of the tile or sprite that `place` is in, if it is in one.
fn shape_of(place: RomByte) -> Option<(&'static str, u16)> {
    let kind = if place.space == RomSpace::Tiles { "tile" } else { "sprite" };
    Some((kind, place.address / place.space.shape_size()?))
}

/// `tile $41` or `sprite $05`, if `place` is in one.
pub fn describe_shape(place: RomByte) -> Option<String> {
    shape_of(place).map(|(kind, number)| format!("{kind} ${number:02X}"))
}

/// The tile, sprite or address of `place`, as `unpatch` takes it.
pub(crate) fn describe_place(place: RomByte) -> String {
    describe_shape(place).unwrap_or_else(|| format!("${:04X}", place.address))
}

impl Debugger {
    /// The patches that `bytes` make, which are in order.
    pub(crate) fn joined(&self, bytes: &[PatchedByte]) -> Vec<Patch> {
        let routines = self.routines_by_byte();
        let bytes = self.made_whole(bytes, &routines);
        let runs = bytes.chunk_by(|one, next| {
            (one.status, one.place.space) == (next.status, next.place.space)
                && shape_of(one.place) == shape_of(next.place)
                && routines.get(&one.place) == routines.get(&next.place)
                && (one.place.address + 1 == next.place.address || shape_of(one.place).is_some())
        });
        let patch = |run: &[PatchedByte]| Patch {
            place: run[0].place,
            status: run[0].status,
            original: run.iter().map(|byte| byte.original).collect(),
            bytes: run.iter().map(|byte| byte.data).collect(),
        };
        runs.map(patch).collect()
    }

    /// `bytes`, with the others of their instruction or routine, which have changed nothing.
    fn made_whole(
        &self,
        bytes: &[PatchedByte],
        routines: &BTreeMap<RomByte, u16>,
    ) -> Vec<PatchedByte> {
        if bytes.is_empty() {
            return Vec::new();
        }
        let mut unchanged = self.session.unchanged_in_patches();
        bytes.iter().for_each(|byte| _ = unchanged.remove(&byte.place));
        let patched = BTreeSet::from_iter(bytes.iter().map(|byte| (byte.status, byte.place)));
        let mut whole = Vec::new();
        for &byte @ PatchedByte { status, place, .. } in bytes {
            whole.push(byte);
            let routine = routines.get(&place);
            let after = place.following().take_while(|it| routines.get(it) == routine);
            let gap = Vec::from_iter(after.clone().map_while(|place| {
                let &data = unchanged.get(&place)?;
                Some(PatchedByte { status, place, original: data, data })
            }));
            let goes_on = after.skip(gap.len()).take(1).any(|it| patched.contains(&(status, it)));
            if routine.is_some() || goes_on && gap.len() <= INSIDE_OF_INSTRUCTION {
                whole.extend(gap);
            }
        }
        whole
    }

    /// What each byte of the patches that are switched off is to be.
    pub(crate) fn hidden_bytes(&self) -> BTreeMap<RomByte, u8> {
        let mut hidden = self.session.patches();
        hidden.retain(|byte| byte.status == PatchStatus::Off);
        if hidden.is_empty() {
            return BTreeMap::new();
        }
        let whole = self.made_whole(&hidden, &self.routines_by_byte());
        whole.into_iter().map(|byte| (byte.place, byte.data)).collect()
    }

    /// "1 patch", or however many `bytes` make.
    pub(crate) fn counted(&self, bytes: &[PatchedByte]) -> String {
        match self.joined(bytes).len() {
            1 => "1 patch".into(),
            count => format!("{count} patches"),
        }
    }

    /// Tells of the patches that are in force only because a state has brought them.
    pub(crate) fn tell_of_states_patches(&mut self) {
        let (mut brought, own) = (self.session.patches(), self.session.own_patches());
        brought.retain(|byte| own.binary_search(byte).is_err());
        if !brought.is_empty() {
            let patches = self.counted(&brought);
            self.output.note(format!("The state brings {patches} of its own: see `patches`."));
        }
    }
}

/// The chips, with `patches` in them.
pub(crate) fn patched_roms(session: &Session, patches: &[PatchedByte]) -> Result<Box<Roms>, Error> {
    let Program::Board(roms) = &session.setup().program else {
        return Err(Error::NoChips);
    };
    let mut roms = roms.clone();
    for patch in patches {
        roms.patch(patch.place, patch.data);
    }
    let [wanted, held] = [&*roms, &pacboard_roms::as_exported(&roms)]
        .map(|roms| Machine::new(roms, Model::Board, Default::default()));
    let is_lost = |place: &RomByte| held.peek_rom(*place) != wanted.peek_rom(*place);
    match patches.iter().map(|patch| patch.place).find(is_lost) {
        Some(place) => Err(Error::NoChipFor(describe_place(place))),
        None => Ok(roms),
    }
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
