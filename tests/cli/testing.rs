//! `test`.

use crate::common::{Image, Sandbox, repository, test_program};

#[test]
fn only_a_program_that_says_so_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("all/passes.bin", test_program(b"quiet", b'P'));
    sandbox.write("all/fails.bin", test_program(b"2+2=5", b'F'));
    sandbox.write("all/hangs.bin", test_program(b"", b'p'));
    sandbox.write("all/more/starves.bin", [0x18, 0xFE]);
    // LD HL,$5000; LD (HL),0; INC L; JR back to the store
    sandbox.write("all/more/clears.bin", [0x21, 0x00, 0x50, 0x36, 0x00, 0x2C, 0x18, 0xFB]);
    let texts = [
        "PASS  all/passes.bin",
        "| 2+2=5",
        "no verdict by frame 40",
        "watchdog reset at frame 15",
        "jr $0000",
        "1 passed, 4 failed",
    ];
    assert!(!sandbox.run("test all --frames 40").ends(1, &texts).stdout.contains("quiet"));
    sandbox.run("test all/passes.bin --expect quiet --reject loud").ends(0, &["quiet\nPASS"]);
    sandbox.run("test all/passes.bin --expect loud").ends(1, &["lacks"]);
    sandbox.run("test all/passes.bin --reject uie").ends(1, &["has"]);
    sandbox.run("test all/passes.bin nothing.bin").ends(2, &["nothing.bin", "1 passed"]);
}

#[test]
fn junit_stays_valid_whatever_is_printed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a<&>.bin",
        test_program(&[&Vec::from_iter(1..=255)[..], b"]]></system-out>"].concat(), b'F'),
    );
    sandbox.write("b.bin", test_program(b"", b'P'));
    sandbox.run("test a<&>.bin b.bin gone.bin --junit out.xml").ends(2, &[]);
    let text = sandbox.text("out.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let first = |tag| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| first("testsuite").attribute(name).unwrap()),
        ["3", "1", "1"]
    );
    assert_eq!(first("testcase").attribute("name"), Some("a<&>.bin"));
    assert!(first("system-out").text().unwrap().ends_with("\\xFF]]></system-out>"));
}

#[test]
fn a_golden_picture_is_compared_and_a_mismatch_is_drawn() {
    let sandbox = Sandbox::new();
    // Puts the solid tile, in a colour, in the playfield's top right cell.
    let drawing = |colour: u8| {
        [&[0x3E, 3, 0x32, 0x40, 0x40, 0x3E, colour, 0x32, 0x40, 0x44][..], &test_program(b"", b'P')]
            .concat()
    };
    sandbox.write("red.bin", drawing(2));
    sandbox.write("cyan.bin", drawing(4));
    sandbox.run("red.bin --headless --frames 9 --out out").ends(0, &[]);
    sandbox.run("test red.bin --golden out/frame-000009.png").ends(0, &[]);
    sandbox
        .run("test cyan.bin --golden out/frame-000009.png")
        .ends(1, &["64 pixels differ", "216, 16"]);
    assert_eq!(Image::read(&sandbox.path("out/frame-000009.diff.png")).count(0xFF00FF), 64);
    assert_eq!(Image::read(&sandbox.path("out/frame-000009.actual.png")).count(0x00FFFF), 64);
}

#[test]
fn a_com_file_passes_by_returning() {
    let sandbox = Sandbox::new();
    // LD DE,text; LD C,9; CALL 5; LD E,'!'; LD C,2; JP 5
    let code = [0x11, 0x0F, 0x01, 0x0E, 9, 0xCD, 5, 0, 0x1E, b'!', 0x0E, 2, 0xC3, 5, 0];
    sandbox.write("HELLO.COM", [&code[..], b"one\r\ntwo$"].concat());
    sandbox.run("test HELLO.COM").ends(0, &["one\ntwo!\nPASS"]);
    sandbox.write("disk.com", [0x0E, 15, 0xCD, 5, 0, 0xC9]);
    sandbox.run("test disk.com").ends(1, &["Only the BDOS calls"]);
}

