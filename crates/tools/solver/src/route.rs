//! A pattern as a line through the maze, found by playing its file.

use std::collections::BTreeSet;
use std::ops::Range;

use pacboard_ghosts::{Direction, Point};
use pacboard_machine::{Buttons, Machine};
use pacboard_session::{Replay, Session};

use crate::game::Status;
use crate::opening::{is_steady, run_for, run_to};
use crate::pattern::Heading;
use crate::{Cell, Error, Food, Game, Maze};

/// No more of a file is played than this, before play begins and after: an hour, and ten minutes.
const LATEST_START: u64 = 220_000;
const LONGEST_ROUTE: u64 = 36_000;
/// A file with no `#! pattern` line has a minute in which to start a game.
const LATEST_PLAIN_START: u64 = 3_600;
/// A leg has at most this many turns, so that it can be learnt in one go.
const LEG_TURNS: usize = 12;

/// Where the player is at the start of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Moment {
    pub pixel: Point,
    pub cell: Cell,
    pub heading: Direction,
    /// The way that the stick is held in this frame.
    pub stick: Option<Direction>,
}

/// A change of the player's heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The first frame that begins with the new heading.
    pub frame: u64,
    /// Where he turns.
    pub cell: Cell,
    /// The new heading.
    pub way: Direction,
}

/// A part of a route that enters no cell twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// The cells, in order. The last is the first of the next leg.
    pub cells: Vec<Cell>,
    /// The way in which it sets off, and then the way of each turn.
    pub ways: Vec<Direction>,
    /// The food that is left when it begins.
    pub food: Vec<(Cell, Food)>,
}

impl Leg {
    /// Its ways, as in `left, up, right`.
    pub fn words(&self) -> String {
        Vec::from_iter(self.ways.iter().map(|way| way.name())).join(", ")
    }
}

/// Where a pattern takes the player.
pub struct Route {
    game: Game,
    first_frame: u64,
    moments: Vec<Moment>,
    maze: Maze,
    food: Vec<(Cell, Food)>,
    level: u16,
    score: u32,
    ghosts_eaten: usize,
    slack: Option<u64>,
    is_cleared: bool,
}

impl Route {
    /// The route of the inputs file `text`, with the program and settings of `session`.
    pub fn from_power_on(session: &Session, text: &str) -> Result<Self, Error> {
        let mut session = Session::new(session.setup().clone(), session.symbols().clone())?;
        session.play(Replay::parse("the pattern", text)?.journal());
        Self::trace(&session, text)
    }

    /// The route of the inputs file `text`, which `session` is about to play from power-on. If it is
    /// not a pattern's file, that is its first life, as far as the end of the level.
    pub fn trace(session: &Session, text: &str) -> Result<Self, Error> {
        let game = Game::new(session)?;
        let heading = Heading::of(text);
        let mut session = session.fork();
        match heading {
            Some(heading) => run_to(&mut session, heading.first_frame.min(LATEST_START)),
            None => find_play(&mut session, &game),
        }
        let start = session.machine().clone();
        if !game.is_playing(&start) {
            return Err(Error::NoRoute);
        }

        let latest = start.frame() + LONGEST_ROUTE;
        let end_frame = heading.map_or(latest, |heading| heading.end_frame.min(latest));
        let mut moments = vec![moment(&game, &start)];
        let mut ghosts_eaten = 0;
        while game.is_playing(session.machine()) && session.machine().frame() < end_frame {
            let before = game.ghosts_eaten(session.machine());
            run_for(&mut session, 1);
            ghosts_eaten +=
                usize::from(game.ghosts_eaten(session.machine()).saturating_sub(before));
            moments.push(moment(&game, session.machine()));
        }
        let maze = Maze::read(&start, game.cell(&start));
        Ok(Self {
            first_frame: start.frame(),
            moments,
            food: maze.food(&start),
            maze,
            level: game.level(&start),
            score: game.score(session.machine()),
            ghosts_eaten,
            slack: heading.map(|heading| heading.slack),
            is_cleared: game.status(session.machine()) == Status::Cleared,
            game,
        })
    }

