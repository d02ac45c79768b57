//! Stopping a run at chosen addresses. A run without marks pays nothing for this.

use pacboard_bus::{Bus, Clock, Time};
use pacboard_memmap::write_lands;

/// A way of using an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// An instruction starts there.
    Execute = 1,
    /// The CPU reads it, other than as an opcode.
    Read = 2,
    /// The CPU writes it.
    Write = 4,
    /// The CPU takes an interrupt. This has no address: mark address 0.
    Interrupt = 8,
    /// The CPU reads it as an opcode or a prefix.
    Fetch = 16,
    /// The CPU reads a port. Mark the port's low byte, which is all that a board decodes.
    Input = 32,
    /// The CPU writes a port, which is marked in the same way.
    Output = 64,
}

/// One marked use of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Which use it was.
    pub kind: Use,
    /// The address, as the CPU gave it.
    pub address: u16,
    /// The byte that moved.
    pub data: u8,
    /// The first T-state of its cycle.
    pub start: Time,
    /// The wait states in that cycle.
    pub waits: u8,
}

impl Access {
    /// When the byte arrives, if this is a write to memory.
    pub fn lands(&self) -> Time {
        write_lands(self.start)
    }
}

/// The uses of addresses at which a run stops.
#[derive(Clone, PartialEq, Eq)]
pub struct Marks {
    uses: Box<[u8; 0x10000]>,
    watches_rom: bool,
}

impl Default for Marks {
    fn default() -> Self {
        Self { uses: Box::new([0; _]), watches_rom: false }
    }
}

impl Marks {
    /// Marks one use of one address, and not of its mirrors.
    pub fn set(&mut self, address: u16, kind: Use) {
        self.uses[usize::from(address)] |= kind as u8;
        self.watches_rom |= matches!(kind, Use::Read | Use::Fetch) && address < 0x4000;
    }

    /// Takes back one [`set`](Self::set).
    pub fn clear(&mut self, address: u16, kind: Use) {
        self.uses[usize::from(address)] &= !(kind as u8);
    }

    /// Whether a use of an address is marked.
    #[inline(always)]
    pub fn has(&self, address: u16, kind: Use) -> bool {
        self.uses[usize::from(address)] & kind as u8 != 0
    }

    /// Whether a read of the first 16 KiB is marked, so that the CPU must not take its short cut.
    pub(crate) fn watches_rom(&self) -> bool {
        self.watches_rom
    }
}

/// What a marked run looks for, and has found.
pub(crate) struct Watch<'a> {
    pub(crate) marks: &'a Marks,
    /// An instruction that starts at this time has been stopped at already.
    pub(crate) resume_at: Option<Time>,
    pub(crate) accesses: &'a mut Vec<Access>,
    pub(crate) hit_breakpoint: bool,
}

/// A bus, with someone watching it.
pub(crate) struct Watched<'a, 'w, B> {
    pub(crate) bus: &'a mut B,
    pub(crate) marks: &'a Marks,
    pub(crate) watch: &'a mut Watch<'w>,
}

impl<B> Watched<'_, '_, B> {
    #[inline(always)]
    fn note(&mut self, kind: Use, address: u16, data: u8, start: Time, clock: &Clock) -> u8 {
        let is_port = matches!(kind, Use::Input | Use::Output);
        if self.marks.has(if is_port { address & 0xFF } else { address }, kind) {
            let waits = (clock.now().0 - start.0) as u8;
            self.watch.hit(Access { kind, address, data, start, waits }, clock);
        }
        data
    }
}

impl Watch<'_> {
    #[cold]
    fn hit(&mut self, access: Access, clock: &Clock) {
        self.accesses.push(access);
        clock.stop();
    }
}

impl<B: Bus> Bus for Watched<'_, '_, B> {
    #[inline(always)]
    fn may_break_at(&self, address: u16) -> bool {
        self.marks.has(address, Use::Execute)
    }

    fn breaks(&mut self, clock: &Clock) -> bool {
        self.watch.hit_breakpoint = self.watch.resume_at != Some(clock.now());
        self.watch.hit_breakpoint
    }

    #[inline(always)]
    fn fetch(&mut self, address: u16, clock: &Clock) -> u8 {
        let start = clock.now();
        let data = self.bus.fetch(address, clock);
        self.note(Use::Fetch, address, data, start, clock)
    }

    #[inline(always)]
    fn read(&mut self, address: u16, clock: &Clock) -> u8 {
        let start = clock.now();
        let data = self.bus.read(address, clock);
        self.note(Use::Read, address, data, start, clock)
    }

    #[inline(always)]
    fn read_plainly(&self, address: u16, clock: &Clock) -> Option<u8> {
        if self.marks.has(address, Use::Read) {
            None
        } else {
            self.bus.read_plainly(address, clock)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, data: u8, clock: &Clock) {
        self.bus.write(address, data, clock);
        self.note(Use::Write, address, data, clock.now(), clock);
    }

    fn input(&mut self, port: u16, clock: &Clock) -> u8 {
        let data = self.bus.input(port, clock);
        self.note(Use::Input, port, data, clock.now(), clock)
    }

    fn output(&mut self, port: u16, data: u8, clock: &Clock) {
        self.bus.output(port, data, clock);
        self.note(Use::Output, port, data, clock.now(), clock);
    }

    #[inline(always)]
    fn interrupt(&self) -> bool {
        self.bus.interrupt()
    }

    fn acknowledge(&mut self, clock: &Clock) -> u8 {
        let vector = self.bus.acknowledge(clock);
        self.note(Use::Interrupt, 0, vector, clock.now(), clock)
    }
}
