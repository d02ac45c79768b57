//! The turn chooser, called as a subroutine, and the maze that it works in.

use pacboard_machine::Registers;

use crate::game::{DOT, ENERGIZER, Game, at};
use crate::rules::{self, CORNERS, DOOR, Tile, VECTORS};

const RETURN_TO: u16 = 0x3FFF;
const STACK: u16 = 0x4FB0;

/// Calls a routine with interrupts off, and shows `trap` each instruction.
fn call(game: &mut Game, entry: Registers, mut trap: impl FnMut(&Game)) -> Registers {
    game.fill(STACK, &RETURN_TO.to_le_bytes());
    game.fill(0x50C0, &[0]);
    game.machine.set_registers(&Registers { sp: STACK, ..entry });
    for _ in 0..2000 {
        if game.machine.pc() == RETURN_TO {
            return game.machine.registers();
        }
        trap(game);
        game.machine.step();
    }
    panic!("{:04X} did not return", entry.pc);
}

fn question(pc: u16, tile: Tile, heading: u8, target: Tile) -> Registers {
    let [hl, de] = [tile, target].map(u16::from_be_bytes);
    Registers { pc, hl, de, af: u16::from(heading) << 8, ..Registers::default() }
}

#[test]
fn it_agrees_with_the_rule_on_every_tile_and_heading() {
    let mut game = Game::at_level(1);
    let mut random = fastrand::Rng::with_seed(2966);
    let mut ties = 0;
    // Walls too, so that some tiles have no exit at all.
    for tile in (0x20..0x3C).flat_map(|x| (0x21..0x40).map(move |y| [x, y])) {
        let near = (0..9).map(|n| [tile[0] + 3 * (n % 3) - 3, tile[1] + 3 * (n / 3) - 3]);
        let far: Vec<_> = (0..6).map(|_| [random.u8(..), random.u8(..)]).collect();
        for target in near.chain(far).chain(CORNERS).chain([[0, 0], [255, 255], [0, 255]]) {
            for heading in 0..4 {
                let answer = call(&mut game, question(0x2966, tile, heading, target), |_| ());
                let way = rules::turn(|tile| game.is_wall(tile), tile, heading, target);
                assert_eq!(
                    ((answer.af >> 8) as u8, answer.hl),
                    (way, VECTORS[usize::from(way)]),
                    "at {tile:02X?} heading {heading}, for {target:02X?}"
                );
                let score = |way| rules::gap(rules::ahead(tile, way, 1), target);
                let exits = rules::exits(|tile| game.is_wall(tile), tile, heading);
                ties += exits.iter().filter(|&&e| e != way && score(e) == score(way)).count();
            }
        }
    }
    assert!(ties > 1000, "only {ties} ties were tried");
}

#[test]
fn its_trap_points_tell_the_story_of_a_decision() {
    let mut game = Game::at_level(1);
    let [reverse, wall, scored, best, done] =
        ["reverse_known", "wall_known", "scored", "new_best", "done"]
            .map(|name| at(&format!("pick_exit_{name}")));
    for (tile, heading) in game.corridors().into_iter().zip((0..4).cycle()) {
        let entry = question(0x2966, tile, heading, DOOR);
        let entry = Registers { af2: 1, bc2: 2, de2: 3, hl2: 4, ..entry };
        let (mut open, mut winner, mut returns) = (Vec::new(), (heading, 0xFFFF), 0);
        let after = call(&mut game, entry, |game| {
            let (Registers { pc, af, hl, sp, .. }, way) =
                (game.machine.registers(), game.byte("pick_trial_dir"));
            let (zero, candidate) = (af & 0x40 != 0, game.place("pick_candidate", 0));
            if pc == reverse {
                assert_eq!((zero, game.byte("pick_barred_dir")), (way == heading ^ 2, heading ^ 2));
            } else if pc == wall {
                assert_eq!(
                    (candidate, zero),
                    (rules::ahead(tile, way, 1), game.is_wall(candidate))
                );
            } else if pc == scored {
                assert_eq!((hl, sp), (rules::gap(candidate, DOOR), STACK));
                open.insert(0, way);
            } else if pc == best {
                winner = (way, rules::gap(candidate, DOOR));
            } else if pc == done {
                assert_eq!(((af >> 8) as u8, game.word("pick_best_score")), winner);
                returns += 1;
            }
        });
        assert_eq!((open, returns), (rules::exits(|tile| game.is_wall(tile), tile, heading), 1));
        assert_eq!([game.place("pick_from", 0), game.place("pick_target", 0)], [tile, DOOR]);
        assert_eq!([after.af2, after.bc2, after.de2, after.hl2], [1, 2, 3, 4]);
    }
}

