//! The names, numbers and mnemonics that assemblers write.

use pacboard_files::{parse_hex, strip_hex_mark};

const MNEMONICS: [&str; 68] = [
    "adc", "add", "and", "bit", "call", "ccf", "cp", "cpd", "cpdr", "cpi", "cpir", "cpl", "daa",
    "dec", "di", "djnz", "ei", "ex", "exx", "halt", "im", "in", "inc", "ind", "indr", "ini",
    "inir", "jp", "jr", "ld", "ldd", "lddr", "ldi", "ldir", "neg", "nop", "or", "otdr", "otir",
    "out", "outd", "outi", "pop", "push", "res", "ret", "reti", "retn", "rl", "rla", "rlc", "rlca",
    "rld", "rr", "rra", "rrc", "rrca", "rrd", "rst", "sbc", "scf", "set", "sla", "sll", "sra",
    "srl", "sub", "xor",
];

/// Whether `word` can be a label: a letter or one of `_.@?`, then those, digits, `!` and `#`.
pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || "_.@?".contains(c))
        && word.chars().all(|c| c.is_alphanumeric() || "_.@?!#".contains(c))
}

/// Whether `word`, in lower case, is a Z80 instruction.
pub(crate) fn is_mnemonic(word: &str) -> bool {
    MNEMONICS.contains(&word)
}

/// Hex digits alone, as in a listing's columns.
pub(crate) fn hex_digits(digits: &str) -> Option<u16> {
    parse_hex(digits).filter(|_| strip_hex_mark(digits).is_none())
}

/// A decimal number, or a hex number that is marked as one. It may be too large for an address.
pub(crate) fn number(word: &str) -> Option<i64> {
    if strip_hex_mark(word).is_some() { parse_hex(word) } else { word.parse().ok() }
}

/// A line's label, if it has one with a colon, and the rest without its comment.
pub(crate) fn split_label(source: &str) -> (Option<&str>, &str) {
    let code = without_comment(source);
    match code.split_once(':') {
        Some((name, rest)) if is_name(name.trim()) => (Some(name.trim()), rest),
        _ => (None, code),
    }
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split_once(';').map_or(line, |(code, _)| code)
}
