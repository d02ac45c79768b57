//! Each sprite's shape, registers and place on the screen.

use egui::{ScrollArea, Sense, Ui, vec2};
use pacboard_machine::{Turn, map};

use super::graphics::chequer;
use crate::renderer::Bitmap;
use crate::theme::{self, ROW};
use crate::view::{Request, View};
use crate::widgets::{Shown, Text, tell};

const SIDE: usize = 16;
/// By the two lowest bits of a sprite's first byte.
const FLIPS: [&str; 4] = ["", "flip X", "flip Y", "flip XY"];

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        for number in 0..map::SPRITE_COUNT {
            ui.horizontal(|ui| sprite(ui, view, number));
        }
    });
}

fn sprite(ui: &mut Ui, view: &mut View, number: usize) {
    let machine = view.machine();
    let address = machine.map().sprites.start + 2 * number as u16;
    let [attributes, colour] = machine.peek_word(address).to_le_bytes();
    let pixel =
        |x, y| machine.video().sprite_pixel(attributes, colour, x, y).unwrap_or(chequer(x, y));
    let shown = Shown::new(ui, Bitmap::new([SIDE; 2], pixel), vec2(2.0 * ROW, 2.0 * ROW));

    let (rect, words) = ui.allocate_exact_size(vec2(225.0, 2.0 * ROW), Sense::CLICK);
    Text::of(number.to_string(), theme::ACCENT)
        .then(" shape ", theme::DIM)
        .then(format!("${:02X}", attributes >> 2), theme::TEXT)
        .then(" colour ", theme::DIM)
        .then(format!("${colour:02X} "), theme::TEXT)
        .then(FLIPS[usize::from(attributes & 3)], theme::NAME)
        .paint(ui, rect.left_center() - vec2(0.0, ROW / 2.0));
    let (left, top) = machine.video().sprite_corner(number);
    let remark = if machine.video().shows_sprite(number) { "" } else { "never shown" };
    Text::of("  left ", theme::DIM)
        .then(format!("{left:<4}"), theme::TEXT)
        .then("top ", theme::DIM)
        .then(format!("{top:<4}"), theme::TEXT)
        .then(remark, theme::RED)
        .paint(ui, rect.left_center() + vec2(0.0, ROW / 2.0));

    let response = shown.response | words;
    if response.hovered() {
        let position = machine.map().sprite_positions.start + 2 * number as u16;
        let written = |address| {
            format!("${address:04X} = ${:02X}", machine.last_written(address).unwrap_or_default())
        };
        let (y_grows, x_grows) = match machine.picture().turn() {
            Turn::Clockwise => ("to the left", "upwards"),
            Turn::Anticlockwise => ("to the right", "downwards"),
            Turn::Level => ("downwards", "to the left"),
        };
        let mut lines = vec![
            format!("${address:04X}: shape and flips"),
            format!("${:04X}: colour", address + 1),
            format!("{}: Y, which grows {y_grows}", written(position)),
            format!("{}: X, which grows {x_grows}", written(position + 1)),
        ];
        if !machine.video().shows_sprite(number) {
            lines.push("A real board does not draw this sprite. MAME does".into());
        }
        tell(&response, lines.join("\n"));
    }
    if response.clicked() {
        view.ask(Request::ShowMemory(address));
    }
}
