//! Names a chip's lines, with their pins on the usual chip of each size: the 82S123, the 82S126,
//! the 2716, 2532 and 2732, and the 2764 to 27512.

/// Such as `D3 (pin 13)`.
pub(crate) fn data_line(size: usize, bit: u8) -> String {
    let pins: &[u8] = match size {
        32 => &[1, 2, 3, 4, 5, 6, 7, 9],
        256 => &[12, 11, 10, 9],
        0x800 | 0x1000 => &[9, 10, 11, 13, 14, 15, 16, 17],
        0x2000 | 0x4000 | 0x8000 | 0x10000 => &[11, 12, 13, 15, 16, 17, 18, 19],
        _ => &[],
    };
    with_pin('D', bit, pins)
}

/// Such as `A3 (pin 5)`.
pub(crate) fn address_line(size: usize, line: u8) -> String {
    if differs_by_type(size, line) {
        return "A11 (pin 18 of a 2532, pin 21 of a 2732)".into();
    }
    let pins: &[u8] = match size {
        32 => &[10, 11, 12, 13, 14],
        256 => &[5, 6, 7, 4, 3, 2, 1, 15],
        0x800 | 0x1000 => &[8, 7, 6, 5, 4, 3, 2, 1, 23, 22, 19],
        0x2000 | 0x4000 | 0x8000 | 0x10000 => {
            &[10, 9, 8, 7, 6, 5, 4, 3, 25, 24, 21, 23, 2, 26, 27, 1]
        }
        _ => &[],
    };
    with_pin('A', line, pins)
}

/// Whether it is the line that a 2532 and a 2732 have on different pins.
pub(crate) fn differs_by_type(size: usize, line: u8) -> bool {
    size == 0x1000 && line == 11
}

fn with_pin(bus: char, line: u8, pins: &[u8]) -> String {
    match pins.get(usize::from(line)) {
        Some(pin) => format!("{bus}{line} (pin {pin})"),
        None => format!("{bus}{line}"),
    }
}
