//! The result of a search, and its file.
//!
//! The file is an inputs file with one more line, `#! pattern FIRST END SLACK`: the frames at which
//! the pattern's play begins and ends, and its slack. Whatever only plays inputs skips that line.

use pacboard_ghosts::Direction;
use pacboard_machine::Buttons;

use crate::Game;
use crate::opening::{PATIENCE_FRAMES, Start, run_for, run_to, wait_for};
use crate::proof::Proven;

const DIRECTIVE: &str = "#! pattern";
/// The stick is let go this long after the level is cleared, on top of the slack.
const RELEASE_FRAMES: u64 = 10;

/// A change of the stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The first frame in which it is held so.
    pub frame: u64,
    /// The way that it is held.
    pub way: Direction,
}

/// Why a pattern has less slack than was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The program reads R, which counts every instruction that it has run.
    ReadsR,
    /// The game depends in some other way on the very frame of a change.
    Timing,
    /// The first change comes too soon after the start to have any. The others have it all.
    FirstChange,
}

/// Moves of the stick that play a level.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The changes, in order.
    pub changes: Vec<Change>,
    /// The frames by which each has been shown to be free to move.
    pub slack: u64,
    /// Why there is less slack than was asked for, if there is.
    pub shortfall: Option<Shortfall>,
    /// The level that it plays.
    pub level: u16,
    /// The frame at which its play begins.
    pub first_frame: u64,
    /// The frame at which the level is cleared, or at which the moves run out.
    pub end_frame: u64,
    /// The frame by which the next level has begun. If it does not, the same as `end_frame`.
    pub last_frame: u64,
    /// The score at the end.
    pub score: u32,
    is_cleared: bool,
    replay: String,
}

impl Pattern {
    /// Plays the changes once more, in a session, which records them.
    pub(crate) fn new(game: &Game, start: &Start, proven: Proven) -> Self {
        let Proven { changes, slack, shortfall, end_frame, is_cleared } = proven;
        let (level, first_frame) = (game.level(start.machine()), start.machine().frame());
        let mut session = start.before_play.fork();
        for change in &changes {
            run_to(&mut session, change.frame);
            session.hold(game.stick(start.machine(), change.way));
        }
        run_to(&mut session, end_frame);
        let score = game.score(session.machine());
        if is_cleared {
            run_for(&mut session, slack + RELEASE_FRAMES);
            session.hold(Buttons::NONE);
        }
        let has_next_level = is_cleared
            && wait_for(&mut session, PATIENCE_FRAMES, |it| {
                game.level(it) != level && game.is_playing(it)
            });
        let last_frame = if has_next_level { session.machine().frame() } else { end_frame };
        let replay = session.replay().to_string();
        Self {
            changes,
            slack,
            shortfall,
            level,
            first_frame,
            end_frame,
            last_frame,
            score,
            is_cleared,
            replay,
        }
    }

    /// Whether it clears the level.
    pub fn is_cleared(&self) -> bool {
        self.is_cleared
    }

    /// The text of its file, which plays from power-on.
    pub fn to_text(&self) -> String {
        let Self { first_frame, end_frame, slack, .. } = self;
        let mut lines = Vec::from_iter(self.replay.lines().map(String::from));
        let heading = lines.iter().take_while(|line| line.starts_with('#')).count();
        lines.insert(heading, format!("{DIRECTIVE} {first_frame} {end_frame} {slack}"));
        lines.join("\n") + "\n"
    }
}

/// What the `#! pattern` line of a file says.
#[derive(Clone, Copy)]
pub(crate) struct Heading {
    pub(crate) first_frame: u64,
    pub(crate) end_frame: u64,
    pub(crate) slack: u64,
}

impl Heading {
    pub(crate) fn of(text: &str) -> Option<Self> {
        let line = text.lines().find_map(|line| {
            line.trim_start().strip_prefix("#!")?.trim_start().strip_prefix("pattern")
        })?;
        let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
        Some(Self {
            first_frame: numbers.next()??,
            end_frame: numbers.next()??,
            slack: numbers.next()??,
        })
    }
}
