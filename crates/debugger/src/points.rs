//! Breakpoints, watchpoints, log points and catches, and whether a session has come to one.

use std::ops::RangeInclusive;

use pacboard_ghosts::Ghost;
use pacboard_machine::{Access, FRAME_TSTATES, Machine, Marks, Stop, Time, Use};
use pacboard_session::Session;

use crate::expression::{self, Expression};
use crate::listing::address_name;

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    Execute(u16),
    Access(Vec<Use>, RangeInclusive<u16>),
    Interrupt,
    /// This many T-states into each frame.
    Beam(u64),
}

/// Something that stops a run, or logs it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// The number by which commands name it.
    pub number: usize,
    /// The command that set it.
    pub text: String,
    /// Whether it is in force.
    pub enabled: bool,
    /// How often it has been reached with its condition true.
    pub hits: u64,
    /// How many more hits are to be passed over.
    pub(crate) ignored: u64,
    pub(crate) trigger: Trigger,
    pub(crate) ghost: Option<Ghost>,
    pub(crate) condition: Option<Expression>,
    /// A log point prints these, and does not stop.
    pub(crate) logged: Vec<(String, Expression)>,
}

#[derive(Default)]
pub(crate) struct Points {
    pub(crate) list: Vec<Point>,
    pub(crate) last_number: usize,
}

impl Point {
    /// The instruction that it is on, if it is on one.
    pub fn address(&self) -> Option<u16> {
        if let Trigger::Execute(address) = self.trigger { Some(address) } else { None }
    }

    /// What to say if the advance from `from` that ended in `stop` has hit this point. A condition
    /// that cannot be worked out counts as true, so that it is not missed.
    pub(crate) fn hit(&self, session: &Session, from: Time, stop: Stop) -> Option<String> {
        let machine = session.machine();
        let is_triggered = match self.trigger {
            _ if !self.enabled => false,
            Trigger::Execute(address) => {
                stop == Stop::Before && are_mirrors(machine, address, machine.pc(), Use::Execute)
            }
            Trigger::Access(..) => self.access(session).is_some(),
            Trigger::Interrupt => took_interrupt(session),
            Trigger::Beam(offset) => next_beam(offset, from) <= machine.now(),
        };
        if !is_triggered || self.ghost.is_some_and(|ghost| session.decider() != Some(ghost)) {
            return None;
        }
        match self.condition.as_ref().map(|condition| condition.evaluate(machine)) {
            Some(Ok(0)) => None,
            Some(Err(error)) => {
                Some(format!("{}, whose condition fails with {error}", self.news(session)))
            }
            _ => Some(self.news(session)),
        }
    }

    /// The first of the last advance's accesses that this point watches.
    fn access<'a>(&self, session: &'a Session) -> Option<&'a Access> {
        let Trigger::Access(kinds, range) = &self.trigger else { return None };
        session.accesses().iter().find(|&&Access { kind, address, .. }| {
            let is_mirror = |own| are_mirrors(session.machine(), own, address, kind);
            kinds.contains(&kind) && (range.contains(&address) || range.clone().any(is_mirror))
        })
    }

    fn news(&self, session: &Session) -> String {
        let number = self.number;
        match (&self.trigger, self.access(session)) {
            (_, Some(&Access { kind, address, data, .. })) => {
                let (by, place) =
                    (describe_accessor(session), describe_data(session, address, kind));
                let (verb, way) =
                    if kind == Use::Read { ("read", "from") } else { ("wrote", "to") };
                format!("Watchpoint {number}: {by} {verb} ${data:02X} {way} {place}")
            }
            (Trigger::Interrupt, _) => format!("Catch {number}: an interrupt"),
            (Trigger::Beam(_), _) => format!("Catch {number}: the beam"),
            _ => format!("Breakpoint {number}"),
        }
    }

    pub(crate) fn log_line(&self, session: &Session) -> String {
        let machine = session.machine();
        let values = self.logged.iter().map(|(text, expression)| {
            format!(
                "{text} = {}",
                expression.evaluate(machine).map_or_else(|error| error, expression::show)
            )
        });
        format!(
            "frame {} {}: {}",
            machine.frame(),
            session.symbols().describe(machine.pc()),
            Vec::from_iter(values).join(", ")
        )
    }
}

/// `$4D00 (ghost_pixel)`, or the name of a hardware register.
pub(crate) fn describe_data(session: &Session, address: u16, kind: Use) -> String {
    let name = address_name(session.machine(), session.symbols(), address, kind);
    name.map_or_else(|| format!("${address:04X}"), |name| format!("${address:04X} ({name})"))
}

/// Whether the last advance ended by taking an interrupt, if those are marked.
pub(crate) fn took_interrupt(session: &Session) -> bool {
    session.accesses().iter().any(|access| access.kind == Use::Interrupt)
}

/// What made the last advance's accesses.
pub(crate) fn describe_accessor(session: &Session) -> String {
    let place = session.symbols().describe(session.accessor());
    if took_interrupt(session) { format!("an interrupt at {place}") } else { place }
}

fn are_mirrors(machine: &Machine, a: u16, b: u16, kind: Use) -> bool {
    machine.first_mirror(a, kind) == machine.first_mirror(b, kind)
}

fn next_beam(offset: u64, after: Time) -> Time {
    let this_frame = Time::of_frame(after.frame()) + offset;
    if this_frame > after { this_frame } else { this_frame + FRAME_TSTATES }
}

/// Marks every address that reaches the same thing as one of `addresses`.
pub(crate) fn mark_mirrors(
    marks: &mut Marks,
    machine: &Machine,
    kind: Use,
    addresses: impl Iterator<Item = u16>,
) {
    let mut firsts = Marks::default();
    addresses.for_each(|address| firsts.set(machine.first_mirror(address, kind), kind));
    (0..=0xFFFF)
        .filter(|&address| firsts.has(machine.first_mirror(address, kind), kind))
        .for_each(|address| marks.set(address, kind));
}

impl Points {
    pub(crate) fn marks(&self, machine: &Machine) -> Option<Marks> {
        let triggers =
            || self.list.iter().filter(|point| point.enabled).map(|point| &point.trigger);
        let mut marks = triggers().next().map(|_| Marks::default())?;
        for kind in [Use::Execute, Use::Read, Use::Write] {
            let ranges = triggers().filter_map(|trigger| match trigger {
                Trigger::Execute(address) if kind == Use::Execute => Some(*address..=*address),
                Trigger::Access(kinds, range) if kinds.contains(&kind) => Some(range.clone()),
                _ => None,
            });
            mark_mirrors(&mut marks, machine, kind, ranges.flatten());
        }
        // A watchpoint needs to know when it is an interrupt that pushes.
        if triggers().any(|trigger| matches!(trigger, Trigger::Interrupt | Trigger::Access(..))) {
            marks.set(0, Use::Interrupt);
        }
        Some(marks)
    }

    /// `deadline`, or the next beam position that is caught after `now` if that is sooner.
    pub(crate) fn deadline(&self, now: Time, deadline: Time) -> Time {
        let beams = self.list.iter().filter_map(|point| match point.trigger {
            Trigger::Beam(offset) if point.enabled => Some(next_beam(offset, now)),
            _ => None,
        });
        beams.fold(deadline, Time::min)
    }
}
