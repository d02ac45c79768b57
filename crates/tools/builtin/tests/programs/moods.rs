//! Waves, fright, Cruise Elroy and treasure, level by level.

use crate::game::{DOT, ENERGIZER, Game, at};
use crate::rules::{self, LEFT};

const FRIGHT_SECONDS: [u32; 21] = [6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0, 0, 0];
const ELROY_DOTS: [u8; 21] =
    [20, 30, 40, 40, 40, 50, 50, 50, 60, 60, 60, 80, 80, 80, 100, 100, 100, 100, 120, 120, 120];
const TREASURE_HUNDREDS: [u32; 14] = [1, 3, 5, 5, 7, 7, 10, 10, 20, 20, 30, 30, 50, 50];

fn alone_at(level: u16) -> Game {
    let mut game = Game::at_level(level);
    game.remove_ghosts();
    game.park_player();
    game
}

#[test]
fn each_wave_has_its_length() {
    for level in [1, 2, 4, 5, 21] {
        let mut game = alone_at(level);
        for (phase, length) in (0..).zip(rules::waves(level)) {
            let skipped = length.saturating_sub(1200);
            game.set_word("phase_clock", game.word("phase_clock") + skipped as u16);
            let frames = game.run_until(|game| game.byte("phase_index") != phase);
            assert_eq!(frames + skipped, length, "level {level}, phase {phase}");
        }
        let clock = game.word("phase_clock");
        game.run(100);
        assert_eq!((game.byte("phase_index"), game.word("phase_clock")), (7, clock));
    }
}

#[test]
fn fright_lasts_its_time_and_stops_the_clock() {
    for (level, seconds) in (1..).zip(FRIGHT_SECONDS) {
        let mut game = alone_at(level);
        game.feed(ENERGIZER);
        assert_eq!((game.four("ghost_reverse_wanted"), game.score("score_p1")), ([1; 4], 50));
        let clock = game.word("phase_clock");
        let frames = game.run_until(|game| game.four("ghost_frightened") == [0; 4]);
        // It began part of the way through a frame.
        assert!(frames.abs_diff(60 * seconds) <= 1, "level {level}: {frames} frames");
        assert!(game.word("phase_clock") - clock <= 1);
    }
}

#[test]
fn the_end_of_fright_flashes_every_14_frames() {
    let mut game = alone_at(1);
    game.feed(ENERGIZER);
    let colour = |game: &Game| game.machine.peek(at("ghost_look") + 1);
    let (mut shown, mut lengths) = (colour(&game), Vec::new());
    while game.byte("energized") != 0 {
        lengths.push(game.run_until(|game| colour(game) != shown));
        shown = colour(&game);
    }
    assert!(lengths[0].abs_diff(360 - 128) <= 1, "{lengths:?}");
    assert_eq!(lengths[1..10], [14; 9]);
}

#[test]
fn each_pursuer_is_worth_double_and_comes_back_to_life() {
    let mut game = Game::at_level(1);
    game.fill(at("ghost_dot_limit"), &[0; 3]);
    game.park_player();
    game.run_until(|game| game.four("ghost_house_state") == [1; 4]);
    game.feed(ENERGIZER);
    for (ghost, points) in (0..).zip([200, 400, 800, 1600]) {
        let before = game.score("score_p1");
        game.touch(ghost);
        assert_eq!(game.score("score_p1") - before, points);
        game.run_until(|game| game.byte("ghost_caught") == 0);
        assert_eq!(game.four("ghost_life_state")[usize::from(ghost)], 1);
    }
    game.run_until(|game| game.four("ghost_life_state") == [0; 4]);
    game.run_until(|game| game.four("ghost_house_state") == [1; 4]);
    assert_eq!((game.four("ghost_frightened"), game.byte("energized")), ([0; 4], 0));

    game.feed(ENERGIZER);
    let before = game.score("score_p1");
    game.touch(2);
    assert_eq!(game.score("score_p1") - before, 200);
}

#[test]
fn only_an_energizer_makes_a_near_miss_count() {
    for (food, gap, caught) in [(ENERGIZER, 3, 1), (ENERGIZER, 4, 0), (DOT, 0, 0)] {
        let mut game = alone_at(1);
        game.feed(food);
        game.set_word("ghost_pixel", game.word("pac_pixel") + 0x0101 * gap);
        game.frame();
        assert_eq!((game.byte("ghost_caught"), game.byte("death_step")), (caught, 0));
    }
}

#[test]
fn elroy_comes_in_two_stages_but_not_while_clyde_waits() {
    for (level, dots) in (1..).zip(ELROY_DOTS) {
        let mut game = alone_at(level);
        game.fill(at("ghost_dot_limit"), &[255; 3]);
        let mut stages = |dots_left: u8, clyde| {
            game.set("dots_eaten", 244 - dots_left);
            game.fill(at("ghost_house_state") + 3, &[clyde]);
            game.frame();
            [game.byte("elroy_1"), game.byte("elroy_2")]
        };
        assert_eq!(stages(1, 0), [0, 0]);
        assert_eq!([stages(dots + 1, 1), stages(dots, 1)], [[0, 0], [1, 0]], "level {level}");
        assert_eq!([stages(dots / 2 + 1, 1), stages(dots / 2, 1)], [[1, 0], [1, 1]]);
    }
}

#[test]
fn treasure_comes_twice_and_is_worth_more_on_later_levels() {
    for (level, hundreds) in (1..).zip(TREASURE_HUNDREDS) {
        let mut game = alone_at(level);
        for dots in [69, 169] {
            game.set("dots_eaten", dots - 1);
            game.feed(DOT);
            assert_eq!(game.byte("bonus_kind"), 0);
            game.feed(DOT);
            assert_eq!(game.word("bonus_pixel"), 0x8094);
            if dots == 69 {
                let frames = game.run_until(|game| game.byte("bonus_kind") == 0);
                assert!((9 * 60..=10 * 60).contains(&frames));
            }
        }
        let before = game.score("score_p1");
        game.put_player([0x2D, 0x32], LEFT);
        game.run(10);
        assert_eq!(game.score("score_p1") - before, 100 * hundreds, "level {level}");
    }
}
