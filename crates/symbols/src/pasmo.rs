//! The output of `pasmo -d`, which has addresses but no file names or line numbers.
//!
//! Lines are found by walking the source in step with it. A label anchors the walk; after that,
//! each instruction is matched with the next statement that has the same mnemonic.

use std::collections::HashMap;
use std::path::Path;

use crate::Certainty;
use crate::formats::{Facts, Read, hex, is_name};

/// The name under which the main source file is asked for.
pub(crate) const MAIN_SOURCE: &str = "";
const INCLUDE_DEPTH: usize = 16;
const STATEMENT_LIMIT: usize = 200_000;
/// How far ahead an instruction is looked for, to get past a branch of `if` that was not taken.
const LOOK_AHEAD: usize = 64;

const MNEMONICS: &str = "adc add and bit call ccf cp cpd cpdr cpi cpir cpl daa dec di djnz ei ex exx halt im in inc ind \
    indr ini inir jp jr ld ldd lddr ldi ldir neg nop or otdr otir out outd outi pop push res ret reti retn rl rla rlc \
    rlca rld rr rra rrc rrca rrd rst sbc scf set sla sll sra srl sub xor";

pub(crate) fn recognise(text: &str) -> bool {
    text.lines().any(|line| {
        entry(line).is_some_and(|(_, bytes, statement)| !bytes.is_empty() && !statement.is_empty())
    })
}

/// The address, bytes and statement of a line such as `0001:31C04F<tab>LD SP, 4FC0`.
fn entry(line: &str) -> Option<(u16, &str, &str)> {
    let (address, rest) = line.split_once(':').filter(|(address, _)| address.len() == 4)?;
    let (bytes, statement) =
        rest.split_once('\t').filter(|(bytes, _)| bytes.bytes().all(|b| b.is_ascii_hexdigit()))?;
    Some((hex(address)?, bytes, statement.trim()))
}

/// The source that has the debug file's name, or else the only one beside it.
pub(crate) fn find_main_source(debug_file: &Path) -> Option<String> {
    let name = debug_file.file_name()?.to_string_lossy();
    let stem = name.split('.').next()?;
    let entries = std::fs::read_dir(debug_file.with_file_name(".")).ok()?.flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let sources: Vec<_> = names
        .filter(|name| [".asm", ".z80"].iter().any(|ending| name.to_lowercase().ends_with(ending)))
        .collect();
    let own = sources
        .iter()
        .find(|source| source.rsplit_once('.').is_some_and(|(other, _)| other == stem));
    own.or(sources.first().filter(|_| sources.len() == 1)).cloned()
}

struct Statement {
    file: usize,
    line: usize,
    label: Option<String>,
    word: String,
    /// If it is a repeat: the line and mnemonic of each instruction in it.
    body: Vec<(usize, String)>,
}

impl Statement {
    /// The line of the next `word` in its body, which goes round and round from `cursor`. What
    /// comes of a macro is put down to the line that uses it.
    fn line_in_body(&self, word: &str, cursor: &mut usize) -> usize {
        let mut round = (*cursor..self.body.len()).chain(0..*cursor).take(LOOK_AHEAD);
        let found = round.find(|&at| self.body[at].1 == word).inspect(|at| *cursor = at + 1);
        found.map_or(self.line, |at| self.body[at].0)
    }
}

#[derive(Default)]
struct Source {
    files: Vec<(String, String)>,
    /// In the order of assembly, without the bodies of macros and repeats.
    statements: Vec<Statement>,
    macros: Vec<String>,
}

