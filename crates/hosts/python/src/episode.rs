//! One game of a maze program, for the Gymnasium environment. It keeps no history and watches
//! nothing, but has a journal like any other run.

use std::sync::Arc;

use fastrand::Rng;
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pacboard_ghosts::Direction;
use pacboard_machine::{Buttons, Time};
use pacboard_session::Session;
use pacboard_solver::Game;
use pyo3::prelude::*;

use crate::board::Core;
use crate::options::choice;
use crate::refused;
use crate::screen::Screen;

/// In the order that the Arcade Learning Environment has for such games.
const ACTIONS: [Option<Direction>; 5] = [
    None,
    Some(Direction::Up),
    Some(Direction::Right),
    Some(Direction::Left),
    Some(Direction::Down),
];
/// The score has six digits.
const SCORE_WRAP: i64 = 1_000_000;

#[derive(Clone, Copy)]
enum View {
    Rgb,
    Grey,
    Ram,
}

struct Rules {
    game: Game,
    lives: Option<u16>,
    start: Session,
    view: View,
    frame_skip: u16,
    stickiness: f64,
}

#[pyclass(module = "pacboard._core")]
pub(crate) struct Episode {
    rules: Arc<Rules>,
    session: Session,
    rng: Rng,
    rgb: Screen<3>,
    grey: Screen<1>,
}

/// An action's way, if `action` is one.
pub(crate) fn way_of(action: i64) -> PyResult<Option<Direction>> {
    let way = usize::try_from(action).ok().and_then(|index| ACTIONS.get(index));
    way.copied().ok_or_else(|| refused(format!("{action} is not an action. They run from 0 to 4")))
}

impl Episode {
    fn at_start(rules: Arc<Rules>) -> Self {
        let (rgb, grey) = Default::default();
        Self { session: rules.start.fork(), rules, rng: Rng::with_seed(0), rgb, grey }
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.rules.game.is_in_game(self.session.machine())
    }

    fn score(&self) -> i64 {
        self.rules.game.score(self.session.machine()).into()
    }

    /// Plays one step, and returns the score's rise.
    pub(crate) fn play(&mut self, way: Option<Direction>) -> i64 {
        let before = self.score();
        for _ in 0..self.rules.frame_skip {
            if self.is_over() {
                break;
            }
            let machine = self.session.machine();
            let end = Time::of_frame(machine.frame() + 1);
            if self.rng.f64() >= self.rules.stickiness {
                let stick = way.map_or(Buttons::NONE, |way| self.rules.game.stick(machine, way));
                self.session.hold(stick);
            }
            self.session.run_until(end, &mut ());
        }
        match self.score() - before {
            // A program may clear the score as the game ends.
            ..0 if self.is_over() => 0,
            rise if rise < -SCORE_WRAP / 2 => rise + SCORE_WRAP,
            rise => rise,
        }
    }

    pub(crate) fn observation(&mut self) -> &[u8] {
        let machine = self.session.machine();
        match self.rules.view {
            View::Rgb => self.rgb.bytes_of(machine.picture()),
            View::Grey => self.grey.bytes_of(machine.picture()),
            View::Ram => machine.ram(),
        }
    }
}

#[pymethods]
impl Episode {
    /// Starts a game from where `core` is, as `solve` does.
    #[new]
    fn new(
        py: Python,
        core: &Core,
        obs_type: String,
        frame_skip: u16,
        stickiness: f64,
    ) -> PyResult<Self> {
        let views = [("rgb", View::Rgb), ("grayscale", View::Grey), ("ram", View::Ram)];
        let view = choice("obs_type", Some(obs_type), views)?.unwrap_or(View::Rgb);
        let session = core.fork_unwatched(py);
        let game = Game::new(&session).map_err(refused)?;
        let start = py.detach(|| game.reach_play(&session)).map_err(refused)?;
        let lives = session.symbols().value("lives");
        Ok(Self::at_start(Arc::new(Rules { game, lives, start, view, frame_skip, stickiness })))
    }

    /// Another with the same rules, at the start.
    fn sibling(&self) -> Self {
        Self::at_start(self.rules.clone())
    }

    fn reset(&mut self, seed: u64) {
        (self.session, self.rng) = (self.rules.start.fork(), Rng::with_seed(seed));
    }

    /// Goes on from what `board` and `seed` gave.
    fn resume(&mut self, py: Python, core: &Core, seed: u64) {
        (self.session, self.rng) = (core.fork_unwatched(py), Rng::with_seed(seed));
    }

    fn seed(&self) -> u64 {
        self.rng.get_seed()
    }

    /// A board like `core`, at this moment of the game.
    fn board(&self, py: Python, core: &Core) -> Core {
        core.sibling(py, self.session.fork())
    }

    /// Returns the reward, and whether the game is over.
    fn step(&mut self, py: Python, action: i64) -> PyResult<(i64, bool)> {
        let way = way_of(action)?;
        Ok((py.detach(|| self.play(way)), self.is_over()))
    }

    fn shape(&self) -> Vec<usize> {
        let machine = self.session.machine();
        let (width, height) = machine.picture().size();
        match self.rules.view {
            View::Rgb => vec![height, width, 3],
            View::Grey => vec![height, width],
            View::Ram => vec![machine.ram().len()],
        }
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        PyArray1::from_slice(py, self.observation()).reshape(self.shape())
    }

    fn render<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let picture = self.session.machine().picture();
        let (width, height) = picture.size();
        PyArray1::from_slice(py, self.rgb.bytes_of(picture)).reshape(vec![height, width, 3])
    }

    /// The score, the lives, the level and the frame.
    pub(crate) fn facts(&self) -> [i64; 4] {
        let machine = self.session.machine();
        let lives = self.rules.lives.map_or(0, |address| machine.peek(address));
        [self.score(), lives.into(), self.rules.game.level(machine).into(), machine.frame() as i64]
    }
}
