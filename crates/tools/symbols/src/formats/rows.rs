//! The formats that give one fact a line:
//!
//! | Writer | A line |
//! |---|---|
//! | pasmo, z80asm, sjasmplus `--sym` | `turn EQU 02966H`, `turn: equ $2966`, `turn: EQU 0x00002966` |
//! | z88dk `-m` | `turn = $2966 ; addr, local, , module, section, walker.asm:60` |
//! | SDCC `.noi` | `DEF turn 0x2966` |
//! | nm | `00002966 T turn` |

use pacboard_machine::map;

use super::sdld;
use crate::facts::{Facts, Role, Writer};
use crate::words::{hex_digits, is_name, number};

/// Reads one line. Gives `None` if it is in none of the formats.
pub(super) fn parse(line: &str, facts: &mut Facts) -> Option<()> {
    let line = line.trim();
    let is_comment = ["#", "//", "|"].iter().any(|mark| line.starts_with(mark));
    if is_comment {
        return Some(());
    }
    definition(line, facts)
}

fn definition(line: &str, facts: &mut Facts) -> Option<()> {
    let (code, comment) = line.split_once(';').unwrap_or((line, ""));
    let spaced = code.replace('=', " = ").replace(':', " ");
    match Vec::from_iter(spaced.split_whitespace())[..] {
        [name, word, value] if word == "=" || word.eq_ignore_ascii_case("equ") => {
            if code.contains(": EQU 0x") {
                facts.writer = Some(Writer::SjasmplusSym);
            }
            // A constant may be negative, or too large for an address.
            if let Ok(value) = number(value)?.try_into() {
                equate(name, value, comment, facts)?;
            }
        }
        [word, name, value] if word.eq_ignore_ascii_case("def") => {
            facts.writer = Some(Writer::SdccLinker);
            if let Ok(value) = number(value)?.try_into() {
                sdld::define(name, value, Role::Unknown, facts);
            }
        }
        [value, letter, name] if letter.len() == 1 && value.len() >= 4 => {
            let is_absolute = letter.eq_ignore_ascii_case("a");
            let role = if is_absolute { Role::Equate } else { Role::Label };
            facts.define(name, hex_digits(value)?, role);
        }
        // Nothing, the last line of a .noi, and a name that nm found undefined.
        [] | ["LOAD", ..] | ["U", _] => {}
        _ => return None,
    }
    Some(())
}

/// A name and its value. In z88dk's map, the comment says what it is and ends with its place.
fn equate(name: &str, value: u16, comment: &str, facts: &mut Facts) -> Option<()> {
    let fields = Vec::from_iter(comment.split(',').map(str::trim));
    let role = match fields[..] {
        ["addr", _, ..] => Role::Label,
        ["const", _, ..] => Role::Equate,
        _ => Role::Unknown,
    };
    if role != Role::Unknown {
        facts.writer = Some(Writer::Z88dk);
    }
    let is_code = value < map::ROM.end || name.contains("_LINE_");
    if let Some((file, line)) = fields.last().and_then(|last| z88dk_place(last))
        && role == Role::Label
        && is_code
    {
        facts.add_line(file, line, value);
    }
    facts.define(name, value, role);
    // sjasmplus names the labels in macros like `0>again`.
    (is_name(name) || name.contains('>')).then_some(())
}

/// The file and line of `game.asm:12`, or of `main.c::function::level::block:4`.
fn z88dk_place(field: &str) -> Option<(&str, usize)> {
    let (file_and_scope, line) = field.rsplit_once(':')?;
    let file = file_and_scope.split("::").next()?.trim_matches('"');
    (!file.is_empty()).then_some((file, line.parse().ok()?))
}
