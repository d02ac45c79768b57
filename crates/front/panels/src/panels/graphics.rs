//! The graphics ROMs and the colour PROMs.

use egui::{DragValue, ScrollArea, Ui, vec2};
use pacboard_machine::Shape;

use super::painting::Canvas;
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
    /// The code of the shape that is being painted, if one is.
    enlarged: Option<u8>,
    pen: usize,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { shows_sprites: false, colour: 1, enlarged: None, pen: 3 }
    }
}

impl Tiles {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        ui.horizontal_wrapped(|ui| {
            for (shows_sprites, title) in [(false, "Tile ROM"), (true, "Sprite ROM")] {
                let is_shown = self.shows_sprites == shows_sprites && self.enlarged.is_none();
                if ui.selectable_label(is_shown, title).clicked() {
                    (self.shows_sprites, self.enlarged) = (shows_sprites, None);
                }
            }
            hint(ui, "Colour");
            let colour = DragValue::new(&mut self.colour).range(0..=COLOURS - 1).speed(0.1);
            ui.add(colour.hexadecimal(2, false, true)).on_hover_text("Drag, or click and type");
        });
        let (shape, kind, chip) = match self.shows_sprites {
            true => (Shape::Sprite, "Sprite", "5F"),
            false => (Shape::Tile, "Tile", "5E"),
        };
        let colour = self.colour;
        let canvas = |code: usize| Canvas { shape, code: code as u8, colour };
        if let Some(code) = self.enlarged {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{kind} ${code:02X}"));
                canvas(code.into()).pens(ui, view, &mut self.pen);
            });
            return canvas(code.into()).show(ui, view, self.pen);
        }
        let side = shape.side();
        let code = |[column, row]: [usize; 2]| row * (SHEET / side) + column;
        let pixel = |x, y| canvas(code([x / side, y / side])).pixel(view, x, y);
        let room = ui.available_size();
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let shown = Shown::new(ui, Bitmap::new([SHEET; 2], pixel), room);
            if let Some(code) = shown.hovered_cell(ui, side).map(code) {
                let offset = code * side * side / PIXELS_PER_BYTE;
                let text =
                    format!("{kind} ${code:02X}\n${offset:03X} in ROM {chip}\nClick to paint it");
                tell(&shown.response, text);
                self.enlarged = shown.response.clicked().then_some(code as u8);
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
