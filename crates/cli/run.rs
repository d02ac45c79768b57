//! `pacboard run`.

use anyhow::{anyhow, bail};
use pacboard_debugger::Debugger;
use pacboard_files::shown;
use pacboard_machine::{Picture, Time};
use pacboard_session::Host;
use pacboard_ui::{NoDisplay, Options, Settings, Shell, Stick};

use crate::args::{self, RunArgs};
use crate::launch::{self, Loaded};
use crate::outputs::Outputs;
use crate::{Outcome, terminal};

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
    play(args, &loaded, Debugger::new(session, None), None)
}

/// Plays in a window; with the debugger open if there are `commands` for it, even none.
pub fn play(
    args: &RunArgs,
    loaded: &Loaded,
    mut debugger: Debugger,
    commands: Option<Vec<String>>,
) -> anyhow::Result<Outcome> {
    terminal::catch_interrupts();
    let mut outputs = Outputs::open(args, debugger.session())?;
    let options = options(args, loaded, commands);
    match pacboard_ui::play(&mut debugger, options, &mut outputs) {
        Err(error) if error.is::<NoDisplay>() => Err(error),
        played => {
            let finished = outputs.finish(debugger.session());
            debugger.into_session()?;
            played.and(finished).map(|()| Outcome::Success)
        }
    }
}

fn options(args: &RunArgs, loaded: &Loaded, commands: Option<Vec<String>>) -> Options {
    let (view, mut options) = (&args.view, Options::default());
    options.settings = Settings::load().unwrap_or_else(|error| {
        terminal::note(&format!("{error:#}. The usual settings are used until that is corrected"));
        Settings::default()
    });
    let settings = &mut options.settings;
    settings.scale = view.scale.map_or(settings.scale, usize::from);
    settings.ui_scale = view.ui_scale.unwrap_or(settings.ui_scale);
    settings.mute |= view.mute;
    settings.stick = match view.stick {
        Some(args::Stick::Newest) => Stick::Newest,
        Some(args::Stick::Oldest) => Stick::Oldest,
        None => settings.stick,
    };
    // Unless a scale is asked for, the margin for targets comes out of the picture.
    let usual = (Picture::WIDTH * settings.scale, Picture::HEIGHT * settings.scale);
    options.size = view.size.or((view.scale.is_none() && settings.scale > 2).then_some(usual));
    (options.overlays, options.program_key) = (view.overlays(), loaded.key());
    options.last_frame = args.frames.filter(|_| commands.is_none());
    (options.debug, options.commands) = (commands.is_some(), commands.unwrap_or_default());
    options
}
