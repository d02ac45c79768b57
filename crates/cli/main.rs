//! The `pacboard` command.

mod args;
mod bench;
mod debug;
mod disasm;
mod dumps;
mod export;
mod launch;
mod outputs;
mod record;
mod reload;
mod run;
mod switches;
mod terminal;
mod test;
mod verify;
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
    let outcome = dispatch(Cli::parse()).and_then(|outcome| terminal::finish().map(|()| outcome));
    let outcome = outcome.unwrap_or_else(|error| {
        terminal::note(&format!("{error:#}"));
        Outcome::Unusable
    });
    ExitCode::from(outcome as u8)
}

fn dispatch(cli: Cli) -> anyhow::Result<Outcome> {
    let mut text = Vec::new();
    match cli.command {
        None if std::env::args_os().len() == 1 => return run::bare(cli.run),
        None => return run::run(&cli.run),
        Some(Command::Run(args)) => return run::run(&args),
        Some(Command::Debug(args)) => return debug::debug(&args),
        Some(Command::Verify(args)) => return verify::verify(&args),
        Some(Command::Test(args)) => return test::test(&args),
        Some(Command::Export(args)) => export::export(&args)?,
        Some(Command::Disasm(args)) => disasm::disasm(&args)?,
        Some(Command::Bench(args)) => bench::bench(&args)?,
        Some(Command::Settings) => {
            let path = pacboard_files::shown(&pacboard_ui::Settings::path()?);
            terminal::print(&format!(
                "# pacboard reads this from {path}\n{}",
                pacboard_ui::Settings::load()?.to_toml()
            ));
        }
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Cli::command(), "pacboard", &mut text)
        }
        Some(Command::Manpages { folder }) => {
            pacboard_files::create_folder(&folder)?;
            clap_mangen::generate_to(Cli::command(), &folder)
                .map_err(|error| pacboard_files::Error::writing(&folder, &error))?;
        }
    }
    terminal::print(&String::from_utf8_lossy(&text));
    Ok(Outcome::Success)
}
