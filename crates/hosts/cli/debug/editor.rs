//! `pacboard dap`: `debug`, with an editor in place of the panels or the prompt.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::Parser;
use pacboard_desktop::NoDisplay;
use pacboard_editor::{Adapter, LaunchRequest};
use pacboard_files::{printable, shown};
use pacboard_machine::Time;
use pacboard_session::Host;

use super::read_script;
use crate::args::{Cli, Command, DebugArgs};
use crate::outputs::Outputs;
use crate::reload::Reloader;
use crate::{Outcome, advice, launch, signals, terminal, window};

/// How long to wait for the editor before looking for a new build.
const IDLE_TIME: Duration = Duration::from_millis(50);

pub fn dap() -> anyhow::Result<Outcome> {
    if io::stdin().is_terminal() {
        bail!("`dap` is for an editor to start. In a terminal, use `pacboard debug`");
    }
    let mut adapter = Adapter::new(io::stdin(), io::stdout());
    terminal::send_to(adapter.client());
    while let Some(request) = adapter.wait_for_launch(signals::is_interrupted) {
        match serve(request, &mut adapter) {
            Ok(outcome) => adapter.finish(None, outcome as u8),
            Err(error) => adapter.finish(Some(describe(&error)), Outcome::Unusable as u8),
        }
    }
    Ok(Outcome::Success)
}

fn describe(error: &anyhow::Error) -> String {
    if error.is::<NoDisplay>() {
        return format!("{error}. Add \"--headless\" to `args` to debug without one");
    }
    advice::describe(error)
}

fn arguments(request: LaunchRequest) -> anyhow::Result<DebugArgs> {
    if let Some(folder) = &request.cwd {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot work in {}", shown(folder)))?;
    }
    let program = request.program.filter(|program| !program.is_empty());
    let words = ["pacboard", "debug"].map(String::from).into_iter().chain(request.args);
    let cli =
        Cli::try_parse_from(words.chain(program.into_iter().flat_map(|it| ["--".into(), it])));
    let cli = cli.map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        anyhow!("in `args`: {cause}. `pacboard debug --help` lists the options")
    })?;
    let Some(Command::Debug(mut args)) = cli.command else {
        unreachable!("the command is `debug`")
    };
    args.run.watch =
        args.run.roms.as_ref().is_some_and(|roms| !shown(roms).starts_with("builtin:"));
    Ok(args)
}

fn serve(request: LaunchRequest, adapter: &mut Adapter) -> anyhow::Result<Outcome> {
    let args = arguments(request)?;
    let gate = args.run.output.gate();
    adapter.set_script(read_script(&args, &gate)?);
    let (launch, session) = launch::start(&args.run, &gate, launch::Purpose::Debugging)?;
    let mut debugger = launch.debugger(session, args.run.frames);
    for place in &args.breaks {
        let outcome = debugger.execute(&format!("break {place}"), &mut ());
        outcome.map_err(|error| anyhow!("--break {}: {error}", printable(place)))?;
    }
    if !args.run.headless {
        return window::play(&args.run, launch, debugger, window::Driver::Editor(adapter), &gate);
    }

    signals::catch();
    let mut outputs = Outputs::open(&args.run, &gate, debugger.session())?;
    let mut reloader = Reloader::new(launch);
    while !debugger.is_finished() && !outputs.interrupted() {
        reloader.poll(&mut debugger, &mut outputs);
        adapter.turn(&mut debugger, &mut outputs);
        let next_frame = Time::of_frame(debugger.session().machine().frame() + 1);
        if !debugger.is_running() {
            adapter.wait(IDLE_TIME);
        } else if let Err(error) = debugger.run(next_frame, &mut outputs) {
            debugger.pause();
            terminal::note(&error.to_string());
        }
    }
    outputs.finish(&debugger.into_session()?)?;
    Ok(Outcome::Success)
}
