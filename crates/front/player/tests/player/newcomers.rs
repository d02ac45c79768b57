//! What a new user tries: finding their ROMs, the mouse, Escape and the list of keys.

use std::fs;

use pacboard_player::{Event, Gesture, Preferences};
use pacboard_view::Rotation;

use crate::rig::{MemoryStorage, Rig};

/// The colour of the selected row's bar.
const ACCENT: u32 = 0xFFD75E;

fn point(rig: &mut Rig, (x, y): (usize, usize), gesture: Gesture) {
    rig.tick(&[Event::Pointer { x, y, gesture }]);
}

/// Moves the pointer along the middle of the window, until a row that starts with `label` is lit.
fn hover_over(rig: &mut Rig, label: &str) -> (usize, usize) {
    let (width, height) = rig.player.size();
    let is_turned = rig.player.preferences().rotation.degrees() % 180 == 90;
    let place = |at| if is_turned { (at, height / 2) } else { (width / 2, at) };
    let mut places = (0..width.max(height)).step_by(3).map(place);
    let is_there = |&place: &(usize, usize)| {
        let before = rig.selected();
        point(rig, place, Gesture::Hover);
        rig.selected().starts_with(label) && before != rig.selected()
    };
    places.find(is_there).unwrap_or_else(|| panic!("no `{label}`"))
}

fn click(rig: &mut Rig, label: &str) {
    let place = hover_over(rig, label);
    point(rig, place, Gesture::Click);
}

#[test]
fn an_owner_browses_to_their_games_by_keys_pad_or_mouse_and_the_folder_is_remembered() {
    let home = tempfile::tempdir().unwrap();
    let roms = home.path().join("My ROMs");
    for folder in [".hidden", "Music", "My ROMs/pacman"] {
        fs::create_dir_all(home.path().join(folder)).unwrap();
    }
    fs::write(roms.join("spin.bin"), [0x32, 0xC0, 0x50, 0x18, 0xFB]).unwrap();
    fs::write(roms.join("notes.txt"), "mine").unwrap();
    let start = |storage| Rig::start(storage, |_, start| start.home = Some(home.path().into()));
    let rows = |rig: &Rig| rig.player.menu_text().unwrap()[1..].join("|");

    let storage = MemoryStorage::default();
    let mut rig = start(&storage);
    rig.tap("F10 Down Enter Up Enter");
    assert_eq!(rows(&rig), "> Up one folder|Music|My ROMs");
    rig.tap("Up Enter");
    assert_eq!(rows(&rig), "> Use this folder 1 found|Up one folder|pacman|spin.bin");
    rig.tap("Down Enter");
    assert_eq!(rig.selected(), "My ROMs");
    rig.tap("Enter Enter");
    assert!(rig.selected().starts_with("Pac-Man"), "{}", rig.selected());

    let mut rig = start(&storage);
    rig.tap_pad(0, "North Down South");
    assert!(rows(&rig).contains("|Pac-Man"));
    rig.tap_pad(0, "Up South Up South");
    assert_eq!(rows(&rig), "Tidepool|Test card|> More games...");
    assert!(Preferences::load(&storage).unwrap().rom_path.is_empty());

    let mut rig = start(&storage);
    point(&mut rig, (5, 5), Gesture::RightClick);
    for label in ["Games", "More games", "My ROMs", "spin.bin"] {
        click(&mut rig, label);
    }
    assert_eq!(rig.player.title(), "pacboard - spin.bin");
    assert_eq!(Preferences::load(&storage).unwrap().rom_path, [roms]);
}

#[test]
fn the_row_under_the_pointer_is_the_one_that_is_lit_however_the_monitor_is_turned() {
    for rotation in Rotation::ALL {
        let mut rig = Rig::start(&MemoryStorage::default(), |_, start| {
            (start.size, start.preferences.rotation) = (Some((640, 500)), rotation);
        });
        rig.tap("F10");
        for label in ["Controls", "Player 2 up"] {
            if label != "Controls" {
                rig.tap("Enter");
                point(&mut rig, (0, 0), Gesture::Scroll(7));
            }
            let (x, y) = hover_over(&mut rig, label);
            assert_eq!(rig.player.draw().pixels()[y * 640 + x], ACCENT, "{label}, {rotation:?}");
        }
        for is_open in [true, false] {
            point(&mut rig, (0, 0), Gesture::Click);
            assert_eq!(rig.player.is_in_menu(), is_open);
        }
    }
}

