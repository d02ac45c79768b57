//! Finding bytes or text, and narrowing down which byte of RAM a variable is.

use egui::{ScrollArea, Ui};

use crate::panels::menus;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Text, entry, hint, line, list};

/// Each button that narrows a search, and what the bytes that it keeps have done.
const TESTS: [(&str, &str); 4] =
    [("Changed", "changed"), ("Same", "not changed"), ("Up", "gone up"), ("Down", "gone down")];

#[derive(Default)]
pub(super) struct Search {
    pattern: String,
    value: String,
    /// Where the latest pattern is. These are listed in place of the debugger's candidates.
    found: Option<Vec<u16>>,
}

impl Search {
    pub(super) fn tools(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(pattern) = entry(ui, &mut self.pattern, "Find 3E 01 or \"TEXT\"", 152.0) {
            match view.debugger.find(&pattern) {
                Ok(addresses) => {
                    if let Some(&first) = addresses.first() {
                        view.ask(Request::ShowMemory(first));
                    }
                    self.found = Some(addresses);
                }
                Err(error) => view.ask(Request::Complain(error.to_string())),
            }
        }
        let help = "Look for a variable: remember all of RAM as it is now";
        if ui.button("Start").on_hover_text(help).clicked() {
            self.narrow(view, "start");
        }
        ui.add_enabled_ui(view.debugger.candidates().is_some(), |ui| {
            for (title, meaning) in TESTS {
                let help = format!("Keep the bytes that have {meaning} since the last search");
                if ui.button(title).on_hover_text(help).clicked() {
                    self.narrow(view, &title.to_lowercase());
                }
            }
            if let Some(value) = entry(ui, &mut self.value, "== value", 76.0) {
                self.narrow(view, &format!("== {}", value.trim_start_matches(['=', ' '])));
            }
        });
    }

    fn narrow(&mut self, view: &mut View, test: &str) {
        self.found = None;
        view.command(format!("search {test}"));
    }

    /// Lists the addresses that are left. `selected` is marked.
    pub(super) fn results(&self, ui: &mut Ui, view: &mut View, selected: Option<u16>) {
        let candidates = view.debugger.candidates();
        let (addresses, state) = match (&self.found, candidates) {
            (Some(found), _) => (found.clone(), "found"),
            (None, Some(left)) => (left.iter().map(|it| it.address).collect(), "left"),
            (None, None) => {
                let help = "To find a variable, press Start. Play until it changes, stop, and say how it has changed. Repeat until few are left.";
                return hint(ui, help);
            }
        };
        hint(ui, format!("{} {state}", addresses.len()));
        list(ui, ScrollArea::vertical(), addresses.len(), |ui, index| {
            let address = addresses[index];
            let text = Text::of(format!("{address:04X} "), theme::BLUE)
                .then(format!("{:02X} ", view.machine().peek(address)), theme::TEXT)
                .then(view.symbols().label(address).unwrap_or_default(), theme::NAME);
            let response = line(ui, text, (selected == Some(address)).then_some(theme::SELECTED));
            if response.clicked() {
                view.ask(Request::ShowMemory(address));
            }
            response.context_menu(|ui| menus::bytes(ui, view, address..=address));
        });
    }
}
