//! The table of commands, from which help, abbreviations, suggestions and completion all come.

mod changing;
mod looking;
mod moving;
mod stopping;

use pacboard_session::Host;
use pacboard_symbols::Symbols;

use crate::expression::{COUNTERS, closest};
use crate::{Debugger, Error, registers};

type Outcome = Result<(), Error>;

/// What a command is given.
struct Call<'a> {
    arguments: &'a str,
    host: &'a mut dyn Host,
}

pub(crate) struct Command {
    /// The name, and then the arguments.
    usage: &'static str,
    aliases: &'static [&'static str],
    help: &'static str,
    action: fn(&mut Debugger, Call) -> Outcome,
}

const fn command(
    usage: &'static str,
    aliases: &'static [&'static str],
    action: fn(&mut Debugger, Call) -> Outcome,
    help: &'static str,
) -> Command {
    Command { usage, aliases, help, action }
}

#[rustfmt::skip]
static COMMANDS: &[Command] = &[
    command("break ADDR [for GHOST] [if EXPR]", &["b", "bp"], stopping::breakpoint, "Stop before the instruction at ADDR"),
    command("watch [r|w|rw] ADDR[..ADDR] [if EXPR]", &["w", "wp"], stopping::watch, "Stop after an access, through any mirror"),
    command("log ADDR, EXPR[, EXPR...] [if EXPR]", &[], stopping::log, "Print values at ADDR, and run on"),
    command("catch interrupt | beam LINE [T] | watchdog on|off", &[], stopping::catch, "Stop at an interrupt, at a beam position, or just before a reset"),
    command("points", &["info", "i"], stopping::list, "List all of those, with their hit counts"),
    command("delete [N]", &["d"], stopping::delete, "Remove one, or all"),
    command("disable N", &[], stopping::disable, "Switch one off"),
    command("enable N", &[], stopping::enable, "Switch one on"),
    command("ignore N COUNT", &[], stopping::ignore, "Pass over its next COUNT hits"),
    command("continue", &["c", "go", "run"], moving::resume, "Run on"),
    command("step [N]", &["s"], moving::step, "Run N instructions"),
    command("next [N]", &["n"], moving::next, "The same, but over calls, interrupts and repeats"),
    command("finish", &["out"], moving::finish, "Run out of this call"),
    command("until ADDR", &["u"], moving::until, "Run to ADDR"),
    command("statement [N]", &[], moving::statement, "Run to the Nth next line of source"),
    command("line [N]", &[], moving::line, "Run to the Nth next scan line"),
    command("frame [N]", &["f"], moving::frame, "Run to the Nth next frame boundary"),
    command("back [N]", &[], moving::back, "Undo N instructions"),
    command("reverse-continue", &["rc"], moving::reverse, "Run backwards to the latest earlier hit"),
    command("goto TSTATES", &[], moving::goto, "Go back, or on, to a time"),
    command("who ADDR", &[], looking::who, "Show the last write to ADDR"),
    command("print EXPR", &["p"], looking::print, "Show a value, in hex and decimal"),
    command("assert EXPR", &[], looking::assert, "Fail unless the value is true"),
    command("display EXPR", &[], looking::display, "Show a value at every stop"),
    command("undisplay [N]", &[], looking::undisplay, "Stop showing the Nth, or all"),
    command("registers", &["r", "regs"], looking::registers, "Show the registers, the beam and the watchdog"),
    command("memory ADDR [COUNT]", &["x", "m"], looking::memory, "Show bytes"),
    command("disassemble [ADDR] [COUNT]", &["dis", "disasm"], looking::disassemble, "Show instructions"),
    command("source [ADDR]", &["list", "l"], looking::source, "Show the source around here, or there"),
    command("stack", &["bt", "backtrace"], looking::stack, "Show the open calls and interrupts"),
    command("recent [N]", &[], looking::recent, "Show the last N instructions"),
    command("why", &[], looking::why, "Explain the ghost decision in progress, or else the latest"),
    command("decisions [N]", &[], looking::decisions, "List the last N, with times for `goto`"),
    command("profile [FRAMES]", &[], looking::profile, "Show T-states by routine and frame, over the last FRAMES"),
    command("coverage", &[], looking::coverage, "Show which labels and source lines have not run"),
    command("set TARGET = EXPR", &[], changing::set, "Change a register, [ADDR] or word[ADDR]; ROM too"),
    command("hold BUTTON[+BUTTON...] | none", &[], changing::hold, "Hold buttons, from the next frame boundary"),
    command("reset", &[], changing::reset, "Press the reset button"),
    command("save FILE", &[], changing::save, "Write a state"),
    command("load FILE", &[], changing::load, "Read a state"),
    command("screenshot FILE", &[], changing::screenshot, "Write the screen, as drawn so far, as a PNG"),
    command("trace FILE | off", &[], changing::trace, "Log each instruction, with T-states and registers"),
    command("help [COMMAND]", &["h", "?"], help, "Show this, or one line of it"),
    command("quit", &["q", "exit"], quit, "Leave the debugger"),
];

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn execute(
        &self,
        debugger: &mut Debugger,
        arguments: &str,
        host: &mut dyn Host,
    ) -> Outcome {
        let wanted = &self.usage[self.name().len()..];
        let required = wanted.trim_start().trim_start_matches("[r|w|rw] ");
        let is_misused = if arguments.is_empty() {
            !required.is_empty() && !required.starts_with('[')
        } else {
            wanted.is_empty()
        };
        if is_misused {
            return Err(format!("write `{}`", self.usage).into());
        }
        (self.action)(debugger, Call { arguments, host })
    }
}

