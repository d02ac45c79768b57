//! Patches in a window: through rewinds, slots and restarts, and from one run to the next.

use std::path::Path;

use pacboard_launch::{Art, Options};
use pacboard_machine::Shape;
use pacboard_player::{Item, Storage};

use crate::homebrew::{Build, dropped};
use crate::rig::{MemoryStorage, Rig, stored};

const ITEM: Item = Item::Patches("maze");
/// This brings the edition of Tidepool that the fixtures' patches are for.
const OLD_STATE: &[u8] = include_bytes!("../../../../../tests/fixtures/release-1/tidepool.state");

fn listed(rig: &mut Rig) -> Vec<String> {
    rig.debug(&[]);
    let patches = rig.player.debugger().all_patches();
    Vec::from_iter(patches.iter().map(|it| format!("{:04X}{}", it.place.address, it.remarks())))
}

#[test]
fn a_patch_outlasts_a_rewind_a_slot_and_a_restart_but_does_not_go_on_a_visit() {
    let mut rig = Rig::new();
    rig.start_game();
    rig.save(1);
    rig.wait(30);
    rig.debug(&["asm 0470 nop"]);
    rig.wait(4);
    rig.key("Backspace", true);
    rig.wait(10);
    assert_ne!(rig.machine().peek(0x470), 0, "the past is as it was");
    rig.key("Backspace", false);
    assert_eq!(rig.machine().peek(0x470), 0);
    rig.load(1).unwrap();
    assert_eq!(rig.machine().peek(0x470), 0);
    rig.set_lives("5");
    assert_eq!(rig.machine().peek(0x470), 0);

    rig.player.follow_pattern().unwrap();
    assert_eq!(listed(&mut rig), ["0470 (off)"]);
    rig.player.come_back();
    assert_eq!(listed(&mut rig), ["0470"]);
}

#[test]
fn patches_are_kept_switched_off_until_they_are_removed() {
    let storage = MemoryStorage::default();
    let start = || Rig::start(&storage, |_, _| {});
    let (mut first, mut second) = (start(), start());
    first.debug(&["asm 0470 nop"]);
    second.debug(&["set [3F00] = 1"]);
    assert!(first.finish().iter().any(|note| note.contains("kept for next time, switched off")));
    second.finish();
    assert_eq!(start().finish(), [""; 0]);

    let mut rig = start();
    rig.player.open_debugger();
    assert!(rig.player.take_console_text().contains("`patches on`"));
    assert_eq!(listed(&mut rig), ["0470 (off)", "3F00 (off)"]);
    rig.debug(&["unpatch 3F00", "patches on", "assert [0470] == 0"]);
    rig.finish();

    let mut rig = start();
    assert_eq!(listed(&mut rig), ["0470 (off)"]);
    rig.debug(&["unpatch"]);
    rig.finish();
    assert_eq!(stored(&storage, ITEM), "");
}

#[test]
fn a_routine_of_an_earlier_run_is_replaced_whole_and_its_neighbour_is_spared() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.player.open_state("old", OLD_STATE).unwrap();
    rig.debug(&["asm 3000", "ld bc,$1234", "ret", "end", "asm 3004", "inc a", "ret", "end"]);
    rig.finish();
    let fixture = include_str!("../../fixtures/patches-1-routines.json");
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&stored(&storage, ITEM)), json(fixture));

    let mut rig = Rig::start(&storage, |_, _| {});
    rig.player.open_state("old", OLD_STATE).unwrap();
    rig.debug(&["patches on"]);
    let debugger = rig.player.debugger_and_host().0;
    assert!(debugger.write_routine(0x3000, "ld bc,1\nnop\nret").is_err(), "it would overlap");
    // As it is in a script, with its last line.
    debugger.write_routine(0x3000, "ret\nEnd ; of it\n\n").unwrap();
    let bytes = Vec::from_iter((0x3000..0x3006).map(|address| rig.machine().peek(address)));
    assert_eq!(bytes, [0xC9, 0xFF, 0xFF, 0xFF, 0x3C, 0xC9]);
}

#[test]
fn a_routine_of_an_earlier_run_has_its_text_and_is_not_mixed_with_a_slots() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.debug(&["asm 3000", "ld a,5", "nop", "ret", "end"]);
    rig.save(1);
    rig.debug(&["asm 3000", "ld a,$FF ; all", "ret", "end"]);
    rig.finish();

    let mut rig = Rig::start(&storage, |_, _| {});
    rig.debug(&["patches on"]);
    rig.load(1).unwrap();
    let bytes = Vec::from_iter((0x3000..0x3004).map(|address| rig.machine().peek(address)));
    assert_eq!(bytes, [0x3E, 0xFF, 0xC9, 0xFF]);
    assert_eq!(rig.player.debugger().placed_routines()[&0x3000].text, "ld a,$FF ; all\nret");
}

/// Tidepool, with the file at `path` as its tiles. Each of their bytes is `pens`.
fn with_tiles(path: &Path, pens: u8) -> Options {
    std::fs::write(path, [pens; 0x1000]).unwrap();
    let mut options = Options::default();
    options.chips.art.push((Art::Tiles, path.into()));
    options
}

fn open(storage: &MemoryStorage, options: Options) -> Rig {
    let mut rig = Rig::start(storage, |_, _| {});
    rig.player.load(options).unwrap();
    rig.debug(&[]);
    rig
}

