//! Finding bytes in memory, and finding a variable by how it changes.

use pacboard_files::parse_hex;
use pacboard_machine::Machine;

use crate::Error;
use crate::language::{ArgumentError, Arguments, TokenKind};
use crate::listing::memory_addresses;

/// An address that `search` has not ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// Where it is.
    pub address: u16,
    /// What it held at the latest `search`.
    pub value: u32,
    /// What it held at the one before.
    pub previous: u32,
}

/// How a variable is stored. Its lowest byte comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Byte,
    Word,
    /// Two decimal digits in each of this many bytes.
    Bcd(u16),
}

impl Encoding {
    pub(crate) const LONGEST_BCD: u16 = 4;

    /// The fewest bytes of BCD that hold `number`, or the most that there may be.
    pub(crate) fn bcd_for(number: i64) -> u16 {
        (number.to_string().len().div_ceil(2) as u16).min(Self::LONGEST_BCD)
    }

    /// `number` as a variable would hold it. A negative one is taken as two's complement.
    pub(crate) fn fit(self, number: i64) -> Result<u32, Error> {
        match (self, number) {
            (Self::Byte, -0x80..=0xFF) => Ok((number as u8).into()),
            (Self::Word, -0x8000..=0xFFFF) => Ok((number as u16).into()),
            (Self::Bcd(length), 0..) if number < 100_i64.pow(length.into()) => Ok(number as u32),
            (Self::Byte, _) => Err(Error::TooLargeToSearch(number, "a byte")),
            (Self::Word, _) => Err(Error::TooLargeToSearch(number, "a word")),
            (Self::Bcd(_), _) => Err(Error::TooLargeToSearch(number, "eight digits")),
        }
    }

    /// The value at `address`, unless what is there cannot be one.
    fn read(self, machine: &Machine, address: u16) -> Option<u32> {
        let byte = |offset: u16| {
            let at = address.checked_add(offset).filter(|&at| machine.region(at).is_ram())?;
            Some(u32::from(machine.peek(at)))
        };
        match self {
            Self::Byte => byte(0),
            Self::Word => Some(byte(0)? | byte(1)? << 8),
            Self::Bcd(length) => (0..length).rev().try_fold(0, |number, offset| {
                let (tens, units) = (byte(offset)? >> 4, byte(offset)? & 0x0F);
                (tens < 10 && units < 10).then_some(100 * number + 10 * tens + units)
            }),
        }
    }
}

/// The addresses of RAM that may yet be the variable that is being looked for.
pub(crate) struct RamSearch {
    pub(crate) encoding: Encoding,
    pub(crate) candidates: Vec<Candidate>,
}

impl RamSearch {
    pub(crate) fn start(machine: &Machine, encoding: Encoding) -> Self {
        let candidate = |address| {
            let value = encoding.read(machine, address)?;
            Some(Candidate { address, value, previous: value })
        };
        Self { encoding, candidates: memory_addresses(machine).filter_map(candidate).collect() }
    }

    /// Reads each candidate again, and keeps those that pass `test`.
    pub(crate) fn narrow(&mut self, machine: &Machine, test: impl Fn(&Candidate) -> bool) {
        self.candidates.retain_mut(|candidate| {
            let Some(value) = self.encoding.read(machine, candidate.address) else { return false };
            candidate.previous = std::mem::replace(&mut candidate.value, value);
            test(candidate)
        });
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

/// Bytes in hex, quoted text, `word` and a number in hex, `bcd` and a decimal one, and `??` for any byte, which is `None`.
fn read_pattern(arguments: &mut Arguments) -> Result<Vec<Option<u8>>, ArgumentError> {
    const EXPECTED: &str = "a byte in hex, or text in double quotes";
    let mut pattern = Vec::new();
    while let Some(token) = arguments.peek() {
        match token.kind {
            TokenKind::Word if arguments.take("word") => {
                let word = arguments.peek().and_then(|token| parse_hex::<u16>(token.text));
                let word = word.ok_or_else(|| arguments.unexpected("a 16-bit number in hex"))?;
                pattern.extend(word.to_le_bytes().map(Some));
            }
            TokenKind::Word if arguments.take("bcd") => {
                let digits = arguments.peek().map(|token| token.text.as_bytes());
                let digits = digits.filter(|digits| digits.iter().all(u8::is_ascii_digit));
                let digits = digits.ok_or_else(|| arguments.unexpected("a decimal number"))?;
                let byte = |pair: &[u8]| pair.iter().fold(0, |byte, it| byte << 4 | (it - b'0'));
                pattern.extend(digits.rchunks(2).map(byte).map(Some));
            }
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
