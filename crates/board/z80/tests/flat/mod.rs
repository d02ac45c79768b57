//! A bus of 64 KiB of RAM that logs every access.

use pacboard_bus::{Bus, Clock, Time};
use pacboard_z80::Cpu;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Read,
    Write,
    In,
    Out,
}

/// The cycle's first T-state, its kind, the address and the data.
pub type Access = (u64, Kind, u16, u8);

pub struct Flat {
    pub ram: Vec<u8>,
    /// What every port and the acknowledge cycle answer.
    pub port: u8,
    pub interrupt: bool,
    pub log: Vec<Access>,
}

impl Flat {
    pub fn new(program: &[u8]) -> Self {
        let mut ram = program.to_vec();
        ram.resize(0x10000, 0);
        Self { ram, port: 0, interrupt: false, log: Vec::new() }
    }

    /// Runs one instruction, and returns its length in T-states.
    pub fn step(&mut self, cpu: &mut Cpu) -> u64 {
        self.run(cpu, 1)
    }

    /// Runs for at least `tstates`, and returns how many it was.
    pub fn run(&mut self, cpu: &mut Cpu, tstates: u64) -> u64 {
        self.log.clear();
        let mut now = Time(0);
        while now < Time(tstates) {
            now = cpu.run(self, &[], now, Time(tstates));
        }
        now.0
    }

    fn note(&mut self, clock: &Clock, kind: Kind, address: u16, data: u8) -> u8 {
        self.log.push((clock.now().0, kind, address, data));
        data
    }
}

impl Bus for Flat {
    fn read(&mut self, address: u16, clock: &Clock) -> u8 {
        self.note(clock, Kind::Read, address, self.ram[usize::from(address)])
    }

    fn write(&mut self, address: u16, data: u8, clock: &Clock) {
        self.ram[usize::from(address)] = self.note(clock, Kind::Write, address, data);
    }

    fn input(&mut self, port: u16, clock: &Clock) -> u8 {
        self.note(clock, Kind::In, port, self.port)
    }

    fn output(&mut self, port: u16, data: u8, clock: &Clock) {
        self.note(clock, Kind::Out, port, data);
    }

    fn interrupt(&self) -> bool {
        self.interrupt
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        self.port
    }
}
