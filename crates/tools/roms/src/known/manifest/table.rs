//! pacboard's own kind of manifest: a table with a row for each chip.

use std::rc::Rc;

use csv::StringRecord;
use pacboard_files::printable;
use unicode_normalization::UnicodeNormalization;

use super::cells::{
    column_key, parse_board, parse_checksums, parse_controls, parse_offset, parse_size,
    parse_steps, parse_turn,
};
use super::{CHIP_TOTAL_LIMIT, add_chip, is_logic_region};
use crate::known::set::{Chip, Set};
use crate::known::sockets;
use crate::{Error, Mistake, names};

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
    path: &'a str,
    /// The lines above the header.
    pub(super) title: &'a str,
    pub(super) separator: u8,
    pub(super) header: StringRecord,
    /// The name of each column, by [`column_key`].
    pub(super) keys: Vec<String>,
    /// Where each of [`COLUMNS`] and [`MORE_COLUMNS`] is.
    places: Vec<Option<usize>>,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    line: usize,
    pub(super) cells: StringRecord,
    /// It describes a chip that holds data.
    pub(super) is_chip: bool,
    /// The set that it belongs to.
    pub(super) set: Rc<str>,
}

/// The place of each name in [`COLUMNS`] and [`MORE_COLUMNS`].
#[derive(Clone, Copy)]
#[rustfmt::skip]
enum Column {
    Set, Parent, Description, Year, Manufacturer, Region, Offset, Size, File, Crc32, Sha1, Board,
    Sha256, Load, Rotate, Inputs,
}

impl<'a> Table<'a> {
    /// Cuts `text` into cells, if it has a header. A row with no `set` belongs to the set of the
    /// row above, or else to one that is named after the file.
    pub(super) fn find(path: &'a str, text: &'a str) -> Option<Result<Self, Error>> {
        let mut title_length = 0;
        for line in text.split_inclusive('\n').take(TITLE_LIMIT) {
            if let Some(separator) = header_separator(line) {
                let (title, body) = text.split_at(title_length);
                return Some(Self::read(path, title, body, separator));
            }
            title_length += line.len();
        }
        None
    }

    fn read(path: &'a str, title: &'a str, body: &str, separator: u8) -> Result<Self, Error> {
        let title_lines = title.lines().count();
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .flexible(true)
            .from_reader(body.as_bytes());
        let unreadable = |error| Mistake::damaged(error).at(path, title_lines + 1);
        let header = reader.headers().map_err(unreadable)?.clone();
        let keys = Vec::from_iter(header.iter().map(column_key));
        let columns = || COLUMNS.into_iter().chain(MORE_COLUMNS);
        let is_twice = |column: &&str| keys.iter().filter(|key| key == column).count() > 1;
        if let Some(column) = columns().find(is_twice) {
            return Err(Mistake::TwoColumns(column).at(path, title_lines + 1));
        }
        let places = columns().map(|column| keys.iter().position(|key| key == column)).collect();

        let mut table = Self { path, title, separator, header, keys, places, rows: Vec::new() };
        let mut set = Rc::<str>::from(names::stem(path));
        for cells in reader.into_records() {
            let cells = cells.map_err(unreadable)?;
            let start = cells.position().expect("the reader gives one");
            let rest = body.as_bytes()[start.byte() as usize..].iter();
            let blank_lines = rest.take_while(|&&byte| byte == b'\n').count();
            let line = title_lines + start.line() as usize + blank_lines;
            if table.rows.len() == CHIP_TOTAL_LIMIT {
                let limit = CHIP_TOTAL_LIMIT;
                let too_many = Mistake::TooMany { whole: "manifest", limit, parts: "rows" };
                return Err(too_many.at(path, line));
            }
            let is_chip = !table.is_remark(&cells) && !table.is_logic_chip(&cells);
            let name = table.cell(&cells, Column::Set);
            // A spreadsheet often names a set on its first row only.
            if is_chip && !name.is_empty() && name != &*set {
                // A slip of typing in one row should not split a set in two.
                set = printable(String::from_iter(name.nfkc()).trim_end_matches('.')).into();
            }
            table.rows.push(Row { line, cells, is_chip, set: set.clone() });
        }
        Ok(table)
    }

