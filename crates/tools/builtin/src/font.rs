//! The built-in font in the order of the arcade's tiles, for programs that bring none.

use crate::artwork;

const TILE_SIZE: usize = 16;
/// The built-in tiles that are not ASCII.
const DOT: u8 = 0x10;
const PEARL: u8 = 0x14;

/// Each run of tiles: its first code in the arcade's order, and its built-in codes.
const RUNS: [(usize, &[u8]); 6] = [
    (0x00, b"0123456789ABCDEF"),
    (0x10, &[DOT, DOT, DOT, DOT, PEARL, PEARL]),
    (0x25, b".\"\""),
    (0x30, b"0123456789/-"),
    (0x41, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ!"),
    (0x61, b"abcdefghijklmnopqrstuvwxyz"),
];

/// A tile chip with hex digits from `$00`, dots from `$10`, digits from `$30` and letters from
/// `$41`. `$40` is blank, like every tile that is not used.
pub fn arcade_font() -> [u8; 0x1000] {
    let built_in = artwork().video.tiles;
    let (built_in, _) = built_in.as_chunks::<TILE_SIZE>();
    let mut chip = [0; _];
    let (tiles, _) = chip.as_chunks_mut();
    for (first, codes) in RUNS {
        for (tile, &code) in tiles[first..].iter_mut().zip(codes) {
            *tile = built_in[usize::from(code)];
        }
    }
    chip
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_digits_start_at_0_and_tile_40_is_blank() {
        let (arcade, ascii) = (arcade_font(), artwork().video.tiles);
        let tile =
            |chip: &[u8], code: u8| chip[TILE_SIZE * usize::from(code)..][..TILE_SIZE].to_vec();
        for (code, character) in [(0x00, b'0'), (0x0F, b'F'), (0x39, b'9'), (0x5A, b'Z')] {
            assert_eq!(tile(&arcade, code), tile(&ascii, character));
            assert_ne!(tile(&arcade, code), [0; TILE_SIZE]);
        }
        assert_eq!(tile(&arcade, 0x40), [0; TILE_SIZE]);
    }
}
