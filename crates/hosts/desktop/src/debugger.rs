//! The debugger's panels in a window of their own, with the desktop's clipboard.

use std::time::Duration;

use anyhow::Context;
use arboard::Clipboard;
use pacboard_panels::{CursorIcon, Event, Workbench};
use pacboard_player::{Event as GameEvent, Frontend, Key, Player};

use crate::window::{Role, Window};

/// In points. Rather than be narrower, the window covers the game.
const LEAST_WIDTH: f32 = 600.0;

pub(crate) struct DebuggerWindow {
    window: Window,
    pub(crate) workbench: Workbench,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
    cursor: CursorIcon,
    is_closing: bool,
    /// The keys that went down for the game, and are still held.
    held_in_game: Vec<Key>,
}

impl DebuggerWindow {
    /// Opens it beside the `game`.
    pub(crate) fn open(workbench: Workbench, game: &mut Window) -> anyhow::Result<Self> {
        let least_width = (LEAST_WIDTH * workbench.scale()) as usize;
        let size = game.size_beside(workbench.size().into(), least_width);
        let mut window =
            Window::open(Role::Debugger, size).context("cannot open the debugger's window")?;
        game.make_room_for(&mut window);
        Ok(Self {
            window,
            workbench,
            clipboard: None,
            cursor: CursorIcon::Default,
            is_closing: false,
            held_in_game: Vec::new(),
        })
    }

    /// Takes in the window's events. Returns false once it has been closed, by its button or F12.
    pub(crate) fn poll(&mut self) -> bool {
        let events = self.window.panel_events();
        self.send(events);
        self.workbench.resize(self.window.size().into());
        self.window.is_open() && !self.is_closing
    }

    /// While the panels want the keyboard, they get what is `typed` in the game's window, and the
    /// game's `events` lose their presses. No desktop has to let us move its focus for that.
    pub(crate) fn borrow_keys(&mut self, events: &mut Vec<GameEvent>, typed: Vec<Event>) {
        if self.workbench.wants_keyboard() {
            events.retain(|event| !matches!(event, GameEvent::Key { down: true, .. }));
            // A key that was steering when the program stopped only repeats.
            if self.held_in_game.is_empty() {
                self.send(typed);
            }
        } else {
            self.send(typed.into_iter().filter(|event| matches!(event, Event::Modifiers(_))));
        }
        for event in events {
            match *event {
                GameEvent::Key { key, down } => {
                    self.held_in_game.retain(|&other| other != key);
                    self.held_in_game.extend(down.then_some(key));
                }
                GameEvent::Focus(false) => self.held_in_game.clear(),
                _ => {}
            }
        }
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for mut event in events {
            if let Event::Paste(text) = &mut event {
                *text = self.clipboard().and_then(Clipboard::get_text).unwrap_or_default();
            }
            self.workbench.send(event);
        }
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
