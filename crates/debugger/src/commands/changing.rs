//! Commands that change the machine, or write files.

use std::io::BufWriter;
use std::path::Path;

use pacboard_files::AtomicFile;
use pacboard_machine::Picture;
use pacboard_session::{Edit, parse_buttons};

use super::{Call, Outcome};
use crate::Debugger;
use crate::expression::Expression;

pub(super) fn set(debugger: &mut Debugger, call: Call) -> Outcome {
    let (target, text) = call.arguments.split_once('=').ok_or("write `set TARGET = EXPR`")?;
    let (target, value) = (target.trim(), debugger.evaluate(text)?);
    // A negative number is taken as two's complement.
    let fitted = |most: u16| {
        let wrapped = if value < 0 && most >= 0xFF { value + i64::from(most) + 1 } else { value };
        let fitted = u16::try_from(wrapped).ok().filter(|&fitted| fitted <= most);
        fitted.ok_or_else(|| format!("{value} does not fit in {target}, which holds 0 to {most}"))
    };
    let machine = debugger.session.machine();
    let address = |expression: &Expression| expression.evaluate(machine).map(|value| value as u16);
    let edits = match Expression::parse(target, debugger.session.symbols())? {
        Expression::Byte(at) => vec![Edit::Poke(address(&at)?, fitted(0xFF)? as u8)],
        Expression::Word(at) => {
            let (at, [low, high]) = (address(&at)?, fitted(0xFFFF)?.to_le_bytes());
            vec![Edit::Poke(at, low), Edit::Poke(at.wrapping_add(1), high)]
        }
        Expression::Register(register) => {
            let mut registers = machine.registers();
            register.exchange(&mut registers, fitted(register.most())?);
            // Sending a halted CPU somewhere wakes it.
            registers.halt &= !target.trim_start_matches('%').eq_ignore_ascii_case("pc");
            vec![Edit::Registers(registers)]
        }
        _ => {
            let advice = format!("Name a register, or write [{target}] for the byte there");
            return Err(format!("`{target}` cannot be set. {advice}").into());
        }
    };
    edits.into_iter().for_each(|edit| debugger.session.edit(edit));
    Ok(())
}

pub(super) fn hold(debugger: &mut Debugger, call: Call) -> Outcome {
    debugger.session.hold(parse_buttons(call.arguments)?);
    Ok(())
}

pub(super) fn reset(debugger: &mut Debugger, _: Call) -> Outcome {
    if debugger.session.machine().is_bare_cpu() {
        return Err("a CP/M program has no reset button. `goto 0` goes back to its start".into());
    }
    debugger.session.edit(Edit::Reset);
    debugger.seen = None;
    debugger.stop("Reset");
    Ok(())
}

fn path<'a>(call: &Call<'a>) -> &'a Path {
    Path::new(call.arguments.trim_matches('"'))
}

pub(super) fn save(debugger: &mut Debugger, call: Call) -> Outcome {
    Ok(debugger.session.save_state(path(&call))?)
}

pub(super) fn load(debugger: &mut Debugger, call: Call) -> Outcome {
    debugger.session.load_state(path(&call))?;
    debugger.land();
    debugger.stop("Loaded");
    Ok(())
}

pub(super) fn screenshot(debugger: &mut Debugger, call: Call) -> Outcome {
    let picture = debugger.session.machine().picture_so_far();
    Ok(pacboard_files::write_png(path(&call), Picture::WIDTH, &picture.to_rgb())?)
}

pub(super) fn trace(debugger: &mut Debugger, call: Call) -> Outcome {
    debugger.close_trace()?;
    if !call.arguments.eq_ignore_ascii_case("off") {
        let file = AtomicFile::create(path(&call))?;
        let writer = BufWriter::new(file.handle()?);
        debugger.trace = Some((file, writer));
    }
    Ok(())
}
