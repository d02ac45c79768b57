//! Exit 0 means that it happened, and an explanation is true or absent.

use std::collections::{BTreeSet, HashMap};

use pacboard_machine::Variant;

use crate::common::{Ran, Sandbox, repository};

fn script(options: &str, commands: &str) -> Ran {
    Sandbox::new().run_with_input(&format!("debug --headless {options}"), commands)
}

#[test]
fn a_command_that_the_frame_limit_cuts_short_fails() {
    // At power-on no call is open, so `finish` has no end.
    for commands in [
        "until 3ff0",
        "finish",
        "next 1000000",
        "over 1000000",
        "statement 1000000",
        "break 3ff0\ncontinue",
        "watch 4900\ncontinue",
        "goto 51 * 50688",
    ] {
        let place = format!("line {}", commands.lines().count());
        let ran = script("--frames 50", &format!("{commands}\nprint 1\n"));
        assert_eq!(ran.ends(1, &[&place, "by the frame limit, 50"]).stdout, "");
    }
    for commands in [
        "frame 100",
        "continue",
        "break 3ff0\ndisable 1\nlog 3ff0, a\ncontinue",
        "break frame_irq\nuntil 3ff0",
        "goto 50 * 50688\ngoto 0",
        "reverse-continue",
    ] {
        script("--frames 50", commands).ends(0, &[]);
    }
}

#[test]
fn a_command_that_the_programs_end_or_the_watchdog_cuts_short_fails() {
    let sandbox = Sandbox::new();
    // LD A,VERDICT; LD ($50A1),A; JR $
    let judging = |verdict| [0x3E, verdict, 0x32, 0xA1, 0x50, 0x18, 0xFE];
    sandbox.write("pass.bin", judging(b'P'));
    sandbox.write("fail.bin", judging(b'F'));
    sandbox.write("hang.bin", [0x18, 0xFE]);
    sandbox.write("quit.com", [0xC9]);
    for (program, commands, status, words) in [
        ("pass.bin", "until 200", 1, "the program ended"),
        ("quit.com", "until 200", 1, "the program ended"),
        ("fail.bin", "break 200\ncontinue", 1, "the program ended"),
        ("hang.bin", "until 200", 1, "catch watchdog off"),
        ("pass.bin", "break 200\ncontinue", 0, "passed"),
        ("pass.bin", "next 2", 0, "passed"),
    ] {
        let ran = sandbox.run_with_input(&format!("debug {program} --headless"), commands);
        ran.ends(status, &[words]);
    }
}

#[test]
fn with_no_limit_each_command_may_take_ten_minutes() {
    let sandbox = Sandbox::new();
    // LD ($50C0),A; JR back
    sandbox.write("idle.bin", [0x32, 0xC0, 0x50, 0x18, 0xFB]);
    // There are 36,364 frames in ten minutes.
    let ran = sandbox.run_with_input("debug idle.bin --headless", "frame 6\nbreak 99\ncontinue");
    ran.ends(1, &["line 3", "frame limit, 36370"]);
}

#[test]
fn goto_fails_before_the_history() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 20 --save-state later").ends(0, &[]);
    let ran = sandbox.run_with_input("debug --headless --load-state later", "goto 5\nprint 1");
    assert_eq!(ran.ends(1, &["before the history, which starts in frame 20"]).stdout, "");
}

