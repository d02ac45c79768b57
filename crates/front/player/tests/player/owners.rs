//! Each program keeps its own things, wherever it is found, and a new build copies some of them.

use std::fs;

use pacboard_launch::Options;
use pacboard_player::{Item, Storage};

use crate::homebrew::{Build, chips_of, dropped, on_disk, repainted};
use crate::rig::{MemoryStorage, Rig, stored};

fn open(storage: &MemoryStorage, wanted: Options) -> Rig {
    Rig::start(storage, |options, _| *options = wanted)
}

/// Saves slot 1, and sets a label, a point and five lives. Returns the state.
fn work_on(rig: &mut Rig) -> Vec<u8> {
    rig.set_lives("5");
    rig.wait(5);
    rig.debug(&["label 4C10 mine", "break 0003 if 0"]);
    rig.save(1)
}

fn has_the_work(rig: &mut Rig) -> [bool; 3] {
    let kept = rig.kept();
    [kept.notes == ["label $4C10 mine"], kept.commands.len() == 1, rig.lives() == "5"]
}

/// A program of a hundred instructions that are its own.
fn stranger(seed: u64) -> [(&'static str, Vec<u8>); 1] {
    let mut random = fastrand::Rng::with_seed(seed);
    let loads = (0..100).flat_map(|_| [0x3E, random.u8(..)]);
    [("main.bin", [0x32, 0xC0, 0x50, 0x18, 0xFB].into_iter().chain(loads).collect())]
}

#[test]
fn programs_that_are_dropped_alike_stay_apart() {
    let chips = |number| dropped("", chips_of(dropped("", Build(number).files())));
    let pairs = [[chips(1), chips(2)], [1, 2].map(|seed| dropped("", stranger(seed)))];
    for ([first, second], reloads) in pairs.iter().flat_map(|pair| [(pair, true), (pair, false)]) {
        let storage = MemoryStorage::default();
        let mut rig = open(&storage, first.clone());
        let state = work_on(&mut rig);
        if reloads {
            rig.finish();
            rig = Rig::start(&storage, |_, _| {});
        }
        rig.player.load(second.clone()).unwrap();
        assert_eq!((has_the_work(&mut rig), rig.load(1)), ([false; 3], None));
        assert!(rig.player.open_state("first", &state).is_err());
        rig.save(1);

        rig.player.load(first.clone()).unwrap();
        assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], Some(state)));
    }
}

#[test]
fn the_same_bytes_are_one_program_however_they_come() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let mut rig = open(&storage, on_disk(&Build(1).write(&folder.path().join("a"))));
    let state = work_on(&mut rig);
    fs::rename(folder.path().join("a"), folder.path().join("b")).unwrap();
    for options in [
        on_disk(&folder.path().join("b/main.bin")),
        dropped("", Build(1).files()),
        dropped("game/", Build(1).files()),
        dropped("", chips_of(dropped("", Build(1).files()))),
    ] {
        rig.player.load(options).unwrap();
        assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], Some(state.clone())));
    }
}

#[test]
fn tidepool_with_a_changed_sprite_copies_its_work_and_leaves_its_slots() {
    let mut rig = Rig::new();
    let state = work_on(&mut rig);
    rig.player.load(dropped("", repainted())).unwrap();
    assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], None));
    rig.save(1);
    rig.debug(&["label 4C10"]);

    rig.player.load(dropped("", chips_of(Options::default()))).unwrap();
    assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], Some(state)));
}

#[test]
fn a_rebuild_copies_the_work_and_says_why_it_has_no_slots() {
    let folder = tempfile::tempdir().unwrap();
    let ways: [&dyn Fn(Build) -> Options; 2] =
        [&|build| on_disk(&build.write(folder.path())), &|build| dropped("", build.files())];
    for way in ways {
        let storage = MemoryStorage::default();
        let mut rig = open(&storage, way(Build(1)));
        let state = work_on(&mut rig);
        let mut counts = Vec::new();
        for number in 2..6 {
            rig.player.load(way(Build(number))).unwrap();
            assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], None));
            assert_eq!(
                rig.player.status().unwrap(),
                "Slot 1 is empty: each build has its own slots"
            );
            counts.push(storage.names().len());
        }
        assert_eq!(counts, [counts[0]; 4], "builds pile up in {:?}", storage.names());

        rig.player.load(way(Build(1))).unwrap();
        assert_eq!((has_the_work(&mut rig), rig.load(1)), ([true; 3], Some(state)));
    }
}

