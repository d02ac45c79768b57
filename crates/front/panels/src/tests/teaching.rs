//! A decision as it unfolds, the timeline, the bus, and what follows a stop.

use egui::{Shape, pos2};
use pacboard_ghosts::Ghost;
use pacboard_machine::{FRAME_LINES, LINE_TSTATES, Time};

use crate::panel::Panel;
use crate::workbench::rig::{User, maze};
use crate::{Event, Key, PointerButton};

/// The choice in the manual: right is 449 from the target, down is a wall and left is 533.
fn at_pinkys_choice() -> User {
    let mut user = User::new(maze(), 1.0);
    user.run("break 2966 for pinky at junctions if frame > 1400");
    user.run("continue");
    user.wait();
    user
}

fn press_and_wait(user: &mut User, key: Key) {
    user.press(key);
    user.wait_for_stop();
    user.wait();
}

#[test]
fn each_distance_appears_when_it_is_found_and_goes_on_stepping_back() {
    let mut user = at_pinkys_choice();
    assert!(user.sees("distance 449") && user.sees("distance 533") && user.sees("goes right"));
    press_and_wait(&mut user, Key::F11);
    assert!(
        !user.sees("squared distance") && !user.sees("goes right") && !user.sees("being tried")
    );
    press_and_wait(&mut user, Key::F3);
    assert!(user.sees("distance 449") && user.sees("no best exit") && !user.sees("a wall"));
    press_and_wait(&mut user, Key::F8);
    assert!(!user.sees("distance 449") && user.sees("right  being tried"));
    for _ in 0..3 {
        press_and_wait(&mut user, Key::F3);
    }
    assert!(user.sees("a wall") && user.sees("distance 533") && user.sees("best so far is right"));
    for _ in 0..2 {
        press_and_wait(&mut user, Key::F3);
    }
    assert!(user.sees("the answer") && user.sees("Pinky goes right"));
}

/// Where the only bitmap is, or the last of several.
fn bitmap(user: &mut User) -> egui::Rect {
    let rects = user.shapes().into_iter().filter_map(|clipped| match clipped.shape {
        Shape::Callback(bitmap) => Some(bitmap.rect),
        _ => None,
    });
    rects.last().unwrap()
}

#[test]
fn dragging_the_target_makes_the_program_choose_again() {
    let mut user = at_pinkys_choice();
    press_and_wait(&mut user, Key::F3);
    let maze = bitmap(&mut user);
    let left = maze.left_center() + egui::vec2(2.0, 0.0);
    user.point_at(maze.center());
    user.send([Event::Button { button: PointerButton::Primary, pressed: true }]);
    user.point_at(left);
    user.send([Event::Button { button: PointerButton::Primary, pressed: false }]);
    user.wait();
    assert!(user.sees("Pinky goes left") && user.sees("you have changed it"));
    user.run("finish");
    assert_eq!(user.debugger.evaluate("a").unwrap(), 2);
}

#[test]
fn the_next_choice_is_that_of_the_ghost_that_is_ticked() {
    let mut user = User::new(maze(), 1.0);
    user.click("Pinky");
    for _ in 0..4 {
        press_and_wait(&mut user, Key::F2);
        let turn = user.debugger.turn().unwrap();
        assert!(turn.ghost() == Some(Ghost::Pinky) && turn.is_real_choice());
        assert_eq!(turn.time, user.machine().now());
    }
    assert_eq!(user.debugger.kept().commands, ["break pick_exit for pinky at junctions"]);
}

#[test]
fn a_mark_on_the_timeline_is_explained_and_leads_back_to_its_instruction() {
    let mut user = User::new(maze(), 1.0);
    user.run("frame 100");
    user.run("watch WATCHDOG");
    user.run("continue");
    user.wait();
    assert!(user.sees("/MREQ") && user.sees("watchdog"), "the stop suits the Hardware layout");
    let kick = user.machine().last_kick().unwrap();
    let across = (kick.time.0 % LINE_TSTATES) as f32 / LINE_TSTATES as f32;
    let down = kick.time.line() as f32 / FRAME_LINES as f32;
    user.open(Panel::Voices);
    user.open(Panel::Timeline);
    let place = bitmap(&mut user).lerp_inside([across, down]);
    user.point_at(place);
    assert!(user.sees("(WATCHDOG) (point 1)"));
    user.click_at(PointerButton::Primary, place);
    user.wait();
    assert_eq!((user.machine().pc(), user.machine().frame()), (kick.pc, kick.time.frame()));

    // From the start of the frame, the mark is still to come, and a point is on the way.
    let at_mark = user.machine().now();
    user.run("catch interrupt");
    user.run(&format!("goto {}", Time::of_frame(kick.time.frame()).0));
    user.click_at(PointerButton::Primary, place);
    user.wait_for_stop();
    assert_eq!((user.machine().now(), user.debugger.points()[1].hits), (at_mark, 1));
    user.run("continue");
    assert!(user.sees("Watchpoint 1, stopped"));
}

#[test]
fn the_console_keeps_its_newest_line_in_sight_until_it_is_scrolled_back() {
    let mut user = User::new(maze(), 1.0);
    user.enter("help");
    user.enter("frame 30");
    user.wait_for_stop();
    user.wait();
    assert!(user.sees(", frame 30"));
    let line = user.find(", frame 30").center();
    user.point_at(pos2(line.x, line.y - 30.0));
    user.send([Event::Wheel { x: 0.0, y: 5.0 }]);
    (0..3).for_each(|_| user.wait());
    user.run("frame");
    assert!(!user.sees(", frame 31"));
}

#[test]
fn a_new_build_says_so_and_has_no_elapsed_time() {
    let mut user = at_pinkys_choice();
    let session = maze();
    user.debugger.rebuilt(session.setup().clone(), session.symbols().clone()).unwrap();
    user.wait();
    assert!(user.sees("Reloaded, and stopped at $0000") && !user.sees("Elapsed  -"));
    assert!(user.sees("Elapsed  0"));
}
