//! How far a call of the chooser has come.

use crate::{Direction, Exit};

/// What the chooser has found so far, as its variables and its named instructions show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What it has found each way, in the order of [`Direction::ALL`].
    pub exits: [Option<Exit>; 4],
    /// The exit on trial, once it has begun to try them.
    pub trying: Option<Direction>,
    /// The exit whose distance it has stored as the least.
    pub best: Option<Direction>,
}

impl Progress {
    /// `trial` and `best` are the chooser's variables. Until it has set them, they are left over
    /// from its last call, and so they count only where they fit what has been `seen`.
    pub(crate) fn of(seen: [Exit; 4], trial: u8, best: Option<(Direction, u16)>) -> Self {
        let has_begun = trial == 0 || seen != [Exit::Unscored; 4];
        let is_past = |way: Direction| has_begun && (way as u8) < trial;
        let exits = Direction::ALL.map(|way| {
            Some(seen[way as usize]).filter(|&exit| exit != Exit::Unscored || is_past(way))
        });
        // The distance is stored before its direction is.
        let best = best.and_then(|(stored, distance)| {
            let mut ways = [stored].into_iter().chain(Direction::ALL.into_iter().rev());
            ways.find(|&way| seen[way as usize] == Exit::Open(distance))
        });
        let trying = Direction::ALL.get(usize::from(trial)).copied().filter(|_| has_begun);
        Self { exits, trying, best }
    }
}
