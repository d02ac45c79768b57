//! A [`Workbench`] in a window of its own, with the desktop's clock and clipboard.

mod devices;

use std::time::{Duration, Instant};

use anyhow::anyhow;
use arboard::Clipboard;
use minifb::{CursorStyle, ScaleMode, Window, WindowOptions};
use pacboard_debugger::Debugger;
use pacboard_session::Host;

use crate::{Cursor, Event, Workbench};
use devices::Devices;

/// minifb does not say when a window is uncovered, so the last picture is sent again this often.
const REFRESH: Duration = Duration::from_millis(250);

/// The debugger's window.
pub struct DebuggerWindow {
    window: Window,
    devices: Devices,
    workbench: Workbench,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
    cursor: Cursor,
    opened_at: Instant,
    shown_at: Instant,
    has_new_pixels: bool,
    is_closing: bool,
}

impl DebuggerWindow {
    /// Opens the window. `layout` is what [`layout`](Self::layout) returned in an earlier run.
    ///
    /// # Errors
    /// If there is no display.
    pub fn open(layout: Option<&str>, ui_scale: f32) -> anyhow::Result<Self> {
        let workbench = Workbench::new(layout, ui_scale);
        let [width, height] = workbench.size();
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut window =
            Window::new("pacboard debugger", width, height, options).map_err(|error| {
                anyhow!(
                    "cannot open the debugger's window: {error}. Without a display, use `pacboard debug --headless`"
                )
            })?;
        window.set_target_fps(0);
        Ok(Self {
            devices: Devices::attach(&mut window),
            window,
            workbench,
            clipboard: None,
            cursor: Cursor::default(),
            opened_at: Instant::now(),
            shown_at: Instant::now(),
            has_new_pixels: false,
            is_closing: false,
        })
    }

    /// Whether a stored layout can be used.
    pub fn accepts_layout(layout: &str) -> bool {
        crate::accepts_layout(layout)
    }

    /// Does [`poll`](Self::poll), [`work`](Self::work) and [`present`](Self::present). Returns
    /// false once the window has been closed.
    ///
    /// It never runs the program: call it once a frame, and then [`Debugger::run`].
    pub fn update(&mut self, debugger: &mut Debugger, host: &mut dyn Host) -> anyhow::Result<bool> {
        if !self.poll() {
            return Ok(false);
        }
        self.work(debugger, host);
        self.present()?;
        Ok(true)
    }

    /// Takes in the window's events. Returns false once it has been closed, by its button or F12.
    pub fn poll(&mut self) -> bool {
        self.window.update();
        self.devices.window_was_updated();
        self.read_mouse();
        self.workbench.resize(self.window.get_size().into());
        self.window.is_open() && !self.is_closing
    }

    /// Takes in the events that have come already. Call it after each update of another window:
    /// on Windows and macOS that delivers this window's wheel too, which `poll` would then clear.
    pub fn read_mouse(&mut self) {
        for mut event in self.devices.take_events(&mut self.window) {
            if let Event::Paste(text) = &mut event {
                *text = self.clipboard().and_then(Clipboard::get_text).unwrap_or_default();
            }
            self.workbench.send(event);
        }
    }

    /// Does [`Workbench::update`], without touching the window.
    pub fn work(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        let update = self.workbench.update(debugger, host, self.opened_at.elapsed());
        self.has_new_pixels |= update.redrawn;
        self.is_closing |= update.wants_to_close;
        self.cursor = update.cursor;
        if let Some(text) = update.copied
            && let Err(error) = self.clipboard().and_then(|clipboard| clipboard.set_text(text))
        {
            self.print(&format!("Nothing was copied: {error}"));
        }
    }

    /// Shows what [`work`](Self::work) has drawn.
    pub fn present(&mut self) -> anyhow::Result<()> {
        if !self.has_new_pixels && self.shown_at.elapsed() < REFRESH {
            return Ok(());
        }
        self.window.set_cursor_style(match self.cursor {
            Cursor::Arrow => CursorStyle::Arrow,
            Cursor::Text => CursorStyle::Ibeam,
            Cursor::ResizeAcross => CursorStyle::ResizeLeftRight,
            Cursor::ResizeUpAndDown => CursorStyle::ResizeUpDown,
            Cursor::Grabbing => CursorStyle::ClosedHand,
        });
        let [width, height] = self.workbench.size();
        self.window
            .update_with_buffer(self.workbench.pixels(), width, height)
            .map_err(|error| anyhow!("cannot draw the debugger's window: {error}"))?;
        self.has_new_pixels = false;
        self.shown_at = Instant::now();
        // Showing a picture takes in events too.
        self.devices.window_was_updated();
        self.read_mouse();
        Ok(())
    }

    /// Adds a line to the console.
    pub fn print(&mut self, line: &str) {
        self.workbench.print(line);
    }

    /// The arrangement of the panels and the window's size, to be stored for another run.
    pub fn layout(&self) -> String {
        self.workbench.layout()
    }

    /// minifb's window, so that it can be placed on the desktop.
    #[doc(hidden)]
    pub fn window(&mut self) -> &mut Window {
        &mut self.window
    }

    fn clipboard(&mut self) -> Result<&mut Clipboard, arboard::Error> {
        let clipboard = self.clipboard.take().map_or_else(Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }
}
