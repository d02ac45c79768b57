//! Sessions to test, and ways of running them.

use std::sync::Arc;

use pacboard_builtin::Program::Maze;
use pacboard_machine::{Model, Roms, Time};
use pacboard_session::{Edit, Host, Notice, Program, Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;

pub const MODELS: [Model; 2] = [Model::Board, Model::Mame];
/// The recorded game is over by this frame.
pub const RECORDED_FRAMES: u64 = 7812;

/// Settings with these practice options, which are separated by spaces.
pub fn settings(model: Model, practice: &str) -> Settings {
    let mut settings = Settings { model, ..Settings::default() };
    practice.split_whitespace().for_each(|option| settings.practice.set(option).unwrap());
    settings
}

/// A program with the built-in artwork.
pub fn roms(code: &[u8]) -> Roms {
    pacboard_builtin::artwork().with_program(code)
}

pub fn setup(roms: Roms, settings: Settings) -> Setup {
    Setup { program: Program::Board(Box::new(roms)), settings }
}

pub fn session(roms: Roms, settings: Settings) -> Session {
    Session::new(setup(roms, settings), Arc::default()).unwrap()
}

/// The same program and settings, at power-on with no inputs.
pub fn afresh(session: &Session) -> Session {
    Session::new(session.setup().clone(), session.symbols().clone()).unwrap()
}

/// The built-in game, with a recorded game ahead of it.
pub fn maze(settings: Settings) -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.symbols(), &|_| None);
    let mut session = Session::new(setup(Maze.roms(), settings), Arc::new(symbols)).unwrap();
    play(&mut session, include_str!("../../../../../tests/fixtures/tidepool.inputs"));
    session
}

pub fn play(session: &mut Session, inputs: &str) {
    session.play(Replay::parse("test.inputs", inputs).unwrap().journal());
}

pub fn run_to(session: &mut Session, frame: u64) {
    session.run_until(Time::of_frame(frame), &mut ());
}

/// Runs to `frame`, and shows `listener` each notice.
pub fn listen(session: &mut Session, frame: u64, listener: impl FnMut(&Notice, &Session)) {
    struct Listener<F>(F);
    impl<F: FnMut(&Notice, &Session)> Host for Listener<F> {
        fn notice(&mut self, notice: &Notice, session: &Session) {
            self.0(notice, session);
        }
    }
    session.run_until(Time::of_frame(frame), &mut Listener(listener));
}

pub fn at(session: &Session, name: &str) -> u16 {
    session.symbols().value(name).unwrap_or_else(|| panic!("there is no symbol `{name}`"))
}

pub fn byte(session: &Session, name: &str, index: usize) -> u8 {
    session.machine().peek(at(session, name) + index as u16)
}

pub fn poke(session: &mut Session, address: u16, bytes: &[u8]) {
    (address..).zip(bytes).for_each(|(address, &byte)| session.edit(Edit::Poke(address, byte)));
}
