//! Lists of checksums over one set's files. The sockets come from the files' names.

use pacboard_files::printable;

use super::cells::parse_checksums;
use super::{CHIP_LIMIT, add_chip, place_by_names};
use crate::known::set::{Chip, Set};
use crate::{Checksums, Error, Mistake, names};

pub(super) fn parse(path: &str, text: &str) -> Result<Set, Error> {
    let mut chips = Vec::new();
    let mut line_numbers = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        let (file, checksums) =
            parse_line(line).ok_or_else(|| Mistake::NoManifest.at(path, number))?;
        // One chip over the limit is enough for `add_chip` to refuse.
        if !names::is_hidden(file) && !names::is_document(file) && chips.len() <= CHIP_LIMIT {
            let name = printable(names::file_name(file));
            chips.push(Chip { name, checksums, ..Chip::default() });
            line_numbers.push(number);
        }
    }
    let name = names::stem(path).into();
    let mut set = Set { name, board: place_by_names(&mut chips), ..Set::default() };
    for (chip, number) in chips.into_iter().zip(line_numbers) {
        add_chip(&mut set, chip).map_err(|mistake| mistake.at(path, number))?;
    }
    if set.chips.is_empty() { Err(Mistake::NoManifest.at(path, 1)) } else { Ok(set) }
}

/// Reads `SHA256 (FILE) = HASH`, `HASH  FILE`, `HASH *FILE`, or SFV's `FILE CRC`.
fn parse_line(line: &str) -> Option<(&str, Checksums)> {
    // sha256sum starts a line with a backslash if the file's name has one.
    let line = line.trim_start_matches('\\');
    let tagged = || {
        let rest = line.strip_prefix("SHA256 (").or_else(|| line.strip_prefix("SHA1 ("))?;
        let (file, hash) = rest.rsplit_once(") = ")?;
        Some((file, sha(hash)?))
    };
    let plain = || {
        let (hash, file) = line.split_once(char::is_whitespace)?;
        Some((file.trim().trim_start_matches('*'), sha(hash)?))
    };
    let sfv = || {
        let (file, crc32) =
            line.rsplit_once(char::is_whitespace).filter(|(_, it)| it.len() == 8)?;
        Some((file.trim().trim_matches('"'), parse_checksums(crc32, "", "").ok()?))
    };
    tagged().or_else(plain).or_else(sfv)
}

/// SHA-1 or SHA-256, as its length says.
fn sha(hash: &str) -> Option<Checksums> {
    let checksums = parse_checksums("", hash, "").or_else(|_| parse_checksums("", "", hash));
    checksums.ok().filter(|_| !hash.is_empty())
}
