//! The path ahead: where everyone will go if the stick stays as it is.

use std::collections::VecDeque;

use pacboard_ghosts::{Scene, SceneReader};
use pacboard_machine::{Machine, Time};

use crate::Session;

/// Three seconds.
const FRAMES_AHEAD: u64 = 182;

/// A copy of a session that is kept running ahead of it.
#[derive(Default)]
pub struct Lookahead {
    scout: Option<Session>,
    frames: VecDeque<Foreseen>,
}

/// The start of a frame that is still to come.
struct Foreseen {
    frame: u64,
    ram: Vec<u8>,
    scene: Option<Scene>,
}

impl Foreseen {
    fn of(machine: &Machine, scene: Option<Scene>) -> Self {
        Self { frame: machine.frame(), ram: machine.ram().into(), scene }
    }

    fn came_true(&self, machine: &Machine) -> bool {
        self.frame == machine.frame() && self.ram == machine.ram()
    }
}

impl Lookahead {
    /// The scenes of the frames that will follow `session`'s, until play next stops.
    pub fn scenes(&mut self, session: &Session, reader: &SceneReader) -> Vec<Scene> {
        let machine = session.machine();
        while self.frames.pop_front_if(|foreseen| foreseen.frame < machine.frame()).is_some() {}

        // While all goes as foreseen, the scout needs to run only one more frame.
        let came_true = self.frames.front().is_some_and(|foreseen| foreseen.came_true(machine));
        self.scout.take_if(|scout| !came_true || scout.machine().inputs() != machine.inputs());
        let scout = self.scout.get_or_insert_with(|| {
            self.frames = [Foreseen::of(machine, None)].into();
            let mut scout = session.fork();
            scout.forget_future();
            scout
        });
        for next in scout.machine().frame() + 1..=machine.frame() + FRAMES_AHEAD {
            scout.playhead.run_alone(Time::of_frame(next));
            self.frames.push_back(Foreseen::of(scout.machine(), reader.read(scout.machine())));
        }
        self.frames.iter().skip(1).map_while(|foreseen| foreseen.scene.clone()).collect()
    }
}
