//! The contents of the board's sockets.

use std::sync::Arc;

use pacboard_memmap::{RomBoard, RomByte, RomSpace, auxiliary_chip_at, auxiliary_data};
use pacboard_video::{GraphicsBank, Turn, VideoRoms};

use crate::Use;
use crate::cipher::{Cipher, View};
use crate::variant::{self, Circuit, Variant};

/// Every ROM and PROM on a board, as it is dumped: scrambled, if the board descrambles it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roms {
    variant: &'static Variant,
    /// 6E, 6F, 6H and 6J, one after another.
    pub program: [u8; 0x4000],
    /// The chip in each of the variant's other program sockets.
    more_program: Vec<Vec<u8>>,
    /// 5E, 5F, 7F and 4A.
    pub video: VideoRoms,
    /// The second half of the tiles and of the sprites, if the variant has one.
    pub(crate) second_bank: Option<Box<GraphicsBank>>,
    /// 1M: eight waveforms of 32 samples.
    pub waveforms: [u8; 256],
    /// 3M, the sound chip's timing. Its schedule is built into the emulator, which never reads this.
    pub timing: Option<[u8; 256]>,
    /// How the monitor is mounted for these chips.
    pub turn: Turn,
    /// The files that these chips came from, unless they are laid out as on one of the three usual
    /// boards. The emulator never reads this; it lets the files be written out again.
    pub origin: Option<Arc<Origin>>,
}

/// A set's files, which can hold bytes that the board never reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The set's name.
    pub set: String,
    /// Each chip's name and contents.
    pub files: Vec<(String, Vec<u8>)>,
}

