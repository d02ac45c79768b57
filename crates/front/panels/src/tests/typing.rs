//! Where the keys go.

use egui::vec2;

use crate::panel::Panel;
use crate::workbench::rig::{User, maze};
use crate::{Event, Key, PointerButton};

const GO_TO: &str = "Go to address";

#[test]
fn the_console_completes_and_recalls_commands() {
    let mut user = User::new(maze(), 1.0);
    for (text, key) in [("bre", Key::Tab), ("pick_exit_sc", Key::Tab), ("", Key::Enter)] {
        user.type_text(text);
        user.press(key);
    }
    user.press(Key::ArrowUp);
    user.enter(" if a");
    let texts: Vec<_> = user.debugger.points().iter().map(|point| point.text.as_str()).collect();
    assert_eq!(texts, ["break pick_exit_scored", "break pick_exit_scored if a"]);
}

/// A polled mouse reports its release late, at any point among the keys that followed it.
#[test]
fn enter_gives_the_keyboard_back_however_late_the_click_ends() {
    let enter = [true, false].map(|pressed| Event::Key { key: Key::Enter, pressed });
    let typed = |line: &str| line.chars().map(Event::Text).chain(enter.clone()).collect::<Vec<_>>();
    let keys = [typed("0"), typed("quit")].concat();
    for late in 0..=keys.len() {
        let mut user = User::new(maze(), 0.5);
        user.open(Panel::Disassembly);
        let go_to = user.find(GO_TO).center();
        user.point_at(go_to);
        user.send([Event::Button { button: PointerButton::Primary, pressed: true }]);
        let mut events = keys.clone();
        events.insert(late, Event::Button { button: PointerButton::Primary, pressed: false });
        user.send(events);
        assert!(user.debugger.is_finished(), "with the release after {late} events");
    }
}

#[test]
fn typing_goes_to_one_place_only() {
    let mut user = User::new(maze(), 1.0);
    user.open(Panel::Memory);
    let go_to = user.find(GO_TO).center();
    user.click_at(PointerButton::Primary, go_to);
    user.enter("4da0");
    user.enter("break 38");
    assert_eq!(user.debugger.kept().commands, ["break 38"]);

    let first_byte = user.find("4DA0  ").left_center() + vec2(50.0, 0.0);
    user.click_at(PointerButton::Primary, first_byte);
    user.type_text("12az3f");
    assert_eq!([0x4DA0, 0x4DA1, 0x4DA2].map(|at| user.machine().peek(at)), [0x12, 0x3F, 0x00]);
    assert_eq!(user.send([Event::Copy]).copied.as_deref(), Some("00"));
}

#[test]
fn f12_closes_when_it_is_let_go() {
    let mut user = User::new(maze(), 0.5);
    let mut f12 = |pressed| user.send([Event::Key { key: Key::F12, pressed }]);
    // This is the end of the press that opened the window.
    assert!(!f12(false).wants_to_close);
    assert!(!f12(true).wants_to_close);
    assert!(f12(false).wants_to_close);
}

#[test]
fn typing_brings_the_console_forward() {
    let mut user = User::new(maze(), 1.0);
    user.workbench.resize([390, 720]);
    user.wait();
    user.open(Panel::Ghosts);
    assert!(!user.sees("Type a command"));
    user.enter("print 1234");
    assert!(user.sees("$04D2"));
}
