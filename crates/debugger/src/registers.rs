//! Registers by name.

use pacboard_machine::Registers;

/// Every name that an expression knows as a register or a flag.
pub(crate) const NAMES: [&str; 46] = [
    "a", "f", "b", "c", "d", "e", "h", "l", "a'", "f'", "b'", "c'", "d'", "e'", "h'", "l'", "ixh",
    "ixl", "iyh", "iyl", "af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "sp",
    "pc", "wz", "i", "r", "im", "iff1", "iff2", "sf", "zf", "yf", "hf", "xf", "pf", "nf", "cf",
];

/// One of [`NAMES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register(usize);

impl Register {
    pub(crate) fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|own| own.eq_ignore_ascii_case(name)).map(Self)
    }

    /// The greatest value that it holds.
    pub(crate) fn most(self) -> u16 {
        match self.0 {
            0..20 | 33 | 34 => 0xFF,
            20..33 => 0xFFFF,
            35 => 2,
            _ => 1,
        }
    }

    pub(crate) fn get(self, registers: &Registers) -> u16 {
        self.exchange(&mut registers.clone(), 0)
    }

    /// Stores `value`, and returns what was there.
    pub(crate) fn exchange(self, registers: &mut Registers, value: u16) -> u16 {
        let Registers {
            af,
            bc,
            de,
            hl,
            af2,
            bc2,
            de2,
            hl2,
            ix,
            iy,
            sp,
            pc,
            wz,
            i,
            r,
            im,
            iff1,
            iff2,
            ..
        } = registers;
        let words = [af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, wz];
        let (word, shift) = match self.0 {
            half @ 0..20 => (half / 2, 8 * (1 - half % 2)),
            pair @ 20..33 => (pair - 20, 0),
            byte @ 33..36 => {
                return std::mem::replace(&mut *[i, r, im][byte - 33], value as u8).into();
            }
            flag @ 36..38 => {
                return std::mem::replace(&mut *[iff1, iff2][flag - 36], value != 0).into();
            }
            flag => (0, 45 - flag),
        };
        let old = *words[word] >> shift & self.most();
        *words[word] ^= (old ^ value & self.most()) << shift;
        old
    }
}
