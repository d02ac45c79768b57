//! `pacboard debug`: in a window, from a script, or at a prompt.

mod editor;
mod prompt;
mod script;

use std::io::{self, IsTerminal};

use anyhow::anyhow;
use pacboard_debugger::{Debugger, Error, Line, Script, ScriptResult};
use pacboard_files::{self as files, Gate, shown};
use pacboard_machine::Time;

use crate::args::DebugArgs;
use crate::outputs::Outputs;
use crate::reload::Reloader;
use crate::{Outcome, launch, run, signals, terminal, window};

pub use editor::dap;

fn read_script(args: &DebugArgs, gate: &Gate) -> anyhow::Result<Option<Script>> {
    let Some(path) = &args.script else { return Ok(None) };
    gate.add_input(path);
    let text = files::Files::DISK.read_text(path, script::SIZE_LIMIT)?;
    // One with no presses is all comments, and would pass.
    if let found @ files::Format::Replay = files::Format::of(path, text.as_bytes()) {
        return Err(
            files::Error::reading(path, files::Cause::OtherFormat(found, "a script")).into()
        );
    }
    Ok(Some(script::of_text(&shown(path), &text)))
}

pub fn debug(args: &DebugArgs) -> anyhow::Result<Outcome> {
    let gate = args.run.output.gate();
    let script = read_script(args, &gate)?;
    let (launch, session) = launch::start(&args.run, &gate, launch::Purpose::Debugging)?;
    let mut debugger = launch.debugger(session, args.run.frames);
    let breaks = Vec::from_iter(args.breaks.iter().map(|place| format!("break {place}")));
    for command in &breaks {
        let outcome = debugger.execute(command, &mut ());
        outcome.map_err(|error| anyhow!("--{}: {error}", files::printable(command)))?;
    }

    if !args.run.headless {
        let to_breakpoint = Vec::from_iter((!breaks.is_empty()).then(|| "continue".into()));
        let script = script.unwrap_or_else(|| Script::of_commands(to_breakpoint)).after(breaks);
        // The window sets the breakpoints again, after those that were kept from earlier runs.
        debugger.clear_points();
        debugger.take_output();
        return window::play(&args.run, launch, debugger, window::Driver::Panels(script), &gate)
            .map_err(run::suggest_headless);
    }

    signals::catch();
    let outputs = Outputs::open(&args.run, &gate, debugger.session())?;
    let mut console = Console { outputs, reloader: Reloader::new(launch) };
    let script = script.or_else(|| (!io::stdin().is_terminal()).then(script::of_standard_input));
    let outcome = match script {
        Some(script) => Ok(script::run(script, &mut debugger, &mut console)),
        None => prompt::run(&mut debugger, &mut console),
    };
    if console.outputs.saves_run() {
        debugger.run_is_saved();
    }
    let finished = console.outputs.finish(debugger.session());
    if let Some(note) = debugger.parting_note() {
        terminal::note(&note);
    }
    debugger.into_session()?;
    finished.and(outcome)
}

impl From<ScriptResult> for Outcome {
    fn from(result: ScriptResult) -> Self {
        match result {
            ScriptResult::Done => Self::Success,
            ScriptResult::Wrong => Self::Wrong,
            ScriptResult::CommandFailed => Self::Unusable,
            ScriptResult::Unfinished => Self::Interrupted,
        }
    }
}

/// The terminal and the run's files, as the debugger's host.
struct Console {
    outputs: Outputs,
    reloader: Reloader,
}

impl Console {
    /// Carries out a command, and any run that it starts.
    fn execute(&mut self, debugger: &mut Debugger, line: &str) -> Result<(), Error> {
        self.reloader.poll(debugger, &mut self.outputs);
        let mut outcome = debugger.execute(line, &mut self.outputs);
        loop {
            self.print_output(debugger);
            if outcome.is_err() || !debugger.is_running() || terminal::is_closed() {
                return outcome;
            }
            let next_frame = Time::of_frame(debugger.session().machine().frame() + 1);
            outcome = debugger.run(next_frame, &mut self.outputs);
        }
    }

    fn print_output(&mut self, debugger: &mut Debugger) {
        for line in debugger.take_output() {
            print(&line, &mut self.outputs);
        }
    }
}

/// Results go to standard output, and notes to standard error.
pub fn print(line: &Line, outputs: &mut Outputs) {
    outputs.end_line();
    match line {
        Line::Result(text) => terminal::println(text),
        Line::Note(text) => terminal::eprintln(text),
    }
}