#[test]
fn a_com_file_that_provably_loops_fails_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("tight.com", [0x18, 0xFE]);
    // LD C,2; LD E,0; CALL 5; JR back
    sandbox.write("calls.com", [0x0E, 2, 0x1E, 0, 0xCD, 5, 0, 0x18, 0xF7]);
    for name in ["tight.com", "calls.com"] {
        sandbox.run(&format!("test {name} --frames 2")).ends(1, &["loops for ever"]);
    }

    // Each of these comes back to the same registers, and still ends.
    // loop: LD HL,($200); DEC HL; LD ($200),HL; LD A,H; OR L; RET Z; SBC HL,HL; XOR A; JR loop
    let counts = [0x2A, 0, 2, 0x2B, 0x22, 0, 2, 0x7C, 0xB5, 0xC8, 0xED, 0x62, 0xAF, 0x18, 0xF1];
    sandbox.write("counts.com", counts);
    // LD BC,1945; wait: DEC BC; LD A,B; OR C; JR NZ,wait, which takes almost a frame;
    // loop: LD A,R; CP 3; RET Z; XOR A; JR loop
    let delay = [0x01, 0x99, 0x07, 0x0B, 0x78, 0xB1, 0x20, 0xFB];
    sandbox.write("r.com", [delay, [0xED, 0x5F, 0xFE, 3, 0xC8, 0xAF, 0x18, 0xF8]].concat());
    sandbox.run("test counts.com r.com").ends(0, &["2 passed"]);
}

#[test]
fn a_com_file_that_prints_an_error_fails_unless_told_what_to_look_for() {
    let sandbox = Sandbox::new();
    // LD DE,text; LD C,9; JP 5
    let code = [0x11, 0x08, 0x01, 0x0E, 9, 0xC3, 5, 0];
    for word in ["ERROR", "FAILED"] {
        sandbox.write("a.com", [&code[..], format!("aluop....  {word} ****$").as_bytes()].concat());
        sandbox.run("test a.com").ends(1, &[&format!("its output has \"{word}\"")]);
        sandbox.run("test a.com --expect aluop").ends(0, &[]);
        sandbox.run("test a.com --reject WRONG").ends(0, &[]);
    }
}

#[test]
fn why_says_that_the_user_has_changed_the_target_and_what_the_program_had() {
    let stop = "break 2966 for blinky at junctions\ncontinue\ndelete";
    let changed = "The target is $2E30 (column 13, row 18): you have changed it.\n\
        The program had $221D (column 25, row -1): a fixed corner.";
    for edit in [
        "set de = $2E30",
        "set de = 1\nset de = $2E30\nstep 5\nback 2",
        "set de = $2E30\nfinish",
        "back\nset de = $2E30\nstep",
        "step\nset de = $2E30",
        "step 3\nset word[pick_target] = $2E30",
    ] {
        script("", &format!("{stop}\n{edit}\nwhy blinky")).ends(0, &[changed]);
    }
    let late = "until pick_exit_scored\nstep\nset word[pick_target] = $2E30\nwhy";
    script("", &format!("{stop}\n{late}")).ends(0, &["after some exits had been scored"]);

    for edit in ["set b = 1", "set de = 1\nset de = $221D", "set de = 1\nfinish\nframe 30"] {
        let why = script("", &format!("{stop}\n{edit}\nwhy")).ends(0, &[": a fixed corner"]).stdout;
        assert!(!why.contains("changed"), "{edit}: {why}");
    }
}

#[test]
fn mames_save_points_to_dump_which_writes_the_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", [0x76, 1, 2, 3]);
    let debug = |commands| sandbox.run_with_input("debug a.bin --headless", commands);
    debug("save dump.bin,0,4000").ends(2, &["dump FILE ADDR..ADDR"]);
    debug("dump dump.bin,0,4000").ends(2, &["dump FILE ADDR..ADDR"]);
    debug("dump a.bin 0..1").ends(2, &["destroy"]);
    assert_eq!(sandbox.list("."), ["a.bin"]);

    debug("set [2] = 9\ndump \"my dump.bin\" 1..3\ndump all 0..ffff").ends(0, &["Wrote 3 bytes"]);
    assert_eq!((sandbox.read("my dump.bin"), sandbox.read("all").len()), (vec![1, 9, 3], 0x10000));
    debug("save \"a,b,c\"\nload \"a,b,c\"").ends(0, &[]);
}

