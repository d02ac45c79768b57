//! What a file is. Inputs and outputs, on every host, are judged here.

use std::fmt;
use std::path::Path;

use infer::MatcherType;

use crate::decode_text;

/// The endings of a program for the board or for CP/M, those that say most first.
pub const PROGRAM_ENDINGS: [&str; 10] =
    ["ihx", "hex", "s19", "s28", "s37", "srec", "mot", "bin", "rom", "com"];
/// The endings of source code.
pub const SOURCE_ENDINGS: [&str; 6] = ["asm", "s", "z80", "inc", "c", "h"];

/// The start of a file says what it is.
pub const HEAD_SIZE: usize = 1024;

/// What `infer` does not know.
const SIGNATURES: [(&[u8], Format); 10] = [
    (b"pacboard state\n", Format::State),
    (b"pacboard core ", Format::Other("a state of the RetroArch core")),
    (b"RASTATE", Format::Other("a state of RetroArch")),
    (b"#RZIPv", Format::Other("a state of RetroArch")),
    (b"MAMESAVE", Format::Other("a state of MAME")),
    (b"MAMEINP", Format::Other("a recording of MAME's inputs")),
    (b"PATCH", Format::Patch("an IPS")),
    (b"BPS1", Format::Patch("a BPS")),
    (b"UPS1", Format::Patch("a UPS")),
    (b"\xD6\xC3\xC4\0", Format::Patch("an xdelta")),
];

/// `infer` tells these by so few bytes that a chip can start alike, so the name must agree.
const FAINT: [&str; 18] = [
    "aac", "bc", "bmp", "cpio", "der", "dll", "eot", "exe", "ico", "jxl", "jxr", "mp3", "mpg",
    "obj", "ps", "swf", "ttf", "Z",
];

