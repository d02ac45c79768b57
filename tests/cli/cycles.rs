//! `cycles`, `events` and the trace of the pins, against sigrok and the FPGA's probes.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Image, Sandbox, repository};

/// Builds a probe's chips in the folder `probe`, and returns its cases.
fn build_probe(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    let mut python = sandbox.program("python3");
    python.arg(repository("tests/fpga-probes/build.py")).args([name, "probe"]);
    let built = python.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    serde_json::from_slice(&built.stdout).unwrap()
}

fn results_of(sandbox: &Sandbox, program: &str, script: &str) -> String {
    sandbox.write("script", script);
    sandbox.run(&format!("debug {program} --headless --script script")).ends(0, &[]).stdout
}

#[test]
#[ignore = "needs pasmo and Python"]
fn the_lengths_in_cycles_are_the_fpgas() {
    /// No case has more steps than this.
    const STEPS: usize = 4;
    let sandbox = Sandbox::new();
    let mut cases = build_probe(&sandbox, "waits");
    // The FPGA's soft Z80 gives these the wrong length even in ROM.
    cases.retain(|case| {
        let name = case["name"].as_str().unwrap();
        !["ret", "rld", "rrd", "ini", "outi"].iter().any(|start| name.starts_with(start))
            && !["in a,(", "out (", "mode 2"].iter().any(|part| name.contains(part))
    });
    let script = cases.iter().map(|case| {
        let steps = "step\ncycles\nprint pc\n".repeat(STEPS);
        format!("until ${:X}\n{steps}back {}\n", case["from"].as_u64().unwrap(), STEPS - 1)
    });
    let said = results_of(&sandbox, "probe", &script.collect::<String>());

    // Each step's T-states, and PC after it.
    let (mut steps, mut tstates) = (Vec::new(), 0);
    for line in said.lines() {
        if line.starts_with('$') {
            let pc: u64 = line.split(' ').nth(1).unwrap().parse().unwrap();
            steps.push((std::mem::take(&mut tstates), pc));
        } else if line.starts_with("  ") && !line.starts_with("  cycle") {
            tstates += line.split_whitespace().find_map(|word| word.parse::<u64>().ok()).unwrap();
        }
    }
    let results = std::fs::read(repository("tests/fpga-probes/results/waits.json")).unwrap();
    let results: Value = serde_json::from_slice(&results).unwrap();
    assert_eq!((cases.len(), steps.len()), (212, 212 * STEPS));
    for (case, steps) in cases.iter().zip(steps.chunks(STEPS)) {
        let name = case["name"].as_str().unwrap();
        let last = steps.iter().position(|&(_, pc)| case["to"] == pc).expect(name);
        let length: u64 = steps[..=last].iter().map(|(tstates, _)| tstates).sum();
        assert_eq!(results["lengths"][name], length, "{name}");
    }
}

/// On each line of its third frame, the probe changes one tile about when that is fetched, and
/// changes it back. So that line differs from the second frame's only if the write came first.
#[test]
#[ignore = "needs pasmo and Python"]
fn each_write_is_on_the_side_of_the_beam_that_the_fpgas_picture_shows() {
    let sandbox = Sandbox::new();
    build_probe(&sandbox, "tile-code");
    let said = results_of(&sandbox, "probe", "frame 3\nevents\n");
    let writes = Vec::from_iter(said.lines().filter(|line| line.contains("the beam")).step_by(2));
    assert_eq!(writes.len(), 224);
    let [still, written] = [2, 3].map(|frame| {
        let path = repository(&format!("tests/fpga-probes/results/tile-code-frame-{frame}.png"));
        Image::read(path.as_ref())
    });
    let mut shown = 0;
    for (line, event) in (40..).zip(writes) {
        assert!(event.starts_with(&format!("line {line:3} ")), "{event}");
        let x = 263 - line;
        let is_shown = (0..288).any(|y| still.at(x, y) != written.at(x, y));
        let is_in_time = event.contains("ahead of") || event.ends_with(&format!("line {line}"));
        assert_eq!(is_in_time, is_shown, "{event}");
        shown += usize::from(is_shown);
    }
    assert!((50..174).contains(&shown), "both sides are to be tried, but {shown} writes show");
}

/// Random documented instructions that neither jump nor halt, with their data in RAM, where reads
/// wait. Interrupts are on.
fn random_program(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    // LD SP,$4FC0; IM 1; LD A,1; LD ($5000),A; EI; JP $0050
    let mut code = vec![0x31, 0xC0, 0x4F, 0xED, 0x56, 0x3E, 1, 0x32, 0, 0x50, 0xFB, 0xC3, 0x50, 0];
    code.resize(0x38, 0);
    // XOR A; LD ($5000),A; RET
    code.extend([0xAF, 0x32, 0, 0x50, 0xC9]);
    code.resize(0x50, 0);
    while code.len() < 0x3F00 {
        let (byte, row, index) =
            (random.u8(..), random.u8(..8) << 3, [0xDD, 0xFD][random.usize(..2)]);
        code.extend(match random.u8(..11) {
            0 => {
                vec![0x21, byte, 0x4D, 0xCB, random.choice([0x06, 0x16, 0x3E, 0x46, 0xFE]).unwrap()]
            }
            1 => vec![0x21, byte, 0x4D, 0x86 | row],
            2 => vec![index, 0x21, byte, 0x4D, index, 0x34, byte >> 1],
            3 => vec![index, 0x21, byte, 0x4D, index, 0xCB, byte >> 1, 0xC6 | row],
            4 => vec![0xC6 | row, byte],
            5 => vec![0xC5 | row & 0x30, 0xC1 | byte & 0x30],
            6 => vec![random.choice([0xD3, 0xDB]).unwrap(), byte],
            7 => vec![0xED, random.choice([0x44, 0x4A, 0x52, 0x78, 0x79]).unwrap()],
            8 => vec![random.choice([0x22, 0x2A, 0x32, 0x3A]).unwrap(), byte, 0x4E],
            9 => vec![random.choice([0x10, 0x18, 0x20, 0x38]).unwrap(), 0],
            _ => vec![0x80 | row | random.u8(..6)],
        });
    }
    code
}

