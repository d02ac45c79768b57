//! Finding bytes in memory, and finding a variable by how it changes.

use pacboard_files::parse_hex;
use pacboard_machine::{Machine, Region, Use};

use crate::language::{Arguments, Kind};
use crate::{Debugger, Error};

/// An address that `search` has not ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Where it is.
    pub address: u16,
    /// What it held at the latest `search`.
    pub value: u8,
    /// What it held at the one before.
    pub previous: u8,
}

/// Each address of ROM and RAM, without the mirrors.
pub(crate) fn memory_addresses(machine: &Machine) -> impl Iterator<Item = u16> {
    (0..=u16::MAX).filter(|&address| {
        let region = machine.region(address);
        (region == Region::Rom || region.is_ram())
            && machine.first_mirror(address, Use::Read) == address
    })
}

impl Debugger {
    /// The addresses at which `pattern` is. It is written as for `find`.
    pub fn find(&self, pattern: &str) -> Result<Vec<u16>, Error> {
        let pattern = read_pattern(&mut Arguments::new(pattern))?;
        let machine = self.session.machine();
        let is_at = |start: &u16| {
            let matches = |(address, wanted): (u16, &Option<u8>)| {
                wanted.is_none_or(|byte| machine.peek(address) == byte)
            };
            let addresses = *start..=u16::MAX;
            addresses.len() >= pattern.len() && addresses.zip(&pattern).all(matches)
        };
        Ok(memory_addresses(machine).filter(is_at).collect())
    }

    /// The addresses that `search` has left, if a search has been started.
    pub fn candidates(&self) -> Option<&[Candidate]> {
        self.candidates.as_deref()
    }

    pub(crate) fn start_search(&mut self) {
        let machine = self.session.machine();
        let ram = memory_addresses(machine).filter(|&address| machine.region(address).is_ram());
        let candidate = |address| {
            let value = machine.peek(address);
            Candidate { address, value, previous: value }
        };
        self.candidates = Some(ram.map(candidate).collect());
    }

    /// Reads each candidate again, and keeps those that pass `test`.
    pub(crate) fn narrow_search(&mut self, test: impl Fn(&Candidate) -> bool) {
        let Some(candidates) = &mut self.candidates else { return };
        for candidate in candidates.iter_mut() {
            candidate.previous = candidate.value;
            candidate.value = self.session.machine().peek(candidate.address);
        }
        candidates.retain(test);
    }
}

/// Bytes in hex, quoted text, and `??` for any byte, which is `None`.
fn read_pattern(arguments: &mut Arguments) -> Result<Vec<Option<u8>>, String> {
    const EXPECTED: &str = "a byte in hex, or text in double quotes";
    let mut pattern = Vec::new();
    while let Some(token) = arguments.peek() {
        match token.kind {
            Kind::Word => pattern.extend(read_bytes(token.text)?.into_iter().map(Some)),
            Kind::Character(byte) => pattern.push(Some(byte)),
            Kind::Quoted => pattern.extend(token.quoted().unwrap_or_default().bytes().map(Some)),
            Kind::Sign if token.is("?") => {
                arguments.expect("?")?;
                arguments.expect("?")?;
                pattern.push(None);
                continue;
            }
            Kind::Sign if token.is(",") => {}
            Kind::Sign | Kind::UnclosedQuote => return Err(arguments.unexpected(EXPECTED)),
        }
        arguments.take_token(EXPECTED)?;
    }
    if pattern.iter().all(Option::is_none) {
        return Err("say what to find, as in `find 3E ?? 32` or `find \"READY\"`".into());
    }
    Ok(pattern)
}

/// One byte, or several with no spaces, as a listing has them.
fn read_bytes(word: &str) -> Result<Vec<u8>, String> {
    let is_row_of_bytes =
        word.len().is_multiple_of(2) && word.bytes().all(|c| c.is_ascii_hexdigit());
    if is_row_of_bytes {
        let pairs = (0..word.len()).step_by(2).map(|at| &word[at..at + 2]);
        return Ok(pairs.filter_map(parse_hex::<u8>).collect());
    }
    match parse_hex::<u16>(word).map(u16::to_le_bytes) {
        Some([byte, 0]) => Ok(vec![byte]),
        Some([low, high]) => Err(format!(
            "`{word}` is not one byte. For that 16-bit number, write `{low:02X} {high:02X}`"
        )),
        None => Err(format!("`{word}` is not a byte in hex. Put text in double quotes")),
    }
}
