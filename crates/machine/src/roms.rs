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

impl Roms {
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
