//! Playing in a window: pacing, keys, sound, and the debugger's window beside it.

mod audio;
mod controls;
mod keys;
mod notebook;
mod player;
mod settings;
mod window;

use pacboard_debugger::Debugger;
use pacboard_session::Host;
use pacboard_view::Overlays;

pub use controls::Stick;
pub use settings::Settings;
pub use window::NoDisplay;

/// How to play.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The keys and preferences.
    pub settings: Settings,
    /// The window's size, if it is not to follow from the scale.
    pub size: Option<(usize, usize)>,
    /// The overlays that are on at first.
    pub overlays: Overlays,
    /// The frame at which to close.
    pub last_frame: Option<u64>,
    /// Whether to start stopped, with the debugger open.
    pub debug: bool,
    /// Commands for the debugger to start with.
    pub commands: Vec<String>,
    /// A name, fit for a file, under which this program's breakpoints and states are kept.
    pub program_key: String,
}

/// What the command line does around a window.
pub trait Shell: Host {
    /// Tells the user something on the terminal.
    fn note(&mut self, text: &str);

    /// Loads the program again if it has been rebuilt, and returns whether it was.
    fn reload(&mut self, debugger: &mut Debugger) -> bool;
}

/// Plays until the window is closed. With no display, the error is a [`NoDisplay`].
pub fn play(
    debugger: &mut Debugger,
    options: Options,
    shell: &mut dyn Shell,
) -> anyhow::Result<()> {
    player::Player::open(debugger, options, shell)?.play()
}
