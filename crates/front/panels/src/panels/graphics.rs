//! The graphics ROMs and the colour PROMs.

use egui::{DragValue, ScrollArea, Ui, vec2};

use crate::renderer::Bitmap;
use crate::theme;
use crate::view::View;
use crate::widgets::{Shown, hint, tell};

/// Both ROMs are shown as a square of this many pixels.
const SHEET: usize = 128;
const COLOURS: u8 = 32;
const PENS: usize = 4;
const PIXELS_PER_BYTE: usize = 4;
const PALETTE_ROWS: u8 = 11;

/// The shapes in the two graphics ROMs.
pub(crate) struct Tiles {
    shows_sprites: bool,
    colour: u8,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { shows_sprites: false, colour: 1 }
    }
}

impl Tiles {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.shows_sprites, false, "Tile ROM");
            ui.selectable_value(&mut self.shows_sprites, true, "Sprite ROM");
            hint(ui, "Colour");
            let colour = DragValue::new(&mut self.colour).range(0..=COLOURS - 1).speed(0.1);
            ui.add(colour.hexadecimal(2, false, true)).on_hover_text("Drag, or click and type");
        });
        let (kind, chip, side) =
            if self.shows_sprites { ("Sprite", "5F", 16) } else { ("Tile", "5E", 8) };
        let code = |[column, row]: [usize; 2]| row * (SHEET / side) + column;
        let pixel = |x, y| match (self.shows_sprites, code([x / side, y / side]) as u8) {
            (true, code) => view
                .machine()
                .video()
                .sprite_pixel(code << 2, self.colour, x, y)
                .unwrap_or(chequer(x, y)),
            (false, code) => view.machine().video().tile_pixel(code, self.colour, x, y),
        };
        let room = ui.available_size();
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let shown = Shown::new(ui, Bitmap::new([SHEET; 2], pixel), room);
            if let Some(code) = shown.hovered_cell(ui, side).map(code) {
                let offset = code * side * side / PIXELS_PER_BYTE;
                tell(&shown.response, format!("{kind} ${code:02X}\n${offset:03X} in ROM {chip}"));
            }
        });
    }
}

/// The chequer that shows through a sprite.
pub(super) fn chequer(x: usize, y: usize) -> u32 {
    [0x101218, 0x252935][(x / 4 + y / 4) % 2]
}

/// Each colour code, as its four pens.
pub(super) fn palette(ui: &mut Ui, view: &View) {
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        hint(ui, "The four pens of each colour code");
        for row in 0..PALETTE_ROWS {
            let colours = (row..COLOURS).step_by(PALETTE_ROWS.into());
            ui.horizontal(|ui| colours.for_each(|colour| pens(ui, view, colour)));
        }
    });
}

fn pens(ui: &mut Ui, view: &View, colour: u8) {
    let machine = view.machine();
    ui.label(egui::RichText::new(format!("{colour:02X}")).monospace().color(theme::DIM));
    let bitmap = Bitmap::new([PENS, 1], |pen, _| {
        let (_, rgb) = machine.video().pen(colour, pen);
        rgb
    });
    let shown = Shown::new(ui, bitmap, vec2(64.0, 16.0));
    if let Some([pen, _]) = shown.hovered_cell(ui, 1) {
        let (index, rgb) = machine.video().pen(colour, pen);
        let entry = PENS * usize::from(colour) + pen;
        let text = format!(
            "Colour ${colour:02X}, pen {pen}: #{rgb:06X}\n${entry:02X} in PROM 4A\n${index:02X} in PROM 7F"
        );
        tell(&shown.response, text);
    }
}
