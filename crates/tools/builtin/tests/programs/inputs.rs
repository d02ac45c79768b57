//! The inputs file: lines of `FRAME BUTTON` or `FRAME none`.

use std::collections::BTreeMap;

use pacboard_machine::{Button, Buttons};

pub const RECORDING: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/tidepool.inputs");

/// What is held from each frame on. The recording ends with its last line.
pub fn recording() -> BTreeMap<u64, Buttons> {
    let text = std::fs::read_to_string(RECORDING).expect(RECORDING);
    let change = |line: &str| {
        let (frame, name) = line.split_once(' ').expect(line);
        let held = Button::all().filter(|button| button.name() == name).collect();
        assert!(name == "none" || held != Buttons::NONE, "{RECORDING}: {line}");
        (frame.parse().expect(line), held)
    };
    text.lines().filter(|line| !line.starts_with('#')).map(change).collect()
}

pub fn line(frame: u64, held: Buttons) -> String {
    let name = Button::all().find(|&button| held.contains(button)).map_or("none", Button::name);
    format!("{frame} {name}\n")
}
