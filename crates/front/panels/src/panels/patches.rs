//! The changes that have been made to the program's ROM.

use egui::{Button, ScrollArea, Ui};
use pacboard_debugger::{Patch, PatchStatus, describe_shape, hex_bytes};

use super::points::is_deleted;
use crate::question::Question;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Text, hint, list, strip};

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let patches = view.debugger.all_patches();
    if patches.is_empty() {
        return hint(ui, "There are no patches. Right-click an instruction, and choose Assemble.");
    }
    ui.horizontal(|ui| {
        let can_export = !view.machine().is_bare_cpu();
        if ui.add_enabled(can_export, Button::new("Export…")).clicked() {
            view.ask(match view.debugger.exports_as_downloads() {
                true => Request::Command("export chips".into()),
                false => Request::Ask(Question::new(ui, "Folder for the patched chips", "export")),
            });
        }
        let mut are_on = patches.iter().all(|patch| patch.status != PatchStatus::Off);
        if ui.checkbox(&mut are_on, "Switched on").changed() {
            view.command(format!("patches {}", if are_on { "on" } else { "off" }));
        }
    });
    list(ui, ScrollArea::vertical(), patches.len(), |ui, index| {
        let patch @ Patch { place, status, original, bytes } = &patches[index];
        if let Some(shape) = describe_shape(*place) {
            let text = Text::of(shape.clone(), theme::TEXT)
                .then(format!(" painted{}", patch.remarks()), theme::DIM);
            let row = strip(ui, None);
            if is_deleted(ui, &row, row.rect, text, "") {
                view.command(format!("unpatch {shape}"));
            }
            return;
        }
        let address = &place.address;
        let text = Text::of(format!("{address:04X} "), theme::TEXT)
            .then(
                hex_bytes(bytes),
                if *status == PatchStatus::InForce { theme::RED } else { theme::DIM },
            )
            .then(format!(" was {}{}", hex_bytes(original), patch.remarks()), theme::DIM);
        let row = strip(ui, None);
        if is_deleted(ui, &row, row.rect, text, "") {
            view.command(format!("unpatch ${address:04X}"));
        }
        let row = row.on_hover_ui(|ui| {
            let instruction = view.debugger.listing().row_at(*address).text;
            ui.monospace(format!("{}: {instruction}", view.symbols().describe(*address)));
        });
        if row.clicked() {
            view.ask(Request::ShowCode(*address));
        }
    });
}
