//! A machine that follows a journal, with its practice traps.

use std::sync::Arc;

use pacboard_ghosts::Traps;
use pacboard_machine::{Access, Buttons, Machine, Marks, Stop, Time};

use crate::journal::Frozen;
use crate::{Edit, Journal};

#[derive(Clone)]
pub(crate) struct Playhead {
    pub(crate) machine: Machine,
    pub(crate) journal: Arc<Journal>,
    pub(crate) traps: Arc<Traps>,
    /// How many of the journal's edits have been made.
    pub(crate) edits_made: usize,
    pub(crate) frozen: Frozen,
    /// No instruction has run in this frame, so its buttons can still be changed.
    pub(crate) at_frame_start: bool,
    /// `Stop::Before` was already returned for the instruction at PC, so the next run applies its
    /// practice traps and executes it.
    pub(crate) stop_reported: bool,
}

impl Playhead {
    pub(crate) fn new(machine: Machine, traps: Traps) -> Self {
        let (journal, traps) = (Arc::default(), Arc::new(traps));
        Self {
            machine,
            journal,
            traps,
            edits_made: 0,
            frozen: Frozen::default(),
            at_frame_start: true,
            stop_reported: false,
        }
    }

    /// Runs to `deadline`, a mark, the next frame or the next edit. `marks` must include the traps'.
    pub(crate) fn run(
        &mut self,
        deadline: Time,
        marks: Option<&Marks>,
        accesses: &mut Vec<Access>,
    ) -> Stop {
        let (start, frame) = (self.machine.now(), self.machine.frame());
        let until = deadline.min(self.next_event());
        if self.stop_reported && start < until {
            let pc = self.machine.pc();
            self.traps.apply(&mut self.machine);
            // If a trap has jumped, no stop has been reported for the new instruction.
            self.stop_reported = self.machine.pc() == pc;
        }
        accesses.clear();
        let stop = match marks {
            Some(marks) => self.machine.run_marked(until, marks, self.stop_reported, accesses),
            None => self.machine.run_until(until),
        };
        if self.machine.now() != start {
            self.at_frame_start = self.machine.frame() != frame;
            self.stop_reported = false;
            if self.at_frame_start {
                self.frozen.apply(&mut self.machine);
            }
        }
        self.stop_reported |= stop == Stop::Before;
        stop
    }

    /// When the next frame or edit is due.
    pub(crate) fn next_event(&self) -> Time {
        let next_frame = Time::of_frame(self.machine.frame() + 1);
        self.journal
            .edits
            .get(self.edits_made)
            .map_or(next_frame, |&(time, _)| time.min(next_frame))
    }

    /// Does whatever the journal has due.
    pub(crate) fn follow_journal(&mut self) {
        if self.at_frame_start {
            self.machine.hold(self.journal.held_in(self.machine.frame()));
        }
        while let Some(&(_, edit)) =
            self.journal.edits.get(self.edits_made).filter(|(time, _)| *time <= self.machine.now())
        {
            edit.apply(&mut self.machine, &mut self.frozen);
            self.edits_made += 1;
            self.stop_reported = false;
        }
    }

    /// Runs to `time` with nobody watching.
    pub(crate) fn run_alone(&mut self, time: Time) {
        let mut marks = (!self.traps.is_empty()).then(Marks::default);
        if let Some(marks) = &mut marks {
            self.traps.mark(marks);
        }
        while self.machine.now() < time {
            self.run(time, marks.as_ref(), &mut Vec::new());
            self.follow_journal();
        }
    }

    /// The first frame whose buttons the program has not seen yet.
    fn first_open_frame(&self) -> u64 {
        self.machine.frame() + u64::from(!self.at_frame_start)
    }

    pub(crate) fn hold(&mut self, buttons: Buttons) {
        let frame = self.first_open_frame();
        if self.journal.held_in(frame) != buttons || self.journal.last_hold() > Some(frame) {
            let journal = Arc::make_mut(&mut self.journal);
            journal.holds.split_off(&frame);
            // Those edits were meant for a future that will not come now.
            journal.edits.truncate(self.edits_made);
            if journal.held_in(frame) != buttons {
                journal.holds.insert(frame, buttons);
            }
            self.follow_journal();
        }
    }

    /// How many of the journal's edits are still to come.
    pub(crate) fn edits_ahead(&self) -> usize {
        self.journal.edits.len() - self.edits_made
    }

    /// `spared` are in order of time.
    pub(crate) fn forget_later_edits_but(&mut self, spared: &[(Time, Edit)]) {
        self.retain_later_edits(|edit @ (time, _)| {
            let from_then = &spared[spared.partition_point(|(at, _)| at < time)..];
            from_then.iter().take_while(|(at, _)| at == time).any(|it| it == edit)
        });
    }

    pub(crate) fn retain_later_edits(&mut self, is_kept: impl Fn(&(Time, Edit)) -> bool) {
        let edits = &mut Arc::make_mut(&mut self.journal).edits;
        let later = edits.split_off(self.edits_made);
        edits.extend(later.into_iter().filter(is_kept));
    }

    /// Makes `edit` now, ahead of any that are still to come.
    pub(crate) fn insert(&mut self, edit: Edit) {
        let edits = &mut Arc::make_mut(&mut self.journal).edits;
        edits.insert(self.edits_made, (self.machine.now(), edit));
        self.follow_journal();
    }

    /// Replaces the future with the part of `future` that is still to come.
    pub(crate) fn splice(&mut self, future: &Journal) {
        let (frame, now) = (self.first_open_frame(), self.machine.now());
        self.forget_future();
        self.hold(future.held_in(frame));
        let journal = Arc::make_mut(&mut self.journal);
        journal.holds.extend(future.holds.range(frame + 1..));
        // Edits that were made at this very moment may be in both journals.
        let is_made_now = |&&(time, edit): &&(Time, Edit)| time == now && edit != Edit::Pause;
        let to_come = future.edits.iter().filter(|(time, _)| *time >= now);
        let pairs = journal.edits.iter().filter(is_made_now).zip(to_come.clone());
        let in_both = pairs.take_while(|(made, due)| made == due).count();
        journal.edits.extend(to_come.skip(in_both));
        self.follow_journal();
    }

    pub(crate) fn forget_future(&mut self) {
        self.journal = Arc::new(self.past());
    }

    /// The part of the journal that has happened.
    pub(crate) fn past(&self) -> Journal {
        let holds = self
            .journal
            .holds
            .range(..=self.machine.frame())
            .map(|(&frame, &buttons)| (frame, buttons));
        let edits = self.journal.edits[..self.edits_made].into();
        Journal { holds: holds.collect(), edits, ..Journal::default() }
    }
}
