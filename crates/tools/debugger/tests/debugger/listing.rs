//! The code and data map, and the user's notes.

use std::collections::BTreeSet;
use std::fs;

use pacboard_builtin::Program::Maze;
use pacboard_machine::{Model, map};
use pacboard_session::Program;
use pacboard_symbols::{Content, Symbols};

use crate::rig::{Rig, listed, maze_symbols, play_recording, session};

/// It has no labels. As code, the `!` of its text would swallow the start of the routine.
const GREETING: &str = "
    0000 31C04F  ld sp,$4FC0
    0003 210E01  ld hl,$010E
    0006 CD1101  call $0111
    0009 32C050  ld ($50C0),a
    000C 18FB    jr $0009
    010E 484921  defb HI!
    0111 7E      ld a,(hl)
    0112 321042  ld ($4210),a
    0115 C9      ret";

fn texts(rig: &mut Rig, command: &str) -> Vec<String> {
    let text =
        |line: &str| line.get(21..).map_or(line, |it| it.split(" ;").next().unwrap()).trim().into();
    rig.run(command).lines().map(text).collect()
}

#[test]
fn data_does_not_swallow_code_and_targets_have_names() {
    for frames in ["", "frame"] {
        let mut rig = Rig::new(listed(GREETING, Model::Board), 10);
        rig.run(frames);
        assert_eq!(
            texts(&mut rig, "disassemble 10E 2"),
            ["data_010E:", "defb $48,$49,$21", "sub_0111:", "ld a,(hl)"]
        );
        assert_eq!(
            texts(&mut rig, "disassemble 3 4"),
            ["ld hl,data_010E", "call sub_0111", "loc_0009:", "ld (WATCHDOG),a", "jr loc_0009"]
        );
        rig.says("break sub_0111", "at $0111");
    }
}

#[test]
fn the_map_of_a_game_without_symbols_agrees_with_its_source() {
    let mut game = session(Program::Board(Box::new(Maze.roms())), Model::Board, Symbols::default());
    play_recording(&mut game);
    let mut rig = Rig::new(game, 2000);
    rig.run("frame 1500; disassemble");
    let listing = rig.debugger.listing();
    let symbols = maze_symbols();
    // Only instructions have source lines, so any other label in ROM is on data.
    let files = symbols.sources().files().iter();
    let instructions = BTreeSet::from_iter(files.flat_map(|file| file.addresses.values().copied()));
    let tables = map::ROM.filter(|at| symbols.at(*at).is_some() && !instructions.contains(at));
    let tables = Vec::from_iter(tables);
    let is_instruction = |address: &&u16| {
        let row = listing.row(listing.index_of(**address));
        row.content == Content::Code && row.address == **address
    };
    let (code, code_found) =
        (instructions.len(), instructions.iter().filter(is_instruction).count());
    let (data, data_found) = (tables.len(), tables.iter().filter(|it| !is_instruction(it)).count());
    let figures = format!("{code_found} of {code} instructions, {data_found} of {data} tables");
    println!("{figures}");
    assert!(code > 1000 && 100 * code_found >= 99 * code, "{figures}");
    assert!(data > 30 && 100 * data_found >= 80 * data, "{figures}");
}

#[test]
fn tunes_that_have_not_played_are_not_taken_for_jumps() {
    let mut rig = Rig::new(crate::rig::maze(Model::Board), 10);
    rig.says("xref 1", "No instruction");
    assert!(!rig.run("disassemble 0 20").contains("sub_"));
}

#[test]
fn rows_cover_the_rom_once_whatever_is_in_it() {
    for seed in 0..4 {
        let mut rig = Rig::new(crate::rig::chaos(seed, Model::Board), 100);
        rig.run("catch watchdog off; frame 20; data 101..107 words; code 105..112; disassemble");
        let listing = rig.debugger.listing();
        let mut address = 0;
        for index in 0..=listing.index_of(map::ROM.end - 1) {
            let row = listing.row(index);
            assert_eq!((row.address, listing.index_of(row.next() - 1)), (address, index));
            address = row.next();
        }
        assert!(address >= map::ROM.end);
    }
}

#[test]
fn notes_shape_the_listing_and_come_back_from_a_file() {
    let mut rig = Rig::new(listed(GREETING, Model::Board), 10);
    rig.run("label 111 show; comment show One letter; data 10E..110 text; data 7..8 words");
    rig.says("disassemble 10E 2", "defb \"HI!\"");
    rig.says("disassemble show 1", "; 7?  One letter");
    rig.says("disassemble 7 1", "defw show");
    rig.says("code 6..8; disassemble 6 1", "call show");
    rig.refuses("label 0 show", "is $0111 already");
    rig.refuses("label 0 hl", "cannot be a label");
    rig.refuses("label 0", "no label of yours");
    let notes =
        "label $0111 show\ncomment $0111 One letter\ndata $010E..$0110 text\ncode $0006..$0008";
    assert_eq!(rig.run("notes"), notes);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my notes.txt");
    rig.run(&format!("notes save {}; label show; comment 111", path.display()));
    assert_eq!(rig.run("notes").lines().count(), 2);
    rig.run(&format!("notes load {0}; notes load {0}; notes save {0}", path.display()));
    assert_eq!(rig.run("notes"), notes);

    // Notes that came from a file stay in the file, and are not kept a second time.
    let mut symbols = Symbols::default();
    symbols.add_file(&path, &Default::default()).unwrap();
    let program = rig.debugger.session().setup().program.clone();
    let mut other = Rig::new(session(program, Model::Board, symbols), 10);
    other.says("label 9 rest; disassemble show 1", "One letter");
    assert_eq!(other.debugger.kept().notes, ["label $0009 rest"]);

    fs::write(&path, "label 1 one\nlable 2 two").unwrap();
    rig.refuses(&format!("notes load {}", path.display()), "my notes.txt, line 2");
    assert_eq!(rig.run("notes"), notes);
}

#[test]
fn a_comment_keeps_its_signs() {
    let mut rig = Rig::clockwork();
    rig.debugger.execute("comment kick # 1; it's \"due\"", &mut ()).unwrap();
    assert_eq!(rig.run("notes"), "comment $000F # 1; it's \"due\"");
}

#[test]
fn a_label_inside_an_instruction_that_has_run_does_not_break_it() {
    let mut rig = Rig::clockwork();
    rig.run("frame 2; label 21 operand");
    assert_eq!(texts(&mut rig, "disassemble outer 1"), ["outer:", "ld a,$76"]);
    assert_eq!(texts(&mut rig, "disassemble operand 1"), ["operand:", "halt"]);
}
