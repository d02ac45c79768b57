//! The menu, and what it keeps.

use pacboard_launch::Files;
use pacboard_machine::Button;
use pacboard_player::{Event, Item, Storage};

use crate::rig::{MemoryStorage, Rig, stored};

fn lives(mut rig: Rig) -> u8 {
    rig.start_game();
    rig.peek("lives_per_game")
}

#[test]
fn a_switch_is_kept_for_its_game_and_gives_way_to_an_option_or_a_replay() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    let replay = rig.session().replay().to_string();
    rig.wait(50);
    rig.tap("F10");
    rig.choose("Switches", "Enter");
    rig.choose("Lives 3", "Right");
    assert_eq!((rig.selected().as_str(), rig.frame()), ("Lives 5", 50));
    rig.tap("F10");
    assert_eq!((rig.frame(), lives(rig)), (1, 5));

    assert_eq!(lives(Rig::start(&storage, |_, _| {})), 5);
    assert_eq!(
        lives(Rig::start(&storage, |options, _| options.board.dip = vec!["lives=1".into()])),
        1
    );
    let replayed = Rig::start(&storage, |options, _| {
        options.chips.files = Files::in_memory([("replay".into(), replay.into())]);
        options.inputs = Some("replay".into());
    });
    assert_eq!(lives(replayed), 3);
    let other = Rig::start(&storage, |options, _| options.roms = Some("builtin:testcard".into()));
    assert_eq!(other.machine().inputs().dsw1, 0xC9);
    assert_eq!(storage.read(Item::Settings).unwrap(), None);
}

#[test]
fn the_first_version_of_kept_switches_opens_and_a_damaged_file_is_set_aside() {
    let storage = MemoryStorage::default();
    let text = include_bytes!("../../fixtures/switches-1.json");
    storage.write(Item::Switches("maze"), text).unwrap();
    assert_eq!(lives(Rig::start(&storage, |_, _| {})), 2);

    storage.write(Item::Switches("maze"), &text[..20]).unwrap();
    let notes = Rig::start(&storage, |_, _| {}).finish();
    assert!(matches!(&notes[..], [note] if note.contains("set aside")), "{notes:?}");
}

#[test]
fn a_pad_alone_chooses_a_game_and_practice_options_and_quits() {
    let mut rig = Rig::new();
    rig.tap_pad(0, "North Down Down Down South Down Right Right Down South East North");
    let practice = rig.session().setup().settings.practice;
    assert_eq!((practice.level, practice.infinite_lives), (Some(3), true));

    rig.tap_pad(0, "North Down South Down South");
    assert_eq!(rig.player.title(), "pacboard - Test card");
    assert_eq!(rig.session().setup().settings.practice.level, None);
    rig.wait(5);
    assert_eq!(rig.frame(), 6);

    rig.tap_pad(0, "North Up Start");
    assert!(rig.player.is_over());
}

#[test]
fn a_new_control_is_kept_beside_the_users_own_settings() {
    let storage = MemoryStorage::default();
    let own = "# mine\nvolume = 50\n[keys]\npause = \"K\"\n";
    storage.write(Item::Settings, own.as_bytes()).unwrap();
    let mut rig = Rig::start(&storage, |_, start| start.preferences.mute = true);
    rig.tap("F10");
    rig.choose("Controls", "Enter");
    rig.choose("Coin", "Enter Space Enter");
    rig.tap_pad(0, "L2");
    assert_eq!(rig.selected(), "Coin Space (L2)");
    rig.tap("Escape");
    rig.choose("Picture", "Enter");
    rig.choose("Volume", "Left");
    assert_eq!(stored(&storage, Item::Settings), own);

    let mut rig = Rig::start(&storage, |_, _| {});
    assert_eq!((rig.player.preferences().volume, rig.player.preferences().mute), (40, false));
    rig.tap("5");
    assert!(!rig.held().contains(Button::Coin1));
    rig.tap("Space K");
    assert!(rig.held().contains(Button::Coin1) && rig.player.is_paused());

    rig.tap("F10");
    rig.choose("Controls", "Enter Up Enter");
    rig.choose("Coin 5 (Select)", "Escape");
    assert!(!stored(&storage, Item::MenuChoices).contains("coin1"));
}

#[test]
fn of_the_menu_and_the_file_the_later_one_wins() {
    let storage = MemoryStorage::default();
    let edit = |text: &str| {
        storage.write(Item::Settings, text.as_bytes()).unwrap();
        pacboard_player::Preferences::load(&storage).unwrap().volume
    };
    let turn_down = || {
        let mut rig = Rig::start(&storage, |_, _| {});
        rig.tap("F10");
        rig.choose("Picture", "Enter");
        rig.choose("Volume", "Left");
    };
    edit("volume = 50\nrom-path = 'a # \"b\"'\nkeys.pause = ['K', 'J']\n");
    turn_down();
    assert_eq!(edit("\u{FEFF}# only a comment is new\r\nVolume = 50\r\nscale = 2\r\n"), 40);
    assert_eq!(edit("volume = 80\n"), 80);
    assert_eq!(edit("volume = 50\n"), 50);
    turn_down();
    assert_eq!(edit(""), 40);
    // It counts even if it is the usual value.
    assert_eq!(edit("volume = 100\n"), 100);
}

#[test]
fn a_slot_shows_its_own_picture_and_a_damaged_one_changes_nothing() {
    let storage = MemoryStorage::default();
    storage.write(Item::Slot("maze", 2), b"pacboard state\nrubbish").unwrap();
    let mut rig = Rig::start(&storage, |_, _| {});
    let slots_page = |rig: &mut Rig| {
        rig.tap("F10");
        rig.choose("Load", "Enter");
        rig.player.draw().pixels().to_vec()
    };
    rig.start_game();
    rig.wait(100);
    rig.tap("P");
    let saved = rig.frame();
    let before = slots_page(&mut rig);
    rig.tap("F10 F6");
    let after = slots_page(&mut rig);
    let changed = before.iter().zip(&after).filter(|(old, new)| old != new).count();
    assert!(changed > 500, "only {changed} pixels changed");

    rig.tap("F10 P");
    rig.wait(50);
    slots_page(&mut rig);
    rig.tap("Right Enter");
    assert!(rig.player.status().unwrap().contains("maze-2.state"));
    assert_eq!(rig.frame(), saved + 51);
    rig.tap("Left Enter");
    assert_eq!((rig.frame(), rig.player.menu_text()), (saved + 1, None));
}

#[test]
fn any_keys_at_any_size_cause_no_panic() {
    let keys = Vec::from_iter(
        "Up Down Down Down Left Right Enter Enter Enter Backspace F10 F1 F5 F6 F7 T O P N F12 Z"
            .split(' '),
    );
    let mut random = fastrand::Rng::with_seed(14);
    let mut rig = Rig::new();
    for _ in 0..300 {
        if random.u8(..12) == 0 {
            let [width, height] =
                [(); 2].map(|()| random.choice([1, 9, 100, 240, 320, 500]).unwrap());
            rig.tick(&[Event::Resize { width, height }]);
        }
        rig.tap(random.choice(&keys).unwrap());
        let size = rig.player.size();
        let screen = rig.player.draw();
        assert_eq!((screen.size(), screen.pixels().len()), (size, size.0 * size.1));
        if rig.player.is_over() {
            rig = Rig::new();
        }
    }
}
