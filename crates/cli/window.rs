//! `run` and `debug` in a window.

use pacboard_debugger::Debugger;
use pacboard_files::Gate;
use pacboard_launch::Launch;
use pacboard_machine::Picture;
use pacboard_session::{Host, Notice, Session};
use pacboard_ui::{NoDisplay, Options, Settings, Stick};

use crate::args::{self, RunArgs};
use crate::outputs::Outputs;
use crate::reload::Reloader;
use crate::{Outcome, signals, terminal};

/// Plays in a window; with the debugger open if there are `commands` for it, even none.
pub fn play(
    args: &RunArgs,
    launch: Launch,
    mut debugger: Debugger,
    commands: Option<Vec<String>>,
    gate: &Gate,
) -> anyhow::Result<Outcome> {
    signals::catch();
    let outputs = Outputs::open(args, gate, debugger.session())?;
    let options = options(args, &launch, commands);
    let mut shell = WindowShell { outputs, reloader: Reloader::new(launch) };
    match pacboard_ui::play(&mut debugger, options, &mut shell) {
        Err(error) if error.is::<NoDisplay>() => Err(error),
        played => {
            let finished = shell.outputs.finish(debugger.session());
            debugger.into_session()?;
            played.and(finished).map(|()| Outcome::Success)
        }
    }
}

struct WindowShell {
    outputs: Outputs,
    reloader: Reloader,
}

impl Host for WindowShell {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.outputs.notice(notice, session);
    }

    fn interrupted(&self) -> bool {
        self.outputs.interrupted()
    }
}

impl pacboard_ui::Shell for WindowShell {
    fn note(&mut self, text: &str) {
        terminal::note(text);
    }

    fn reload(&mut self, debugger: &mut Debugger) -> bool {
        self.reloader.poll(debugger, &mut self.outputs)
    }
}

fn options(args: &RunArgs, launch: &Launch, commands: Option<Vec<String>>) -> Options {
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
    (options.overlays, options.program_key) = (view.overlays(), launch.key());
    options.last_frame = args.frames.filter(|_| commands.is_none());
    (options.debug, options.commands) = (commands.is_some(), commands.unwrap_or_default());
    options
}
