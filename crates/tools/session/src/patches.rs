//! Changes to ROM. They belong to the program, and not to one of its runs.
//!
//! A patch reaches the machine only through the journal, so the past stays as it was, and replays
//! and states are exact. When a run goes another way, the patches are written in the journal again.

use std::collections::BTreeMap;

use pacboard_machine::{Machine, RomByte};

use crate::{Edit, Program, Session};

/// A byte of ROM that differs from its chip, or is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PatchedByte {
    /// Whether the machine has it.
    pub status: PatchStatus,
    /// Which byte it is.
    pub place: RomByte,
    /// What the chip holds.
    pub original: u8,
    /// What the patch holds.
    pub data: u8,
}

/// Whether the machine has a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PatchStatus {
    /// It has.
    InForce,
    /// The machine has gone back to before it was put in.
    Later,
    /// It is switched off.
    Off,
}

#[derive(Clone, Copy)]
struct Own {
    data: u8,
    is_on: bool,
}

/// What the user has asked of the ROM. What a state or a replay brings is only in the journal.
#[derive(Clone, Default)]
pub(crate) struct Patches {
    /// Some are the same as the chip's bytes. Without them, a state could put a part of an older
    /// routine in the middle of a newer one.
    own: BTreeMap<RomByte, Own>,
    /// What this run must have whichever way it goes. Where a patch was taken out, it is the
    /// chip's byte.
    wanted: BTreeMap<RomByte, u8>,
    /// Those of the other builds that have been run, by their hashes.
    of_other_builds: BTreeMap<[u8; 32], BTreeMap<RomByte, Own>>,
}

impl Patches {
    pub(crate) fn add(&mut self, place: RomByte, data: u8) {
        self.own.insert(place, Own { data, is_on: true });
        self.wanted.insert(place, data);
    }

    /// A build that has only other art keeps the patches to the code.
    pub(crate) fn change_program(&mut self, old: &Program, new: &Program) {
        if self.own.is_empty() && self.of_other_builds.is_empty() {
            return;
        }
        let earlier = std::mem::take(&mut self.own);
        if !earlier.is_empty() {
            self.of_other_builds.insert(old.sha256(), earlier.clone());
        }
        self.own = self.of_other_builds.remove(&new.sha256()).unwrap_or_default();
        if old.code_sha256() == new.code_sha256() {
            self.own.retain(|place, _| place.space.is_art());
            self.own.extend(earlier.into_iter().filter(|(place, _)| !place.space.is_art()));
        }
    }
}

impl Session {
    /// The program's patches, and any others that are in force, in order.
    pub fn patches(&self) -> Vec<PatchedByte> {
        let written = self.written_rom();
        if written.is_empty() && self.patches.own.is_empty() {
            return Vec::new();
        }
        let in_force = written.iter().map(|(&place, &data)| (place, data, PatchStatus::InForce));
        let waiting =
            self.patches.own.iter().filter(|(place, own)| written.get(place) != Some(&own.data));
        let waiting = waiting.map(|(&place, own)| {
            (place, own.data, if own.is_on { PatchStatus::Later } else { PatchStatus::Off })
        });
        let unpatched = self.setup.power_on();
        let mut patches = Vec::from_iter(in_force.chain(waiting).map(|(place, data, status)| {
            PatchedByte { status, place, original: unpatched.peek_rom(place), data }
        }));
        patches.retain(|patch| patch.data != patch.original);
        patches.sort();
        patches
    }

    /// The program's own patches, whether they are on or off.
    pub fn own_patches(&self) -> Vec<PatchedByte> {
        let mut patches = self.patches();
        patches.retain(|it| self.patches.own.get(&it.place).is_some_and(|own| own.data == it.data));
        patches
    }

    /// The bytes that were written with the program's own patches, and that are as their chips
    /// have them: an operand that happens to equal the filling, or the end of a longer version.
    pub fn unchanged_in_patches(&self) -> BTreeMap<RomByte, u8> {
        let own = Vec::from_iter(self.patches.own.iter().map(|(&place, own)| (place, own.data)));
        if own.is_empty() {
            return BTreeMap::new();
        }
        let unpatched = self.setup.power_on();
        let is_unchanged = |&(place, data): &(RomByte, u8)| unpatched.peek_rom(place) == data;
        let runs = own.chunk_by(|(one, _), (next, _)| one.following().next() == Some(*next));
        let patches = runs.filter(|run| !run.iter().all(is_unchanged));
        patches.flatten().copied().filter(is_unchanged).collect()
    }

