//! The `ASSERTION` and `LOGPOINT` comments of a program's source, in DeZog's spelling.

use std::collections::HashMap;

use pacboard_machine::{Machine, Marks, Use};
use pacboard_session::Session;
use pacboard_symbols::{Check, CheckKind, Symbols};

use crate::language::{ArgumentError, Arguments, Expression};

/// A program's comments, ready to be carried out.
#[derive(Default)]
pub struct Checks {
    /// Each with what is said when it is false.
    assertions: HashMap<u16, Vec<(Expression, String)>>,
    logpoints: HashMap<u16, Vec<Vec<Piece>>>,
    warnings: Vec<String>,
}

/// A part of a logpoint's message.
enum Piece {
    Text(String),
    Value(Expression, fn(i64) -> String),
}

impl Checks {
    /// Reads those of `symbols`.
    pub fn of(symbols: &Symbols) -> Self {
        let mut checks = Self::default();
        for check in symbols.checks() {
            if let Err(error) = checks.add(check, symbols) {
                let warning =
                    format!("warning: the comment at {} is left out: {error}", check.place);
                checks.warnings.push(warning);
            }
        }
        checks.warnings.dedup();
        checks
    }

    fn add(&mut self, check: &Check, symbols: &Symbols) -> Result<(), ArgumentError> {
        let Check { address, text, place, .. } = check;
        if check.kind == CheckKind::Logpoint {
            self.logpoints.entry(*address).or_default().push(message(text, *address, symbols)?);
            return Ok(());
        }
        // With no condition, it says that the instruction is never reached.
        let text = if text.is_empty() { "false" } else { text };
        let condition = expression(text, *address, symbols)?;
        let failure = format!("the assertion `{text}` at {place} is false");
        self.assertions.entry(*address).or_default().push((condition, failure));
        Ok(())
    }

    /// A line for each comment that cannot be understood.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Adds the marks at which a run has to stop for them.
    pub fn mark(&self, marks: &mut Option<Marks>) {
        for &address in self.assertions.keys().chain(self.logpoints.keys()) {
            marks.get_or_insert_default().set(address, Use::Execute);
        }
    }

    /// What the logpoints on the next instruction say.
    pub fn log_lines(&self, session: &Session) -> Vec<String> {
        let machine = session.machine();
        let messages = self.logpoints.get(&machine.pc()).into_iter().flatten();
        messages.map(|pieces| pieces.iter().map(|piece| piece.show(machine)).collect()).collect()
    }

    /// What is wrong, if an assertion on the next instruction does not hold.
    pub fn broken_assertion(&self, session: &Session) -> Option<String> {
        let machine = session.machine();
        let mut assertions = self.assertions.get(&machine.pc())?.iter();
        let (_, failure) = assertions.find(|(it, _)| it.evaluate(machine).unwrap_or(0) == 0)?;
        Some(failure.clone())
    }
}

impl Piece {
    fn show(&self, machine: &Machine) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Value(value, format) => {
                value.evaluate(machine).map_or_else(|error| error.to_string(), format)
            }
        }
    }
}

/// Text with `${EXPR}` or `${EXPR:FORMAT}` in it.
fn message(mut text: &str, address: u16, symbols: &Symbols) -> Result<Vec<Piece>, ArgumentError> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once("${") {
        let (inside, after) = rest.split_once('}').ok_or(ArgumentError::Missing("`}`".into()))?;
        let (value, name) = inside.rsplit_once(':').unwrap_or((inside, "int"));
        let format: fn(i64) -> String = match name.trim() {
            "hex" | "hex8" => |value| format!("${value:02X}"),
            "hex16" => |value| format!("${value:04X}"),
            "bits" => |value| format!("{value:08b}"),
            "int8" => |value| (value as i8).to_string(),
            "int16" => |value| (value as i16).to_string(),
            _ => |value| value.to_string(),
        };
        pieces.push(Piece::Text(before.into()));
        pieces.push(Piece::Value(expression(value, address, symbols)?, format));
        text = after;
    }
    pieces.push(Piece::Text(text.into()));
    Ok(pieces)
}

/// An expression in a comment on the instruction at `address`.
fn expression(text: &str, address: u16, symbols: &Symbols) -> Result<Expression, ArgumentError> {
    let text = translate(text, address, symbols);
    let mut arguments = Arguments::new(&text);
    let formula = arguments.formula(symbols)?;
    arguments.end().map(|()| formula.expression)
}

/// Writes `b@(hl)` as `[(hl)]` and `w@(hl)` as `word[(hl)]`, and a local label in full.
fn translate(mut text: &str, address: u16, symbols: &Symbols) -> String {
    let routine = symbols.function(address).map(|function| function.name).unwrap_or_default();
    let mut translation = String::new();
    let mut closers = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_in_word = |c: char| c.is_alphanumeric() || "_.@".contains(c);
        let length = text.find(|c| !is_in_word(c)).unwrap_or(text.len()).max(first.len_utf8());
        let (word, rest) = text.split_at(length);
        let is_peek = translation.ends_with('[');
        let local = format!("{routine}{word}");
        translation += match word.to_ascii_lowercase().as_str() {
            "b@" => "[",
            "w@" => "word[",
            "true" => "1",
            "false" => "0",
            "(" => {
                closers.push(if is_peek { ")]" } else { ")" });
                word
            }
            ")" => closers.pop().unwrap_or(word),
            _ if first == '.' && symbols.value(&local).is_some() => &local,
            _ => word,
        };
        text = rest;
    }
    translation
}
