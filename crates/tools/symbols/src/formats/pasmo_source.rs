//! Reads assembly source as a list of statements, in the order in which pasmo assembles them.

use crate::facts::ReadSource;
use crate::words::{is_mnemonic, is_name, without_comment};

/// The name under which the main source file is asked for.
pub(crate) const MAIN_SOURCE: &str = "";
const INCLUDE_DEPTH: usize = 16;
const FILE_LIMIT: usize = 1000;
const STATEMENT_LIMIT: usize = 200_000;

const DIRECTIVES: [&str; 22] = [
    "org", "include", "incbin", "macro", "rept", "irp", "endm", "if", "else", "endif", "proc",
    "endp", "local", "public", "end", "db", "dw", "ds", "defb", "defw", "defs", "defm",
];

pub(super) struct File {
    pub(super) name: String,
    pub(super) text: String,
}

pub(super) struct Statement {
    /// Its file's place in [`Source::files`].
    pub(super) file: usize,
    pub(super) line: usize,
    pub(super) label: Option<String>,
    /// Its mnemonic, directive or macro, in lower case.
    pub(super) word: String,
    /// The instructions that it repeats, if it is `rept` or `irp`.
    pub(super) body: Vec<Repeated>,
}

pub(super) struct Repeated {
    pub(super) line: usize,
    pub(super) mnemonic: String,
}

#[derive(Default)]
pub(super) struct Source {
    pub(super) files: Vec<File>,
    /// Without the bodies of macros and repeats.
    pub(super) statements: Vec<Statement>,
    macros: Vec<String>,
}

impl Source {
    pub(super) fn read(read: ReadSource) -> Self {
        let mut source = Self::default();
        source.include(MAIN_SOURCE, read, 0);
        source
    }

    fn include(&mut self, name: &str, read: ReadSource, depth: usize) {
        if depth == INCLUDE_DEPTH || self.files.len() == FILE_LIMIT {
            return;
        }
        let Some((name, text)) = read(name) else { return };
        let file = self.files.len();
        self.files.push(File { name, text: text.clone() });

        // How many macros and repeats are open, and whether the outermost is a repeat.
        let mut nesting = 0_usize;
        let mut is_in_repeat = false;
        for (line, text) in (1..).zip(text.lines()) {
            let (label, word, operands) = self.split(text);
            let is_in_body = nesting > 0;
            if !is_in_body {
                is_in_repeat = word == "rept" || word == "irp";
            } else if let Some(repeat) = self.statements.last_mut()
                && is_in_repeat
                && nesting == 1
                && is_mnemonic(&word)
            {
                repeat.body.push(Repeated { line, mnemonic: word.clone() });
            }
            match word.as_str() {
                "endm" => nesting = nesting.saturating_sub(1),
                "macro" | "rept" | "irp" => nesting += 1,
                _ => {}
            }
            if is_in_body || self.statements.len() > STATEMENT_LIMIT {
                continue;
            }
            if word == "macro" {
                // Its name is its label, or else its first operand.
                let name = label.or(operands.split(',').next()).unwrap_or_default();
                self.macros.push(name.trim().to_lowercase());
            } else if word == "include" {
                self.include(operands.trim().trim_matches(['"', '\'']), read, depth + 1);
            } else if label.is_some() || !word.is_empty() {
                let label = label.map(String::from);
                self.statements.push(Statement { file, line, label, word, body: Vec::new() });
            }
        }
    }

    /// A line's label, its mnemonic or directive in lower case, and its operands.
    fn split<'a>(&self, line: &'a str) -> (Option<&'a str>, String, &'a str) {
        let (first, rest) = next_word(without_comment(line));
        let word = first.to_lowercase();
        let is_reserved = is_mnemonic(&word)
            || DIRECTIVES.contains(&word.as_str())
            || self.macros.contains(&word);
        if rest.starts_with(':') || is_name(first) && !is_reserved {
            let (second, operands) = next_word(rest.trim_start_matches(':'));
            (Some(first), second.to_lowercase(), operands)
        } else {
            (None, word, rest)
        }
    }
}

fn next_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|c: char| c.is_whitespace() || c == ':' || c == '(');
    text.split_at(end.unwrap_or(text.len()))
}