/// One of the memories that MAME loads a set's chips into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        Self {
            variant: &variant::PLAIN,
            program: [0; _],
            more_program: Vec::new(),
            video: VideoRoms { tiles: [0; _], sprites: [0; _], palette: [0; _], lookup: [0; _] },
            second_bank: None,
            waveforms: [0; _],
            timing: None,
            turn: Turn::default(),
            origin: None,
        }
    }

    /// These chips, with `code` at the start of the program.
    #[must_use]
    pub fn with_program(mut self, code: &[u8]) -> Self {
        self.program[..code.len()].copy_from_slice(code);
        self
    }

    /// A board of this variant whose chips hold only zeros.
    pub fn blank_for(variant: &'static Variant) -> Self {
        Self::blank().moved_to(variant)
    }

    /// The chips that every board has, on a board of this variant. Its other chips hold zeros.
    #[must_use]
    pub fn moved_to(self, variant: &'static Variant) -> Self {
        let more_program = variant.more_sockets.iter().map(|&(_, size)| vec![0; size]).collect();
        let blank_bank = || Box::new(GraphicsBank { tiles: [0; _], sprites: [0; _] });
        let second_bank = variant.has_second_bank().then(blank_bank);
        Self { variant, more_program, second_bank, ..self }
    }

    /// The kind of board that these chips are on.
    pub fn variant(&self) -> &'static Variant {
        self.variant
    }

    /// The contents of the chips that the CPU reads.
    pub fn program_chips(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&self.program[..]).chain(self.more_program.iter().map(Vec::as_slice))
    }

    /// The contents of every chip that can affect a run, and then the variant's name if their sizes
    /// do not imply it. States and replays store the hash of these, so the order cannot change.
    pub fn chips(&self) -> Vec<&[u8]> {
        let VideoRoms { tiles, sprites, palette, lookup } = &self.video;
        let mut chips = Vec::from_iter(self.program_chips());
        if let Some(bank) = &self.second_bank {
            chips.extend([&bank.tiles[..], &bank.sprites]);
        }
        chips.extend([&tiles[..], sprites, palette, lookup, &self.waveforms]);
        if !self.variant.is_usual() {
            chips.push(self.variant.name().as_bytes());
        }
        chips
    }

    /// The bytes from `offset` in `region` to the end of the socket there, or `None` if the board
    /// has none. Asking for the timing PROM adds a blank one.
    pub fn socket_mut(&mut self, region: RomRegion, offset: usize) -> Option<&mut [u8]> {
        let VideoRoms { tiles, sprites, palette, lookup } = &mut self.video;
        let sockets: Vec<(usize, &mut [u8])> = match (region, self.second_bank.as_deref_mut()) {
            (RomRegion::Program, _) => {
                let starts = self.variant.more_sockets.iter().map(|&(start, _)| start);
                let more = starts.zip(self.more_program.iter_mut().map(Vec::as_mut_slice));
                more.chain([(0, &mut self.program[..])]).collect()
            }
            (RomRegion::Graphics, None) => vec![(0, tiles), (0x1000, sprites)],
            (RomRegion::Graphics, Some(bank)) => vec![
                (0, tiles),
                (0x1000, &mut bank.tiles),
                (0x2000, sprites),
                (0x3000, &mut bank.sprites),
            ],
            (RomRegion::Colours, _) => vec![(0, palette), (0x20, lookup)],
            (RomRegion::Sound, _) if offset < 0x100 => vec![(0, &mut self.waveforms)],
            (RomRegion::Sound, _) => vec![(0x100, self.timing.get_or_insert([0; _]))],
        };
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
        let (cipher, address) = (self.variant.cipher, usize::from(address));
        match self.socket_mut(RomRegion::Program, cipher.offset(address)) {
            Some([cell, ..]) => *cell = cipher.encode(cipher.view(kind), address, data),
            _ => return false,
        }
        true
    }

    /// Puts a [patch](crate::Machine::patch) in the chips, scrambled as this board needs.
    pub fn patch(&mut self, place: RomByte, data: u8) {
        let (is_tile, at) = (place.space == RomSpace::Tiles, usize::from(place.address));
        match (place.space, at.checked_sub(0x1000)) {
            (RomSpace::Program, _) => _ = self.write_program(place.address, data, Use::Read),
            (RomSpace::Auxiliary, _) => {
                let byte = (0..=u8::MAX).find(|&byte| auxiliary_data(byte) == data);
                let offset = self.program_offset(place);
                let socket = offset.and_then(|offset| self.socket_mut(RomRegion::Program, offset));
                if let (Some([cell, ..]), Some(byte)) = (socket, byte) {
                    *cell = byte;
                }
            }
            (_, None) => {
                let mut video = self.descrambled_video();
                let chip = if is_tile { &mut video.tiles } else { &mut video.sprites };
                chip[at] = data;
                self.set_descrambled_video(&video);
            }
            (_, Some(at)) => {
                let Some(bank) = &mut self.second_bank else { return };
                let chip = if is_tile { &mut bank.tiles } else { &mut bank.sprites };
                chip[at] = data;
            }
        }
    }

    /// Where in [`RomRegion::Program`] a byte of the program is.
    pub fn program_offset(&self, place: RomByte) -> Option<usize> {
        match place.space {
            RomSpace::Program => Some(self.variant.cipher.offset(place.address.into())),
            RomSpace::Auxiliary => {
                let (chip, offset) = auxiliary_chip_at(place.address)?;
                Some(self.variant.more_sockets.get(chip)?.0 + offset)
            }
            RomSpace::Tiles | RomSpace::Sprites => None,
        }
    }

    /// The first byte of the tile or sprite that is at `offset` in [`RomRegion::Graphics`].
    pub fn shape_at(&self, offset: usize) -> RomByte {
        let half = if self.second_bank.is_some() { 0x2000 } else { 0x1000 };
        let space = if offset < half { RomSpace::Tiles } else { RomSpace::Sprites };
        let address = (offset % half) as u16;
        RomByte { space, address: address - address % space.shape_size().unwrap_or(1) }
    }

    /// Whether its cipher can decode one byte in several ways.
    pub fn has_several_decodings(&self) -> bool {
        self.variant.cipher.has_views()
    }

    /// [`video`](Self::video) in Pac-Man's layout, whatever this board's is.
    pub fn descrambled_video(&self) -> VideoRoms {
        self.variant.graphics.decode(&self.video)
    }

    /// Sets [`video`](Self::video) from chips in Pac-Man's layout.
    pub fn set_descrambled_video(&mut self, video: &VideoRoms) {
        self.video = self.variant.graphics.encode(video);
    }

    /// What the CPU reads from `chips`, which start at address `start`.
    pub(crate) fn deciphered<const N: usize>(
        &self,
        chips: &[u8; N],
        start: usize,
        view: View,
    ) -> [u8; N] {
        let cipher = self.variant.cipher;
        if cipher == Cipher::None {
            return *chips;
        }
        std::array::from_fn(|index| {
            cipher.decode(view, start + index, chips[cipher.offset(start + index) - start])
        })
    }

    /// The chip in one of the variant's [`more_sockets`](Variant::more_sockets).
    pub(crate) fn more_program<const N: usize>(&self, socket: usize) -> &[u8; N] {
        self.more_program[socket].as_array().expect("the table of variants gives its size")
    }

    /// What answers when A14 is low.
    pub(crate) fn rom_board(&self) -> RomBoard {
        let low = &self.deciphered(&self.program, 0, 0);
        if self.variant.circuit == Circuit::Auxiliary {
            let (u5, u6, u7) = (self.more_program(0), self.more_program(1), self.more_program(2));
            RomBoard::auxiliary(low, u5, u6, u7)
        } else if self.variant.more_sockets == variant::HIGH_ROM.more_sockets {
            RomBoard::high_rom(low, &self.deciphered(self.more_program(0), 0x8000, 0))
        } else {
            RomBoard::plain(low)
        }
    }
}
