//! What an output is, and whether a file that stands in its way is an earlier one.

use std::path::Path;

use crate::format::is_binary;
use crate::{Files, Format, decode_text};

/// The kind of thing that an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A saved state.
    State,
    /// An inputs file.
    Replay,
    /// A PNG or GIF.
    Picture,
    /// A PNG of the whole screen, under a name that the user has typed.
    Screenshot,
    /// A WAV file.
    Sound,
    /// A video.
    Video,
    /// A dump of memory.
    Memory,
    /// The registers at a frame.
    Registers,
    /// An exported chip, its art as text, or the record of an export.
    Export,
    /// A patch, or a list of them.
    Patch,
    /// A list of chips and their checksums.
    Manifest,
    /// Labels, comments and data ranges.
    Notes,
    /// A trace of instructions, or of the pins.
    Trace,
    /// The ghosts' decisions.
    GhostLog,
    /// An lcov tracefile.
    Coverage,
    /// The results of tests, as JUnit XML.
    TestReport,
    /// A page for `man`.
    ManPage,
}

impl Kind {
    /// What the file at `path` is, unless it is empty or an earlier output of this kind. `size` is
    /// that of the new output, if it is known.
    pub(crate) fn describe_other(self, path: &Path, size: Option<u64>) -> Option<String> {
        let head = Files::DISK.head(path).ok().filter(|head| !head.is_empty())?;
        let format = Format::of(path, &head);
        if self == Self::Screenshot && is_smaller_than_screen(&head) {
            return Some("a picture too small to be a screenshot".into());
        }
        let is_own = match (self, format) {
            (Self::State, Format::State)
            | (Self::Replay, Format::Replay)
            | (Self::Memory, Format::Memory)
            | (Self::Patch, Format::Patch(_))
            | (Self::Picture, Format::Picture("png" | "gif"))
            | (Self::Screenshot, Format::Picture("png"))
            | (Self::Sound, Format::Sound("wav"))
            | (Self::Video, Format::Video(_)) => true,
            _ if format.is_other() => false,
            // Memory may hold anything, so only its size can tell.
            (Self::Memory, _) => Files::DISK.size(path).ok() == size,
            // Their writers have a record of the old file, or read it.
            (Self::Export | Self::Patch, _) => true,
            (Self::Manifest, _) => format == Format::Text || !is_binary(&head),
            _ => self.may_start_with(&decode_text(&head)),
        };
        (!is_own).then(|| match format {
            Format::Raw if is_binary(&head) => "a chip or a program".into(),
            Format::Raw | Format::Text => "a text of another kind".into(),
            _ => format.to_string(),
        })
    }

    /// Whether an output of this kind can start with `text`.
    fn may_start_with(self, text: &str) -> bool {
        let first_line = text.lines().next().unwrap_or_default();
        let has_after_frame = |key: &str| {
            let rest = first_line.strip_prefix(r#"{"frame": "#);
            rest.and_then(|rest| rest.split_once(", ")).is_some_and(|it| it.1.starts_with(key))
        };
        match self {
            Self::Registers => has_after_frame(r#""tstates": "#),
            Self::GhostLog => has_after_frame(r#""ghost": "#),
            Self::Notes => text.starts_with("pacboard notes"),
            Self::Trace => text.starts_with("$version pacboard") || is_step(first_line),
            Self::Coverage => text.starts_with("TN:\nSF:"),
            Self::TestReport => {
                text.starts_with("<?xml") && text.contains(r#"<testsuite name="pacboard""#)
            }
            Self::ManPage => text.starts_with('.') && text.contains("\n.TH pacboard"),
            _ => false,
        }
    }
}

/// Whether `head` starts a PNG that cannot be of the screen, as someone's sheet of tiles cannot.
fn is_smaller_than_screen(head: &[u8]) -> bool {
    const SHORT_SIDE: u32 = 224;
    let mut decoder = png::Decoder::new(std::io::Cursor::new(head));
    decoder.read_header_info().is_ok_and(|info| info.width.min(info.height) < SHORT_SIDE)
}

/// Whether `line` is one of a trace, which has the T-states first and the registers last.
fn is_step(line: &str) -> bool {
    let time = line.split_whitespace().next().unwrap_or_default();
    time.parse::<u64>().is_ok() && line.contains(" AF=") && line.contains(" SP=")
}
