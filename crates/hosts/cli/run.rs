//! `pacboard run`.

use std::time::Duration;

use anyhow::{anyhow, bail};
use pacboard_desktop::NoDisplay;
use pacboard_files::{self as files, shown};
use pacboard_machine::Time;
use pacboard_session::Host;

use crate::args::RunArgs;
use crate::launch::{self, Purpose};
use crate::outputs::Outputs;
use crate::reload::Reloader;
use crate::{Outcome, signals, terminal, window};

const PREVIEW_FRAMES: u64 = 900;
/// How long `--watch` sleeps when there is nothing to run.
const IDLE_TIME: Duration = Duration::from_millis(50);

pub fn run(args: &RunArgs) -> anyhow::Result<Outcome> {
    if args.headless { headless(args) } else { windowed(args).map_err(suggest_headless) }
}

/// `pacboard` alone shows something even where there is no display.
pub fn with_no_arguments(args: &RunArgs) -> anyhow::Result<Outcome> {
    match windowed(args) {
        Err(error) if error.is::<NoDisplay>() => {}
        outcome => return outcome,
    }
    terminal::note(&format!(
        "there is no display, so here is a screenshot of the built-in game after {PREVIEW_FRAMES} frames. See --help for --headless"
    ));
    let gate = args.output.gate();
    let (_, mut session) = launch::start(args, &gate, Purpose::Running)?;
    session.run_until(Time::of_frame(PREVIEW_FRAMES), &mut ());

    let mut naming = tempfile::Builder::new();
    let file = naming.prefix("pacboard-").suffix(".png").disable_cleanup(true).tempfile();
    let file = file.map_err(|error| files::Error::writing(&std::env::temp_dir(), &error))?;
    let path = file.into_temp_path();
    let picture = session.machine().picture();
    let (width, _) = picture.size();
    gate.write_png(&path, files::Kind::Picture, width, &picture.to_rgb())?;
    terminal::println(&shown(&path));
    Ok(Outcome::Success)
}

pub fn suggest_headless(error: anyhow::Error) -> anyhow::Error {
    if error.is::<NoDisplay>() {
        anyhow!("{error}. Set DISPLAY, or run without one by adding --headless --frames N")
    } else {
        error
    }
}

fn headless(args: &RunArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let (launch, mut session) = launch::start(args, &gate, Purpose::Running)?;
    let Some(end) = args.frames.map(Time::of_frame) else {
        bail!("--headless would never stop. Add --frames N; there are about 60 frames to a second");
    };
    signals::catch();
    let mut outputs = Outputs::open(args, &gate, &session)?;
    session.run_until(end, &mut outputs);
    if args.watch {
        let mut debugger = launch.debugger(session, None);
        let mut reloader = Reloader::new(launch);
        while !outputs.interrupted() {
            std::thread::sleep(IDLE_TIME);
            if reloader.poll(&mut debugger, &mut outputs) {
                debugger.session_mut().run_until(end, &mut outputs);
            }
        }
        session = debugger.into_session()?;
    }
    outputs.finish(&session)?;
    Ok(if session.now() < end { Outcome::Interrupted } else { Outcome::Success })
}

fn windowed(args: &RunArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let (launch, session) = launch::start(args, &gate, Purpose::Debugging)?;
    let debugger = launch.debugger(session, None);
    window::play(args, launch, debugger, window::Driver::Player, &gate)
}
