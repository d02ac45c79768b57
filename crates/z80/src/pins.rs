//! Turns z80emu's callbacks into bus cycles.
//!
//! z80emu announces a cycle to its clock before it says whether it reads or writes, and only reads
//! wait. So time is spent in the memory and port callbacks, and its clock gets just the idle states.
//!
//! For speed, z80emu runs many instructions in one call, and it does not say where one ends and the
//! next begins. We need to know that to name the instruction that ran last, to stop *before* an
//! instruction, and to correct the flags of a block instruction that repeats. So the prefixes are
//! followed here. Most fetches only note their address: those of a prefix, of what follows one, and
//! of EI take a slower way. To stop before an instruction, the fetch answers with a NOP and ends the
//! run, and the CPU then takes the NOP back.

use std::cell::RefCell;
use std::num::{NonZeroU8, NonZeroU16};

use pacboard_bus::{Bus, Clock};

const EI: u8 = 0xFB;

/// Whether each opcode is a prefix or EI. A table is quicker than five comparisons.
static IS_SPECIAL: [bool; 256] = {
    let mut table = [false; 256];
    let mut opcode = 0;
    while opcode < table.len() {
        table[opcode] = matches!(opcode as u8, 0xCB | 0xDD | 0xED | 0xFD | EI);
        opcode += 1;
    }
    table
};

/// The instruction that was fetched last.
#[derive(Clone, Copy)]
pub(crate) struct Fetched {
    /// The address of its first prefix, or else of its opcode.
    pub(crate) start: u16,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Nothing has been fetched in this run.
    Nothing,
    Plain,
    Ei,
    /// `LD A,R` or `LD R,A`.
    UsesR,
    /// LDIR, CPIR, INIR, OTIR or a decrementing twin, with the address of its ED.
    Block {
        opcode: u8,
        address: u16,
    },
}

impl Fetched {
    pub(crate) const NOTHING: Self = Self { start: 0, kind: Kind::Nothing };
}

/// Without `SEES_INT`, z80emu is told that /INT is high, which spares it a test after every
/// instruction. If that is not true, the run ends as soon as it could matter: after an EI.
pub(crate) struct Pins<'a, B, const SEES_INT: bool> {
    /// In a cell because z80emu reads through `&self`.
    bus: RefCell<&'a mut B>,
    rom: &'a [u8],
    /// The same, but empty after a prefix, so that one test sends both cases the slower way.
    first_opcodes: &'a [u8],
    clock: &'a Clock,
    /// The latest prefix, while it awaits the rest of its instruction.
    prefix: Option<u8>,
    pub(crate) fetched: Fetched,
    /// The bus asked for a break, and z80emu was given a NOP that has to be undone.
    pub(crate) hit_breakpoint: bool,
}

impl<'a, B: Bus> Pins<'a, B, false> {
    pub(crate) fn new(bus: &'a mut B, rom: &'a [u8], clock: &'a Clock) -> Self {
        Self {
            bus: RefCell::new(bus),
            rom,
            first_opcodes: rom,
            clock,
            prefix: None,
            fetched: Fetched::NOTHING,
            hit_breakpoint: false,
        }
    }

    pub(crate) fn seeing_int(self) -> Pins<'a, B, true> {
        let Self { bus, rom, first_opcodes, clock, prefix, fetched, hit_breakpoint } = self;
        Pins { bus, rom, first_opcodes, clock, prefix, fetched, hit_breakpoint }
    }
}

impl<B: Bus, const SEES_INT: bool> Pins<'_, B, SEES_INT> {
    /// z80emu cannot be told to stop before an instruction, only after one.
    #[cold]
    fn breaks(&mut self) -> bool {
        self.hit_breakpoint = self.prefix.is_none() && self.bus.get_mut().breaks(self.clock);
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
        self.clock.spend(3);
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

    #[inline(never)]
    fn fetch_bus(&mut self, address: u16) -> u8 {
        self.bus.get_mut().fetch(address, self.clock)
    }

    #[inline(always)]
    fn note_first_opcode(&mut self, address: u16, opcode: u8) {
        self.fetched.start = address;
        self.fetched.kind = Kind::Plain;
        if IS_SPECIAL[usize::from(opcode)] {
            self.note_special(opcode);
        }
    }

    #[inline(always)]
    fn note_special(&mut self, opcode: u8) {
        if opcode != EI {
            self.prefix = Some(opcode);
            self.first_opcodes = &[];
            return;
        }
        self.fetched.kind = Kind::Ei;
        if self.bus.get_mut().interrupt() {
            self.clock.stop();
        }
    }

    #[inline(always)]
    fn note_later_opcode(&mut self, prefix: u8, address: u16, opcode: u8) {
        self.first_opcodes = self.rom;
        match (prefix, opcode) {
            // After DD CB, no more opcodes are fetched.
            (0xCB, _) | (0xDD | 0xFD, 0xCB) => {}
            (0xED, 0x4F | 0x5F) => self.fetched.kind = Kind::UsesR,
            (0xED, 0xB0..=0xB3 | 0xB8..=0xBB) => self.note_block(address.wrapping_sub(1), opcode),
            (0xED, _) => {}
            _ if IS_SPECIAL[usize::from(opcode)] => self.note_special(opcode),
            _ => {}
        }
    }

    /// A repeating block instruction's flags need correcting if anything but its own next round
    /// could see them: an interrupt, a break, or another opcode that it has written over itself.
    #[inline(never)]
    fn note_block(&mut self, address: u16, opcode: u8) {
        self.fetched.kind = Kind::Block { opcode, address };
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
        if let Some(&opcode) = self.first_opcodes.get(usize::from(address)) {
            self.clock.spend(4);
            self.note_first_opcode(address, opcode);
            return opcode;
        }
        let opcode = match self.rom.get(usize::from(address)) {
            Some(&opcode) => opcode,
            None => self.fetch_bus(address),
        };
        self.clock.spend(4);
        match self.prefix.take() {
            Some(prefix) => self.note_later_opcode(prefix, address, opcode),
            None => self.note_first_opcode(address, opcode),
        }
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
        self.note_first_opcode(address, vector);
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
