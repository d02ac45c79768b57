//! Text on its way in and out.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// How much of a text decides its encoding. The detector is too slow to read a large file whole.
const SAMPLE_SIZE: usize = 64 << 10;

/// Decodes text in any common encoding, and makes every line end in `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes.len().min(SAMPLE_SIZE)];
    detector.feed(sample, sample.len() == bytes.len());
    let encoding: &encoding_rs::Encoding = detector.guess(None, Utf8Detection::Allow);
    let (text, _, _) = encoding.decode(bytes);
    // Zeros pad some files, and DOS and CP/M tools end one with Ctrl-Z.
    let text = text.replace('\0', "");
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_of_a_text_decodes_alike() {
        let wide =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let encodings: [Vec<u8>; 6] = [
            "\u{FEFF}caf\u{E9}\r\nx\r\n".into(),
            "caf\u{E9}\rx\r\x1A".into(),
            b"caf\xE9\nx\n".into(),
            wide("\u{FEFF}caf\u{E9}\r\nx\r\n", u16::to_le_bytes),
            wide("\u{FEFF}caf\u{E9}\nx\n", u16::to_be_bytes),
            wide("caf\u{E9}\nx\n", u16::to_le_bytes),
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
