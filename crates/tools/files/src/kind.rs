//! What an output is, and what a file that stands in its way is.

use std::path::Path;

use crate::format::is_binary;
use crate::{Files, Format, PROGRAM_ENDINGS, SOURCE_ENDINGS, decode_text, has_ending};

/// The endings of manifests, inputs, symbols, settings, scripts and prose, which no log has.
const WRITTEN_BY_OTHERS: [&str; 18] = [
    "tsv", "sfv", "dat", "sha1", "sha256", "inputs", "sym", "map", "noi", "cdb", "sld", "toml",
    "script", "py", "sh", "rs", "js", "md",
];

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
    /// An exported chip, or its art as text. The exporter's own record says what it may replace.
    Chip,
    /// A patch, or a list of them.
    Patch,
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
    pub(crate) fn describe_other(self, path: &Path) -> Option<String> {
        let head = Files::DISK.head(path).ok().filter(|head| !head.is_empty())?;
        let format = Format::of(path, &head);
        let own_kind = match format {
            Format::State => Some(Self::State),
            Format::Replay => Some(Self::Replay),
            Format::Memory => Some(Self::Memory),
            Format::Patch(_) => Some(Self::Patch),
            Format::Picture(_) => Some(Self::Picture),
            Format::Sound(_) => Some(Self::Sound),
            Format::Video(_) => Some(Self::Video),
            Format::Text | Format::Raw => {
                return self.describe_unsigned(path, &head).map(Into::into);
            }
            _ => None,
        };
        (own_kind != Some(self)).then(|| format.to_string())
    }

    fn describe_unsigned(self, path: &Path, head: &[u8]) -> Option<&'static str> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if has_ending(path, &["zip", "7z", "rar", "gz"]) {
            Some("an archive")
        } else if has_ending(path, &SOURCE_ENDINGS) {
            Some("a source file")
        } else if has_ending(path, &PROGRAM_ENDINGS) || is_socket(&ending) || is_binary(head) {
            (!matches!(self, Self::Memory | Self::Chip)).then_some("a chip or a program")
        } else {
            (!self.may_replace_text(path, &decode_text(head))).then_some("a text of another kind")
        }
    }

    /// Whether the file at `path`, which starts with `text`, may be an earlier output of this kind.
    fn may_replace_text(self, path: &Path, text: &str) -> bool {
        let mut lines =
            text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        let is_notes = text.starts_with("pacboard notes");
        let is_art =
            ["palette.txt", "lookup.txt", "waveforms.txt"].iter().any(|it| path.ends_with(it));
        match self {
            Self::State | Self::Picture | Self::Sound | Self::Video => false,
            Self::Replay => {
                lines.all(|line| line.starts_with(|first: char| first.is_ascii_digit()))
            }
            Self::Notes => is_notes,
            // Their writers read the old file, or have a record of it.
            Self::Chip | Self::Patch | Self::Manifest => true,
            Self::Memory | Self::Trace | Self::Text => {
                !(is_notes || is_art || has_ending(path, &WRITTEN_BY_OTHERS))
            }
        }
    }
}

/// Whether a file's ending is a place on a board, such as `6e`, or a part's number, such as `u5`.
fn is_socket(ending: &str) -> bool {
    matches!(ending.as_bytes(), [b'0'..=b'9', b'a'..=b'z'] | [b'u', b'0'..=b'9'])
}
