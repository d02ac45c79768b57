//! Stored layouts.

use crate::layout::{self, Layout};
use crate::panel::Panel;
use crate::{Workbench, accepts_layout};

/// Stored by the first release. It must open for ever, so it is never to be edited.
const LAYOUT_1: &str = include_str!("../../fixtures/layout-1.json");

pub(super) fn assert_has_each_panel_once(layout: &str) {
    for panel in Panel::ALL {
        assert_eq!(layout.matches(&format!("{:?}", panel.name())).count(), 1, "{layout}");
    }
}

fn reopened(text: &str) -> String {
    let Layout { tree, size } = layout::parse(text).unwrap();
    layout::store(&tree, size)
}

#[test]
fn the_first_stored_layout_opens_as_it_was() {
    // Panels that have been added since then join the console's tabs.
    let expected = LAYOUT_1.trim().replace(r#""watches"]"#, r#""watches","patches"]"#);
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
