//! Coins, start buttons, switches and two players.

use pacboard_machine::{Button, Buttons, Inputs, Model, Output};

use crate::game::{DOT, Game, at};
use crate::rules::{LEFT, RIGHT};

fn two_players(cocktail: bool) -> Game {
    let inputs = Inputs { cocktail, ..Inputs::default() };
    let mut game = Game::boot(Model::Board, inputs);
    [Button::Coin1, Button::Coin2, Button::Start2].into_iter().for_each(|b| game.press(b));
    game.run_until(Game::playing);
    game
}

fn next_turn(game: &mut Game) {
    game.die();
    game.run_until(Game::playing);
}

#[test]
fn coins_buy_what_the_switches_say() {
    for (coinage, credits) in [(1, [1, 2, 3]), (2, [2, 4, 6]), (3, [0, 1, 1])] {
        let mut game = Game::with_switches(0xC8 | coinage);
        for (slot, credits) in
            [Button::Coin1, Button::Coin2, Button::Coin1].into_iter().zip(credits)
        {
            game.hold(slot);
            game.run(3);
            assert!(game.machine.output(Output::CoinCounter));
            game.run(20);
            assert!(!game.machine.output(Output::CoinCounter));
            assert!(game.shows(&format!("CREDIT {credits:02}")), "coinage {coinage}");
        }
        game.press(Button::Service);
        assert_eq!(game.byte("credits"), credits[2] + 1);
    }
}

#[test]
fn credits_are_decimal_and_stop_at_99() {
    let mut game = Game::with_switches(0xC9);
    (0..10).for_each(|_| game.press(Button::Coin1));
    let mut spender = game.clone();
    spender.press(Button::Start2);
    assert_eq!(spender.byte("credits"), 0x08);
    (0..100).for_each(|_| game.press(Button::Coin1));
    assert_eq!(game.byte("credits"), 0x99);
}

#[test]
fn a_start_button_needs_a_credit_for_each_player() {
    let mut game = Game::with_switches(0xC9);
    game.press(Button::Start1);
    assert_eq!(game.byte("machine_mode"), 1);
    game.press(Button::Coin1);
    game.press(Button::Start2);
    assert_eq!((game.byte("machine_mode"), game.byte("credits")), (2, 1));

    for (button, two_players) in [(Button::Start1, 0), (Button::Start2, 1)] {
        let mut game = Game::with_switches(0xC8);
        assert!(game.shows("FREE PLAY"));
        game.press(button);
        let state = ["machine_mode", "two_players", "credits"].map(|name| game.byte(name));
        assert_eq!(state, [3, two_players, 0xFF]);
    }
}

#[test]
fn a_start_just_after_a_coin_is_never_lost() {
    let mut attract = Game::with_switches(0xC9);
    // Through the title, the drawing of the maze and into the demo.
    for _ in 0..40 {
        for delay in 0..8 {
            let mut game = attract.clone();
            for frame in 0..=delay {
                let contacts = [(Button::Coin1, 0), (Button::Start1, delay)].into_iter();
                game.machine.hold(contacts.filter(|c| c.1 == frame).map(|c| c.0).collect());
                game.frame();
            }
            assert_eq!((game.byte("machine_mode"), game.byte("credits")), (3, 0));
            game.run(4);
        }
        attract.run(17);
    }
}

#[test]
fn a_game_lasts_as_many_lives_as_the_switches_say() {
    for (switches, lives) in (0..).zip([1, 2, 3, 5]) {
        let mut game = Game::with_switches(0xC1 | switches << 2).start(1);
        game.press(Button::Coin1);
        for left in (1..=lives).rev() {
            game.run_until(Game::playing);
            assert_eq!([game.byte("lives"), game.byte("lives_shown")], [left, left - 1]);
            game.die();
        }
        game.run_until(|game| game.shows("GAME  OVER"));
        game.run_until(|game| game.shows("PRESS START ONE"));
    }
}

