//! Reads Intel HEX and Motorola S-records, as assemblers and EPROM programmers write them.
//!
//! A leader before the first record is ignored, and so is anything after the end record.

use std::collections::BTreeMap;

use ihex::ReaderError;
use pacboard_files::decode_text;

use crate::{Error, Mistake};
use pacboard_files::{HEAD_SIZE, may_be_text};

/// The shortest record of either format has this many digits after its mark.
const SHORTEST_RECORD: usize = 9;
/// DOS and CP/M end a text with this, and leave old bytes after it.
const CTRL_Z: char = '\x1A';

const WRONG_CHECKSUM: &str = "the record's checksum is wrong";
const WRONG_DIGIT: &str = "the record has a character that is not a hex digit";
const WRONG_LENGTH: &str = "the record's length is wrong";

/// One byte of memory.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) byte: u8,
    /// The line that gave it.
    pub(crate) line: usize,
}

#[derive(Clone, Copy)]
enum Format {
    Intel,
    Motorola,
}

enum Record {
    Data {
        offset: u32,
        bytes: Vec<u8>,
    },
    /// What is added to the offsets that follow.
    Base(u32),
    /// How many data records came before. A file may end with this.
    Count(u32),
    End,
    Other,
}

/// Whether `bytes` start like Intel HEX or S-records, perhaps after a leader.
pub(crate) fn recognise(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

/// What the format of a file of records is called.
pub(crate) fn format_name(bytes: &[u8]) -> &'static str {
    match format_of(bytes) {
        Some(Format::Motorola) => "S-records",
        Some(Format::Intel) | None => "Intel HEX",
    }
}

/// Every byte that the records give, by address.
pub(crate) fn parse(path: &str, bytes: &[u8]) -> Result<BTreeMap<u32, Cell>, Error> {
    let format = format_of(bytes).unwrap_or(Format::Intel);
    let text = decode_text(bytes);
    let text = text.split(CTRL_Z).next().unwrap_or_default();
    let damaged = |line, cause: &str| Mistake::damaged(cause).at(path, line);

    let leader = lines(text).position(|(_, line)| !is_leader(line)).unwrap_or(0);
    let lines = Vec::from_iter(lines(text).skip(leader));
    // Files that have been joined have several end records.
    let last_end = lines.iter().rposition(|(_, line)| format.is_end(line));
    let mut memory = BTreeMap::<u32, Cell>::new();
    let mut base = 0_u32;
    let mut data_records = 0;
    let mut has_ended = false;
    for &(line, text) in &lines[..last_end.map_or(lines.len(), |end| end + 1)] {
        if has_ended && !format.looks_like_record(text) {
            continue;
        }
        match format.read(text).map_err(|cause| damaged(line, cause))? {
            Record::Data { offset, bytes } => {
                data_records += 1;
                for (step, byte) in (0..).zip(bytes) {
                    let address = base.wrapping_add(offset).wrapping_add(step);
                    let old = *memory.entry(address).or_insert(Cell { byte, line });
                    if old.byte != byte {
                        let overlap = Mistake::Overlap { address, byte: old.byte, line: old.line };
                        return Err(overlap.at(path, line));
                    }
                }
            }
            Record::Base(new) => base = new,
            Record::Count(count) if count > data_records => {
                let cause = format!("it counts {count} data records, but there are {data_records}");
                return Err(damaged(line, &cause));
            }
            Record::Count(_) | Record::End => has_ended = true,
            Record::Other => {}
        }
    }
    let last_line = text.lines().count();
    if !has_ended {
        Err(damaged(last_line, "there is no end record, so the file is cut short"))
    } else if memory.is_empty() {
        Err(damaged(last_line, "there are no data records"))
    } else {
        Ok(memory)
    }
}

fn format_of(bytes: &[u8]) -> Option<Format> {
    // Paper tape starts with any number of NULs.
    let leader = bytes.iter().take_while(|&&byte| byte == 0).count();
    if !may_be_text(&bytes[leader..]) {
        return None;
    }
    let text = String::from_iter(decode_text(bytes).chars().skip(leader).take(HEAD_SIZE));
    let (place, (_, line)) = lines(&text).enumerate().find(|(_, (_, line))| !is_leader(line))?;
    let format =
        [Format::Intel, Format::Motorola].into_iter().find(|it| it.looks_like_record(line));
    // After other text, only a sound record shows that this is not prose.
    format.filter(|format| place == 0 || format.read(line).is_ok())
}

/// The lines that are not blank or comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c.is_control()));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with([';', '#']))
}

/// Whether a line is too unlike a record to be even a damaged one.
fn is_leader(line: &str) -> bool {
    let digits = line.bytes().skip(1).take_while(u8::is_ascii_hexdigit).count();
    digits < SHORTEST_RECORD && !line.starts_with(':')
}

impl Format {
    fn looks_like_record(self, line: &str) -> bool {
        let digits = match self {
            Self::Intel => line.strip_prefix(':'),
            Self::Motorola => line.strip_prefix(['S', 's']),
        };
        digits.is_some_and(|it| {
            it.bytes().take_while(u8::is_ascii_hexdigit).count() >= SHORTEST_RECORD
        })
    }

    fn is_end(self, line: &str) -> bool {
        matches!(self.read(line), Ok(Record::End | Record::Count(_)))
    }

    fn read(self, line: &str) -> Result<Record, &'static str> {
        match self {
            Self::Intel => read_intel(line),
            Self::Motorola => read_motorola(line),
        }
    }
}

