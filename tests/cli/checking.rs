//! `verify`.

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
