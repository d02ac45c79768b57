//! A local variable that the compiler keeps in registers.
//!
//! The `.cdb` file says which registers, but not for how long. So the latest frames are replayed, to
//! see what they held at the end of the line that last assigned to the variable. Only if they hold
//! the same now is that shown.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use pacboard_machine::{Machine, Register, Time};
use pacboard_session::{CallStack, Session};
use pacboard_symbols::c::Variable;
use pacboard_symbols::{SourceFile, Symbols};

use super::CError;

const IN_DOUBT: CError = CError::Unknown(
    "it is kept in registers, and history does not show that they hold it now. Make it volatile \
     to keep it on the stack",
);
const ASSIGNMENTS: [&str; 13] =
    ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"];

/// The value of `variable`, which is called `name`. `registers` are 8-bit ones, the low byte first.
pub(super) fn value(
    session: &Session,
    name: &str,
    variable: &Variable,
    registers: &[String],
) -> Result<u64, CError> {
    let local = Local::new(session, name, variable, registers).ok_or(IN_DOUBT)?;
    let frame = session.machine().frame().saturating_sub(1);
    let mut past = session.fork_before(Time::of_frame(frame));
    let mut stack = CallStack::guess(past.machine());
    // By depth, as a function may call itself.
    let mut calls = HashMap::<usize, Progress>::new();
    let mut visit = |depth, machine: &Machine| {
        if local.addresses.contains(&machine.pc()) {
            calls.entry(depth).or_default().arrive(&local, machine);
        }
    };
    visit(stack.calls().len(), past.machine());
    past.walk(session.now(), |step, machine| {
        stack.follow(step, machine);
        visit(stack.calls().len(), machine);
    });

    let progress = calls.get(&stack.calls().len()).ok_or(IN_DOUBT)?;
    let is_changing = progress.line.as_ref().is_some_and(|line| {
        line.effect != Effect::None && (line.start != session.machine().pc() || line.has_looped)
    });
    let now = local.contents(session.machine());
    progress.value.filter(|&value| value == now && !is_changing).ok_or(IN_DOUBT)
}

/// What a line of source does to the variable.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    None,
    /// It ends with the new value in the registers.
    Assigns,
    /// It is the head of a `for`, each part of which may assign or not.
    Counts,
    /// It opens the function, and puts the parameter in its registers.
    Receives,
    /// It changes the variable, and does more, which may reuse the registers.
    Unclear,
}

impl Effect {
    fn of(line: &str, name: &str) -> Self {
        let code = line.split("//").next().unwrap_or_default().trim();
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut changes = code.match_indices(name).filter_map(|(at, _)| {
            let (before, after) = (&code[..at], &code[at + name.len()..]);
            let is_other = before.ends_with(is_in_name)
                || before.ends_with('.')
                || before.ends_with("->")
                || after.starts_with(is_in_name);
            let (before, after) = (before.trim_end(), after.trim_start());
            let is_target = ASSIGNMENTS.iter().any(|sign| after.starts_with(sign));
            let is_changed = is_target && !after.starts_with("==")
                || before.ends_with("++")
                || before.ends_with("--");
            (is_changed && !is_other).then_some(before)
        });
        let Some(before) = changes.next() else { return Self::None };
        // Only a type, or the `++` or `--` itself, may come first.
        let is_first = before.starts_with(is_in_name)
            && before.chars().all(|c| is_in_name(c) || " *".contains(c))
            && !before.starts_with("return")
            || matches!(before, "" | "++" | "--");
        let is_for = code.strip_prefix("for").is_some_and(|it| it.trim_start().starts_with('('));
        match code.matches(';').count() {
            2 if is_for => Self::Counts,
            1 if is_first && code.ends_with(';') && changes.next().is_none() => Self::Assigns,
            _ => Self::Unclear,
        }
    }
}

/// A variable, and its function.
struct Local<'a> {
    name: &'a str,
    variable: &'a Variable,
    registers: Vec<(&'a str, Register)>,
    symbols: &'a Symbols,
    addresses: RangeInclusive<u16>,
    file: &'a SourceFile,
}

