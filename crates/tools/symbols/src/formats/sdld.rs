//! What SDCC's linker writes: the map, and the debug records of the `.cdb`.

use crate::c;
use crate::facts::{Definition, Facts, Role, Writer};
use crate::words::{hex_digits, is_name};

/// Without the linker's `-w`, the map has only this many characters of a name.
const NARROW_MAP_NAME: usize = 9;

pub(super) fn is_map(text: &str) -> bool {
    text.contains("ASxxxx Linker")
}

/// Names are listed under their areas. Those under `.ABS.` were given with `=`.
pub(super) fn parse_map(text: &str, facts: &mut Facts) {
    facts.writer = Some(Writer::SdccLinker);
    let is_wide = text.contains("Defined In Module");
    let mut role = Role::Label;
    for line in text.lines() {
        if line.contains(" bytes (") {
            role = if line.contains(".ABS.") { Role::Equate } else { Role::Label };
        }
        for entry in line.split('|') {
            if let [value, name] | [value, name, _] = Vec::from_iter(entry.split_whitespace())[..]
                && value.len() >= 4
                && let Some(value) = hex_digits(value)
            {
                // A name that may be cut short must not outrank its whole form in the .noi.
                let is_whole = is_wide || name.len() < NARROW_MAP_NAME;
                define(name, value, if is_whole { role } else { Role::Unknown }, facts);
            }
        }
    }
}

pub(super) fn is_cdb(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("L:") && line.contains('$'))
}

/// A record such as `L:G$turn$0$0:100` gives an address. The others describe C's types.
pub(super) fn parse_cdb(text: &str, facts: &mut Facts) {
    facts.writer = Some(Writer::SdccDebug);
    facts.c_program = c::Program::parse(text);
    for record in text.lines().filter_map(|line| line.trim().strip_prefix("L:")) {
        if let Some((name, address)) = record.rsplit_once(':')
            && let Some(address) = hex_digits(address)
        {
            define(name, address, Role::Label, facts);
        }
    }
}

/// Adds a plain name, or one of the debug records that the linker treats as names.
pub(super) fn define(name: &str, value: u16, role: Role, facts: &mut Facts) {
    match Vec::from_iter(name.split('$'))[..] {
        [plain] => facts.define(plain, value, role),
        ["C", file, line, ..] => {
            if let Ok(line) = line.parse() {
                facts.add_line(file, line, value);
            }
        }
        ["G", global, _, ..] => facts.define(global, value, Role::Label),
        // A static has `Fmodule` in front, or `Lmodule.function` if it is in a function.
        [scope, private, _, ..] if is_name(private) => {
            if let Some(module) = scope.strip_prefix(['F', 'L']) {
                let definition = Definition::new(private, value, Role::Label);
                facts.definitions.push(Definition { module: Some(module.into()), ..definition });
            }
        }
        _ => {}
    }
}
