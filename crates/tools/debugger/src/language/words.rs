//! What one word of an expression means: a number, a register or a name.

use pacboard_files::{parse_hex, strip_hex_mark};
use pacboard_machine::Register;
use pacboard_symbols::Symbols;

use super::ArgumentError;
use super::expression::{Counter, Expression};
use crate::listing::{address_of_made_up_name, hardware};

/// Where a word stands, which decides how it may be read.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// It is the whole of an address, so it may be hex with no `$`.
    pub(super) is_whole_address: bool,
    /// It is between brackets, where a register wins over any other reading.
    pub(super) is_in_brackets: bool,
}

pub(super) fn read(
    word: &str,
    position: Position,
    symbols: &Symbols,
) -> Result<Expression, ArgumentError> {
    if let Some(name) = word.strip_prefix('@') {
        return read_symbol(name, symbols);
    }
    if word.starts_with(|c: char| c.is_ascii_digit() || c == '$') {
        return number(word, position)
            .map(Expression::Number)
            .ok_or_else(|| ArgumentError::NotANumber(word.into()));
    }

    let register = register_or_counter(word);
    if position.is_in_brackets
        && let Some(register) = register
    {
        return Ok(register);
    }
    // A symbol that only differs from a register in its letter case is no rival to it.
    let is_spelt_exactly = || symbols.all().iter().any(|symbol| symbol.name == word);
    let symbol = symbols.value(word).filter(|_| register.is_none() || is_spelt_exactly());
    let is_bare_hex = position.is_whole_address && strip_hex_mark(word).is_none();
    let hex = parse_hex::<u16>(word).filter(|_| is_bare_hex && word.len() <= 4);

    let as_number = |value: u16| Expression::Number(value.into());
    let readings = [
        (register, format!("the register (write %{word})")),
        (symbol.map(as_number), format!("the symbol (write @{word})")),
        (hex.map(as_number), format!("the hex number (write ${word})")),
    ];
    let (mut meanings, descriptions): (Vec<_>, Vec<_>) = readings
        .into_iter()
        .filter_map(|(meaning, description)| Some((meaning?, description)))
        .unzip();
    match meanings.pop() {
        None => match strip_hex_mark(word).and(parse_hex(word)) {
            Some(value) => Ok(Expression::Number(value)),
            None => read_symbol(word, symbols),
        },
        Some(only) if meanings.is_empty() => Ok(only),
        Some(_) => Err(ArgumentError::Ambiguous { word: word.into(), readings: descriptions }),
    }
}

fn number(word: &str, position: Position) -> Option<i64> {
    if position.is_whole_address || strip_hex_mark(word).is_some() {
        return parse_hex(word);
    }
    match word.to_ascii_lowercase().strip_prefix("0b") {
        Some(digits) => i64::from_str_radix(digits, 2).ok(),
        None => word.parse().ok(),
    }
}

/// One of the program's symbols, or else a name that the disassembly gives.
pub(super) fn read_symbol(name: &str, symbols: &Symbols) -> Result<Expression, ArgumentError> {
    let value = symbols.value(name);
    if let Some(register) = hardware::find(name).filter(|_| value.is_none()) {
        return Ok(Expression::Hardware(register));
    }
    match value.or_else(|| address_of_made_up_name(name)) {
        Some(value) => Ok(Expression::Number(value.into())),
        None => Err(unknown(name, symbols)),
    }
}

pub(super) fn register_or_counter(word: &str) -> Option<Expression> {
    let counter = Counter::ALL.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let counter = counter.map(|(_, counter)| Expression::Counter(counter));
    Register::named(word).map(Expression::Register).or(counter)
}

/// Every name that an expression knows.
pub(crate) fn vocabulary(symbols: &Symbols) -> Vec<&str> {
    let mut names = Vec::from_iter(symbols.all().iter().map(|symbol| symbol.name.as_str()));
    names.extend(Counter::ALL.map(|(name, _)| name));
    names.extend(Register::all().map(|(name, _)| -> &str { name }));
    names.extend(hardware::names().map(|name| -> &str { name }));
    names
}

fn unknown(word: &str, symbols: &Symbols) -> ArgumentError {
    let names = vocabulary(symbols).into_iter().filter(|name| name.len() > 2);
    match closest(word, names) {
        Some(name) => ArgumentError::MisspeltName { word: word.into(), closest: name.into() },
        None => ArgumentError::UnknownName(word.into()),
    }
}

/// The name that `word` is most likely a slip for.
pub(crate) fn closest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored = names.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let (distance, name) = scored.min()?;
    (distance <= 1 + word.len() / 5).then_some(name)
}
