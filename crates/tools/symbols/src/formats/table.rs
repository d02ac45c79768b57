//! A table of hex addresses, names and meanings, between tabs, commas or semicolons.
//!
//! The columns are in that order, unless a header row gives another.

use std::collections::HashSet;

use csv::StringRecord;
use pacboard_files::parse_hex;

use crate::facts::{Definition, Facts, Role};
use crate::words::is_name;

const SEPARATORS: [u8; 3] = *b"\t,;";

/// Where the cells of a row are.
#[derive(Clone, Copy)]
struct Columns {
    address: usize,
    name: usize,
    meaning: Option<usize>,
}

impl Columns {
    const USUAL: Self = Self { address: 0, name: 1, meaning: Some(2) };

    fn of_header(row: &StringRecord) -> Option<Self> {
        let find = |title| row.iter().position(|cell| bare(cell).eq_ignore_ascii_case(title));
        Some(Self { address: find("address")?, name: find("name")?, meaning: find("meaning") })
    }

    fn read(self, row: &StringRecord) -> Option<Definition> {
        let cell = |column| row.get(column).map(bare);
        let name = cell(self.name)?.trim_end_matches(':');
        // `face<tab>equ<tab>1` starts with hex digits too.
        if !is_name(name) || name.eq_ignore_ascii_case("equ") {
            return None;
        }
        let mut definition = Definition::new(name, parse_hex(cell(self.address)?)?, Role::Label);
        let meaning = self.meaning.and_then(cell).unwrap_or_default();
        definition.meaning = meaning.replace('\n', " ");
        Some(definition)
    }
}

/// What a text gives when it is read with one separator.
#[derive(Default)]
struct Table {
    definitions: Vec<Definition>,
    /// The numbers of the lines that are rows, empty rows, a header, or a title above it.
    lines: HashSet<usize>,
}

/// Adds the rows of the table, if `text` has one, and returns the numbers of its lines.
pub(super) fn parse(text: &str, facts: &mut Facts) -> HashSet<usize> {
    let tables = SEPARATORS.into_iter().map(|separator| read(text, separator));
    // In reverse, so that the first separator wins a tie.
    let best = tables.rev().max_by_key(|table| table.definitions.len()).unwrap_or_default();
    facts.definitions.extend(best.definitions);
    best.lines
}

fn read(text: &str, separator: u8) -> Table {
    let mut table = Table::default();
    if !text.as_bytes().contains(&separator) {
        return table;
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut columns = Columns::USUAL;
    let mut row = StringRecord::new();
    let mut first_line = 1;
    while reader.read_record(&mut row).unwrap_or(false) {
        let end = reader.position();
        let has_line_end = text.as_bytes()[..end.byte() as usize].ends_with(b"\n");
        let next_line = end.line() as usize + usize::from(!has_line_end);
        let lines = first_line..next_line;
        first_line = next_line;

        if let Some(header) = Columns::of_header(&row) {
            columns = header;
            let is_first = table.definitions.is_empty() && !table.lines.contains(&1);
            table.lines.extend(if is_first { 1..next_line } else { lines });
        } else if let Some(definition) = columns.read(&row) {
            table.definitions.push(definition);
            table.lines.extend(lines);
        } else if row.iter().all(|cell| bare(cell).is_empty()) {
            table.lines.extend(lines);
        }
    }
    table
}

/// The reader leaves the quotes on a cell that has a space before them.
fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}
