//! Compares the lagging renderer with a slow statement of the hardware, one pixel at a time.

use fastrand::Rng;
use pacboard_bus::FRAME_TSTATES;

use super::*;

const BOARD: Behaviour =
    Behaviour { follows_beam: true, eight_sprites: false, flips_half_tiles: true };

/// RAM, then the 16 position registers, then the flip bit.
const POSITIONS: usize = 0x1000;
const FLIP: usize = 0x1010;

/// Every value that each input takes during a frame, with the T-state from which it holds.
struct History(Vec<Vec<(usize, u8)>>);

impl History {
    fn at(&self, input: usize, t: usize) -> usize {
        self.0[input].iter().rfind(|(from, _)| *from <= t).unwrap().1.into()
    }

    fn index(roms: &VideoRoms, byte: u8, u: usize, colour: usize) -> u8 {
        let pen = 2 * (byte >> (7 - u % 4) & 1) + (byte >> (3 - u % 4) & 1);
        roms.lookup[(colour & 0x1F) * 4 + usize::from(pen)] & 0x0F
    }

    fn tile(&self, roms: &VideoRoms, x: usize, y: usize) -> u8 {
        let place = |t| {
            let (x, y) = if self.at(FLIP, t) & 1 == 1 { (287 - x, 223 - y) } else { (x, y) };
            let (row, column) = (x / 8, 27 - y / 8);
            let offset = match row {
                0..2 => 0x3DD + 32 * row - column,
                2..34 => 0x3A0 - 32 * column + row - 2,
                _ => 0x01D + 32 * (row - 34) - column,
            };
            (offset, x % 8, y % 8)
        };
        let t = (40 + y) * 192 + 33 + 4 * (x / 8);
        let code = self.at(place(t).0, t);
        let (offset, u, _) = place(t + 2);
        // The ROM is read for each half of the tile, with the flip as it is then.
        let (_, half, v) = place(if x % 8 < 4 { t + 2 } else { t + 4 });
        let byte = roms.tiles[16 * code + [8, 0][half / 4] + v];
        Self::index(roms, byte, u, self.at(0x400 + offset, t + 2))
    }

    fn sprite(&self, roms: &VideoRoms, n: usize, x: usize, y: usize) -> Option<u8> {
        let slot = (40 + y) * 192 + 8 * n - 24;
        let i = (x.checked_sub(16).filter(|&x| x < 256)?
            + self.at(POSITIONS + 2 * n + 1, slot + 3))
            % 256;
        let t = slot + if i < 8 { 1 } else { 5 };
        let v = (y + if n < 3 { 30 } else { 31 } + 256 - self.at(POSITIONS + 2 * n, t)) % 256;
        if i > 15 || v > 15 {
            return None;
        }
        let attributes = self.at(0xFF0 + 2 * n, t);
        let u = if attributes & 1 == 1 { 15 - i } else { i };
        let v = if attributes & 2 == 2 { 15 - v } else { v };
        let group = [[8, 16, 24, 0], [40, 48, 56, 32]][v / 8][u / 4];
        let byte = roms.sprites[64 * (attributes >> 2) + group + v % 8];
        Some(Self::index(roms, byte, u, self.at(0xFF1 + 2 * n, t + 2))).filter(|&index| index != 0)
    }
}

fn noise<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

#[test]
fn every_write_shows_from_the_next_fetch() {
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let roms = VideoRoms {
            tiles: noise(rng),
            sprites: noise(rng),
            palette: noise(rng),
            lookup: noise(rng),
        };
        let mut video = Video::new(&roms, BOARD);
        let mut ram: Ram = noise(rng);
        let mut registers = [0; 17];
        // Later frames are drawn over earlier ones, so quiet ones show if anything is left behind.
        for frame in 0..4 {
            let mut history =
                History(ram.iter().chain(&registers).map(|&byte| vec![(0, byte)]).collect());
            // Some frames write only tiles, so that the renderer lags far.
            let (gap, kinds) = ([4, 40, 900, 9000][rng.usize(..4)], [1, 4][rng.usize(..2)]);
            let setting_up = if frame == 0 { 2000 } else { 0 };
            let mut t = 0;
            while t < FRAME_TSTATES as usize {
                let input = match rng.u8(..if t < setting_up { 4 } else { kinds }) {
                    0 => rng.usize(..0x800),
                    1 => rng.usize(0xFF0..0x1000),
                    2 if rng.u8(..8) == 0 => FLIP,
                    _ => rng.usize(POSITIONS..FLIP),
                };
                // No instruction writes the flip straight after anything that the video reads.
                t = (t + if input == FLIP { 2 } else { 0 }).min(FRAME_TSTATES as usize);
                let (at, data) = (Time::of_frame(frame) + t as u64, rng.u8(..));
                match input {
                    FLIP => video.set_flip(data & 1 == 1, &ram, at),
                    POSITIONS.. => video.set_sprite_position(input - POSITIONS, data, &ram, at),
                    offset => video.before_ram_write(offset, &ram, at),
                }
                *ram.get_mut(input).unwrap_or_else(|| &mut registers[input - POSITIONS]) = data;
                history.0[input].push((t, data));
                t += 2 * rng.usize(1..if t < setting_up { 8 } else { gap });
            }
            video.end_frame(&ram);

            for (y, line) in video.picture().lines.iter().enumerate() {
                for (x, &index) in line.as_flattened().iter().enumerate() {
                    let sprite = (1..=6).find_map(|n| history.sprite(&roms, n, x, y));
                    let expected = sprite.unwrap_or_else(|| history.tile(&roms, x, y));
                    assert_eq!(index, expected, "seed {seed}, frame {frame}, x {x}, y {y}");
                }
            }
        }
    }
}

#[test]
fn the_guns_have_the_levels_of_their_resistors() {
    let mut roms = VideoRoms { tiles: [0; _], sprites: [0; _], palette: [0; _], lookup: [0; _] };
    for (entry, rgb) in [(0x07, 0xFF0000), (0x28, 0x00B800), (0x43, 0x680051), (0xB6, 0xDEDEAE)] {
        roms.palette[0] = entry;
        assert_eq!(Video::new(&roms, BOARD).picture().pixel(0, 0), rgb);
    }
}

#[test]
fn a_copy_that_follows_a_picture_has_its_pixels() {
    let mut rng = Rng::with_seed(1);
    let palette = Vec::from_iter((0..32).map(|_| rng.u8(..)));
    let mut picture = Picture::new(&palette);
    let mut shown = Picture::new(&[]);
    let mut copy = Vec::from_iter(shown.pixels());
    for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::Level] {
        picture.turn = turn;
        let (width, _) = picture.size();
        for _ in 0..3 {
            let inks = picture.lines.as_flattened_mut().as_flattened_mut();
            for _ in 0..200 {
                inks[rng.usize(..inks.len())] = rng.u8(..32);
            }
            shown.follow(&picture, |x, y, colour| copy[y * width + x] = colour);
            assert!(copy.iter().copied().eq(picture.pixels()), "{turn:?}");
        }
    }
}
