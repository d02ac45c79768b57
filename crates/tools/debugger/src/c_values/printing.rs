//! Writes a value as C would.

use pacboard_symbols::c::Type;

use super::{Place, Scope, Value};

/// After this many numbers, arrays and structures, the rest is `...`.
const PART_LIMIT: usize = 100;
/// The longest string that is shown after a `char` pointer or array.
const STRING_LIMIT: u16 = 60;

pub(super) fn print(value: &Value, scope: &Scope) -> String {
    Printer { scope, parts_left: PART_LIMIT }.value(value)
}

struct Printer<'a> {
    scope: &'a Scope<'a>,
    parts_left: usize,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> String {
        self.parts_left -= 1;
        let scope = self.scope;
        match (&value.of_type, &value.place) {
            (Type::UnplacedBit, _) => "unknown".into(),
            (Type::Float, _) => format!("{:?}", f32::from_bits(scope.bits(value) as u32)),
            (Type::Pointer { target }, _) => match scope.bits(value) as u16 {
                0 => "NULL".into(),
                address => {
                    scope.symbols.describe(address) + &self.string(target, address, STRING_LIMIT)
                }
            },
            (Type::Array { length: 0, .. } | Type::Function | Type::Void, &Place::Memory(at)) => {
                scope.symbols.describe(at)
            }
            (Type::Array { element, length }, place) => {
                let size = scope.program.size_of(element);
                let part = |index: u16| value.part(index.wrapping_mul(size), element);
                let list = self.list((0..*length).map(|index| (String::new(), part(index))));
                match *place {
                    Place::Memory(address) => list + &self.string(element, address, *length),
                    _ => list,
                }
            }
            (Type::Structure { key }, _) => {
                let fields = scope.program.structure(key).into_iter().flat_map(|it| &it.fields);
                self.list(fields.map(|field| {
                    (format!("{} = ", field.name), value.part(field.offset, &field.of_type))
                }))
            }
            _ => scope.number(value).map_or("?".into(), |number| number.to_string()),
        }
    }

    /// Values in braces, each after its heading.
    fn list(&mut self, parts: impl Iterator<Item = (String, Value)>) -> String {
        let mut texts = Vec::new();
        for (heading, part) in parts {
            if self.parts_left == 0 {
                texts.push("...".into());
                break;
            }
            texts.push(heading + &self.value(&part));
        }
        format!("{{{}}}", texts.join(", "))
    }

    /// ` "text"`, if bytes of this type at `address` are text that ends within `room`. The file does
    /// not tell `char` from `uint8_t`, so the numbers are shown too.
    fn string(&self, element: &Type, address: u16, room: u16) -> String {
        let offsets = 0..room.min(STRING_LIMIT);
        let bytes = offsets.map(|offset| self.scope.machine.peek(address.wrapping_add(offset)));
        let text = String::from_iter(bytes.take_while(|&byte| byte != 0).map(char::from));
        let is_text = matches!(element, Type::Integer { size: 1, .. })
            && (2..usize::from(room.min(STRING_LIMIT))).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_graphic() || c == ' ' || c == '\n');
        if is_text { format!(" {text:?}") } else { String::new() }
    }
}
