//! Replays and the trainer, which the person's own game waits for; and handing all of it over.

use pacboard_launch::{Options, Practice};
use pacboard_machine::Time;

use crate::homebrew::{Build, dropped};
use crate::rig::{MemoryStorage, PLAYING, Rig, replay};

#[test]
fn a_game_waits_for_a_visit_and_nothing_of_the_visit_stays() {
    let visits: [fn(&mut Rig); 2] =
        [|rig| rig.player.visit(replay()).unwrap(), |rig| rig.player.follow_pattern().unwrap()];
    let ways_back: [fn(&mut Rig); 3] = [
        |rig| rig.player.come_back(),
        |rig| rig.tap("5"),
        |rig| {
            rig.tap("F10");
            rig.choose("Back to your game", "Enter");
        },
    ];
    let mut rig = Rig::new();
    rig.start_game();
    rig.tap("G");
    for (visit, come_back) in
        visits.iter().flat_map(|it| ways_back.iter().map(move |way| (it, way)))
    {
        let before = (rig.session().state(), rig.player.overlays());
        visit(&mut rig);
        rig.tap("Z T");
        rig.wait(20);
        come_back(&mut rig);
        rig.wait(5);
        assert!((rig.session().state(), rig.player.overlays()) == before);
        assert_eq!((rig.player.preferences().speed, rig.player.is_visiting()), (100, false));
    }

    rig.tap("P");
    rig.wait_until(|rig| rig.peek("score_p1") >= 0x30);
    assert_eq!(rig.kept_score(), 30, "the game still counts");
}

#[test]
fn another_program_waits_too_and_is_the_one_that_is_left_at_the_end() {
    let mut rig = Rig::new();
    rig.player.load(dropped("", Build(1).files())).unwrap();
    rig.wait(10);
    let state = rig.session().state();
    rig.player.follow_pattern().unwrap();
    rig.player.visit(replay()).unwrap();
    assert_eq!(rig.player.title(), "pacboard - Tidepool");
    assert!(rig.player.finish().debugger.session().state() == state);
}

#[test]
fn a_restart_during_a_visit_has_the_persons_own_switches_and_counts() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.set_lives("5");
    rig.player.visit(replay()).unwrap();
    rig.tap("F10");
    rig.choose("Practice", "Enter");
    rig.choose("First level 1", "Right F10");
    let practice = Practice { level: Some(2), ..Practice::default() };
    assert_eq!((rig.lives(), rig.session().setup().settings.practice), ("5", practice));

    rig.player.visit(replay()).unwrap();
    rig.player.power_cycle(vec![], Practice::default()).unwrap();
    rig.start_game();
    rig.wait_until(|rig| rig.peek("score_p1") >= 0x30);
    assert_eq!(rig.kept_score(), 30);
    assert_eq!(Rig::start(&storage, |_, _| {}).lives(), "5");
}

#[test]
fn a_replay_plays_on_after_a_rewind() {
    let [straight, rewound] = [0, 30].map(|ticks| {
        let mut rig = Rig::new();
        rig.player.visit(replay()).unwrap();
        rig.wait(100);
        if ticks > 0 {
            rig.key("Backspace", true);
            rig.wait(ticks);
            rig.key("Backspace", false);
        }
        rig.wait_until(|rig| rig.frame() == 450);
        assert_eq!(rig.peek("machine_mode"), PLAYING);
        rig.session().state()
    });
    assert!(straight == rewound);
}

#[test]
fn points_fire_only_in_the_debugger_and_work_done_on_a_visit_is_kept() {
    let mut rig = Rig::new();
    rig.debug(&["catch interrupt", "label 4C10 old"]);
    rig.player.visit(replay()).unwrap();
    rig.player.stop_at(Time::of_frame(100)).unwrap();
    assert!(rig.player.is_stopped() && rig.player.status().is_none());
    rig.tap("P");
    rig.wait(9);
    assert_eq!(rig.frame(), 110);

    rig.debug(&["label 4C10", "label 4C20 new"]);
    rig.player.come_back();
    let kept = rig.kept();
    assert_eq!([kept.commands, kept.notes], [["catch interrupt"], ["label $4C20 new"]]);
}

#[test]
fn a_player_that_has_taken_over_goes_on_as_the_first_would_have() {
    let beginnings: [fn(&mut Rig); 5] = [
        |rig| rig.tap("M G F5"),
        |rig| rig.tap("Z Z Z"),
        |rig| rig.player.visit(replay()).unwrap(),
        |rig| rig.player.load(crate::homebrew::on_disk("builtin:testcard".as_ref())).unwrap(),
        |rig| {
            rig.player.visit(replay()).unwrap();
            rig.player.follow_pattern().unwrap();
            assert_eq!(rig.player.launch().options().inputs, Some(Options::BUILTIN_PATTERN.into()));
            rig.tap("Z Left T");
        },
    ];
    for (index, begin) in beginnings.into_iter().enumerate() {
        let [first, second] = [false, true].map(|hands_over| {
            let storage = MemoryStorage::default();
            let mut rig = Rig::start(&storage, |_, _| {});
            rig.set_lives("5");
            rig.start_game();
            begin(&mut rig);
            rig.wait(20);
            if hands_over {
                let handover = rig.player.hand_over().unwrap();
                rig.player = Rig::start(&storage, |_, _| {}).player;
                rig.player.take_over(&handover).unwrap();
            }
            let mut seen = Vec::new();
            for ticks in [1, 300] {
                rig.wait(ticks);
                let player = &mut rig.player;
                let shown = (player.status(), player.advice(), player.overlays(), player.slot());
                let settings = (player.preferences().clone(), player.is_paused());
                seen.push((shown, settings, rig.frame(), rig.kept_score(), rig.session().state()));
                rig.player.come_back();
            }
            seen
        });
        assert!(first == second, "beginning {index}");
    }
}

#[test]
fn a_visit_saves_over_none_of_the_persons_slots() {
    let mut rig = Rig::new();
    rig.start_game();
    let own = rig.save(1);
    rig.player.follow_pattern().unwrap();
    rig.tap("F6");
    assert!(rig.player.status().unwrap().starts_with("Slot 1 is in use"));
    rig.player.come_back();
    assert!(rig.load(1) == Some(own));
}
