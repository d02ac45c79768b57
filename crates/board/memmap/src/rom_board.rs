//! What answers when A14 is low: the board's own ROMs, or one of the ways of adding more.

use std::sync::Arc;

use pacboard_bus::Exchange;

/// Ms. Pac-Man's auxiliary board shows 8 bytes of U5 (right) in place of the Pac-Man ROM (left).
#[rustfmt::skip]
const PATCHES: [(usize, usize); 40] = [
    (0x0410, 0x8008), (0x08E0, 0x81D8), (0x0A30, 0x8118), (0x0BD0, 0x80D8), (0x0C20, 0x8120),
    (0x0E58, 0x8168), (0x0EA8, 0x8198), (0x1000, 0x8020), (0x1008, 0x8010), (0x1288, 0x8098),
    (0x1348, 0x8048), (0x1688, 0x8088), (0x16B0, 0x8188), (0x16D8, 0x80C8), (0x16F8, 0x81C8),
    (0x19A8, 0x80A8), (0x19B8, 0x81A8), (0x2060, 0x8148), (0x2108, 0x8018), (0x21A0, 0x81A0),
    (0x2298, 0x80A0), (0x23E0, 0x80E8), (0x2418, 0x8000), (0x2448, 0x8058), (0x2470, 0x8140),
    (0x2488, 0x8080), (0x24B0, 0x8180), (0x24D8, 0x80C0), (0x24F8, 0x81C0), (0x2748, 0x8050),
    (0x2780, 0x8090), (0x27B8, 0x8190), (0x2800, 0x8028), (0x2B20, 0x8100), (0x2B30, 0x8110),
    (0x2BF0, 0x81D0), (0x2CC0, 0x80D0), (0x2CD8, 0x80E0), (0x2CF0, 0x81E0), (0x2D60, 0x8160),
];

/// The CPU lines that feed each chip's pins, from the highest pin down to pin 0.
const U5_ADDRESS: [usize; 11] = [8, 7, 5, 9, 10, 6, 3, 4, 2, 1, 0];
const U6_U7_ADDRESS: [usize; 12] = [11, 3, 7, 9, 10, 8, 6, 5, 4, 2, 1, 0];
/// The chip pins that feed the CPU's D7 to D0.
const DATA: [usize; 8] = [0, 4, 5, 7, 6, 3, 2, 1];

/// The program ROMs, and the way they are wired to the CPU.
#[derive(Clone, PartialEq, Eq)]
pub struct RomBoard {
    /// Both maps, by CPU address. A14 is always low here, so that bit picks the map instead.
    image: Arc<[u8; 0x10000]>,
    /// [`AUXILIARY_MAP`] while the auxiliary board's latch is on, and otherwise 0.
    map: u16,
    /// Below this, a read is only a read. It is 0 if the board has traps.
    plain_below: u16,
    sees_a15: bool,
}

const AUXILIARY_MAP: u16 = 0x4000;

/// One byte of one chip, however many addresses it is seen at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RomByte {
    /// Which chips it is in.
    pub space: RomSpace,
    /// The lowest address at which it is seen there.
    pub address: u16,
}

impl RomByte {
    /// The places after it in the same chips, nearest first.
    pub fn following(self) -> impl Iterator<Item = Self> + Clone {
        (self.address..u16::MAX).map(move |before| Self { address: before + 1, ..self })
    }
}

/// Chips that have one range of addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RomSpace {
    /// The main board's program, by the CPU's addresses.
    Program,
    /// U5, U6 and U7, which the CPU sees only while the auxiliary board's latch is on.
    Auxiliary,
    /// The tiles, in Pac-Man's layout. A second bank starts at `1000`.
    Tiles,
    /// The sprites, likewise.
    Sprites,
}

impl RomSpace {
    /// Whether it holds tiles or sprites, and not what the CPU reads.
    pub fn is_art(self) -> bool {
        self.shape_size().is_some()
    }

    /// How many bytes each tile or sprite has, if it holds those.
    pub fn shape_size(self) -> Option<u16> {
        match self {
            Self::Program | Self::Auxiliary => None,
            Self::Tiles => Some(16),
            Self::Sprites => Some(64),
        }
    }
}

impl RomByte {
    /// The byte that answers at `address`, on a board that has the auxiliary one.
    pub fn on_auxiliary_board(address: u16, is_latch_on: bool) -> Self {
        let low = match shown_piece(address) {
            Some((low, _)) => Some(low),
            None => matches!(address, 0x3000..0x4000 | 0x8000..0x9800).then_some(address),
        };
        match low.filter(|_| is_latch_on) {
            Some(address) => Self { space: RomSpace::Auxiliary, address },
            None => Self { space: RomSpace::Program, address: address & 0x3FFF },
        }
    }
}

/// Which of U5, U6 and U7 answers at `address` with the latch on, and from which offset.
pub fn auxiliary_chip_at(address: u16) -> Option<(usize, usize)> {
    let address = usize::from(shown_piece(address).map_or(address, |(_, high)| high));
    match address {
        0x8000..0x8800 => Some((0, rewire(address, &U5_ADDRESS))),
        0x8800..0x9800 => Some((1, rewire(address, &U6_U7_ADDRESS))),
        0x3000..0x4000 => Some((2, rewire(address, &U6_U7_ADDRESS))),
        _ => None,
    }
}

/// What the CPU reads when U5, U6 or U7 gives `byte`.
pub fn auxiliary_data(byte: u8) -> u8 {
    rewire(byte.into(), &DATA) as u8
}

