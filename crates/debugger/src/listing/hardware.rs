//! The names of the board's registers.

use std::sync::LazyLock;

use pacboard_machine::{Use, map};

const LATCH: [&str; 8] = [
    "IRQ_ENABLE",
    "SOUND_ENABLE",
    "LATCH_2",
    "FLIP_SCREEN",
    "LAMP_1",
    "LAMP_2",
    "COIN_LOCKOUT",
    "COIN_COUNTER",
];
const PORTS: [&str; 4] = ["IN0", "IN1", "DSW1", "DSW2"];
const NIBBLES_IN_A_PITCH: usize = 5;

struct Register {
    name: String,
    address: u16,
    kind: Use,
}

static REGISTERS: LazyLock<Vec<Register>> = LazyLock::new(|| {
    let latch = map::LATCH.zip(LATCH.map(String::from));
    let sound = map::SOUND.zip(voices("PHASE", "WAVE").chain(voices("PITCH", "VOLUME")));
    let sprite = |number| [format!("SPRITE{number}_Y"), format!("SPRITE{number}_X")];
    let sprites = map::SPRITE_POSITIONS.zip((0..map::SPRITE_COUNT).flat_map(sprite));
    let others = [
        (map::CONSOLE, "TEST_CONSOLE".into()),
        (map::CONSOLE + 1, "TEST_VERDICT".into()),
        (map::WATCHDOG, "WATCHDOG".into()),
    ];
    let written = latch.chain(sound).chain(sprites).chain(others);
    let written = written.map(|(address, name)| Register { name, address, kind: Use::Write });

    let ports = map::REGISTERS.step_by(map::REGISTERS.len() / PORTS.len()).zip(PORTS);
    let read =
        ports.map(|(address, name)| Register { name: name.into(), address, kind: Use::Read });
    written.chain(read).collect()
});

/// Half of the sound chip: for each voice, the nibbles of a number and then one more register.
fn voices(number: &str, last: &str) -> impl Iterator<Item = String> {
    (1..=3).flat_map(move |voice| {
        // Only the first voice has the lowest nibble.
        let nibbles = usize::from(voice != 1)..NIBBLES_IN_A_PITCH;
        let nibbles = nibbles.map(move |nibble| format!("VOICE{voice}_{number}{nibble}"));
        nibbles.chain([format!("VOICE{voice}_{last}")])
    })
}

/// The name of the register at `address`, a first mirror. Most differ for reading and writing.
pub(crate) fn name(address: u16, kind: Use) -> Option<&'static str> {
    let kind = if kind == Use::Write { Use::Write } else { Use::Read };
    let found = REGISTERS.iter().find(|it| it.address == address && it.kind == kind);
    found.map(|register| register.name.as_str())
}

pub(crate) fn address(name: &str) -> Option<u16> {
    let found = REGISTERS.iter().find(|register| register.name.eq_ignore_ascii_case(name));
    found.map(|register| register.address)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    REGISTERS.iter().map(|register| register.name.as_str())
}
