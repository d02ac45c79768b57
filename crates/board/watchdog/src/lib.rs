//! The watchdog: a 74161 counter (socket 9C) that resets a program unless it is kicked.
//!
//! | Pin | Wired to | Effect |
//! |---|---|---|
//! | Clock | VBLANK | Counts each rising edge, from 15 round to 0 |
//! | Clear | Any write to `50C0-50FF` | Sets the count to 0 |
//! | Load | The reset button | Sets the count to 15 |
//! | Carry | /RESET | Low while the count is 15 |
//!
//! So the 15th edge after the last kick stops the CPU, and the 16th starts it again at `0000`.
//! MAME resets in an instant on the 16th, which lets the program run, and perhaps kick, for one
//! frame longer.
//!
//! Pengo's and Jr. Pac-Man's have not been measured. They get MAME's stand-in, a [slow](Watchdog::slow)
//! timer that the first kick starts.

use pacboard_bus::{CPU_HZ, Exchange, FRAME_TSTATES, Time};

/// The counter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watchdog {
    count: u8,
    holds: bool,
    /// It is a timer, and does not count VBLANK.
    is_slow: bool,
    /// When the timer runs out, once it has been started.
    deadline: Option<Time>,
}

const FULL: u8 = 15;
const SLOW_TSTATES: u64 = 3 * CPU_HZ;

impl Watchdog {
    /// A counter at 0. With `holds`, a reset lasts a frame as on the board; without, it is MAME's.
    pub fn new(holds: bool) -> Self {
        Self { count: 0, holds, is_slow: false, deadline: None }
    }

    /// A timer that resets the board in an instant, three seconds after the last kick.
    pub fn slow() -> Self {
        Self { is_slow: true, ..Self::new(false) }
    }

    /// The frames that it takes to restart a program, rounded up.
    pub fn limit(&self) -> u8 {
        if self.is_slow { SLOW_TSTATES.div_ceil(FRAME_TSTATES) as u8 } else { FULL + 1 }
    }

    /// Starts a slow one again. Call this at the end of each instruction that kicks.
    pub fn start_timer(&mut self, now: Time) {
        self.deadline = self.is_slow.then_some(now + SLOW_TSTATES);
    }

    /// When a slow one runs out.
    #[inline]
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    /// Whether a slow one has run out by `now`, which stops it.
    #[must_use]
    #[inline]
    pub fn times_out(&mut self, now: Time) -> bool {
        let is_due = self.deadline.is_some_and(|deadline| deadline <= now);
        if is_due {
            self.press_reset();
        }
        is_due
    }

    /// Frames since the last kick.
    pub fn count(&self) -> u8 {
        self.count
    }

    /// Clears the count.
    pub fn kick(&mut self) {
        self.count = 0;
    }

    /// Counts a rising edge of VBLANK, and returns whether a reset begins.
    #[must_use]
    pub fn vblank(&mut self) -> bool {
        if self.is_slow {
            self.count = self.count.saturating_add(self.deadline.is_some().into());
            return false;
        }
        self.count = (self.count + 1) & FULL;
        self.count == if self.holds { FULL } else { 0 }
    }

    /// Presses the reset button. The caller resets the other chips.
    pub fn press_reset(&mut self) {
        self.count = if self.holds { FULL } else { 0 };
        self.deadline = None;
    }

    /// Saves or restores the count and the timer.
    pub fn exchange(&mut self, state: &mut Exchange) {
        state.byte(&mut self.count);
        if self.is_slow {
            let mut deadline = self.deadline.unwrap_or(Time(0));
            state.long(&mut deadline.0);
            self.deadline = (deadline > Time(0)).then_some(deadline);
        } else {
            self.count &= FULL;
        }
    }

    /// Whether /RESET is being held low.
    #[inline]
    pub fn holds_reset(&self) -> bool {
        self.holds && self.count == FULL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resets(mut watchdog: Watchdog, kick_after: u32) -> Vec<u32> {
        let edge = |&frame: &u32| {
            let reset = watchdog.vblank();
            if frame == kick_after {
                watchdog.kick();
            }
            reset
        };
        (1..=40).filter(edge).collect()
    }

    #[test]
    fn the_board_resets_on_the_15th_edge_and_mame_on_the_16th() {
        assert_eq!(resets(Watchdog::new(true), 0), [15, 31]);
        assert_eq!(resets(Watchdog::new(false), 0), [16, 32]);
        assert_eq!(resets(Watchdog::new(true), 14), [29]);
    }

    #[test]
    fn a_slow_one_is_idle_until_it_is_kicked_and_then_allows_three_seconds() {
        let mut watchdog = Watchdog::slow();
        assert_eq!(resets(watchdog.clone(), 0), []);
        assert!(!watchdog.times_out(Time(100 * CPU_HZ)));
        watchdog.start_timer(Time(7));
        assert!(!watchdog.times_out(Time(9_216_006)));
        assert!(watchdog.times_out(Time(9_216_007)));
        assert!(!watchdog.times_out(Time(100 * CPU_HZ)));
    }

    #[test]
    fn the_button_holds_reset_until_the_next_edge() {
        let mut watchdog = Watchdog::new(true);
        watchdog.press_reset();
        assert!(watchdog.holds_reset());
        assert!(!watchdog.vblank());
        assert!(!watchdog.holds_reset());
    }
}
