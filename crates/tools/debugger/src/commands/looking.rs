//! Commands that look at the machine as it is now.

use pacboard_machine::{LINE_TSTATES, Register, Registers, Time};
use pacboard_session::Session;

use super::Outcome;
use crate::language::{self, Arguments, Expression, Formula};
use crate::listing::hex_bytes;
use crate::{Debugger, Error, displays};

const BYTES_IN_A_LINE: usize = 16;
/// How many lines `source` shows before the chosen one, and after it.
const SOURCE_CONTEXT: usize = 7;

/// Reads `[ADDR] [COUNT]`. The address is the next instruction's, unless another is given.
fn address_and_count(
    arguments: &mut Arguments,
    session: &Session,
    default_count: u64,
) -> Result<(u16, usize), Error> {
    let address =
        if arguments.is_empty() { session.machine().pc() } else { arguments.address(session)? };
    arguments.take(",");
    let count = arguments.last_count(session, default_count)?;
    Ok((address, count.min(0x10000) as usize))
}

pub(super) fn print(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let value = arguments.last_value(&debugger.session)?;
    debugger.output.say(language::show(value));
    Ok(())
}

pub(super) fn show(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let text = arguments.take_rest();
    let value = displays::show_c(text, &debugger.session, &debugger.survey)?;
    debugger.output.say(format!("{text} = {value}"));
    Ok(())
}

pub(super) fn assert(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let Formula { text, expression } = arguments.formula(debugger.session.symbols())?;
    arguments.end()?;
    let machine = debugger.session.machine();
    if expression.evaluate(machine)? != 0 {
        return Ok(());
    }
    Err(Error::Assertion(match expression {
        Expression::Binary { operator, left, right } if !matches!(operator, "&&" | "||") => {
            let (left, right) = (left.show(machine), right.show(machine));
            format!("{text} (the left side is {left}, and the right {right})")
        }
        _ => text,
    }))
}

pub(super) fn display(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let start = arguments.position();
    // This is only for its warnings. What it cannot read may be C.
    let _ = arguments.formula(debugger.session.symbols());
    arguments.go_back_to(start);
    let text = arguments.take_rest();
    displays::check(text, &debugger.session, &debugger.survey)?;
    debugger.displays.add(text, debugger.session.symbols());
    Ok(())
}

pub(super) fn undisplay(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    if !arguments.is_empty() {
        return debugger.displays.remove(arguments.last_count(&debugger.session, 1)?);
    }
    debugger.displays.clear();
    Ok(())
}

pub(super) fn registers(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let machine = debugger.session.machine();
    let registers = machine.registers();
    let flag = |(name, flag): (&str, Register)| match registers.get(flag) {
        0 => "-".into(),
        _ => name[..1].to_uppercase(),
    };
    let flags = String::from_iter(Register::FLAGS.map(flag));
    let Registers { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, wz, i, r, im, .. } =
        registers;
    let (iff1, iff2) = (u8::from(registers.iff1), u8::from(registers.iff2));
    let halted = if registers.halt { "  halted" } else { "" };
    let now @ Time(tstates) = machine.now();
    debugger.output.say_all(vec![
        format!("AF  {af:04X}  BC  {bc:04X}  DE  {de:04X}  HL  {hl:04X}  flags {flags}"),
        format!("AF' {af2:04X}  BC' {bc2:04X}  DE' {de2:04X}  HL' {hl2:04X}"),
        format!("IX  {ix:04X}  IY  {iy:04X}  SP  {sp:04X}  PC  {pc:04X}  WZ {wz:04X}"),
        format!("I {i:02X}  R {r:02X}  IM {im}  IFF1 {iff1}  IFF2 {iff2}{halted}"),
        format!(
            "frame {}  line {} + {} T  tstates {tstates}  watchdog {}",
            now.frame(),
            now.line(),
            tstates % LINE_TSTATES,
            machine.watchdog_count()
        ),
    ]);
    Ok(())
}

pub(super) fn memory(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (start, length) = address_and_count(arguments, &debugger.session, 64)?;
    let machine = debugger.session.machine();
    let addresses = Vec::from_iter((0..length).map(|offset| start.wrapping_add(offset as u16)));
    let line = |addresses: &[u16]| {
        let bytes = Vec::from_iter(addresses.iter().map(|&address| machine.peek(address)));
        let character =
            |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        let text = String::from_iter(bytes.iter().map(character));
        format!("{:04X}  {:47}  {text}", addresses[0], hex_bytes(&bytes))
    };
    debugger.output.say_all(addresses.chunks(BYTES_IN_A_LINE).map(line));
    Ok(())
}

pub(super) fn disassemble(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (mut address, count) = address_and_count(arguments, &debugger.session, 10)?;
    let (listing, pc) = (debugger.listing(), debugger.session.machine().pc());
    let mut lines = Vec::new();
    for _ in 0..count {
        let row = listing.row_at(address);
        lines.extend(row.label.iter().map(|label| format!("{label}:")));
        lines.push(format!("{} {row}", if address == pc { '>' } else { ' ' }));
        address = row.next();
    }
    debugger.output.say_all(lines);
    Ok(())
}

pub(super) fn source(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    let address = if arguments.is_empty() {
        session.machine().pc()
    } else {
        arguments.last_address(session)?
    };
    let (file, here) = session.symbols().sources().around(address).ok_or(Error::NoSource)?;
    let name = &file.name;
    if file.lines.is_empty() {
        return Err(Error::SourceNotFound { file: name.clone(), line: here });
    }
    let mut lines = vec![format!("{name}:{here}")];
    for (number, text) in (1..).zip(&file.lines) {
        if here.abs_diff(number) <= SOURCE_CONTEXT {
            lines.push(format!("{} {number:4}  {text}", if number == here { '>' } else { ' ' }));
        }
    }
    debugger.output.say_all(lines);
    Ok(())
}
