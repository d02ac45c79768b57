//! Names, source lines and C types for addresses.
//!
//! Symbol files are told apart by their content. The work has three stages:
//!
//! 1. `loading` reads the files that a [`Finder`] finds, and `formats` turns each into `facts`.
//! 2. `names` settles the value of each name.
//! 3. `labels` chooses the name to show for each address, with `evidence` from the program's code.

pub mod c;
mod evidence;
mod facts;
mod finder;
mod formats;
mod labels;
mod loading;
mod names;
mod notes;
mod sjasmplus;
mod sources;
mod words;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::evidence::Program;
use crate::labels::Labels;
use crate::names::{Definitions, Names};
use crate::sjasmplus::Sjasmplus;

pub use finder::Finder;
pub use notes::{Content, Inline, NotedRange, Notes, NotesError, NotesMistake};
pub use sources::{SourceFile, Sources};
pub use words::is_name;

/// A symbol file could not be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    #[error(
        "{path} has no symbols in a format that pacboard reads. Give the symbol, label, map or listing file of pasmo, z80asm, SDCC, z88dk or nm, or what `sjasmplus --sld` writes"
    )]
    Unrecognised { path: String },
    #[error("{path}, {cause}")]
    Notes { path: String, cause: NotesError },
}

/// A name for a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name, made printable.
    pub name: String,
    /// The address or constant.
    pub value: u16,
    /// What it is, where the table says.
    pub meaning: String,
}

/// A C function, or the code from one label to the next that is not local to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// The label at its start.
    pub name: String,
    /// From its label to just before the next, or to the end of memory.
    pub addresses: RangeInclusive<u16>,
}

/// A comment that asks for something just before an instruction runs, as DeZog's users write them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The instruction.
    pub address: u16,
    /// Its keyword.
    pub kind: CheckKind,
    /// Its file and line: `game.asm:12`.
    pub place: String,
    /// What follows the keyword.
    pub text: String,
}

/// What a [`Check`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckKind {
    /// To print a message.
    Logpoint,
    /// To stop unless a condition holds.
    Assertion,
}

/// A symbol table, and the source lines that go with it.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    definitions: Definitions,
    own_notes: Notes,
    program: Option<Program>,
    sources: Sources,
    c_program: c::Program,
    checks: BTreeSet<Check>,
    sjasmplus: Sjasmplus,
    files: Vec<PathBuf>,
    remarks: Vec<String>,
    // These two are worked out when first needed, and forgotten when the fields above change.
    names: OnceLock<Names>,
    labels: OnceLock<Labels>,
}

impl Symbols {
    /// Gives the program's code, which starts at `origin`.
    ///
    /// Many symbol files write labels and constants alike. The code tells them apart: it jumps to
    /// labels, and no label is in the middle of an instruction.
    pub fn examine_program(&mut self, code: &[u8], origin: u16) {
        self.program = Some(Program::new(code, origin));
        self.labels.take();
    }

    /// Replaces the user's own labels and comments. These labels win over all others.
    pub fn set_own_notes(&mut self, notes: &Notes) {
        self.own_notes = notes.clone();
        self.forget_indexes();
    }

    /// The user's own notes: those last set, and those of any notes file added since.
    pub fn own_notes(&self) -> &Notes {
        &self.own_notes
    }

    /// The user's comment on an address.
    pub fn comment(&self, address: u16) -> Option<&str> {
        self.own_notes.comments.get(&address).map(String::as_str)
    }

    /// The value of a name. Letter case, and the underscore that C puts in front, matter only
    /// where they tell two names apart. A local label such as `.loop` will do if there is only one.
    pub fn value(&self, name: &str) -> Option<u16> {
        self.names().find(name).map(|symbol| symbol.value)
    }

    /// Whether a name stands for a place, as far as can be told, and not for a constant.
    pub fn is_label(&self, name: &str) -> bool {
        self.names().find(name).is_some_and(|symbol| self.labels().names.contains(&symbol.name))
    }

    /// The label at exactly this address.
    pub fn at(&self, address: u16) -> Option<&Symbol> {
        self.nearest(address).filter(|symbol| symbol.value == address)
    }

    /// The label at this address or not far before it.
    pub fn nearest(&self, address: u16) -> Option<&Symbol> {
        self.labels().nearest(address).map(|index| &self.all()[index])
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
        match self.label(address) {
            Some(label) => format!("${address:04X} ({label})"),
            None => format!("${address:04X}"),
        }
    }

    /// The function that holds an address.
    pub fn function(&self, address: u16) -> Option<Function> {
        let (index, addresses) = self.labels().function(address)?;
        Some(Function { name: self.all()[index].name.clone(), addresses })
    }

    /// Every symbol: the user's own, and then the others in the order given.
    pub fn all(&self) -> &[Symbol] {
        self.names().symbols()
    }

    /// The source lines.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The C variables and their types, from SDCC's `.cdb` file.
    pub fn c_program(&self) -> &c::Program {
        &self.c_program
    }

    /// The `ASSERTION` and `LOGPOINT` comments, by address.
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter()
    }

    /// The symbol files and source files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What the user should be told about those files, such as rows that were passed over.
    pub fn notes(&self) -> Vec<String> {
        let more = [self.definitions.unlinked_note(), self.sjasmplus.remark(self.program.as_ref())];
        self.remarks.iter().cloned().chain(more.into_iter().flatten()).collect()
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(&self.own_notes, &self.definitions))
    }

    fn labels(&self) -> &Labels {
        self.labels.get_or_init(|| Labels::new(self.names(), self.program.as_ref()))
    }

    fn forget_indexes(&mut self) {
        self.names.take();
        self.labels.take();
    }
}

#[cfg(test)]
mod tests;
