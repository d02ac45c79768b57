//! A beam search. In each round, every runner tries each way out of the junction ahead, and only
//! the most promising go on. A narrow pass comes first, so that there is soon an answer.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_ghosts::Direction;
use rayon::prelude::*;

use crate::judge::{Judge, Stage, Verdict};
use crate::opening::Start;
use crate::runner::{Choice, Course, Runner};
use crate::{Error, Game, Goal, Maze, Progress, Request};

/// The width of the first pass, and of the last one for each unit of effort.
const FIRST_WIDTH: usize = 8;
const WIDTH_AN_EFFORT: usize = 32;
/// No more than one in this many may be at the same place, lest one trap catch them all.
const CROWDING: usize = 6;
/// A level takes about 70 rounds.
const MOST_ROUNDS: usize = 400;
/// A pass ends when its best has not been beaten for this many rounds.
const ROUNDS_TO_BEAT: usize = 30;

#[derive(Clone)]
struct Entrant {
    runner: Runner,
    verdict: Verdict,
    fingerprint: u64,
}

impl Entrant {
    /// Less is better. Of those who do not clear the level, the best has eaten most.
    fn rank(&self) -> (bool, usize, i64) {
        (!self.runner.is_cleared, self.verdict.food_left, self.verdict.cost)
    }
}

pub(crate) struct Search<'a> {
    game: &'a Game,
    start: &'a Start,
    maze: Maze,
    food: usize,
    request: Request,
}

impl<'a> Search<'a> {
    pub(crate) fn new(game: &'a Game, start: &'a Start, request: Request) -> Result<Self, Error> {
        let maze = Maze::read(start.machine(), game.cell(start.machine()));
        match maze.food(start.machine()).len() {
            0 => Err(Error::NoFood),
            food => Ok(Self { game, start, maze, food, request }),
        }
    }

    /// The best runner of all the passes.
    pub(crate) fn run(
        &self,
        is_interrupted: &(dyn Fn() -> bool + Sync),
        on_progress: &mut dyn FnMut(Progress),
    ) -> Runner {
        let judge = Judge::new(self.game, &self.maze, self.request.goal);
        let root = Runner::new(self.start, self.game);
        let verdict = judge.judge(&root, self.start.machine());
        let mut race = Race {
            course: Course { game: self.game, maze: &self.maze, slack: self.request.slack },
            judge,
            is_interrupted,
            best: Entrant { runner: root.clone(), verdict, fingerprint: 0 },
        };

        let is_under_way = self.start.before_play.now() == self.start.session.now();
        let mut with_slack = Vec::from(Direction::ALL.map(Choice::Now));
        with_slack.extend(is_under_way.then_some(Choice::Coast));
        let widths = self.widths();
        for (index, &width) in widths.iter().enumerate() {
            let mut report = |food_left| {
                let eaten = self.food.saturating_sub(food_left);
                on_progress(Progress {
                    pass: index + 1,
                    passes: widths.len(),
                    eaten,
                    food: self.food,
                });
            };
            race.pass(&root, &with_slack, width, &mut report);
            if is_under_way && self.request.slack > 0 && !race.best.runner.is_cleared {
                race.pass(&root, &Direction::ALL.map(Choice::Exactly), width, &mut report);
            }
        }
        race.best.runner
    }

    /// Each is four times the one before.
    fn widths(&self) -> Vec<usize> {
        let widest = WIDTH_AN_EFFORT * self.request.effort.max(1);
        let narrower = |&width: &usize| Some(width / 4).filter(|&width| width >= FIRST_WIDTH);
        let mut widths = Vec::from_iter(std::iter::successors(Some(widest), narrower));
        widths.reverse();
        if self.request.goal == Goal::Score {
            // Several stages each get this many.
            widths.iter_mut().for_each(|width| *width /= 2);
        }
        widths
    }
}

struct Race<'a> {
    course: Course<'a>,
    judge: Judge<'a>,
    is_interrupted: &'a (dyn Fn() -> bool + Sync),
    best: Entrant,
}

impl Race<'_> {
    fn pass(
        &mut self,
        root: &Runner,
        openings: &[Choice],
        width: usize,
        report_food_left: &mut dyn FnMut(usize),
    ) {
        let mut field =
            self.advance(&Vec::from_iter(openings.iter().map(|&choice| (root, choice))));
        let mut least_food = usize::MAX;
        let mut rounds_left = MOST_ROUNDS;
        while rounds_left > 0 && !field.is_empty() {
            rounds_left -= 1;
            if let Some(leader) = field.iter().min_by_key(|entrant| entrant.rank()) {
                least_food = least_food.min(leader.verdict.food_left);
                report_food_left(least_food);
                if leader.rank() < self.best.rank() {
                    self.best = leader.clone();
                    if leader.runner.is_cleared {
                        rounds_left = ROUNDS_TO_BEAT;
                    }
                }
            }
            let chosen = self.choose(field, width);
            let runners = chosen.iter().map(|entrant| &entrant.runner);
            let tasks =
                runners.flat_map(|it| it.choices(self.course).map(move |choice| (it, choice)));
            field = self.advance(&Vec::from_iter(tasks));
        }
    }

    /// Those who reach the next junction alive.
    fn advance(&self, tasks: &[(&Runner, Choice)]) -> Vec<Entrant> {
        // Tasks differ much in length, so they are handed out one at a time.
        let entrants = tasks.par_iter().with_max_len(1).filter_map(|&(runner, choice)| {
            if (self.is_interrupted)() {
                return None;
            }
            let (runner, machine) = runner.after(choice, self.course)?;
            let verdict = self.judge.judge(&runner, &machine);
            Some(Entrant { runner, verdict, fingerprint: machine.memory_fingerprint() })
        });
        entrants.collect()
    }

    /// The `width` most promising at each stage that is still worth playing.
    fn choose(&self, mut field: Vec<Entrant>, width: usize) -> Vec<Entrant> {
        /// An estimate can be too high by about this many frames.
        const DOUBT: i64 = 200;

        field.retain(|entrant| !entrant.runner.is_cleared);
        if self.best.runner.is_cleared {
            field.retain(|entrant| entrant.verdict.cost < self.best.verdict.cost + DOUBT);
        }
        field.sort_by_key(|entrant| entrant.verdict.cost);

        let mut seen = BTreeSet::new();
        let mut at_stage = BTreeMap::<Stage, usize>::new();
        let mut at_place = BTreeMap::new();
        // The fewest energizers that a cheaper runner has left, once his hunt is over.
        let mut fewest_left = usize::MAX;
        field.retain(|Entrant { runner, verdict, fingerprint }| {
            let stage = verdict.stage;
            let rivals = at_stage.entry(stage).or_default();
            let neighbours = at_place.entry((stage, runner.cell, runner.way as u8)).or_insert(0);
            let is_overtaken = stage.energizers_left > fewest_left;
            let has_room = *rivals < width && *neighbours < width.div_ceil(CROWDING).max(2);
            if is_overtaken || !has_room || !seen.insert(*fingerprint) {
                return false;
            }
            if !stage.is_hunting {
                fewest_left = stage.energizers_left;
            }
            *rivals += 1;
            *neighbours += 1;
            true
        });
        field
    }
}
