//! What can go wrong. Each message names the file, the cause and the next step.

#![allow(missing_docs, reason = "the messages say it")]

use std::path::Path;

use pacboard_files::{Format, shown, size};

/// ROMs or a manifest could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    #[error("{path} is empty. Copy or dump it again")]
    Empty { path: String },
    #[error("cannot unpack {path}: {cause}")]
    Archive { path: String, cause: ArchiveProblem },
    #[error(
        "{path} has more than {limit}, which no ROM set needs. Name the set's own folder or archive"
    )]
    TooLarge { path: String, limit: String },
    #[error("{path}, line {line}: {cause}")]
    Syntax { path: String, line: usize, cause: Mistake },
    #[error("there is no set called {name}. The sets are {known}")]
    UnknownSet { name: String, known: String },
    #[error("{path} holds no ROM chips. {clue}")]
    NoChips { path: String, clue: Clue },
    #[error("{path} is not a whole {set} set:\n  {}\nDump or copy these chips", .faults.join("\n  "))]
    Incomplete { path: String, set: String, faults: Vec<String> },
    #[error("{path} holds several sets: {}. Name the folder or archive of one", .sets.join(", "))]
    Ambiguous { path: String, sets: Vec<String> },
    #[error("{path} is {set}, which pacboard cannot run: {reason}. Try MAME")]
    Unsupported { path: String, set: String, reason: &'static str },
    #[error("{path}: {cause}")]
    Unfit { path: String, cause: Unfit },
    #[error("{path}: {cause}")]
    Patch { path: String, cause: crate::PatchProblem },
}

/// Why an archive, or one file in it, cannot be unpacked.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveProblem {
    #[error("it is {0}, and not a zip or 7z. Name one of those, or a folder")]
    Other(Format),
    #[error("it is encrypted. Unpack it with its password, and name the folder")]
    Encrypted,
    #[error(
        "its compression is of a kind that pacboard does not read. Unpack it, and name the folder"
    )]
    Unsupported,
    #[error("it is damaged, cut short or not an archive ({0}). Copy it again")]
    Damaged(String),
    #[error("it has more than {0}, which no ROM set needs. Name the set's own folder or archive")]
    TooLarge(String),
}

/// Why no chip may have been found.
#[derive(Debug, thiserror::Error)]
pub enum Clue {
    #[error("Left out: {0}")]
    LeftOut(String),
    #[error(
        "No checksum is known, and no name gives a socket. If {0} is a chip, name it after its socket, as in game.6e"
    )]
    Unnamed(String),
    #[error("{0}. Name a program, or a folder or archive with files such as pacman.6e")]
    Strays(String),
    #[error("Name a folder or archive with files such as pacman.6e")]
    NoFiles,
}

