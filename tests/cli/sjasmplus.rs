//! sjasmplus's files. The fixtures are what version 1.23.1 wrote for the sources beside them.

use crate::common::{Ran, Sandbox};

fn with(names: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names.split(' ') {
        sandbox.copy(&format!("tests/fixtures/sjasmplus/{name}"));
    }
    sandbox
}

fn debug(sandbox: &Sandbox, arguments: &str, commands: &str) -> Ran {
    sandbox.run_with_input(&format!("debug --headless --frames 10 {arguments}"), commands)
}

#[test]
fn a_raw_file_that_has_lost_its_gap_does_not_fit_its_symbols() {
    let sandbox = with("gap.asm gap.bin gap.sld.txt");
    let warning = ["does not fit gap.sld.txt", "SAVEBIN"];
    sandbox.run("test gap.bin --frames 30").ends(1, &warning);
    sandbox.run("gap.bin --headless --frames 1").ends(0, &warning);

    // With data after the code, the file is long enough.
    let raw = sandbox.read("gap.bin");
    sandbox.write("gap.bin", [&raw[..], &[0x21; 100]].concat());
    sandbox.run("gap.bin --headless --frames 1").ends(0, &warning);

    sandbox.write("gap.bin", [&raw[..3], &[0; 0x35], &raw[3..]].concat());
    assert_eq!(sandbox.run("test gap.bin").ends(0, &[]).stderr, "");
}

#[test]
fn a_listing_or_a_sym_file_alone_leads_to_sld() {
    let sandbox = with("small.bin small.lst small.sym");
    debug(&sandbox, "small.bin --symbols small.lst", "").ends(2, &["--sld"]);
    debug(&sandbox, "small.bin", "").ends(0, &["small.sym does not tell constants", "--sld"]);
    sandbox.copy("tests/fixtures/sjasmplus/small.sld.txt");
    let ran = debug(&sandbox, "small.bin", "disassemble 0 6").ends(0, &["rest:"]);
    assert!(!ran.stdout.contains("width:") && ran.stderr.is_empty(), "{ran:?}");
}

#[test]
fn a_line_in_a_macro_stops_in_each_use() {
    let sandbox = with("small.bin small.sld.txt small.asm twice.inc");
    debug(&sandbox, "small.bin", "break twice.inc:3\ncontinue\nassert pc == 6 && a == 10")
        .ends(0, &[]);
    // As if each `inc a` came from a use of its own.
    sandbox.write("small.sld.txt", sandbox.text("small.sld.txt").replace("inc|2", "inc|3"));
    let commands = "break twice.inc:3\ncontinue\nassert pc == 5\ncontinue\nassert pc == 6";
    debug(&sandbox, "small.bin", commands).ends(0, &["2 uses"]);
}

#[test]
fn structures_are_shown_and_local_labels_found() {
    let sandbox = with("marks.asm marks.bin marks.sld.txt");
    let ran = debug(&sandbox, "marks.bin", "step 4\nstep\nshow player");
    ran.ends(1, &["`HL < 1000` at marks.asm:19 is false"]);
    sandbox
        .write("marks.sld.txt", sandbox.text("marks.sld.txt").replace("HL < 1000", "HL <= 1000"));
    let commands = "until .rest\nassert pc == start.rest\nshow player\nshow player.score + 1";
    let ran = debug(&sandbox, "marks.bin", commands).ends(0, &[]);
    assert_eq!(
        ran.stdout,
        "x becomes 42\nplayer = {x = 42, y = 0, score = 1000}\nplayer.score + 1 = 1001\n"
    );
}

#[test]
fn assertions_fail_a_test_and_logpoints_print() {
    let sandbox = with("marks.asm marks.bin marks.sld.txt");
    let sld = sandbox.text("marks.sld.txt");
    let test = |comment: &str| {
        sandbox.write("marks.sld.txt", sld.replace("ASSERTION HL < 1000", comment));
        sandbox.run("test marks.bin --at 1")
    };
    test("ASSERTION HL < 1000")
        .ends(1, &["x becomes 42\n", "`HL < 1000` at marks.asm:19 is false"]);
    test("ASSERTION").ends(1, &["is false"]);
    test("ASSERTION (w@(player + 2) == 0x3E8) && b@(player.x) == 42 ; so far").ends(0, &[]);
    test("ASSERTION pc == .rest").ends(0, &[]);
    test("ASSERTION nobody == 1").ends(0, &["warning: the comment at marks.asm:19", "nobody"]);
    test("LOGPOINT [HIT] ${w@(player.score):hex16} ${a:bits}").ends(0, &["[HIT] $03E8 00101010\n"]);
}
