//! Good chips are found by content, however they are laid out.

use pacboard_roms::Status;

use crate::bench::*;

/// Lays Midway's chips out anew, anonymously, and checks what the report says was done to each.
fn assert_found(treatment: &str, change: impl Fn(&Chip) -> Option<Vec<u8>>) {
    let set = set("pacman");
    let bench = Bench::knowing(&family());
    let file = |chip: &Chip| (chip.name.clone(), change(chip).unwrap_or(chip.bytes.clone()));
    let folder = bench.folder(&anonymous(set.chips.iter().map(file).collect(), 1));
    let report = bench.assert_is(&folder, &set);
    for (chip, found) in set.chips.iter().zip(&report.chips) {
        assert_eq!(hex::encode(found.hashes.unwrap().sha256), sha256(&chip.bytes));
        let said = found.treatment.as_deref().unwrap_or_default();
        assert_eq!(said.contains(treatment), change(chip).is_some(), "{}: {said}", chip.name);
    }
}

fn halves(set: &Set) -> Files {
    let cut = |(name, bytes): (String, Vec<u8>)| {
        let parts = bytes.chunks(0x800).enumerate();
        Vec::from_iter(parts.map(|(index, part)| (format!("{name}-{index}"), part.to_vec())))
    };
    set.files().into_iter().flat_map(cut).collect()
}

#[test]
fn names_letter_case_subfolders_and_strays_do_not_matter() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let names =
        ["A/b/ONE", "PACMAN.6F", "pacman.6h", "x.c", "é è.BIN", "a/a/a/a", "7", "8", "9", "0"];
    let mut files: Files =
        names.map(String::from).into_iter().zip(set.files().into_iter().map(|f| f.1)).collect();
    for stray in ["__MACOSX/._pacman.6e", ".DS_Store", "README", "board.jpg", "pacman.6e.txt"] {
        files.push((stray.into(), random(1, 4000)));
    }
    let archives = [("a.zip", zip(&files)), ("a.7z", seven_zip(&files)), ("unnamed", zip(&files))];
    let archives = archives.map(|(name, bytes)| bench.file(name, &bytes));
    for path in archives.into_iter().chain([bench.folder(&files)]) {
        assert_eq!(bench.assert_is(&path, &set).notes, [""; 0]);
    }
}

#[test]
fn a_chip_may_be_read_several_times_over() {
    assert_found("read 2 times", |chip| Some(chip.bytes.repeat(2)));
    assert_found("read 16 times", |chip| Some(chip.bytes.repeat(16)));
}

#[test]
fn a_chip_may_be_padded() {
    for (before, after) in [(0, 4096), (4096, 0), (0, 7), (100, 0), (0x6000, 0x1000), (0x1F000, 0)]
    {
        assert_found("padding", |chip| {
            Some([vec![0xFF; before], chip.bytes.clone(), vec![0xFF; after]].concat())
        });
    }
}

#[test]
fn a_proms_high_nibble_may_be_junk() {
    for junk in [vec![0xFF; 256], random(2, 256)] {
        assert_found("high 4 bits", |chip| {
            let bytes = chip.bytes.iter().zip(&junk).map(|(byte, junk)| byte | junk & 0xF0);
            (chip.bytes.len() == 256).then(|| bytes.collect())
        });
    }
}

#[test]
fn a_chip_may_be_intel_hex_at_any_address() {
    assert_found("Intel HEX", |chip| Some(intel_hex(0, &chip.bytes)));
    assert_found("Intel HEX", |chip| Some(intel_hex(chip.offset, &chip.bytes)));
}

#[test]
fn halves_make_a_chip() {
    let set = set("pacman");
    let by_sha256 = Bench::with_manifest(&set.sha256sums()).unwrap();
    for seed in 0..4 {
        let bench = Bench::knowing(std::slice::from_ref(&set));
        let report = bench.assert_is(&bench.folder(&anonymous(halves(&set), seed)), &set);
        assert!(report.chips[0].treatment.as_ref().unwrap().starts_with("joined with read"));
        assert!(by_sha256.verify(&by_sha256.folder(&anonymous(halves(&set), seed))).complete);
    }
}

