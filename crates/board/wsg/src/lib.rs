//! The 3-voice waveform sound generator.
//!
//! Two RAMs of 16 nibbles hold everything. The CPU writes them and cannot read them back. Values
//! of several nibbles run low nibble first.
//!
//! | Voice | Accumulator | Waveform | Frequency | Volume |
//! |---|---|---|---|---|
//! | 1 | `5040-5044` | `5045` | `5050-5054` | `5055` |
//! | 2 | `5046-5049` | `504A` | `5056-5059` | `505A` |
//! | 3 | `504B-504E` | `504F` | `505B-505E` | `505F` |
//!
//! Accumulators and frequencies have 20 bits; voices 2 and 3 lack the lowest four. 96,000 times a
//! second the chip makes a pass of 16 steps, 2 T-states each. Step s works on nibble s of both
//! RAMs: it either adds a nibble of frequency to the accumulator, or plays a voice, whose top five
//! bits pick one of a waveform's 32 samples in PROM 1M. The pitch is frequency x 96000 / 2^20 Hz.
//!
//! [`Wsg`] gives one sample a pass. It lags behind the CPU, and catches up before each change.
//! A [`Resampler`] makes those samples fit for a speaker or a file.

mod circuit;
mod mixer;
mod resampler;

use std::ops::Range;

use pacboard_bus::{CPU_HZ, Exchange, Time};

use circuit::{Circuit, Pass};
use mixer::Mixer;
pub use resampler::Resampler;

const PASS_STEPS: u64 = 16;

/// The chip's samples in a second.
pub const SAMPLE_HZ: u32 = (CPU_HZ / (2 * PASS_STEPS)) as u32;

/// The chip's samples in a frame.
pub const FRAME_SAMPLES: usize = (pacboard_bus::FRAME_TSTATES / (2 * PASS_STEPS)) as usize;

/// Each voice's nibbles of accumulator and frequency. The next holds its waveform and volume.
const VOICES: [Range<usize>; 3] = [0..5, 6..10, 11..15];

/// Step 0 comes at T-state 9 of every 32, so power-on falls just before step 12.
const STEPS_AT_POWER_ON: u64 = 12;

/// Where the board and MAME differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// The CPU can write the accumulators, and they run even while a voice is silent.
    pub live_accumulators: bool,
    /// The voices take turns on one resistor converter, instead of being summed exactly.
    pub time_shared: bool,
    /// Pac-Man's audio circuit follows, in which the volume is a divider and a low-pass.
    pub has_circuit: bool,
}

/// What one voice is set to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    /// The pitch.
    pub hertz: f64,
    /// From 0 to 15, whether or not sound is enabled.
    pub volume: u8,
    /// Which of the eight waveforms.
    pub waveform: u8,
    /// That waveform.
    pub samples: [u8; 32],
}

/// The sound chip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wsg {
    live_accumulators: bool,
    mixer: Mixer,
    /// If there is one, it takes the mixer's place.
    circuit: Option<Circuit>,
    waveforms: [u8; 256],
    /// The RAM at `5040`: accumulators and waveforms.
    phases: [u8; 16],
    /// The RAM at `5050`: frequencies and volumes.
    controls: [u8; 16],
    enabled: bool,
    steps: u64,
    carry: u8,
    /// The voices that have been played so far in this pass.
    mix: i16,
    samples: Vec<i16>,
}

impl Wsg {
    /// The chip at power-on, with the contents of PROM 1M.
    pub fn new(waveforms: &[u8; 256], behaviour: Behaviour) -> Self {
        Self {
            live_accumulators: behaviour.live_accumulators,
            mixer: if behaviour.time_shared { Mixer::TimeShared } else { Mixer::Summed },
            circuit: behaviour.has_circuit.then(Circuit::default),
            waveforms: waveforms.map(|byte| byte & 0x0F),
            phases: [0; 16],
            controls: [0; 16],
            enabled: false,
            steps: STEPS_AT_POWER_ON,
            carry: 0,
            mix: 0,
            samples: Vec::new(),
        }
    }

