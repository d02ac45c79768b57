use std::f64::consts::TAU;

use super::*;

mod circuit;

const BOARD: Behaviour =
    Behaviour { live_accumulators: true, time_shared: true, has_circuit: false };
const CIRCUIT: Behaviour = Behaviour { has_circuit: true, ..BOARD };
const MAME: Behaviour =
    Behaviour { live_accumulators: false, time_shared: false, has_circuit: false };

/// Waveform 0 is a square, 1 is all 15s, and 2 counts up to 15 twice.
fn chip(behaviour: Behaviour, writes: &[(usize, u8)]) -> Wsg {
    let wave = |at: usize| [if at < 16 { 15 } else { 0 }, 15, at as u8 % 16][at / 32 % 3];
    let mut wsg = Wsg::new(&std::array::from_fn(wave), behaviour);
    wsg.set_enabled(true, Time(0));
    for &(register, data) in writes {
        wsg.write(register, data, Time(0));
    }
    wsg
}

fn samples_until(wsg: &mut Wsg, tstates: u64) -> Vec<i16> {
    let mut samples = Vec::new();
    wsg.catch_up(Time(tstates));
    wsg.take_samples(&mut samples);
    samples
}

fn steady_level(behaviour: Behaviour, writes: &[(usize, u8)]) -> f64 {
    samples_until(&mut chip(behaviour, writes), 96)[2].into()
}

/// The amplitude of one frequency in a second of sound.
fn amplitude(samples: &[i16], hz: f64) -> f64 {
    let rate = samples.len() as f64;
    let sum = |wave: fn(f64) -> f64| -> f64 {
        (0..).zip(samples).map(|(n, &s)| f64::from(s) * wave(TAU * hz * f64::from(n) / rate)).sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / rate
}

#[test]
fn each_voice_has_the_pitch_of_its_frequency() {
    // 0x01000 x 96000 / 2^20 = 375 Hz.
    for (frequency, volume) in [(0x13, 0x15), (0x18, 0x1A), (0x1D, 0x1F)] {
        let samples = samples_until(&mut chip(BOARD, &[(frequency, 1), (volume, 15)]), CPU_HZ);
        assert_eq!(samples.len(), 96_000);
        assert_eq!(samples.windows(2).filter(|pair| pair[1] < pair[0]).count(), 375);
    }
}

#[test]
fn the_board_mixes_five_five_six_and_mame_equally() {
    let levels =
        |behaviour| [5, 10, 15].map(|wave| steady_level(behaviour, &[(wave, 1), (wave + 16, 15)]));
    assert_eq!(levels(BOARD), [5.0, 5.0, 6.0].map(|share| 28_800.0 * share / 16.0));
    assert_eq!(levels(MAME), [7.0 * 15.0 * 128.0 / 3.0; 3]);
}

#[test]
fn the_boards_bits_weigh_as_their_resistors() {
    let full = steady_level(BOARD, &[(5, 1), (0x15, 15)]);
    for (bit, weight) in [0.057, 0.120, 0.257, 0.566].into_iter().enumerate() {
        assert!((steady_level(BOARD, &[(5, 1), (0x15, 1 << bit)]) / full - weight).abs() < 0.001);
    }
    for (bit, weight) in [0.056, 0.120, 0.264, 0.561].into_iter().enumerate() {
        let phase = 1 << bit;
        let writes = [(5, 2), (0x15, 15), (4, phase >> 1), (3, (phase & 1) << 3)];
        assert!((steady_level(BOARD, &writes) / full - weight).abs() < 0.001);
    }
}

#[test]
fn only_the_board_lets_the_cpu_set_the_phase() {
    let second_half = [(0x15, 15), (4, 8)];
    assert_eq!(steady_level(BOARD, &second_half), 0.0);
    assert_eq!(steady_level(MAME, &second_half), steady_level(MAME, &[(0x15, 15)]));
}

#[test]
fn only_the_boards_accumulators_run_in_silence() {
    for (behaviour, phase) in [(BOARD, 100 * 0x01000), (MAME, 0)] {
        let mut wsg = chip(behaviour, &[(0x13, 1)]);
        wsg.catch_up(Time(100 * 32));
        assert_eq!(wsg.accumulator(0), phase);
    }
}

#[test]
fn a_write_is_heard_in_the_same_pass_if_it_beats_the_voices_step() {
    // Voice 1 is played by step 5, at T-state 19.
    for (at, level) in [(18, 9000), (20, 0)] {
        let mut wsg = chip(BOARD, &[(5, 1)]);
        wsg.write(0x15, 15, Time(at));
        assert_eq!(samples_until(&mut wsg, 96), [0, level, 9000]);
    }
}

#[test]
fn whole_passes_equal_single_steps() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut lagging = Wsg::new(
            &std::array::from_fn(|_| rng.u8(..)),
            [BOARD, MAME, CIRCUIT][seed as usize % 3],
        );
        let mut stepped = lagging.clone();
        for t in (0..100_000).step_by(2) {
            stepped.catch_up(Time(t));
            if rng.u8(..100) == 0 {
                let (register, data) = (rng.usize(..33), rng.u8(..));
                for wsg in [&mut lagging, &mut stepped] {
                    match register {
                        32 => wsg.set_enabled(data > 50, Time(t)),
                        _ => wsg.write(register, data, Time(t)),
                    }
                }
            }
        }
        assert_eq!(samples_until(&mut lagging, 100_000), samples_until(&mut stepped, 100_000));
    }
}