#[test]
fn a_click_turns_a_value_either_way() {
    let mut rig = Rig::new();
    rig.tap("F10");
    click(&mut rig, "Switches");
    let (_, y) = hover_over(&mut rig, "Lives 3");
    // The panel ends at 218, and the row with `< 3 >`.
    for (x, value) in [(180, "Lives 2"), (205, "Lives 3"), (40, "Lives 5")] {
        point(&mut rig, (x, y), Gesture::Click);
        assert_eq!(rig.selected(), value);
    }
}

#[test]
fn escape_quits_at_once_only_when_there_is_no_game_to_lose() {
    let mut rig = Rig::new();
    rig.start_game();
    rig.tap("F10 Escape Escape");
    assert_eq!(rig.player.menu_text().unwrap(), ["Quit?", "> Keep playing", "Quit"]);
    rig.tap("Escape Escape Escape Escape Enter");
    assert!(!rig.player.is_over() && !rig.player.is_in_menu());
    rig.tap("Escape Down Enter");
    assert!(rig.player.is_over());

    let mut rig = Rig::new();
    rig.wait(700);
    rig.tap("Escape");
    assert!(rig.player.is_over(), "the demonstration is no game");
}

#[test]
fn the_list_of_keys_fits_small_and_large_windows_and_stops_the_game() {
    for size @ (width, height) in [(320, 240), (672, 864), (1920, 1080)] {
        let mut rig = Rig::start(&MemoryStorage::default(), |_, start| start.size = Some(size));
        rig.tap("F1");
        rig.wait(5);
        assert_eq!((rig.player.is_in_menu(), rig.frame()), (false, 0), "{size:?}");
        let pixels = rig.player.draw().pixels();
        let lit = Vec::from_iter((0..pixels.len()).filter(|&at| pixels[at] != 0));
        let (top, bottom) = (lit[0] / width, lit[lit.len() - 1] / width);
        assert!(top > 0 && bottom < height - 1 && bottom - top > height / 2, "{size:?}");
        rig.tap("5");
        assert_eq!(rig.frame(), 1);
    }
}

#[test]
fn the_full_screen_is_filled() {
    let mut rig = Rig::start(&MemoryStorage::default(), |_, start| start.size = Some((1920, 1080)));
    rig.wait(300);
    let mut first_lit_row = |key| {
        rig.tap(key);
        rig.player.draw().pixels().iter().position(|&pixel| pixel != 0).unwrap() / 1920
    };
    assert_eq!([first_lit_row("F11"), first_lit_row("F11")], [0, (1080 - 3 * 288) / 2]);
}

#[test]
fn a_page_is_offered_only_what_it_can_do() {
    let mut rig = Rig::start(&MemoryStorage::default(), |_, start| start.is_embedded = true);
    rig.tap("Escape F10");
    let mut rows = rig.player.menu_text().unwrap();
    for page in ["Games", "Controls", "Picture"] {
        rig.choose(page, "Enter");
        rows.extend(rig.player.menu_text().unwrap());
        rig.tap("Escape");
    }
    let text = rows.join("|");
    assert!(text.contains("Screenshot") && !rig.player.is_over());
    for word in ["Quit", "Full screen", "clip", "More games", "Debugger"] {
        assert!(!text.contains(word), "{text}");
    }
}

#[test]
fn the_mute_key_is_remembered() {
    let storage = MemoryStorage::default();
    Rig::start(&storage, |_, _| {}).tap("M");
    assert!(Preferences::load(&storage).unwrap().mute);
}

#[test]
fn an_older_slot_does_not_lower_the_best_score() {
    let mut rig = Rig::new();
    rig.start_game();
    rig.wait(100);
    rig.save(1);
    rig.wait_until(|rig| rig.score("high_score") >= 50);
    let best = rig.score("high_score");
    rig.load(1).unwrap();
    rig.wait(2);
    assert_eq!((rig.score("score_p1"), rig.score("high_score")), (0, best));
}
