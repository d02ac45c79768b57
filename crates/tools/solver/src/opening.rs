//! From any moment to the first frame of play, by the coin slot and the start button.

use pacboard_machine::{Button, Buttons, Machine, Time};
use pacboard_session::Session;

use crate::{Error, Game};

/// How long a button is held, and then left alone.
const PRESS_FRAMES: u64 = 8;
const PAUSE_FRAMES: u64 = 22;
/// The first coin is tried after each of these waits, as a program may test itself for a while.
const WAITS: [u64; 6] = [60, 240, 420, 600, 900, 1500];
const MOST_COINS: usize = 2;
/// Longer than an opening tune, and than any intermission.
const TUNE_FRAMES: u64 = 300;
pub(crate) const PATIENCE_FRAMES: u64 = 1800;
/// A test of RAM can make it look like a game, but not for this long.
const STEADY_FRAMES: u64 = 30;

/// Where a search starts.
pub(crate) struct Start {
    /// It is at the start of a frame of play.
    pub(crate) session: Session,
    /// The same run, at the first frame in which the pattern may move the stick.
    pub(crate) before_play: Session,
}

impl Start {
    pub(crate) fn machine(&self) -> &Machine {
        self.session.machine()
    }
}

pub(crate) fn run_to(session: &mut Session, frame: u64) {
    session.run_until(Time::of_frame(frame), &mut ());
}

pub(crate) fn run_for(session: &mut Session, frames: u64) {
    run_to(session, session.machine().frame() + frames);
}

/// Runs until `is_reached`, and returns whether that happened within `frames`.
pub(crate) fn wait_for(
    session: &mut Session,
    frames: u64,
    is_reached: impl Fn(&Machine) -> bool,
) -> bool {
    for _ in 0..frames {
        if is_reached(session.machine()) {
            return true;
        }
        run_for(session, 1);
    }
    false
}

pub(crate) fn reach_play(session: &Session, game: &Game) -> Result<Start, Error> {
    let mut session = session.fork();
    session.forget_future();
    if !session.is_at_frame_start() {
        run_for(&mut session, 1);
    }
    if game.is_in_game(session.machine()) && is_steady(&session, game) {
        if !game.is_playing(session.machine()) {
            session.hold(Buttons::NONE);
        }
        let before_play = session.fork();
        wait_for(&mut session, PATIENCE_FRAMES, |machine| {
            game.is_playing(machine) || !game.is_in_game(machine)
        });
        if game.is_playing(session.machine()) {
            return Ok(Start { session, before_play });
        }
    }
    session.hold(Buttons::NONE);
    let mut attempts =
        WAITS.iter().flat_map(|&wait| (0..=MOST_COINS).map(move |coins| (wait, coins)));
    attempts
        .find_map(|(wait, coins)| begin_game(session.fork(), game, wait, coins))
        .ok_or(Error::NoGame)
}

/// Whether what looks like a game goes on looking so.
pub(crate) fn is_steady(session: &Session, game: &Game) -> bool {
    let mut later = session.fork();
    (0..STEADY_FRAMES).all(|_| {
        run_for(&mut later, 1);
        game.is_in_game(later.machine())
    })
}

fn begin_game(mut session: Session, game: &Game, wait: u64, coins: usize) -> Option<Start> {
    run_for(&mut session, wait);
    for button in std::iter::repeat_n(Button::Coin1, coins).chain([Button::Start1]) {
        session.hold(Buttons::NONE.with(button));
        run_for(&mut session, PRESS_FRAMES);
        session.hold(Buttons::NONE);
        run_for(&mut session, PAUSE_FRAMES);
    }
    let before_play = session.fork();
    let has_begun = wait_for(&mut session, TUNE_FRAMES, |machine| game.is_in_game(machine))
        && wait_for(&mut session, PATIENCE_FRAMES, |machine| game.is_playing(machine));
    (has_begun && is_steady(&session, game)).then_some(Start { session, before_play })
}