fn read_intel(line: &str) -> Result<Record, &'static str> {
    use ihex::Record as Intel;
    let record = Intel::from_record_string(line).map_err(|error| match error {
        ReaderError::MissingStartCode => "the record does not start with a colon",
        ReaderError::ChecksumMismatch(..) => WRONG_CHECKSUM,
        ReaderError::ContainsInvalidCharacters => WRONG_DIGIT,
        ReaderError::UnsupportedRecordType(_) => "the record's type is not one of 00 to 05",
        _ => WRONG_LENGTH,
    })?;
    Ok(match record {
        Intel::EndOfFile => Record::End,
        // CP/M's tools end with an empty record instead.
        Intel::Data { value, .. } if value.is_empty() => Record::End,
        Intel::Data { offset, value } => Record::Data { offset: offset.into(), bytes: value },
        Intel::ExtendedSegmentAddress(segment) => Record::Base(u32::from(segment) << 4),
        Intel::ExtendedLinearAddress(upper) => Record::Base(u32::from(upper) << 16),
        _ => Record::Other,
    })
}

/// `S`, a type digit, and then in hex: a length, an address, any data, and a checksum.
fn read_motorola(line: &str) -> Result<Record, &'static str> {
    let &[b'S' | b's', record_type, ref digits @ ..] = line.as_bytes() else {
        return Err("the record does not start with S");
    };
    let bytes = hex::decode(digits).map_err(|error| match error {
        hex::FromHexError::InvalidHexCharacter { .. } => WRONG_DIGIT,
        _ => WRONG_LENGTH,
    })?;
    let [length, fields @ .., _checksum] = bytes.as_slice() else { return Err(WRONG_LENGTH) };
    if usize::from(*length) != fields.len() + 1 {
        return Err(WRONG_LENGTH);
    }
    if bytes.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte)) != 0xFF {
        return Err(WRONG_CHECKSUM);
    }
    let address_size = match record_type {
        b'0' | b'1' | b'5' | b'9' => 2,
        b'2' | b'6' | b'8' => 3,
        b'3' | b'7' => 4,
        _ => return Err("the record's type is not one of S0 to S3 and S5 to S9"),
    };
    let (address, data) = fields.split_at_checked(address_size).ok_or(WRONG_LENGTH)?;
    let address = address.iter().fold(0, |address, &byte| address << 8 | u32::from(byte));
    Ok(match record_type {
        b'1'..=b'3' => Record::Data { offset: address, bytes: data.into() },
        b'5' | b'6' => Record::Count(address),
        b'7'..=b'9' => Record::End,
        _ => Record::Other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(text: &str) -> Result<Vec<(u32, u8)>, String> {
        assert!(recognise(text.as_bytes()), "{text}");
        let memory = parse("a.hex", text.as_bytes()).map_err(|error| error.to_string())?;
        Ok(memory.into_iter().map(|(address, cell)| (address, cell.byte)).collect())
    }

    #[test]
    fn records_may_come_in_any_order_and_encoding() {
        let text = "\u{FEFF}; note\r\n:020000020100FB\r\n:01000200ab52\r\n\r\n:020000040000FA\r\n:0100000011EE\r\n:00000001FF\r\n\x1A";
        assert_eq!(bytes(text).unwrap(), [(0, 0x11), (0x1002, 0xAB)]);
    }

    #[test]
    fn a_leader_and_what_follows_the_end_are_ignored() {
        let nuls = "\0".repeat(2000);
        for records in [":0100000011EE\r\n:00000001FF", "S104000011EA\nS9030000FC"] {
            for leader in ["", &nuls, "\x7F\x7F", "Dump of 6E\n\n"] {
                for trailer in ["", &nuls, "\nEnd of transfer", "\n:0100100001EE", "\x1Aold"] {
                    let text = format!("{leader}{records}{trailer}");
                    assert_eq!(bytes(&text).unwrap(), [(0, 0x11)], "{text}");
                }
            }
        }
    }

    #[test]
    fn joined_files_give_all_their_records() {
        let text = ":0100000011EE\n:00000001FF\n:0100100001EE\n:00000001FF";
        assert_eq!(bytes(text).unwrap(), [(0, 0x11), (0x10, 1)]);
    }

    #[test]
    fn s_records_have_three_sizes_of_address() {
        let text = "S0050000FFFEFD\nS104000011EA\nS20501000022D7\nS3060100000033C5\nS5030003F9";
        assert_eq!(bytes(text).unwrap(), [(0, 0x11), (0x1_0000, 0x22), (0x100_0000, 0x33)]);
    }

    #[test]
    fn each_fault_names_its_line() {
        let (intel, motorola) = (":0100000011EE", "S104000011EA");
        for (first, rest, expected) in [
            (intel, ":0100010011EE\n:00000001FF", "line 2: the record's checksum is wrong"),
            (intel, ":0100000012ED\n:00000001FF", "line 2: $0000 is already $11, from line 1"),
            (intel, ":01\u{E9}00010011EE", "line 2: the record has a character"),
            (intel, "", "line 1: there is no end record"),
            (motorola, "S104000111EA\nS9030000FC", "line 2: the record's checksum is wrong"),
            (motorola, "S10400", "line 2: the record's length is wrong"),
            (motorola, "S5030002FA", "line 2: it counts 2 data records, but there are 1"),
            (motorola, "", "line 1: there is no end record"),
        ] {
            let message = bytes(&format!("{first}\n{rest}")).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
