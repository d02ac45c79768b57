//! All the points, and what a run has to do for them.

use std::collections::HashMap;

use pacboard_machine::{Stop, Time};
use pacboard_session::Session;

use super::hooks::Hooks;
use super::index::Index;
use super::{Dormant, GhostFilter, Point, Rule};
use crate::output::Output;
use crate::stop::{Hit, StopReason};
use crate::{Checks, Error};

const POINT_LIMIT: usize = 1000;

/// Both lists are in the order of their numbers.
#[derive(Default)]
pub(crate) struct Points {
    active: Vec<Point>,
    dormant: Vec<Dormant>,
    /// By number, for the points that an editor has set.
    rules: HashMap<usize, Rule>,
    pub(crate) hooks: Hooks,
    /// The source's own.
    pub(crate) checks: Checks,
    last_number: usize,
    ignores_watchdog: bool,
    /// `None` if the points have changed since they were armed.
    index: Option<Index>,
    revision: u64,
}

impl Points {
    pub(crate) fn active(&self) -> &[Point] {
        &self.active
    }

    pub(crate) fn dormant(&self) -> &[Dormant] {
        &self.dormant
    }

    /// Whether a run stops just before a watchdog reset.
    pub(crate) fn catches_watchdog(&self) -> bool {
        !self.ignores_watchdog
    }

    /// A number that goes up with each change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The number of the newest point.
    pub(crate) fn last(&self) -> Option<usize> {
        let active = self.active.last().map(|point| point.number);
        active.max(self.dormant.last().map(|point| point.number))
    }

    pub(crate) fn get(&self, number: usize) -> Option<&Point> {
        self.position(number).ok().map(|position| &self.active[position])
    }

    fn position(&self, number: usize) -> Result<usize, Error> {
        let found = self.active.binary_search_by_key(&number, |point| point.number);
        found.map_err(|_| Error::DormantPoint(number))
    }
}

/// Changes.
impl Points {
    fn changed(&mut self) {
        self.disarm();
        self.revision += 1;
    }

    fn new_number(&mut self) -> Result<usize, Error> {
        if self.active.len() + self.dormant.len() >= POINT_LIMIT {
            return Err(Error::TooManyPoints(POINT_LIMIT));
        }
        self.last_number += 1;
        Ok(self.last_number)
    }

    /// Adds a point, and returns its number. If the same one was kept from an earlier run, that is
    /// used instead, so that a script does not add another at each run.
    pub(crate) fn add(&mut self, point: Point) -> Result<usize, Error> {
        self.changed();
        let is_same = |kept: &&mut Point| kept.is_restored && kept.text == point.text;
        if let Some(kept) = self.active.iter_mut().find(is_same) {
            *kept = Point { number: kept.number, ..point };
            return Ok(kept.number);
        }
        let number = self.new_number()?;
        self.active.push(Point { number, ..point });
        Ok(number)
    }

    /// Adds a point that was kept from an earlier run. If it cannot be set, it is dormant.
    pub(crate) fn restore(
        &mut self,
        text: &str,
        enabled: bool,
        session: &Session,
    ) -> Result<(), Error> {
        self.changed();
        let number = self.new_number()?;
        self.add_by_text(number, text, enabled, session)?.is_restored = true;
        Ok(())
    }

    /// Adds an editor's point, and returns its number. If it cannot be set, it is dormant.
    pub(crate) fn add_with_rule(
        &mut self,
        text: &str,
        rule: Rule,
        session: &Session,
    ) -> Result<usize, Error> {
        self.changed();
        let number = self.new_number()?;
        let _ = self.add_by_text(number, text, true, session);
        self.rules.insert(number, rule);
        Ok(number)
    }

    fn add_by_text(
        &mut self,
        number: usize,
        text: &str,
        enabled: bool,
        session: &Session,
    ) -> Result<&mut Point, Error> {
        let point = Point::of_command(text, session).inspect_err(|reason| {
            let position = self.dormant.partition_point(|point| point.number < number);
            let dormant =
                Dormant { number, text: text.into(), enabled, reason: reason.to_string() };
            self.dormant.insert(position, dormant);
        })?;
        let position = self.active.partition_point(|point| point.number < number);
        Ok(self.active.insert_mut(position, Point { number, enabled, ..point }))
    }

    /// Keeps the points whose numbers pass `test`.
    pub(crate) fn retain(&mut self, test: impl Fn(usize) -> bool) {
        self.changed();
        self.active.retain(|point| test(point.number));
        self.dormant.retain(|point| test(point.number));
        self.rules.retain(|&number, _| test(number));
    }

    /// Goes back to how a debugger starts.
    pub(crate) fn clear(&mut self) {
        let hooks = std::mem::take(&mut self.hooks);
        let checks = std::mem::take(&mut self.checks);
        *self = Self { hooks, checks, revision: self.revision + 1, ..Self::default() };
    }

    pub(crate) fn add_hook(&mut self, point: Point) -> usize {
        self.disarm();
        self.hooks.add(point)
    }

    pub(crate) fn remove_hook(&mut self, number: usize) {
        self.disarm();
        self.hooks.remove(number);
    }

