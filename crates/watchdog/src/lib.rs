//! Internal. The watchdog: a 74161 counter (socket 9C) that resets a program unless it is kicked.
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

use pacboard_bus::Exchange;

/// The counter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watchdog {
    count: u8,
    holds: bool,
}

const FULL: u8 = 15;

impl Watchdog {
    /// A counter at 0. With `holds`, a reset lasts a frame as on the board; without, it is MAME's.
    pub fn new(holds: bool) -> Self {
        Self { count: 0, holds }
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
        self.count = (self.count + 1) & FULL;
        self.count == if self.holds { FULL } else { 0 }
    }

    /// Presses the reset button. The caller resets the other chips.
    pub fn press_reset(&mut self) {
        self.count = if self.holds { FULL } else { 0 };
    }

    /// Saves or restores the count.
    pub fn exchange(&mut self, state: &mut Exchange) {
        state.byte(&mut self.count);
        self.count &= FULL;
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
    fn the_button_holds_reset_until_the_next_edge() {
        let mut watchdog = Watchdog::new(true);
        watchdog.press_reset();
        assert!(watchdog.holds_reset());
        assert!(!watchdog.vblank());
        assert!(!watchdog.holds_reset());
    }
}
