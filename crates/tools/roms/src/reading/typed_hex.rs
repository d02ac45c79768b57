//! Reads a PROM that someone has typed out, or copied from a programmer's screen, as hex text.

use pacboard_files::{decode_text, parse_hex, strip_hex_mark};

use pacboard_files::may_be_text;

/// Longer files are not looked at.
const TEXT_LIMIT: usize = 64 << 10;
/// Fewer values than half of the smallest PROM are more likely a note.
const LEAST_VALUES: usize = 16;

/// The values, if `bytes` are text that holds only hex numbers of one or two digits.
///
/// A line may start with an address and a colon. A comment starts with `#`.
pub(crate) fn parse(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.len() > TEXT_LIMIT || !may_be_text(bytes) {
        return None;
    }
    let mut values = Vec::new();
    for line in decode_text(bytes).lines() {
        let line = line.split('#').next().unwrap_or_default();
        let row = match line.split_once(':') {
            // A row that is missing or out of order must not shift the others unnoticed.
            Some((address, row)) if parse_hex(address.trim()) == Some(values.len()) => row,
            Some(_) => return None,
            None => line,
        };
        let words = row.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
        for word in words.filter(|word| !word.is_empty()) {
            let is_short = strip_hex_mark(word).unwrap_or(word).len() <= 2;
            values.push(parse_hex(word).filter(|_| is_short)?);
        }
    }
    (values.len() >= LEAST_VALUES).then_some(values)
}
