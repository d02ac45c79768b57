//! What to call an address.

use pacboard_files::parse_hex;
use pacboard_machine::{Machine, Region, Use};
use pacboard_session::Session;
use pacboard_symbols::Symbols;

use super::{How, hardware};

/// A variable's name is not used for an address that is this far past it.
const REACH_OF_A_VARIABLE: u16 = 64;

/// The name of a hardware register, or else the label at or just before `address`.
pub fn address_name(
    machine: &Machine,
    symbols: &Symbols,
    address: u16,
    kind: Use,
) -> Option<String> {
    let first = machine.first_mirror(address, kind);
    let is_close = match machine.region(first) {
        Region::Registers => return hardware::name(machine.map(), first, kind).map(String::from),
        Region::Rom => true,
        _ => {
            let start = symbols.nearest(first)?.value;
            machine.region(start) != Region::Rom && first - start < REACH_OF_A_VARIABLE
        }
    };
    symbols.label(first).filter(|_| is_close)
}

/// `$4D00 (ghost_pixel)`, or the name of a hardware register.
pub(crate) fn describe_data(session: &Session, address: u16, kind: Use) -> String {
    match address_name(session.machine(), session.symbols(), address, kind) {
        Some(name) => format!("${address:04X} ({name})"),
        None => format!("${address:04X}"),
    }
}

/// `$2969 (pick_exit+3), chooser.asm:40`, as far as that is known.
pub(crate) fn describe_code(session: &Session, address: u16) -> String {
    let symbols = session.symbols();
    let place = symbols.describe(address);
    match symbols.sources().around(address) {
        Some((file, line)) => format!("{place}, {}:{line}", file.name),
        None => place,
    }
}

/// A name for an address that has no label, from how it is used.
pub(super) fn made_up_name(address: u16, how: How) -> String {
    match how {
        How::Calls => format!("sub_{address:04X}"),
        How::Jumps => format!("loc_{address:04X}"),
        How::Reads | How::Writes | How::Points => format!("data_{address:04X}"),
    }
}

pub(crate) fn address_of_made_up_name(name: &str) -> Option<u16> {
    let (kind, digits) = name.split_once('_')?;
    parse_hex(digits).filter(|_| matches!(kind, "sub" | "loc" | "data") && digits.len() == 4)
}
