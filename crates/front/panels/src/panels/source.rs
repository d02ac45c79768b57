//! The program's source, where its symbols say which line made which instruction.

use egui::{ComboBox, ScrollArea, Ui};
use pacboard_symbols::SourceFile;

use super::{c_hover, code};
use crate::theme::{self, ROW};
use crate::view::View;
use crate::widgets::{Text, aside, character_width, hint, tell};

/// No more of a line than this is shown.
const COLUMN_LIMIT: usize = 300;
/// The columns that a line's number takes.
const NUMBER_COLUMNS: usize = 5;

#[derive(Default)]
pub(crate) struct Source {
    file: usize,
    reveals_seen: u64,
    /// The lines that were in view.
    seen: std::ops::Range<usize>,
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

        let mut area = ScrollArea::both().auto_shrink(false);
        if let Some(line) = wanted {
            let offset = line as f32 * ROW - ui.available_height() / 3.0;
            area = area.vertical_scroll_offset((offset / ROW).floor().max(0.0) * ROW);
        }
        let columns = file.lines.iter().map(String::len).max().unwrap_or(0).min(COLUMN_LIMIT);
        let width = code::GUTTER + (NUMBER_COLUMNS + columns) as f32 * character_width(ui);
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, file.lines.len(), |ui, lines| {
            ui.set_width(width.max(ui.available_width()));
            self.seen = lines.clone();
            lines.for_each(|index| show_line(ui, view, file, index + 1));
        });
    }

    /// Turns to the file of a newly wanted address, and returns its line if that is out of view.
    fn follow(&mut self, view: &View) -> Option<usize> {
        let sources = view.symbols().sources();
        let (file, line) = sources.around(view.place.newly_wanted(&mut self.reveals_seen)?)?;
        let index = sources.files().iter().position(|own| own.name == file.name)?;
        let is_in_view = self.seen.start + 1 < line && line + 3 < self.seen.end;
        (std::mem::replace(&mut self.file, index) != index || !is_in_view).then_some(line)
    }
}

fn show_line(ui: &mut Ui, view: &mut View, file: &SourceFile, number: usize) {
    let sources = view.symbols().sources();
    let is_here = |(own, line): (&SourceFile, usize)| line == number && own.name == file.name;
    let is_next = view.stopped_at().and_then(|pc| sources.around(pc)).is_some_and(is_here);
    // A label shares its address with the instruction below, which is the one to mark.
    let address = file.addresses.get(&number).copied();
    let address = address.filter(|&address| sources.starting_at(address).is_some_and(is_here));
    let addresses = address.map(|address| address..=address);

    let line: String = file.lines[number - 1].chars().take(COLUMN_LIMIT).collect();
    let text = Text::of(format!("{number:4} "), theme::DIM);
    if !code::is_c(file) {
        let text = code::assembly(text, &line, true);
        let response = code::line(ui, view, code::Line { text, addresses, is_next });
        return code::explain_names(response, view, &line);
    }
    let comment = [line.find("//"), line.find("/*")].into_iter().flatten().min();
    let (code, comment) = line.split_at(comment.unwrap_or(line.len()));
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
