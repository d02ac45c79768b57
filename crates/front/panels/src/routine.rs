//! The editor in which a routine is written. It floats, so that any panel can be read beside it.

use std::collections::BTreeMap;

use egui::{
    Button, Context, Event, Frame, Id, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui, Window,
    vec2,
};
use pacboard_debugger::Debugger;

use crate::theme::{self, MONO};
use crate::view::{Request, View};
use crate::widgets::hint;

const WIDTH: f32 = 400.0;
const ROWS: usize = 10;
const EXAMPLE: &str = "again:  ld a,3\n        djnz again\n        ret";

#[derive(Default)]
pub(crate) struct Editor {
    is_open: bool,
    /// As it was typed.
    address: String,
    text: String,
    /// What was last in the editor for each address, so that a routine can be changed later.
    earlier: BTreeMap<u16, String>,
}

impl Editor {
    fn id() -> Id {
        Id::new("routine")
    }

    /// Takes the keyboard before the next redraw, so that fast typing cannot go to the console.
    pub(crate) fn open(&mut self, address: u16, debugger: &Debugger, context: &Context) {
        self.is_open = true;
        self.address = format!("${address:04X}");
        let placed = debugger.placed_routines().remove(&address).map(|routine| routine.text);
        self.text = self.earlier.get(&address).cloned().or(placed).unwrap_or_default();
        context.memory_mut(|memory| memory.request_focus(Self::id()));
    }

    pub(crate) fn show(&mut self, ui: &Ui, view: &mut View) {
        if !self.is_open {
            return;
        }
        let mut is_open = true;
        let corner = ui.ctx().content_rect().right_top() + vec2(-WIDTH - 40.0, 60.0);
        let window = Window::new("Routine").open(&mut is_open).default_pos(corner);
        let window = window.collapsible(false).resizable(false).fade_in(false).fade_out(false);
        let frame = Frame::popup(ui.style()).fill(theme::PANEL).stroke((1.0, theme::BLUE));
        window.frame(frame).default_width(WIDTH).show(ui.ctx(), |ui| self.contents(ui, view));
        self.is_open &= is_open;
    }

    fn contents(&mut self, ui: &mut Ui, view: &mut View) {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            ui.label("At");
            ui.add(TextEdit::singleline(&mut self.address).font(MONO).desired_width(140.0));
            ui.menu_button("Spare ROM", |ui| self.spare_rom(ui, view));
        });
        let has_keyboard = ui.memory(|memory| memory.has_focus(Self::id()));
        let is_entered =
            has_keyboard && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
        let edit = TextEdit::multiline(&mut self.text).id(Self::id()).font(MONO).lock_focus(true);
        let edit = edit.hint_text(RichText::new(EXAMPLE).font(MONO)).desired_rows(ROWS);
        let area = ScrollArea::vertical().max_height(ui.ctx().content_rect().height() / 2.0);
        let has_changed = area.show(ui, |ui| ui.add(edit.desired_width(WIDTH)).changed()).inner;

        if ui.is_sizing_pass() {
            self.keep_keyboard(ui);
        }

        let address = view.debugger.address(&self.address);
        if has_changed && let Ok(address) = &address {
            self.earlier.insert(*address, self.text.clone());
        }
        if let Ok(address) = &address
            && view.debugger.placed_routines().get(address).is_some_and(|it| it.is_tweaked)
        {
            let warning = "Its bytes have been changed since, and this text does not show how.";
            ui.label(RichText::new(warning).color(theme::RED));
        }
        let fit = address.and_then(|at| Ok((at, view.debugger.try_routine(at, &self.text)?)));
        let ready = fit.as_ref().ok().filter(|(_, fit)| fit.size > 0).map(|&(at, _)| at);
        let button = ui.add_enabled(ready.is_some(), Button::new("Assemble (Ctrl+Enter)"));
        if let Some(address) = ready.filter(|_| button.clicked() || is_entered) {
            self.earlier.insert(address, self.text.clone());
            view.ask(Request::Assemble(address, self.text.clone()));
            view.ask(Request::ShowCode(address));
            self.is_open = false;
        }
        match fit {
            Ok((_, fit)) => hint(ui, fit.to_string()),
            Err(error) => _ = ui.label(RichText::new(error.to_string()).color(theme::RED)),
        }
    }

    /// A new window is only measured in its first redraw, when its text box takes no keys.
    fn keep_keyboard(&mut self, ui: &Ui) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Text(text) | Event::Paste(text) => self.text += &text,
                Event::Key { key: Key::Enter, pressed: true, .. } => self.text.push('\n'),
                _ => {}
            }
        }
        ui.memory_mut(|memory| memory.request_focus(Self::id()));
    }

    fn spare_rom(&mut self, ui: &mut Ui, view: &View) {
        let spaces = view.debugger.listing().space();
        if spaces.is_empty() {
            hint(ui, "The ROM has no filling that is unused.");
        }
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for space in spaces {
                let address = format!("${:04X}", space.start());
                if ui.button(format!("{address}, {} bytes", space.len())).clicked() {
                    self.address = address;
                }
            }
        });
    }
}
