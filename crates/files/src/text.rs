//! Text on its way in and out.

use std::path::Path;

/// Decodes UTF-8, UTF-16 or Latin-1, drops a byte-order mark, and makes every line end in `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    // DOS and CP/M tools end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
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
    fn every_dress_of_a_text_decodes_alike() {
        let wide =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let dresses: [Vec<u8>; 6] = [
            "\u{FEFF}caf\u{E9}\r\nx\r\n".into(),
            "caf\u{E9}\rx\r\x1A".into(),
            b"caf\xE9\nx\n".into(),
            wide("\u{FEFF}caf\u{E9}\r\nx\r\n", u16::to_le_bytes),
            wide("\u{FEFF}caf\u{E9}\nx\n", u16::to_be_bytes),
            wide("caf\u{E9}\nx\n", u16::to_le_bytes),
        ];
        for bytes in dresses {
            assert_eq!(decode_text(&bytes), "caf\u{E9}\nx\n");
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
