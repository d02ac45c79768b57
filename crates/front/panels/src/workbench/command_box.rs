//! For a host that has a command box of its own, as a page needs for screen readers and phones.

use egui::Key;
use pacboard_debugger::Debugger;

use super::Workbench;
use crate::panel::Panel;
use crate::view::Request;

impl Workbench {
    /// Leaves the console without its own command line, and notes all that it says from now on.
    pub fn use_hosts_command_box(&mut self) {
        self.panels.console.lose_prompt();
    }

    /// Enter, Tab, Up or Down has been pressed in the host's box, which holds `typed`. Returns what
    /// the box is to hold now.
    pub fn command_key(&mut self, debugger: &Debugger, typed: String, key: Key) -> String {
        let console = &mut self.panels.console;
        let (typed, entered) = console.press_elsewhere(typed, key, debugger.session().symbols());
        if let Some(line) = entered {
            self.requests.extend([Request::Show(Panel::Console), Request::Command(line)]);
        }
        self.has_news = true;
        typed
    }

    /// What the console has said since the last call, for the host to read out.
    pub fn take_said(&mut self) -> String {
        self.panels.console.take_unread()
    }

    /// Whether a command is waiting, or has yet to give its answer. `continue` has none.
    pub fn is_busy(&self, debugger: &Debugger) -> bool {
        !self.requests.is_empty() || debugger.is_running() && !debugger.runs_freely()
    }

    /// Whether one of the panels' own boxes has the keyboard.
    pub fn is_typed_in(&self) -> bool {
        self.context.memory(|memory| memory.focused().is_some())
    }
}
