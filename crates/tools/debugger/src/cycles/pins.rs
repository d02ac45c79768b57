//! The pins during a step, to the half T-state.
//!
//! The board's emulation gives each cycle's start, waits, address and data. The edges within a
//! cycle are the Z80's fixed pattern, counted in halves from the rise of the clock in T1.

use std::ops::Range;

use pacboard_machine::{LINE_TSTATES, Time, VBLANK_LINES};

use super::{BusStep, Cycle, CycleKind};

/// The T-states of a scan line in which tiles are fetched. The rest is horizontal blank.
pub const TILE_TSTATES: Range<u64> = 32..176;

/// The pins for half a T-state. Each signal is true while it is active, whatever its level is then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "they have the data sheet's names")]
pub struct Pins {
    pub clk: bool,
    pub address: u16,
    /// `None` while nothing drives the bus.
    pub data: Option<u8>,
    pub m1: bool,
    pub mreq: bool,
    pub iorq: bool,
    pub rd: bool,
    pub wr: bool,
    pub rfsh: bool,
    pub wait: bool,
    pub int: bool,
    pub halt: bool,
    pub vblank: bool,
    pub hblank: bool,
}

impl Pins {
    /// The name of each of the CPU's control pins, which are all active low, and whether it is.
    pub fn controls(&self) -> [(&'static str, bool); 9] {
        let Self { m1, mreq, iorq, rd, wr, rfsh, wait, int, halt, .. } = *self;
        [
            ("m1", m1),
            ("mreq", mreq),
            ("iorq", iorq),
            ("rd", rd),
            ("wr", wr),
            ("rfsh", rfsh),
            ("wait", wait),
            ("int", int),
            ("halt", halt),
        ]
    }
}

impl Cycle {
    /// The pins that the cycle itself sets, in its `half`th half T-state.
    fn pins(&self, half: u64) -> Pins {
        // /WAIT is sampled in half 3. Each wait state repeats T2, and so delays all later edges.
        let wait = (2..2 + 2 * self.waits).contains(&half);
        let half = if half > 3 { half.saturating_sub(2 * self.waits).max(3) } else { half };
        let during = |halves: Range<u64>| halves.contains(&half);
        let mut pins = Pins { address: self.address, wait, ..Pins::default() };
        let is_driven = match self.kind {
            CycleKind::Fetch => {
                (pins.m1, pins.rd, pins.rfsh) = (during(0..4), during(1..4), during(4..8));
                pins.mreq = pins.rd || during(5..7);
                during(2..4)
            }
            CycleKind::Read => {
                (pins.mreq, pins.rd) = (during(1..5), during(1..5));
                during(2..5)
            }
            CycleKind::Write => {
                (pins.mreq, pins.wr) = (during(1..5), during(3..5));
                during(1..6)
            }
            CycleKind::Input => {
                (pins.iorq, pins.rd) = (during(2..7), during(2..7));
                during(3..7)
            }
            CycleKind::Output => {
                (pins.iorq, pins.wr) = (during(2..7), during(2..7));
                during(1..8)
            }
            CycleKind::Acknowledge => {
                (pins.m1, pins.iorq) = (during(0..8), during(5..8));
                (pins.rfsh, pins.mreq) = (during(8..12), during(9..11));
                during(6..8)
            }
            CycleKind::Internal => false,
        };
        let address = if pins.rfsh { self.refresh } else { self.address };
        Pins { address, data: self.data.filter(|_| is_driven), ..pins }
    }
}

impl BusStep {
    /// The pins in each half of each of its T-states.
    pub fn pins(&self) -> impl Iterator<Item = Pins> {
        self.cycles.iter().flat_map(move |cycle| {
            (0..2 * cycle.tstates).map(move |half| {
                let time @ Time(tstates) = cycle.start + half / 2;
                Pins {
                    clk: half % 2 == 0,
                    int: self.is_requested_at(time),
                    halt: self.is_halted,
                    vblank: time.line() < VBLANK_LINES,
                    hblank: !TILE_TSTATES.contains(&(tstates % LINE_TSTATES)),
                    ..cycle.pins(half)
                }
            })
        })
    }

    /// VBLANK sets the request while the latch allows that, and only the latch clears it.
    fn is_requested_at(&self, time: Time) -> bool {
        let edge = Time::of_frame(self.step.time.frame() + 1);
        let is_set = |is_enabled| self.is_requested || is_enabled && time >= edge;
        match self.enabling.filter(|&(written, _)| written <= time) {
            Some((_, false)) => false,
            Some((written, true)) => is_set(self.is_enabled || written < edge),
            None => is_set(self.is_enabled),
        }
    }
}
