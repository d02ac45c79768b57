//! Commands that move through time.

use pacboard_ghosts::Tracker;
use pacboard_machine::{LINE_TSTATES, Time};

use super::Outcome;
use crate::jobs::{LastHit, Search, StepsBack};
use crate::language::Arguments;
use crate::{Debugger, Goal, StopReason};

fn pursue_count(
    debugger: &mut Debugger,
    arguments: &mut Arguments,
    goal: fn(u64) -> Goal,
) -> Outcome {
    debugger.pursue(goal(arguments.last_count(&debugger.session, 1)?))
}

pub(super) fn resume(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    debugger.pursue(Goal::Continue)
}

pub(super) fn step(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    pursue_count(debugger, arguments, Goal::Steps)
}

pub(super) fn next(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    pursue_count(debugger, arguments, Goal::Next)
}

pub(super) fn statement(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    pursue_count(debugger, arguments, Goal::Statements)
}

pub(super) fn over(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    pursue_count(debugger, arguments, Goal::Over)
}

pub(super) fn finish(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    debugger.pursue(Goal::Finish)
}

pub(super) fn next_exit(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    let chooser = Tracker::new(session.symbols())?.chooser();
    let finding = session.tracker().and_then(|tracker| tracker.next_finding(session.machine()));
    debugger.pursue(finding.map_or(Goal::Address(chooser), Goal::Time))
}

pub(super) fn until(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    debugger.pursue(Goal::Address(arguments.last_address(&debugger.session)?))
}

pub(super) fn call(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    debugger.pursue(Goal::Call(arguments.last_address(&debugger.session)?))
}

pub(super) fn line(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let Time(tstates) = debugger.session.now();
    let line = tstates / LINE_TSTATES + arguments.last_count(&debugger.session, 1)?;
    debugger.pursue(Goal::Time(Time(line * LINE_TSTATES)))
}

pub(super) fn frame(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let frame = debugger.session.machine().frame() + arguments.last_count(&debugger.session, 1)?;
    debugger.pursue(Goal::Time(Time::of_frame(frame)))
}

pub(super) fn back(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let left = arguments.last_count(&debugger.session, 1)?;
    debugger.open_job(Search::new(StepsBack { left }, &debugger.session));
    Ok(())
}

pub(super) fn reverse(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    if debugger.points().iter().any(|point| point.enabled && !point.is_log()) {
        debugger.open_job(Search::new(LastHit, &debugger.session));
    } else {
        debugger.stop_in_past(Time(0), Some(StopReason::HistoryStart));
    }
    Ok(())
}

pub(super) fn goto(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let tstates = arguments.last_value(&debugger.session)?;
    let (time, now) = (Time(tstates.max(0).cast_unsigned()), debugger.session.now());
    if time > now {
        debugger.pursue(Goal::Time(time))?;
    }
    debugger.runner.must_arrive_since = Some(now);
    if time <= now {
        let is_forgotten = tstates < 0 || time < debugger.session.earliest();
        debugger.stop_in_past(time, is_forgotten.then_some(StopReason::HistoryStart));
    }
    Ok(())
}
