//! A small box that asks for the end of a command, such as the name for a label.

use egui::{Context, Frame, Id, Key, Pos2, Rect, TextEdit, Ui, UiBuilder, vec2};

use crate::theme::{self, MONO};
use crate::widgets::{hint, select, take_key};

const WIDTH: f32 = 320.0;
const HEIGHT: f32 = 76.0;

pub(crate) struct Question {
    title: String,
    /// The command, up to the answer.
    command: String,
    answer: String,
    /// What an empty answer does. Without this, it does nothing.
    if_empty: Option<&'static str>,
    corner: Pos2,
}

impl Question {
    /// It will be shown where the pointer is now.
    pub(crate) fn new(ui: &Ui, title: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            command: command.into(),
            answer: String::new(),
            if_empty: None,
            corner: ui.ctx().pointer_latest_pos().unwrap_or_default(),
        }
    }

    /// Starts with this answer, which typing replaces.
    pub(crate) fn with_answer(self, answer: &str) -> Self {
        Self { answer: answer.into(), ..self }
    }

    /// Starts with the text that is there, if any is. An empty answer then removes it.
    pub(crate) fn replacing(self, text: Option<&str>) -> Self {
        let if_empty = text.map(|_| "An empty box removes it");
        Self { if_empty, ..self.with_answer(text.unwrap_or_default()) }
    }

    fn id() -> Id {
        Id::new("question")
    }

    /// Takes the keyboard before the next redraw, so that fast typing cannot go to the console.
    pub(crate) fn open(&self, context: &Context) {
        select(context, Self::id(), 0..self.answer.chars().count());
        context.memory_mut(|memory| memory.request_focus(Self::id()));
    }

    /// Returns whether it is still open. It closes when it loses the keyboard, and gives any whole
    /// command to `answered`.
    pub(crate) fn show(&mut self, ui: &mut Ui, answered: impl FnOnce(&str)) -> bool {
        let size = vec2(WIDTH, HEIGHT);
        let corner = self.corner.min(ui.ctx().content_rect().max - size);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(Rect::from_min_size(corner, size)));
        let frame = Frame::popup(ui.style()).stroke((1.0, theme::BLUE));
        let is_open = frame.show(&mut ui, |ui| self.contents(ui)).inner;
        if !is_open {
            let answer = self.answer.trim();
            if take_key(&ui, Key::Enter) && (!answer.is_empty() || self.if_empty.is_some()) {
                answered(format!("{} {answer}", self.command).trim_end());
            }
            ui.request_repaint();
        }
        is_open
    }

    fn contents(&mut self, ui: &mut Ui) -> bool {
        ui.label(&self.title);
        let edit = TextEdit::singleline(&mut self.answer).id(Self::id()).font(MONO);
        let has_keyboard = ui.add(edit.char_limit(1000).desired_width(f32::INFINITY)).has_focus();
        hint(ui, format!("Enter, or Escape to cancel. {}", self.if_empty.unwrap_or_default()));
        has_keyboard
    }
}
