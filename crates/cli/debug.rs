//! `pacboard debug`: in a window, from a script, or at a prompt.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::Arc;

use anyhow::anyhow;
use pacboard_debugger::{Debugger, Error, Line};
use pacboard_files::{self as files, shown};
use pacboard_machine::Time;
use pacboard_session::Host;
use pacboard_symbols::Symbols;
use pacboard_ui::Shell;
use rustyline::error::ReadlineError;

use crate::args::DebugArgs;
use crate::outputs::Outputs;
use crate::{Outcome, launch, run, terminal, window};

const SCRIPT_LIMIT: usize = 16 << 20;

pub fn debug(args: &DebugArgs) -> anyhow::Result<Outcome> {
    let script = args
        .script
        .as_ref()
        .map(|path| files::read_text(path, SCRIPT_LIMIT).map(|text| (shown(path), text)))
        .transpose()?;
    let (session, loaded) = launch::session(&args.run, true)?;
    let mut debugger = Debugger::new(session, args.run.frames);
    let breaks: Vec<_> = args.breaks.iter().map(|place| format!("break {place}")).collect();
    for command in &breaks {
        debugger
            .execute(command, &mut ())
            .map_err(|error| anyhow!("--{}: {error}", files::printable(command)))?;
    }
    if !args.run.headless {
        let rest = match &script {
            Some((_, text)) => text.lines().map(String::from).collect(),
            None => Vec::from_iter((!breaks.is_empty()).then(|| "continue".into())),
        };
        // The window sets them again, after those that were kept from earlier runs.
        debugger.set_up(&[]);
        return window::play(&args.run, &loaded, debugger, Some([breaks, rest].concat()))
            .map_err(run::suggest_headless);
    }

    terminal::catch_interrupts();
    let outputs = Outputs::open(&args.run, debugger.session())?;
    let mut console = Console { debugger, outputs };
    let outcome = match script {
        Some((path, text)) => console.script(&path, text.lines().map(|line| Ok(line.into()))),
        None if io::stdin().is_terminal() => console.prompt(),
        None => {
            console.script("standard input", std::iter::from_fn(|| terminal::wait_for(read_line)))
        }
    };
    let finished = console.outputs.finish(console.debugger.session());
    console.debugger.into_session()?;
    finished.and(outcome)
}

/// A line of standard input. One that is far too long is cut, and then refused as too long.
fn read_line() -> Option<io::Result<String>> {
    let mut bytes = Vec::new();
    match io::stdin().lock().take(1 << 20).read_until(b'\n', &mut bytes) {
        Ok(0) => None,
        read => Some(read.map(|_| files::decode_text(&bytes).trim_end().into())),
    }
}

struct Console<'a> {
    debugger: Debugger,
    outputs: Outputs<'a>,
}

impl Console<'_> {
    /// Carries out a command, and any run that it starts.
    fn execute(&mut self, line: &str) -> Result<(), Error> {
        self.outputs.reload(&mut self.debugger);
        let mut outcome = self.debugger.execute(line, &mut self.outputs);
        loop {
            for line in self.debugger.take_output() {
                self.outputs.end_line();
                match line {
                    Line::Result(text) => terminal::println(&text),
                    Line::Note(text) => terminal::eprintln(&text),
                }
            }
            if outcome.is_err() || !self.debugger.is_running() || terminal::is_closed() {
                return outcome;
            }
            let next_frame = Time::of_frame(self.debugger.session().machine().frame() + 1);
            outcome = self.debugger.run(next_frame, &mut self.outputs);
        }
    }

    fn script(
        &mut self,
        name: &str,
        lines: impl Iterator<Item = io::Result<String>>,
    ) -> anyhow::Result<Outcome> {
        for (number, line) in (1..).zip(lines) {
            let outcome =
                self.execute(&line.map_err(|error| files::Error::reading(name.as_ref(), &error))?);
            match outcome {
                _ if self.outputs.interrupted() => return Ok(Outcome::Interrupted),
                Ok(()) if self.debugger.is_finished() || terminal::is_closed() => break,
                Ok(()) => {}
                Err(error) => {
                    terminal::note(&format!("{name}, line {number}: {error}"));
                    return Ok(if matches!(error, Error::Assertion(_)) {
                        Outcome::Wrong
                    } else {
                        Outcome::Unusable
                    });
                }
            }
        }
        Ok(Outcome::Success)
    }

    fn prompt(&mut self) -> anyhow::Result<Outcome> {
        let config = rustyline::Config::builder()
            .auto_add_history(true)
            .completion_type(rustyline::CompletionType::List)
            .build();
        let mut editor = rustyline::Editor::<_, rustyline::history::MemHistory>::with_history(
            config,
            Default::default(),
        )?;
        terminal::eprintln(
            "Stopped. `help` lists the commands, Enter repeats the last, Ctrl-C stops a run and Ctrl-D leaves.",
        );
        let mut last = String::new();
        while !self.debugger.is_finished() && !self.outputs.interrupted() {
            editor.set_helper(Some(Completer(self.debugger.session().symbols().clone())));
            match editor.readline("(pacboard) ") {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => last = line,
                Err(ReadlineError::Interrupted) => continue,
                Err(_) => break,
            }
            self.execute(&last).unwrap_or_else(|error| terminal::eprintln(&error.to_string()));
            terminal::forget_interrupt();
        }
        Ok(Outcome::Success)
    }
}

#[derive(rustyline::Helper, rustyline::Highlighter, rustyline::Hinter, rustyline::Validator)]
struct Completer(Arc<Symbols>);

impl rustyline::completion::Completer for Completer {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(pacboard_debugger::complete(&line[..at], &self.0))
    }
}
