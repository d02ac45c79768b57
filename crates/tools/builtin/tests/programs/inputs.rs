//! The inputs file: lines of `FRAME BUTTON` or `FRAME none`.

use std::collections::BTreeMap;

use pacboard_machine::{Button, Buttons};

pub const RECORDING: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/tidepool.inputs");

const NAMES: [(&str, Button); 6] = [
    ("up", Button::Up),
    ("down", Button::Down),
    ("left", Button::Left),
    ("right", Button::Right),
    ("coin1", Button::Coin1),
    ("start1", Button::Start1),
];

/// What is held from each frame on. The recording ends with its last line.
pub fn recording() -> BTreeMap<u64, Buttons> {
    let text = std::fs::read_to_string(RECORDING).expect(RECORDING);
    let change = |line: &str| {
        let (frame, name) = line.split_once(' ').expect(line);
        let held = NAMES.iter().filter(|entry| entry.0 == name).map(|entry| entry.1).collect();
        assert!(name == "none" || held != Buttons::NONE, "{RECORDING}: {line}");
        (frame.parse().expect(line), held)
    };
    text.lines().filter(|line| !line.starts_with('#')).map(change).collect()
}

pub fn line(frame: u64, held: Buttons) -> String {
    let name = NAMES.iter().find(|entry| held.contains(entry.1)).map_or("none", |entry| entry.0);
    format!("{frame} {name}\n")
}
