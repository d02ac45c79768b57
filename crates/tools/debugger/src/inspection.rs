//! Values as an editor shows them. There, a C variable's name means its value in any expression.

use std::ops::RangeInclusive;

use pacboard_session::{Session, Trail};
use pacboard_symbols::is_name;

use crate::c_values::Scope;
use crate::language::{Arguments, Expression, show};
use crate::{CError, Error};

/// A value, and what can be done with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    /// The value, for people to read.
    pub text: String,
    /// Where it is, if that is in memory.
    pub bytes: Option<RangeInclusive<u16>>,
    /// Its fields or elements, or what it points to: a name and an expression for each.
    pub parts: Vec<(String, String)>,
}

impl Inspection {
    pub(crate) fn of(text: String) -> Self {
        Self { text, bytes: None, parts: Vec::new() }
    }
}

/// The words of `text` that could be C names.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn expression(
    text: &str,
    session: &Session,
    trail: &dyn Fn() -> Trail,
) -> Result<Expression, Error> {
    let text = Scope::new(session, trail).with_values(text)?;
    let mut arguments = Arguments::new(&text);
    let formula = arguments.formula(session.symbols())?;
    arguments.end()?;
    Ok(formula.expression)
}

pub(crate) fn number(
    text: &str,
    session: &Session,
    trail: &dyn Fn() -> Trail,
) -> Result<i64, Error> {
    Ok(expression(text, session, trail)?.evaluate(session.machine())?)
}

pub(crate) fn inspect(
    text: &str,
    session: &Session,
    trail: &dyn Fn() -> Trail,
) -> Result<Inspection, Error> {
    match Scope::new(session, trail).inspect(text) {
        Ok(inspection) => return Ok(inspection),
        // It is not to be taken for a register of the same name.
        Err(error @ CError::OutOfScope(_)) => return Err(error.into()),
        Err(_) => {}
    }
    let machine = session.machine();
    let expression = expression(text, session, trail)?;
    let value = expression.evaluate(machine)?;
    // What can be set is shown as one number, which an editor offers to be changed.
    let (text, place) = match &expression {
        Expression::Register(register) if register.greatest() < 0xFF => (value.to_string(), None),
        Expression::Register(register) if register.greatest() == 0xFF => {
            (format!("${value:02X}"), None)
        }
        Expression::Register(_) => (format!("${value:04X}"), None),
        Expression::Byte(at) => (value.to_string(), Some((at.evaluate_address(machine)?, 0))),
        Expression::Word(at) => (value.to_string(), Some((at.evaluate_address(machine)?, 1))),
        Expression::Number(_) if is_name(text) && machine.region(value as u16).is_ram() => {
            let byte = machine.peek(value as u16);
            (format!("${value:04X}, holds {byte}"), Some((value as u16, 0)))
        }
        _ => (show(value), None),
    };
    let bytes = place.map(|(first, more): (u16, u16)| first..=first.saturating_add(more));
    Ok(Inspection { bytes, ..Inspection::of(text) })
}