#[test]
fn a_file_may_hold_two_half_size_chips() {
    let (set, bench) = (set("puckman"), Bench::knowing(&family()));
    let files = set.files();
    let pairs =
        files[..12].chunks(2).map(|pair| (String::new(), [&*pair[0].1, &pair[1].1].concat()));
    let folder = bench.folder(&anonymous(pairs.chain(files[12..].to_vec()).collect(), 3));
    let report = bench.assert_is(&folder, &set);
    assert_eq!(report.chips[1].treatment.as_deref(), Some("taken from offset $0800"));
}

#[test]
fn chips_may_be_joined_in_any_order() {
    let bench = Bench::knowing(&family());
    for (seed, name) in (0..).zip(["pacman", "puckman", "mspacman", "mspacmab"]) {
        let set = set(name);
        let joined: Vec<u8> =
            anonymous(set.files(), seed).into_iter().flat_map(|file| file.1).collect();
        bench.assert_is(&bench.file("all.bin", &joined), &set);
        let by_sha256 = Bench::with_manifest(&set.sha256sums()).unwrap();
        assert!(
            name == "mspacmab" || by_sha256.verify(&by_sha256.file("all.bin", &joined)).complete
        );
    }
}

#[test]
fn a_split_set_borrows_from_the_parent_beside_it() {
    let (parent, clone, bench) = (set("puckman"), set("pacman"), Bench::knowing(&family()));
    let own = clone.files_beyond(&parent);
    let path = bench.file("pacman.zip", &zip(&own));
    assert_eq!(faulty(&bench.verify(&path)).len(), 4);
    assert!(bench.load(&path).unwrap().notes[0].contains("has no 7F, 4A, 1M"));

    bench.file("puckman.7z", &seven_zip(&parent.files()));
    let report = bench.assert_is(&path, &clone);
    assert!(chip(&report, "82s123.7f").source.as_ref().unwrap().ends_with("puckman.7z/pm1-1.7f"));

    // The parent's good copy must not hide the clone's own bad one.
    let damaged = [own, vec![("82s123.7f".into(), random(1, 32))]].concat();
    let report = bench.verify(&bench.file("pacman.zip", &zip(&damaged)));
    assert_eq!(faulty(&report), [("82s123.7f", Status::Bad)]);
}

#[test]
fn a_split_set_whose_only_chip_is_damaged_still_finds_its_parent() {
    let (parent, clone, bench) = (set("mspacman"), set("mspacmat"), Bench::knowing(&family()));
    let mut own = clone.files_beyond(&parent);
    own[0].1[9] ^= 1;
    bench.file("mspacman.zip", &zip(&parent.files()));
    let report = bench.verify(&bench.file("mspacmat.zip", &zip(&own)));
    assert_eq!(faulty(&report), [("u6pacatk", Status::Bad)]);
}

#[test]
fn single_chips_are_checked_alone_or_together() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let paths =
        Vec::from_iter(anonymous(set.files(), 5).iter().map(|file| bench.file(&file.0, &file.1)));
    for path in &paths {
        let report = bench.verify(path);
        assert!(report.passed && !report.complete && report.chips.len() == 1);
    }
    let together = bench.reports(&paths).unwrap();
    assert!(together.len() == 1 && together[0].complete);
    assert!(!bench.reports(&paths[..5]).unwrap()[0].passed);
}

#[test]
fn the_timing_prom_is_optional() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let folder = bench.folder(&set.files()[..9].to_vec());
    let report = bench.verify(&folder);
    assert!(report.passed && report.notes[0].contains("3M"));
    assert_eq!(faulty(&report), [("82s126.3m", Status::Missing)]);
    assert_eq!(bench.load(&folder).unwrap().roms.timing, None);
}

#[test]
fn files_that_are_not_recognised_are_listed_with_their_checksums() {
    let bench = Bench::new();
    let report = bench.verify(&bench.folder(&vec![("digits".into(), b"123456789".to_vec())]));
    assert!(report.set.is_none() && !report.passed);
    // The published check values.
    let hashes = report.chips[0].hashes.unwrap();
    assert_eq!((hashes.crc32, hashes.sum), (0xCBF4_3926, 9 * 0x35));
    assert_eq!(hex::encode(hashes.sha1), "f7c3bc1d808e04732adf679965ccc34ca7ae3441");
}
