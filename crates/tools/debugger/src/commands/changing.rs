//! Commands that change the machine.

use pacboard_machine::{Register, Use, Word};
use pacboard_session::{Edit, parse_buttons};

use super::Outcome;
use crate::language::{Arguments, Expression, Formula};
use crate::listing::describe_data;
use crate::{Debugger, Error, StopReason};

pub(super) fn set(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let Formula { text: target, expression } = arguments.formula(debugger.session.symbols())?;
    if !arguments.take("=") {
        return Err(Error::Usage("set TARGET = EXPR"));
    }
    let value = arguments.last_value(&debugger.session)?;
    // A negative number is taken as two's complement.
    let fitted = |most: u16| {
        let wrapped = if value < 0 && most >= 0xFF { value + i64::from(most) + 1 } else { value };
        let fitted = u16::try_from(wrapped).ok().filter(|&fitted| fitted <= most);
        fitted.ok_or_else(|| Error::DoesNotFit { value, target: target.clone(), most })
    };
    let machine = debugger.session.machine();
    match expression {
        Expression::Byte(address) | Expression::Written(address) => {
            debugger.write_bytes(address.evaluate_address(machine)?, &[fitted(0xFF)? as u8])?;
        }
        Expression::Word(address) => {
            debugger
                .write_bytes(address.evaluate_address(machine)?, &fitted(0xFFFF)?.to_le_bytes())?;
        }
        Expression::Register(register) => {
            let mut registers = machine.registers();
            registers.set(register, fitted(register.greatest())?);
            // Sending a halted CPU somewhere wakes it.
            registers.halt &= register != Register::Word(Word::Pc);
            debugger.session.edit(Edit::Registers(registers));
            debugger.survey.forget_listing();
        }
        _ => return Err(Error::NotSettable(target)),
    }
    Ok(())
}

/// Reads the last argument as a byte. A negative number is taken as two's complement.
pub(super) fn last_byte(debugger: &Debugger, arguments: &mut Arguments) -> Result<u8, Error> {
    match arguments.last_value(&debugger.session)? {
        value @ -0x80..=0xFF => Ok(value as u8),
        value => Err(Error::DoesNotFit { value, target: "a byte".into(), most: 0xFF }),
    }
}

pub(super) fn freeze(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    if arguments.is_empty() {
        let line = |(at, data)| format!("{} = {data}", describe_data(session, at, Use::Read));
        let lines = Vec::from_iter(session.frozen().map(line));
        if lines.is_empty() {
            debugger.output.note("Nothing is frozen.".into());
        }
        debugger.output.say_all(lines);
        return Ok(());
    }
    let address = ram_address(debugger, arguments)?;
    if !arguments.take("=") {
        return Err(Error::Usage("freeze ADDR = BYTE"));
    }
    let data = last_byte(debugger, arguments)?;
    debugger.session.edit(Edit::Freeze(address, data));
    Ok(())
}

pub(super) fn unfreeze(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let mut addresses = Vec::from_iter(debugger.session.frozen().map(|(address, _)| address));
    if !arguments.is_empty() {
        let address = ram_address(debugger, arguments)?;
        arguments.end()?;
        if !addresses.contains(&address) {
            return Err(Error::NotFrozen(address));
        }
        addresses = vec![address];
    }
    for address in addresses {
        debugger.session.edit(Edit::Unfreeze(address));
    }
    Ok(())
}

/// Reads `ADDR`, or `[ADDR]` as `set` has it.
fn ram_address(debugger: &Debugger, arguments: &mut Arguments) -> Result<u16, Error> {
    let has_brackets = arguments.take("[");
    let address = arguments.address(&debugger.session)?;
    if has_brackets {
        arguments.expect("]")?;
    }
    let machine = debugger.session.machine();
    let first = machine.first_mirror(address, Use::Read);
    if machine.region(address).is_ram() { Ok(first) } else { Err(Error::NotRam(address)) }
}

pub(super) fn hold(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    debugger.session.hold(parse_buttons(arguments.take_rest())?);
    Ok(())
}

pub(super) fn reset(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    if debugger.session.machine().is_bare_cpu() {
        return Err(Error::NoResetButton);
    }
    debugger.session.edit(Edit::Reset);
    debugger.runner.start_afresh();
    debugger.stop(vec![StopReason::Reset]);
    Ok(())
}
