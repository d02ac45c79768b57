//! The formats that give one fact a line:
//!
//! | Writer | A line |
//! |---|---|
//! | pasmo, z80asm, sjasmplus `--sym` | `turn EQU 02966H`, `turn: equ $2966`, `turn: EQU 0x00002966` |
//! | z88dk `-m` | `turn = $2966 ; addr, local, , module, section, walker.asm:60` |
//! | SDCC `.noi`, `.map` | `DEF turn 0x2966`, `00002966  turn  module` |
//! | SDCC `.cdb` | `L:G$turn$0$0:100`, `L:C$pace.c$5$0_0$2:100` |
//! | sdas `.sym` | `3 turn 002966 GR`, several to a line |
//! | nm | `00002966 T turn` |
//! | sjasmplus `--sld` | Eight fields between bars |
//! | pacboard | `2966`, `pick_exit` and a meaning, between tabs, or in the order of a header |

use crate::{Certainty, listing, pasmo};

pub(crate) type Read<'a> = &'a dyn Fn(&str) -> Option<(String, String)>;

/// What a symbol file says.
#[derive(Default)]
pub(crate) struct Facts {
    /// The name, its value, how sure it is to be a label, and its meaning.
    pub(crate) names: Vec<(String, u16, Certainty, String)>,
    /// The file, the line and the address of its code.
    pub(crate) lines: Vec<(String, usize, u16)>,
    /// The text of source files, where the symbol file has it.
    pub(crate) texts: Vec<(String, String)>,
}

impl Facts {
    pub(crate) fn name(&mut self, name: &str, value: u16, certainty: Certainty) -> Option<()> {
        // SDCC's linker repeats the debug records as symbols.
        match name.split('$').collect::<Vec<_>>()[..] {
            ["C", file, line, ..] => self.lines.push((file.into(), line.parse().ok()?, value)),
            [scope, name, _, ..] if scope == "G" || scope.starts_with('F') => {
                self.name(name, value, certainty)?
            }
            [_] if is_name(name) && !is_linkers(name) => {
                self.names.push((name.into(), value, certainty, String::new()))
            }
            _ => {}
        }
        Some(())
    }
}

pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || "_.@?".contains(c))
        && word.chars().all(|c| c.is_alphanumeric() || "_.@?".contains(c))
}

/// The starts and lengths of areas, and the like.
fn is_linkers(name: &str) -> bool {
    let is_area = |rest: &str| rest.starts_with('_') || !rest.contains(char::is_lowercase);
    ["s_", "l_"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_area))
        || ["__H", "__L", ".__."].iter().any(|prefix| name.starts_with(prefix))
        || [".text", ".data", ".bss"].contains(&name)
}

pub(crate) fn hex(digits: &str) -> Option<u16> {
    digits
        .bytes()
        .all(|digit| digit.is_ascii_hexdigit())
        .then(|| u32::from_str_radix(digits, 16).ok()?.try_into().ok())?
}

/// `$2966`, `0x2966`, `#2966`, `02966H` or decimal.
pub(crate) fn number(word: &str) -> Option<u16> {
    let prefixed = ["$", "0x", "0X", "#"].iter().find_map(|prefix| word.strip_prefix(prefix));
    prefixed.or(word.strip_suffix(['h', 'H'])).map_or_else(|| word.parse().ok(), hex)
}

pub(crate) fn parse(text: &str, read: Read) -> Facts {
    let (mut facts, text) = (Facts::default(), &text.replace('\u{A0}', " "));
    if pasmo::recognise(text) {
        pasmo::parse(text, read, &mut facts);
    } else if text.trim_start().starts_with("# File ") {
        listing::z80asm(text, &mut facts);
    } else if text.contains("ASxxxx Assembler") {
        let (code, table) = text.split_once("Symbol Table").unwrap_or((text, ""));
        listing::sdas(code, &mut facts);
        table.split(['\n', '|']).for_each(|entry| _ = sdas_symbol(entry, &mut facts));
    } else {
        let is_map = text.contains("ASxxxx Linker");
        let mut table = Table { separators: SEPARATORS, columns: [Some(0), Some(1), Some(2)] };
        for line in text.lines() {
            table = Table::of_header(line).unwrap_or(table);
            let rest = if is_map { map_row } else { definition };
            sld(line, &mut facts)
                .or_else(|| cdb(line, &mut facts))
                .or_else(|| table.row(line, &mut facts))
                .or_else(|| rest(line, &mut facts));
        }
    }
    facts
}

