//! Comparing machines: exactly, and cheaply, as a search must.

use std::hash::{DefaultHasher, Hasher};

use crate::Machine;

/// This many bytes below SP are taken to be what the stack has left behind.
const DEAD_STACK: usize = 64;

/// Video and sound lag behind the CPU by any amount, so they are compared once they have caught up.
impl PartialEq for Machine {
    fn eq(&self, other: &Self) -> bool {
        let Self { cpu, hardware, now, last_kick, reset_due, flat } = self;
        let is_cpu_same = (cpu, now, last_kick, reset_due, flat)
            == (&other.cpu, &other.now, &other.last_kick, &other.reset_due, &other.flat);
        is_cpu_same
            && match flat {
                Some(_) => hardware.board.memory == other.hardware.board.memory,
                None => self.caught_up().hardware == other.caught_up().hardware,
            }
    }
}

impl Eq for Machine {}

impl Machine {
    /// A hash of the frame's number and of RAM, less what the stack has left behind.
    ///
    /// Two runs that differ only in how long a frame's work took have the same one. They go on
    /// alike, unless the program reads R or races the beam.
    pub fn memory_fingerprint(&self) -> u64 {
        let ram = self.ram();
        let top = usize::from(self.sp()) % ram.len();
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.frame());
        hasher.write(&ram[..top.saturating_sub(DEAD_STACK)]);
        hasher.write(&ram[top..]);
        hasher.finish()
    }
}
