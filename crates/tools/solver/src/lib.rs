//! Finds patterns: moves of the stick that clear a maze without losing a life.
//!
//! Nothing here models a ghost or changes the game. Copies of the machine are played with the
//! stick, and the program is read through its symbols and its screen.
//!
//! | Module | Job |
//! |---|---|
//! | `game`, `maze` | Reading the program: its variables, walls and food |
//! | `opening` | From any moment to the start of play: coins and the start button |
//! | `runner` | Steering one machine from a junction to the next |
//! | `tour`, `judge` | How far there is still to go, and how promising a runner is |
//! | `search` | A beam search over junctions, in passes that get wider |
//! | `proof` | Replaying a pattern with its changes moved |
//! | `pattern`, `route` | The result as a file, and as a line through the maze |

mod game;
mod judge;
mod maze;
mod opening;
mod pattern;
mod proof;
mod route;
mod runner;
mod search;
mod tour;

use pacboard_session::Session;

pub use game::Game;
pub use maze::{Cell, Food, Maze};
pub use pattern::{Change, Pattern, Shortfall};
pub use route::{Leg, Moment, Route, Turn};
use search::Search;

/// What makes one pattern better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// It clears the level sooner.
    #[default]
    Clear,
    /// It clears the level with more points.
    Score,
}

/// What to search for, and how hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// What makes one pattern better than another.
    pub goal: Goal,
    /// The frames by which each change of the stick may be early or late.
    pub slack: u64,
    /// From 1 up. Time and memory grow in step with it.
    pub effort: usize,
}

impl Default for Request {
    fn default() -> Self {
        Self { goal: Goal::Clear, slack: 2, effort: 3 }
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Each pass plays the level again, with more machines. They count from 1.
    pub pass: usize,
    /// How many passes are planned.
    pub passes: usize,
    /// The most food that a machine of this pass has eaten.
    pub eaten: usize,
    /// How much there was to eat.
    pub food: usize,
}

/// A program or a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(
        "patterns do not fit this program: it lacks the symbols {}. For a hack or a damaged dump of Pac-Man, use the symbols `builtin:pacman`, and for a hack of Tidepool `builtin:maze`; homebrew must export these names",
        .0.join(", ")
    )]
    Lacks(Vec<&'static str>),
    #[error(transparent)]
    Unfit(#[from] pacboard_ghosts::Unfit),
    #[error(transparent)]
    Session(#[from] pacboard_session::Error),
    #[error(
        "no game began after coins and the start button. Check the switches, and that the symbols are this program's"
    )]
    NoGame,
    #[error(
        "there is no food that the player can reach. Dots must be tile $10, energizers $14, and walls $C0 or more"
    )]
    NoFood,
    #[error("it never starts a game. Name a pattern, or a recording of a game")]
    NoRoute,
}

/// Searches from where `session` is. If no game is being played there, it starts one.
///
/// It uses the threads of rayon's current pool, whose number does not change the answer.
///
/// Once `is_interrupted` says so, the best so far is returned. That, and the result of a search
/// that fails, may not [clear the level](Pattern::is_cleared).
pub fn solve(
    session: &Session,
    request: Request,
    is_interrupted: &(dyn Fn() -> bool + Sync),
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Pattern, Error> {
    let game = Game::new(session)?;
    let start = opening::reach_play(session, &game)?;
    let search = Search::new(&game, &start, request)?;
    let best = search.run(is_interrupted, on_progress);
    let proven = proof::prove(&game, &start, &best, request.slack);
    Ok(Pattern::new(&game, &start, proven))
}
