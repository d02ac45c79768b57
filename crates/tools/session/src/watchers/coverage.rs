//! Which lines of source the program has come to, however long it runs and wherever it goes back to.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use pacboard_machine::{Machine, Marks, Stop, Use};
use pacboard_symbols::{SourceFile, Symbols};

use super::{Advance, Watcher};
use crate::Notice;

#[derive(Clone, Default)]
pub(crate) struct Coverage {
    /// Where the lines start.
    starts: Vec<u16>,
    reached: HashSet<u16>,
    /// Some of its marks are no longer needed.
    has_news: bool,
}

impl Watcher for Coverage {
    fn mark(&self, _: &Machine, marks: &mut Marks) {
        for &address in self.starts.iter().filter(|start| !self.reached.contains(start)) {
            marks.set(address, Use::Execute);
        }
    }

    fn observe(&mut self, advance: &Advance, _: &mut Vec<Notice>) {
        if advance.stop == Stop::Before {
            self.has_news |= self.reached.insert(advance.machine.pc());
        }
    }
}

impl Coverage {
    pub(crate) fn new(symbols: &Symbols) -> Self {
        let mut coverage = Self::default();
        coverage.follow(symbols);
        coverage
    }

    /// Follows the lines of `symbols` from now on.
    pub(crate) fn follow(&mut self, symbols: &Symbols) {
        self.starts = symbols.sources().starts().map(|(address, ..)| address).collect();
    }

    pub(crate) fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// A tracefile, in which a line counts 1 if it has run at all.
    pub(crate) fn lcov(
        &self,
        symbols: &Symbols,
        path_of: &dyn Fn(&SourceFile) -> String,
    ) -> String {
        let mut files = BTreeMap::<&str, (&SourceFile, BTreeMap<usize, bool>)>::new();
        for (address, file, line) in symbols.sources().starts() {
            let (_, lines) = files.entry(&file.name).or_insert((file, BTreeMap::new()));
            *lines.entry(line).or_default() |= self.reached.contains(&address);
        }
        let mut text = String::new();
        // A report needs each file's text, so a library without its source is left out.
        for (file, lines) in files.values().filter(|(file, _)| !file.lines.is_empty()) {
            let _ = writeln!(text, "TN:\nSF:{}", path_of(file));
            for (line, &has_run) in lines {
                let _ = writeln!(text, "DA:{line},{}", u8::from(has_run));
            }
            let hit = lines.values().filter(|&&has_run| has_run).count();
            let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
        }
        text
    }
}
