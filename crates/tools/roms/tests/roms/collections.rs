//! Folders of archives, most of them other games'.

use std::path::Path;

use pacboard_roms::Source;

use crate::bench::*;

/// Another game that has the same sound PROMs, as many do.
fn other_game(seed: u64) -> Vec<u8> {
    let program = (0..6).map(|index| (format!("rom{index}"), random(100 * seed + index, 4096)));
    zip(&program.chain(set("pacman").files().split_off(8)).collect())
}

#[test]
fn other_games_never_fail_a_collection() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    for count in [2, 30] {
        let mut files =
            Files::from_iter((1..count).map(|n| (format!("game{n}.zip"), other_game(n))));
        files.push(("large.zip".into(), zip(&vec![("c1.bin".into(), vec![0; 2 << 20])])));
        files.push(("large.7z".into(), include_bytes!("archives/zeros.7z").into()));
        files.push(("disk/game.chd".into(), vec![0; 2 << 20]));
        files.push(("mine.7z".into(), seven_zip(&anonymous(set.files(), 1))));
        let folder = bench.folder(&files);
        let mut reports = bench.reports(&[&folder]).unwrap();
        reports.retain(|report| !report.unrelated);
        assert!(reports.len() == 1 && reports[0].passed && reports[0].path.ends_with("mine.7z"));
        set.assert_in(&load(&folder, &bench.catalog, Some("pacman")).unwrap().roms);
    }
}

#[test]
fn a_faulty_set_in_a_collection_is_still_found() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut damaged = set.files();
    damaged[0].1[0] ^= 1;
    let mut files = Files::from_iter((1..30).map(|n| (format!("game{n}.zip"), other_game(n))));
    files.push(("board.zip".into(), zip(&damaged)));
    files.push(("pacman.zip".into(), other_game(0)));
    let mut reports = bench.reports(&[bench.folder(&files)]).unwrap();
    reports.retain(|report| !report.unrelated);
    assert!(reports.len() == 2 && reports.iter().all(|report| !report.passed));
}

#[test]
fn only_the_index_of_an_unrelated_archive_is_read() {
    let mut corrupt = other_game(1);
    corrupt[100] ^= 0xFF;
    let bench = Bench::new();
    assert_refused(bench.reports(&[bench.file("alone.zip", &corrupt)]), &["damaged"]);
    let files = Files::from_iter((0..21).map(|n| (format!("game{n}.zip"), corrupt.clone())));
    let reports = bench.reports(&[bench.folder(&files)]).unwrap();
    assert!(reports.len() == 21 && reports.iter().all(|it| it.unrelated && it.chips.is_empty()));
}

#[test]
fn another_archive_does_not_run_as_the_set_that_was_asked_for() {
    let bench = Bench::new();
    let folder = bench.folder(&vec![("eyes.zip".into(), zip(&set("pacman").files()))]);
    assert_refused(
        load(&folder, &bench.catalog, Some("pacman")),
        &["none of its archives is pacman"],
    );
}

#[test]
fn a_split_set_in_memory_finds_its_parent() {
    let (parent, clone) = (set("puckman"), set("pacman"));
    let files = [
        ("pacman.zip", zip(&clone.files_beyond(&parent))),
        ("puckman.zip", zip(&parent.files())),
        ("manifest.tsv", manifest(&[parent, clone]).into()),
    ];
    let files = files.map(|(name, bytes): (&str, _)| (Path::new("no/folder").join(name), bytes));
    for source in Source::list(&pacboard_files::Files::in_memory(files), &["no/folder"]).unwrap() {
        let reports = pacboard_roms::verify(&source, &Default::default(), None).unwrap();
        assert!(reports[0].complete);
    }
}
