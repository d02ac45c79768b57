//! Bare programs, partial folders and replaced chips.

use std::path::Path;

use pacboard_art::Chip as Art;
use pacboard_builtin::artwork;
use pacboard_machine::Roms;
use pacboard_roms::{Error, Loaded, replace_chip};

use crate::bench::*;

fn run(bench: &Bench, path: &Path, origin: Option<u16>) -> Result<Loaded, Error> {
    pacboard_roms::load(&DISK, path, &bench.catalog, None, &artwork(), origin)
}

fn with_code(parts: &[(usize, &[u8])]) -> Roms {
    let mut roms = artwork();
    for (address, code) in parts {
        roms.program[*address..][..code.len()].copy_from_slice(code);
    }
    roms
}

/// A binary with zeros around its parts.
fn image(parts: &[(usize, &[u8])], length: usize) -> Vec<u8> {
    let mut image = vec![0; length];
    for (address, bytes) in parts {
        image[*address..][..bytes.len()].copy_from_slice(bytes);
    }
    image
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
        let mut code = random(1, size);
        // `di`, which shows that a file with no telling name is a program.
        code[0] = 0xF3;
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
fn an_image_carries_its_art_even_if_some_is_of_a_known_set() {
    let (bench, mut expected) = (Bench::knowing(&family()), Roms::blank());
    expected.program.copy_from_slice(&random(1, 0x4000));
    expected.video.tiles.copy_from_slice(&random(2, 0x1000));
    expected.video.sprites.copy_from_slice(&some_chips("5f")[0].1);
    expected.video.palette.copy_from_slice(&some_chips("7f")[0].1);
    expected.video.lookup.copy_from_slice(&random(3, 0x100));
    expected.waveforms.copy_from_slice(&random(4, 0x100));
    expected.timing = artwork().timing;
    let parts: [(usize, &[u8]); 6] = [
        (0, &expected.program),
        (0x4000, &expected.video.tiles),
        (0x5000, &expected.video.sprites),
        (0x6000, &expected.video.palette),
        (0x6100, &expected.video.lookup),
        (0x6200, &expected.waveforms),
    ];
    let padded = image(&parts, 0x8000);
    for file in [&padded[..], &padded[..0x6300], &intel_hex(0, &padded)] {
        let loaded = run(&bench, &bench.file("game.rom", file), None).unwrap();
        assert!(loaded.roms == expected && loaded.is_bare && loaded.notes.is_empty());
    }
}

#[test]
fn a_chip_that_an_image_leaves_blank_gets_its_stand_in() {
    let bench = Bench::new();
    for filler in [0x00, 0xFF] {
        let mut file = vec![filler; 0x8000];
        file[..0x4000].copy_from_slice(&random(1, 0x4000));
        file[0x5000..0x6000].copy_from_slice(&random(2, 0x1000));
        let mut expected = with_code(&[(0, &file[..0x4000])]);
        expected.video.sprites.copy_from_slice(&file[0x5000..0x6000]);
        let loaded = run(&bench, &bench.file("game.rom", &file), None).unwrap();
        assert!(loaded.roms == expected);
        assert!(loaded.notes[0].contains("has its own sprites;"), "{:?}", loaded.notes);
    }
}

#[test]
fn zeros_that_reserve_ram_are_ignored() {
    let bench = Bench::new();
    let hex = hex_records(0, &[0xF3]) + &hex_records(0x4C00, &[0; 2]) + HEX_END;
    for file in [hex.into(), image(&[(0, &[0xF3])], 0x4C02)] {
        let loaded = run(&bench, &bench.file("game", &file), None).unwrap();
        assert!(loaded.roms.program[0] == 0xF3 && loaded.roms.video == artwork().video);
        assert!(loaded.notes.is_empty());
    }
}

#[test]
fn any_of_z88dks_pieces_loads_them_all() {
    let (bench, code) = (Bench::new(), random(5, 0x2123));
    let names = ["game.0a", "game.0b", "game.0c"].map(String::from);
    let folder = bench.folder(&names.into_iter().zip(code.chunks(0x1000).map(Vec::from)).collect());
    for name in ["game.0a", "game.0c"] {
        assert!(run(&bench, &folder.join(name), None).unwrap().roms == with_code(&[(0, &code)]));
    }
    std::fs::remove_file(folder.join("game.0b")).unwrap();
    assert_refused(run(&bench, &folder.join("game.0a"), None), &["game.0b is missing"]);
}

#[test]
fn a_piece_that_jumps_into_its_lost_fellow_gets_a_warning() {
    let bench = Bench::new();
    for (high, warnings) in [(0x10, 1), (0x0F, 0)] {
        let piece = bench.file("game.0a", &image(&[(0, &[0xC3, 0x00, high])], 0x1000));
        assert_eq!(run(&bench, &piece, None).unwrap().notes.len(), warnings);
    }
}

#[test]
fn what_is_no_program_is_refused() {
    let bench = Bench::new();
    let in_ram = hex_records(0, &[1; 32]) + &hex_records(0x4C00, &[1]) + HEX_END;
    let source = b"  org 0\nloop: jr loop\n".to_vec();
    for (name, bytes, origin, words) in [
        ("a.bin", vec![], None, "a.bin is empty"),
        ("a.bin", vec![1; 0x4001], None, "may have 16 KiB"),
        ("a.bin", vec![1; 0x5123], None, "may have 16 KiB"),
        ("a.bin", image(&[(0, &[1]), (0x4C00, &[3])], 0x4C01), None, "$4C00 is outside"),
        ("a.bin", image(&[(0, &[1]), (0x6020, &[3])], 0x8000), None, "$6020 is outside"),
        ("a.hex", intel_hex(0x8000, &[1]), None, "line 1: $8000 is outside"),
        ("a.hex", intel_hex(0x4000, &[1; 16]), None, "nothing in the program ROM"),
        ("a.bin", image(&[(0, b"\x7FELF\x01")], 99), None, "elf32-little -O ihex"),
        ("a.out", image(&[(0, b"\x5A\x80"), (20, b".text")], 99), None, "coff-objcopy -O ihex"),
        ("a.rel", b"XL2\nH 1 areas 1 global symbols\n".into(), None, "sdldz80 -i"),
        ("a.o", b"Z80RMF18".into(), None, "z88dk-z80asm -b"),
        ("a.bin", vec![0; 17], Some(0x3FF0), "would not fit"),
        ("a.bin", vec![0], Some(0xFFFF), "would not fit"),
        ("a.hex", intel_hex(0, &[1]), Some(0), "its own addresses"),
        ("a.hex", in_ram.into(), None, "a.hex, line 3: $4C00 is outside"),
        ("a.ihx", b"\nhello\n".into(), None, "a.ihx, line 2: the record does not start"),
        ("a.hex", random(1, 500), None, "a.hex, line 1"),
        ("a.asm", source.clone(), None, "Assemble it"),
        ("a.z80", source, None, "Assemble it"),
        ("a.txt", b"hi".into(), None, "end its name in .bin"),
        ("a.5e", vec![0xF3; 4096], None, "only the chip for 5E"),
        ("6F.bin", vec![0xF3; 4096], None, "only the chip for 6F"),
        ("a.COM", vec![0xC9], None, "CP/M"),
        ("a.zip", zip(&set("pacman").files()), Some(0), "only a bare binary"),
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
    for (index, socket) in (4..).zip(Art::ALL) {
        let mut changed = set.clone();
        let bytes = random(9, set.chips[index].bytes.len());
        changed.chips[index].bytes.clone_from(&bytes);
        for file in [intel_hex(0, &bytes), intel_hex(0x1000, &bytes), bytes] {
            let mut roms = bench.load(&bench.folder(&set.files())).unwrap().roms;
            replace_chip(&mut roms, socket, &DISK, &bench.file("mine", &file)).unwrap();
            changed.assert_in(&roms);
        }
    }
}

#[test]
fn text_that_is_as_long_as_its_chip_is_still_text() {
    let (bench, mut roms) = (Bench::new(), artwork());
    let text = "#000000\n#FF0000\n#00FF00\n#0000FF\n";
    assert_eq!(text.len(), roms.video.palette.len());
    replace_chip(&mut roms, Art::Palette, &DISK, &bench.file("inks.hex", text.as_bytes())).unwrap();
    assert_eq!(roms.video.palette[..4], [0, 0x07, 0x38, 0xC0]);
    let slip = bench.file("inks.txt", text.replace("FF\n", "FG\n").as_bytes());
    assert_refused(replace_chip(&mut roms, Art::Palette, &DISK, &slip), &["inks.txt", "line 4"]);
}

#[test]
fn a_replacement_that_does_not_fit_changes_nothing() {
    let (bench, mut roms) = (Bench::new(), artwork());
    for (socket, bytes, words) in [
        (Art::Tiles, vec![0; 2048], "2048 bytes, but 5E takes 4096"),
        (Art::Tiles, intel_hex(0, &[0; 32]), "32 bytes, but 5E takes 4096"),
        (Art::Palette, intel_hex(0, &[0; 48]), "line 3: $0020 is beyond"),
        (Art::Palette, vec![], "is empty"),
        (Art::Palette, b"#000000\n#FF00\n".into(), "line 2: `#FF00` cannot be read"),
        (Art::Sprites, b"GIF89a\x80\0\x80\0".into(), "a PNG"),
    ] {
        assert_refused(
            replace_chip(&mut roms, socket, &DISK, &bench.file("mine", &bytes)),
            &["mine", words],
        );
    }
    assert!(roms == artwork());
}
