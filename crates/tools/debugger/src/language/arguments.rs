//! A command's arguments, which it reads from left to right.

use std::ops::RangeInclusive;
use std::path::Path;

use pacboard_ghosts::Ghost;
use pacboard_session::Session;
use pacboard_symbols::{Symbols, is_name};

use super::parser::{Parser, check_address};
use super::tokens::{Token, TokenKind, tokenize};
use super::{ArgumentError, Expression};

const COUNT_LIMIT: u64 = 1 << 40;

/// An expression, and how it was typed.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(crate) text: String,
    pub(crate) expression: Expression,
}

/// An address, and how to ask for it again in another build of the program.
pub(crate) struct Place {
    pub(crate) address: u16,
    /// For a line in a macro, its address in each use of that.
    pub(crate) expansions: Vec<u16>,
    /// As it was typed, so that a symbol is looked up afresh. What depends on the machine, such as
    /// `pc`, is written as the address that it gave.
    pub(crate) text: String,
}

pub(crate) struct Arguments<'a> {
    line: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    /// The position at which the latest expression ended.
    expression_end: Option<usize>,
    warnings: Vec<String>,
    /// What a lone `$` stands for, in an instruction.
    pub(crate) dollar: Option<u16>,
    /// They are a watchpoint's, so `value` and `address` have a meaning.
    pub(crate) knows_access: bool,
    /// The T-states of the latest run, if they are to be worked out at once.
    pub(crate) elapsed: Option<u64>,
    /// A routine's own names, which win over the program's.
    pub(crate) locals: Vec<(String, i64)>,
}

