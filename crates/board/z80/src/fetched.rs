//! Follows the opcode fetches, to know where an instruction starts and what kind it is.

use std::hint::select_unpredictable;

/// What the opcodes of the latest instruction have shown so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum Kind {
    // These three await another opcode.
    AfterCb,
    AfterEd,
    AfterDdOrFd,
    /// Nothing has been fetched in this run.
    Nothing,
    Plain,
    /// `LD A,R` or `LD R,A`.
    UsesR,
    // These two may have to end the run.
    Ei,
    /// LDIR, CPIR, INIR, OTIR or a decrementing twin.
    Block,
}

impl Kind {
    const ALL: [Self; 8] = {
        use Kind::*;
        [AfterCb, AfterEd, AfterDdOrFd, Nothing, Plain, UsesR, Ei, Block]
    };

    const fn then(self, opcode: u8) -> Self {
        match (self, opcode) {
            // After DD CB, no more opcodes are fetched.
            (Self::AfterCb, _) | (Self::AfterDdOrFd, 0xCB) => Self::Plain,
            (Self::AfterEd, 0x4F | 0x5F) => Self::UsesR,
            (Self::AfterEd, 0xB0..=0xB3 | 0xB8..=0xBB) => Self::Block,
            (Self::AfterEd, _) => Self::Plain,
            (_, 0xCB) => Self::AfterCb,
            (_, 0xED) => Self::AfterEd,
            (_, 0xDD | 0xFD) => Self::AfterDdOrFd,
            (_, 0xFB) => Self::Ei,
            _ => Self::Plain,
        }
    }

    #[inline(always)]
    pub(crate) fn is_prefix(self) -> bool {
        self <= Self::AfterDdOrFd
    }

    #[inline(always)]
    pub(crate) fn may_end_run(self) -> bool {
        self >= Self::Ei
    }
}

/// [`Kind::then`] as a table. Branches on the opcode would often be mispredicted.
const NEXT_KIND: &[[Kind; Kind::ALL.len()]; 256] = &{
    let mut table = [Kind::ALL; 256];
    let mut cell = 0;
    while cell < table.len() * Kind::ALL.len() {
        let (opcode, kind) = (cell / Kind::ALL.len(), Kind::ALL[cell % Kind::ALL.len()]);
        table[opcode][kind as usize] = kind.then(opcode as u8);
        cell += 1;
    }
    table
};

/// The instruction that was fetched last.
#[derive(Clone, Copy)]
pub(crate) struct Fetched {
    /// The address of its first prefix, or else of its opcode.
    pub(crate) start: u16,
    pub(crate) kind: Kind,
}

impl Fetched {
    pub(crate) const NOTHING: Self = Self { start: 0, kind: Kind::Nothing };

    #[inline(always)]
    pub(crate) fn note(&mut self, address: u16, opcode: u8) {
        self.start = select_unpredictable(self.kind.is_prefix(), self.start, address);
        self.kind = NEXT_KIND[usize::from(opcode)][self.kind as usize];
    }
}
