//! The debugger's panels, on a canvas of their own.

use std::time::Duration;

use pacboard_debugger::Line;
use pacboard_panels::{Button, Cursor, Event, Key, Modifiers, Workbench};
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;
use crate::for_page;
use crate::page::Canvas;

pub(crate) struct Panels {
    workbench: Workbench,
    canvas: Canvas,
    cursor: Cursor,
    copied: Option<String>,
}

#[wasm_bindgen]
impl Emulator {
    /// Stops the game and shows the panels, with `scale` pixels to a point.
    #[wasm_bindgen(js_name = openPanels)]
    pub fn open_panels(&mut self, scale: f32) {
        self.player.open_debugger();
        self.panels = Some(Panels {
            workbench: Workbench::new(self.player.debugger_layout(), scale),
            canvas: Canvas::new("panels"),
            cursor: Cursor::default(),
            copied: None,
        });
    }

    /// Puts the panels away, and plays on.
    #[wasm_bindgen(js_name = closePanels)]
    pub fn close_panels(&mut self) {
        self.keep_layout();
        if self.panels.take().is_some() {
            self.player.close_debugger();
        }
    }

    /// The canvas has this many pixels.
    #[wasm_bindgen(js_name = resizePanels)]
    pub fn resize_panels(&mut self, width: usize, height: usize) {
        if let Some(panels) = &mut self.panels {
            panels.workbench.resize([width, height]);
        }
    }

    /// Carries out a command as the console would, and returns what it printed.
    pub fn command(&mut self, line: &str) -> Result<String, JsError> {
        let Some(Panels { workbench, .. }) = &mut self.panels else { return Ok(String::new()) };
        let (debugger, host) = self.player.debugger_and_host();
        workbench.print(&format!("> {line}"));
        debugger.execute(line, host).map_err(for_page)?;
        let output = debugger.take_output().into_iter();
        let lines = Vec::from_iter(output.map(|(Line::Result(text) | Line::Note(text))| text));
        for line in &lines {
            workbench.print(line);
        }
        Ok(lines.join("\n"))
    }

    /// The pointer is at this pixel.
    #[wasm_bindgen(js_name = pointerMoved)]
    pub fn pointer_moved(&mut self, x: f32, y: f32) {
        self.send(Event::PointerMoved { x, y });
    }

    /// The pointer has left the panels.
    #[wasm_bindgen(js_name = pointerGone)]
    pub fn pointer_gone(&mut self) {
        self.send(Event::PointerGone);
    }

    /// A button of the mouse has gone down or up.
    #[wasm_bindgen(js_name = pointerButton)]
    pub fn pointer_button(&mut self, is_right: bool, pressed: bool) {
        let button = if is_right { Button::Right } else { Button::Left };
        self.send(Event::Button { button, pressed });
    }

    /// The wheel has turned by this many notches. A positive `y` is towards the top.
    pub fn wheel(&mut self, x: f32, y: f32) {
        self.send(Event::Wheel { x, y });
    }

    /// These modifiers are held from now on.
    pub fn modifiers(&mut self, shift: bool, alt: bool, ctrl: bool, command: bool) {
        self.send(Event::Modifiers(Modifiers { shift, alt, ctrl, command }));
    }

    /// A key, named as by `KeyboardEvent.key`, has gone down or up. Returns whether it is known.
    #[wasm_bindgen(js_name = panelKey)]
    pub fn panel_key(&mut self, name: &str, pressed: bool) -> bool {
        key_named(name).map(|key| self.send(Event::Key { key, pressed })).is_some()
    }

    /// This has been typed.
    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            self.send(Event::Text(character));
        }
    }

    /// This has been pasted.
    pub fn paste(&mut self, text: String) {
        self.send(Event::Paste(text));
    }

    /// The selection is to be copied, and perhaps cut.
    pub fn copy(&mut self, cuts: bool) {
        self.send(if cuts { Event::Cut } else { Event::Copy });
    }

    /// What has been copied since the last call.
    #[wasm_bindgen(js_name = takeCopied)]
    pub fn take_copied(&mut self) -> Option<String> {
        self.panels.as_mut()?.copied.take()
    }

    /// The pointer's shape, as CSS names it.
    pub fn cursor(&self) -> String {
        match self.panels.as_ref().map(|panels| panels.cursor) {
            Some(Cursor::Text) => "text",
            Some(Cursor::ResizeAcross) => "ew-resize",
            Some(Cursor::ResizeUpAndDown) => "ns-resize",
            Some(Cursor::Grabbing) => "grabbing",
            _ => "default",
        }
        .into()
    }
}

impl Emulator {
    fn send(&mut self, event: Event) {
        if let Some(panels) = &mut self.panels {
            panels.workbench.send(event);
        }
    }

    pub(crate) fn serve_panels(&mut self, now: Duration) {
        let Some(panels) = &mut self.panels else { return self.leave_hidden_debugger() };
        for line in self.player.take_console_text().lines() {
            panels.workbench.print(line);
        }
        let (debugger, host) = self.player.debugger_and_host();
        let update = panels.workbench.update(debugger, host, now);
        panels.cursor = update.cursor;
        panels.copied = update.copied.or(panels.copied.take());
        if update.redrawn {
            let [width, _] = panels.workbench.size();
            panels.canvas.show(&self.page, panels.workbench.pixels(), width);
        }
    }

    pub(crate) fn keep_layout(&mut self) {
        if let Some(panels) = &self.panels {
            self.player.keep_debugger_layout(panels.workbench.layout());
        }
    }
}

fn key_named(name: &str) -> Option<Key> {
    Some(match name {
        "Enter" => Key::Enter,
        "Tab" => Key::Tab,
        "Escape" => Key::Escape,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "Home" => Key::Home,
        "End" => Key::End,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        // Select all and undo. The browser keeps its other shortcuts.
        "a" => Key::Letter('A'),
        "z" => Key::Letter('Z'),
        _ => Key::Function(name.strip_prefix('F')?.parse().ok().filter(|n| (1..=11).contains(n))?),
    })
}
