//! Chooses the name to show for each address. Constants are left out.
//!
//! What a name is comes from its file, or else from the program's code. Only where neither tells
//! is its spelling compared with that of the known labels.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use pacboard_machine::map;

use crate::Symbol;
use crate::evidence::Program;
use crate::facts::Role;
use crate::names::Names;

/// A label describes the addresses up to this far after it.
const REACH: u16 = 0x200;

/// How good a name is for its address. The best is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It is spelt as the program's constants are.
    Doubtful,
    Likely,
    Certain,
    Own,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    /// Its place among the symbols.
    index: usize,
    rank: Rank,
    /// It is part of the label before it, as `start.loop` is.
    is_local: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Labels {
    by_address: BTreeMap<u16, Label>,
    /// Every name that is a label or likely one, though another may be shown for its address.
    pub(crate) names: HashSet<String>,
}

impl Labels {
    pub(crate) fn new(names: &Names, program: Option<&Program>) -> Self {
        let verdicts = verdicts(names, program);
        let constants_use_capitals = constants_use_capitals(names, &verdicts);
        let mut by_address = BTreeMap::<u16, Label>::new();
        let mut label_names = HashSet::new();
        for (index, (symbol, role)) in names.with_roles().enumerate() {
            let looks_constant = constants_use_capitals && is_in_capitals(symbol);
            let rank = match (role, verdicts[index]) {
                (Role::Own, _) => Rank::Own,
                (Role::Label, _) => Rank::Certain,
                (_, Some(false)) => continue,
                (_, None) if looks_constant && is_in_rom(symbol) => continue,
                _ if looks_constant => Rank::Doubtful,
                _ => Rank::Likely,
            };
            if rank > Rank::Doubtful {
                label_names.insert(symbol.name.clone());
            }
            let label = Label { index, rank, is_local: is_local(symbol, names) };
            let best = by_address.entry(symbol.value).or_insert(label);
            if rank > best.rank {
                *best = label;
            }
        }
        Self { by_address, names: label_names }
    }

    /// The index of the label at `address` or not far before it.
    pub(crate) fn nearest(&self, address: u16) -> Option<usize> {
        let mut labels = self.by_address.range(address.saturating_sub(REACH)..=address).rev();
        // A doubtful name, such as STACK_TOP, says nothing of the addresses after it.
        let (_, label) =
            labels.find(|&(&start, label)| start == address || label.rank > Rank::Doubtful)?;
        Some(label.index)
    }

    /// The index of the label of the function that holds `address`, and the function's extent.
    pub(crate) fn function(&self, address: u16) -> Option<(usize, RangeInclusive<u16>)> {
        let mut before = self.by_address.range(..=address).rev();
        let (&first, label) = before.find(|(_, label)| !label.is_local)?;
        let mut after = self.by_address.range(first..).skip(1);
        let last = after.find(|(_, label)| !label.is_local).map_or(u16::MAX, |(next, _)| next - 1);
        Some((label.index, first..=last))
    }
}

/// For each symbol, whether it is a label, where its file or the program shows that.
fn verdicts(names: &Names, program: Option<&Program>) -> Vec<Option<bool>> {
    let is_open = |(symbol, role)| role == Role::Unknown && is_in_rom(symbol);
    let evidence = program.filter(|_| names.with_roles().any(is_open)).map(Program::trace);
    let structures = structures(names);
    let is_of_structure = |symbol: &Symbol| {
        let name = symbol.name.as_str();
        let mut parents = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        structures.contains(name) || parents.any(|parent| structures.contains(parent))
    };
    let verdict = |(symbol, role)| match role {
        Role::Label | Role::Own => Some(true),
        Role::Offset => Some(false),
        _ if !is_in_rom(symbol) => None,
        Role::Equate => Some(false),
        Role::Unknown if is_of_structure(symbol) => Some(false),
        Role::Unknown => evidence.as_ref()?.is_label(symbol.value),
    };
    names.with_roles().map(verdict).collect()
}

/// sjasmplus gives a structure its size as a value, and its first field 0. A local label would
/// come after its parent.
fn structures(names: &Names) -> HashSet<&str> {
    let at_zero =
        names.with_roles().filter(|&(field, role)| role == Role::Unknown && field.value == 0);
    let parents = at_zero.filter_map(|(field, _)| parent(field, names));
    parents.filter(|parent| parent.value > 0).map(|parent| parent.name.as_str()).collect()
}

/// Whether most of the known labels in ROM have small letters. If none is known, whether any
/// name there has.
fn constants_use_capitals(names: &Names, verdicts: &[Option<bool>]) -> bool {
    let (mut small, mut capitals, mut has_any_small) = (0, 0, false);
    for ((symbol, role), &verdict) in names.with_roles().zip(verdicts) {
        if role == Role::Own || !is_in_rom(symbol) {
            continue;
        }
        match verdict {
            Some(true) if is_in_capitals(symbol) => capitals += 1,
            Some(true) => small += 1,
            Some(false) => {}
            None => has_any_small |= !is_in_capitals(symbol),
        }
    }
    small > capitals || capitals == 0 && has_any_small
}

fn is_local(symbol: &Symbol, names: &Names) -> bool {
    symbol.name.starts_with('.') || parent(symbol, names).is_some()
}

/// `start`, for `start.loop`.
fn parent<'a>(symbol: &Symbol, names: &'a Names) -> Option<&'a Symbol> {
    let (parent, _) = symbol.name.rsplit_once('.')?;
    names.exact(parent)
}

fn is_in_capitals(symbol: &Symbol) -> bool {
    !symbol.name.contains(char::is_lowercase)
}

fn is_in_rom(symbol: &Symbol) -> bool {
    symbol.value < map::ROM.end
}
