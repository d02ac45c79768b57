//! Each actor's speed, measured from its positions.

use std::collections::VecDeque;

use pacboard_ghosts::{Mood, Scene};
use pacboard_machine::{CPU_HZ, FRAME_TSTATES};

const NAMES: [&str; 5] = ["Blinky", "Pinky", "Inky", "Clyde", "player"];
/// A whole number of turns of the speed masks.
const WINDOW: usize = 64;
/// The longest that a moving actor stands still, which is to eat an energizer.
const LONGEST_STALL: u64 = 5;

#[derive(Default)]
pub(crate) struct Speeds {
    last: Option<Scene>,
    /// Each actor's pixels in each of the latest frames.
    recent: VecDeque<[u8; 5]>,
    /// For each actor: pixels and frames while moving, and frames since it last moved.
    totals: [(u64, u64, u64); 5],
}

fn tiles_per_second(pixels: u64, frames: u64) -> f64 {
    pixels as f64 / 8.0 / frames.max(1) as f64 * CPU_HZ as f64 / FRAME_TSTATES as f64
}

impl Speeds {
    pub(crate) fn follow(&mut self, scene: Option<Scene>) {
        if let (Some(before), Some(after)) = (&self.last, &scene) {
            let steps: [u8; 5] = std::array::from_fn(|actor| {
                let (from, to) = (before.actors[actor].pixel, after.actors[actor].pixel);
                // Cutting a corner is one step, and so is wrapping round the tunnel.
                let step = [to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y)]
                    .map(|step| (step as i8).unsigned_abs());
                if after.moods.get(actor) == Some(&Mood::Home) {
                    0
                } else {
                    step[0].max(step[1]).min(2)
                }
            });
            self.recent.truncate(WINDOW - 1);
            self.recent.push_front(steps);
            for ((pixels, frames, stalled), step) in self.totals.iter_mut().zip(steps) {
                *stalled += 1;
                if step > 0 {
                    *pixels += u64::from(step);
                    *frames += if *stalled > LONGEST_STALL { 1 } else { *stalled };
                    *stalled = 0;
                }
            }
        } else {
            self.recent.clear();
        }
        self.last = scene;
    }

    /// Each actor's speed over the last second.
    pub(crate) fn lines(&self) -> [String; 5] {
        std::array::from_fn(|actor| {
            let pixels = self.recent.iter().map(|steps| u64::from(steps[actor])).sum();
            format!(
                "{:6} {:5.2} tiles/s",
                NAMES[actor],
                tiles_per_second(pixels, self.recent.len() as u64)
            )
        })
    }

    pub(crate) fn summary(&self) -> Option<String> {
        let movers = NAMES.iter().zip(self.totals).filter(|(_, total)| total.0 > 0);
        let speeds: Vec<_> = movers
            .map(|(name, (pixels, frames, _))| {
                format!("{name} {:.2}", tiles_per_second(pixels, frames))
            })
            .collect();
        (!speeds.is_empty()).then(|| format!("mean tiles/s while moving: {}", speeds.join(", ")))
    }
}
