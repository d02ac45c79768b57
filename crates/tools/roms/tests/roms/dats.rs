//! What the specification of DAT files lets them say.

use md5::Digest;
use pacboard_roms::Status;

use crate::bench::*;

/// Logiqx XML for the set, with more attributes for the game and more elements in it.
fn xml(set: &Set, attributes: &str, elements: &str) -> String {
    let rom = |Chip { name, bytes, .. }: &Chip| {
        let (size, crc) = (bytes.len(), crc32fast::hash(bytes));
        format!(r#"<rom name="{name}" size="{size}" crc="{crc:08x}"/>"#)
    };
    let roms = String::from_iter(set.chips.iter().map(rom));
    format!(r#"<datafile><game name="mine" {attributes}>{roms}{elements}</game></datafile>"#)
}

fn mine() -> Set {
    Set { name: "mine".into(), ..set("pacman") }
}

#[test]
fn a_set_is_complete_without_a_chip_that_is_optional_or_was_never_dumped() {
    let set = mine();
    for rom in [
        r#"<rom name="lost.bin" size="32" crc="00000000" status="nodump"/>"#,
        r#"<rom name="lost.bin" size="32" crc="12345678" optional="yes"/>"#,
    ] {
        let bench = Bench::with_manifest(&xml(&set, "", rom)).unwrap();
        let folder = bench.folder(&set.files());
        let report = bench.verify(&folder);
        assert!(report.complete && report.passed && report.notes.is_empty(), "{report:?}");
        assert_eq!(bench.load(&folder).unwrap().set.as_deref(), Some("mine"));
    }
}

#[test]
fn a_source_file_says_whether_the_board_is_this_one() {
    let set = mine();
    let load = |file: &str| {
        let bench =
            Bench::with_manifest(&xml(&set, &format!(r#"sourcefile="{file}""#), "")).unwrap();
        bench.load(&bench.folder(&set.files()))
    };
    for file in ["pacman.cpp", "pacman/pacman.cpp", "pre90s/d_pacman.cpp"] {
        let loaded = load(file).unwrap();
        set.assert_in(&loaded.roms);
        assert!(loaded.notes[0].contains("`plain` is a guess"));
    }
    assert_refused(load("galaxian.cpp"), &["cannot run"]);
}

#[test]
fn md5_alone_checks_a_chip() {
    let mut set = mine();
    let rom = |Chip { name, bytes, .. }: &Chip| {
        let md5 = hex::encode(md5::Md5::digest(bytes));
        format!("rom ( name {name} size {} md5 {md5} )\n", bytes.len())
    };
    let roms = String::from_iter(set.chips.iter().map(rom));
    let lost =
        "rom ( name a size 32 crc 00000000 flags nodump ) rom ( name b size 32 crc 0 nodump )";
    let bench = Bench::with_manifest(&format!("game ( name mine {roms} {lost} )")).unwrap();
    bench.assert_is(&bench.folder(&anonymous(set.files(), 1)), &set);
    set.chips[1].bytes[9] ^= 1;
    assert_eq!(faulty(&bench.verify(&bench.folder(&set.files()))), [("pacman.6f", Status::Bad)]);
}
