//! Bare programs, partial folders and replaced chips.

use std::path::Path;

use pacboard_builtin::artwork;
use pacboard_machine::Roms;
use pacboard_roms::{Error, Loaded, load_homebrew, replace_chip};

use crate::bench::*;

fn run(bench: &Bench, path: &Path, origin: Option<u16>) -> Result<Loaded, Error> {
    load_homebrew(path, &bench.catalog, None, &artwork(), origin)
}

fn with_code(parts: &[(usize, &[u8])]) -> Roms {
    let mut roms = artwork();
    for (address, code) in parts {
        roms.program[*address..][..code.len()].copy_from_slice(code);
    }
    roms
}

/// Those of Midway's chips whose names end in one of `labels`.
fn some_chips(labels: &str) -> Files {
    let mut files = set("pacman").files();
    files.retain(|file| labels.split(' ').any(|label| file.0.ends_with(label)));
    files
}

#[test]
fn a_binary_is_laid_over_the_stand_ins() {
    let bench = Bench::new();
    for (name, size, origin) in
        [("a.bin", 1, 0), ("a.6e", 4096, 0), ("a", 0x4000, 0), ("a.rom", 16, 0x3FF0)]
    {
        let code = random(1, size);
        let loaded = run(&bench, &bench.file(name, &code), (origin > 0).then_some(origin)).unwrap();
        assert!(loaded.roms == with_code(&[(origin.into(), &code)]), "{name}");
        assert!(loaded.is_bare && loaded.notes.is_empty() && loaded.set.is_none());
    }
}

#[test]
fn intel_hex_goes_to_its_own_addresses() {
    let (bench, code) = (Bench::new(), random(2, 40));
    let text = hex_records(0x3FD8, &code) + &hex_records(0x1066, &code) + HEX_END;
    for name in ["a.hex", "a.IHX", "a.bin"] {
        let loaded = run(&bench, &bench.file(name, text.as_bytes()), None).unwrap();
        assert!(loaded.is_bare && loaded.roms == with_code(&[(0x1066, &code), (0x3FD8, &code)]));
    }
}

#[test]
fn what_is_no_program_is_refused() {
    let bench = Bench::new();
    let in_ram = hex_records(0, &[1; 32]) + &hex_records(0x4C00, &[1]) + HEX_END;
    let source = b"  org 0\nloop: jr loop\n".to_vec();
    for (name, bytes, origin, words) in [
        ("a.bin", vec![], None, "a.bin is empty"),
        ("a.bin", vec![0; 0x4001], None, "may have 16 KiB"),
        ("a.bin", vec![0; 17], Some(0x3FF0), "lower --origin"),
        ("a.bin", vec![0], Some(0xFFFF), "lower --origin"),
        ("a.hex", intel_hex(0, &[1]), Some(0), "Leave out --origin"),
        ("a.hex", in_ram.into(), None, "a.hex, line 3: $4C00 is outside"),
        ("a.ihx", b"\nhello\n".into(), None, "a.ihx, line 2: the record does not start"),
        ("a.hex", random(1, 500), None, "a.hex, line 1"),
        ("a.asm", source.clone(), None, "Assemble it"),
        ("a.z80", source, None, "Assemble it"),
        ("a.txt", b"hi".into(), None, "not a Z80 program"),
        ("a.COM", vec![0xC9], None, "pacboard test"),
        ("a.zip", zip(&set("pacman").files()), Some(0), "--origin is for a bare binary"),
    ] {
        assert_refused(run(&bench, &bench.file(name, &bytes), origin), &[words]);
    }
}

