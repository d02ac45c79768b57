//! Takes a maze game from power-on through its demo, a coin and the start button, into play.
//!
//! We do not have the 1980 program. Its figures here come from published analyses, and have never
//! been tried on it.

use std::ops::RangeInclusive;

use pacboard_ghosts::{Direction, Ghost, Mode, Point};
use pacboard_machine::Button;

use crate::run::Run;
use crate::{Check, Verdict};

/// How much is known about the program.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figures {
    /// Only what its symbols mean.
    General,
    /// Also the timings and values of Pac-Man and Puck Man.
    Original,
}

/// Without these, a program's progress cannot be followed.
const SYMBOLS: [&str; 5] = ["job_loop", "machine_mode", "credits", "round_step", "dots_eaten"];

// Values of `machine_mode` and `round_step`.
const ATTRACTING: u16 = 1;
const CREDIT_IN: u16 = 2;
const IN_GAME: u16 = 3;
const SETTING_UP: u16 = 2;
const PLAYING: u16 = 3;

/// A byte or a word of the program's RAM.
#[derive(Clone, Copy)]
struct Variable {
    name: &'static str,
    address: u16,
    is_word: bool,
}

const fn byte(name: &'static str, address: u16) -> Variable {
    Variable { name, address, is_word: false }
}

const fn word(name: &'static str, address: u16) -> Variable {
    Variable { name, address, is_word: true }
}

// The original's own.
const FRAME_COUNT: Variable = byte("the frame count", 0x4C84);
const BLINKY_PLACE: Variable = word("Blinky's place", 0x4D00);
const PLAYER_PLACE: Variable = word("the player's place", 0x4D08);
const PHASE: Variable = byte("the phase", 0x4DC1);
const ATTRACT_STEP: Variable = byte("the attract step", 0x4E02);
const CREDIT_STEP: Variable = byte("the credit step", 0x4E03);
const LEVEL: Variable = byte("the level", 0x4E13);
const LIVES: Variable = byte("the count of lives", 0x4E14);
const SPARE_LIVES: Variable = byte("the count of spare lives", 0x4E15);
const LIVES_A_GAME: Variable = byte("the lives for a game", 0x4E6F);
const DIFFICULTY: Variable = word("the difficulty", 0x4E73);
const PLAYER_START: u16 = 0x80C4;
const BLINKY_START: u16 = 0x8064;

/// What was seen if a step held, or what was wrong.
type Seen = Result<String, String>;

struct Step {
    name: &'static str,
    expectation: &'static str,
    take: fn(&mut Test) -> Seen,
}

const STEPS: [Step; 7] = [
    Step { name: "start-up", expectation: "It reaches its main loop", take: |it| it.start_up() },
    Step { name: "attract", expectation: "It enters attract mode", take: |it| it.attract() },
    Step { name: "demo", expectation: "Left alone, it plays a demo", take: |it| it.demo() },
    Step { name: "coin", expectation: "A coin gives a credit", take: |it| it.coin() },
    Step { name: "start", expectation: "The start button starts a game", take: |it| it.start() },
    Step {
        name: "first-turn",
        expectation: "A ghost makes its first turn",
        take: |it| it.first_turn(),
    },
    Step { name: "play", expectation: "The player eats dots", take: |it| it.play() },
];

/// Takes the steps in order, as far as the first that fails.
pub(crate) fn go_through(run: &mut Run, figures: Figures) -> Vec<Check> {
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| run.address(symbol).is_none()) {
        let reason = format!("this program has no symbol `{symbol}`");
        run.press(Button::Coin1);
        run.press(Button::Start1);
        return vec![Check::not_run("smoke-test", "It takes a coin and plays", &reason)];
    }
    let is_original = figures == Figures::Original;
    let mut test = Test { run, is_original, decisions_before_game: 0, play_began: 0 };
    let mut checks: Vec<Check> = Vec::new();
    for Step { name, expectation, take } in STEPS {
        checks.push(if checks.iter().all(|check| check.verdict == Verdict::Passed) {
            Check::new(name, expectation, take(&mut test))
        } else {
            Check::not_run(name, expectation, "an earlier step failed")
        });
    }
    checks
}

struct Test<'a> {
    run: &'a mut Run,
    is_original: bool,
    decisions_before_game: usize,
    /// A frame number.
    play_began: u64,
}

