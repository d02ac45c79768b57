//! Long runs, breaks and the short cut to ROM must all give what single steps do.

use fastrand::Rng;
use pacboard_bus::{Bus, Clock, Time};
use pacboard_z80::{Cpu, Registers};

const ROM: usize = 0x4000;

/// ROM, then RAM.
#[derive(Clone, PartialEq)]
struct Board {
    memory: Vec<u8>,
    /// /INT is low while there is one.
    vector: Option<u8>,
    /// Whether every seventh address is a breakpoint.
    has_breaks: bool,
    last_break: Time,
    writes: Vec<(Time, u16, u8)>,
}

impl Bus for Board {
    fn may_break_at(&self, address: u16) -> bool {
        self.has_breaks && address.is_multiple_of(7)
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
        self.vector.is_some()
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        self.vector.take().unwrap()
    }
}

/// Prefixes and EI, which make it hard to say where an instruction starts and what may follow it.
fn awkward_byte(rng: &mut Rng) -> u8 {
    rng.choice([0xCB, 0xCB, 0xDD, 0xED, 0xED, 0xFD, 0xFB]).unwrap()
}

/// Mostly awkward bytes and short block instructions, whose flags between two rounds are special.
fn program(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < 0x10000 {
        bytes.extend([rng.u8(..), rng.u8(..)].iter().filter(|&&byte| byte != 0x76));
        bytes.extend((0..rng.usize(..20)).map(|_| awkward_byte(rng)));
        // LD BC,count; EI; the block instruction; PUSH AF
        bytes.extend([0x01, rng.u8(1..9), rng.u8(..2), 0xFB, 0xED, 0xB0 | rng.u8(..) & 0x0B, 0xF5]);
    }
    bytes.truncate(0x10000);
    bytes
}

#[test]
fn a_run_passes_through_the_states_that_single_steps_do() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let memory = program(&mut rng);
        let rom = memory[..if rng.bool() { ROM } else { 0 }].to_vec();
        let mut stepped =
            Board { memory, vector: None, has_breaks: false, last_break: Time(0), writes: vec![] };
        let mut run = Board { has_breaks: rng.bool(), ..stepped.clone() };
        let (mut registers, mut now) = (Registers::default(), Time(0));
        for _ in 0..300 {
            let start = Registers { pc: rng.u16(..ROM as u16), im: rng.u8(..3), ..registers };
            let [mut slow, mut quick] = [Cpu::new(&start), Cpu::new(&start)];
            stepped.vector = rng.bool().then(|| awkward_byte(&mut rng));
            run.vector = stepped.vector;
            let deadline = now + rng.u64(1..1000);
            while now < deadline {
                let stop = quick.run(&mut run, &rom, now, deadline);
                if stop == now {
                    continue;
                }
                while now < stop {
                    now = slow.run(&mut stepped, &[], now, now + 1);
                }
                registers = slow.registers();
                assert_eq!((stop, quick.registers()), (now, registers), "seed {seed}");
                assert_eq!(quick.last_instruction(), slow.last_instruction(), "seed {seed}");
            }
        }
        assert!(run.writes == stepped.writes, "seed {seed}");
    }
}
