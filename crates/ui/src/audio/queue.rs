//! The queue between the frame clock and the device's clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use pacboard_machine::{FRAME_SAMPLES, Resampler, SAMPLE_HZ};
use rtrb::{Consumer, Producer, RingBuffer};

const FRAME_SECONDS: f64 = FRAME_SAMPLES as f64 / SAMPLE_HZ as f64;
/// What should still be queued when the next frame comes. It covers a frame that comes late.
const RESERVE_SECONDS: f64 = 0.021;
/// A twelfth of a semitone, which cannot be heard.
const GREATEST_NUDGE: f64 = 0.005;
/// The nudge for each second by which the reserve is off.
const GAIN: f64 = 0.4;
const FADE_SECONDS: f32 = 0.003;
/// A device that takes nothing for this many frames has gone.
const STALLED_FRAMES: u32 = 180;

/// The emulator's end.
pub(crate) struct Feeder {
    queue: Producer<i16>,
    rate: f64,
    resampler: Resampler,
    samples: Vec<i16>,
    /// The reserve in seconds, smoothed because the device takes samples in bursts.
    reserve: f64,
    frames_dropped: u32,
    underruns: Arc<AtomicU64>,
}

/// The device's end.
pub(crate) struct Drain {
    queue: Consumer<i16>,
    /// How many samples must be queued before playing starts.
    primed: usize,
    is_playing: bool,
    last: f32,
    gain: f32,
    fade: f32,
    underruns: Arc<AtomicU64>,
}

pub(crate) fn new(rate: u32) -> (Feeder, Drain) {
    let (rate, underruns) = (f64::from(rate), Arc::<AtomicU64>::default());
    let (producer, consumer) =
        RingBuffer::new((rate * (RESERVE_SECONDS + 5.0 * FRAME_SECONDS)) as usize);
    let (primed, fade) = (
        (rate * (RESERVE_SECONDS + FRAME_SECONDS / 2.0)) as usize,
        1.0 / (FADE_SECONDS * rate as f32),
    );
    let drain = Drain {
        queue: consumer,
        primed,
        is_playing: false,
        last: 0.0,
        gain: 0.0,
        fade,
        underruns: underruns.clone(),
    };
    let (resampler, samples) = (Resampler::new(rate), Vec::new());
    (
        Feeder {
            queue: producer,
            rate,
            resampler,
            samples,
            reserve: RESERVE_SECONDS,
            frames_dropped: 0,
            underruns,
        },
        drain,
    )
}

impl Feeder {
    /// Queues one frame of sound, or of silence.
    pub(crate) fn feed(&mut self, sound: Option<&[i16]>) {
        let queued = (self.queue.buffer().capacity() - self.queue.slots()) as f64 / self.rate;
        self.reserve += (queued - self.reserve) / 32.0;
        let nudge =
            (GAIN * (RESERVE_SECONDS - self.reserve)).clamp(-GREATEST_NUDGE, GREATEST_NUDGE);
        self.resampler.set_rate(self.rate * (1.0 + nudge));
        // After the device has been slow to start, nudging alone would take seconds to catch up.
        if queued > RESERVE_SECONDS + 2.0 * FRAME_SECONDS {
            self.frames_dropped += 1;
            return;
        }
        self.frames_dropped = 0;
        self.samples.clear();
        match sound {
            Some(sound) => self.resampler.convert(sound, &mut self.samples),
            None => self.resampler.hold(FRAME_SAMPLES, &mut self.samples),
        }
        self.samples.iter().for_each(|&sample| _ = self.queue.push(sample));
    }

    pub(crate) fn is_stalled(&self) -> bool {
        self.frames_dropped > STALLED_FRAMES
    }

    /// How often the device has run dry.
    pub(crate) fn underruns(&self) -> u64 {
        self.underruns.load(Ordering::Relaxed)
    }

    /// How long a frame's sound takes to get from the start of its frame to the device.
    pub(crate) fn latency_seconds(&self) -> f64 {
        self.reserve + FRAME_SECONDS
    }
}

impl Drain {
    /// The next sample, from -1 to 1. Running dry fades out, and starting again fades in.
    pub(crate) fn sample(&mut self) -> f32 {
        self.is_playing = self.is_playing || self.queue.slots() >= self.primed;
        match self.is_playing.then(|| self.queue.pop()) {
            Some(Ok(sample)) => {
                (self.last, self.gain) =
                    (f32::from(sample) / 32768.0, (self.gain + self.fade).min(1.0))
            }
            Some(Err(_)) => {
                self.is_playing = false;
                self.underruns.fetch_add(1, Ordering::Relaxed);
            }
            None => self.gain = (self.gain - self.fade).max(0.0),
        }
        self.last * self.gain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten simulated minutes, with frames up to 8 ms late and a device that takes 5 ms at a time.
    #[test]
    fn a_device_whose_clock_is_off_neither_starves_nor_lags() {
        for (rate, error) in [(44_100, 1.002), (48_000, 0.998), (8_000, 1.0)] {
            let (mut feeder, mut drain) = new(rate);
            let (period, mut taken) = (rate / 200, 0_u64);
            for frame in 0..36_364_u64 {
                let now = frame as f64 * FRAME_SECONDS + (frame * 7919 % 9) as f64 / 1000.0;
                while (taken as f64) < now * f64::from(rate) * error {
                    (0..period).for_each(|_| _ = drain.sample());
                    taken += u64::from(period);
                }
                feeder.feed(None);
                assert!(
                    frame < 600 || feeder.frames_dropped == 0 && feeder.latency_seconds() < 0.044,
                    "{rate} at {frame}"
                );
            }
            assert_eq!(feeder.underruns(), 0, "{rate}");
        }
    }

    #[test]
    fn running_dry_makes_no_click() {
        let (mut feeder, mut drain) = new(48_000);
        let wave: Vec<i16> = (0..FRAME_SAMPLES)
            .map(|at| (9000.0 * (at as f32 * std::f32::consts::TAU / 528.0).sin()) as i16)
            .collect();
        feeder.feed(Some(&wave));
        feeder.feed(Some(&wave[..1452]));
        let output: Vec<f32> = (0..4000).map(|_| drain.sample()).collect();
        assert!(output.iter().any(|&sample| sample > 0.2) && output[3999] == 0.0);
        assert!(output.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01));
        assert_eq!(feeder.underruns(), 1);
    }
}
