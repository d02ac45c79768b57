//! Running forwards, until a goal is reached or something stops the run.

use std::io::Write;

use pacboard_machine::{Machine, Stop, Time, Use};
use pacboard_session::{CallStack, Host, Notice, Session, Step};

use crate::points::Points;
use crate::{Debugger, Error, Line, listing};

/// No instruction takes this many T-states, even with wait states.
pub(crate) const LONGEST_INSTRUCTION: u64 = 64;
const AT_LIMIT: &str = "At the --frames limit";

/// What a run is for.
pub(crate) enum Goal {
    /// Until something stops it.
    Forever,
    /// To the first instruction boundary at or after a time.
    Time(Time),
    /// This many more steps.
    Steps(u64),
    /// This many more instructions, with any calls and interrupts that they lead to.
    Over {
        count: u64,
        stack: CallStack,
        /// The instruction itself has run, and only what it led to is left.
        has_run: bool,
    },
    /// Out of the present call.
    Out(CallStack),
    /// To an address.
    Address(u16),
    /// To the start of another source line, this many more times.
    Statements(u64, Option<(String, usize)>),
}

impl Debugger {
    /// Whether a command has left something to [`run`](Self::run).
    pub fn is_running(&self) -> bool {
        self.goal.is_some()
    }

    /// Runs on until something stops it, as `continue` does.
    pub fn resume(&mut self) {
        self.goal = Some(Goal::Forever);
    }

    /// Stops where it is.
    pub fn pause(&mut self) {
        if self.is_running() {
            self.end_run(vec!["Paused".into()]);
        }
    }

    /// Pursues the goal, but no further than `until`.
    pub fn run(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        self.revision += 1;
        while self.is_running() && self.session.now() < until {
            let mut reasons = Vec::from_iter(self.reason_not_to_run(host));
            if reasons.is_empty() {
                reasons = self.run_a_little(until, host)?;
            }
            if !reasons.is_empty() {
                self.end_run(reasons);
            }
        }
        Ok(())
    }

    fn reason_not_to_run(&mut self, host: &dyn Host) -> Option<String> {
        let is_past_limit = self.limit.is_some_and(|limit| self.session.now() >= limit);
        match self.goal {
            _ if host.interrupted() => Some("Interrupted".into()),
            Some(Goal::Time(time)) if self.session.now() >= time => Some(String::new()),
            // These are sure to end, so they may be asked to go on from the limit.
            Some(Goal::Time(_) | Goal::Steps(_)) => self.coming_reset(),
            _ if is_past_limit => Some(AT_LIMIT.into()),
            _ => self.coming_reset(),
        }
    }

    /// Advances the session once, and returns any reasons to stop. Reaching the goal is `""`.
    fn run_a_little(&mut self, until: Time, host: &mut dyn Host) -> Result<Vec<String>, Error> {
        self.session.finish_reset();
        let (step, step_end) = (Step::next_of(self.session.machine()), self.session.step_end());
        let is_careful = self.trace.is_some() || self.awaits_reset();
        let end = match self.goal {
            Some(Goal::Forever) if !is_careful => until,
            Some(Goal::Time(time)) if !is_careful => until.min(time),
            Some(Goal::Time(time)) => until.min(time).min(step_end),
            _ => until.min(step_end),
        };
        let traced = (self.trace.is_some() && !step.is_idle)
            .then(|| listing::trace_line(&self.session, &step));

        let mut reasons = self.advance(end, host);
        let now = self.session.now();
        if let Some(((file, writer), line)) = self.trace.as_mut().zip(traced)
            && now > step.time
            && let Err(error) = writeln!(writer, "{line}")
        {
            let error = file.error(&error);
            self.trace = None;
            reasons.push("The trace is abandoned".into());
            self.end_run(reasons);
            return Err(error.into());
        }
        let has_arrived = match self.goal {
            Some(Goal::Time(time)) => now >= time,
            // A wait that was cut short is not a step yet.
            _ => now >= step_end && self.reaches_goal(&step),
        };
        if has_arrived {
            reasons.push(String::new());
        } else if self.limit.is_some_and(|limit| step.time < limit && limit <= now) {
            reasons.push(AT_LIMIT.into());
        }
        Ok(reasons)
    }

    /// Advances the session once, and returns what it has hit.
    fn advance(&mut self, end: Time, host: &mut dyn Host) -> Vec<String> {
        let from = self.session.now();
        let stop = self.session.advance(self.points.deadline(from, end), host);
        if let Stop::Watchdog(reset) = stop {
            host.notice(&Notice::Watchdog(reset), &self.session);
            self.session.finish_reset();
        }
        let here = Some(self.here());
        let was_seen = std::mem::replace(&mut self.seen, here.filter(|_| stop == Stop::Before));
        if stop == Stop::Before && was_seen == here {
            return Vec::new();
        }
        let mut reasons = count_hits(&mut self.points, &mut self.output, &self.session, from, stop);
        let verdict = |passed| format!("The program {}", if passed { "passed" } else { "failed" });
        reasons.extend(self.session.verdict().map(verdict));
        reasons
    }

    /// The moment, and the instruction that comes next.
    pub(crate) fn here(&self) -> (Time, u16) {
        (self.session.now(), self.session.machine().pc())
    }

