//! `debug --headless` and `disasm`.

use crate::common::desktop::{Process, wait_until};
use crate::common::{Ran, Sandbox};

#[test]
fn results_go_to_standard_output_and_nothing_else_does() {
    let ran = Sandbox::new().run_with_input(
        "debug --headless --break 2966",
        "continue\nprint pc\nstep 3\nback 3\nprint pc\n",
    );
    assert_eq!(ran.ends(0, &["pick_exit"]).stdout, "$2966 10598\n$2966 10598\n");
}

#[test]
fn a_script_ends_with_1_for_a_false_assert_and_2_for_nonsense() {
    let sandbox = Sandbox::new();
    let deep = format!("print {}1{}", "(".repeat(10_000), ")".repeat(10_000));
    for (line, status, text) in [
        ("assert pc == 1", 1, "assertion failed"),
        ("contniue", 2, "`continue`"),
        ("break c", 2, "register"),
        ("break 2966 if a=5", 2, "=="),
        ("print 1/0", 2, "division by zero"),
        (&deep, 2, "line 2"),
    ] {
        sandbox.write("script", format!("\u{FEFF}# A comment\r\n{line}\r\nprint 5\r\n"));
        assert_eq!(
            sandbox
                .run("debug --headless --script script")
                .ends(status, &[text, "script, line 2"])
                .stdout,
            ""
        );
    }
    sandbox.run("debug --headless --break nowhere").ends(2, &["nowhere"]);
}

#[test]
fn frames_stops_a_run_and_the_verdict_does_too() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run_with_input("debug --headless --frames 32", "continue\nprint frame\n").stdout,
        "$0020 32\n"
    );
    // LD A,'P'; LD ($50A0),A; LD ($50A1),A; HALT
    sandbox.write("p.bin", [0x3E, b'P', 0x32, 0xA0, 0x50, 0x32, 0xA1, 0x50, 0x76]);
    sandbox.write("p.sym", "done EQU 00008H\n");
    assert_eq!(
        sandbox
            .run_with_input("debug p.bin --headless", "continue\nassert pc == done\n")
            .ends(0, &["passed"])
            .stdout,
        "P\n"
    );
}

#[test]
fn the_built_in_game_shows_its_source_at_the_chooser() {
    let script =
        "break 2966\ncontinue\nwhy\ndelete\nbreak 2966 for blinky\ncontinue\nsource\nwhy\n";
    Sandbox::new()
        .run_with_input("debug --headless", script)
        .ends(0, &["maze/chooser.asm", "; The turn chooser", "the demo player", "Blinky"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_an_endless_script_and_keeps_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("script", "frame\nsave started\ncontinue\n");
    let mut process =
        Process::start(&mut sandbox.command("debug --headless --script script --save-state last"));
    wait_until("the script to start", || sandbox.path("started").exists().then_some(()));
    process.signal("INT");
    process.finish().ends(130, &[]);
    sandbox.run_with_input("debug --headless --load-state last", "assert frame > 0\n").ends(0, &[]);
}

#[test]
fn disasm_labels_code_and_names_the_hardware() {
    let sandbox = Sandbox::new();
    let listing = sandbox.run("disasm --from 2966 --to $2969").ends(0, &[]).stdout;
    assert!(listing.starts_with("pick_exit:\n  2966  22 3E 4D     ld (pick_from),hl"), "{listing}");
    assert_eq!(listing.lines().count(), 3);
    sandbox.run("disasm builtin:testcard").ends(0, &["ld (WATCHDOG),a", "ld a,(DSW1)"]);
}

#[test]
fn the_first_stop_for_ghosts_at_junctions_is_a_real_choice() {
    let sandbox = Sandbox::new();
    sandbox.write("script", "continue\nwhy\n");
    let mut command = sandbox.command("debug --headless --script script --break");
    let ran = Ran::from(command.arg("2966 for ghosts at junctions").output().unwrap());
    let why = ran.ends(0, &["column"]).stdout;
    let is_open_exit = |line: &&str| line.starts_with("  ") && !line.contains("barred");
    assert!(!why.contains("demo") && why.lines().filter(is_open_exit).count() >= 2, "{why}");
}

#[test]
fn a_command_does_not_write_over_the_program_or_the_script() {
    let sandbox = Sandbox::new();
    sandbox.write("p.bin", [0x76]);
    for command in ["save", "screenshot", "trace", "notes save"] {
        for input in ["p.bin", "script"] {
            sandbox.write("script", format!("{command} {input}\n"));
            sandbox.run("debug p.bin --headless --force --script script").ends(2, &["destroy"]);
        }
    }
    assert_eq!(sandbox.read("p.bin"), [0x76]);
}