/// Both addresses of a byte of U5 that is one of [`PATCHES`], given either.
fn shown_piece(address: u16) -> Option<(u16, u16)> {
    let start = usize::from(address & !7);
    let &(low, high) = PATCHES.iter().find(|&&(low, high)| start == low || start == high)?;
    Some((low as u16 | address & 7, high as u16 | address & 7))
}

impl RomBoard {
    /// The board as Namco built it: 16 KiB, mirrored at `8000`.
    pub fn plain(program: &[u8; 0x4000]) -> Self {
        Self { sees_a15: false, ..Self::high_rom(program, program) }
    }

    /// The bootleggers' map, in which A15 selects a second 16 KiB.
    pub fn high_rom(low: &[u8; 0x4000], high: &[u8; 0x4000]) -> Self {
        let mut image = Arc::new([0; 0x10000]);
        let bytes = Arc::make_mut(&mut image);
        bytes[..0x4000].copy_from_slice(low);
        bytes[0x8000..0xC000].copy_from_slice(high);
        Self { image, map: 0, plain_below: 0x4000, sees_a15: true }
    }

    /// Ms. Pac-Man's auxiliary board, with its three scrambled chips as they are dumped.
    ///
    /// A latch chooses between Pac-Man's map and the board's own. It starts on, as in MAME, and a
    /// reset leaves it alone.
    pub fn auxiliary(
        program: &[u8; 0x4000],
        u5: &[u8; 0x800],
        u6: &[u8; 0x1000],
        u7: &[u8; 0x1000],
    ) -> Self {
        let mut board =
            Self { map: AUXILIARY_MAP, plain_below: 0, ..Self::high_rom(program, program) };
        let image = Arc::make_mut(&mut board.image);
        let decoded = |address: usize| {
            let scrambled = match address {
                0x3000..0x4000 => u7[rewire(address, &U6_U7_ADDRESS)],
                0x8000..0x8800 => u5[rewire(address, &U5_ADDRESS)],
                0x8800..0x9800 => u6[rewire(address, &U6_U7_ADDRESS)],
                _ => return program[address & 0x3FFF],
            };
            auxiliary_data(scrambled)
        };
        let own = usize::from(AUXILIARY_MAP);
        for address in (0x0000..0x4000).chain(0x8000..0xC000) {
            image[own | address] = decoded(address);
        }
        for (address, source) in PATCHES {
            image.copy_within(own + source..own + source + 8, own + address);
        }
        board
    }

    /// Whether it is the auxiliary board, whose latch moves when certain addresses are used.
    #[inline]
    pub fn has_traps(&self) -> bool {
        self.plain_below == 0
    }

    /// The bytes from address 0 whose reads are only reads.
    #[inline]
    pub fn plain_bytes(&self) -> &[u8] {
        &self.image[..self.plain_below.into()]
    }

    #[inline(always)]
    pub(crate) fn read(&mut self, address: u16) -> u8 {
        if self.has_traps() {
            self.map = self.map_after(address);
        }
        self.image[usize::from(address | self.map)]
    }

    pub(crate) fn peek(&self, address: u16) -> u8 {
        let map = if self.shows_auxiliary_map(address) { AUXILIARY_MAP } else { 0 };
        self.image[usize::from(address | map)]
    }

    /// Whether a read of `address` would find the auxiliary board's latch on.
    pub fn shows_auxiliary_map(&self, address: u16) -> bool {
        self.has_traps() && self.map_after(address) != 0
    }

    /// A byte of the auxiliary board or of the chips under it, wherever the latch is.
    pub fn peek_chip(&self, place: RomByte) -> u8 {
        let map = if place.space == RomSpace::Auxiliary { AUXILIARY_MAP } else { 0 };
        self.image[usize::from(place.address | map)]
    }

    /// Changes such a byte, everywhere in both maps that it is seen.
    pub(crate) fn patch_chip(&mut self, place: RomByte, data: u8) {
        let in_u5 = shown_piece(place.address).map(|(_, high)| high);
        for address in [place.address, place.address ^ 0x8000].into_iter().chain(in_u5) {
            for map in [0, AUXILIARY_MAP] {
                if RomByte::on_auxiliary_board(address, map != 0) == place {
                    Arc::make_mut(&mut self.image)[usize::from(address | map)] = data;
                }
            }
        }
    }

    pub(crate) fn first_mirror(&self, address: u16) -> u16 {
        if self.sees_a15 { address } else { address & 0x3FFF }
    }

    /// Makes `address` give `data`, wherever the latch is.
    pub(crate) fn patch(&mut self, address: u16, data: u8) {
        let mirror = if self.sees_a15 { address } else { address ^ 0x8000 };
        for address in [address, mirror] {
            for map in [0, AUXILIARY_MAP] {
                Arc::make_mut(&mut self.image)[usize::from(address | map)] = data;
            }
        }
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        let mut on = self.map != 0;
        state.flag(&mut on);
        self.map = if on && self.has_traps() { AUXILIARY_MAP } else { 0 };
    }

    /// Any access to one of the 8-byte traps moves the latch, and already sees the new map.
    #[inline]
    fn map_after(&self, address: u16) -> u16 {
        match address & !7 {
            0x0038 | 0x03B0 | 0x1600 | 0x2120 | 0x3FF0 | 0x8000 | 0x97F0 => 0,
            0x3FF8 => AUXILIARY_MAP,
            _ => self.map,
        }
    }
}

/// Builds a value from these bits of `value`, highest first.
pub fn rewire(value: usize, lines: &[usize]) -> usize {
    lines.iter().fold(0, |result, line| result << 1 | value >> line & 1)
}
