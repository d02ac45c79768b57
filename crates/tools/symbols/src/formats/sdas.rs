//! The listing and the symbol table of SDCC's assembler.
//!
//! Only the labels of absolute areas have their true addresses. The others are left unlinked.

use std::collections::HashMap;
use std::ops::Range;

use crate::facts::{Facts, Role, Unlinked};
use crate::words::{hex_digits, is_name, split_label, without_comment};

// The columns of a listing.
const ADDRESS: Range<usize> = 0..13;
const CONSTANT: Range<usize> = 26..34;
const LINE_NUMBER: Range<usize> = 34..39;
const SOURCE: usize = 40;

/// The flag of an absolute area, in the table of areas.
const ABSOLUTE: u16 = 0x08;

#[derive(Clone, Copy)]
struct Area<'a> {
    name: &'a str,
    is_absolute: bool,
}

/// Code goes here until another area is named.
const FIRST_AREA: Area = Area { name: "_CODE", is_absolute: false };

/// The compiler asks for a listing with no heading, which starts with the number of line 1.
pub(super) fn recognise(text: &str) -> bool {
    let is_line_one = |line: &str| line.get(LINE_NUMBER).is_some_and(|it| it.trim_start() == "1");
    text.contains("ASxxxx Assembler") || text.lines().next().is_some_and(is_line_one)
}

pub(super) fn parse(text: &str, facts: &mut Facts) {
    let (listing, tables) = text.split_once("Symbol Table").unwrap_or((text, ""));
    let (symbol_table, area_table) = tables.split_once("Area Table").unwrap_or((tables, ""));
    parse_listing(listing, facts);

    let areas: HashMap<_, _> = area_table.lines().filter_map(numbered_area).collect();
    for entry in symbol_table.split(['\n', '|']) {
        match Vec::from_iter(entry.replace('=', " = ").split_whitespace())[..] {
            [name, "=", value, ..] => define_constant(name, value, facts),
            [area, name, value, flags] if flags.contains('R') => {
                let area = areas.get(area).copied().unwrap_or(FIRST_AREA);
                define_label(name, value, area, flags.contains('G'), facts);
            }
            _ => {}
        }
    }
}

fn parse_listing(listing: &str, facts: &mut Facts) {
    let mut areas = HashMap::new();
    let mut area = FIRST_AREA;
    for line in listing.lines() {
        let Some((columns, source)) = line.split_at_checked(SOURCE) else { continue };
        if !columns.is_ascii() {
            continue;
        }
        let source = without_comment(source).trim();
        if let Some(operands) = source.strip_prefix(".area") {
            let (name, options) = operands.split_once('(').unwrap_or((operands, ""));
            let named = Area { name: name.trim(), is_absolute: options.contains("ABS") };
            // An area's options are given only the first time.
            area = *areas.entry(named.name).or_insert(named);
        } else if let (Some(name), rest) = split_label(source) {
            let address = columns[ADDRESS].split_whitespace().next().unwrap_or_default();
            define_label(name, address, area, rest.starts_with(':'), facts);
        } else if let Some((name, _)) = source.split_once('=') {
            define_constant(name.trim(), columns[CONSTANT].trim(), facts);
        }
    }
}

/// A row such as `2 CODE0 size 58 flags 8`.
fn numbered_area(row: &str) -> Option<(&str, Area<'_>)> {
    let [number, name, "size", _, "flags", flags] = Vec::from_iter(row.split_whitespace())[..]
    else {
        return None;
    };
    Some((number, Area { name, is_absolute: hex_digits(flags)? & ABSOLUTE != 0 }))
}

fn define_constant(name: &str, value: &str, facts: &mut Facts) {
    if let Some(value) = hex_digits(value) {
        facts.define(name, value, Role::Equate);
    }
}

fn define_label(name: &str, value: &str, area: Area, is_global: bool, facts: &mut Facts) {
    let Some(value) = hex_digits(value).filter(|_| is_name(name)) else { return };
    if area.is_absolute {
        facts.define(name, value, Role::Label);
    } else {
        let label = Unlinked { name: name.into(), offset: value, is_global };
        facts.unlinked.entry(area.name.into()).or_default().push(label);
    }
}
