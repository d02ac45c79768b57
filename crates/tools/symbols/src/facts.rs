//! What one symbol file says, whatever its format.

use std::collections::{BTreeMap, HashMap};

use crate::words::is_name;
use crate::{Check, c};

/// Gives the name and text of a source file. pasmo's main source is asked for as `""`.
pub(crate) type ReadSource<'a> = &'a dyn Fn(&str) -> Option<(String, String)>;

/// What a file says that a name is. Where files disagree, the later variant here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The format writes labels and constants alike.
    Unknown,
    /// The size of a structure, or the offset of one of its fields.
    Offset,
    /// It was given with `equ`: a constant, or else a variable or register if it is above ROM.
    Equate,
    /// The address of code or data.
    Label,
    /// The user's own label.
    Own,
}

/// One name, as one file gives it.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) value: u16,
    pub(crate) role: Role,
    pub(crate) meaning: String,
    /// The module that it is private to, if it is a C `static`.
    pub(crate) module: Option<String>,
}

impl Definition {
    pub(crate) fn new(name: &str, value: u16, role: Role) -> Self {
        Self { name: name.into(), value, role, meaning: String::new(), module: None }
    }
}

/// A label whose value counts from the start of its area, which the linker has yet to place.
#[derive(Clone, Debug)]
pub(crate) struct Unlinked {
    pub(crate) name: String,
    pub(crate) offset: u16,
    /// The linker sees it too.
    pub(crate) is_global: bool,
}

/// Where the code of a source line starts.
pub(crate) struct Line {
    pub(crate) file: String,
    pub(crate) number: usize,
    pub(crate) address: u16,
}

/// The tools whose files need special care when they are put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writer {
    /// SDCC's linker, in a `.noi` or `.map`.
    SdccLinker,
    /// SDCC's linker, in a `.cdb`.
    SdccDebug,
    Z88dk,
    SjasmplusSym,
    SjasmplusSld,
}

#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) writer: Option<Writer>,
    pub(crate) definitions: Vec<Definition>,
    /// By the name of their area.
    pub(crate) unlinked: BTreeMap<String, Vec<Unlinked>>,
    pub(crate) lines: Vec<Line>,
    /// The lines of macros' bodies, once for each use.
    pub(crate) macro_lines: Vec<Line>,
    pub(crate) checks: Vec<Check>,
    /// The text of source files by their names, where reading the symbol file has given it.
    pub(crate) texts: HashMap<String, String>,
    pub(crate) c_program: c::Program,
    /// The numbers of the lines that could not be read.
    pub(crate) passed_over: Vec<usize>,
}

impl Facts {
    /// Adds a name, unless it is the toolchain's own bookkeeping.
    pub(crate) fn define(&mut self, name: &str, value: u16, role: Role) {
        if is_name(name) && !is_bookkeeping(name) {
            self.definitions.push(Definition::new(name, value, role));
        }
    }

    pub(crate) fn add_line(&mut self, file: &str, number: usize, address: u16) {
        self.lines.push(Line { file: file.into(), number, address });
    }

    /// How many names and lines there are.
    pub(crate) fn count(&self) -> usize {
        let unlinked: usize = self.unlinked.values().map(Vec::len).sum();
        self.definitions.len() + unlinked + self.lines.len()
    }
}

/// The starts and lengths of areas, and the like.
fn is_bookkeeping(name: &str) -> bool {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|start| name.starts_with(start));
    let is_area = |rest: &str| rest.starts_with('_') || !rest.contains(char::is_lowercase);
    let is_sdcc = name.starts_with(".__.") || starts_with_any(&["s_", "l_"]) && is_area(&name[2..]);
    let is_gnu = starts_with_any(&["__H", "__L"]) || [".text", ".data", ".bss"].contains(&name);
    let is_z88dk = starts_with_any(&["__C_LINE_", "__ASM_LINE_", "__CDBINFO__"])
        || name.starts_with("__")
            && ["_head", "_tail", "_size"].iter().any(|ending| name.ends_with(ending));
    is_sdcc || is_gnu || is_z88dk
}