    fn cell<'c>(&self, cells: &'c StringRecord, column: Column) -> &'c str {
        self.places[column as usize].and_then(|place| cells.get(place)).map_or("", str::trim)
    }

    /// A comment, a spreadsheet's total, or a second header.
    fn is_remark(&self, cells: &StringRecord) -> bool {
        use Column::{Crc32, File, Offset, Sha1, Sha256, Size};
        let cell = |column| self.cell(cells, column);
        cells.get(0).is_some_and(|first| first.trim_start().starts_with('#'))
            || [File, Offset, Crc32, Sha1, Sha256].into_iter().all(|it| cell(it).is_empty())
            || cell(Size).eq_ignore_ascii_case("size") && cell(File).eq_ignore_ascii_case("file")
    }

    fn is_logic_chip(&self, cells: &StringRecord) -> bool {
        is_logic_region(self.cell(cells, Column::Region))
    }

    /// `built_in` supplies what the table leaves out about those sets.
    pub(super) fn sets(&self, built_in: &[Set]) -> Result<Vec<Set>, Error> {
        let mut sets = Vec::<Set>::new();
        for row in &self.rows {
            if row.is_chip {
                self.add_row(&mut sets, row, built_in).map_err(|it| it.at(self.path, row.line))?;
            } else if let Some(set) = sets.last_mut().filter(|_| self.is_logic_chip(&row.cells)) {
                // No board reads it, so a mistake in its row does not matter.
                set.logic_chips.extend(self.chip(&row.cells));
            }
        }
        if sets.is_empty() {
            return Err(Mistake::NoRows.at(self.path, self.title.lines().count() + 1));
        }
        sets.iter_mut().for_each(Set::settle_labels);
        Ok(sets)
    }

    fn add_row(&self, sets: &mut Vec<Set>, row: &Row, built_in: &[Set]) -> Result<(), Mistake> {
        let mut chip = self.chip(&row.cells)?;
        let index = sets.iter().rposition(|set| set.is_called(&row.set)).unwrap_or(sets.len());
        if index == sets.len() {
            sets.push(self.empty_set(row, built_in)?);
        }
        if chip.steps.is_empty() {
            sets[index].take_steps(&mut chip, built_in);
        }
        add_chip(&mut sets[index], chip)
    }

    fn empty_set(&self, row: &Row, built_in: &[Set]) -> Result<Set, Mistake> {
        let cell = |column| self.cell(&row.cells, column);
        let mut set = Set {
            name: row.set.to_string(),
            parent: printable(cell(Column::Parent)),
            description: printable(cell(Column::Description)),
            year: printable(cell(Column::Year)),
            manufacturer: printable(cell(Column::Manufacturer)),
            board: parse_board(cell(Column::Board))?,
            ..Set::default()
        };
        set.take_cabinet(built_in);
        // A board that cannot run may have a cabinet that is not known either.
        let is_given = |column| !cell(column).is_empty() && set.board.can_run();
        if is_given(Column::Inputs) {
            set.controls = parse_controls(cell(Column::Inputs))?;
        }
        if is_given(Column::Rotate) {
            set.turn = parse_turn(cell(Column::Rotate))?;
        }
        Ok(set)
    }

    fn chip(&self, cells: &StringRecord) -> Result<Chip, Mistake> {
        use Column::{Crc32, File, Load, Offset, Region, Sha1, Sha256, Size};
        let cell = |column| self.cell(cells, column);
        let mut chip = Chip {
            name: printable(names::file_name(cell(File))),
            region: printable(&cell(Region).to_ascii_lowercase()),
            size: parse_size(cell(Size))?,
            checksums: parse_checksums(cell(Crc32), cell(Sha1), cell(Sha256))?,
            ..Chip::default()
        };
        chip.steps = parse_steps(cell(Load), chip.size)?;
        if chip.name.is_empty() || chip.checksums == Default::default() {
            return Err(Mistake::BareChip);
        }
        if !chip.region.is_empty() {
            chip.offset = parse_offset(cell(Offset))?;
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
    use crate::known::set::Set;

    fn parse(path: &str, text: &str) -> Result<Vec<Set>, crate::Error> {
        crate::known::manifest::parse(path, text, &[])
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
