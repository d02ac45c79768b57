//! The public Z80 vectors of <https://github.com/SingleStepTests/z80> (MIT licence).
//!
//! `Z80_VECTORS` names their folder: `v1` of that repository, whose files are JSON arrays, or a
//! selection from it as gzip'd JSON Lines. We run the first 100 of each opcode at commit `cbfec3c`.

mod flat;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use flat::{Access, Flat, Kind};
use flate2::read::GzDecoder;
use pacboard_z80::{Cpu, Instruction, Registers};
use serde::Deserialize;

#[derive(Deserialize)]
struct Vector {
    name: String,
    initial: State,
    r#final: State,
    #[serde(default)]
    ports: Vec<(u16, u8, char)>,
    cycles: Vec<(Option<u16>, Option<u8>, String)>,
}

#[derive(Deserialize)]
struct State {
    a: u8,
    f: u8,
    b: u8,
    c: u8,
    d: u8,
    e: u8,
    h: u8,
    l: u8,
    af_: u16,
    bc_: u16,
    de_: u16,
    hl_: u16,
    ix: u16,
    iy: u16,
    sp: u16,
    pc: u16,
    wz: u16,
    i: u8,
    r: u8,
    im: u8,
    iff1: u8,
    iff2: u8,
    ei: u8,
    q: u8,
    ram: Vec<(u16, u8)>,
}

impl State {
    fn registers(&self) -> Registers {
        Registers {
            af: u16::from_be_bytes([self.a, self.f]),
            bc: u16::from_be_bytes([self.b, self.c]),
            de: u16::from_be_bytes([self.d, self.e]),
            hl: u16::from_be_bytes([self.h, self.l]),
            af2: self.af_,
            bc2: self.bc_,
            de2: self.de_,
            hl2: self.hl_,
            ix: self.ix,
            iy: self.iy,
            sp: self.sp,
            pc: self.pc,
            wz: self.wz,
            i: self.i,
            r: self.r,
            im: self.im,
            iff1: self.iff1 == 1,
            iff2: self.iff2 == 1,
            halt: false,
            after_ei: self.ei == 1,
            q: self.q != 0,
        }
    }
}

impl Vector {
    /// The vectors show a strobe one or two T-states into its cycle, and a read's data just after.
    fn accesses(&self) -> Vec<Access> {
        let strobes = self.cycles.iter().enumerate().filter(|(_, cycle)| cycle.2 != "----");
        let access = |(t, (address, _, pins)): (usize, &(Option<u16>, _, String))| {
            let (kind, start, data) = match pins.as_str() {
                "r-m-" => (Kind::Read, t - 1, t + 1),
                "-wm-" => (Kind::Write, t - 1, t),
                "r--i" => (Kind::In, t - 2, t + 1),
                "-w-i" => (Kind::Out, t - 2, t),
                _ => panic!("{}: unknown pins {pins}", self.name),
            };
            (start as u64, kind, address.unwrap(), self.cycles[data].1.unwrap())
        };
        strobes.map(access).collect()
    }

    fn check_disassembly(&self, bus: &Flat) {
        let (name, pc) = (&self.name, self.initial.pc);
        let instruction = Instruction::decode(pc, |address| bus.ram[usize::from(address)]);
        let (least, most) = instruction.tstates();
        assert!([least, most].contains(&(self.cycles.len() as u64)), "{name}");

        let length = instruction.bytes().len();
        let in_sequence = |(offset, access): &(u16, Access)| {
            (access.1, access.2) == (Kind::Read, pc.wrapping_add(*offset))
        };
        assert!((0..).zip(self.accesses()).take_while(in_sequence).count() >= length, "{name}");
        let text = instruction.text(|_| None);
        let jumps = text.starts_with('j')
            || text.starts_with("djnz")
            || instruction.is_call()
            || instruction.is_return();
        if !jumps && !instruction.can_repeat() {
            assert_eq!(pc.wrapping_add(length as u16), self.r#final.pc, "{name}");
        }
    }

    fn check(&self, bus: &mut Flat) {
        let name = &self.name;
        for &(address, byte) in &self.initial.ram {
            bus.ram[usize::from(address)] = byte;
        }
        bus.port = self.ports.first().map_or(0, |port| port.1);
        let mut cpu = Cpu::new(&self.initial.registers());
        self.check_disassembly(bus);
        let tstates = bus.step(&mut cpu);

        let (mut actual, mut expected) = (cpu.registers(), self.r#final.registers());
        expected.halt = ["76", "DD 76", "FD 76"].iter().any(|halt| name.starts_with(halt));
        // The vectors hold Q as a copy of F, so they cannot show it when F is 0.
        actual.q &= actual.af & 0xFF != 0;
        // Whether Q survives a prefix is in doubt, and with it flag bits 3 and 5.
        if ["DD 37", "DD 3F", "FD 37", "FD 3F"].iter().any(|doubtful| name.starts_with(doubtful)) {
            for registers in [&mut actual, &mut expected] {
                registers.af &= !0x28;
                registers.q &= registers.af & 0xFF != 0;
            }
        }
        assert_eq!(actual, expected, "{name}");
        assert_eq!(tstates, self.cycles.len() as u64, "{name}");
        assert_eq!(bus.log, self.accesses(), "{name}");
        assert_eq!(cpu.last_instruction(), self.initial.pc, "{name}");
        for &(address, byte) in &self.r#final.ram {
            assert_eq!(bus.ram[usize::from(address)], byte, "{name}: at {address:04X}");
        }
    }
}

/// The vectors in one file, which may be none.
fn read_vectors(path: &Path) -> Vec<Vector> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => serde_json::from_slice(&fs::read(path).unwrap()).unwrap(),
        Some("gz") => BufReader::new(GzDecoder::new(File::open(path).unwrap()))
            .lines()
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "needs the public vectors: set Z80_VECTORS to folder v1 of SingleStepTests/z80"]
fn every_vector_passes() {
    let folder = std::env::var("Z80_VECTORS").unwrap_or_default();
    let Ok(entries) = fs::read_dir(&folder) else {
        panic!("DID NOT RUN: set Z80_VECTORS to folder v1 of github.com/SingleStepTests/z80");
    };
    let mut bus = Flat::new(&[]);
    let mut count = 0;
    for entry in entries {
        for vector in read_vectors(&entry.unwrap().path()) {
            vector.check(&mut bus);
            count += 1;
        }
    }
    assert!(count >= 160_400, "only {count} vectors in {folder}");
    println!("{count} vectors passed");
}
