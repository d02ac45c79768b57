//! The debugger's prompt on a terminal.

use std::sync::{Arc, mpsc};

use pacboard_debugger::Debugger;
use pacboard_session::Host;
use pacboard_symbols::Symbols;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;

use super::Console;
use crate::{Outcome, signals, terminal};

type Editor = rustyline::Editor<Completer, MemHistory>;

pub fn run(debugger: &mut Debugger, console: &mut Console) -> anyhow::Result<Outcome> {
    let config = rustyline::Config::builder()
        .auto_add_history(true)
        .completion_type(rustyline::CompletionType::List)
        // With it, several pasted commands would arrive as one line.
        .bracketed_paste(false)
        .build();
    let mut editor = Editor::with_history(config, MemHistory::default())?;
    terminal::eprintln(
        "Stopped. `help` lists the commands, Enter repeats the last, Ctrl-C stops a run and Ctrl-D leaves.",
    );
    let mut command = String::new();
    while !debugger.is_finished() && !console.outputs.interrupted() {
        let is_in_routine = debugger.is_in_routine();
        let prompt = if is_in_routine { "(asm, up to `end`) " } else { "(pacboard) " };
        let symbols = debugger.session().symbols().clone();
        editor.set_helper(Some(Completer { symbols }));
        let Some((returned, line)) = read_line(editor, prompt) else { break };
        editor = returned;
        match line {
            Ok(line) if line.trim().is_empty() && !is_in_routine => {}
            Ok(line) => command = line,
            Err(ReadlineError::Interrupted) => {
                debugger.abandon_routine();
                command.clear();
                continue;
            }
            Err(_) => break,
        }
        if let Err(error) = console.execute(debugger, &command) {
            terminal::eprintln(&error.to_string());
        }
        if is_in_routine {
            command.clear();
        }
        signals::forget_ctrl_c();
    }
    Ok(if signals::is_interrupted() { Outcome::Interrupted } else { Outcome::Success })
}

/// Reads on another thread, so that this one can give up when a signal comes.
fn read_line(
    mut editor: Editor,
    prompt: &'static str,
) -> Option<(Editor, rustyline::Result<String>)> {
    // The editor turns echo off while it reads, and cannot be told to stop.
    #[cfg(unix)]
    let modes = rustix::termios::tcgetattr(std::io::stdin());
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let line = editor.readline(prompt);
        let _ = sender.send((editor, line));
    });
    let answer = signals::receive(&receiver);
    #[cfg(unix)]
    if let (None, Ok(modes)) = (&answer, modes) {
        let now = rustix::termios::OptionalActions::Now;
        let _ = rustix::termios::tcsetattr(std::io::stdin(), now, &modes);
        terminal::eprintln("");
    }
    answer
}

#[derive(rustyline::Helper, rustyline::Highlighter, rustyline::Hinter, rustyline::Validator)]
struct Completer {
    symbols: Arc<Symbols>,
}

impl rustyline::completion::Completer for Completer {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(pacboard_debugger::complete(&line[..cursor], &self.symbols))
    }
}
