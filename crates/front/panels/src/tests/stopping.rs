//! Stopping at the ghosts' turns, stepping through source, and searches of history.

use egui::vec2;
use pacboard_machine::Roms;
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use super::DEMO_FRAME;
use crate::Key;
use crate::panel::Panel;
use crate::workbench::rig::{User, maze, session};

fn points(user: &User) -> Vec<String> {
    let in_force = user.debugger.points().iter().filter(|point| point.enabled);
    in_force.map(|point| point.text.clone()).collect()
}

#[test]
fn ticking_a_ghost_narrows_the_breakpoint_that_is_there() {
    let mut user = User::new(maze(), 1.0);
    user.run("break pick_exit if a");
    for (tick_box, expected) in [
        ("Pinky", Some(" for pinky")),
        ("Blinky", Some(" for blinky, pinky")),
        ("at junctions", Some(" for blinky, pinky at junctions")),
        ("Pinky", Some(" for blinky at junctions")),
        ("Blinky", None),
        ("Clyde", Some(" for clyde at junctions")),
    ] {
        user.click(tick_box);
        user.wait();
        let expected = expected.map(|filter| format!("break pick_exit{filter} if a"));
        assert_eq!(points(&user), Vec::from_iter(expected), "after {tick_box}");
    }
    user.run("delete");
    user.click("Inky");
    assert_eq!(points(&user), ["break pick_exit for inky"]);
}

#[test]
fn the_first_stop_for_a_ghost_brings_its_explanation_forward() {
    let mut user = User::new(maze(), 1.0);
    user.open(Panel::Memory);
    user.run("break 2966 for ghosts at junctions");
    user.run("continue");
    user.wait();
    let texts = user.texts();
    assert!(texts.iter().filter(|(text, _)| text.contains("squared distance")).count() >= 2);
    assert!(user.sees("Deciding now") && user.sees("Breakpoint 1 at $2966 (pick_exit)"));

    user.open(Panel::Memory);
    user.run("continue");
    user.wait();
    assert!(!user.sees("Deciding now"));
}

#[test]
fn a_search_of_history_shows_progress_and_can_be_cancelled() {
    let mut user = User::new(maze(), 1.0);
    user.run(&format!("frame {DEMO_FRAME}"));
    let before = user.machine().save();
    user.enter("coverage");
    user.enter("break 38");
    let task = user.debugger.progress().expect("it has only begun").task;
    assert!(user.sees(task) && user.sees("Cancel"));
    user.press(Key::Escape);
    user.wait();
    assert!(!user.debugger.is_running() && !user.sees("instructions have run"));
    assert!(user.debugger.points().is_empty() && user.machine().save() == before);

    // Left alone it ends, and then what was typed meanwhile is done.
    user.enter("coverage");
    user.enter("print 6 * 7");
    assert!(!user.sees("> print"));
    user.wait_for_stop();
    user.wait();
    assert!(user.sees("> print") && user.sees(" lines"));
}

const C_SOURCE: &str = "void main(void) {
    int speed = -3;
    players[1].x = 42;
    for (;;) {}
}
void other(int speed) {
    speed++;
}";

/// In the form that SDCC 4.2.0 writes.
const C_SYMBOLS: &str = "M:a
F:G$main$0_0$0({2}DF,SV:S),C,0,0,0,0,0
F:G$other$0_0$0({2}DF,SV:S),C,0,0,0,0,0
S:La.main$speed$1_0$1({2}SI:S),R,0,0,[c,b]
S:La.other$speed$1_0$2({2}SI:S),R,0,0,[l,h]
T:Fa$__00000000[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)]
S:G$players$0_0$0({4}DA2d,ST__00000000:S),E,0,0
L:G$main$0$0:0
L:C$a.c$2$1_0$1:0
L:C$a.c$3$1_0$1:3
L:C$a.c$4$1_0$1:9
L:G$other$0$0:B
L:C$a.c$7$1_0$2:B
L:G$players$0_0$0:4C00";

fn c_program() -> User {
    #[rustfmt::skip]
    let code = [
        0x01, 0xFD, 0xFF, // ld bc,-3
        0x21, 0x2A, 0x00, // ld hl,42
        0x22, 0x02, 0x4C, // ld ($4C02),hl
        0x18, 0xFE,       // jr $
        0x23, 0xC9,       // inc hl; ret
    ];
    let roms = Roms::blank().with_program(&code);
    let mut symbols = Symbols::default();
    symbols.add_text(C_SYMBOLS, &|name| Some((name.into(), C_SOURCE.into())));
    User::new(session(Program::Board(Box::new(roms)), symbols), 1.0)
}

#[test]
fn f10_goes_by_source_lines_in_the_source_and_by_instructions_elsewhere() {
    for (panel, stops) in [(Panel::Source, [3, 9]), (Panel::Disassembly, [3, 6])] {
        let mut user = c_program();
        user.open(panel);
        for stop in stops {
            user.press(Key::F10);
            user.wait_for_stop();
            assert_eq!(user.machine().pc(), stop, "in {panel:?}");
        }
    }
}

#[test]
fn c_values_are_shown_by_hovering_and_in_the_watches() {
    let mut user = c_program();
    user.run("step 3");
    let mut hover = |line: &str, from_end: f32, expected: &str| {
        let end = user.find(line).right_center();
        user.point_at(end - vec2(from_end * 7.2, 0.0));
        user.sees(expected)
    };
    assert!(hover("players[1].x = 42;", 8.5, "players[1] = {x = 42}"));
    assert!(hover("int speed = -3;", 8.5, "speed = -3"));
    assert!(!hover("speed++;", 5.5, "speed = -3 "), "that is another function's variable");

    user.open(Panel::Watches);
    user.click("Add: a C variable");
    user.enter("players");
    assert!(user.sees("players = {{x = 0}, {x = 42}}"));
}
