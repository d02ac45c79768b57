//! A known set and its chips, as a manifest describes them.

use crate::Hashes;
use crate::board::{self, Board};
use crate::indexes::sorted_by;

/// What is known of a good chip. Two chips that are alike have the same checksums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Checksums {
    /// CRC-32, as zip and MAME use it.
    pub crc32: Option<u32>,
    /// SHA-1.
    pub sha1: Option<[u8; 20]>,
    /// SHA-256.
    pub sha256: Option<[u8; 32]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chip {
    pub(crate) name: String,
    /// MAME's name for the memory that the chip is part of; empty if that is not known.
    pub(crate) region: String,
    pub(crate) offset: usize,
    /// 0 if it is not known.
    pub(crate) size: usize,
    pub(crate) checksums: Checksums,
}

impl Chip {
    /// Whether every checksum that is known agrees.
    pub(crate) fn agrees(&self, hashes: &Hashes) -> bool {
        let Checksums { crc32, sha1, sha256 } = &self.checksums;
        crc32.is_none_or(|crc32| crc32 == hashes.crc32)
            && self.may_have_size(hashes.size)
            && sha1.is_none_or(|sha1| sha1 == hashes.sha1)
            && sha256.is_none_or(|sha256| sha256 == hashes.sha256)
    }

    pub(crate) fn may_have_size(&self, size: usize) -> bool {
        self.size == 0 || self.size == size
    }

    /// The timing PROM in 3M, which an emulator does not need.
    pub(crate) fn is_optional(&self) -> bool {
        self.region == board::SOUND && self.offset == board::TIMING_OFFSET
    }

    pub(crate) fn is_program(&self) -> bool {
        self.region == board::PROGRAM
    }

    /// One of the small chips that hold colours and sounds.
    pub(crate) fn is_prom(&self) -> bool {
        self.region == board::COLOURS || self.region == board::SOUND
    }

    /// Whether it goes where `other` does.
    pub(crate) fn shares_socket(&self, other: &Self) -> bool {
        !self.region.is_empty() && self.region == other.region && self.offset == other.offset
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) parent: String,
    pub(crate) description: String,
    pub(crate) year: String,
    pub(crate) manufacturer: String,
    pub(crate) board: Board,
    pub(crate) chips: Vec<Chip>,
    /// It is in pacboard's own table, and not in one of the user's manifests.
    pub(crate) is_built_in: bool,
}

impl Set {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(crate) fn program(&self) -> impl Iterator<Item = &Chip> {
        self.chips.iter().filter(|chip| chip.is_program())
    }

    /// Whether the set says enough to fill a board. A manifest may list only some chips, or no
    /// sockets.
    pub(crate) fn describes_a_board(&self) -> bool {
        let after_gap = self.filled_length(board::PROGRAM)..board::PROGRAM_SIZE;
        let is_stranded = |chip: &Chip| {
            chip.region.is_empty() || chip.is_program() && after_gap.contains(&chip.offset)
        };
        let is_filled = |&(region, size): &(&str, usize)| self.filled_length(region) >= size;
        self.board == Board::Other
            || board::LEAST_LENGTHS.iter().all(is_filled) && !self.chips.iter().any(is_stranded)
    }

    /// How many bytes of a region its chips fill without a gap.
    fn filled_length(&self, region: &str) -> usize {
        let chips =
            sorted_by(self.chips.iter().filter(|chip| chip.region == region), |chip| chip.offset);
        chips.iter().fold(0, |end, chip| if chip.offset == end { end + chip.size } else { end })
    }

    /// Why a set on an `other` board cannot run here.
    pub(crate) fn obstacle(&self) -> &'static str {
        if !self.is_built_in {
            "its manifest gives its board as `other`, or as one that is not known"
        } else if !self.chips.iter().any(|chip| chip.region == board::SOUND) {
            "it was made for another game's board, with different video and sound"
        } else if self.program().any(|chip| chip.size > board::PROGRAM_SIZE) {
            "its board banks or splits one large program chip in a way that is not emulated"
        } else {
            "its board has wiring, scrambling or protection of its own that is not emulated"
        }
    }
}
