//! A bare machine, with its practice options.

use pacboard_ghosts::{Practice, Traps};
use pacboard_machine::{Machine, Marks, Stop, Time};
use pacboard_session::{Session, Settings, Setup};

pub(crate) struct Board {
    pub(crate) machine: Machine,
    pub(crate) roms_sha256: [u8; 32],
    /// What it was switched on as. It never runs.
    start: Session,
    traps: Traps,
    marks: Option<Marks>,
}

impl Board {
    /// `start` is at power-on.
    pub(crate) fn new(start: Session) -> Self {
        let traps = Traps::new(start.setup().settings.practice, start.symbols())
            .expect("the session has made the same traps");
        let mut marks = None;
        if !traps.is_empty() {
            traps.mark(marks.insert(Marks::default()));
        }
        let (machine, roms_sha256) = (start.machine().clone(), start.setup().program.sha256());
        Self { machine, roms_sha256, start, traps, marks }
    }

    pub(crate) fn practice(&self) -> Practice {
        self.start.setup().settings.practice
    }

    /// The board that a state names, which may have an earlier edition of the built-in chips.
    /// `content` is the board that was switched on last.
    pub(crate) fn of_state(content: &Session, sha256: &[u8], practice: Practice) -> Option<Self> {
        let (program, symbols) = content.edition(&hex::encode(sha256))?;
        let settings = Settings { practice, ..content.setup().settings };
        Session::new(Setup { program, settings }, symbols).ok().map(Self::new)
    }

    /// Returns whether the watchdog reset it.
    pub(crate) fn run_frame(&mut self) -> bool {
        let (end, mut was_reset) = (Time::of_frame(self.machine.frame() + 1), false);
        while self.machine.now() < end {
            let stop = self.traps.run(&mut self.machine, end, self.marks.as_ref());
            was_reset |= matches!(stop, Stop::Watchdog(_));
        }
        was_reset
    }
}
