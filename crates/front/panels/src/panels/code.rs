//! What the disassembly and the source share: a gutter, a cursor, a menu and colouring.

use std::ops::RangeInclusive;

use egui::{Button, Key, Modifiers, Response, Shape, Stroke, Ui, vec2};
use pacboard_debugger::Row;
use pacboard_machine::{Region, Register};
use pacboard_symbols::{Content, SourceFile};

use super::menus;
use crate::question::Question;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Text, strip};

pub(super) const GUTTER: f32 = 30.0;

/// Those of a jump, apart from `c`, which is a register too.
const CONDITIONS: [&str; 7] = ["z", "nz", "nc", "po", "pe", "p", "m"];

/// A line of the disassembly or of the source.
pub(super) struct Line {
    pub(super) text: Text,
    /// Where its code or data is, if it has any.
    pub(super) addresses: Option<RangeInclusive<u16>>,
    /// The program has stopped before it.
    pub(super) is_next: bool,
}

/// A line that stands for no address.
pub(super) fn plain_line(ui: &mut Ui, text: Text) -> Response {
    let response = strip(ui, None);
    text.paint_on(ui, response, GUTTER)
}

/// A click in the gutter sets a breakpoint, and one elsewhere the cursor.
pub(super) fn line(ui: &mut Ui, view: &mut View, line: Line) -> Response {
    let is_selected = line.addresses.as_ref().is_some_and(|own| view.place.selects_any_of(own));
    let fill = is_selected.then_some(theme::SELECTED).or(line.is_next.then_some(theme::CURRENT));
    let response = strip(ui, fill);
    let left = response.rect.left_center();
    let response = line.text.paint_on(ui, response, GUTTER);
    if line.is_next {
        let arrow = [vec2(18.0, -4.5), vec2(26.0, 0.0), vec2(18.0, 4.5)].map(|at| left + at);
        ui.painter().add(Shape::convex_polygon(arrow.into(), theme::ACCENT, Stroke::NONE));
    }
    let Some(address) = line.addresses.map(|own| *own.start()) else { return response };

    let in_gutter = response.hover_pos().is_some_and(|pointer| pointer.x < left.x + GUTTER);
    let spot = left + vec2(9.0, 0.0);
    match view.points_at(address).map(|point| point.enabled).max() {
        Some(true) => _ = ui.painter().circle_filled(spot, 5.0, theme::RED),
        Some(false) => _ = ui.painter().circle_stroke(spot, 4.5, (1.0, theme::RED)),
        None if in_gutter => {
            ui.painter().circle_filled(spot, 5.0, theme::RED.gamma_multiply(0.4));
        }
        None => {}
    }
    if response.clicked() && in_gutter {
        view.toggle_breakpoint(address);
    } else if response.clicked() && ui.input(|input| input.modifiers.shift) {
        view.place.stretch_to(address);
        ui.request_repaint();
    } else if is_selected && (response.double_clicked() || response.triple_clicked()) {
        follow(view, &view.debugger.listing().row_at(address));
    } else if response.clicked() || response.secondary_clicked() && !is_selected {
        view.place.select(address);
        ui.request_repaint();
    }
    response.context_menu(|ui| menu(ui, view, address));
    response
}

/// Shows what a row calls, jumps to, reads or writes.
fn follow(view: &mut View, row: &Row) {
    let Some(target) = row.target else { return };
    let is_code = view.debugger.listing().row_at(target).content == Content::Code;
    let is_variable = view.machine().region(target) != Region::Rom && !is_code;
    view.ask(if is_variable { Request::ShowMemory(target) } else { Request::ShowCode(target) });
}