    /// Each byte that the user has written, and whether it is switched on.
    pub fn own_writes(&self) -> impl Iterator<Item = (RomByte, u8, bool)> {
        self.patches.own.iter().map(|(&place, own)| (place, own.data, own.is_on))
    }

    /// Gives the program a patch from another run, unless it has one there. The machine gets one
    /// that is on only when the run next goes another way.
    pub fn recall_patch(&mut self, place: RomByte, data: u8, is_on: bool) {
        if self.machine().find_rom(place) == Some(place) && !self.patches.own.contains_key(&place) {
            self.patches.own.insert(place, Own { data, is_on });
            self.patches.wanted.extend(is_on.then_some((place, data)));
        }
    }

    /// Puts all the patches in, or takes them all out and remembers them.
    pub fn switch_patches(&mut self, is_on: bool) {
        self.forget_undone_patches();
        for PatchedByte { place, data, .. } in self.patches() {
            self.patches.own.entry(place).or_insert(Own { data, is_on });
        }
        let unpatched = self.setup.power_on();
        for (&place, own) in &mut self.patches.own {
            own.is_on = is_on;
            let data = if is_on { own.data } else { unpatched.peek_rom(place) };
            self.patches.wanted.insert(place, data);
        }
        self.playhead.forget_later_edits_but(&self.played_edits);
        self.overrule_later_patches();
        self.put_patches_in();
    }

    /// Takes out the patches that `is_meant` picks, and forgets them.
    pub fn unpatch(&mut self, is_meant: impl Fn(RomByte) -> bool) {
        let unchanged = self.unchanged_in_patches();
        for patch in self.patches().into_iter().filter(|patch| is_meant(patch.place)) {
            self.patches.own.remove(&patch.place);
            self.patches.wanted.insert(patch.place, patch.original);
            for place in patch.place.following().take_while(|it| unchanged.contains_key(it)) {
                self.patches.own.remove(&place);
            }
        }
        self.playhead.forget_later_edits_but(&self.played_edits);
        self.put_patches_in();
    }

    /// Another run has begun. It gets the patches that are on, and keeps any that it came with.
    pub(crate) fn patch_new_run(&mut self) {
        self.forget_undone_patches();
        let switched_on = self.patches.own.iter().filter(|(_, own)| own.is_on);
        self.patches.wanted = switched_on.map(|(&place, own)| (place, own.data)).collect();
        self.put_patches_in();
    }

    /// Writing a chip's own bytes back over all of a patch leaves none.
    fn forget_undone_patches(&mut self) {
        if !self.patches.own.is_empty() {
            let (unpatched, in_patches) = (self.setup.power_on(), self.unchanged_in_patches());
            self.patches.own.retain(|place, own| {
                own.data != unpatched.peek_rom(*place) || in_patches.contains_key(place)
            });
        }
    }

    /// Drops the patches that a replay has in store for places where the user's own are on.
    pub(crate) fn overrule_later_patches(&mut self) {
        let own = &self.patches.own;
        if !own.is_empty() {
            self.playhead.retain_later_edits(|&(_, edit)| match edit {
                Edit::Patch(place, data) => {
                    own.get(&place).is_none_or(|it| !it.is_on || it.data == data)
                }
                _ => true,
            });
        }
    }

    /// Makes the ROM what is wanted, by edits at this moment. The journal's future stays.
    pub(crate) fn put_patches_in(&mut self) {
        if self.patches.wanted.is_empty() {
            return;
        }
        let (written, unpatched) = (self.written_rom(), self.setup.power_on());
        for (&place, &data) in &self.patches.wanted {
            if written.get(&place).copied().unwrap_or_else(|| unpatched.peek_rom(place)) != data {
                self.playhead.insert(Edit::Patch(place, data));
            }
        }
    }

    /// The latest byte that the journal has written to each place in ROM.
    fn written_rom(&self) -> BTreeMap<RomByte, u8> {
        let mut written = BTreeMap::new();
        for (_, edit) in self.edits() {
            written.extend(rom_writes(edit, self.machine()));
        }
        written
    }
}

/// The bytes of ROM that `edit` writes. Up to 0.2.0 a patch was a poke, which reaches two chips of
/// the auxiliary board.
fn rom_writes(edit: Edit, machine: &Machine) -> impl Iterator<Item = (RomByte, u8)> {
    let writes = match edit {
        Edit::Patch(place, data) => machine.find_rom(place).map(|place| ([place; 2], data)),
        Edit::Poke(address, data) => machine.rom_bytes(address).map(|bytes| (bytes, data)),
        _ => None,
    };
    writes.into_iter().flat_map(|(places, data)| places.map(|place| (place, data)))
}
