//! pacboard's own kind of manifest: a table with a row for each chip.

use csv::StringRecord;
use pacboard_files::printable;
use unicode_normalization::UnicodeNormalization;

use super::cells::{
    column_key, parse_board, parse_checksums, parse_controls, parse_offset, parse_size,
    parse_steps, parse_turn,
};
use super::{CHIP_TOTAL_LIMIT, Mistake, add_chip};
use crate::set::{Chip, Set};
use crate::{names, sockets};

/// The columns, in the order in which they are written.
pub(super) const COLUMNS: [&str; 13] = [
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

/// The columns that only an unusual set needs.
pub(super) const MORE_COLUMNS: [&str; 3] = ["load", "rotate", "inputs"];

/// The header is looked for in this many lines.
const TITLE_LIMIT: usize = 50;

/// A table that has been cut into cells.
pub(super) struct Table<'a> {
    /// The lines above the header.
    pub(super) title: &'a str,
    pub(super) separator: u8,
    pub(super) header: StringRecord,
    /// The name of each column, by [`column_key`].
    pub(super) keys: Vec<String>,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    line: usize,
    pub(super) cells: StringRecord,
    /// The set whose chip this row describes, unless it is a remark.
    pub(super) set: Option<String>,
}

impl<'a> Table<'a> {
    /// Cuts `text` into cells, if it has a header. A row with no `set` belongs to the set of the
    /// row above, or else to `default_name`.
    pub(super) fn find(text: &'a str, default_name: &str) -> Option<Result<Self, Mistake>> {
        let mut title_length = 0;
        for line in text.split_inclusive('\n').take(TITLE_LIMIT) {
            if let Some(separator) = header_separator(line) {
                let (title, body) = text.split_at(title_length);
                return Some(Self::read(title, body, separator, default_name));
            }
            title_length += line.len();
        }
        None
    }

    fn read(
        title: &'a str,
        body: &str,
        separator: u8,
        default_name: &str,
    ) -> Result<Self, Mistake> {
        let title_lines = title.lines().count();
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .flexible(true)
            .from_reader(body.as_bytes());
        let unreadable = |error: csv::Error| Mistake::new(title_lines + 1, error);
        let header = reader.headers().map_err(unreadable)?.clone();
        let keys = Vec::from_iter(header.iter().map(column_key));
        let is_twice = |column: &&str| keys.iter().filter(|key| key == column).count() > 1;
        if let Some(column) = COLUMNS.into_iter().chain(MORE_COLUMNS).find(is_twice) {
            let cause = format!("there are two `{column}` columns. Remove one");
            return Err(Mistake::new(title_lines + 1, cause));
        }

        let mut table = Self { title, separator, header, keys, rows: Vec::new() };
        let mut set = default_name.to_owned();
        for cells in reader.into_records() {
            let cells = cells.map_err(unreadable)?;
            let start = cells.position().expect("the reader gives one");
            let rest = body.as_bytes()[start.byte() as usize..].iter();
            let blank_lines = rest.take_while(|&&byte| byte == b'\n').count();
            let line = title_lines + start.line() as usize + blank_lines;
            if table.rows.len() == CHIP_TOTAL_LIMIT {
                let cause = format!("a manifest may have {CHIP_TOTAL_LIMIT} rows. Split it");
                return Err(Mistake::new(line, cause));
            }
            let is_chip = !table.is_remark(&cells);
            let name = table.cell(&cells, "set");
            // A spreadsheet often names a set on its first row only.
            if is_chip && !name.is_empty() && name != set {
                // A slip of typing in one row should not split a set in two.
                set = printable(String::from_iter(name.nfkc()).trim_end_matches('.'));
            }
            table.rows.push(Row { line, cells, set: is_chip.then(|| set.clone()) });
        }
        Ok(table)
    }

