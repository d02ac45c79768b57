//! The `pacboard` command.

mod advice;
mod args;
mod bench;
mod debug;
mod diff;
mod disasm;
mod export;
mod launch;
mod lcov;
mod manpages;
mod outputs;
mod record;
mod reload;
mod run;
mod signals;
mod solve;
mod terminal;
mod test;
mod verify;
mod wav;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Command};

/// How a command ended. The number is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    /// What was checked is wrong.
    Wrong = 1,
    /// The command or its input could not be used.
    Unusable = 2,
    /// Ctrl-C cut it short.
    Interrupted = 130,
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            if !error.use_stderr() {
                return ExitCode::SUCCESS;
            }
            suggest_command();
            pacboard_desktop::show_last_words(&error.to_string());
            return ExitCode::from(Outcome::Unusable as u8);
        }
    };
    if opens_window(&cli) {
        pacboard_desktop::prepare_process();
    }
    let has_command = cli.command.is_some();
    let outcome = dispatch(cli).and_then(|outcome| terminal::finish().map(|()| outcome));
    let outcome = outcome.unwrap_or_else(|error| {
        let message = advice::describe(&error);
        terminal::note(&message);
        if !has_command {
            suggest_command();
        }
        pacboard_desktop::show_last_words(&message);
        Outcome::Unusable
    });
    ExitCode::from(outcome as u8)
}

fn opens_window(cli: &Cli) -> bool {
    match &cli.command {
        None => !cli.run.headless,
        Some(Command::Run(args)) => !args.headless,
        Some(Command::Debug(args)) => !args.run.headless,
        Some(Command::Dap) => true,
        Some(_) => false,
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<Outcome> {
    match cli.command {
        None if std::env::args_os().len() == 1 => return run::with_no_arguments(&cli.run),
        None => return run::run(&cli.run),
        Some(Command::Run(args)) => return run::run(&args),
        Some(Command::Debug(args)) => return debug::debug(&args),
        Some(Command::Dap) => return debug::dap(),
        Some(Command::Verify(args)) => return verify::verify(&args),
        Some(Command::Test(args)) => return test::test(&args),
        Some(Command::Solve(args)) => return solve::solve(&args),
        Some(Command::Export(args)) => return export::export(&args),
        Some(Command::Diff(args)) => return diff::diff(&args),
        Some(Command::Disasm(args)) => disasm::disasm(&args)?,
        Some(Command::Bench(args)) => bench::bench(&args)?,
        Some(Command::Settings) => {
            let folders = pacboard_desktop::Folders::default();
            let path = pacboard_files::shown(&folders.path(pacboard_player::Item::Settings)?);
            let settings = pacboard_player::Preferences::describe_sources(&folders)?;
            terminal::print(&format!("# pacboard reads this from {path}\n{settings}"));
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pacboard", &mut script);
            terminal::print(&String::from_utf8_lossy(&script));
        }
        Some(Command::Manpages { folder, output }) => manpages::write(&folder, &output.gate())?,
    }
    Ok(Outcome::Success)
}

/// Any first word can be the name of a set, so clap cannot tell that one is a mistyped command.
fn suggest_command() {
    /// How many letters may be wrong, missing, extra or exchanged.
    const MISTAKES: usize = 2;

    let Some(word) = std::env::args_os().nth(1) else { return };
    let is_path = std::path::Path::new(&word).exists();
    let word = word.to_string_lossy();
    if is_path || !word.chars().all(|letter| letter.is_ascii_alphabetic()) {
        return;
    }
    let cli = Cli::command();
    let typed = word.to_lowercase();
    let distance = |name: &str| {
        let has_same_start = name.get(..4).is_some_and(|start| typed.starts_with(start));
        if has_same_start { 1 } else { strsim::damerau_levenshtein(name, &typed) }
    };
    let names = cli.get_subcommands().map(|command| command.get_name());
    if let Some(nearest) = names.min_by_key(|name| distance(name))
        && nearest != word
        && distance(nearest) <= MISTAKES
    {
        terminal::note(&format!("`{word}` is not a command. Did you mean `pacboard {nearest}`?"));
    }
}
