//! Who leaves the house, and when.

use crate::game::{DOT, Game};

/// Stops Blinky and the others moving, so that only the house's rules are at work.
fn settle(game: &mut Game) {
    game.remove_ghosts();
    game.park_player();
    game.frame();
}

/// Feeds the player, and returns after how many dots Pinky, Inky and Clyde were let out.
fn dots_to_leave(game: &mut Game) -> [Option<u8>; 3] {
    settle(game);
    let mut left = [None; 3];
    for dots in 0..100 {
        for (when, state) in left.iter_mut().zip(&game.four("ghost_house_state")[1..]) {
            *when = when.or((*state != 0).then_some(dots));
        }
        game.feed(DOT);
    }
    left
}

#[test]
fn each_waits_for_its_own_count_of_dots() {
    for (level, dots) in [(1, [0, 30, 30 + 60]), (2, [0, 0, 50]), (3, [0, 0, 0])] {
        assert_eq!(dots_to_leave(&mut Game::at_level(level)), dots.map(Some), "level {level}");
    }
}

#[test]
fn after_a_death_they_share_a_count_until_32() {
    // At 32 Clyde goes back to his own count: 60 more on level 1, and none on level 3.
    for (level, dots) in [(1, [7, 17, 32 + 60]), (3, [7, 17, 32])] {
        let mut game = Game::at_level(level);
        game.die();
        game.run_until(Game::playing);
        assert_eq!(dots_to_leave(&mut game), dots.map(Some), "level {level}");
    }
}

#[test]
fn going_without_food_lets_them_out_in_turn() {
    for (level, frames) in [(1, 240), (4, 240), (5, 180)] {
        let mut game = Game::at_level(level);
        game.die();
        game.run_until(Game::playing);
        settle(&mut game);
        game.run(100);
        game.feed(DOT);
        // The frame of the dot counts too.
        for (ghost, wait) in [(1, frames - 1), (2, frames), (3, frames)] {
            assert_eq!(game.run_until(|game| game.four("ghost_house_state")[ghost] != 0), wait);
        }
    }
}