    fn cell<'c>(&self, cells: &'c StringRecord, column: &str) -> &'c str {
        let place = self.keys.iter().position(|key| key == column);
        place.and_then(|place| cells.get(place)).unwrap_or("").trim()
    }

    /// A comment, a spreadsheet's total, a second header, or a logic chip that holds no data.
    fn is_remark(&self, cells: &StringRecord) -> bool {
        let cell = |column| self.cell(cells, column);
        cells.get(0).is_some_and(|first| first.trim_start().starts_with('#'))
            || ["file", "offset", "crc32", "sha1", "sha256"].iter().all(|it| cell(it).is_empty())
            || ["file", "size"].iter().all(|column| cell(column).eq_ignore_ascii_case(column))
            || super::is_logic_region(cell("region"))
    }

    /// `built_in` supplies what the table leaves out about those sets.
    pub(super) fn sets(&self, built_in: &[Set]) -> Result<Vec<Set>, Mistake> {
        let mut sets = Vec::new();
        for row in &self.rows {
            if let Some(name) = &row.set {
                self.add_row(&mut sets, name, &row.cells, built_in)
                    .map_err(|cause| Mistake::new(row.line, cause))?;
            }
        }
        if sets.is_empty() {
            let line = self.title.lines().count() + 1;
            return Err(Mistake::new(line, "no chip follows the header. Add a row for each"));
        }
        sets.iter_mut().for_each(Set::settle_labels);
        Ok(sets)
    }

    fn add_row(
        &self,
        sets: &mut Vec<Set>,
        name: &str,
        cells: &StringRecord,
        built_in: &[Set],
    ) -> Result<(), String> {
        let mut chip = self.chip(cells)?;
        let index = match sets.iter().rposition(|set| set.is_called(name)) {
            Some(index) => index,
            None => {
                sets.push(self.empty_set(name, cells, built_in)?);
                sets.len() - 1
            }
        };
        if chip.steps.is_empty() {
            sets[index].take_steps(&mut chip, built_in);
        }
        add_chip(&mut sets[index], chip)
    }

    fn empty_set(&self, name: &str, cells: &StringRecord, built_in: &[Set]) -> Result<Set, String> {
        let cell = |column| self.cell(cells, column);
        let mut set = Set {
            name: name.into(),
            parent: printable(cell("parent")),
            description: printable(cell("description")),
            year: printable(cell("year")),
            manufacturer: printable(cell("manufacturer")),
            board: parse_board(cell("board"))?,
            ..Set::default()
        };
        set.take_cabinet(built_in);
        // A board that cannot run may have a cabinet that is not known either.
        let is_given = |column| !cell(column).is_empty() && set.board.can_run();
        if is_given("inputs") {
            set.controls = parse_controls(cell("inputs"))?;
        }
        if is_given("rotate") {
            set.turn = parse_turn(cell("rotate"))?;
        }
        Ok(set)
    }

    fn chip(&self, cells: &StringRecord) -> Result<Chip, String> {
        let cell = |column| self.cell(cells, column);
        let mut chip = Chip {
            name: printable(names::file_name(cell("file"))),
            region: printable(&cell("region").to_ascii_lowercase()),
            offset: 0,
            size: parse_size(cell("size"))?,
            checksums: parse_checksums(cell("crc32"), cell("sha1"), cell("sha256"))?,
            ..Chip::default()
        };
        chip.steps = parse_steps(cell("load"), chip.size)?;
        if chip.name.is_empty() || chip.checksums == Default::default() {
            let cause = "a chip needs a `file` and at least one of `crc32`, `sha1` and `sha256`";
            return Err(cause.into());
        }
        if !chip.region.is_empty() {
            chip.offset = parse_offset(cell("offset"))?;
        } else if let Some(place) = sockets::place_of(&chip.name, &[]) {
            chip.region = place.region.into();
            chip.offset = place.offset;
        }
        Ok(chip)
    }
}

/// The separator, if `line` is a header.
fn header_separator(line: &str) -> Option<u8> {
    b"\t,;|".iter().copied().find(|&separator| {
        let has = |key| line.split(char::from(separator)).any(|title| column_key(title) == key);
        has("file") && has("size")
    })
}

#[cfg(test)]
mod tests {
    use crate::set::Set;

    fn parse(path: &str, text: &str) -> Result<Vec<Set>, crate::Error> {
        crate::manifest::parse(path, text, &[])
    }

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
    fn a_size_that_could_be_read_two_ways_is_refused() {
        for size in ["32.000", "32,000"] {
            let text = CLEAN.replace("\t32\t", &format!("\t{size}\t"));
            let message = parse("m.tsv", &text).unwrap_err().to_string();
            assert!(
                message.contains(&format!("line 3: `{size}` is not a valid size")),
                "{message}"
            );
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
