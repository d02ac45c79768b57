//! The loop that connects a player to the desktop's devices.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use pacboard_debugger::Debugger;
use pacboard_files::Gate;
use pacboard_launch::Launch;
use pacboard_panels::{Workbench, accepts_layout};
use pacboard_player::{Event, Finished, Frontend, Player, Start};
use pacboard_session::{Host, Session};

use crate::Folders;
use crate::audio::Speaker;
use crate::debugger::DebuggerWindow;
use crate::window::{Role, Window, with_last_resort};

const DISPLAY_LOST: &str = "the display was lost, so the run ends here";
/// The exit status of a command that could not go on.
const UNUSABLE: i32 = 2;

/// There is nowhere to open a window.
#[derive(Debug)]
pub struct NoDisplay;

impl std::fmt::Display for NoDisplay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("there is no display to open a window on")
    }
}

impl std::error::Error for NoDisplay {}

/// What else drives the debugger, as an editor does.
pub type BetweenTicks<'a> = dyn FnMut(&mut Debugger, &mut dyn Host) + 'a;

/// Plays until the window is closed, and then calls `finish`.
///
/// That is called even if the display is lost, though the process then ends straight afterwards.
/// It is not called if there is no display to begin with.
pub fn play<F: Frontend + 'static, T: 'static>(
    launch: Launch,
    debugger: Debugger,
    mut start: Start,
    frontend: F,
    gate: Gate,
    between_ticks: &mut BetweenTicks,
    finish: fn(Finished<F>) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let devices = Devices::open(&mut start, debugger.session())?;
    start.accepts_layout = Some(accepts_layout);
    start.home = std::env::home_dir().filter(|it| it.is_dir()).or(std::env::current_dir().ok());
    let player = Player::new(launch, debugger, start, frontend, Rc::new(Folders::new(gate)));
    let player = Rc::new(RefCell::new(Some(player)));
    let stranded = player.clone();
    let rescue = move || {
        let Some(mut player) = stranded.take() else { return };
        player.frontend().note(DISPLAY_LOST);
        if let Err(error) = finish(player.finish()) {
            eprintln!("pacboard: {error:#}");
        }
        std::process::exit(UNUSABLE);
    };
    let played = with_last_resort(rescue, || devices.serve(&player, between_ticks));
    let finished = finish(player.take().expect("only the rescue takes the player").finish());
    played.and(finished)
}

/// A player that is never borrowed during a call to a window, as any of those may be the last.
type Shared<F> = RefCell<Option<Player<F>>>;

fn borrow<F>(player: &Shared<F>) -> RefMut<'_, Player<F>> {
    RefMut::map(player.borrow_mut(), |player| player.as_mut().expect("the player is in place"))
}

struct Devices {
    window: Window,
    debugger_window: Option<DebuggerWindow>,
    #[cfg(feature = "gamepad")]
    pads: crate::pads::Pads,
    speaker: Speaker,
}

impl Devices {
    fn open(start: &mut Start, session: &Session) -> Result<Self, NoDisplay> {
        let wanted = start.window_size(session);
        let window = if start.may_shrink {
            let opened = Window::open_to_fit(wanted, start.preferences.scale);
            let (window, size) = opened.map_err(|_| NoDisplay)?;
            start.size = Some(size);
            window
        } else {
            Window::open(Role::Game, wanted).map_err(|_| NoDisplay)?
        };
        Ok(Self {
            window,
            debugger_window: None,
            #[cfg(feature = "gamepad")]
            pads: crate::pads::Pads::open(),
            speaker: Speaker::new(Duration::from_millis(start.preferences.latency.into())),
        })
    }

    /// Serves `player` until it is over or its window is closed.
    fn serve<F: Frontend>(
        mut self,
        player: &Shared<F>,
        between_ticks: &mut BetweenTicks,
    ) -> anyhow::Result<()> {
        let started = Instant::now();
        let mut outcome = Ok(());
        while outcome.is_ok() && self.window.is_open() && !borrow(player).is_over() {
            {
                let mut player = borrow(player);
                let (debugger, host) = player.debugger_and_host();
                between_ticks(debugger, host);
            }
            outcome = self.serve_one_tick(player, started);
            let next_tick = borrow(player).next_tick();
            std::thread::sleep(next_tick.saturating_sub(started.elapsed()));
        }
        self.close_debugger_window(player);
        if borrow(player).overlays().fps
            && let Some(summary) = self.speaker.summary()
        {
            borrow(player).frontend().note(&summary);
        }
        outcome
    }

    fn serve_one_tick<F: Frontend>(
        &mut self,
        player: &Shared<F>,
        started: Instant,
    ) -> anyhow::Result<()> {
        self.follow_player(player);
        let events = self.poll(player);
        if let Some(news) = self.speaker.maintain() {
            borrow(player).frontend().note(&news);
        }
        {
            let mut player = borrow(player);
            player.tick(&events, started.elapsed());
            for sound in player.sound() {
                self.speaker.feed(sound.as_deref());
            }
            if !player.sound().is_empty() {
                let screen = player.draw();
                if !screen.is_unchanged() {
                    self.window.draw(screen.pixels(), screen.size());
                }
            }
            if let Some(window) = self.debugger_window.as_mut().filter(|_| player.is_debugging()) {
                window.work(&mut player, started.elapsed());
            }
        }
        self.window.present()?;
        self.debugger_window.as_mut().map_or(Ok(()), DebuggerWindow::present)
    }

    fn poll<F: Frontend>(&mut self, player: &Shared<F>) -> Vec<Event> {
        let mut events = self.window.game_events();
        if let Some(debugger) = &mut self.debugger_window {
            debugger.borrow_keys(&mut events, self.window.take_typed());
        }
        #[cfg(feature = "gamepad")]
        let events = [events, self.pads.poll()].concat();
        if self.debugger_window.as_mut().is_some_and(|window| !window.poll()) {
            self.close_debugger_window(player);
            borrow(player).close_debugger();
        }
        events
    }

    /// Makes the windows as the player wants them.
    fn follow_player<F: Frontend>(&mut self, player: &Shared<F>) {
        let title = borrow(player).title();
        self.window.set_title(title);

        let is_debugging = borrow(player).is_debugging();
        // A full screen would hide the debugger.
        let is_full = borrow(player).preferences().fullscreen && !is_debugging;
        if let Err(error) = self.window.set_fullscreen(is_full) {
            borrow(player).warn(&format!("{error:#}"));
        }
        let needs_pointer = !is_full || borrow(player).is_in_menu();
        self.window.show_pointer(needs_pointer);

        if !is_debugging {
            self.close_debugger_window(player);
        } else if self.debugger_window.is_none() {
            self.open_debugger_window(player);
        }
    }

    fn open_debugger_window<F: Frontend>(&mut self, player: &Shared<F>) {
        let ui_scale = borrow(player).preferences().ui_scale;
        let workbench = Workbench::new(borrow(player).debugger_layout(), ui_scale);
        match DebuggerWindow::open(workbench, &mut self.window) {
            Ok(window) => self.debugger_window = Some(window),
            Err(error) => {
                borrow(player).close_debugger();
                borrow(player).warn(&format!("{error:#}"));
            }
        }
    }

    fn close_debugger_window<F: Frontend>(&mut self, player: &Shared<F>) {
        if let Some(window) = self.debugger_window.take() {
            borrow(player).keep_debugger_layout(window.workbench.layout());
        }
    }
}
