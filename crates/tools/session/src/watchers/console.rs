//! The two addresses through which a test program reports. A real board ignores both.

use pacboard_machine::{Access, Machine, Marks, Use};

use super::crash::CrashDetector;
use super::{Advance, Jump, Watcher};
use crate::{Notice, Program};

#[derive(Clone)]
pub(crate) struct Console {
    /// A CP/M program passes by reaching the warm boot, which one that has crashed can do too.
    crashes: Option<CrashDetector>,
}

impl Console {
    pub(crate) fn new(program: &Program) -> Self {
        let crashes = match program {
            Program::Cpm(code) => Some(CrashDetector::new(code)),
            Program::Board(_) => None,
        };
        Self { crashes }
    }

    /// A copy that has seen nothing yet.
    pub(crate) fn fresh(&self) -> Self {
        Self { crashes: self.crashes.as_ref().map(CrashDetector::fresh) }
    }
}

impl Watcher for Console {
    fn mark(&self, machine: &Machine, marks: &mut Marks) {
        let console = machine.console_address();
        for page in 0..=0xFF {
            let mirror = page << 8 | console & 0xFF;
            if machine.first_mirror(mirror, Use::Write) == console {
                marks.set(mirror, Use::Write);
                marks.set(mirror + 1, Use::Write);
            }
        }
        if let Some(crashes) = &self.crashes {
            crashes.mark(marks);
        }
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>) {
        if let Some(crashes) = &mut self.crashes {
            if let Some(crash) = crashes.observe(advance) {
                notices.extend([Notice::Crash(crash), Notice::Verdict(false)]);
            }
            if crashes.has_crashed() {
                return;
            }
        }
        notices
            .extend(advance.accesses.iter().filter_map(|access| notice(advance.machine, access)));
    }

    fn jumped(&mut self, _: Jump, _: &Machine) {
        *self = self.fresh();
    }
}

fn notice(machine: &Machine, access: &Access) -> Option<Notice> {
    if access.kind != Use::Write {
        return None;
    }
    let address = machine.first_mirror(access.address, Use::Write);
    let console = machine.console_address();
    match access.data {
        byte @ 1.. if address == console => Some(Notice::Console(byte)),
        verdict @ (b'P' | b'F') if address == console + 1 => Some(Notice::Verdict(verdict == b'P')),
        _ => None,
    }
}
