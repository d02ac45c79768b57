//! One run of a set, with an eye on its watchdog, its interrupts, its picture and its ghosts.

use pacboard_ghosts::{Decision, Turn};
use pacboard_machine::{Button, Buttons, Machine, Marks, Stop, Time, Use, WatchdogReset};
use pacboard_session::{Host, Notice, Session, describe_reset};

use crate::{Check, chooser};

/// How long a button is held.
const PRESS_FRAMES: u64 = 4;
/// How long the stick stays on one side during play.
const STICK_FRAMES: u64 = 45;
/// A walk that takes the player round much of a maze.
const ROUTE: [Button; 7] = {
    use Button::{Down, Left, Right, Up};
    [Left, Up, Right, Up, Left, Down, Right]
};

pub(crate) struct Run {
    session: Session,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    first_reset: Option<WatchdogReset>,
    resets: usize,
    /// The first frame that had an interrupt.
    interrupt: Option<u64>,
    /// The first frame that had more than one colour.
    picture: Option<u64>,
    decisions: Vec<Decision>,
    /// What the chooser answered when it was given other targets.
    trials: Vec<Turn>,
}

impl Host for Seen {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        let machine = session.machine();
        match notice {
            Notice::Decision(decision) => self.decisions.push(decision.clone()),
            Notice::Frame => {
                let frame = machine.frame();
                self.interrupt = self.interrupt.or_else(|| has_interrupt(machine).then_some(frame));
                self.picture = self.picture.or_else(|| has_picture(machine).then_some(frame));
            }
            _ => {}
        }
    }
}

/// Whether the CPU takes an interrupt in the frame that is starting.
fn has_interrupt(machine: &Machine) -> bool {
    let mut ahead = machine.clone();
    while ahead.frame() == machine.frame() {
        if ahead.takes_interrupt() {
            return true;
        }
        ahead.step();
    }
    false
}

fn has_picture(machine: &Machine) -> bool {
    let picture = machine.picture();
    let corner = picture.pixel(0, 0);
    picture.pixels().any(|pixel| pixel != corner)
}

impl Run {
    pub(crate) fn new(session: Session) -> Self {
        Self { session, seen: Seen::default() }
    }

    pub(crate) fn machine(&self) -> &Machine {
        self.session.machine()
    }

    pub(crate) fn frame(&self) -> u64 {
        self.machine().frame()
    }

    pub(crate) fn address(&self, symbol: &str) -> Option<u16> {
        self.session.symbols().value(symbol)
    }

    pub(crate) fn decisions(&self) -> &[Decision] {
        &self.seen.decisions
    }

    /// Runs until `is_done`, for at most `frames` frames, and returns how many that took.
    pub(crate) fn wait(&mut self, frames: u64, is_done: impl Fn(&Self) -> bool) -> Option<u64> {
        let start = self.frame();
        let deadline = Time::of_frame(start + frames);
        while !is_done(self) {
            if self.session.now() >= deadline {
                return None;
            }
            match self.session.advance(deadline, &mut self.seen) {
                Stop::Watchdog(reset) => {
                    self.seen.first_reset.get_or_insert(reset);
                    self.seen.resets += 1;
                }
                Stop::Before => self.try_chooser(),
                _ => {}
            }
        }
        Some(self.frame() - start)
    }

    fn try_chooser(&mut self) {
        if let Some(tracker) = self.session.tracker()
            && self.address("pick_exit") == Some(self.machine().pc())
        {
            self.seen.trials.extend(chooser::trials(tracker, self.session.machine()));
        }
    }

    pub(crate) fn check_chooser(&self) -> Check {
        let played = Vec::from_iter(self.seen.decisions.iter().map(Turn::from));
        chooser::check(&played, &self.seen.trials)
    }

    /// Runs for at most `frames` frames, and returns the first of `addresses` that is reached.
    pub(crate) fn reach(&mut self, frames: u64, addresses: &[u16]) -> Option<u16> {
        let mut marks = Marks::default();
        for &address in addresses {
            marks.set(address, Use::Execute);
        }
        self.session.set_marks(Some(marks));
        let reached = self.wait(frames, |run| addresses.contains(&run.machine().pc()));
        self.session.set_marks(None);
        reached.map(|_| self.machine().pc())
    }

    pub(crate) fn press(&mut self, button: Button) {
        self.hold(button, PRESS_FRAMES);
    }

    /// Moves the stick about.
    pub(crate) fn play(&mut self, frames: u64) {
        for &side in ROUTE.iter().cycle().take((frames / STICK_FRAMES) as usize) {
            self.hold(side, STICK_FRAMES);
        }
    }

    fn hold(&mut self, button: Button, frames: u64) {
        // Buttons change only at the start of a frame.
        if !self.session.is_at_frame_start() {
            self.wait(1, |_| false);
        }
        self.session.hold(Buttons::NONE.with(button));
        self.wait(frames, |_| false);
        self.session.hold(Buttons::NONE);
    }

    /// The checks that apply to any program.
    pub(crate) fn signs_of_life(&self) -> Vec<Check> {
        let watchdog = match &self.seen.first_reset {
            None => Ok(String::new()),
            Some(reset) => {
                let first = describe_reset(reset, self.session.symbols());
                Err(format!("{first}. Resets in all: {}", self.seen.resets))
            }
        };
        let by_frame = |frame: Option<u64>, failure: &str| {
            frame.map(|frame| format!("by frame {frame}")).ok_or_else(|| failure.to_owned())
        };
        let interrupts = by_frame(self.seen.interrupt, "none was seen");
        let picture = by_frame(self.seen.picture, "the screen stayed one colour");
        vec![
            Check::new("watchdog", "It runs with no watchdog reset", watchdog),
            Check::new("interrupts", "It takes interrupts", interrupts),
            Check::new("picture", "It draws", picture),
        ]
    }
}
