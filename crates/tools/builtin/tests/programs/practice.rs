//! The practice options are traps at named places, the same in this game as in the original.

use pacboard_machine::{Button, Registers};

use crate::game::{ENERGIZER, Game, at};
use crate::rules::{self, UP};

fn in_a_game(game: &Game) -> bool {
    game.byte("machine_mode") == 3
}

/// Starts a game with `trap` in force, and plays for `frames` after the opening.
fn play(dsw1: u8, frames: u32, mut trap: impl FnMut(&mut Game, u16)) -> Game {
    let mut game = Game::with_switches(dsw1);
    game.press(Button::Coin1);
    game.press(Button::Coin1);
    game.hold(Button::Start2);
    while !game.playing() {
        game.traced_frame(&mut trap);
    }
    (0..frames).for_each(|_| game.traced_frame(&mut trap));
    game
}

#[test]
fn start_at_a_level() {
    let (counters, opening) = (at("new_game_counters_ready"), at("opening_level_ready"));
    for (dsw1, level, elroy_dots) in
        [(0xC9, 1, 20), (0xC9, 9, 60), (0xC9, 256, 120), (0x89, 2, 40), (0x89, 100, 120)]
    {
        let mut game = play(dsw1, 0, |game, pc| {
            if pc == counters && in_a_game(game) {
                let start = game.word("difficulty_start");
                let cap = if start == 0x7D { 15 } else { 20 };
                game.set_word("difficulty_cursor", start + u16::min(level - 1, cap));
            }
            if pc == counters || pc == opening {
                game.set("level_index", (level - 1) as u8);
            }
        });
        for player in 0..2 {
            assert_eq!((game.byte("player_up"), game.byte("elroy_dots")), (player, elroy_dots));
            assert!(game.shows(&format!("POOL {level:02}")));
            game.die();
            game.run_until(Game::playing);
        }
    }
}

#[test]
fn invincible_but_still_hungry() {
    let verdict = at("touch_verdict");
    let mut spared = 0;
    let mut trap = |game: &mut Game, pc| {
        if pc == verdict && in_a_game(game) {
            let b = game.machine.registers().bc >> 8;
            if b != 0 && game.machine.peek(at("energized") + b) == 0 {
                game.miss();
                spared += 1;
            }
        }
    };
    let mut game = play(0xC9, 2000, &mut trap);
    assert_eq!((game.byte("player_up"), game.byte("lives"), game.byte("death_step")), (0, 3, 0));
    game.feed(ENERGIZER);
    game.fill(at("ghost_tile"), &game.word("pac_tile").to_le_bytes());
    game.traced_frame(&mut trap);
    assert_ne!(game.byte("ghost_caught"), 0);
    assert!(spared > 0);
}

#[test]
fn no_ghosts() {
    let done = at("level_rules_done");
    let game = play(0xC9, 2000, |game, pc| {
        if pc == done && in_a_game(game) && game.word("pac_pixel") == 0x80C4 {
            game.remove_ghosts();
        }
    });
    assert_eq!((game.byte("player_up"), game.byte("lives"), game.byte("death_step")), (0, 3, 0));
    assert!((0..4).all(|ghost| game.place("ghost_pixel", ghost) == [0, 0]));
    let [red, pink] = [0xFF2100, 0xFF97AE];
    assert!(game.machine.picture().pixels().all(|pixel| pixel != red && pixel != pink));
    assert!(play(0xC9, 1, |_, _| ()).machine.picture().pixels().any(|pixel| pixel == red));
}

#[test]
fn box_collisions() {
    let verdict = at("touch_verdict");
    let mut game = Game::at_level(1);
    game.remove_ghosts();
    game.park_player();
    game.fill(at("ghost_pixel") + 4, &(game.word("pac_pixel") - 0x0600).to_le_bytes());
    game.frame();
    assert_eq!(game.byte("death_step"), 0);
    game.traced_frame(|game, pc| {
        if pc == verdict && game.machine.registers().bc >> 8 == 0 {
            game.change_registers(|registers| registers.bc |= 3 << 8);
        }
    });
    assert_eq!(game.byte("death_step"), 3);
}

#[test]
fn infinite_lives() {
    let (spend, done) = (at("spend_life"), at("spend_life_done"));
    let mut deaths = 0;
    let game = play(0xC1, 4000, |game, pc| {
        if pc == spend && in_a_game(game) {
            game.change_registers(|registers| registers.pc = done);
            deaths += 1;
        }
    });
    assert!(deaths > 2);
    assert_eq!((in_a_game(&game), game.byte("lives"), game.byte("lives_shown")), (true, 1, 0));
}

#[test]
fn fix_up() {
    let leads = [at("pinky_lead"), at("inky_lead")];
    let [pivot, range] = [at("inky_pivot_known"), at("clyde_range_known")];
    let [pinky, inky] = [at("pinky_chase_picked"), at("inky_chase_picked")];
    let mut game = Game::at_level(3);
    let player = [0x3A, 0x22];
    game.put_player(player, UP);
    game.set("phase_index", 1);
    let mut checked = [0; 4];
    for _ in 0..300 {
        game.traced_frame(|game, pc| {
            let Registers { de, hl, sp, .. } = game.machine.registers();
            let caller = (pc == 0x2966).then(|| game.machine.peek_word(sp));
            let next = |ghost| game.place("ghost_next_tile", ghost);
            let (index, found, expected) = if caller == Some(pinky) {
                (0, de, u16::from_be_bytes(rules::ahead(player, UP, 4)))
            } else if caller == Some(inky) {
                (1, de, u16::from_be_bytes(rules::reflect(next(0), rules::ahead(player, UP, 2))))
            } else if pc == pivot {
                (2, hl, u16::from_be_bytes(rules::ahead(player, UP, 2)))
            } else if pc == range {
                (3, hl, rules::gap(next(3), player))
            } else {
                if leads.contains(&pc) && hl == 0x00FF {
                    game.change_registers(|registers| registers.hl = 0xFFFF);
                }
                return;
            };
            assert_eq!(found, expected);
            checked[index] += 1;
        });
    }
    assert!(!checked.contains(&0), "{checked:?}");
}
