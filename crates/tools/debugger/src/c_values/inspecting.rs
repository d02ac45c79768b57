//! C values as an editor wants them: with their parts, in conditions, and to be changed.

use pacboard_symbols::c::Type;

use super::expression::{evaluate, evaluate_operand};
use super::{CError, Place, Scope, printing};
use crate::Inspection;

/// As many bytes as the board has RAM.
const ELEMENT_LIMIT: u16 = 4096;

impl Scope<'_> {
    /// The names that can be seen here: the function's own, or else all others.
    pub(crate) fn names(&self, wants_locals: bool) -> Vec<String> {
        let (pc, function) = (self.machine.pc(), self.function());
        let is_wanted = |name: &&str| {
            self.program.variable(name, function, pc).is_some_and(|it| match wants_locals {
                true => self.program.is_local(it, function),
                false => it.is_global() && it.of_type != Type::Function,
            })
        };
        self.program.names().into_iter().filter(is_wanted).map(String::from).collect()
    }

    pub(crate) fn inspect(&self, text: &str) -> Result<Inspection, CError> {
        let value = match evaluate(text, self) {
            Err(unknown @ CError::Unknown(_)) => return Ok(Inspection::of(unknown.to_string())),
            value => value?,
        };
        let is_simple = !text.contains(['*', '&', '+', '-', ' ']);
        let whole = if is_simple { text.into() } else { format!("({text})") };
        let parts = match &value.of_type {
            Type::Array { length, .. } => (0..ELEMENT_LIMIT.min(*length))
                .map(|index| (format!("[{index}]"), format!("{whole}[{index}]")))
                .collect(),
            Type::Structure { key } => {
                (self.program.structure(key).iter().flat_map(|it| &it.fields))
                    .map(|field| (field.name.clone(), format!("{whole}.{}", field.name)))
                    .collect()
            }
            Type::Pointer { target } if self.program.size_of(target) > 0 => {
                let is_null = self.number(&value) == Some(0);
                Vec::from_iter((!is_null).then(|| ("*".into(), format!("*{whole}"))))
            }
            _ => Vec::new(),
        };
        let size = self.program.size_of(&value.of_type).max(1);
        let bytes = match value.place {
            Place::Memory(first) => Some(first..=first.saturating_add(size - 1)),
            Place::Nowhere(_) => None,
        };
        Ok(Inspection { text: printing::print(&value, self), bytes, parts })
    }

    /// The address and bytes that would make `target` hold `number`, or else `decimal` if it is a `float`.
    pub(crate) fn bytes_to_assign(
        &self,
        target: &str,
        number: Option<i64>,
        decimal: Option<f32>,
    ) -> Result<(u16, Vec<u8>), CError> {
        let value = evaluate(target, self)?;
        let Place::Memory(address) = value.place else { return Err(CError::NotInMemory) };
        let (first_bit, width) = match value.of_type {
            Type::Integer { size, .. } => (0, 8 * u32::from(size.min(8))),
            Type::BitField { first_bit, width, .. } => (first_bit.into(), width.into()),
            Type::Pointer { .. } => (0, u16::BITS),
            Type::Float => {
                let decimal = decimal.or(number.map(|number| number as f32));
                return Ok((address, decimal.ok_or(CError::NotWhole)?.to_le_bytes().into()));
            }
            _ => return Err(CError::NotOneNumber),
        };
        let (first_bit, width) = (first_bit.min(63), width.clamp(1, 64));
        let number = i128::from(number.ok_or(CError::NotWhole)?);
        if !(-(1 << (width - 1))..1 << width).contains(&number) {
            return Err(CError::TooWide(width));
        }
        let mask = ((1 << width) - 1) << first_bit;
        let bits = i128::from(self.bits(&value)) & !mask | number << first_bit & mask;
        let size = self.program.size_of(&value.of_type).min(8);
        Ok((address, bits.to_le_bytes()[..size.into()].into()))
    }

    /// One of the debugger's expressions, with each C variable replaced by its value. Between the
    /// debugger's own brackets, a name stays an address.
    pub(crate) fn with_values(&self, mut text: &str) -> Result<String, CError> {
        let is_in_word = |c: char| c.is_alphanumeric() || "_.$@".contains(c);
        let mut replaced = String::new();
        let mut brackets = 0;
        while let Some(first) = text.chars().next() {
            let follows_operand =
                replaced.trim_end().ends_with(|c| is_in_word(c) || ")]'".contains(c));
            let is_marked = replaced.ends_with('&') && first == '&'
                || replaced.strip_suffix('%').is_some_and(|before| {
                    !before.trim_end().ends_with(|c| is_in_word(c) || ")]'".contains(c))
                });
            let mut words = text
                .trim_start_matches(['*', '&'])
                .split(|c: char| !c.is_alphanumeric() && c != '_');
            let name = words.next().unwrap_or_default();
            let is_variable =
                || self.program.variable(name, self.function(), self.machine.pc()).is_some();
            if brackets == 0 && !follows_operand && !is_marked && is_variable() {
                let (value, rest) = evaluate_operand(text, self)?;
                replaced += &format!("({})", self.number(&value).ok_or(CError::NotOneNumber)?);
                text = rest;
                continue;
            }
            brackets += i32::from(first == '[') - i32::from(first == ']');
            let length = match text.as_bytes() {
                [b'\'', b' '..=b'~', b'\'', ..] => 3,
                _ => text.find(|c| !is_in_word(c)).unwrap_or(text.len()).max(first.len_utf8()),
            };
            replaced += &text[..length];
            text = &text[length..];
        }
        Ok(replaced)
    }
}