impl Test<'_> {
    fn start_up(&mut self) -> Seen {
        let main_loop = self.symbol("job_loop").address;
        let ends =
            Vec::from_iter([main_loop].into_iter().chain(self.run.address("self_test_failed")));
        let reached = self.run.reach(self.limit(400, 1200), &ends);
        let (frame, pc) = (self.run.frame(), self.run.machine().pc());
        match reached {
            None => Err(format!("in frame {frame} it is at ${pc:04X}, and not ${main_loop:04X}")),
            Some(address) if address != main_loop => {
                Err(format!("its self-test failed in frame {frame}"))
            }
            Some(_) => self.took("start-up", frame, 250..=400),
        }
    }

    fn attract(&mut self) -> Seen {
        let general = [(self.symbol("machine_mode"), ATTRACTING), (self.symbol("credits"), 0)];
        self.expect(self.limit(30, 600), &general, &[(LIVES_A_GAME, 3), (DIFFICULTY, 0x68)])?;
        if self.is_original {
            self.run.wait(1, |_| false);
            let count = FRAME_COUNT.value(self.run);
            self.run.wait(10, |_| false);
            self.expect(0, &[], &[(FRAME_COUNT, (count + 10) % 0x100)])?;
        }
        Ok(self.when())
    }

    fn demo(&mut self) -> Seen {
        let frames = self.limit(3637, 7200);
        if self.is_original {
            self.expect(frames, &[(self.symbol("round_step"), PLAYING)], &[(ATTRACT_STEP, 0x23)])?;
        }
        let before = self.run.decisions().len();
        self.run
            .wait(frames, |run| run.decisions().len() > before)
            .ok_or("no ghost chose an exit")?;
        Ok(self.when())
    }

    fn coin(&mut self) -> Seen {
        self.run.press(Button::Coin1);
        let general = [(self.symbol("credits"), 1), (self.symbol("machine_mode"), CREDIT_IN)];
        self.expect(self.limit(30, 120), &general, &[(CREDIT_STEP, 1)])?;
        Ok(self.when())
    }

    fn start(&mut self) -> Seen {
        // A program may draw its screen before it looks at the button.
        self.run.wait(self.limit(0, 30), |_| false);
        self.decisions_before_game = self.run.decisions().len();
        self.run.press(Button::Start1);
        self.expect(30, &[(self.symbol("credits"), 0)], &[])?;
        let frames =
            self.expect(self.limit(180, 600), &[(self.symbol("machine_mode"), IN_GAME)], &[])?;
        self.took("the way to game mode", frames, 100..=180)?;

        let round_step = self.symbol("round_step");
        let set_up = [
            (round_step, SETTING_UP),
            (LEVEL, 0),
            (LIVES, 3),
            (SPARE_LIVES, 2),
            (PLAYER_PLACE, PLAYER_START),
            (BLINKY_PLACE, BLINKY_START),
        ];
        let frames = self.expect(160, &[], &set_up)?;
        let frames = frames + self.expect(self.limit(160, 600), &[(round_step, PLAYING)], &[])?;
        self.play_began = self.run.frame();
        self.took("the set-up", frames, 80..=160)
    }

    fn first_turn(&mut self) -> Seen {
        let before = self.decisions_before_game;
        let decided = self.run.wait(self.limit(60, 300), |run| run.decisions().len() > before);
        decided.ok_or("no ghost chose an exit")?;
        let first = &self.run.decisions()[before];
        let describe =
            |ghost: Ghost, mode: Mode, tile: Point, target: Point, ways: [Direction; 2]| {
                let [heading, choice] = ways.map(Direction::name);
                let (ghost, mode) = (ghost.title(), mode.name());
                format!(
                    "{ghost} ({mode}, target {target}) goes {heading} into {tile}, then {choice}"
                )
            };
        let target = first.target.unwrap_or_default();
        let seen =
            describe(first.ghost, first.mode, first.tile, target, [first.heading, first.choice]);
        let ways = [Direction::Left, Direction::Down];
        let expected = describe(Ghost::Blinky, Mode::Scatter, 0x322C.into(), 0x221D.into(), ways);
        if self.is_original && seen != expected {
            return Err(format!("{seen}. Expected: {expected}"));
        }
        Ok(self.when())
    }

    fn play(&mut self) -> Seen {
        let dots = self.symbol("dots_eaten");
        let eaten = self.run.wait(self.limit(120, 300), |run| dots.value(run) > 1);
        eaten.ok_or("with the stick at rest, fewer than two dots were eaten")?;
        if self.is_original {
            // A place's high byte grows leftwards.
            if PLAYER_PLACE.value(self.run) <= PLAYER_START {
                return Err("with the stick at rest, the player did not go left".into());
            }
            self.expect(430, &[], &[(PHASE, 1)])?;
        }
        self.took("the first scatter", self.run.frame() - self.play_began, 415..=425)
    }

    fn symbol(&self, name: &'static str) -> Variable {
        byte(name, self.run.address(name).expect("it is one of SYMBOLS"))
    }

    /// How many frames to wait, in the original or in any other program.
    fn limit(&self, original: u64, other: u64) -> u64 {
        if self.is_original { original } else { other }
    }

    /// Waits for variables to have their values, and returns how many frames that took.
    fn expect(
        &mut self,
        frames: u64,
        general: &[(Variable, u16)],
        original: &[(Variable, u16)],
    ) -> Result<u64, String> {
        let wanted = [general, if self.is_original { original } else { &[] }].concat();
        let holds =
            |run: &Run| wanted.iter().all(|&(variable, value)| variable.value(run) == value);
        self.run.wait(frames, holds).ok_or_else(|| {
            let wrong =
                wanted.iter().filter(|&&(variable, value)| variable.value(self.run) != value);
            let wrong = wrong.map(|&(variable @ Variable { name, address, .. }, value)| {
                format!(
                    "{name} (${address:04X}) is ${:02X}, not ${value:02X}",
                    variable.value(self.run)
                )
            });
            format!("in frame {}, {}", self.run.frame(), Vec::from_iter(wrong).join("; "))
        })
    }

    /// Checks a timing of the original.
    fn took(&self, what: &str, frames: u64, expected: RangeInclusive<u64>) -> Seen {
        if self.is_original && !expected.contains(&frames) {
            let (least, most) = expected.into_inner();
            return Err(format!("{what} took {frames} frames, not {least} to {most}"));
        }
        Ok(self.when())
    }

    fn when(&self) -> String {
        format!("by frame {}", self.run.frame())
    }
}

impl Variable {
    fn value(self, run: &Run) -> u16 {
        let machine = run.machine();
        if self.is_word {
            machine.peek_word(self.address)
        } else {
            machine.peek(self.address).into()
        }
    }
}
