//! The title and the demo.

use pacboard_machine::{Inputs, Model, Registers};

use crate::game::{Game, MODELS, at};
use crate::rules;

#[test]
fn the_title_comes_within_60_frames_and_the_demo_within_600() {
    for model in MODELS {
        let mut game = Game::boot(model, Inputs::default());
        assert!(game.machine.frame() <= 60 && game.shows("INSERT A COIN"));
        game.run_until(Game::playing);
        assert!(game.machine.frame() <= 600 && game.shows("DEMO"));
    }
}

#[test]
fn the_demo_player_flees_pinky_or_hunts_him() {
    let callers = [at("autopilot_flee_picked"), at("autopilot_hunt_picked")];
    let mut game = Game::boot(Model::Board, Inputs::default());
    game.run_until(Game::playing);
    let mut calls = [0; 2];
    for frame in 0..200 {
        game.set("ghost_frightened", u8::from(frame >= 100));
        game.traced_frame(|game, pc| {
            let Registers { de, sp, .. } = game.machine.registers();
            if pc == 0x2966 && callers.contains(&game.machine.peek_word(sp)) {
                let hunting = usize::from(game.byte("ghost_frightened"));
                let pinky = game.place("ghost_next_tile", 1);
                let target = [rules::reflect(pinky, game.place("pac_tile", 0)), pinky][hunting];
                assert_eq!(
                    (game.machine.peek_word(sp), de.to_be_bytes()),
                    (callers[hunting], target)
                );
                calls[hunting] += 1;
            }
        });
    }
    assert!(!calls.contains(&0), "{calls:?}");
}

/// Watches attract mode, in which the title must keep coming back and nobody may stand still.
fn watch(frames: u32) {
    for model in MODELS {
        let mut game = Game::boot(model, Inputs::default());
        let (mut places, mut still) = ([[0; 2]; 5], [0; 5]);
        let (mut since_title, mut most_dots) = (0, 0);
        for _ in 0..frames {
            game.frame();
            since_title = if game.byte("round_step") == 0 { 0 } else { since_title + 1 };
            assert!(since_title < 60 * 60, "the demo has run for a minute");
            most_dots = most_dots.max(game.byte("dots_eaten"));
            if game.playing() && game.byte("death_step") == 0 && game.byte("ghost_caught") == 0 {
                for actor in 0..5 {
                    let place = game.place("ghost_pixel", actor);
                    still[actor] = if place == places[actor] { still[actor] + 1 } else { 0 };
                    places[actor] = place;
                    assert!(still[actor] < 8, "actor {actor} is stuck at {place:02X?}");
                }
            }
        }
        assert!(most_dots > 40, "the demo ate only {most_dots} dots");
        assert_eq!((game.byte("machine_mode"), game.score("high_score")), (1, 0));
    }
}

#[test]
fn the_demo_plays_and_gives_way_to_the_title() {
    watch(5000);
}

#[test]
#[ignore = "emulates two hours"]
fn the_demo_runs_for_an_hour() {
    watch(3600 * 2000 / 33);
}
