//! One line of a listing.

use std::fmt;

use pacboard_machine::{Instruction, Machine, Region, Use};
use pacboard_symbols::{Content, Symbols};

use super::{LEAST_POINTER, address_name};

/// The longest instruction has this many.
const BYTES_SHOWN: usize = 4;

/// One line of a listing: an instruction, or some data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it starts.
    pub address: u16,
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// Its text.
    pub text: String,
    /// Its T-states: `4`, or `7/12` if it can branch. For data, it is `data`. A `?` follows if
    /// it is only a guess that the bytes are code, or data.
    pub cost: String,
    /// What it is.
    pub content: Content,
    /// The name of its address.
    pub label: Option<String>,
    /// The user's comment on it.
    pub comment: Option<String>,
    /// The address that it names.
    pub target: Option<u16>,
}

impl Row {
    /// The address after it.
    pub fn next(&self) -> u16 {
        self.address.wrapping_add(self.bytes.len() as u16)
    }

    /// `other_name` is asked about an operand for which the symbols have no name.
    pub(super) fn of_instruction(
        machine: &Machine,
        symbols: &Symbols,
        address: u16,
        other_name: impl Fn(u16) -> Option<String>,
    ) -> Self {
        let instruction = machine.instruction(address);
        let is_address = |word: &u16| instruction.uses_address() || *word >= LEAST_POINTER;
        let name = |word| {
            let other = || other_name(word).filter(|_| is_address(&word));
            operand_name(machine, symbols, &instruction, word).or_else(other)
        };
        let cost = match instruction.tstates() {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}/{most}"),
        };
        Self {
            text: instruction.text(name),
            cost,
            target: instruction.branch_target().or(instruction.word().filter(is_address)),
            ..Self::of_data(symbols, address, instruction.bytes().into(), Content::Code)
        }
    }

    pub(super) fn of_data(
        symbols: &Symbols,
        address: u16,
        bytes: Vec<u8>,
        content: Content,
    ) -> Self {
        let word = match bytes[..] {
            [low, high] if content == Content::Words => Some(u16::from_le_bytes([low, high])),
            _ => None,
        };
        let text = match word {
            Some(word) => format!("defw ${word:04X}"),
            None if content == Content::Text => define_text(&bytes),
            None => define_bytes(&bytes),
        };
        Self {
            address,
            bytes,
            text,
            cost: "data".into(),
            content,
            label: symbols.at(address).map(|symbol| symbol.name.clone()),
            comment: symbols.comment(address).map(String::from),
            target: word,
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bytes = hex_bytes(&self.bytes[..self.bytes.len().min(BYTES_SHOWN)]);
        write!(f, "{:04X}  {bytes:11}  {:30} ; {}", self.address, self.text, self.cost)?;
        self.comment.iter().try_for_each(|comment| write!(f, "  {comment}"))
    }
}

/// The instruction at `address`.
pub fn row(machine: &Machine, symbols: &Symbols, address: u16) -> Row {
    Row::of_instruction(machine, symbols, address, |_| None)
}

fn operand_name(
    machine: &Machine,
    symbols: &Symbols,
    instruction: &Instruction,
    word: u16,
) -> Option<String> {
    let exact = || symbols.at(word).map(|symbol| symbol.name.clone());
    if !instruction.uses_address() {
        return exact().filter(|_| word >= LEAST_POINTER);
    }
    let kind = if instruction.writes_address() { Use::Write } else { Use::Read };
    let is_code = machine.region(word) == Region::Rom || instruction.branch_target().is_some();
    // `table+3` helps for a variable, but only confuses for code.
    address_name(machine, symbols, word, kind).filter(|name| !is_code || !name.contains('+'))
}

/// `3E 01`.
pub fn hex_bytes(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02X}"))).join(" ")
}

pub(super) fn define_bytes(bytes: &[u8]) -> String {
    match bytes {
        [first, rest @ ..]
            if bytes.len() >= super::LEAST_FILL && rest.iter().all(|it| it == first) =>
        {
            format!("defs {},${first:02X}", bytes.len())
        }
        _ => format!(
            "defb {}",
            Vec::from_iter(bytes.iter().map(|it| format!("${it:02X}"))).join(",")
        ),
    }
}

fn define_text(bytes: &[u8]) -> String {
    // Assemblers differ on how to write a quote or a backslash between quotes.
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte);
    let runs = bytes.chunk_by(|byte, next| is_plain(byte) && is_plain(next));
    let parts = runs.map(|run| match run {
        [byte] if !is_plain(byte) => format!("${byte:02X}"),
        _ => format!("\"{}\"", String::from_utf8_lossy(run)),
    });
    format!("defb {}", Vec::from_iter(parts).join(","))
}
