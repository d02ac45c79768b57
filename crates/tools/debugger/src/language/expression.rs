//! Expressions: C's operators over numbers, symbols, registers and memory.

use pacboard_machine::{Access, Machine, Map, Register, Time};

use super::ValueError;
use crate::listing::hardware;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    /// A number, or the value of a symbol.
    Number(i64),
    /// The address of one of the board's registers, which depends on the board.
    Hardware(&'static str),
    Register(Register),
    Counter(Counter),
    /// The byte that a watchpoint has seen.
    Value,
    /// Where that went, or came from.
    Address,
    /// `[ADDR]`.
    Byte(Box<Self>),
    /// `word[ADDR]`.
    Word(Box<Self>),
    /// `written[ADDR]`.
    Written(Box<Self>),
    Unary {
        operator: fn(i64) -> i64,
        operand: Box<Self>,
    },
    Binary {
        operator: &'static str,
        left: Box<Self>,
        right: Box<Self>,
    },
    Choice {
        condition: Box<Self>,
        if_true: Box<Self>,
        if_false: Box<Self>,
    },
}

/// A way of telling the time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Counter {
    Frame,
    Tstates,
    Scanline,
}

impl Counter {
    pub(crate) const ALL: [(&str, Self); 3] =
        [("frame", Self::Frame), ("tstates", Self::Tstates), ("scanline", Self::Scanline)];

    fn at(self, time: Time) -> u64 {
        let Time(tstates) = time;
        match self {
            Self::Frame => time.frame(),
            Self::Tstates => tstates,
            Self::Scanline => time.line(),
        }
    }
}

/// A value in hex and in decimal: `$2966 10598`.
pub(crate) fn show(value: i64) -> String {
    let bits = if (-0x8000..0).contains(&value) { value & 0xFFFF } else { value };
    format!("${bits:04X} {value}")
}

impl Expression {
    pub(crate) fn evaluate(&self, machine: &Machine) -> Result<i64, ValueError> {
        self.evaluate_on(Some(machine), None)
    }

    /// Its value as the condition of a watchpoint that has seen `access`.
    pub(crate) fn evaluate_after(
        &self,
        access: Access,
        machine: &Machine,
    ) -> Result<i64, ValueError> {
        self.evaluate_on(Some(machine), Some(access))
    }

    /// Its value for people to read, or what went wrong.
    pub(crate) fn show(&self, machine: &Machine) -> String {
        self.evaluate(machine).map_or_else(|error| error.to_string(), show)
    }

    /// Its value as an address, which wraps round as the CPU's do.
    pub(crate) fn evaluate_address(&self, machine: &Machine) -> Result<u16, ValueError> {
        self.evaluate(machine).map(|value| value as u16)
    }

    /// Its value, if that does not change as the machine runs. A register's name gives its
    /// address on the first board that has it.
    pub(crate) fn constant(&self) -> Option<i64> {
        self.evaluate_on(None, None).ok()
    }

    fn evaluate_on(
        &self,
        machine: Option<&Machine>,
        access: Option<Access>,
    ) -> Result<i64, ValueError> {
        let value = |expression: &Self| expression.evaluate_on(machine, access);
        let machine = || machine.ok_or(ValueError::NotConstant);
        Ok(match self {
            Self::Number(number) => *number,
            Self::Hardware(name) => {
                let address = match machine() {
                    Ok(machine) => hardware::address(machine.map(), name),
                    Err(_) => Map::all().iter().find_map(|map| hardware::address(map, name)),
                };
                address.ok_or(ValueError::NotOnThisBoard(name))?.into()
            }
            Self::Register(register) => machine()?.registers().get(*register).into(),
            Self::Counter(counter) => counter.at(machine()?.now()) as i64,
            Self::Value => access.ok_or(ValueError::NoAccess("value"))?.data.into(),
            Self::Address => access.ok_or(ValueError::NoAccess("address"))?.address.into(),
            Self::Byte(address) => machine()?.peek(value(address)? as u16).into(),
            Self::Word(address) => machine()?.peek_word(value(address)? as u16).into(),
            Self::Written(address) => {
                let (machine, address) = (machine()?, value(address)? as u16);
                machine.last_written(address).ok_or(ValueError::NotWriteOnly(address))?.into()
            }
            Self::Unary { operator, operand } => operator(value(operand)?),
            Self::Choice { condition, if_true, if_false } => {
                value(if value(condition)? != 0 { if_true } else { if_false })?
            }
            Self::Binary { operator, left, right } => match (*operator, value(left)?) {
                ("&&", 0) => 0,
                ("||", left) if left != 0 => 1,
                (_, left) => apply(operator, left, value(right)?)?,
            },
        })
    }
}

/// Works out a binary operator.
pub(crate) fn apply(operator: &str, left: i64, right: i64) -> Result<i64, ValueError> {
    let shift = u32::try_from(right).unwrap_or(u32::MAX);
    Ok(match operator {
        "/" | "%" if right == 0 => return Err(ValueError::DivisionByZero),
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
        "&&" => (left != 0 && right != 0).into(),
        _ => (left != 0 || right != 0).into(),
    })
}
