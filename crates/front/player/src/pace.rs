//! Real time: when a frame is due, how its sound is stretched, and the frame rate.

use std::time::Duration;

use pacboard_machine::{CPU_HZ, FRAME_SAMPLES, FRAME_TSTATES};

/// How long the board takes over a frame. A player works in beats of this length, at any speed.
pub const FRAME: Duration = Duration::from_nanos(FRAME_TSTATES * 1_000_000_000 / CPU_HZ);
/// Time lost beyond this, as when the computer sleeps, is not made up.
const GREATEST_LAG: Duration = Duration::from_millis(100);
pub(crate) const FULL_SPEED: u32 = 100;

/// Turns the host's time into beats, and beats into frames.
#[derive(Default)]
pub(crate) struct Pace {
    /// The host's time at the first tick. Every other time counts from there.
    pub(crate) started: Option<Duration>,
    pub(crate) now: Duration,
    next_beat: Option<Duration>,
    /// How many samples the frames have made beyond what the beats have used.
    samples_ahead: usize,
    sound: Vec<i16>,
}

fn samples_per_beat(speed: u32) -> usize {
    FRAME_SAMPLES * speed as usize / FULL_SPEED as usize
}

impl Pace {
    pub(crate) fn set_time(&mut self, hosts_time: Duration) {
        self.now = hosts_time.saturating_sub(*self.started.get_or_insert(hosts_time));
    }

    pub(crate) fn next_beat(&self) -> Duration {
        self.next_beat.unwrap_or_default()
    }

    /// Whether a beat is due. If so, it is counted as done.
    pub(crate) fn take_beat(&mut self) -> bool {
        let now = self.now;
        let due = self.next_beat.unwrap_or(now).max(now.saturating_sub(GREATEST_LAG));
        if due <= now {
            self.next_beat = Some(due + FRAME);
        }
        due <= now
    }

    /// How many frames this beat runs, at `speed` percent.
    pub(crate) fn take_frames(&mut self, speed: u32) -> usize {
        let wanted = samples_per_beat(speed);
        let frames = wanted.saturating_sub(self.samples_ahead).div_ceil(FRAME_SAMPLES);
        self.samples_ahead = self.samples_ahead + frames * FRAME_SAMPLES - wanted;
        frames
    }

    pub(crate) fn add_sound(&mut self, frame: &[i16]) {
        self.sound.extend_from_slice(frame);
    }

    /// This beat's sound, if there is enough. It is stretched as a tape would be, pitch and all.
    pub(crate) fn take_sound(&mut self, speed: u32) -> Option<Vec<i16>> {
        let wanted = samples_per_beat(speed);
        // Sound that was not heard in its own beat would only add delay.
        let stale = self.sound.len().saturating_sub(wanted + self.samples_ahead);
        self.sound.drain(..stale);
        if self.sound.len() < wanted {
            return None;
        }
        let rest = self.sound.split_off(wanted);
        let sound = std::mem::replace(&mut self.sound, rest);
        if speed == FULL_SPEED {
            return Some(sound);
        }
        Some((0..FRAME_SAMPLES).map(|index| sound[index * wanted / FRAME_SAMPLES]).collect())
    }
}

/// How many frames had been drawn and emulated by some time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub(crate) time: Duration,
    pub(crate) drawn: u64,
    pub(crate) emulated: u64,
}

impl Count {
    pub(crate) fn rate_since(self, earlier: Self) -> String {
        let seconds = self.time.saturating_sub(earlier.time).max(FRAME).as_secs_f64();
        let fps = (self.drawn - earlier.drawn) as f64 / seconds;
        let speed = (self.emulated - earlier.emulated) as f64 * FRAME.as_secs_f64() / seconds;
        format!("{fps:.1} fps, speed {:.1}%", 100.0 * speed)
    }
}

/// Measures the frame rate, a second at a time.
#[derive(Default)]
pub(crate) struct Meter {
    pub(crate) count: Count,
    second_began: Count,
    rate: Option<String>,
}

impl Meter {
    pub(crate) fn count_drawing(&mut self) {
        self.count.drawn += 1;
        if self.count.time >= self.second_began.time + Duration::from_secs(1) {
            self.rate = Some(self.count.rate_since(self.second_began));
            self.second_began = self.count;
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.rate.as_deref().unwrap_or("measuring")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_speed_runs_its_share_of_frames_with_unbroken_sound() {
        for speed in [10, 25, 33, 90, 100, 150, 1000] {
            let mut pace = Pace::default();
            let mut frames = 0;
            for _ in 0..1000 {
                for _ in 0..pace.take_frames(speed) {
                    pace.add_sound(&[1; FRAME_SAMPLES]);
                    frames += 1_u32;
                }
                assert_eq!(pace.take_sound(speed), Some(vec![1; FRAME_SAMPLES]), "{speed}");
            }
            assert!(frames.abs_diff(10 * speed) <= 1, "{frames} frames at {speed}%");
        }
    }
}
