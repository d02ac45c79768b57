//! The practice options are traps at named places, the same in this game as in the original.

use pacboard_ghosts::{Practice, Traps};
use pacboard_machine::{Button, Registers};

use crate::game::{ENERGIZER, Game, SYMBOLS, at};
use crate::rules::{self, UP};

/// What an option does before each instruction.
fn trap(option: &str) -> impl Fn(&mut Game, u16) {
    let mut practice = Practice::default();
    practice.set(option).unwrap();
    let traps = Traps::new(practice, &SYMBOLS).unwrap();
    move |game, _| traps.apply(&mut game.machine)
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
    for (dsw1, level, elroy_dots) in
        [(0xC9, 1, 20), (0xC9, 9, 60), (0xC9, 256, 120), (0x89, 2, 40), (0x89, 100, 120)]
    {
        let mut game = play(dsw1, 0, trap(&format!("level={level}")));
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
    let (spare, mut spared) = (trap("invincible"), 0);
    let mut game = play(0xC9, 2000, |game, pc| {
        let before = game.machine.registers();
        spare(game, pc);
        spared += u32::from(game.machine.registers() != before);
    });
    assert_eq!((game.byte("player_up"), game.byte("lives"), game.byte("death_step")), (0, 3, 0));
    game.feed(ENERGIZER);
    game.fill(at("ghost_tile"), &game.word("pac_tile").to_le_bytes());
    game.traced_frame(&spare);
    assert_ne!(game.byte("ghost_caught"), 0);
    assert!(spared > 0);
}

#[test]
fn no_ghosts() {
    let game = play(0xC9, 2000, trap("no-ghosts"));
    assert_eq!((game.byte("player_up"), game.byte("lives"), game.byte("death_step")), (0, 3, 0));
    assert!((0..4).all(|ghost| game.place("ghost_pixel", ghost) == [0, 0]));
    let [red, pink] = [0xFF2100, 0xFF97AE];
    assert!(game.machine.picture().pixels().all(|pixel| pixel != red && pixel != pink));
    assert!(play(0xC9, 1, |_, _| ()).machine.picture().pixels().any(|pixel| pixel == red));
}

#[test]
fn box_collisions() {
    let mut game = Game::at_level(1);
    game.remove_ghosts();
    game.park_player();
    game.fill(at("ghost_pixel") + 4, &(game.word("pac_pixel") - 0x0600).to_le_bytes());
    game.frame();
    assert_eq!(game.byte("death_step"), 0);
    game.traced_frame(trap("collision=box"));
    assert_eq!(game.byte("death_step"), 3);
}

#[test]
fn infinite_lives() {
    let (spare, spend, mut deaths) = (trap("infinite-lives"), at("spend_life"), 0);
    let game = play(0xC1, 4000, |game, pc| {
        deaths += u32::from(pc == spend);
        spare(game, pc);
    });
    assert!(deaths > 2);
    assert_eq!(["machine_mode", "lives", "lives_shown"].map(|name| game.byte(name)), [3, 1, 0]);
}

#[test]
fn fix_up() {
    let fix = trap("bugfix");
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
                return fix(game, pc);
            };
            assert_eq!(found, expected);
            checked[index] += 1;
        });
    }
    assert!(!checked.contains(&0), "{checked:?}");
}
