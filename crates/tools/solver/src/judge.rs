//! How promising a runner is. These are guesses, which only choose whom the search follows.

use pacboard_machine::Machine;

use crate::runner::Runner;
use crate::tour::Tour;
use crate::{Cell, Food, Game, Goal, Maze};

const FRAMES_A_STEP: i64 = 8;
/// What a turn is worth, in frames, to someone who has to learn it.
const TURN_COST: i64 = 4;
/// A turn costs one frame more for each by which its window is shorter than this.
const EASY_WINDOW: u64 = 12;

/// For the score, a point is worth this many frames.
const FRAMES_A_POINT: i64 = 3;
const DOT_POINTS: i64 = 10;
const ENERGIZER_POINTS: i64 = 50;
const FIRST_GHOST_POINTS: i64 = 200;
/// All four ghosts.
const HUNT_POINTS: i64 = 3000;
/// How long the next fright is taken to last.
const USUAL_FRIGHT: i64 = 360;
/// How far away a ghost in the house is taken to be.
const STEPS_TO_HOUSE: i64 = 30;

/// Only runners at the same stage compete. Otherwise one who has not hunted yet, and so may still
/// catch every ghost, would always beat one who has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stage {
    pub(crate) energizers_left: usize,
    pub(crate) is_hunting: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    /// In frames. Less is better.
    pub(crate) cost: i64,
    pub(crate) stage: Stage,
    pub(crate) food_left: usize,
}

pub(crate) struct Judge<'a> {
    game: &'a Game,
    maze: &'a Maze,
    tour: Tour<'a>,
    goal: Goal,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(game: &'a Game, maze: &'a Maze, goal: Goal) -> Self {
        Self { game, maze, tour: Tour::new(maze), goal }
    }

    pub(crate) fn judge(&self, runner: &Runner, machine: &Machine) -> Verdict {
        let food = if runner.is_cleared { Vec::new() } else { self.maze.food(machine) };
        let windows = runner.moves.iter().map(|change| change.window());
        let turns: i64 = windows.map(|it| TURN_COST + EASY_WINDOW.saturating_sub(it) as i64).sum();
        // Eating a dot holds the player up for a frame.
        let to_come =
            FRAMES_A_STEP * self.tour.steps_to_eat(&food, runner.junction()) + food.len() as i64;
        let frames = runner.frame() as i64 + turns + to_come;

        let mut verdict = Verdict { cost: frames, stage: Stage::default(), food_left: food.len() };
        if self.goal == Goal::Score {
            let mut points = i64::from(self.game.score(machine));
            if !runner.is_cleared {
                verdict.stage = self.stage(machine, &food);
                points += self.points_to_come(runner, machine, &food, verdict.stage);
            }
            verdict.cost -= FRAMES_A_POINT * points;
        }
        verdict
    }

    fn stage(&self, machine: &Machine, food: &[(Cell, Food)]) -> Stage {
        let is_hunting = self.game.prey(machine).iter().any(|prey| prey.is_edible);
        Stage { energizers_left: energizers(food).count(), is_hunting }
    }

    fn points_to_come(
        &self,
        runner: &Runner,
        machine: &Machine,
        food: &[(Cell, Food)],
        stage: Stage,
    ) -> i64 {
        let hunts = stage.energizers_left as i64;
        let dots = food.len() as i64 - hunts;
        let mut points = DOT_POINTS * dots + (ENERGIZER_POINTS + HUNT_POINTS) * hunts;
        if hunts > 0 && !self.tour.has_spare_food(food) {
            // The level would end as the last hunt began.
            points -= HUNT_POINTS;
        }
        let (here, prey) = (runner.junction(), self.game.prey(machine));
        if stage.is_hunting {
            let edible = prey.iter().filter(|prey| prey.is_edible).map(|prey| prey.cell);
            let frames = self.game.fright_left(machine).into();
            points += self.hunt(here, edible.collect(), frames, self.game.ghosts_eaten(machine));
        } else if hunts > 0 {
            // It is better to be near an energizer, with the ghosts close behind.
            let chances = energizers(food).map(|energizer| {
                let away = self.tour.steps_between(here, energizer).unwrap_or(0);
                let frames = USUAL_FRIGHT - FRAMES_A_STEP * away / 2;
                self.hunt(energizer, prey.map(|prey| prey.cell).into(), frames, 0)
            });
            points += (chances.max().unwrap_or(0) - HUNT_POINTS) / 4;
        }
        points
    }

    /// The points that are likely from going for the nearest ghost again and again.
    fn hunt(&self, mut here: Cell, mut prey: Vec<Option<Cell>>, frames: i64, eaten: u8) -> i64 {
        // At this distance a catch is taken to be hopeless. Ghosts may come to meet him.
        let reach = (2 * frames / FRAMES_A_STEP).max(1);
        let mut worth = FIRST_GHOST_POINTS << eaten;
        let mut travelled = 0;
        let mut points = 0;
        loop {
            let steps = |cell: Option<Cell>| self.tour.steps_between(here, cell?);
            let gaps = prey.iter().map(|&cell| steps(cell).unwrap_or(STEPS_TO_HOUSE));
            let Some((gap, nearest)) = gaps.zip(0..).min() else { return points };
            travelled += gap;
            points += worth * (reach - travelled).max(0) / reach;
            worth *= 2;
            here = prey.swap_remove(nearest).unwrap_or(here);
        }
    }
}

fn energizers(food: &[(Cell, Food)]) -> impl Iterator<Item = Cell> {
    food.iter().filter(|&&(_, kind)| kind == Food::Energizer).map(|&(cell, _)| cell)
}
