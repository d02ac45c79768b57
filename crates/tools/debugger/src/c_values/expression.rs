//! Evaluates the part of C that reaches into variables: `.`, `->`, `[]`, `*`, `&`, `+` and `-`.

use pacboard_files::{parse_hex, printable, strip_hex_mark};
use pacboard_symbols::c::Type;

use super::{Place, Scope, Value};

/// This also bounds how deeply an expression can nest.
const LENGTH_LIMIT: usize = 200;

type Outcome = Result<Value, String>;

pub(super) fn evaluate(text: &str, scope: &Scope) -> Outcome {
    if text.len() > LENGTH_LIMIT {
        return Err(format!("a C expression may have {LENGTH_LIMIT} characters. Shorten it"));
    }
    let mut parser = Parser { rest: text, scope };
    let value = parser.sum()?;
    match parser.rest.trim() {
        "" | ";" => Ok(value),
        _ => Err(parser.expected("`.`, `->`, `[`, `+` or `-`")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    scope: &'a Scope<'a>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Outcome {
        let mut value = self.unary()?;
        loop {
            let sign = if self.take("+") {
                1
            } else if self.take("-") {
                -1
            } else {
                return Ok(value);
            };
            let term = self.unary()?;
            value = self.add(&value, self.integer(&term)?.wrapping_mul(sign))?;
        }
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
                _ => Err("that value is not in memory, so it has no address. Leave out `&`".into()),
            }
        } else {
            self.postfix()
        }
    }

    fn postfix(&mut self) -> Outcome {
        let mut value = self.primary()?;
        loop {
            if self.take("[") {
                let index = self.sum()?;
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
            let value = self.sum()?;
            self.close(")")?;
            return Ok(value);
        }
        let word = self.word("a C variable, such as `players[1].x`")?;
        if !word.starts_with(|c: char| c.is_ascii_digit() || c == '$') {
            return self.scope.variable(word);
        }
        let number =
            if strip_hex_mark(word).is_some() { parse_hex(word) } else { word.parse().ok() };
        number.map(Value::of_number).ok_or(format!("`{word}` is not a number. Write 12 or 0x0C"))
    }

    /// `value[index]`
    fn element(&self, value: &Value, index: i64) -> Outcome {
        let offset = |element| (index as u16).wrapping_mul(self.scope.program.size_of(element));
        match &value.of_type {
            // An array that was declared with `[]` has a length of 0.
            &Type::Array { length, .. } if length > 0 && !(0..length.into()).contains(&index) => {
                Err(format!("the array has no element {index}. Its last is {}", length - 1))
            }
            Type::Array { element, .. } => Ok(value.part(offset(element), element)),
            Type::Pointer { target } => {
                let address = (self.scope.bits(value) as u16).wrapping_add(offset(target));
                Ok(Value { of_type: (**target).clone(), place: Place::Memory(address) })
            }
            _ => Err("only an array or a pointer can take `[]` or `*`. Leave that out".into()),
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
            return Err(format!("what comes before `{name}` is not a structure. Show it alone"));
        };
        match structure.fields.iter().find(|field| field.name == name) {
            Some(field) => Ok(value.part(field.offset, &field.of_type)),
            None => {
                let names = Vec::from_iter(structure.fields.iter().map(|it| it.name.as_str()));
                Err(format!("there is no field `{name}`. The fields are {}", names.join(", ")))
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

    fn integer(&self, value: &Value) -> Result<i64, String> {
        let number = self.scope.number(value).map(|number| number as i64);
        number.ok_or("only whole numbers can be added, or be an index. Show each part alone".into())
    }

    /// Moves past `mark`, if it is next.
    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn close(&mut self, bracket: &str) -> Result<(), String> {
        if self.take(bracket) { Ok(()) } else { Err(self.expected(&format!("`{bracket}`"))) }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, String> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        if word.is_empty() {
            return Err(self.expected(wanted));
        }
        self.rest = rest;
        Ok(word)
    }

    fn expected(&self, wanted: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {wanted} at the end"),
            rest => format!("expected {wanted} before `{}`", printable(rest)),
        }
    }
}