    /// Deals with any points on the next instruction now, so that the next run can leave it.
    pub(crate) fn arrive(&mut self) -> Vec<String> {
        let here = self.here();
        if self.seen.replace(here) == Some(here) || self.points.list.is_empty() {
            return Vec::new();
        }
        // Only by trying can we tell that it is next, and not an interrupt or a wait.
        let mut trial = self.session.fork();
        match trial.advance(here.0 + 1, &mut ()) {
            stop @ Stop::Before => {
                count_hits(&mut self.points, &mut self.output, &trial, here.0, stop)
            }
            _ => Vec::new(),
        }
    }

    fn end_run(&mut self, mut reasons: Vec<String>) {
        reasons.extend(self.arrive());
        reasons.retain(|reason| !reason.is_empty());
        self.stop(&reasons.join("; "));
    }

    /// Whether this frame may end in a reset that has to be stopped before.
    fn awaits_reset(&self) -> bool {
        let machine = self.session.machine();
        self.stops_for_watchdog
            && machine.watchdog_is_due()
            && self.seen_reset != Some(machine.frame())
    }

    /// What to say if the watchdog runs out during the next step.
    fn coming_reset(&mut self) -> Option<String> {
        let (frame, end) = (self.session.machine().frame(), self.session.step_end());
        if !self.awaits_reset() || end + LONGEST_INSTRUCTION < Time::of_frame(frame + 1) {
            return None;
        }
        // The step may itself be the kick that saves it.
        let mut trial = self.session.fork();
        let mut stops =
            std::iter::from_fn(|| (trial.now() < end).then(|| trial.advance(end, &mut ())));
        stops.find(|stop| matches!(stop, Stop::Watchdog(_)))?;
        self.seen_reset = Some(frame);
        let kick =
            self.session.machine().last_kick().map_or("it was never kicked".into(), |kick| {
                let by = self.session.symbols().describe(kick.pc);
                format!("it was last kicked by {by} in frame {}", kick.time.frame())
            });
        Some(format!("The watchdog is about to reset the board: {kick}"))
    }

    /// Follows a step that has just been made.
    fn reaches_goal(&mut self, step: &Step) -> bool {
        let (machine, sources) = (self.session.machine(), self.session.symbols().sources());
        let count_down = |count: &mut u64| {
            *count = count.saturating_sub(1);
            *count == 0
        };
        match &mut self.goal {
            None | Some(Goal::Forever | Goal::Time(_)) => false,
            Some(Goal::Steps(count)) => count_down(count),
            Some(Goal::Out(stack)) => stack.follow(step, machine),
            Some(Goal::Address(address)) => {
                let first = |address| machine.first_mirror(address, Use::Execute);
                first(machine.pc()) == first(*address) && runs_an_instruction(machine)
            }
            Some(Goal::Over { count, stack, has_run }) => {
                if stack.calls().is_empty() && !step.is_interrupt {
                    let repeats = machine.pc() == step.pc && machine.instruction(step.pc).lingers();
                    *has_run = step.is_idle || !repeats;
                }
                stack.follow(step, machine);
                let is_back = stack.calls().is_empty() && !machine.registers().halt;
                is_back && std::mem::take(has_run) && count_down(count)
            }
            Some(Goal::Statements(count, line)) => {
                let here =
                    sources.starting_at(machine.pc()).map(|(file, line)| (file.name.clone(), line));
                here.is_some()
                    && runs_an_instruction(machine)
                    && std::mem::replace(line, here.clone()) != here
                    && count_down(count)
            }
        }
    }

    /// Ends any run, and says why and where.
    pub(crate) fn stop(&mut self, reason: &str) {
        self.goal = None;
        self.revision += 1;
        let (machine, symbols) = (self.session.machine(), self.session.symbols());
        let source = symbols
            .sources()
            .around(machine.pc())
            .map_or(String::new(), |(file, line)| format!(", {}:{line}", file.name));
        let place =
            format!("at {}{source}, frame {}", symbols.describe(machine.pc()), machine.frame());
        let next = match (machine.takes_interrupt(), machine.is_idle()) {
            (true, _) => "  (an interrupt comes next)".into(),
            (_, true) => "  (waiting for the next frame)".into(),
            _ => format!("  {}", listing::row(machine, symbols, machine.pc())),
        };
        let displays: Vec<_> =
            self.displays().map(|(text, value)| format!("  {text} = {value}")).collect();
        let heading = match reason {
            "" => format!("Stopped {place}"),
            _ if reason.contains(':') => format!("{reason}. Stopped {place}"),
            _ => format!("{reason}, {place}"),
        };
        [heading, next].into_iter().chain(displays).for_each(|line| self.note(line));
    }
}

/// Whether the instruction at PC is what comes next.
fn runs_an_instruction(machine: &Machine) -> bool {
    !machine.is_idle() && !machine.takes_interrupt()
}

/// Counts and logs what the advance from `from` has hit. Returns the reasons to stop.
fn count_hits(
    points: &mut Points,
    output: &mut Vec<Line>,
    session: &Session,
    from: Time,
    stop: Stop,
) -> Vec<String> {
    let mut reasons = Vec::new();
    for point in &mut points.list {
        let Some(news) = point.hit(session, from, stop) else { continue };
        point.hits += 1;
        if point.ignored > 0 {
            point.ignored -= 1;
        } else if point.logged.is_empty() {
            reasons.push(news);
        } else {
            output.push(Line::Result(point.log_line(session)));
        }
    }
    reasons
}