/// Tokens.
impl<'a> Arguments<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        let tokens = tokenize(line);
        Self {
            line,
            tokens,
            next: 0,
            expression_end: None,
            warnings: Vec::new(),
            dollar: None,
            knows_access: false,
            elapsed: None,
            locals: Vec::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.peek().is_none()
    }

    pub(crate) fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.next).copied()
    }

    /// How many tokens have been read.
    pub(crate) fn position(&self) -> usize {
        self.next
    }

    pub(crate) fn go_back_to(&mut self, position: usize) {
        self.next = position;
    }

    /// What has been read since `position`, as it was typed.
    pub(crate) fn text_since(&self, position: usize) -> &'a str {
        let tokens = &self.tokens[position..self.next];
        let ends = tokens.first().zip(tokens.last());
        ends.map_or("", |(first, last)| &self.line[first.start..last.end()])
    }

    /// Reads this sign or word, if it comes next.
    pub(crate) fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().is_some_and(|token| token.is(text));
        if is_next {
            self.next += 1;
        }
        is_next
    }

    pub(crate) fn expect(&mut self, text: &str) -> Result<(), ArgumentError> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// Reads whatever comes next. `expected` is for the error if nothing does.
    pub(crate) fn take_token(&mut self, expected: &str) -> Result<Token<'a>, ArgumentError> {
        let token = self.peek().ok_or_else(|| self.unexpected(expected))?;
        self.next += 1;
        Ok(token)
    }

    /// Reads everything up to the next space, such as `reverse-continue`.
    pub(crate) fn take_until_space(&mut self) -> &'a str {
        let start = self.next;
        let touching = self.tokens[start..].chunk_by(|token, next| token.end() == next.start);
        self.next += touching.map(<[_]>::len).next().unwrap_or(0);
        self.text_since(start)
    }

    /// Reads a symbol that has signs in its name, such as `has!bang`, if there is one.
    pub(super) fn take_symbol_with_signs(&mut self, symbols: &Symbols) -> Option<u16> {
        let start = self.peek()?.start;
        let name_to = |token: &Token| &self.line[start..token.end()];
        let ahead = self.tokens.iter().enumerate().skip(self.next + 1);
        let names = ahead.take_while(|(_, token)| is_name(name_to(token)));
        let known = names.filter_map(|(last, token)| Some((last, symbols.value(name_to(token))?)));
        let (last, value) = known.last()?;
        self.next = last + 1;
        Some(value)
    }

    /// Reads everything up to any comment.
    pub(crate) fn take_rest(&mut self) -> &'a str {
        let start = std::mem::replace(&mut self.next, self.tokens.len());
        self.text_since(start)
    }

    /// Reads the rest of the line as text, in which `#` and `;` are ordinary. It may be quoted.
    pub(crate) fn take_free_text(&mut self) -> &'a str {
        let start = self.tokens[..self.next].last().map_or(0, |token| token.end());
        let quoted = self.only_quoted_text();
        self.next = self.tokens.len();
        quoted.unwrap_or(self.line[start..].trim())
    }

    /// Reads the rest of the line as the name of a file.
    pub(crate) fn take_path(&mut self) -> Result<&'a Path, ArgumentError> {
        let quoted = self.only_quoted_text();
        let text = self.take_rest();
        let in_single_quotes = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
        match quoted.or(in_single_quotes) {
            Some("") => Err(ArgumentError::EmptyPath),
            Some(name) => Ok(Path::new(name)),
            None if text.is_empty() => Err(self.unexpected("the name of a file")),
            None if text.starts_with('\'') || text.contains('"') => {
                Err(ArgumentError::NotOnePath(text.into()))
            }
            None => Ok(Path::new(text)),
        }
    }

    /// Reads the name of a file that other arguments follow. One with a space must be quoted.
    pub(crate) fn take_first_path(&mut self) -> Result<&'a Path, ArgumentError> {
        Arguments::new(self.take_until_space()).take_path()
    }

    fn only_quoted_text(&self) -> Option<&'a str> {
        self.peek().filter(|_| self.next + 1 == self.tokens.len())?.quoted()
    }

    /// Refuses anything that is left, so that nothing typed is ignored.
    pub(crate) fn end(&self) -> Result<(), ArgumentError> {
        if self.is_empty() {
            Ok(())
        } else if self.expression_end == Some(self.next) {
            Err(self.unexpected("an operator or the end of the command"))
        } else {
            Err(self.unexpected("the end of the command"))
        }
    }

    pub(crate) fn unexpected(&self, expected: &str) -> ArgumentError {
        match self.peek() {
            Some(token) if token.is("=") => ArgumentError::LoneEquals,
            Some(token) if token.kind == TokenKind::UnclosedQuote => ArgumentError::UnclosedQuote,
            Some(token) => {
                ArgumentError::Unexpected { expected: expected.into(), found: token.text.into() }
            }
            None => ArgumentError::Missing(expected.into()),
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// In an instruction a number is decimal, and `jp 2966` was probably not meant so.
    pub(crate) fn warn_if_next_is_meant_as_hex(&mut self) {
        let word = self.peek().map_or("", |token| token.text);
        if word.len() == 4 && word.parse::<u16>().is_ok() {
            self.warn(format!("`{word}` is read as decimal. For hex, write ${word}"));
        }
    }

    /// What has been read, but perhaps not as it was meant.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Values.
impl Arguments<'_> {
    pub(crate) fn formula(&mut self, symbols: &Symbols) -> Result<Formula, ArgumentError> {
        let start = self.next;
        let expression = Parser::new(self, symbols).expression()?;
        Ok(self.formula_since(start, expression))
    }

    /// Like [`formula`](Self::formula), but a lone number is hex.
    pub(crate) fn address_formula(&mut self, symbols: &Symbols) -> Result<Formula, ArgumentError> {
        let start = self.next;
        let expression = Parser::new(self, symbols).address()?;
        Ok(self.formula_since(start, expression))
    }

    fn formula_since(&mut self, start: usize, expression: Expression) -> Formula {
        self.expression_end = Some(self.next);
        Formula { text: self.text_since(start).into(), expression }
    }

    pub(crate) fn value(&mut self, session: &Session) -> Result<i64, ArgumentError> {
        Ok(self.formula(session.symbols())?.expression.evaluate(session.machine())?)
    }

    /// Reads the last argument as a value.
    pub(crate) fn last_value(&mut self, session: &Session) -> Result<i64, ArgumentError> {
        let value = self.value(session)?;
        self.end().map(|()| value)
    }

    /// Reads the last argument as a count from 1 up. If there is none, it is `default`.
    pub(crate) fn last_count(
        &mut self,
        session: &Session,
        default: u64,
    ) -> Result<u64, ArgumentError> {
        if self.is_empty() {
            return Ok(default);
        }
        let start = self.next;
        let value = self.last_value(session)?;
        let text = self.text_since(start);
        let symbols = session.symbols();
        // A constant may be a count, but a label is a place.
        if symbols.is_label(text) && symbols.value(text).map(i64::from) == Some(value) {
            return Err(ArgumentError::LabelAsCount(text.into()));
        }
        let count = u64::try_from(value).ok().filter(|count| (1..COUNT_LIMIT).contains(count));
        count.ok_or_else(|| ArgumentError::NotACount { text: text.into(), value })
    }

    pub(crate) fn ghost(&mut self) -> Result<Ghost, ArgumentError> {
        let name = self.take_token("a ghost")?.text;
        Ghost::named(name).ok_or_else(|| ArgumentError::NotAGhost(name.into()))
    }

    /// Reads an address: an expression, a lone number in hex, or `FILE:LINE`.
    pub(crate) fn place(&mut self, session: &Session) -> Result<Place, ArgumentError> {
        let start = self.next;
        if let Some(colon) = self.colon_after_file_name(session.symbols()) {
            self.next = colon;
            let file = self.text_since(start).trim_matches('"');
            self.expect(":")?;
            let line = self.take_token("a line number")?.text;
            let (address, expansions) = source_line(file, line, session.symbols())?;
            return Ok(Place { address, expansions, text: self.text_since(start).into() });
        }
        let Formula { text, expression } = self.address_formula(session.symbols())?;
        let address = check_address(&text, expression.evaluate(session.machine())?)?;
        let text = if expression.constant().is_some() { text } else { format!("${address:04X}") };
        Ok(Place { address, expansions: Vec::new(), text })
    }

    pub(crate) fn address(&mut self, session: &Session) -> Result<u16, ArgumentError> {
        self.place(session).map(|place| place.address)
    }

    /// Reads an address that any text may follow. As that could begin with an operator or hold a
    /// colon, the address ends at the first space at which it is whole.
    pub(crate) fn address_before_text(&mut self, session: &Session) -> Result<u16, ArgumentError> {
        let start = self.next;
        let mut first_word = Arguments::new(self.take_until_space());
        // `pick_exit + 3 text` is still one sum.
        let is_sum = self.peek().is_some_and(|next| next.is("+") || next.is("-"));
        let has_operand = self.tokens.get(self.next + 1).is_some_and(|operand| {
            operand.text.starts_with(|c: char| c.is_ascii_digit() || c == '$')
        });
        if !(is_sum && has_operand)
            && let Ok(address) = first_word.last_address(session)
        {
            self.warnings.append(&mut first_word.warnings);
            return Ok(address);
        }
        self.next = start;
        self.address(session)
    }

    /// Reads the last argument as an address.
    pub(crate) fn last_address(&mut self, session: &Session) -> Result<u16, ArgumentError> {
        let address = self.address(session)?;
        self.end()?;
        Ok(address)
    }

    /// Reads `ADDR` or `ADDR..ADDR`. Returns the addresses, and a text like that of a [`Place`].
    pub(crate) fn range(
        &mut self,
        session: &Session,
    ) -> Result<(RangeInclusive<u16>, String), ArgumentError> {
        let first = self.place(session)?;
        if !self.take("..") {
            return Ok((first.address..=first.address, first.text));
        }
        let last = self.place(session)?;
        if first.address > last.address {
            return Err(ArgumentError::BackwardRange(first.address, last.address));
        }
        Ok((first.address..=last.address, format!("{}..{}", first.text, last.text)))
    }

    /// The position of the colon, if `FILE:LINE` comes next. Words with spaces between them are
    /// one name only if they are quoted, or if a source file has that name.
    fn colon_after_file_name(&self, symbols: &Symbols) -> Option<usize> {
        let mut ahead = self.tokens.iter().enumerate().skip(self.next);
        let is_drive = |colon: &Token| self.line[colon.end()..].starts_with(['\\', '/']);
        let ends_name = |token: &Token| match token.text {
            ":" => !is_drive(token),
            _ => token.is("?") || token.is(",") || token.is("if"),
        };
        let (position, colon) = ahead.find(|(_, token)| ends_name(token))?;
        let name = self.line[self.peek()?.start..colon.start].trim_end();
        let is_source = || symbols.sources().named(name).any(|file| file.name.contains(' '));
        let is_one_name = !name.contains(' ') || name.starts_with('"') || is_source();
        (colon.is(":") && position > self.next && is_one_name).then_some(position)
    }
}

/// The value now of a text that is one expression.
pub(crate) fn evaluate(text: &str, session: &Session, elapsed: u64) -> Result<i64, ArgumentError> {
    Arguments { elapsed: Some(elapsed), ..Arguments::new(text) }.last_value(session)
}

/// The address of the first code at or after a line, and any others that a macro has given it.
fn source_line(
    name: &str,
    line: &str,
    symbols: &Symbols,
) -> Result<(u16, Vec<u16>), ArgumentError> {
    let number: usize = line.parse().map_err(|_| ArgumentError::NotALineNumber(line.into()))?;
    match Vec::from_iter(symbols.sources().named(name))[..] {
        [file] => match file.addresses.range(number..).next() {
            Some((line, &address)) => {
                Ok((address, file.expansions.get(line).into_iter().flatten().copied().collect()))
            }
            None => Err(ArgumentError::NoCodeAtLine { file: file.name.clone(), line: number }),
        },
        [] => Err(ArgumentError::UnknownSource(name.into())),
        [first, second, ..] => {
            let files = [first.name.clone(), second.name.clone()];
            Err(ArgumentError::AmbiguousSource { name: name.into(), files })
        }
    }
}
