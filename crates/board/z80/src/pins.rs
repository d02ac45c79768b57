//! Turns z80emu's callbacks into bus cycles.
//!
//! z80emu announces a cycle to its clock before it says whether it reads or writes, and only reads
//! wait. So time is spent in the memory and port callbacks, and its clock gets just the idle states.
//!
//! For speed, z80emu runs many instructions in one call, and it does not say where one ends and the
//! next begins. We need to know that to name the instruction that ran last, to stop *before* an
//! instruction, and to correct the flags of a block instruction that repeats. So every fetch is noted
//! in a [`Fetched`]. To stop before an instruction, the fetch answers with a NOP and ends the run,
//! and the CPU then takes the NOP back.

use std::cell::RefCell;
use std::num::{NonZeroU8, NonZeroU16};

use pacboard_bus::{Bus, Clock};

use crate::fetched::{Fetched, Kind};

/// Without `SEES_INT`, z80emu is told that /INT is high, which spares it a test after every
/// instruction. If that is not true, the run ends as soon as it could matter: after an EI.
pub(crate) struct Pins<'a, B, const SEES_INT: bool> {
    /// In a cell because z80emu reads through `&self`.
    bus: RefCell<&'a mut B>,
    rom: &'a [u8],
    clock: &'a Clock,
    pub(crate) fetched: Fetched,
    /// The latest block instruction's opcode, and the address of its ED.
    pub(crate) block: (u8, u16),
    /// The bus asked for a break, and z80emu was given a NOP that has to be undone.
    pub(crate) hit_breakpoint: bool,
}

impl<'a, B: Bus> Pins<'a, B, false> {
    pub(crate) fn new(bus: &'a mut B, rom: &'a [u8], clock: &'a Clock) -> Self {
        Self {
            bus: RefCell::new(bus),
            rom,
            clock,
            fetched: Fetched::NOTHING,
            block: (0, 0),
            hit_breakpoint: false,
        }
    }

    pub(crate) fn seeing_int(self) -> Pins<'a, B, true> {
        let Self { bus, rom, clock, fetched, block, hit_breakpoint } = self;
        Pins { bus, rom, clock, fetched, block, hit_breakpoint }
    }
}

impl<B: Bus, const SEES_INT: bool> Pins<'_, B, SEES_INT> {
    /// z80emu cannot be told to stop before an instruction, only after one.
    #[cold]
    fn breaks(&mut self) -> bool {
        self.hit_breakpoint =
            !self.fetched.kind.is_prefix() && self.bus.get_mut().breaks(self.clock);
        if self.hit_breakpoint {
            self.clock.stop();
        }
        self.hit_breakpoint
    }

    #[inline(always)]
    fn read(&self, address: u16) -> u8 {
        let data = match self.rom.get(usize::from(address)) {
            Some(&data) => data,
            None => self.read_ram(address),
        };
        self.clock.spend_read();
        data
    }

    /// Kept out of line, this leaves the usual read small enough to go into every opcode.
    #[inline(never)]
    fn read_ram(&self, address: u16) -> u8 {
        let data = self.bus.borrow().read_plainly(address, self.clock);
        data.unwrap_or_else(|| self.read_bus(address))
    }

    #[inline(never)]
    fn read_bus(&self, address: u16) -> u8 {
        self.bus.borrow_mut().read(address, self.clock)
    }

    #[cold]
    #[inline(never)]
    fn fetch_bus(&mut self, address: u16) -> u8 {
        self.bus.get_mut().fetch(address, self.clock)
    }

    #[inline(always)]
    fn note_opcode(&mut self, address: u16, opcode: u8) {
        self.fetched.note(address, opcode);
        if self.fetched.kind.may_end_run() {
            self.end_run_if_needed(address, opcode);
        }
    }

    #[cold]
    fn end_run_if_needed(&mut self, address: u16, opcode: u8) {
        if self.fetched.kind == Kind::Block {
            self.note_block(address.wrapping_sub(1), opcode);
        } else if self.bus.get_mut().interrupt() {
            self.clock.stop();
        }
    }

    /// A repeating block instruction's flags need correcting if anything but its own next round
    /// could see them: an interrupt, a break, or another opcode that it has written over itself.
    fn note_block(&mut self, address: u16, opcode: u8) {
        self.block = (opcode, address);
        let bus = self.bus.get_mut();
        let is_in_rom = usize::from(address) + 1 < self.rom.len();
        if !is_in_rom || bus.interrupt() || bus.may_break_at(address) {
            self.clock.stop();
        }
    }
}

