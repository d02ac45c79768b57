//! Playing a session that the caller has loaded.

use std::cell::RefCell;

use pacboard_debugger::Debugger;
use pacboard_files::{Gate, shown};
use pacboard_player::{Frontend, Start};
use pacboard_session::{Host, Notice, Session};
use pacboard_view::Overlays;

use crate::host::{Devices, new_player};
use crate::{Settings, save_screenshot};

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

/// What the caller does around a window.
pub trait Shell: Host {
    /// Tells the user something on the terminal.
    fn note(&mut self, text: &str);

    /// Loads the program again if it has been rebuilt, and returns whether it was.
    fn reload(&mut self, debugger: &mut Debugger) -> bool;
}

/// Plays until the window is closed. With no display, the error is a
/// [`NoDisplay`](crate::NoDisplay). Call [`prepare_process`](crate::prepare_process) first.
pub fn play(
    debugger: &mut Debugger,
    options: Options,
    shell: &mut dyn Shell,
) -> anyhow::Result<()> {
    let mut start = Start::default();
    start.preferences = options.settings.preferences();
    start.size = options.size;
    start.overlays = options.overlays;
    start.last_frame = options.last_frame;
    start.debug = options.debug;
    start.commands = options.commands;
    start.program_key = options.program_key;

    let devices = Devices::open(&start, debugger.session())?;
    // The player owns its debugger, so the caller has a stand-in meanwhile.
    let stand_in = Debugger::new(debugger.session().fork(), None);
    let lent = std::mem::replace(debugger, stand_in);
    let player =
        RefCell::new(Some(new_player(lent, start, ShellFrontend { shell }, Gate::default())));
    let played = devices.serve(&player);
    if let Some(player) = player.into_inner() {
        *debugger = player.finish().debugger;
    }
    played
}

struct ShellFrontend<'a> {
    shell: &'a mut dyn Shell,
}

impl Host for ShellFrontend<'_> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.shell.notice(notice, session);
    }

    fn interrupted(&self) -> bool {
        self.shell.interrupted()
    }
}

impl Frontend for ShellFrontend<'_> {
    fn note(&mut self, text: &str) {
        self.shell.note(text);
    }

    fn reload(&mut self, debugger: &mut Debugger) -> bool {
        self.shell.reload(debugger)
    }

    fn save_screenshot(&mut self, width: usize, rgb: &[u8]) -> anyhow::Result<()> {
        let path = save_screenshot(&Gate::default(), width, rgb)?;
        self.shell.note(&format!("saved {}", shown(&path)));
        Ok(())
    }
}
