//! Pac-Man's audio circuit, from the output latch to the volume pot.
//!
//! ```text
//! sample bits             volume bits close
//!                         4066 switches
//!  0 --4.7k--+          +--/ --100k--+
//!  1 --2.2k--+          +--/ ---47k--+
//!  2 ---1k---+----------+--/ ---22k--+-----+------+--R96 22k--+---C46 100n---+-- amplifier
//!  3 --470---+          +--/ ---10k--+     |      |           |              |
//!                                       C1 10n  R5 22k     pot 10k       R92 100k
//!                                          |      |           |              |
//!                                         GND    GND         GND            GND
//! ```
//!
//! The volume is a divider against the load, and a low-pass with C1. A switch that is open leaves
//! the circuit, so at volume 0 the capacitor only drains. C46 is a high-pass at 15 Hz, which is the
//! [`Resampler`](crate::Resampler)'s own.
//!
//! C1 takes several passes to charge, so each pass is one step in which the voices act together.

use pacboard_bus::Exchange;

use crate::SAMPLE_HZ;
use crate::mixer::{SAMPLE_OHMS, SHARES, VOLUME_OHMS};

const SWITCH_OHMS: f64 = 80.0;
const C1: f64 = 10e-9;
const R5: f64 = 22e3;
const R96: f64 = 22e3;
const POT: f64 = 10e3;
const R92: f64 = 100e3;

/// What drains C1, in siemens.
const LOAD: f64 = 1.0 / R5 + 1.0 / (R96 + 1.0 / (1.0 / POT + 1.0 / R92));
/// The output of three voices that stand at sample 15 and volume 15.
const FULL_SCALE: f64 = 32_000.0;
/// The level of a latch's bit that is 1, on the same scale.
const HIGH: f64 = FULL_SCALE * (1.0 + LOAD / path(15));

// A run must give the same samples on every host, so it uses whole numbers with these fractions.
const CHARGE_BITS: u32 = 3;
const RATE_BITS: u32 = 15;

/// The conductance of those resistors whose `bits` are 1, each with `extra` ohms.
const fn conductance(ohms: [i64; 4], extra: f64, bits: usize) -> f64 {
    match bits {
        0 => 0.0,
        _ => {
            1.0 / (ohms[bits.trailing_zeros() as usize] as f64 + extra)
                + conductance(ohms, extra, bits & (bits - 1))
        }
    }
}

/// The conductance from the latch to C1. A sample bit that is 0 conducts as well, to ground.
const fn path(volume: usize) -> f64 {
    let switched = conductance(VOLUME_OHMS, SWITCH_OHMS, volume);
    switched / (1.0 + switched / conductance(SAMPLE_OHMS, 0.0, 15))
}

/// The share of C1's voltage that would flow away through `siemens`, in some of a pass's 16 steps.
const fn rate(siemens: f64, steps: i32) -> f64 {
    siemens / C1 * steps as f64 / (16.0 * SAMPLE_HZ as f64)
}

/// What a voice does to C1 in its turn.
#[derive(Clone, Copy)]
struct Turn {
    rate: u16,
    /// What each sample would add to an empty C1.
    charges: [u16; 16],
}

/// By voice and volume.
static TURNS: [[Turn; 16]; 3] = {
    let mut turns = [[Turn { rate: 0, charges: [0; 16] }; 16]; 3];
    let mut index = 0;
    while index < 3 * 16 * 16 {
        let (voice, volume, sample) = (index / 256, index / 16 % 16, index % 16);
        let level =
            HIGH * conductance(SAMPLE_OHMS, 0.0, sample) / conductance(SAMPLE_OHMS, 0.0, 15);
        let rate = rate(path(volume), SHARES[voice]);
        turns[voice][volume].rate = fixed(rate, RATE_BITS);
        turns[voice][volume].charges[sample] = fixed(rate * level, CHARGE_BITS);
        index += 1;
    }
    turns
};

const fn fixed(number: f64, bits: u32) -> u16 {
    (number * (1 << bits) as f64).round() as u16
}

/// One pass of the low-pass, by the trapezoidal rule.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// The share of C1's voltage that stays.
    kept: u32,
    /// The share of a charge that does.
    gain: u32,
}

impl Pass {
    /// A pass in which the voices have these volumes.
    pub(crate) fn of(volumes: [u8; 3]) -> Self {
        let rates = TURNS.iter().zip(volumes).map(|(turns, it)| turns[usize::from(it)].rate);
        let rate = u32::from(rates.sum::<u16>() + const { fixed(rate(LOAD, 16), RATE_BITS) });
        let one = 1 << RATE_BITS;
        let gain = (one << (RATE_BITS - CHARGE_BITS)) / (one + rate / 2);
        Self { kept: one - ((rate * gain) >> (RATE_BITS - CHARGE_BITS)), gain }
    }

    /// What a voice adds to the `input` of [`run`](Self::run).
    pub(crate) fn input(self, voice: usize, sample: u8, volume: u8) -> u32 {
        self.gain * u32::from(TURNS[voice][usize::from(volume)].charges[usize::from(sample)])
    }

    /// The voltage on C1 after this pass.
    #[inline(always)]
    pub(crate) fn run(self, voltage: u64, input: u32) -> u64 {
        // Each pass waits for this line. Widening keeps the compiler from adding each voice here.
        (u64::from(self.kept) * voltage + u64::from(input)) >> RATE_BITS
    }
}

/// The circuit's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Circuit {
    /// The voltage on C1, which is the output.
    pub(crate) voltage: u16,
    /// What each voice has played so far in this pass: its volume, and then its sample.
    latched: [u8; 3],
}

impl Circuit {
    /// A voice takes its turn in the latch.
    pub(crate) fn latch(&mut self, voice: usize, sample: u8, volume: u8) {
        self.latched[voice] = volume << 4 | sample;
    }

    /// The output, once all three have.
    pub(crate) fn end_pass(&mut self) -> i16 {
        let latched = std::mem::take(&mut self.latched);
        let pass = Pass::of(latched.map(|byte| byte >> 4));
        let inputs =
            (0..3).map(|voice| pass.input(voice, latched[voice] & 15, latched[voice] >> 4));
        self.voltage = pass.run(self.voltage.into(), inputs.sum()) as u16;
        self.voltage as i16
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        state.word(&mut self.voltage);
        self.voltage = self.voltage.min(i16::MAX as u16);
        state.bytes(&mut self.latched);
    }
}
