//! Every kind of file, given to every place that takes one. Each is used as what it is, or refused.

use std::fs;
use std::io::{Cursor, Write};

use crate::common::{Sandbox, repository, test_program};

const PROGRAMS: &[&str] = &["pass.bin", "pass.hex", "pass.zip", "set.zip", "set"];
const RUNNABLE: &[&str] = &["pass.bin", "pass.hex", "pass.zip", "set.zip", "set", "quit.com"];
/// Any bytes may be a chip, so these get a report.
const CHECKED: &[&str] = &[
    "pass.bin",
    "pass.hex",
    "pass.zip",
    "set.zip",
    "set",
    "quit.com",
    "pacman.5e",
    "82s123.7f",
    "noise.xyz",
];

/// A command with `@` for the file, and the files that it uses.
const PLACES: [(&str, &[&str]); 19] = [
    ("@ --headless --frames 1", RUNNABLE),
    ("debug @ --headless --frames 1", RUNNABLE),
    ("test @ --frames 2", RUNNABLE),
    ("bench @ --frames 1", RUNNABLE),
    ("disasm @ --from 100 --to 100", RUNNABLE),
    ("export @ chips", PROGRAMS),
    ("solve @ --out solved.inputs", &[]),
    ("verify @", CHECKED),
    ("pass.bin --headless --frames 1 --manifest @", &["sets.tsv"]),
    ("pass.bin --headless --frames 1 --symbols @", &["names.sym", "game.notes"]),
    ("pass.bin --headless --frames 1 --tiles @", &["tiles.png", "sprites.png", "pacman.5e"]),
    ("pass.bin --headless --frames 1 --sprites @", &["tiles.png", "sprites.png", "pacman.5e"]),
    ("pass.bin --headless --frames 1 --palette @", &["palette.txt", "82s123.7f"]),
    ("pass.bin --headless --frames 1 --lookup @", &["lookup.txt"]),
    ("pass.bin --headless --frames 1 --waveforms @", &["waveforms.txt"]),
    ("pass.bin --headless --frames 2 --inputs @", &["game.inputs"]),
    ("pass.bin --headless --frames 2 --load-state @", &["game.state"]),
    ("debug pass.bin --headless --frames 1 --script @", &["look.script"]),
    ("test pass.bin --golden @", &["screen.png"]),
];

fn zip(sandbox: &Sandbox, name: &str, folder: &str, names: &[String]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&sandbox.read(&format!("{folder}/{name}"))).unwrap();
    }
    sandbox.write(name, archive.finish().unwrap().into_inner());
}

/// Puts one of each file that pacboard reads or writes in the sandbox, and returns their names.
fn own_files(sandbox: &Sandbox) -> Vec<String> {
    sandbox.write("pass.bin", test_program(b"", b'P'));
    sandbox.write("pass.hex", ":070000003E5032A15018FE32\n:00000001FF\n");
    sandbox.write("quit.com", [0xC9]);
    sandbox.write("names.sym", "start EQU 00000H\nstop EQU 00005H\n");
    sandbox.write("game.notes", "pacboard notes 1\nlabel $0000 start\n");
    sandbox.write("look.script", "# Look about\nprint pc\n");
    for command in [
        "export pass.bin set",
        "export pass.bin made --art",
        "verify set --set mine --write-manifest sets.tsv",
        "test pass.bin --junit results.xml",
        "pass.bin --headless --frames 2 --out out --save-state game.state --record-inputs game.inputs --record clip.gif",
        "--headless --frames 900 --ghost-log ghosts.jsonl",
    ] {
        sandbox.run(command).ends(0, &[]);
    }
    sandbox.run_with_input("debug pass.bin --headless", "trace run.trace\nstep 3\n").ends(0, &[]);
    zip(sandbox, "set.zip", "set", &sandbox.list("set"));
    zip(sandbox, "pass.zip", ".", &["pass.bin".into(), "names.sym".into()]);
    let art = ["tiles.png", "sprites.png", "palette.txt", "lookup.txt", "waveforms.txt"];
    let copies = art.map(|name| (format!("made/{name}"), name)).into_iter().chain(
        [
            ("set/pacman.5e", "pacman.5e"),
            ("set/82s123.7f", "82s123.7f"),
            ("out/frame-000002.png", "screen.png"),
            ("out/regs-000002.json", "regs.json"),
            ("out/audio.wav", "audio.wav"),
        ]
        .map(|(from, to)| (from.into(), to)),
    );
    copies.for_each(|(from, to)| sandbox.write(to, sandbox.read(&from)));
    sandbox.write("ram-000002.bin", sandbox.read("out/ram-000002.bin"));
    let mut names = sandbox.list(".");
    names.retain(|name| !["made", "out", "config", "data"].contains(&name.as_str()));
    names
}

