//! Running backwards. The past is replayed a stretch at a time, latest first.

use pacboard_ghosts::Decision;
use pacboard_machine::{Marks, Stop, Time, Use};
use pacboard_session::{Host, Notice, Session};

use crate::Debugger;
use crate::listing;
use crate::points::{describe_accessor, describe_data, mark_mirrors, took_interrupt};
use crate::running::LONGEST_INSTRUCTION;

/// Keeps the first decision that ends.
struct Listener(Option<Decision>);

impl Host for Listener {
    fn notice(&mut self, notice: &Notice, _: &Session) {
        if let Notice::Decision(decision) = notice {
            self.0.get_or_insert_with(|| decision.clone());
        }
    }

    fn interrupted(&self) -> bool {
        self.0.is_some()
    }
}

impl Debugger {
    /// Gives `search` each stretch of the past, as a session at its start and the time at which it
    /// ends, until it finds something.
    fn search_back<T>(
        &self,
        host: &dyn Host,
        mut search: impl FnMut(Session, Time) -> Option<T>,
    ) -> Option<T> {
        let mut end = self.session.now();
        while end > self.session.earliest() && !host.interrupted() {
            let past = self.session.fork_before(end);
            let start = past.now();
            if let Some(found) = search(past, end) {
                return Some(found);
            }
            end = start;
        }
        None
    }

    pub(crate) fn go_back_to(&mut self, time: Time) {
        self.session.go_back_to(time);
        self.land();
    }

    /// The session has been put at another time, from which the next run simply leaves.
    pub(crate) fn land(&mut self) {
        self.session.finish_reset();
        (self.seen, self.seen_reset) = (Some(self.here()), None);
    }

    /// Returns whether there was that much history.
    pub(crate) fn go_back_steps(&mut self, mut count: u64, host: &dyn Host) -> bool {
        let step_starts = |mut past: Session, from, end| {
            let mut starts = Vec::new();
            past.run_until(from, &mut ());
            past.walk(end, |step, _| starts.push(step.time));
            starts
        };
        let target = self.search_back(host, |past, end| {
            // Walking is slow, and the last frame is usually enough.
            let last_frame = Time(end.0.saturating_sub(LONGEST_INSTRUCTION)).frame();
            let mut starts = step_starts(past.fork(), Time::of_frame(last_frame), end);
            if (starts.len() as u64) < count {
                starts = step_starts(past, Time(0), end);
            }
            let index = (starts.len() as u64).checked_sub(count);
            count = count.saturating_sub(starts.len() as u64);
            index.map(|index| starts[index as usize])
        });
        if target.is_some() || !host.interrupted() {
            self.go_back_to(target.unwrap_or_default());
        }
        target.is_some()
    }

    /// Goes back to the latest earlier hit, and says what it was.
    pub(crate) fn go_back_to_hit(&mut self, host: &dyn Host) -> Option<String> {
        let now = self.session.now();
        let stopping: Vec<_> = self
            .points
            .list
            .iter()
            .filter(|point| point.enabled && point.logged.is_empty())
            .collect();
        let latest = |mut past: Session, end| {
            let mut latest = None;
            while past.now() < end {
                let from = past.now();
                let stop = past.advance(self.points.deadline(from, end), &mut ());
                let news = stopping.iter().find_map(|point| point.hit(&past, from, stop));
                latest =
                    news.filter(|_| past.now() < now).map(|news| (past.now(), news)).or(latest);
            }
            latest
        };
        let (time, news) =
            if stopping.is_empty() { None } else { self.search_back(host, latest) }.unzip();
        if time.is_some() || !host.interrupted() {
            self.go_back_to(time.unwrap_or_default());
        }
        news
    }

    /// The last write to `address`, in words.
    pub(crate) fn last_write(&self, address: u16, host: &dyn Host) -> Option<String> {
        let (machine, mut marks) = (self.session.machine(), Marks::default());
        mark_mirrors(&mut marks, machine, Use::Write, [address].into_iter());
        marks.set(0, Use::Interrupt);
        let (writer, time, data) = self.search_back(host, |mut past, end| {
            past.set_marks(Some(marks.clone()));
            let mut latest = None;
            while past.now() < end {
                past.advance(end, &mut ());
                let write = past.accesses().iter().rfind(|access| {
                    access.kind == Use::Write && marks.has(access.address, Use::Write)
                });
                latest = write.map(|write| (writer(&past), past.now(), write.data)).or(latest);
            }
            latest
        })?;
        let (place, frame) =
            (describe_data(&self.session, address, Use::Write), Time(time.0 - 1).frame());
        let first = machine.first_mirror(address, Use::Write);
        let is_ram = machine.is_bare_cpu() || matches!(first, 0x4000..0x4800 | 0x4C00..0x5000);
        let since = match machine.peek(address) {
            held if is_ram && held != data => format!(". It has been poked to ${held:02X} since"),
            _ => String::new(),
        };
        Some(format!(
            "{place} was last written by {writer}, in frame {frame}, with ${data:02X}{since}"
        ))
    }

    /// The ghost decision in progress, as it will turn out, or else the latest.
    pub fn decision(&self) -> Option<Decision> {
        self.decision_in_progress().or_else(|| self.session.decisions().next().cloned())
    }

    fn decision_in_progress(&self) -> Option<Decision> {
        // The next instruction may be the chooser's first, and not yet noticed.
        let mut future = self.session.fork();
        let mut listener = Listener(None);
        let mut is_deciding = future.deciding().is_some();
        if !is_deciding && future.advance(future.now() + 1, &mut listener) == Stop::Before {
            is_deciding = future.deciding().is_some();
        }
        if is_deciding {
            future.run_until(Time::of_frame(future.machine().frame() + 2), &mut listener);
        }
        listener.0
    }

    /// What to tell someone who has stopped in the chooser while no ghost is using it.
    pub fn borrowed_chooser(&self) -> Option<&'static str> {
        let symbols = self.session.symbols();
        let chooser = symbols.value("pick_exit")?..=symbols.value("pick_exit_done")?;
        let is_borrowed = chooser.contains(&self.session.machine().pc())
            && self.session.decider().is_none()
            && self.decision_in_progress().is_none();
        is_borrowed.then_some(
            "This call of the chooser is not a ghost's: a demo steers the player with it too. \
            Continue, or use `break pick_exit for blinky`.",
        )
    }

    /// Like [`decision`](Self::decision), but looks as far back as history goes.
    pub(crate) fn any_decision(&self, host: &dyn Host) -> Option<Decision> {
        self.decision().or_else(|| {
            self.search_back(host, |mut past, end| {
                past.run_until(end, &mut ());
                past.decisions().next().cloned()
            })
        })
    }
}

/// Where the last advance's accesses came from, and the instruction there.
fn writer(session: &Session) -> String {
    let place = describe_accessor(session);
    if took_interrupt(session) {
        return place;
    }
    let row = listing::row(session.machine(), session.symbols(), session.accessor());
    format!("{place}, `{}`", row.text)
}
