//! Debugger commands from a file or a pipe. The first that fails ends the script.

use std::io::{self, BufRead, Read};
use std::sync::mpsc;

use anyhow::bail;
use pacboard_debugger::Error;
use pacboard_files as files;
use pacboard_session::Host;

use super::Console;
use crate::{Outcome, signals, terminal};

pub const SIZE_LIMIT: usize = 16 << 20;
/// How many lines of standard input are read before they are needed.
const READ_AHEAD: usize = 64;

pub fn run_text(console: &mut Console, name: &str, text: &str) -> anyhow::Result<Outcome> {
    run(console, name, text.lines().map(|line| Ok(line.into())))
}

/// Carries out each line as soon as it comes, so that another program can hold a conversation.
pub fn run_standard_input(console: &mut Console) -> anyhow::Result<Outcome> {
    // Another thread waits for the input, so that this one can notice a signal.
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    std::thread::spawn(move || {
        loop {
            let lines = match read_to_line_feed() {
                Ok(Some(text)) => Vec::from_iter(text.lines().map(|line| Ok(line.into()))),
                Ok(None) => return,
                Err(error) => vec![Err(error)],
            };
            if lines.into_iter().any(|line| sender.send(line).is_err()) {
                return;
            }
        }
    });
    run(console, "standard input", std::iter::from_fn(|| signals::receive(&receiver)))
}

/// That is several lines, if they end in carriage returns alone.
fn read_to_line_feed() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    match io::stdin().lock().take(SIZE_LIMIT as u64).read_until(b'\n', &mut bytes)? {
        0 => Ok(None),
        SIZE_LIMIT => {
            let limit = files::size(SIZE_LIMIT);
            Err(io::Error::other(format!("a line is over {limit}. Check that it is a script")))
        }
        // UTF-16 is cut in the middle of its line feed, which leaves half a character.
        _ => Ok(Some(files::decode_text(&bytes).trim_end_matches('\u{FFFD}').into())),
    }
}

fn run(
    console: &mut Console,
    name: &str,
    lines: impl Iterator<Item = io::Result<String>>,
) -> anyhow::Result<Outcome> {
    for (number, line) in (1..).zip(lines) {
        let line = line.map_err(|error| files::Error::reading(name.as_ref(), &error))?;
        if terminal::is_closed() && !is_blank(&line) {
            bail!("{name}, line {number}: not carried out, because standard output was closed");
        }
        let outcome = console.execute(&line);
        if console.outputs.interrupted() {
            return Ok(Outcome::Interrupted);
        }
        if let Err(error) = outcome {
            terminal::note(&format!("{name}, line {number}: {error}"));
            let is_assertion = matches!(error, Error::Assertion(_));
            return Ok(if is_assertion { Outcome::Wrong } else { Outcome::Unusable });
        }
        if console.debugger.is_finished() {
            return Ok(Outcome::Success);
        }
    }
    Ok(if signals::is_interrupted() { Outcome::Interrupted } else { Outcome::Success })
}

fn is_blank(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#')
}
