//! High scores from one run to the next.

use pacboard_launch::{Files, Launch, Options};
use pacboard_player::{Item, Start, Storage};

use crate::homebrew::{chips_of, dropped};
use crate::rig::{MemoryStorage, PLAYING, Rig, stored};

const ITEM: Item = Item::HighScore("maze");

/// It sets up RAM as the table has it for `pacman`, and scores 10 when the stick is pushed up.
#[rustfmt::skip]
const SCORING: [u8; 34] = [
    0xAF, 0x32, 0x88, 0x4E,             // xor a; ld ($4E88),a
    0x3E, 0x40, 0x32, 0xED, 0x43,       // ld a,$40; ld ($43ED),a
    0x32, 0xF2, 0x43,                   // ld ($43F2),a
    0x3E, 0x48, 0x32, 0xD1, 0x43,       // ld a,$48; ld ($43D1),a
    0x32, 0xC0, 0x50,                   // wait: ld ($50C0),a
    0x3A, 0x00, 0x50, 0x0F, 0x38, 0xF7, // ld a,($5000); rrca; jr c,wait
    0x3E, 0x10, 0x32, 0x88, 0x4E,       // ld a,$10; ld ($4E88),a
    0xC3, 0x11, 0x00,                   // jp wait
];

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

/// Plays to the game's end, and returns each thing that the screen says on the way.
fn play_out(rig: &mut Rig) -> Vec<String> {
    let mut said = Vec::new();
    while rig.peek("machine_mode") == PLAYING {
        rig.wait(1);
        said.extend(rig.player.status());
    }
    said.dedup();
    said
}

fn with_one_life(change: impl FnOnce(&mut Options, &mut Start)) -> Rig {
    Rig::start(&MemoryStorage::default(), |options, start| {
        options.board.dip = vec!["lives=1".into()];
        change(options, start);
    })
}

#[test]
fn help_that_is_in_force_keeps_a_game_from_counting_and_the_screen_says_so() {
    fn script(start: &mut Start, change: &str) {
        let commands = ["frame 20", change, "continue"].map(String::from);
        start.script = Some(pacboard_debugger::Script::of_commands(commands.into()));
    }
    type Help = fn(&mut Options, &mut Start);
    let helps: [(Help, &str); 5] = [
        (|options, _| options.board.practice.invincible = true, "a practice option"),
        (|options, _| options.board.dip.push("rack-test=on".into()), "the rack test"),
        (|_, start| start.preferences.speed = 99, "a speed below 100%"),
        (|_, start| script(start, "set [lives_per_game] = 9"), "a change made in the debugger"),
        (|_, start| script(start, "set [$3FF0] = $A5"), "a change made in the debugger"),
    ];
    for (help, reason) in helps {
        let mut rig = with_one_life(help);
        rig.wait(40);
        rig.start_game();
        assert_eq!(rig.player.status(), Some(format!("No high score from here on: {reason}")));
        rig.wait(400);
        assert_eq!((rig.kept_score(), rig.player.status()), (0, None), "{reason}");
    }
}

#[test]
fn a_helped_game_is_not_kept_and_the_next_one_is_though_it_scores_no_more() {
    type Help = fn(&mut Rig);
    let helps: [(Help, &str); 6] = [
        (
            |rig| {
                rig.player.set_speed(99);
                rig.wait(2);
                rig.player.set_speed(100)
            },
            "a speed below 100%",
        ),
        (
            |rig| {
                rig.tap("N");
                rig.player.debugger_and_host().0.resume()
            },
            "stepping",
        ),
        (|rig| rig.debug(&["back"]), "rewinding"),
        (|rig| rig.debug(&["set [score_p1 + 1] = $50"]), "a change made in the debugger"),
        (|rig| rig.tap("F6 F7"), "a loaded state"),
        (|rig| [true, false].into_iter().for_each(|down| rig.key("Backspace", down)), "rewinding"),
    ];
    for (help, reason) in helps {
        let mut rig = with_one_life(|_, _| {});
        rig.start_game();
        rig.wait(10);
        help(&mut rig);
        let said = play_out(&mut rig);
        assert!(matches!(&said[..], [only] if only.ends_with(reason)), "{said:?}");
        assert!(rig.score("high_score") > 0 && rig.kept_score() == 0, "{reason}");

        rig.start_game();
        assert_eq!(play_out(&mut rig), ["High score saved"]);
        let score = rig.score("score_p1");
        assert_eq!([rig.score("high_score"), rig.kept_score()], [score; 2], "{reason}");
    }
}

#[test]
fn what_an_inputs_file_scored_is_not_kept_even_by_way_of_a_state() {
    let with_inputs = |options: &mut Options, _: &mut Start| {
        let text = "60 coin1\n68 none\n90 start1\n98 left";
        options.chips.files = Files::in_memory([("moves".into(), text.into())]);
        options.inputs = Some("moves".into());
    };
    let mut played = with_one_life(with_inputs);
    played.wait(300);
    let state = played.session().state();
    let mut loaded = with_one_life(|options, _| {
        options.chips.files = Files::in_memory([("state".into(), state)]);
        options.load_state = Some("state".into());
    });
    for rig in [&mut played, &mut loaded] {
        play_out(rig);
        assert!(rig.score("high_score") > 0 && rig.kept_score() == 0);
        score_some(rig);
        assert_eq!(rig.kept_score(), 30, "the user's own game afterwards");
    }
}

#[test]
fn where_no_symbol_says_when_a_game_is_on_it_began_at_the_last_reset() {
    let mut options = dropped("", chips_of(dropped("", [("main.bin", SCORING.into())])));
    options.chips.set = Some("pacman".into());
    let mut rig = Rig::start(&MemoryStorage::default(), |own, _| *own = options);
    let score_ten = |rig: &mut Rig| {
        rig.wait(30);
        rig.tap("Up");
        rig.wait(2);
        rig.kept_score()
    };
    rig.tap("N");
    assert!(rig.player.status().unwrap().ends_with("No high score from here on: stepping"));
    rig.tap("P");
    assert_eq!(score_ten(&mut rig), 0);
    rig.tap("F3");
    assert_eq!(score_ten(&mut rig), 10);
}

#[test]
fn the_first_version_opens_and_a_worse_score_from_another_window_leaves_it() {
    let storage = MemoryStorage::default();
    let mut early = Rig::start(&storage, |_, _| {});
    let text = include_str!("../../fixtures/high-score-1.json");
    early.set_lives("1");
    early.start_game();
    storage.write(ITEM, text.as_bytes()).unwrap();
    assert_eq!(play_out(&mut early), ["Another window has kept a higher score"]);
    early.finish();
    assert_eq!(stored(&storage, ITEM), text);

    let mut late = Rig::start(&storage, |_, _| {});
    late.wait(120);
    assert_eq!(best(&late), [0x12, 0x30]);
}
