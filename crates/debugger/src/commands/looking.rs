//! Commands that only look.

use pacboard_ghosts::Tracker;
use pacboard_machine::{LINE_TSTATES, Use};

use super::{Call, Outcome, count};
use crate::expression::{Expression, show};
use crate::points::describe_data;
use crate::{Debugger, Error, Profile, listing};

pub(super) const NO_SOURCE: &str =
    "no source lines are known here. Give the assembler's listing or debug file with --symbols";

fn say_all(debugger: &mut Debugger, lines: Vec<String>) -> Outcome {
    lines.into_iter().for_each(|line| debugger.say(line));
    Ok(())
}

/// `[ADDR] [COUNT]`: by default, the next instruction.
fn address_and_count(debugger: &Debugger, text: &str, default: u64) -> Result<(u16, usize), Error> {
    let ends_in_operator = |address: &str| address.trim_end().ends_with(['+', '-', '*']);
    let split = text.rsplit_once([' ', ',']).filter(|(address, _)| !ends_in_operator(address));
    let (address, number) = split.unwrap_or((text, ""));
    let address = if address.is_empty() {
        debugger.session.machine().pc()
    } else {
        debugger.address(address.trim_end_matches(','))?
    };
    Ok((address, count(debugger, number, default)?.min(0x10000) as usize))
}

pub(super) fn who(debugger: &mut Debugger, call: Call) -> Outcome {
    let address = debugger.address(call.arguments)?;
    let since = debugger.session.earliest().frame();
    let place = describe_data(&debugger.session, address, Use::Write);
    let answer = debugger.last_write(address, call.host);
    if answer.is_none() && call.host.interrupted() {
        return Err("interrupted".into());
    }
    debugger.say(answer.unwrap_or_else(|| {
        format!("{place} has not been written by the program since frame {since}")
    }));
    Ok(())
}

pub(super) fn print(debugger: &mut Debugger, call: Call) -> Outcome {
    debugger.say(show(debugger.evaluate(call.arguments)?));
    Ok(())
}

pub(super) fn assert(debugger: &mut Debugger, call: Call) -> Outcome {
    let (expression, machine) = (
        Expression::parse(call.arguments, debugger.session.symbols())?,
        debugger.session.machine(),
    );
    match (expression.evaluate(machine)?, &expression) {
        (0, Expression::Binary(operator, sides)) if !["&&", "||"].contains(operator) => {
            let (left, right) =
                (show(sides[0].evaluate(machine)?), show(sides[1].evaluate(machine)?));
            Err(Error::Assertion(format!(
                "{} (the left side is {left}, and the right {right})",
                call.arguments
            )))
        }
        (0, _) => Err(Error::Assertion(call.arguments.into())),
        _ => Ok(()),
    }
}

pub(super) fn display(debugger: &mut Debugger, call: Call) -> Outcome {
    let expression = Expression::parse(call.arguments, debugger.session.symbols())?;
    debugger.displays.retain(|(text, _)| text != call.arguments);
    debugger.displays.push((call.arguments.into(), expression));
    Ok(())
}

pub(super) fn undisplay(debugger: &mut Debugger, call: Call) -> Outcome {
    match count(debugger, call.arguments, 1)? as usize {
        _ if call.arguments.is_empty() => debugger.displays.clear(),
        number if number <= debugger.displays.len() => drop(debugger.displays.remove(number - 1)),
        _ => {
            return Err(
                format!("only {} expressions are displayed", debugger.displays.len()).into()
            );
        }
    }
    Ok(())
}

