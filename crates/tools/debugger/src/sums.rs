//! The sums that a self-test checks. The original adds up the even bytes and the odd bytes of each
//! 4 KiB of ROM, and wants each sum to end in `00`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use pacboard_machine::RomByte;
use pacboard_session::{Edit, PatchStatus, Session};

use crate::{Debugger, Error};

const CHIP_SIZE: u16 = 0x1000;

/// A chip whose sums were zero, and are not with its patches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upset {
    /// Its addresses.
    pub addresses: RangeInclusive<u16>,
    /// Two bytes with which `balance` could mend them.
    pub spare: Option<u16>,
}

impl fmt::Display for Upset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (first, last) = (self.addresses.start(), self.addresses.end());
        write!(
            f,
            "the sums of ${first:04X}..${last:04X} are no longer zero, so a self-test may fail"
        )
    }
}

impl Upset {
    /// What to do about it.
    pub fn cure(&self) -> String {
        match self.spare {
            Some(address) => format!("`balance {address:04X}` mends them with two spare bytes"),
            None => "Find two bytes there that nothing uses, and give them to `balance`".into(),
        }
    }
}

/// A byte of the program, as the game sees it: with the auxiliary board's latch on.
struct Byte {
    address: u16,
    place: RomByte,
    original: u8,
    patched: u8,
}

/// The program's bytes, by the first address of their chip.
fn chips(session: &Session) -> BTreeMap<u16, Vec<Byte>> {
    let machine = session.machine();
    let mut patches = BTreeMap::new();
    for patch in session.patches().into_iter().filter(|patch| patch.status != PatchStatus::Off) {
        patches.insert(patch.place, (patch.original, patch.data));
    }
    let mut chips = BTreeMap::<u16, Vec<Byte>>::new();
    for address in (0..=u16::MAX).filter(|&address| machine.holds_program(address)) {
        let Some([_, place]) = machine.rom_bytes(address) else { continue };
        let held = machine.peek_rom(place);
        let (original, patched) = patches.get(&place).copied().unwrap_or((held, held));
        let chip = chips.entry(address - address % CHIP_SIZE).or_default();
        chip.push(Byte { address, place, original, patched });
    }
    chips
}

/// The sums of the bytes at even addresses, and at odd ones.
fn sums(chip: &[Byte], value: fn(&Byte) -> u8) -> [u8; 2] {
    let mut sums = [0_u8; 2];
    for byte in chip {
        let sum = &mut sums[usize::from(byte.address % 2)];
        *sum = sum.wrapping_add(value(byte));
    }
    sums
}

impl Debugger {
    /// The chips whose sums the patches have upset.
    pub fn upsets(&self) -> Vec<Upset> {
        if self.session.patches().is_empty() {
            return Vec::new();
        }
        let mut chips = Vec::from_iter(chips(&self.session).into_values());
        chips.retain(|chip| sums(chip, |byte| byte.original) == [0, 0]);
        // A blank chip sums to zero whether or not anything checks it.
        let is_blank = |chip: &Vec<Byte>| chip.iter().all(|byte| byte.original == chip[0].original);
        if chips.iter().all(is_blank) {
            return Vec::new();
        }
        chips.retain(|chip| sums(chip, |byte| byte.patched) != [0, 0]);
        let upset = |chip: &Vec<Byte>| {
            let addresses = chip[0].address..=chip[chip.len() - 1].address;
            Upset { spare: self.spare_pair(chip, &addresses), addresses }
        };
        chips.iter().map(upset).collect()
    }

    /// Where it was balanced before; or the end of its last space; or else its own end, where a
    /// maker puts the bytes that make the sums zero.
    fn spare_pair(&self, chip: &[Byte], addresses: &RangeInclusive<u16>) -> Option<u16> {
        let listing = self.listing();
        let earlier = self.workshop.balanced_at.range(addresses.clone()).copied();
        let in_space = listing.space().into_iter().rev().filter_map(|space| {
            let first = (*space.end()).min(*addresses.end()) - 1;
            (space.contains(&first) && addresses.contains(&first)).then_some(first)
        });
        let is_end_unpatched = chip.iter().rev().take(2).all(|it| it.patched == it.original);
        let end = is_end_unpatched.then(|| addresses.end() - 1);
        let is_free = |&first: &u16| !listing.is_in_use(first) && !listing.is_in_use(first + 1);
        earlier.chain(in_space).chain(end).find(is_free)
    }

    /// Sets the two bytes at `address` so that their chip has its old sums. Returns whether they
    /// had to change.
    pub(crate) fn balance(&mut self, address: u16) -> Result<bool, Error> {
        let chip =
            chips(&self.session).remove(&(address - address % CHIP_SIZE)).unwrap_or_default();
        let start = chip.iter().position(|byte| byte.address == address);
        let pair = start.and_then(|start| chip.get(start..start + 2));
        let pair = pair.ok_or(Error::NotTwoOfAChip(address))?;
        if let Some(used) = pair.iter().find(|byte| self.listing().is_in_use(byte.address)) {
            return Err(Error::InUse(used.address));
        }
        let (wanted, now) = (sums(&chip, |byte| byte.original), sums(&chip, |byte| byte.patched));
        let writes = pair.iter().filter(|_| wanted != now).map(|byte| {
            let parity = usize::from(byte.address % 2);
            (byte.place, byte.patched.wrapping_add(wanted[parity].wrapping_sub(now[parity])))
        });
        self.check_for_hidden_patch(writes.clone())?;
        for (place, data) in writes {
            self.session.edit(Edit::Patch(place, data));
        }
        self.workshop.balanced_at.insert(address);
        self.survey.forget_listing();
        Ok(wanted != now)
    }
}
