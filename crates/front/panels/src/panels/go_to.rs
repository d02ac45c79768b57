//! A box in which to type an address.

use egui::Ui;

use crate::view::{Request, View};
use crate::widgets::entry;

#[derive(Default)]
pub(super) struct GoTo {
    typed: String,
}

impl GoTo {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) -> Option<u16> {
        let text = entry(ui, &mut self.typed, "Go to address or label", 176.0)?;
        view.debugger
            .address(&text)
            .inspect_err(|error| view.ask(Request::Complain(error.to_string())))
            .ok()
    }
}
