//! The graphics ROMs and colour PROMs: from a code and a colour to pixels.

/// The four chips that decide what things look like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VideoRoms {
    /// 5E: 256 tiles of 8 x 8.
    pub tiles: [u8; 0x1000],
    /// 5F: 64 sprites of 16 x 16.
    pub sprites: [u8; 0x1000],
    /// 7F: palette index to red, green and blue. Pac-Man's board reaches only the first 16.
    pub palette: [u8; 32],
    /// 4A: colour and pen to palette index. Pac-Man's board reaches only the first 128.
    pub lookup: [u8; 256],
}

/// Eight palette indices along a scan line, the first in the low byte.
pub(crate) type Strip = u64;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Graphics {
    pub(crate) tiles: [u8; 0x1000],
    pub(crate) sprites: [u8; 0x1000],
    /// For each colour and ROM byte, the palette indices of that byte's four pixels.
    quads: [[u32; 256]; 32],
}

impl Graphics {
    pub(crate) fn new(roms: &VideoRoms) -> Self {
        let quad = |colour: usize, byte: usize| {
            u32::from_le_bytes(std::array::from_fn(|pixel| {
                let pen = (byte >> (7 - pixel) & 1) << 1 | byte >> (3 - pixel) & 1;
                roms.lookup[4 * colour + pen] & 0x0F
            }))
        };
        Self {
            tiles: roms.tiles,
            sprites: roms.sprites,
            quads: std::array::from_fn(|colour| std::array::from_fn(|byte| quad(colour, byte))),
        }
    }

    /// Line `v` of a tile.
    #[inline(always)]
    pub(crate) fn tile(&self, code: u8, colour: u8, v: usize) -> Strip {
        let at = 16 * usize::from(code) + v % 8;
        self.strip(colour, self.tiles[at + 8], self.tiles[at])
    }

    /// `FF` for each pixel of line `v` of a tile whose pen is not 0.
    pub(crate) fn solid_tile_pixels(&self, code: u8, v: usize) -> Strip {
        let at = 16 * usize::from(code) + v % 8;
        let bytes = [self.tiles[at + 8], self.tiles[at]];
        let is_solid = |u: usize| bytes[u / 4] & 0x88 >> (u % 4) != 0;
        Strip::from_le_bytes(std::array::from_fn(|u| if is_solid(u) { 0xFF } else { 0 }))
    }

    /// The first or second `half` of line `v` of a sprite, mirrored as its `attributes` say.
    pub(crate) fn sprite(&self, attributes: u8, colour: u8, v: usize, half: usize) -> Strip {
        self.sprite_halves(attributes, colour, v)[half]
    }

    /// Both halves of it.
    #[inline(always)]
    pub(crate) fn sprite_halves(&self, attributes: u8, colour: u8, v: usize) -> [Strip; 2] {
        let v = if attributes & 2 == 0 { v } else { 15 - v };
        let at = 64 * usize::from(attributes >> 2) + 32 * (v / 8 % 2) + v % 8;
        let first = self.strip(colour, self.sprites[at + 8], self.sprites[at + 16]);
        let second = self.strip(colour, self.sprites[at + 24], self.sprites[at]);
        if attributes & 1 == 0 {
            [first, second]
        } else {
            [second.swap_bytes(), first.swap_bytes()]
        }
    }

    pub(crate) fn pen(&self, colour: u8, pen: usize) -> u8 {
        self.strip(colour, [0x00, 0x08, 0x80, 0x88][pen % 4], 0) as u8
    }

    #[inline(always)]
    fn strip(&self, colour: u8, first: u8, second: u8) -> Strip {
        let quads = &self.quads[usize::from(colour & 0x1F)];
        Strip::from(quads[usize::from(first)]) | Strip::from(quads[usize::from(second)]) << 32
    }
}

/// Red and green have 1k, 470 and 220 ohms, and blue the last two. Each gun is scaled to `FF`.
fn resistor_networks(entry: u8) -> u32 {
    let gun = |first_bit: usize, weights: &[u32]| -> u32 {
        (first_bit..).zip(weights).map(|(bit, weight)| u32::from(entry >> bit & 1) * weight).sum()
    };
    gun(0, &[0x21, 0x47, 0x97]) << 16 | gun(3, &[0x21, 0x47, 0x97]) << 8 | gun(6, &[0x51, 0xAE])
}

impl VideoRoms {
    /// The colour, `0x00RRGGBB`, that a byte of the palette PROM gives.
    pub fn rgb(entry: u8) -> u32 {
        resistor_networks(entry)
    }
}
