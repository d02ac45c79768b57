//! What can fail an author's build: a picture, a lint or a cycle budget. And coverage and profiles.

use crate::common::{Image, Sandbox, test_program};

/// LD ($50C0),A; JR back
const REST: &str = "32C050 18FB";

fn program(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

fn script(sandbox: &Sandbox, arguments: &str, commands: &str) -> crate::common::Ran {
    sandbox.run_with_input(&format!("debug --headless {arguments}"), commands)
}

#[test]
fn a_game_with_no_verdict_is_tested_by_its_picture_at_a_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("coin", "20 coin1\n24 none\n");
    sandbox.run("builtin:maze --headless --frames 60 --inputs coin --out out").ends(0, &[]);
    let test = "test builtin:maze --golden out/frame-000060.png";
    sandbox.run(&format!("{test} --at 60 --inputs coin")).ends(0, &["PASS", "frame 60"]);
    sandbox.run(&format!("{test} --at 60")).ends(1, &["pixels differ"]);
    sandbox.run(&format!("{test} --at 60 --frames 9")).ends(2, &["--frames"]);
}

#[test]
fn what_goes_wrong_before_that_frame_still_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("passes.bin", test_program(b"", b'P'));
    sandbox.write("fails.bin", test_program(b"", b'F'));
    sandbox.write("starves.bin", [0x18, 0xFE]);
    sandbox.run("test passes.bin --at 30").ends(0, &["(frame 30)"]);
    sandbox.run("test passes.bin --at 30 --expect hello").ends(1, &["hello"]);
    sandbox.run("test fails.bin --at 30").ends(1, &["reported failure"]);
    sandbox.run("test starves.bin --at 30").ends(1, &["watchdog"]);
}

#[test]
fn a_lint_fails_a_test_unless_its_kind_or_place_is_allowed() {
    let sandbox = Sandbox::new();
    // NOP; LD ($1000),A
    sandbox.write("a.bin", [program("00 320010"), test_program(b"", b'P')].concat());
    sandbox.write("a.sld", "a.asm|1||0|0|0|L|,wipe,\na.asm|2||0|0|1|T|\na.asm|3||0|0|4|L|,report,\na.asm|3||0|0|4|T|\n");
    sandbox.run("test a.bin").ends(0, &[]);
    sandbox.run("test a.bin --lint --junit out.xml").ends(1, &["FAIL", "--allow rom-write"]);
    assert!(sandbox.text("out.xml").contains("<failure"));
    for allowed in ["rom-write", "rom-write@wipe", "@a.asm:2", "@0001"] {
        let ran = sandbox.run(&format!("test a.bin --lint --allow {allowed}")).ends(0, &[]);
        assert_eq!(ran.stderr, "");
    }
    for other in ["hole", "hole@wipe", "@report", "@a.asm:3"] {
        sandbox.run(&format!("test a.bin --lint --allow {other}")).ends(1, &[]);
    }
    sandbox.run("test a.bin --lint --allow @wype").ends(1, &["`wype` is no label"]);
    sandbox.run("test a.bin --lint --allow rom").ends(2, &["unwritten-ram, rom-write"]);
}

#[test]
fn elapsed_is_the_time_of_the_latest_run() {
    let sandbox = Sandbox::new();
    // LD SP,$4FC0, and at $0008 LD B,3; DJNZ $; RET. By Zilog's manual, 7 + 13 + 13 + 8 + 10.
    sandbox.write("a.bin", program(&format!("31C04F {REST} 0603 10FE C9")));
    let run = |commands| script(&sandbox, "a.bin --model mame", commands);
    run("step\nassert elapsed == 10\ncall 8\nprint 1\nassert elapsed == 51").ends(0, &[]);
    run("step\ncall 8\nassert elapsed <= 50").ends(1, &["assertion failed"]);
    run("step\nbreak A\ncall 8").ends(2, &["the register"]);
    run("step\nbreak $C\ncall 8\ncontinue\nassert elapsed == 51").ends(0, &[]);
    run("display elapsed\nstep\nstep").ends(0, &["elapsed = $000A 10", "elapsed = $000D 13"]);
    run("break 8 if elapsed > 3").ends(2, &["`tstates`"]);
    sandbox.write("a.sym", "elapsed EQU 04C00H\n");
    run("step\nassert elapsed == $4C00").ends(0, &[]);
}

