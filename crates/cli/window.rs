//! `run` and `debug` in a window.

use pacboard_debugger::Debugger;
use pacboard_machine::Picture;
use pacboard_ui::{NoDisplay, Options, Settings, Stick};

use crate::args::{self, RunArgs};
use crate::launch::Loaded;
use crate::outputs::Outputs;
use crate::{Outcome, terminal};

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
