//! FBNeo's `.dat`, which lists one hack's IPS files.
//!
//! Each line is `CHIP PATCH CRC(1234abcd)`, where the CRC is the chip's and may be left out. A line
//! that starts with `[` ends the list, and begins a description in the language that it names.

use pacboard_files::{parse_hex, printable};

use super::{ChipChange, PatchProblem};

pub(super) struct Entry {
    pub(super) chip: String,
    /// As it is written: perhaps with backslashes, and perhaps without `.ips`.
    pub(super) patch: String,
    pub(super) crc32: Option<u32>,
}

pub(super) fn write(changes: &[ChipChange], title: &str) -> String {
    let quoted = |name: String| if name.contains(' ') { format!("\"{name}\"") } else { name };
    let line = |change: &ChipChange| {
        let [chip, patch] = ["", ".ips"].map(|ending| quoted(format!("{}{ending}", change.name())));
        format!("{chip}\t{patch}\tCRC({:08x})\n", crc32fast::hash(&change.old))
    };
    format!("{}\n[en_US]\n{}\n", String::from_iter(changes.iter().map(line)), printable(title))
}

pub(super) fn parse(text: &str) -> Result<Vec<Entry>, PatchProblem> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let list = lines.take_while(|(_, line)| !line.starts_with('['));
    let entries = list.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    entries.map(|(number, line)| entry(line).ok_or(PatchProblem::BadLine(number))).collect()
}

fn entry(mut line: &str) -> Option<Entry> {
    let (chip, patch) = (word(&mut line)?, word(&mut line)?);
    let crc32 = match word(&mut line).map(|word| word.to_lowercase()) {
        Some(word) => Some(parse_hex(word.strip_prefix("crc(")?.strip_suffix(')')?)?),
        None => None,
    };
    word(&mut line).is_none().then_some(Entry { chip, patch, crc32 })
}

/// Takes the next word, which may be quoted, unless a comment comes first.
fn word(line: &mut &str) -> Option<String> {
    let rest = line.trim_start();
    let (word, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None if rest.is_empty() || rest.starts_with('#') => return None,
        None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
    };
    *line = rest;
    Some(word.into())
}
