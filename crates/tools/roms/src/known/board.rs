//! The kinds of board: those that the machine emulates, and why it does not emulate the others.
//!
//! A set gives each chip a region and an offset, as MAME does. The machine knows which socket that
//! is, so a new [`Variant`] needs only its rows in `known-sets.tsv`.

use std::ops::Range;

use pacboard_machine::{RomRegion, Roms, Variant};

// MAME's names for the regions.
pub(crate) const PROGRAM: &str = "maincpu";
pub(crate) const GRAPHICS: &str = "gfx1";
pub(crate) const COLOURS: &str = "proms";
pub(crate) const SOUND: &str = "namco";

/// The program ROM that every board has.
pub(crate) const PROGRAM_SIZE: usize = 0x4000;
// The auxiliary board's places in the program region.
pub(crate) const U5: Range<usize> = 0x8000..0x8800;
pub(crate) const U6: Range<usize> = 0x9000..0xA000;
pub(crate) const U7: Range<usize> = 0xB000..0xC000;
/// Where the timing PROM lies in the sound region.
pub(crate) const TIMING_OFFSET: usize = 0x100;
/// How much of each region a set must fill for a board to run.
pub(crate) const LEAST_LENGTHS: [(&str, usize); 4] =
    [(PROGRAM, 1), (GRAPHICS, 0x2000), (COLOURS, 0x120), (SOUND, TIMING_OFFSET)];

/// A board that is not emulated.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    board: &'static str,
    pub(crate) reason: &'static str,
}

const fn obstacle(board: &'static str, reason: &'static str) -> Obstacle {
    Obstacle { board, reason }
}

const UNKNOWN: Obstacle =
    obstacle("other", "its manifest gives its board as `other`, or as one that is not known");

#[rustfmt::skip]
static OBSTACLES: &[Obstacle] = &[
    UNKNOWN,
    obstacle("alibaba", "its board moves the registers, and adds a mystery item's circuit that is not understood"),
    obstacle("bigbucks", "its board reads question ROMs through the ports, which is not emulated"),
    obstacle("birdiy", "its board moves the registers and turns the sprites, which is not emulated"),
    obstacle("cannonbp", "its board has a sealed protection block and more RAM, which are not emulated"),
    obstacle("clubpacm", "its board adds a latch and shares one port between two sticks, which is not emulated"),
    obstacle("clubpacma", "its board adds a latch that the program reads back, which is not emulated"),
    obstacle("crush5", "its board banks one large program chip and splits the graphics, which is not emulated"),
    obstacle("jrpacmbl", "its board has Jr. Pac-Man's video at Pengo's addresses, which is not emulated"),
    obstacle("mschamp", "its board banks two programs in one large program chip, which is not emulated"),
    obstacle("mspactwin", "its board has an opcode cipher, a latch and mirrors of its own, which are not emulated"),
    obstacle("numcrash", "its board has a memory map of its own with no mirrors, which is not emulated"),
    obstacle("pengojpm", "it is Pengo on a Pac-Man board whose memory map is moved, which is not emulated"),
    obstacle("pengomc1", "it is Pengo, scrambled, on a Pac-Man board whose memory map is moved, which is not emulated"),
    obstacle("rocktrv2", "its board has banked question ROMs and protection, which are not emulated"),
    obstacle("superabc", "its board has eight banks of program and graphics, and saved RAM, which are not emulated"),
    obstacle("other-crushs", "its sound chip is an AY-3-8912, which is not emulated"),
    obstacle("other-dremshpr", "its sound chip is an AY-3-8910, which is not emulated"),
    obstacle("other-galaxian", "it was made for another game's board, Galaxian's, with different video and sound"),
    obstacle("other-s2650", "its CPU is a Signetics 2650 and its sound chip an SN76496, which are not emulated"),
    obstacle("other-schick", "it has a second Z80 and three AY-3-8910 sound chips, which are not emulated"),
    obstacle("other-vanvan", "its sound chips are two SN76496, which are not emulated"),
    obstacle("other-wc90", "it was made for another game's board, World Cup '90's, with three Z80s and a YM2608"),
];

/// What a set's chips go in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Board {
    Emulated(&'static Variant),
    Other(&'static Obstacle),
}

impl Default for Board {
    fn default() -> Self {
        Self::Emulated(Variant::named("plain").expect("it is in the table"))
    }
}

impl Board {
    pub(crate) const UNKNOWN: Self = Self::Other(&UNKNOWN);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Variant::all().iter().map(Self::Emulated).chain(OBSTACLES.iter().map(Self::Other))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|board| board.name() == name)
    }

    /// As a manifest writes it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Emulated(variant) => variant.name(),
            Self::Other(obstacle) => obstacle.board,
        }
    }

    pub(crate) fn can_run(self) -> bool {
        matches!(self, Self::Emulated(_))
    }

    /// Whether it is the plain board, the auxiliary board or high ROM.
    pub(crate) fn is_usual(self) -> bool {
        matches!(self, Self::Emulated(variant) if variant.is_usual())
    }
}

/// The bytes from this offset of this region to the end of their socket, if the board has one there.
pub(crate) fn socket<'a>(roms: &'a mut Roms, region: &str, offset: usize) -> Option<&'a mut [u8]> {
    let region = match region {
        PROGRAM => RomRegion::Program,
        GRAPHICS => RomRegion::Graphics,
        COLOURS => RomRegion::Colours,
        SOUND => RomRegion::Sound,
        _ => return None,
    };
    roms.socket_mut(region, offset)
}
