//! Writing to the editor.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pacboard_files::{Files, shown};
use pacboard_session::{Notice, Session, Transcript};
use pacboard_symbols::{SourceFile, Symbols};
use serde_json::{Value, json};

use crate::wire::Request;

/// A line that the program never ends is shown once it is this long.
const LONGEST_LINE: usize = 200;

/// The editor. Its clones all write to the same one.
#[derive(Clone)]
pub struct Client(Arc<Mutex<State>>);

struct State {
    output: Box<dyn Write + Send>,
    messages_sent: u64,
    /// The number that the editor gives to a file's first line.
    first_line: usize,
    transcript: Transcript,
    /// What the program has printed of a line.
    open_line: String,
}

impl Client {
    pub(crate) fn new(output: Box<dyn Write + Send>) -> Self {
        let (transcript, open_line) = Default::default();
        let state = State { output, messages_sent: 0, first_line: 1, transcript, open_line };
        Self(Arc::new(Mutex::new(state)))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, mut message: Value) {
        let mut state = self.state();
        state.messages_sent += 1;
        message["seq"] = state.messages_sent.into();
        let body = message.to_string();
        // An editor that has gone is noticed where its messages are read.
        let _ = write!(state.output, "Content-Length: {}\r\n\r\n{body}", body.len());
        let _ = state.output.flush();
    }

    pub(crate) fn respond(&self, request: &Request, reply: anyhow::Result<Value>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": reply.is_ok(),
        });
        response["body"] = reply.unwrap_or_else(|error| {
            response["message"] = format!("{error:#}").into();
            json!({})
        });
        self.send(response);
    }

    pub(crate) fn event(&self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// Shows text in the debug console.
    pub fn print(&self, text: &str) {
        self.end_line();
        self.event("output", json!({ "category": "console", "output": text }));
    }

    /// Shows a lint or what the program prints, with its line of source. Returns false for any
    /// other notice.
    pub fn show(&self, notice: &Notice, session: &Session) -> bool {
        let symbols = session.symbols();
        match notice {
            Notice::Lint(finding) => {
                self.end_line();
                self.output_at("stderr", finding.describe(symbols) + "\n", finding.pc, symbols);
            }
            Notice::Console(byte) => {
                let mut state = self.state();
                let text = state.transcript.text(*byte);
                state.open_line += &text;
                if text == "\n" || state.open_line.len() > LONGEST_LINE {
                    let line = std::mem::take(&mut state.open_line);
                    drop(state);
                    self.output_at("stdout", line, session.accessor(), symbols);
                }
            }
            _ => return false,
        }
        true
    }

    /// Shows what the program has printed of a line so far.
    pub(crate) fn end_line(&self) {
        let line = std::mem::take(&mut self.state().open_line);
        if !line.is_empty() {
            self.event("output", json!({ "category": "stdout", "output": line }));
        }
    }

    fn output_at(&self, category: &str, text: String, address: u16, symbols: &Symbols) {
        let mut body = json!({ "category": category, "output": text });
        if let Some((source, line)) = self.place_of(address, symbols) {
            (body["source"], body["line"]) = (source, line.into());
        }
        self.event("output", body);
    }

    pub(crate) fn count_lines_from(&self, first_line: usize) {
        self.state().first_line = first_line;
    }

    /// The editor's number for a line.
    pub(crate) fn line_out(&self, line: usize) -> usize {
        (line + self.state().first_line).saturating_sub(1)
    }

    /// Our number for one of the editor's lines.
    pub(crate) fn line_in(&self, line: u32) -> usize {
        line as usize + 1 - self.state().first_line
    }

    /// The source and line that hold an address, if the editor can show them.
    pub(crate) fn place_of(&self, address: u16, symbols: &Symbols) -> Option<(Value, usize)> {
        let (file, line) = symbols.sources().around(address)?;
        Some((source(file, symbols)?, self.line_out(line)))
    }
}

/// A file as the protocol names it. The editor has to ask for one that is not on the disk.
fn source(file: &SourceFile, symbols: &Symbols) -> Option<Value> {
    if let Some(path) = file.path.as_deref().filter(|path| Files::DISK.is_file(path)) {
        // `..` is taken out by hand, so that a folder keeps the name that the editor knows it by.
        let mut tidy = std::path::PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            match part {
                std::path::Component::ParentDir => _ = tidy.pop(),
                _ => tidy.push(part),
            }
        }
        return Some(json!({ "name": file.name, "path": shown(&tidy) }));
    }
    let index = symbols.sources().files().iter().position(|other| other.name == file.name)?;
    (!file.lines.is_empty()).then(|| json!({ "name": file.name, "sourceReference": index + 1 }))
}
