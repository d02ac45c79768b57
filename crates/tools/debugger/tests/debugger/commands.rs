//! What holds for all commands: their names, their arguments and their files.

use std::fs;

use pacboard_files::Gate;
use pacboard_machine::Model;

use crate::rig::{Rig, maze};

/// The usage of each command, as `help` gives it from the table.
fn usages() -> Vec<String> {
    let help = Rig::clockwork().run("help");
    let is_description = |word: &str| {
        word.starts_with(char::is_uppercase) && word.chars().nth(1).is_some_and(char::is_lowercase)
    };
    let usage = |line: &str| {
        Vec::from_iter(line.split_whitespace().take_while(|word| !is_description(word))).join(" ")
    };
    help.lines().map(usage).filter(|usage| !usage.is_empty()).collect()
}

#[test]
fn every_short_form_that_a_release_accepted_means_what_it_did() {
    let mut rig = Rig::clockwork();
    let lines = include_str!("../short-forms.txt").lines().filter(|line| !line.starts_with('#'));
    for (name, forms) in lines.map(|line| line.split_once(':').unwrap()) {
        for form in forms.split_whitespace().chain([name]) {
            let help = rig.attempt(&format!("help {form}")).unwrap_or_default();
            assert_eq!(help.split(' ').next(), Some(name), "make `{form}` an alias of it");
        }
    }
}

#[test]
fn the_manual_has_a_row_for_each_command() {
    let manual = include_str!("../../../../../docs/debugger.md").replace("\\|", "|");
    for usage in usages() {
        assert!(manual.contains(&format!("| `{usage}` |")), "{usage}");
    }
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    let mut rig = Rig::clockwork();
    for (typed, meant) in [("brake 0", "break"), ("xrefs 0", "xref"), ("lable 0 x", "label")] {
        rig.refuses(typed, &format!("Did you mean `{meant}`?"));
    }
}

#[test]
fn an_address_is_a_whole_expression() {
    let mut rig = Rig::new(maze(Model::Board), 2000);
    rig.says("log pick_exit + 3, hl", "at $2969");
    rig.says("log pick_exit hl", "at $2966");
    rig.says("set hl = $4D12; memory hl & $ff00", "4D00  ");
    assert_eq!(rig.run("memory hl & $ff00 2 * 16").lines().count(), 2);
    rig.says("watch lives + 1 .. lives + 2 if a", "watch lives + 1..lives + 2 if a");
    rig.says("comment pick_exit + 3 from: here; notes", "comment $2969 from: here");
    rig.says("comment pick_exit - the start; notes", "comment $2966 - the start");
    rig.refuses("set [$10000] = 1", "addresses run from");
}

#[test]
fn a_sum_that_starts_like_a_hex_address_is_refused() {
    let mut rig = Rig::clockwork();
    rig.refuses("break 2966+3", "hex (write $2966) or decimal (write $0B96)");
    rig.refuses("print [4000+0]", "hex (write $4000)");
    rig.refuses("display [4000+0]", "hex (write $4000)");
    rig.says("print [hl+1000]", "For hex, write $1000");
    for command in ["break 2966", "break $2966+3", "break outer+10", "print 4000+0"] {
        assert!(!rig.run(command).contains("warning"), "{command}");
    }
}

#[test]
fn nothing_after_a_commands_arguments_is_ignored() {
    let mut rig = Rig::clockwork();
    rig.run("break 0; search start");
    for command in [
        "break 1 2",
        "watch 4C00 4C01",
        "catch watchdog of",
        "delete 1 x",
        "ignore 1 2 3",
        "narrow 1 blinky",
        "step 1 2",
        "until 1 2",
        "goto 1 2",
        "print 1 2",
        "assert 1 0",
        "display 1 2",
        "memory 0 1 2",
        "who 1 2",
        "xref 1 2",
        "search up 2",
        "search == 1 2",
        "label 0 two words",
        "data 0..1 bytes 2",
        "code 0..1 2",
        "set a = 1 2",
        "asm 0 ret z 1",
        "why blinky pinky",
        "reset now",
        "save \"one\" two",
    ] {
        assert!(rig.attempt(command).is_err(), "{command}");
    }
}

