//! The wiring: everything on the plain board but the CPU.

use pacboard_bus::{Clock, FRAME_TSTATES, Time};
use pacboard_memmap::{Latch, Memory, Output, Select, wait_states, write_lands};
use pacboard_video::Video;
use pacboard_watchdog::Watchdog;
use pacboard_wsg::Wsg;

use crate::idle::Idling;
use crate::model::Behaviour;

/// The part of RAM that the video circuit never reads.
const WORK_RAM: std::ops::Range<usize> = 0xC00..0xFF0;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) behaviour: Behaviour,
    pub(crate) memory: Memory,
    pub(crate) latch: Latch,
    pub(crate) video: Video,
    pub(crate) wsg: Wsg,
    pub(crate) watchdog: Watchdog,
    /// The flip-flop that drives /INT, as the CPU sees it.
    pub(crate) irq: bool,
    /// The flip-flop has just been set, and the CPU will see that at this time.
    pub(crate) irq_due: Option<Time>,
    /// The latch in the sync bus controller that answers every acknowledge cycle.
    pub(crate) vector: u8,
    pub(crate) next_vblank: Time,
    /// The samples of the last completed frame.
    pub(crate) sound: Vec<i16>,
    /// News for the machine: the watchdog was kicked, or has run out.
    pub(crate) kicked: Option<Time>,
    pub(crate) watchdog_expired: bool,
    pub(crate) idling: Idling,
}

impl Board {
    pub(crate) fn new(
        behaviour: Behaviour,
        memory: Memory,
        video: Video,
        waveforms: &[u8; 256],
        watchdog: Watchdog,
    ) -> Self {
        Self {
            behaviour,
            memory,
            latch: Latch::default(),
            video,
            wsg: Wsg::new(waveforms, behaviour.sound),
            watchdog,
            irq: false,
            irq_due: None,
            vector: 0,
            next_vblank: Time::of_frame(1),
            sound: Vec::new(),
            kicked: None,
            watchdog_expired: false,
            idling: Idling::NEVER,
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
        self.memory.end_frame();
        if self.latch.get(Output::InterruptEnable) {
            self.irq_due = Some(edge + self.behaviour.interrupt_delay());
        }
        if self.watchdog.vblank() {
            self.watchdog_expired = true;
            self.clear_latch(edge);
        }
    }

    /// The next moment at which something happens without the CPU's doing.
    pub(crate) fn next_event(&self) -> Time {
        let next = self.irq_due.unwrap_or(self.next_vblank);
        self.watchdog.deadline().map_or(next, |deadline| deadline.min(next))
    }

    /// Makes those things happen that are due by `now`.
    pub(crate) fn pass_time(&mut self, now: Time) {
        if now >= self.next_vblank {
            self.vblank();
        }
        self.irq |= self.irq_due.take_if(|due| *due <= now).is_some();
        if self.watchdog.times_out(now) {
            self.watchdog_expired = true;
            self.clear_latch(now);
        }
    }

    /// /RESET clears the output latch, and with it a pending interrupt, the sound and the flip.
    pub(crate) fn clear_latch(&mut self, at: Time) {
        self.latch = Latch::default();
        self.follow_latch(at);
    }

    fn follow_latch(&mut self, at: Time) {
        if !self.latch.get(Output::InterruptEnable) {
            self.irq = false;
            self.irq_due = None;
        }
        self.wsg.set_enabled(self.latch.get(Output::SoundEnable), at);
        self.video.set_flip(self.latch.get(Output::FlipScreen), self.memory.ram(), at);
    }

    /// A write whose data moves at `at`.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u16, data: u8, at: Time) {
        self.store_in(Select::of_write(address), address, data, at);
    }

    /// The same, once the address has been decoded.
    #[inline(always)]
    pub(crate) fn store_in(&mut self, chip: Select, address: u16, data: u8, at: Time) {
        match chip {
            Select::Ram(offset) if self.memory.ram()[offset] == data => {}
            Select::Ram(offset) if WORK_RAM.contains(&offset) => {
                self.memory.write_ram(offset, data)
            }
            Select::Ram(offset) => {
                self.idling.has_touched_chip = true;
                self.video.before_ram_write(offset, self.memory.ram(), at);
                self.memory.write_ram(offset, data);
            }
            Select::Rom => self.memory.write_rom(address),
            Select::Latch(output) => {
                self.idling.has_touched_chip = true;
                self.latch.write(output, data);
                self.follow_latch(at);
            }
            Select::Sound(register) => {
                self.idling.has_touched_chip = true;
                self.wsg.write(register, data, at);
            }
            Select::SpritePosition(register) => {
                self.idling.has_touched_chip = true;
                self.video.set_sprite_position(register, data, self.memory.ram(), at);
            }
            Select::Watchdog => {
                self.watchdog.kick();
                self.kicked = Some(at);
            }
            Select::Nothing => {}
        }
    }

    /// Holds up a read that needs the shared bus.
    #[inline(always)]
    pub(crate) fn wait(&self, address: u16, clock: &Clock) {
        if self.behaviour.wait_states {
            clock.spend(wait_states(address, clock.now()));
        }
    }

    /// When the data of a write that starts now moves, unless a reset comes first.
    #[inline(always)]
    pub(crate) fn write_time(&mut self, clock: &Clock) -> Option<Time> {
        let at = write_lands(clock.now());
        if at >= self.next_vblank {
            return self.late_write_time(at);
        }
        (!self.watchdog_expired).then_some(at)
    }

    /// The same for an instruction that began before VBLANK rose, and writes after.
    #[cold]
    fn late_write_time(&mut self, at: Time) -> Option<Time> {
        if !self.behaviour.video.follows_beam {
            // MAME finishes the instruction first.
            return Some(self.next_vblank);
        }
        self.vblank();
        (!self.watchdog_expired).then_some(at)
    }

    /// An `OUT`.
    pub(crate) fn load_vector(&mut self, port: u16, data: u8) {
        if self.behaviour.any_port_loads_vector || port as u8 == 0 {
            self.vector = data;
        }
    }
}
