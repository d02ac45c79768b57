//! From tokens to an [`Expression`], by recursive descent.

use pacboard_symbols::Symbols;

use super::tokens::{Token, TokenKind};
use super::words::{self, Position};
use super::{ArgumentError, Arguments, Expression, ValueError};

const DEPTH_LIMIT: usize = 64;
const OPERAND_LIMIT: usize = 256;

/// From the loosest to the tightest.
pub(crate) const BINARY: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];
/// No board has RAM below this.
const RAM_START: i64 = 0x4000;

type Parsed = Result<Expression, ArgumentError>;

/// Reads one expression from the front of some arguments.
pub(super) struct Parser<'a, 'line> {
    arguments: &'a mut Arguments<'line>,
    symbols: &'a Symbols,
    depth: usize,
    operands: usize,
    is_in_brackets: bool,
    /// The first token of the address that is being read, if one is.
    address_start: Option<usize>,
}

impl<'a, 'line> Parser<'a, 'line> {
    pub(super) fn new(arguments: &'a mut Arguments<'line>, symbols: &'a Symbols) -> Self {
        Self {
            arguments,
            symbols,
            depth: 0,
            operands: 0,
            is_in_brackets: false,
            address_start: None,
        }
    }

    pub(super) fn expression(&mut self) -> Parsed {
        let condition = self.binary(0)?;
        if !self.arguments.take("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.arguments.expect(":")?;
        let if_false = self.nested(Self::expression)?;
        Ok(Expression::Choice { condition: Box::new(condition), if_true, if_false })
    }

    /// An expression in which a lone number is hex.
    pub(super) fn address(&mut self) -> Parsed {
        let start = self.arguments.position();
        let outer_start = self.address_start.replace(start);
        let address = self.expression()?;
        self.address_start = outer_start;
        if let Some(value) = address.constant() {
            check_address(self.arguments.text_since(start), value)?;
        }
        Ok(address)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Result<Box<Expression>, ArgumentError> {
        if self.depth == DEPTH_LIMIT {
            return Err(ArgumentError::TooDeep(DEPTH_LIMIT));
        }
        self.depth += 1;
        let expression = parse(self);
        self.depth -= 1;
        expression.map(Box::new)
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = BINARY.get(level) else { return self.operand() };
        let start = self.arguments.position();
        let mut left = self.binary(level + 1)?;
        let first = self.arguments.text_since(start).to_owned();
        while let Some(operator) = operators.iter().find(|operator| self.arguments.take(operator)) {
            let right = Box::new(self.binary(level + 1)?);
            if COMPARISONS.contains(operator) && self.is_address_for_value(&first, &left, &right) {
                return Err(ArgumentError::AddressForValue(first));
            }
            left = Expression::Binary { operator, left: Box::new(left), right };
        }
        Ok(left)
    }

    /// Whether a C variable's address in RAM is compared with a number that can only be a value.
    fn is_address_for_value(&self, name: &str, left: &Expression, right: &Expression) -> bool {
        left.constant().is_some_and(|address| address >= RAM_START)
            && right.constant().is_some_and(|number| number < RAM_START)
            && self.symbols.c_program().has_variable(name)
    }

    fn operand(&mut self) -> Parsed {
        const EXPECTED: &str = "a number, symbol or register";
        self.operands += 1;
        if self.operands > OPERAND_LIMIT {
            return Err(ArgumentError::TooManyOperands(OPERAND_LIMIT));
        }
        if let Some(value) = self.arguments.take_symbol_with_signs(self.symbols) {
            return Ok(Expression::Number(value.into()));
        }
        let before = self.arguments.position();
        let token = self.arguments.take_token(EXPECTED)?;
        match (token.kind, token.text) {
            (_, "-") => self.unary(i64::wrapping_neg),
            (_, "+") => self.unary(|value| value),
            (_, "~") => self.unary(|value| !value),
            (_, "!") => self.unary(|value| (value == 0).into()),
            (_, "(") => {
                let inner = self.nested(Self::expression)?;
                self.arguments.expect(")")?;
                Ok(*inner)
            }
            (_, "[") => self.rest_of_brackets().map(Expression::Byte),
            (_, "%") => {
                let name = self.arguments.take_token("a register")?.text;
                words::register_or_counter(name)
                    .ok_or_else(|| ArgumentError::NotARegister(name.into()))
            }
            (TokenKind::Character(character), _) => Ok(Expression::Number(character.into())),
            (TokenKind::Quoted, name) => words::read_symbol(name.trim_matches('"'), self.symbols),
            (TokenKind::Word, _) => self.word(token, self.address_start == Some(before)),
            _ => {
                self.arguments.go_back_to(before);
                Err(self.arguments.unexpected(EXPECTED))
            }
        }
    }

    fn unary(&mut self, operator: fn(i64) -> i64) -> Parsed {
        Ok(Expression::Unary { operator, operand: self.nested(Self::operand)? })
    }

    fn word(&mut self, word: Token, starts_address: bool) -> Parsed {
        if word.is("word") && self.arguments.take("[") {
            return self.rest_of_brackets().map(Expression::Word);
        }
        if word.is("written") && self.arguments.take("[") {
            return self.rest_of_brackets().map(Expression::Written);
        }
        if let Some(here) = self.arguments.dollar.filter(|_| word.is("$")) {
            return Ok(Expression::Number(here.into()));
        }
        if let Some(&(_, value)) = self.arguments.locals.iter().find(|(name, _)| name == word.text)
        {
            return Ok(Expression::Number(value));
        }
        for (name, meaning) in [("value", Expression::Value), ("address", Expression::Address)] {
            if word.is(name) && self.symbols.value(word.text).is_none() {
                let is_known = self.arguments.knows_access;
                return is_known.then_some(meaning).ok_or(ValueError::NoAccess(name).into());
            }
        }
        if word.is("elapsed") && self.symbols.value(word.text).is_none() {
            let elapsed = self.arguments.elapsed.ok_or(ValueError::NoElapsed)?;
            return Ok(Expression::Number(elapsed.cast_signed()));
        }
        let is_whole_address = starts_address && !self.arguments.peek().is_some_and(is_operator);
        if self.address_start.is_some() && !is_whole_address {
            self.check_not_meant_as_hex(word.text, starts_address)?;
        }
        let position = Position { is_whole_address, is_in_brackets: self.is_in_brackets };
        words::read(word.text, position, self.symbols)
    }

    /// `2966` alone is hex, so whoever writes `2966+3` may not expect decimal. A small number
    /// further on is an offset, and is left in peace.
    fn check_not_meant_as_hex(&mut self, word: &str, is_first: bool) -> Result<(), ArgumentError> {
        let Ok(value) = word.parse::<u64>() else { return Ok(()) };
        let is_scaled = self.arguments.peek().is_some_and(|next| next.is("*") || next.is("<<"));
        let is_base = is_first && !is_scaled;
        if is_base && word.len() == 4 && value >= 10 {
            let readings =
                vec![format!("hex (write ${word})"), format!("decimal (write ${value:04X})")];
            return Err(ArgumentError::Ambiguous { word: word.into(), readings });
        }
        if value >= if is_base { 10 } else { 1000 } {
            self.arguments.warn(format!(
                "`{word}` is read as decimal, because it does not stand alone. For hex, write ${word}"
            ));
        }
        Ok(())
    }

    fn rest_of_brackets(&mut self) -> Result<Box<Expression>, ArgumentError> {
        let was_in_brackets = std::mem::replace(&mut self.is_in_brackets, true);
        let address = self.nested(Self::address)?;
        self.is_in_brackets = was_in_brackets;
        self.arguments.expect("]")?;
        Ok(address)
    }
}

fn is_operator(token: Token) -> bool {
    token.is("?") || BINARY.iter().any(|level| level.contains(&token.text))
}

pub(super) fn check_address(text: &str, value: i64) -> Result<u16, ArgumentError> {
    u16::try_from(value).map_err(|_| ArgumentError::NotAnAddress { text: text.into(), value })
}
