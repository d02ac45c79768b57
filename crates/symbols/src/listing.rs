//! Assemblers' listings, which have the source text beside the addresses.

use crate::Certainty;
use crate::formats::{Facts, hex, is_name, number};

/// `# File NAME` opens a file and `# End of file` closes it. Any other line is a line of source,
/// after its address and bytes.
pub(crate) fn z80asm(text: &str, facts: &mut Facts) {
    let mut open: Vec<(String, Vec<&str>)> = Vec::new();
    let (mut macros, mut in_macro) = (Vec::<String>::new(), false);
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("# File ") {
            open.push((name.trim().into(), Vec::new()));
        } else if line.starts_with("# End of file") {
            facts.texts.extend(open.pop().map(|(name, lines)| (name, lines.join("\n"))));
        } else if line.starts_with("# End of macro") {
            in_macro = false;
        } else if let Some((code, source)) = line.split_once('\t')
            && let Some((name, lines)) = open.last_mut()
            && let Some(address) = code.get(..4).and_then(hex)
        {
            // An include's lines follow it with no `# File`, and a macro's follow its use.
            let source = source.trim_start_matches('\t');
            let words: Vec<_> = statement(source).1.split_whitespace().collect();
            if !in_macro {
                lines.push(source);
            }
            if !code[4..].trim().is_empty() {
                facts.lines.push((name.clone(), lines.len(), address));
            }
            label(source, address, facts);
            match words[..] {
                [word, file] if word.eq_ignore_ascii_case("include") => {
                    open.push((file.trim_matches(['"', '\'']).into(), Vec::new()))
                }
                [word, ..] => in_macro |= macros.iter().any(|name| name == word),
                [] => {}
            }
            if words.first().is_some_and(|word| word.eq_ignore_ascii_case("macro")) {
                macros.extend(statement(source).0.map(String::from));
            }
        }
    }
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
