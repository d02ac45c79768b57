//! Instructions, with their labels and costs.

use egui::Ui;
use pacboard_debugger::{Row, listing_before, row};

use super::code;
use crate::theme::{self, ROW};
use crate::view::{Request, View};
use crate::widgets::{GoTo, Text, aside};

#[derive(Default)]
pub(crate) struct Disassembly {
    /// The first instruction shown. Instructions vary in length, so there is no scroll bar.
    top: u16,
    reveals_seen: u64,
    /// Movement of the wheel that has not yet made a whole line.
    wheel: f32,
    go_to: GoTo,
}

impl Disassembly {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        ui.horizontal_wrapped(|ui| {
            if let Some(address) = self.go_to.show(ui, view) {
                view.ask(Request::ShowCode(address));
            }
            if ui.button("PC").on_hover_text("Show the next instruction").clicked() {
                view.place.reveal(view.machine().pc());
            }
            aside(ui, "Click in the margin to set a breakpoint");
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let (code_at, cost_at) = (19, 49);
        let heading = Text::of("Addr  Bytes", theme::DIM).tab(code_at);
        let heading = heading.then("Instruction", theme::DIM).tab(cost_at);
        code::line(ui, view, None, false, heading.then("T-states", theme::DIM));

        let height = (ui.available_height() / ROW).max(1.0) as usize;
        self.scroll(ui, view);
        self.follow(view, height);
        for row in self.rows(view, height) {
            if let Some(symbol) = view.symbols().at(row.address) {
                let mut label = Text::of(format!("{}:", symbol.name), theme::ACCENT);
                if !symbol.meaning.is_empty() {
                    label = label.tab(code_at).then(format!("; {}", symbol.meaning), theme::GREEN);
                }
                code::explain_names(code::line(ui, view, None, false, label), view, &symbol.name);
            }
            let bytes: String = row.bytes.iter().map(|byte| format!("{byte:02X} ")).collect();
            let text = Text::of(format!("{:04X}  ", row.address), theme::TEXT);
            let text = code::assembly(text.then(bytes, theme::DIM).tab(code_at), &row.text, false);
            let text = text.tab(cost_at).then(&row.cost, theme::DIM);
            let text = text.tab(cost_at + 6).then(comment(view, row.address), theme::GREEN);
            let is_next = view.stopped_at() == Some(row.address);
            let response = code::line(ui, view, Some(row.address), is_next, text);
            code::explain_names(response, view, &row.text);
        }
    }

    /// The instructions that, with their labels, fill `height` lines.
    fn rows(&self, view: &View, height: usize) -> Vec<Row> {
        let (machine, symbols) = (view.machine(), view.symbols());
        let (mut rows, mut address, mut lines) = (Vec::new(), self.top, 0);
        while lines < height {
            let row = row(machine, symbols, address);
            lines += 1 + usize::from(symbols.at(address).is_some());
            // Data decodes out of step, so start afresh wherever code is known to start.
            let is_start = |&at: &u16| {
                at == machine.pc()
                    || at == view.place.wanted
                    || symbols.sources().starting_at(at).is_some()
            };
            let mut inside = (1..row.bytes.len() as u16).map(|at| address.wrapping_add(at));
            address = inside.find(is_start).unwrap_or(row.next());
            rows.push(row);
        }
        rows
    }

    fn scroll(&mut self, ui: &Ui, view: &View) {
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.wheel += ui.input(|input| input.smooth_scroll_delta.y) / ROW;
        }
        let (machine, lines) = (view.machine(), self.wheel as i32);
        self.wheel = self.wheel.fract();
        for _ in 0..lines.abs() {
            self.top = match (lines > 0, listing_before(machine, self.top, 1)) {
                (true, before) => before.min(self.top.saturating_sub(1)),
                (false, _) => row(machine, view.symbols(), self.top).next().max(self.top),
            };
        }
    }

    /// Scrolls only if it must, so that stepping does not make the listing jump about.
    fn follow(&mut self, view: &View, height: usize) {
        let Some(address) = view.place.newly_wanted(&mut self.reveals_seen) else { return };
        let is_in_view = |this: &Self| {
            this.rows(view, height.saturating_sub(3)).iter().any(|row| row.address == address)
        };
        if !is_in_view(self) {
            self.top = listing_before(view.machine(), address, height / 4);
        }
    }
}

/// The comment that an instruction has in its assembly source.
fn comment<'a>(view: &View<'a>, address: u16) -> &'a str {
    let place = view.symbols().sources().starting_at(address);
    let place = place.filter(|(file, _)| !code::is_c(file));
    let line = place.and_then(|(file, number)| file.lines.get(number.checked_sub(1)?));
    line.map_or("", |line| &line[code::comment_start(line)..])
}
