//! A user at a workbench, with no display and a clock that is only a number.

use std::sync::Arc;

use egui::{Pos2, Rect, Shape};
use pacboard_builtin::Program::Maze;
use pacboard_machine::{Machine, Time};
use pacboard_session::{Program, Session, Settings, Setup};
use pacboard_symbols::Symbols;

use super::*;
use crate::PointerButton;

/// Longer than a double click.
const PAUSE: Duration = Duration::from_secs(1);
const LAST_FRAME: u64 = 7000;

pub(crate) fn maze() -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.debug_output(), &|name| Maze.source(name));
    symbols.add_text(Maze.symbols(), &|_| None);
    session(Program::Board(Box::new(Maze.roms())), symbols)
}

pub(crate) fn session(program: Program, symbols: Symbols) -> Session {
    Session::new(Setup { program, settings: Settings::default() }, Arc::new(symbols)).unwrap()
}

pub(crate) struct User {
    pub(crate) debugger: Debugger,
    pub(crate) workbench: Workbench,
    now: Duration,
}

impl User {
    pub(crate) fn new(session: Session, scale: f32) -> Self {
        let mut user = Self {
            debugger: Debugger::new(session, None),
            workbench: Workbench::new(None, scale),
            now: Duration::ZERO,
        };
        user.send([]);
        user
    }

    pub(crate) fn machine(&self) -> &Machine {
        self.debugger.session().machine()
    }

    /// Carries out a command to its end, behind the workbench's back.
    pub(crate) fn run(&mut self, command: &str) {
        self.debugger.execute(command, &mut ()).unwrap();
        self.debugger.run(Time::of_frame(LAST_FRAME), &mut ()).unwrap();
    }

    /// One turn of a host's loop.
    pub(crate) fn tick(&mut self) -> Update {
        self.now += Duration::from_millis(17);
        let update = self.workbench.update(&mut self.debugger, &mut (), self.now);
        if self.debugger.is_running() {
            self.debugger.run(Time::of_frame(self.machine().frame() + 1), &mut ()).unwrap();
        }
        update
    }

    /// Sends events all at once, and ticks until they have been taken.
    pub(crate) fn send(&mut self, events: impl IntoIterator<Item = Event>) -> Update {
        for event in events {
            self.workbench.send(event);
        }
        loop {
            let update = self.tick();
            if !self.workbench.has_events() {
                return update;
            }
        }
    }

    pub(crate) fn wait(&mut self) {
        self.now += PAUSE;
        self.tick();
    }

    pub(crate) fn wait_for_stop(&mut self) {
        while self.debugger.is_running() {
            assert!(self.machine().frame() < LAST_FRAME);
            self.tick();
        }
    }

    pub(crate) fn open(&mut self, panel: Panel) {
        self.workbench.bring_forward(panel);
        self.wait();
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.send([true, false].map(|pressed| Event::Key { key, pressed }));
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        self.send(text.chars().map(Event::Text));
    }

    pub(crate) fn enter(&mut self, line: &str) {
        self.type_text(line);
        self.press(Key::Enter);
    }

    pub(crate) fn point_at(&mut self, Pos2 { x, y }: Pos2) {
        let scale = self.workbench.scale();
        self.send([Event::PointerMoved { x: x * scale, y: y * scale }]);
    }

    pub(crate) fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        for (place, pressed) in [(from, true), (to, false)] {
            self.point_at(place);
            self.send([Event::Button { button, pressed }]);
        }
    }

    pub(crate) fn click_at(&mut self, button: PointerButton, place: Pos2) {
        self.wait();
        self.drag(button, place, place);
    }

    #[track_caller]
    pub(crate) fn click(&mut self, text: &str) {
        let place = self.find(text).center();
        self.click_at(PointerButton::Primary, place);
    }

    /// Right-clicks `text`, and then clicks an item of its menu.
    #[track_caller]
    pub(crate) fn choose(&mut self, text: &str, item: &str) {
        let place = self.find(text).center();
        self.click_at(PointerButton::Secondary, place);
        self.click(item);
    }

    /// Each piece of text that can be seen, with its place, in the order of painting.
    pub(crate) fn texts(&mut self) -> Vec<(String, Rect)> {
        // A menu or a tooltip is measured in one redraw, and shown in the next.
        self.tick();
        let output = self.workbench.lay_out(&self.debugger, self.now);
        let texts = output.shapes.iter().filter_map(|clipped| {
            let Shape::Text(text) = &clipped.shape else { return None };
            let rect = text.visual_bounding_rect().intersect(clipped.clip_rect);
            rect.is_positive().then(|| (text.galley.text().to_owned(), rect))
        });
        let texts = texts.collect();
        self.workbench.renderer.paint(&self.workbench.context, output);
        texts
    }

    /// What would be drawn, without the time that painting takes. No pixel is right after this.
    pub(crate) fn shapes(&mut self) -> Vec<egui::epaint::ClippedShape> {
        self.workbench.notice_stop(&self.debugger);
        // Scrolling takes a redraw to settle.
        self.workbench.lay_out(&self.debugger, self.now);
        self.workbench.lay_out(&self.debugger, self.now).shapes
    }

    pub(crate) fn sees(&mut self, wanted: &str) -> bool {
        self.texts().iter().any(|(text, _)| text.contains(wanted))
    }

    /// The place of the text that is `wanted`, or else of the first that contains it.
    #[track_caller]
    pub(crate) fn find(&mut self, wanted: &str) -> Rect {
        let texts = self.texts();
        let found = texts.iter().find(|(text, _)| text == wanted);
        let found = found.or_else(|| texts.iter().find(|(text, _)| text.contains(wanted)));
        let Some(&(_, rect)) = found else { panic!("{wanted:?} is not among {texts:#?}") };
        rect
    }
}
