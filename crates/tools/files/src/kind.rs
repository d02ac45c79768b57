//! What an output is, and what a file that stands in its way is.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of a file is read to tell what it is.
const HEAD_SIZE: u64 = 4096;

const ARCHIVE_STARTS: [&[u8]; 4] = [b"PK\x03\x04", b"7z\xBC\xAF", b"Rar!", b"\x1F\x8B"];
const ARCHIVE_ENDINGS: [&str; 4] = ["zip", "7z", "rar", "gz"];
const PROGRAM_ENDINGS: [&str; 8] = ["bin", "rom", "com", "hex", "ihx", "s19", "srec", "mot"];
const SOURCE_ENDINGS: [&str; 6] = ["asm", "s", "z80", "inc", "c", "h"];

/// The kind of thing that an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A saved state.
    State,
    /// An inputs file.
    Replay,
    /// A PNG or GIF.
    Picture,
    /// A WAV file.
    Sound,
    /// A video.
    Video,
    /// A dump of RAM.
    Memory,
    /// An exported chip. The exporter's own record says which chips it may replace.
    Chip,
    /// A list of chips and their checksums.
    Manifest,
    /// Labels, comments and data ranges.
    Notes,
    /// A trace of instructions.
    Trace,
    /// Any other text: a log, a report or a page.
    Text,
}

impl Kind {
    /// What the file at `path` is, if it is plainly not of this kind.
    pub(crate) fn describe_other(self, path: &Path) -> Option<&'static str> {
        let mut head = Vec::new();
        File::open(path).ok()?.take(HEAD_SIZE).read_to_end(&mut head).ok()?;
        if head.is_empty() {
            return None;
        }
        if let Some((kind, description)) = Self::recognise(&head) {
            return (kind != self).then_some(description);
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = ending.as_str();
        if ARCHIVE_STARTS.iter().any(|start| head.starts_with(start))
            || ARCHIVE_ENDINGS.contains(&ending)
        {
            Some("an archive")
        } else if SOURCE_ENDINGS.contains(&ending) {
            Some("a source file")
        } else if PROGRAM_ENDINGS.contains(&ending) || is_socket(ending) || is_binary(&head) {
            (!matches!(self, Self::Memory | Self::Chip)).then_some("a chip or a program")
        } else {
            None
        }
    }

    /// The kinds that say in their first bytes what they are.
    fn recognise(head: &[u8]) -> Option<(Self, &'static str)> {
        let has = |offset: usize, text: &[u8]| head.get(offset..offset + text.len()) == Some(text);
        if has(0, b"pacboard state\n") {
            Some((Self::State, "a saved state"))
        } else if has(0, b"# A pacboard replay") {
            Some((Self::Replay, "a replay"))
        } else if has(0, b"\x89PNG") || has(0, b"GIF8") {
            Some((Self::Picture, "a picture"))
        } else if has(8, b"WAVE") {
            Some((Self::Sound, "a sound recording"))
        } else if has(4, b"ftyp") || has(8, b"AVI ") || has(0, b"\x1A\x45\xDF\xA3") {
            Some((Self::Video, "a video"))
        } else {
            None
        }
    }
}

/// Whether a file's last extension is one of `endings`, in any letter case.
pub fn has_ending(path: impl AsRef<Path>, endings: &[&str]) -> bool {
    let own = path.as_ref().extension().unwrap_or_default();
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

/// Whether a file's ending is a place on a board, such as `6e`, or a part's number, such as `u5`.
fn is_socket(ending: &str) -> bool {
    matches!(ending.as_bytes(), [b'0'..=b'9', b'a'..=b'z'] | [b'u', b'0'..=b'9'])
}

/// Whether there is a control code that text never has, or the `$FF` of an erased chip.
fn is_binary(head: &[u8]) -> bool {
    head.iter().any(|byte| matches!(byte, 0x00..=0x08 | 0xFF))
}
