//! Keys, pads and time.

use std::time::Duration;

use pacboard_launch::{Files, Launch, Options};
use pacboard_machine::{Button, Buttons, FRAME_SAMPLES};
use pacboard_player::{Event, FRAME};
use pacboard_view::Rotation;

use crate::rig::{MemoryStorage, PLAYING, Rig};

#[test]
fn coin_start_pause_rewind_save_load_and_debugger() {
    let mut rig = Rig::new();
    rig.wait(30);
    rig.tap("5");
    rig.wait_until(|rig| rig.peek("credits") == 1);
    rig.wait(10);
    rig.tap("1");
    rig.wait_until(|rig| rig.peek("machine_mode") == PLAYING);
    assert_eq!(rig.peek("credits"), 0);
    rig.wait(300);

    rig.tap("P");
    let paused = rig.frame();
    let ram = rig.machine().ram().to_vec();
    rig.wait(20);
    assert_eq!((rig.frame(), rig.player.status()), (paused, Some("Paused".into())));
    assert_eq!(rig.player.sound(), [None]);
    rig.tap("F6 N N");
    assert_eq!((rig.frame(), rig.player.is_paused()), (paused + 2, true));

    rig.tap("P");
    rig.wait(37);
    rig.tap("P");
    assert_eq!(rig.frame(), paused + 40);
    rig.key("Backspace", true);
    rig.wait(19);
    rig.key("Backspace", false);
    assert!(
        rig.frame() == paused && rig.machine().ram()[..] == ram,
        "two frames back in each tick"
    );

    rig.tap("P F3");
    rig.wait(60);
    assert_ne!(rig.peek("machine_mode"), PLAYING);
    rig.tap("P F7");
    assert!(rig.frame() == paused && rig.machine().ram()[..] == ram);

    rig.tap("F12");
    rig.command("break pick_exit");
    rig.tap("P");
    rig.wait_until(|rig| rig.player.is_paused());
    assert_eq!(rig.machine().pc(), 0x2966);
    rig.tap("F12");
    let stopped = rig.frame();
    rig.wait(100);
    assert_eq!(rig.frame(), stopped + 100, "a closed debugger stops for nothing");

    // All of that is one run from power-on, which plays the same without a player.
    let mut options = Options::default();
    options.chips.files =
        Files::in_memory([("run".into(), rig.session().replay().to_string().into())]);
    options.inputs = Some("run".into());
    let (_, mut session) = Launch::start(options).unwrap();
    session.run_until(rig.session().now(), &mut ());
    assert!(session.machine().ram() == rig.machine().ram());
    rig.tap("Escape Down Enter");
    assert!(rig.player.is_over());
}

#[test]
fn the_game_keeps_its_own_time_at_any_rate_of_ticks_and_skips_a_long_sleep() {
    for hertz in [30, 60, 144] {
        let mut rig = Rig::new();
        let mut samples = 0;
        for tick in 0..=2 * hertz {
            rig.player
                .tick(&[], Duration::from_secs(1000) + Duration::from_secs(tick) / hertz as u32);
            samples += rig.player.sound().iter().flatten().flatten().count();
        }
        // Two seconds are 121.2 frames, and the first is run at once.
        assert_eq!((rig.frame(), samples), (122, 122 * FRAME_SAMPLES), "{hertz} Hz");
        rig.player.tick(&[], Duration::from_secs(5000));
        assert_eq!(rig.frame(), 122 + 7);
    }
}

#[test]
fn slow_motion_and_fast_forward_change_the_frames_in_a_tick() {
    let mut rig = Rig::new();
    let mut frames_after = |key: &str, is_held: bool| {
        if is_held {
            rig.key(key, true)
        } else {
            rig.tap(key)
        }
        let before = rig.frame();
        rig.wait(20);
        rig.frame() - before
    };
    let speeds = [("Z", false), ("Z", false), ("Z", false), ("Tab", true)];
    assert_eq!(speeds.map(|(key, is_held)| frames_after(key, is_held)), [10, 5, 20, 160]);
}

