//! Taking an unknown program apart: finding a variable, patching it, and making source of it.

use pacboard_machine::map;

use crate::common::{Ran, Sandbox, repository};

const PROGRAM_CHIPS: [&str; 4] = ["pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j"];
const START_A_GAME: &str = "60 coin1\n64 none\n90 start1\n94 none\n";
/// By then, a player who never moves has been caught more than three times.
const LONG_GAME: u64 = 5000;

fn program_in(sandbox: &Sandbox, folder: &str) -> Vec<u8> {
    PROGRAM_CHIPS.iter().flat_map(|chip| sandbox.read(&format!("{folder}/{chip}"))).collect()
}

/// Exports Tidepool to `plain`, and makes a set with endless lives from that in `endless`.
/// Returns the address of the lives.
fn make_lives_endless(sandbox: &Sandbox) -> u16 {
    sandbox.run("export builtin:maze plain").ends(0, &[]);
    // An unused byte is changed, so that the chips are not known, and have no symbols.
    let mut chip = sandbox.read("plain/pacman.6j");
    *chip.last_mut().unwrap() ^= 1;
    sandbox.write("plain/pacman.6j", chip);
    sandbox.write("inputs", START_A_GAME);
    let debug =
        |script: &str| sandbox.run_with_input("debug plain --headless --inputs inputs", script);
    debug("print lives\n").ends(2, &["not a symbol"]);

    // The first life is lost between frames 500 and 1300.
    let found = debug("frame 400\nsearch == 3\nframe 100\nsearch same\nframe 800\nsearch == 2\n");
    let found = found.ends(0, &[]).stdout;
    let left = Vec::from_iter(found.lines().filter(|line| line.contains("is 2, and was 3")));
    assert!((1..=3).contains(&left.len()), "{found}");

    // The right one is the one that ends the game when it is 1.
    let ends_game = |address: &&str| {
        let script = format!(
            "frame 500\nset [{address}] = 1\nframe 1000\nassert [{address}] == 0\nhold start1\n"
        );
        debug(&script).status == 0
    };
    let lives = left.iter().map(|line| &line[..5]).find(ends_game).unwrap();
    let who = debug(&format!("frame 1300\nwho {lives}\n")).ends(0, &["`dec (hl)`"]).stdout;
    let writer = &who.split_once("written by ").unwrap().1[..5];
    debug(&format!(
        "label {lives} lives\nlabel {writer} lose_life\nasm lose_life nop\npatches\nexport endless\n"
    ))
    .ends(0, &["(lose_life): 00, was 35", "with 1 patch"]);
    pacboard_files::parse_hex(lives).unwrap()
}

#[test]
fn a_patch_outlasts_a_load_and_is_not_left_in_silence() {
    let sandbox = Sandbox::new();
    let debug = |options: &str, script: &str| {
        let script = format!("frame 5\nsave before.state\nasm 0470 nop\n{script}");
        sandbox.run_with_input(&format!("debug --headless {options}"), &script).ends(0, &[]).stderr
    };
    let note = "leaving 1 patch that no file holds";
    assert!(debug("", "load before.state\nassert [0470] == 0\nquit\n").contains(note));
    assert!(debug("", "patches off\nsave after.state\n").contains(note));
    for script in ["save after.state\n", "export chips\n", "unpatch\n"] {
        assert!(!debug("", script).contains("leaving"), "{script}");
    }
    assert!(!debug("--record-inputs run.inputs", "").contains("leaving"));
}

#[test]
fn the_lives_are_found_patched_and_exported() {
    let sandbox = Sandbox::new();
    let lives = make_lives_endless(&sandbox);
    sandbox.run_with_input("debug --headless", &format!("assert lives == {lives}\n")).ends(0, &[]);
    let (plain, endless) = (program_in(&sandbox, "plain"), program_in(&sandbox, "endless"));
    assert_eq!(plain.iter().zip(&endless).filter(|(old, new)| old != new).count(), 1);

    for (set, left) in [("plain", 0), ("endless", 3)] {
        let script = format!(
            "frame 500\nwatch ${lives:04X} if [${lives:04X}] == 0\nframe {LONG_GAME}\nassert [${lives:04X}] == {left}\n"
        );
        let command = format!("debug {set} --headless --inputs inputs --frames {LONG_GAME}");
        sandbox.run_with_input(&command, &script).ends(0, &[]);
    }
    // The set that is being debugged is never written over.
    sandbox.run_with_input("debug plain --headless", "asm 0 nop\nexport plain\n").ends(2, &[]);
    assert_eq!(program_in(&sandbox, "plain"), plain);
}

