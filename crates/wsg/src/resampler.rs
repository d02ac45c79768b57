//! From the chip's stepped 96 kHz level to band-limited samples at any rate, with DC removed.

use blip_buf::BlipBuf;

use crate::SAMPLE_HZ;

/// Output samples that one batch may give. blip_buf clears all of its buffer on each read.
const ROOM: u32 = 1024;

/// The chip stays within -1 and 2 times this. Larger steps could overflow the filter.
const LOUDEST: i16 = 15_360;

/// A band-limiting rate converter.
pub struct Resampler {
    blip: BlipBuf,
    batch: usize,
    level: i16,
}

impl Resampler {
    /// A converter to `rate` samples a second, which is kept between 1 kHz and 1 MHz.
    pub fn new(rate: f64) -> Self {
        let mut resampler = Self { blip: BlipBuf::new(ROOM + 2), batch: 0, level: 0 };
        resampler.set_rate(rate);
        resampler
    }

    /// Changes the output rate without a break in the sound.
    pub fn set_rate(&mut self, rate: f64) {
        let rate = rate.clamp(1e3, 1e6);
        self.blip.set_rates(SAMPLE_HZ.into(), rate).expect("the rate is in range");
        self.batch = (f64::from(ROOM * SAMPLE_HZ) / rate) as usize;
    }

    /// Converts the chip's `samples`, and appends the result to `output`.
    pub fn convert(&mut self, samples: &[i16], output: &mut Vec<i16>) {
        for batch in samples.chunks(self.batch) {
            for (time, &level) in (0..).zip(batch) {
                let level = level.clamp(-LOUDEST, 2 * LOUDEST);
                if level != self.level {
                    let step = i32::from(level) - i32::from(self.level);
                    self.blip.add_delta(time, step).expect("a batch fits the buffer");
                    self.level = level;
                }
            }
            self.blip.end_frame(batch.len() as u32).expect("a batch fits the buffer");
            let first = output.len();
            output.resize(first + self.blip.samples_avail() as usize, 0);
            self.blip.read_samples(&mut output[first..], false);
        }
    }

    /// Like [`convert`](Self::convert), for `count` samples in which the level holds still. The
    /// output dies away without a click.
    pub fn hold(&mut self, count: usize, output: &mut Vec<i16>) {
        self.convert(&vec![self.level; count], output);
    }
}