fn resampled_second(writes: &[(usize, u8)], rate: u32) -> Vec<i16> {
    let samples = samples_until(&mut chip(BOARD, writes), 2 * CPU_HZ);
    let mut output = Vec::new();
    Resampler::new(rate.into()).convert(&samples, &mut output);
    assert_eq!(output.len(), 2 * rate as usize);
    output.split_off(rate as usize)
}

#[test]
fn any_rate_keeps_the_tone_and_loses_the_dc() {
    for rate in [8_000, 44_100, 48_000, 192_000] {
        let output = resampled_second(&[(0x13, 2), (0x15, 15)], rate);
        // A square of height 9000 has a fundamental of 9000 x 2 / pi. Allow the filter 1 dB.
        assert!((amplitude(&output, 750.0) / 5730.0 - 1.0).abs() < 0.1, "{rate}");
        assert!(amplitude(&output, 0.0) < 10.0, "{rate}");
    }
}

#[test]
fn harmonics_too_high_for_the_rate_do_not_fold_back() {
    // The third harmonic of 12 kHz would fold to 8.1 kHz, at over a third of the tone's level.
    let output = resampled_second(&[(0x14, 2), (0x15, 15)], 44_100);
    assert!(amplitude(&output, 8_100.0) < amplitude(&output, 12_000.0) / 300.0);
}

#[test]
fn resampling_is_the_same_in_any_batches() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rate in [1e3, 22_050.0, 48_003.7, 96e3, 1e6] {
        // The widest swings, which would show an overflow, with some steady stretches.
        let mut samples = Vec::new();
        for level in [i16::MIN, i16::MAX].repeat(100) {
            let longest = if rng.u8(..20) == 0 { 2000 } else { 4 };
            samples.resize(samples.len() + rng.usize(1..longest), level);
        }
        let (mut whole, mut pieces) = (Vec::new(), Vec::new());
        Resampler::new(rate).convert(&samples, &mut whole);
        let (mut resampler, mut rest) = (Resampler::new(rate), &samples[..]);
        while !rest.is_empty() {
            let batch = rest.split_off(..rng.usize(..200).min(rest.len())).unwrap();
            resampler.convert(batch, &mut pieces);
        }
        assert_eq!(whole, pieces, "{rate}");
    }
}
