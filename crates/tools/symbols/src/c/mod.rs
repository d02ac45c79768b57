//! The variables of a C program and their types, as SDCC's `.cdb` file describes them.

mod blocks;
mod labels;
mod records;

use std::collections::{BTreeMap, HashMap};

use blocks::{Block, Blocks};

/// The type of a C value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum Type {
    /// `char`, `int`, `long`, `_Bool` or an enum.
    Integer { size: u16, is_signed: bool },
    /// Part of an integer, in a structure.
    BitField { first_bit: u8, width: u8, is_signed: bool },
    /// A `_Bool` bit-field. The file does not say which bit it is.
    UnplacedBit,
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

impl Type {
    /// This type, or if it is an array, what that is made of in the end.
    pub fn innermost(&self) -> &Self {
        if let Self::Array { element, .. } = self { element.innermost() } else { self }
    }

    fn is_long_long(&self) -> bool {
        matches!(self, Self::Integer { size: 8, .. })
    }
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

impl Variable {
    /// Whether it is one of its function's parameters, which are in no block.
    pub fn is_parameter(&self) -> bool {
        matches!(self.scope, Scope::Function(_)) && self.block.number == 0
    }

    /// Whether it is declared outside every function.
    pub fn is_global(&self) -> bool {
        !matches!(self.scope, Scope::Function(_))
    }

    fn is_local_to(&self, function: Option<&FunctionName>) -> bool {
        matches!(&self.scope, Scope::Function(own) if Some(own) == function)
    }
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

/// What is known of a C program, or of an assembler's structures. It is empty for any other.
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
    /// Another module's or function's static is found too, if nothing nearer has the name.
    pub fn variable(&self, name: &str, function: Option<u16>, pc: u16) -> Option<&Variable> {
        let here = function.and_then(|start| self.functions.get(&start));
        let all = self.variables.get(name)?;
        let blocks = function.map(|start| self.blocks_of(start));
        let line = self.blocks.range(function.unwrap_or(pc).min(pc)..=pc).next_back();
        let is_open = |variable: &&Variable| match (&blocks, line) {
            (Some(blocks), Some((_, &line))) => blocks.is_open(variable.block, line),
            _ => variable.is_parameter(),
        };
        let is_in_this_module = |variable: &&Variable| match (&variable.scope, here) {
            (Scope::Module(module), Some(function)) => *module == function.module,
            _ => false,
        };
        let locals = all.iter().filter(|it| it.is_local_to(here));
        let innermost = locals.filter(is_open).max_by_key(|it| it.block.number);
        innermost
            .or_else(|| all.iter().find(is_in_this_module))
            .or_else(|| all.iter().find(|it| it.scope == Scope::Global))
            .or_else(|| all.iter().find(|it| matches!(it.storage, Storage::Memory(_))))
    }

    /// The name of every variable, once each and in order.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.variables.keys().map(String::as_str));
        names.sort_unstable();
        names
    }

    /// Whether `variable` is declared in the function that starts at `function`. The compiler's own
    /// temporaries are not.
    pub fn is_local(&self, variable: &Variable, function: Option<u16>) -> bool {
        variable.block.depth.level > 0
            && variable.is_local_to(function.and_then(|start| self.functions.get(&start)))
    }

    /// The blocks of the function that starts at `start`.
    fn blocks_of(&self, start: u16) -> Blocks {
        let next = self.functions.range(start..).nth(1).map(|(&next, _)| next);
        let lines =
            self.blocks.range(start..).take_while(|&(&at, _)| next.is_none_or(|it| at < it));
        let variables = self.variables.values().flatten();
        let locals = variables.filter(|it| it.is_local_to(self.functions.get(&start)));
        Blocks::new(lines.map(|(_, &block)| block).chain(locals.map(|it| it.block)))
    }

    /// Whether any function has a variable with this name.
    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// Whether there may be a `long long` at `address`. The file writes a pointer to one just as it
    /// does a pointer to an `int`.
    pub fn may_have_long_long_at(&self, address: u16) -> bool {
        let is_here = |variable: &&Variable| match variable.storage {
            Storage::Memory(start) => address.wrapping_sub(start) < self.size_of(&variable.of_type),
            _ => false,
        };
        let mut all = self.variables.values().flatten();
        let fields = || self.structures.values().flat_map(|structure| &structure.fields);
        let is_in_a_structure = || fields().any(|field| field.of_type.innermost().is_long_long());
        match all.clone().find(is_here).map(|variable| variable.of_type.innermost()) {
            Some(Type::Structure { .. }) => is_in_a_structure(),
            Some(known) => known.is_long_long(),
            None => is_in_a_structure() || all.any(|it| it.of_type.innermost().is_long_long()),
        }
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
            Type::UnplacedBit => 1,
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