#[test]
fn paint_stays_with_its_art() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let tiles = folder.path().join("tiles.bin");
    let mut rig = open(&storage, with_tiles(&tiles, 1));
    rig.debug(&["asm 0470 nop", "paint tile 1 0 0 3"]);
    rig.finish();

    let mut rig = open(&storage, with_tiles(&tiles, 2));
    assert_eq!(listed(&mut rig), ["0470 (off)"]);
    assert!(rig.finish().iter().any(|note| note.contains("for an earlier build")));
    assert_eq!(listed(&mut open(&storage, with_tiles(&tiles, 1))), ["0470 (off)", "001F (off)"]);
}

#[test]
fn the_latest_code_and_its_label_follow_art_that_is_edited_back_and_forth() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let (random, tiles) = (&mut fastrand::Rng::with_seed(4), folder.path().join("tiles.bin"));
    let mut rig = open(&storage, with_tiles(&tiles, 0));
    let mut code = Vec::new();
    for round in 0..60 {
        let options = with_tiles(&tiles, random.u8(..4));
        if random.bool() {
            // A restart reads the files again, as `--watch` does.
            rig.set_lives("3");
        } else {
            rig.finish();
            rig = open(&storage, options);
        }
        rig.debug(&["patches on"]);
        let patches = rig.player.debugger().all_patches().into_iter().map(|patch| patch.bytes);
        assert_eq!(Vec::from_iter(patches.flatten()), code, "round {round}");
        assert!(code.is_empty() || rig.session().symbols().value("mine") == Some(0x3000));

        match random.u8(..4) {
            0 => {
                rig.debug(&["unpatch"]);
                code.clear();
            }
            1 => {}
            _ => {
                code = vec![round; random.usize(1..8)];
                let routine = format!("mine: defs {},{round}", code.len());
                rig.debug(&["asm 3000", &routine, "end"]);
            }
        }
        rig.debug(&[random.choice(["patches on", "patches off"]).unwrap()]);
    }
}

#[test]
fn patches_that_were_made_with_other_art_files_are_neither_replaced_nor_mixed() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let [red, blue] = ["red.bin", "blue.bin"].map(|name| folder.path().join(name));
    let mut rig = open(&storage, with_tiles(&red, 1));
    rig.debug(&["set word[3000] = $0101"]);
    rig.finish();
    let mut rig = open(&storage, with_tiles(&blue, 2));
    rig.debug(&["unpatch", "set word[3001] = $0202"]);
    // Now it is the same program as the red one.
    with_tiles(&blue, 1);
    rig.set_lives("3");
    rig.finish();

    for (options, expected) in [((&red, 1), [1, 1, 0xFF]), ((&blue, 2), [0xFF, 2, 2])] {
        let mut rig = open(&storage, with_tiles(options.0, options.1));
        rig.debug(&["patches on"]);
        assert_eq!([0x3000, 0x3001, 0x3002].map(|address| rig.machine().peek(address)), expected);
    }
}

#[test]
fn an_editor_does_not_write_over_a_patch_that_was_kept() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.debug(&["set [3F00] = 1"]);
    rig.finish();
    let kept = stored(&storage, ITEM);

    let mut rig = Rig::start(&storage, |_, start| start.is_in_editor = true);
    assert!(rig.player.debugger_and_host().0.write_bytes(0x3F00, &[2]).is_err());
    rig.finish();
    assert_eq!(stored(&storage, ITEM), kept);
}

#[test]
fn each_build_has_its_own_patches() {
    let mut rig = Rig::new();
    let load = |rig: &mut Rig, build| rig.player.load(dropped("", Build(build).files())).unwrap();
    load(&mut rig, 1);
    rig.debug(&["set [100] = 7"]);
    load(&mut rig, 2);
    assert_eq!(listed(&mut rig), [""; 0]);
    load(&mut rig, 1);
    assert_eq!(listed(&mut rig), ["0100 (off)"]);
}

#[test]
fn the_first_version_opens_and_a_damaged_file_is_set_aside() {
    let text = include_str!("../../fixtures/patches-1.json");
    for (text, expected) in [(text.into(), &["0470 (off)"][..]), (text.replace("0470", "zz"), &[])]
    {
        let storage = MemoryStorage::default();
        storage.write(ITEM, format!("\u{FEFF}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap();
        let mut rig = Rig::start(&storage, |_, _| {});
        rig.player.open_state("old", OLD_STATE).unwrap();
        assert_eq!(listed(&mut rig), expected);
        assert_eq!(rig.finish().iter().any(|note| note.contains("set aside")), expected.is_empty());
    }
}

#[test]
fn paint_that_the_first_version_kept_comes_back() {
    let storage = MemoryStorage::default();
    let text = include_str!("../../fixtures/patches-1-painted.json");
    storage.write(ITEM, text.as_bytes()).unwrap();
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.player.open_state("old", OLD_STATE).unwrap();
    assert_eq!(listed(&mut rig), ["0410 (off)", "0145 (off)"]);
    rig.debug(&["patches on"]);
    let video = rig.machine().video();
    let bytes = [video.shape_byte(Shape::Tile, 0x410), video.shape_byte(Shape::Sprite, 0x145)];
    assert_eq!(bytes, [Some(0x5A), Some(0xA5)]);

    // What is written now has the same form.
    rig.debug(&["unpatch sprite 5"]);
    rig.finish();
    let lines = Vec::from_iter(text.lines().filter(|line| !line.contains("sprites")));
    assert_eq!(stored(&storage, ITEM), lines.join("\n"));
}