#[test]
fn a_label_is_no_count_but_a_constant_is() {
    for command in ["profile pick_exit", "step frame_irq", "frame lives", "memory 0 pick_exit"] {
        script("--frames 1", command).ends(2, &["is an address, and not a count"]);
    }
    script("", "step SCARED_CRAB\nmemory 0, pick_exit_done - pick_exit").ends(0, &[]);
}

#[test]
fn disasm_lists_the_rom_above_the_ram_too() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    for name in sandbox.list("set").iter().filter(|it| it.contains(".5") || it.contains("82s")) {
        sandbox.write(&format!("bootleg/{name}"), sandbox.read(&format!("set/{name}")));
    }
    for chip in 1..=6 {
        // LD A,chip
        sandbox.write(&format!("bootleg/boot{chip}"), [0x3E, chip].repeat(0x800));
    }
    sandbox.run("disasm bootleg").ends(0, &["  3FFE  3E 04", "  8000  3E 05", "  9FFE  3E 06"]);
    sandbox.run("disasm bootleg --source").ends(0, &["org $0000", "org $8000", "; 9FFE"]);
    let high = sandbox.run("disasm bootleg --from 8002").ends(0, &["  9FFE"]).stdout;
    assert!(high.starts_with("  8002"), "{high}");
    assert!(!sandbox.run("disasm set").ends(0, &[]).stdout.contains("  8000"));
}

#[test]
fn what_is_only_guessed_is_shown_so() {
    let sandbox = Sandbox::new();
    // LD SP,$4FC0; CALL 6; JR $; and then bytes that nothing leads to
    sandbox.write("a.bin", [0x31, 0xC0, 0x4F, 0xCD, 6, 0, 0x18, 0xFE, 0x3E, 1, 0xC9]);
    let listing = sandbox.run("disasm a.bin").ends(0, &[]).stdout;
    let guessed = listing.lines().filter(|line| line.ends_with('?')).map(|line| &line[2..6]);
    assert_eq!(Vec::from_iter(guessed), ["0008", "000A"]);

    sandbox.write("b.bin", [0x31, 0xC0, 0x4F, 0xCD, 7, 0, 0, 0x18, 0xFE]);
    let debug = |commands| sandbox.run_with_input("debug b.bin --headless", commands);
    debug("step 3\nstack\nsave s").ends(0, &["\ncalled from $0003"]);
    debug("load s\nstack").ends(0, &["\nperhaps called from $0003"]);
}

#[test]
fn a_note_names_the_pens_that_were_in_doubt() {
    let sandbox = Sandbox::new();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16, 16);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header().unwrap().write_image_data(&[0, 0xFF].repeat(128)).unwrap();
    sandbox.write("two.png", file);
    for command in ["export builtin:maze out", "--headless --frames 1"] {
        let ran = sandbox.run(&format!("{command} --sprites two.png"));
        ran.ends(0, &["two.png: it has fewer colours", "pen 0 is #000000, pen 1 is #FFFFFF"]);
    }
}

/// Builds one of the C fixtures, and returns what `show` says at each stop.
fn shown_in_c(name: &str, stops: &[(usize, &str)]) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("tests/fixtures/homebrew/{name}.c"));
    let mut sdcc = sandbox.program("sdcc");
    sdcc.args("-mz80 --debug --no-std-crt0 --code-loc 0 --data-loc 0x4C00".split(' '));
    Ran::from(sdcc.arg(format!("{name}.c")).output().expect("SDCC is installed")).ends(0, &[]);
    let show = |&(line, expression): &(usize, &str)| {
        let commands = format!("until {name}.c:{line}\nshow {expression}");
        let ran = sandbox.run_with_input(&format!("debug {name}.ihx --headless"), &commands);
        let value = ran.stdout.trim().split_once(" = ").map_or("refused", |(_, value)| value);
        value.split(" (").next().unwrap().to_owned()
    };
    stops.iter().map(show).collect()
}

