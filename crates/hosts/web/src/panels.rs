//! The debugger's panels, on a canvas of their own.

use pacboard_debugger::Line;
use pacboard_panels::{CursorIcon, Event, Modifiers, PointerButton, Workbench, key_named};
use wasm_bindgen::prelude::*;

use crate::emulator::{Emulator, time};
use crate::page::Canvas;

/// The panels, while they are open.
#[wasm_bindgen]
pub struct Panels {
    workbench: Workbench,
    canvas: Canvas,
    cursor: CursorIcon,
}

#[wasm_bindgen]
impl Panels {
    /// Stops the game and shows the panels, with `scale` pixels to a point.
    #[wasm_bindgen(constructor)]
    pub fn new(emulator: &mut Emulator, scale: f32) -> Self {
        emulator.player.open_debugger();
        let workbench = Workbench::new(emulator.player.debugger_layout(), scale);
        Self { workbench, canvas: Canvas::new("panels"), cursor: CursorIcon::Default }
    }

    /// Puts them away, and plays on.
    pub fn close(self, emulator: &mut Emulator) {
        self.keep_layout(emulator);
        emulator.player.close_debugger();
    }

    /// Keeps their arrangement for the next time.
    #[wasm_bindgen(js_name = keepLayout)]
    pub fn keep_layout(&self, emulator: &mut Emulator) {
        emulator.player.keep_debugger_layout(self.workbench.layout());
        emulator.player.save_records();
    }

    /// Carries out what the user has asked of them, and draws them. Returns what was copied.
    pub fn tick(&mut self, emulator: &mut Emulator, milliseconds: f64) -> Option<String> {
        for line in emulator.player.take_console_text().lines() {
            self.workbench.print(line);
        }
        let (debugger, host) = emulator.player.debugger_and_host();
        let update = self.workbench.update(debugger, host, time(milliseconds));
        self.cursor = update.cursor;
        if update.redrawn {
            let [width, _] = self.workbench.size();
            self.canvas.show(&emulator.page, self.workbench.pixels(), width);
        }
        update.copied
    }

    /// The canvas has this many pixels.
    pub fn resize(&mut self, width: usize, height: usize) {
        self.workbench.resize([width, height]);
    }

    /// Carries out a command as the console would, and returns what it printed.
    pub fn command(&mut self, emulator: &mut Emulator, line: &str) -> Result<String, JsError> {
        let (debugger, host) = emulator.player.debugger_and_host();
        self.workbench.print(&format!("> {line}"));
        debugger.execute(line, host)?;
        let output = debugger.take_output().into_iter();
        let lines = Vec::from_iter(output.map(|(Line::Result(text) | Line::Note(text))| text));
        for line in &lines {
            self.workbench.print(line);
        }
        Ok(lines.join("\n"))
    }

    /// The pointer is at this pixel.
    #[wasm_bindgen(js_name = pointerMoved)]
    pub fn pointer_moved(&mut self, x: f32, y: f32) {
        self.workbench.send(Event::PointerMoved { x, y });
    }

    /// The pointer has left the panels.
    #[wasm_bindgen(js_name = pointerGone)]
    pub fn pointer_gone(&mut self) {
        self.workbench.send(Event::PointerGone);
    }

    /// A button of the mouse has gone down or up.
    #[wasm_bindgen(js_name = pointerButton)]
    pub fn pointer_button(&mut self, is_right: bool, pressed: bool) {
        let button = if is_right { PointerButton::Secondary } else { PointerButton::Primary };
        self.workbench.send(Event::Button { button, pressed });
    }

    /// The wheel has turned by this many notches. A positive `y` is towards the top.
    pub fn wheel(&mut self, x: f32, y: f32) {
        self.workbench.send(Event::Wheel { x, y });
    }

    /// These modifiers are held from now on.
    pub fn modifiers(&mut self, shift: bool, alt: bool, ctrl: bool, command: bool) {
        self.workbench.send(Event::Modifiers(Modifiers { shift, alt, ctrl, command }));
    }

    /// A key, named as by `KeyboardEvent.key`, has gone down or up. Returns whether it is known.
    pub fn key(&mut self, name: &str, pressed: bool) -> bool {
        // The browser keeps its own shortcuts, but for "select all" and "undo".
        let is_browsers = name == "F12" || name.len() == 1 && !matches!(name, "a" | "z");
        let Some(key) = key_named(name).filter(|_| !is_browsers) else { return false };
        self.workbench.send(Event::Key { key, pressed });
        true
    }

    /// This has been typed.
    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            self.workbench.send(Event::Text(character));
        }
    }

    /// This has been pasted.
    pub fn paste(&mut self, text: String) {
        self.workbench.send(Event::Paste(text));
    }

    /// The selection is to be copied, and perhaps cut.
    pub fn copy(&mut self, cuts: bool) {
        self.workbench.send(if cuts { Event::Cut } else { Event::Copy });
    }

    /// The pointer's shape, as CSS names it.
    pub fn cursor(&self) -> String {
        match self.cursor {
            CursorIcon::Text => "text",
            CursorIcon::ResizeHorizontal => "ew-resize",
            CursorIcon::ResizeVertical => "ns-resize",
            CursorIcon::Grabbing => "grabbing",
            _ => "default",
        }
        .into()
    }
}
