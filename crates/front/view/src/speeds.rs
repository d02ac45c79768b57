//! Each actor's speed, measured from its positions.

use std::collections::VecDeque;

use pacboard_ghosts::{Mood, Scene};

use crate::FRAMES_PER_SECOND;
use crate::stage::TILE;

const NAMES: [&str; 5] = ["Blinky", "Pinky", "Inky", "Clyde", "player"];
/// The frames over which a speed is measured: a whole number of turns of the speed masks.
const WINDOW: usize = 64;
/// The longest that a moving actor stands still, which is to eat an energizer.
const LONGEST_STALL: u64 = 5;

#[derive(Default)]
pub(crate) struct Speeds {
    last: Option<Scene>,
    /// Each actor's pixels in each of the latest frames.
    recent: VecDeque<[u8; NAMES.len()]>,
    totals: [Total; NAMES.len()],
}

/// How far one actor has gone, and in how long, without the times when it was not moving.
#[derive(Clone, Copy, Default)]
struct Total {
    pixels: u64,
    frames: u64,
    frames_since_move: u64,
}

impl Total {
    fn add_frame(&mut self, pixels: u8) {
        self.frames_since_move += 1;
        if pixels > 0 {
            let had_stopped = self.frames_since_move > LONGEST_STALL;
            self.pixels += u64::from(pixels);
            self.frames += if had_stopped { 1 } else { self.frames_since_move };
            self.frames_since_move = 0;
        }
    }
}

fn tiles_per_second(pixels: u64, frames: u64) -> f64 {
    pixels as f64 / f64::from(TILE) / frames.max(1) as f64 * FRAMES_PER_SECOND
}

/// The pixels that an actor has gone from one frame to the next.
fn step(before: &Scene, after: &Scene, actor: usize) -> u8 {
    if after.moods.get(actor) == Some(&Mood::Home) {
        return 0;
    }
    let from = before.actors[actor].pixel;
    let to = after.actors[actor].pixel;
    // Cutting a corner is one step, and so is wrapping round the tunnel.
    let along = |from: u8, to: u8| (to.wrapping_sub(from) as i8).unsigned_abs();
    along(from.x, to.x).max(along(from.y, to.y)).min(2)
}

impl Speeds {
    pub(crate) fn follow(&mut self, scene: Option<Scene>) {
        if let (Some(before), Some(after)) = (&self.last, &scene) {
            let steps = std::array::from_fn(|actor| step(before, after, actor));
            self.recent.truncate(WINDOW - 1);
            self.recent.push_front(steps);
            for (total, step) in self.totals.iter_mut().zip(steps) {
                total.add_frame(step);
            }
        } else {
            self.recent.clear();
        }
        self.last = scene;
    }

    /// Each actor's speed over the last second.
    pub(crate) fn lines(&self) -> [String; NAMES.len()] {
        std::array::from_fn(|actor| {
            let pixels = self.recent.iter().map(|steps| u64::from(steps[actor])).sum();
            let speed = tiles_per_second(pixels, self.recent.len() as u64);
            format!("{:6} {speed:5.2} tiles/s", NAMES[actor])
        })
    }

    pub(crate) fn summary(&self) -> Option<String> {
        let movers = NAMES.iter().zip(self.totals).filter(|(_, total)| total.pixels > 0);
        let speeds: Vec<_> = movers
            .map(|(name, total)| {
                format!("{name} {:.2}", tiles_per_second(total.pixels, total.frames))
            })
            .collect();
        (!speeds.is_empty()).then(|| format!("mean tiles/s while moving: {}", speeds.join(", ")))
    }
}
