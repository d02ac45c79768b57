//! The path ahead: where everyone will go if the stick stays as it is.

use std::collections::VecDeque;

use pacboard_ghosts::{Scene, SceneReader};
use pacboard_machine::Time;

use crate::Session;

/// Three seconds.
const FRAMES_AHEAD: u64 = 182;

/// A copy of a session that is kept running ahead of it.
#[derive(Default)]
pub struct Lookahead {
    scout: Option<Session>,
    /// For each frame to come: its number, the RAM at its start, and the scene.
    frames: VecDeque<(u64, Box<[u8; 0x1000]>, Option<Scene>)>,
}

impl Lookahead {
    /// The scenes of the frames that will follow `session`'s, until play next stops.
    pub fn scenes(&mut self, session: &Session, reader: &SceneReader) -> Vec<Scene> {
        let (machine, frame) = (session.machine(), session.machine().frame());
        while self.frames.pop_front_if(|foreseen| foreseen.0 < frame).is_some() {}
        // While all goes as foreseen, the scout needs to run only one more frame.
        let came_true = self
            .frames
            .front()
            .is_some_and(|foreseen| foreseen.0 == frame && *foreseen.1 == *machine.ram());
        let scout = match self
            .scout
            .take()
            .filter(|scout| came_true && scout.machine().inputs() == machine.inputs())
        {
            Some(scout) => scout,
            None => {
                self.frames = [(frame, Box::new(*machine.ram()), None)].into();
                let mut scout = session.fork();
                scout.forget_future();
                scout
            }
        };
        let scout = self.scout.insert(scout);
        for next in scout.machine().frame() + 1..=frame + FRAMES_AHEAD {
            scout.playhead.run_alone(Time::of_frame(next));
            self.frames.push_back((
                next,
                Box::new(*scout.machine().ram()),
                reader.read(scout.machine()),
            ));
        }
        self.frames.iter().skip(1).map_while(|foreseen| foreseen.2.clone()).collect()
    }
}
