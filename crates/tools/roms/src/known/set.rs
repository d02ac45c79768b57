//! A known set and its chips, as a manifest describes them.

use pacboard_art::Chip as Art;
use pacboard_machine::{Controls, Roms, Turn};

use crate::Hashes;
use crate::known::board::{self, Board};
use crate::known::sockets;
use crate::known::steps::{Span, Step};

/// What is known of a good chip. Two chips that are alike have the same checksums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checksums {
    /// CRC-32, as zip and MAME use it.
    pub crc32: Option<u32>,
    /// SHA-1.
    pub sha1: Option<[u8; 20]>,
    /// SHA-256.
    pub sha256: Option<[u8; 32]>,
    /// MD5, which some DAT files have alone.
    pub md5: Option<[u8; 16]>,
}

impl Checksums {
    /// Whether these are the checksums of `bytes`.
    pub fn describe(&self, bytes: &[u8]) -> bool {
        self.agree(&Hashes::of(bytes))
    }

    fn agree(&self, hashes: &Hashes) -> bool {
        self.crc32.is_none_or(|crc32| crc32 == hashes.crc32)
            && self.sha1.is_none_or(|sha1| sha1 == hashes.sha1)
            && self.sha256.is_none_or(|sha256| sha256 == hashes.sha256)
            && self.md5.is_none_or(|md5| md5 == hashes.md5)
    }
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
    /// Empty if the whole file goes to `offset`.
    pub(crate) steps: Vec<Step>,
    /// Its socket is not the one that Pac-Man's board has at its offset.
    pub(crate) has_no_label: bool,
    /// Its manifest says that the set runs without it.
    pub(crate) is_listed_as_optional: bool,
}

impl Chip {
    /// The label of its socket, if that is one of the usual ones.
    pub(crate) fn label(&self) -> Option<&'static str> {
        let place = sockets::Place { region: &self.region, offset: self.offset, size: self.size };
        if self.has_no_label { None } else { sockets::label_at(place, &self.name) }
    }

    /// Its label in capitals, as on the board, or else its name.
    pub(crate) fn title(&self) -> String {
        self.label().map_or_else(|| self.name.clone(), str::to_uppercase)
    }

    /// The pieces of its file that go into its region.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let whole = self.steps.is_empty().then(|| Span::whole(self.size, self.offset));
        let pieces = self.steps.iter().filter_map(|step| match step {
            Step::Copy(span) => Some(*span),
            Step::Set { .. } | Step::Unused => None,
        });
        whole.into_iter().chain(pieces)
    }

    /// Puts its `file`, which has its size, on a board. Returns whether it fits there.
    #[must_use]
    pub(crate) fn load(&self, file: &[u8], roms: &mut Roms) -> bool {
        let mut has_room = true;
        for span in self.spans() {
            has_room &= span.load(file, roms, &self.region);
        }
        for step in &self.steps {
            if let Step::Set { offset, byte } = *step {
                Span::whole(1, offset).load(&[byte], roms, &self.region);
            }
        }
        // Some chips are larger than what the board reads of them, as Pengo's lookup PROM is.
        let is_large_lookup = self.region == board::COLOURS && self.size == 0x400;
        has_room || is_large_lookup || !self.steps.is_empty()
    }

    /// Whether every checksum that is known agrees.
    pub(crate) fn agrees(&self, hashes: &Hashes) -> bool {
        self.may_have_size(hashes.size) && self.checksums.agree(hashes)
    }

    pub(crate) fn may_have_size(&self, size: usize) -> bool {
        self.size == 0 || self.size == size
    }

    /// Whether the set is complete without it.
    pub(crate) fn is_optional(&self) -> bool {
        self.is_listed_as_optional || self.is_timing_prom()
    }

    /// The PROM in 3M, which an emulator does not need.
    pub(crate) fn is_timing_prom(&self) -> bool {
        self.region == board::SOUND && self.offset == board::TIMING_OFFSET
    }

    pub(crate) fn is_program(&self) -> bool {
        self.region == board::PROGRAM
    }

    /// One of the small chips that hold colours and sounds.
    pub(crate) fn is_prom(&self) -> bool {
        self.region == board::COLOURS || self.region == board::SOUND
    }

    /// What it holds, if that is art.
    pub(crate) fn art(&self) -> Option<Art> {
        match (&*self.region, self.offset) {
            (board::GRAPHICS, ..0x1000) => Some(Art::Tiles),
            (board::GRAPHICS, _) => Some(Art::Sprites),
            (board::COLOURS, 0) => Some(Art::Palette),
            (board::COLOURS, _) => Some(Art::Lookup),
            (board::SOUND, 0) => Some(Art::Waveforms),
            _ => None,
        }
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
    /// Its manifest says only that MAME has it among the kits for this board.
    pub(crate) is_board_guessed: bool,
    pub(crate) controls: Controls,
    pub(crate) turn: Turn,
    pub(crate) chips: Vec<Chip>,
    /// Chips that MAME asks for, and that hold no data that a board reads.
    pub(crate) logic_chips: Vec<Chip>,
    /// It is in pacboard's own table, and not in one of the user's manifests.
    pub(crate) is_built_in: bool,
}

