//! Symbol files as toolchains leave them, and as people save them.
//!
//! The fixtures are the output of sjasmplus 1.23.1 and SDCC 4.2.0 for the sources beside them.
//! `z88dk.map` is written after z88dk's source code, and not by z88dk.

mod labels;
mod loading;
mod notes;

use std::path::{Path, PathBuf};

use pacboard_files::Files;
use pacboard_symbols::{Finder, Symbols};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn from_text(text: &str) -> Symbols {
    let mut symbols = Symbols::default();
    symbols.add_text(text, &|_| None);
    symbols
}

fn finder(files: &[(&str, &str)]) -> Finder {
    Finder::new(Files::in_memory(files.iter().map(|&(name, text)| (name.into(), text.into()))))
}

fn beside(program: impl AsRef<Path>, finder: &Finder) -> Symbols {
    let mut symbols = Symbols::default();
    symbols.add_beside(program.as_ref(), finder);
    symbols
}

/// Every label below `end`, as `name=ADDRESS`.
fn labels_below(end: u16, symbols: &Symbols) -> String {
    let labels = (0..end).filter_map(|address| symbols.at(address));
    Vec::from_iter(labels.map(|label| format!("{}={:X}", label.name, label.value))).join(" ")
}

/// The line that holds an address, as `file:line`.
fn line(symbols: &Symbols, address: u16) -> Option<String> {
    symbols.sources().around(address).map(|(file, line)| format!("{}:{line}", file.name))
}
