//! The renderer: makes any span of a frame's fetches, and draws what they give.

use std::ops::Range;

use pacboard_bus::Exchange;

use crate::graphics::{Graphics, Strip};
use crate::schedule::{
    COLOUR_RAM, COLUMNS, LINE_FETCHES, LINES, SPRITE_FETCHES, SPRITE_RAM, tile_offset,
};
use crate::{Picture, Ram};

/// The circuit's inputs, which hold still during a span of fetches.
pub(crate) struct Scene<'a> {
    pub(crate) graphics: &'a Graphics,
    pub(crate) ram: &'a Ram,
    pub(crate) positions: &'a [u8; 16],
    pub(crate) flip: bool,
    pub(crate) eight_sprites: bool,
}

impl Scene<'_> {
    /// The RAM offset of the tile under the beam, and which of its lines that is.
    #[inline(always)]
    fn tile_at(&self, column: usize, y: usize) -> (usize, usize) {
        let (column, y) =
            if self.flip { (COLUMNS - 1 - column, LINES - 1 - y) } else { (column, y) };
        (tile_offset(column, y / 8) % COLOUR_RAM, y % 8)
    }

    #[inline(always)]
    fn tile_strip(&self, code: u8, offset: usize, v: usize) -> [u8; 8] {
        let strip = self.graphics.tile(code, self.ram[COLOUR_RAM + offset], v);
        if self.flip { strip.to_be_bytes() } else { strip.to_le_bytes() }
    }

    /// Which of sprite `n`'s 16 lines falls on scan line `y`, if any.
    #[inline(always)]
    fn sprite_line(&self, n: usize, y: usize) -> Option<u8> {
        // The first sprites are compared with the line counter before it steps.
        let top = self.positions[2 * n].wrapping_sub(if n < 3 { 30 } else { 31 });
        Some((y as u8).wrapping_sub(top)).filter(|&v| v < 16)
    }

    /// The first or second `half` of sprite `n`'s line `v`.
    fn sprite_strip(&self, n: usize, attributes: u8, v: u8, half: usize) -> Strip {
        self.graphics.sprite(attributes, self.ram[SPRITE_RAM + 2 * n + 1], v.into(), half)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Raster {
    pub(crate) picture: Picture,
    /// The line buffer: this line's sprite halves, each with its cell, in order of priority.
    sprites: Vec<(u8, Strip)>,
    /// What the first fetch of a pair gave, kept for the second.
    code: u8,
    sprite_line: Option<u8>,
    /// A sprite's X is read for its first half only.
    sprite_x: u8,
}

impl Raster {
    pub(crate) fn new(rgb: [u32; 16]) -> Self {
        let picture = Picture::new(rgb);
        Self { picture, sprites: Vec::new(), code: 0, sprite_line: None, sprite_x: 0 }
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        for pair in self.picture.lines.as_flattened_mut().as_flattened_mut().as_chunks_mut().0 {
            let [first, second] = *pair;
            let [packed] = state.value([first | second << 4]);
            *pair = [packed & 0x0F, packed >> 4];
        }
        state.list(&mut self.sprites, SPRITE_FETCHES / 2, |state, (cell, strip)| {
            state.byte(cell);
            state.long(strip);
            *strip &= 0x0F0F_0F0F_0F0F_0F0F;
        });
        let [code, line, x] =
            state.value([self.code, self.sprite_line.unwrap_or(0xFF), self.sprite_x]);
        (self.code, self.sprite_line, self.sprite_x) = (code, Some(line).filter(|&v| v < 16), x);
    }

    pub(crate) fn draw(&mut self, scene: &Scene, fetches: Range<usize>) {
        let mut next = fetches.start;
        while next < fetches.end {
            let (y, first) = (next / LINE_FETCHES, next % LINE_FETCHES);
            let end = (fetches.end - y * LINE_FETCHES).min(LINE_FETCHES);
            if end - first == LINE_FETCHES {
                self.whole_line(scene, y);
            } else {
                (first..end).for_each(|fetch| self.fetch(scene, y, fetch));
            }
            if end == LINE_FETCHES {
                self.show_sprites(scene, y);
                (self.code, self.sprite_line, self.sprite_x) = (0, None, 0);
            }
            next += end - first;
        }
    }

    /// One fetch of a line that a write has cut into.
    fn fetch(&mut self, scene: &Scene, y: usize, fetch: usize) {
        let opens_pair = fetch.is_multiple_of(2);
        if fetch < SPRITE_FETCHES {
            let (n, half) = (1 + fetch / 4, fetch / 2 % 2);
            if opens_pair {
                self.code = scene.ram[SPRITE_RAM + 2 * n];
                self.sprite_line = scene.sprite_line(n, y);
                return;
            }
            if half == 0 {
                self.sprite_x = scene.positions[2 * n + 1];
            }
            if let Some(v) = self.sprite_line {
                let strip = scene.sprite_strip(n, self.code, v, half);
                self.sprites.push((first_cell(self.sprite_x, half), strip));
            }
        } else {
            let column = (fetch - SPRITE_FETCHES) / 2;
            let (offset, v) = scene.tile_at(column, y);
            if opens_pair {
                self.code = scene.ram[offset];
            } else {
                self.picture.lines[y][column] = scene.tile_strip(self.code, offset, v);
            }
        }
    }

    /// The same as all of a line's fetches in turn, for a line that no write has cut into.
    fn whole_line(&mut self, scene: &Scene, y: usize) {
        for n in 1..=6 {
            self.sprites.extend(whole_sprite(scene, n, y).into_iter().flatten());
        }
        for (column, strip) in self.picture.lines[y].iter_mut().enumerate() {
            let (offset, v) = scene.tile_at(column, y);
            *strip = scene.tile_strip(scene.ram[offset], offset, v);
        }
    }

    /// Empties the line buffer over the tiles. Its 256 cells cover x = 16-271, and wrap round.
    fn show_sprites(&mut self, scene: &Scene, y: usize) {
        if scene.eight_sprites {
            self.sprites.splice(..0, whole_sprite(scene, 0, y).into_iter().flatten());
            self.sprites.extend(whole_sprite(scene, 7, y).into_iter().flatten());
        }
        let cells = &mut self.picture.lines[y].as_flattened_mut()[16..272];
        while let Some((first, strip)) = self.sprites.pop() {
            for (step, index) in (0..).zip(strip.to_le_bytes()) {
                let cell = &mut cells[usize::from(first.wrapping_add(step))];
                *cell = if index == 0 { *cell } else { index };
            }
        }
    }
}

#[inline(always)]
fn whole_sprite(scene: &Scene, n: usize, y: usize) -> Option<[(u8, Strip); 2]> {
    let v = scene.sprite_line(n, y)?;
    let (attributes, x) = (scene.ram[SPRITE_RAM + 2 * n], scene.positions[2 * n + 1]);
    Some([0, 1].map(|half| (first_cell(x, half), scene.sprite_strip(n, attributes, v, half))))
}

/// Where in the line buffer the first or second `half` of a sprite starts.
fn first_cell(x: u8, half: usize) -> u8 {
    (8 * half as u8).wrapping_sub(x)
}
