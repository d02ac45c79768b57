//! What a program prints, as text.

/// Turns a program's console bytes into text that is safe in a terminal, JSON or XML.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// The line-ending byte that has just been printed, if it may yet have a partner.
    ending: Option<u8>,
}

impl Transcript {
    /// The text for the next byte. CR, LF, CR LF and LF CR are each one new line.
    pub fn text(&mut self, byte: u8) -> String {
        match (self.ending.take(), byte) {
            (Some(b'\r'), b'\n') | (Some(b'\n'), b'\r') => String::new(),
            (_, b'\r' | b'\n') => {
                self.ending = Some(byte);
                "\n".into()
            }
            (_, b'\t' | b' '..=b'~') => char::from(byte).into(),
            _ => format!("\\x{byte:02X}"),
        }
    }
}
