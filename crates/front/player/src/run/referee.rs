//! Judging whether a game counts for the high score.
//!
//! It does if nothing has helped it since its start button. Where no symbol says when a game is on,
//! it began at the last reset.

use std::collections::BTreeMap;

use pacboard_debugger::Debugger;
use pacboard_launch::Practice;
use pacboard_machine::Region;
use pacboard_session::{Edit, Session};
use serde::{Deserialize, Serialize};

use super::scoreboard::Scoreboard;
use crate::program::HighScore;

/// The symbol of the byte that says what the machine is doing, and its value during a game.
const MODE: &str = "machine_mode";
const IN_GAME: u8 = 3;

/// Whether a game is being played, if the program's symbols can tell.
pub(crate) fn is_game_on(session: &Session) -> Option<bool> {
    Some(session.machine().peek(session.symbols().value(MODE)?) == IN_GAME)
}

/// What keeps a game from counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Help {
    Practice,
    RackTest,
    Inputs,
    Change,
    Rewind,
    State,
    Stepping,
    SlowMotion,
}

impl Help {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Practice => "a practice option",
            Self::RackTest => "the rack test",
            Self::Inputs => "recorded inputs",
            Self::Change => "a change made in the debugger",
            Self::Rewind => "rewinding",
            Self::State => "a loaded state",
            Self::Stepping => "stepping",
            Self::SlowMotion => "a speed below 100%",
        }
    }
}

/// What the user is to be told.
pub(crate) enum Verdict {
    /// This game has stopped counting.
    Helped(Help),
    /// It has ended with a new high score.
    Record,
}

/// How a frame was played, as far as the session cannot tell.
pub(crate) struct Play {
    /// What helped it, of the things that last for just a frame.
    pub(crate) help: Option<Help>,
    /// An inputs file has the controls.
    pub(crate) is_replay: bool,
    /// The watchdog reset the board.
    pub(crate) was_reset: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Referee {
    scoreboard: Scoreboard,
    /// The time at which the last frame left the run, and how many edits it had by then.
    left_at: u64,
    edits_seen: usize,
    /// The run has been put somewhere else since then.
    has_jumped: bool,
    was_game_on: bool,
    /// The first thing that helped this game.
    help: Option<Help>,
    /// The user knows that it does not count.
    pub(crate) has_told: bool,
    has_record: bool,
}

impl Referee {
    /// The run has been put at another moment, by `help`.
    pub(crate) fn after_jump(&mut self, help: Help) {
        self.has_jumped = true;
        self.help.get_or_insert(help);
    }

    /// The user has loaded a state, which may be from before their best score.
    pub(crate) fn after_load(&mut self) {
        self.after_jump(Help::State);
        self.scoreboard.may_be_behind = true;
    }

    fn begin_game(&mut self, debugger: &Debugger, score: &HighScore) {
        self.help = is_changed(debugger, score).then_some(Help::Change);
        (self.has_told, self.has_record) = (false, false);
    }

    fn after_reset(&mut self, debugger: &Debugger, score: &HighScore) {
        self.scoreboard.after_reset();
        self.begin_game(debugger, score);
        // RAM goes on saying that a game is on, until the program has cleared it.
        self.has_told = is_game_on(debugger.session()) == Some(true);
    }

    /// Sees what has been done to the run since the last frame.
    pub(crate) fn before_frame(&mut self, debugger: &Debugger, score: &HighScore) {
        let session = debugger.session();
        let now = session.now();
        if std::mem::take(&mut self.has_jumped) || now.0 != self.left_at {
            self.help.get_or_insert(if now.0 < self.left_at {
                Help::Rewind
            } else {
                Help::Stepping
            });
            self.scoreboard.after_jump(session, score);
            self.was_game_on = is_game_on(session) == Some(true);
            self.edits_seen = session.edits().take_while(|&(time, _)| time < now).count();
        }
        for (_, edit) in session.edits().skip(self.edits_seen) {
            match edit {
                Edit::Reset => self.after_reset(debugger, score),
                Edit::Pause => {}
                _ => _ = self.help.get_or_insert(Help::Change),
            }
        }
    }

    /// Takes the frame's score, if it counts and is a record.
    pub(crate) fn after_frame(
        &mut self,
        debugger: &mut Debugger,
        score: &mut HighScore,
        play: Play,
    ) -> Option<Verdict> {
        if play.was_reset {
            self.after_reset(debugger, score);
        }
        let is_game_on = is_game_on(debugger.session()).filter(|_| score.places.score.is_some());
        let was_game_on = std::mem::replace(&mut self.was_game_on, is_game_on == Some(true));
        if self.was_game_on && !was_game_on {
            self.begin_game(debugger, score);
            self.scoreboard.before_game();
        }
        let session = debugger.session_mut();
        let settings = session.setup().settings;
        // An inputs file must play as it does anywhere else.
        let is_recorded = play.is_replay || session.has_inputs_ahead();
        self.help = (self.help)
            .or((settings.practice != Practice::default()).then_some(Help::Practice))
            .or(settings.inputs.rack_test.then_some(Help::RackTest))
            .or(is_recorded.then_some(Help::Inputs))
            .or(play.help);

        let is_playing = is_game_on != Some(false);
        if let Some(bytes) = self.scoreboard.follow(session, score, !is_recorded)
            && self.help.is_none()
            && is_playing
        {
            self.has_record |= score.offer(bytes);
        }
        (self.left_at, self.edits_seen) = (session.now().0, session.edits().count());

        if !is_playing {
            self.has_told = false;
            let has_record = std::mem::take(&mut self.has_record);
            return (has_record && self.help.is_none()).then_some(Verdict::Record);
        }
        let untold = self.help.filter(|_| !play.is_replay && !self.has_told)?;
        self.has_told = true;
        Some(Verdict::Helped(untold))
    }
}

/// Whether a change from outside is still in force: a patch, a freeze, or a poke since the last reset whose
/// byte is still in RAM.
fn is_changed(debugger: &Debugger, score: &HighScore) -> bool {
    let (session, mut pokes) = (debugger.session(), BTreeMap::new());
    for (_, edit) in session.edits() {
        match edit {
            Edit::Reset => pokes.clear(),
            Edit::Poke(address, byte) => _ = pokes.insert(address, byte),
            _ => {}
        }
    }
    // The score's own places are put right as a game begins.
    for address in score.places.addresses() {
        pokes.remove(&address);
    }
    let machine = session.machine();
    let holds =
        |(address, byte)| machine.region(address) != Region::Rom && machine.peek(address) == byte;
    let is_frozen = session.frozen().next().is_some();
    is_frozen || pokes.into_iter().any(holds) || !debugger.patches().is_empty()
}
