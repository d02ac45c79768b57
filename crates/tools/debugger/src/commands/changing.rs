//! Commands that change the machine.

use pacboard_machine::{Region, Register, Word};
use pacboard_session::{Edit, parse_buttons};

use super::Outcome;
use crate::assembler::assemble;
use crate::language::{Arguments, Expression, Formula};
use crate::listing::hex_bytes;
use crate::{Debugger, Error, Patch, StopReason, row};

fn poke(debugger: &mut Debugger, address: u16, bytes: &[u8]) {
    for (offset, &byte) in (0..).zip(bytes) {
        debugger.session.edit(Edit::Poke(address.wrapping_add(offset), byte));
    }
    debugger.survey.forget_listing();
}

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
            poke(debugger, address.evaluate_address(machine)?, &[fitted(0xFF)? as u8]);
        }
        Expression::Word(address) => {
            poke(debugger, address.evaluate_address(machine)?, &fitted(0xFFFF)?.to_le_bytes());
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

pub(super) fn asm(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let address = arguments.address(&debugger.session)?;
    arguments.take(",");
    let bytes = assemble(arguments, address, &debugger.session)?;
    let machine = debugger.session.machine();
    if matches!(machine.region(address), Region::Registers | Region::Hole) {
        return Err(Error::NotMemory(address));
    }
    let mut replaced = 0;
    while replaced < bytes.len() {
        replaced += machine.instruction(address.wrapping_add(replaced as u16)).bytes().len();
    }
    poke(debugger, address, &bytes);

    let row = row(debugger.session.machine(), debugger.session.symbols(), address);
    if row.bytes != bytes {
        debugger.output.note(format!("{address:04X}  {}", hex_bytes(&bytes)));
        return Ok(());
    }
    debugger.output.note(row.to_string());
    if replaced > bytes.len() && debugger.session.machine().instruction(address).falls_through() {
        debugger.output.note(format!(
            "warning: {} of the old instruction's bytes are left at ${:04X}, and will run. \
            Assemble over them too, for example with `nop`",
            replaced - bytes.len(),
            row.next()
        ));
    }
    Ok(())
}

pub(super) fn patches(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let switch = match arguments.take_rest().to_lowercase().as_str() {
        "" => None,
        "on" => Some(true),
        "off" => Some(false),
        _ => return Err(Error::Usage("patches [on|off]")),
    };
    if let Some(is_on) = switch {
        debugger.session.switch_patches(is_on);
        debugger.survey.forget_listing();
    }
    let line = |patch: &Patch| {
        let place = debugger.session.symbols().describe(patch.place.address);
        let (bytes, original) = (hex_bytes(&patch.bytes), hex_bytes(&patch.original));
        format!("{place}: {bytes}, was {original}{}", patch.remarks())
    };
    let lines = Vec::from_iter(debugger.all_patches().iter().map(line));
    if lines.is_empty() {
        debugger.output.note("The ROM has no patches.".into());
    }
    debugger.output.say_all(lines);
    Ok(())
}

pub(super) fn unpatch(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let mut patches = debugger.all_patches();
    if !arguments.is_empty() {
        let address = arguments.last_address(&debugger.session)?;
        let machine = debugger.session.machine();
        // If two chips have a patch at this address, the one in sight is meant.
        let places = machine.rom_bytes(address).into_iter().flatten();
        let place = (machine.rom_byte(address).into_iter().chain(places))
            .find(|&place| patches.iter().any(|patch| patch.contains(place)))
            .ok_or(Error::NotPatched(address))?;
        patches.retain(|patch| patch.contains(place));
    }
    debugger.session.unpatch(|place| patches.iter().any(|patch| patch.contains(place)));
    debugger.survey.forget_listing();
    Ok(())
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
