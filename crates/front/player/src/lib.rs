//! Playing a session: events in, pictures and sound out.
//!
//! A [`Player`] has no window, clock, thread or files. Its host calls [`Player::tick`] with what
//! the user did and the time, and shows what [`Player::draw`] and [`Player::sound`] return.
//! Notes, screenshots and clips leave through a [`Frontend`], and what is kept between runs goes
//! through a [`Storage`].
//!
//! ```
//! use pacboard_launch::{Launch, Options};
//! use pacboard_player::{Event, FRAME, Key, MemoryStorage, Player, Start};
//!
//! let (launch, session) = Launch::start(Options::default())?;
//! let debugger = launch.debugger(session, None);
//! let mut start = Start::default();
//! start.launch = Some(launch);
//! let mut player = Player::new(debugger, start, (), Box::new(MemoryStorage::default()));
//!
//! player.tick(&[], 0 * FRAME);
//! let pause = Event::Key { key: Key::named("P").unwrap(), down: true };
//! player.tick(&[pause], 1 * FRAME);
//! assert!(player.is_paused());
//! assert_eq!(player.draw().size(), (672, 864));
//! # Ok::<(), pacboard_launch::Error>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `player` | The tick: events, actions, running, debugging and drawing |
//! | `keys`, `bindings` | The names of keys and pad buttons, and what each does |
//! | `controls`, `pad_stick` | From presses to the cabinet's contacts, with the 4-way rule |
//! | `pace` | When a frame is due, at any speed, and the frame rate |
//! | `menu` | The menu's pages, and how they look |
//! | `storage`, `preferences`, `high_scores` | What is kept, and its formats |

mod bindings;
mod controls;
mod high_scores;
mod keys;
mod menu;
mod pace;
mod pad_stick;
mod player;
mod preferences;
mod screen;
mod storage;

use pacboard_debugger::Debugger;
use pacboard_launch::Launch;
use pacboard_session::{Host, Session};
use pacboard_view::{Canvas, Overlays};

pub use controls::{Controls, Stick};
pub use keys::{Key, PadButton};
pub use pacboard_debugger::ScriptResult;
pub use pace::FRAME;
pub use player::Player;
pub use preferences::{ClipFormat, Preferences};
pub use screen::Screen;
pub use storage::{Kept, MemoryStorage, Storage};

/// Something that the user did. Pads count from 0, and the odd ones are player 2's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum Event {
    /// A key went down or up. The keyboard's own repeats are ignored.
    Key { key: Key, down: bool },
    /// A pad's button, or a direction of its d-pad, went down or up.
    PadButton { pad: usize, button: PadButton, down: bool },
    /// A pad's stick moved. Each axis is from -1 to 1, with right and up positive.
    PadStick { pad: usize, x: f32, y: f32 },
    /// A button of the host's own went down or up. [`Event::action`] makes these.
    Action { name: &'static str, down: bool },
    /// A pad was plugged in.
    PadConnected { pad: usize, name: String },
    /// A pad was unplugged.
    PadGone { pad: usize },
    /// The window got or lost the keyboard.
    Focus(bool),
    /// The window has this size, in pixels.
    Resize { width: usize, height: usize },
}

/// How to start playing.
#[derive(Default)]
#[non_exhaustive]
pub struct Start {
    /// The keys and preferences.
    pub preferences: Preferences,
    /// The window's size, if it is not to follow from the scale.
    pub size: Option<(usize, usize)>,
    /// The overlays that are on at first.
    pub overlays: Overlays,
    /// The frame at which to stop.
    pub last_frame: Option<u64>,
    /// Whether to start stopped, with the debugger open.
    pub debug: bool,
    /// Commands for the debugger to start with.
    pub commands: Vec<String>,
    /// What loaded the program. Without it, the menu cannot change the game or its switches.
    pub launch: Option<Launch>,
    /// The name under which the program's data is kept, if there is no `launch` to give one.
    pub program_key: String,
    /// Whether the debugger's panels can use a layout that was kept, if the host has panels.
    pub accepts_layout: Option<fn(&str) -> bool>,
}

impl Start {
    /// The size that the window has at first.
    pub fn window_size(&self, session: &Session) -> (usize, usize) {
        let Preferences { scale, rotation, .. } = self.preferences;
        let upright = self.overlays.size_for(session.machine().picture(), scale);
        self.size.unwrap_or(rotation.turn_size(upright))
    }
}

/// What is left when play has ended.
#[non_exhaustive]
pub struct Finished<F> {
    /// The debugger, which has the session.
    pub debugger: Debugger,
    /// The frontend.
    pub frontend: F,
    /// What became of [`Start::commands`].
    pub script: ScriptResult,
}

/// What a player needs of the outside world. It hears the session's notices too.
pub trait Frontend: Host {
    /// Tells the user something outside the window, as on a terminal.
    fn note(&mut self, text: &str);

    /// Loads the program again if it has been rebuilt, and returns whether it was. A player that
    /// has a [`Launch`] asks that instead.
    fn reload(&mut self, _debugger: &mut Debugger) -> bool {
        false
    }

    /// Keeps a screenshot: rows of `width` pixels, three bytes each.
    fn save_screenshot(&mut self, _width: usize, _rgb: &[u8]) -> anyhow::Result<()> {
        anyhow::bail!("screenshots cannot be saved here")
    }

    /// Starts a clip whose pictures have this size.
    fn start_clip(&mut self, _format: ClipFormat, _size: (usize, usize)) -> anyhow::Result<()> {
        anyhow::bail!("clips cannot be recorded here")
    }

    /// Adds one [`FRAME`] of real time to the clip. Returns false if the clip cannot go on.
    fn add_to_clip(&mut self, _canvas: &Canvas, _sound: Option<&[i16]>) -> bool {
        false
    }

    /// Completes the clip.
    fn finish_clip(&mut self) -> anyhow::Result<()> {
        Ok(())
    }

    /// The user has switched an overlay on or off.
    fn overlays_changed(&mut self, _overlays: Overlays) {}

    /// The run has started again from power-on, perhaps with another program.
    fn restarted(&mut self, _session: &Session) {}
}

/// A frontend that drops its notes.
impl Frontend for () {
    fn note(&mut self, _text: &str) {}
}
