//! The user's own sets.

use std::path::Path;

use pacboard_roms::{Fault, Source, Status};

use crate::bench::*;

fn named(name: &str, like: &str) -> Set {
    Set { name: name.into(), ..set(like) }
}

fn record(bench: &Bench, path: &Path, name: Option<&str>) -> String {
    pacboard_roms::Record::new(&Source::list(&DISK, &[path]).unwrap()[0], &bench.catalog, name)
        .unwrap()
        .text()
        .unwrap()
}

#[test]
fn a_manifest_beside_the_chips_is_read_unasked() {
    let (set, bench) = (named("mine", "pacman"), Bench::new());
    let text = manifest(std::slice::from_ref(&set));
    let chips = anonymous(set.files(), 1);
    let files = [chips.clone(), vec![("manifest.tsv".into(), text.into())]].concat();
    let folder = bench.folder(&files);
    bench.assert_is(&folder, &set);
    bench.assert_is(&bench.file("inside.zip", &zip(&files)), &set);
    assert!(bench.verify(&folder.join("read0.bin")).passed);
    assert_eq!(bench.verify(&bench.folder(&chips)).set, None);
}

#[test]
fn sha256sum_lists_are_read() {
    for set in ["pacman", "puckman", "mspacman"].map(|like| named("mine", like)) {
        let line = |form: &str, chip: &Chip| {
            form.replace('#', &sha256(&chip.bytes)).replace('@', &chip.name)
        };
        for form in ["#  @\n", "# *./dump/@\r\n", "SHA256 (@) = #\n"] {
            let list: String = set.chips.iter().map(|chip| line(form, chip)).collect();
            let bench = Bench::with_manifest(&list).unwrap();
            bench.assert_is(&bench.folder(&anonymous(set.files(), 2)), &set);

            let mut files = set.files();
            files[1].1.iter_mut().for_each(|byte| *byte |= 1);
            let report = bench.verify(&bench.folder(&files));
            assert_eq!(report.chips[1].diagnosis.as_ref().unwrap().fault, Fault::StuckDataBit(0));
        }
    }
}

#[test]
fn a_written_manifest_recognises_its_set_under_other_names() {
    for set in ["pacman", "puckman", "mspacman", "mspacmab"].map(|like| named("mine", like)) {
        let bench = Bench::new();
        let text = record(&bench, &bench.folder(&set.files()), Some("mine"));
        assert!(set.chips.iter().all(|chip| text.contains(&sha256(&chip.bytes))));

        let bench = Bench::with_manifest(&text).unwrap();
        let folder = bench.folder(&anonymous(set.files(), 3));
        bench.assert_is(&folder, &set);
        assert_eq!(record(&bench, &folder, None), text);
    }
}

#[test]
fn files_with_no_socket_are_recorded_too() {
    let mut files = anonymous(set("pacman").files(), 4);
    let bench = Bench::new();
    let bench = Bench::with_manifest(&record(&bench, &bench.folder(&files), None)).unwrap();
    let report = bench.verify(&bench.folder(&files));
    assert!(report.passed && report.set.as_deref() == Some("dump"));
    files[3].1[0] ^= 1;
    assert_eq!(faulty(&bench.verify(&bench.folder(&files))), [("read3.bin", Status::Bad)]);
}

#[test]
fn a_set_may_reuse_a_built_in_name() {
    let set = set("pacman");
    let bench = Bench::knowing(std::slice::from_ref(&set));
    let folder = bench.folder(&anonymous(set.files(), 5));
    bench.assert_is(&folder, &set);
    let loaded = load(&folder, &bench.catalog, Some("PACMAN")).unwrap();
    assert!(loaded.has_original_chooser && loaded.notes.is_empty());
}

#[test]
fn every_known_checksum_must_agree() {
    let set = named("mine", "pacman");
    let text = manifest(std::slice::from_ref(&set)).replacen('\n', "\tsha256\n", 1);
    let row = text.lines().nth(2).unwrap();
    let wrong_sha1 = format!("{}{}", &row[..row.len() - 40], "a".repeat(40));
    for wrong in [wrong_sha1, format!("{row}\t{}", sha256(b"other"))] {
        let bench = Bench::with_manifest(&text.replace(row, &wrong)).unwrap();
        let report = bench.verify(&bench.folder(&set.files()));
        assert_eq!(faulty(&report), [("pacman.6f", Status::Bad)]);
    }
}

#[test]
fn chips_that_are_alike_each_need_a_file() {
    let mut set = named("mine", "pacman");
    set.chips[1..4].iter_mut().for_each(|chip| chip.bytes.fill(0xFF));
    let bench = Bench::knowing(std::slice::from_ref(&set));
    bench.assert_is(&bench.folder(&anonymous(set.files(), 6)), &set);

    let mut files = set.files();
    files[0].1.fill(0xFF);
    files[2].1[1] = 0;
    files.remove(1);
    let report = bench.verify(&bench.folder(&files));
    assert_eq!(faulty(&report).len(), 3);
    assert_eq!(report.chips[0].diagnosis.as_ref().unwrap().fault, Fault::Blank);
    assert_eq!(report.chips[1].status, Status::Missing);
    assert_eq!(report.chips[2].diagnosis.as_ref().unwrap().fault, Fault::ChangedByte(1));
}

#[test]
fn chips_that_a_manifest_leaves_out_still_load() {
    let set = named("mine", "pacman");
    for left_out in [0..1, 1..2, 5..6, 7..8, 4..10] {
        let mut listed = set.clone();
        listed.chips.drain(left_out);
        let bench = Bench::knowing(&[listed]);
        let folder = bench.folder(&set.files());
        set.assert_in(&bench.load(&folder).unwrap().roms);
        assert!(bench.verify(&folder).notes[0].contains("every socket"));
    }
}

#[test]
fn offsets_may_be_decimal() {
    let set = named("mine", "puckman");
    let mut text = manifest(std::slice::from_ref(&set));
    for Chip { offset, .. } in &set.chips {
        text = text.replace(&format!("\t{offset:#06x}\t"), &format!("\t{offset}\t"));
    }
    let bench = Bench::with_manifest(&text).unwrap();
    bench.assert_is(&bench.folder(&set.files()), &set);
}

#[test]
fn a_chip_with_no_place_on_the_board_is_refused() {
    let set = Set { board: "plain".into(), ..named("mine", "mspacmab") };
    let bench = Bench::knowing(std::slice::from_ref(&set));
    assert_refused(bench.load(&bench.folder(&set.files())), &["no socket for boot5"]);
}