impl<'a> Local<'a> {
    /// `None` if its changes cannot be followed.
    fn new(
        session: &'a Session,
        name: &'a str,
        variable: &'a Variable,
        registers: &'a [String],
    ) -> Option<Self> {
        let (symbols, pc) = (session.symbols(), session.machine().pc());
        let addresses = symbols.function(pc)?.addresses;
        let (file, _) = symbols.sources().around(pc)?;
        let mut lines = file.addresses.iter().filter(|(_, at)| addresses.contains(at));
        let (&first, _) = lines.next()?;
        let last = lines.next_back().map_or(first, |(&last, _)| last);
        // An assignment that the optimiser has dropped, or merged into another line, leaves no trace.
        for number in first..=last {
            let effect = Effect::of(file.lines.get(number.checked_sub(1)?)?, name);
            let start =
                file.addresses.get(&number).and_then(|&at| symbols.sources().starting_at(at));
            if effect != Effect::None && start.is_none_or(|(_, own)| own != number) {
                return None;
            }
        }
        let registers = registers.iter().map(|name| Some((name.as_str(), Register::named(name)?)));
        let registers = registers.collect::<Option<_>>()?;
        Some(Self { name, variable, registers, symbols, addresses, file })
    }

    fn contents(&self, machine: &Machine) -> u64 {
        let registers = machine.registers();
        let bytes = self.registers.iter().rev().map(|&(_, register)| registers.get(register));
        bytes.fold(0, |contents, byte| contents << 8 | u64::from(byte))
    }

    fn effect_at(&self, pc: u16, number: Option<usize>) -> Effect {
        let text = number.and_then(|number| self.file.lines.get(number.checked_sub(1)?));
        let Some(text) = text else { return Effect::Unclear };
        let start = *self.addresses.start();
        if pc == start && self.variable.is_parameter() && !text.contains(';') {
            return Effect::Receives;
        }
        let meant = self.symbols.c_program().variable(self.name, Some(start), pc);
        match Effect::of(text, self.name) {
            // An inner block has a variable of the same name.
            Effect::Assigns if meant.is_some_and(|it| !std::ptr::eq(it, self.variable)) => {
                Effect::Unclear
            }
            effect => effect,
        }
    }

    /// Whether the next instruction loads one of the registers, perhaps with what it holds already.
    fn is_loaded_by_next(&self, machine: &Machine) -> bool {
        let text = machine.instruction(machine.pc()).text(|_| None);
        let loaded = text.strip_prefix("ld ").and_then(|operands| operands.split(',').next());
        let target = if text == "xor a" { "a" } else { loaded.unwrap_or_default() };
        let is_pair = matches!(target, "bc" | "de" | "hl");
        self.registers.iter().any(|&(name, _)| target == name || is_pair && target.contains(name))
    }
}

/// How far one call of the function has come.
#[derive(Default)]
struct Progress {
    line: Option<RunningLine>,
    /// The variable's value, if that is known.
    value: Option<u64>,
}

struct RunningLine {
    number: Option<usize>,
    start: u16,
    /// It has come back to its start.
    has_looped: bool,
    effect: Effect,
    contents_before: u64,
    has_loaded: bool,
}

impl Progress {
    /// `machine` has come to an instruction of the function.
    fn arrive(&mut self, local: &Local, machine: &Machine) {
        let pc = machine.pc();
        if pc == *local.addresses.start() {
            *self = Self::default();
        }
        let number = local.symbols.sources().around(pc).map(|(_, number)| number);
        if let Some(line) = self.line.as_mut().filter(|line| line.number == number) {
            line.has_looped |= pc == line.start;
            line.has_loaded |= line.effect != Effect::None && local.is_loaded_by_next(machine);
            return;
        }
        let contents = local.contents(machine);
        if let Some(line) = self.line.take() {
            let has_written = line.has_loaded || contents != line.contents_before;
            self.value = match line.effect {
                Effect::Receives => Some(contents),
                Effect::Assigns | Effect::Counts if has_written => Some(contents),
                Effect::None | Effect::Counts => self.value,
                Effect::Assigns | Effect::Unclear => None,
            };
        }
        let effect = local.effect_at(pc, number);
        let has_loaded = effect != Effect::None && local.is_loaded_by_next(machine);
        let line = RunningLine {
            number,
            start: pc,
            has_looped: false,
            effect,
            contents_before: contents,
            has_loaded,
        };
        self.line = Some(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_assignment_is_relied_on() {
        for (line, effect) in [
            ("  unsigned char *x = y + 1; // x++", Effect::Assigns),
            ("x <<= 2;", Effect::Assigns),
            ("--x;", Effect::Assigns),
            ("for (x = 0; x < 3; x++) {", Effect::Counts),
            ("for (x = 0; x < 3; x++) out = x;", Effect::Unclear),
            ("out = x++;", Effect::Unclear),
            ("x = 1; out = x + 2;", Effect::Unclear),
            ("if (a) x = 1;", Effect::Unclear),
            ("if (x == 1 || x <= 2 || x != 3) s.x = max = p->x++;", Effect::None),
        ] {
            assert_eq!(Effect::of(line, "x"), effect, "{line}");
        }
    }
}
