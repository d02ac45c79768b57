//! Which line of which source file each instruction came from.

use std::collections::BTreeMap;

use pacboard_files::printable;

use crate::formats::Read;

/// A source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// Its name, as the toolchain gave it.
    pub name: String,
    /// Its text, made printable; empty if the file was not found.
    pub lines: Vec<String>,
    /// The lowest address of each line that has code. Lines count from 1.
    pub addresses: BTreeMap<usize, u16>,
}

/// The source of a program.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    by_address: BTreeMap<u16, (usize, usize)>,
}

const FILE_LIMIT: usize = 1000;
/// The code of one line of C can be this long.
const LINE_REACH: u16 = 0x100;

impl Sources {
    pub(crate) fn add(
        &mut self,
        lines: Vec<(String, usize, u16)>,
        texts: Vec<(String, String)>,
        read: Read,
    ) {
        for (name, line, address) in lines {
            let shown = printable(&name);
            let index =
                self.files.iter().rposition(|file| file.name == shown).unwrap_or(self.files.len());
            if index == FILE_LIMIT {
                return;
            } else if index == self.files.len() {
                let given = texts.iter().find(|text| text.0 == name).cloned();
                let text = given.or_else(|| read(&name)).unwrap_or_default().1;
                let lines = text.lines().map(|line| printable(&expand_tabs(line))).collect();
                self.files.push(SourceFile { name: shown, lines, addresses: BTreeMap::new() });
            }
            let lowest = self.files[index].addresses.entry(line).or_insert(address);
            *lowest = address.min(*lowest);
            // Of lines that share an address, only the last has any code there.
            let place = self.by_address.entry(address).or_insert((index, line));
            *place = (index, line).max(*place);
        }
    }

    /// The file and line whose code starts exactly at `address`.
    pub fn starting_at(&self, address: u16) -> Option<(&SourceFile, usize)> {
        self.by_address.get(&address).map(|&(file, line)| (&self.files[file], line))
    }

    /// The file and line whose code includes `address`.
    pub fn around(&self, address: u16) -> Option<(&SourceFile, usize)> {
        let (&start, _) =
            self.by_address.range(address.saturating_sub(LINE_REACH)..=address).next_back()?;
        self.starting_at(start)
    }

    /// The files whose name is `name`, or ends with it after a slash.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &SourceFile> {
        let wanted =
            format!("/{}", name.replace('\\', "/").trim_start_matches("./").to_lowercase());
        self.files.iter().filter(move |file| {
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
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| format!("{text}{:1$}{piece}", "", 8 - text.len() % 8))
}
