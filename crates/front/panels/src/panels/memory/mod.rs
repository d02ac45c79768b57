//! The address space in hex, to read, search, edit and copy.

mod search;

use std::ops::RangeInclusive;

use egui::{Event, EventFilter, Id, Key, Pos2, Rect, Response, Sense, Ui, UiBuilder, vec2};
use pacboard_debugger::address_name;
use pacboard_machine::{Use, map};

use super::go_to::GoTo;
use super::menus;
use crate::scroll_bar::{self, ScrollBar};
use crate::theme::{self, ROW};
use crate::view::View;
use crate::widgets::{Text, aside, character_width, tell};
use search::Search;

const ADDRESSES: usize = u16::MAX as usize + 1;
/// The column at which the bytes start.
const MARGIN: usize = 6;
const RESULTS_WIDTH: f32 = 220.0;

pub(crate) struct Memory {
    /// The address at the top, with a fraction of a line for the wheel's sake.
    top: f32,
    /// It has been turned to the board's work RAM, which is where it opens.
    has_opened: bool,
    /// The addresses that were in view.
    seen: std::ops::Range<usize>,
    selection: Option<Selection>,
    /// The first digit of a byte that is being typed.
    digit: Option<u32>,
    go_to: GoTo,
    is_searching: bool,
    search: Search,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            top: map::WORK_RAM.start.into(),
            has_opened: false,
            seen: 0..0,
            selection: None,
            digit: None,
            go_to: GoTo::default(),
            is_searching: false,
            search: Search::default(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Selection {
    /// Where it began.
    anchor: u16,
    /// Where it has got to. Typing changes this byte.
    cursor: u16,
}

impl Selection {
    fn of(address: u16) -> Self {
        Self { anchor: address, cursor: address }
    }

    fn addresses(self) -> RangeInclusive<u16> {
        self.anchor.min(self.cursor)..=self.anchor.max(self.cursor)
    }
}

/// Where the bytes are on the screen.
struct Grid {
    corner: Pos2,
    character: f32,
    first: usize,
    columns: usize,
    rows: usize,
}

impl Grid {
    fn cell(&self, address: usize) -> Rect {
        let (row, column) = ((address - self.first) / self.columns, address % self.columns);
        let offset = vec2(((MARGIN + 3 * column) as f32 - 0.5) * self.character, row as f32 * ROW);
        Rect::from_min_size(self.corner + offset, vec2(3.0 * self.character, ROW))
    }

    fn addresses(&self) -> std::ops::Range<usize> {
        self.first..(self.first + self.columns * self.rows).min(ADDRESSES)
    }

    fn address_at(&self, pointer: Pos2) -> Option<u16> {
        self.addresses().find(|&at| self.cell(at).contains(pointer)).map(|at| at as u16)
    }
}

impl Memory {
    /// Selects a byte, and scrolls to it if it is out of view.
    pub(crate) fn reveal(&mut self, address: u16) {
        if !self.seen.contains(&address.into()) {
            self.top = address.into();
        }
        self.select(address, false);
    }

    /// Selects `address` alone, or if `stretches` as far as that.
    fn select(&mut self, address: u16, stretches: bool) {
        self.selection = Some(match self.selection {
            Some(selection) if stretches => Selection { cursor: address, ..selection },
            _ => Selection::of(address),
        });
        self.digit = None;
    }

    fn is_selected(&self, address: u16) -> bool {
        self.selection.is_some_and(|selection| selection.addresses().contains(&address))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if !std::mem::replace(&mut self.has_opened, true) && self.selection.is_none() {
            self.top = view.machine().map().work_ram.start.into();
        }
        ui.horizontal_wrapped(|ui| self.tools(ui, view));
        if !self.is_searching {
            return self.bytes(ui, view, ui.available_rect_before_wrap());
        }
        ui.horizontal_wrapped(|ui| self.search.tools(ui, view));
        let whole = ui.available_rect_before_wrap();
        let width = RESULTS_WIDTH.min(0.45 * whole.width());
        let (bytes, results) = whole.split_left_right_at_x(whole.right() - width);
        self.bytes(ui, view, bytes.with_max_x(bytes.right() - 8.0));
        let mut ui = ui.new_child(UiBuilder::new().id_salt("results").max_rect(results));
        self.search.results(&mut ui, view, self.selection.map(|selection| selection.cursor));
    }

    fn bytes(&mut self, ui: &mut Ui, view: &mut View, area: Rect) {
        let rect = area.with_max_x(area.right() - scroll_bar::WIDTH);
        let character = character_width(ui);
        let fits = |&columns: &usize| (MARGIN + 4 * columns + 1) as f32 * character <= rect.width();
        let columns = [16, 8].into_iter().find(fits).unwrap_or(4);
        let rows = (rect.height() / ROW).max(1.0) as usize;

        let id = Id::new("bytes");
        let response = ui.interact(rect, id, Sense::click_and_drag());
        if response.has_focus() {
            self.keys(ui, view, id, [columns, rows]);
        }
        let bar = ScrollBar::new(area, rows, ADDRESSES / columns);
        let top_row = bar.show(ui, self.top / columns as f32);
        self.top = top_row * columns as f32;
        let first = top_row as usize * columns;
        let grid = Grid { corner: rect.min, character, first, columns, rows };
        self.seen = grid.addresses();
        self.point(ui, view, &grid, &response);
        self.paint(ui, view, &grid, response.has_focus());
        if let Some(selection) = self.selection {
            response.context_menu(|ui| menus::bytes(ui, view, selection.addresses()));
        }
    }

    fn tools(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(address) = self.go_to.show(ui, view) {
            self.top = address.into();
            self.select(address, false);
        }
        let places = view.machine().map();
        let places = [
            ("ROM", map::ROM.start),
            ("Tiles", places.tile_codes.start),
            ("Colours", places.tile_colours.start),
            ("RAM", places.work_ram.start),
        ];
        for (name, address) in places.into_iter().filter(|_| !view.machine().is_bare_cpu()) {
            if ui.button(name).clicked() {
                self.top = address.into();
            }
        }
        let search = egui::Button::new("Search").selected(self.is_searching);
        if ui.add(search).on_hover_text("Find bytes, text or a variable").clicked() {
            self.is_searching = !self.is_searching;
        }
        aside(ui, "Type to edit");
    }

    fn point(&mut self, ui: &Ui, view: &View, grid: &Grid, response: &Response) {
        let Some(address) = response.hover_pos().and_then(|at| grid.address_at(at)) else { return };
        let (pointer, shift) = ui.input(|input| (input.pointer.clone(), input.modifiers.shift));
        if pointer.secondary_pressed() {
            if !self.is_selected(address) {
                self.select(address, false);
            }
        } else if response.is_pointer_button_down_on() && pointer.primary_down()
            || response.clicked()
        {
            self.select(address, shift || !pointer.primary_pressed());
            response.request_focus();
        } else if !response.has_focus() || self.selection != Some(Selection::of(address)) {
            tell(response, describe(view, address));
        }
    }

    fn keys(&mut self, ui: &Ui, view: &mut View, id: Id, [columns, rows]: [usize; 2]) {
        let arrows =
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        let (line, page) = (columns as i32, (columns * rows) as i32);
        for event in ui.input(|input| input.events.clone()) {
            let Some(selection @ Selection { cursor: at, .. }) = self.selection else { return };
            let (step, stretches) = match event {
                Event::Copy => {
                    menus::copy(ui, view, selection.addresses());
                    continue;
                }
                Event::Text(text) => {
                    let typed = u32::from_str_radix(&text, 16).ok();
                    let digits = std::mem::replace(&mut self.digit, typed).zip(typed);
                    let Some((high, low)) = digits else { continue };
                    view.command(format!("set [${at:04X}] = ${high:X}{low:X}"));
                    (1, false)
                }
                Event::Key { key, pressed: true, modifiers, .. } => match key {
                    Key::ArrowLeft => (-1, modifiers.shift),
                    Key::ArrowRight => (1, modifiers.shift),
                    Key::ArrowUp => (-line, modifiers.shift),
                    Key::ArrowDown => (line, modifiers.shift),
                    Key::PageUp => (-page, modifiers.shift),
                    Key::PageDown => (page, modifiers.shift),
                    Key::Backspace => (0, false),
                    _ => continue,
                },
                _ => continue,
            };
            let to = u16::try_from(i32::from(at) + step).unwrap_or(at);
            self.select(to, stretches);
            let start = i32::from(to) / line * line;
            self.top = self.top.clamp((start + line - page) as f32, start as f32);
        }
    }

    fn paint(&mut self, ui: &Ui, view: &View, grid: &Grid, has_focus: bool) {
        self.digit = self.digit.filter(|_| has_focus);
        let cursor = self.selection.filter(|_| has_focus).map(|selection| selection.cursor);
        for start in grid.addresses().step_by(grid.columns) {
            let mut text = Text::of(format!("{start:04X}"), theme::BLUE).tab(MARGIN);
            let mut letters = String::from(" ");
            for index in start..start + grid.columns {
                let (address, cell) = (index as u16, grid.cell(index));
                let byte = view.machine().peek(address);
                if self.is_selected(address) {
                    ui.painter().rect_filled(cell, 0.0, theme::SELECTED);
                }
                if cursor == Some(address) {
                    ui.painter().rect_stroke(
                        cell,
                        0.0,
                        (1.0, theme::BLUE),
                        egui::StrokeKind::Inside,
                    );
                }
                let colour = match byte {
                    _ if view.before.is_some_and(|it| it.memory[index] != byte) => theme::RED,
                    0 => theme::DIM,
                    _ => theme::TEXT,
                };
                text = match self.digit.filter(|_| cursor == Some(address)) {
                    Some(digit) => text.then(format!("{digit:X}_ "), theme::ACCENT),
                    None => text.then(format!("{byte:02X} "), colour),
                };
                letters.push(if (b' '..=b'~').contains(&byte) { byte.into() } else { '.' });
            }
            let left = egui::pos2(grid.corner.x, grid.cell(start).center().y);
            text.then(letters, theme::DIM).paint(ui, left);
        }
    }
}

fn describe(view: &View, address: u16) -> String {
    let (machine, symbols) = (view.machine(), view.symbols());
    let name = address_name(machine, symbols, address, Use::Read);
    let symbol = symbols.nearest(address).filter(|_| name == symbols.label(address));
    let byte = machine.peek(address);
    let mut text = format!("${address:04X} {}\n${byte:02X} = {byte}", name.unwrap_or_default());
    if let Some(old) =
        view.before.map(|it| it.memory[usize::from(address)]).filter(|&it| it != byte)
    {
        text += &format!(", was ${old:02X}");
    }
    if let Some(symbol) = symbol.filter(|symbol| !symbol.meaning.is_empty()) {
        text += &format!("\n{}", symbol.meaning);
    }
    if let Some(comment) = symbols.comment(address) {
        text += &format!("\n; {comment}");
    }
    text
}
