//! `verify` and `export`.

use serde_json::{Value, json};

use crate::common::{Sandbox, repository};
use crate::running::with_testcard;

fn report(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    serde_json::from_str(
        &sandbox.run(&format!("verify --json {arguments}")).ends(status, &[]).stdout,
    )
    .unwrap()
}

#[test]
fn the_example_set_verifies_and_runs() {
    let sandbox = Sandbox::new();
    for arguments in ["verify", "run --headless --frames 20"] {
        let output = sandbox.command(arguments).arg(repository("roms.example")).output().unwrap();
        assert_eq!(crate::common::Ran::from(output).ends(0, &[]).stderr, "");
    }
}

#[test]
fn unknown_chips_are_listed_under_no_set() {
    let report = report(&with_testcard(), "set", 1);
    assert_eq!(
        (&report[0]["set"], report[0]["chips"].as_array().unwrap().len()),
        (&Value::Null, 10)
    );
}

#[test]
fn a_recorded_set_shows_a_changed_byte_and_still_runs() {
    let sandbox = with_testcard();
    sandbox.run("verify set --set mine --write-manifest mine.tsv").ends(0, &["complete"]);
    assert_eq!(
        report(&sandbox, "set/pacman.5e --manifest mine.tsv", 0)[0]["chips"][0]["status"],
        "good"
    );

    let mut chip = sandbox.read("set/pacman.5e");
    chip[291] ^= 0x10;
    std::fs::remove_file(sandbox.path("set/pacman.5e")).unwrap();
    sandbox.write("set/rom\x1B[2J.bin", chip);
    let report = report(&sandbox, "set --manifest mine.tsv", 1);
    assert_eq!((&report[0]["set"], &report[0]["complete"]), (&json!("mine"), &json!(false)));
    let bad: Vec<_> = report[0]["chips"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|chip| !chip["diagnosis"].is_null())
        .collect();
    let [bad] = bad[..] else { panic!("{report}") };
    let found =
        json!([bad["name"], bad["status"], bad["diagnosis"]["kind"], bad["diagnosis"]["offset"]]);
    assert_eq!(found, json!(["pacman.5e", "bad", "changed-byte", 291]));

    let table =
        sandbox.run("verify set --manifest mine.tsv").ends(1, &["5E", "BAD", "$0123", "SHA-256"]);
    assert!(!table.stdout.contains('\x1B'));
    assert_eq!(
        sandbox
            .run("set --manifest mine.tsv --headless --frames 5")
            .ends(0, &["pacboard verify"])
            .stderr
            .lines()
            .count(),
        1
    );
}

#[test]
fn a_folder_of_archives_shows_progress_and_names_a_broken_one() {
    let sandbox = Sandbox::new();
    for number in 0..30 {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("other.rom", zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, &[number, 1, 2, 3]).unwrap();
        sandbox.write(&format!("many/{number}.zip"), zip.finish().unwrap().into_inner());
    }
    sandbox.run("verify many").ends(1, &["checked: 15 of 30", "30 unrelated"]);
    sandbox.write("many/broken.zip", "PK");
    sandbox.run("verify many").ends(2, &["broken.zip", "30 unrelated"]);
}

/// The test card in `set`, and its manifest in `mine.tsv`.
fn with_recorded_set() -> Sandbox {
    let sandbox = with_testcard();
    sandbox.run("verify set --set mine --write-manifest mine.tsv").ends(0, &[]);
    sandbox
}

fn change(sandbox: &Sandbox, name: &str, change: impl Fn(&mut Vec<u8>)) {
    let mut bytes = sandbox.read(name);
    change(&mut bytes);
    sandbox.write(name, bytes);
}

#[test]
fn a_manifest_never_replaces_a_chip() {
    let sandbox = with_testcard();
    sandbox.write("other.zip", "PK\x03\x04");
    let chip = sandbox.read("set/pacman.6e");
    sandbox
        .run("verify set --write-manifest set/pacman.6e --force")
        .ends(2, &["this command reads"]);
    sandbox.run("verify --write-manifest set/pacman.6e set/pacman.6f").ends(2, &["--force"]);
    sandbox.run("verify set --write-manifest other.zip").ends(2, &["an archive"]);
    assert_eq!(sandbox.read("set/pacman.6e"), chip);
}

#[test]
fn a_manifest_may_go_to_standard_output_alone() {
    let sandbox = with_recorded_set();
    for name in ["-", "/dev/stdout"] {
        let ran =
            sandbox.run(&format!("verify set --set mine --write-manifest {name}")).ends(0, &[]);
        assert_eq!(ran.stdout, sandbox.text("mine.tsv"));
    }
    sandbox.run("verify set --json --write-manifest -").ends(2, &["standard output"]);
}