#[test]
fn a_note_follows_its_symbol_or_its_bytes_or_else_waits_for_them() {
    for is_watching in [false, true] {
        let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
        let mut options = on_disk(&Build(0).write(folder.path()));
        options.watch = is_watching;
        let mut rig = open(&storage, options.clone());
        let notes = ["comment add_points on", "label own_score+1 after", "comment 4C00 ram"];
        rig.debug(&[&notes[..], &["data own_score..own_score+2"]].concat());
        let mut rebuild = |build: Build, has_symbols: bool| {
            build.write(folder.path());
            if !has_symbols {
                fs::write(folder.path().join("main.sym"), "attract EQU 00000H\n").unwrap();
            }
            if is_watching {
                rig.wait(40)
            } else {
                rig.player.load(options.clone()).unwrap()
            }
            rig.wait(1);
            let told = std::mem::take(&mut rig.player.frontend().notes);
            (rig.kept().notes, told.into_iter().find(|note| note.contains("set aside")))
        };
        let at = |start: u16| {
            let (label, range) = (start + 5, start + 4);
            vec![
                format!("label ${label:04X} after"),
                format!("comment ${start:04X} on"),
                "comment $4C00 ram".into(),
                format!("data ${range:04X}..${:04X} bytes", range + 2),
            ]
        };
        assert_eq!(rebuild(Build(4), true), (at(9), None));
        let (left, told) = rebuild(Build(20), false);
        assert_eq!(left, ["comment $4C00 ram"]);
        assert!(told.unwrap().starts_with("3 notes are set aside"));
        assert_eq!(rebuild(Build(30), true), (at(35), None));
    }
}

#[test]
fn an_export_has_the_work_of_the_program_that_was_patched() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let mut rig = Rig::start(&storage, |_, _| {});
    rig.set_lives("5");
    let export = format!("export \"{}\"", folder.path().display());
    rig.debug(&["label 0BE5 mine", "asm 0BE5 nop", &export]);
    rig.finish();
    let mut rig = open(&storage, on_disk(folder.path()));
    assert_eq!((rig.kept().notes, rig.lives()), (vec!["label $0BE5 mine".into()], "5"));
}

#[test]
fn a_window_on_a_copy_that_another_has_dropped_loses_nothing() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let build = |number| open(&storage, on_disk(&Build(number).write(folder.path())));
    let mut rig = build(1);
    rig.debug(&["label 4C10 one"]);
    rig.finish();
    let mut early = build(2);
    early.kept();
    build(3).finish();
    early.debug(&["label 4C20 two"]);
    early.finish();
    assert_eq!(build(2).kept().notes, ["label $4C10 one", "label $4C20 two"]);
}

#[test]
fn what_0_2_0_kept_under_a_shared_name_goes_to_each_owner() {
    let theirs = open(&MemoryStorage::default(), dropped("", repainted())).save(2);
    let storage = MemoryStorage::default();
    storage.write(Item::Slot("maze", 2), &theirs).unwrap();
    let score = include_bytes!("../../fixtures/high-score-1.json");
    storage.write(Item::HighScore("maze"), score).unwrap();

    let mut rig = Rig::start(&storage, |_, _| {});
    assert_eq!(rig.load(2), None);
    rig.save(2);
    assert_eq!(rig.kept_score(), 1230);
    rig.player.load(dropped("", repainted())).unwrap();
    assert_eq!((rig.load(2), rig.kept_score()), (Some(theirs), 1230));
}

