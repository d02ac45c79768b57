//! Finding bytes in memory, and finding a variable by how it changes.

use pacboard_files::parse_hex;
use pacboard_machine::Machine;

use crate::language::{ArgumentError, Arguments, TokenKind};
use crate::listing::memory_addresses;

/// An address that `search` has not ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// Where it is.
    pub address: u16,
    /// What it held at the latest `search`.
    pub value: u8,
    /// What it held at the one before.
    pub previous: u8,
}

/// The addresses of RAM that may yet be the variable that is being looked for.
pub(crate) struct RamSearch {
    pub(crate) candidates: Vec<Candidate>,
}

impl RamSearch {
    pub(crate) fn start(machine: &Machine) -> Self {
        let ram = memory_addresses(machine).filter(|&address| machine.region(address).is_ram());
        let candidate = |address| {
            let value = machine.peek(address);
            Candidate { address, value, previous: value }
        };
        Self { candidates: ram.map(candidate).collect() }
    }

    /// Reads each candidate again, and keeps those that pass `test`.
    pub(crate) fn narrow(&mut self, machine: &Machine, test: impl Fn(&Candidate) -> bool) {
        for candidate in &mut self.candidates {
            candidate.previous = candidate.value;
            candidate.value = machine.peek(candidate.address);
        }
        self.candidates.retain(test);
    }
}

/// The addresses at which `pattern` is. It is written as for `find`.
pub(crate) fn find(pattern: &str, machine: &Machine) -> Result<Vec<u16>, ArgumentError> {
    let pattern = read_pattern(&mut Arguments::new(pattern))?;
    let is_at = |start: &u16| {
        let matches = |(address, wanted): (u16, &Option<u8>)| {
            wanted.is_none_or(|byte| machine.peek(address) == byte)
        };
        let addresses = *start..=u16::MAX;
        addresses.len() >= pattern.len() && addresses.zip(&pattern).all(matches)
    };
    Ok(memory_addresses(machine).filter(is_at).collect())
}

/// Bytes in hex, quoted text, and `??` for any byte, which is `None`.
fn read_pattern(arguments: &mut Arguments) -> Result<Vec<Option<u8>>, ArgumentError> {
    const EXPECTED: &str = "a byte in hex, or text in double quotes";
    let mut pattern = Vec::new();
    while let Some(token) = arguments.peek() {
        match token.kind {
            TokenKind::Word => pattern.extend(read_bytes(token.text)?.into_iter().map(Some)),
            TokenKind::Character(byte) => pattern.push(Some(byte)),
            TokenKind::Quoted => {
                pattern.extend(token.quoted().unwrap_or_default().bytes().map(Some))
            }
            TokenKind::Sign if token.is("?") => {
                arguments.expect("?")?;
                arguments.expect("?")?;
                pattern.push(None);
                continue;
            }
            TokenKind::Sign if token.is(",") => {}
            TokenKind::Sign | TokenKind::UnclosedQuote => {
                return Err(arguments.unexpected(EXPECTED));
            }
        }
        arguments.take_token(EXPECTED)?;
    }
    if pattern.iter().all(Option::is_none) {
        return Err(ArgumentError::NothingToFind);
    }
    Ok(pattern)
}

/// One byte, or several with no spaces, as a listing has them.
fn read_bytes(word: &str) -> Result<Vec<u8>, ArgumentError> {
    let is_row_of_bytes =
        word.len().is_multiple_of(2) && word.bytes().all(|c| c.is_ascii_hexdigit());
    if is_row_of_bytes {
        let pairs = (0..word.len()).step_by(2).map(|at| &word[at..at + 2]);
        return Ok(pairs.filter_map(parse_hex::<u8>).collect());
    }
    match parse_hex::<u16>(word).map(u16::to_le_bytes) {
        Some([byte, 0]) => Ok(vec![byte]),
        Some([low, high]) => Err(ArgumentError::NotOneByte { word: word.into(), low, high }),
        None => Err(ArgumentError::NotHex(word.into())),
    }
}
