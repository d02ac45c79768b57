//! What the debugger has to say, until a host takes it.

/// A line of output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// What a command was asked for.
    Result(String),
    /// What the debugger did, or why it stopped.
    Note(String),
}

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) lines: Vec<Line>,
    /// How many of those a host has looked at, and left.
    seen: usize,
}

impl Output {
    pub(crate) fn take(&mut self) -> Vec<Line> {
        std::mem::take(self).lines
    }

    pub(crate) fn look(&mut self) -> &[Line] {
        let seen = std::mem::replace(&mut self.seen, self.lines.len());
        &self.lines[seen..]
    }

    pub(crate) fn say(&mut self, text: String) {
        self.lines.push(Line::Result(text));
    }

    pub(crate) fn say_all(&mut self, lines: impl IntoIterator<Item = String>) {
        self.lines.extend(lines.into_iter().map(Line::Result));
    }

    pub(crate) fn note(&mut self, text: String) {
        self.lines.push(Line::Note(text));
    }
}