pub(super) fn registers(debugger: &mut Debugger, _: Call) -> Outcome {
    let machine = debugger.session.machine();
    let (r, now) = (machine.registers(), machine.now());
    let flags: String = (0..8)
        .rev()
        .zip("SZYHXPNC".chars())
        .map(|(bit, flag)| if r.af >> bit & 1 == 1 { flag } else { '-' })
        .collect();
    let lines = vec![
        format!(
            "AF  {:04X}  BC  {:04X}  DE  {:04X}  HL  {:04X}  flags {flags}",
            r.af, r.bc, r.de, r.hl
        ),
        format!("AF' {:04X}  BC' {:04X}  DE' {:04X}  HL' {:04X}", r.af2, r.bc2, r.de2, r.hl2),
        format!(
            "IX  {:04X}  IY  {:04X}  SP  {:04X}  PC  {:04X}  WZ {:04X}",
            r.ix, r.iy, r.sp, r.pc, r.wz
        ),
        format!(
            "I {:02X}  R {:02X}  IM {}  IFF1 {}  IFF2 {}{}",
            r.i,
            r.r,
            r.im,
            u8::from(r.iff1),
            u8::from(r.iff2),
            if r.halt { "  halted" } else { "" }
        ),
        format!(
            "frame {}  line {} + {} T  tstates {}  watchdog {}",
            now.frame(),
            now.line(),
            now.0 % LINE_TSTATES,
            now.0,
            machine.watchdog_count()
        ),
    ];
    say_all(debugger, lines)
}

pub(super) fn memory(debugger: &mut Debugger, call: Call) -> Outcome {
    let (start, length) = address_and_count(debugger, call.arguments, 64)?;
    let machine = debugger.session.machine();
    let line = |offset: usize| {
        let bytes: Vec<_> = (offset..length.min(offset + 16))
            .map(|at| machine.peek(start.wrapping_add(at as u16)))
            .collect();
        let hex: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        let text: String = bytes
            .iter()
            .map(|&byte| if (32..127).contains(&byte) { char::from(byte) } else { '.' })
            .collect();
        format!("{:04X}  {:47}  {text}", start.wrapping_add(offset as u16), hex.join(" "))
    };
    say_all(debugger, (0..length).step_by(16).map(line).collect())
}

pub(super) fn disassemble(debugger: &mut Debugger, call: Call) -> Outcome {
    let (mut address, length) = address_and_count(debugger, call.arguments, 10)?;
    let (machine, symbols, mut lines) =
        (debugger.session.machine(), debugger.session.symbols(), Vec::new());
    for _ in 0..length {
        let row = listing::row(machine, symbols, address);
        lines.extend(symbols.at(address).map(|symbol| format!("{}:", symbol.name)));
        lines.push(format!("{} {row}", if address == machine.pc() { '>' } else { ' ' }));
        address = row.next();
    }
    say_all(debugger, lines)
}

pub(super) fn source(debugger: &mut Debugger, call: Call) -> Outcome {
    let address = if call.arguments.is_empty() {
        debugger.session.machine().pc()
    } else {
        debugger.address(call.arguments)?
    };
    let (file, here) = debugger.session.symbols().sources().around(address).ok_or(NO_SOURCE)?;
    if file.lines.is_empty() {
        return Err(format!(
            "this is line {here} of {}, which is not beside the symbol file. Put it there",
            file.name
        )
        .into());
    }
    let shown = (1..).zip(&file.lines).filter(|(number, _)| here.abs_diff(*number) <= 7);
    let lines = shown.map(|(number, text): (usize, _)| {
        format!("{} {number:4}  {text}", if number == here { '>' } else { ' ' })
    });
    say_all(debugger, [format!("{}:{here}", file.name)].into_iter().chain(lines).collect())
}

pub(super) fn stack(debugger: &mut Debugger, _: Call) -> Outcome {
    let lines =
        debugger.call_stack(&debugger.session.trail()).into_iter().map(|(_, line)| line).collect();
    say_all(debugger, lines)
}

pub(super) fn recent(debugger: &mut Debugger, call: Call) -> Outcome {
    let lines =
        debugger.recent(&debugger.session.trail(), count(debugger, call.arguments, 16)? as usize);
    say_all(debugger, lines.into_iter().map(|(_, line)| line).collect())
}

