//! What the targets share.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{env, fs, process};

use pacboard_builtin::Program::{Maze, Testcard};
use pacboard_files::Files;
use pacboard_machine::{Model, Roms, Time};
use pacboard_roms::{Catalog, Source};
use pacboard_session::{Program, Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;

pub const MODELS: [Model; 2] = [Model::Board, Model::Mame];
pub const RECORDING: &str = include_str!("../../fixtures/tidepool.inputs");
pub const MANIFEST: &str = include_str!("../../../roms.example/manifest.tsv");

/// The known sets, and the test card.
pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    catalog.add_manifest(&Files::DISK, &in_project("roms.example/manifest.tsv")).unwrap();
    catalog
});

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// An empty folder, which is removed after the input that it was made for.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Self {
        let folder = env::temp_dir().join(format!("pacboard-fuzz-{}", process::id()));
        fs::create_dir(&folder).unwrap();
        Self(folder)
    }

    pub fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

/// What comes before the first zero byte, and what comes after it.
pub fn halves(input: &[u8]) -> (&[u8], &[u8]) {
    let zero = input.iter().position(|&byte| byte == 0);
    zero.map_or((input, &[]), |at| (&input[..at], &input[at + 1..]))
}

/// Nothing that a file says may reach a terminal as a control character.
#[track_caller]
pub fn assert_printable(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?} is not printable");
}

/// The value, unless there is a refusal, which must be fit to show.
#[track_caller]
pub fn accepted<T>(outcome: Result<T, impl Display>) -> Option<T> {
    outcome.map_err(|error| assert_printable(&error.to_string())).ok()
}

/// Does to `path` what `verify` and `run` do.
pub fn verify_and_load(path: &Path, catalog: &Catalog) {
    for source in accepted(Source::list(&Files::DISK, &[path])).unwrap_or_default() {
        for report in accepted(pacboard_roms::verify(&source, catalog, None)).unwrap_or_default() {
            let chips = report.chips.into_iter().flat_map(|chip| {
                [Some(chip.name), chip.source, chip.treatment, chip.diagnosis.map(|it| it.text)]
            });
            let texts = chips.chain([report.set, Some(report.title)]).flatten();
            texts.chain(report.notes).for_each(|text| assert_printable(&text));
        }
    }
    let stand_ins = pacboard_builtin::artwork();
    let loaded = accepted(pacboard_roms::load(&Files::DISK, path, catalog, None, &stand_ins, None));
    loaded.iter().flat_map(|loaded| &loaded.notes).for_each(|note| assert_printable(note));
}

/// The test card's chips, under the names of MAME's set.
pub fn chips() -> Vec<(&'static str, Vec<u8>)> {
    static ROMS: LazyLock<Roms> = LazyLock::new(|| Testcard.roms());
    pacboard_roms::export_set(&ROMS).1
}

pub fn session(program: Program, model: Model, symbols: Symbols) -> Session {
    let settings = Settings { model, ..Settings::default() };
    Session::new(Setup { program, settings }, Arc::new(symbols)).unwrap()
}

/// The built-in game, `frame` frames into the recorded play.
pub fn game(model: Model, frame: u64) -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.debug_output(), &|name| Maze.source(name));
    symbols.add_text(Maze.symbols(), &|_| None);
    let mut session = session(Program::Board(Box::new(Maze.roms())), model, symbols);
    session.play(Replay::parse("recording", RECORDING).unwrap().journal());
    session.run_until(Time::of_frame(frame), &mut ());
    session
}

/// A CP/M program that prints a letter again and again.
pub fn cpm() -> Session {
    // ld e,'A'; ld c,2; call 5; jr $-7
    let code = vec![0x1E, b'A', 0x0E, 0x02, 0xCD, 0x05, 0x00, 0x18, 0xF7];
    session(Program::Cpm(code), Model::Mame, Symbols::default())
}
