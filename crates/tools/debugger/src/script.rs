//! Commands that are carried out in turn. The first that fails ends the script.

use std::iter::Peekable;

use pacboard_files::printable;

use crate::goal::Pursuit;
use crate::{Debugger, Error};

type Lines = Box<dyn Iterator<Item = Result<String, Error>> + Send>;

/// The commands that are still to come, and what became of the others.
pub struct Script {
    /// The file or stream, if they come from one.
    name: Option<String>,
    lines: Peekable<Lines>,
    /// How many commands come before its first line.
    leading: usize,
    lines_taken: usize,
    /// The latest command, and the debugger's count of stops before it, until it has been judged.
    current: Option<(String, u64)>,
    failure: Option<ScriptResult>,
}

/// What became of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptResult {
    /// Each command was carried out, as far as any `quit`.
    Done,
    /// An `assert` was false, or a run did not arrive.
    Wrong,
    /// Another command could not be carried out.
    CommandFailed,
    /// The last command has not ended.
    Unfinished,
}

/// The command that ended a script.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {error}")]
pub struct ScriptError {
    /// Its file and line, or else the command itself.
    pub place: String,
    /// Why it failed.
    pub error: Error,
}

impl Script {
    /// Commands that come from no file.
    pub fn of_commands(commands: Vec<String>) -> Self {
        Self::new(None, Box::new(commands.into_iter().map(Ok)))
    }

    /// The lines of the file or stream called `name`. None is asked for before its turn.
    pub fn of_lines(
        name: &str,
        lines: impl Iterator<Item = Result<String, Error>> + Send + 'static,
    ) -> Self {
        Self::new(Some(name.into()), Box::new(lines))
    }

    /// The same, after some `commands` that come from no file.
    pub fn after(self, commands: Vec<String>) -> Self {
        let leading = self.leading + commands.len();
        let lines = Box::new(commands.into_iter().map(Ok).chain(self.lines));
        Self { leading, ..Self::new(self.name, lines) }
    }

    fn new(name: Option<String>, lines: Lines) -> Self {
        let lines = lines.peekable();
        Self { name, lines, leading: 0, lines_taken: 0, current: None, failure: None }
    }

    /// Whether a command has been given, and [`step`](Self::step) has yet to see its end.
    pub fn is_under_way(&self) -> bool {
        self.current.is_some()
    }

    /// Gives the next command to `carry_out`, unless the script has ended. Call it when any run has
    /// stopped: if that fell short, its failure is returned instead.
    pub fn step(
        &mut self,
        debugger: &mut Debugger,
        carry_out: impl FnOnce(&mut Debugger, &str) -> Result<(), Error>,
    ) -> Option<Result<(), ScriptError>> {
        if let Some((command, stops)) = self.current.take()
            && debugger.stop_count() > stops
            && let Some(error) = debugger.shortfall()
        {
            return Some(Err(self.fail(&command, error)));
        }
        if self.result(debugger) != ScriptResult::Unfinished {
            return None;
        }
        let Some(line) = self.lines.next() else {
            let error = Error::NoEnd(debugger.abandon_routine()?);
            return Some(Err(self.fail("asm", error)));
        };
        self.lines_taken += 1;
        let command = match line {
            Ok(command) => command,
            Err(error) => return Some(Err(self.fail("", error))),
        };
        let stops = debugger.stop_count();
        if let Err(error) = carry_out(debugger, &command) {
            return Some(Err(self.fail(&command, error)));
        }
        self.current = Some((command, stops));
        Some(Ok(()))
    }

    /// Ends it, because the run or job that its latest command began has failed.
    pub fn fail_under_way(&mut self, error: Error) -> ScriptError {
        let (command, _) = self.current.take().unwrap_or_default();
        self.fail(&command, error)
    }

    fn fail(&mut self, command: &str, error: Error) -> ScriptError {
        self.failure = Some(match error {
            Error::Assertion(_) | Error::SourceAssertion(_) | Error::CutShort(_) => {
                ScriptResult::Wrong
            }
            _ => ScriptResult::CommandFailed,
        });
        let place = match &self.name {
            Some(name) if self.lines_taken > self.leading => {
                format!("{name}, line {}", self.lines_taken - self.leading)
            }
            _ => printable(command),
        };
        ScriptError { place, error }
    }

    /// What has become of it so far. This waits for a stream's next line, or for its end.
    pub fn result(&mut self, debugger: &Debugger) -> ScriptResult {
        let is_on_its_way = debugger.runner.pursuit.as_ref().is_some_and(Pursuit::has_an_end)
            || debugger.progress().is_some();
        match self.failure {
            Some(failure) => failure,
            None if self.is_under_way() && is_on_its_way => ScriptResult::Unfinished,
            None if debugger.is_in_routine() => ScriptResult::Unfinished,
            None if debugger.is_finished() || self.lines.peek().is_none() => ScriptResult::Done,
            None => ScriptResult::Unfinished,
        }
    }
}
