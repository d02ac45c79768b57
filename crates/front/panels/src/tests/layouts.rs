//! Stored layouts.

use crate::layout::{Layout, Named};
use crate::panel::Panel;
use crate::workbench::rig::{User, maze};
use crate::{Event, PointerButton, Workbench, Zoom, accepts_layout};

/// Stored by the first release. It must open for ever, so it is never to be edited.
const LAYOUT_1: &str = include_str!("../../fixtures/layout-1.json");

pub(super) fn assert_has_each_panel_once(layout: &str) {
    for panel in Panel::ALL {
        assert_eq!(layout.matches(&format!("{:?}", panel.name())).count(), 1, "{layout}");
    }
}

fn reopened(text: &str) -> String {
    let layout = Layout::parse(text).unwrap();
    layout.store(layout.size)
}

#[test]
fn the_first_stored_layout_opens_as_it_was() {
    // Panels that have been added since then join the console's tabs.
    let expected =
        LAYOUT_1.trim().replace(r#""watches"]"#, r#""watches","patches","timeline","bus"]"#);
    assert_eq!(reopened(LAYOUT_1), expected);
}

#[test]
fn unknown_and_repeated_panels_are_dropped_and_missing_ones_added() {
    let stored = r#"{"version": 1, "root": {"shares": [-4, 1e30], "columns": [
        {"tabs": ["oscilloscope", "memory", "memory", "source"], "active": 3},
        {"tabs": ["CONSOLE"], "active": 99},
        {"rows": [], "shares": []}]}}"#;
    for console in ["console", "teletype"] {
        let layout = reopened(&stored.replace("CONSOLE", console));
        assert_has_each_panel_once(&layout);
        assert!(layout.contains(r#"{"tabs":["memory","source"],"active":1}"#), "{layout}");
        assert!(!layout.contains("oscilloscope") && !layout.contains("-4"), "{layout}");
    }
}

#[test]
fn what_is_not_a_layout_is_refused() {
    let deep = format!(r#"{{"version":1,"root":{}"#, r#"{"active":0,"tabs":["#.repeat(10_000));
    let later = LAYOUT_1.replace(r#""version":1"#, r#""version":2"#);
    for text in ["", "[]", r#"{"version":1,"root":"nothing"}"#, &LAYOUT_1[..99], &later, &deep] {
        assert!(!accepts_layout(text));
    }
}

#[test]
fn the_size_is_remembered_whatever_the_scale() {
    let mut workbench = Workbench::new(Some(LAYOUT_1), 2.0);
    assert_eq!(workbench.size(), [2480, 1600]);
    workbench.resize([2000, 1400]);
    let stored = workbench.layout();
    assert_eq!(Workbench::new(Some(&stored), 2.0).size(), [2000, 1400]);
    assert_eq!(Workbench::new(Some(&stored), 1.0).size(), [1000, 700]);
    // A window that was closed while it was tiny must not come back so.
    workbench.resize([0, 0]);
    assert_eq!(Workbench::new(Some(&workbench.layout()), 1.0).size(), [320, 240]);
}

#[test]
fn the_second_releases_untouched_layout_keeps_its_tabs_and_now_fits_any_window() {
    let mut layout = Layout::parse(include_str!("../../fixtures/layout-1-standard.json")).unwrap();
    assert_eq!((layout.name(), layout.size), (Some(Named::Code), Some([1180, 730])));
    for room in [egui::vec2(1180.0, 698.0), egui::vec2(960.0, 500.0)] {
        layout.fit(room);
        assert!(layout.shows(Panel::Ghosts) && layout.shows(Panel::Disassembly));
    }
}

#[test]
fn the_users_own_layout_outlasts_a_stop_a_named_layout_and_the_run() {
    let mut user = User::new(maze(), 1.0);
    let (from, to) = (user.find("Voices").center(), user.find("Source").center());
    user.point_at(from);
    user.send([Event::Button { button: PointerButton::Primary, pressed: true }]);
    (1..=4).for_each(|step| user.point_at(from.lerp(to, step as f32 / 4.0)));
    user.send([Event::Button { button: PointerButton::Primary, pressed: false }]);
    user.wait();
    let moved = user.find("Voices");
    assert!(moved.center().distance(from) > 300.0);
    user.run("break pick_exit");
    user.run("continue");
    assert_eq!(user.find("Voices"), moved);

    user.run("step");
    user.click("Layout");
    user.click("Hardware");
    assert!(user.sees("/MREQ"));
    user.workbench = Workbench::new(Some(&user.workbench.layout()), 1.0);
    assert!(user.sees("/MREQ"));
    user.click("Layout");
    user.click("Your own");
    assert_eq!(user.find("Voices"), moved);
}

#[test]
fn the_zoom_leaves_the_window_as_it_is_and_is_remembered() {
    let mut workbench = Workbench::new(None, 2.0);
    let size = workbench.size();
    [Zoom::In; 4].into_iter().chain([Zoom::Out]).for_each(|zoom| workbench.send(Event::Zoom(zoom)));
    let mut reopened = Workbench::new(Some(&workbench.layout()), 2.0);
    assert_eq!((reopened.size(), reopened.scale()), (size, 3.0));
    reopened.send(Event::Zoom(Zoom::Reset));
    assert_eq!(reopened.scale(), 2.0);
}