#[test]
fn a_manifest_that_is_updated_keeps_its_other_sets() {
    let sandbox = with_recorded_set();
    sandbox.run("export builtin:maze maze").ends(0, &[]);
    sandbox.run("verify maze --manifest mine.tsv --write-manifest mine.tsv").ends(0, &[]);
    let ran = sandbox.run("verify --brief set maze --manifest mine.tsv").ends(0, &[]);
    assert_eq!(
        ran.stdout,
        "set: mine, good\nmaze: maze, good\n2 good, 0 faulty or unknown, 0 unrelated\n"
    );
}

#[test]
fn a_bad_board_beside_a_good_one_fails_in_lines_of_80_columns() {
    let sandbox = with_recorded_set();
    for board in ["a", "b"] {
        sandbox.run(&format!("export builtin:testcard boards/{board}")).ends(0, &[]);
    }
    change(&sandbox, "boards/b/pacman.5e", |chip| chip.iter_mut().for_each(|byte| *byte |= 0xC0));
    let words = ["boards/a: mine", "boards/b: mine", "D6 (pin 16) is 1", "Expected CRC32"];
    let ran = sandbox.run("verify boards --manifest mine.tsv").ends(1, &words);
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);
    sandbox.run("verify --brief boards --manifest mine.tsv").ends(1, &["boards/b: mine, BAD 5E\n"]);

    let reports = report(&sandbox, "boards --manifest mine.tsv", 1);
    let [good, bad] = [0, 1].map(|board| &reports[board]["chips"][4]);
    assert_eq!((&bad["expected"]["sha1"], &bad["misplaced"]), (&good["sha1"], &json!(false)));
    let diagnosis = &bad["diagnosis"];
    assert_eq!(json!([diagnosis["kind"], diagnosis["bits"]]), json!(["stuck-data-bits", [6, 7]]));
}

#[test]
fn nothing_is_called_all_good_while_a_file_is_in_doubt() {
    let sandbox = with_recorded_set();
    sandbox.write("set/again.5e", [0xFF; 4096]);
    let ran = sandbox.run("verify set --manifest mine.tsv").ends(0, &["another read is bad"]);
    assert!(!ran.stdout.contains("all 10"));
    sandbox.write("set/6f.hex", ":0100000011EF");
    sandbox.run("verify set --manifest mine.tsv").ends(2, &["6f.hex, line 1"]);
}

#[test]
fn a_repair_writes_only_good_chips() {
    let sandbox = with_recorded_set();
    change(&sandbox, "set/pacman.5e", |chip| chip.rotate_left(2048));
    sandbox.run("export set set --repair --manifest mine.tsv").ends(2, &["this command reads"]);
    sandbox.run("export set out --repair --manifest mine.tsv").ends(0, &["repaired pacman.5e"]);
    sandbox.run("verify out --manifest mine.tsv").ends(0, &["all 10 chips are good"]);

    change(&sandbox, "set/pacman.5f", |chip| chip[..9].fill(0x5A));
    sandbox.run("export set out --repair --manifest mine.tsv").ends(1, &["left out pacman.5f"]);
    sandbox.run("verify out --manifest mine.tsv").ends(0, &["all 10 chips are good"]);
    sandbox.run("export set fresh --repair --manifest mine.tsv").ends(1, &[]);
    assert!(!sandbox.path("fresh/pacman.5f").exists());
    sandbox.run("export set out --repair").ends(2, &["--manifest"]);
}

#[test]
fn no_export_destroys_a_better_chip() {
    let sandbox = with_recorded_set();
    sandbox.run("export set plain --manifest mine.tsv").ends(0, &[]);
    for chip in ["6e", "6f"] {
        change(&sandbox, &format!("set/pacman.{chip}"), |chip| chip[77] ^= 1);
        sandbox.write(&format!("{chip}.bin"), sandbox.read(&format!("set/pacman.{chip}")));
        let repair = format!("export {chip}.bin burn --repair --manifest mine.tsv");
        assert!(sandbox.run(&repair).stderr.contains("repaired: 1"));
    }
    sandbox.run("export builtin:maze burn").ends(2, &["edited, repaired"]);
    sandbox.run("export set plain --manifest mine.tsv").ends(2, &["plain has a good pacman.6e"]);
    for name in ["pacman.6e", "pacman.6f"] {
        assert_eq!(sandbox.read(&format!("burn/{name}")), sandbox.read(&format!("plain/{name}")));
    }
    sandbox.run("export set plain --manifest mine.tsv --force").ends(0, &[]);
}