#[test]
fn lcov_has_each_line_that_ran_even_in_a_future_that_was_left() {
    let sandbox = Sandbox::new();
    // LD SP,$4FC0; JR over; RET; and a pass
    sandbox.write("a.bin", [program("31C04F 1801 C9"), test_program(b"", b'P')].concat());
    sandbox.write("a.asm", "one\ntwo\nthree\nfour\n");
    let lines =
        [(1, 0), (2, 3), (3, 5), (4, 6)].map(|(line, at)| format!("a.asm|{line}||0|0|{at}|T|\n"));
    sandbox.write("a.sld", lines.concat());
    let source = sandbox.path("a.asm").canonicalize().unwrap();
    let expected = |third, hit| {
        let source = source.display();
        format!(
            "TN:\nSF:{source}\nDA:1,1\nDA:2,1\nDA:3,{third}\nDA:4,1\nLF:4\nLH:{hit}\nend_of_record\n"
        )
    };
    sandbox.run("test a.bin --lcov a.info").ends(0, &[]);
    assert_eq!(sandbox.text("a.info"), expected(0, 3));
    script(&sandbox, "a.bin --lcov a.info", "step\ncall 5\ngoto 0\nset a = 1\nstep 3").ends(0, &[]);
    assert_eq!(sandbox.text("a.info"), expected(1, 4));

    sandbox.write("bare.bin", test_program(b"", b'P'));
    sandbox.run("test bare.bin --lcov a.info").ends(2, &["source lines"]);
    script(&sandbox, "bare.bin --lcov a.info", "").ends(2, &["source lines"]);
    assert_eq!(sandbox.text("a.info"), expected(1, 4));
}

#[test]
fn waiting_in_a_loop_is_as_idle_as_a_halt() {
    let sandbox = Sandbox::new();
    let busy = |wait: &str| {
        // LD SP,$4FC0; IM 1; LD A,1; LD ($5000),A; EI; and then 26 x 512 T-states of work a frame.
        let start = format!("31C04F ED56 3E01 320050 FB 010002 0B 78 B1 20FB {wait} C30B00");
        let mut code = program(&start);
        code.resize(0x38, 0);
        // The handler acknowledges, kicks the watchdog and sets $4C00.
        code.extend(program("F5 AF 320050 32C050 3C 320050 32004C F1 FB C9"));
        sandbox.write("a.bin", code);
        let ran = script(&sandbox, "a.bin --model mame", "frame 30\nprofile 20").ends(0, &[]);
        let (before, _) = ran.stdout.split_once(" busy on average").unwrap();
        before.rsplit(' ').next().unwrap().parse::<u64>().unwrap()
    };
    let work = 26 * 512;
    // HALT, and then LD HL,$4C00; LD (HL),0; BIT 0,(HL); JR Z back
    for wait in ["76", "21004C 3600 CB46 28FC"] {
        assert!((work..work + 200).contains(&busy(wait)), "{wait}: {}", busy(wait));
    }
    assert!(busy("") > 50_600, "work that never ends is no wait");
}

#[test]
fn the_arcades_colour_numbers_give_their_colours_and_none_is_dark() {
    let sandbox = Sandbox::new();
    let ink = |colour: u8, options: &str| {
        // An `H` in that colour, in the middle of the screen.
        sandbox.write("a.bin", program(&format!("F3 3E48 321042 3E{colour:02X} 321046 {REST}")));
        sandbox.run(&format!("a.bin --headless --frames 2 --out out {options}")).ends(0, &[]);
        let pixels = Image::read(&sandbox.path("out/frame-000002.png")).pixels;
        let [_, red, green, blue] = pixels.into_iter().max().unwrap().to_be_bytes();
        [red, green, blue]
    };
    let levels = |colour| ink(colour, "--arcade-art").map(|level| level / 86);
    let named = [
        (1, [2, 0, 0]),
        (3, [2, 1, 2]),
        (5, [0, 2, 2]),
        (7, [2, 1, 0]),
        (9, [2, 2, 0]),
        (15, [2, 2, 2]),
    ];
    for (colour, expected) in named {
        assert_eq!(levels(colour), expected, "colour {colour}");
    }
    for colour in 1..32 {
        let [red, green, blue] =
            ink(colour, "--palette builtin:arcade --lookup builtin:arcade").map(u32::from);
        assert!(30 * red + 59 * green + 11 * blue > 100 * 120, "colour {colour}");
    }
}
