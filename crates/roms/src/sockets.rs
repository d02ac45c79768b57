//! The board's sockets, and the names that people give to the chips from them.

use crate::catalog::Chip;

/// A socket as on Midway's board. Namco's has 2 KiB chips, with the upper half in a second socket.
pub(crate) struct Socket {
    pub(crate) label: &'static str,
    pub(crate) upper: Option<&'static str>,
    pub(crate) region: &'static str,
    pub(crate) offset: usize,
    pub(crate) size: usize,
}

const fn socket(
    label: &'static str,
    upper: &'static str,
    region: &'static str,
    offset: usize,
    size: usize,
) -> Socket {
    Socket { label, upper: if upper.is_empty() { None } else { Some(upper) }, region, offset, size }
}

pub(crate) static SOCKETS: [Socket; 13] = [
    socket("6e", "6k", "maincpu", 0x0000, 0x1000),
    socket("6f", "6m", "maincpu", 0x1000, 0x1000),
    socket("6h", "6n", "maincpu", 0x2000, 0x1000),
    socket("6j", "6p", "maincpu", 0x3000, 0x1000),
    socket("5e", "5h", "gfx1", 0x0000, 0x1000),
    socket("5f", "5j", "gfx1", 0x1000, 0x1000),
    socket("7f", "", "proms", 0x0000, 32),
    socket("4a", "", "proms", 0x0020, 256),
    socket("1m", "", "namco", 0x0000, 256),
    socket("3m", "", "namco", 0x0100, 256),
    socket("u5", "", "maincpu", 0x8000, 0x0800),
    socket("u6", "", "maincpu", 0x9000, 0x1000),
    socket("u7", "", "maincpu", 0xB000, 0x1000),
];

/// The label of the socket that holds `chip`, if it is one of the usual ones.
pub(crate) fn label_of(chip: &Chip) -> Option<&'static str> {
    SOCKETS
        .iter()
        .filter(|socket| socket.region == chip.region && chip.size <= socket.size)
        .find_map(|socket| {
            match chip.offset.checked_sub(socket.offset)? {
                // High ROM has the auxiliary board's addresses but not its sockets.
                0 if socket.label.starts_with('u') => {
                    mentions(&chip.name, socket.label).then_some(socket.label)
                }
                0 => Some(socket.label),
                0x800 => socket.upper,
                _ => None,
            }
        })
}

/// The socket for the upper half of a 4 KiB chip, on Namco's board.
pub(crate) fn upper_half_of(chip: &Chip) -> Option<&'static str> {
    let label = label_of(chip).filter(|_| chip.size == 0x1000)?;
    SOCKETS.iter().find(|socket| socket.label == label)?.upper
}

/// Whether a file's name has `label` as a word: `pacman.6e`, `6E.bin` and `game_6e.rom` all do.
pub(crate) fn mentions(name: &str, label: &str) -> bool {
    name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word.eq_ignore_ascii_case(label))
}

/// The region, offset and size that a file's name implies, given the names of the other files.
pub(crate) fn place_of(name: &str, all_names: &[&str]) -> Option<(&'static str, usize, usize)> {
    SOCKETS.iter().find_map(|socket| {
        let is_upper = |name: &&str| socket.upper.is_some_and(|upper| mentions(name, upper));
        let size = if all_names.iter().any(is_upper) { 0x800 } else { socket.size };
        if mentions(name, socket.label) {
            Some((socket.region, socket.offset, size))
        } else {
            is_upper(&name).then_some((socket.region, socket.offset + 0x800, size))
        }
    })
}

/// The pin that carries data bit `bit` on the usual chip of this size.
pub(crate) fn data_pin(size: usize, bit: u8) -> Option<u8> {
    let pins: &[u8] = match size {
        32 => &[1, 2, 3, 4, 5, 6, 7, 9],
        256 => &[12, 11, 10, 9],
        0x800 | 0x1000 => &[9, 10, 11, 13, 14, 15, 16, 17],
        0x2000 | 0x4000 | 0x8000 | 0x10000 => &[11, 12, 13, 15, 16, 17, 18, 19],
        _ => &[],
    };
    pins.get(usize::from(bit)).copied()
}

/// The pin that carries address line `line`. A 2532 and a 2732 differ in A11, so that has none.
pub(crate) fn address_pin(size: usize, line: u8) -> Option<u8> {
    let pins: &[u8] = match size {
        32 => &[10, 11, 12, 13, 14],
        256 => &[5, 6, 7, 4, 3, 2, 1, 15],
        0x800 | 0x1000 => &[8, 7, 6, 5, 4, 3, 2, 1, 23, 22, 19],
        0x2000 | 0x4000 | 0x8000 | 0x10000 => {
            &[10, 9, 8, 7, 6, 5, 4, 3, 25, 24, 21, 23, 2, 26, 27, 1]
        }
        _ => &[],
    };
    pins.get(usize::from(line)).copied()
}
