//! Reads the records of a `.cdb` file.
//!
//! | Record | Says |
//! |---|---|
//! | `M:game` | The records that follow are of this module |
//! | `F:G$main$0_0$0({2}DF,SV:S),C,0,5,0,0,0` | A function |
//! | `S:Lgame.main$i$2_0$7({1}SC:U),B,1,-2` | A variable: scope, name, level, block, type and storage |
//! | `T:Fgame$point[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)...]` | A structure, with each field's offset |
//! | `L:G$score$0_0$0:4C00` | The address of a variable, function or line |

use std::collections::HashMap;

use pacboard_files::printable;

use super::blocks::{Block, Depth};
use super::{Field, FunctionName, Program, Scope, Storage, Structure, Type, Variable};
use crate::words::hex_digits;

/// The most arrays and pointers that one type may have in it.
const NESTING_LIMIT: usize = 16;

/// A name such as `Lgame.main$i$2_0$7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name<'a> {
    scope: &'a str,
    name: &'a str,
    /// Its block's number. The level is left out, as `L` records spell it in other ways.
    block_number: u32,
}

/// The part of a record that all of `F`, `S` and a field have.
struct Declaration<'a> {
    name: Name<'a>,
    block: Block,
    size: u16,
    of_type: Type,
    /// What follows the type.
    storage: &'a str,
}

impl Program {
    /// Records that are damaged, or of other roles, are left out.
    pub(crate) fn parse(text: &str) -> Self {
        let mut program = Self::default();
        let records = || text.lines().filter_map(|line| line.trim().split_once(':'));
        let mut addresses = HashMap::new();
        for (_, record) in records().filter(|&(kind, _)| kind == "L") {
            program.read_address(record, &mut addresses);
        }
        let mut module = "";
        for (kind, record) in records() {
            match kind {
                "M" => module = record,
                "F" => _ = program.read_function(record, module, &addresses),
                "S" => _ = program.read_variable(record, module, &addresses),
                "T" => _ = program.read_structure(record, module),
                _ => {}
            }
        }
        program
    }

    fn read_address<'a>(
        &mut self,
        record: &'a str,
        addresses: &mut HashMap<Name<'a>, u16>,
    ) -> Option<()> {
        let (name, address) = record.rsplit_once(':')?;
        let address = hex_digits(address)?;
        match Vec::from_iter(name.split('$'))[..] {
            ["C", _file, _line, level, number] => {
                self.blocks.insert(address, block(level, number)?);
            }
            [scope, name, _level, number] => {
                addresses.insert(Name { scope, name, block_number: number.parse().ok()? }, address);
            }
            _ => {}
        }
        Some(())
    }

    fn read_function(
        &mut self,
        record: &str,
        module: &str,
        addresses: &HashMap<Name, u16>,
    ) -> Option<()> {
        let name = declaration(record, module)?.name;
        let function = FunctionName { module: module.into(), name: name.name.into() };
        self.functions.insert(*addresses.get(&name)?, function);
        Some(())
    }

    fn read_variable(
        &mut self,
        record: &str,
        module: &str,
        addresses: &HashMap<Name, u16>,
    ) -> Option<()> {
        let Declaration { name, block, of_type, storage, .. } = declaration(record, module)?;
        let scope = match name.scope.split_at_checked(1)? {
            ("G", _) => Scope::Global,
            ("F", _) => Scope::Module(module.into()),
            ("L", path) => {
                let function = path.rsplit('.').next()?;
                Scope::Function(FunctionName { module: module.into(), name: function.into() })
            }
            _ => return None,
        };
        let storage = match Vec::from_iter(storage.splitn(4, ','))[..] {
            [_space, "1", offset, ..] => Storage::Stack(offset.parse().ok()?),
            ["R", _, _, registers] if registers != "[]" => Storage::Registers(
                registers.trim_matches(['[', ']']).split(',').map(printable).collect(),
            ),
            _ => addresses.get(&name).map_or(Storage::Unknown, |&it| Storage::Memory(it)),
        };
        let variable = Variable { of_type, storage, scope, block };
        let same_name = self.variables.entry(name.name.into()).or_default();
        // `extern int list[];` gives no length, so the full declaration goes first.
        let is_partial = matches!(variable.of_type, Type::Array { length: 0, .. });
        if is_partial {
            same_name.push(variable);
        } else {
            same_name.insert(0, variable);
        }
        Some(())
    }

    fn read_structure(&mut self, record: &str, module: &str) -> Option<()> {
        let (name, fields) = record.split_once('[')?;
        let (_, tag) = name.split_once('$')?;
        let mut structure = Structure::default();
        for field in fields.strip_prefix("({")?.split(")({") {
            let (offset, field) = field.split_once("}S:")?;
            let offset: u16 = offset.parse().ok()?;
            let Declaration { name, size, of_type, .. } = declaration(field, module)?;
            structure.size = structure.size.max(offset.checked_add(size)?);
            structure.fields.push(Field { name: printable(name.name), offset, of_type });
        }
        self.structures.insert(structure_key(module, tag), structure);
        Some(())
    }
}