/// The command that `word` is the name, an alias or the start of.
pub(crate) fn find(word: &str) -> Result<&'static Command, String> {
    let lower = word.to_lowercase();
    let exact = COMMANDS
        .iter()
        .find(|command| command.name() == lower || command.aliases.contains(&lower.as_str()));
    let begun: Vec<_> =
        COMMANDS.iter().filter(|command| command.name().starts_with(&lower)).collect();
    let word: String = word.chars().take(40).collect();
    match (exact, &begun[..]) {
        (Some(command), _) | (_, &[command]) => Ok(command),
        (_, []) => Err(match closest(&lower, COMMANDS.iter().map(Command::name)) {
            Some(name) => format!("there is no command `{word}`. Did you mean `{name}`?"),
            None => format!("there is no command `{word}`. `help` lists them"),
        }),
        _ => Err(format!(
            "`{word}` could be {}",
            Vec::from_iter(begun.iter().map(|command| command.name())).join(" or ")
        )),
    }
}

/// Where the last word of `line` starts, and the ways in which it could end.
pub fn complete(line: &str, symbols: &Symbols) -> (usize, Vec<String>) {
    let is_first = !line.trim_start().contains(' ');
    let head =
        line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || is_first && c == '-');
    let word = line[head.len()..].to_lowercase();
    let mut names: Vec<&str> = match is_first || line.starts_with("help ") {
        true => COMMANDS.iter().map(Command::name).collect(),
        false => symbols
            .all()
            .iter()
            .map(|symbol| symbol.name.as_str())
            .chain(COUNTERS)
            .chain(registers::NAMES)
            .collect(),
    };
    names.retain(|name| name.to_lowercase().starts_with(&word));
    names.sort_unstable();
    (head.len(), names.into_iter().map(String::from).collect())
}

/// A comment starts with `#` or `;`, at the start of a line or after a space.
pub(crate) fn strip_comment(line: &str) -> &str {
    let opens =
        |&(at, c): &(usize, char)| "#;".contains(c) && (at == 0 || line[..at].ends_with(' '));
    line.char_indices().find(opens).map_or(line, |(at, _)| &line[..at])
}

/// A count of 1 or more, or `default` if none is given.
fn count(debugger: &Debugger, text: &str, default: u64) -> Result<u64, Error> {
    let value = if text.is_empty() { default as i64 } else { debugger.evaluate(text)? };
    let count = u64::try_from(value).ok().filter(|count| (1..1 << 40).contains(count));
    count.ok_or_else(|| {
        format!("`{text}` is {value}, which is not a count. Write a number from 1 up").into()
    })
}

fn help(debugger: &mut Debugger, call: Call) -> Outcome {
    let chosen = if call.arguments.is_empty() {
        COMMANDS
    } else {
        std::slice::from_ref(find(call.arguments)?)
    };
    for command in chosen {
        let aliases = if command.aliases.is_empty() {
            String::new()
        } else {
            format!(" ({})", command.aliases.join(", "))
        };
        debugger.say(format!("{:38} {}{aliases}", command.usage, command.help));
    }
    if call.arguments.is_empty() {
        debugger.say("An EXPR has C's operators, symbols, registers, [ADDR], word[ADDR], frame, scanline and tstates.".into());
        debugger.say(
            "Hex is $2966, 0x2966 or 2966h. An ADDR may also be bare hex, or FILE:LINE.".into(),
        );
    }
    Ok(())
}

fn quit(debugger: &mut Debugger, _: Call) -> Outcome {
    debugger.finished = true;
    Ok(())
}
