//! `--show-fps` without a window.

use std::time::Instant;

use pacboard_machine::{CPU_HZ, FRAME_TSTATES};
use pacboard_session::Session;
use pacboard_view::{Overlays, View};

use crate::terminal;

pub struct SpeedMeter {
    /// It measures the speed of each actor in the maze.
    view: View,
    started: Instant,
    frames: u64,
}

impl SpeedMeter {
    pub fn new(overlays: Overlays, session: &Session) -> Self {
        Self { view: View::new(overlays, session), started: Instant::now(), frames: 0 }
    }

    pub fn add_frame(&mut self, session: &Session) {
        self.view.follow(session);
        self.frames += 1;
    }

    pub fn report(&self) {
        let fps = self.frames as f64 / self.started.elapsed().as_secs_f64();
        let percent = 100.0 * fps * FRAME_TSTATES as f64 / CPU_HZ as f64;
        terminal::note(&format!("{fps:.1} fps, speed {percent:.1}%"));
        if let Some(summary) = self.view.speed_summary() {
            terminal::note(&summary);
        }
    }
}
