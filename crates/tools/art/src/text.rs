//! The three PROMs as text.
//!
//! Each line is one ink, colour or waveform. It may start with its number and a colon; without
//! one, it follows the line before. A semicolon starts a comment.

use pacboard_files::{decode_text, parse_hex, printable, strip_hex_mark};
use pacboard_machine::VideoRoms;

use crate::{Error, is_png};

/// How one PROM is written.
pub(crate) struct Format {
    /// What a line describes.
    noun: &'static str,
    /// The comment at the top of the file.
    heading: &'static str,
    /// A good line, for messages.
    example: &'static str,
    bytes_in_line: usize,
    write_byte: fn(u8) -> String,
    /// The bytes that one word stands for.
    read_word: fn(&str) -> Option<Vec<u8>>,
}

pub(crate) const PALETTE: Format = Format {
    noun: "ink",
    heading: "; The palette, chip 7F. Each ink is #RRGGBB, and becomes the nearest that the board has.\n\
              ; The board uses only inks $00-$0F.",
    example: "$01: #FF9700",
    bytes_in_line: 1,
    write_byte: |entry| format!("#{:06X}", VideoRoms::rgb(entry)),
    read_word: |word| nearest_ink(word).map(|entry| vec![entry]),
};

pub(crate) const LOOKUP: Format = Format {
    noun: "colour",
    heading: "; The colours, chip 4A. Each has the inks of pens 0, 1, 2 and 3, as hex digits.\n\
              ; Sprites are clear where the ink is 0. The board uses only colours $00-$1F.",
    example: "$01: 0 A 9 1",
    bytes_in_line: 4,
    write_byte: write_digit,
    read_word: read_digits,
};

pub(crate) const WAVEFORMS: Format = Format {
    noun: "waveform",
    heading: "; The waveforms, chip 1M. Each has 32 samples, as hex digits from 0 to F.",
    example: "$02: FFFFFFFFFFFFFFFF0000000000000000",
    bytes_in_line: 32,
    write_byte: write_digit,
    read_word: read_digits,
};

impl Format {
    pub(crate) fn write(&self, chip: &[u8]) -> String {
        let mut text = format!("{}\n\n", self.heading);
        for (number, bytes) in chip.chunks(self.bytes_in_line).enumerate() {
            let words = Vec::from_iter(bytes.iter().copied().map(self.write_byte));
            text += &format!("${number:02X}: {}\n", words.join(" "));
        }
        text
    }

    pub(crate) fn read(&self, file: &[u8], chip: &mut [u8]) -> Result<(), Error> {
        let Self { noun, example, .. } = *self;
        if is_png(file) {
            return Err(Error::NotText { noun, example });
        }
        let mut entries = Vec::from_iter(chip.chunks_mut(self.bytes_in_line).map(Some));
        let last = entries.len() - 1;
        let mut next = 0;
        for (line, text) in (1..).zip(decode_text(file).lines()) {
            let text = without_comment(text);
            if words(text).next().is_none() {
                continue;
            }
            let (number, bytes) = self.read_line(line, text, next)?;
            let entry =
                entries.get_mut(number).ok_or(Error::Number { line, noun, number, last })?;
            let entry = entry.take().ok_or(Error::Twice { line, noun, number })?;
            entry.copy_from_slice(&bytes);
            next = number + 1;
        }
        if next == 0 {
            return Err(Error::Empty { noun, example });
        }
        Ok(())
    }

    /// The number that a line gives, or else `next`, and its bytes.
    fn read_line(&self, line: usize, text: &str, next: usize) -> Result<(usize, Vec<u8>), Error> {
        let Self { noun, example, bytes_in_line: wanted, .. } = *self;
        let unreadable = |word: &str| {
            let word = printable(&String::from_iter(word.chars().take(40)));
            Error::Word { line, word, example }
        };
        let (number, values) = match text.split_once(':') {
            Some((number, values)) => {
                (parse_hex(number.trim()).ok_or_else(|| unreadable(number))?, values)
            }
            None => (next, text),
        };
        let words = Vec::from_iter(words(values));
        let mut bytes = Vec::new();
        for word in &words {
            bytes.extend((self.read_word)(word).ok_or_else(|| unreadable(word))?);
        }
        if bytes.len() != wanted {
            let hint = if bytes.len() > words.len() { ", as each hex digit is one" } else { "" };
            let values = format!("{} values, not {wanted}{hint}", bytes.len());
            return Err(Error::Count { line, noun, number, values, example });
        }
        Ok((number, bytes))
    }
}

/// `#` starts a comment too, unless it starts a colour.
fn without_comment(line: &str) -> &str {
    let ends = [line.find(';'), line.find("# "), line.find("//")];
    &line[..ends.into_iter().flatten().min().unwrap_or(line.len())]
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// These PROMs have four bits, but a dump of one may have more. Those are kept, behind a `$`.
fn write_digit(byte: u8) -> String {
    if byte < 0x10 { format!("{byte:X}") } else { format!("${byte:02X}") }
}

/// A byte that is marked as hex, or else one value for each digit.
fn read_digits(word: &str) -> Option<Vec<u8>> {
    if strip_hex_mark(word).is_some() {
        return parse_hex(word).map(|byte| vec![byte]);
    }
    word.chars().map(|digit| digit.to_digit(16).map(|value| value as u8)).collect()
}

/// The palette entry that is nearest to `#RRGGBB`.
fn nearest_ink(word: &str) -> Option<u8> {
    let digits = strip_hex_mark(word).unwrap_or(word);
    let wanted: u32 = parse_hex(word).filter(|_| digits.len() == "RRGGBB".len())?;
    let distance = |&entry: &u8| -> u32 {
        let guns = VideoRoms::rgb(entry).to_be_bytes().into_iter().zip(wanted.to_be_bytes());
        guns.map(|(own, wanted)| u32::from(own.abs_diff(wanted))).sum()
    };
    (0..=u8::MAX).min_by_key(distance)
}
