//! Reads manifests: a table with a row to each chip, or the output of `sha256sum`.

use pacboard_files::printable;
use unicode_normalization::UnicodeNormalization;

use crate::catalog::{Board, Chip, Set};
use crate::pool::DUMP_LIMIT;
use crate::{Error, names, sockets};

pub(crate) const COLUMNS: [&str; 13] = [
    "set",
    "parent",
    "description",
    "year",
    "manufacturer",
    "region",
    "offset",
    "size",
    "file",
    "crc32",
    "sha1",
    "board",
    "sha256",
];

const ROW_LIMIT: usize = 10_000;
const CHIP_LIMIT: usize = 64;

/// A fault, and the line that it is on.
type Fault = (usize, String);

pub(crate) fn parse(path: &str, text: &str) -> Result<Vec<Set>, Error> {
    let name = names::stem(path);
    let sets = match find_header(text) {
        Some((line, separator)) => table(name, text, line, separator),
        None => checksum_list(name, text),
    };
    sets.map_err(|(line, cause)| Error::Syntax { path: path.into(), line, cause })
}

/// `CRC-32`, `"crc32"` and ` Crc 32 ` all name one column.
fn column_key(title: &str) -> String {
    title.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

/// The header may have a title above it. Its separator is the table's.
fn find_header(text: &str) -> Option<(usize, char)> {
    text.lines().take(50).enumerate().find_map(|(index, line)| {
        let separator = ['\t', ',', ';', '|'].into_iter().find(|&separator| {
            let keys: Vec<_> = line.split(separator).map(column_key).collect();
            keys.iter().any(|key| key == "file") && keys.iter().any(|key| key == "size")
        });
        separator.map(|separator| (index, separator))
    })
}

fn table(
    default_name: &str,
    text: &str,
    header_index: usize,
    separator: char,
) -> Result<Vec<Set>, Fault> {
    let start: usize = text.split_inclusive('\n').take(header_index).map(str::len).sum();
    let body = &text.as_bytes()[start..];
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator as u8).flexible(true).from_reader(body);
    let header_line = header_index + 1;
    let header = reader.headers().map_err(|error| (header_line, error.to_string()))?;
    let keys: Vec<_> = header.iter().map(column_key).collect();
    if let Some(twice) =
        COLUMNS.iter().find(|&column| keys.iter().filter(|&key| key == column).count() > 1)
    {
        return Err((header_line, format!("there are two `{twice}` columns. Remove one")));
    }
    let places = COLUMNS.map(|column| keys.iter().position(|key| key == column));

    let mut sets: Vec<Set> = Vec::new();
    let mut record = csv::StringRecord::new();
    for row in 0.. {
        if !reader
            .read_record(&mut record)
            .map_err(|error| (header_line + row, error.to_string()))?
        {
            break;
        }
        let start = record.position().expect("the reader gives one");
        let blank_lines =
            body[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let line = header_index + start.line() as usize + blank_lines;
        let cells =
            places.map(|place| place.and_then(|place| record.get(place)).unwrap_or("").trim());
        if row >= ROW_LIMIT {
            return Err((line, format!("a manifest may have {ROW_LIMIT} rows. Split it")));
        }
        if !record.get(0).is_some_and(|first| first.trim_start().starts_with('#')) {
            add_row(&mut sets, default_name, cells).map_err(|cause| (line, cause))?;
        }
    }
    if sets.is_empty() {
        return Err((header_line, "no chip follows the header. Add a row for each".into()));
    }
    Ok(sets)
}

fn add_row(sets: &mut Vec<Set>, default_name: &str, cells: [&str; 13]) -> Result<(), String> {
    let [
        name,
        parent,
        description,
        year,
        manufacturer,
        region,
        offset,
        size,
        file,
        crc32,
        sha1,
        board,
        sha256,
    ] = cells;
    // A note, or a spreadsheet's total.
    let is_remark = [offset, file, crc32, sha1, sha256].iter().all(|cell| cell.is_empty());
    let repeats_header = file.eq_ignore_ascii_case("file") && size.eq_ignore_ascii_case("size");
    if is_remark || repeats_header || region.eq_ignore_ascii_case("plds") {
        return Ok(());
    }
    let mut chip = Chip {
        name: printable(names::file_name(file)),
        region: printable(&region.to_ascii_lowercase()),
        offset: 0,
        size: parse_size(size)?,
        crc32: parse_hash("crc32", crc32)?.map(u32::from_be_bytes),
        sha1: parse_hash("sha1", sha1)?,
        sha256: parse_hash("sha256", sha256)?,
    };
    if file.is_empty() || (chip.crc32.is_none() && chip.sha1.is_none() && chip.sha256.is_none()) {
        return Err("a chip needs a `file` and at least one of `crc32`, `sha1` and `sha256`".into());
    }
    if !region.is_empty() {
        chip.offset = parse_offset(offset)?;
    } else if let Some((region, offset, _)) = sockets::place_of(&chip.name, &[]) {
        (chip.region, chip.offset) = (region.into(), offset);
    }

    // A spreadsheet often names a set on its first row only.
    let name = match (name, sets.last()) {
        ("", Some(last)) => last.name.clone(),
        ("", None) => default_name.into(),
        // A slip of typing in one row should not split a set in two.
        _ => printable(name.nfkc().collect::<String>().trim_end_matches('.')),
    };
    let index =
        sets.iter().rposition(|set| set.name.eq_ignore_ascii_case(&name)).unwrap_or(sets.len());
    if index == sets.len() {
        let [parent, description, year, manufacturer] =
            [parent, description, year, manufacturer].map(printable);
        let board = parse_board(board)?;
        sets.push(Set {
            name,
            parent,
            description,
            year,
            manufacturer,
            board,
            chips: Vec::new(),
            custom: true,
        });
    }
    add_chip(&mut sets[index], chip)
}

fn add_chip(set: &mut Set, chip: Chip) -> Result<(), String> {
    match set.chips.iter().find(|other| other.shares_socket(&chip)) {
        _ if set.chips.contains(&chip) => {}
        Some(other) if set.board != Board::Other => {
            return Err(format!(
                "{} and {} are in the same socket. Correct or remove one",
                other.name, chip.name
            ));
        }
        _ if set.chips.len() == CHIP_LIMIT => {
            return Err(format!("a set may have {CHIP_LIMIT} chips. Split it"));
        }
        _ => set.chips.push(chip),
    }
    Ok(())
}

fn misread(column: &str, cell: &str, expected: &str) -> String {
    let cell: String = cell.chars().take(80).collect();
    format!("`{}` is not a valid {column}. Write {expected}", printable(&cell))
}

fn hex_digits(cell: &str) -> &str {
    ["0x", "0X", "$"].iter().find_map(|prefix| cell.strip_prefix(prefix)).unwrap_or(cell)
}

fn parse_board(cell: &str) -> Result<Board, String> {
    let named = Board::NAMES.into_iter().find(|(name, _)| column_key(name) == column_key(cell));
    match named {
        Some((_, board)) => Ok(board),
        None if cell.is_empty() => Ok(Board::Plain),
        None => Err(misread("board", cell, "plain, aux, high-rom or other")),
    }
}

/// Sockets start at round addresses, which tells a bare `1000` (hex) from a bare `4096` (decimal).
fn parse_offset(cell: &str) -> Result<usize, String> {
    let digits = hex_digits(cell);
    let is_round = |offset: &usize| *offset == 0x20 || offset.is_multiple_of(0x100);
    let as_hex = u32::from_str_radix(digits, 16).ok().map(|offset| offset as usize);
    let offset = match digits == cell {
        true => as_hex.filter(is_round).or_else(|| parse_size(cell).ok().filter(is_round)),
        false => as_hex,
    };
    offset.ok_or_else(|| misread("offset", cell, "a hex number such as 0x1000"))
}

/// A spreadsheet may have made 4096 into `4,096`, `4 096`, `4096.00` or `4.096E+03`.
fn parse_size(cell: &str) -> Result<usize, String> {
    let mut groups: Vec<_> =
        cell.split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}', '\u{2019}']).collect();
    groups.pop_if(|last| matches!(*last, "0" | "00"));
    let size = match hex_digits(cell) {
        digits if digits != cell => usize::from_str_radix(digits, 16).ok(),
        _ if cell.contains(['E', 'e']) => {
            cell.parse::<f64>().ok().filter(|size| size.fract() == 0.0).map(|size| size as usize)
        }
        _ => groups
            .concat()
            .parse()
            .ok()
            .filter(|_| groups[1..].iter().all(|group| group.len() == 3)),
    };
    let expected = || misread("size", cell, &format!("a number of bytes from 1 to {DUMP_LIMIT}"));
    size.filter(|size| (1..=DUMP_LIMIT).contains(size)).ok_or_else(expected)
}

