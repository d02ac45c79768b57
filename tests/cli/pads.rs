//! Each form that a d-pad has in gilrs's table, as a pad under umockdev.

use crate::cabinet::presses;
use crate::common::desktop::{Desktop, Process};

const KEY: u16 = 1;
const AXIS: u16 = 3;
const FIRST_BUTTON: u16 = 0x120;
const HAT_X: u16 = 0x10;
const HAT_Y: u16 = 0x11;

struct Pad {
    /// The vendor, product and version, by which the table knows it.
    identity: [u16; 3],
    /// Where its axes rest, between 0 and 255. It has a hat too.
    rest: i32,
    /// The kind, code and value of the event for left, right, up and down.
    directions: [(u16, u16, i32); 4],
}

fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02X}")).collect()
}

/// `size` bytes in which these bits are set.
fn bits(size: u16, set: &[u16]) -> String {
    let byte = |at: u16| (0..8).map(|bit| u8::from(set.contains(&(8 * at + bit))) << bit).sum();
    hex((0..size).map(byte))
}

impl Pad {
    /// Its answers to the kernel's questions.
    fn ioctls(&self) -> String {
        let identity = hex([3].into_iter().chain(self.identity).flat_map(u16::to_le_bytes));
        let buttons = Vec::from_iter(FIRST_BUTTON..FIRST_BUTTON + 16);
        let axes = [0, 1, 2, 3, 4, 5, HAT_X, HAT_Y];
        let mut lines = vec![
            "@DEV /dev/input/event9".into(),
            format!("EVIOCGID 0 {identity}"),
            format!("EVIOCGNAME(0) 4 {:0<256}", hex(*b"Pad")),
            format!("EVIOCGBIT({KEY}) 96 {}", bits(96, &buttons)),
            format!("EVIOCGBIT({AXIS}) 8 {}", bits(8, &axes)),
            format!("EVIOCGBIT(21) 16 {}", bits(16, &[])),
            format!("EVIOCGKEY(0) 96 {}", bits(96, &[])),
        ];
        for axis in axes {
            let info =
                if axis < HAT_X { [self.rest, 0, 255, 0, 15, 0] } else { [0, -1, 1, 0, 0, 0] };
            let info = hex(info.into_iter().flat_map(i32::to_le_bytes));
            lines.push(format!("EVIOCGABS({axis}) 0 {info}"));
        }
        lines.join("\n") + "\n"
    }

    /// The four directions again and again, because a script cannot wait for the game.
    fn events(&self) -> String {
        let moves = self.directions.into_iter().flat_map(|(kind, code, value)| {
            let rest = if kind == AXIS && code < HAT_X { self.rest } else { 0 };
            [value, rest].map(|value| format!("{kind:04x} {code:04x} {value}"))
        });
        let lines = moves.cycle().take(1200).zip(0..).map(|(event, tenths)| {
            let time = format!("{}.{}00000", tenths / 10, tenths % 10);
            format!("E: {time} {event}\nE: {time} 0000 0000 0\n")
        });
        format!("# EVEMU 1.2\n{}", String::from_iter(lines))
    }

    fn steers_four_ways(&self) {
        let desktop = Desktop::new();
        desktop.sandbox.copy("tests/fixtures/pad/pad.umockdev");
        desktop.sandbox.write("ioctls", self.ioctls());
        desktop.sandbox.write("events", self.events());
        let mock = "-d pad.umockdev -i /dev/input/event9=ioctls -e /dev/input/event9=events --";
        let mut command = desktop.program("umockdev-run");
        command.args(mock.split(' ')).arg(env!("CARGO_BIN_EXE_pacboard"));
        command.args("--scale 1 --frames 240 --record-inputs moves".split(' '));
        Process::start(&mut command).finish().ends(0, &[]);
        let pressed = presses(&desktop.sandbox, "moves");
        let has_round = pressed.windows(4).any(|round| round == ["left", "right", "up", "down"]);
        assert!(has_round, "{pressed:?}");
        assert!(desktop.sandbox.text("moves").contains(" none"), "nothing was ever let go");
    }
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_dpad_of_buttons_steers() {
    let directions = [15, 13, 12, 14].map(|button| (KEY, FIRST_BUTTON + button, 1));
    Pad { identity: [0x0079, 0x1844, 0x0110], rest: 128, directions }.steers_four_ways();
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_dpad_that_is_a_hat_steers() {
    let directions = [(AXIS, HAT_X, -1), (AXIS, HAT_X, 1), (AXIS, HAT_Y, -1), (AXIS, HAT_Y, 1)];
    Pad { identity: [0x045E, 0x028E, 0x0110], rest: 128, directions }.steers_four_ways();
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_dpad_with_a_whole_axis_for_each_direction_steers() {
    let directions = [1, 2, 4, 0].map(|axis| (AXIS, axis, 255));
    Pad { identity: [0x0079, 0x0011, 0x0100], rest: 0, directions }.steers_four_ways();
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_dpad_with_half_an_axis_for_each_direction_steers() {
    let directions = [(AXIS, 0, 0), (AXIS, 0, 255), (AXIS, 1, 0), (AXIS, 1, 255)];
    Pad { identity: [0x0079, 0x0011, 0x0110], rest: 128, directions }.steers_four_ways();
}
