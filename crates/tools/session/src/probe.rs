//! A logic analyser on a copy of the machine: every bus cycle of every step.

use std::sync::LazyLock;

use pacboard_machine::{Access, Machine, Marks, Time, Use};

use crate::playhead::Playhead;
use crate::{Session, Step};

static EVERY_CYCLE: LazyLock<Marks> = LazyLock::new(|| {
    let mut marks = Marks::default();
    for address in 0..=u16::MAX {
        for kind in [Use::Fetch, Use::Read, Use::Write, Use::Input, Use::Output, Use::Interrupt] {
            marks.set(address, kind);
        }
    }
    marks
});

/// A copy of a session that runs a step at a time, and tells of each access.
pub struct Probe {
    playhead: Playhead,
}

impl Session {
    /// A probe that starts here.
    pub fn probe(&self) -> Probe {
        let mut probe =
            Probe { playhead: Playhead { stop_reported: false, ..self.playhead.clone() } };
        probe.get_ready();
        probe
    }
}

impl Probe {
    /// The machine, as the next step finds it.
    pub fn machine(&self) -> &Machine {
        &self.playhead.machine
    }

    /// The time at which the next step starts.
    pub fn now(&self) -> Time {
        self.machine().now()
    }

    /// Makes one step, and lists its `accesses`. A wait is a step for each fetch of a HALT, and
    /// for each T-state of a reset.
    pub fn step(&mut self, accesses: &mut Vec<Access>) -> Step {
        let step = Step::next_of(self.machine());
        self.playhead.run(step.time + 1, Some(&EVERY_CYCLE), accesses);
        self.playhead.follow_journal();
        self.get_ready();
        step
    }

    /// Does what comes before the next step, and takes no time.
    fn get_ready(&mut self) {
        let Playhead { machine, traps, .. } = &mut self.playhead;
        machine.finish_reset();
        while !machine.is_idle() && !machine.takes_interrupt() {
            let pc = machine.pc();
            traps.apply(machine);
            if machine.pc() == pc {
                break;
            }
        }
    }
}
