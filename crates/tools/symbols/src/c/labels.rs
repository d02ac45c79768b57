//! Types for sjasmplus's `STRUCT`s, which its file gives only as labels: `Actor` is a size,
//! `Actor.x` an offset, and `player` and `player.x` are addresses.

use std::collections::{BTreeMap, HashMap};

use super::{Block, Field, Program, Scope, Storage, Structure, Type, Variable};

const DEPTH_LIMIT: usize = 16;
const BYTE: Type = Type::Integer { size: 1, is_signed: false };

/// Labels by their parent's name: the last part of each name, and its value.
type Families<'a> = BTreeMap<&'a str, Vec<(&'a str, u16)>>;

impl Program {
    /// The variables among the labels of some `definitions`. The file does not name a variable's
    /// structure, so that is the one with the same fields.
    pub(crate) fn of_labels(definitions: &[(String, u16)], variables: &[(String, u16)]) -> Self {
        let mut program = Self::default();
        let (offsets, addresses) = (families(definitions), families(variables));
        let mut types = HashMap::new();
        for (name, size) in outermost(definitions) {
            if let Some(fields) = offsets.get(name) {
                let of_type = program.add_type(name, 0..size, &offsets, 0);
                types.entry(fields.clone()).or_insert(of_type);
            }
        }
        for (name, start) in outermost(variables) {
            let fields = addresses.get(name).into_iter().flatten();
            let fields = Vec::from_iter(fields.map(|&(field, at)| (field, at.wrapping_sub(start))));
            if let Some(of_type) = types.get(&fields).cloned() {
                let (storage, block) = (Storage::Memory(start), Block::default());
                let variable = Variable { of_type, storage, scope: Scope::Global, block };
                program.variables.insert(name.into(), vec![variable]);
            }
        }
        program
    }

    /// The type of `name`, which takes these `bytes` of the outermost structure.
    fn add_type(
        &mut self,
        name: &str,
        bytes: std::ops::Range<u16>,
        offsets: &Families,
        depth: usize,
    ) -> Type {
        let size = bytes.end.saturating_sub(bytes.start);
        let Some(members) = offsets.get(name).filter(|_| depth < DEPTH_LIMIT) else {
            return match size {
                1..=4 => Type::Integer { size, is_signed: false },
                length => Type::Array { element: BYTE.into(), length },
            };
        };
        let ends = members.iter().skip(1).map(|&(_, offset)| offset).chain([bytes.end]);
        let field = |(&(field, start), end): (&(&str, u16), u16)| Field {
            name: field.into(),
            offset: start.saturating_sub(bytes.start),
            of_type: self.add_type(&format!("{name}.{field}"), start..end, offsets, depth + 1),
        };
        let fields = members.iter().zip(ends).map(field).collect();
        self.structures.insert(name.into(), Structure { size, fields });
        Type::Structure { key: name.into() }
    }
}

/// Each name counts once, so that a damaged file cannot make a structure without end.
fn unique(labels: &[(String, u16)]) -> BTreeMap<&str, u16> {
    labels.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}

fn families(labels: &[(String, u16)]) -> Families<'_> {
    let mut families = Families::new();
    for (name, value) in unique(labels) {
        if let Some((parent, field)) = name.rsplit_once('.') {
            families.entry(parent).or_default().push((field, value));
        }
    }
    for fields in families.values_mut() {
        fields.sort_by_key(|&(_, value)| value);
    }
    families
}

/// The labels that are no field of another.
fn outermost(labels: &[(String, u16)]) -> Vec<(&str, u16)> {
    let all = unique(labels);
    let is_field = |name: &str| name.rsplit_once('.').is_some_and(|(it, _)| all.contains_key(it));
    all.iter().map(|(&name, &value)| (name, value)).filter(|(name, _)| !is_field(name)).collect()
}
