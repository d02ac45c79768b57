//! Settles the value of each name, where several files give it.

use std::collections::{HashMap, HashSet};

use pacboard_files::printable;

use crate::facts::{Definition, Facts, Role, Unlinked, Writer};
use crate::{Notes, Symbol};

/// Longer names are cut to this many characters.
const NAME_LIMIT: usize = 200;

/// Every name that the files give, in their order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    linked: Vec<Definition>,
    /// The labels of each area that SDCC's assembler left for the linker to place.
    areas: Vec<Vec<Unlinked>>,
    has_linker_output: bool,
    /// One file has several such areas, which cannot all start at 0.
    needs_linker_output: bool,
}

impl Definitions {
    /// Takes the names out of `facts`.
    pub(crate) fn take_from(&mut self, facts: &mut Facts) {
        self.has_linker_output |=
            matches!(facts.writer, Some(Writer::SdccLinker | Writer::SdccDebug));
        self.needs_linker_output |= facts.unlinked.len() > 1;
        self.linked.append(&mut facts.definitions);
        self.areas.extend(std::mem::take(&mut facts.unlinked).into_values());
    }

    pub(crate) fn unlinked_note(&self) -> Option<String> {
        let note = "the assembler's .sym and .lst files have no linked addresses, so their names may be missing or wrong. Give the linker's .noi or .map too";
        (!self.areas.is_empty() && !self.has_linker_output).then(|| note.into())
    }

    /// Where the linker put an area, if its global labels all agree on that.
    fn start_of(&self, area: &[Unlinked], linked: &Names) -> Option<u16> {
        if !self.has_linker_output {
            return (!self.needs_linker_output).then_some(0);
        }
        let mut starts = area
            .iter()
            .filter(|label| label.is_global)
            .filter_map(|label| Some(linked.exact(&label.name)?.value.wrapping_sub(label.offset)));
        let first = starts.next()?;
        starts.all(|start| start == first).then_some(first)
    }
}

/// Each name once, with its value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    symbols: Vec<Symbol>,
    /// What each of `symbols` is.
    roles: Vec<Role>,
    by_name: HashMap<String, usize>,
    by_lower_case_name: HashMap<String, usize>,
}

impl Names {
    /// The first to give a name decides its value: the user, then files with linked addresses.
    pub(crate) fn new(own: &Notes, definitions: &Definitions) -> Self {
        let mut names = Self::default();
        for (&address, name) in &own.labels {
            names.add(name, address, Role::Own, "");
        }

        let globals = definitions.linked.iter().filter(|definition| definition.module.is_none());
        let globals: HashSet<&str> = globals.map(|definition| definition.name.as_str()).collect();
        for Definition { name, value, role, meaning, module } in &definitions.linked {
            let is_taken = globals.contains(name.as_str())
                || names.exact(name).is_some_and(|other| other.value != *value);
            match module {
                Some(module) if is_taken => {
                    names.add(&format!("{module}.{name}"), *value, *role, meaning);
                }
                _ => names.add(name, *value, *role, meaning),
            }
        }

        for area in &definitions.areas {
            let Some(start) = definitions.start_of(area, &names) else { continue };
            for label in area {
                names.add(&label.name, start.wrapping_add(label.offset), Role::Label, "");
            }
        }
        names
    }

    fn add(&mut self, name: &str, value: u16, role: Role, meaning: &str) {
        let name = printable(&String::from_iter(name.chars().take(NAME_LIMIT)));
        if let Some(&known) = self.by_name.get(&name) {
            if self.symbols[known].value == value {
                self.roles[known] = self.roles[known].max(role);
            }
            return;
        }
        let index = self.symbols.len();
        self.by_name.insert(name.clone(), index);
        self.by_lower_case_name.entry(name.to_ascii_lowercase()).or_insert(index);
        self.symbols.push(Symbol { name, value, meaning: printable(meaning) });
        self.roles.push(role);
    }

    pub(crate) fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub(crate) fn with_roles(&self) -> impl Iterator<Item = (&Symbol, Role)> {
        self.symbols.iter().zip(self.roles.iter().copied())
    }

    pub(crate) fn exact(&self, name: &str) -> Option<&Symbol> {
        self.by_name.get(name).map(|&index| &self.symbols[index])
    }

    /// The name as it is written, or else with C's underscore, or else in any letter case.
    pub(crate) fn find(&self, name: &str) -> Option<&Symbol> {
        let in_any_case = || {
            let &index = self.by_lower_case_name.get(&name.to_ascii_lowercase())?;
            Some(&self.symbols[index])
        };
        let as_written = self.exact(name).or_else(|| self.exact(&format!("_{name}")));
        as_written.or_else(in_any_case).or_else(|| self.only_local(name))
    }

    /// `start.loop` for `.loop`, unless another label has a `.loop` too.
    fn only_local(&self, name: &str) -> Option<&Symbol> {
        name.strip_prefix('.')?;
        let mut locals = self.symbols.iter().filter(|symbol| symbol.name.ends_with(name));
        locals.next().filter(|_| locals.next().is_none())
    }
}
