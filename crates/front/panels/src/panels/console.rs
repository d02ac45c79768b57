//! The command line, and all that has been said.

use std::collections::VecDeque;

use egui::{Color32, Id, Key, Label, RichText, ScrollArea, TextEdit, Ui, vec2};
use pacboard_debugger::complete;
use pacboard_view::wrap;

use crate::theme::{self, MONO, ROW};
use crate::view::View;
use crate::widgets::{character_width, list, select, take_key};

const LINES_KEPT: usize = 2000;
const LINE_LIMIT: usize = 4096;
const CHOICES_SHOWN: usize = 60;

struct Said {
    text: String,
    colour: Color32,
}

#[derive(Default)]
pub(crate) struct Console {
    lines: VecDeque<Said>,
    typed: String,
    history: Vec<String>,
    /// How many commands back the arrow keys have gone.
    steps_back: usize,
    /// What had been typed before they went back.
    draft: String,
    wants_end: bool,
}

impl Console {
    pub(crate) fn add(&mut self, text: &str, colour: Color32) {
        for line in text.trim_end_matches('\n').split('\n') {
            let line: String = line.chars().take(LINE_LIMIT).collect();
            self.lines.push_back(Said { text: pacboard_files::printable(&line), colour });
        }
        self.lines.drain(..self.lines.len().saturating_sub(LINES_KEPT));
    }

    pub(crate) fn scroll_to_end(&mut self) {
        self.wants_end = true;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let height = ((ui.available_height() - 26.0) / ROW).floor().max(1.0) * ROW;
        let (output, prompt) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 20.0);
        let output = output.with_max_y(output.top() + height);
        ui.scope_builder(egui::UiBuilder::new().max_rect(prompt), |ui| self.prompt(ui, view));
        ui.scope_builder(egui::UiBuilder::new().max_rect(output), |ui| self.output(ui));
    }

    fn output(&mut self, ui: &mut Ui) {
        let columns = ((ui.available_width() - 14.0) / character_width(ui)).max(8.0) as usize;
        let rows: Vec<_> = self
            .lines
            .iter()
            .flat_map(|said| wrap(&said.text, columns).map(|row| (row, said.colour)))
            .collect();
        let mut area = ScrollArea::vertical().stick_to_bottom(true);
        if std::mem::take(&mut self.wants_end) {
            let end = rows.len() as f32 * ROW - ui.available_height();
            area = area.vertical_scroll_offset(end.max(0.0));
        }
        ui.visuals_mut().clip_rect_margin = 0.0;
        list(ui, area, rows.len(), |ui, index| {
            let (row, colour) = rows[index];
            let text = RichText::new(row).font(MONO).color(colour);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
                ui.set_height(ROW);
                ui.add(Label::new(text).extend().selectable(true));
            });
        });
    }

    fn prompt(&mut self, ui: &mut Ui, view: &mut View) {
        let id = Id::new("prompt");
        // Typing comes here unless it is wanted somewhere else.
        if ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(id));
            ui.request_repaint();
        }
        let hint = RichText::new("Type a command, or help. Tab completes").font(MONO);
        let edit = TextEdit::singleline(&mut self.typed).id(id).font(MONO).hint_text(hint);
        let edit = edit.char_limit(LINE_LIMIT).return_key(None).lock_focus(true);
        if !ui.add(edit.desired_width(f32::INFINITY)).has_focus() {
            return;
        }
        let keys = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown];
        match keys.into_iter().find(|&key| take_key(ui, key)) {
            Some(Key::Enter) => self.enter(view),
            Some(Key::Tab) => self.complete(view),
            Some(Key::ArrowUp) => self.recall(self.steps_back + 1),
            Some(_) => self.recall(self.steps_back.saturating_sub(1)),
            None => return,
        }
        let end = self.typed.chars().count();
        select(ui.ctx(), id, end..end);
        ui.request_repaint();
    }

    fn enter(&mut self, view: &mut View) {
        let line = std::mem::take(&mut self.typed).trim().to_owned();
        self.steps_back = 0;
        if !line.is_empty() {
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line.clone());
            view.command(line);
        }
    }

    fn recall(&mut self, back: usize) {
        if self.steps_back == 0 {
            self.draft = self.typed.clone();
        }
        self.steps_back = back.min(self.history.len());
        let earlier = self.history.get(self.history.len() - self.steps_back);
        self.typed = earlier.unwrap_or(&self.draft).clone();
    }

    /// Types as much as all the choices share, and lists them if there are several.
    fn complete(&mut self, view: &View) {
        let (start, choices) = complete(&self.typed, view.symbols());
        let Some(first) = choices.first() else { return };
        let mut shared = first.clone();
        while !choices.iter().all(|choice| choice.starts_with(&shared)) {
            shared.pop();
        }
        if choices.len() > 1 {
            let more = if choices.len() > CHOICES_SHOWN { "  ..." } else { "" };
            let shown = choices[..choices.len().min(CHOICES_SHOWN)].join("  ");
            self.add(&(shown + more), theme::DIM);
            self.scroll_to_end();
        } else if start == 0 {
            shared.push(' ');
        }
        if start + shared.len() >= self.typed.len() {
            self.typed.replace_range(start.., &shared);
        }
    }
}
