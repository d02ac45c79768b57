//! Handing the CPU its ROM makes it quicker, and must change nothing else.

use fastrand::Rng;
use pacboard_bus::{Bus, Clock, Time};
use pacboard_z80::{Cpu, Registers};

const ROM: usize = 0x4000;

/// ROM, then RAM, with a breakpoint at every 37th address.
#[derive(Clone, PartialEq)]
struct Board {
    memory: Vec<u8>,
    interrupt: bool,
    last_break: Time,
    writes: Vec<(Time, u16, u8)>,
}

impl Bus for Board {
    fn may_break_at(&self, address: u16) -> bool {
        address.is_multiple_of(37)
    }

    fn breaks(&mut self, clock: &Clock) -> bool {
        std::mem::replace(&mut self.last_break, clock.now()) != clock.now()
    }

    fn read(&mut self, address: u16, _: &Clock) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, data: u8, clock: &Clock) {
        self.writes.push((clock.now(), address, data));
        if usize::from(address) >= ROM {
            self.memory[usize::from(address)] = data;
        }
    }

    fn input(&mut self, port: u16, _: &Clock) -> u8 {
        port.to_be_bytes()[0].wrapping_mul(89)
    }

    fn output(&mut self, _: u16, _: u8, _: &Clock) {}

    fn interrupt(&self) -> bool {
        self.interrupt
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        self.interrupt = false;
        0xFF
    }
}

/// Mostly short block instructions, whose flags between two rounds are the hard case.
fn program(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < 0x10000 {
        bytes.extend([rng.u8(..), rng.u8(..)].iter().filter(|&&byte| byte != 0x76));
        // LD BC,count; EI; the block instruction; PUSH AF
        bytes.extend([0x01, rng.u8(1..9), rng.u8(..4), 0xFB, 0xED, 0xB0 | rng.u8(..) & 0x0B, 0xF5]);
    }
    bytes.truncate(0x10000);
    bytes
}

/// Runs to `deadline`, and returns the time and the registers at each break and at the end.
fn run(
    (cpu, board): &mut (Cpu, Board),
    rom: &[u8],
    mut now: Time,
    deadline: Time,
) -> Vec<(Time, Registers)> {
    let mut stops = Vec::new();
    while now < deadline {
        now = cpu.run(board, rom, now, deadline);
        if now == board.last_break || now >= deadline {
            stops.push((now, cpu.registers()));
        }
    }
    stops
}

#[test]
fn a_program_runs_the_same_with_the_short_cut() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let memory = program(&mut rng);
        let rom = memory[..ROM].to_vec();
        let board = Board { memory, interrupt: false, last_break: Time(0), writes: Vec::new() };
        let mut slow = (Cpu::new(&Registers::default()), board);
        let mut quick = slow.clone();
        let mut now = Time(0);
        for _ in 0..300 {
            let (pc, interrupt) = (rng.u16(..ROM as u16), rng.bool());
            for (cpu, board) in [&mut slow, &mut quick] {
                *cpu = Cpu::new(&Registers { pc, ..cpu.registers() });
                board.interrupt = interrupt;
            }
            let deadline = now + rng.u64(1..2000);
            let stops = run(&mut slow, &[], now, deadline);
            assert_eq!(run(&mut quick, &rom, now, deadline), stops, "seed {seed}");
            now = stops[stops.len() - 1].0;
        }
        assert!(slow.1 == quick.1, "seed {seed}");
    }
}
