//! Passing a session's notices on to everything that shows them.

use pacboard_session::{Host, Notice, Session, Transcript};
use pacboard_view::Overlays;

use crate::pace::Pace;
use crate::{Frontend, Screen};

/// The watchdog's resets in this run.
#[derive(Default)]
pub(super) struct Resets {
    pub(super) count: u64,
    latest_frame: u64,
}

impl Resets {
    /// Whether the board is caught in a loop of resets at `frame`.
    pub(super) fn are_looping(&self, frame: u64) -> bool {
        const ENOUGH: u64 = 3;
        const RECENT_FRAMES: u64 = 600;
        let recent = self.latest_frame..self.latest_frame + RECENT_FRAMES;
        self.count >= ENOUGH && recent.contains(&frame)
    }
}

pub(super) struct NoticeFanOut<F> {
    pub(super) frontend: F,
    pub(super) screen: Screen,
    pub(super) pace: Pace,
    pub(super) frames: u64,
    pub(super) resets: Resets,
    /// Text for the debugger's console, while that is open.
    pub(super) console: Option<String>,
    transcript: Transcript,
}

impl<F> NoticeFanOut<F> {
    pub(super) fn new(frontend: F, overlays: Overlays) -> Self {
        let mut screen = Screen::default();
        screen.view.overlays = overlays;
        Self {
            frontend,
            screen,
            pace: Pace::default(),
            frames: 0,
            resets: Resets::default(),
            console: None,
            transcript: Transcript::default(),
        }
    }

    /// Adds a line to the debugger's console.
    pub(super) fn print(&mut self, line: &str) {
        if let Some(console) = &mut self.console {
            console.push_str(line);
            console.push('\n');
        }
    }
}

impl<F: Frontend> Host for NoticeFanOut<F> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.frontend.notice(notice, session);
        match notice {
            Notice::Frame => {
                self.frames += 1;
                self.screen.view.follow(session);
                self.pace.add_sound(session.machine().sound());
            }
            Notice::Console(byte) => {
                if let Some(console) = &mut self.console {
                    console.push_str(&self.transcript.text(*byte));
                }
            }
            Notice::Watchdog(reset) => {
                self.resets = Resets { count: self.resets.count + 1, latest_frame: reset.frame };
            }
            _ => {}
        }
        if self.console.is_some()
            && let Some(line) = notice.describe(session.symbols())
        {
            self.print(&line);
        }
    }

    fn interrupted(&self) -> bool {
        self.frontend.interrupted()
    }
}