/// Each turn as a manifest's `rotate` column gives it, in degrees clockwise.
pub(crate) const TURNS: [(&str, Turn); 3] =
    [("90", Turn::Clockwise), ("270", Turn::Anticlockwise), ("0", Turn::Level)];

pub(crate) fn turn_of(degrees: &str) -> Option<Turn> {
    TURNS.into_iter().find(|&(name, _)| name == degrees).map(|(_, turn)| turn)
}

impl Set {
    /// Whether its chips could be those of `pacman`, `mspacman` or `mspacmab`, for all that the
    /// board and the cabinet can tell.
    pub(crate) fn is_usual(&self) -> bool {
        self.board.is_usual()
            && self.turn == Turn::default()
            && self.controls.factory_inputs().controls == Controls::default()
            && self.chips.iter().all(|chip| chip.steps.is_empty())
    }

    /// On another game's board, a chip has one of Pac-Man's labels only if its name says so.
    pub(crate) fn settle_labels(&mut self) {
        if self.board.can_run() && !self.is_usual() {
            for chip in &mut self.chips {
                let label = chip.label().filter(|_| chip.steps.is_empty());
                chip.has_no_label =
                    !label.is_some_and(|label| sockets::mentions(&chip.name, label));
            }
        }
    }

    fn namesake<'a>(&self, built_in: &'a [Self]) -> Option<&'a Self> {
        built_in.iter().find(|known| known.is_called(&self.name) && known.board == self.board)
    }

    /// Takes the controls and the turn from the built-in set of this name and board, or else from
    /// one on the same unusual board.
    pub(crate) fn take_cabinet(&mut self, built_in: &[Self]) {
        let is_kin = |known: &&Self| known.board == self.board && !known.board.is_usual();
        if let Some(model) = self.namesake(built_in).or_else(|| built_in.iter().find(is_kin)) {
            self.controls = model.controls;
            self.turn = model.turn;
        }
    }

    /// Gives `chip` the steps that it has in the built-in set of this name and board.
    pub(crate) fn take_steps(&self, chip: &mut Chip, built_in: &[Self]) {
        let is_it = |known: &&Chip| {
            known.name.eq_ignore_ascii_case(&chip.name)
                && known.shares_socket(chip)
                && known.size == chip.size
        };
        if let Some(known) = self.namesake(built_in).and_then(|set| set.chips.iter().find(is_it)) {
            chip.steps.clone_from(&known.steps);
        }
    }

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
            chip.region.is_empty() && !chip.is_optional()
                || chip.is_program()
                    && chip.spans().any(|span| after_gap.contains(&span.target().start))
        };
        let is_filled = |&(region, size): &(&str, usize)| self.filled_length(region) >= size;
        !self.board.can_run()
            || board::LEAST_LENGTHS.iter().all(is_filled) && !self.chips.iter().any(is_stranded)
    }

    /// How many bytes of a region its chips fill without a gap.
    fn filled_length(&self, region: &str) -> usize {
        let chips = self.chips.iter().filter(|chip| chip.region == region);
        let mut targets = Vec::from_iter(chips.flat_map(Chip::spans).map(Span::target));
        targets.sort_by_key(|it| it.start);
        targets.iter().fold(0, |end, it| if it.start <= end { end.max(it.end) } else { end })
    }
}