impl Source {
    fn include(&mut self, name: &str, read: Read, depth: usize) {
        let Some((name, text)) =
            read(name).filter(|_| depth < INCLUDE_DEPTH && self.files.len() < 1000)
        else {
            return;
        };
        let file = self.files.len();
        self.files.push((name, text.clone()));
        let (mut nesting, mut in_repeat) = (0_usize, false);
        for (line, text) in (1..).zip(text.lines()) {
            let (label, word, rest) = self.split(text);
            let is_hidden = nesting > 0;
            if nesting == 0 {
                in_repeat = word == "rept" || word == "irp";
            } else if let Some(repeat) = self.statements.last_mut()
                && in_repeat
                && nesting == 1
                && is_mnemonic(&word)
            {
                repeat.body.push((line, word.clone()));
            }
            match word.as_str() {
                "endm" => nesting = nesting.saturating_sub(1),
                "macro" | "rept" | "irp" => nesting += 1,
                _ => {}
            }
            match word.as_str() {
                _ if is_hidden || self.statements.len() > STATEMENT_LIMIT => {}
                "macro" => self.macros.push(
                    label.unwrap_or(rest.split(',').next().unwrap_or("").trim()).to_lowercase(),
                ),
                "include" => self.include(rest.trim().trim_matches(['"', '\'']), read, depth + 1),
                _ if label.is_none() && word.is_empty() => {}
                _ => self.statements.push(Statement {
                    file,
                    line,
                    label: label.map(String::from),
                    word,
                    body: Vec::new(),
                }),
            }
        }
    }

    /// A line's label, its mnemonic or directive in lower case, and the rest.
    fn split<'a>(&self, line: &'a str) -> (Option<&'a str>, String, &'a str) {
        let next_word = |text: &'a str| {
            let text = text.trim_start();
            text.split_at(
                text.find(|c: char| c.is_whitespace() || c == ':' || c == '(')
                    .unwrap_or(text.len()),
            )
        };
        let (first, rest) = next_word(line.split(';').next().unwrap_or_default());
        let word = first.to_lowercase();
        let is_directive = "org include incbin macro rept irp endm if else endif proc endp local public end db dw ds defb defw defs defm"
            .split(' ')
            .any(|directive| directive == word);
        if !rest.starts_with(':')
            && (!is_name(first)
                || is_mnemonic(&word)
                || is_directive
                || self.macros.contains(&word))
        {
            return (None, word, rest);
        }
        let (second, rest) = next_word(rest.trim_start_matches(':'));
        (Some(first), second.to_lowercase(), rest)
    }
}

pub(crate) fn is_mnemonic(word: &str) -> bool {
    MNEMONICS.split(' ').any(|mnemonic| mnemonic == word)
}

pub(crate) fn parse(text: &str, read: Read, facts: &mut Facts) {
    let mut source = Source::default();
    source.include(MAIN_SOURCE, read, 0);
    let statements = &source.statements;
    let labelled = statements
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, statement)| Some((statement.label.as_deref()?, index)));
    let labels: HashMap<_, _> = labelled.collect();
    let find = |from: usize, test: &dyn Fn(&str) -> bool| {
        (from..statements.len()).take(LOOK_AHEAD).find(|&at| test(&statements[at].word))
    };

    let mut next = 0;
    // While a macro or repeat is expanded: how deeply, and the statement that started it.
    let (mut depth, mut expansion, mut cursor) = (0_usize, None, 0);
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let opens = match words[..] {
            ["Expanding", "MACRO", name] => Some(name.to_lowercase()),
            [word @ ("REPT" | "IRP"), ..] => Some(word.to_lowercase()),
            _ => None,
        };
        if let Some(opener) = opens {
            if depth == 0 {
                (expansion, cursor) = (find(next, &|word| word == opener), 0);
                next = expansion.map_or(next, |at| at + 1);
            }
            depth += 1;
        } else if line == "\t\tENDM" {
            depth = depth.saturating_sub(1);
        } else if let [name, "EQU", value] = words[..] {
            hex(value).map(|value| {
                facts.name(
                    name,
                    value,
                    if value < 0x4000 { Certainty::Constant } else { Certainty::Likely },
                )
            });
        } else if let Some((address, _, statement)) = entry(line) {
            let word = statement.split(' ').next().unwrap_or_default().to_lowercase();
            if let Some(name) = statement.strip_prefix("label ") {
                facts.name(name, address, Certainty::Label);
                next = labels.get(name).copied().filter(|_| depth == 0).unwrap_or(next);
            } else if is_mnemonic(&word) {
                let found = if depth > 0 {
                    expansion
                } else {
                    find(next, &|other| other == word).inspect(|at| next = at + 1)
                };
                let place = found.map(|at| &statements[at]).map(|found| {
                    let line = if depth == 1 {
                        found.line_in_body(&word, &mut cursor)
                    } else {
                        found.line
                    };
                    (source.files[found.file].0.clone(), line, address)
                });
                facts.lines.extend(place);
            }
        }
    }
    facts.texts = source.files;
}