/// The right-click menu of the line at `address`.
pub(super) fn menu(ui: &mut Ui, view: &mut View, address: u16) {
    let listing = view.debugger.listing();
    let row = listing.row_at(address);
    if ui.button("Set or clear a breakpoint (F9)").clicked() {
        view.toggle_breakpoint(address);
    }
    if ui.button("Run to here (F4)").clicked() {
        view.command(format!("until {}", view.spell(address)));
    }
    if ui.button("Make this the next instruction").clicked() {
        view.command(format!("set %pc = ${address:04X}"));
    }
    ui.separator();
    menus::references(ui, view, address);
    if let Some(target) = row.target.filter(|&target| target != address) {
        menus::references(ui, view, target);
        if ui.button(format!("Follow to {}", view.spell(target))).clicked() {
            follow(view, &row);
        }
    }
    if ui.button("Show in Memory").clicked() {
        view.ask(Request::ShowMemory(address));
    }
    ui.separator();
    let selection =
        view.place.selection().filter(|_| view.place.selects_any_of(&addresses_of(&row)));
    let (first, last_row) = selection.unwrap_or(address..=address).into_inner();
    menus::notes(ui, view, first..=*addresses_of(&listing.row_at(last_row)).end());
    if ui.button("Assemble…").clicked() {
        let title = format!("New instruction at ${address:04X}");
        let question = Question::new(ui, title, format!("asm ${address:04X}"));
        let old = if row.content == Content::Code { row.text.as_str() } else { "" };
        view.ask(Request::Ask(question.with_answer(old)));
    }
    if ui.button("Write a routine…").clicked() {
        view.ask(Request::EditRoutine(address));
    }
}

pub(super) fn addresses_of(row: &Row) -> RangeInclusive<u16> {
    row.address..=row.address.saturating_add(row.bytes.len().saturating_sub(1) as u16)
}

/// The buttons that go to where the user was before, and to where the program is.
pub(super) fn ways_back(ui: &mut Ui, view: &mut View) {
    let button = ui.add_enabled(view.place.can_go_back(), Button::new("⏴ Previous"));
    if button.on_hover_text("Show the place that you came from (Alt+Left)").clicked()
        || ui.input_mut(|input| input.consume_key(Modifiers::ALT, Key::ArrowLeft))
    {
        view.ask(Request::ShowEarlierCode);
    }
    if ui.button("PC").on_hover_text("Show the next instruction").clicked() {
        view.place.jump_to(view.machine().pc());
        view.place.cursor = None;
        ui.request_repaint();
    }
}

pub(super) fn is_c(file: &SourceFile) -> bool {
    file.name.ends_with(".c") || file.name.ends_with(".h")
}

/// Adds a line of assembly, in colour. Only a label starts in the first column.
pub(super) fn assembly(mut text: Text, line: &str, is_source: bool) -> Text {
    let (code, comment) = line.split_at(comment_start(line));
    let mut awaits_mnemonic = true;
    for (index, piece) in pieces(code).enumerate() {
        let colour = match piece.chars().next() {
            Some('$' | '0'..='9') => theme::NUMBER,
            Some(first) if !is_in_word(first) => theme::TEXT,
            _ if is_source && index == 0 => theme::ACCENT,
            _ if std::mem::take(&mut awaits_mnemonic) => theme::BLUE,
            _ if Register::named(piece).is_some() => theme::TEXT,
            _ if CONDITIONS.iter().any(|name| name.eq_ignore_ascii_case(piece)) => theme::TEXT,
            _ => theme::NAME,
        };
        text = text.then(piece, colour);
    }
    text.then(comment, theme::GREEN)
}

/// Where the first semicolon outside quotes is, or else the end.
pub(super) fn comment_start(line: &str) -> usize {
    let mut is_quoted = false;
    let opens = |c| {
        is_quoted ^= c == '"';
        c == ';' && !is_quoted
    };
    line.find(opens).unwrap_or(line.len())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.$@".contains(c)
}

/// The words of `code`, and what lies between them.
fn pieces(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_word = is_in_word(code.chars().next()?);
        let end = code.find(|c| is_in_word(c) != is_word).unwrap_or(code.len());
        let (piece, rest) = code.split_at(end);
        code = rest;
        Some(piece)
    })
}

/// On hovering, gives the value and meaning of each symbol in `code`.
pub(super) fn explain_names(response: Response, view: &View, code: &str) {
    if !response.hovered() {
        return;
    }
    let explain = |word: &str| {
        let symbol = view.symbols().all().iter().find(|symbol| symbol.name == word)?;
        let (value, machine) = (symbol.value, view.machine());
        let mut text = format!("{word} = ${value:04X}");
        if machine.region(value).is_ram() {
            let (byte, pair) = (machine.peek(value), machine.peek_word(value));
            text += &format!(", which holds ${byte:02X} (word ${pair:04X})");
        }
        Some(format!("{text}\n{}", symbol.meaning).trim_end().to_owned())
    };
    let lines: Vec<_> = pieces(&code[..comment_start(code)]).filter_map(explain).collect();
    if !lines.is_empty() {
        response.on_hover_text_at_pointer(egui::RichText::new(lines.join("\n")).monospace());
    }
}
