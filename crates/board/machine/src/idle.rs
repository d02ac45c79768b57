//! Skipping a loop that only waits for the next interrupt.
//!
//! The machine runs one instruction at a time, until it is just as it was: the same registers and
//! memory, no other chip touched, R not used, and the clock as odd or even as before, on which the
//! wait states depend. Nothing outside the CPU changes before the next event, so every further lap
//! would be the same as this one, and they can be counted instead. A lap that meets a mark stops
//! the run as usual, and so is never skipped.
//!
//! Such a proof is slow beside plain running. [`Idling`] only guesses when it is worth trying, so
//! it never changes a result.

use pacboard_bus::{FRAME_TSTATES, Time};
use pacboard_z80::Registers;

use crate::{Machine, Run, Stop};

/// The most instructions in a lap. A loop that takes an odd time has to go round twice in this.
const LONGEST_LAP: usize = 64;
/// How often a program that has been idling is looked at, in T-states.
const LOOK_INTERVAL: u64 = 512;
/// Any other is tried once in this many frames, near the frame's end.
const TRIAL_FRAMES: u64 = 4;
const TRIAL_TSTATE: u64 = FRAME_TSTATES - FRAME_TSTATES / 16;

/// What is remembered of the latest loop that was skipped.
#[derive(Clone)]
pub(crate) struct Idling {
    /// The address of each of its instructions, some of them more than once.
    addresses: [u16; LONGEST_LAP],
    /// When it was first found in that frame.
    found: Option<Time>,
    skipped_tstates: u64,
    /// A chip other than work RAM and the watchdog has been written to, or a port has been used.
    pub(crate) has_touched_chip: bool,
}

/// This only saves work, so machines that differ in it still behave alike.
impl PartialEq for Idling {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Idling {}

impl Idling {
    pub(crate) const NEVER: Self =
        Self { addresses: [0; _], found: None, skipped_tstates: 0, has_touched_chip: false };

    fn recently_found(&self, now: Time) -> Option<Time> {
        self.found.filter(|found| found.frame() + 1 >= now.frame())
    }

    /// When to look next at what the program is doing.
    pub(crate) fn next_look(&self, now: Time) -> Time {
        if let Some(found) = self.recently_found(now) {
            // A frame's work is seldom much shorter than that of the one before.
            let earliest = Time::of_frame(now.frame()) + found.0 % FRAME_TSTATES * 7 / 8;
            return earliest.max(now + LOOK_INTERVAL);
        }
        let first = Time::of_frame(now.frame().next_multiple_of(TRIAL_FRAMES)) + TRIAL_TSTATE;
        if first > now { first } else { first + TRIAL_FRAMES * FRAME_TSTATES }
    }

    fn is_worth_trying(&self, now: Time, pc: u16) -> bool {
        self.recently_found(now).is_none() || self.addresses.contains(&pc)
    }
}

impl Machine {
    /// How much time has been skipped in loops that only wait, in T-states. It is a measure of work
    /// saved, and is not part of a saved state.
    pub fn skipped_tstates(&self) -> u64 {
        self.board().idling.skipped_tstates
    }

    /// Runs for a lap, if the program may be idling. If it is, skips to just before `deadline` or
    /// the next event. Returns why the run must stop, if it must.
    pub(crate) fn skip_idle_laps(&mut self, deadline: Time, run: &mut Run) -> Option<Stop> {
        let is_running = !self.cpu.is_halted() && !self.board().watchdog.holds_reset();
        if !is_running
            || self.reset_due
            || self.is_bare_cpu()
            || !self.board().idling.is_worth_trying(self.now, self.pc())
        {
            return None;
        }
        let end = deadline.min(self.board().next_event());
        let start = self.now;
        let registers = self.registers();
        let memory = self.board().memory.clone();
        let mut addresses = [registers.pc; LONGEST_LAP];
        self.hardware.board.idling.has_touched_chip = false;

        for address in &mut addresses {
            if self.now >= end || self.takes_interrupt() {
                break;
            }
            *address = self.pc();
            if let Some(stop) = self.run_slice(self.now + 1, run) {
                return Some(stop);
            }
            if self.board().idling.has_touched_chip || self.cpu.is_halted() || self.cpu.has_used_r()
            {
                break;
            }
            let lap = self.now.0 - start.0;
            if self.pc() == registers.pc
                && lap.is_multiple_of(2)
                && (Registers { r: registers.r, ..self.registers() }) == registers
                && self.board().memory == memory
            {
                self.repeat_lap(lap, self.registers().r.wrapping_sub(registers.r), end);
                let idling = &mut self.hardware.board.idling;
                idling.addresses = addresses;
                let earlier = idling.found.filter(|found| found.frame() == start.frame());
                idling.found = earlier.or(Some(start));
                break;
            }
        }
        None
    }

    fn repeat_lap(&mut self, tstates: u64, fetches: u8, end: Time) {
        // The last whole lap is left to be run, in case it kicks the watchdog.
        let laps = (end.0.saturating_sub(self.now.0) / tstates).saturating_sub(1);
        self.now = self.now + laps * tstates;
        self.cpu.count_fetches(laps * u64::from(fetches));
        self.hardware.board.idling.skipped_tstates += laps * tstates;
    }
}
