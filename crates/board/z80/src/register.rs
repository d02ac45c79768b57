//! One register or flag, chosen by its name.

use crate::Registers;

/// A 16-bit register. Names that end in 2 are the alternate set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the data sheet's names need no gloss")]
pub enum Word {
    Af,
    Bc,
    De,
    Hl,
    Af2,
    Bc2,
    De2,
    Hl2,
    Ix,
    Iy,
    Sp,
    Pc,
    Wz,
}

/// Any part of [`Registers`] that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the data sheet's names need no gloss")]
pub enum Register {
    Word(Word),
    High(Word),
    Low(Word),
    I,
    R,
    Im,
    Iff1,
    Iff2,
    /// This bit of F.
    Flag(u8),
}

impl Register {
    /// The whole registers, in the order in which dumps and replays list them.
    pub const WHOLE: [(&str, Self); 18] = [
        ("af", Self::Word(Word::Af)),
        ("bc", Self::Word(Word::Bc)),
        ("de", Self::Word(Word::De)),
        ("hl", Self::Word(Word::Hl)),
        ("af'", Self::Word(Word::Af2)),
        ("bc'", Self::Word(Word::Bc2)),
        ("de'", Self::Word(Word::De2)),
        ("hl'", Self::Word(Word::Hl2)),
        ("ix", Self::Word(Word::Ix)),
        ("iy", Self::Word(Word::Iy)),
        ("sp", Self::Word(Word::Sp)),
        ("pc", Self::Word(Word::Pc)),
        ("wz", Self::Word(Word::Wz)),
        ("i", Self::I),
        ("r", Self::R),
        ("im", Self::Im),
        ("iff1", Self::Iff1),
        ("iff2", Self::Iff2),
    ];

    /// The halves of the 16-bit registers.
    pub(crate) const HALVES: [(&str, Self); 20] = [
        ("a", Self::High(Word::Af)),
        ("f", Self::Low(Word::Af)),
        ("b", Self::High(Word::Bc)),
        ("c", Self::Low(Word::Bc)),
        ("d", Self::High(Word::De)),
        ("e", Self::Low(Word::De)),
        ("h", Self::High(Word::Hl)),
        ("l", Self::Low(Word::Hl)),
        ("a'", Self::High(Word::Af2)),
        ("f'", Self::Low(Word::Af2)),
        ("b'", Self::High(Word::Bc2)),
        ("c'", Self::Low(Word::Bc2)),
        ("d'", Self::High(Word::De2)),
        ("e'", Self::Low(Word::De2)),
        ("h'", Self::High(Word::Hl2)),
        ("l'", Self::Low(Word::Hl2)),
        ("ixh", Self::High(Word::Ix)),
        ("ixl", Self::Low(Word::Ix)),
        ("iyh", Self::High(Word::Iy)),
        ("iyl", Self::Low(Word::Iy)),
    ];

    /// The flags, from bit 7 of F down.
    pub const FLAGS: [(&str, Self); 8] = [
        ("sf", Self::Flag(7)),
        ("zf", Self::Flag(6)),
        ("yf", Self::Flag(5)),
        ("hf", Self::Flag(4)),
        ("xf", Self::Flag(3)),
        ("pf", Self::Flag(2)),
        ("nf", Self::Flag(1)),
        ("cf", Self::Flag(0)),
    ];

    /// Every register and flag, with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        Self::HALVES.into_iter().chain(Self::WHOLE).chain(Self::FLAGS)
    }

    /// The register or flag with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find_map(|(own, register)| own.eq_ignore_ascii_case(name).then_some(register))
    }

    /// The greatest value that it holds.
    pub fn greatest(self) -> u16 {
        match self {
            Self::Word(_) => 0xFFFF,
            Self::High(_) | Self::Low(_) | Self::I | Self::R => 0xFF,
            Self::Im => 2,
            Self::Iff1 | Self::Iff2 | Self::Flag(_) => 1,
        }
    }
}

impl Registers {
    /// The value of one register or flag.
    pub fn get(&self, register: Register) -> u16 {
        let word = |word| *self.clone().word_mut(word);
        match register {
            Register::Word(whole) => word(whole),
            Register::High(pair) => word(pair) >> 8,
            Register::Low(pair) => word(pair) & 0xFF,
            Register::I => self.i.into(),
            Register::R => self.r.into(),
            Register::Im => self.im.into(),
            Register::Iff1 => self.iff1.into(),
            Register::Iff2 => self.iff2.into(),
            Register::Flag(bit) => self.af >> bit & 1,
        }
    }

    /// Changes one register or flag. Bits of `value` that do not fit are dropped.
    pub fn set(&mut self, register: Register, value: u16) {
        let mut set_bits = |word, mask: u16, bits: u16| {
            let word = self.word_mut(word);
            *word = *word & !mask | bits & mask;
        };
        match register {
            Register::Word(whole) => set_bits(whole, 0xFFFF, value),
            Register::High(pair) => set_bits(pair, 0xFF00, value << 8),
            Register::Low(pair) => set_bits(pair, 0x00FF, value),
            Register::Flag(bit) => set_bits(Word::Af, 1 << bit, value << bit),
            Register::I => self.i = value as u8,
            Register::R => self.r = value as u8,
            Register::Im => self.im = value as u8,
            Register::Iff1 => self.iff1 = value != 0,
            Register::Iff2 => self.iff2 = value != 0,
        }
    }

    fn word_mut(&mut self, word: Word) -> &mut u16 {
        match word {
            Word::Af => &mut self.af,
            Word::Bc => &mut self.bc,
            Word::De => &mut self.de,
            Word::Hl => &mut self.hl,
            Word::Af2 => &mut self.af2,
            Word::Bc2 => &mut self.bc2,
            Word::De2 => &mut self.de2,
            Word::Hl2 => &mut self.hl2,
            Word::Ix => &mut self.ix,
            Word::Iy => &mut self.iy,
            Word::Sp => &mut self.sp,
            Word::Pc => &mut self.pc,
            Word::Wz => &mut self.wz,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_reaches_its_own_bits_and_no_others() {
        let mut registers = Registers { hl2: 0x1234, af: 0xFF00, ..Registers::default() };
        registers.set(Register::named("H'").unwrap(), 0x1AB);
        registers.set(Register::named("zf").unwrap(), 1);
        assert_eq!(registers, Registers { hl2: 0xAB34, af: 0xFF40, ..Registers::default() });
        for (name, register) in Register::all() {
            registers.set(register, register.greatest());
            assert_eq!(registers.get(register), register.greatest(), "{name}");
        }
    }
}
