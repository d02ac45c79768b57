//! From the chip's 96 kHz level to band-limited samples at any rate, with DC removed.
//!
//! This is a plain polyphase filter. Three voices change the level on most samples, and then it
//! is about twice as quick as the band-limited steps that sound chips usually get.

use std::f64::consts::PI;
use std::hint::cold_path;

use pacboard_bus::Exchange;

use crate::{SAMPLE_HZ, exchange_samples};

/// The places between two of the chip's samples at which an output sample can fall.
const PHASES: usize = 256;
/// The filter spans about this many output samples, which is also what the compiler vectorises.
const SPAN: usize = 16;
/// The cut-off, as a share of the lower of the two rates.
const CUT_OFF: f64 = 0.45;
/// Bits of fraction in a tap.
const TAP_BITS: u32 = 14;
/// DC dies away with a time constant of 2 to this power of output samples: 15 Hz at 48 kHz.
const DC_BITS: u32 = 9;

/// A band-limiting rate converter.
#[derive(Clone)]
pub struct Resampler {
    /// `length` taps for each phase.
    taps: Vec<i16>,
    length: usize,
    /// The chip's samples that are still needed.
    input: Vec<i16>,
    /// Where in `input` the next output starts, and how far on the one after, in 32.32 fixed point.
    position: u64,
    stride: u64,
    dc: i64,
}

impl Resampler {
    /// A converter to `rate` samples a second, which is kept between 1 kHz and 1 MHz.
    pub fn new(rate: f64) -> Self {
        let ratio = inputs_per_output(rate).max(1.0);
        let length = SPAN * ratio.round() as usize;
        let taps = (0..PHASES).flat_map(|phase| low_pass(CUT_OFF / ratio, length, phase)).collect();
        let input = vec![0; length - 1];
        Self { taps, length, input, position: 0, stride: stride(rate), dc: 0 }
    }

    /// Trims the output rate without a break in the sound. The filter stays as it is.
    pub fn set_rate(&mut self, rate: f64) {
        self.stride = stride(rate);
    }

    /// Converts the chip's `samples`, and appends the result to `output`.
    pub fn convert(&mut self, samples: &[i16], output: &mut Vec<i16>) {
        self.input.extend_from_slice(samples);
        let Self { length, stride, mut position, mut dc, .. } = *self;
        let end = (samples.len() as u64) << 32;
        let (count, filled) = (end.saturating_sub(position).div_ceil(stride), output.len());
        output.resize(filled + count as usize, 0);
        let (input, taps) = (&self.input[..], &self.taps[..]);
        if input[1..] == input[..input.len() - 1] {
            for sample in &mut output[filled..] {
                *sample = remove_dc(i32::from(input[0]) << TAP_BITS, &mut dc);
                if *sample == 0 {
                    // It has died away, and `dc` moves no further.
                    break;
                }
            }
        } else {
            let filter = Filter { input, taps, stride };
            let output = &mut output[filled..];
            // This is the length for 44.1 and 48 kHz. As a constant, it makes the loop twice as quick.
            if length == 2 * SPAN {
                filter.run(2 * SPAN, position, &mut dc, output);
            } else {
                filter.run(length, position, &mut dc, output);
            }
        }
        position += count * stride;
        self.input.drain(..samples.len());
        (self.position, self.dc) = (position - end, dc);
    }

    /// Like [`convert`](Self::convert), for `count` samples in which the level holds still. The
    /// output dies away without a click.
    pub fn hold(&mut self, count: usize, output: &mut Vec<i16>) {
        self.convert(&vec![self.input[self.length - 2]; count], output);
    }

    /// What it remembers of the sound so far.
    pub fn save(&self) -> Vec<u8> {
        let mut state = Exchange::saving();
        self.clone().exchange(&mut state);
        state.finish().unwrap_or_default()
    }

    /// This converter as it was at [`save`](Self::save), unless `bytes` are not from one like it.
    pub fn restored(&self, bytes: &[u8]) -> Option<Self> {
        let (mut restored, mut state) = (self.clone(), Exchange::loading(bytes));
        restored.exchange(&mut state);
        let is_sound = restored.input.len() == self.input.len()
            && restored.position <= self.stride
            && i32::try_from(restored.dc).is_ok();
        state.finish().filter(|_| is_sound).map(|_| restored)
    }

    fn exchange(&mut self, state: &mut Exchange) {
        exchange_samples(&mut self.input, state);
        state.long(&mut self.position);
        self.dc = i64::from_le_bytes(state.value(self.dc.to_le_bytes()));
    }
}

struct Filter<'a> {
    input: &'a [i16],
    taps: &'a [i16],
    stride: u64,
}

impl Filter<'_> {
    #[inline(always)]
    fn run(&self, length: usize, mut position: u64, dc: &mut i64, output: &mut [i16]) {
        let taps = &self.taps[..PHASES * length];
        for sample in output {
            let phase = (position as u32 >> (32 - PHASES.ilog2())) as usize;
            let start = (position >> 32) as usize;
            let window = &self.input[start..start + length];
            *sample = remove_dc(dot(window, &taps[phase * length..][..length]), dc);
            position += self.stride;
        }
    }
}

fn inputs_per_output(rate: f64) -> f64 {
    f64::from(SAMPLE_HZ) / rate.clamp(1e3, 1e6)
}

fn stride(rate: f64) -> u64 {
    (inputs_per_output(rate) * (1_u64 << 32) as f64).ceil() as u64
}

/// A high-pass filter, in which `dc` follows the average level.
#[inline(always)]
fn remove_dc(filtered: i32, dc: &mut i64) -> i16 {
    let level = (i64::from(filtered) - *dc) >> TAP_BITS;
    *dc += level << (TAP_BITS - DC_BITS);
    i16::try_from(level).unwrap_or_else(|_| {
        cold_path();
        if level < 0 { i16::MIN } else { i16::MAX }
    })
}

#[inline(always)]
fn dot(samples: &[i16], taps: &[i16]) -> i32 {
    samples.iter().zip(taps).map(|(&sample, &tap)| i32::from(sample) * i32::from(tap)).sum()
}

/// A sinc in a Blackman window, which cuts off at `cycles` per sample.
fn low_pass(cycles: f64, length: usize, phase: usize) -> Vec<i16> {
    let centre = (length / 2 - 1) as f64 + (phase as f64 + 0.5) / PHASES as f64;
    let shape = Vec::from_iter((0..length).map(|tap| {
        let angle = 2.0 * PI * (tap as f64 - centre);
        let cosine = (angle / length as f64).cos();
        (angle * cycles).sin() / angle * (0.34 + 0.5 * cosine + 0.16 * cosine * cosine)
    }));
    let scale = f64::from(1 << TAP_BITS) / shape.iter().sum::<f64>();
    let mut taps = Vec::from_iter(shape.iter().map(|tap| (tap * scale).round() as i16));
    // Every phase must pass a steady level alike, or silence would hiss.
    taps[length / 2] += (1 << TAP_BITS) - taps.iter().sum::<i16>();
    taps
}
