//! Writes sets as a table.

use super::table::{COLUMNS, MORE_COLUMNS, Table};
use super::{clrmamepro, parse, xml};
use crate::known::set::{Chip, Set, TURNS};
use crate::{Error, Unfit};

/// A manifest of these sets.
pub(crate) fn text_of(sets: &[Set]) -> String {
    let header = Vec::from_iter(columns_for(sets).map(String::from));
    let rows = sets.iter().flat_map(|set| rows(set, &header));
    table_text(b'\t', [header.clone()].into_iter().chain(rows))
}

/// The manifest `text`, with `new` in place of any set of that name. A table keeps its title, its
/// comments and its own columns.
pub(crate) fn update(path: &str, text: &str, new: &Set) -> Result<String, Error> {
    if xml::recognise(text) || clrmamepro::recognise(text) {
        return Err(Error::Unfit { path: path.into(), cause: Unfit::Dat });
    }
    let Some(table) = Table::find(path, text) else {
        let mut sets = parse(path, text, &[])?;
        sets.retain(|set| !set.is_called(&new.name));
        sets.push(new.clone());
        return Ok(text_of(&sets));
    };
    let table = table?;
    let needed = columns_for(std::slice::from_ref(new));
    let added = needed.filter(|column| !table.keys.iter().any(|key| key == column));
    let keys = Vec::from_iter(table.keys.iter().cloned().chain(added.clone().map(String::from)));
    let header =
        Vec::from_iter(table.header.iter().map(String::from).chain(added.map(String::from)));

    let others = table.rows.iter().filter(|row| !row.is_chip || !new.is_called(&row.set));
    let kept = others.map(|row| {
        let mut cells = Vec::from_iter(row.cells.iter().map(String::from));
        // Cells beyond the old header must not fall under the added columns.
        if cells.len() > table.keys.len() {
            let gap = vec![String::new(); keys.len() - table.keys.len()];
            cells.splice(table.keys.len()..table.keys.len(), gap);
        }
        cells
    });
    let rows = [header].into_iter().chain(kept).chain(rows(new, &keys));
    Ok(format!("{}{}", table.title, table_text(table.separator, rows)))
}

fn columns_for(sets: &[Set]) -> impl Iterator<Item = &'static str> + Clone + use<> {
    let is_unusual = |set: &Set| set.board.can_run() && !set.is_usual();
    let needs_more = sets.iter().any(is_unusual);
    COLUMNS.into_iter().chain(MORE_COLUMNS.into_iter().filter(move |_| needs_more))
}

fn rows(set: &Set, columns: &[String]) -> Vec<Vec<String>> {
    let row = |chip| columns.iter().map(|column| cell(set, chip, column)).collect();
    set.chips.iter().map(row).collect()
}

fn cell(set: &Set, chip: &Chip, column: &str) -> String {
    let checksums = chip.checksums;
    match column {
        "set" => set.name.clone(),
        "parent" => set.parent.clone(),
        "description" => set.description.clone(),
        "year" => set.year.clone(),
        "manufacturer" => set.manufacturer.clone(),
        "board" => set.board.name().into(),
        "region" => chip.region.clone(),
        "offset" if !chip.region.is_empty() => format!("0x{:04x}", chip.offset),
        "size" => chip.size.to_string(),
        "file" => chip.name.clone(),
        "crc32" => checksums.crc32.map(|crc32| format!("{crc32:08x}")).unwrap_or_default(),
        "sha1" => checksums.sha1.map(hex::encode).unwrap_or_default(),
        "sha256" => checksums.sha256.map(hex::encode).unwrap_or_default(),
        "load" => Vec::from_iter(chip.steps.iter().map(ToString::to_string)).join(" "),
        "rotate" => {
            TURNS.iter().filter(|&&(_, turn)| turn == set.turn).map(|&(name, _)| name).collect()
        }
        "inputs" => set.controls.name().into(),
        _ => String::new(),
    }
}

fn table_text(separator: u8, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table =
        csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    for row in rows {
        table.write_record(row).expect("memory can be written");
    }
    String::from_utf8_lossy(&table.into_inner().expect("memory can be written")).into_owned()
}
