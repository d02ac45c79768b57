//! The debugger's panels in a window of their own, with the desktop's clipboard.

use std::time::Duration;

use anyhow::Context;
use arboard::Clipboard;
use pacboard_panels::{CursorIcon, Event, Workbench};
use pacboard_player::{Frontend, Player};

use crate::window::{Role, Window};

pub(crate) struct DebuggerWindow {
    pub(crate) window: Window,
    pub(crate) workbench: Workbench,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
    cursor: CursorIcon,
    is_closing: bool,
}

impl DebuggerWindow {
    pub(crate) fn open(workbench: Workbench) -> anyhow::Result<Self> {
        let window = Window::open(Role::Debugger, workbench.size().into())
            .context("cannot open the debugger's window")?;
        Ok(Self {
            window,
            workbench,
            clipboard: None,
            cursor: CursorIcon::Default,
            is_closing: false,
        })
    }

    /// Takes in the window's events. Returns false once it has been closed, by its button or F12.
    pub(crate) fn poll(&mut self) -> bool {
        for mut event in self.window.panel_events() {
            if let Event::Paste(text) = &mut event {
                *text = self.clipboard().and_then(Clipboard::get_text).unwrap_or_default();
            }
            self.workbench.send(event);
        }
        self.workbench.resize(self.window.size().into());
        self.window.is_open() && !self.is_closing
    }

    /// Carries out what the user has asked of the panels, and draws them, with no call to the window.
    pub(crate) fn work(&mut self, player: &mut Player<impl Frontend>, now: Duration) {
        for line in player.take_console_text().lines() {
            self.workbench.print(line);
        }
        let (debugger, host) = player.debugger_and_host();
        let update = self.workbench.update(debugger, host, now);
        self.is_closing |= update.wants_to_close;
        if update.redrawn {
            self.window.draw(self.workbench.pixels(), self.workbench.size().into());
        }
        self.cursor = update.cursor;
        if let Some(text) = update.copied
            && let Err(error) = self.clipboard().and_then(|clipboard| clipboard.set_text(text))
        {
            self.workbench.print(&format!("Nothing was copied: {error}"));
        }
    }

    pub(crate) fn present(&mut self) -> anyhow::Result<()> {
        self.window.set_cursor(self.cursor);
        self.window.present()
    }

    fn clipboard(&mut self) -> Result<&mut Clipboard, arboard::Error> {
        let clipboard = self.clipboard.take().map_or_else(Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }
}
