//! What 0.2.0 stored. `tests/fixtures/release-2/README.md` says what each fixture is.

use std::path::Path;

use super::{assert_runs_on, copy_folder, expected, sha256};
use crate::common::Sandbox;
use crate::common::desktop::{Desktop, wait_until};

const FIXTURES: &str = "tests/fixtures/release-2";
/// Where the programs were when the desktop's folders were made.
const FIRST_HOME: &str = "/tmp/pacboard-0.2.0";

fn add_fixtures(sandbox: &Sandbox) {
    for folder in ["programs", "runs", "desktop"] {
        copy_folder(sandbox, &format!("{FIXTURES}/{folder}"), ".");
    }
    for table in ["cases", "desktop", "expected"] {
        sandbox.copy(&format!("{FIXTURES}/{table}.txt"));
    }
}

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    add_fixtures(&sandbox);
    sandbox
}

/// Runs each case from its state or its replay. The file has to bring its own settings.
fn check(start: &str, option: &str, ending: &str) {
    let sandbox = with_fixtures();
    let cases = sandbox.text("cases.txt");
    assert_eq!(cases.lines().count(), 10);
    for line in cases.lines() {
        let words = Vec::from_iter(line.split_whitespace());
        let name = words[0];
        let program = if words.get(2) == Some(&"--set") { &words[1..4] } else { &words[1..2] };
        let options = format!("{} {option} {name}.{ending}", program.join(" "));
        let notes = assert_runs_on(&sandbox, &format!("{name} {start}"), 1500, &options);
        assert!(!notes.contains("different"), "{notes}");
    }
}

#[test]
fn its_states_run_on_to_the_same_bytes() {
    check("state", "--load-state", "state");
}

#[test]
fn its_replays_give_the_same_bytes() {
    check("replay", "--inputs", "inputs");
}

#[test]
fn its_pattern_clears_its_level() {
    let sandbox = with_fixtures();
    assert_runs_on(&sandbox, "pattern", 3200, "--inputs pattern.inputs");
    // The index of level 6.
    let script = "frame 3200\nassert [level_index] == 5";
    sandbox.run_with_input("debug --headless --inputs pattern.inputs", script).ends(0, &[]);
}

#[test]
fn its_notes_file_has_its_label_comment_and_range() {
    let listing = ["each_frame:", "60.6 × a second", "defw"];
    with_fixtures().run("disasm tally.bin --symbols tally.notes --to 80").ends(0, &listing);
}

#[test]
fn the_record_of_its_export_tells_its_chips_from_a_users_own() {
    let sandbox = with_fixtures();
    sandbox.run("export tally.bin exported").ends(0, &[]);
    assert!(sandbox.read("exported/pacman.6e").starts_with(&sandbox.read("tally.bin")));

    let sandbox = with_fixtures();
    sandbox.write("exported/pacman.6f", [1; 4096]);
    sandbox.run("export tally.bin exported").ends(2, &["pacman.6f"]);
}