#[test]
fn an_export_names_what_it_removes() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/release-1/auxiliary.zip");
    sandbox.run("export auxiliary.zip out --set mspacman").ends(0, &[]);
    sandbox.run("export builtin:testcard out").ends(0, &["removed ", "u7"]);
    sandbox.run("export out again").ends(0, &["MAME's pacman set"]);
    assert_eq!(sandbox.read("again/pacman.5e"), sandbox.read("out/pacman.5e"));
}

#[test]
fn a_new_manifest_keeps_the_other_sets_of_its_file() {
    let sandbox = with_recorded_set();
    sandbox.run("export builtin:testcard card").ends(0, &[]);
    sandbox.run("verify card --set card --write-manifest mine.tsv").ends(0, &[]);
    sandbox.run("verify set card --manifest mine.tsv").ends(0, &[]);
}

#[test]
fn a_boot_test_passes_our_programs_and_fails_a_starved_watchdog() {
    let sandbox = with_recorded_set();
    sandbox.run("verify --boot builtin:maze").ends(0, &["choices in play", "It comes up"]);
    sandbox.run("verify --boot set --manifest mine.tsv").ends(0, &["all 10", "It comes up"]);

    // jr $
    change(&sandbox, "set/pacman.6e", |chip| chip[..2].copy_from_slice(&[0x18, 0xFE]));
    sandbox.run("verify --boot set").ends(1, &["FAILED   It runs with no watchdog", "bug report"]);
    let boot = &report(&sandbox, "--boot set", 1)[0]["boot"];
    let first = &boot["checks"][0];
    assert_eq!(
        json!([boot["passed"], first["name"], first["verdict"]]),
        json!([false, "watchdog", "failed"])
    );
}

#[test]
fn an_export_leaves_out_a_prom_that_only_stands_in() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    sandbox.run("verify set --set mine --write-manifest set/manifest.tsv").ends(0, &[]);
    std::fs::rename(sandbox.path("set/82s123.7f"), sandbox.path("palette")).unwrap();

    sandbox.run("export set out").ends(1, &["left out 82s123.7f"]);
    sandbox
        .run_with_input("debug set --headless", "export patched")
        .ends(2, &["left out 82s123.7f"]);
    for folder in ["out", "patched"] {
        let names = sandbox.list(folder);
        assert!(names.contains(&"82s126.3m".into()) && !names.contains(&"82s123.7f".into()));
    }
    sandbox.run("export set out --palette palette").ends(0, &[]);
    assert_eq!(sandbox.read("out/82s123.7f"), sandbox.read("palette"));
}

#[test]
fn the_blank_3m_of_an_export_is_not_called_dead() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    sandbox.run("verify set").ends(1, &["82s126.3m: Every byte is $00, as in the blank 3M"]);
}

#[test]
fn a_bad_read_replaces_neither_a_good_chip_nor_its_checksums() {
    let sandbox = with_testcard();
    let record = "verify set --set mine --write-manifest set/manifest.tsv";
    sandbox.run(record).ends(0, &[]);
    sandbox.run(record).ends(0, &[]);
    sandbox.run("export set out").ends(0, &[]);
    sandbox.write("known.tsv", sandbox.read("set/manifest.tsv"));
    let good = sandbox.read("set/pacman.6e");
    change(&sandbox, "set/pacman.6e", |chip| chip[1] ^= 1);

    sandbox.run("export set out").ends(2, &["out has a good pacman.6e"]);
    sandbox.run(record).ends(2, &["other checksums for pacman.6e"]);
    sandbox.run("verify set --set mine --write-manifest known.tsv").ends(2, &["--force"]);
    // One slip in a manifest is named, and not taken for a file of another kind.
    sandbox.write("slip.tsv", "file\tsize\tcrc32\na.6e\t4096\t0badf00d\nb.6f\t4096\tx\n");
    sandbox.run("verify set --write-manifest slip.tsv").ends(2, &["slip.tsv, line 3", "--force"]);
    sandbox.run("verify out --manifest known.tsv").ends(0, &[]);

    sandbox.write("set/pacman.6e.bak", good);
    sandbox.run("verify set").ends(0, &["In play, set/pacman.6e runs"]);
    std::fs::remove_file(sandbox.path("set/pacman.6e.bak")).unwrap();
    sandbox.run(&format!("{record} --force")).ends(0, &[]);

    std::fs::remove_file(sandbox.path("set/82s123.7f")).unwrap();
    sandbox.run("export set art --art").ends(1, &["left out palette.txt"]);
    assert!(!sandbox.path("art/palette.txt").exists() && sandbox.path("art/lookup.txt").exists());
}
