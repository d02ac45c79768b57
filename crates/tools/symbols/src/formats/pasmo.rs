//! The output of `pasmo -d`, which has addresses but no file names or line numbers.
//!
//! Lines are found by walking the source in step with it. A label anchors the walk; after that,
//! each instruction is matched with the next statement that has the same mnemonic.

use std::collections::HashMap;

use super::pasmo_source::{Source, Statement};
use crate::facts::{Facts, ReadSource, Role};
use crate::words::{hex_digits, is_mnemonic};

/// How far ahead an instruction is looked for, to get past a branch of `if` that was not taken.
const LOOK_AHEAD: usize = 64;

/// A line such as `0001:31C04F<tab>LD SP, 4FC0`.
struct Entry<'a> {
    address: u16,
    bytes: &'a str,
    statement: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (address, rest) = line.split_once(':')?;
        let (bytes, statement) = rest.split_once('\t')?;
        if address.len() != 4 || !bytes.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self { address: hex_digits(address)?, bytes, statement: statement.trim() })
    }
}

pub(super) fn recognise(text: &str) -> bool {
    let mut entries = text.lines().filter_map(Entry::parse);
    entries.any(|entry| !entry.bytes.is_empty() && !entry.statement.is_empty())
}

pub(super) fn parse(text: &str, read: ReadSource, facts: &mut Facts) {
    let source = Source::read(read);
    let mut walk = Walk::new(&source.statements);
    for line in text.lines() {
        match Vec::from_iter(line.split_whitespace())[..] {
            ["Expanding", "MACRO", name] => walk.open_expansion(name),
            [repeat @ ("REPT" | "IRP"), ..] => walk.open_expansion(repeat),
            _ if line == "\t\tENDM" => walk.close_expansion(),
            [name, "EQU", value] => {
                if let Some(value) = hex_digits(value) {
                    facts.define(name, value, Role::Equate);
                }
            }
            _ => {
                let Some(Entry { address, statement, .. }) = Entry::parse(line) else { continue };
                let word = statement.split(' ').next().unwrap_or_default().to_lowercase();
                if let Some(name) = statement.strip_prefix("label ") {
                    facts.define(name, address, Role::Label);
                    walk.go_to_label(name);
                } else if is_mnemonic(&word)
                    && let Some((file, line)) = walk.place_of(&word)
                {
                    facts.add_line(&source.files[file].name, line, address);
                }
            }
        }
    }
    facts.texts = source.files.into_iter().map(|file| (file.name, file.text)).collect();
}

/// How far through the source the output has come.
struct Walk<'a> {
    statements: &'a [Statement],
    /// The first statement that has each label.
    labels: HashMap<&'a str, usize>,
    next: usize,
    /// How many macros and repeats are being expanded.
    depth: usize,
    /// The statement that started the outermost of them.
    expansion: Option<&'a Statement>,
    /// The next instruction in that statement's body.
    next_in_body: usize,
}

impl<'a> Walk<'a> {
    fn new(statements: &'a [Statement]) -> Self {
        let mut labels = HashMap::new();
        for (index, statement) in statements.iter().enumerate() {
            if let Some(label) = &statement.label {
                labels.entry(label.as_str()).or_insert(index);
            }
        }
        Self { statements, labels, next: 0, depth: 0, expansion: None, next_in_body: 0 }
    }

    fn go_to_label(&mut self, name: &str) {
        if let Some(&index) = self.labels.get(name)
            && self.depth == 0
        {
            self.next = index;
        }
    }

    fn open_expansion(&mut self, word: &str) {
        if self.depth == 0 {
            self.expansion = self.take_statement(&word.to_lowercase());
            self.next_in_body = 0;
        }
        self.depth += 1;
    }

    fn close_expansion(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// The file and line of the next instruction. What comes of a macro is put down to the line
    /// that uses it.
    fn place_of(&mut self, mnemonic: &str) -> Option<(usize, usize)> {
        let statement = match self.depth {
            0 => self.take_statement(mnemonic)?,
            _ => self.expansion?,
        };
        let repeated = if self.depth == 1 { self.take_repeated(statement, mnemonic) } else { None };
        Some((statement.file, repeated.unwrap_or(statement.line)))
    }

    /// Moves past the next statement with this word.
    fn take_statement(&mut self, word: &str) -> Option<&'a Statement> {
        let mut ahead = (self.next..self.statements.len()).take(LOOK_AHEAD);
        let found = ahead.find(|&index| self.statements[index].word == word)?;
        self.next = found + 1;
        Some(&self.statements[found])
    }

    /// Moves past the next such instruction in a body, which goes round and round. Gives its line.
    fn take_repeated(&mut self, repeat: &Statement, mnemonic: &str) -> Option<usize> {
        let round = (self.next_in_body..repeat.body.len()).chain(0..self.next_in_body);
        let found =
            round.take(LOOK_AHEAD).find(|&index| repeat.body[index].mnemonic == mnemonic)?;
        self.next_in_body = found + 1;
        Some(repeat.body[found].line)
    }
}
