//! Watches the ghost routines of a running program, and sets practice traps in it.
//!
//! Nothing here decides a turn or works out a target. Every value is read from the Z80's registers
//! and RAM as it passes a named address, so this serves any program whose symbol table has the
//! names: the 1980 one, the built-in game, or homebrew.

mod decision;
mod explain;
mod log;
mod practice;
mod progress;
mod scene;
mod tracker;
mod turn;

use pacboard_symbols::Symbols;

pub use decision::{Decision, Direction, Exit, Ghost, Mode, Point, Retargeting};
pub use explain::Topic;
pub use practice::Practice;
pub use practice::Traps;
pub use progress::Progress;
pub use scene::{Actor, Mood, Scene, SceneReader};
pub use tracker::Tracker;
pub use turn::{Caller, Turn};

/// A program's symbols lack a name that a feature needs.
#[derive(Debug, thiserror::Error)]
#[error(
    "{feature} does not fit this program: it has no symbol `{name}`. For a hack or a damaged dump of Pac-Man, use the symbols `builtin:pacman`, and for a hack of Tidepool `builtin:maze`; homebrew must export the name"
)]
pub struct Unfit {
    feature: &'static str,
    name: String,
}

/// Looks up the names that one feature needs.
#[derive(Clone, Copy)]
struct Needs<'a> {
    feature: &'static str,
    symbols: &'a Symbols,
}

impl<'a> Needs<'a> {
    fn new(feature: &'static str, symbols: &'a Symbols) -> Self {
        Self { feature, symbols }
    }

    fn address(self, name: &str) -> Result<u16, Unfit> {
        self.symbols.value(name).ok_or_else(|| Unfit { feature: self.feature, name: name.into() })
    }
}
