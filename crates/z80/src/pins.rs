//! Turns z80emu's callbacks into bus cycles.
//!
//! z80emu announces a cycle to its clock before it says whether it reads or writes, and only reads
//! wait. So time is spent in the memory and port callbacks, and its clock gets just the idle states.
//!
//! For speed, z80emu runs many instructions in one call, and it does not say where one ends and the
//! next begins. We need to know that in three cases: to name the instruction that ran last, to stop
//! *before* an instruction, and to correct the flags of a block instruction that repeats. So every
//! opcode fetch is shifted into [`Fetches`], a history of the last eight. Reading it from the oldest
//! byte tells prefixes from opcodes, and that is done only when someone asks. To stop before an
//! instruction, the fetch answers with a NOP and ends the run, and the CPU then takes the NOP back.

use std::cell::RefCell;
use std::num::{NonZeroU8, NonZeroU16};

use pacboard_bus::{Bus, Clock};

/// The bits that are set in every prefix, and in few other opcodes.
const PREFIX_BITS: u8 = 0xCB & 0xDD & 0xED & 0xFD;

/// The latest opcode fetches: enough to tell afterwards which instruction ran last.
#[derive(Clone, Copy)]
pub(crate) struct Fetches {
    /// The newest opcode is in the low byte.
    opcodes: u64,
    /// Where the newest came from.
    address: u16,
}

impl Fetches {
    /// A run ends at its first HALT, so it cannot have fetched eight of them.
    pub(crate) const NONE: Self = Self { opcodes: 0x7676_7676_7676_7676, address: 0 };

    /// Whether the newest two are LDIR, CPIR, INIR, OTIR or their decrementing twins.
    #[inline]
    fn is_block(self) -> bool {
        self.opcodes & 0xFFF4 == 0xEDB0
    }

    /// Whether the newest four may all be prefixes. After many more, there would be no telling which
    /// of them began an instruction: CB CB is one, and so is CB ED.
    #[inline]
    fn may_lose_step(self) -> bool {
        const FOUR: u32 = u32::from_ne_bytes([PREFIX_BITS; 4]);
        self.opcodes as u32 & FOUR == FOUR
    }

    /// The second opcode byte of a block instruction that has just wound `pc` back to itself.
    pub(crate) fn repeated_block(self, pc: u16) -> Option<u8> {
        (self.is_block() && pc == self.address.wrapping_sub(1)).then_some(self.opcodes as u8)
    }

    /// The address of the newest instruction's first prefix, or else of its opcode. The history
    /// is only sure of four prefixes, and all but two do nothing.
    pub(crate) fn instruction_start(self) -> u16 {
        self.address.wrapping_sub(open_prefixes(self.opcodes >> 8).count.min(4))
    }

    /// Whether the newest instruction is EI, or `None` if there is none yet.
    pub(crate) fn is_ei(self) -> Option<bool> {
        let is_ei = self.opcodes as u8 == 0xFB
            && !matches!(open_prefixes(self.opcodes >> 8).last, 0xCB | 0xED);
        (self.opcodes != Self::NONE.opcodes).then_some(is_ei)
    }
}

/// The newest opcodes that are prefixes, and still await their instruction.
#[derive(Default)]
struct OpenPrefixes {
    count: u16,
    last: u8,
}

fn open_prefixes(opcodes: u64) -> OpenPrefixes {
    let mut open = OpenPrefixes::default();
    for opcode in opcodes.to_be_bytes() {
        open = match (open.last, opcode) {
            // Any byte ends an instruction after CB or ED. After DD CB, no more opcodes are fetched.
            (0xCB | 0xED, _) | (0xDD | 0xFD, 0xCB) => OpenPrefixes::default(),
            (_, 0xCB | 0xDD | 0xED | 0xFD) => OpenPrefixes { count: open.count + 1, last: opcode },
            _ => OpenPrefixes::default(),
        };
    }
    open
}

pub(crate) struct Pins<'a, B> {
    /// In a cell because z80emu reads through `&self`.
    bus: RefCell<&'a mut B>,
    rom: &'a [u8],
    clock: &'a Clock,
    pub(crate) fetches: Fetches,
    /// The bus asked for a break, and z80emu was given a NOP that has to be undone.
    pub(crate) hit_breakpoint: bool,
}

impl<'a, B: Bus> Pins<'a, B> {
    pub(crate) fn new(bus: &'a mut B, rom: &'a [u8], clock: &'a Clock) -> Self {
        Self { bus: RefCell::new(bus), rom, clock, fetches: Fetches::NONE, hit_breakpoint: false }
    }

    /// z80emu cannot be told to stop before an instruction, only after one.
    #[cold]
    fn breaks(&mut self) -> bool {
        self.hit_breakpoint =
            open_prefixes(self.fetches.opcodes).count == 0 && self.bus.get_mut().breaks(self.clock);
        if self.hit_breakpoint {
            self.clock.stop();
        }
        self.hit_breakpoint
    }

    #[inline(always)]
    fn read(&self, address: u16) -> u8 {
        let data = match self.rom.get(usize::from(address)) {
            Some(&data) => data,
            None => self.read_bus(address),
        };
        self.clock.spend(3);
        data
    }

    /// Kept out of line, this leaves the usual read small enough to go into every opcode.
    #[inline(never)]
    fn read_bus(&self, address: u16) -> u8 {
        self.bus.borrow_mut().read(address, self.clock)
    }

    #[cold]
    #[inline(never)]
    fn fetch_bus(&mut self, address: u16) -> u8 {
        self.bus.get_mut().fetch(address, self.clock)
    }

    /// A repeating block instruction's flags need correcting if anything but its own next round
    /// could see them: an interrupt, a break, or another opcode that it has written over itself.
    #[cold]
    #[inline(never)]
    fn stop_unless_block_goes_on(&mut self) {
        let (bus, address) = (self.bus.get_mut(), self.fetches.address);
        let is_in_rom = (1..self.rom.len()).contains(&address.into());
        if !is_in_rom || bus.interrupt() || bus.may_break_at(address - 1) {
            self.clock.stop();
        }
    }
}

impl<B: Bus> z80emu::Memory for Pins<'_, B> {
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
        self.clock.spend(4);
        let may_follow_prefix = self.fetches.opcodes as u8 & PREFIX_BITS == PREFIX_BITS;
        self.fetches = Fetches { opcodes: self.fetches.opcodes << 8 | u64::from(opcode), address };
        // This one test spares most opcodes the other two.
        if may_follow_prefix {
            if self.fetches.is_block() {
                self.stop_unless_block_goes_on();
            } else if self.fetches.may_lose_step() {
                self.clock.stop();
            }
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

impl<B: Bus> z80emu::Io for Pins<'_, B> {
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
        self.bus.get_mut().interrupt()
    }

    fn irq_data(&mut self, address: u16, (): ()) -> (u8, Option<NonZeroU16>) {
        let vector = self.bus.get_mut().acknowledge(self.clock);
        self.clock.spend(6);
        // The vector is an opcode only in mode 0. The next run starts afresh, and need not know.
        self.fetches = Fetches { opcodes: vector.into(), address };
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