#[test]
fn no_line_makes_a_command_panic() {
    let pieces = [
        "0", "FFFF", "$FFFF", "-1", "4C00", "..", ",", "(", ")", "[", "]", "+", "?", ":", "\"",
        "'", "é", "hl", "ix", "$", "outer", "if", "for", "at", "==", "=", "ld", "jr", "text",
        "words", "#", "!", "last", "1", "%", "@", "\"\"",
    ];
    // These would run for long, or write files.
    let is_safe =
        |usage: &&String| !["FILE", "DIR", "[N]", "TSTATES"].iter().any(|it| usage.contains(it));
    let usages = usages();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut rig = Rig::clockwork();
    let mut accepted = 0;
    for usage in usages.iter().filter(is_safe) {
        for _ in 0..150 {
            let mut line = format!("{} ", usage.split(' ').next().unwrap());
            for _ in 0..rng.usize(1..6) {
                line += pieces[rng.usize(..pieces.len())];
                line += ["", " "][rng.usize(..2)];
            }
            accepted += usize::from(rig.debugger.execute(&line, &mut ()).is_ok());
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn quotes_hold_a_files_name_together() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("run"), "mine").unwrap();
    let mut rig = Rig::clockwork();
    rig.run(&format!("frame 3; save \"{}\" # three; frame", path("run #2.state")));
    rig.run(&format!("load \"{}\"; assert frame == 3", path("run #2.state")));
    rig.run(&format!("save {}", path("no quotes.state")));
    rig.refuses(&format!("save \"{}", path("run #3")), "quote");
    assert_eq!(fs::read_to_string(path("run")).unwrap(), "mine");
    assert!(folder.path().join("no quotes.state").exists());
}

#[test]
fn no_command_writes_over_an_input_another_output_or_a_foreign_file() {
    let mut writers = Vec::new();
    for usage in usages() {
        let (name, forms) = usage.split_once(' ').unwrap_or((&usage, ""));
        for form in forms.trim_matches(['[', ']']).split(" | ") {
            let command = format!("{name} {form}").replace("ADDR", "0");
            let reads = command.contains("load") || name == "insert";
            if (form.contains("FILE") || form.contains("DIR")) && !reads {
                writers.push(command);
            }
        }
    }
    assert!(writers.len() >= 5, "{writers:?}");

    for command in writers {
        for role in ["input", "output", "foreign", "free"] {
            let folder = tempfile::tempdir().unwrap();
            // An export writes this name among others.
            let path =
                folder.path().join(if command.contains("DIR") { "pacman.6e" } else { "file" });
            let bytes: &[u8] = if role == "foreign" { b"PK\x03\x04" } else { b"" };
            let gate = Gate::default();
            if role != "free" {
                fs::write(&path, bytes).unwrap();
            }
            match role {
                "input" => gate.add_input(&path),
                "output" => gate.claim(&path, pacboard_files::Kind::Sound).unwrap(),
                _ => {}
            }
            let mut rig = Rig::clockwork();
            rig.debugger.set_gate(gate);
            let line = command.replace("FILE", &format!("\"{}\"", path.display()));
            let line = line.replace("DIR", &format!("\"{}\"", folder.path().display()));
            let outcome = rig.attempt(&format!("{line}; step"));
            rig.debugger.into_session().unwrap();

            assert_eq!(outcome.is_ok(), role == "free", "{command} on {role}: {outcome:?}");
            assert_eq!(fs::read(&path).unwrap() == bytes, role != "free", "{command} on {role}");
            assert!(role == "free" || fs::read_dir(&folder).unwrap().count() == 1, "{command}");
        }
    }
}