/// Why a file or folder will not do.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    // As a set.
    #[error("it is a device or pipe. Name a file or folder")]
    Device,
    #[error("none of its archives is {0}. Name the archive to run")]
    NoArchive(String),
    #[error(
        "the board has no socket for {chip} of {set}. Check its region, offset, size and board in the manifest"
    )]
    NoSocket { chip: String, set: String },
    #[error("it is a set of chips, and only a bare binary can be given an origin")]
    OriginForSet,

    // As a program.
    #[error("a file of {0} gives its own addresses")]
    OriginForRecords(&'static str),
    #[error("{} at ${origin:04X} would not fit the program ROM, $0000-$3FFF", size(*.length))]
    OriginTooHigh { length: usize, origin: u16 },
    #[error("it runs {} past the program ROM, $0000-$3FFF. A program may have 16 KiB: make it shorter", size(*.0))]
    TooLong(usize),
    #[error("${0:04X} is outside the program ROM, $0000-$3FFF. Give variables no initial values")]
    Variable(u32),
    #[error(
        "${0:04X} is outside the program ROM, $0000-$3FFF. Art may follow it: tiles at $4000, sprites at $5000, 7F at $6000, 4A at $6100 and 1M at $6200. Move the rest"
    )]
    Outside(u32),
    #[error("it has nothing in the program ROM, $0000-$3FFF. Put the code at 0")]
    NoCode,
    #[error("its piece {0} is missing. Build the program again")]
    MissingPiece(String),
    #[error("it is a CP/M program, which does not run on the board")]
    Cpm,
    #[error(
        "it is source code or other text, not a program. Assemble it, and name the .bin or .hex"
    )]
    Source,
    #[error(
        "it is {0}, and not a chip or a Z80 program. Name a .bin or .hex, or a folder, zip or 7z of chips"
    )]
    Foreign(Format),
    #[error(
        "neither its name nor its first instruction is that of a Z80 program. If it is one, end its name in .bin"
    )]
    Unrecognised,
    #[error("it is only {0}, which cannot run alone. Name the folder or archive of the whole set")]
    LoneChip(String),
    #[error("it is {format} object file, not a program's bytes. Convert it with `{command}`")]
    Object { format: &'static str, command: String },

    // As one chip.
    #[error("it is a folder or archive. Name the chip's own file")]
    NotOneFile,
    #[error("it has {length} bytes, but {socket} takes {size}. Name the whole chip, or {art}")]
    ChipSize { length: usize, socket: String, size: usize, art: &'static str },
    #[error("${address:04X} is beyond the chip's {size} bytes. Check that it is the right chip")]
    BeyondChip { address: u32, size: usize },
    #[error(transparent)]
    Art(Box<pacboard_art::Error>),

    // To be recorded or written.
    #[error("{0} is named for the same socket. Remove one")]
    Rival(String),
    #[error("it has {length} bytes, but its socket takes {size}. Read it again")]
    BadRead { length: usize, size: usize },
    #[error("it is a DAT or XML file, which pacboard reads but does not write. Name another file")]
    Dat,
    #[error("`{0}` cannot be one file's name. Rename it")]
    FileName(String),
    #[error(
        "it is there already, and is edited, repaired or not from an export. Move it, or choose another folder"
    )]
    InTheWay,
}

impl Unfit {
    /// The error for the file or folder at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error::Unfit { path: shown(path), cause: self }
    }
}

/// What is wrong with one line of a file.
#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("{0}. Make the file again")]
    Damaged(String),
    #[error(transparent)]
    Unfit(Unfit),

    // In Intel HEX or S-records.
    #[error("${address:04X} is already ${byte:02X}, from line {line}. Move one of the two")]
    Overlap { address: u32, byte: u8, line: usize },
    #[error("${0:X} is too far from the other records for one chip. Save each chip alone")]
    TooFar(u32),

    // In a manifest.
    #[error(
        "expected a header with the columns `file`, `size` and a checksum, or a line from sha256sum, sha1sum or an SFV file"
    )]
    NoManifest,
    #[error("`{cell}` is not a valid {column}. Write {expected}")]
    Invalid { cell: String, column: &'static str, expected: String },
    #[error("there are two `{0}` columns. Remove one")]
    TwoColumns(&'static str),
    #[error("no chip follows the header. Add a row for each")]
    NoRows,
    #[error("a chip needs a `file` and at least one of `crc32`, `sha1` and `sha256`")]
    BareChip,
    #[error("a {0} needs a `name`")]
    Nameless(&'static str),
    #[error("{0} and {1} are in the same socket. Correct or remove one")]
    SameSocket(String, String),
    #[error("a {whole} may have {limit} {parts}. Split it")]
    TooMany { whole: &'static str, limit: usize, parts: &'static str },
    #[error("tags are over {0} deep. Check the file")]
    TooDeep(usize),
    #[error(
        "it lists no game whose chips have checksums and are of this board's size. Check the file"
    )]
    NoGame,
    #[error(
        "it has over {0} chips, and no set of Pac-Man's family. Make a list of only the sets that you need"
    )]
    NoFamily(usize),
}

impl Mistake {
    pub(crate) fn damaged(detail: impl ToString) -> Self {
        Self::Damaged(pacboard_files::printable(&detail.to_string()))
    }

    pub(crate) fn at(self, path: &str, line: usize) -> Error {
        Error::Syntax { path: path.into(), line, cause: self }
    }
}
