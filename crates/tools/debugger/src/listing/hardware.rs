//! The names of the board's registers.

use std::sync::LazyLock;

use pacboard_machine::{Map, Use, map};

const NIBBLES_IN_A_PITCH: usize = 5;

struct Register {
    name: String,
    address: u16,
    kind: Use,
}

/// The registers of each of [`Map::all`].
static REGISTERS: LazyLock<Vec<Vec<Register>>> =
    LazyLock::new(|| Map::all().iter().map(|map| list(map)).collect());

fn registers(map: &Map) -> &'static [Register] {
    &REGISTERS[Map::all().iter().position(|&known| known == map).unwrap_or(0)]
}

fn list(map: &Map) -> Vec<Register> {
    let owned = |&(address, name): &(u16, &str)| (address, name.to_owned());
    let latch = map.latch.clone().zip(map.latch_names.map(String::from));
    let sound = map.sound.clone().zip(voices("PHASE", "WAVE").chain(voices("PITCH", "VOLUME")));
    let sprite = |number| [format!("SPRITE{number}_Y"), format!("SPRITE{number}_X")];
    let sprites = map.sprite_positions.clone().zip((0..map::SPRITE_COUNT).flat_map(sprite));
    let others = [
        (map.console, "TEST_CONSOLE"),
        (map.console + 1, "TEST_VERDICT"),
        (map.watchdog, "WATCHDOG"),
    ];
    let others = others.iter().chain(map.more_registers).map(owned);
    let written = latch.chain(sound).chain(sprites).chain(others);
    let written = written.map(|(address, name)| Register { name, address, kind: Use::Write });

    let ports = map.ports.iter().map(owned);
    let read = ports.map(|(address, name)| Register { name, address, kind: Use::Read });
    written.chain(read).collect()
}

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
pub(crate) fn name(map: &Map, address: u16, kind: Use) -> Option<&'static str> {
    let kind = if kind == Use::Write { Use::Write } else { Use::Read };
    let found = registers(map).iter().find(|it| it.address == address && it.kind == kind);
    found.map(|register| register.name.as_str())
}

pub(crate) fn address(map: &Map, name: &str) -> Option<u16> {
    let found = registers(map).iter().find(|register| register.name.eq_ignore_ascii_case(name));
    found.map(|register| register.address)
}

/// The name, as it is spelt, if a register of any board has it.
pub(crate) fn find(name: &str) -> Option<&'static str> {
    let mut names = REGISTERS.iter().flatten().map(|register| register.name.as_str());
    names.find(|known| known.eq_ignore_ascii_case(name))
}

/// The plain board's names.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    registers(&map::PAC_MAN).iter().map(|register| register.name.as_str())
}
