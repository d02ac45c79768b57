//! Expressions: C's operators over numbers, symbols, registers and memory.

use pacboard_machine::Machine;
use pacboard_symbols::Symbols;

use crate::registers::{self, Register};

const DEPTH_LIMIT: usize = 64;
const TOKEN_LIMIT: usize = 512;

/// From the loosest to the tightest.
const BINARY: [&[&str]; 10] = [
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
const PAIRS: [&str; 8] = ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>"];
pub(crate) const COUNTERS: [&str; 3] = ["frame", "tstates", "scanline"];

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(i64),
    Register(Register),
    /// One of [`COUNTERS`].
    Counter(usize),
    Byte(Box<Self>),
    Word(Box<Self>),
    Unary(char, Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    Choice(Box<[Self; 3]>),
}

/// `$2966 10598`.
pub(crate) fn show(value: i64) -> String {
    format!("${:04X} {value}", if (-0x8000..0).contains(&value) { value & 0xFFFF } else { value })
}

/// An address: an expression, a bare number in hex, or `FILE:LINE`.
pub(crate) fn address(text: &str, symbols: &Symbols, machine: &Machine) -> Result<u16, String> {
    if let Some((file, line)) = text.rsplit_once(':').filter(|(file, _)| !file.contains('?')) {
        return source_line(file.trim(), line.trim(), symbols);
    }
    let tokens = tokens(text)?;
    let expression = match tokens[..] {
        [word] if is_word(word) => read_word(word, Place::Address, symbols)?,
        _ => Expression::parse(text, symbols)?,
    };
    let value = expression.evaluate(machine)?;
    u16::try_from(value)
        .map_err(|_| format!("`{text}` is {value}, and addresses run from $0000 to $FFFF"))
}

fn source_line(name: &str, line: &str, symbols: &Symbols) -> Result<u16, String> {
    let number: usize =
        line.parse().map_err(|_| format!("`{line}` is not a line number. Write FILE:LINE"))?;
    match symbols.sources().named(name).collect::<Vec<_>>()[..] {
        [file] => {
            let next = file.addresses.range(number..).next();
            next.map(|(_, &address)| address)
                .ok_or_else(|| format!("{} has no code at or after line {number}", file.name))
        }
        [] => Err(format!(
            "no source file is called {name}. Give the assembler's listing or debug file with --symbols"
        )),
        [first, second, ..] => Err(format!(
            "{name} could be {} or {}. Write more of its path",
            first.name, second.name
        )),
    }
}

impl Expression {
    pub(crate) fn parse(text: &str, symbols: &Symbols) -> Result<Self, String> {
        let mut parser = Parser { tokens: &tokens(text)?, symbols, depth: 0, brackets: 0 };
        let expression = parser.choice()?;
        match parser.tokens.first() {
            None => Ok(expression),
            Some(_) => Err(parser.unexpected("an operator")),
        }
    }

    pub(crate) fn evaluate(&self, machine: &Machine) -> Result<i64, String> {
        Ok(match self {
            Self::Number(value) => *value,
            Self::Register(register) => register.get(&machine.registers()).into(),
            Self::Counter(which) => {
                [machine.frame(), machine.now().0, machine.now().line()][*which] as i64
            }
            Self::Byte(address) => machine.peek(address.evaluate(machine)? as u16).into(),
            Self::Word(address) => machine.peek_word(address.evaluate(machine)? as u16).into(),
            Self::Unary('-', operand) => operand.evaluate(machine)?.wrapping_neg(),
            Self::Unary('~', operand) => !operand.evaluate(machine)?,
            Self::Unary('!', operand) => (operand.evaluate(machine)? == 0).into(),
            Self::Unary(_, operand) => operand.evaluate(machine)?,
            Self::Choice(parts) => {
                parts[if parts[0].evaluate(machine)? != 0 { 1 } else { 2 }].evaluate(machine)?
            }
            Self::Binary(operator, sides) => match (*operator, sides[0].evaluate(machine)?) {
                ("&&", 0) => 0,
                ("||", left) if left != 0 => 1,
                (_, left) => apply(operator, left, sides[1].evaluate(machine)?)?,
            },
        })
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Result<i64, String> {
    let shift = u32::try_from(right).unwrap_or(u32::MAX);
    Ok(match operator {
        "/" | "%" if right == 0 => return Err("division by zero".into()),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "*" => left.wrapping_mul(right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "<<" => left.unbounded_shl(shift),
        ">>" => left.unbounded_shr(shift),
        "&" => left & right,
        "^" => left ^ right,
        "|" => left | right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        _ => (right != 0).into(),
    })
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "_.$@".contains(c)
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

fn tokens(text: &str) -> Result<Vec<&str>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match rest.as_bytes() {
            [b'\'', b' '..=b'~', b'\'', ..] => 3,
            _ if is_word_character(first) => {
                let end = rest.find(|c| !is_word_character(c)).unwrap_or(rest.len());
                end + usize::from(rest[end..].starts_with('\''))
            }
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        if tokens.len() == TOKEN_LIMIT {
            return Err(format!(
                "an expression may have {TOKEN_LIMIT} parts, and nest {DEPTH_LIMIT} deep. Simplify it"
            ));
        }
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// Where a word stands decides how it may be read.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Value,
    /// Alone, as an address.
    Address,
    /// Part of what is between brackets.
    InBrackets,
    AloneInBrackets,
}

fn read_word(word: &str, place: Place, symbols: &Symbols) -> Result<Expression, String> {
    if let Some(name) = word.strip_prefix('@') {
        return symbols
            .value(name)
            .map(|value| Expression::Number(value.into()))
            .ok_or_else(|| unknown(name, symbols));
    }
    let lower = word.to_ascii_lowercase();
    let number =
        |digits: &str, radix| i64::from_str_radix(digits, radix).ok().map(Expression::Number);
    let is_alone = matches!(place, Place::Address | Place::AloneInBrackets);
    if word.starts_with(|c: char| c.is_ascii_digit() || c == '$') {
        let hex = lower.strip_prefix('$').or(lower.strip_prefix("0x")).or(lower.strip_suffix('h'));
        let value = match (hex, lower.strip_prefix("0b")) {
            (Some(digits), _) => number(digits, 16),
            _ if is_alone => number(&lower, 16),
            (_, Some(digits)) => number(digits, 2),
            _ => number(&lower, 10),
        };
        return value.ok_or_else(|| {
            format!("`{word}` is not a number. Write decimal as 42, and hex as $2A, 0x2A or 2Ah")
        });
    }

    let register = machine_word(word);
    if let (Some(register), Place::InBrackets | Place::AloneInBrackets) = (&register, place) {
        return Ok(register.clone());
    }
    let symbol = symbols
        .value(word)
        .filter(|_| register.is_none() || symbols.all().iter().any(|symbol| symbol.name == word));
    let hex = number(&lower, 16).filter(|_| is_alone && word.len() <= 4);
    let readings = [
        (register, format!("the register (write %{word})")),
        (
            symbol.map(|value| Expression::Number(value.into())),
            format!("the symbol (write @{word})"),
        ),
        (hex, format!("the hex number (write ${word})")),
    ];
    match Vec::from_iter(readings.into_iter().filter_map(|(reading, name)| Some((reading?, name))))
        .as_slice()
    {
        [] => lower
            .strip_suffix('h')
            .and_then(|digits| number(digits, 16))
            .ok_or_else(|| unknown(word, symbols)),
        [(only, _)] => Ok(only.clone()),
        several => Err(format!(
            "`{word}` could be {}",
            Vec::from_iter(several.iter().map(|reading| reading.1.as_str())).join(" or ")
        )),
    }
}

fn machine_word(word: &str) -> Option<Expression> {
    let counter = || {
        COUNTERS
            .iter()
            .position(|counter| counter.eq_ignore_ascii_case(word))
            .map(Expression::Counter)
    };
    Register::named(word).map(Expression::Register).or_else(counter)
}

fn unknown(word: &str, symbols: &Symbols) -> String {
    let names = symbols
        .all()
        .iter()
        .map(|symbol| symbol.name.as_str())
        .chain(COUNTERS)
        .chain(registers::NAMES);
    match closest(word, names.filter(|name| name.len() > 2)) {
        Some(name) => format!("`{word}` is not a symbol or a register. Did you mean `{name}`?"),
        None => format!(
            "`{word}` is not a symbol or a register. Hex needs a $ in front, and --symbols adds names"
        ),
    }
}

/// The name that `word` is most likely a slip for.
pub(crate) fn closest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.get(..word.len().min(64))?.to_lowercase();
    let scored = names.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    scored.min().filter(|&(distance, _)| distance <= 1 + word.len() / 5).map(|(_, name)| name)
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    symbols: &'a Symbols,
    depth: usize,
    brackets: usize,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        let is_next = self.tokens.first() == Some(&token);
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, expected: &str) -> String {
        match self.tokens.first() {
            Some(&"=") => "a lone `=` does not compare. Write `==`, or use `set` to assign".into(),
            Some(token) => format!("expected {expected}, but found `{token}`"),
            None => format!("expected {expected}, but the expression ends"),
        }
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Expression, String>,
    ) -> Result<Expression, String> {
        if self.depth == DEPTH_LIMIT {
            return Err(format!("an expression may nest {DEPTH_LIMIT} deep. Simplify it"));
        }
        self.depth += 1;
        let expression = parse(self);
        self.depth -= 1;
        expression
    }

    fn choice(&mut self) -> Result<Expression, String> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::choice)?;
        self.expect(":")?;
        Ok(Expression::Choice(Box::new([condition, then, self.nested(Self::choice)?])))
    }

    fn binary(&mut self, level: usize) -> Result<Expression, String> {
        let Some(operators) = BINARY.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            left = Expression::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression, String> {
        let (expression, used) = match *self.tokens {
            [sign @ ("-" | "+" | "~" | "!"), ..] => {
                self.take(sign);
                return Ok(Expression::Unary(
                    char::from(sign.as_bytes()[0]),
                    Box::new(self.nested(Self::operand)?),
                ));
            }
            ["(", ..] => {
                self.take("(");
                let inner = self.nested(Self::choice)?;
                return self.expect(")").map(|()| inner);
            }
            ["[", ..] => return self.bracketed().map(Expression::Byte),
            [word, "[", ..] if word.eq_ignore_ascii_case("word") => {
                self.take(word);
                return self.bracketed().map(Expression::Word);
            }
            ["%", word, ..] => {
                (machine_word(word).ok_or_else(|| format!("`{word}` is not a register"))?, 2)
            }
            [word, ..] if is_word(word) => (
                read_word(
                    word,
                    if self.brackets > 0 { Place::InBrackets } else { Place::Value },
                    self.symbols,
                )?,
                1,
            ),
            [quoted, ..] if quoted.len() == 3 && quoted.starts_with('\'') => {
                (Expression::Number(quoted.as_bytes()[1].into()), 1)
            }
            _ => return Err(self.unexpected("a number, symbol or register")),
        };
        self.tokens = &self.tokens[used..];
        Ok(expression)
    }

    fn bracketed(&mut self) -> Result<Box<Expression>, String> {
        self.expect("[")?;
        self.brackets += 1;
        let address = match *self.tokens {
            [word, "]", ..] if is_word(word) => {
                self.take(word);
                read_word(word, Place::AloneInBrackets, self.symbols)?
            }
            _ => self.nested(Self::choice)?,
        };
        self.brackets -= 1;
        self.expect("]").map(|()| Box::new(address))
    }
}
