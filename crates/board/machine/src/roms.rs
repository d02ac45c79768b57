//! The contents of the board's sockets.

use std::ops::Range;
use std::sync::Arc;

use pacboard_memmap::RomBoard;
use pacboard_video::{GraphicsBank, Turn, VideoRoms};

use crate::Use;
use crate::cipher::{Cipher, View};
use crate::variant::{self, Sockets, Variant};

/// Every ROM and PROM on a board, as it is dumped: scrambled, if the board descrambles it.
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
    /// How the monitor is mounted for these chips.
    pub turn: Turn,
    /// The files that these chips came from, unless they are laid out as on one of the three usual
    /// boards. The emulator never reads this; it lets the files be written out again.
    pub origin: Option<Arc<Origin>>,
    /// The variant, unless it is one of the three that `add_on` alone describes.
    relative: Option<&'static Variant>,
}

/// A set's files, which can hold bytes that the board never reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The set's name.
    pub set: String,
    /// Each chip's name and contents.
    pub files: Vec<(String, Vec<u8>)>,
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
    /// Pengo's board.
    Pengo {
        /// `4000-7FFF`.
        program: Box<[u8; 0x4000]>,
        /// The second half of the tiles and of the sprites.
        graphics: Box<GraphicsBank>,
    },
    /// Jr. Pac-Man's board.
    JrPacMan {
        /// `8000-DFFF`.
        program: Box<[u8; 0x6000]>,
        /// The second half of the tiles and of the sprites.
        graphics: Box<GraphicsBank>,
    },
}

// Other crates cannot match every kind of add-on, so what depends on the kind is said here.
impl AddOn {
    fn blank(sockets: Sockets) -> Option<Self> {
        let graphics = || Box::new(GraphicsBank { tiles: [0; _], sprites: [0; _] });
        Some(match sockets {
            Sockets::Plain => return None,
            Sockets::Auxiliary => {
                Self::Auxiliary { u5: Box::new([0; _]), u6: Box::new([0; _]), u7: Box::new([0; _]) }
            }
            Sockets::HighRom => Self::HighRom(Box::new([0; _])),
            Sockets::Pengo => Self::Pengo { program: Box::new([0; _]), graphics: graphics() },
            Sockets::JrPacMan => Self::JrPacMan { program: Box::new([0; _]), graphics: graphics() },
        })
    }

    /// The name of the MAME set whose board this is.
    pub fn set_name(&self) -> &'static str {
        match self {
            Self::Auxiliary { .. } => "mspacman",
            Self::HighRom(_) => "mspacmab",
            Self::Pengo { .. } => "pengo2u",
            Self::JrPacMan { .. } => "jrpacman",
        }
    }

    /// The contents of its chips, in a fixed order.
    pub fn chips(&self) -> Vec<&[u8]> {
        match self {
            Self::Auxiliary { u5, u6, u7 } => vec![&**u5, &**u6, &**u7],
            Self::HighRom(high) => vec![&**high],
            Self::Pengo { program, graphics } => {
                vec![&**program, &graphics.tiles, &graphics.sprites]
            }
            Self::JrPacMan { program, graphics } => {
                vec![&**program, &graphics.tiles, &graphics.sprites]
            }
        }
    }
}

/// One of the memories that MAME loads a set's chips into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RomRegion {
    /// `maincpu`, by CPU address.
    Program,
    /// `gfx1`: all the tiles, and then all the sprites.
    Graphics,
    /// `proms`: the palette, and then the lookup table.
    Colours,
    /// `namco`: the waveforms, and then the timing.
    Sound,
}

impl Roms {
    /// A plain board whose chips hold only zeros.
    pub fn blank() -> Self {
        Self::blank_for(&variant::PLAIN)
    }

    /// A board of this variant whose chips hold only zeros.
    pub fn blank_for(variant: &'static Variant) -> Self {
        Self {
            program: [0; _],
            add_on: AddOn::blank(variant.sockets),
            video: VideoRoms { tiles: [0; _], sprites: [0; _], palette: [0; _], lookup: [0; _] },
            waveforms: [0; _],
            timing: None,
            turn: Turn::default(),
            origin: None,
            relative: (!variant.is_usual()).then_some(variant),
        }
    }