/// What a file's contents show it to be. Where there is a word, it is the usual ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A saved state.
    State,
    /// A recorded inputs file.
    Replay,
    /// A dump of RAM, which only its name tells.
    Memory,
    /// Any other lines of text.
    Text,
    /// An archive, or one compressed file.
    Archive(&'static str),
    /// A picture.
    Picture(&'static str),
    /// Sound or music.
    Sound(&'static str),
    /// A video.
    Video(&'static str),
    /// A patch, with the name of its format.
    Patch(&'static str),
    /// Something else that has a signature.
    Foreign(&'static str),
    /// The same, with its description.
    Other(&'static str),
    /// Bytes with no signature, as those of a chip or a program are.
    Raw,
}

impl Format {
    /// The format of the file at `path`, which starts with `bytes`.
    pub fn of(path: impl AsRef<Path>, bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(HEAD_SIZE)];
        if head.starts_with(b"%PDF-") {
            Self::Foreign("pdf")
        } else if is_ram_dump(path.as_ref()) {
            Self::Memory
        } else if is_text(bytes) {
            let is_replay = decode_text(bytes).starts_with("# A pacboard replay");
            if is_replay { Self::Replay } else { Self::Text }
        } else if !is_binary(head) {
            Self::Raw
        } else if let Some(&(_, format)) = SIGNATURES.iter().find(|it| head.starts_with(it.0)) {
            format
        } else {
            Self::inferred(path.as_ref(), head).unwrap_or(Self::Raw)
        }
    }

    fn inferred(path: &Path, head: &[u8]) -> Option<Self> {
        let found = infer::get(head)?;
        let ending = found.extension();
        let is_whole_bmp_header = ending == "bmp" && head.get(6..10) == Some(&[0; 4]);
        if FAINT.contains(&ending) && !has_ending(path, &[ending]) && !is_whole_bmp_header {
            return None;
        }
        Some(match (found.matcher_type(), ending) {
            (MatcherType::Text, _) => return None,
            (MatcherType::Image, _) => Self::Picture(ending),
            (MatcherType::Audio, _) => Self::Sound(ending),
            (MatcherType::Video, _) => Self::Video(ending),
            (
                _,
                "zip" | "7z" | "rar" | "tar" | "gz" | "bz2" | "xz" | "zst" | "lz" | "lz4" | "Z",
            ) => Self::Archive(ending),
            _ => Self::Foreign(ending),
        })
    }

    /// Whether it can be neither a chip nor a program, in bytes or in text.
    pub fn is_other(self) -> bool {
        !matches!(self, Self::Text | Self::Raw)
    }

    /// Whether it has a signature, and so is neither text nor a chip.
    pub fn is_signed(self) -> bool {
        !matches!(self, Self::Replay | Self::Text | Self::Raw)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (what, ending) = match *self {
            Self::State => return f.write_str("a saved state"),
            Self::Replay => return f.write_str("a replay"),
            Self::Memory => return f.write_str("a dump of RAM"),
            Self::Text => return f.write_str("text"),
            Self::Raw => return f.write_str("raw bytes"),
            Self::Other(description) => return f.write_str(description),
            Self::Patch(name) => return write!(f, "{name} patch"),
            Self::Archive(ending) => ("an archive", ending),
            Self::Picture(ending) => ("a picture", ending),
            Self::Sound(ending) => ("a sound recording", ending),
            Self::Video(ending) => ("a video", ending),
            Self::Foreign(ending) => ("another program's file", ending),
        };
        write!(f, "{what} ({})", ending.to_uppercase())
    }
}

/// Whether a file's last extension is one of `endings`, in any letter case.
pub fn has_ending(path: impl AsRef<Path>, endings: &[&str]) -> bool {
    let own = path.as_ref().extension().unwrap_or_default();
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

/// Whether it is named as `ram-000600.bin` is.
fn is_ram_dump(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let frame = name.strip_prefix("ram-").and_then(|rest| rest.strip_suffix(".bin"));
    frame.is_some_and(|frame| frame.len() >= 6 && frame.parse::<u64>().is_ok())
}

/// Whether there is a control code that text never has, or the `$FF` of an erased chip.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    head.iter().any(|byte| matches!(byte, 0x00..=0x08 | 0xFF))
}

fn is_plain(character: char) -> bool {
    character.is_ascii_graphic() || character.is_ascii_whitespace()
}

/// Whether a file's start is mostly ASCII, which a chip's seldom is. Zeros count for neither.
pub fn may_be_text(bytes: &[u8]) -> bool {
    let telling = || bytes.iter().take(HEAD_SIZE).copied().filter(|&byte| byte != 0);
    let plain = || telling().filter(|&byte| is_plain(byte.into())).count();
    !telling().any(|byte| byte <= 0x08) && 2 * plain() > telling().count()
}

/// Whether `bytes` start as lines of text.
pub fn is_text(bytes: &[u8]) -> bool {
    if !may_be_text(bytes) {
        return false;
    }
    let head = Vec::from_iter(decode_text(bytes).chars().take(HEAD_SIZE));
    head.contains(&'\n')
        && head.iter().all(|&c| !c.is_ascii_control() || is_plain(c))
        && head.iter().filter(|&&c| is_plain(c)).count() * 4 >= head.len() * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chip_or_a_text_that_starts_like_something_else_is_not_taken_for_it() {
        // nop; nop; ld bc,$4C00, which is how an icon starts.
        let code = [0x00, 0x00, 0x01, 0x00, 0x4C];
        assert_eq!(Format::of("game.bin", &code), Format::Raw);
        assert_eq!(Format::of("tiles.chr", &code), Format::Raw);
        assert_eq!(Format::of("game.ICO", &code), Format::Picture("ico"));
        for text in ["PATCH_1 EQU 0\n", "BMASK EQU 1\n", "GIFT EQU 2\n", "#! format 2\n"] {
            assert_eq!(Format::of("game.sym", text.as_bytes()), Format::Text);
            assert_eq!(Format::of("game.sym", text.trim().as_bytes()), Format::Raw);
        }
    }
}
