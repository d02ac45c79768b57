//! Those who look on as a session runs, and report what they see. They never change the machine.
//!
//! To add one, implement [`Watcher`] and give it a field in [`Watchers`]. The compiler then points
//! out each place in this file that must say what becomes of it.

mod console;
mod coverage;
mod crash;
mod ghosts;
mod lint;
mod sprites;

use pacboard_machine::{Access, Machine, Marks, Stop};
use pacboard_symbols::Symbols;

use crate::Notice;
pub(crate) use console::Console;
pub(crate) use coverage::Coverage;
pub use crash::Crash;
pub(crate) use ghosts::Ghosts;
pub(crate) use lint::Lint;
pub use lint::{Allowance, Finding, NotAnAllowance};
pub(crate) use sprites::{HiddenSprites, describe_hidden_sprite};

/// What a session has just done.
pub(crate) struct Advance<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) symbols: &'a Symbols,
    pub(crate) stop: Stop,
    /// The marked accesses of the last instruction.
    pub(crate) accesses: &'a [Access],
    pub(crate) is_new_frame: bool,
}

/// A way in which the machine comes to be somewhere without running there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jump {
    Reset,
    Back,
    StateLoaded,
}

pub(crate) trait Watcher {
    /// Marks the addresses at which it needs to look. It also sees each frame boundary.
    fn mark(&self, _machine: &Machine, _marks: &mut Marks) {}

    /// Whether it has any marks. A run with none at all is faster.
    fn has_marks(&self) -> bool {
        true
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>);

    /// Forgets what no longer holds. `machine` is where the jump has led.
    fn jumped(&mut self, _jump: Jump, _machine: &Machine) {}
}

/// Each is `None` until it is asked for.
#[derive(Clone, Default)]
pub(crate) struct Watchers {
    pub(crate) ghosts: Option<Ghosts>,
    pub(crate) console: Option<Console>,
    pub(crate) lint: Option<Box<Lint>>,
    pub(crate) hidden_sprites: Option<HiddenSprites>,
    pub(crate) coverage: Option<Coverage>,
}

impl Watchers {
    pub(crate) fn each(&mut self) -> impl Iterator<Item = &mut dyn Watcher> {
        let Self { ghosts, console, lint, hidden_sprites, coverage } = self;
        [
            erase(ghosts.as_mut()),
            erase(console.as_mut()),
            erase(lint.as_deref_mut()),
            erase(hidden_sprites.as_mut()),
            erase(coverage.as_mut()),
        ]
        .into_iter()
        .flatten()
    }

    /// The same watchers, fresh, for another build of the program.
    pub(crate) fn restarted(&self, session: &crate::Session) -> Self {
        let symbols: &Symbols = session.symbols();
        Self {
            ghosts: self.ghosts.as_ref().and_then(|_| Ghosts::new(symbols).ok()),
            console: self.console.as_ref().map(|_| Console::new(&session.setup().program)),
            lint: self.lint.as_ref().and_then(|lint| lint.fresh(session.machine())),
            hidden_sprites: self.hidden_sprites.as_ref().map(|_| HiddenSprites::default()),
            coverage: self.coverage.as_ref().map(|_| Coverage::new(symbols)),
        }
    }

    /// Those that go with a fork. Advice is left behind, as it would only be given again.
    pub(crate) fn forked(&self, tracker: Option<pacboard_ghosts::Tracker>) -> Self {
        Self {
            ghosts: tracker.map(Ghosts::with_tracker),
            console: self.console.as_ref().map(Console::fresh),
            lint: None,
            hidden_sprites: None,
            coverage: None,
        }
    }
}

fn erase(watcher: Option<&mut impl Watcher>) -> Option<&mut dyn Watcher> {
    watcher.map(|watcher| watcher as _)
}