    /// Writes the low nibble of `data` to one of the 32 registers.
    pub fn write(&mut self, register: usize, data: u8, at: Time) {
        let nibble = data & 0x0F;
        let has_effect = if VOICES.iter().any(|nibbles| nibbles.contains(&register)) {
            self.live_accumulators
        } else {
            // Programs rewrite every register in every frame, mostly with what it holds already.
            *self.register(register) != nibble
        };
        if has_effect {
            self.catch_up(at);
            *self.register(register) = nibble;
        }
    }

    /// What one of the 32 registers holds at `now`.
    pub fn peek(&self, register: usize, now: Time) -> u8 {
        let mut chip = self.clone();
        chip.catch_up(now);
        *chip.register(register)
    }

    /// Sets the level of the sound enable input.
    pub fn set_enabled(&mut self, enabled: bool, at: Time) {
        if enabled != self.enabled {
            self.catch_up(at);
            self.enabled = enabled;
        }
    }

    /// Makes every step that comes before `at`.
    pub fn catch_up(&mut self, at: Time) {
        let until = STEPS_AT_POWER_ON + at.0 / 2;
        while self.steps < until {
            let passes = (until - self.steps) / PASS_STEPS;
            if passes > 0 && self.steps.is_multiple_of(PASS_STEPS) {
                self.whole_passes(passes);
            } else {
                self.step();
            }
        }
    }

    /// Replaces the contents of `samples` with those made since the last call.
    pub fn take_samples(&mut self, samples: &mut Vec<i16>) {
        samples.clear();
        std::mem::swap(samples, &mut self.samples);
    }

    /// The three voices' settings.
    pub fn voices(&self) -> [Voice; 3] {
        std::array::from_fn(|voice| Voice {
            hertz: f64::from(twenty_bits(&self.controls, voice)) * f64::from(SAMPLE_HZ)
                / f64::from(1 << 20),
            volume: self.controls[VOICES[voice].end],
            waveform: self.phases[VOICES[voice].end] & 7,
            samples: *self.waveform(voice),
        })
    }

    /// Saves or restores a chip that has caught up to `now`.
    pub fn exchange(&mut self, state: &mut Exchange, now: Time) {
        for ram in [&mut self.phases, &mut self.controls] {
            *ram = state.value(*ram).map(|nibble| nibble & 0x0F);
        }
        state.flag(&mut self.enabled);
        self.carry = state.value([self.carry])[0] & 1;
        exchange_sample(state, &mut self.mix);
        exchange_samples(&mut self.samples, state);
        self.steps = STEPS_AT_POWER_ON + now.0 / 2;
    }

    /// Saves or restores the audio circuit, which [`exchange`](Self::exchange) omits.
    pub fn exchange_circuit(&mut self, state: &mut Exchange) {
        if let Some(circuit) = &mut self.circuit {
            circuit.exchange(state);
        }
    }

    /// Empties the audio circuit, for a state that does not have it.
    pub fn drain_circuit(&mut self) {
        if let Some(circuit) = &mut self.circuit {
            (*circuit, self.mix) = (Circuit::default(), 0);
        }
    }

    /// One step of a pass that a write has cut into.
    fn step(&mut self) {
        let step = (self.steps % PASS_STEPS) as usize;
        let voice = VOICES.iter().filter(|nibbles| nibbles.end < step).count();
        if step == VOICES[voice].end {
            let sample = self.waveform(voice)[self.accumulator(voice) as usize >> 15];
            let volume = self.volume(voice);
            match &mut self.circuit {
                Some(circuit) => circuit.latch(voice, sample, volume),
                None => self.mix = self.mix.saturating_add(self.mixer.level(voice, sample, volume)),
            }
            self.carry = 0;
        } else if self.runs(voice) {
            let sum = self.phases[step] + self.controls[step] + self.carry;
            (self.phases[step], self.carry) = (sum & 0x0F, sum >> 4);
        }
        self.steps += 1;
        if self.steps.is_multiple_of(PASS_STEPS) {
            let mix = std::mem::take(&mut self.mix);
            self.samples.push(self.circuit.as_mut().map_or(mix, Circuit::end_pass));
        }
    }

