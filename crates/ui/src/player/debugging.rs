//! The debugger's window beside the game's, and what is kept of it between runs.

use std::collections::VecDeque;
use std::path::PathBuf;

use pacboard_panels::DebuggerWindow;

use super::Player;
use crate::notebook::Notebook;

/// A line that the program never ends is shown once it is this long.
const LONGEST_LINE: usize = 200;

#[derive(Default)]
pub(super) struct Desk {
    window: Option<DebuggerWindow>,
    /// Where the notebook is kept, and what it holds, once it has been read.
    notebook: Option<(PathBuf, Notebook)>,
    /// Kept commands that do not work with this build of the program. They may with the next.
    dormant: Vec<String>,
    /// The command line's commands, each of which waits for the one before to stop.
    waiting: VecDeque<String>,
}

impl Desk {
    pub(super) fn is_open(&self) -> bool {
        self.window.is_some()
    }
}

impl Player<'_> {
    pub(super) fn open_debugger(&mut self) -> anyhow::Result<()> {
        if self.desk.notebook.is_none() {
            self.read_notebook().unwrap_or_else(|error| self.complain(&error));
        }
        let layout =
            self.desk.notebook.as_ref().and_then(|(_, notebook)| notebook.layout.as_deref());
        self.desk.window = Some(DebuggerWindow::open(layout, self.options.settings.ui_scale)?);
        self.desk.waiting.extend(self.options.commands.drain(..));
        self.relay.console = Some(String::new());
        self.debugger.resume();
        self.debugger.pause();
        Ok(())
    }

    fn read_notebook(&mut self) -> anyhow::Result<()> {
        let path = Notebook::path(&self.options.program_key)?;
        let (notebook, note) = Notebook::read(&path)?;
        note.iter().for_each(|note| self.relay.shell.note(note));
        for (command, error) in self.debugger.set_up(&notebook.commands) {
            self.relay.shell.note(&format!(
                "`{}` is kept, but not set: {error}",
                pacboard_files::printable(&command)
            ));
            self.desk.dormant.push(command);
        }
        // Asking for the same breakpoint in every run must not pile them up.
        self.options.commands.retain(|command| {
            !self.debugger.points().iter().any(|point| point.enabled && point.text == *command)
        });
        self.desk.notebook = Some((path, notebook));
        Ok(())
    }

    pub(super) fn update_debugger(&mut self) -> anyhow::Result<()> {
        let Some(window) = &mut self.desk.window else { return Ok(()) };
        while !self.debugger.is_running()
            && let Some(command) = self.desk.waiting.pop_front()
        {
            if let Err(error) = self.debugger.execute(&command, &mut self.relay) {
                window.print(&format!("{}: {error}", pacboard_files::printable(&command)));
                self.desk.waiting.clear();
            }
        }
        if let Some(console) = &mut self.relay.console {
            let is_due = console.len() > LONGEST_LINE || !self.debugger.is_running();
            let end =
                if is_due { console.len() } else { console.rfind('\n').map_or(0, |at| at + 1) };
            console.drain(..end).as_str().lines().for_each(|line| window.print(line));
        }
        match window.update(self.debugger, &mut self.relay)? {
            true => self.keep_notebook(None),
            false => self.close_debugger(),
        }
        Ok(())
    }

    pub(super) fn close_debugger(&mut self) {
        if let Some(window) = self.desk.window.take() {
            self.keep_notebook(Some(window.layout()));
            (self.relay.console, self.paused) = (None, false);
        }
    }

    /// Writes the notebook whenever its commands change, so that not even a crash loses them.
    fn keep_notebook(&mut self, layout: Option<String>) {
        let Some((path, notebook)) = &mut self.desk.notebook else { return };
        let commands = [self.debugger.setup_commands(), self.desk.dormant.clone()].concat();
        if commands != notebook.commands || layout.is_some() {
            (notebook.commands, notebook.layout) = (commands, layout.or(notebook.layout.take()));
            notebook.write(path).unwrap_or_else(|error| self.complain(&error));
        }
    }
}
