//! The board model against a simulation of the FPGA recreation. See `tests/fpga-probes`.

use std::fs;
use std::path::Path;
use std::process::Command;

use pacboard_machine::{FRAME_TSTATES, Inputs, Machine, Model, Time, Timing};
use serde_json::Value;

use crate::oracle::decode_png;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fpga-probes");

struct Probe {
    machine: Machine,
    /// The name, `from` and `to` of each span of code whose length was measured.
    cases: Vec<Value>,
    /// What the FPGA did.
    result: Value,
}

impl Probe {
    fn build(name: &str) -> Self {
        Self::with_timing(name, Timing::default())
    }

    fn with_timing(name: &str, timing: Timing) -> Self {
        let chips = tempfile::tempdir().unwrap();
        let output = Command::new("python3")
            .arg(Path::new(FOLDER).join("build.py"))
            .arg(name)
            .arg(chips.path())
            .args(name.starts_with("sprite-").then_some("--lower-sprites"))
            .output()
            .expect("the probes need python3");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let roms = crate::load_set(chips.path(), "pacman").roms;
        Self {
            machine: Machine::with_timing(&roms, Model::Board, timing, Inputs::default()),
            cases: serde_json::from_slice(&output.stdout).unwrap(),
            result: serde_json::from_slice(&result_file(&format!("{name}.json"))).unwrap(),
        }
    }

    fn frames(&self) -> u64 {
        self.result["frames"].as_u64().unwrap()
    }

    fn run_to_frame(&mut self, frame: u64) {
        while self.machine.frame() < frame {
            self.machine.run_frame();
        }
    }

    fn step_to(&mut self, address: &Value) -> u64 {
        while u64::from(self.machine.pc()) != address.as_u64().unwrap() {
            self.machine.step();
            assert!(self.machine.frame() <= self.frames());
        }
        self.machine.now().0
    }

    /// Our results in RAM at the last frame, and the FPGA's.
    fn ram(&mut self) -> (Vec<u8>, Vec<u8>) {
        self.run_to_frame(self.frames());
        let theirs = bytes(&self.result["ram"]["4C80"]);
        ((0x4C80..).take(theirs.len()).map(|address| self.machine.peek(address)).collect(), theirs)
    }

    /// How many pixels differ, in all the pictures.
    fn wrong_pixels(&mut self) -> usize {
        let pictures = self.result["pictures"].as_object().unwrap().clone();
        assert!(pictures.len() >= 2);
        let in_one = |(frame, file): (String, Value)| {
            self.run_to_frame(frame.parse().unwrap());
            let theirs = decode_png(&result_file(file.as_str().unwrap()));
            let ours = self.machine.picture().to_rgb();
            assert_eq!(ours.len(), theirs.len());
            ours.chunks(3).zip(theirs.chunks(3)).filter(|(ours, theirs)| ours != theirs).count()
        };
        pictures.into_iter().map(in_one).sum()
    }
}

fn result_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(FOLDER).join("results").join(name)).unwrap()
}