    /// The same as all the steps of these passes in turn.
    fn whole_passes(&mut self, passes: u64) {
        // With its 20 bits at the top, an accumulator wraps by itself.
        let starts = [0, 1, 2].map(|voice| self.accumulator(voice) << 12);
        let frequency =
            |voice| if self.runs(voice) { twenty_bits(&self.controls, voice) } else { 0 };
        let steps = [0, 1, 2].map(|voice| frequency(voice) << 12);
        let volumes = [0, 1, 2].map(|voice| self.volume(voice));

        if volumes == [0; 3] && self.circuit.is_none_or(|circuit| circuit.voltage == 0) {
            self.samples.resize(self.samples.len() + passes as usize, 0);
        } else if let Some(mut circuit) = self.circuit {
            let pass = Pass::of(volumes);
            let levels = self.levels(|voice, it| pass.input(voice, it, volumes[voice]) as i32);
            let mut voltage = circuit.voltage.into();
            self.samples.extend(sums(&levels, starts, steps, passes).map(move |input| {
                voltage = pass.run(voltage, input as u32);
                voltage as i16
            }));
            circuit.voltage = self.samples[self.samples.len() - 1] as u16;
            self.circuit = Some(circuit);
        } else {
            let levels =
                self.levels(|voice, it| self.mixer.level(voice, it, volumes[voice]).into());
            self.samples.extend(sums(&levels, starts, steps, passes).map(|sum| sum as i16));
        }

        for (voice, nibbles) in VOICES.into_iter().enumerate() {
            let end = starts[voice].wrapping_add(steps[voice].wrapping_mul(passes as u32));
            for (nibble, shift) in nibbles.rev().zip([28, 24, 20, 16, 12]) {
                self.phases[nibble] = (end >> shift) as u8 & 0x0F;
            }
        }
        self.steps += passes * PASS_STEPS;
    }

    /// What each voice adds at each point of its waveform, by the `level` of a voice's sample.
    fn levels(&self, level: impl Fn(usize, u8) -> i32) -> [[i32; 32]; 3] {
        std::array::from_fn(|voice| {
            let of_sample: [i32; 16] = std::array::from_fn(|sample| level(voice, sample as u8));
            self.waveform(voice).map(|sample| of_sample[usize::from(sample & 0x0F)])
        })
    }

    fn register(&mut self, register: usize) -> &mut u8 {
        if register < 16 { &mut self.phases[register] } else { &mut self.controls[register - 16] }
    }

    fn accumulator(&self, voice: usize) -> u32 {
        twenty_bits(&self.phases, voice)
    }

    fn waveform(&self, voice: usize) -> &[u8; 32] {
        &self.waveforms.as_chunks().0[usize::from(self.phases[VOICES[voice].end] & 7)]
    }

    fn volume(&self, voice: usize) -> u8 {
        if self.enabled { self.controls[VOICES[voice].end] } else { 0 }
    }

    fn runs(&self, voice: usize) -> bool {
        self.live_accumulators || self.volume(voice) != 0
    }
}

/// The sum of the voices' `levels` in each of some passes.
#[inline(always)]
fn sums(
    levels: &[[i32; 32]; 3],
    mut accumulators: [u32; 3],
    steps: [u32; 3],
    passes: u64,
) -> impl Iterator<Item = i32> {
    (0..passes as usize).map(move |_| {
        let mut sum = 0;
        for voice in 0..VOICES.len() {
            accumulators[voice] = accumulators[voice].wrapping_add(steps[voice]);
            sum += levels[voice][(accumulators[voice] >> 27) as usize];
        }
        sum
    })
}

/// Saves or restores up to a frame of samples.
pub fn exchange_samples(samples: &mut Vec<i16>, state: &mut Exchange) {
    state.list(samples, FRAME_SAMPLES, exchange_sample);
}

fn exchange_sample(state: &mut Exchange, sample: &mut i16) {
    *sample = i16::from_le_bytes(state.value(sample.to_le_bytes()));
}

/// A voice's nibbles as one number, with the highest in bits 19-16.
fn twenty_bits(ram: &[u8; 16], voice: usize) -> u32 {
    ram[VOICES[voice].clone()].iter().fold(0, |value, &nibble| value >> 4 | u32::from(nibble) << 16)
}

#[cfg(test)]
mod tests;
