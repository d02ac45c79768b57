//! Evaluates the part of C that reaches into variables: `.`, `->`, `[]`, `*`, `&`, `+` and `-`.
//! Between brackets, any binary operator will do.

use pacboard_files::{parse_hex, printable, strip_hex_mark};
use pacboard_symbols::c::Type;

use super::{CError, Place, Scope, Value};
use crate::language::{BINARY, apply};

/// This also bounds how deeply an expression can nest.
const LENGTH_LIMIT: usize = 200;

/// The level of `+` and `-` in [`BINARY`].
const SUMS: usize = BINARY.len() - 2;

type Outcome = Result<Value, CError>;

pub(super) fn evaluate(text: &str, scope: &Scope) -> Outcome {
    if text.len() > LENGTH_LIMIT {
        return Err(CError::TooLong(LENGTH_LIMIT));
    }
    let mut parser = Parser { rest: text, scope };
    let value = parser.binary(SUMS)?;
    match parser.rest.trim() {
        "" | ";" => Ok(value),
        _ => Err(parser.expected("`.`, `->`, `[`, `+` or `-`")),
    }
}

/// The variable, field or element that `text` starts with, and the rest of `text`.
pub(super) fn evaluate_operand<'a>(
    text: &'a str,
    scope: &Scope,
) -> Result<(Value, &'a str), CError> {
    if text.len() > LENGTH_LIMIT {
        return Err(CError::TooLong(LENGTH_LIMIT));
    }
    let mut parser = Parser { rest: text, scope };
    let value = parser.unary()?;
    Ok((value, &text[text.len() - parser.rest.len()..]))
}

struct Parser<'a> {
    rest: &'a str,
    scope: &'a Scope<'a>,
}

impl<'a> Parser<'a> {
    /// Operands with the operators of this level of [`BINARY`] between them, or tighter ones.
    fn binary(&mut self, level: usize) -> Outcome {
        let Some(operators) = BINARY.get(level) else { return self.unary() };
        let mut value = self.binary(level + 1)?;
        while let Some(operator) = self.next_operator().filter(|it| operators.contains(it)) {
            self.take(operator);
            let right = self.binary(level + 1)?;
            let right = self.integer(&right)?;
            value = match operator {
                "+" => self.add(&value, right)?,
                "-" => self.add(&value, right.wrapping_neg())?,
                _ => Value::of_number(apply(operator, self.integer(&value)?, right)?),
            };
        }
        Ok(value)
    }

    /// The longest that comes next, so that `&&` is not taken for `&`.
    fn next_operator(&self) -> Option<&'static str> {
        let operators = BINARY.into_iter().flatten().copied();
        operators.filter(|it| self.rest.trim_start().starts_with(it)).max_by_key(|it| it.len())
    }

    fn unary(&mut self) -> Outcome {
        if self.take("*") {
            let pointer = self.unary()?;
            self.element(&pointer, 0)
        } else if self.take("-") {
            let value = self.unary()?;
            Ok(Value::of_number(self.integer(&value)?.wrapping_neg()))
        } else if self.take("&") {
            match self.unary()? {
                Value { of_type, place: Place::Memory(at) } => Ok(Value::pointer_to(of_type, at)),
                _ => Err(CError::NoAddress),
            }
        } else {
            self.postfix()
        }
    }

    fn postfix(&mut self) -> Outcome {
        let mut value = self.primary()?;
        loop {
            if self.take("[") {
                let index = self.binary(0)?;
                self.close("]")?;
                value = self.element(&value, self.integer(&index)?)?;
            } else if self.take(".") || self.take("->") {
                let name = self.word("a field's name")?;
                value = self.field(value, name)?;
            } else {
                return Ok(value);
            }
        }
    }

    fn primary(&mut self) -> Outcome {
        if self.take("(") {
            let value = self.binary(0)?;
            self.close(")")?;
            return Ok(value);
        }
        let word = self.word("a C variable, such as `players[1].x`")?;
        if !word.starts_with(|c: char| c.is_ascii_digit() || c == '$') {
            return self.scope.variable(word);
        }
        let number =
            if strip_hex_mark(word).is_some() { parse_hex(word) } else { word.parse().ok() };
        number.map(Value::of_number).ok_or(CError::NotANumber(word.into()))
    }

    /// `value[index]`
    fn element(&self, value: &Value, index: i64) -> Outcome {
        let offset = |element| (index as u16).wrapping_mul(self.scope.program.size_of(element));
        match &value.of_type {
            // An array that was declared with `[]` has a length of 0.
            &Type::Array { length, .. } if length > 0 && !(0..length.into()).contains(&index) => {
                Err(CError::NoElement { index, last: i64::from(length) - 1 })
            }
            Type::Array { element, .. } => Ok(value.part(offset(element), element)),
            Type::Pointer { target } => {
                let start = self.scope.bits(value) as u16;
                let is_int = matches!(target.innermost(), Type::Integer { size: 2, .. });
                if is_int && self.scope.program.may_have_long_long_at(start) {
                    return Err(CError::Unknown(
                        "the .cdb file does not say whether it points to an int or a long long",
                    ));
                }
                let address = start.wrapping_add(offset(target));
                Ok(Value { of_type: (**target).clone(), place: Place::Memory(address) })
            }
            _ => Err(CError::NotAnArray),
        }
    }

    /// `value.name`, or `value->name`: either is taken for the other.
    fn field(&self, mut value: Value, name: &str) -> Outcome {
        if let Type::Pointer { .. } = value.of_type {
            value = self.element(&value, 0)?;
        }
        let structure = match &value.of_type {
            Type::Structure { key } => self.scope.program.structure(key),
            _ => None,
        };
        let Some(structure) = structure else {
            return Err(CError::NotAStructure(name.into()));
        };
        match structure.fields.iter().find(|field| field.name == name) {
            Some(field) if field.of_type == Type::UnplacedBit => {
                Err(CError::Unknown("the .cdb file does not say which bit a _Bool bit-field is"))
            }
            Some(field) => Ok(value.part(field.offset, &field.of_type)),
            None => {
                let fields = structure.fields.iter().map(|field| field.name.clone()).collect();
                Err(CError::NoField { name: name.into(), fields })
            }
        }
    }

    /// `value + amount`, which moves a pointer by whole elements.
    fn add(&self, value: &Value, amount: i64) -> Outcome {
        if let Type::Pointer { .. } | Type::Array { .. } = value.of_type
            && let Value { of_type, place: Place::Memory(address) } = self.element(value, amount)?
        {
            return Ok(Value::pointer_to(of_type, address));
        }
        Ok(Value::of_number(self.integer(value)?.wrapping_add(amount)))
    }

    fn integer(&self, value: &Value) -> Result<i64, CError> {
        let number = self.scope.number(value).map(|number| number as i64);
        number.ok_or(CError::NotAnInteger)
    }

    /// Moves past `mark`, if it is next.
    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn close(&mut self, bracket: &str) -> Result<(), CError> {
        if self.take(bracket) { Ok(()) } else { Err(self.expected(&format!("`{bracket}`"))) }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, CError> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        if word.is_empty() {
            return Err(self.expected(wanted));
        }
        self.rest = rest;
        Ok(word)
    }

    fn expected(&self, wanted: &str) -> CError {
        match self.rest.trim() {
            "" => CError::Missing(wanted.into()),
            rest => CError::Unexpected { expected: wanted.into(), found: printable(rest) },
        }
    }
}
