//! What the disassembly and the source share: a gutter, a cursor and colouring.

use egui::{Response, Shape, Stroke, Ui, vec2};
use pacboard_machine::Register;
use pacboard_symbols::SourceFile;

use crate::theme;
use crate::view::View;
use crate::widgets::{Text, strip};

pub(super) const GUTTER: f32 = 30.0;

/// Those of a jump, apart from `c`, which is a register too.
const CONDITIONS: [&str; 7] = ["z", "nz", "nc", "po", "pe", "p", "m"];

/// A line of code. Clicking its gutter sets a breakpoint at `address`, and elsewhere the cursor.
pub(super) fn line(
    ui: &mut Ui,
    view: &mut View,
    address: Option<u16>,
    is_next: bool,
    text: Text,
) -> Response {
    let is_cursor = address.is_some() && address == view.place.cursor;
    let response =
        strip(ui, is_cursor.then_some(theme::SELECTED).or(is_next.then_some(theme::CURRENT)));
    let left = response.rect.left_center();
    let response = text.paint_on(ui, response, GUTTER);
    if is_next {
        let arrow = [vec2(18.0, -4.5), vec2(26.0, 0.0), vec2(18.0, 4.5)].map(|at| left + at);
        ui.painter().add(Shape::convex_polygon(arrow.into(), theme::ACCENT, Stroke::NONE));
    }
    let Some(address) = address else { return response };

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
    } else if response.clicked() || response.secondary_clicked() {
        view.place.cursor = Some(address);
        ui.request_repaint();
    }
    response.context_menu(|ui| menu(ui, view, address));
    response
}

fn menu(ui: &mut Ui, view: &mut View, address: u16) {
    if ui.button("Set or clear a breakpoint (F9)").clicked() {
        view.toggle_breakpoint(address);
    }
    if ui.button("Run to here (F4)").clicked() {
        view.command(format!("until {}", view.spell(address)));
    }
    if ui.button("Make this the next instruction").clicked() {
        view.command(format!("set %pc = ${address:04X}"));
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
