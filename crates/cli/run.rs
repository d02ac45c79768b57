//! `pacboard run`.

use anyhow::{anyhow, bail};
use pacboard_debugger::Debugger;
use pacboard_files::shown;
use pacboard_machine::{Picture, Time};
use pacboard_session::Host;
use pacboard_ui::{NoDisplay, Shell};

use crate::args::RunArgs;
use crate::outputs::Outputs;
use crate::{Outcome, launch, terminal, window};

const PREVIEW_FRAMES: u64 = 900;

pub fn run(args: &RunArgs) -> anyhow::Result<Outcome> {
    if args.headless { headless(args) } else { windowed(args).map_err(suggest_headless) }
}

/// `pacboard` alone shows something even where there is no display.
pub fn bare(args: RunArgs) -> anyhow::Result<Outcome> {
    match windowed(&args) {
        Err(error) if error.is::<NoDisplay>() => {}
        outcome => return outcome,
    }
    terminal::note(&format!(
        "there is no display, so here is a screenshot of the built-in game after {PREVIEW_FRAMES} frames. See --help for --headless"
    ));
    let (mut session, _) = launch::session(&args, false)?;
    session.run_until(Time::of_frame(PREVIEW_FRAMES), &mut ());
    let name = tempfile::Builder::new()
        .prefix("pacboard-")
        .suffix(".png")
        .disable_cleanup(true)
        .tempfile();
    let path = name
        .map_err(|error| pacboard_files::Error::writing(&std::env::temp_dir(), &error))?
        .path()
        .to_owned();
    pacboard_files::write_png(&path, Picture::WIDTH, &session.machine().picture().to_rgb())?;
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
    let (mut session, _) = launch::session(args, false)?;
    let Some(end) = args.frames.map(Time::of_frame) else {
        bail!("--headless would never stop. Add --frames N; there are about 60 frames to a second");
    };
    terminal::catch_interrupts();
    let mut outputs = Outputs::open(args, &session)?;
    session.run_until(end, &mut outputs);
    if args.watch {
        let mut debugger = Debugger::new(session, None);
        while !outputs.interrupted() {
            std::thread::sleep(std::time::Duration::from_millis(50));
            if outputs.reload(&mut debugger) {
                debugger.session_mut().run_until(end, &mut outputs);
            }
        }
        session = debugger.into_session()?;
    }
    outputs.finish(&session)?;
    Ok(if session.now() < end { Outcome::Interrupted } else { Outcome::Success })
}

fn windowed(args: &RunArgs) -> anyhow::Result<Outcome> {
    let (session, loaded) = launch::session(args, true)?;
    window::play(args, &loaded, Debugger::new(session, None), None)
}
