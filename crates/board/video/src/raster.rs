//! The renderer: makes any span of a frame's fetches, and draws what they give.
//!
//! A line that a write has cut into is drawn fetch by fetch. The others are drawn together, a tile
//! or a sprite at a time, leaving alone the tiles that the picture shows already.

use std::ops::Range;

use pacboard_bus::Exchange;

use crate::graphics::{Graphics, Strip};
use crate::schedule::{
    COLOUR_RAM, COLUMNS, LINE_FETCHES, ROWS, SPRITE_FETCHES, SPRITE_RAM, tile_offset,
};
use crate::stale::{Stale, set_bits};
use crate::{Picture, Ram};

/// Where on a scan line the line buffer's first cell is shown.
const FIRST_SPRITE_X: usize = 16;

/// The circuit's inputs, which hold still during a span of fetches.
pub(crate) struct Scene<'a> {
    pub(crate) graphics: &'a Graphics,
    pub(crate) ram: &'a Ram,
    pub(crate) positions: &'a [u8; 16],
    pub(crate) flip: bool,
    pub(crate) eight_sprites: bool,
    pub(crate) shifts_first_sprites: bool,
}

impl Scene<'_> {
    /// The RAM offset of the tile that is shown at this place.
    #[inline(always)]
    fn tile_at(&self, column: usize, row: usize) -> usize {
        let (column, row) =
            if self.flip { (COLUMNS - 1 - column, ROWS - 1 - row) } else { (column, row) };
        tile_offset(column, row) % COLOUR_RAM
    }

    /// The part of a tile that falls on scan line `y`.
    #[inline(always)]
    fn tile_strip(&self, code: u8, offset: usize, y: usize) -> [u8; 8] {
        let colour = self.ram[COLOUR_RAM + offset];
        match self.flip {
            false => self.graphics.tile(code, colour, y % 8).to_le_bytes(),
            true => self.graphics.tile(code, colour, 7 - y % 8).to_be_bytes(),
        }
    }

    /// The same for any of a tile's eight lines, with the tile looked up only once.
    #[inline(always)]
    fn tile_strips(&self, offset: usize) -> impl Fn(usize) -> [u8; 8] {
        let (code, colour) = (self.ram[offset], self.ram[COLOUR_RAM + offset]);
        let (graphics, flip) = (self.graphics, self.flip);
        move |v| match flip {
            false => graphics.tile(code, colour, v).to_le_bytes(),
            true => graphics.tile(code, colour, 7 - v).to_be_bytes(),
        }
    }

    pub(crate) fn sprites(&self) -> Range<usize> {
        drawn_sprites(self.eight_sprites)
    }

    fn sprite_top(&self, n: usize) -> u8 {
        sprite_top(self.positions, n, self.shifts_first_sprites)
    }

    /// Which of sprite `n`'s 16 lines falls on scan line `y`, if any.
    pub(crate) fn sprite_line(&self, n: usize, y: usize) -> Option<u8> {
        Some((y as u8).wrapping_sub(self.sprite_top(n))).filter(|&v| v < 16)
    }

    /// The first or second `half` of sprite `n`'s line `v`.
    fn sprite_strip(&self, n: usize, attributes: u8, v: u8, half: usize) -> Strip {
        self.graphics.sprite(attributes, self.ram[SPRITE_RAM + 2 * n + 1], v.into(), half)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Raster {
    pub(crate) picture: Picture,
    pub(crate) stale: Stale,
    /// The line buffer: this line's sprite halves, each with its cell, in order of priority.
    sprites: Vec<(u8, Strip)>,
    /// What the first fetch of a pair gave, kept for the second.
    code: u8,
    sprite_line: Option<u8>,
    /// A sprite's X is read for its first half only.
    sprite_x: u8,
}

impl Raster {
    pub(crate) fn new(picture: Picture) -> Self {
        Self {
            picture,
            stale: Stale::ALL,
            sprites: Vec::new(),
            code: 0,
            sprite_line: None,
            sprite_x: 0,
        }
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        for pair in self.picture.lines.as_flattened_mut().as_flattened_mut().as_chunks_mut().0 {
            let [first, second] = *pair;
            let [packed] = state.value([first | second << 4]);
            *pair = [packed & 0x0F, packed >> 4];
        }
        self.stale = Stale::ALL;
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
            let whole_lines = (fetches.end - next) / LINE_FETCHES;
            if first == 0 && whole_lines > 0 {
                self.draw_tiles(scene, y..y + whole_lines);
                self.draw_sprites(scene, y..y + whole_lines);
                next += whole_lines * LINE_FETCHES;
            } else {
                let end = (fetches.end - y * LINE_FETCHES).min(LINE_FETCHES);
                (first..end).for_each(|fetch| self.fetch(scene, y, fetch));
                if end == LINE_FETCHES {
                    self.end_line(y);
                }
                next += end - first;
            }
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
            let offset = scene.tile_at(column, y / 8);
            if opens_pair {
                self.code = scene.ram[offset];
            } else if self.stale.has(column, y) {
                self.picture.lines[y][column] = scene.tile_strip(self.code, offset, y);
            }
        }
    }

    /// The flip is about to change, between the two halves of the tile that has just been fetched.
    /// Its code, its colour and the way that pixels are shifted out are latched already. But the
    /// ROM is read again for the second half, at the address that the new flip gives.
    pub(crate) fn flip_second_half(&mut self, scene: &Scene, column: usize, y: usize) {
        let offset = scene.tile_at(column, y / 8);
        let flipped = Scene { flip: !scene.flip, ..*scene };
        let mut strip = flipped.tile_strip(scene.ram[offset], offset, y);
        strip[4..].reverse();
        self.picture.lines[y][column][4..].copy_from_slice(&strip[4..]);
    }

    /// Empties the line buffer over the tiles.
    fn end_line(&mut self, y: usize) {
        while let Some((cell, strip)) = self.sprites.pop() {
            self.overlay(y, cell, strip);
        }
        (self.code, self.sprite_line, self.sprite_x) = (0, None, 0);
    }

    /// The same as the tile fetches of these lines.
    fn draw_tiles(&mut self, scene: &Scene, lines: Range<usize>) {
        for row in lines.start / 8..lines.end.div_ceil(8) {
            for (column, stale_lines) in self.stale.take(row, &lines) {
                let offset = scene.tile_at(column, row);
                let strips = scene.tile_strips(offset);
                let lines = &mut self.picture.lines[8 * row..][..8];
                if stale_lines == 0xFF {
                    (0..8).for_each(|v| lines[v][column] = strips(v));
                } else {
                    set_bits(stale_lines.into()).for_each(|v| lines[v][column] = strips(v));
                }
            }
        }
    }

    /// The same as the sprite fetches of these lines, and their ends.
    fn draw_sprites(&mut self, scene: &Scene, lines: Range<usize>) {
        for n in scene.sprites().rev() {
            let (attributes, x) = (scene.ram[SPRITE_RAM + 2 * n], scene.positions[2 * n + 1]);
            let (top, cell) = (scene.sprite_top(n), first_cell(x, 0));
            let wraps = cell.checked_add(15).is_none();
            let colour = scene.ram[SPRITE_RAM + 2 * n + 1];
            let mut drawn = 0;
            for v in 0..16 {
                let y = usize::from(top.wrapping_add(v));
                if !lines.contains(&y) {
                    continue;
                }
                let halves = scene.graphics.sprite_halves(attributes, colour, v.into());
                if wraps {
                    self.overlay(y, cell, halves[0]);
                    self.overlay(y, first_cell(x, 1), halves[1]);
                } else if halves != [0, 0] {
                    self.overlay_both(y, cell, halves);
                    drawn |= 1 << v;
                }
            }
            let left = FIRST_SPRITE_X + usize::from(cell);
            self.stale.mark_sprite(left / 8..(left + 16).div_ceil(8), top, drawn);
        }
    }

    /// Shows a whole line of a sprite that does not wrap round. The caller marks it as stale.
    #[inline(always)]
    fn overlay_both(&mut self, y: usize, cell: u8, halves: [Strip; 2]) {
        let line = self.picture.lines[y].as_flattened_mut();
        let under = line[FIRST_SPRITE_X + usize::from(cell)..][..16].as_chunks_mut().0;
        for (under, strip) in under.iter_mut().zip(halves) {
            *under = (Strip::from_le_bytes(*under) & !opaque_pixels(strip) | strip).to_le_bytes();
        }
    }

    /// Shows half a sprite from `cell` of the line buffer, whose 256 cover x = 16-271 and wrap round.
    #[inline(always)]
    fn overlay(&mut self, y: usize, cell: u8, strip: Strip) {
        let opaque = opaque_pixels(strip);
        let [strip, opaque] = [strip, opaque].map(|bytes| u128::from(bytes) << (8 * (cell % 8)));
        for (cell, shift) in [(cell, 0), (cell.wrapping_add(8), 64)] {
            let column = (FIRST_SPRITE_X + usize::from(cell)) / 8;
            let under = &mut self.picture.lines[y][column];
            *under = (Strip::from_le_bytes(*under) & !(opaque >> shift) as Strip
                | (strip >> shift) as Strip)
                .to_le_bytes();
            self.stale.mark_strip(column, y);
        }
    }
}

/// `FF` for each pixel that is not 0.
#[inline(always)]
fn opaque_pixels(strip: Strip) -> Strip {
    // Indices are below 16, so this sum carries into bit 4 of just those bytes.
    ((strip + 0x0F0F_0F0F_0F0F_0F0F) >> 4 & 0x0101_0101_0101_0101) * 0xFF
}

/// The sprites that are drawn. The board has time to fetch only six.
pub(crate) fn drawn_sprites(eight_sprites: bool) -> Range<usize> {
    if eight_sprites { 0..8 } else { 1..7 }
}

/// The scan line of sprite `n`'s first line. The 8-bit count wraps round.
pub(crate) fn sprite_top(positions: &[u8; 16], n: usize, shifts_first: bool) -> u8 {
    // The first sprites are compared with the line counter before it steps.
    positions[2 * n].wrapping_sub(if shifts_first && n < 3 { 30 } else { 31 })
}

/// Where in the line buffer the first or second `half` of a sprite starts.
pub(crate) fn first_cell(x: u8, half: usize) -> u8 {
    (8 * half as u8).wrapping_sub(x)
}