#[test]
fn its_settings_and_menu_choices_are_in_force() {
    let typed = ["scale = 1", r#"stick = "oldest""#, r#"coin1 = ["C"]"#];
    let chosen = ["scan-lines = true", "volume = 80", r#"up = ["I"]"#];
    let settings = with_fixtures().run("settings").ends(0, &[]).stdout;
    for setting in typed.into_iter().chain(chosen) {
        let is_set = |line: &str| line.split(" #").next().unwrap().trim() == setting;
        assert!(settings.lines().any(is_set), "no `{setting}` in {settings}");
    }
}

/// Gives the files of a program that was kept under its path the names that 0.2.0 would have
/// given them in this sandbox.
fn move_home(sandbox: &Sandbox, program: &str) {
    let key = |home: &Path| sha256(home.join(program).to_str().unwrap())[..16].to_owned();
    let (old, new) = (key(FIRST_HOME.as_ref()), key(&sandbox.path("").canonicalize().unwrap()));
    for folder in ["config/pacboard/programs", "config/pacboard/switches", "data/pacboard/states"] {
        let name = sandbox.list(folder).into_iter().find(|name| name.starts_with(&old)).unwrap();
        let folder = sandbox.path(folder);
        std::fs::rename(folder.join(&name), folder.join(name.replace(&old, &new))).unwrap();
    }
}

/// A row of `desktop.txt`, at the desktop that has the release's folders.
struct Visit<'a> {
    desktop: &'a Desktop,
    name: &'a str,
    program: &'a str,
}

impl Visit<'_> {
    #[track_caller]
    fn assert_in_state(&self, state: &str, condition: &str) {
        let debug = format!("debug {} --headless --load-state {state}", self.program);
        let ran = self.desktop.sandbox.run_with_input(&debug, &format!("assert {condition}"));
        assert_eq!(ran.status, 0, "{}: {ran:#?}", self.name);
    }

    fn check_switches_and_high_score(&self, lives: &str) {
        let play = format!("{} --frames 90 --save-state played.state", self.program);
        self.desktop.start(&play).finish().ends(0, &[]);
        // Bits 2 and 3 of the switches.
        let bits = ["1", "2", "3", "5"].iter().position(|&value| value == lives).unwrap();
        self.assert_in_state("played.state", &format!("([5080] >> 2 & 3) == {bits}"));
        let case = format!("desktop {}", self.name);
        if let Some(best) = expected(&self.desktop.sandbox, &case, "best") {
            self.assert_in_state("played.state", &format!("word[4E88] == {best}"));
        }
    }

    fn check_slot(&self, slot: usize) {
        let process = self.desktop.start(&format!("{} --save-state loaded.state", self.program));
        self.desktop.focus_game();
        self.desktop.xdotool(&format!("key p {}F7 Escape Down Return", "F5 ".repeat(slot - 1)));
        process.finish().ends(0, &[]);
        self.assert_in_state("loaded.state", "frame > 200");
        let options = format!("{} --load-state loaded.state", self.program);
        assert_runs_on(&self.desktop.sandbox, &format!("desktop {}", self.name), 3000, &options);
    }

    fn check_debugger(&self, owner: &str, address: &str) {
        let (sandbox, name) = (&self.desktop.sandbox, self.name);
        let script = format!(
            "notes save {name}.notes\ncontinue\nsave {name}-1.state\ncontinue\nsave {name}-2.state"
        );
        sandbox.write("script", script);
        let process = self.desktop.start(&format!("debug {} --script script", self.program));
        let window = self.desktop.focus("pacboard debugger");
        assert_eq!(self.desktop.geometry(&window).1, (1180, 730), "{name}");
        wait_until("both points", || {
            sandbox.path(&format!("{name}-2.state")).exists().then_some(())
        });
        self.desktop.xdotool("type quit");
        self.desktop.xdotool("key Return");
        process.finish().ends(0, &[]);

        let notes = sandbox.text(&format!("{name}.notes"));
        let label = format!("label $00{address} {owner}_tick\n");
        let comment = format!("comment $00{address} The frame of {owner} begins\n");
        for note in [&label, &comment, "data $3F00..$3F0F words\n"] {
            assert!(notes.contains(note), "{name} has no `{note}` in {notes}");
        }
        self.assert_in_state(
            &format!("{name}-1.state"),
            &format!("pc == ${address} && frame == 12"),
        );
        self.assert_in_state(&format!("{name}-2.state"), "frame == 15");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwininfo"]
fn each_program_has_what_its_window_kept() {
    let desktop = Desktop::new();
    add_fixtures(&desktop.sandbox);
    move_home(&desktop.sandbox, "tally.bin");
    move_home(&desktop.sandbox, "exported");
    let table = desktop.sandbox.text("desktop.txt");
    assert_eq!(table.lines().count(), 6);
    for line in table.lines() {
        let [name, owner, address, lives, slot, program] =
            Vec::from_iter(line.split_whitespace()).try_into().unwrap();
        let visit = Visit { desktop: &desktop, name, program };
        visit.check_switches_and_high_score(lives);
        visit.check_slot(slot.parse().unwrap());
        visit.check_debugger(owner, address);
    }
}
