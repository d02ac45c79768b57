//! Standard output and standard error, neither of which may cause a panic.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use pacboard_editor::Client;

static OUTPUT_ERROR: OnceLock<io::Error> = OnceLock::new();
static EDITOR: OnceLock<Client> = OnceLock::new();

/// Sends all that follows to an editor's debug console, as standard output carries its protocol.
pub fn send_to(editor: Client) {
    let _ = EDITOR.set(editor);
}

/// The editor that has taken the terminal's place.
pub fn editor() -> Option<&'static Client> {
    EDITOR.get()
}

/// Writes a result.
pub fn print(text: &str) {
    if let Some(editor) = editor() {
        editor.print(text);
    } else if !is_closed()
        && let Err(error) = io::stdout().write_all(text.as_bytes())
    {
        let _ = OUTPUT_ERROR.set(error);
    }
}

/// Writes a line of results.
pub fn println(text: &str) {
    print(&format!("{text}\n"));
}

/// Writes a result, and shows it even if its line is unfinished.
pub fn print_now(text: &str) {
    print(text);
    let _ = io::stdout().flush();
}

/// Writes a line to standard error.
pub fn eprintln(text: &str) {
    let line = format!("{text}\n");
    match editor() {
        Some(editor) => editor.print(&line),
        None => _ = io::stderr().write_all(line.as_bytes()),
    }
}

/// Writes a note, a warning or an error.
pub fn note(text: &str) {
    eprintln(&format!("pacboard: {text}"));
}

/// Writes several notes.
pub fn notes(lines: &[String]) {
    for line in lines {
        note(line);
    }
}

/// Warns of each option that was given, since it does not apply to `subject`.
pub fn warn_of_ignored(options: &[(&str, bool)], subject: &str) {
    notes(&ignored(options, subject));
}

/// The same warnings, a line each.
pub fn ignored(options: &[(&str, bool)], subject: &str) -> Vec<String> {
    let given = options.iter().filter(|(_, is_given)| *is_given);
    given
        .map(|(name, _)| format!("warning: {name} does not apply to {subject}, and is ignored"))
        .collect()
}

/// Whether results can no longer be written.
pub fn is_closed() -> bool {
    OUTPUT_ERROR.get().is_some()
}

/// Fails if results were lost, unless that is because the reader has stopped reading.
pub fn finish() -> anyhow::Result<()> {
    let flushed = io::stdout().flush().err();
    match OUTPUT_ERROR.get().or(flushed.as_ref()) {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(pacboard_files::Error::writing("standard output".as_ref(), error).into())
        }
        _ => Ok(()),
    }
}

/// Shows how far a long job has come: in place on a terminal, and a line a tenth elsewhere.
pub struct Progress {
    what: &'static str,
    total: u64,
    tenths: u64,
    shown_at: Option<Instant>,
}

impl Progress {
    pub fn new(what: &'static str, total: u64) -> Self {
        Self { what, total: total.max(1), tenths: 0, shown_at: None }
    }

    pub fn show(&mut self, done: u64) {
        let line = format!("{}: {done} of {}", self.what, self.total);
        let tenths = done.saturating_mul(10) / self.total;
        if !io::stderr().is_terminal() {
            if std::mem::replace(&mut self.tenths, tenths) < tenths {
                note(&line);
            }
        } else if self.shown_at.is_none_or(|shown| shown.elapsed() > Duration::from_millis(100)) {
            let _ = write!(io::stderr(), "\r{line}\r");
            self.shown_at = Some(Instant::now());
        }
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if self.shown_at.take().is_some() {
            let _ = write!(io::stderr(), "\r{:60}\r", "");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
