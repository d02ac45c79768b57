//! Running forwards, until a goal is reached or something stops the run.

use std::io::Write;

use pacboard_machine::{Stop, Time, WatchdogReset};
use pacboard_session::{CallStack, Host, Notice, Step};

use crate::{Debugger, Error, listing};

/// What a run is for.
pub(crate) enum Goal {
    /// Until something stops it.
    Forever,
    /// To the first instruction boundary at or after a time.
    Time(Time),
    /// This many more steps.
    Steps(u64),
    /// This many more instructions, with any calls and interrupts that they lead to.
    Over(u64, CallStack),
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
            self.stop("Paused");
        }
    }

    /// Pursues the goal, but no further than `until`.
    pub fn run(&mut self, until: Time, host: &mut dyn Host) -> Result<(), Error> {
        self.revision += 1;
        while self.session.now() < until
            && let Some(goal) = &self.goal
        {
            let now = self.session.now();
            let is_bounded = matches!(goal, Goal::Time(_) | Goal::Steps(_));
            let limit = self.limit.filter(|&limit| now < limit || !is_bounded);
            if host.interrupted() {
                self.stop("Interrupted");
                break;
            } else if limit.is_some_and(|limit| now >= limit) {
                self.stop("At the --frames limit");
                break;
            }
            let end = if let Goal::Time(time) = goal { until.min(*time) } else { until };
            let is_stepwise =
                self.trace.is_some() || !matches!(goal, Goal::Forever | Goal::Time(_));
            let end = if is_stepwise { end.min(self.session.step_end()) } else { end };

            let step = Step::next_of(self.session.machine());
            let traced = self
                .trace
                .as_ref()
                .filter(|_| !step.is_idle)
                .map(|_| listing::trace_line(&self.session, &step));
            let mut reason = self.advance(end, host);
            if self.session.now() > now {
                if let Some(((file, writer), line)) = self.trace.as_mut().zip(traced) {
                    writeln!(writer, "{line}").map_err(|error| file.error(&error))?;
                }
                let at_limit = limit.is_some_and(|limit| self.session.now() >= limit);
                let reached = self.reaches_goal(&step).then(String::new);
                reason = reason.or(reached).or(at_limit.then(|| "At the --frames limit".into()));
            }
            reason.iter().for_each(|reason| self.stop(reason));
        }
        Ok(())
    }

    /// Advances the session once, and returns any reason to stop.
    fn advance(&mut self, end: Time, host: &mut dyn Host) -> Option<String> {
        let from = self.session.now();
        let stop = self.session.advance(self.points.deadline(from, end), host);
        let is_seen = stop == Stop::Before && self.seen == Some(self.session.now());
        let mut reason = self
            .session
            .verdict()
            .map(|passed| format!("The program {}", if passed { "passed" } else { "failed" }));
        for index in 0..if is_seen { 0 } else { self.points.list.len() } {
            let point = &mut self.points.list[index];
            let Some(news) = point.hit(&self.session, from, stop) else { continue };
            point.hits += 1;
            if point.ignored > 0 {
                point.ignored -= 1;
            } else if point.logged.is_empty() {
                reason = reason.or(Some(news));
            } else {
                let line = point.log_line(&self.session);
                self.say(line);
            }
        }
        match stop {
            Stop::Before if reason.is_some() => self.seen = Some(self.session.now()),
            Stop::Watchdog(reset)
                if self.stops_for_watchdog && self.seen_reset != Some(reset.frame) =>
            {
                return Some(self.undo_reset(&reset));
            }
            Stop::Watchdog(reset) => host.notice(&Notice::Watchdog(reset), &self.session),
            _ => {}
        }
        reason
    }

    /// Goes back to the last instruction before a reset, with the evidence still in place.
    fn undo_reset(&mut self, reset: &WatchdogReset) -> String {
        self.go_back_steps(1, &());
        (self.seen_reset, self.seen) = (Some(reset.frame), Some(self.session.now()));
        let kick = reset.last_kick.map_or("it was never kicked".into(), |kick| {
            format!(
                "it was last kicked by {} in frame {}",
                self.session.symbols().describe(kick.pc),
                kick.time.frame()
            )
        });
        format!("The watchdog is about to reset the board: {kick}")
    }

    /// Follows a step that has just been made.
    fn reaches_goal(&mut self, step: &Step) -> bool {
        let (machine, sources) = (self.session.machine(), self.session.symbols().sources());
        let count_down = |count: &mut u64| {
            *count = count.saturating_sub(1);
            *count == 0
        };
        let reached = match &mut self.goal {
            None | Some(Goal::Forever) => return false,
            Some(Goal::Time(time)) => return machine.now() >= *time,
            Some(Goal::Steps(count)) => count_down(count),
            Some(Goal::Out(stack)) => stack.follow(step, machine),
            Some(Goal::Address(address)) => machine.pc() == *address && !machine.is_idle(),
            Some(Goal::Over(count, stack)) => {
                let was_interrupted = stack.calls().first().is_some_and(|call| call.is_interrupt);
                stack.follow(step, machine);
                let is_over = stack.calls().is_empty()
                    && !was_interrupted
                    && !step.is_idle
                    && !machine.is_idle();
                let repeats = || machine.pc() == step.pc && machine.instruction(step.pc).lingers();
                let has_woken = was_interrupted
                    && stack.calls().is_empty()
                    && machine.peek(machine.pc().wrapping_sub(1)) == 0x76;
                (has_woken || is_over && !repeats()) && count_down(count)
            }
            Some(Goal::Statements(count, line)) => {
                let here =
                    sources.starting_at(machine.pc()).map(|(file, line)| (file.name.clone(), line));
                here.is_some()
                    && !step.is_idle
                    && std::mem::replace(line, here.clone()) != here
                    && count_down(count)
            }
        };
        if reached {
            self.seen = Some(machine.now());
        }
        reached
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
