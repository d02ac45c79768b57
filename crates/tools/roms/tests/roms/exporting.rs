//! An export replaces only what an earlier one wrote.

use std::fs;
use std::path::Path;

use pacboard_files::Gate;
use pacboard_machine::Roms;
use pacboard_roms::{Error, export_to};

use crate::bench::*;

fn roms(name: &str) -> Roms {
    let bench = Bench::new();
    bench.load(&bench.folder(&set(name).files())).unwrap().roms
}

fn export(name: &str, folder: &Path) -> Result<(), Error> {
    export_to(&roms(name), &[], folder, &Gate::default()).map(drop)
}

fn contents(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let files =
        entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap()));
    sorted(files.filter(|(name, _)| !name.starts_with('.')).collect())
}

fn sorted(mut files: Files) -> Files {
    files.sort();
    files
}

#[test]
fn no_chip_of_an_earlier_export_is_left() {
    let bench = Bench::new();
    let folder = bench.folder(&Vec::new());
    for name in ["mspacman", "mspacmab", "pacman", "mspacman"] {
        export(name, &folder).unwrap();
        assert!(contents(&folder) == sorted(set(name).files()), "{name}");
    }
}

#[test]
fn the_chips_of_an_unrelated_board_stay() {
    let bench = Bench::new();
    let folder = bench.folder(&Vec::new());
    let pengo = Roms::blank_for(pacboard_machine::Variant::named("pengo").unwrap());
    export_to(&pengo, &[], &folder, &Gate::default()).unwrap();
    let before = contents(&folder);
    export("pacman", &folder).unwrap();
    assert!(contents(&folder) == sorted([before, set("pacman").files()].concat()));
}

#[test]
fn a_dump_never_becomes_an_exports_own() {
    let bench = Bench::new();
    let folder = bench.folder(&set("pacman").files());
    export("pacman", &folder).unwrap();
    assert_refused(export("hangly", &folder), &["pacman.6e", "not from an export"]);
    export("mspacmab", &folder).unwrap();
    assert!(set("pacman").files().iter().all(|file| contents(&folder).contains(file)));

    export_to(&roms("hangly"), &[], &folder, &Gate::new(true)).unwrap();
    assert!(fs::read(folder.join("pacman.6e")).unwrap() == set("hangly").chips[0].bytes);
}

#[test]
fn a_chip_that_has_been_changed_since_is_kept() {
    let bench = Bench::new();
    let folder = bench.folder(&Vec::new());
    export("mspacman", &folder).unwrap();
    fs::write(folder.join("u5"), "mine").unwrap();
    export("pacman", &folder).unwrap();
    assert_eq!(fs::read(folder.join("u5")).unwrap(), b"mine");
    assert!(!folder.join("u6").exists());
}

#[test]
fn the_first_version_of_the_record_is_understood() {
    let (mut files, bench) = (set("mspacman").files(), Bench::new());
    let record = String::from_iter(files.iter().map(|(_, bytes)| sha256(bytes) + "\n"));
    files.push((".pacboard-export".into(), record.into()));
    let folder = bench.folder(&files);
    export("pacman", &folder).unwrap();
    assert!(contents(&folder) == sorted(set("pacman").files()));
}
