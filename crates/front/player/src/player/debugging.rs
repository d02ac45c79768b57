//! The debugger beside the game, and what is kept of it between runs. The host shows its panels.

use pacboard_debugger::{Debugger, Kept as Work, Script};
use pacboard_session::Host;
use serde::{Deserialize, Serialize};

use super::Player;
use crate::{Frontend, Kept, ScriptResult};

/// A line that the program never ends is shown once it is this long.
const LONGEST_LINE: usize = 200;

/// The stored form of the debugger's work on one program.
#[derive(Default, Serialize, Deserialize)]
struct Notebook {
    /// The commands that set the breakpoints and watched expressions.
    commands: Vec<String>,
    /// The labels, comments and ranges.
    #[serde(default)]
    notes: Vec<String>,
    layout: Option<String>,
}

/// The debugger's work when the notebook was last read or written.
struct Saved {
    work: Work,
    revision: u64,
}

pub(super) struct DebuggerPane {
    /// `None` until the notebook has been read.
    saved: Option<Saved>,
    layout: Option<String>,
    has_new_layout: bool,
    accepts_layout: Option<fn(&str) -> bool>,
    /// The commands to start with. Each waits for the one before to stop.
    script: Script,
}

impl DebuggerPane {
    pub(super) fn new(script: Vec<String>, accepts_layout: Option<fn(&str) -> bool>) -> Self {
        let script = Script::of_commands(script);
        Self { saved: None, layout: None, has_new_layout: false, accepts_layout, script }
    }
}

impl<F: Frontend> Player<F> {
    /// Whether the debugger's panels should be open.
    pub fn is_debugging(&self) -> bool {
        self.host.console.is_some()
    }

    /// What the panels need, to carry out the user's commands.
    pub fn debugger_and_host(&mut self) -> (&mut Debugger, &mut dyn Host) {
        (&mut self.debugger, &mut self.host)
    }

    /// The arrangement of the panels that was kept.
    pub fn debugger_layout(&self) -> Option<&str> {
        self.pane.layout.as_deref()
    }

    /// Keeps the arrangement of the panels for the next time.
    pub fn keep_debugger_layout(&mut self, layout: String) {
        self.pane.layout = Some(layout);
        self.pane.has_new_layout = true;
    }

    /// The text for the debugger's console since the last call, in whole lines while it runs.
    pub fn take_console_text(&mut self) -> String {
        let is_paused = self.is_paused();
        let Some(console) = &mut self.host.console else { return String::new() };
        let whole_lines = console.rfind('\n').map_or(0, |at| at + 1);
        let is_all_due = is_paused || console.len() - whole_lines > LONGEST_LINE;
        console.drain(..if is_all_due { console.len() } else { whole_lines }).collect()
    }

    /// Leaves the debugger, and plays on without stopping at its breakpoints.
    pub fn close_debugger(&mut self) {
        self.host.console = None;
        // This ends any search.
        self.debugger.pause();
        self.debugger.set_attached(false);
        self.debugger.resume();
    }

    /// Stops the game, in the debugger.
    pub fn open_debugger(&mut self) {
        self.host.console = Some(String::new());
        self.paused_by_focus = false;
        self.debugger.set_attached(true);
        if self.pane.saved.is_none() {
            self.attempt(Self::read_notebook);
        }
        // Stopping makes the debugger say where it is.
        self.debugger.resume();
        self.debugger.pause();
    }

    pub(super) fn is_searching(&self) -> bool {
        self.debugger.progress().is_some()
    }

    /// Does a slice of any search, and the script's next commands.
    pub(super) fn serve_debugger(&mut self) {
        if !self.is_debugging() {
            self.debugger.take_output();
            return;
        }
        if self.is_searching() {
            self.run_debugger();
        }
        while self.is_paused()
            && !self.is_over()
            && let Some(outcome) = (self.pane.script)
                .step(&mut self.debugger, |debugger, line| debugger.start(line, &mut self.host))
        {
            if let Err(error) = outcome {
                self.host.print(&error.to_string());
                self.host.frontend.note(&error.to_string());
            }
        }
    }

    pub(super) fn script_result(&mut self) -> ScriptResult {
        self.pane.script.result(&self.debugger)
    }

    fn stored_notebook(&mut self) -> anyhow::Result<(Work, Option<String>)> {
        let accepts_layout = self.pane.accepts_layout.unwrap_or(|_| true);
        let is_usable = |notebook: &Notebook| notebook.layout.as_deref().is_none_or(accepts_layout);
        let notebook = self.records.read(Kept::Notebook(&self.program_key), is_usable)?;
        let Notebook { commands, notes, layout } = notebook.unwrap_or_default();
        Ok((Work { commands, notes }, layout))
    }

    fn read_notebook(&mut self) -> anyhow::Result<()> {
        let (work, layout) = self.stored_notebook()?;
        self.pane.layout = layout;
        self.debugger.restore(&work);
        self.pane.saved = Some(Saved { work, revision: self.debugger.kept_revision() });
        Ok(())
    }

    /// Writes this window's changes into what the notebook holds by now, which another window
    /// may have changed too.
    pub(super) fn save_notebook(&mut self) -> anyhow::Result<()> {
        let revision = self.debugger.kept_revision();
        let has_new_layout = std::mem::take(&mut self.pane.has_new_layout);
        let Some(saved) = &mut self.pane.saved else { return Ok(()) };
        if std::mem::replace(&mut saved.revision, revision) == revision && !has_new_layout {
            return Ok(());
        }
        let before = saved.work.clone();
        let work = self.debugger.kept();

        let _lock = self.records.storage.lock();
        let (stored, stored_layout) = self.stored_notebook()?;
        let Work { commands, notes } = Work::merge(&before, &work, &stored);
        let layout = if has_new_layout { self.pane.layout.clone() } else { stored_layout };
        let notebook = Notebook { commands, notes, layout };
        self.records.write(Kept::Notebook(&self.program_key), &notebook)?;
        self.pane.saved = Some(Saved { work, revision });
        Ok(())
    }

    /// The debugger is a new one, for another program, which has a notebook of its own.
    pub(super) fn change_notebook(&mut self) {
        self.pane.saved = None;
        self.debugger.set_attached(self.is_debugging());
        if self.is_debugging() {
            self.attempt(Self::read_notebook);
        }
    }
}