    /// The kind of board that these chips are on.
    pub fn variant(&self) -> &'static Variant {
        self.relative.unwrap_or(match self.add_on {
            None => &variant::PLAIN,
            Some(AddOn::Auxiliary { .. }) => &variant::AUXILIARY,
            Some(AddOn::HighRom(_)) => &variant::HIGH_ROM,
            Some(AddOn::Pengo { .. }) => &variant::PENGO,
            Some(AddOn::JrPacMan { .. }) => &variant::JR_PAC_MAN,
        })
    }

    /// The contents of every chip that can affect a run, and then the variant's name if they do not
    /// imply it. States and replays store the hash of these.
    pub fn chips(&self) -> Vec<&[u8]> {
        let Self { program, add_on, video, waveforms, relative, timing: _, turn: _, origin: _ } =
            self;
        let VideoRoms { tiles, sprites, palette, lookup } = video;
        let mut chips = vec![&program[..]];
        chips.extend(add_on.iter().flat_map(AddOn::chips));
        chips.extend([&tiles[..], sprites, palette, lookup, waveforms]);
        chips.extend(relative.map(|variant| variant.name().as_bytes()));
        chips
    }

    /// The bytes from `offset` in `region` to the end of the socket there, or `None` if the board
    /// has none. Asking for the timing PROM adds a blank one.
    pub fn socket_mut(&mut self, region: RomRegion, offset: usize) -> Option<&mut [u8]> {
        let VideoRoms { tiles, sprites, palette, lookup } = &mut self.video;
        let mut sockets: Vec<(usize, &mut [u8])> = Vec::new();
        let mut second_bank = None;
        match &mut self.add_on {
            None => {}
            Some(AddOn::Auxiliary { u5, u6, u7 }) => {
                sockets = vec![(0x8000, &mut **u5), (0x9000, &mut **u6), (0xB000, &mut **u7)];
            }
            Some(AddOn::HighRom(high)) => sockets.push((0x8000, &mut **high)),
            Some(AddOn::Pengo { program, graphics }) => {
                sockets.push((0x4000, &mut **program));
                second_bank = Some(&mut **graphics);
            }
            Some(AddOn::JrPacMan { program, graphics }) => {
                sockets.push((0x8000, &mut **program));
                second_bank = Some(&mut **graphics);
            }
        }
        match (region, second_bank) {
            (RomRegion::Program, _) => sockets.push((0, &mut self.program)),
            (RomRegion::Graphics, None) => sockets = vec![(0, tiles), (0x1000, sprites)],
            (
                RomRegion::Graphics,
                Some(GraphicsBank { tiles: more_tiles, sprites: more_sprites }),
            ) => {
                sockets = vec![
                    (0, tiles),
                    (0x1000, more_tiles),
                    (0x2000, sprites),
                    (0x3000, more_sprites),
                ];
            }
            (RomRegion::Colours, _) => sockets = vec![(0, palette), (0x20, lookup)],
            (RomRegion::Sound, _) if offset < 0x100 => sockets = vec![(0, &mut self.waveforms)],
            (RomRegion::Sound, _) => sockets = vec![(0x100, self.timing.get_or_insert([0; _]))],
        }
        sockets.into_iter().find_map(|(start, bytes)| {
            bytes.get_mut(offset.checked_sub(start)?..).filter(|rest| !rest.is_empty())
        })
    }

    /// Changes the chips so that the CPU gets `data` at `address`, when it fetches an opcode there
    /// ([`Use::Execute`]) or reads anything else. Under a cipher whose key can change, that is with
    /// the key at power-on. It returns `false` if no chip is at `address`.
    ///
    /// The auxiliary board's own three chips are written as they are dumped.
    pub fn write_program(&mut self, address: u16, data: u8, kind: Use) -> bool {
        let (cipher, address) = (self.variant().cipher, usize::from(address));
        let decodes = |&byte: &u8| cipher.decode(cipher.view(kind), address, byte) == data;
        let byte = std::iter::once(data).chain(0..=u8::MAX).find(decodes);
        match (self.socket_mut(RomRegion::Program, cipher.offset(address)), byte) {
            (Some([cell, ..]), Some(byte)) => *cell = byte,
            _ => return false,
        }
        true
    }

    /// Whether each byte of the program decodes in one way only, so that a patch to what the CPU
    /// reads can be put in the chips.
    pub fn has_one_decoding(&self) -> bool {
        !self.variant().cipher.has_views() && !matches!(self.add_on, Some(AddOn::Auxiliary { .. }))
    }

    /// [`video`](Self::video) in Pac-Man's layout, whatever this board's is.
    pub fn descrambled_video(&self) -> VideoRoms {
        self.variant().graphics.decode(&self.video)
    }

    /// Sets [`video`](Self::video) from chips in Pac-Man's layout.
    pub fn set_descrambled_video(&mut self, video: &VideoRoms) {
        self.video = self.variant().graphics.encode(video);
    }

    /// The addresses at which the CPU reads program chips, without their mirrors.
    pub fn program_ranges(&self) -> Vec<Range<u16>> {
        let more = self.add_on.as_ref().map(|add_on| match add_on {
            AddOn::Auxiliary { .. } => 0x8000..0x9800,
            AddOn::HighRom(_) => 0x8000..0xC000,
            AddOn::Pengo { .. } => 0x4000..0x8000,
            AddOn::JrPacMan { .. } => 0x8000..0xE000,
        });
        std::iter::once(crate::map::ROM).chain(more).collect()
    }

    /// What the CPU reads from `chips`, which start at address `start`.
    pub(crate) fn deciphered<const N: usize>(
        &self,
        chips: &[u8; N],
        start: usize,
        view: View,
    ) -> [u8; N] {
        let cipher = self.variant().cipher;
        if cipher == Cipher::None {
            return *chips;
        }
        std::array::from_fn(|index| {
            cipher.decode(view, start + index, chips[cipher.offset(start + index) - start])
        })
    }

    /// What answers when A14 is low.
    pub(crate) fn rom_board(&self) -> RomBoard {
        let low = &self.deciphered(&self.program, 0, 0);
        match &self.add_on {
            None | Some(AddOn::Pengo { .. } | AddOn::JrPacMan { .. }) => RomBoard::plain(low),
            Some(AddOn::Auxiliary { u5, u6, u7 }) => RomBoard::auxiliary(low, u5, u6, u7),
            Some(AddOn::HighRom(high)) => {
                RomBoard::high_rom(low, &self.deciphered(high, 0x8000, 0))
            }
        }
    }
}
