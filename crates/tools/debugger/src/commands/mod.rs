//! Finding the command that a line names, and carrying it out.

mod annotating;
mod changing;
mod files;
mod looking;
mod moving;
mod past;
mod patching;
mod searching;
mod stopping;
mod table;

use pacboard_symbols::Symbols;

use crate::jobs::Surveying;
use crate::language::{ArgumentError, Arguments, closest, vocabulary};
use crate::{Debugger, Error, Line};
use table::COMMANDS;

type Outcome = Result<(), Error>;

struct Command {
    /// The name, and then the arguments.
    usage: &'static str,
    aliases: &'static [&'static str],
    action: fn(&mut Debugger, &mut Arguments) -> Outcome,
    help: &'static str,
    /// It needs to know all that has run, which may take a job.
    needs_survey: bool,
}

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    fn check_for_arguments(&self, has_arguments: bool) -> Outcome {
        let wanted = self.usage[self.name().len()..].trim_start();
        let wanted = wanted.trim_start_matches("[r|w|rw] ").trim_start_matches("[byte|word|bcd] ");
        let is_right = if has_arguments {
            !wanted.is_empty()
        } else {
            wanted.is_empty() || wanted.starts_with('[')
        };
        if is_right { Ok(()) } else { Err(Error::Usage(self.usage)) }
    }
}

pub(crate) fn carry_out(debugger: &mut Debugger, line: &str) -> Outcome {
    let mut arguments = Arguments::new(line);
    if arguments.is_empty() {
        return Ok(());
    }
    let command = find(arguments.take_until_space())?;
    command.check_for_arguments(!arguments.is_empty())?;
    if command.needs_survey && !debugger.survey.has_caught_up(&debugger.session) {
        debugger.open_job(Surveying { command: line.into() });
        return Ok(());
    }
    arguments.elapsed = Some(debugger.runner.elapsed);
    let before = debugger.output.lines.len();
    let outcome = (command.action)(debugger, &mut arguments);
    let warnings = arguments.warnings().iter().map(|text| Line::Note(format!("warning: {text}")));
    debugger.output.lines.splice(before..before, warnings);
    outcome
}

/// The command that `word` is the name, an alias or the start of.
fn find(word: &str) -> Result<&'static Command, Error> {
    let lower = word.to_lowercase();
    let is_named = |it: &&Command| it.name() == lower || it.aliases.contains(&lower.as_str());
    if let Some(command) = COMMANDS.iter().find(is_named) {
        return Ok(command);
    }
    let begun = Vec::from_iter(COMMANDS.iter().filter(|it| it.name().starts_with(&lower)));
    let word: String = word.chars().take(40).collect();
    match begun[..] {
        [command] => Ok(command),
        [] => {
            let aliases = COMMANDS.iter().flat_map(|it| it.aliases).filter(|it| it.len() > 3);
            Err(match closest(&lower, COMMANDS.iter().map(Command::name).chain(aliases.copied())) {
                Some(closest) => Error::MisspeltCommand { word, closest },
                None => Error::UnknownCommand(word),
            })
        }
        _ => {
            let readings = begun.iter().map(|command| command.name().into()).collect();
            Err(ArgumentError::Ambiguous { word, readings }.into())
        }
    }
}

/// Where the last word of `line` starts, and the ways in which it could end.
pub fn complete(line: &str, symbols: &Symbols) -> (usize, Vec<String>) {
    let is_first = !line.trim_start().contains(' ');
    let head =
        line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || is_first && c == '-');
    let word = line[head.len()..].to_lowercase();
    let mut names = if is_first || line.starts_with("help ") {
        COMMANDS.iter().map(Command::name).collect()
    } else {
        vocabulary(symbols)
    };
    names.retain(|name| name.to_lowercase().starts_with(&word));
    names.sort_unstable();
    names.dedup();
    (head.len(), names.into_iter().map(String::from).collect())
}

fn help(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let line = |Command { usage, aliases, help, .. }: &Command| match aliases {
        [] => format!("{usage:38} {help}"),
        _ => format!("{usage:38} {help} ({})", aliases.join(", ")),
    };
    if !arguments.is_empty() {
        debugger.output.say(line(find(arguments.take_rest())?));
        return Ok(());
    }
    debugger.output.say_all(COMMANDS.iter().map(line));
    debugger.output.say_all(vec![
        "An EXPR has C's operators, symbols, registers, [ADDR], word[ADDR], written[ADDR], frame, \
        scanline, tstates and elapsed."
            .into(),
        "Hex is $2966, 0x2966 or 2966h. An ADDR may also be bare hex, or FILE:LINE.".into(),
    ]);
    Ok(())
}

fn quit(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    debugger.is_finished = true;
    Ok(())
}