fn parse_hash<const N: usize>(column: &str, cell: &str) -> Result<Option<[u8; N]>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let mut digits = hex_digits(cell).to_owned();
    // A spreadsheet drops the leading zeros of a CRC that looks like a number.
    if N == 4 && digits.bytes().all(|digit| digit.is_ascii_digit()) {
        digits = format!("{digits:0>8}");
    }
    let mut hash = [0; N];
    let expected = || {
        misread(
            column,
            cell,
            &format!("{} hex digits, in a text cell if this is a spreadsheet", 2 * N),
        )
    };
    hex::decode_to_slice(digits, &mut hash).map_err(|_| expected())?;
    Ok(Some(hash))
}

/// Lines of `HASH  FILE` or `SHA256 (FILE) = HASH`. The sockets come from the files' names.
fn checksum_list(name: &str, text: &str) -> Result<Vec<Set>, Fault> {
    let expected = "expected a header with the columns `file`, `size` and a checksum, or a line from \
        sha256sum. `pacboard verify --write-manifest` writes an example";
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let tagged = line.strip_prefix("SHA256 (").and_then(|rest| rest.rsplit_once(") = "));
        let plain = || line.split_once(char::is_whitespace).map(|(hash, file)| (file, hash));
        let entry = tagged.or_else(plain).and_then(|(file, hash)| {
            let sha256 = parse_hash::<32>("sha256", hash.trim_start_matches('\\')).ok()??;
            Some((number, file.trim().trim_start_matches('*'), sha256))
        });
        let (number, file, sha256) = entry.ok_or((number, expected.to_owned()))?;
        if entries.len() > CHIP_LIMIT {
            break;
        } else if !names::is_hidden(file) && !names::is_document(file) {
            entries.push((number, names::file_name(file), sha256));
        }
    }

    let names: Vec<_> = entries.iter().map(|entry| entry.1).collect();
    let auxiliary = names.iter().any(|name| sockets::mentions(name, "u5"));
    let board = if auxiliary { Board::Auxiliary } else { Board::Plain };
    let [parent, description, year, manufacturer] = Default::default();
    let mut set = Set {
        name: name.into(),
        parent,
        description,
        year,
        manufacturer,
        board,
        chips: Vec::new(),
        custom: true,
    };
    for (number, file, sha256) in entries {
        let (region, offset, size) = sockets::place_of(file, &names).unwrap_or_default();
        let chip = Chip {
            name: printable(file),
            region: region.into(),
            offset,
            size,
            crc32: None,
            sha1: None,
            sha256: Some(sha256),
        };
        add_chip(&mut set, chip).map_err(|cause| (number, cause))?;
    }
    if set.chips.is_empty() { Err((1, expected.into())) } else { Ok(vec![set]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "set\tregion\toffset\tsize\tfile\tcrc32\n\
        mine\tmaincpu\t0x1000\t4096\tmine.6f\t00123456\n\
        mine\tproms\t0x0000\t32\tmine.7f\tdeadbeef\n";

    #[test]
    fn a_spreadsheets_export_reads_as_the_clean_file() {
        let exported = "My chips;;\n\n\"CRC-32\";File ;SIZE;Set;Notes;Region;Offset\n\
            123456;mine.6f;4.096;mine;\"a; b\";MainCPU;1000\n;;;;;;\n\
            DEADBEEF; mine.7f;32,00;;;proms;0\n;;4128;Total;;;\n";
        for text in [exported, &CLEAN.replace("4096", "4.096E+03")] {
            assert_eq!(parse("m.tsv", text).unwrap(), parse("m.tsv", CLEAN).unwrap());
        }
    }

    #[test]
    fn spellings_of_one_name_make_one_set() {
        for (first, second) in [("mine.", "MINE"), ("\u{FF4D}ine", "mine"), ("e\u{301}", "\u{E9}")]
        {
            let text = CLEAN.replacen("mine\t", &format!("{first}\t"), 1);
            let text = text.replace("mine\tproms", &format!("{second}\tproms"));
            assert_eq!(parse("m.tsv", &text).unwrap().len(), 1, "{first}");
        }
    }

    #[test]
    fn a_fault_is_reported_with_its_line() {
        let text = format!(
            "title\n{}",
            CLEAN.replace("mine\tproms", "\n\nmine\tproms").replace("deadbeef", "1.2E+07")
        );
        let message = parse("m.tsv", &text).unwrap_err().to_string();
        assert!(message.starts_with("m.tsv, line 6: `1.2E+07` is not a valid crc32"), "{message}");
    }

    #[test]
    fn damaged_manifests_never_panic() {
        let mut rng = fastrand::Rng::with_seed(1);
        let refused = (0..5000).filter(|_| {
            let mut text: Vec<char> = CLEAN.chars().collect();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..text.len());
                text[at] = rng.choice("\t\n\",.0x$# \u{E9}".chars().collect::<Vec<_>>()).unwrap();
            }
            parse("m.tsv", &String::from_iter(text)).is_err()
        });
        assert!((1000..5000).contains(&refused.count()));
    }
}
