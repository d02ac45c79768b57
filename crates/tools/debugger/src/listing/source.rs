//! A listing as source, which pasmo assembles to the same bytes.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use pacboard_machine::{Instruction, Region, Register, Use};
use pacboard_symbols::Content;

use super::row::define_bytes;
use super::{LEAST_POINTER, Listing, Row, hardware};

/// What pasmo does not take for a label, apart from the registers.
const RESERVED: &str = "adc add and bit call ccf cp cpd cpdr cpi cpir cpl daa dec di djnz ei ex exx \
    halt im in inc ind indr ini inir jp jr ld ldd lddr ldi ldir neg nop or otdr otir out outd outi \
    pop push res ret reti retn rl rla rlc rlca rld rr rra rrc rrca rrd rst sbc scf set sla sll sra \
    srl sub xor nz z nc po pe p m db defb defl defm defs defw ds dw else end endif endm endp equ \
    exitm if incbin include irp local macro org proc public rept defined eq ge gt high le low lt \
    mod ne not nul shl shr";

/// The names in the source. Each is one that pasmo takes, and stands for one value.
#[derive(Default)]
struct Names {
    /// By the value and the name that was wanted.
    given: BTreeMap<(u16, String), String>,
    taken: HashSet<String>,
}

impl Names {
    fn give(&mut self, value: u16, wanted: String) -> String {
        let make = |(_, wanted): &(u16, String)| {
            let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let is_reserved = Register::named(&name).is_some()
                || RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(&name));
            if is_reserved || name.starts_with(|c: char| c.is_ascii_digit()) {
                name.insert(0, '_');
            }
            while !self.taken.insert(name.clone()) {
                name += &format!("_{value:04X}");
            }
            name
        };
        self.given.entry((value, wanted)).or_insert_with_key(make).clone()
    }
}

impl Listing<'_> {
    /// The lines of a source file that pasmo assembles to the bytes in these ranges.
    pub fn source(&self, ranges: &[RangeInclusive<u16>]) -> Vec<String> {
        let mut names = Names::default();
        let mut labels = HashSet::new();
        let mut body = Vec::new();
        for addresses in ranges {
            body.push(format!("        org ${:04X}", addresses.start()));
            for row in self.rows(addresses.clone()) {
                if let Some(label) = row.label.clone() {
                    let name = names.give(row.address, label);
                    body.push(format!("{name}:"));
                    labels.insert(name);
                }
                let (statement, remark) = self.statement(&row, &mut names);
                let doubt = if row.cost.ends_with('?') { "?" } else { "" };
                let remarks = remark.into_iter().chain(row.comment);
                let remarks = String::from_iter(remarks.map(|remark| format!("  {remark}")));
                body.push(format!("        {statement:31} ; {:04X}{doubt}{remarks}", row.address));
            }
        }

        let constants = names.given.iter().filter(|(_, name)| !labels.contains(*name));
        let constants = constants.map(|((value, _), name)| format!("{name:23} equ ${value:04X}"));
        constants.chain(body).collect()
    }

    /// The rows that hold exactly these addresses. One that would go past the end is cut, as data.
    pub(crate) fn rows(&self, addresses: RangeInclusive<u16>) -> impl Iterator<Item = Row> {
        let last = *addresses.end();
        let row_at = move |address: u16| {
            let mut row = self.row_at(address);
            let room = (address..=last).len();
            if row.bytes.len() > room {
                row.bytes.truncate(room);
                let symbols = self.session.symbols();
                let cut = Row::of_data(symbols, address, row.bytes, Content::Bytes);
                row = Row { label: row.label, ..cut };
            }
            row
        };
        let next = move |row: &Row| {
            let next = usize::from(row.address) + row.bytes.len();
            u16::try_from(next).ok().filter(|&next| next <= last).map(row_at)
        };
        std::iter::successors(addresses.into_iter().next().map(row_at), next)
    }

    /// A row for the assembler, and what it is if the assembler has no words for it.
    fn statement(&self, row: &Row, names: &mut Names) -> (String, Option<String>) {
        if row.content != Content::Code {
            let pointer = row.target.filter(|&word| word >= LEAST_POINTER);
            return match pointer.and_then(|word| Some(names.give(word, self.label(word)?))) {
                Some(name) => (format!("defw {name}"), None),
                None => (row.text.clone(), None),
            };
        }
        let instruction = self.session.machine().instruction(row.address);
        if !instruction.is_usual_encoding() || wraps_round(&instruction, row.address) {
            return (define_bytes(&row.bytes), Some(row.text.clone()));
        }
        let name = instruction.word().filter(|_| row.target.is_some()).and_then(|word| {
            let kind = if instruction.writes_address() { Use::Write } else { Use::Read };
            let is_register = self.session.machine().region(word) == Region::Registers;
            let register = hardware::name(self.session.machine().map(), word, kind)
                .filter(|_| is_register && instruction.uses_address());
            Some(names.give(word, register.map(String::from).or_else(|| self.label(word))?))
        });
        (instruction.text(|_| name.clone()), None)
    }
}

/// Whether it is a relative jump over the end of memory, which an assembler calls too far.
fn wraps_round(instruction: &Instruction, address: u16) -> bool {
    let is_relative = instruction.bytes().len() == 2;
    is_relative && instruction.branch_target().is_some_and(|to| to.abs_diff(address) > 0x100)
}