#[test]
fn a_joined_known_set_is_not_bare_but_its_program_alone_is() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let joined: Vec<u8> = set.files().into_iter().flat_map(|file| file.1).collect();
    let loaded = run(&bench, &bench.file("all.bin", &joined), None).unwrap();
    set.assert_in(&loaded.roms);
    assert!(!loaded.is_bare);

    let loaded = run(&bench, &bench.file("all.bin", &joined[..0x4000]), None).unwrap();
    assert!(loaded.is_bare && loaded.has_original_chooser);
    assert_refused(run(&bench, &bench.file("all.bin", &joined[..0x6000]), None), &["82s123.7f"]);
}

#[test]
fn a_folder_gets_the_chips_that_it_lacks() {
    let (bench, files) = (Bench::new(), some_chips("6e 6f 5f"));
    let loaded = run(&bench, &bench.folder(&files), None).unwrap();
    let mut expected = with_code(&[(0, &files[0].1), (0x1000, &files[1].1)]);
    expected.video.sprites.copy_from_slice(&files[2].1);
    assert!(loaded.roms == expected && !loaded.is_bare);
    assert!(loaded.notes.len() == 1 && loaded.notes[0].contains("6H, 6J, 5E, 7F, 4A, 1M"));
}

#[test]
fn an_incomplete_dump_gets_no_stand_ins() {
    let (bench, knowing) = (Bench::new(), Bench::knowing(&family()));
    let refuses = |bench: &Bench, files: &Files, words: &[&str]| {
        assert_refused(run(bench, &bench.folder(files), None), words);
    };
    refuses(&bench, &some_chips("6f 5e"), &["pacman.6e", "pacman.5f"]);
    refuses(&bench, &some_chips("5e 5f"), &["pacman.6e"]);
    refuses(&bench, &some_chips("6e 6h"), &["pacman.6f"]);
    refuses(&bench, &some_chips("6e 6f 6h 5e 5f 7f 4a 1m"), &["pacman.6j"]);
    refuses(&bench, &vec![("a.6e".into(), vec![1; 100])], &["wrong size"]);
    refuses(&bench, &set("mspacman").files()[..6].to_vec(), &["u7"]);
    refuses(
        &bench,
        &[some_chips("6e"), vec![("5e.hex".into(), b":0100000011EF".into())]].concat(),
        &["5e.hex, line 1"],
    );
    refuses(&knowing, &some_chips("6e 6f 6h 6j"), &["pacman.5e", "82s126.1m"]);
    let archive = bench.file("a.zip", &zip(&some_chips("6e 6f")));
    assert_refused(run(&bench, &archive, None), &["pacman.6h", "pacman.5e"]);
}

#[test]
fn each_replaceable_chip_is_replaced_alone() {
    let (set, bench) = (set("pacman"), Bench::new());
    for (index, socket) in (4..).zip(["5e", "5F", "7f", "4a", "1m"]) {
        let mut changed = set.clone();
        let bytes = random(9, set.chips[index].bytes.len());
        changed.chips[index].bytes.clone_from(&bytes);
        for file in [intel_hex(0, &bytes), intel_hex(0x1000, &bytes), bytes] {
            let mut roms = bench.load(&bench.folder(&set.files())).unwrap().roms;
            replace_chip(&mut roms, socket, &bench.file("mine", &file)).unwrap();
            changed.assert_in(&roms);
        }
    }
}

#[test]
fn a_replacement_that_does_not_fit_changes_nothing() {
    let (bench, mut roms) = (Bench::new(), artwork());
    for (socket, bytes, words) in [
        ("5e", vec![0; 2048], "2048 bytes, but 5E takes 4096"),
        ("5e", intel_hex(0, &[0; 32]), "32 bytes, but 5E takes 4096"),
        ("7f", intel_hex(0, &[0; 48]), "line 3: $0020 is beyond"),
        ("7f", vec![], "is empty"),
        ("6e", vec![0; 4096], "Choose one of 5e, 5f, 7f, 4a, 1m"),
    ] {
        assert_refused(
            replace_chip(&mut roms, socket, &bench.file("mine", &bytes)),
            &["mine", words],
        );
    }
    assert!(roms == artwork());
}
