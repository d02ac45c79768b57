//! Adds symbol files, and the source files that they name.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use pacboard_files::{has_ending, shown};

use crate::facts::{Facts, ReadSource, Writer};
use crate::{Error, Finder, Notes, Symbols, formats};

const FILE_LIMIT: usize = 16 << 20;

impl Symbols {
    /// Adds the table of the 1980 program, which was read from published listings.
    pub fn add_original(&mut self) {
        self.add_text(include_str!("../original.tsv"), &|_| None);
    }

    /// Adds a symbol file. The source files that it names are looked for beside it.
    pub fn add_file(&mut self, path: &Path, finder: &Finder) -> Result<(), Error> {
        let text = finder.files.read_text(path, FILE_LIMIT)?;
        if Notes::recognise(&text) {
            let notes = Notes::parse(&text);
            self.add_notes(notes.map_err(|cause| Error::Notes { path: shown(path), cause })?);
            self.files.push(path.into());
        } else {
            self.add_parsed(SymbolFile::parse(path, &text, finder)?);
        }
        Ok(())
    }

    /// Adds the symbol files beside a program. Files that only look like them are left out.
    pub fn add_beside(&mut self, program: &Path, finder: &Finder) {
        let paths = finder.symbol_files_beside(program);
        let read = |path| finder.files.read_text(path, FILE_LIMIT).ok();
        let parse = |path| SymbolFile::parse(path, &read(path)?, finder).ok();
        let files: Vec<_> = paths.iter().map(PathBuf::as_path).filter_map(parse).collect();
        let linked = linked_addresses(&files);
        let mut has_z88dk_map = false;
        for file in files {
            match file.facts.writer {
                // A build without --debug leaves the .cdb of an earlier build in place.
                Some(Writer::SdccDebug) if contradicts(&file.facts, &linked) => {
                    self.remarks.push(format!(
                        "{} is from another build, so it is not used. Build again with `sdcc --debug`",
                        shown(file.path)
                    ));
                    self.files.push(file.path.into());
                }
                // z88dk's .sym looks like its .map, but has unlinked addresses.
                Some(Writer::Z88dk) if has_z88dk_map && has_ending(file.path, &["sym"]) => {}
                writer => {
                    has_z88dk_map |= writer == Some(Writer::Z88dk);
                    self.add_parsed(file);
                }
            }
        }
    }

    /// Adds the text of a symbol file.
    ///
    /// `read` gives the name and text of a source file. pasmo's output does not say what its main
    /// source is called, so that is asked for as `""`.
    pub fn add_text(&mut self, text: &str, read: &dyn Fn(&str) -> Option<(String, String)>) {
        if Notes::recognise(text) {
            self.add_notes(Notes::parse(text).unwrap_or_default());
        } else {
            self.add_facts(formats::parse(text, read), read);
        }
    }

    fn add_notes(&mut self, notes: Notes) {
        self.own_notes.labels.extend(notes.labels);
        self.own_notes.comments.extend(notes.comments);
        self.own_notes.ranges.extend(notes.ranges);
        self.own_notes.restarts.extend(notes.restarts);
        self.forget_indexes();
    }

    fn add_parsed(&mut self, file: SymbolFile) {
        let SymbolFile { path, facts, sources } = file;
        if let Some(first) = facts.passed_over.first() {
            let (rows, lines) = match facts.passed_over.len() {
                1 => ("1 row".into(), "line"),
                count => (format!("{count} rows"), "the first is line"),
            };
            self.remarks.push(format!(
                "passed over {rows} of {} ({lines} {first}). A row needs a name and an address",
                shown(path)
            ));
        }
        self.sjasmplus.note(path, &facts);
        self.add_facts(facts, &|name| sources.read(name));
        self.files.push(path.into());
        for (name, path) in sources.paths_read.into_inner() {
            self.sources.set_path(&name, path.clone());
            self.files.push(path);
        }
    }

    fn add_facts(&mut self, mut facts: Facts, read: ReadSource) {
        self.sources.add(&facts, read);
        self.definitions.take_from(&mut facts);
        self.c_program.extend(facts.c_program);
        self.checks.extend(facts.checks);
        self.forget_indexes();
    }
}

/// A symbol file that has been read, but not yet added.
struct SymbolFile<'a> {
    path: &'a Path,
    facts: Facts,
    sources: SourceReader<'a>,
}

impl<'a> SymbolFile<'a> {
    fn parse(path: &'a Path, text: &str, finder: &'a Finder) -> Result<Self, Error> {
        let sources = SourceReader { symbol_file: path, finder, paths_read: RefCell::default() };
        let facts = formats::parse(text, &|name| sources.read(name));
        if facts.count() == 0 {
            return Err(Error::Unrecognised { path: shown(path) });
        }
        Ok(Self { path, facts, sources })
    }
}

/// Reads the source files that one symbol file names.
struct SourceReader<'a> {
    symbol_file: &'a Path,
    finder: &'a Finder,
    paths_read: RefCell<Vec<(String, PathBuf)>>,
}

impl SourceReader<'_> {
    /// Looks beside the symbol file, in the current folder, and then above the symbol file, which
    /// may be in a folder such as `build`.
    fn read(&self, name: &str) -> Option<(String, String)> {
        let name = match name {
            formats::MAIN_SOURCE => self.finder.main_source_beside(self.symbol_file)?,
            _ => name.to_owned(),
        };
        let relative = PathBuf::from(name.replace('\\', "/"));
        let places = [
            self.symbol_file.with_file_name(&relative),
            relative.clone(),
            self.symbol_file.with_file_name(relative.file_name()?),
            self.symbol_file.with_file_name("..").join(&relative),
        ];
        let path = places.into_iter().find(|place| self.finder.files.is_file(place))?;
        let text = self.finder.files.read_text(&path, FILE_LIMIT).ok()?;
        self.paths_read.borrow_mut().push((name.clone(), path));
        Some((name, text))
    }
}

/// What SDCC's linker gave each C name, by the name without its underscore.
fn linked_addresses(files: &[SymbolFile]) -> HashMap<String, u16> {
    let linked = files.iter().filter(|file| file.facts.writer == Some(Writer::SdccLinker));
    // In reverse, so that the first file wins.
    let definitions = linked.rev().flat_map(|file| &file.facts.definitions);
    definitions.filter_map(|it| Some((it.name.strip_prefix('_')?.into(), it.value))).collect()
}

fn contradicts(facts: &Facts, linked: &HashMap<String, u16>) -> bool {
    let mut globals = facts.definitions.iter().filter(|it| it.module.is_none());
    globals.any(|global| linked.get(&global.name).is_some_and(|&value| value != global.value))
}
