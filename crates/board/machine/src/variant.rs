//! The board's family, as a table: how each variant differs from the plain board.

use std::fmt;

use crate::cipher::{self, Cipher, EposKeys, GraphicsOrder};

/// A kind of board. Several ROM sets can share one.
#[derive(PartialEq, Eq)]
pub struct Variant {
    name: &'static str,
    /// The offset and size of each program socket past the usual 16 KiB.
    pub(crate) more_sockets: &'static [(usize, usize)],
    pub(crate) cipher: Cipher,
    pub(crate) graphics: GraphicsOrder,
    pub(crate) circuit: Circuit,
}

/// What a board has besides its chips and their cipher. Most of these are a [kit](crate::kits).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Circuit {
    Usual,
    /// Ms. Pac-Man's auxiliary board, whose three chips are scrambled.
    Auxiliary,
    Epos(&'static EposKeys),
    Pengo,
    JrPacMan,
    /// The vector latch stores each first byte as the second.
    AlteredVectors(&'static [(u8, u8)]),
    MsPacManIi,
    CrushRoller,
    MagicBrush,
    /// Its video circuit draws eight sprites, so its timing cannot be Pac-Man's.
    Ponpoko,
}

pub(crate) const PLAIN: Variant = Variant {
    name: "plain",
    more_sockets: &[],
    cipher: Cipher::None,
    graphics: GraphicsOrder::Usual,
    circuit: Circuit::Usual,
};
const AUXILIARY: Variant = Variant {
    name: "aux",
    // U5, U6 and U7.
    more_sockets: &[(0x8000, 0x800), (0x9000, 0x1000), (0xB000, 0x1000)],
    circuit: Circuit::Auxiliary,
    ..PLAIN
};
/// A second ROM area, as bootleg boards have.
pub(crate) const HIGH_ROM: Variant =
    Variant { name: "high-rom", more_sockets: &[(0x8000, 0x4000)], ..PLAIN };
const JR_PAC_MAN: Variant = Variant {
    name: "jrpacman",
    more_sockets: &[(0x8000, 0x6000)],
    cipher: Cipher::JrPacMan,
    circuit: Circuit::JrPacMan,
    ..PLAIN
};
const PENGO: Variant =
    Variant { name: "pengo", more_sockets: &[(0x4000, 0x4000)], circuit: Circuit::Pengo, ..PLAIN };
const EYES: Variant = Variant {
    name: "eyes",
    cipher: Cipher::DataLines([7, 6, 3, 4, 5, 2, 1, 0]),
    graphics: GraphicsOrder::Eyes,
    ..PLAIN
};

const fn epos(name: &'static str, keys: &'static EposKeys) -> Variant {
    Variant { name, cipher: Cipher::Epos(keys), circuit: Circuit::Epos(keys), ..PLAIN }
}

static ALL: &[Variant] = &[
    PLAIN,
    AUXILIARY,
    HIGH_ROM,
    Variant { name: "pacplus", cipher: Cipher::Midway(&cipher::PAC_MAN_PLUS), ..PLAIN },
    Variant { name: "jumpshot", cipher: Cipher::Midway(&cipher::JUMP_SHOT), ..PLAIN },
    EYES,
    Variant {
        name: "piranha",
        more_sockets: HIGH_ROM.more_sockets,
        circuit: Circuit::AlteredVectors(&[(0xFA, 0x78)]),
        ..EYES
    },
    Variant {
        name: "nmouse",
        circuit: Circuit::AlteredVectors(&[(0xBF, 0x3C), (0xC6, 0x40)]),
        ..EYES
    },
    Variant { name: "woodpeck", graphics: GraphicsOrder::Eyes, ..HIGH_ROM },
    Variant {
        name: "ponpoko",
        graphics: GraphicsOrder::Ponpoko,
        circuit: Circuit::Ponpoko,
        ..HIGH_ROM
    },
    Variant { name: "mspacii", circuit: Circuit::MsPacManIi, ..HIGH_ROM },
    Variant { name: "mspackpls", cipher: Cipher::DataLines([7, 6, 5, 3, 4, 2, 1, 0]), ..HIGH_ROM },
    Variant { name: "mspacmbe", cipher: Cipher::ExchangedA0A1, ..HIGH_ROM },
    Variant { name: "mspacmbn", cipher: Cipher::InvertedA7ToA0, ..HIGH_ROM },
    epos("theglobp", &cipher::THE_GLOB),
    epos("acitya", &cipher::ATLANTIC_CITY),
    epos("eeekkp", &cipher::EEEKK),
    Variant { name: "crush", circuit: Circuit::CrushRoller, ..PLAIN },
    Variant { name: "mbrush", circuit: Circuit::MagicBrush, ..PLAIN },
    PENGO,
    Variant { name: "pengo-5010", cipher: Cipher::Sega(&cipher::SEGA_315_5010), ..PENGO },
    Variant { name: "pengo-5007", cipher: Cipher::Sega(&cipher::SEGA_315_5007), ..PENGO },
    JR_PAC_MAN,
];

impl Variant {
    /// Every variant that is emulated.
    pub fn all() -> &'static [Self] {
        ALL
    }

    /// The variant with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|variant| variant.name == name)
    }

    /// Its name in the `board` column of a manifest.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is the plain board, the auxiliary board or high ROM, with nothing else changed.
    pub fn is_usual(&self) -> bool {
        [PLAIN, AUXILIARY, HIGH_ROM].contains(self)
    }

    /// Whether the CPU reads other bytes than the program chips hold. The auxiliary board's own
    /// three chips do not count.
    pub fn has_cipher(&self) -> bool {
        self.cipher != Cipher::None
    }

    /// Whether it has a second bank of tiles and of sprites.
    pub(crate) fn has_second_bank(&self) -> bool {
        matches!(self.circuit, Circuit::Pengo | Circuit::JrPacMan)
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
