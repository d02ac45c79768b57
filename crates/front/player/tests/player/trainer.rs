//! Following a pattern.

use pacboard_launch::Options;
use pacboard_player::{Event, Key};

use crate::rig::{MemoryStorage, Rig};

const ARROWS: [&str; 4] = ["Up", "Down", "Left", "Right"];

fn following() -> Rig {
    Rig::start(&MemoryStorage::default(), |options, _| {
        options.inputs = Some(Options::BUILTIN_PATTERN.into());
        options.follow = true;
    })
}

/// One tick in which only the key is down that `advice` names.
fn obey(rig: &mut Rig, advice: &str) {
    let is_named = |name: &str| advice.contains(&name.to_uppercase());
    rig.tick(
        &ARROWS.map(|name| Event::Key { key: Key::named(name).unwrap(), down: is_named(name) }),
    );
}

/// Does what the trainer said `delay` ticks before, to the end.
fn play_out(rig: &mut Rig, delay: usize) {
    let mut heard = Vec::new();
    while let Some(advice) = rig.player.advice() {
        assert!(heard.len() < 10_000, "{advice}");
        heard.push(advice);
        obey(rig, &heard[heard.len().saturating_sub(1 + delay)]);
    }
}

#[test]
fn someone_who_does_as_they_are_told_clears_the_level() {
    for delay in [0, 4] {
        let mut rig = following();
        play_out(&mut rig, delay);
        assert_eq!(rig.player.status().unwrap(), "Pattern complete, with no mistake");
        assert_eq!((rig.peek("dots_eaten"), rig.peek("lives")), (244, 3));
    }
}

#[test]
fn it_starts_slowly_and_goes_as_fast_as_the_user_can_follow() {
    // In ticks. Twenty are a third of a second.
    let speeds = [0, 20].map(|delay| {
        let mut rig = following();
        assert_eq!(rig.player.speed(), 40);
        let (mut heard, mut speeds) = (Vec::new(), Vec::new());
        while let Some(advice) = rig.player.advice() {
            assert!(heard.len() < 10_000, "{advice}");
            heard.push(advice);
            speeds.push(rig.player.speed());
            obey(&mut rig, &heard[heard.len().saturating_sub(1 + delay)]);
        }
        assert_eq!(rig.player.status().unwrap(), "Pattern complete, with no mistake", "{delay}");
        assert_eq!((rig.peek("dots_eaten"), rig.player.speed()), (244, 100));
        speeds
    });
    assert!(speeds[0].is_sorted() && speeds[0].last() == Some(&100));
    assert!(speeds[1].len() > speeds[0].len() && speeds[1].iter().any(|&speed| speed > 60));
}

#[test]
fn the_users_own_speed_wins_and_escape_leaves() {
    let mut rig = Rig::new();
    rig.player.follow_pattern().unwrap();
    rig.tap("Z");
    assert_eq!(rig.player.speed(), 50);
    rig.tap("Escape");
    assert_eq!((rig.player.advice(), rig.player.speed(), rig.player.is_over()), (None, 100, false));
}

#[test]
fn the_list_of_keys_says_quit_only_where_escape_does() {
    let list = |mut rig: Rig| {
        rig.tick(&[Event::Resize { width: 640, height: 480 }]);
        rig.tap("F1");
        rig.player.draw().pixels().to_vec()
    };
    let mut visiting = Rig::new();
    visiting.player.follow_pattern().unwrap();
    let usual = list(Rig::new());
    assert!(list(following()) == usual && list(visiting) != usual);
}

#[test]
fn a_missed_turn_is_named_and_rewound() {
    let mut rig = following();
    let first = rig.frame();
    rig.wait(20);
    assert_eq!((rig.frame(), rig.peek("round_step")), (first, 3), "it waits for the user");

    while rig.frame() < first + 300 {
        let advice = rig.player.advice().unwrap();
        obey(&mut rig, &advice);
    }
    rig.wait_until(|rig| rig.player.advice().unwrap().starts_with("You left the pattern. Hold "));
    let left_at = rig.frame();
    rig.tick(&ARROWS.map(|name| Event::Key { key: Key::named(name).unwrap(), down: false }));
    rig.wait_until(|rig| rig.player.advice().unwrap().ends_with("to go on"));
    assert_eq!(rig.frame(), left_at - 60);

    play_out(&mut rig, 0);
    assert_eq!(rig.player.status().unwrap(), "Pattern complete, with 1 mistake");
    assert_eq!(rig.peek("dots_eaten"), 244);
}

#[test]
fn the_menu_starts_and_stops_the_trainer() {
    let mut rig = Rig::new();
    for (row, is_following) in [("Learn a pattern", true), ("Stop the trainer", false)] {
        rig.tap("F10");
        rig.choose("Practice", "Enter");
        rig.choose(row, "Enter");
        assert_eq!((rig.player.menu_text(), rig.player.advice().is_some()), (None, is_following));
    }
}
