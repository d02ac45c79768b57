//! Steering one machine from a junction to the next.
//!
//! The stick is moved a cell before each turn, so that the player cuts the corner at the first
//! chance. It would have done no harm any time since that way became a wall. Those frames are the
//! change's *window*, and a turn is taken only if its window has room for the slack.

use pacboard_ghosts::Direction;
use pacboard_machine::{Machine, Snapshot};

use crate::game::Status;
use crate::opening::Start;
use crate::{Cell, Game, Maze};

/// A player who enters no new cell for this long is stuck. Eating four ghosts takes less.
const STUCK_FRAMES: u64 = 400;
/// A corridor that is longer than this is a ring with no junction.
const LONGEST_CORRIDOR: usize = 1200;

/// A change of the stick, as the search made it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) way: Direction,
    pub(crate) frame: u64,
    /// The first and last frames that should do as well.
    pub(crate) earliest: u64,
    pub(crate) latest: u64,
}

impl Move {
    pub(crate) fn window(self) -> u64 {
        self.latest - self.earliest
    }
}

/// What a runner does next.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// Leaves the junction ahead by this way.
    Exit(Direction),
    /// Leaves this cell by this way, at once. Only before play begins does that have any slack.
    Now(Direction),
    /// The same, even with too little slack. A player who stands at a wall has no other choice.
    Exactly(Direction),
    /// Leaves the stick alone as far as the next cell.
    Coast,
}

/// A game that has been played some of the way.
#[derive(Clone)]
pub(crate) struct Runner {
    snapshot: Snapshot,
    pub(crate) moves: Vec<Move>,
    pub(crate) is_cleared: bool,
    pub(crate) cell: Cell,
    /// The way by which he will leave `cell`.
    pub(crate) way: Direction,
    /// For each way, the frame since which holding the stick so would have changed nothing.
    harmless_since: [u64; 4],
}

/// What every runner of one search shares.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub(crate) game: &'a Game,
    pub(crate) maze: &'a Maze,
    pub(crate) slack: u64,
}

impl Runner {
    pub(crate) fn new(start: &Start, game: &Game) -> Self {
        let machine = start.machine();
        Self {
            snapshot: machine.snapshot(),
            moves: Vec::new(),
            is_cleared: false,
            cell: game.cell(machine),
            way: game.heading(machine),
            harmless_since: [start.before_play.machine().frame(); 4],
        }
    }

    pub(crate) fn frame(&self) -> u64 {
        self.snapshot.time().frame()
    }

    /// The junction that he is about to enter.
    pub(crate) fn junction(&self) -> Cell {
        self.cell.next(self.way)
    }

    pub(crate) fn choices(&self, course: Course) -> impl Iterator<Item = Choice> {
        // Turning back takes effect on the very frame, so it never has slack.
        let back = (course.slack == 0).then_some(Choice::Now(self.way.opposite()));
        course.maze.ways_on(self.junction(), self.way).map(Choice::Exit).chain(back)
    }

    /// The runner who makes `choice` and goes on to the next junction, with his machine. There is
    /// none if he is caught, or if a turn on the way has too little slack.
    pub(crate) fn after(&self, choice: Choice, course: Course) -> Option<(Self, Machine)> {
        let mut run = Run { runner: self.clone(), machine: self.snapshot.restore(), course };
        run.make(choice)?;
        run.follow_corridor()?;
        let Run { mut runner, machine, .. } = run;
        runner.snapshot = machine.snapshot();
        Some((runner, machine))
    }
}

/// A runner on the move. Each method gives `None` if he cannot go on.
struct Run<'a> {
    runner: Runner,
    machine: Machine,
    course: Course<'a>,
}

