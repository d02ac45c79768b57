//! The shared bus: emulated time, and the cycles by which the CPU reaches the chips.
//!
//! One 18.432 MHz crystal drives the whole board, so one counter is enough to time it:
//!
//! | Unit | Length | Rate |
//! |---|---|---|
//! | T-state | 2 pixels | 3.072 MHz |
//! | Line | 192 T-states | 16 kHz |
//! | Frame | 264 lines, 50,688 T-states | 60.606 Hz |
//!
//! Time starts at power-on, with the beam at the start of vertical blank. Every frame starts
//! there too: 40 blank lines come first, and then the 224 lines of the picture.

mod state;

use std::cell::Cell;
use std::ops::Add;

pub use state::Exchange;

/// T-states in a second.
pub const CPU_HZ: u64 = 3_072_000;
/// T-states in a scan line.
pub const LINE_TSTATES: u64 = 192;
/// Scan lines in a frame.
pub const FRAME_LINES: u64 = 264;
/// Lines of vertical blank at the start of each frame.
pub const VBLANK_LINES: u64 = 40;
/// T-states in a frame.
pub const FRAME_TSTATES: u64 = LINE_TSTATES * FRAME_LINES;

/// A moment, in T-states since power-on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub u64);

impl Time {
    /// The moment at which VBLANK rises for the `frame`th time.
    pub const fn of_frame(frame: u64) -> Self {
        Self(frame.saturating_mul(FRAME_TSTATES))
    }

    /// How many times VBLANK has risen.
    pub const fn frame(self) -> u64 {
        self.0 / FRAME_TSTATES
    }

    /// The line that the beam is on, counted from the start of vertical blank.
    pub const fn line(self) -> u64 {
        self.0 % FRAME_TSTATES / LINE_TSTATES
    }
}

impl Add<u64> for Time {
    type Output = Self;

    #[inline]
    fn add(self, tstates: u64) -> Self {
        Self(self.0 + tstates)
    }
}

/// The clock of one run of the CPU, which the CPU and the [`Bus`] both hold.
#[derive(Debug)]
pub struct Clock {
    // The time is the sum of these three. With one counter, each addition would wait for the host's
    // memory to give back the one before, which slows the CPU by a tenth. With four, the compiler
    // reads them as a vector, which waits longer still.
    fetch_tstates: Cell<u64>,
    read_tstates: Cell<u64>,
    rest: Cell<Time>,
    deadline: Cell<Time>,
}

impl Clock {
    /// A clock for a run that ends at the first instruction boundary at or after `deadline`.
    #[inline]
    pub fn new(now: Time, deadline: Time) -> Self {
        Self {
            fetch_tstates: Cell::new(0),
            read_tstates: Cell::new(0),
            rest: Cell::new(now),
            deadline: Cell::new(deadline),
        }
    }

    /// The T-state that is about to begin.
    #[inline]
    pub fn now(&self) -> Time {
        self.rest.get() + (self.read_tstates.get() + self.fetch_tstates.get())
    }

    /// Lets time pass.
    #[inline]
    pub fn spend(&self, tstates: u64) {
        self.rest.update(|time| time + tstates);
    }

    /// Lets the 4 T-states of an opcode fetch pass.
    #[inline]
    pub fn spend_fetch(&self) {
        self.fetch_tstates.update(|tstates| tstates + 4);
    }

    /// Lets the 3 T-states of a memory read pass.
    #[inline]
    pub fn spend_read(&self) {
        self.read_tstates.update(|tstates| tstates + 3);
    }

    /// When the run is to end.
    #[inline]
    pub fn deadline(&self) -> Time {
        self.deadline.get()
    }

    /// Whether the deadline has come.
    #[inline]
    pub fn expired(&self) -> bool {
        self.now() >= self.deadline()
    }

    /// Ends the run as soon as the present instruction is over.
    #[inline]
    pub fn stop(&self) {
        self.deadline.set(Time(0));
    }
}

/// Everything on the far side of the CPU's pins.
///
/// Each method is one machine cycle, called with the clock at that cycle's first T-state. The CPU
/// spends the cycle's own length afterwards, so whatever the bus spends is a wait state.
pub trait Bus {
    /// A quick first test for [`breaks`](Self::breaks).
    #[inline(always)]
    fn may_break_at(&self, _address: u16) -> bool {
        false
    }

    /// Whether the run is to end just before the instruction that is about to be fetched.
    fn breaks(&mut self, _clock: &Clock) -> bool {
        false
    }

    /// An opcode fetch (M1): 4 T-states.
    #[inline(always)]
    fn fetch(&mut self, address: u16, clock: &Clock) -> u8 {
        self.read(address, clock)
    }

    /// A memory read: 3 T-states.
    fn read(&mut self, address: u16, clock: &Clock) -> u8;

    /// A short cut for a [`read`](Self::read) that changes nothing. `None` declines, and must not
    /// have waited.
    #[inline(always)]
    fn read_plainly(&self, _address: u16, _clock: &Clock) -> Option<u8> {
        None
    }

    /// A memory write: 3 T-states.
    fn write(&mut self, address: u16, data: u8, clock: &Clock);

    /// A port read: 4 T-states.
    fn input(&mut self, port: u16, clock: &Clock) -> u8;

    /// A port write: 4 T-states.
    fn output(&mut self, port: u16, data: u8, clock: &Clock);

    /// Whether /INT is low. It may not go low in mid-run, before the clock has expired.
    fn interrupt(&self) -> bool;

    /// An interrupt acknowledge, which reads the vector: 6 T-states.
    fn acknowledge(&mut self, clock: &Clock) -> u8;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_three_seconds_hold_two_thousand_frames() {
        assert_eq!(Time::of_frame(2000), Time(33 * CPU_HZ));
    }

    #[test]
    fn the_picture_starts_7680_tstates_into_a_frame() {
        let start = Time::of_frame(3) + 7680;
        assert_eq!((start.frame(), start.line()), (3, VBLANK_LINES));
        assert_eq!(Time(start.0 - 1).line(), VBLANK_LINES - 1);
    }
}
