//! Keeping a machine for later: as bytes for a file, or as a small copy in memory.

use pacboard_bus::{Exchange, Time};

use crate::hardware::Hardware;
use crate::{Kick, Machine, Timing};

/// Saved bytes start with a 64-bit number. This many of its bits are the time, which is enough for
/// thousands of years. The rest are the version of the layout, less one.
const TIME_BITS: u32 = 60;

/// A machine without its picture, at a tenth of the size.
#[derive(Clone)]
pub struct Snapshot(Machine);

impl Snapshot {
    /// When it was taken.
    pub fn time(&self) -> Time {
        self.0.now
    }

    /// The machine. Its picture is wrong until it has drawn a whole frame.
    pub fn restore(&self) -> Machine {
        let mut machine = self.0.clone();
        machine.hardware.board.video.keep_picture(true);
        machine
    }
}

impl Machine {
    /// The version of the layout that [`save`](Self::save) writes. Earlier ones are still read.
    pub const SAVE_VERSION: u8 = 3;

    /// The version of the layout of bytes that [`save`](Self::save) gave.
    pub fn saved_version(bytes: &[u8]) -> Option<u8> {
        Some((u64::from_le_bytes(*bytes.first_chunk()?) >> TIME_BITS) as u8 + 1)
    }

    /// A small copy, for going back in time.
    pub fn snapshot(&self) -> Snapshot {
        let mut machine = self.clone();
        machine.hardware.board.video.keep_picture(false);
        Snapshot(machine)
    }

    /// Makes a reset that is waiting for the next run, so that the registers show what runs next.
    pub fn finish_reset(&mut self) {
        if self.reset_due {
            self.reset_cpu();
        }
    }

    /// Everything that can change as the machine runs. That leaves out the ROMs, the model and the
    /// wiring of the controls.
    pub fn save(&self) -> Vec<u8> {
        let mut exchange = Exchange::saving();
        self.caught_up().exchange(&mut exchange, Self::SAVE_VERSION);
        exchange.finish().unwrap_or_default()
    }

    /// A copy whose video and sound do not lag.
    pub(crate) fn caught_up(&self) -> Self {
        let mut machine = self.clone();
        let board = &mut machine.hardware.board;
        board.video.catch_up(board.memory.ram(), machine.now);
        if machine.flat.is_none() {
            board.wsg.catch_up(machine.now);
        }
        machine
    }

    /// This machine in the state that [`save`](Self::save) gave, or `None` if `bytes` are not one.
    pub fn restored(&self, bytes: &[u8]) -> Option<Self> {
        let version = Self::saved_version(bytes).filter(|&it| it <= Self::SAVE_VERSION)?;
        let mut machine = self.clone();
        let mut exchange = Exchange::loading(bytes);
        machine.exchange(&mut exchange, version);
        exchange.finish().map(|_| machine)
    }

    /// The order here and in the chips is a stored format. To add a field, raise
    /// [`SAVE_VERSION`](Self::SAVE_VERSION), and exchange it only from that `version` on.
    fn exchange(&mut self, state: &mut Exchange, version: u8) {
        let mut first = u64::from(version - 1) << TIME_BITS | self.now.0;
        state.long(&mut first);
        self.now = Time(first % (1 << TIME_BITS));
        self.cpu.exchange(state);
        state.flag(&mut self.reset_due);
        let mut has_kick = self.last_kick.is_some();
        let mut kick = self.last_kick.unwrap_or(Kick { pc: 0, time: Time(0) });
        state.flag(&mut has_kick);
        state.word(&mut kick.pc);
        state.long(&mut kick.time.0);
        kick.time = kick.time.min(self.now);
        self.last_kick = has_kick.then_some(kick);

        let Hardware { board, kit } = &mut self.hardware;
        board.next_vblank = Time::of_frame(self.now.frame() + 1);
        state.flag(&mut board.irq);
        state.byte(&mut board.vector);
        board.latch.exchange(state);
        board.memory.exchange(state);
        board.watchdog.exchange(state);
        board.video.exchange(state, self.now);
        board.wsg.exchange(state, self.now);
        pacboard_wsg::exchange_samples(&mut board.sound, state);
        if let Some(ram) = &mut self.flat {
            state.bytes(&mut **ram);
        }

        let mut has_first_timing = version == 1 || board.behaviour.timing == Timing::First;
        let mut is_irq_due = version > 1 && board.irq_due.is_some();
        if version > 1 {
            state.flag(&mut has_first_timing);
            state.flag(&mut is_irq_due);
            board.memory.exchange_extra_controls(state);
            kit.get_mut().exchange(board, state);
        }
        match version {
            ..=2 => board.wsg.drain_circuit(),
            _ => board.wsg.exchange_circuit(state),
        }
        board.behaviour.timing = if has_first_timing { Timing::First } else { Timing::Corrected };
        board.behaviour.video.flips_half_tiles = !has_first_timing;
        board.video.behaviour.flips_half_tiles = !has_first_timing;
        let due = Time::of_frame(self.now.frame()) + board.behaviour.interrupt_delay();
        board.irq_due = (is_irq_due && self.now < due).then_some(due);
    }
}