#[test]
#[ignore = "needs SDCC"]
fn show_follows_the_scopes_of_c_and_gives_no_doubtful_number() {
    let cases = [
        (24, "i", "2"),
        (28, "i", "1"),
        (28, "j", "3"),
        (30, "j", "refused"),
        (30, "flags", "{a = 1, on = unknown, plain = 1}"),
        (30, "flags.on", "unknown"),
        (30, "big", "5000000000"),
        (30, "*to_big", "unknown"),
        (30, "*to_small", "-7"),
    ];
    let stops = cases.map(|(line, expression, _)| (line, expression));
    assert_eq!(shown_in_c("scopes", &stops), cases.map(|case| case.2));
}

#[test]
#[ignore = "needs SDCC"]
fn show_gives_a_local_in_registers_only_while_they_hold_it() {
    // What C says that each variable is, on arriving at each line for the first time.
    let truths = [
        ("a", 8..=19, "5"),
        ("b", 8..=19, "1000"),
        ("x", 9..=19, "3"),
        ("y", 12..=19, "1200"),
        ("k", 15..=17, "0"),
    ];
    for (name, lines, truth) in truths {
        let shown = shown_in_c("registers", &Vec::from_iter(lines.map(|line| (line, name))));
        assert_eq!(shown[0], truth, "{name}: {shown:?}");
        assert!(shown.iter().all(|it| it == truth || it == "unknown"), "{name}: {shown:?}");
    }
    // A is reused by the line before.
    assert_eq!(shown_in_c("registers", &[(11, "x")]), ["unknown"]);
}

/// Each set's places in MAME's `hiscore.dat`, written as in `high-scores.tsv`.
fn mames_high_scores() -> HashMap<String, BTreeSet<String>> {
    let bytes = std::fs::read("/usr/share/games/mame/plugins/hiscore/hiscore.dat").unwrap();
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(|line| line.split(';').next().unwrap().trim());
    let lines = Vec::from_iter(lines.filter(|line| line.starts_with('@') || line.ends_with(':')));
    let place = |line: &str| {
        let numbers = line.split(',').skip(2).filter_map(|it| u32::from_str_radix(it, 16).ok());
        let [start, length, first, last] = Vec::from_iter(numbers.take(4)).try_into().ok()?;
        Some(format!("{start:04X}+{length:X}={first:02X}..{last:02X}"))
    };
    let mut sets = HashMap::new();
    for entry in lines.chunk_by(|line, next| !line.starts_with('@') || next.starts_with('@')) {
        let places = BTreeSet::from_iter(entry.iter().filter_map(|line| place(line)));
        for set in entry.iter().filter_map(|line| line.strip_suffix(':')) {
            sets.entry(set.to_owned()).or_insert_with(|| places.clone());
        }
    }
    sets
}

#[test]
#[ignore = "needs MAME"]
fn the_places_of_high_scores_are_mames() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let table = read("crates/front/player/high-scores.tsv");
    let (copied, inherited) = table.split_once("# MAME saves nothing").unwrap();
    let row_of = |part: &str, set: &str| {
        let mut rows = part.lines().map(|line| Vec::from_iter(line.split('\t')));
        let row = rows.find(|it| it.len() == 3 && it[2].split(' ').any(|it| it == set));
        row.map(|row| BTreeSet::from_iter(row[1].split(' ').map(String::from)))
    };
    let (mame, known) = (mames_high_scores(), read("crates/tools/roms/known-sets.tsv"));
    let mut compared = BTreeSet::new();
    for row in known.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let (set, parent, board) = (row[0], row[1], row[11]);
        if Variant::named(board).is_some() && compared.insert(set) {
            assert_eq!(row_of(copied, set).as_ref(), mame.get(set), "{set}");
            if let Some(places) = row_of(inherited, set) {
                assert_eq!((mame.get(set), mame.get(parent)), (None, Some(&places)), "{set}");
            }
        }
    }
    assert!(compared.len() > 100);
}
