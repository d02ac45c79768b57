//! The command line, and all that has been said.

use std::collections::VecDeque;

use egui::{Color32, Id, Key, Label, RichText, ScrollArea, TextEdit, Ui, vec2};
use pacboard_debugger::complete;
use pacboard_symbols::Symbols;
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
    /// The offset that showed the newest line when it was last drawn.
    followed_end: Option<f32>,
    /// The user has scrolled away from that.
    is_scrolled_back: bool,
    /// What has been said, if the host has the command line and has yet to read that out.
    unread: Option<String>,
}

impl Console {
    pub(crate) fn add(&mut self, text: &str, colour: Color32) {
        for line in text.trim_end_matches('\n').split('\n') {
            let line: String = line.chars().take(LINE_LIMIT).collect();
            let text = pacboard_files::printable(&line);
            self.unread.iter_mut().for_each(|unread| *unread += &format!("{text}\n"));
            self.lines.push_back(Said { text, colour });
        }
        self.lines.drain(..self.lines.len().saturating_sub(LINES_KEPT));
    }

    /// Shows a command. The user knows what it is, so it is not to be read out.
    pub(crate) fn echo(&mut self, line: &str) {
        let unread = self.unread.take();
        self.add(&format!("> {line}"), theme::BLUE);
        self.unread = unread;
        self.scroll_to_end();
    }

    fn scroll_to_end(&mut self) {
        self.wants_end = true;
    }

    pub(crate) fn lose_prompt(&mut self) {
        self.unread = Some(String::new());
    }

    pub(crate) fn take_unread(&mut self) -> String {
        self.unread.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// A key in the host's command line. Returns its new text, and any command that was entered.
    pub(crate) fn press_elsewhere(
        &mut self,
        typed: String,
        key: Key,
        symbols: &Symbols,
    ) -> (String, Option<String>) {
        self.typed = typed;
        let entered = self.press(key, symbols);
        (self.typed.clone(), entered)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if self.unread.is_some() {
            return self.output(ui);
        }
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
        let mut area = ScrollArea::vertical();
        let end = (rows.len() as f32 * ROW - ui.available_height()).max(0.0);
        let has_end_moved = self.followed_end.is_none_or(|followed| followed != end);
        if std::mem::take(&mut self.wants_end) || has_end_moved && !self.is_scrolled_back {
            area = area.vertical_scroll_offset(end);
        }
        ui.visuals_mut().clip_rect_margin = 0.0;
        let offset = list(ui, area, rows.len(), |ui, index| {
            let (row, colour) = rows[index];
            let text = RichText::new(row).font(MONO).color(colour);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
                ui.set_height(ROW);
                ui.add(Label::new(text).extend().selectable(true));
            });
        });
        self.followed_end = Some(end);
        self.is_scrolled_back = offset < end - ROW / 2.0;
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
        let Some(key) = keys.into_iter().find(|&key| take_key(ui, key)) else { return };
        if let Some(line) = self.press(key, view.symbols()) {
            view.command(line);
        }
        let end = self.typed.chars().count();
        select(ui.ctx(), id, end..end);
        ui.request_repaint();
    }

    /// Returns the command, if the key has entered one.
    fn press(&mut self, key: Key, symbols: &Symbols) -> Option<String> {
        match key {
            Key::Enter => return self.enter(),
            Key::Tab => self.complete(symbols),
            Key::ArrowUp => self.recall(self.steps_back + 1),
            Key::ArrowDown => self.recall(self.steps_back.saturating_sub(1)),
            _ => {}
        }
        None
    }

    fn enter(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.typed).trim().to_owned();
        self.steps_back = 0;
        if line.is_empty() {
            return None;
        }
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        Some(line)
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
    fn complete(&mut self, symbols: &Symbols) {
        let (start, choices) = complete(&self.typed, symbols);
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