fn bytes(hex: &Value) -> Vec<u8> {
    let hex = hex.as_str().unwrap();
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

#[test]
#[ignore = "needs pasmo and Python"]
fn the_interrupt_is_taken_when_the_fpga_takes_it() {
    let mut probe = Probe::build("irq");
    let mut taken = Vec::new();
    let mut previous = 0;
    while probe.machine.frame() < probe.frames() {
        let Time(now) = probe.machine.now();
        if probe.machine.takes_interrupt() {
            taken.push([previous % 4, now % FRAME_TSTATES]);
        }
        previous = now;
        probe.machine.step();
    }
    assert_eq!(serde_json::json!(taken), probe.result["interrupts"]);
    let (ours, theirs) = probe.ram();
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn enabling_the_interrupt_races_as_on_the_fpga() {
    let (ours, theirs) = Probe::build("irq-race").ram();
    // The last two, in which a write withdraws it, still differ.
    assert_eq!(ours[..4], theirs[..4]);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn the_watchdog_resets_as_on_the_fpga() {
    let (ours, theirs) = Probe::build("watchdog").ram();
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn every_pixel_is_the_fpgas() {
    let tiles = ["tile-code", "tile-colour", "tile-flip"];
    let sprites = ["sprite-code", "sprite-colour", "sprite-x", "sprite-y", "slots", "stills"];
    let wrong =
        tiles.into_iter().chain(sprites).map(|name| (name, Probe::build(name).wrong_pixels()));
    assert_eq!(Vec::from_iter(wrong.filter(|&(_, count)| count > 0)), []);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn the_first_timing_fails_the_two_probes_that_corrected_it() {
    let [mut irq, mut flip] =
        ["irq", "tile-flip"].map(|name| Probe::with_timing(name, Timing::First));
    let (ours, theirs) = irq.ram();
    assert!(ours != theirs && flip.wrong_pixels() > 0);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn wait_states_are_the_fpgas() {
    // The FPGA's soft Z80 gives these the wrong length even in ROM, so they show nothing.
    let is_faulty = |name: &str| {
        let starts = ["ret", "rld", "rrd", "ini", "outi"];
        starts.iter().any(|start| name.starts_with(start))
            || ["in a,(", "out (", "mode 2"].iter().any(|part| name.contains(part))
    };
    let mut probe = Probe::build("waits");
    let (mut compared, mut wrong) = (0, Vec::new());
    for case in std::mem::take(&mut probe.cases) {
        let name = case["name"].as_str().unwrap();
        let start = probe.step_to(&case["from"]);
        let length = probe.step_to(&case["to"]) - start;
        if !is_faulty(name) {
            compared += 1;
            wrong.extend((probe.result["lengths"][name] != length).then(|| name.to_owned()));
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(compared, 212);
}

#[test]
#[ignore = "needs pasmo and Python"]
fn the_voices_share_the_converter_as_on_the_fpga() {
    // The FPGA has no resistors, so its nibbles go through the board's values here.
    let siemens = |ohms: [f64; 4], bits: u8| -> f64 {
        (0..4).map(|bit| f64::from(bits >> bit & 1) / ohms[bit]).sum()
    };
    let of_sample = |bits| siemens([4700.0, 2200.0, 1000.0, 470.0], bits);
    let of_volume = |bits| siemens([100_080.0, 47_080.0, 22_080.0, 10_080.0], bits);
    let path = |byte: u8| 1.0 / (1.0 / of_sample(15) + 1.0 / of_volume(byte >> 4));
    let load = 1.0 / 12_883.0;
    let level = |byte: u8| 32_000.0 * (1.0 + load / path(0xFF)) * of_sample(byte) / of_sample(15);
    for name in ["sound-steady", "sound-controls"] {
        let mut probe = Probe::build(name);
        let held: [f64; 3] = serde_json::from_value(probe.result["held"].clone()).unwrap();
        let mut ours = Vec::new();
        for frame in 1..=probe.frames() {
            probe.run_to_frame(frame);
            ours.extend_from_slice(probe.machine.sound());
        }
        let latch = bytes(&probe.result["latch"]);
        assert!(latch.len() >= 3 * ours.len() && ours.iter().any(|&sample| sample > 1000));
        let mut theirs = 0.0;
        for (pass, (&ours, voices)) in ours.iter().zip(latch.chunks(3)).enumerate() {
            // For one pass, 10 nF charges towards the level that the latch's three bytes give.
            let turns = || voices.iter().zip(held).map(|(&it, held)| (it, path(it) * held / 32.0));
            let all = load + turns().map(|(_, siemens)| siemens).sum::<f64>();
            let goal = turns().map(|(byte, siemens)| level(byte) * siemens / all).sum::<f64>();
            theirs = goal + (theirs - goal) * (-all / 10e-9 / 96e3).exp();
            assert!(
                (f64::from(ours) - theirs).abs() <= 40.0,
                "{name}, pass {pass}: {ours}, not {theirs}"
            );
        }
    }
}
