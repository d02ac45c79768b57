//! What a session tells whoever is running it.

use pacboard_ghosts::Decision;
use pacboard_machine::WatchdogReset;
use pacboard_symbols::Symbols;

use crate::watchers::describe_hidden_sprite;
use crate::{Crash, Finding, Session, describe_reset};

/// Something that happened during a run.
#[derive(Clone, Debug)]
pub enum Notice {
    /// A frame was completed.
    Frame,
    /// The watchdog reset the board.
    Watchdog(WatchdogReset),
    /// A ghost chose an exit.
    Decision(Decision),
    /// The program printed a byte.
    Console(u8),
    /// The program passed or failed its own test.
    Verdict(bool),
    /// The program did something that a real board may not forgive.
    Lint(Finding),
    /// A CP/M program has crashed. A failing verdict follows.
    Crash(Crash),
    /// The program has put this sprite on the screen, and the board does not draw it.
    HiddenSprite(u8),
}

impl Notice {
    /// A line for the user, if this is something that has gone wrong.
    pub fn describe(&self, symbols: &Symbols) -> Option<String> {
        match self {
            Self::Watchdog(reset) => Some(describe_reset(reset, symbols)),
            Self::Lint(finding) => Some(finding.describe(symbols)),
            Self::Crash(crash) => Some(crash.describe(symbols)),
            Self::HiddenSprite(sprite) => {
                Some(format!("the program {}", describe_hidden_sprite(*sprite)))
            }
            Self::Frame | Self::Decision(_) | Self::Console(_) | Self::Verdict(_) => None,
        }
    }
}

/// Whoever is running a session.
pub trait Host {
    /// Hears of something, as it happens.
    fn notice(&mut self, _notice: &Notice, _session: &Session) {}

    /// Whether a long run should be cut short.
    fn interrupted(&self) -> bool {
        false
    }

    /// Whether a debugger's run should return to the host now, to go on later.
    fn wants_turn(&self) -> bool {
        false
    }
}

impl Host for () {}
