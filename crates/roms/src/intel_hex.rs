//! Reads Intel HEX, as assemblers and EPROM programmers write it.

use std::collections::BTreeMap;

use ihex::{ReaderError, Record};

use crate::Error;

/// Whether `bytes` start like Intel HEX, perhaps after blank lines and comments.
pub(crate) fn recognise(bytes: &[u8]) -> bool {
    let start = pacboard_files::decode_text(&bytes[..bytes.len().min(1024)]);
    let digits = records(&start).next().and_then(|(_, line)| line.strip_prefix(':'));
    digits.is_some_and(|digits| digits.bytes().take_while(u8::is_ascii_hexdigit).count() >= 10)
}

fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with([';', '#']))
}

/// Every byte that the records give, by address, with the line that gave it.
pub(crate) fn parse(path: &str, bytes: &[u8]) -> Result<BTreeMap<u32, (u8, usize)>, Error> {
    let text = pacboard_files::decode_text(bytes);
    let fault = |line, cause: String| Error::Syntax { path: path.into(), line, cause };
    let mut memory = BTreeMap::new();
    let (mut base, mut ended) = (0_u32, false);
    for (line, record) in records(&text) {
        let record =
            Record::from_record_string(record).map_err(|error| fault(line, explain(&error)))?;
        ended = record == Record::EndOfFile;
        match record {
            Record::Data { offset, value } => {
                // CP/M's tools end with an empty record instead.
                ended = value.is_empty();
                for (step, byte) in (0..).zip(value) {
                    let address = base.wrapping_add(u32::from(offset) + step);
                    if let Some((old, first)) =
                        memory.insert(address, (byte, line)).filter(|old| old.0 != byte)
                    {
                        let cause = format!(
                            "${address:04X} is already ${old:02X}, from line {first}. Move one of the two"
                        );
                        return Err(fault(line, cause));
                    }
                }
            }
            Record::ExtendedSegmentAddress(segment) => base = u32::from(segment) << 4,
            Record::ExtendedLinearAddress(upper) => base = u32::from(upper) << 16,
            _ => {}
        }
    }
    let last = text.lines().count();
    match (ended, memory.is_empty()) {
        (false, _) => Err(fault(
            last,
            "there is no end record, so the file is cut short. Make it again".into(),
        )),
        (_, true) => Err(fault(last, "there are no data records. Make the file again".into())),
        _ => Ok(memory),
    }
}

fn explain(error: &ReaderError) -> String {
    let cause = match error {
        ReaderError::MissingStartCode => "the record does not start with a colon",
        ReaderError::ChecksumMismatch(..) => "the record's checksum is wrong",
        ReaderError::ContainsInvalidCharacters => {
            "the record has a character that is not a hex digit"
        }
        ReaderError::UnsupportedRecordType(_) => "the record's type is not one of 00 to 05",
        _ => "the record's length is wrong",
    };
    format!("{cause}. Make the file again")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(text: &str) -> Result<Vec<(u32, u8)>, String> {
        assert!(recognise(text.as_bytes()));
        let memory = parse("a.hex", text.as_bytes()).map_err(|error| error.to_string())?;
        Ok(memory.into_iter().map(|(address, (byte, _))| (address, byte)).collect())
    }

    #[test]
    fn records_may_come_in_any_order_and_dress() {
        let text = "\u{FEFF}; note\r\n:020000020100FB\r\n:01000200ab52\r\n\r\n:020000040000FA\r\n:0100000011EE\r\n:00000001FF\r\n\x1A";
        assert_eq!(bytes(text).unwrap(), [(0, 0x11), (0x1002, 0xAB)]);
    }

    #[test]
    fn each_fault_names_its_line() {
        for (rest, expected) in [
            (":0100010011EE\n:00000001FF", "line 2: the record's checksum is wrong"),
            (":0100000012ED\n:00000001FF", "line 2: $0000 is already $11, from line 1"),
            (":01\u{E9}00010011EE", "line 2: the record has a character"),
            ("", "line 1: there is no end record"),
        ] {
            let message = bytes(&format!(":0100000011EE\n{rest}")).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
