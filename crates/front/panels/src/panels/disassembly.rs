//! The program as code and data, with its labels, comments and costs.

use egui::{Ui, UiBuilder};
use pacboard_debugger::{Listing, Patch, Row};
use pacboard_symbols::Content;

use super::code;
use super::go_to::GoTo;
use crate::scroll_bar::{self, ScrollBar};
use crate::theme::{self, ROW};
use crate::view::{Request, View};
use crate::widgets::{Text, aside};

// The columns at which the parts of a line start.
const TEXT_COLUMN: usize = 19;
const COST_COLUMN: usize = 49;
const COMMENT_COLUMN: usize = 55;
/// The bytes that fit before the text. A longer row is data, whose text says the same.
const BYTES_SHOWN: usize = 4;

#[derive(Default)]
pub(crate) struct Disassembly {
    /// The first row shown. It is kept as an address, as the rows change when code is discovered.
    top: u16,
    /// How far the wheel has moved from there towards the next row.
    top_fraction: f32,
    reveals_seen: u64,
    go_to: GoTo,
}

impl Disassembly {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        ui.horizontal_wrapped(|ui| self.tools(ui, view));
        ui.spacing_mut().item_spacing.y = 0.0;
        let heading = Text::of("Addr  Bytes", theme::DIM).tab(TEXT_COLUMN);
        let heading = heading.then("Instruction", theme::DIM).tab(COST_COLUMN);
        code::plain_line(ui, heading.then("T-states", theme::DIM));

        let area = ui.available_rect_before_wrap();
        let height = (area.height() / ROW).max(1.0) as usize;
        let listing = view.debugger.listing();
        self.follow(view, &listing, height);
        self.scroll(ui, view, &listing, ScrollBar::new(area, height / 2, listing.row_count()));

        let area = area.with_max_x(area.right() - scroll_bar::WIDTH);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(area));
        ui.shrink_clip_rect(area);
        let rows = self.rows(&listing, height);
        let next = view.stopped_at().map(|pc| listing.row(listing.index_of(pc)).address);
        let patches = view.debugger.patches();
        for row in &rows {
            show_label(&mut ui, view, row);
            let line = code::Line {
                text: describe(view, row, &patches),
                addresses: Some(code::addresses_of(row)),
                is_next: next == Some(row.address),
            };
            let response = code::line(&mut ui, view, line);
            code::explain_names(response, view, &row.text);
        }
    }

    fn tools(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(address) = self.go_to.show(ui, view) {
            view.ask(Request::ShowCode(address));
        }
        code::ways_back(ui, view);
        let help = match view.is_surveying {
            true => "Going through history, to tell code from data",
            false => "Double-click to follow. Right-click for more",
        };
        aside(ui, help);
    }

    /// The rows that, with their labels, fill `height` lines.
    fn rows(&self, listing: &Listing, height: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut lines = 0;
        for index in listing.index_of(self.top)..listing.row_count() {
            if lines >= height {
                break;
            }
            let row = listing.row(index);
            lines += 1 + usize::from(row.label.is_some());
            rows.push(row);
        }
        rows
    }

    fn scroll(&mut self, ui: &Ui, view: &View, listing: &Listing, bar: ScrollBar) {
        let before = listing.index_of(self.top);
        let top = bar.show(ui, before as f32 + self.top_fraction);
        self.top_fraction = top.fract();
        if top as usize != before {
            self.top = listing.row(top as usize).address;
        }
        for address in view.debugger.points().iter().filter_map(|point| point.address()) {
            bar.mark(ui, listing.index_of(address), theme::RED);
        }
        if let Some(pc) = view.stopped_at() {
            bar.mark(ui, listing.index_of(pc), theme::ACCENT);
        }
    }

    /// Scrolls only if it must, so that stepping does not make the listing jump about.
    fn follow(&mut self, view: &View, listing: &Listing, height: usize) {
        let Some(address) = view.place.newly_wanted(&mut self.reveals_seen) else { return };
        let index = listing.index_of(address);
        let first = listing.index_of(self.top);
        let rows_well_in_view = self.rows(listing, height.saturating_sub(3)).len();
        if !(first..first + rows_well_in_view).contains(&index) {
            self.top = listing.row(index.saturating_sub(height / 4)).address;
            self.top_fraction = 0.0;
        }
    }
}

fn show_label(ui: &mut Ui, view: &mut View, row: &Row) {
    let Some(label) = &row.label else { return };
    let mut text = Text::of(format!("{label}:"), theme::ACCENT);
    if let Some(symbol) = view.symbols().at(row.address).filter(|it| !it.meaning.is_empty()) {
        text = text.tab(TEXT_COLUMN).then(format!("; {}", symbol.meaning), theme::GREEN);
    }
    let response = code::plain_line(ui, text);
    response.context_menu(|ui| code::menu(ui, view, row.address));
    code::explain_names(response, view, label);
}

fn describe(view: &View, row: &Row, patches: &[Patch]) -> Text {
    let mut text = Text::of(format!("{:04X}  ", row.address), theme::TEXT);
    for (address, byte) in code::addresses_of(row).zip(&row.bytes).take(BYTES_SHOWN) {
        let is_patched = view
            .machine()
            .rom_byte(address)
            .is_some_and(|place| patches.iter().any(|it| it.contains(place)));
        text = text.then(format!("{byte:02X} "), if is_patched { theme::RED } else { theme::DIM });
    }
    text = text.tab(TEXT_COLUMN);
    text = match row.content {
        Content::Code => {
            code::assembly(text, &row.text, false).tab(COST_COLUMN).then(&row.cost, theme::DIM)
        }
        _ => text.then(&row.text, theme::DATA),
    };
    text = text.tab(COMMENT_COLUMN);
    match &row.comment {
        Some(comment) => text.then(format!("; {comment}"), theme::GREEN),
        None => text.then(source_comment(view, row.address), theme::GREEN),
    }
}

/// The comment that an instruction has in its assembly source.
fn source_comment<'a>(view: &View<'a>, address: u16) -> &'a str {
    let place = view.symbols().sources().starting_at(address);
    let place = place.filter(|(file, _)| !code::is_c(file));
    let line = place.and_then(|(file, number)| file.lines.get(number.checked_sub(1)?));
    line.map_or("", |line| &line[code::comment_start(line)..])
}
