//! The board's sockets, and the names that people give to the chips from them.

use crate::known::board::{
    COLOURS, GRAPHICS, PROGRAM, PROGRAM_SIZE, SOUND, TIMING_OFFSET, U5, U6, U7,
};
use crate::names;

/// The size of a chip on Namco's board, which has two in place of each of Midway's.
const HALF: usize = 0x800;
/// What z88dk ends the four pieces of a program with.
const PIECE_ENDINGS: [&str; 4] = ["0a", "0b", "0c", "0d"];

/// A socket as on Midway's board.
struct Socket {
    label: &'static str,
    /// The socket that holds its upper half on Namco's board.
    upper: Option<&'static str>,
    region: &'static str,
    offset: usize,
    size: usize,
}

const fn socket(
    label: &'static str,
    upper: Option<&'static str>,
    region: &'static str,
    offset: usize,
    size: usize,
) -> Socket {
    Socket { label, upper, region, offset, size }
}

static SOCKETS: [Socket; 13] = [
    socket("6e", Some("6k"), PROGRAM, 0x0000, 0x1000),
    socket("6f", Some("6m"), PROGRAM, 0x1000, 0x1000),
    socket("6h", Some("6n"), PROGRAM, 0x2000, 0x1000),
    socket("6j", Some("6p"), PROGRAM, 0x3000, 0x1000),
    socket("5e", Some("5h"), GRAPHICS, 0x0000, 0x1000),
    socket("5f", Some("5j"), GRAPHICS, 0x1000, 0x1000),
    socket("7f", None, COLOURS, 0x0000, 32),
    socket("4a", None, COLOURS, 0x0020, 256),
    socket("1m", None, SOUND, 0x0000, 256),
    socket("3m", None, SOUND, TIMING_OFFSET, 256),
    socket("u5", None, PROGRAM, U5.start, 0x0800),
    socket("u6", None, PROGRAM, U6.start, 0x1000),
    socket("u7", None, PROGRAM, U7.start, 0x1000),
];

/// The label of the socket at `place`, if it is one of the usual ones. Its chip is called `name`.
pub(crate) fn label_at(place: Place, name: &str) -> Option<&'static str> {
    let mut large_enough =
        SOCKETS.iter().filter(|it| it.region == place.region && place.size <= it.size);
    large_enough.find_map(|socket| match place.offset.checked_sub(socket.offset)? {
        // High ROM has the auxiliary board's addresses but not its sockets.
        0 if socket.offset >= PROGRAM_SIZE => mentions(name, socket.label).then_some(socket.label),
        0 => Some(socket.label),
        HALF => socket.upper,
        _ => None,
    })
}

/// On Namco's board, the socket for the upper half of the chip of `size` in `label`.
pub(crate) fn upper_half(label: &str, size: usize) -> Option<&'static str> {
    SOCKETS.iter().find(|socket| socket.label == label && size == 2 * HALF)?.upper
}

/// Whether a file's name has `label` as a word: `pacman.6e`, `6E.bin` and `game_6e.rom` all do.
/// z88dk's `game.0a` stands for `game.6e`, and so on.
pub(crate) fn mentions(name: &str, label: &str) -> bool {
    let mut words = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let mut pieces = SOCKETS.iter().zip(PIECE_ENDINGS);
    words.any(|word| word.eq_ignore_ascii_case(label.as_bytes()))
        || pieces.any(|(socket, ending)| socket.label == label && names::ends_in(name, &[ending]))
}

/// Whether z88dk has written the file, as a piece of a program.
pub(crate) fn is_piece(name: &str) -> bool {
    names::ends_in(name, &PIECE_ENDINGS)
}

/// The label of a socket that a file's name mentions.
pub(crate) fn named_in(name: &str) -> Option<&'static str> {
    let mut labels = SOCKETS.iter().flat_map(|socket| [Some(socket.label), socket.upper]).flatten();
    labels.find(|label| mentions(name, label))
}

/// The socket that a file is plainly named for, as `game.5e` and `5E.bin` are, unless a program
/// starts there.
pub(crate) fn later_than_first(path: &str) -> Option<&'static str> {
    let name = names::file_name(path);
    let name = if names::ends_in(name, &["bin", "rom"]) { names::stem(name) } else { name };
    let last = name.rsplit('.').next()?;
    named_in(last).filter(|&label| label != SOCKETS[0].label && label.eq_ignore_ascii_case(last))
}

/// The label of a socket of the main board's program that a file's name mentions.
pub(crate) fn program_socket_in(name: &str) -> Option<&'static str> {
    let program = SOCKETS.iter().filter(|it| it.region == PROGRAM && it.offset < PROGRAM_SIZE);
    program.map(|socket| socket.label).find(|label| mentions(name, label))
}

/// Where a chip goes.
pub(crate) struct Place<'a> {
    pub(crate) region: &'a str,
    pub(crate) offset: usize,
    pub(crate) size: usize,
}

/// The place that a file's name implies, given the names of the other files.
pub(crate) fn place_of(name: &str, all_names: &[&str]) -> Option<Place<'static>> {
    SOCKETS.iter().find_map(|socket| {
        let is_upper = |name: &&str| socket.upper.is_some_and(|upper| mentions(name, upper));
        let offset = if mentions(name, socket.label) {
            socket.offset
        } else if is_upper(&name) {
            socket.offset + HALF
        } else {
            return None;
        };
        let size = if all_names.iter().any(is_upper) { HALF } else { socket.size };
        Some(Place { region: socket.region, offset, size })
    })
}
