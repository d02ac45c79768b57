//! What is run, and how: all that decides a run besides its journal.

use std::fmt;
use std::path::Path;

use pacboard_ghosts::Practice;
use pacboard_machine::{Controls, Inputs, Machine, Model, Roms, Timing, map};
use sha2::{Digest, Sha256};

use crate::{Error, Refusal, cpm};

/// Something to run.
#[derive(Clone, Debug)]
pub enum Program {
    /// Chips on a board.
    Board(Box<Roms>),
    /// A CP/M `.com` file on a bare CPU.
    Cpm(Vec<u8>),
}

impl Program {
    /// The `.com` file that is called `name` and holds `code`.
    pub fn cpm(name: &Path, code: Vec<u8>) -> Result<Self, Error> {
        let cause = if code.is_empty() {
            Refusal::Empty
        } else if code.len() > cpm::PROGRAM_LIMIT {
            Refusal::TooLarge(cpm::PROGRAM_LIMIT)
        } else {
            return Ok(Self::Cpm(code));
        };
        Err(Error::Refused { path: pacboard_files::shown(name), cause })
    }

    /// The program's bytes, and the address of the first.
    pub fn code(&self) -> (&[u8], u16) {
        match self {
            Self::Board(roms) => (&roms.program, map::ROM.start),
            Self::Cpm(code) => (code, cpm::PROGRAM_START),
        }
    }

    /// A hash that builds share if they differ only in their art.
    pub fn code_sha256(&self) -> [u8; 32] {
        let Self::Board(roms) = self else { return self.sha256() };
        let board = Sha256::new_with_prefix(roms.variant().name());
        roms.program_chips().fold(board, Digest::chain_update).finalize().into()
    }

    /// The SHA-256 of every byte that can affect a run, chip after chip.
    pub fn sha256(&self) -> [u8; 32] {
        let parts: Vec<&[u8]> = match self {
            Self::Cpm(code) => vec![code],
            Self::Board(roms) => roms.chips(),
        };
        parts.into_iter().fold(Sha256::new(), Digest::chain_update).finalize().into()
    }
}

/// How a board is set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Whose behaviour to follow.
    pub model: Model,
    /// The switches.
    pub inputs: Inputs,
    /// The practice options.
    pub practice: Practice,
    /// RAM powers up as the noise of this seed, and not as zeros.
    pub ram_seed: Option<u64>,
    /// The edition of the board's timing. A replay gives it by its format, and not as a word.
    pub timing: Timing,
}

/// As words, which states and replays store.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Inputs {
            dsw1, dsw2, rack_test, cocktail, coins_swapped, service_mode, controls, ..
        } = self.inputs;
        write!(
            f,
            "model={} dsw1={dsw1:02X}",
            if self.model == Model::Mame { "mame" } else { "board" }
        )?;
        if dsw2 != 0 {
            write!(f, " dsw2={dsw2:02X}")?;
        }
        if controls != Controls::default() {
            write!(f, " controls={}", controls.name())?;
        }
        let flags = [
            (rack_test, "rack-test"),
            (cocktail, "cocktail"),
            (coins_swapped, "coins-swapped"),
            (service_mode, "service-mode"),
        ];
        let flags = flags.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_owned());
        let ram = self.ram_seed.map(|seed| format!("ram=random:{seed}"));
        flags.chain(ram).chain(self.practice.names()).try_for_each(|word| write!(f, " {word}"))
    }
}

impl Settings {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut settings = Self::default();
        for word in text.split_whitespace() {
            match word.split_once('=').unwrap_or((word, "")) {
                ("model", "board") => settings.model = Model::Board,
                ("model", "mame") => settings.model = Model::Mame,
                ("dsw1", byte) => settings.inputs.dsw1 = pacboard_files::parse_hex(byte)?,
                ("dsw2", byte) => settings.inputs.dsw2 = pacboard_files::parse_hex(byte)?,
                ("controls", name) => settings.inputs.controls = Controls::named(name)?,
                ("service-mode", "") => settings.inputs.service_mode = true,
                ("rack-test", "") => settings.inputs.rack_test = true,
                ("cocktail", "") => settings.inputs.cocktail = true,
                ("coins-swapped", "") => settings.inputs.coins_swapped = true,
                ("ram", fill) => {
                    settings.ram_seed = Some(fill.strip_prefix("random:")?.parse().ok()?)
                }
                _ => settings.practice.set(word)?,
            }
        }
        Some(settings)
    }
}

/// A program and its settings.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Setup {
    pub program: Program,
    pub settings: Settings,
}

impl Setup {
    pub(crate) fn power_on(&self) -> Machine {
        let roms = match &self.program {
            Program::Board(roms) => roms,
            Program::Cpm(code) => return cpm::power_on(code),
        };
        let Settings { model, timing, inputs, ram_seed, .. } = self.settings;
        let mut machine = Machine::with_timing(roms, model, timing, inputs);
        if let Some(seed) = ram_seed {
            // A hash, because replays depend on this noise never changing.
            let noise = (0_u8..128).flat_map(|block| {
                Sha256::new().chain_update(seed.to_le_bytes()).chain_update([block]).finalize()
            });
            for (address, byte) in machine.map().ram.clone().zip(noise) {
                machine.poke(address, byte);
            }
        }
        machine
    }
}