#[test]
fn the_first_versions_of_an_origin_a_place_and_an_anchor_open() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let options = on_disk(&Build(4).write(folder.path()));
    let place = open(&MemoryStorage::default(), options.clone()).player.launch().identity().place;
    let (old, place) = ("0123456789abcdef", place.unwrap());
    let origin = include_str!("../../fixtures/origin-1.json").replace("fedcba9876543210", &place);
    for (item, text) in [
        (Item::Place(&place), include_str!("../../fixtures/place-1.json")),
        (Item::Origin(old), &origin),
        (Item::Notebook(old), include_str!("../../fixtures/notebook-1-anchored.json")),
    ] {
        storage.write(item, text.as_bytes()).unwrap();
    }
    let notes = open(&storage, options).kept().notes;
    assert_eq!(notes, ["comment $0009 follows", "comment $000E comes back"]);
    assert_eq!(stored(&storage, Item::Notebook(old)), "", "it was only a copy");
}

#[test]
fn a_full_storage_is_never_said_to_have_saved_and_gets_the_work_later() {
    let storage = MemoryStorage::default();
    let mut rig = Rig::start(&storage, |_, _| {});
    storage.is_full.set(true);
    for _ in 0..2 {
        rig.tap("F6");
        assert_eq!(rig.player.status().unwrap(), "Slot 1 was not kept: it is full");
    }
    rig.debug(&["label 4C10 mine"]);
    rig.wait(200);
    assert_eq!(rig.player.frontend().notes.len(), 3, "a failure that lasts is told once");
    storage.is_full.set(false);
    rig.finish();
    assert!(stored(&storage, Item::Notebook("maze")).contains("mine"));
}

#[test]
fn undoing_an_edit_keeps_the_work_that_was_done_since() {
    let (storage, folder) = (MemoryStorage::default(), tempfile::tempdir().unwrap());
    let mut seen = Vec::new();
    for (build, note) in [(1, "4C01 a"), (2, "4C02 b"), (1, "4C03 c"), (2, "4C04 d"), (3, "4C05 e")]
    {
        let mut rig = open(&storage, on_disk(&Build(build).write(folder.path())));
        rig.debug(&[&format!("label {note}_name")]);
        seen.push(format!("label ${note}_name"));
        assert_eq!(rig.kept().notes, seen);
        rig.finish();
    }
}

#[test]
fn so_does_dropping_an_earlier_build_or_a_later_patch() {
    let builds = [1, 2, 1].map(|build| dropped("", Build(build).files()));
    let hacks = [1, 2, 1].map(|data| {
        let mut patch = pacboard_launch::LooseFiles::default();
        patch.add("pacman.6j.ips", [b"PATCH\0\0\0\0\x01", &[data][..], b"EOF"].concat());
        patch.as_patch_for(&Options::default())
    });
    for versions in [builds, hacks] {
        let (mut rig, mut seen) = (Rig::new(), Vec::new());
        for (options, note) in versions.into_iter().zip(["4C01 a", "4C02 b", "4C03 c"]) {
            rig.player.load(options).unwrap();
            rig.debug(&[&format!("label {note}_name")]);
            seen.push(format!("label ${note}_name"));
            assert_eq!(rig.kept().notes, seen);
        }
    }
}

#[test]
fn a_note_stays_on_a_call_whose_target_has_moved() {
    let storage = MemoryStorage::default();
    let folder = tempfile::tempdir().unwrap();
    let build = |target: u8| {
        // ld ($50C0),a / call TARGET / jr 0
        let mut code = vec![0x32, 0xC0, 0x50, 0xCD, target, 0x00, 0x18, 0xF8];
        code.resize(0x40, 0xC9);
        let symbols = format!("start EQU 00000H\ndraw EQU 0{target:04X}H\n");
        fs::write(folder.path().join("main.sym"), symbols).unwrap();
        fs::write(folder.path().join("main.bin"), code).unwrap();
        open(&storage, on_disk(&folder.path().join("main.bin")))
    };
    let mut rig = build(0x10);
    rig.debug(&["comment start+3 here"]);
    rig.finish();
    assert_eq!(build(0x20).kept().notes, ["comment $0003 here"]);
}
