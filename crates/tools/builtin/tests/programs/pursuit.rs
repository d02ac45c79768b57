//! A referee who checks every target and every turn in a running game.

use std::collections::{BTreeSet, HashMap};

use pacboard_machine::Registers;

use crate::bot;
use crate::game::{Game, STICK, at};
use crate::rules::{self, CORNERS, DOOR, GHOSTS, Tile, VECTORS};

/// What the referee expects of one pursuer.
#[derive(Clone, Copy, Default)]
struct Pursuer {
    /// Its next tile and its heading, while it is in the maze.
    course: Option<(Tile, u8)>,
    plan: Option<u8>,
    must_decide: bool,
    must_reverse: bool,
    /// As it passed the last tile's centre.
    frightened: bool,
}

/// What starts afresh with each life.
#[derive(Default)]
struct Life {
    pursuers: [Pursuer; 4],
    random_state: u16,
    clock: u32,
    phase: u8,
}

#[derive(Default)]
struct Referee {
    life: Life,
    /// The return address of the decision in progress, and the right answer.
    awaited: Option<(u16, u8)>,
    /// Each kind of event that has come up, to show that the play was varied enough.
    seen: BTreeSet<String>,
}

impl Referee {
    fn trap(&mut self, game: &Game, name: &str) {
        match name {
            "wipe_round_ram" => self.life = Life::default(),
            "pick_exit" | "pick_exit_random" => self.question(game),
            "pick_exit_done" | "pick_exit_random_done" => {
                let Registers { af, hl, sp, .. } = game.machine.registers();
                let way = (af >> 8) as u8;
                assert_eq!(Some((game.machine.peek_word(sp), way)), self.awaited.take());
                assert_eq!(hl, VECTORS[usize::from(way)]);
            }
            _ => (0..4).for_each(|ghost| self.follow(game, ghost)),
        }
        if name == "begin_fright" {
            self.reverse();
        } else if name == "tick_phase" && game.byte("energized") == 0 {
            self.life.clock += 1;
            let waves = rules::waves(u16::from(game.byte("level_index")) + 1);
            let phase = usize::from(self.life.phase);
            if phase < 7 && self.life.clock == waves[..=phase].iter().sum::<u32>() {
                self.life.phase += 1;
                self.seen.insert(format!("phase {}", self.life.phase));
                self.reverse();
            }
        }
    }

    fn reverse(&mut self) {
        self.life.pursuers.iter_mut().for_each(|pursuer| pursuer.must_reverse = true);
    }

    /// If the pursuer has passed a tile's centre, checks which way it went.
    fn follow(&mut self, game: &Game, ghost: usize) {
        let pursuer = &mut self.life.pursuers[ghost];
        let out = game.four("ghost_house_state")[ghost] == 1;
        let out = out && game.four("ghost_life_state")[ghost] < 2;
        let now = (game.place("ghost_next_tile", ghost), game.four("ghost_heading")[ghost]);
        let before = std::mem::replace(&mut pursuer.course, out.then_some(now));
        let Some((tile, heading)) = before.filter(|_| out) else {
            pursuer.plan = None;
            return;
        };
        if (tile, heading) == now {
            return;
        }
        let planned = pursuer.plan.take().unwrap_or(heading);
        let way = if std::mem::take(&mut pursuer.must_reverse) { heading ^ 2 } else { planned };
        let wrapped = [0x1E + (tile[0] + 2) % 32, tile[1]];
        assert_eq!(now, (rules::ahead(wrapped, way, 1), way), "{}", GHOSTS[ghost]);
        assert!(game.can_leave(wrapped, way), "{} went through a wall", GHOSTS[ghost]);

        pursuer.frightened = game.four("ghost_frightened")[ghost] != 0;
        let barred = rules::in_red_zone(tile) && !pursuer.frightened;
        pursuer.must_decide = (0x21..=0x3A).contains(&tile[0]) && !barred;
        if barred {
            self.seen.insert("red zone".into());
        } else if wrapped != tile {
            self.seen.insert("tunnel".into());
        }
    }

    /// Checks what the chooser is being asked, and works out the answer.
    fn question(&mut self, game: &Game) {
        let Registers { af, de, hl, .. } = game.machine.registers();
        // Pursuers decide in order.
        let ghost = self.life.pursuers.iter().position(|pursuer| pursuer.must_decide);
        let ghost = ghost.expect("nobody is due to decide");
        let (tile, heading) = self.life.pursuers[ghost].course.unwrap();
        assert_eq!((hl.to_be_bytes(), (af >> 8) as u8), (tile, heading));

        let is_wall = |tile| game.is_wall(tile);
        let (why, way) = if game.machine.pc() == at("pick_exit_random") {
            assert_eq!(game.four("ghost_life_state")[ghost], 0);
            self.life.random_state = (5 * self.life.random_state + 1) % 8192;
            let first = game.machine.peek(self.life.random_state) % 4;
            let exits = rules::exits(is_wall, tile, heading);
            ("fright", (first..first + 4).map(|way| way % 4).find(|way| exits.contains(way)))
        } else {
            let (why, target) = self.target(game, ghost);
            assert_eq!(de.to_be_bytes(), target, "{} in {why}", GHOSTS[ghost]);
            (why, Some(rules::turn(is_wall, tile, heading, target)))
        };
        let pursuer = &mut self.life.pursuers[ghost];
        assert!(why == "eyes" || (why == "fright") == pursuer.frightened, "{why}");
        (pursuer.plan, pursuer.must_decide) = (way, false);
        let caller = format!("{}_{why}_picked", GHOSTS[ghost]);
        self.awaited = Some((at(&caller), way.unwrap()));
        self.seen.insert(caller);
    }

