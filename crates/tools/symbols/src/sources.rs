//! Which line of which source file each instruction came from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use pacboard_files::printable;

use crate::facts::{Facts, ReadSource, Role};

/// A source file.
#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// Its name, as the toolchain gave it.
    pub name: String,
    /// Where it was read from, if it was a file.
    pub path: Option<PathBuf>,
    /// Its text, made printable; empty if the file was not found.
    pub lines: Vec<String>,
    /// The lowest address of each line that has code. Lines count from 1.
    pub addresses: BTreeMap<usize, u16>,
    /// For each line in a macro's body, its address in each use of the macro.
    pub expansions: BTreeMap<usize, BTreeSet<u16>>,
}

/// The source of a program.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// The place of each file in `files`.
    by_name: HashMap<String, usize>,
    by_address: BTreeMap<u16, Place>,
    /// The addresses of labels. No line's code runs on past one.
    labels: BTreeSet<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: usize,
    line: usize,
}

const FILE_LIMIT: usize = 1000;
/// The code of one line of C can be this long.
const LINE_REACH: u16 = 0x100;
const TAB_WIDTH: usize = 8;

impl Sources {
    pub(crate) fn add(&mut self, facts: &Facts, read: ReadSource) {
        let labels = facts.definitions.iter().filter(|name| name.role == Role::Label);
        self.labels.extend(labels.map(|label| label.value));
        for line in &facts.lines {
            let Some(file) = self.file_index(&line.file, facts, read) else { return };
            let lowest = self.files[file].addresses.entry(line.number).or_insert(line.address);
            *lowest = line.address.min(*lowest);
            // Of lines that share an address, only the last has any code there.
            let place = Place { file, line: line.number };
            let last = self.by_address.entry(line.address).or_insert(place);
            *last = place.max(*last);
        }
        for line in &facts.macro_lines {
            let Some(file) = self.file_index(&line.file, facts, read) else { return };
            let SourceFile { addresses, expansions, .. } = &mut self.files[file];
            let lowest = addresses.entry(line.number).or_insert(line.address);
            *lowest = line.address.min(*lowest);
            expansions.entry(line.number).or_default().insert(line.address);
        }
    }

    pub(crate) fn set_path(&mut self, name: &str, path: PathBuf) {
        if let Some(&index) = self.by_name.get(name) {
            self.files[index].path.get_or_insert(path);
        }
    }

    /// Each address at which a piece of a line's code starts, with its file and line.
    pub fn starts(&self) -> impl Iterator<Item = (u16, &SourceFile, usize)> {
        let later = self.by_address.iter().map(|(&at, it)| (at, &self.files[it.file], it.line));
        let of_files = self.files.iter().flat_map(|file| {
            let lowest = file.addresses.iter().map(move |(&line, &at)| (at, file, line));
            let expansions = file.expansions.iter();
            lowest.chain(expansions.flat_map(move |(&line, all)| {
                all.iter().map(move |&address| (address, file, line))
            }))
        });
        later.chain(of_files)
    }

    /// The place of a file in `files`. A new file is read, if there is room for it.
    fn file_index(&mut self, name: &str, facts: &Facts, read: ReadSource) -> Option<usize> {
        if let Some(&index) = self.by_name.get(name) {
            return Some(index);
        }
        let index = self.files.len();
        if index == FILE_LIMIT {
            return None;
        }
        let text = facts.texts.get(name).cloned().or_else(|| read(name).map(|(_, text)| text));
        let text = text.unwrap_or_default();
        let lines = text.lines().map(|line| printable(&expand_tabs(line))).collect();
        self.files.push(SourceFile { name: printable(name), lines, ..SourceFile::default() });
        self.by_name.insert(name.into(), index);
        Some(index)
    }

    /// The file and line whose code starts exactly at `address`.
    pub fn starting_at(&self, address: u16) -> Option<(&SourceFile, usize)> {
        self.by_address.get(&address).map(|place| (&self.files[place.file], place.line))
    }

    /// The file and line whose code includes `address`.
    pub fn around(&self, address: u16) -> Option<(&SourceFile, usize)> {
        let label = self.labels.range(..=address).next_back().copied().unwrap_or(0);
        let earliest = address.saturating_sub(LINE_REACH).max(label);
        let (&start, _) = self.by_address.range(earliest..=address).next_back()?;
        self.starting_at(start)
    }

    /// The file whose name is `name`, or else those whose name ends with it after a slash.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &SourceFile> {
        let wanted =
            format!("/{}", name.replace('\\', "/").trim_start_matches("./").to_lowercase());
        let is_exact = self.files.iter().any(|file| file.name == name);
        let name = name.to_owned();
        self.files.iter().filter(move |file| {
            if is_exact {
                return file.name == name;
            }
            let own = format!("/{}", file.name.replace('\\', "/").to_lowercase());
            own.ends_with(&wanted) || wanted.ends_with(&own)
        })
    }

    /// Every file that has code.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }
}

fn expand_tabs(line: &str) -> String {
    let mut pieces = line.trim_end().split('\t');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text += &" ".repeat(TAB_WIDTH - text.len() % TAB_WIDTH);
        text += piece;
    }
    text
}
