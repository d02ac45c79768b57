//! The variables of a C program and their types, as SDCC's `.cdb` file describes them.

mod records;

use std::collections::{BTreeMap, HashMap};

/// The type of a C value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum Type {
    /// `char`, `int`, `long`, `_Bool` or an enum.
    Integer { size: u16, is_signed: bool },
    /// Part of an integer, in a structure.
    BitField { first_bit: u8, width: u8, is_signed: bool },
    /// Four bytes of IEEE 754.
    Float,
    /// Two bytes.
    Pointer { target: Box<Type> },
    /// Its elements are side by side.
    Array { element: Box<Type>, length: u16 },
    /// A structure or union. [`Program::structure`] gives its fields.
    Structure { key: String },
    /// Code.
    Function,
    /// `void`, or a type that pacboard does not know.
    Void,
}

/// A structure or union.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// Its size in bytes.
    pub size: u16,
    /// Its fields, in order.
    pub fields: Vec<Field>,
}

/// A field of a structure or union.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// How many bytes come before it.
    pub offset: u16,
    /// Its type.
    pub of_type: Type,
}

/// Where a variable is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// At a fixed address.
    Memory(u16),
    /// At this distance from the function's frame, which is 2 below its return address.
    Stack(i16),
    /// In these 8-bit registers, the low byte first, for as long as the compiler needs it.
    Registers(Vec<String>),
    /// Nowhere that the file says.
    Unknown,
}

/// A variable or a parameter.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its type.
    pub of_type: Type,
    /// Where it is.
    pub storage: Storage,
    scope: Scope,
    block: Block,
}

/// Where a name can be seen.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Scope {
    Global,
    Module(String),
    Function(FunctionName),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct FunctionName {
    module: String,
    name: String,
}

/// A pair of braces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Block {
    /// How deep it is in other blocks.
    level: u32,
    /// Blocks are numbered in the order in which they open.
    number: u32,
}

/// What is known of a C program. It is empty for any other.
#[derive(Clone, Debug, Default)]
pub struct Program {
    variables: HashMap<String, Vec<Variable>>,
    structures: HashMap<String, Structure>,
    /// By their first addresses.
    functions: BTreeMap<u16, FunctionName>,
    /// The block of each line, by its first address.
    blocks: BTreeMap<u16, Block>,
}

impl Program {
    /// Whether no variable is known.
    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    /// The variable that `name` means at `pc`, in the function that starts at `function`.
    ///
    /// Another module's static is found too, if nothing nearer has the name.
    pub fn variable(&self, name: &str, function: Option<u16>, pc: u16) -> Option<&Variable> {
        let here = function.and_then(|start| self.functions.get(&start));
        let block = self.blocks.range(..=pc).next_back().map(|(_, &block)| block);
        let is_open = |inner: Block| {
            block.is_some_and(|here| inner.level <= here.level && inner.number <= here.number)
        };
        let all = self.variables.get(name)?;
        let locals = || {
            all.iter().filter(|it| matches!(&it.scope, Scope::Function(own) if Some(own) == here))
        };
        let is_in_this_module = |variable: &&Variable| match (&variable.scope, here) {
            (Scope::Module(module), Some(function)) => *module == function.module,
            _ => false,
        };
        let innermost = locals().filter(|it| is_open(it.block)).max_by_key(|it| it.block.number);
        innermost
            .or_else(|| all.iter().find(is_in_this_module))
            .or_else(|| all.iter().find(|it| it.scope == Scope::Global))
            .or_else(|| locals().next())
            .or_else(|| all.iter().find(|it| matches!(it.storage, Storage::Memory(_))))
    }

    /// Whether any function has a variable with this name.
    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// The structure that a [`Type::Structure`] means.
    pub fn structure(&self, key: &str) -> Option<&Structure> {
        self.structures.get(key)
    }

    /// How many bytes a value of this type takes.
    pub fn size_of(&self, of_type: &Type) -> u16 {
        match of_type {
            Type::Integer { size, .. } => *size,
            Type::BitField { first_bit, width, .. } => {
                (u16::from(*first_bit) + u16::from(*width)).div_ceil(8)
            }
            Type::Float => 4,
            Type::Pointer { .. } => 2,
            Type::Array { element, length } => self.size_of(element).saturating_mul(*length),
            Type::Structure { key } => self.structure(key).map_or(0, |it| it.size),
            Type::Function | Type::Void => 0,
        }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        for (name, variables) in other.variables {
            self.variables.entry(name).or_default().extend(variables);
        }
        self.structures.extend(other.structures);
        self.functions.extend(other.functions);
        self.blocks.extend(other.blocks);
    }
}
