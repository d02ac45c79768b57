//! Speeds, measured in the running game, and cornering.

use std::collections::BTreeMap;

use pacboard_machine::Button;

use crate::game::{DOT, ENERGIZER, Game, at};
use crate::rules::{self, GHOSTS, LEFT, RIGHT, UP};

const FRAMES_A_SECOND: f64 = 2000.0 / 33.0;

#[track_caller]
fn assert_within_1_percent(measured: f64, expected: f64, what: &str) {
    println!("{what}: {measured:.3}");
    assert!((measured / expected - 1.0).abs() < 0.01, "{what}: {measured}, not {expected}");
}

/// The player's tiles a second along the bottom corridor, when it is filled with `floor`.
fn player_speed(level: u16, floor: u8, energized: bool) -> f64 {
    let mut game = Game::at_level(level);
    game.remove_ghosts();
    let (laps, mut frames) = (8, 0);
    for _ in 0..laps {
        if energized {
            game.feed(ENERGIZER);
            game.set_word("fright_left", 1000);
        }
        (0x21..=0x3A).for_each(|x| game.fill(rules::video_address([x, 0x3E]), &[floor]));
        game.set("dots_eaten", 0);
        game.put_player([0x3A, 0x3E], RIGHT);
        game.run_until(|game| game.place("pac_tile", 0)[0] == 0x39);
        frames += game.run_until(|game| game.place("pac_tile", 0)[0] == 0x21);
    }
    f64::from(laps * 24) * FRAMES_A_SECOND / f64::from(frames)
}

#[test]
fn the_player_swims_at_the_1980_speeds() {
    for (level, clear, eating) in [(1, 7.58, 6.73), (5, 9.47, 8.19)] {
        assert_within_1_percent(player_speed(level, 0, false), clear, &format!("{level} clear"));
        assert_within_1_percent(
            player_speed(level, DOT, false),
            eating,
            &format!("{level} eating"),
        );
    }
    for (level, energized, percent) in
        [(1, true, 90.0), (2, false, 90.0), (4, true, 95.0), (20, false, 100.0), (21, false, 90.0)]
    {
        let what = format!("{level}, energized {energized}");
        assert_within_1_percent(player_speed(level, 0, energized), 0.0947 * percent, &what);
    }
}

/// The column of the speed table that applies to a pursuer.
fn pace(game: &Game, ghost: usize) -> usize {
    match game.place("ghost_tile", ghost) {
        [0x20..=0x24 | 0x37..=0x3B, 0x2F] => 2,
        _ if game.four("ghost_frightened")[ghost] != 0 => 1,
        _ if ghost == 0 && game.byte("elroy_2") != 0 => 4,
        _ if ghost == 0 && game.byte("elroy_1") != 0 => 3,
        _ => 0,
    }
}

#[test]
fn pursuers_keep_to_their_table() {
    let steps = GHOSTS.map(|name| at(&format!("step_{name}")));
    let (moved, verdict) = (at("tick_fright"), at("touch_verdict"));
    // Normal, frightened, tunnel, Elroy 1 and Elroy 2.
    for (level, elroy_dots, percents) in [
        (1, 20, [75, 50, 40, 80, 85]),
        (2, 30, [85, 55, 45, 90, 95]),
        (5, 40, [95, 60, 50, 100, 105]),
        (21, 120, [95, 60, 50, 100, 105]),
    ] {
        let mut game = Game::at_level(level);
        game.fill(at("ghost_dot_limit"), &[0; 3]);
        game.feed(ENERGIZER);
        game.set_word("fright_left", 1400);
        game.fill(at("ghost_frightened"), &[1; 4]);
        game.set("energized", 1);
        // Held still in the tunnel, the player draws them all through it.
        game.put_player([0x37, 0x2F], LEFT);
        game.fill(at("pac_speed_masks"), &[0; 8]);

        let (mut totals, mut before) = (BTreeMap::new(), Vec::new());
        for frame in 0..3600 {
            match frame {
                2400 => game.set("dots_eaten", 244 - elroy_dots),
                3000 => game.set("dots_eaten", 244 - elroy_dots / 2),
                _ => {}
            }
            game.traced_frame(|game, pc| {
                if pc == verdict {
                    game.miss();
                } else if let Some(ghost) = steps.iter().position(|&step| step == pc) {
                    if game.four("ghost_house_state")[ghost] == 1 {
                        before.push((ghost, pace(game, ghost), game.place("ghost_pixel", ghost)));
                    }
                } else if pc == moved {
                    for (ghost, pace, place) in before.drain(..) {
                        // The tunnel is visited too seldom to time each of them in it.
                        let key = (pace, (pace != 2).then_some(GHOSTS[ghost]));
                        let (pixels, passes) = totals.entry(key).or_insert((0.0, 0.0));
                        *pixels += f64::from(game.place("ghost_pixel", ghost) != place);
                        *passes += 1.0;
                    }
                }
            });
        }
        assert_eq!(totals.len(), 4 + 4 + 1 + 2, "level {level}: {totals:?}");
        for ((pace, who), (pixels, passes)) in totals {
            // 100% is 1.25 pixels a frame, and a frame is two passes.
            let what = format!("level {level}, pace {pace}, {who:?}");
            assert_within_1_percent(160.0 * pixels / passes, percents[pace].into(), &what);
        }
    }
}

#[test]
fn eyes_move_two_pixels_a_frame_and_the_house_half_of_one() {
    let mut game = Game::at_level(1);
    game.set("ghost_life_state", 1);
    game.set("ghost_frightened", 1);
    game.run(6);
    assert_eq!(game.place("ghost_pixel", 0), [0x80 + 12, 0x64]);
    assert_eq!(game.place("ghost_pixel", 3), [0x70, 0x7C - 3]);
}

#[test]
fn an_early_turn_cuts_the_corner() {
    let mut game = Game::at_level(1);
    game.put_player([0x2E, 0x38], LEFT);
    game.hold(Button::Up);
    game.run_until(|game| game.byte("pac_heading") == UP);
    let mut path = vec![game.place("pac_pixel", 0)];
    while path.len() < 6 {
        game.frame();
        path.push(game.place("pac_pixel", 0));
        path.dedup();
    }
    // He turns on entering the tile at X = $88, four pixels short of its centre.
    let diagonal = [[0x89, 0xC3], [0x8A, 0xC2], [0x8B, 0xC1], [0x8C, 0xC0]];
    assert_eq!(path, [&diagonal[..], &[[0x8C, 0xBF], [0x8C, 0xBE]]].concat());
}

#[test]
fn the_player_wraps_through_the_tunnel_at_full_speed() {
    for (from, heading, to) in [(0x37, LEFT, 0x24), (0x24, RIGHT, 0x37)] {
        let mut game = Game::at_level(1);
        game.remove_ghosts();
        game.put_player([from, 0x2F], heading);
        game.hold(Button::Up);
        game.run(13 * 8);
        assert_eq!(game.place("pac_pixel", 0), [8 * (to - 0x1E) + 4, 0x7C]);
    }
}
