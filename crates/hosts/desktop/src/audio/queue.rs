//! The queue between the frame clock and the device's clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pacboard_machine::{FRAME_SAMPLES, Resampler, SAMPLE_HZ};
use rtrb::{Consumer, Producer, RingBuffer};

const FRAME_SECONDS: f64 = FRAME_SAMPLES as f64 / SAMPLE_HZ as f64;
/// More than the longest reserve, margin and burst together.
const CAPACITY_SECONDS: f64 = 2.0;
/// Each underrun adds this to the reserve, up to a limit. That wears off by 1 ms in each second.
const MARGIN_STEP_SECONDS: f64 = 0.015;
const GREATEST_MARGIN_SECONDS: f64 = 0.15;
const MARGIN_DECAY: f64 = 0.001;
/// A twelfth of a semitone, which cannot be heard.
const GREATEST_NUDGE: f64 = 0.005;
/// The nudge for each second by which the queue is off.
const GAIN: f64 = 0.4;
/// The queue's length is averaged over about this many frames, because the device takes bursts.
const SMOOTHING_FRAMES: f64 = 32.0;
const FADE_SECONDS: f32 = 0.003;
/// A device that takes nothing for this many frames has gone.
const STALLED_FRAMES: u32 = 180;

/// What each end tells the other.
#[derive(Default)]
struct Shared {
    underruns: AtomicU64,
    /// The most samples that the device has taken at once.
    longest_burst: AtomicUsize,
    /// How many samples must be queued before playing starts.
    primed: AtomicUsize,
}

/// The emulator's end. Lengths of sound are in seconds.
pub(super) struct Feeder {
    queue: Producer<i16>,
    shared: Arc<Shared>,
    rate: f64,
    resampler: Resampler,
    samples: Vec<i16>,
    /// What should still be queued when the next frame comes. It covers a frame that comes late.
    reserve: f64,
    /// What recent underruns have added to that.
    margin: f64,
    known_underruns: u64,
    usually_queued: f64,
    frames_queued: u32,
    frames_dropped: u32,
}

/// The device's end.
pub(super) struct Drain {
    queue: Consumer<i16>,
    shared: Arc<Shared>,
    is_playing: bool,
    last: f32,
    gain: f32,
    fade_step: f32,
}

pub(super) fn new(rate: u32, reserve: Duration) -> (Feeder, Drain) {
    let rate = f64::from(rate);
    let shared = Arc::<Shared>::default();
    let (producer, consumer) = RingBuffer::new((rate * CAPACITY_SECONDS) as usize);
    let drain = Drain {
        queue: consumer,
        shared: shared.clone(),
        is_playing: false,
        last: 0.0,
        gain: 0.0,
        fade_step: 1.0 / (FADE_SECONDS * rate as f32),
    };
    let feeder = Feeder {
        queue: producer,
        shared,
        rate,
        resampler: Resampler::new(rate),
        samples: Vec::new(),
        reserve: reserve.as_secs_f64(),
        margin: 0.0,
        known_underruns: 0,
        usually_queued: reserve.as_secs_f64(),
        frames_queued: 0,
        frames_dropped: 0,
    };
    (feeder, drain)
}

impl Feeder {
    /// Queues one frame of sound, or of silence.
    pub(super) fn feed(&mut self, sound: Option<&[i16]>) {
        self.adjust_margin();
        let burst = self.shared.longest_burst.load(Relaxed) as f64 / self.rate;
        let wanted = self.reserve + self.margin + burst / 2.0;
        let primed = wanted + (FRAME_SECONDS + burst) / 2.0;
        self.shared.primed.store((primed * self.rate) as usize, Relaxed);

        let queued = (self.queue.buffer().capacity() - self.queue.slots()) as f64 / self.rate;
        self.usually_queued += (queued - self.usually_queued) / SMOOTHING_FRAMES;
        let nudge = (GAIN * (wanted - self.usually_queued)).clamp(-GREATEST_NUDGE, GREATEST_NUDGE);
        self.resampler.set_rate(self.rate * (1.0 + nudge));
        // After the device has been slow to start, nudging alone would take seconds to catch up.
        if queued > wanted + 2.0 * (FRAME_SECONDS + burst) || self.queue.is_full() {
            self.frames_dropped += 1;
            return;
        }
        self.frames_dropped = 0;
        self.frames_queued = self.frames_queued.saturating_add(1);
        self.samples.clear();
        match sound {
            Some(sound) => self.resampler.convert(sound, &mut self.samples),
            None => self.resampler.hold(FRAME_SAMPLES, &mut self.samples),
        }
        for &sample in &self.samples {
            let _ = self.queue.push(sample);
        }
    }