#[test]
#[ignore = "needs MAME"]
fn the_exported_set_has_endless_lives_in_mame() {
    let sandbox = Sandbox::new();
    let offset = usize::from(make_lives_endless(&sandbox) - map::RAM.start);
    let oracle =
        std::env::var("MAME_ORACLE").unwrap_or(repository("tests/mame-oracle/mame-oracle"));
    let frames = Vec::from_iter((500..=LONG_GAME).step_by(100).map(|frame| frame.to_string()));
    for (set, least) in [("plain", 0), ("endless", 3)] {
        let options =
            format!("{set} --frames {LONG_GAME} --inputs inputs --out out-{set} --dump-frames");
        let output =
            sandbox.program(&oracle).args(options.split(' ')).arg(frames.join(",")).output();
        Ran::from(output.unwrap()).ends(0, &[]);
        let lives =
            |frame: &String| sandbox.read(&format!("out-{set}/ram-{frame:0>6}.bin"))[offset];
        assert_eq!(frames.iter().map(lives).min(), Some(least), "{set}");
    }
}

#[track_caller]
fn source_gives_the_same_bytes(sandbox: &Sandbox, arguments: &str, bytes: &[u8]) -> String {
    let source = sandbox.run(&format!("disasm --source {arguments}")).ends(0, &[]).stdout;
    sandbox.write("again.asm", &source);
    let output = sandbox.program("pasmo").args(["again.asm", "again.bin"]).output();
    Ran::from(output.expect("pasmo is installed")).ends(0, &[]);
    assert!(sandbox.read("again.bin") == bytes, "{arguments}");
    source
}

#[test]
#[ignore = "needs pasmo"]
fn source_of_the_built_in_programs_assembles_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    for name in ["maze", "testcard"] {
        sandbox.run(&format!("export builtin:{name} {name}")).ends(0, &[]);
        let program = program_in(&sandbox, name);
        let source = source_gives_the_same_bytes(&sandbox, &format!("builtin:{name}"), &program);
        assert!(source.contains("ld (WATCHDOG),a"));
    }
    let part = &program_in(&sandbox, "maze")[0x2966..=0x2967];
    source_gives_the_same_bytes(&sandbox, "--from 2966 --to 2967", part);
}

#[test]
#[ignore = "needs pasmo, SDCC and make"]
fn source_of_the_starters_assembles_to_the_same_bytes() {
    for (starter, program) in [("asm", "main.bin"), ("c", "build/main.ihx")] {
        let sandbox = Sandbox::new();
        let folder = repository(&format!("docs/starters/{starter}/."));
        assert!(sandbox.program("cp").args(["-R", &folder, "."]).status().unwrap().success());
        let pacboard = concat!("PACBOARD=", env!("CARGO_BIN_EXE_pacboard"));
        Ran::from(sandbox.program("make").args([pacboard, "chips"]).output().unwrap()).ends(0, &[]);
        source_gives_the_same_bytes(&sandbox, program, &program_in(&sandbox, "chips"));
    }
}

#[test]
#[ignore = "needs pasmo"]
fn source_of_random_roms_assembles_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    // Names that pasmo would refuse, or take for the same one.
    let names = ["low", "LD", "a.b", "a_b", "has!bang", "nz", "WATCHDOG", "sub_0000", "ixh", "é"];
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut rom = vec![0; map::ROM.len()];
        rng.fill(&mut rom);
        for _ in 0..1000 * seed {
            rom[rng.usize(..map::ROM.len())] = [0xCB, 0xDD, 0xED, 0xFD][rng.usize(..4)];
        }
        let mut notes = String::from("pacboard notes 1\n");
        for name in names {
            let address = rng.u16(..0x3F00);
            let kind = ["bytes", "words", "text"][rng.usize(..3)];
            notes += &format!("label {address:X} {name}\ncomment {address:X} \"; \\\n");
            notes += &format!("data {address:X}..{:X} {kind}\n", address + rng.u16(..200));
        }
        sandbox.write("random.bin", &rom);
        sandbox.write("notes.txt", notes);
        let source = source_gives_the_same_bytes(&sandbox, "random.bin --symbols notes.txt", &rom);
        assert!(source.lines().filter(|line| !line.contains(" def")).count() > 2000);

        sandbox.write("random.com", &rom[..3000]);
        source_gives_the_same_bytes(&sandbox, "random.com", &rom[..3000]);
    }
}

#[test]
fn the_manuals_way_to_endless_lives_is_true() {
    let manual = std::fs::read_to_string(repository("docs/debugger.md")).unwrap().replace('\r', "");
    let script = manual.split("```pacboard-script\n").nth(1).unwrap().split("```").next().unwrap();
    let script = format!("{script}patches\nframe 3000\nassert [lives] == 2\n");
    let said = ["$4E14 (lives) is 2", "2 addresses are left", "(take_life): 00, was 35"];
    Sandbox::new().run_with_input("debug --headless", &script).ends(0, &said);
}
