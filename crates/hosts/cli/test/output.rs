//! What a test program prints, and the search in it for `--expect` and `--reject`.

use pacboard_files::{decode_text, printable};
use pacboard_session::Transcript;

/// Of a longer output, the end is kept.
const SIZE_LIMIT: usize = 256 << 10;

pub struct Output<'a> {
    transcript: Transcript,
    /// With `\xNN` for each byte that is not plain ASCII.
    text: String,
    /// As they were printed, but with every line ending in `\n`.
    bytes: Vec<u8>,
    expected: Vec<Sought<'a>>,
    rejected: Vec<Sought<'a>>,
}

struct Sought<'a> {
    text: &'a str,
    /// The bytes that a program may print for it: UTF-8, and Latin-1 if that has its letters.
    spellings: Vec<Vec<u8>>,
    has_appeared: bool,
}

impl<'a> Sought<'a> {
    fn new(text: &'a str) -> Self {
        let lines = text.replace("\r\n", "\n").replace('\r', "\n");
        let latin_1: Option<Vec<u8>> = lines.chars().map(|c| c.try_into().ok()).collect();
        let spellings = [lines.into_bytes()].into_iter().chain(latin_1).collect();
        Self { text, spellings, has_appeared: false }
    }
}

impl<'a> Output<'a> {
    pub fn new(expected: &'a [String], rejected: &'a [String]) -> Self {
        Self {
            transcript: Transcript::default(),
            text: String::new(),
            bytes: Vec::new(),
            expected: expected.iter().map(|text| Sought::new(text)).collect(),
            rejected: rejected.iter().map(|text| Sought::new(text)).collect(),
        }
    }

    /// Takes the next byte, and returns it as text.
    pub fn add(&mut self, byte: u8) -> String {
        let text = self.transcript.text(byte);
        match text.as_str() {
            "" => return text,
            "\n" => self.bytes.push(b'\n'),
            _ => self.bytes.push(byte),
        }
        self.text += &text;
        for sought in self.expected.iter_mut().chain(&mut self.rejected) {
            sought.has_appeared |= self.text.ends_with(sought.text)
                || sought.spellings.iter().any(|spelling| self.bytes.ends_with(spelling));
        }
        if self.text.len() > 2 * SIZE_LIMIT {
            self.text.replace_range(..SIZE_LIMIT, "[...]");
        }
        if self.bytes.len() > 2 * SIZE_LIMIT {
            self.bytes.drain(..SIZE_LIMIT);
        }
        text
    }

    /// Why the output is not as it should be, if it is not.
    pub fn fault(&self) -> Option<String> {
        // The program may print in the code page of another alphabet.
        let has = |sought: &&Sought| {
            sought.has_appeared || decode_text(&self.bytes).contains(sought.text)
        };
        if let Some(absent) = self.expected.iter().find(|sought| !has(sought)) {
            return Some(format!("its output lacks \"{}\"", printable(absent.text)));
        }
        let present = self.rejected.iter().find(has)?;
        Some(format!("its output has \"{}\"", printable(present.text)))
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}
