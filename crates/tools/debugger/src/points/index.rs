//! Finding the points that a run has come to, without looking at all the others.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;

use pacboard_machine::{FRAME_TSTATES, Machine, Marks, Stop, Time, Use};
use pacboard_session::Session;

use super::{Point, Trigger};
use crate::stop::{Accessor, Event, Hit};

/// A watchpoint on more addresses than this is not listed under each of them.
const NARROW_RANGE: usize = 256;

/// The enabled points, as positions in their list, by what triggers them.
#[derive(Default)]
pub(super) struct Index {
    /// By first mirror.
    breakpoints: HashMap<u16, Vec<usize>>,
    /// By first mirror.
    reads: HashMap<u16, Vec<usize>>,
    writes: HashMap<u16, Vec<usize>>,
    wide_watchpoints: Vec<(usize, Marks)>,
    /// By kind, and by the low byte.
    ports: HashMap<(u8, u16), Vec<usize>>,
    interrupts: Vec<usize>,
    /// By T-state in the frame.
    beams: BTreeMap<u64, Vec<usize>>,
}

impl Index {
    /// The index of `points`. It adds the marks at which a run has to stop for them.
    pub(super) fn of(points: &[Point], machine: &Machine, marks: &mut Option<Marks>) -> Self {
        let mut index = Self::default();
        let enabled = || points.iter().enumerate().filter(|(_, point)| point.enabled);
        if enabled().next().is_none() {
            return index;
        }
        for (position, point) in enabled() {
            index.add(position, &point.trigger, machine);
            for &address in &point.expansions {
                index.add(position, &Trigger::Execute(address), machine);
                marks.get_or_insert_default().set(address, Use::Execute);
            }
        }

        let marks = marks.get_or_insert_default();
        for kind in [Use::Execute, Use::Read, Use::Write] {
            let ranges = enabled().filter_map(|(_, point)| match &point.trigger {
                Trigger::Execute(address) if kind == Use::Execute => Some(*address..=*address),
                Trigger::Access { kinds, range } if kinds.contains(&kind) => Some(range.clone()),
                _ => None,
            });
            mark_mirrors(marks, machine, kind, ranges.flatten());
        }
        for (_, point) in enabled() {
            if let Trigger::Port { kinds, range } = &point.trigger {
                kinds.iter().for_each(|&kind| range.clone().for_each(|port| marks.set(port, kind)));
            }
        }
        // A watchpoint needs to know when it is an interrupt that pushes.
        let needs_interrupts =
            |point: &Point| matches!(point.trigger, Trigger::Interrupt | Trigger::Access { .. });
        if enabled().any(|(_, point)| needs_interrupts(point)) {
            marks.set(0, Use::Interrupt);
        }
        index
    }

    fn add(&mut self, position: usize, trigger: &Trigger, machine: &Machine) {
        match trigger {
            Trigger::Execute(address) => {
                let first = machine.first_mirror(*address, Use::Execute);
                self.breakpoints.entry(first).or_default().push(position);
            }
            Trigger::Access { kinds, range } if range.len() > NARROW_RANGE => {
                let mut marks = Marks::default();
                for &kind in kinds {
                    mark_mirrors(&mut marks, machine, kind, range.clone());
                }
                self.wide_watchpoints.push((position, marks));
            }
            Trigger::Access { kinds, range } => {
                for &kind in kinds {
                    let table = if kind == Use::Read { &mut self.reads } else { &mut self.writes };
                    for address in range.clone() {
                        table
                            .entry(machine.first_mirror(address, kind))
                            .or_default()
                            .push(position);
                    }
                }
            }
            Trigger::Port { kinds, range } => {
                for key in
                    kinds.iter().flat_map(|&it| range.clone().map(move |port| (it as u8, port)))
                {
                    self.ports.entry(key).or_default().push(position);
                }
            }
            Trigger::Interrupt => self.interrupts.push(position),
            Trigger::Beam(offset) => self.beams.entry(*offset).or_default().push(position),
        }
    }