    fn adjust_margin(&mut self) {
        let underruns = self.underruns();
        let has_run_dry = std::mem::replace(&mut self.known_underruns, underruns) != underruns;
        let change = if has_run_dry { MARGIN_STEP_SECONDS } else { -MARGIN_DECAY * FRAME_SECONDS };
        self.margin = (self.margin + change).clamp(0.0, GREATEST_MARGIN_SECONDS);
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.frames_dropped > STALLED_FRAMES
    }

    /// Whether more has gone in than the queue would hold, which shows that the device is alive.
    pub(super) fn has_been_heard(&self) -> bool {
        f64::from(self.frames_queued) * FRAME_SECONDS > CAPACITY_SECONDS
    }

    /// How often the queue has run dry.
    pub(super) fn underruns(&self) -> u64 {
        self.shared.underruns.load(Relaxed)
    }

    /// How long a frame's sound takes to get from the start of its frame to the device.
    pub(super) fn latency_seconds(&self) -> f64 {
        self.usually_queued + FRAME_SECONDS
    }
}

impl Drain {
    /// The device is about to take this many samples.
    pub(super) fn begin_burst(&mut self, samples: usize) {
        let longest = self.shared.longest_burst.fetch_max(samples, Relaxed);
        // Until the feeder has heard of a burst this long, `primed` is too little.
        let primed = self.shared.primed.load(Relaxed).max(samples);
        self.is_playing |= samples <= longest && self.queue.slots() >= primed;
    }

    /// The next sample, from -1 to 1. Running dry fades out, and starting again fades in.
    pub(super) fn sample(&mut self) -> f32 {
        if !self.is_playing {
            self.gain = (self.gain - self.fade_step).max(0.0);
        } else if let Ok(sample) = self.queue.pop() {
            self.last = f32::from(sample) / 32768.0;
            self.gain = (self.gain + self.fade_step).min(1.0);
        } else {
            self.is_playing = false;
            self.shared.underruns.fetch_add(1, Relaxed);
        }
        self.last * self.gain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESERVE: Duration = Duration::from_millis(20);

    fn take(drain: &mut Drain, samples: usize) -> Vec<f32> {
        drain.begin_burst(samples);
        (0..samples).map(|_| drain.sample()).collect()
    }

    /// Two simulated minutes, with frames up to 8 ms late. Bluetooth takes long bursts.
    #[test]
    fn a_device_whose_clock_is_off_neither_starves_nor_lags() {
        for (rate, error, burst) in [
            (44_100, 1.002, 220),
            (48_000, 0.998, 240),
            (8_000, 1.0, 40),
            (48_000, 1.002, 2048),
            (44_100, 0.998, 4096),
        ] {
            let (mut feeder, mut drain) = new(rate, RESERVE);
            let longest_latency = 0.044 + 0.6 * burst as f64 / f64::from(rate);
            let mut taken = 0;
            for frame in 0..7273_u64 {
                let now = frame as f64 * FRAME_SECONDS + (frame * 7919 % 9) as f64 / 1000.0;
                while (taken as f64) < now * f64::from(rate) * error {
                    taken += take(&mut drain, burst).len();
                }
                feeder.feed(None);
                let is_prompt =
                    feeder.frames_dropped == 0 && feeder.latency_seconds() < longest_latency;
                assert!(frame < 1200 || is_prompt, "bursts of {burst}, at frame {frame}");
            }
            assert_eq!(feeder.underruns(), 0, "bursts of {burst}");
        }
    }

    #[test]
    fn running_dry_makes_no_click() {
        let (mut feeder, mut drain) = new(48_000, RESERVE);
        let wave: Vec<i16> = (0..FRAME_SAMPLES)
            .map(|at| (9000.0 * (at as f32 * std::f32::consts::TAU / 528.0).sin()) as i16)
            .collect();
        feeder.feed(Some(&wave));
        feeder.feed(Some(&wave[..1452]));
        let output: Vec<f32> = (0..100).flat_map(|_| take(&mut drain, 40)).collect();
        assert!(output.iter().any(|&sample| sample > 0.2) && output[3999] == 0.0);
        assert!(output.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01));
        assert_eq!(feeder.underruns(), 1);
    }
}
