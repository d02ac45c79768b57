//! The contents of the board's sockets.

use pacboard_memmap::RomBoard;
use pacboard_video::VideoRoms;

/// Every ROM and PROM on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roms {
    /// 6E, 6F, 6H and 6J, one after another.
    pub program: [u8; 0x4000],
    /// More program, for boards that have it.
    pub add_on: Option<AddOn>,
    /// 5E, 5F, 7F and 4A.
    pub video: VideoRoms,
    /// 1M: eight waveforms of 32 samples.
    pub waveforms: [u8; 256],
    /// 3M, the sound chip's timing. Its schedule is built into the emulator, which never reads this.
    pub timing: Option<[u8; 256]>,
}

/// A way of fitting more than 16 KiB of program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddOn {
    /// Ms. Pac-Man's auxiliary board, with its chips scrambled as they are dumped.
    #[allow(missing_docs, reason = "named after their sockets")]
    Auxiliary { u5: Box<[u8; 0x800]>, u6: Box<[u8; 0x1000]>, u7: Box<[u8; 0x1000]> },
    /// A second ROM area at `8000-BFFF`, as bootleg boards have.
    HighRom(Box<[u8; 0x4000]>),
}

// Other crates cannot match every kind of add-on, so what depends on the kind is said here.
impl AddOn {
    /// The name of the MAME set whose board this is.
    pub fn set_name(&self) -> &'static str {
        match self {
            Self::Auxiliary { .. } => "mspacman",
            Self::HighRom(_) => "mspacmab",
        }
    }

    /// The contents of its chips, in a fixed order.
    pub fn chips(&self) -> Vec<&[u8]> {
        match self {
            Self::Auxiliary { u5, u6, u7 } => vec![&**u5, &**u6, &**u7],
            Self::HighRom(high) => vec![&**high],
        }
    }
}

impl Roms {
    /// The contents of every chip that can affect a run. States and replays store their hash.
    pub fn chips(&self) -> Vec<&[u8]> {
        let Self { program, add_on, video, waveforms, timing: _ } = self;
        let VideoRoms { tiles, sprites, palette, lookup } = video;
        let mut chips = vec![&program[..]];
        chips.extend(add_on.iter().flat_map(AddOn::chips));
        chips.extend([&tiles[..], sprites, palette, lookup, waveforms]);
        chips
    }

    /// A plain board whose chips hold only zeros.
    pub fn blank() -> Self {
        let video = VideoRoms { tiles: [0; _], sprites: [0; _], palette: [0; _], lookup: [0; _] };
        Self { program: [0; _], add_on: None, video, waveforms: [0; _], timing: None }
    }

    pub(crate) fn rom_board(&self) -> RomBoard {
        match &self.add_on {
            None => RomBoard::plain(&self.program),
            Some(AddOn::Auxiliary { u5, u6, u7 }) => RomBoard::auxiliary(&self.program, u5, u6, u7),
            Some(AddOn::HighRom(high)) => RomBoard::high_rom(&self.program, high),
        }
    }
}
