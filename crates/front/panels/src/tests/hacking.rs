//! Writing a routine, balancing its chip, and painting.

use egui::{Key, vec2};
use pacboard_machine::Roms;
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use crate::PointerButton::Primary;
use crate::panel::Panel;
use crate::workbench::rig::{User, maze, session};

#[test]
fn a_routine_is_written_changed_and_balanced() {
    let mut roms = Roms::blank();
    roms.program.fill(0xFF);
    let roms = roms.with_program(include_bytes!("../../../../../tests/programs/habits.bin"));
    let mut user = User::new(session(Program::Board(Box::new(roms)), Symbols::default()), 1.0);
    user.enter("asm 300");
    user.enter("again: djnz agian");
    assert!(user.sees("line 1 of the routine") && !user.debugger.is_in_routine());
    (0..4).for_each(|_| user.press(Key::Backspace));
    user.enter("ain");
    assert!(user.sees("2 bytes, with 3324 left after it"));
    user.click("Assemble (");
    assert_eq!(user.machine().peek_word(0x300), 0xFE10);

    // The second time, the text is there, even in another window.
    user.workbench = crate::Workbench::new(None, 1.0);
    user.wait();
    user.enter("asm again");
    assert!(user.sees("again: djnz again") && !user.sees("changed since"));
    user.run("set [301] = 0");
    assert!(user.sees("changed since"));
    user.click("Assemble (");
    user.open(Panel::Patches);
    user.click("Balance at $0FFC");
    assert!(!user.sees("Self-test") && user.debugger.patches().len() == 2);
}

#[test]
fn a_tile_is_enlarged_and_drawn_on() {
    let mut user = User::new(maze(), 1.0);
    user.open(Panel::Tiles);
    let below = |user: &mut User, text: &str| user.find(text).left_bottom() + vec2(2.0, 11.0);
    let first_tile = below(&mut user, "Tile ROM");
    user.click_at(Primary, first_tile);
    user.click("Pen 2");
    let corner = below(&mut user, "Tile $00");
    user.click_at(Primary, corner + vec2(2.0, 2.0));
    let video = user.machine().video();
    assert_eq!(video.tile_pixel(0, 1, 0, 0), video.pen(1, 2).1);
    user.open(Panel::Patches);
    assert!(user.sees("tile $00 painted"));

    let painted = user.debugger.patches();
    user.run("patches off");
    user.open(Panel::Tiles);
    let corner = below(&mut user, "Switch the patches on");
    user.click_at(Primary, corner + vec2(30.0, 30.0));
    assert!(user.debugger.patches().is_empty());
    user.click("Switch the patches on");
    assert_eq!(user.debugger.patches(), painted);
}
