//! Graphics chips that are wired or laid out unlike Pac-Man's.

use pacboard_memmap::rewire;
use pacboard_video::VideoRoms;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GraphicsOrder {
    Usual,
    /// A0 is exchanged with A2, and D4 with D6.
    Eyes,
    /// The groups of four pixels are stored from left to right.
    Ponpoko,
}

impl GraphicsOrder {
    /// The chips in Pac-Man's layout.
    pub(crate) fn decode(self, chips: &VideoRoms) -> VideoRoms {
        let mut usual = chips.clone();
        match self {
            Self::Usual => {}
            Self::Eyes => exchange_lines(&mut usual),
            Self::Ponpoko => {
                usual.tiles.chunks_mut(16).for_each(|tile| tile.rotate_right(8));
                usual.sprites.chunks_mut(32).for_each(|half| half.rotate_right(8));
            }
        }
        usual
    }

    /// The chips that [`decode`](Self::decode) to `usual`.
    pub(crate) fn encode(self, usual: &VideoRoms) -> VideoRoms {
        let mut chips = usual.clone();
        match self {
            Self::Usual => {}
            Self::Eyes => exchange_lines(&mut chips),
            Self::Ponpoko => {
                chips.tiles.chunks_mut(16).for_each(|tile| tile.rotate_left(8));
                chips.sprites.chunks_mut(32).for_each(|half| half.rotate_left(8));
            }
        }
        chips
    }
}

fn exchange_lines(roms: &mut VideoRoms) {
    for chip in [&mut roms.tiles, &mut roms.sprites] {
        *chip = std::array::from_fn(|offset| {
            let byte = chip[offset & !7 | rewire(offset, &[0, 1, 2])];
            rewire(byte.into(), &[7, 4, 5, 6, 3, 2, 1, 0]) as u8
        });
    }
}
