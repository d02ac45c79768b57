//! The program's source, where its symbols say which line made which instruction.

use std::borrow::Cow;

use egui::{ComboBox, ScrollArea, Ui};
use pacboard_symbols::SourceFile;
use pacboard_view::wrap;

use super::{c_hover, code};
use crate::scroll_bar;
use crate::theme::{self, ROW};
use crate::view::View;
use crate::widgets::{Text, aside, character_width, hint, tell};

/// No more of a line than this is shown.
const COLUMN_LIMIT: usize = 300;
/// The columns that a line's number takes.
const NUMBER_COLUMNS: usize = 5;
/// The rest of a comment that is too long for its line starts so.
const MORE_COMMENT: &str = "  ";
/// A comment is not wrapped to fewer columns than this.
const FEWEST_COLUMNS: usize = 20;

#[derive(Default)]
pub(crate) struct Source {
    file: usize,
    reveals_seen: u64,
    /// The lines that were in view.
    seen: std::ops::Range<usize>,
    /// The line that was last asked for.
    line: usize,
    /// The columns and rows that there was room for.
    size: (usize, usize),
}

impl Source {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let sources = view.symbols().sources();
        let files = sources.files();
        if files.is_empty() {
            return hint(
                ui,
                "No source lines are known. Put the assembler's listing or debug file beside the program.",
            );
        }
        self.file = self.file.min(files.len() - 1);
        let mut wanted = self.follow(view);
        ui.horizontal_wrapped(|ui| {
            let before = self.file;
            ComboBox::from_id_salt("file").width(184.0).height(400.0).show_index(
                ui,
                &mut self.file,
                files.len(),
                |index| &files[index].name,
            );
            if self.file != before {
                wanted = Some(1);
                ui.request_repaint();
            }
            code::ways_back(ui, view);
            let help = "Run to the next line of source, into calls too. F10 goes over them";
            if ui.button("Next line").on_hover_text(help).clicked() {
                view.command("statement");
            }
            match view.stopped_at().filter(|&pc| sources.around(pc).is_none()) {
                Some(pc) => aside(ui, format!("${pc:04X} has no source: see the disassembly")),
                None => aside(ui, "Click in the margin to set a breakpoint"),
            }
        });
        let file = &files[self.file];
        if file.lines.is_empty() {
            return hint(ui, format!("{} is not beside the symbol file. Put it there.", file.name));
        }

        let character = character_width(ui);
        let room = (ui.available_width() - code::GUTTER - scroll_bar::WIDTH) / character;
        let room = (room as usize).saturating_sub(NUMBER_COLUMNS + 1).max(FEWEST_COLUMNS);
        let rows = rows(file, room);
        // The rows move when the panel's size changes, so the line that matters is shown again.
        let size = (room, (ui.available_height() / ROW) as usize);
        let is_resized = std::mem::replace(&mut self.size, size) != size;
        self.line = wanted.unwrap_or(self.line);
        let mut area = ScrollArea::both().auto_shrink(false).min_scrolled_height(ROW);
        if wanted.is_some() || is_resized {
            let row = rows.partition_point(|row| row.number < self.line);
            let offset = row as f32 * ROW - ui.available_height() / 3.0;
            area = area.vertical_scroll_offset((offset / ROW).floor().max(0.0) * ROW);
        }
        let columns = rows.iter().map(|row| row.text.len()).max().unwrap_or(0).min(COLUMN_LIMIT);
        let width = code::GUTTER + (NUMBER_COLUMNS + columns) as f32 * character;
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, rows.len(), |ui, shown| {
            ui.set_width(width.max(ui.available_width()));
            let shown = &rows[shown];
            let number = |row: Option<&Row>| row.map_or(0, |row| row.number);
            self.seen = number(shown.first())..number(shown.last());
            shown.iter().for_each(|row| show_row(ui, view, file, row));
        });
    }

    /// Turns to the file of a newly wanted address, and returns its line if that is out of view.
    fn follow(&mut self, view: &View) -> Option<usize> {
        let sources = view.symbols().sources();
        let (file, line) = sources.around(view.place.newly_wanted(&mut self.reveals_seen)?)?;
        let index = sources.files().iter().position(|own| own.name == file.name)?;
        let is_in_view = self.seen.start < line && line + 2 < self.seen.end;
        self.line = line;
        (std::mem::replace(&mut self.file, index) != index || !is_in_view).then_some(line)
    }
}

/// A line of source, or as much of it as fits.
struct Row<'a> {
    number: usize,
    text: Cow<'a, str>,
    /// It is only the rest of a comment.
    is_more: bool,
}

/// The file's lines, with comments wrapped to `columns`. Code is left whole.
fn rows(file: &SourceFile, columns: usize) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(&file.lines) {
        let (code, comment) = line.split_at(comment_start(file, line));
        if line.len() <= columns || comment.is_empty() {
            rows.push(Row { number, text: line.into(), is_more: false });
            continue;
        }
        let code =
            if code.trim().is_empty() { String::new() } else { format!("{} ", code.trim_end()) };
        let room = columns.saturating_sub(code.len());
        let start = wrap(comment, room).next().filter(|_| room >= FEWEST_COLUMNS / 2).unwrap_or("");
        rows.push(Row { number, text: (code + start).into(), is_more: false });
        let rest = wrap(&comment[start.len()..], columns - MORE_COMMENT.len());
        rows.extend(rest.filter(|text| !text.is_empty()).map(|text| Row {
            number,
            text: text.into(),
            is_more: true,
        }));
    }
    rows
}

fn comment_start(file: &SourceFile, line: &str) -> usize {
    match code::is_c(file) {
        true => {
            [line.find("//"), line.find("/*")].into_iter().flatten().min().unwrap_or(line.len())
        }
        false => code::comment_start(line),
    }
}

fn show_row(ui: &mut Ui, view: &mut View, file: &SourceFile, row: &Row) {
    if row.is_more {
        let indent = Text::default().tab(NUMBER_COLUMNS).then(MORE_COMMENT, theme::TEXT);
        code::plain_line(ui, indent.then(&row.text, theme::GREEN));
        return;
    }
    let number = row.number;
    let sources = view.symbols().sources();
    let is_here = |(own, line): (&SourceFile, usize)| line == number && own.name == file.name;
    let is_next = view.stopped_at().and_then(|pc| sources.around(pc)).is_some_and(is_here);
    // A label shares its address with the instruction below, which is the one to mark.
    let address = file.addresses.get(&number).copied();
    let address = address.filter(|&address| sources.starting_at(address).is_some_and(is_here));
    let addresses = address.map(|address| address..=address);

    let line: String = row.text.chars().take(COLUMN_LIMIT).collect();
    let text = Text::of(format!("{number:4} "), theme::DIM);
    if !code::is_c(file) {
        let text = code::assembly(text, &line, true);
        let response = code::line(ui, view, code::Line { text, addresses, is_next });
        return code::explain_names(response, view, &line);
    }
    let (code, comment) = line.split_at(comment_start(file, &line));
    let text = text.then(code, theme::TEXT).then(comment, theme::GREEN);
    let response = code::line(ui, view, code::Line { text, addresses, is_next });
    let value = response.hover_pos().and_then(|pointer| {
        let column = (pointer.x - response.rect.left() - code::GUTTER) / character_width(ui);
        let (at, _) = code.char_indices().nth((column as usize).checked_sub(NUMBER_COLUMNS)?)?;
        c_hover::describe(view, file, number, at)
    });
    match value {
        Some(value) => tell(&response, value),
        None => code::explain_names(response, view, code),
    }
}
