//! The user's own labels, comments and ranges, and the text file that holds them.

use std::collections::BTreeMap;
use std::fmt;

use pacboard_files::{parse_hex, printable};

use crate::words::is_name;

const HEADING: &str = "pacboard notes";

/// What a user has noted about a program. `Display` writes the file that [`Notes::parse`] reads:
///
/// ```text
/// pacboard notes 1
/// label $2966 pick_exit
/// comment $2966 any text, to the end of the line
/// data $3000..$30FF words
/// code $0100..$01FF
/// ```
///
/// Version 2 adds `rst $28 bytes 2` and `rst $20 table`. It is written only if there is such a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// A name for each address.
    pub labels: BTreeMap<u16, String>,
    /// One line of text for each address.
    pub comments: BTreeMap<u16, String>,
    /// Where ranges overlap, the later one holds.
    pub ranges: Vec<NotedRange>,
    /// What follows each use of the restart at an address.
    pub restarts: BTreeMap<u16, Inline>,
}

/// What a restart takes from the bytes after each `rst`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    /// This many bytes, after which it returns.
    Bytes(u8),
    /// One address from a table, to which it jumps.
    Table,
}

impl Inline {
    /// Whether an `rst` can go to `address`.
    pub fn is_restart(address: u16) -> bool {
        address & !0x38 == 0
    }
}

impl fmt::Display for Inline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bytes(count) => write!(out, "bytes {count}"),
            Self::Table => out.write_str("table"),
        }
    }
}

/// Addresses whose content the user has stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotedRange {
    /// The first address.
    pub first: u16,
    /// The last address, which is in the range.
    pub last: u16,
    /// What is there.
    pub content: Content,
}

/// What a range holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Instructions.
    Code,
    /// 8-bit values.
    Bytes,
    /// 16-bit values.
    Words,
    /// Characters.
    Text,
}

/// A line of a notes file could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct NotesError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong, and what to write instead.
    pub cause: NotesMistake,
}

/// What is wrong with a line of a notes file.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum NotesMistake {
    #[error("these notes need a newer pacboard. Update it")]
    Newer,
    #[error("start the line with label, comment, data, code or rst")]
    Keyword,
    #[error("write a restart as `rst $28 bytes 2` or `rst $20 table`")]
    Restart,
    #[error("write a label as `label $2966 pick_exit`")]
    Label,
    #[error(
        "write a range as `code $0100..$01FF` or `data $3000..$30FF bytes`, with bytes, words or text"
    )]
    Range,
    #[error("the range ends before it starts. Put the lower address first")]
    Backwards,
    #[error("`{0}` is not an address. Write it as $2966")]
    Address(String),
}

impl Notes {
    /// Reads a notes file. Blank lines, and lines that start with `#` or `;`, are ignored.
    pub fn parse(text: &str) -> Result<Self, NotesError> {
        let mut notes = Self::default();
        for (line, statement) in statements(text) {
            notes.read_statement(statement).map_err(|cause| NotesError { line, cause })?;
        }
        Ok(notes)
    }

    pub(crate) fn recognise(text: &str) -> bool {
        statements(text).next().is_some_and(|(_, first)| {
            let words = Vec::from_iter(first.split_whitespace().take(2));
            words.join(" ").eq_ignore_ascii_case(HEADING)
        })
    }

    fn read_statement(&mut self, statement: &str) -> Result<(), NotesMistake> {
        let (keyword, rest) = split_word(statement);
        let (place, text) = split_word(rest);
        match (keyword.to_lowercase().as_str(), text.to_lowercase().as_str()) {
            ("pacboard", "1" | "2") => {}
            ("pacboard", _) => return Err(NotesMistake::Newer),
            ("label", _) if is_name(text) => _ = self.labels.insert(address(place)?, text.into()),
            ("label", _) => return Err(NotesMistake::Label),
            ("comment", "") => _ = self.comments.remove(&address(place)?),
            ("comment", _) => _ = self.comments.insert(address(place)?, printable(text)),
            ("code", "") => self.ranges.push(range(place, Content::Code)?),
            ("data", "" | "bytes") => self.ranges.push(range(place, Content::Bytes)?),
            ("data", "words") => self.ranges.push(range(place, Content::Words)?),
            ("data", "text") => self.ranges.push(range(place, Content::Text)?),
            ("code" | "data", _) => return Err(NotesMistake::Range),
            ("rst", text) => {
                let restart = Some(address(place)?).filter(|&it| Inline::is_restart(it));
                let (restart, inline) = restart.zip(inline(text)).ok_or(NotesMistake::Restart)?;
                self.restarts.insert(restart, inline);
            }
            _ => return Err(NotesMistake::Keyword),
        }
        Ok(())
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{HEADING} {}", if self.restarts.is_empty() { 1 } else { 2 })?;
        for (address, name) in &self.labels {
            writeln!(out, "label ${address:04X} {name}")?;
        }
        for (address, text) in &self.comments {
            writeln!(out, "comment ${address:04X} {}", printable(text))?;
        }
        for NotedRange { first, last, content } in &self.ranges {
            let place = format!("${first:04X}..${last:04X}");
            match content {
                Content::Code => writeln!(out, "code {place}"),
                Content::Bytes => writeln!(out, "data {place} bytes"),
                Content::Words => writeln!(out, "data {place} words"),
                Content::Text => writeln!(out, "data {place} text"),
            }?;
        }
        for (address, inline) in &self.restarts {
            writeln!(out, "rst ${address:02X} {inline}")?;
        }
        Ok(())
    }
}

/// The lines that say something, with their numbers.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', ';']))
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn address(word: &str) -> Result<u16, NotesMistake> {
    parse_hex(word).ok_or_else(|| NotesMistake::Address(printable(word)))
}

fn inline(text: &str) -> Option<Inline> {
    match split_word(text) {
        ("table", "") => Some(Inline::Table),
        ("bytes", count) => count.parse().ok().map(Inline::Bytes),
        _ => None,
    }
}

fn range(place: &str, content: Content) -> Result<NotedRange, NotesMistake> {
    let (first, last) = place.split_once("..").unwrap_or((place, place));
    let (first, last) = (address(first)?, address(last)?);
    if first > last {
        return Err(NotesMistake::Backwards);
    }
    Ok(NotedRange { first, last, content })
}