/// An instruction's words, with each number in decimal and without a relative jump's target.
fn plain(instruction: &str) -> Vec<String> {
    let lower = instruction.to_lowercase();
    let words = lower.split([' ', ',', '(', ')', '+']).filter(|word| !word.is_empty());
    let mut words = Vec::from_iter(words.map(|word| {
        let hex = word.strip_prefix('$').or(word.strip_suffix('h'));
        hex.and_then(|hex| u16::from_str_radix(hex, 16).ok())
            .map_or(word.into(), |it| it.to_string())
    }));
    if matches!(words[0].as_str(), "jr" | "djnz") {
        words.retain(|word| word.starts_with(char::is_alphabetic));
    }
    words
}

#[test]
#[ignore = "needs sigrok-cli"]
fn sigrok_reads_the_instructions_that_ran_from_the_pins() {
    let sandbox = Sandbox::new();
    sandbox.write("random.bin", random_program(2966));
    let traced = |file| format!("goto 44000\ntrace {file}\ngoto 56000\ntrace off\n");
    results_of(&sandbox, "random.bin", &(traced("pins.VCD") + &traced("steps.txt")));

    let wires = ["m1", "rd", "wr", "mreq", "iorq"].map(String::from).into_iter();
    let wires = wires.chain((0..8).map(|bit| format!("d{bit}")));
    let wires = wires.chain((0..16).map(|bit| format!("a{bit}")));
    let decoder = wires.fold("z80".to_owned(), |all, wire| format!("{all}:{wire}={wire}"));
    let mut sigrok = sandbox.program("sigrok-cli");
    sigrok.args(["-I", "vcd:downsample=162760", "-i", "pins.VCD", "-A", "z80=instr:warn"]);
    let decoded =
        String::from_utf8(sigrok.args(["-P", &decoder]).output().unwrap().stdout).unwrap();
    let theirs = Vec::from_iter(decoded.lines().map(|line| line.trim_start_matches("z80-1: ")));

    let steps = sandbox.text("steps.txt").replace("IRQ_ENABLE", "$5000");
    assert_eq!(steps.matches("(interrupt)").count(), 1);
    let ran = steps.lines().filter(|line| !line.contains("(interrupt)"));
    let ours = Vec::from_iter(ran.map(|line| line[31..].split(';').next().unwrap().trim()));
    // sigrok ends an instruction only when the next begins.
    assert!(theirs.len() > 900 && theirs.len() + 1 == ours.len(), "{}\n{decoded}", ours.len());
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        assert_eq!(plain(ours), plain(theirs));
    }
}

/// Each wire of a VCD, as a `0` or a `1` for each half T-state.
fn waves(vcd: &str) -> BTreeMap<&str, String> {
    let (head, body) = vcd.split_once("$enddefinitions").unwrap();
    let wires = head.lines().filter_map(|line| line.strip_prefix("$var wire 1 "));
    let wave = |code: &str| {
        let mut level = '?';
        let moments = body.split('#').skip(1).map(|moment| {
            let change = moment.lines().skip(1).find(|line| &line[1..] == code);
            level = change.map_or(level, |line| line.chars().next().unwrap());
            level
        });
        let mut wave: String = moments.collect();
        // The last time only ends the one before.
        wave.pop();
        wave
    };
    wires.map(|wire| (wire.split(' ').nth(1).unwrap(), wave(&wire[..1]))).collect()
}

/// The expected edges are those of the Z80's published timing, with one wait state in the read.
#[test]
fn the_pins_follow_the_z80s_timing_and_the_boards_waits() {
    let sandbox = Sandbox::new();
    // LD HL,$4C00; LD A,(HL); LD (HL),A
    sandbox.write("three.bin", [0x21, 0x00, 0x4C, 0x7E, 0x77]);
    let script = "step\ntrace pins.vcd\nstep\ncycles\nstep\ntrace off\n";
    let said = results_of(&sandbox, "three.bin", script);
    let rows =
        Vec::from_iter(said.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    assert_eq!(rows[0], "0003 ld a,(hl): 8 T-states, from 10");
    assert_eq!(rows[2..], ["fetch $0003 $7E 4 0 ROM 6E", "read $4C00 $00 4 1 work RAM"]);

    let vcd = sandbox.text("pins.vcd");
    let waves = waves(&vcd);
    assert_eq!(waves.len(), 36);
    for (wire, expected) in [
        // A fetch, a read, a fetch and a write.
        ("clk", "10101010 10101010 10101010 101010"),
        ("m1", "00001111 11111111 00001111 111111"),
        ("mreq", "10001001 10000001 10001001 100001"),
        ("rd", "10001111 10000001 10001111 111111"),
        ("wr", "11111111 11111111 11111111 111001"),
        ("rfsh", "11110000 11111111 11110000 111111"),
        ("wait", "11111111 11001111 11111111 111111"),
        ("a14", "00000000 11111111 00000000 111111"),
        // R is 1 and then 2.
        ("a0", "11111111 00000000 00000000 000000"),
        ("a1", "11110000 00000000 00001111 000000"),
    ] {
        assert_eq!(waves[wire], expected.replace(' ', ""), "{wire}");
    }
}
