//! pacboard's own programs and artwork: original works for the real board.
//!
//! The Z80 source is in `z80/`, and what pasmo makes of it is kept in `assembled/`, so that
//! building needs no assembler. The text files in `art/` become chip images at build time.

mod edition;
mod font;

use pacboard_machine::{Roms, VideoRoms};

pub use edition::Edition;
pub use font::arcade_font;

/// The inputs file of a pattern that clears level 1 of Tidepool, which `pacboard solve` found.
pub const TIDEPOOL_PATTERN: &str = include_str!("../patterns/maze.inputs");

/// A built-in program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// Tidepool, a maze game whose pursuers follow the 1980 rules.
    Maze,
    /// Colours, sprites, inputs, switches and tones.
    Testcard,
}

macro_rules! art {
    ($chip:literal) => {
        *include_bytes!(concat!(env!("OUT_DIR"), "/", $chip))
    };
}

impl Program {
    /// Every built-in program.
    pub const ALL: &[Self] = &[Self::Maze, Self::Testcard];

    /// What follows `builtin:` on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Maze => "maze",
            Self::Testcard => "testcard",
        }
    }

    /// A board with this program and the built-in artwork.
    pub fn roms(self) -> Roms {
        Edition::current().roms(self)
    }

    fn code(self) -> &'static [u8] {
        match self {
            Self::Maze => include_bytes!("../assembled/maze.bin"),
            Self::Testcard => include_bytes!("../assembled/testcard.bin"),
        }
    }

    /// The program's symbol table, as pasmo writes it.
    pub fn symbols(self) -> &'static str {
        match self {
            Self::Maze => include_str!("../assembled/maze.sym"),
            Self::Testcard => include_str!("../assembled/testcard.sym"),
        }
    }

    /// The address of each of the program's instructions, as `pasmo -d` writes them.
    pub fn debug_output(self) -> &'static str {
        match self {
            Self::Maze => include_str!("../assembled/maze.debug.txt"),
            Self::Testcard => include_str!("../assembled/testcard.debug.txt"),
        }
    }

    /// The name and text of one of the program's source files. `""` is the main one.
    pub fn source(self, name: &str) -> Option<(String, String)> {
        const SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sources.rs"));
        let name = if name.is_empty() { format!("{}.asm", self.name()) } else { name.into() };
        SOURCES.iter().find(|(own, _)| *own == name).map(|&(_, text)| (name, text.into()))
    }
}

/// A palette and a lookup of our own, for programs that use the arcade's colour numbers.
pub fn arcade_colours() -> ([u8; 32], [u8; 256]) {
    (art!("arcade-palette"), art!("arcade-lookup"))
}

/// A board with the built-in tiles, sprites, colours and waveforms, and erased program chips.
pub fn artwork() -> Roms {
    let mut roms = Roms::blank();
    roms.program.fill(0xFF);
    roms.video = VideoRoms {
        tiles: art!("tiles"),
        sprites: art!("sprites"),
        palette: art!("palette"),
        lookup: art!("lookup"),
    };
    roms.waveforms = art!("waveforms");
    roms
}
