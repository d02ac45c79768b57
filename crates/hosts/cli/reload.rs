//! `--watch` without a window: what [`Launch::poll`] does, told on the terminal.

use std::time::Instant;

use pacboard_debugger::Debugger;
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
        let Some(reload) = self.launch.poll(self.started.elapsed(), debugger) else {
            return false;
        };
        outputs.end_line();
        terminal::notes(&self.launch.report(&reload));
        let has_restarted = matches!(reload, Reload::Program);
        if has_restarted {
            outputs.restarted();
        }
        has_restarted
    }
}
