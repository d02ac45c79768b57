//! The debugger beside the game. The host shows its panels.

use pacboard_debugger::Debugger;
use pacboard_session::Host;

use super::Player;
use crate::output::Frontend;

impl<F: Frontend> Player<F> {
    /// The debugger, which has the session.
    pub fn debugger(&self) -> &Debugger {
        &self.run.debugger
    }

    /// Whether the debugger's panels should be open.
    pub fn is_debugging(&self) -> bool {
        self.run.is_debugging && !self.is_in_editor
    }

    /// What the panels need, to carry out the user's commands.
    pub fn debugger_and_host(&mut self) -> (&mut Debugger, &mut dyn Host) {
        (&mut self.run.debugger, &mut self.output)
    }

    /// The arrangement of the panels that was kept.
    pub fn debugger_layout(&self) -> Option<&str> {
        self.program.notebook.layout()
    }

    /// Keeps the arrangement of the panels for the next time.
    pub fn keep_debugger_layout(&mut self, layout: String) {
        self.program.notebook.set_layout(layout);
    }

    /// The text for the debugger's console since the last call, in whole lines while it runs.
    pub fn take_console_text(&mut self) -> String {
        self.output.take_console_text(self.run.is_paused())
    }

    /// Stops the game, in the debugger.
    pub fn open_debugger(&mut self) {
        self.output.console = Some(String::new());
        self.run.is_debugging = true;
        self.run.is_paused_by_focus = false;
        self.attach_debugger();
        // Stopping makes the debugger say where it is.
        self.run.debugger.resume();
        self.run.debugger.pause();
    }

    /// Leaves the debugger, and plays on without stopping at its breakpoints.
    pub fn close_debugger(&mut self) {
        if self.is_in_editor {
            return self.say("The debugger is in your editor");
        }
        self.output.console = None;
        self.run.is_debugging = false;
        // This ends any search.
        self.run.debugger.pause();
        self.attach_debugger();
        self.run.debugger.resume();
    }

    /// An open debugger has the program's points, and stops at them.
    pub(super) fn attach_debugger(&mut self) {
        self.run.debugger.set_attached(self.run.is_debugging);
        if self.is_debugging() {
            self.open_notebook();
        } else if self.is_in_editor {
            self.offer_patches();
        }
    }

    /// Does a slice of any search, and the script's next commands.
    pub(super) fn serve_debugger(&mut self) {
        if !self.run.is_debugging {
            self.run.debugger.take_output();
            return;
        }
        if self.run.is_searching() {
            self.run_to_frame_end();
        }
        loop {
            let lines = self.run.debugger.look_at_output();
            if self.script.is_under_way() {
                lines.iter().for_each(|line| self.output.frontend.script_said(line));
            }
            if !self.is_paused() || self.is_over() {
                return;
            }
            let start =
                |debugger: &mut Debugger, line: &str| debugger.start(line, &mut self.output);
            let Some(outcome) = self.script.step(&mut self.run.debugger, start) else { return };
            if let Err(error) = outcome {
                self.output.print(&error.to_string());
                self.output.frontend.note(&error.to_string());
            }
        }
    }
}
