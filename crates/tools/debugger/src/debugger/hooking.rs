//! Letting a host's own code run in the middle of the program's.
//!
//! When a hook is hit, [`Debugger::run`] returns with its goal still set. The host takes the hits,
//! does what it likes, and calls `run` again.

use super::Debugger;
use crate::running::SuspendedRun;
use crate::{Error, Hit, Point};

impl Debugger {
    /// Adds a hook, which is written as a `break` or `watch` command. Returns its number.
    pub fn add_hook(&mut self, command: &str) -> Result<usize, Error> {
        let point = Point::of_command(&super::control::clean(command)?, &self.session)?;
        Ok(self.points.add_hook(point))
    }

    /// Removes the hook with this number.
    pub fn remove_hook(&mut self, number: usize) {
        self.points.remove_hook(number);
    }

    /// The hooks that have been hit. No run goes on until they are taken.
    pub fn take_hook_hits(&mut self) -> Vec<Hit> {
        std::mem::take(&mut self.runner.hook_hits)
    }

    /// Sets the run aside, so that others can be made before it goes on.
    pub fn suspend_run(&mut self) -> SuspendedRun {
        self.runner.suspend(&self.session)
    }

    /// Takes up a run again, in place of any other.
    pub fn restore_run(&mut self, run: SuspendedRun) {
        self.runner.restore(run, &self.session);
    }
}
