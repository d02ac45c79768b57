//! High scores from one run to the next.

use pacboard_launch::{Files, Launch, Options};
use pacboard_player::{Item, Start, Storage};

use crate::rig::{MemoryStorage, Rig, stored};

const ITEM: Item = Item::HighScore("maze");

/// The low four digits of the high score.
fn best(rig: &Rig) -> [u8; 2] {
    let at = rig.session().symbols().value("high_score").unwrap();
    [at + 1, at].map(|address| rig.machine().peek(address))
}

/// With no key down, the player eats the dots to its left.
fn score_some(rig: &mut Rig) {
    rig.start_game();
    rig.wait_until(|rig| rig.peek("score_p1") >= 0x30);
    rig.wait(2);
}

#[test]
fn a_high_score_comes_back_on_the_screen_and_in_a_replay() {
    let storage = MemoryStorage::default();
    let mut first = Rig::start(&storage, |_, _| {});
    score_some(&mut first);
    let score = best(&first);
    assert!(score >= [0, 0x30]);
    let top_rows = |rig: &Rig| {
        let picture = rig.machine().picture().clone();
        Vec::from_iter(
            (0..16).flat_map(|y| (80..150).map(move |x| (x, y))).map(|(x, y)| picture.pixel(x, y)),
        )
    };
    let shown = top_rows(&first);
    first.finish();

    let mut second = Rig::start(&storage, |_, _| {});
    second.wait(120);
    assert_eq!(best(&second), score);
    assert!(top_rows(&second) == shown);
    second.tap("F3");
    second.wait(120);
    assert_eq!(best(&second), score, "after a reset");

    let mut options = Options::default();
    options.chips.files =
        Files::in_memory([("run".into(), second.session().replay().to_string().into())]);
    options.inputs = Some("run".into());
    let (_, mut replayed) = Launch::start(options).unwrap();
    replayed.run_until(second.session().now(), &mut ());
    assert!(replayed.machine().ram() == second.machine().ram());
}

#[test]
fn a_run_with_help_does_not_count() {
    type Help = fn(&mut Options, &mut Start);
    let helps: [Help; 4] = [
        |options, _| options.board.practice.invincible = true,
        |options, _| {
            options.chips.files = Files::in_memory([("moves".into(), b"1 none\n".into())]);
            options.inputs = Some("moves".into());
        },
        |_, start| start.preferences.speed = 50,
        |_, start| {
            start.commands =
                Some(["frame 20", "set [lives_per_game] = 9", "continue"].map(String::from).into());
        },
    ];
    for (index, help) in helps.into_iter().enumerate() {
        let storage = MemoryStorage::default();
        let mut rig = Rig::start(&storage, help);
        rig.wait(40);
        score_some(&mut rig);
        assert_eq!(rig.finish(), [""; 0]);
        assert_eq!(stored(&storage, ITEM), "", "help {index}");
    }
}

#[test]
fn the_first_version_opens_and_a_worse_score_from_another_window_leaves_it() {
    let storage = MemoryStorage::default();
    let mut early = Rig::start(&storage, |_, _| {});
    let text = include_str!("../../fixtures/high-score-1.json");
    storage.write(ITEM, text.as_bytes()).unwrap();
    score_some(&mut early);
    early.finish();
    assert_eq!(stored(&storage, ITEM), text);

    let mut late = Rig::start(&storage, |_, _| {});
    late.wait(120);
    assert_eq!(best(&late), [0x12, 0x30]);
}
