//! One tile or sprite, enlarged, to be drawn on.

use egui::{Button, Color32, RichText, Sense, Ui};
use pacboard_debugger::{PatchStatus, describe_shape};
use pacboard_machine::Shape;

use super::graphics::chequer;
use crate::renderer::Bitmap;
use crate::view::View;
use crate::widgets::Shown;

/// A shape in the bank that is in use, and the colour in which it is shown.
pub(super) struct Canvas {
    pub(super) shape: Shape,
    pub(super) code: u8,
    pub(super) colour: u8,
}

impl Canvas {
    pub(super) fn pixel(&self, view: &View, x: usize, y: usize) -> u32 {
        let video = view.machine().video();
        match self.shape {
            Shape::Tile => video.tile_pixel(self.code, self.colour, x, y),
            Shape::Sprite => {
                video.sprite_pixel(self.code << 2, self.colour, x, y).unwrap_or(chequer(x, y))
            }
        }
    }

    /// A button for each of the four pens.
    pub(super) fn pens(&self, ui: &mut Ui, view: &View, chosen: &mut usize) {
        for pen in 0..4 {
            let [_, red, green, blue] =
                view.machine().video().pen(self.colour, pen).1.to_be_bytes();
            let fill = Color32::from_rgb(red, green, blue);
            let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
            let button = Button::new(RichText::new(format!("Pen {pen}")).color(ink)).fill(fill);
            let outline = if pen == *chosen { Color32::WHITE } else { Color32::DARK_GRAY };
            if ui.add(button.stroke((2.0, outline))).clicked() {
                *chosen = pen;
            }
        }
    }

    /// Fills the room that is left. Each pixel that is clicked or dragged over gets `pen`.
    pub(super) fn show(&self, ui: &mut Ui, view: &mut View, pen: usize) {
        let video = view.machine().video();
        let (word, count, is_second_bank) = match self.shape {
            Shape::Tile => ("tile", 256, video.banks().tiles),
            Shape::Sprite => ("sprite", 64, video.banks().sprites),
        };
        let number = usize::from(self.code) + count * usize::from(is_second_bank);
        let name = format!("{word} ${number:02X}");
        let has_hidden_paint = view.debugger.all_patches().iter().any(|patch| {
            patch.status == PatchStatus::Off && describe_shape(patch.place).as_ref() == Some(&name)
        });
        if has_hidden_paint && ui.button("Switch the patches on to paint more").clicked() {
            view.command("patches on");
        }

        let bitmap = Bitmap::new([self.shape.side(); 2], |x, y| self.pixel(view, x, y));
        let mut shown = Shown::new(ui, bitmap, ui.available_size());
        shown.response = shown.response.interact(Sense::click_and_drag());
        let is_drawing = !has_hidden_paint
            && shown.response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.primary_down());
        let Some([x, y]) = shown.hovered_cell(ui, 1).filter(|_| is_drawing) else { return };

        let (offset, bits) = video.pixel_bits(self.shape, x, y);
        let byte = video.shape_byte(self.shape, number * (0x1000 / count) + offset);
        let set = byte.unwrap_or_default() & bits;
        if 2 * usize::from(set & 0xF0 != 0) + usize::from(set & 0x0F != 0) != pen {
            view.command(format!("paint {name} {x} {y} {pen}"));
        }
    }
}
