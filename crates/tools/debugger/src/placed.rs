//! The routines that `asm` has put in spare ROM. Each is one patch, and a new version replaces it.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::RomByte;

use crate::Debugger;

/// A routine in spare ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    /// How many bytes it has.
    pub size: usize,
    /// What filled that space.
    pub filler: u8,
    /// What it was assembled from.
    pub text: String,
    /// Some of its bytes have been changed since.
    pub is_tweaked: bool,
}

impl Debugger {
    /// Each by its address. A routine lasts while any of it is patched, even if that is switched
    /// off, or has been changed since.
    pub fn placed_routines(&self) -> BTreeMap<u16, Placed> {
        let mut routines = self.workshop.placed.clone();
        if !routines.is_empty() {
            let patched = self.patched_places();
            routines.retain(|&start, routine| {
                self.places_of(start, routine).any(|place| patched.contains(&place))
            });
        }
        routines
    }

    /// Takes note of an earlier run's routine.
    pub fn recall_routine(&mut self, address: u16, routine: Placed) {
        self.workshop.placed.entry(address).or_insert(routine);
    }

    /// Each byte of ROM that is in a routine, with that routine's address.
    pub(crate) fn routines_by_byte(&self) -> BTreeMap<RomByte, u16> {
        let mut starts = BTreeMap::new();
        for (start, routine) in self.placed_routines() {
            starts.extend(self.places_of(start, &routine).map(|place| (place, start)));
        }
        starts
    }

    /// Takes out the patches that `is_meant` picks, and forgets them.
    pub fn unpatch(&mut self, is_meant: impl Fn(RomByte) -> bool) {
        self.session.unpatch(is_meant);
        self.workshop.placed = self.placed_routines();
        self.survey.forget_listing();
    }

    /// `size` bytes are to be written at `address`. A routine that has that byte grows to hold them.
    pub(crate) fn note_tweak(&mut self, address: u16, size: usize) {
        let Some((&start, routine)) = self.workshop.placed.range_mut(..=address).next_back() else {
            return;
        };
        let offset = usize::from(address - start);
        if offset < routine.size {
            routine.is_tweaked = true;
            routine.size = routine.size.max(offset + size);
        }
    }

    /// The bytes that a routine may have at `address`, unless it is to replace other code.
    pub(crate) fn room_at(&self, address: u16) -> Option<usize> {
        let (machine, listing) = (self.session.machine(), self.listing());
        let (routines, mut taken) = (self.placed_routines(), self.patched_places());
        taken.extend(routines.iter().flat_map(|(&start, routine)| self.places_of(start, routine)));
        let count_spare = |addresses: &mut dyn Iterator<Item = u16>, filler: u8| {
            let is_spare = |&at: &u16| {
                machine.holds_program(at)
                    && machine.peek(at) == filler
                    && machine.rom_byte(at).is_none_or(|place| !taken.contains(&place))
                    && !listing.is_in_use(at)
                    && !listing.may_start_table(at)
            };
            addresses.take_while(is_spare).count()
        };
        if let Some(&Placed { size, filler, .. }) = routines.get(&address) {
            return Some(size + count_spare(&mut (address..=u16::MAX).skip(size), filler));
        }
        // What routines have left of a space is still spare, however little it is.
        let filler = machine.peek(address);
        let room = count_spare(&mut (address..=u16::MAX), filler);
        let first = usize::from(address) - count_spare(&mut (0..address).rev(), filler);
        let is_beside = |(&start, routine): (&u16, &Placed)| {
            let start = usize::from(start);
            routine.filler == filler
                && (start + routine.size == first || start == usize::from(address) + room)
        };
        if room > 0 && routines.iter().any(is_beside) {
            return Some(room);
        }
        let space = listing.space().into_iter().find(|space| space.contains(&address))?;
        Some((address..=*space.end()).len())
    }

    /// How far it is from `address` to the start of the next routine.
    pub(crate) fn distance_to_routine(&self, address: u16) -> Option<usize> {
        let next = self.placed_routines().into_keys().find(|&start| start > address)?;
        Some(usize::from(next - address))
    }

    fn patched_places(&self) -> BTreeSet<RomByte> {
        self.session.patches().iter().map(|byte| byte.place).collect()
    }

    fn places_of(&self, start: u16, routine: &Placed) -> impl Iterator<Item = RomByte> {
        let addresses = (start..=u16::MAX).take(routine.size);
        addresses.filter_map(|address| self.session.machine().rom_bytes(address)).flatten()
    }
}
