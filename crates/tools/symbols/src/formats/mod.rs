//! Tells the formats of symbol files apart, and reads them.
//!
//! | Module | Format |
//! |---|---|
//! | `pasmo` | The output of `pasmo -d` |
//! | `z80asm` | z80asm's listing |
//! | `sdas` | The `.lst` and `.sym` of SDCC's assembler |
//! | `sdld` | The `.map`, `.noi` and `.cdb` of SDCC's linker |
//! | `sld` | sjasmplus's `--sld` |
//! | `table` | Addresses, names and meanings in columns |
//! | `rows` | The other formats, which give one fact a line |

mod pasmo;
mod pasmo_source;
mod rows;
mod sdas;
mod sdld;
mod sld;
mod table;
mod z80asm;

use crate::facts::{Facts, ReadSource};

pub(crate) use pasmo_source::MAIN_SOURCE;

pub(crate) fn parse(text: &str, read: ReadSource) -> Facts {
    // Text that is copied from a web page has no-break spaces.
    let text = &text.replace('\u{A0}', " ");
    let mut facts = Facts::default();
    if pasmo::recognise(text) {
        pasmo::parse(text, read, &mut facts);
    } else if z80asm::recognise(text) {
        z80asm::parse(text, &mut facts);
    } else if sdld::is_map(text) {
        sdld::parse_map(text, &mut facts);
    } else if sdas::recognise(text) {
        sdas::parse(text, &mut facts);
    } else if sdld::is_cdb(text) {
        sdld::parse_cdb(text, &mut facts);
    } else if sld::recognise(text) {
        sld::parse(text, &mut facts);
    } else {
        let lines_of_table = table::parse(text, &mut facts);
        for (number, line) in (1..).zip(text.lines()) {
            if !lines_of_table.contains(&number) && rows::parse(line, &mut facts).is_none() {
                facts.passed_over.push(number);
            }
        }
    }
    facts
}
