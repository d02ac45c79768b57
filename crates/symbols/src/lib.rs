//! Names and source lines for addresses.
//!
//! Symbol files are told apart by their content, a line at a time. See `formats` for the list.

mod formats;
mod listing;
mod pasmo;
mod sources;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use pacboard_files::{self as files, printable};

pub use sources::{SourceFile, Sources};

const FILE_LIMIT: usize = 16 << 20;
const NAME_LIMIT: usize = 200;
/// A label describes the addresses up to this far after it.
const REACH: u16 = 0x200;

/// A symbol file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(
        "{path} has no symbols in a format that pacboard reads. Give the symbol, label, map or listing file of pasmo, z80asm, sjasmplus, SDCC, z88dk or nm"
    )]
    Unrecognised { path: String },
}

/// A name for a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name, made printable.
    pub name: String,
    /// The address or constant.
    pub value: u16,
    /// What it is, where the table says.
    pub meaning: String,
}

/// A symbol table, and the source lines that go with it.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    symbols: Vec<Symbol>,
    by_name: HashMap<String, usize>,
    /// The best name for each address, with how sure it is to be a label and not a constant.
    by_address: BTreeMap<u16, (Certainty, usize)>,
    sources: Sources,
}

/// Most formats write labels and constants alike, so the spelling is often all there is to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    Constant,
    Capitals,
    Likely,
    Label,
}

impl Symbols {
    /// Adds the table of the 1980 program, which was read from published listings.
    pub fn add_original(&mut self) {
        self.add_text(include_str!("../original.tsv"), &|_| None);
    }

    /// Adds a symbol file. The source files that it names are looked for beside it.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        let text = files::read_text(path, FILE_LIMIT)?;
        let read = |name: &str| {
            let name =
                if name == pasmo::MAIN_SOURCE { &pasmo::find_main_source(path)? } else { name };
            let places = [
                path.with_file_name(name),
                name.into(),
                path.with_file_name(Path::new(name).file_name()?),
            ];
            let text = places
                .iter()
                .filter(|place| place.is_file())
                .find_map(|place| files::read_text(place, FILE_LIMIT).ok())?;
            Some((name.to_owned(), text))
        };
        match self.add_text(&text, &read) {
            0 => Err(Error::Unrecognised { path: files::shown(path) }),
            _ => Ok(()),
        }
    }

    /// Adds the text of a symbol file, and returns how many names and lines it gave.
    ///
    /// `read` gives the name and text of a source file. pasmo's output does not say what its main
    /// source is called, so that is asked for as `""`.
    pub fn add_text(
        &mut self,
        text: &str,
        read: &dyn Fn(&str) -> Option<(String, String)>,
    ) -> usize {
        let facts = formats::parse(text, read);
        let count = facts.names.len() + facts.lines.len();
        for (name, value, certainty, meaning) in facts.names {
            self.add(&name, value, certainty, &meaning);
        }
        self.sources.add(facts.lines, facts.texts, read);
        count
    }

    fn add(&mut self, name: &str, value: u16, certainty: Certainty, meaning: &str) {
        let is_capitals = !name.contains(char::is_lowercase);
        let certainty = if certainty == Certainty::Likely && is_capitals {
            Certainty::Capitals
        } else {
            certainty
        };
        let name = printable(&name.chars().take(NAME_LIMIT).collect::<String>());
        let index = self.symbols.len();
        // The first file to give a name decides its value.
        let known = *self.by_name.entry(name.clone()).or_insert(index);
        if known == index {
            self.symbols.push(Symbol { name, value, meaning: printable(meaning) });
        }
        if self.symbols[known].value == value {
            let best = self.by_address.entry(value).or_insert((certainty, known));
            if certainty > best.0 {
                *best = (certainty, known);
            }
        }
    }

    /// The symbol files that lie beside a program, under its name or in its folder.
    pub fn files_beside(program: &Path) -> Vec<PathBuf> {
        const ENDINGS: [&str; 12] = [
            "sld",
            "cdb",
            "lst",
            "debug.txt",
            "dbg",
            "debug",
            "sym",
            "lbl",
            "noi",
            "map",
            "nm",
            "symbols",
        ];
        let is_folder = program.is_dir();
        let folder = if is_folder {
            program
        } else {
            program.parent().filter(|p| *p != Path::new("")).unwrap_or(".".as_ref())
        };
        let stem = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let rank = |path: &Path| {
            let name = path.file_name()?.to_string_lossy().to_lowercase();
            ENDINGS.iter().position(|ending| {
                name.strip_suffix(ending)
                    .and_then(|rest| rest.strip_suffix('.'))
                    .is_some_and(|rest| is_folder || rest == stem)
            })
        };
        let entries =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = entries
            .filter_map(|path| Some((rank(&path)?, path)))
            .filter(|(_, path)| path.is_file())
            .collect();
        found.sort();
        found.into_iter().map(|(_, path)| path).collect()
    }

    /// The value of a name. Letter case, and the underscore that C puts in front, matter only
    /// where they tell two names apart.
    pub fn value(&self, name: &str) -> Option<u16> {
        let exact = |name: &str| self.by_name.get(name).map(|&index| &self.symbols[index]);
        let loose = || self.symbols.iter().find(|symbol| symbol.name.eq_ignore_ascii_case(name));
        exact(name).or_else(|| exact(&format!("_{name}"))).or_else(loose).map(|symbol| symbol.value)
    }

    /// The label at exactly this address.
    pub fn at(&self, address: u16) -> Option<&Symbol> {
        self.nearest(address).filter(|symbol| symbol.value == address)
    }

    /// The label at this address or not far before it.
    pub fn nearest(&self, address: u16) -> Option<&Symbol> {
        // A name in capitals is probably a constant, unless it is RAM or the program has no others.
        let mut labels = self.by_address.range(address.saturating_sub(REACH)..=address).rev();
        let is_shouting = || self.by_address.values().all(|entry| entry.0 <= Certainty::Capitals);
        let is_label = |(value, (certainty, _)): &(&u16, &(Certainty, usize))| match certainty {
            Certainty::Constant => false,
            Certainty::Capitals => **value == address && address >= 0x4000 || is_shouting(),
            _ => true,
        };
        labels.find(is_label).map(|(_, (_, index))| &self.symbols[*index])
    }

    /// `pick_exit` or `pick_exit+3`.
    pub fn label(&self, address: u16) -> Option<String> {
        self.nearest(address).map(|symbol| match address - symbol.value {
            0 => symbol.name.clone(),
            offset => format!("{}+{offset}", symbol.name),
        })
    }

    /// `$2969 (pick_exit+3)`, or just the address.
    pub fn describe(&self, address: u16) -> String {
        self.label(address)
            .map_or_else(|| format!("${address:04X}"), |label| format!("${address:04X} ({label})"))
    }

    /// Every symbol, in the order given.
    pub fn all(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The source lines.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }
}

#[cfg(test)]
mod tests;
