//! Nothing that is typed is misread or ignored in silence, and no script passes unless it has run.

use std::io::Write;
use std::process::Stdio;

use crate::common::desktop::Process;
use crate::common::{Sandbox, test_program};

#[test]
fn an_option_that_does_not_apply_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("a.com", [0xC9]);
    sandbox.write("tiles", [0; 0x1000]);
    sandbox.write("names", "start EQU 0\n");
    for (command, option) in [
        ("--headless", "--origin 100"),
        ("--headless", "--set nosuch"),
        ("builtin:testcard --headless", "--set pacman"),
        ("--headless", "--mute"),
        ("--headless", "--stick oldest"),
        ("--headless", "--scale 2"),
        ("--headless", "--show-tiles"),
        ("a.com --headless", "--tiles tiles"),
        ("a.com --headless", "--dip lives=5"),
        ("a.com --headless", "--lint"),
        ("test a.com", "--model mame"),
        ("bench", "--symbols names"),
    ] {
        let name = option.split(' ').next().unwrap();
        let warning = format!("warning: {name} does not apply");
        sandbox.run(&format!("{command} --frames 1 {option}")).ends(0, &[&warning]);
    }
    sandbox.run("test a.com --golden a.png").ends(2, &["has no screen"]);
    assert_eq!(sandbox.run("--headless --frames 1").ends(0, &[]).stderr, "");
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    for (typed, meant) in [
        ("verfy", "verify"),
        ("verfy set.zip", "verify"),
        ("Debug --headless", "debug"),
        ("tests folder --junit a.xml", "test"),
        ("disassemble", "disasm"),
    ] {
        sandbox.run(typed).ends(2, &[&format!("Did you mean `pacboard {meant}`?")]);
    }
    assert!(!sandbox.run("pacman").ends(2, &[]).stderr.contains("Did you mean"));
}

#[test]
fn an_origin_is_read_in_any_hex_notation_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", [0x76]);
    for origin in ["100", "$100", "0X100", "100H", "#100"] {
        sandbox.run(&format!("disasm a.bin --origin {origin}")).ends(0, &["0100", "halt"]);
    }
    sandbox.run("disasm a.bin --origin +100").ends(2, &["in hex"]);
}

#[test]
fn a_script_on_standard_input_may_have_any_line_ends_and_encoding() {
    let sandbox = Sandbox::new();
    let utf_16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let scripts: [Vec<u8>; 5] = [
        "# note\r\rassert 0\r".into(),
        "\u{FEFF}# note\r\n\r\nassert 0".into(),
        b"# caf\xE9\n\nassert 0\n".into(),
        utf_16("\u{FEFF}step\r\n\r\nassert 0\r\n", u16::to_le_bytes),
        utf_16("\u{FEFF}step\n\nassert 0\n", u16::to_be_bytes),
    ];
    for script in scripts {
        sandbox.write("script", script);
        let input = std::fs::File::open(sandbox.path("script")).unwrap();
        Process::start(sandbox.command("debug --headless").stdin(input))
            .finish()
            .ends(1, &["line 3"]);
        sandbox.run("debug --headless --script script").ends(1, &["line 3"]);
    }
}

#[test]
fn no_character_of_utf_16_on_standard_input_is_taken_for_a_line_end() {
    let sandbox = Sandbox::new();
    let script = "\u{FEFF}comment 1 \u{4E0A}\u{306E}\u{884C}\r\ndisassemble 1, 1\r\n";
    sandbox.write("script", Vec::from_iter(script.encode_utf16().flat_map(u16::to_le_bytes)));
    let input = std::fs::File::open(sandbox.path("script")).unwrap();
    let piped = Process::start(sandbox.command("debug --headless").stdin(input)).finish();
    let named = sandbox.run("debug --headless --script script");
    assert_eq!(piped.ends(0, &["\u{4E0A}\u{306E}\u{884C}"]).stdout, named.stdout);
}

#[test]
fn windows_1252_is_known_however_late_its_first_accent_comes() {
    let sandbox = Sandbox::new();
    let padding = "# only ASCII here\n".repeat(4096);
    sandbox
        .write("script", [padding.as_bytes(), b"comment 0 caf\xE9\ndisassemble 0, 1\n"].concat());
    sandbox.run("debug --headless --script script").ends(0, &["caf\u{E9}"]);
}

#[test]
fn a_first_line_of_one_letter_is_answered_before_another_comes() {
    let sandbox = Sandbox::new();
    let mut process = Process::start(sandbox.command("debug --headless").stdin(Stdio::piped()));
    let mut input = process.child().stdin.take().unwrap();
    input.write_all(b"j\n").unwrap();
    // It is no command, so it ends the script while the pipe is still open.
    process.finish().ends(2, &["line 1"]);
}

#[test]
fn a_script_does_not_pass_because_its_reader_has_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("script", "memory 0 256\n".repeat(400) + "assert 0\n");
    let mut process = Process::start(&mut sandbox.command("debug --headless --script script"));
    drop(process.child().stdout.take());
    process.finish().ends(2, &["not carried out", "standard output"]);

    sandbox.write("fails.bin", test_program(b"", b'F'));
    let mut process = Process::start(&mut sandbox.command("test fails.bin"));
    drop(process.child().stdout.take());
    process.finish().ends(1, &[]);
}

#[test]
fn the_debuggers_load_goes_on_with_the_inputs_file() {
    let sandbox = Sandbox::new();
    sandbox.write("moves", "60 coin1\n64 none\n90 start1\n94 none\n");
    let script = "frame 50\nsave state\nload state\nframe 500\nassert [machine_mode] == 3\n";
    sandbox.run_with_input("debug --headless --inputs moves", script).ends(0, &[]);
    sandbox.run_with_input("debug --headless", script).ends(1, &[]);
}

#[test]
fn a_set_is_found_by_name_on_the_rom_path() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:testcard roms/MyGame").ends(0, &[]);
    let path = std::env::join_paths(["nowhere", "roms"]).unwrap();
    let mut command = sandbox.command("mygame --headless --frames 1");
    Process::start(command.env("PACBOARD_ROMPATH", path)).finish().ends(0, &[]);
    sandbox.run("mygame --headless --frames 1").ends(2, &["mygame"]);
}