    fn target(&mut self, game: &Game, ghost: usize) -> (&'static str, Tile) {
        let (player, facing) = (game.place("pac_tile", 0), game.byte("pac_heading"));
        let next = |ghost| game.place("ghost_next_tile", ghost);
        let scatter = self.life.phase.is_multiple_of(2);
        let mut note = |event: &str, happened: bool| {
            self.seen.extend(happened.then(|| event.into()));
            happened
        };
        match ghost {
            _ if game.four("ghost_life_state")[ghost] == 1 => ("eyes", DOOR),
            0 if note("Elroy", scatter && game.byte("elroy_1") != 0) => ("chase", player),
            _ if scatter => ("scatter", CORNERS[ghost]),
            1 => {
                note("Pinky's overflow", facing == rules::UP);
                ("chase", rules::lead(player, facing, 4))
            }
            2 => {
                note("Inky's overflow", facing == rules::UP);
                ("chase", rules::reflect(next(0), rules::lead(player, facing, 2)))
            }
            3 if note("Clyde too close", rules::gap(next(3), player) < 64) => {
                ("scatter", CORNERS[3])
            }
            _ => {
                note("Clyde at 64", ghost == 3 && rules::gap(next(3), player) == 64);
                ("chase", player)
            }
        }
    }
}

#[test]
fn every_target_and_turn_of_24_000_frames_follows_the_rules() {
    let traps: HashMap<_, _> = [
        "wipe_round_ram",
        "play_pass",
        "begin_fright",
        "tick_fright",
        "tick_phase",
        "run_jobs",
        "pick_exit",
        "pick_exit_done",
        "pick_exit_random",
        "pick_exit_random_done",
    ]
    .map(|name| (at(name), name))
    .into();
    let traps: Vec<_> = (0..0x4000).map(|address| traps.get(&address)).collect();
    let verdict = at("touch_verdict");
    let mut random = fastrand::Rng::with_seed(1980);
    let mut referee = Referee::default();

    // A wanderer whom nobody can touch sees the late waves, and the bot sees everything else.
    for (level, frames, wanders) in
        [(1, 7000, true), (1, 7000, false), (2, 4000, false), (5, 3000, false), (21, 3000, false)]
    {
        let mut game = Game::at_level(level);
        game.set("lives", 99);
        game.set("dots_eaten", if level == 21 { 130 } else { 0 }); // Elroy from the start
        referee.life = Life::default();
        for _ in 0..frames {
            if !wanders {
                bot::steer(&mut game);
            } else if random.u8(..12) == 0 {
                game.hold(STICK[random.usize(..4)]);
            }
            game.traced_frame(|game, pc| match traps[usize::from(pc)] {
                Some(name) => referee.trap(game, name),
                None if wanders && pc == verdict => game.miss(),
                None => {}
            });
            assert_eq!(game.byte("phase_index"), referee.life.phase);
            assert!(referee.life.pursuers.iter().all(|pursuer| !pursuer.must_decide));
        }
    }

    let reasons = ["scatter", "chase", "fright", "eyes"];
    let callers = GHOSTS.iter().flat_map(|who| reasons.map(|why| format!("{who}_{why}_picked")));
    let overflows = ["Pinky's overflow", "Inky's overflow"];
    let others = ["phase 7", "red zone", "tunnel", "Elroy", "Clyde too close", "Clyde at 64"];
    for event in callers.chain(overflows.into_iter().chain(others).map(String::from)) {
        assert!(referee.seen.contains(&event), "the play never came to: {event}");
    }
}

#[test]
fn a_games_first_decision_is_as_in_1980() {
    let mut game = Game::at_level(1);
    let mut calls = Vec::new();
    for _ in 0..60 {
        game.traced_frame(|game, pc| {
            if pc == 0x2966 {
                let Registers { af, de, hl, sp, .. } = game.machine.registers();
                calls.push((game.machine.peek_word(sp), hl, de, af >> 8));
            }
        });
    }
    assert_eq!(calls[0], (at("blinky_scatter_picked"), 0x322C, 0x221D, 2));
}
