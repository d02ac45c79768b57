//! The audio circuit, against calculation and against ngspice.

use std::fmt::Write;
use std::process::Command;

use super::*;

/// A voice's frequency, waveform and volume.
type Note = (u32, u8, u8);

const SILENT: Note = (0, 0, 0);
const RATE: usize = 48_000;

fn playing(behaviour: Behaviour, notes: [Note; 3]) -> Wsg {
    let mut writes = Vec::new();
    for (nibbles, (frequency, waveform, volume)) in VOICES.into_iter().zip(notes) {
        writes.extend([(nibbles.end, waveform), (16 + nibbles.end, volume)]);
        let shifts = nibbles.rev().zip([16, 12, 8, 4, 0]);
        writes.extend(shifts.map(|(nibble, shift)| (16 + nibble, (frequency >> shift) as u8)));
    }
    chip(behaviour, &writes)
}

fn heard(behaviour: Behaviour, notes: [Note; 3], passes: u64) -> Vec<f64> {
    let mut output = Vec::new();
    let samples = samples_until(&mut playing(behaviour, notes), 32 * passes);
    Resampler::new(RATE as f64).convert(&samples, &mut output);
    output.into_iter().map(f64::from).collect()
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

#[test]
fn the_volume_is_a_divider_against_the_load() {
    let settled = |volume| samples_until(&mut playing(CIRCUIT, [(0, 1, volume); 3]), 32 * 200)[199];
    // The sample's resistors are 263 ohms together, the four of the volume 5,700, and the load 12,880.
    let divided = |ohms: f64| 12_880.0 / (12_880.0 + 263.0 + ohms);
    assert!((31_950..=32_050).contains(&settled(15)), "{}", settled(15));
    for (volume, ohms) in [(1, 100_080.0), (2, 47_080.0), (4, 22_080.0), (8, 10_080.0)] {
        let expected = 32_000.0 * divided(ohms) / divided(5_700.0);
        assert!((f64::from(settled(volume)) / expected - 1.0).abs() < 0.005, "{volume}");
    }
}

#[test]
fn at_volume_0_the_capacitor_drains_through_the_load() {
    let mut wsg = playing(CIRCUIT, [(0, 1, 15); 3]);
    samples_until(&mut wsg, 32 * 200);
    wsg.set_enabled(false, Time(32 * 200));
    let tail = samples_until(&mut wsg, 32 * 400);
    // 12,880 ohms and 10 nF are 12.4 passes.
    let fall = f64::from(tail[14]) / f64::from(tail[2]);
    assert!((fall - (-12.0 / 12.365_f64).exp()).abs() < 0.005, "{fall}");
    assert_eq!(tail[199], 0);
}

#[test]
fn it_is_as_loud_as_the_plain_mix_up_to_a_high_note() {
    let loudness = |behaviour, notes| {
        heard(behaviour, notes, 19_200)[4800..].iter().map(|it| it * it).sum::<f64>()
    };
    // From 47 to 1,125 Hz.
    for frequency in [0x200, 0x1000, 0x3000] {
        for volume in [1, 8, 15] {
            let note = (frequency, 0, volume);
            for notes in [[note, SILENT, SILENT], [SILENT, note, note], [note; 3]] {
                assert!(loudness(CIRCUIT, notes) >= loudness(BOARD, notes), "{notes:?}");
            }
        }
    }
}

#[test]
fn nothing_clips() {
    // The widest swing there is: from full scale to nothing, once C46 has settled.
    let slowest = heard(CIRCUIT, [(0x10, 0, 15); 3], 100_000);
    let peak = slowest.iter().fold(0.0, |peak: f64, sample| peak.max(sample.abs()));
    assert!((30_000.0..32_700.0).contains(&peak), "{peak}");
    for volumes in 0..0x1000_u16 {
        let notes = [0, 4, 8].map(|shift| (0, 1, (volumes >> shift) as u8 & 15));
        let samples = samples_until(&mut playing(CIRCUIT, notes), 32 * 150);
        assert!(samples.iter().all(|sample| (0..32_100).contains(sample)), "{volumes:X}");
    }
}

/// The schematic, with the latch's eight bits read from a file.
const NETLIST: &str = "audio
Alatch [l0 l1 l2 l3 l4 l5 l6 l7] latch
.model latch d_source(input_file=\"latch.txt\")
Apins [l0 l1 l2 l3 l4 l5 l6 l7] [s0 s1 s2 s3 v0 v1 v2 v3] pins
.model pins dac_bridge(out_low=0 out_high=4 t_rise=10n t_fall=10n)
Rs0 s0 wave 4.7k
Rs1 s1 wave 2.2k
Rs2 s2 wave 1k
Rs3 s3 wave 470
.model cd4066 sw(vt=2 ron=80 roff=1g)
S0 wave w0 v0 0 cd4066
S1 wave w1 v1 0 cd4066
S2 wave w2 v2 0 cd4066
S3 wave w3 v3 0 cd4066
Rv0 w0 out 100k
Rv1 w1 out 47k
Rv2 w2 out 22k
Rv3 w3 out 10k
C1 out 0 10n
R5 out 0 22k
R96 out pot 22k
Rpot pot 0 10k
C46 pot amp 100n
R92 amp 0 100k
.control
save amp
tran 1.3020833333u END uic
linearize amp
wrdata amp.txt amp
quit
.endc
.end
";

/// The amplifier's input, eight times in each pass.
fn simulated(notes: [Note; 3], passes: u64) -> Vec<f64> {
    let waveforms = playing(CIRCUIT, notes).waveforms;
    let seconds = |tstates: u64| tstates as f64 / CPU_HZ as f64;
    let mut latch = format!("0{}\n", " 0s".repeat(8));
    for pass in 0..passes {
        // The T-states at which the voices are loaded.
        for ((frequency, waveform, volume), tstate) in notes.into_iter().zip([20, 30, 40]) {
            let phase = (u64::from(frequency) * (pass + 1)) >> 15 & 31;
            let byte = volume << 4 | waveforms[32 * usize::from(waveform) + phase as usize];
            let bits = String::from_iter((0..8).map(|bit| format!(" {}s", byte >> bit & 1)));
            writeln!(latch, "{:e}{bits}", seconds(32 * pass + tstate)).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("latch.txt"), latch).unwrap();
    std::fs::write(path("audio.cir"), NETLIST.replace("END", &seconds(32 * passes).to_string()))
        .unwrap();
    let ran = Command::new("ngspice").args(["-b", "audio.cir"]).current_dir(&folder).output();
    let text = std::fs::read_to_string(path("amp.txt")).unwrap_or_else(|_| panic!("{ran:?}"));
    let volts = text.lines().map(|line| line.split_whitespace().nth(1).unwrap().parse().unwrap());
    volts.take(8 * passes as usize).collect()
}

/// The amplitude of the tone that has this many `cycles` in `samples`, through a Hann window.
fn tone(samples: &[f64], cycles: u64) -> f64 {
    let sum = |wave: fn(f64) -> f64| -> f64 {
        let term = |(n, sample): (usize, &f64)| {
            let angle = TAU * n as f64 / samples.len() as f64;
            sample * (1.0 - angle.cos()) * wave(angle * cycles as f64)
        };
        samples.iter().enumerate().map(term).sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / samples.len() as f64
}

#[test]
#[ignore = "needs ngspice"]
fn it_agrees_with_ngspice_within_a_decibel_up_to_8_khz() {
    // Each case has its notes, and a frequency of which theirs are multiples. 0x800 is 187.5 Hz.
    let cases: [([Note; 3], u64); 10] = [
        ([(0x1000, 0, 15); 3], 0x800),
        ([(0x1000, 2, 1); 3], 0x800),
        ([(0x0800, 0, 15), SILENT, SILENT], 0x800),
        ([SILENT, (0x1800, 2, 1), SILENT], 0x800),
        ([SILENT, SILENT, (0x1000, 0, 6)], 0x800),
        ([(0x15000, 0, 10), SILENT, SILENT], 0x800),
        ([(0x1000, 0, 2), (0, 1, 15), SILENT], 0x800),
        ([(0x0800, 0, 15), (0x2000, 0, 3), (0x5000, 0, 8)], 0x800),
        ([(0x6000, 0, 4), (0x3800, 0, 12), (0x1000, 0, 5)], 0x800),
        ([SILENT, SILENT, (0x0200, 0, 9)], 0x200),
    ];
    // The amplifier's gain is not known, so the very first tone sets it for all.
    let mut gain = None;
    for (notes, lowest) in cases {
        const PERIODS: u64 = 4;
        let passes = (PERIODS << 20) / lowest;
        let (ours, theirs) = (heard(CIRCUIT, notes, passes), simulated(notes, passes));
        let harmonics = 1..=(8000 << 20) / u64::from(SAMPLE_HZ) / lowest;
        let tones =
            harmonics.map(|it| (it, [&ours, &theirs].map(|sound| tone(sound, PERIODS * it))));
        let tones = Vec::from_iter(tones);
        let loudest = tones.iter().fold(0.0, |most: f64, (_, [_, theirs])| most.max(*theirs));
        assert!(loudest > 0.005, "{notes:X?}: ngspice gave {loudest} V");
        let mut worst: f64 = 0.0;
        for &(harmonic, [ours, theirs]) in &tones {
            if theirs > loudest / 200.0 {
                let error = decibels(ours / theirs / *gain.get_or_insert(ours / theirs));
                assert!(error.abs() < 1.0, "{notes:X?}, harmonic {harmonic}: {error:.2} dB");
                worst = worst.max(error.abs());
            }
        }
        println!("{notes:X?}: within {worst:.2} dB");
    }
}
