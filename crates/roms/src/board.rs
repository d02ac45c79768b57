//! The kinds of board, and where each puts a set's chips in the machine's [`Roms`].
//!
//! A set gives each chip a region and an offset, as MAME does. A new board is added here, and
//! nowhere else in this crate: every match below names each board, so one that is forgotten does
//! not compile.

use std::ops::Range;

use pacboard_machine::{AddOn, Roms};

// MAME's names for the regions.
pub(crate) const PROGRAM: &str = "maincpu";
pub(crate) const GRAPHICS: &str = "gfx1";
pub(crate) const COLOURS: &str = "proms";
pub(crate) const SOUND: &str = "namco";

/// The program ROM that every board has.
pub(crate) const PROGRAM_SIZE: usize = 0x4000;
// The add-ons' places in the program region.
pub(crate) const U5: Range<usize> = 0x8000..0x8800;
pub(crate) const U6: Range<usize> = 0x9000..0xA000;
pub(crate) const U7: Range<usize> = 0xB000..0xC000;
pub(crate) const HIGH_ROM: Range<usize> = 0x8000..0xC000;
/// Where the timing PROM lies in the sound region.
pub(crate) const TIMING_OFFSET: usize = 0x100;
/// How much of each region a set must fill for a board to run.
pub(crate) const LEAST_LENGTHS: [(&str, usize); 4] =
    [(PROGRAM, 1), (GRAPHICS, 0x2000), (COLOURS, 0x120), (SOUND, TIMING_OFFSET)];

/// How a set's program chips are wired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Board {
    #[default]
    Plain,
    Auxiliary,
    HighRom,
    /// Different hardware, scrambling or protection.
    Other,
}

impl Board {
    pub(crate) const ALL: [Self; 4] = [Self::Plain, Self::Auxiliary, Self::HighRom, Self::Other];

    /// As a manifest writes it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Auxiliary => "aux",
            Self::HighRom => "high-rom",
            Self::Other => "other",
        }
    }

    /// The offsets in the program region that the board's add-on has sockets for.
    fn add_on_sockets(self) -> &'static [Range<usize>] {
        match self {
            Self::Auxiliary => &[U5, U6, U7],
            Self::HighRom => &[HIGH_ROM],
            Self::Plain | Self::Other => &[],
        }
    }

    /// The board's add-on, filled from the whole program region.
    fn add_on(self, program: &[u8]) -> Option<AddOn> {
        fn chip<const SIZE: usize>(bytes: &[u8]) -> Box<[u8; SIZE]> {
            Box::new(bytes.try_into().expect("a socket's range has its chip's size"))
        }
        match self {
            Self::Auxiliary => Some(AddOn::Auxiliary {
                u5: chip(&program[U5]),
                u6: chip(&program[U6]),
                u7: chip(&program[U7]),
            }),
            Self::HighRom => Some(AddOn::HighRom(chip(&program[HIGH_ROM]))),
            Self::Plain | Self::Other => None,
        }
    }
}

/// A board whose sockets are being filled.
pub(crate) struct Assembly {
    board: Board,
    roms: Roms,
    /// The program region, for the add-on's chips.
    add_on_program: Vec<u8>,
}

impl Assembly {
    /// Sockets that are not filled keep what `roms` has in them.
    pub(crate) fn new(board: Board, roms: Roms) -> Self {
        Self { board, roms, add_on_program: vec![0; HIGH_ROM.end] }
    }

    /// Like [`fit`], for the add-on's sockets too.
    #[must_use]
    pub(crate) fn fit(&mut self, region: &str, offset: usize, bytes: &[u8]) -> bool {
        let end = offset.saturating_add(bytes.len());
        let holds_it = |socket: &Range<usize>| socket.start <= offset && end <= socket.end;
        if region == PROGRAM && self.board.add_on_sockets().iter().any(holds_it) {
            self.add_on_program[offset..end].copy_from_slice(bytes);
            return true;
        }
        fit(&mut self.roms, region, offset, bytes)
    }

    pub(crate) fn finish(mut self) -> Roms {
        self.roms.add_on = self.board.add_on(&self.add_on_program);
        self.roms
    }
}

/// Copies a chip's bytes to this offset of this region of the main board. Returns whether there is
/// a place for them all.
#[must_use]
pub(crate) fn fit(roms: &mut Roms, region: &str, offset: usize, bytes: &[u8]) -> bool {
    let needs_timing = offset.saturating_add(bytes.len()) > TIMING_OFFSET;
    let memories: Vec<&mut [u8]> = match region {
        PROGRAM => vec![&mut roms.program],
        GRAPHICS => vec![&mut roms.video.tiles, &mut roms.video.sprites],
        COLOURS => vec![&mut roms.video.palette, &mut roms.video.lookup],
        SOUND if needs_timing => vec![&mut roms.waveforms, roms.timing.get_or_insert([0; _])],
        SOUND => vec![&mut roms.waveforms],
        _ => Vec::new(),
    };
    let cells = memories.into_iter().flatten().skip(offset);
    let mut fitted = 0;
    for (cell, &byte) in cells.zip(bytes) {
        *cell = byte;
        fitted += 1;
    }
    fitted == bytes.len()
}

/// The memories that make up a region, in order. Zeros stand in for a missing timing PROM.
pub(crate) fn memories<'a>(roms: &'a Roms, region: &str) -> Vec<&'a [u8]> {
    match region {
        PROGRAM => {
            let added = roms.add_on.iter().flat_map(AddOn::chips);
            [&roms.program[..]].into_iter().chain(added).collect()
        }
        GRAPHICS => vec![&roms.video.tiles, &roms.video.sprites],
        COLOURS => vec![&roms.video.palette, &roms.video.lookup],
        SOUND => vec![&roms.waveforms, roms.timing.as_ref().unwrap_or(&[0; _])],
        _ => Vec::new(),
    }
}
