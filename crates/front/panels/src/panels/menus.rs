//! The right-click menu of memory, and the items that the code's menu shares with it.

use std::ops::RangeInclusive;

use egui::{Button, RichText, ScrollArea, Ui};
use pacboard_debugger::hex_bytes;

use crate::panel::Panel;
use crate::question::Question;
use crate::view::{Request, View};
use crate::widgets::hint;

/// A longer list of references ends with a count. `xref` gives them all.
const REFERENCES_SHOWN: usize = 100;

/// Naming the start of `range`, commenting on it, and saying what the range holds.
pub(super) fn notes(ui: &mut Ui, view: &mut View, range: RangeInclusive<u16>) {
    let (first, last) = range.into_inner();
    let notes = view.symbols().own_notes();
    for (title, command, texts) in
        [("Label", "label", &notes.labels), ("Comment", "comment", &notes.comments)]
    {
        if ui.button(format!("{title}…")).clicked() {
            let title = format!("{title} for ${first:04X}");
            let question = Question::new(ui, title, format!("{command} ${first:04X}"));
            view.ask(Request::Ask(question.replacing(texts.get(&first).map(String::as_str))));
        }
    }
    let range = format!("${first:04X}..${last:04X}");
    let subject = if first == last { "this byte" } else { &range };
    ui.menu_button(format!("Mark {subject} as"), |ui| {
        if ui.button("Code").clicked() {
            view.command(format!("code {range}"));
        }
        for content in ["Bytes", "Words", "Text"] {
            if ui.button(content).clicked() {
                view.command(format!("data {range} {}", content.to_lowercase()));
            }
        }
    });
}

/// A submenu of the instructions that call, jump to, read or write `address`.
pub(super) fn references(ui: &mut Ui, view: &mut View, address: u16) {
    ui.menu_button(format!("References to {}", view.spell(address)), |ui| {
        let listing = view.debugger.listing();
        let references = listing.references(address);
        if references.is_empty() {
            return hint(ui, "No known instruction names this address.");
        }
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for reference in references.iter().take(REFERENCES_SHOWN) {
                let text = RichText::new(listing.describe_reference(reference)).monospace();
                if ui.add(Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    view.ask(Request::ShowCode(reference.from));
                }
            }
            if references.len() > REFERENCES_SHOWN {
                hint(ui, format!("`xref ${address:04X}` lists all {}.", references.len()));
            }
        });
    });
}

/// The right-click menu of some bytes.
pub(super) fn bytes(ui: &mut Ui, view: &mut View, addresses: RangeInclusive<u16>) {
    let first = *addresses.start();
    let place = match addresses.end() {
        &last if last == first => view.spell(first),
        last => format!("${first:04X}..${last:04X}"),
    };
    if ui.button(format!("Who wrote ${first:04X} last?")).clicked() {
        view.query(format!("who {}", view.spell(first)));
    }
    if ui.button("Stop when written").clicked() {
        view.command(format!("watch {place}"));
    }
    if ui.button("Stop when read").clicked() {
        view.command(format!("watch r {place}"));
    }
    let is_frozen = view.debugger.session().frozen().any(|(address, _)| address == first);
    if is_frozen && ui.button("Unfreeze").clicked() {
        view.command(format!("unfreeze ${first:04X}"));
    } else if !is_frozen && view.machine().region(first).is_ram() && ui.button("Freeze").clicked() {
        view.command(format!("freeze ${first:04X} = {}", view.machine().peek(first)));
    }
    if ui.button("Add to Watches").clicked() {
        let size = if addresses.len() == 2 { "word" } else { "" };
        view.command(format!("display {size}[${first:04X}]"));
        view.ask(Request::Show(Panel::Watches));
    }
    ui.separator();
    references(ui, view, first);
    if ui.button("Show in Disassembly").clicked() {
        view.ask(Request::ShowCode(first));
        view.ask(Request::Show(Panel::Disassembly));
    }
    if ui.button("Copy (Ctrl+C)").clicked() {
        copy(ui, view, addresses.clone());
    }
    ui.separator();
    notes(ui, view, addresses);
}

pub(super) fn copy(ui: &Ui, view: &View, addresses: RangeInclusive<u16>) {
    ui.copy_text(hex_bytes(&Vec::from_iter(addresses.map(|address| view.machine().peek(address)))));
}
