//! The programs and artwork as each release had them.
//!
//! A state or replay names its ROMs by their hash, so it needs the very bytes that it was made
//! with. Each folder in `editions/` is a copy that never changes. After changing a program or the
//! artwork, add a folder and a line to [`Edition::released`]; a test fails until you do.

use pacboard_machine::{Roms, VideoRoms};

use crate::Program;

/// One version of all the built-in programs and their artwork.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edition {
    artwork: Roms,
    maze: Build,
    testcard: Build,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Build {
    code: Vec<u8>,
    symbols: &'static str,
}

macro_rules! edition {
    ($folder:literal) => {{
        let mut artwork = crate::artwork();
        artwork.video = VideoRoms {
            tiles: *include_bytes!(concat!($folder, "/tiles")),
            sprites: *include_bytes!(concat!($folder, "/sprites")),
            palette: *include_bytes!(concat!($folder, "/palette")),
            lookup: *include_bytes!(concat!($folder, "/lookup")),
        };
        artwork.waveforms = *include_bytes!(concat!($folder, "/waveforms"));
        let maze = Build {
            code: include_bytes!(concat!($folder, "/maze.bin")).into(),
            symbols: include_str!(concat!($folder, "/maze.sym")),
        };
        let testcard = Build {
            code: include_bytes!(concat!($folder, "/testcard.bin")).into(),
            symbols: include_str!(concat!($folder, "/testcard.sym")),
        };
        Edition { artwork, maze, testcard }
    }};
}

impl Edition {
    /// What today's source and artwork build.
    pub fn current() -> Self {
        let build =
            |program: Program| Build { code: program.code().into(), symbols: program.symbols() };
        Self {
            artwork: crate::artwork(),
            maze: build(Program::Maze),
            testcard: build(Program::Testcard),
        }
    }

    /// Every edition that has been released, oldest first.
    pub fn released() -> Vec<Self> {
        vec![edition!("../editions/1")]
    }

    /// A board with this edition's artwork, and erased program chips.
    pub fn artwork(&self) -> &Roms {
        &self.artwork
    }

    /// A board with this edition of a program and of the artwork.
    pub fn roms(&self, program: Program) -> Roms {
        self.artwork.clone().with_program(&self.build(program).code)
    }

    /// A program's symbol table, as pasmo writes it.
    pub fn symbols(&self, program: Program) -> &'static str {
        self.build(program).symbols
    }

    /// This edition with one byte of Tidepool changed, to stand for a later one in a test.
    pub fn with_changed_byte(mut self, address: usize) -> Self {
        self.maze.code[address] ^= 1;
        self
    }

    fn build(&self, program: Program) -> &Build {
        match program {
            Program::Maze => &self.maze,
            Program::Testcard => &self.testcard,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn todays_programs_and_artwork_are_kept_as_an_edition() {
        let (current, latest) = (Edition::current(), Edition::released().pop().unwrap());
        for &program in Program::ALL {
            assert!(
                current.roms(program) == latest.roms(program),
                "builtin:{} has changed, which would strand its states and replays. Keep it as a \
                new edition, as crates/tools/builtin/src/edition.rs says",
                program.name()
            );
        }
    }
}
