//! Programs to debug, and a debugger that takes whole scripts.

use std::sync::Arc;

use pacboard_builtin::Program::Maze;
use pacboard_debugger::{Debugger, Error, Line};
use pacboard_machine::{Machine, Model, Roms, Time};
use pacboard_session::{Host, Notice, Program, Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;

pub const MODELS: [Model; 2] = [Model::Board, Model::Mame];

/// Wakes once a frame, counts, and kicks the watchdog. The last column is T-states.
pub const CLOCKWORK: &str = "
    0000 31C04F  start:    ld sp,$4FC0
    0003 ED56              im 1
    0005 3E01              ld a,1
    0007 320050            ld ($5000),a
    000A FB                ei
    000B 76      sleep:    halt           4
    000C CD2000  woken:    call outer     17
    000F 32C050  kick:     ld ($50C0),a   13
    0012 18F7              jr sleep       12
    0020 3E76    outer:    ld a,$76       7
    0022 CD3000  nested:   call inner     17
    0025 32016C  mirrored: ld ($6C01),a   13
    0028 C9                ret            10
    0030 21004C  inner:    ld hl,$4C00    10
    0033 34      count:    inc (hl)       11
    0034 C9      counted:  ret            10
    0038 F5      handler:  push af        11
    0039 AF                xor a          4
    003A 320050            ld ($5000),a   13
    003D 3C                inc a          4
    003E 320050            ld ($5000),a   13
    0041 F1                pop af         10
    0042 FB                ei             4
    0043 C9                ret            10";

pub fn session(program: Program, model: Model, symbols: Symbols) -> Session {
    let settings = Settings { model, ..Settings::default() };
    Session::new(Setup { program, settings }, Arc::new(symbols)).unwrap()
}

/// A program from lines of an address, its bytes and perhaps a label.
pub fn listed(listing: &str, model: Model) -> Session {
    let (mut roms, mut symbols) = (Roms::blank(), Symbols::default());
    for line in listing.trim().lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let address = usize::from_str_radix(words[0], 16).unwrap();
        for index in 0..words[1].len() / 2 {
            roms.program[address + index] =
                u8::from_str_radix(&words[1][2 * index..][..2], 16).unwrap();
        }
        if let Some(label) = words[2].strip_suffix(':') {
            symbols.add_text(&format!("{label} equ {address}"), &|_| None);
        }
    }
    session(Program::Board(Box::new(roms)), model, symbols)
}

/// Random code with interrupts on. Sooner or later it halts, or starves the watchdog.
pub fn chaos(seed: u64, model: Model) -> Session {
    let Program::Board(mut roms) = listed(CLOCKWORK, model).setup().program.clone() else {
        unreachable!()
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    rng.fill(&mut roms.program[0x44..]);
    roms.program[0x0B..0x0E].copy_from_slice(&[0xC3, 0x44, 0x00]);
    // The handler runs on into the noise.
    roms.program[0x43] = 0x00;
    session(Program::Board(roms), model, Symbols::default())
}

pub fn maze_symbols() -> Symbols {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.debug_output(), &|name| Maze.source(name));
    symbols.add_text(Maze.symbols(), &|_| None);
    symbols
}

/// The built-in game, with a recorded game ahead of it.
pub fn maze(model: Model) -> Session {
    let mut session = session(Program::Board(Box::new(Maze.roms())), model, maze_symbols());
    play_recording(&mut session);
    session
}

pub fn play_recording(session: &mut Session) {
    let text = include_str!("../../../../../tests/fixtures/tidepool.inputs");
    session.play(Replay::parse("tidepool.inputs", text).unwrap().journal());
}

/// What the debugger's host has heard of.
#[derive(Default)]
pub struct Heard {
    pub frames: u64,
    pub resets: u64,
    pub console: Vec<u8>,
}

impl Host for Heard {
    fn notice(&mut self, notice: &Notice, _: &Session) {
        match notice {
            Notice::Frame => self.frames += 1,
            Notice::Watchdog(_) => self.resets += 1,
            Notice::Console(byte) => self.console.push(*byte),
            _ => {}
        }
    }
}

pub struct Rig {
    pub debugger: Debugger,
    pub heard: Heard,
}

impl Rig {
    /// No run goes past frame `limit`.
    pub fn new(session: Session, limit: u64) -> Self {
        Self { debugger: Debugger::new(session, Some(limit)), heard: Heard::default() }
    }

    pub fn clockwork() -> Self {
        Self::new(listed(CLOCKWORK, Model::Mame), 100)
    }

    /// Carries out commands that are separated by `; `, and returns all that they said.
    pub fn attempt(&mut self, script: &str) -> Result<String, Error> {
        for command in script.split("; ") {
            self.debugger.execute(command, &mut self.heard)?;
            self.debugger.run(Time(u64::MAX), &mut self.heard)?;
        }
        let lines = self.debugger.take_output().into_iter();
        Ok(Vec::from_iter(lines.map(|(Line::Result(text) | Line::Note(text))| text)).join("\n"))
    }

    #[track_caller]
    pub fn run(&mut self, script: &str) -> String {
        match self.attempt(script) {
            Ok(said) => said,
            Err(error) => panic!("`{script}`: {error}\n{:?}", self.debugger.take_output()),
        }
    }

    #[track_caller]
    pub fn says(&mut self, script: &str, expected: &str) {
        let said = self.run(script);
        assert!(said.contains(expected), "`{script}` did not say `{expected}`, but:\n{said}");
    }

    #[track_caller]
    pub fn refuses(&mut self, script: &str, expected: &str) {
        match self.attempt(script) {
            Err(error)
                if !matches!(error, Error::Assertion(_))
                    && error.to_string().contains(expected) => {}
            other => panic!("`{script}` was not refused with `{expected}`: {other:?}"),
        }
    }

    pub fn machine(&self) -> &Machine {
        self.debugger.session().machine()
    }

    pub fn now(&self) -> u64 {
        self.machine().now().0
    }
}
