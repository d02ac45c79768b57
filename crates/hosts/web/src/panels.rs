//! The debugger's panels, on a canvas of their own.

use std::io::{Cursor, Write};

use pacboard_debugger::Download;
use pacboard_panels::{CursorIcon, Event, Modifiers, PointerButton, Workbench, key_named};
use wasm_bindgen::prelude::*;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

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
        let mut workbench = Workbench::new(emulator.player.debugger_layout(), scale);
        workbench.use_hosts_command_box();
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
        debugger.export_as_downloads();
        let update = self.workbench.update(debugger, host, time(milliseconds));
        for Download { set, chips } in debugger.take_downloads() {
            emulator.page.download(&format!("{set}.zip"), &zipped(&chips));
        }
        if self.workbench.take_wish_for_patch() {
            self.workbench.print(&download_patch(emulator));
        }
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

    /// A key has been pressed in the page's command box, which holds `typed`. Returns what the box
    /// is to hold now.
    #[wasm_bindgen(js_name = commandKey)]
    pub fn command_key(&mut self, emulator: &Emulator, typed: String, name: &str) -> String {
        let Some(key) = key_named(name) else { return typed };
        self.workbench.command_key(emulator.player.debugger(), typed, key)
    }

    /// What the console has said since the last call.
    #[wasm_bindgen(js_name = takeSaid)]
    pub fn take_said(&mut self) -> String {
        self.workbench.take_said()
    }

    /// Whether a command has yet to give its answer. `continue` has none.
    #[wasm_bindgen(js_name = isBusy)]
    pub fn is_busy(&self, emulator: &Emulator) -> bool {
        self.workbench.is_busy(emulator.player.debugger())
    }

    /// Whether one of the panels' own boxes has the keyboard.
    #[wasm_bindgen(js_name = isTypedIn)]
    pub fn is_typed_in(&self) -> bool {
        self.workbench.is_typed_in()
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
            CursorIcon::Grab => "grab",
            CursorIcon::Grabbing => "grabbing",
            _ => "default",
        }
        .into()
    }
}

/// Gives the user a zip with a BPS file for each changed chip. Returns what to say of that.
fn download_patch(emulator: &Emulator) -> String {
    let launch = emulator.player.launch();
    match launch.patch_files(emulator.player.debugger()) {
        Ok(files) if files.is_empty() => "No patch is switched on.".into(),
        Ok(files) => {
            let name = format!("{}-patch.zip", launch.set_name().unwrap_or("pacboard"));
            emulator.page.download(&name, &zipped(&files));
            format!("Downloaded {name}. Drop it on its set to play it.")
        }
        Err(error) => format!("error: {error}"),
    }
}

/// The bytes of a zip of these files.
fn zipped(files: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (name, bytes) in files {
            zip.start_file(name.as_ref(), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect("a set's chips have different names, and fit in memory")
}
