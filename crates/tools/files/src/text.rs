//! Text on its way in and out.

use std::io::{self, BufRead};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Decodes a whole text in any common encoding, and makes every line end in `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    with_line_feeds(&text)
}

/// DOS and CP/M tools end the last line with Ctrl-Z.
fn with_line_feeds(text: &str) -> String {
    text.trim_end_matches('\x1A').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Gives `take` each line of a stream as soon as it has come, for as long as that returns true. The
/// stream is UTF-8, or what its byte-order mark says. A line may have `limit` bytes.
pub fn read_lines(
    mut stream: impl BufRead,
    limit: usize,
    mut take: impl FnMut(&str) -> bool,
) -> io::Result<()> {
    // encoding_rs_io would wait for a third byte, and so never answer a first line of one letter.
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let mut text = String::new();
    loop {
        let bytes = stream.fill_buf()?;
        let (has_ended, known) = (bytes.is_empty(), text.len());
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(limit));
        let (_, used, _) = decoder.decode_to_string(bytes, &mut text, has_ended);
        stream.consume(used);

        let whole_lines = text[known..].rfind('\n').map_or(0, |at| known + at + 1);
        let end = if has_ended { text.len() } else { whole_lines };
        if !with_line_feeds(&text[..end]).lines().all(&mut take) || has_ended {
            return Ok(());
        }
        text.drain(..end);
        if text.len() > limit {
            let cause = format!("a line is over {}. Check that it is text", size(limit));
            return Err(io::Error::other(cause));
        }
    }
}

/// Reads a number in hex, written as `4C00`, `$4C00`, `0x4C00`, `#4C00` or `4C00h`.
pub fn parse_hex<T: TryFrom<u64>>(text: &str) -> Option<T> {
    let digits = strip_hex_mark(text).unwrap_or(text);
    // The standard parser would also take a sign.
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    u64::from_str_radix(digits, 16).ok()?.try_into().ok()
}

/// `text` without the `$`, `0x`, `#` or final `h` that marks it as hex, if it has one.
pub fn strip_hex_mark(text: &str) -> Option<&str> {
    let after_prefix = ["$", "0x", "0X", "#"].iter().find_map(|mark| text.strip_prefix(mark));
    after_prefix.or_else(|| text.strip_suffix(['h', 'H']))
}

/// `text` with control and direction-changing characters spelt out, so that it stays text.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
                result.extend(c.escape_unicode());
            }
            _ if c.is_control() => result.push_str(&format!("\\x{:02X}", c as u32)),
            _ => result.push(c),
        }
    }
    result
}

/// A path, fit for a message.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A size in the largest unit that holds it exactly.
pub fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        _ if bytes == 1 => "1 byte".into(),
        20..64 => format!("{} MiB", bytes >> 20),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_of_a_text_decodes_alike() {
        let wide =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let encodings: [Vec<u8>; 5] = [
            "\u{FEFF}caf\u{E9}\r\nx\r\n".into(),
            "caf\u{E9}\rx\r\x1A".into(),
            b"caf\xE9\nx\n".into(),
            wide("\u{FEFF}caf\u{E9}\r\nx\r\n", u16::to_le_bytes),
            wide("\u{FEFF}caf\u{E9}\nx\n", u16::to_be_bytes),
        ];
        for bytes in encodings {
            assert_eq!(decode_text(&bytes), "caf\u{E9}\nx\n");
        }
    }

    #[test]
    fn windows_1252_keeps_its_own_characters() {
        assert_eq!(
            decode_text(b"Bob\x92s dump \x96 20\x80"),
            "Bob\u{2019}s dump \u{2013} 20\u{20AC}"
        );
    }

    #[test]
    fn a_stream_gives_the_same_lines_however_it_is_cut() {
        // The first of these characters has the byte of a line feed in it, in UTF-16.
        let text = "\u{FEFF}\u{4E0A}\u{306E}\r\n\nb\rc";
        let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), &utf_16] {
            for size in 1..=bytes.len() {
                let mut lines = Vec::new();
                let stream = io::BufReader::with_capacity(size, bytes);
                let take = |line: &str| {
                    lines.push(line.to_owned());
                    true
                };
                read_lines(stream, 100, take).unwrap();
                assert_eq!(lines, ["\u{4E0A}\u{306E}", "", "b", "c"], "in pieces of {size}");
            }
        }
        assert!(read_lines(io::BufReader::new(io::repeat(b'a')), 100, |_| true).is_err());
    }

    #[test]
    fn hex_is_read_in_every_notation_and_nothing_else_is() {
        for text in ["4c00", "$4C00", "0x4c00", "0X4C00", "#4C00", "04C00H", "4c00h"] {
            assert_eq!(parse_hex::<u16>(text), Some(0x4C00), "{text}");
        }
        for text in ["", "$", "h", "+1", "$-1", "$$1", "0x1h", "1 2", "10000", "g"] {
            assert_eq!(parse_hex::<u16>(text), None, "{text}");
        }
    }

    #[test]
    fn escape_sequences_are_disarmed() {
        assert_eq!(
            printable("a\x1B[2J\u{9B}\u{202E}\u{E9}\n"),
            "a\\x1B[2J\\x9B\\u{202e}\u{E9}\\x0A"
        );
    }
}