impl Debugger {
    /// Where the program is, and where each open call came from: an address and a line for each.
    pub fn call_stack(&self, trail: &pacboard_session::Trail) -> Vec<(u16, String)> {
        let (pc, symbols) = (self.session.machine().pc(), self.session.symbols());
        let calls = trail.calls.iter().map(|call| {
            (
                call.from,
                format!(
                    "{} {}",
                    if call.is_interrupt { "interrupting" } else { "called from" },
                    symbols.describe(call.from)
                ),
            )
        });
        [(pc, format!("in {}", symbols.describe(pc)))].into_iter().chain(calls).collect()
    }

    /// The last `count` steps, oldest first: a time and a line for each.
    pub fn recent(&self, trail: &pacboard_session::Trail, count: usize) -> Vec<(u64, String)> {
        let steps = trail.steps.iter().skip(trail.steps.len().saturating_sub(count));
        steps.map(|step| (step.time.0, listing::step_line(&self.session, step))).collect()
    }
}

pub(super) fn why(debugger: &mut Debugger, call: Call) -> Outcome {
    Tracker::new(debugger.session.symbols()).map_err(|error| error.to_string())?;
    if let Some(note) = debugger.borrowed_chooser() {
        return say_all(debugger, vec![note.into()]);
    }
    let lines = debugger.any_decision(call.host).map(|decision| decision.explain());
    say_all(
        debugger,
        lines.unwrap_or_else(|| {
            vec!["No ghost has decided anything yet. Try `break pick_exit` and `continue`.".into()]
        }),
    )
}

pub(super) fn decisions(debugger: &mut Debugger, call: Call) -> Outcome {
    Tracker::new(debugger.session.symbols()).map_err(|error| error.to_string())?;
    let latest = debugger.session.decisions().take(count(debugger, call.arguments, 10)? as usize);
    let mut lines: Vec<_> =
        latest.map(|decision| format!("{:>10}  {}", decision.time.0, decision.summary())).collect();
    lines.reverse();
    say_all(debugger, lines)
}

pub(super) fn profile(debugger: &mut Debugger, call: Call) -> Outcome {
    let profile = Profile::of(&debugger.session, count(debugger, call.arguments, 60)?, call.host);
    say_all(
        debugger,
        [profile.summary()]
            .into_iter()
            .chain(profile.table(&debugger.session).into_iter().take(31))
            .collect(),
    )
}

pub(super) fn coverage(debugger: &mut Debugger, call: Call) -> Outcome {
    let (profile, symbols) =
        (Profile::of(&debugger.session, u64::MAX, call.host), debugger.session.symbols());
    let instructions = (0..=0xFFFF).filter(|&address| profile.executed(address)).count();
    let mut lines = vec![format!(
        "{instructions} instructions have run since frame {}.",
        debugger.session.earliest().frame()
    )];
    for file in symbols.sources().files() {
        let missed: Vec<usize> = file
            .addresses
            .iter()
            .filter(|(_, address)| !profile.executed(**address))
            .map(|(line, _)| *line)
            .collect();
        let runs = missed.chunk_by(|a, b| file.addresses.range(a + 1..*b).next().is_none());
        let runs: Vec<_> = runs
            .map(|run| {
                if run.len() == 1 {
                    run[0].to_string()
                } else {
                    format!("{}-{}", run[0], run[run.len() - 1])
                }
            })
            .collect();
        let (all, rest) = (
            file.addresses.len(),
            if runs.is_empty() { String::new() } else { format!("; not {}", runs.join(", ")) },
        );
        lines.push(format!("{}: {} of {all} lines{rest}", file.name, all - missed.len()));
    }
    if symbols.sources().files().is_empty() {
        let labels = (0..0x4000)
            .filter(|&address| !profile.executed(address))
            .filter_map(|address| symbols.at(address));
        lines.extend(labels.map(|symbol| format!("not run: {}", symbols.describe(symbol.value))));
    }
    say_all(debugger, lines)
}
