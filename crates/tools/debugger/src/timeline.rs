//! One frame as the beam draws it: what the program did, and when. It is found by replaying.

use std::ops::Range;

use pacboard_machine::{
    Access, BeamSide, FRAME_LINES, LINE_TSTATES, Machine, Region, Time, Use, VBLANK_LINES,
};
use pacboard_session::{CallStack, Session, Skimmer, Step};

use crate::running::LONGEST_INSTRUCTION;
use crate::waiting::start_of_wait;
use crate::{Accessor, Error, Point, Trigger};

/// Why something has a mark on the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// An interrupt was taken.
    Interrupt,
    /// A hardware register or a port was read.
    RegisterRead,
    /// One was written.
    RegisterWrite,
    /// The point with this number is on it, whatever its condition says.
    Point(usize),
    /// Video RAM was written while the beam was on the picture.
    Video,
}

/// One thing that the program did.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Why it is marked.
    pub kind: MarkKind,
    /// When its cycle began or, for a write to memory, when the byte arrived.
    pub time: Time,
    /// What it was.
    pub access: Access,
    /// The step that did it.
    pub step: Step,
    /// For a write to a tile under the beam, which side of the beam the tile was on.
    pub side: Option<BeamSide>,
}

impl Mark {
    /// What was done and by whom, but not when.
    pub fn describe(&self, session: &Session) -> String {
        let Access { kind, data, .. } = self.access;
        let by = Accessor { pc: self.step.pc, is_interrupt: self.step.is_interrupt };
        let mut text = match kind {
            Use::Interrupt => format!("{}, with vector ${data:02X}", by.describe(session)),
            Use::Fetch => format!("{} ran", by.describe(session)),
            _ => by.describe_access(self.access, session),
        };
        if let MarkKind::Point(number) = self.kind {
            text += &format!(" (point {number})");
        }
        match self.side {
            None => {}
            Some(BeamSide::Ahead) => text += ": ahead of the beam, so this frame shows it",
            Some(BeamSide::Behind) => text += ": behind the beam, so the next frame shows it",
            Some(BeamSide::Under(line)) => {
                text += &format!(": under the beam, shown from line {line}")
            }
        }
        text
    }

    /// Its scan line, its T-state in that line, and [what it was](Self::describe).
    pub(crate) fn line(&self, session: &Session) -> String {
        let (line, tstate) = (self.time.line(), self.time.0 % LINE_TSTATES);
        format!("line {line:3} + {tstate:3} T  {}", self.describe(session))
    }
}

/// What the CPU is doing for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// It is in the routine that was called at this address.
    Routine(u16),
    /// It is outside every call.
    Outside,
    /// It is halted, or goes round a loop that changes nothing.
    Idle,
}

/// A frame's marks and bands, each in order of time.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// The frame's number.
    pub frame: u64,
    /// What the program did.
    pub marks: Vec<Mark>,
    /// What it was doing meanwhile. They cover as much of the frame as history has.
    pub bands: Vec<(Range<Time>, Activity)>,
}

impl Timeline {
    /// Replays a frame. If it is the present one, its rest is what will come if nothing is changed.
    pub fn of(session: &Session, points: &[Point], frame: u64) -> Result<Self, Error> {
        let (first, last) = (session.earliest().frame(), session.machine().frame());
        if !(first..=last).contains(&frame) {
            return Err(Error::NoSuchFrame { first, last });
        }
        let span = Time::of_frame(frame)..Time::of_frame(frame) + FRAME_LINES * LINE_TSTATES;
        // The last instruction of the frame before may make its access in this one.
        let start = Time(span.start.0.saturating_sub(LONGEST_INSTRUCTION));
        let mut past = session.fork_before(start);
        let mut stack = CallStack::guess(past.machine());
        past.skim(start, &mut Skimmer::default(), |step, machine| {
            stack.follow(step, machine);
        });

        let mut timeline = Self { frame, marks: Vec::new(), bands: Vec::new() };
        let (mut probe, mut accesses) = (past.probe(), Vec::new());
        past.run_until(span.start, &mut ());
        let waits_from = start_of_wait(&past, span.end).unwrap_or(span.end);
        while probe.now() < span.end {
            let step = probe.step(&mut accesses);
            let machine = probe.machine();
            let marks = accesses.iter().filter_map(|&access| mark(access, step, machine, points));
            timeline.marks.extend(marks.filter(|mark| span.contains(&mark.time)));

            // As in a profile, a call is its caller's time and an interrupt its handler's.
            let caller = activity(&stack);
            stack.follow(&step, machine);
            let doing = match step {
                _ if step.is_idle || step.time >= waits_from => Activity::Idle,
                Step { is_interrupt: true, .. } => activity(&stack),
                _ => caller,
            };
            timeline.add_band(step.time.max(span.start)..machine.now().min(span.end), doing);
        }
        Ok(timeline)
    }

    fn add_band(&mut self, time: Range<Time>, activity: Activity) {
        match self.bands.last_mut() {
            _ if time.is_empty() => {}
            Some((last, doing)) if *doing == activity => last.end = time.end,
            _ => self.bands.push((time, activity)),
        }
    }
}

fn activity(stack: &CallStack) -> Activity {
    stack.calls().last().map_or(Activity::Outside, |call| Activity::Routine(call.to))
}

fn mark(access: Access, step: Step, machine: &Machine, points: &[Point]) -> Option<Mark> {
    let is_write = access.kind == Use::Write;
    let time = if is_write { access.lands() } else { access.start };
    let region = machine.region(access.address);
    let is_under_beam = is_write
        && time.line() >= VBLANK_LINES
        && matches!(region, Region::TileCodes | Region::TileColours | Region::Sprites);
    let is_on = |point: &&Point| point.enabled && is_on(point.trigger(), access, &step, machine);
    let kind = match (access.kind, points.iter().find(is_on)) {
        (Use::Interrupt, _) => MarkKind::Interrupt,
        (_, Some(point)) => MarkKind::Point(point.number),
        (Use::Input, _) => MarkKind::RegisterRead,
        (Use::Output, _) => MarkKind::RegisterWrite,
        (Use::Read, _) if region == Region::Registers => MarkKind::RegisterRead,
        (Use::Write, _) if region == Region::Registers => MarkKind::RegisterWrite,
        _ if is_under_beam => MarkKind::Video,
        _ => return None,
    };
    let side = is_under_beam.then(|| machine.beam_side(access.address, time)).flatten();
    Some(Mark { kind, time, access, step, side })
}

fn is_on(trigger: &Trigger, access: Access, step: &Step, machine: &Machine) -> bool {
    match trigger {
        Trigger::Execute(address) => {
            let first = |address| machine.first_mirror(address, Use::Execute);
            step.is_instruction() && access.start == step.time && first(*address) == first(step.pc)
        }
        _ => trigger.watched_address(access, machine).is_some(),
    }
}