#[test]
fn losing_the_keyboard_lets_go_of_keys_and_pauses_only_if_asked() {
    for pauses in [false, true] {
        let mut rig = Rig::start(&MemoryStorage::default(), |_, start| {
            start.preferences.pause_unfocused = pauses
        });
        rig.key("Left", true);
        assert!(rig.held().contains(Button::Left));
        rig.tick(&[Event::Focus(false)]);
        assert_eq!(rig.player.is_paused(), pauses);
        rig.tick(&[Event::Focus(true)]);
        assert_eq!((rig.player.is_paused(), rig.held()), (false, Buttons::NONE));
    }
}

#[test]
fn alt_and_enter_fill_the_screen_and_start_no_game() {
    let mut rig = Rig::new();
    rig.key("LeftAlt", true);
    rig.tap("Enter");
    assert_eq!((rig.player.preferences().fullscreen, rig.held()), (true, Buttons::NONE));
}

#[test]
fn two_pads_are_two_players_and_an_unplugged_one_lets_go() {
    let mut rig = Rig::start(&MemoryStorage::default(), |options, _| {
        options.board.dip = vec!["cabinet=cocktail".into()]
    });
    let only = |buttons: &[Button]| Buttons::from_iter(buttons.iter().copied());
    rig.tick(&[Event::PadStick { pad: 0, x: -0.3, y: 0.1 }]);
    assert_eq!(rig.held(), Buttons::NONE, "within the dead zone");
    rig.tick(&[
        Event::PadStick { pad: 0, x: -0.9, y: 0.5 },
        Event::PadStick { pad: 1, x: 0.0, y: 1.0 },
    ]);
    assert_eq!(rig.held(), only(&[Button::Left, Button::Up2]));
    rig.tick(&[Event::PadGone { pad: 0 }]);
    rig.tap_pad(1, "Select Start");
    assert_eq!(rig.held(), only(&[Button::Up2, Button::Coin2, Button::Start2]));
}

#[test]
fn a_clip_has_what_the_window_shows() {
    let mut rig = Rig::start(&MemoryStorage::default(), |_, start| start.size = Some((320, 240)));
    rig.start_game();
    rig.wait(300);
    rig.tap("F8 T G");
    assert_eq!(rig.player.title(), "pacboard - Tidepool (recording)");
    for key in ["P", "F10", "Down"] {
        rig.tap(key);
        let shown = rig.player.draw().pixels().to_vec();
        assert!(rig.player.frontend().clip.last() == Some(&shown), "after {key}");
    }
    rig.tap("F8");
    let recorder = rig.player.frontend();
    assert_eq!((recorder.clip.len(), recorder.is_clip_finished), (6, true));
}

#[test]
fn a_turned_monitor_gets_the_whole_picture_turned() {
    let mut rig = Rig::start(&MemoryStorage::default(), |_, start| {
        start.size = None;
        start.preferences.scale = 1;
        start.preferences.rotation = Rotation::Quarter;
    });
    rig.wait((Duration::from_secs(4).div_duration_f64(FRAME)) as u32);
    let picture = rig.machine().picture().clone();
    let screen = rig.player.draw();
    assert_eq!(screen.size(), (288, 224));
    let turned = (0..224).flat_map(|x| (0..288).rev().map(move |y| (x, y)));
    assert!(turned.map(|(x, y)| picture.pixel(x, y)).eq(screen.pixels().iter().copied()));
}

#[test]
fn a_watchdog_loop_is_shown_in_the_window() {
    let mut rig = Rig::start(&MemoryStorage::default(), |options, _| {
        // `jr $`
        options.chips.files = Files::in_memory([("stuck.bin".into(), vec![0x18, 0xFE])]);
        options.roms = Some("stuck.bin".into());
    });
    rig.wait_until(|rig| rig.player.status().is_some_and(|text| text.contains("watchdog")));
}

#[test]
fn a_hosts_failure_is_shown_in_its_own_words_and_play_goes_on() {
    let mut rig = Rig::new();
    rig.tap("F9");
    assert_eq!((rig.player.status().unwrap().as_str(), rig.frame()), ("the disk is full", 1));
    assert_eq!(rig.finish(), ["the disk is full"]);
}
