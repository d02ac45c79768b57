//! Chips with unknown checksums load by name, and a set that cannot run is refused.

use crate::bench::*;

/// The set's files, named by `pattern` after the last word of their usual names.
fn relabelled(set: &Set, pattern: &str) -> Files {
    let name = |old: &str| pattern.replace('*', old.rsplit('.').next().unwrap());
    set.files().into_iter().map(|(old, bytes)| (name(&old), bytes)).collect()
}

#[test]
fn every_usual_layout_loads_by_its_socket_labels() {
    let bench = Bench::new();
    for set in ["pacman", "puckman", "hangly2", "puckmanh", "mspacman", "mspacmab"].map(set) {
        for pattern in ["*", "game.*", "sub/*.BIN", "my_game-*.rom"] {
            let mut files = relabelled(&set, pattern);
            // High ROM has no labels of its own.
            if set.board == "high-rom" {
                files[..6].clone_from_slice(&set.files()[..6]);
            }
            files.iter_mut().step_by(2).for_each(|file| file.0.make_ascii_uppercase());
            let loaded = bench.load(&bench.file("game.zip", &zip(&files))).unwrap();
            set.assert_in(&loaded.roms);
            assert!(loaded.set.is_none() && !loaded.is_bare && !loaded.has_original_chooser);
            assert!(loaded.notes.last().unwrap().contains("loaded by name"));
        }
    }
}

#[test]
fn graphics_named_as_ms_pac_mans_do_not_call_for_her_board() {
    let (set, bench) = (set("pacman"), Bench::new());
    let mut files = set.files();
    (files[4].0, files[5].0) = ("5e".into(), "5f".into());
    set.assert_in(&bench.load(&bench.folder(&files)).unwrap().roms);
}

#[test]
fn an_unknown_auxiliary_board_on_a_known_program_is_not_dropped() {
    let (mut hack, bench) = (set("mspacman"), Bench::knowing(&family()));
    for (seed, chip) in (0..).zip(&mut hack.chips[4..9]) {
        chip.bytes = random(seed, chip.bytes.len());
    }
    hack.assert_in(&bench.load(&bench.folder(&relabelled(&hack, "hack.*"))).unwrap().roms);
}

#[test]
fn an_unknown_program_may_use_known_graphics_under_any_name() {
    let (mut homebrew, bench) = (set("pacman"), Bench::knowing(&family()));
    (0..4).for_each(|index| homebrew.chips[index].bytes = random(index as u64, 4096));
    let files = relabelled(&homebrew, "game.*");
    let files = [files[..4].to_vec(), anonymous(files[4..].to_vec(), 1)].concat();
    let loaded = bench.load(&bench.folder(&files)).unwrap();
    homebrew.assert_in(&loaded.roms);
    assert_eq!(loaded.set, None);
}

#[test]
fn everything_that_is_wrong_is_listed_at_once() {
    for bench in [Bench::new(), Bench::knowing(&family())] {
        let mut files = set("pacman").files();
        files.retain(|file| !["pacman.6h", "82s126.1m"].contains(&&*file.0));
        files[3].1.pop();
        let words = ["pacman.6h (4 KiB, socket 6H) is missing", "82s126.1m", "has 4095 bytes"];
        assert_refused(bench.load(&bench.folder(&files)), &words);
    }
}

#[test]
fn two_files_for_one_socket_are_not_chosen_between() {
    let bench = Bench::new();
    let mut files = relabelled(&set("pacman"), "game.*");
    files.push(("old.6f".into(), random(1, 4096)));
    assert_refused(bench.load(&bench.folder(&files)), &["game.6f", "old.6f"]);
}

#[test]
fn what_holds_no_set_is_refused() {
    let bench = Bench::new();
    assert_refused(bench.load("no/such.zip".as_ref()), &["no/such.zip", "no such file"]);
    assert_refused(bench.load(&bench.file("empty.zip", b"")), &["empty.zip is empty"]);
    assert_refused(bench.load(&bench.folder(&vec![])), &["holds no ROM chips"]);
    let folder = bench.folder(&anonymous(set("pacman").files(), 1));
    assert_refused(bench.load(&folder), &["name it after its socket"]);
    assert_refused(
        load(&folder, &bench.catalog, Some("pacmen")),
        &["no set called pacmen", "pacman,"],
    );
}

#[test]
fn a_folder_of_several_sets_needs_one_to_be_named() {
    let (sets, bench) = (["pacman", "hangly"].map(set), Bench::knowing(&family()));
    let archives =
        sets.iter().zip(["a.zip", "b.zip"]).map(|(set, name)| (name.into(), zip(&set.files())));
    let subfolders = sets.iter().flat_map(|set| {
        set.files().into_iter().map(|(name, bytes)| (format!("{}/{name}", set.name), bytes))
    });
    for folder in [archives.collect(), subfolders.collect()].map(|files| bench.folder(&files)) {
        assert_refused(bench.load(&folder), &["pacman", "hangly"]);
        for set in &sets {
            set.assert_in(&load(&folder, &bench.catalog, Some(&set.name)).unwrap().roms);
        }
    }
}

#[test]
fn export_gives_back_mames_files() {
    let bench = Bench::new();
    for set in ["pacman", "mspacman", "mspacmab"].map(set) {
        let roms = bench.load(&bench.folder(&set.files())).unwrap().roms;
        let (name, files) = pacboard_roms::export_set(&roms);
        let files: Files = files.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
        assert!(name == set.name && files == set.files());
    }
}