#[test]
fn a_frightened_turn_goes_clockwise_from_a_byte_of_the_program() {
    let mut game = Game::at_level(1);
    let [drawn, refused] = [at("pick_random_drawn"), at("pick_random_refused")];
    let (mut state, mut draws) = (0, [0; 4]);
    for tile in game.corridors().into_iter().filter(|tile| (0x21..0x3B).contains(&tile[0])) {
        for heading in 0..4 {
            state = (5 * state + 1) % 8192;
            let first = game.machine.peek(state) % 4;
            draws[usize::from(first)] += 1;
            let mut tried = Vec::new();
            let entry = question(at("pick_exit_random"), tile, heading, DOOR);
            let after = call(&mut game, entry, |game| match game.machine.registers() {
                Registers { pc, af, .. } if pc == drawn => assert_eq!(af >> 8, u16::from(first)),
                Registers { pc, .. } if pc == refused => tried.push(game.byte("pick_best_dir")),
                _ => {}
            });
            let exits = rules::exits(|tile| game.is_wall(tile), tile, heading);
            let clockwise = (first..).map(|way| way % 4);
            let closed: Vec<_> = clockwise.take_while(|way| !exits.contains(way)).collect();
            assert_eq!(tried, closed);
            assert_eq!(usize::from(after.af >> 8), (usize::from(first) + closed.len()) % 4);
        }
    }
    assert!(draws.iter().all(|&count| count > 200), "the noise is lopsided: {draws:?}");
}

#[test]
fn the_squared_distance_treats_bytes_as_unsigned() {
    let mut game = Game::at_level(1);
    let mut random = fastrand::Rng::with_seed(0x29EA);
    for _ in 0..5000 {
        let bytes = random.u32(..).to_le_bytes();
        game.fill(0x4F00, &bytes);
        let entry = Registers { pc: 0x29EA, ix: 0x4F00, iy: 0x4F02, ..Registers::default() };
        let after = call(&mut game, entry, |_| ());
        assert_eq!(after.hl, rules::gap([bytes[0], bytes[1]], [bytes[2], bytes[3]]));
        assert_eq!([after.ix, after.iy], [entry.ix, entry.iy]);
    }
}

#[test]
fn pixels_tiles_and_video_addresses_convert_as_in_1980() {
    let mut game = Game::at_level(1);
    let mut convert = |name, hl| {
        call(&mut game, Registers { pc: at(name), hl, ..Registers::default() }, |_| ()).hl
    };
    for (pixel, tile, address) in
        [(0x80C4, 0x2E38, 0x4218), (0x8064, 0x2E2C, 0x420C), (0x707C, 0x2C2F, 0x41CF)]
    {
        assert_eq!(convert("tile_of_pixel", pixel), tile);
        assert_eq!(convert("vram_of_tile", tile), address);
    }
}

#[test]
fn the_maze_has_244_things_to_eat_and_no_dead_end() {
    let game = Game::at_level(1);
    let corridors = game.corridors();
    let count = |code| corridors.iter().filter(|&&tile| game.code(tile) == code).count();
    assert_eq!([count(DOT), count(ENERGIZER)], [240, 4]);
    for tile in corridors {
        assert!((0..4).filter(|&way| game.can_leave(tile, way)).count() >= 2, "{tile:02X?}");
    }
}

/// The chooser looks only one tile ahead, so in a careless maze eyes would circle for ever.
#[test]
fn eyes_find_the_door_from_everywhere() {
    let game = Game::at_level(1);
    for start in game.corridors() {
        for first in (0..4).filter(|&way| game.can_leave(start, way)) {
            let (mut tile, mut heading) = (start, first);
            let home = (0..200).any(|_| {
                let from = tile;
                tile = rules::neighbour(from, heading);
                if (0x21..0x3B).contains(&tile[0]) {
                    heading = rules::turn(|tile| game.is_wall(tile), tile, heading, DOOR);
                }
                // The door is between two tiles.
                [from, tile].contains(&DOOR) && [from, tile].contains(&[0x2D, 0x2C])
            });
            assert!(home, "from {start:02X?} heading {first}");
        }
    }
}
