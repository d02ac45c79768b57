//! Each voice's pitch and level against MAME.

use std::f64::consts::TAU;

use fastrand::Rng;
use pacboard_machine::{Inputs, Machine, Model, SAMPLE_HZ};

use crate::compare::agrees_with_mame;
use crate::script::Script;

const NOTE_FRAMES: usize = 14;
const FRAME_SAMPLES: usize = 1584;

#[derive(Debug)]
struct Note {
    voice: u16,
    /// All 20 bits, of which only the first voice has the lowest four.
    frequency: u32,
    waveform: u8,
    volume: u8,
}

fn play(script: &mut Script, note: &Note) {
    let base = 0x5050 + 5 * note.voice;
    for nibble in u16::from(note.voice > 0)..5 {
        script.write(base + nibble, (note.frequency >> (4 * nibble)) as u8);
    }
    script.write(base - 11, note.waveform);
    script.write(base + 5, note.volume);
    (0..NOTE_FRAMES).for_each(|_| script.end_frame());
    script.write(base + 5, 0);
}

/// The pitch in hertz and the RMS level of the `n`th note, away from its ends.
fn measure(sound: &[i16], n: usize) -> (f64, f64) {
    let frames = n * NOTE_FRAMES + 2..(n + 1) * NOTE_FRAMES - 2;
    let samples = &sound[frames.start * FRAME_SAMPLES..frames.end * FRAME_SAMPLES];
    let count = samples.len() as f64;
    let mean = samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / count;
    let wave: Vec<_> = samples.iter().map(|&sample| f64::from(sample) - mean).collect();
    let level = (wave.iter().map(|sample| sample * sample).sum::<f64>() / count).sqrt();

    // A cycle starts where the wave gets well above its mean, having been well below.
    let (mut starts, mut below) = (Vec::new(), false);
    for (at, &sample) in wave.iter().enumerate() {
        if below && sample > level / 2.0 {
            starts.push(at);
        }
        below = sample < -level / 2.0 || below && sample <= level / 2.0;
    }
    let cycles = starts.len() - 1;
    (f64::from(SAMPLE_HZ) * cycles as f64 / (starts[cycles] - starts[0]) as f64, level)
}

#[test]
#[ignore = "needs MAME"]
fn pitch_and_level_agree_with_mame() {
    let rng = &mut Rng::with_seed(1);
    let mut script = Script::new(rng);
    // Random waves would have no clear pitch, so these are sines. Each has its own size, to show
    // which was played, and junk in the high nibble.
    for (at, byte) in script.roms.waveforms.iter_mut().enumerate() {
        let size = 4.0 + (at / 32) as f64 / 2.0;
        *byte = *byte & 0xF0 | (7.5 + size * (at as f64 * TAU / 32.0).sin()).round() as u8;
    }
    script.write(0x5001, 1);
    let mut notes = Vec::new();
    for voice in 0..3 {
        // From 50 Hz to 7 kHz. In the lowest, 15 in the first voice's extra nibble is worth 3%.
        for frequencies in [0x21F..0x220, 0x800..0x2000, 0x2000..0x8000, 0x10000..0x13000] {
            let frequency = rng.u32(frequencies) & if voice == 0 { !0 } else { !0xF };
            notes.push(Note { voice, frequency, waveform: rng.u8(..), volume: rng.u8(2..16) });
        }
    }
    notes.iter().for_each(|note| play(&mut script, note));
    script.finish();

    let mame = agrees_with_mame(&script.roms, script.frames).sound;
    for model in [Model::Mame, Model::Board] {
        let mut machine = Machine::new(&script.roms, model, Inputs::default());
        let mut ours = Vec::new();
        for _ in 0..script.frames {
            machine.run_frame();
            ours.extend(machine.sound());
        }
        let gain = measure(&ours, 0).1 / measure(&mame, 0).1;
        for (n, note) in notes.iter().enumerate() {
            let ((pitch, level), (mame_pitch, mame_level)) = (measure(&ours, n), measure(&mame, n));
            let (pitch, level) = (pitch / mame_pitch, level / mame_level / gain);
            println!("{model:?} {note:X?}: pitch x {pitch:.5}, level x {level:.3}");
            assert!((pitch - 1.0).abs() < 0.005, "{model:?} {note:X?}: pitch x {pitch}");
            // The board mixes differently.
            assert!(model == Model::Board || (level - 1.0).abs() < 0.03, "{note:X?}: x {level}");
        }
    }
}
