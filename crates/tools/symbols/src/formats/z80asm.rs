//! z80asm's listing, which has the source text beside the addresses.

use crate::facts::{Facts, Role};
use crate::words::{hex_digits, is_mnemonic, number, split_label};

const ADDRESS_WIDTH: usize = 4;
const SOURCE_COLUMN: usize = 24;
const TAB_WIDTH: usize = 8;

pub(super) fn recognise(text: &str) -> bool {
    text.trim_start().starts_with("# File ")
}

/// A line of a z80asm listing, and the addresses of the instructions that came of it.
struct Listed<'a> {
    source: &'a str,
    addresses: Vec<u16>,
    /// The file or macro that it names has been dealt with.
    is_expanded: bool,
}

/// The lines of an included file or a macro follow the line that names it, with nothing to mark
/// their start. So they are taken off the list again at `# End of file` or `# End of macro`.
pub(super) fn parse(text: &str, facts: &mut Facts) {
    let mut lines: Vec<Listed> = Vec::new();
    for line in text.lines().map(str::trim_end) {
        if let Some(name) = line.strip_prefix("# End of file ") {
            let included = expansion(&mut lines, |word, rest| {
                word.eq_ignore_ascii_case("include") && rest.trim_matches(['"', '\'']) == name
            });
            let own = included.unwrap_or_else(|| std::mem::take(&mut lines));
            for (number, line) in (1..).zip(&own) {
                for &address in &line.addresses {
                    facts.add_line(name, number, address);
                }
            }
            let text = Vec::from_iter(own.iter().map(|line| line.source)).join("\n");
            facts.texts.entry(name.into()).or_insert(text);
        } else if let Some(name) = line.strip_prefix("# End of macro ") {
            let Some(body) = expansion(&mut lines, |word, _| word == name) else { return };
            if let Some(call) = lines.last_mut() {
                call.addresses.extend(body.into_iter().flat_map(|line| line.addresses));
            }
        } else if let Some(address) = line.get(..ADDRESS_WIDTH).and_then(hex_digits) {
            let (bytes, source) = columns(&line[ADDRESS_WIDTH..]);
            let (word, _) = first_word(source);
            let is_instruction = is_mnemonic(&word.to_lowercase());
            // An instruction without bytes is in a macro's definition, or a branch not taken.
            if !bytes.is_empty() || !is_instruction {
                define_label(source, address, facts);
            }
            let is_code = !bytes.is_empty() && is_instruction;
            let addresses = Vec::from_iter(is_code.then_some(address));
            lines.push(Listed { source, addresses, is_expanded: false });
        }
    }
}

/// Splits off the lines after the latest one whose first word, and the rest, `names` accepts.
fn expansion<'a>(
    lines: &mut Vec<Listed<'a>>,
    names: impl Fn(&str, &str) -> bool,
) -> Option<Vec<Listed<'a>>> {
    let is_opener = |line: &Listed| {
        let (word, rest) = first_word(line.source);
        !line.is_expanded && names(word, rest)
    };
    let opener = lines.iter().rposition(is_opener)?;
    lines[opener].is_expanded = true;
    Some(lines.split_off(opener + 1))
}

/// The bytes and the source that follow an address. Tabs take the source to its column.
fn columns(text: &str) -> (&str, &str) {
    let (bytes, source) = match text.split_once('\t') {
        Some((bytes, source)) => {
            let first_stop = (ADDRESS_WIDTH + bytes.len()) / TAB_WIDTH + 1;
            let padding = (SOURCE_COLUMN / TAB_WIDTH).saturating_sub(first_stop);
            (bytes, (0..padding).fold(source, |rest, _| rest.strip_prefix('\t').unwrap_or(rest)))
        }
        // An editor has turned them into spaces.
        None => text.split_at_checked(SOURCE_COLUMN - ADDRESS_WIDTH).unwrap_or((text, "")),
    };
    (bytes.trim(), source)
}

/// A line's mnemonic, directive or macro, and its operands.
fn first_word(source: &str) -> (&str, &str) {
    let (_, code) = split_label(source);
    let code = code.trim();
    code.split_once(char::is_whitespace).map_or((code, ""), |(word, rest)| (word, rest.trim()))
}

fn define_label(source: &str, address: u16, facts: &mut Facts) {
    let (Some(name), _) = split_label(source) else { return };
    let (word, operand) = first_word(source);
    if word.eq_ignore_ascii_case("equ") {
        if let Some(value) = number(operand).and_then(|value| value.try_into().ok()) {
            facts.define(name, value, Role::Equate);
        }
    } else if !word.eq_ignore_ascii_case("macro") {
        facts.define(name, address, Role::Label);
    }
}