    pub(crate) fn set_enabled(&mut self, number: usize, enabled: bool) {
        self.changed();
        if let Ok(position) = self.position(number) {
            self.active[position].enabled = enabled;
        } else if let Some(point) = self.dormant.iter_mut().find(|it| it.number == number) {
            point.enabled = enabled;
        }
    }

    pub(crate) fn set_filter(&mut self, number: usize, filter: GhostFilter) -> Result<(), Error> {
        self.changed();
        self.position(number).map(|position| self.active[position].set_filter(filter))
    }

    pub(crate) fn ignore_hits(&mut self, number: usize, count: u64) -> Result<(), Error> {
        self.position(number).map(|position| self.active[position].hits_to_ignore = count)
    }

    pub(crate) fn catch_watchdog(&mut self, is_on: bool) {
        self.changed();
        self.ignores_watchdog = !is_on;
    }

    /// The names have changed, so points and hooks go where theirs are now.
    pub(crate) fn follow_names(&mut self, session: &Session) {
        self.active.iter_mut().for_each(|point| point.follow_names(session));
        self.hooks.follow_names(session);
        self.wake(session);
    }

    /// Sets the dormant points that can be set now.
    fn wake(&mut self, session: &Session) {
        self.changed();
        for Dormant { number, text, enabled, .. } in std::mem::take(&mut self.dormant) {
            let _ = self.add_by_text(number, &text, enabled, session);
        }
    }

    /// Sets every point again from its text, for another build of the program.
    pub(crate) fn look_up_again(&mut self, session: &Session) {
        self.set_again(session, |_| true);
    }

    /// Sets the points on lines of source again. A new comment moves the lines, and no code.
    pub(crate) fn look_up_lines_again(&mut self, session: &Session) {
        self.set_again(session, |point| point.text.contains(':'));
    }

    fn set_again(&mut self, session: &Session, is_meant: fn(&Point) -> bool) {
        let meant = Vec::from_iter(self.active.extract_if(.., |point| is_meant(point)));
        self.wake(session);
        for Point { number, text, enabled, .. } in meant {
            let _ = self.add_by_text(number, &text, enabled, session);
        }
    }
}

/// During a run.
impl Points {
    /// Tells the session where to stop, if the points have changed. Unless they are `in_force`, that
    /// is nowhere.
    pub(crate) fn arm(&mut self, session: &mut Session, in_force: bool) {
        if self.index.is_none() {
            let points = if in_force { &self.active[..] } else { &[] };
            let mut marks = None;
            self.index = Some(Index::of(points, session.machine(), &mut marks));
            self.hooks.arm(session.machine(), &mut marks);
            if in_force {
                self.checks.mark(&mut marks);
            }
            session.set_marks(marks);
        }
    }

    /// Makes the next [`arm`](Self::arm) start afresh.
    pub(crate) fn disarm(&mut self) {
        self.index = None;
    }

    /// `deadline`, or the time of a beam catch before it.
    pub(crate) fn deadline(&self, now: Time, deadline: Time) -> Time {
        self.index.as_ref().map_or(deadline, |index| index.deadline(now, deadline))
    }

    /// What the last advance of `session` has hit. It began at `from`, and ended in `stop`.
    pub(crate) fn hits(&self, session: &Session, from: Time, stop: Stop) -> Vec<Hit> {
        let Some(index) = &self.index else { return Vec::new() };
        let mut hits = index.hits(&self.active, session, from, stop);
        // A condition that cannot be worked out counts as true, so that it is not missed.
        hits.retain(|hit| {
            self.rules.get(&hit.number).is_none_or(|it| it.holds(session).unwrap_or(true))
        });
        hits
    }

    /// Whether a hit of this point would stop a run, and not only print something.
    pub(crate) fn stops(&self, number: usize) -> bool {
        let has_message = self.rules.get(&number).is_some_and(|rule| rule.message.is_some());
        !has_message && self.get(number).is_some_and(|point| !point.is_log())
    }

    /// Counts hits, and prints those of log points. Returns the ones that stop the run.
    pub(crate) fn count(
        &mut self,
        hits: Vec<Hit>,
        session: &Session,
        output: &mut Output,
    ) -> Vec<StopReason> {
        let mut reasons = Vec::new();
        for hit in hits {
            let Ok(position) = self.position(hit.number) else { continue };
            let point = &mut self.active[position];
            point.hits += 1;
            let rule = self.rules.get(&hit.number);
            if let Some(Err(error)) = rule.map(|rule| rule.holds(session)) {
                output.note(format!("The condition of point {} fails: {error}", hit.number));
            }
            if point.hits_to_ignore > 0 {
                point.hits_to_ignore -= 1;
            } else if rule.and_then(|rule| rule.count).is_some_and(|it| !it.includes(point.hits)) {
                continue;
            } else if let Some(line) = rule.and_then(|rule| rule.log_line(session)) {
                output.say(line);
            } else if point.is_log() {
                output.say(point.log_line(session));
            } else {
                reasons.push(StopReason::Hit(hit));
            }
        }
        reasons
    }
}