#[test]
fn every_place_uses_only_what_is_meant_for_it() {
    let sandbox = Sandbox::new();
    let mut files = Vec::from_iter(own_files(&sandbox).into_iter().map(|name| (name, "-")));
    let foreign = include_str!("../fixtures/foreign.tsv").lines().skip(1);
    for (name, what) in foreign.map(|row| row.split_once('\t').unwrap()) {
        fs::copy(repository(&format!("tests/fixtures/foreign/{name}")), sandbox.path(name))
            .unwrap();
        files.push((name.into(), what));
    }
    assert!(files.len() >= 55);

    let mut wrong = Vec::new();
    for (place, used) in PLACES {
        for (name, what) in &files {
            let is_used = used.contains(&name.as_str());
            // What `solve` makes of a program is tested with its patterns.
            if place.starts_with("solve") && RUNNABLE.contains(&name.as_str()) {
                continue;
            }
            let ran = sandbox.run(&place.replace('@', name));
            // A place for pictures says only that it wants a PNG.
            let wants_picture =
                ["--tiles", "--sprites", "--golden"].iter().any(|it| place.contains(it));
            let is_named = ran.stderr.contains(name)
                && (*what == "-" || wants_picture || ran.stderr.contains(what));
            let is_right = if is_used {
                ran.status == 0 || ran.status == 1 && place == "verify @"
            } else {
                ran.status == 2 && is_named
            };
            if !is_right {
                wrong.push(format!(
                    "{}: {} {}",
                    place.replace('@', name),
                    ran.status,
                    ran.stderr.lines().last().unwrap_or_default()
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_project_runs_with_its_symbols_and_art_and_two_programs_are_listed() {
    let sandbox = Sandbox::new();
    // spin: ld ($50C0),a / jr spin
    sandbox.write("turtle/build/main.bin", [0x32, 0xC0, 0x50, 0x18, 0xFB]);
    sandbox.write("turtle/build/main.sym", "spin EQU 00000H\n");
    sandbox.write("turtle/art/palette.txt", "$01: #FF0000\n");
    let names = ["build/main.bin", "build/main.sym", "art/palette.txt"].map(String::from);
    zip(&sandbox, "turtle.zip", "turtle", &names);
    let runs = |path: &str| {
        sandbox
            .run_with_input(&format!("debug {path} --headless"), "assert pc == spin")
            .ends(0, &["palette.txt"]);
        sandbox.run(&format!("export {path} chips")).ends(0, &[]);
        assert_eq!(sandbox.read("chips/82s123.7f")[1], 0x07, "red is the low three bits");
        fs::remove_dir_all(sandbox.path("chips")).unwrap();
    };
    ["turtle", "turtle.zip", "turtle.zip#build/main.bin"].into_iter().for_each(runs);

    sandbox.write("turtle/build/test.bin", test_program(b"", b'P'));
    sandbox.run("export turtle#build/test.bin turtle/chips").ends(0, &[]);
    let listed = ["turtle#build/main.bin", "turtle#build/test.bin", "turtle/chips"];
    sandbox.run("turtle --headless --frames 1").ends(2, &listed);
    runs("turtle#build/main.bin");
    sandbox.run("turtle.zip#gone.bin --headless --frames 1").ends(2, &["gone.bin", "no such file"]);

    // An old export in a zipped project does not hide the program.
    let chips = sandbox.list("turtle/chips").into_iter().map(|name| format!("chips/{name}"));
    zip(&sandbox, "all.zip", "turtle", &Vec::from_iter(names.into_iter().chain(chips)));
    sandbox.run("all.zip --headless --frames 1").ends(2, &["#build/main.bin", "#chips/"]);
    runs("all.zip#build/main.bin");
    sandbox.run("test all.zip#chips/pacman.6e").ends(0, &["PASS"]);

    // As RetroArch's playlists name a set.
    zip(&sandbox, "set.zip", "turtle/chips", &sandbox.list("turtle/chips"));
    sandbox.run("test set.zip#pacman.6f").ends(0, &["PASS"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_member_is_found_in_an_archive_whose_name_is_not_utf_8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.write("pass.bin", test_program(b"", b'P'));
    zip(&sandbox, "a.zip", ".", &["pass.bin".into()]);
    let folder = sandbox.path("").join(OsStr::from_bytes(b"caf\xE9"));
    fs::create_dir(&folder).unwrap();
    fs::rename(sandbox.path("a.zip"), folder.join(OsStr::from_bytes(b"\xE9.zip"))).unwrap();
    let path = OsStr::from_bytes(b"caf\xE9/\xE9.zip#pass.bin");
    assert!(sandbox.command("test").arg(path).output().unwrap().status.success());
}

#[test]
fn a_state_and_a_replay_together_are_named_as_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("kept/.keep", "");
    sandbox
        .run("--headless --frames 1 --save-state kept/a.state --record-inputs kept/b.inputs")
        .ends(0, &[]);
    sandbox.run("kept --headless").ends(2, &["a.state is a saved state and b.inputs is a replay"]);
}
