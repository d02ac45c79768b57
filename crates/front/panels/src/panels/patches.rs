//! The changes that have been made to the program's ROM.

use egui::{Button, RichText, ScrollArea, Ui};
use pacboard_debugger::{Patch, PatchStatus, Upset, describe_shape, hex_bytes};

use super::points::is_deleted;
use crate::question::Question;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Text, hint, list, strip};

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let patches = view.debugger.all_patches();
    let frozen = Vec::from_iter(view.debugger.session().frozen());
    ui.horizontal_wrapped(|ui| tools(ui, view, &patches));
    if patches.is_empty() && frozen.is_empty() {
        return hint(ui, "There are no patches. Right-click an instruction, and choose Assemble.");
    }
    for upset in view.debugger.upsets() {
        ui.horizontal_wrapped(|ui| self::upset(ui, view, &upset));
    }
    list(ui, ScrollArea::vertical(), patches.len() + frozen.len(), |ui, index| {
        if let Some(&(address, data)) = index.checked_sub(patches.len()).map(|it| &frozen[it]) {
            let text = Text::of(format!("{address:04X} {data:02X}"), theme::TEXT);
            let row = strip(ui, None);
            if is_deleted(ui, &row, row.rect, text.then(" frozen", theme::DIM), "") {
                view.command(format!("unfreeze ${address:04X}"));
            }
            return;
        }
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

fn tools(ui: &mut Ui, view: &mut View, patches: &[Patch]) {
    if ui.button("Routine…").on_hover_text("Write one in spare ROM").clicked() {
        let largest = view.debugger.listing().space().into_iter().max_by_key(|it| it.len());
        view.ask(Request::EditRoutine(largest.map_or(view.machine().pc(), |it| *it.start())));
    }
    if patches.is_empty() {
        return;
    }
    let offers_download = view.debugger.exports_as_downloads();
    let has_chips = !view.machine().is_bare_cpu();
    if ui.add_enabled(has_chips, Button::new("Export…")).clicked() {
        view.ask(match offers_download {
            true => Request::Command("export chips".into()),
            false => Request::Ask(Question::new(ui, "Folder for the patched chips", "export")),
        });
    }
    if offers_download && ui.add_enabled(has_chips, Button::new("Download patch")).clicked() {
        view.ask(Request::DownloadPatch);
    }
    let mut are_on = patches.iter().all(|patch| patch.status != PatchStatus::Off);
    if ui.checkbox(&mut are_on, "Switched on").changed() {
        view.command(format!("patches {}", if are_on { "on" } else { "off" }));
    }
}

fn upset(ui: &mut Ui, view: &mut View, upset: &Upset) {
    let text = format!("Self-test: sums of ${:04X} upset", upset.addresses.start());
    let help = format!("Warning: {upset}. {}", upset.cure());
    ui.label(RichText::new(text).color(theme::RED)).on_hover_text(help);
    if let Some(spare) = upset.spare
        && ui.button(format!("Balance at ${spare:04X}")).clicked()
    {
        view.command(format!("balance ${spare:04X}"));
    }
}
