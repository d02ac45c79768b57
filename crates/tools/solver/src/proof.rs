//! Proving a pattern's slack, by playing it with its changes moved.
//!
//! First each change is moved alone, to every frame within the slack. If memory is the same again
//! before the next change can come, then that one starts from the same game, and so the changes do
//! not depend on each other. Memory is not all that a program can see, so the whole level is then
//! played with all of them moved at once.

use pacboard_ghosts::Direction;
use pacboard_machine::{Machine, Registers};
use rayon::prelude::*;

use crate::game::Status;
use crate::opening::Start;
use crate::runner::{Move, Runner};
use crate::{Change, Game, Shortfall};

/// A change goes in the middle of its window, but no further than this from the turn.
const USUAL_LEAD: u64 = 12;
const RANDOM_REPLAYS: u64 = 14;

/// Changes of the stick, and what is known of them.
pub(crate) struct Proven {
    pub(crate) changes: Vec<Change>,
    pub(crate) slack: u64,
    pub(crate) shortfall: Option<Shortfall>,
    /// The frame by which the level is cleared, or at which the search gave up.
    pub(crate) end_frame: u64,
    pub(crate) is_cleared: bool,
}

/// How a replay ended.
#[derive(PartialEq, Eq)]
struct Outcome {
    status: Status,
    frame: u64,
    score: u32,
}

struct Trial<'a> {
    game: &'a Game,
    start: &'a Machine,
    end_frame: u64,
    /// How many changes, from the first, are not to be moved.
    fixed: usize,
}

pub(crate) fn prove(game: &Game, start: &Start, best: &Runner, slack: u64) -> Proven {
    let fixed = usize::from(best.moves.first().is_some_and(|first| first.window() < 2 * slack));
    let trial = Trial { game, start: start.machine(), end_frame: best.frame(), fixed };
    let placed = |frame: &dyn Fn(&Move) -> u64| {
        Vec::from_iter(best.moves.iter().map(|it| Change { frame: frame(it), way: it.way }))
    };
    let as_searched = placed(&|change| change.frame);
    let centred = placed(&|it| it.latest - (it.window() / 2).min(USUAL_LEAD.max(slack)));
    let expected = trial.finish(trial.start.clone(), &as_searched);

    let mut proven = Proven {
        changes: centred,
        slack,
        shortfall: (fixed > 0).then_some(Shortfall::FirstChange),
        end_frame: best.frame(),
        is_cleared: best.is_cleared,
    };
    let holds = trial.holds_all_at_once(&proven.changes, slack, &expected)
        && trial.holds_one_by_one(&proven.changes, slack, &expected);
    if !holds {
        proven.changes = as_searched;
        proven.slack = 0;
        if slack > 0 {
            let reads_r = trial.depends_on_r(&proven.changes, &expected);
            proven.shortfall = Some(if reads_r { Shortfall::ReadsR } else { Shortfall::Timing });
        }
    }
    proven
}

impl Trial<'_> {
    /// Plays `machine` on to `frame`, unless the level ends first.
    fn play(&self, machine: &mut Machine, changes: &[Change], frame: u64) -> Status {
        while machine.frame() < frame {
            if let Some(way) = held_in(changes, machine.frame()) {
                machine.hold(self.game.stick(machine, way));
            }
            match self.game.play_frame(machine) {
                Status::Playing => {}
                ended => return ended,
            }
        }
        Status::Playing
    }

    fn finish(&self, mut machine: Machine, changes: &[Change]) -> Outcome {
        let status = self.play(&mut machine, changes, self.end_frame);
        Outcome { status, frame: machine.frame(), score: self.game.score(&machine) }
    }

    fn holds_all_at_once(&self, changes: &[Change], slack: u64, expected: &Outcome) -> bool {
        let delayed = |delay: &mut dyn FnMut() -> u64| {
            let mut moved = changes.to_vec();
            for change in &mut moved[self.fixed..] {
                change.frame = change.frame + delay() - slack;
            }
            moved
        };
        let mut replays = vec![delayed(&mut || slack)];
        if slack > 0 {
            let mut random = fastrand::Rng::with_seed(0);
            replays.extend([delayed(&mut || 0), delayed(&mut || 2 * slack)]);
            replays.extend((0..RANDOM_REPLAYS).map(|_| delayed(&mut || random.u64(0..=2 * slack))));
        }
        replays.par_iter().all(|changes| self.finish(self.start.clone(), changes) == *expected)
    }

    fn holds_one_by_one(&self, changes: &[Change], slack: u64, expected: &Outcome) -> bool {
        // The machine just before each change can come, and last of all at the end.
        let mut machine = self.start.clone();
        let frames =
            changes.iter().map(|change| change.frame.saturating_sub(slack)).chain([self.end_frame]);
        let checkpoints = Vec::from_iter(frames.map(|frame| {
            self.play(&mut machine, changes, frame);
            machine.clone()
        }));

        (self.fixed..changes.len()).into_par_iter().all(|index| {
            let (before, after) = (&checkpoints[index], &checkpoints[index + 1]);
            let planned = changes[index].frame;
            (planned - slack..=planned + slack).filter(|&frame| frame != planned).all(|frame| {
                let mut moved = changes.to_vec();
                moved[index].frame = frame;
                let mut machine = before.clone();
                self.play(&mut machine, &moved, after.frame());
                machine.memory_fingerprint() == after.memory_fingerprint()
                    || self.finish(machine, &moved) == *expected
            })
        })
    }

    /// Whether the game goes otherwise if R starts with another value. These copies are only for
    /// saying why there is no slack.
    fn depends_on_r(&self, changes: &[Change], expected: &Outcome) -> bool {
        [1, 2, 7, 45].into_iter().any(|more| {
            let mut machine = self.start.clone();
            let registers = machine.registers();
            let r = registers.r & 0x80 | registers.r.wrapping_add(more) & 0x7F;
            machine.set_registers(&Registers { r, ..registers });
            self.finish(machine, changes) != *expected
        })
    }
}

fn held_in(changes: &[Change], frame: u64) -> Option<Direction> {
    let made = changes.partition_point(|change| change.frame <= frame);
    changes[..made].last().map(|change| change.way)
}