/// Each module numbers its own nameless structures.
fn structure_key(module: &str, tag: &str) -> String {
    format!("{module}${tag}")
}

/// A depth is written as `2_0`, or by older versions as `2`.
fn block(depth: &str, number: &str) -> Option<Block> {
    let (level, sublevel) = depth.split_once('_').unwrap_or((depth, "0"));
    let depth = Depth { level: level.parse().ok()?, sublevel: sublevel.parse().ok()? };
    Some(Block { depth, number: number.parse().ok()? })
}

fn declaration<'a>(record: &'a str, module: &str) -> Option<Declaration<'a>> {
    let (name, rest) = record.split_once("({")?;
    let (size, rest) = rest.split_once('}')?;
    let (chain, storage) = rest.split_once("),")?;
    let [scope, name, level, number] = Vec::from_iter(name.split('$'))[..] else { return None };
    let block = block(level, number)?;
    let size = size.parse().ok()?;
    let (chain, sign) = chain.rsplit_once(':')?;
    let links = Vec::from_iter(chain.split(','));
    if links.len() > NESTING_LIMIT {
        return None;
    }
    Some(Declaration {
        name: Name { scope, name, block_number: block.number },
        block,
        size,
        of_type: parse_type(&links, Some(size), sign == "S", module)?,
        storage,
    })
}

/// A chain such as `DA3d,DG,SC`: an array of 3 pointers to char. Its size is known up to the first
/// pointer, and is all that tells `long long` from `int`.
fn parse_type(links: &[&str], size: Option<u16>, is_signed: bool, module: &str) -> Option<Type> {
    let (&link, rest) = links.split_first()?;
    let integer = |usual_size| Type::Integer { size: size.unwrap_or(usual_size), is_signed };
    let (code, detail) = link.split_at_checked(2).unwrap_or((link, ""));
    Some(match code {
        "DA" => {
            let length: u16 = detail.trim_end_matches('d').parse().ok()?;
            let element_size = size.and_then(|size| size.checked_div(length));
            let element = parse_type(rest, element_size, is_signed, module)?;
            Type::Array { element: element.into(), length }
        }
        "DF" => Type::Function,
        "DG" | "DC" | "DX" | "DD" | "DP" | "DI" => {
            Type::Pointer { target: parse_type(rest, None, is_signed, module)?.into() }
        }
        // SDCC writes no code for _Bool, and calls it unsigned only in a bit-field.
        "" if !is_signed => Type::UnplacedBit,
        "SC" | "" => integer(1),
        "SI" | "SS" => integer(2),
        "SL" => integer(4),
        "SF" => Type::Float,
        "ST" => Type::Structure { key: structure_key(module, detail) },
        "SB" => {
            let (first_bit, width) = detail.split_once('$')?;
            Type::BitField {
                first_bit: first_bit.parse().ok()?,
                width: width.parse().ok()?,
                is_signed,
            }
        }
        _ => Type::Void,
    })
}