    /// The frames at whose start the player is on the route.
    pub fn frames(&self) -> Range<u64> {
        self.first_frame..self.first_frame + self.moments.len() as u64
    }

    /// Where the route has the player at the start of `frame`.
    pub fn at(&self, frame: u64) -> Option<Moment> {
        self.moments.get(usize::try_from(frame.checked_sub(self.first_frame)?).ok()?).copied()
    }

    /// Where the player of `machine` really is.
    pub fn player_in(&self, machine: &Machine) -> Moment {
        moment(&self.game, machine)
    }

    /// Every turn, in order.
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let pairs = self.moments.array_windows().zip(self.first_frame + 1..);
        let turning = pairs.filter(|([before, after], _)| before.heading != after.heading);
        turning.map(|([_, after], frame)| Turn { frame, cell: after.cell, way: after.heading })
    }

    /// The way to hold the stick in `frame`: that of the next turn, as soon as it does no harm.
    pub fn advice(&self, frame: u64) -> Option<Direction> {
        let now = self.at(frame)?;
        let next_turn = self.turns().find(|turn| turn.frame > frame).filter(|turn| {
            let cells = (frame..turn.frame).filter_map(|frame| Some(self.at(frame)?.cell));
            let mut before = cells.filter(|&cell| cell != turn.cell);
            now.cell != turn.cell
                && before.all(|cell| self.maze.exits(cell).all(|it| it != turn.way))
        });
        Some(next_turn.map(|turn| turn.way).or(now.stick).unwrap_or(now.heading))
    }

    /// The contact that pushes the stick of the player of `machine` this way.
    pub fn stick(&self, machine: &Machine, way: Direction) -> Buttons {
        self.game.stick(machine, way)
    }

    /// The route in parts, none of which crosses itself.
    pub fn legs(&self) -> Vec<Leg> {
        let mut cells = Vec::from_iter(self.moments.iter().map(|moment| moment.cell));
        cells.dedup();
        let mut food = self.food.clone();
        let mut legs = Vec::new();
        let mut rest = &cells[..];
        while rest.len() > 1 {
            let mut entered = BTreeSet::new();
            let fresh = rest.iter().take_while(|&&cell| entered.insert(cell)).count();
            let ways =
                Vec::from_iter(rest[..fresh].array_windows().map(|&[from, to]| from.way_to(to)));
            let mut stretches = Vec::from_iter(ways.chunk_by(|one, other| one == other));
            // A leg ends at a turn, where that can be had.
            if fresh < rest.len() && stretches.len() > 1 {
                stretches.pop();
            }
            stretches.truncate(LEG_TURNS);
            let steps: usize = stretches.iter().map(|stretch| stretch.len()).sum();
            let cells = rest[..=steps].to_vec();
            let left = food.iter().filter(|(cell, _)| !cells.contains(cell)).copied().collect();
            let ways = stretches.iter().filter_map(|stretch| stretch[0]).collect();
            legs.push(Leg { cells, ways, food: std::mem::replace(&mut food, left) });
            rest = &rest[steps..];
        }
        legs
    }

    /// The maze that it goes through.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The level that it plays.
    pub fn level(&self) -> u16 {
        self.level
    }

    /// The score at its end.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// How many ghosts are eaten on the way.
    pub fn ghosts_eaten(&self) -> usize {
        self.ghosts_eaten
    }

    /// Its slack, if its file says.
    pub fn slack(&self) -> Option<u64> {
        self.slack
    }

    /// Whether it clears the level.
    pub fn is_cleared(&self) -> bool {
        self.is_cleared
    }
}

fn moment(game: &Game, machine: &Machine) -> Moment {
    Moment {
        pixel: game.pixel(machine),
        cell: game.cell(machine),
        heading: game.heading(machine),
        stick: game.held(machine),
    }
}

fn find_play(session: &mut Session, game: &Game) {
    while session.machine().frame() < LATEST_PLAIN_START
        && !(game.is_playing(session.machine()) && is_steady(session, game))
    {
        run_for(session, 1);
    }
}
