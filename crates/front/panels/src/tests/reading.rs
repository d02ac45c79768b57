//! Finding one's way round a program, and making notes and patches.

use egui::{pos2, vec2};
use pacboard_builtin::Program::Maze;
use pacboard_machine::Roms;
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use crate::panel::Panel;
use crate::workbench::rig::{User, session};
use crate::{Event, Key, Modifiers, PointerButton};

/// A program with no symbols, shown in the disassembly.
fn unknown_program() -> User {
    #[rustfmt::skip]
    let pieces: [(usize, &[u8]); 3] = [
        (0x0000, &[
            0x31, 0xC0, 0x4F, // ld sp,$4FC0
            0xCD, 0x00, 0x20, // call $2000
            0x32, 0x00, 0x4D, // ld ($4D00),a
            0x18, 0xF8,       // jr $0003
        ]),
        (0x000B, b"HELLO"),
        (0x2000, &[0x3E, 0x07, 0xC9]), // ld a,7; ret
    ];
    let mut roms = Roms::blank();
    // Bytes that are all the same would make one row.
    fastrand::Rng::with_seed(1).fill(&mut roms.program[0x100..]);
    for (address, bytes) in pieces {
        roms.program[address..][..bytes.len()].copy_from_slice(bytes);
    }
    let mut user = User::new(session(Program::Board(Box::new(roms)), Symbols::default()), 1.0);
    user.open(Panel::Disassembly);
    user
}

#[test]
fn a_double_click_follows_a_call_and_there_is_a_way_back() {
    let mut user = unknown_program();
    assert!(!user.sees("2000  3E 07"));
    let call = user.find("call sub_2000").center();
    user.click_at(PointerButton::Primary, call);
    user.drag(PointerButton::Primary, call, call);
    assert!(user.sees("2000  3E 07") && !user.sees("0003  CD"));

    user.send([Event::Modifiers(Modifiers { alt: true, ..Modifiers::default() })]);
    user.press(Key::ArrowLeft);
    assert!(user.sees("0003  CD") && !user.sees("2000  3E 07"));
}

#[test]
fn a_reference_leads_to_the_caller() {
    let mut user = unknown_program();
    user.click("Go to address");
    user.enter("2000");
    user.choose("2000  3E 07", "References to $2000");
    user.click("calls");
    assert!(user.sees("0003  CD"));
}

#[test]
fn the_call_stack_names_a_routine_that_has_no_symbol() {
    let mut user = unknown_program();
    user.run("step 3");
    user.wait();
    assert!(user.sees("2002  sub_2000"));
}

#[test]
fn the_scroll_bar_reaches_both_ends() {
    let mut user =
        User::new(session(Program::Board(Box::new(Maze.roms())), Symbols::default()), 1.0);
    user.open(Panel::Disassembly);
    let top = pos2(671.0, user.find("0000  F3").center().y);
    let bottom = top + vec2(0.0, 600.0);
    user.drag(PointerButton::Primary, top, bottom);
    let listing = user.debugger.listing();
    let last = listing.row(listing.row_count() - 1).address;
    assert!(user.sees(&format!("{last:04X}  ")) && !user.sees("0000  F3"));
    user.drag(PointerButton::Primary, top + vec2(0.0, 200.0), pos2(top.x, 0.0));
    assert!(user.sees("0000  F3"));
}

#[test]
fn notes_are_made_and_removed_by_right_click() {
    let mut user = unknown_program();
    user.choose("0003  CD", "Label…");
    user.enter("again");
    assert!(user.sees("again:") && user.sees("jr again"));
    user.choose("0003  CD", "Comment…");
    user.enter("once more; #2");
    assert!(user.sees("; once more; #2"));

    // Escape changes nothing, and gives the keyboard back.
    user.choose("again:", "Label…");
    user.type_text("other");
    user.press(Key::Escape);
    user.enter("break 6");
    assert!(user.sees("again:") && user.debugger.points().len() == 1);
    user.choose("again:", "Label…");
    user.press(Key::Backspace);
    user.press(Key::Enter);
    assert!(user.debugger.session().symbols().own_notes().labels.is_empty());

    for (content, text) in [("Bytes", "defb $48"), ("Text", "defb \"H"), ("Code", "ld c,b")] {
        user.choose("000B  48", "Mark ");
        user.click(content);
        assert!(user.sees(text), "{text}");
    }
}

#[test]
fn shift_selects_several_lines_to_mark() {
    let mut user = unknown_program();
    user.click("0003  CD");
    user.send([Event::Modifiers(Modifiers { shift: true, ..Modifiers::default() })]);
    user.click("0006  32");
    user.send([Event::Modifiers(Modifiers::default())]);
    user.choose("0003  CD", "Mark $0003..$0008 as");
    user.click("Words");
    assert!(user.sees("defw $00CD"));
}

#[test]
fn a_patch_is_assembled_listed_and_undone() {
    let mut user = unknown_program();
    user.choose("0006  32", "Assemble…");
    user.enter("ld ($4D05),a");
    assert_eq!(user.machine().peek_word(7), 0x4D05);
    user.open(Panel::Patches);
    let row = user.find(" was ");
    user.click_at(PointerButton::Primary, pos2(1227.0, row.center().y));
    assert_eq!(user.machine().peek_word(7), 0x4D00);
    assert!(user.sees("There are no patches"));
}

#[test]
fn memory_is_searched_and_a_byte_is_watched_and_traced() {
    let mut user = unknown_program();
    user.open(Panel::Memory);
    user.click("Search");
    user.click("Find 3E");
    user.enter("\"LLO\"");
    assert!(user.sees("1 found") && user.sees("000D 4C"));

    user.click("Start");
    user.run("step 5");
    user.click("Up");
    // The call has changed a byte of the stack too.
    assert!(user.sees("2 left"));
    user.click("== value");
    user.enter("7");
    assert!(user.sees("1 left"));

    user.choose("4D00 07", "Who wrote");
    user.wait_for_stop();
    assert!(user.sees("was last written by $0006"));
    user.click("4D00 07");
    let byte = user.find("4D00  07").left_center() + vec2(50.0, 0.0);
    user.click_at(PointerButton::Secondary, byte);
    user.click("Stop when written");
    user.press(Key::F5);
    user.wait_for_stop();
    assert!(user.sees("Watchpoint 1, stopped at $0009"));
}
