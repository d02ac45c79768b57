//! The verdict on a source, chip by chip.

use std::path::PathBuf;

use pacboard_machine::Roms;

use crate::{Checksums, Diagnosis, Hashes};

/// The verdict on one chip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Every known checksum agrees.
    Good,
    /// A file was found for the socket, but it is not the chip.
    Bad,
    /// No file was found.
    #[default]
    Missing,
}

/// One socket, or one file that was not recognised.
#[derive(Clone, Debug, Default)]
pub struct ChipReport {
    /// The chip's usual file name.
    pub name: String,
    /// The socket's label on the board, such as `6E`, where that is known.
    pub socket: Option<String>,
    /// The verdict.
    pub status: Status,
    /// The file that filled the socket.
    pub source: Option<String>,
    /// What was done to the file to get the chip's image.
    pub treatment: Option<String>,
    /// The checksums of that image.
    pub hashes: Option<Hashes>,
    /// What is wrong with a bad chip.
    pub diagnosis: Option<Diagnosis>,
    /// The checksums that the chip should have.
    pub expected: Option<Checksums>,
    /// A set is complete without it, as it is without the timing PROM.
    pub optional: bool,
    /// Its file is named for another socket.
    pub misplaced: bool,
    /// The chip as it should be, if it is good or its fault is proved.
    pub good_image: Option<Vec<u8>>,
    /// The other files that are for the same socket.
    pub other_reads: Vec<OtherRead>,
}

/// A further file for a socket that has one already.
#[derive(Clone, Debug)]
pub struct OtherRead {
    /// The file.
    pub source: String,
    /// What was done to the file to get an image.
    pub treatment: Option<String>,
    /// The checksums of that image.
    pub hashes: Hashes,
    /// What is wrong with it, unless it is good.
    pub diagnosis: Option<Diagnosis>,
}

/// One set that was found, or the files of a source in which none was.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The folder, archive or file.
    pub path: String,
    /// The closest known set.
    pub set: Option<String>,
    /// That set's title, maker and year.
    pub title: String,
    /// Every chip that the set needs to run is there and good.
    pub complete: bool,
    /// The set is complete, or a single file was given and its chips are good; and nothing is
    /// `unchecked`.
    pub passed: bool,
    /// The chips.
    pub chips: Vec<ChipReport>,
    /// Anything else worth knowing.
    pub notes: Vec<String>,
    /// It is no known set, which is no fault: a folder may hold archives of other games.
    pub unrelated: bool,
    /// How many files that may hold chips could not be read. The notes say why.
    pub unchecked: usize,
    /// How many files are for no socket. The notes name them.
    pub unused: usize,
    /// The board with these very chips in it, if there are enough to run it.
    pub roms: Option<Box<Roms>>,
    /// The files that were read for it, apart from manifests.
    pub files: Vec<PathBuf>,
}