    /// `deadline`, or the next beam position that is caught after `now` if that is sooner.
    pub(super) fn deadline(&self, now: Time, deadline: Time) -> Time {
        self.beams_after(now).next().map_or(deadline, |(time, _)| time.min(deadline))
    }

    /// The beam positions in the frame's time that follows `time`, and their points.
    fn beams_after(&self, time: Time) -> impl Iterator<Item = (Time, &Vec<usize>)> {
        let Time(tstates) = time;
        let passed = tstates % FRAME_TSTATES;
        let beams = move |frame, offsets| {
            let in_range = self.beams.range::<u64, _>(offsets);
            in_range.map(move |(&offset, points)| (Time::of_frame(frame) + offset, points))
        };
        beams(time.frame(), (Bound::Excluded(passed), Bound::Unbounded))
            .chain(beams(time.frame() + 1, (Bound::Unbounded, Bound::Included(passed))))
    }

    /// What has been hit by the advance that began at `from` and ended in `stop`.
    pub(super) fn hits(
        &self,
        points: &[Point],
        session: &Session,
        from: Time,
        stop: Stop,
    ) -> Vec<Hit> {
        // By position, so that each point has only the first event for which its condition holds.
        let mut hits = BTreeMap::new();
        self.each_event(session, from, stop, |position, event| {
            if let Some(hit) = points[position].hit(event, session) {
                hits.entry(position).or_insert(hit);
            }
        });
        hits.into_values().collect()
    }

    /// Shows `visit` each event of that advance, with the position of a point that waits for it.
    pub(super) fn each_event(
        &self,
        session: &Session,
        from: Time,
        stop: Stop,
        mut visit: impl FnMut(usize, Event),
    ) {
        let machine = session.machine();
        let mut trigger = |positions: &[usize], event: Event| {
            for &position in positions {
                visit(position, event);
            }
        };
        if stop == Stop::Before {
            let first = machine.first_mirror(machine.pc(), Use::Execute);
            trigger(listed(&self.breakpoints, first), Event::Breakpoint);
        }
        for &access in session.accesses() {
            let event = Event::Access { access, by: Accessor::of(session) };
            let first = machine.first_mirror(access.address, access.kind);
            match access.kind {
                Use::Read => trigger(listed(&self.reads, first), event),
                Use::Write => trigger(listed(&self.writes, first), event),
                Use::Interrupt => trigger(&self.interrupts, Event::Interrupt),
                Use::Input | Use::Output => {
                    let positions = self.ports.get(&(access.kind as u8, access.address & 0xFF));
                    trigger(positions.map_or(&[], Vec::as_slice), event);
                }
                Use::Execute | Use::Fetch => {}
            }
            for (position, marks) in &self.wide_watchpoints {
                if marks.has(access.address, access.kind) {
                    trigger(&[*position], event);
                }
            }
        }
        for (_, positions) in self.beams_after(from).take_while(|&(time, _)| time <= machine.now())
        {
            trigger(positions, Event::Beam);
        }
    }
}

fn listed(table: &HashMap<u16, Vec<usize>>, address: u16) -> &[usize] {
    table.get(&address).map_or(&[], Vec::as_slice)
}

/// Marks every address that reaches the same thing as one of `addresses`.
pub(crate) fn mark_mirrors(
    marks: &mut Marks,
    machine: &Machine,
    kind: Use,
    addresses: impl IntoIterator<Item = u16>,
) {
    let mut addresses = addresses.into_iter().peekable();
    if addresses.peek().is_none() {
        return;
    }
    let mut firsts = Marks::default();
    for address in addresses {
        firsts.set(machine.first_mirror(address, kind), kind);
    }
    for address in 0..=u16::MAX {
        if firsts.has(machine.first_mirror(address, kind), kind) {
            marks.set(address, kind);
        }
    }
}
