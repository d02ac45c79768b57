//! Where each pixel of a tile or sprite is in its chip.
//!
//! The monitor lies on its side, so a column of the upright picture is a scan line. A byte holds
//! four pixels of a column: the high bits of their pens in bits 7-4, and the low bits in 3-0.

const CHIP_SIZE: usize = 0x1000;
const PIXELS_IN_BYTE: usize = 4;
/// This many columns are in consecutive bytes, from right to left.
const STRIP_WIDTH: usize = 8;

/// The shape of tiles, or of sprites.
pub(crate) struct Layout {
    /// "tile" or "sprite".
    pub(crate) noun: &'static str,
    /// Its width and height in pixels.
    pub(crate) side: usize,
    /// For each strip from the right, the first byte of each four rows from the top.
    strips: &'static [&'static [usize]],
}

pub(crate) const TILES: Layout = Layout { noun: "tile", side: 8, strips: &[&[8, 0]] };
pub(crate) const SPRITES: Layout =
    Layout { noun: "sprite", side: 16, strips: &[&[8, 16, 24, 0], &[40, 48, 56, 32]] };

/// The two bits of one pixel.
pub(crate) struct Pixel {
    offset: usize,
    low_bit: usize,
}

impl Layout {
    /// How many tiles or sprites a chip holds.
    pub(crate) fn count(&self) -> usize {
        CHIP_SIZE / self.size()
    }

    /// The code of the tile or sprite at a pixel of a sheet that is `width` pixels wide.
    pub(crate) fn code_at(&self, x: usize, y: usize, width: usize) -> usize {
        y / self.side * (width / self.side) + x / self.side
    }

    /// Where a pixel of such a sheet is in the chip.
    pub(crate) fn pixel_at(&self, x: usize, y: usize, width: usize) -> Pixel {
        let from_right = self.side - 1 - x % self.side;
        let row = y % self.side;
        let group = self.strips[from_right / STRIP_WIDTH][row / PIXELS_IN_BYTE];
        Pixel {
            offset: self.code_at(x, y, width) * self.size() + group + from_right % STRIP_WIDTH,
            low_bit: PIXELS_IN_BYTE - 1 - row % PIXELS_IN_BYTE,
        }
    }

    fn size(&self) -> usize {
        self.side * self.side / PIXELS_IN_BYTE
    }
}

impl Pixel {
    pub(crate) fn pen(&self, chip: &[u8]) -> u8 {
        let bits = chip[self.offset] >> self.low_bit;
        (bits >> PIXELS_IN_BYTE & 1) << 1 | bits & 1
    }

    pub(crate) fn set_pen(&self, chip: &mut [u8], pen: u8) {
        let bits = |pen: u8| ((pen >> 1) << PIXELS_IN_BYTE | pen & 1) << self.low_bit;
        chip[self.offset] = chip[self.offset] & !bits(3) | bits(pen);
    }
}
