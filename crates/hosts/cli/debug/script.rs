//! Debugger commands from a file or a pipe.

use std::io;
use std::sync::mpsc;

use pacboard_debugger::{Debugger, Error, Script};
use pacboard_files as files;
use pacboard_machine::{CPU_HZ, FRAME_TSTATES};
use pacboard_session::Host;

use super::Console;
use crate::{Outcome, signals, terminal};

pub const SIZE_LIMIT: usize = 16 << 20;
/// The frames that a command may take to arrive, unless `--frames` says otherwise.
const TEN_MINUTES: u64 = (600 * CPU_HZ).div_ceil(FRAME_TSTATES);
/// How many lines of standard input are read before they are needed.
const READ_AHEAD: usize = 64;

pub fn of_text(name: &str, text: &str) -> Script {
    Script::of_lines(name, Vec::from_iter(text.lines().map(String::from)).into_iter().map(Ok))
}

/// Each line is carried out as soon as it comes, so that another program can hold a conversation.
pub fn of_standard_input() -> Script {
    const NAME: &str = "standard input";
    // Another thread waits for the input, so that this one can notice a signal.
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    std::thread::spawn(move || {
        let send = |line: &str| sender.send(Ok(line.into())).is_ok();
        if let Err(error) = files::read_lines(io::stdin().lock(), SIZE_LIMIT, send) {
            let _ = sender.send(Err(files::Error::reading(NAME.as_ref(), &error).into()));
        }
    });
    Script::of_lines(NAME, std::iter::from_fn(move || signals::receive(&receiver)))
}

pub fn run(mut script: Script, debugger: &mut Debugger, console: &mut Console) -> Outcome {
    debugger.allow_each_run(TEN_MINUTES);
    while let Some(outcome) = script.step(debugger, |debugger, line| {
        if terminal::is_closed() && !is_blank(line) {
            return Err(Error::Withheld("standard output was closed"));
        }
        console.execute(debugger, line)
    }) {
        if console.outputs.interrupted() {
            return Outcome::Interrupted;
        }
        if let Err(error) = outcome {
            terminal::note(&error.to_string());
        }
    }
    if signals::is_interrupted() { Outcome::Interrupted } else { script.result(debugger).into() }
}

fn is_blank(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#')
}