#[test]
fn lints_come_with_their_labels() {
    let sandbox = Sandbox::new();
    sandbox.write("peek.bin", [&[0x3A, 0x00, 0x4C][..], &test_program(b"", b'P')].concat());
    sandbox.write("peek.sym", "start EQU 0\nscore EQU 04C00H\n");
    for (command, status) in [("test", 1), ("run --headless --frames 2", 0)] {
        sandbox
            .run(&format!("{command} peek.bin --lint --ram random:1"))
            .ends(status, &["frame 0: $0000 (start) reads $4C00 (score)"]);
    }
}

#[test]
fn our_hardware_checks_pass_on_the_board_and_can_fail() {
    let sandbox = Sandbox::new();
    let names = sandbox.list(&repository("tests/programs"));
    for name in names.iter().filter(|name| name.starts_with("check-") && name.ends_with(".bin")) {
        sandbox.copy(&format!("tests/programs/{name}"));
    }
    sandbox.run("test .").ends(0, &["6 passed"]);
    sandbox
        .run("test . --model mame")
        .ends(1, &["FAIL  ./check-waits.bin", "FAIL  ./check-vector.bin"]);
}

#[test]
fn a_set_in_a_folder_hides_no_program_beside_it_or_below() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/pass.bin", test_program(b"", b'P'));
    sandbox.write("suite/fail.bin", test_program(b"", b'F'));
    sandbox.write("suite/more/fail.bin", test_program(b"", b'F'));
    sandbox.run("export suite/pass.bin suite").ends(0, &[]);
    sandbox.run("test suite").ends(1, &["PASS  suite (", "2 passed, 2 failed in"]);
}

#[test]
fn whatever_is_not_run_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/pass.bin", test_program(b"", b'P'));
    for name in [".hidden.bin", ".old/fail.bin", "set.zip", "._pass.bin", ".git/config"] {
        sandbox.write(&format!("suite/{name}"), test_program(b"", b'F'));
    }
    let notes = [".hidden.bin is hidden", ".old is hidden", "set.zip is an archive", "3 left out"];
    sandbox.run("test suite").ends(0, &notes);
    sandbox.run("test suite suite/.old").ends(1, &["1 failed"]);

    sandbox.write(&format!("deep/{}fail.bin", "down/".repeat(20)), test_program(b"", b'F'));
    sandbox.run("test deep").ends(2, &["over 16 folders deep"]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_a_broken_one_is_no_pass() {
    let sandbox = Sandbox::new();
    let link = |target, name| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    sandbox.write("suite/pass.bin", test_program(b"", b'P'));
    sandbox.write("elsewhere/fail.bin", test_program(b"", b'F'));
    link(".", "suite/loop");
    sandbox.run("test suite").ends(0, &["1 passed, 0 failed in"]);
    link("../elsewhere", "suite/more");
    sandbox.run("test suite").ends(1, &["FAIL  suite/more/fail.bin"]);
    link("gone", "suite/unbuilt.bin");
    sandbox.run("test suite").ends(2, &["unbuilt.bin", "1 could not be run"]);
}

#[test]
fn text_is_sought_in_any_alphabet() {
    let sandbox = Sandbox::new();
    let cases: [(&[u8], &str); 5] = [
        ("un échec".as_bytes(), "échec"),
        (b"un \xE9chec", "échec"),
        (b"un \xE9chec", "\\xE9chec"),
        ("тест: ошибка".as_bytes(), "ошибка"),
        (b"\xF2\xE5\xF1\xF2 \xED\xE5 \xEF\xF0\xEE\xF8\xE5\xEB: \xEE\xF8\xE8\xE1\xEA\xE0", "ошибка"),
    ];
    for (printed, sought) in cases {
        sandbox.write("a.bin", test_program(printed, b'P'));
        sandbox.run(&format!("test a.bin --expect {sought}")).ends(0, &[]);
        sandbox.run(&format!("test a.bin --reject {sought}")).ends(1, &["its output has"]);
    }
}

#[test]
fn a_com_file_that_has_crashed_fails() {
    let sandbox = Sandbox::new();
    // NOP; JP $5000, from where it slides through empty memory to the warm boot
    sandbox.write("wild.com", [0x00, 0xC3, 0x00, 0x50]);
    sandbox.run("test wild.com").ends(1, &["$5000", "from $0101"]);
    // DI; HALT
    sandbox.write("halts.com", [0xF3, 0x76]);
    sandbox.run("test halts.com").ends(1, &["FAIL", "$0101"]);
}