impl Run<'_> {
    fn make(&mut self, choice: Choice) -> Option<()> {
        let game = self.course.game;
        match choice {
            Choice::Exit(way) => self.pass_next_cell(way),
            Choice::Now(way) => {
                self.course.maze.exits(self.runner.cell).find(|&exit| exit == way)?;
                if self.steer(way) {
                    self.close_window(self.machine.frame())?;
                }
                self.runner.way = way;
                self.play_until(|machine| game.heading(machine) == way)
            }
            Choice::Exactly(way) => {
                let slack = std::mem::take(&mut self.course.slack);
                let outcome = self.make(Choice::Now(way));
                self.course.slack = slack;
                outcome
            }
            Choice::Coast => {
                let cell = self.runner.cell;
                // A way that is held already may be taken as he enters the next cell.
                self.play_until(|machine| game.cell(machine) != cell)?;
                self.runner.cell = game.cell(&self.machine);
                let exits = || self.course.maze.exits(self.runner.cell);
                let ways = [game.held(&self.machine), Some(game.heading(&self.machine))];
                let way =
                    ways.into_iter().flatten().find(|&way| exits().any(|exit| exit == way))?;
                self.runner.way = way;
                self.play_until(|machine| game.heading(machine) == way)
            }
        }
    }

    /// Goes round corners until there is a choice ahead.
    fn follow_corridor(&mut self) -> Option<()> {
        for _ in 0..LONGEST_CORRIDOR {
            let Runner { way, is_cleared, .. } = self.runner;
            let mut ways_on = self.course.maze.ways_on(self.runner.junction(), way);
            match (ways_on.next(), ways_on.next()) {
                _ if is_cleared => return Some(()),
                (Some(_), Some(_)) => return Some(()),
                (Some(only), None) => self.pass_next_cell(only)?,
                (None, _) => self.pass_dead_end()?,
            }
        }
        None
    }

    /// Enters the next cell, and heads out of it by `exit`.
    fn pass_next_cell(&mut self, exit: Direction) -> Option<()> {
        let has_moved_stick = self.steer(exit);
        self.enter_next_cell()?;
        if has_moved_stick {
            // He may have turned already, in the second half of the frame that took him there.
            self.close_window(self.machine.frame() - 1)?;
        }
        self.runner.way = exit;
        let game = self.course.game;
        self.play_until(|machine| game.heading(machine) == exit)
    }

    fn pass_dead_end(&mut self) -> Option<()> {
        self.enter_next_cell()?;
        if self.runner.is_cleared {
            return Some(());
        }
        self.make(Choice::Now(self.runner.way.opposite()))
    }

    fn enter_next_cell(&mut self) -> Option<()> {
        let (game, cell, next) = (self.course.game, self.runner.cell, self.runner.junction());
        self.play_until(|machine| game.cell(machine) != cell)?;
        self.runner.cell = next;
        (self.runner.is_cleared || game.cell(&self.machine) == next).then_some(())
    }

    /// Holds the stick this way, unless he would go so anyway. Returns whether it has moved.
    fn steer(&mut self, way: Direction) -> bool {
        let (game, machine) = (self.course.game, &mut self.machine);
        let is_let_go = machine.inputs().held == Default::default();
        if game.held(machine) == Some(way) || is_let_go && game.heading(machine) == way {
            return false;
        }
        machine.hold(game.stick(machine, way));
        let frame = machine.frame();
        let earliest = self.runner.harmless_since[way as usize].min(frame);
        self.runner.moves.push(Move { way, frame, earliest, latest: frame });
        true
    }

    fn close_window(&mut self, latest: u64) -> Option<()> {
        let change = self.runner.moves.last_mut()?;
        change.latest = latest.max(change.frame);
        let after = change.latest + 1;
        self.runner.harmless_since = self.runner.harmless_since.map(|since| since.max(after));
        (change.window() >= 2 * self.course.slack).then_some(())
    }

    /// Plays until `is_reached`, or until the level is cleared.
    fn play_until(&mut self, is_reached: impl Fn(&Machine) -> bool) -> Option<()> {
        let Course { game, maze, .. } = self.course;
        for _ in 0..STUCK_FRAMES {
            if self.runner.is_cleared || is_reached(&self.machine) {
                return Some(());
            }
            let (cell, heading) = (game.cell(&self.machine), game.heading(&self.machine));
            match game.play_frame(&mut self.machine) {
                Status::Playing => {}
                Status::Cleared => self.runner.is_cleared = true,
                Status::Lost => return None,
            }
            let has_turned = game.heading(&self.machine) != heading;
            for way in Direction::ALL {
                let is_open = way != heading && maze.exits(cell).any(|exit| exit == way);
                if is_open || has_turned {
                    self.runner.harmless_since[way as usize] = self.machine.frame();
                }
            }
        }
        None
    }
}
