//! C variables by their types, from what SDCC's `.cdb` file says of them.

mod error;
mod expression;
mod frame;
mod inspecting;
mod printing;
mod registers;
#[cfg(test)]
mod tests;

use pacboard_machine::Machine;
use pacboard_session::{Session, Trail};
use pacboard_symbols::Symbols;
use pacboard_symbols::c::{Program, Storage, Type};

pub use error::CError;

/// The value of a C expression such as `players[1].x`, as text: `42`, or `{x = 42, y = 7}`.
///
/// `trail` is called only for a local variable of a function that keeps no frame pointer.
pub(crate) fn show(
    text: &str,
    session: &Session,
    trail: &dyn Fn() -> Trail,
) -> Result<String, CError> {
    let scope = Scope::new(session, trail);
    match expression::evaluate(text, &scope) {
        Err(unknown @ CError::Unknown(_)) => Ok(unknown.to_string()),
        value => Ok(printing::print(&value?, &scope)),
    }
}

#[derive(Clone)]
struct Value {
    of_type: Type,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(u16),
    /// It is in registers, or is the result of a calculation.
    Nowhere(u64),
}

/// What an expression can see.
pub(crate) struct Scope<'a> {
    session: &'a Session,
    machine: &'a Machine,
    symbols: &'a Symbols,
    program: &'a Program,
    trail: &'a dyn Fn() -> Trail,
}

impl Value {
    fn of_number(number: i64) -> Self {
        Self {
            of_type: Type::Integer { size: 8, is_signed: true },
            place: Place::Nowhere(number as u64),
        }
    }

    fn pointer_to(target: Type, address: u16) -> Self {
        let of_type = Type::Pointer { target: target.into() };
        Self { of_type, place: Place::Nowhere(address.into()) }
    }

    /// The field or element that starts `offset` bytes into this value.
    fn part(&self, offset: u16, of_type: &Type) -> Self {
        let shifted = |bits: u64| bits.checked_shr(8 * u32::from(offset)).unwrap_or(0);
        let place = match &self.place {
            Place::Memory(address) => Place::Memory(address.wrapping_add(offset)),
            Place::Nowhere(bits) => Place::Nowhere(shifted(*bits)),
        };
        Self { of_type: of_type.clone(), place }
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn new(session: &'a Session, trail: &'a dyn Fn() -> Trail) -> Self {
        let (machine, symbols) = (session.machine(), session.symbols());
        Self { session, machine, symbols, program: symbols.c_program(), trail }
    }

    /// Where the function that is running starts.
    fn function(&self) -> Option<u16> {
        self.symbols.function(self.machine.pc()).map(|function| *function.addresses.start())
    }

    fn variable(&self, name: &str) -> Result<Value, CError> {
        let (pc, function) = (self.machine.pc(), self.function());
        let Some(variable) = self.program.variable(name, function, pc) else {
            return Err(self.why_unknown(name));
        };
        let place = match (&variable.storage, function) {
            (Storage::Memory(address), _) => Some(Place::Memory(*address)),
            (Storage::Stack(offset), Some(start)) => {
                let address = frame::address(self, start, *offset);
                Some(Place::Memory(address.ok_or_else(|| CError::NotOnStack(name.into()))?))
            }
            (Storage::Registers(names), Some(_)) => {
                Some(Place::Nowhere(registers::value(self.session, name, variable, names)?))
            }
            _ => None,
        };
        let place = place.ok_or_else(|| CError::NoPlace(name.into()))?;
        Ok(Value { of_type: variable.of_type.clone(), place })
    }

    fn why_unknown(&self, name: &str) -> CError {
        if self.program.has_variable(name) {
            CError::OutOfScope(name.into())
        } else if self.program.is_empty() {
            CError::NoVariables
        } else if let Some(address) = self.symbols.value(name) {
            CError::Untyped { name: name.into(), address }
        } else {
            CError::UnknownVariable(name.into())
        }
    }

    /// A value's first eight bytes.
    fn bits(&self, value: &Value) -> u64 {
        match value.place {
            Place::Memory(address) => u64::from_le_bytes(std::array::from_fn(|offset| {
                self.machine.peek(address.wrapping_add(offset as u16))
            })),
            Place::Nowhere(bits) => bits,
        }
    }

    /// The value of an integer or a pointer.
    fn number(&self, value: &Value) -> Option<i128> {
        let (first_bit, width, is_signed) = match value.of_type {
            Type::Integer { size, is_signed } => (0, 8 * u32::from(size), is_signed),
            Type::BitField { first_bit, width, is_signed } => {
                (first_bit.into(), width.into(), is_signed)
            }
            Type::Pointer { .. } => (0, u16::BITS, false),
            _ => return None,
        };
        // Its top bit goes to the top of the word, so that shifting back extends the sign.
        let above = u64::BITS.checked_sub(first_bit + width)?;
        let bits = self.bits(value).checked_shl(above)?;
        let spare = u64::BITS - width;
        Some(if is_signed {
            bits.cast_signed().checked_shr(spare)?.into()
        } else {
            bits.checked_shr(spare)?.into()
        })
    }
}