#[test]
fn the_bonus_life_comes_once_at_the_score_that_is_set() {
    for (switches, due) in (0..).zip([Some(10), Some(15), Some(20), None]) {
        let title = Game::with_switches(0xC9 | switches << 4);
        assert_eq!(title.shows("EXTRA TURTLE"), due.is_some());
        assert!(due.is_none_or(|due| title.shows(&format!("AT {due}000"))));
        let mut game = title.start(1);
        game.remove_ghosts();
        for thousands in 1..=30_u8 {
            let below = thousands - 1;
            game.fill(at("score_p1"), &[0x80, (below % 10) << 4 | 9, below / 10]);
            for reached in [below, thousands] {
                game.feed(DOT);
                assert_eq!(game.byte("lives"), 3 + u8::from(due.is_some_and(|due| reached >= due)));
            }
        }
    }
}

#[test]
fn hard_skips_five_levels_settings_and_the_rack_test_skips_levels() {
    let normal: Vec<_> = (1..=21).chain([21, 21]).collect();
    let hard = normal.iter().copied().filter(|level| ![1, 3, 6, 19, 20].contains(level)).collect();
    let settings = |game: &Game| game.machine.ram()[0xD46..0xDBF].to_vec();
    for (dsw1, levels) in [(0xC9, normal), (0x89, hard)] {
        let mut inputs = Inputs::default();
        (inputs.dsw1, inputs.rack_test) = (dsw1, true);
        let mut game = Game::boot(Model::Board, inputs).start(1);
        for (number, level) in (1..).zip(levels) {
            assert!(game.shows(&format!("POOL {number:02}")));
            assert_eq!(settings(&game), settings(&Game::at_level(level)), "pool {number}");
            game.frame();
            game.run_until(Game::playing);
        }
    }
}

#[test]
fn the_crabs_have_two_sets_of_names() {
    let names = |dsw1| ["RUDDY", "NIPPER"].map(|name| Game::with_switches(dsw1).shows(name));
    assert_eq!([names(0xC9), names(0x49)], [[true, false], [false, true]]);
}

#[test]
fn two_players_each_keep_their_own_maze_and_score() {
    let mut game = two_players(false);
    let food = |game: &Game| game.corridors().iter().map(|&t| game.code(t)).collect::<Vec<_>>();
    let mut left_as = [food(&game), food(&game)];
    for turn in 0..6 {
        let player = turn % 2;
        game.run_until(Game::playing);
        assert_eq!([game.byte("player_up"), game.byte("lives")], [player, 3 - turn / 2]);
        assert_eq!(food(&game), left_as[usize::from(player)]);
        game.hold([Button::Left, Button::Right][usize::from(player)]);
        game.run(20 + 15 * u32::from(turn));
        game.die();
        left_as[usize::from(player)] = food(&game);
        let score = game.score(["score_p1", "score_p2"][usize::from(player)]);
        assert_eq!(score, 10 * u32::from(game.byte("dots_eaten")));
    }
    assert_ne!(left_as[0], left_as[1]);
    game.run_until(|game| game.shows("INSERT A COIN"));
    assert_eq!(game.score("high_score"), game.score("score_p1").max(game.score("score_p2")));
}

#[test]
fn a_cocktail_table_turns_round_for_the_second_player() {
    let [mut upright, mut table] = [false, true].map(two_players);
    assert!(upright.machine.picture() == table.machine.picture());
    for game in [&mut upright, &mut table] {
        next_turn(game);
        game.run(50);
    }
    let mut turned: Vec<_> = table.machine.picture().pixels().collect();
    turned.reverse();
    assert!(upright.machine.picture().pixels().eq(turned));

    for (stick, heading) in [(Button::Right, LEFT), (Button::Right2, RIGHT)] {
        table.press(stick);
        assert_eq!(table.byte("pac_heading"), heading);
    }
    table.machine.hold(Buttons::NONE);
    next_turn(&mut table);
    assert!(!table.machine.output(Output::FlipScreen));
}
