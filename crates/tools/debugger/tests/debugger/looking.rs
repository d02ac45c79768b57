//! Commands that explain: why, the stack, profiles, traces and source.

use pacboard_builtin::Program::Maze;
use pacboard_debugger::{Profile, row};
use pacboard_machine::Model;

use crate::rig::{Rig, maze};

#[test]
fn why_explains_the_decision_in_progress_or_else_the_latest() {
    let mut rig = Rig::new(maze(Model::Board), 3000);
    rig.says("why", "No ghost has decided");
    rig.run("frame 900; break 2966; continue; delete");
    let (entered, story) = (rig.now(), rig.run("why"));
    let tile = rig.machine().registers().hl;
    assert!(story.contains(&format!("into tile ${tile:04X}")), "{story}");
    for moves in ["step 20", "until pick_exit_done", "back", "step", "step 2", "back 2", "back 30"]
    {
        rig.run(moves);
        assert_eq!(rig.run("why"), story, "after {moves}");
    }
    rig.run("until pick_exit_done; finish");
    let way = ["right", "down", "left", "up"][usize::from(rig.machine().registers().af >> 8)];
    assert!(story.contains(&format!("goes {way}")));
    let listed = rig.run("decisions 5");
    assert_eq!(listed.matches(&entered.to_string()).count(), 1);

    rig.run(&format!("frame 1500; goto {entered}"));
    assert_eq!(rig.run("why"), story);
    rig.run("back");
    let earlier = rig.run("why");
    assert!(earlier != story && earlier.contains("goes"));
}

#[test]
fn a_decision_that_spans_a_snapshot_survives_going_back() {
    let mut rig = Rig::new(maze(Model::Board), 3000);
    rig.run("frame 900; break pick_exit_try for pinky; continue; delete; set iff1 = 0");
    let story = rig.run("why");
    // It spins where it is for a while, with the watchdog kicked by hand.
    let opcodes = rig.machine().peek_word(rig.machine().pc());
    rig.run("set word[pc] = $FE18");
    (0..3).for_each(|_| drop(rig.run("frame 10; set [50c0] = 0")));
    rig.run(&format!("set word[pc] = {opcodes}; step 5; back 3"));
    assert_eq!(rig.run("why"), story);
}

#[test]
fn the_stack_shows_calls_and_interrupts() {
    let mut rig = Rig::clockwork();
    rig.run("frame 25; until count");
    let calls = "in $0033 (count)\ncalled from $0022 (nested)\ncalled from $000C (woken)";
    assert_eq!(rig.run("stack"), calls);
    rig.says("recent 3", "call inner");
    rig.run("until handler; step");
    assert_eq!(rig.run("stack"), "in $0039 (handler+1)\ninterrupting $000C (woken)");
}

#[test]
fn the_profile_matches_the_data_sheet() {
    let mut rig = Rig::clockwork();
    rig.run("frame 30");
    let profile = Profile::of(rig.debugger.session(), 10, &());
    // From the listing's last column. Taking an interrupt in mode 1 costs 13.
    let expected =
        [(Some(0x38), 82, 82), (Some(0x20), 47, 78), (None, 46, 124), (Some(0x30), 31, 31)];
    let found =
        profile.routines.iter().map(|routine| (routine.address, routine.own, routine.total));
    assert_eq!(Vec::from_iter(found), expected.map(|(at, own, total)| (at, 10 * own, 10 * total)));
    assert_eq!(profile.frames, Vec::from_iter((20..30).map(|frame| (frame, 206))));
    assert!(
        profile.routines.iter().all(|routine| routine.address.is_none() || routine.calls == 10)
    );
    rig.says("profile 10", "10 frames, of 50688 T-states each: 206 busy");
}

#[test]
fn coverage_names_what_has_not_run() {
    let mut rig = Rig::clockwork();
    rig.run("until inner");
    let said = rig.run("coverage");
    assert!(said.starts_with("17 instructions"), "{said}");
    assert!(said.contains("(count)") && !said.contains("(nested)"), "{said}");
    Rig::new(maze(Model::Board), 20).says("continue; coverage", "maze/chooser.asm: 0 of");
}

#[test]
fn a_trace_has_a_line_for_each_instruction() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.txt");
    let mut rig = Rig::clockwork();
    rig.run(&format!("break inner; trace {}; continue; frame; trace off", path.display()));
    let text = std::fs::read_to_string(path).unwrap();
    let lines: Vec<_> = text.lines().collect();
    // Six to the first HALT, the interrupt, eight in its handler and eleven to the next HALT.
    assert_eq!(lines.len(), 26, "{text}");
    assert!(lines[1].trim().starts_with("10  0003  ED 56") && lines[1].ends_with("SP=4FC0"));
    assert!(lines[3].contains("ld (IRQ_ENABLE),a") && lines[6].contains("(interrupt)"));
}

#[test]
fn states_are_saved_and_loaded_by_command() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.state").display().to_string();
    let mut rig = Rig::clockwork();
    rig.run(&format!("break count; continue; save {path}; continue; continue; load {path}"));
    rig.run("assert frame == 1; continue; assert frame == 2; reverse-continue; assert frame == 1");
}

/// A source line's mnemonic or directive.
fn first_word(line: &str) -> &str {
    let code = line.split(';').next().unwrap();
    code.split_whitespace().find(|word| !word.ends_with(':')).unwrap_or_default()
}

#[test]
fn every_instruction_of_the_game_has_its_own_source_line() {
    let rig = Rig::new(maze(Model::Board), 1);
    let symbols = rig.debugger.session().symbols();
    let mnemonic = |address| {
        let text = row(rig.machine(), symbols, address).text;
        text.split(' ').next().unwrap().to_owned()
    };
    let addresses = Maze.debug_output().lines().filter_map(|line| {
        let (address, rest) = line.split_once(':')?;
        u16::from_str_radix(address, 16).ok().filter(|_| !rest.starts_with('\t'))
    });
    let addresses: Vec<_> = addresses.collect();
    let mnemonics: std::collections::HashSet<_> =
        addresses.iter().map(|&at| mnemonic(at)).collect();
    assert!(addresses.len() > 2000);
    for &address in &addresses {
        let (file, line) = symbols.sources().starting_at(address).unwrap();
        assert_eq!(first_word(&file.lines[line - 1]), mnemonic(address), "{}:{line}", file.name);
    }

    // If every line that looks like an instruction has one of its kind, in order, none has slipped.
    for file in symbols.sources().files() {
        assert!(file.addresses.values().is_sorted_by(|a, b| a < b), "{}", file.name);
        for (number, line) in (1..).zip(&file.lines) {
            let word = first_word(line);
            if !mnemonics.contains(word) {
                continue;
            }
            let address = rig.debugger.address(&format!("{}:{number}", file.name)).unwrap();
            assert_eq!(file.addresses.get(&number), Some(&address), "{}:{number}", file.name);
            assert_eq!(mnemonic(address), word, "{}:{number}", file.name);
        }
    }
}

#[test]
fn a_breakpoint_on_a_comment_moves_to_the_next_code() {
    let source = Maze.source("maze/chooser.asm").unwrap().1;
    let comment = 1 + source.lines().position(|line| line.contains("The turn chooser")).unwrap();
    let mut rig = Rig::new(maze(Model::Board), 3000);
    rig.says(
        &format!("break chooser.asm:{comment}; continue"),
        "$2966 (pick_exit), maze/chooser.asm:",
    );
    rig.refuses("break chooser.asm:9999", "no code at or after");
}
