//! The address space in hex, to read, edit and copy.

use std::ops::RangeInclusive;

use egui::{Event, EventFilter, Id, Key, Pos2, Rect, Response, Sense, Ui, vec2};
use pacboard_debugger::address_name;
use pacboard_machine::{Use, map};

use crate::theme::{self, ROW};
use crate::view::View;
use crate::widgets::{GoTo, Text, aside, character_width, tell};

/// The column at which the bytes start.
const MARGIN: usize = 6;
const PLACES: [(&str, u16); 4] = [
    ("ROM", map::ROM.start),
    ("Tiles", map::TILE_CODES.start),
    ("Colours", map::TILE_COLOURS.start),
    ("RAM", map::WORK_RAM.start),
];

pub(crate) struct Memory {
    /// The address at the top, with a fraction of a line for the wheel's sake.
    top: f32,
    /// Where the selection began, and where it has got to.
    selection: Option<(u16, u16)>,
    /// The first digit of a byte that is being typed.
    digit: Option<u32>,
    go_to: GoTo,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            top: map::WORK_RAM.start.into(),
            selection: None,
            digit: None,
            go_to: GoTo::default(),
        }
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
        self.first..(self.first + self.columns * self.rows).min(0x10000)
    }

    fn address_at(&self, pointer: Pos2) -> Option<u16> {
        self.addresses().find(|&at| self.cell(at).contains(pointer)).map(|at| at as u16)
    }
}

impl Memory {
    pub(crate) fn reveal(&mut self, address: u16) {
        self.top = f32::from(address & !0xF);
        (self.selection, self.digit) = (Some((address, address)), None);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let id = Id::new("bytes");
        ui.horizontal_wrapped(|ui| self.tools(ui, view));
        let (rect, character) = (ui.available_rect_before_wrap(), character_width(ui));
        let fits = |&columns: &usize| (MARGIN + 4 * columns + 1) as f32 * character <= rect.width();
        let columns = [16, 8].into_iter().find(fits).unwrap_or(4);
        let rows = (rect.height() / ROW).max(1.0) as usize;

        let response = ui.interact(rect, id, Sense::click_and_drag());
        if response.hovered() {
            self.top -= ui.input(|input| input.smooth_scroll_delta.y) / ROW * columns as f32;
        }
        if response.has_focus() {
            self.keys(ui, view, id, [columns, rows]);
        }
        self.top = self.top.clamp(0.0, 0x10000_usize.saturating_sub(columns * rows) as f32);
        let first = self.top as usize / columns * columns;
        let grid = Grid { corner: rect.min, character, first, columns, rows };
        self.point(ui, view, &grid, &response);
        self.paint(ui, view, &grid, response.has_focus());
    }

    fn tools(&mut self, ui: &mut Ui, view: &mut View) {
        if let Some(address) = self.go_to.show(ui, view) {
            self.reveal(address);
        }
        for (name, address) in PLACES.into_iter().filter(|_| !view.machine().is_bare_cpu()) {
            if ui.button(name).clicked() {
                self.top = address.into();
            }
        }
        let copy = ui.add_enabled(self.selection.is_some(), egui::Button::new("Copy"));
        if copy.on_hover_text("Copy the selected bytes (Ctrl+C)").clicked() {
            self.copy(ui, view);
        }
        aside(ui, "Type to edit");
    }

    fn selected(&self) -> Option<RangeInclusive<u16>> {
        self.selection.map(|(from, to)| from.min(to)..=from.max(to))
    }

    fn copy(&self, ui: &Ui, view: &View) {
        let addresses = self.selected().into_iter().flatten();
        let bytes: Vec<_> =
            addresses.map(|at| format!("{:02X}", view.machine().peek(at))).collect();
        ui.copy_text(bytes.join(" "));
    }

    fn point(&mut self, ui: &Ui, view: &View, grid: &Grid, response: &Response) {
        let Some(address) = response.hover_pos().and_then(|at| grid.address_at(at)) else { return };
        if response.is_pointer_button_down_on() || response.clicked() {
            let starts = ui.input(|input| input.pointer.any_pressed() && !input.modifiers.shift);
            let from = self.selection.filter(|_| !starts).map_or(address, |(from, _)| from);
            (self.selection, self.digit) = (Some((from, address)), None);
            response.request_focus();
        } else if !response.has_focus() || self.selection != Some((address, address)) {
            tell(response, describe(view, address));
        }
    }

    fn keys(&mut self, ui: &Ui, view: &mut View, id: Id, [columns, rows]: [usize; 2]) {
        let arrows =
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        let (line, page) = (columns as i32, (columns * rows) as i32);
        for event in ui.input(|input| input.events.clone()) {
            let Some((from, at)) = self.selection else { return };
            let (step, extends) = match event {
                Event::Copy => {
                    self.copy(ui, view);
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
            (self.selection, self.digit) = (Some((if extends { from } else { to }, to)), None);
            let start = i32::from(to) / line * line;
            self.top = self.top.clamp((start + line - page) as f32, start as f32);
        }
    }

    fn paint(&mut self, ui: &Ui, view: &View, grid: &Grid, has_focus: bool) {
        self.digit = self.digit.filter(|_| has_focus);
        let cursor = self.selection.filter(|_| has_focus).map(|(_, to)| to);
        for start in grid.addresses().step_by(grid.columns) {
            let (mut text, mut letters) =
                (Text::of(format!("{start:04X}"), theme::BLUE).tab(MARGIN), String::from(" "));
            for index in start..start + grid.columns {
                let (address, cell) = (index as u16, grid.cell(index));
                let byte = view.machine().peek(address);
                if self.selected().is_some_and(|selected| selected.contains(&address)) {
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
                letters.push(if (32..127).contains(&byte) { byte.into() } else { '.' });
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
    text
}
