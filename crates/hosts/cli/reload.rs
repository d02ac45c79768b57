//! `--watch` without a window: what [`Launch::poll`] does, told on the terminal.

use std::time::Instant;

use pacboard_debugger::Debugger;
use pacboard_files::shown;
use pacboard_launch::{Launch, Reload};

use crate::outputs::Outputs;
use crate::terminal;

pub struct Reloader {
    launch: Launch,
    started: Instant,
}

impl Reloader {
    pub fn new(launch: Launch) -> Self {
        Self { launch, started: Instant::now() }
    }

    /// Returns whether it has started `debugger` again with a new build.
    pub fn poll(&mut self, debugger: &mut Debugger, outputs: &mut Outputs) -> bool {
        let Some(outcome) = self.launch.poll(self.started.elapsed(), debugger) else {
            return false;
        };
        outputs.end_line();
        let name = self.launch.options().roms.as_deref().map(shown).unwrap_or_default();
        match &outcome {
            Ok(Reload::Program) => {
                terminal::note(&format!("reloaded {name}"));
                terminal::notes(self.launch.notes());
                outputs.restarted();
            }
            Ok(Reload::Names) => terminal::note(&format!("read the symbols of {name} again")),
            Err(error) => terminal::note(&format!("{error}; the last build stays loaded")),
        }
        matches!(outcome, Ok(Reload::Program))
    }
}