impl<B: Bus, const SEES_INT: bool> z80emu::Memory for Pins<'_, B, SEES_INT> {
    type Timestamp = ();

    #[inline(always)]
    fn read_opcode(&mut self, address: u16, _refresh: u16, (): ()) -> u8 {
        if self.bus.get_mut().may_break_at(address) && self.breaks() {
            return 0x00;
        }
        let opcode = match self.rom.get(usize::from(address)) {
            Some(&opcode) => opcode,
            None => self.fetch_bus(address),
        };
        self.clock.spend_fetch();
        self.note_opcode(address, opcode);
        opcode
    }

    #[inline(always)]
    fn read_mem(&self, address: u16, (): ()) -> u8 {
        self.read(address)
    }

    #[inline(always)]
    fn read_mem16(&self, address: u16, (): ()) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    /// z80emu calls this only for the displacement of a jump not taken, which the chip does read.
    #[inline(always)]
    fn read_debug(&self, address: u16) -> u8 {
        self.read(address)
    }

    #[inline(always)]
    fn write_mem(&mut self, address: u16, data: u8, (): ()) {
        self.bus.get_mut().write(address, data, self.clock);
        self.clock.spend(3);
    }
}

impl<B: Bus, const SEES_INT: bool> z80emu::Io for Pins<'_, B, SEES_INT> {
    type Timestamp = ();
    type WrIoBreak = ();
    type RetiBreak = ();

    fn read_io(&mut self, port: u16, (): ()) -> (u8, Option<NonZeroU16>) {
        let data = self.bus.get_mut().input(port, self.clock);
        self.clock.spend(4);
        (data, None)
    }

    fn write_io(&mut self, port: u16, data: u8, (): ()) -> (Option<()>, Option<NonZeroU16>) {
        self.bus.get_mut().output(port, data, self.clock);
        self.clock.spend(4);
        (None, None)
    }

    #[inline(always)]
    fn is_irq(&mut self, (): ()) -> bool {
        SEES_INT && self.bus.get_mut().interrupt()
    }

    fn irq_data(&mut self, address: u16, (): ()) -> (u8, Option<NonZeroU16>) {
        let vector = self.bus.get_mut().acknowledge(self.clock);
        self.clock.spend(6);
        // The vector is an opcode only in mode 0. The next run starts afresh, and need not know.
        self.note_opcode(address, vector);
        self.clock.stop();
        (vector, None)
    }
}

pub(crate) struct Timing<'a>(pub(crate) &'a Clock);

impl z80emu::Clock for Timing<'_> {
    type Limit = ();
    type Timestamp = ();

    #[inline(always)]
    fn is_past_limit(&self, (): ()) -> bool {
        self.0.expired()
    }

    #[inline(always)]
    fn add_no_mreq(&mut self, _address: u16, tstates: NonZeroU8) {
        self.0.spend(tstates.get().into());
    }

    fn add_irq(&mut self, _address: u16) {}
    fn add_m1(&mut self, _address: u16) {}
    fn add_mreq(&mut self, _address: u16) {}
    fn add_io(&mut self, _port: u16) {}
    fn add_wait_states(&mut self, _address: u16, _tstates: NonZeroU16) {}
    fn as_timestamp(&self) {}
}
