//! The call of the ghosts' chooser that the program is in, or has last made.

use pacboard_ghosts::{Decision, Turn};

use crate::Debugger;

impl Debugger {
    /// The call of the chooser that is in progress, as it will turn out, or else the latest.
    pub fn turn(&self) -> Option<Turn> {
        self.turn_in_progress().or_else(|| self.session.tracker()?.last_turn().cloned())
    }

    /// The ghost decision in progress, as it will turn out, or else the latest.
    pub fn decision(&self) -> Option<Decision> {
        let in_progress = self.turn_in_progress().and_then(|turn| turn.decision);
        in_progress.or_else(|| self.session.decisions().next().cloned())
    }

    /// What to tell someone who has stopped in the chooser while no ghost is using it.
    pub fn borrowed_chooser(&self) -> Option<&'static str> {
        self.turn_in_progress().filter(|turn| turn.ghost().is_none()).map(|_| {
            "This call of the chooser is not a ghost's: a demo steers the player with it too. \
            `break pick_exit for ghosts at junctions` stops only for a ghost's choice."
        })
    }

    pub(crate) fn turn_in_progress(&self) -> Option<Turn> {
        self.session.tracker()?.turn_ahead(self.session.machine())
    }
}
