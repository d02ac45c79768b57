//! The wiring: everything on the board but the CPU, as the CPU's bus sees it.

use pacboard_bus::{Bus, Clock, FRAME_TSTATES, Time};
use pacboard_memmap::{Inputs, Latch, Memory, Output, Select, UNDRIVEN, wait_states, write_lands};
use pacboard_video::Video;
use pacboard_watchdog::Watchdog;
use pacboard_wsg::Wsg;

use crate::model::{Model, Settings};
use crate::roms::Roms;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) settings: Settings,
    pub(crate) memory: Memory,
    pub(crate) latch: Latch,
    pub(crate) video: Video,
    pub(crate) wsg: Wsg,
    pub(crate) watchdog: Watchdog,
    /// The flip-flop that drives /INT.
    pub(crate) irq: bool,
    /// The latch in the sync bus controller that answers every acknowledge cycle.
    pub(crate) vector: u8,
    pub(crate) next_vblank: Time,
    /// The samples of the last completed frame.
    pub(crate) sound: Vec<i16>,
    /// News for the machine: the watchdog was kicked, or has run out.
    pub(crate) kicked: Option<Time>,
    pub(crate) watchdog_expired: bool,
}

impl Board {
    pub(crate) fn new(roms: &Roms, model: Model, inputs: Inputs) -> Self {
        let settings = model.settings();
        Self {
            settings,
            memory: Memory::new(roms.rom_board(), inputs),
            latch: Latch::default(),
            video: Video::new(&roms.video, settings.video),
            wsg: Wsg::new(&roms.waveforms, settings.sound),
            watchdog: Watchdog::new(settings.watchdog_holds_reset),
            irq: false,
            vector: 0,
            next_vblank: Time::of_frame(1),
            sound: Vec::new(),
            kicked: None,
            watchdog_expired: false,
        }
    }

    /// The rising edge of VBLANK.
    #[inline(never)]
    pub(crate) fn vblank(&mut self) {
        let edge = self.next_vblank;
        self.next_vblank = edge + FRAME_TSTATES;
        self.video.end_frame(self.memory.ram());
        self.wsg.catch_up(edge);
        self.wsg.take_samples(&mut self.sound);
        self.irq |= self.latch.get(Output::InterruptEnable);
        if self.watchdog.vblank() {
            self.watchdog_expired = true;
            self.clear_latch(edge);
        }
    }

    /// /RESET clears the output latch, and with it a pending interrupt, the sound and the flip.
    pub(crate) fn clear_latch(&mut self, at: Time) {
        self.latch = Latch::default();
        self.follow_latch(at);
    }

    fn follow_latch(&mut self, at: Time) {
        self.irq &= self.latch.get(Output::InterruptEnable);
        self.wsg.set_enabled(self.latch.get(Output::SoundEnable), at);
        self.video.set_flip(self.latch.get(Output::FlipScreen), self.memory.ram(), at);
    }

    /// A write whose data moves at `at`.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u16, data: u8, at: Time) {
        match Select::of_write(address) {
            Select::Ram(offset) if self.memory.ram()[offset] == data => {}
            Select::Ram(offset) => {
                self.video.before_ram_write(offset, self.memory.ram(), at);
                self.memory.write_ram(offset, data);
            }
            Select::Rom => self.memory.write_rom(address),
            Select::Latch(output) => {
                self.latch.write(output, data);
                self.follow_latch(at);
            }
            Select::Sound(register) => self.wsg.write(register, data, at),
            Select::SpritePosition(register) => {
                self.video.set_sprite_position(register, data, self.memory.ram(), at);
            }
            Select::Watchdog => {
                self.watchdog.kick();
                self.kicked = Some(at);
            }
            Select::Nothing => {}
        }
    }

    /// A write by an instruction that began before VBLANK rose, and lands after.
    #[cold]
    fn store_late(&mut self, address: u16, data: u8, at: Time) {
        if !self.settings.video.follows_beam {
            // MAME finishes the instruction first.
            return self.store(address, data, self.next_vblank);
        }
        self.vblank();
        if !self.watchdog_expired {
            self.store(address, data, at);
        }
    }
}

impl Bus for Board {
    #[inline(always)]
    fn read(&mut self, address: u16, clock: &Clock) -> u8 {
        if self.settings.wait_states {
            clock.spend(wait_states(address, clock.now()));
        }
        self.memory.read(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, data: u8, clock: &Clock) {
        let at = write_lands(clock.now());
        if at >= self.next_vblank {
            self.store_late(address, data, at);
        } else if !self.watchdog_expired {
            self.store(address, data, at);
        }
        if self.kicked.is_some() {
            // Only the CPU knows which instruction this is.
            clock.stop();
        }
    }

    fn input(&mut self, _port: u16, _: &Clock) -> u8 {
        UNDRIVEN
    }

    fn output(&mut self, port: u16, data: u8, _: &Clock) {
        if self.settings.any_port_loads_vector || port as u8 == 0 {
            self.vector = data;
        }
    }

    #[inline(always)]
    fn interrupt(&self) -> bool {
        self.irq
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        self.vector
    }
}
