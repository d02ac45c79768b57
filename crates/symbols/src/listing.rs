//! Assemblers' listings, which have the source text beside the addresses.

use crate::Certainty;
use crate::formats::{Facts, hex, is_name, number};
use crate::pasmo::is_mnemonic;

/// A line of a z80asm listing, and the addresses of the instructions that came of it.
struct Listed<'a> {
    source: &'a str,
    addresses: Vec<u16>,
    /// The file or macro that it names has been dealt with.
    is_expanded: bool,
}

/// The lines of an included file or a macro follow the line that names it, with nothing to mark
/// their start. So they are taken off the list again at `# End of file` or `# End of macro`.
pub(crate) fn z80asm(text: &str, facts: &mut Facts) {
    let mut lines: Vec<Listed> = Vec::new();
    for line in text.lines().map(str::trim_end) {
        if let Some(name) = line.strip_prefix("# End of file ") {
            let included = expansion(&mut lines, |word, rest| {
                word.eq_ignore_ascii_case("include") && rest.trim_matches(['"', '\'']) == name
            });
            let own = included.unwrap_or_else(|| std::mem::take(&mut lines));
            for (number, line) in (1..).zip(&own) {
                facts.lines.extend(line.addresses.iter().map(|&at| (name.into(), number, at)));
            }
            let text = Vec::from_iter(own.iter().map(|line| line.source)).join("\n");
            facts.texts.push((name.into(), text));
        } else if let Some(name) = line.strip_prefix("# End of macro ") {
            let Some(body) = expansion(&mut lines, |word, _| word == name) else { return };
            if let Some(call) = lines.last_mut() {
                call.addresses.extend(body.into_iter().flat_map(|line| line.addresses));
            }
        } else if let Some(address) = line.get(..4).and_then(hex) {
            let (bytes, source) = z80asm_columns(&line[4..]);
            let word = first_word(source).0.to_lowercase();
            // An instruction without bytes is in a macro's definition, or a branch not taken.
            if !bytes.is_empty() || !is_mnemonic(&word) {
                label(source, address, facts);
            }
            let is_code = !bytes.is_empty() && is_mnemonic(&word);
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

/// The bytes and the source that follow an address. Tabs take the source to column 24.
fn z80asm_columns(text: &str) -> (&str, &str) {
    let (bytes, source) = match text.split_once('\t') {
        Some((bytes, source)) => {
            let padding = 2_usize.saturating_sub((4 + bytes.len()) / 8);
            (bytes, (0..padding).fold(source, |rest, _| rest.strip_prefix('\t').unwrap_or(rest)))
        }
        // An editor has turned them into spaces.
        None => text.split_at_checked(20).unwrap_or((text, "")),
    };
    (bytes.trim(), source)
}

/// A line's mnemonic, directive or macro, and its operands.
fn first_word(source: &str) -> (&str, &str) {
    let code = statement(source).1.trim();
    code.split_once(char::is_whitespace).map_or((code, ""), |(word, rest)| (word, rest.trim()))
}

/// The address is in columns 0-13 or, for a constant, 26-33; the source starts at column 40.
pub(crate) fn sdas(text: &str, facts: &mut Facts) {
    for line in text.lines() {
        let Some((code, source)) = line.split_at_checked(40).filter(|(code, _)| code.is_ascii())
        else {
            continue;
        };
        if let Some(address) = code[..13].split_whitespace().next().and_then(hex) {
            label(source, address, facts);
        } else if let (Some(value), Some((name, _))) =
            (hex(code[26..34].trim()), source.split_once('='))
        {
            facts.name(name.trim(), value, Certainty::Likely);
        }
    }
}

/// A line's label, if it has one with a colon, and the rest without its comment.
fn statement(source: &str) -> (Option<&str>, &str) {
    let code = source.split(';').next().unwrap_or_default();
    match code.split_once(':') {
        Some((name, rest)) if is_name(name.trim()) => (Some(name.trim()), rest),
        _ => (None, code),
    }
}

fn label(source: &str, address: u16, facts: &mut Facts) -> Option<()> {
    let (name, rest) = statement(source);
    match rest.split_whitespace().collect::<Vec<_>>()[..] {
        [word, value] if word.eq_ignore_ascii_case("equ") => {
            let value = number(value)?;
            facts.name(
                name?,
                value,
                if value < 0x4000 { Certainty::Constant } else { Certainty::Likely },
            )
        }
        [word, ..] if ["equ", "macro"].iter().any(|other| word.eq_ignore_ascii_case(other)) => None,
        _ => facts.name(name?, address, Certainty::Label),
    }
}