fn definition(line: &str, facts: &mut Facts) -> Option<()> {
    let (code, comment) = line.split_once(';').unwrap_or((line, ""));
    let spaced = code.replace('=', " = ").replace(':', " ");
    match spaced.split_whitespace().collect::<Vec<_>>()[..] {
        [name, word, value] if word == "=" || word.eq_ignore_ascii_case("equ") => {
            let (value, fields) =
                (number(value)?, comment.split(',').map(str::trim).collect::<Vec<_>>());
            let certainty = match fields[0] {
                "addr" => Certainty::Label,
                "const" if value < 0x4000 => Certainty::Constant,
                _ => Certainty::Likely,
            };
            facts.name(name, value, certainty)
        }
        [word, name, value] if word.eq_ignore_ascii_case("def") => {
            facts.name(name, number(value)?, Certainty::Likely)
        }
        [value, kind, name] if kind.len() == 1 && value.len() >= 4 => facts.name(
            name,
            hex(value)?,
            if "Aa".contains(kind) { Certainty::Likely } else { Certainty::Label },
        ),
        _ => None,
    }
}

fn map_row(line: &str, facts: &mut Facts) -> Option<()> {
    line.split('|').try_for_each(|entry| match entry.split_whitespace().collect::<Vec<_>>()[..] {
        [value, name] | [value, name, _] if value.len() >= 4 => {
            facts.name(name, hex(value)?, Certainty::Likely)
        }
        _ => None,
    })
}

const SEPARATORS: &[char] = &['\t', ',', ';'];

/// How a table is laid out.
#[derive(Clone, Copy)]
struct Table {
    separators: &'static [char],
    /// Where the addresses, the names and their meanings are.
    columns: [Option<usize>; 3],
}

impl Table {
    fn of_header(line: &str) -> Option<Self> {
        SEPARATORS.chunks(1).find_map(|separators| {
            let columns = ["address", "name", "meaning"].map(|title| {
                cells(line, separators).position(|cell| cell.eq_ignore_ascii_case(title))
            });
            columns[0].and(columns[1]).map(|_| Self { separators, columns })
        })
    }

    fn row(self, line: &str, facts: &mut Facts) -> Option<()> {
        let [address, name, meaning] =
            self.columns.map(|column| cells(line, self.separators).nth(column?));
        let name = name.filter(|name| is_name(name) && !name.eq_ignore_ascii_case("equ"))?;
        let value = hex(address?.trim_start_matches('$').trim_start_matches("0x"))?;
        facts.names.push((name.into(), value, Certainty::Label, meaning.unwrap_or("").into()));
        Some(())
    }
}

/// A separator between quotes is only text.
fn cells<'a>(line: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut is_quoted = false;
    let ends_cell = move |c| {
        is_quoted ^= c == '"';
        !is_quoted && separators.contains(&c)
    };
    line.split(ends_cell).map(|cell| cell.trim().trim_matches('"'))
}

fn cdb(line: &str, facts: &mut Facts) -> Option<()> {
    let (name, address) = line.trim().strip_prefix("L:")?.rsplit_once(':')?;
    facts.name(name, hex(address)?, Certainty::Label)
}

fn sld(line: &str, facts: &mut Facts) -> Option<()> {
    let [file, place, _, _, page, value, kind, data] = line.split('|').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let value = value.parse().ok()?;
    match (kind, data.trim().split(',').collect::<Vec<_>>()) {
        ("T", _) => facts.lines.push((file.into(), place.split(':').next()?.parse().ok()?, value)),
        ("L", parts)
            if !parts.iter().any(|part| ["+module", "+endmod", "+macro"].contains(part)) =>
        {
            let name: Vec<_> =
                parts.iter().take(3).filter(|part| !part.is_empty()).copied().collect();
            let is_constant = page == "-1" || parts.contains(&"+equ");
            let certainty = if !is_constant {
                Certainty::Label
            } else if value < 0x4000 {
                Certainty::Constant
            } else {
                Certainty::Likely
            };
            facts.name(&name.join("."), value, certainty);
        }
        _ => {}
    }
    Some(())
}

fn sdas_symbol(entry: &str, facts: &mut Facts) -> Option<()> {
    match entry.replace('=', " = ").split_whitespace().collect::<Vec<_>>()[..] {
        [name, "=", value, ..] => facts.name(name, hex(value)?, Certainty::Likely),
        [area, name, value, flags] if area.parse::<u8>().is_ok() && flags.contains('R') => {
            facts.name(name, hex(value)?, Certainty::Label)
        }
        _ => None,
    }
}
