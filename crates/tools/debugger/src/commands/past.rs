//! Commands that ask what has happened.

use pacboard_ghosts::Tracker;
use pacboard_machine::Time;

use super::Outcome;
use crate::jobs::{LastDecision, LastWrite, Profiling, Report, Search};
use crate::language::Arguments;
use crate::profile::Profiler;
use crate::{BusStep, Debugger, Timeline};

pub(super) fn who(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    let question = LastWrite::to(arguments.last_address(session)?, session.machine());
    debugger.open_job(Search::new(question, session));
    Ok(())
}

pub(super) fn stack(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let calls = debugger.call_stack(&debugger.trail());
    debugger.output.say_all(calls.into_iter().map(|(_, line)| line));
    Ok(())
}

pub(super) fn recent(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let count = arguments.last_count(&debugger.session, 16)?;
    let steps = debugger.recent(&debugger.trail(), count as usize);
    debugger.output.say_all(steps.into_iter().map(|(_, line)| line));
    Ok(())
}

pub(super) fn why(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let ghost = (!arguments.is_empty()).then(|| arguments.ghost()).transpose()?;
    arguments.end()?;
    Tracker::new(debugger.session.symbols())?;
    let machine = debugger.session.machine();
    let in_progress = debugger.session.tracker().and_then(|tracker| tracker.turn_ahead(machine));
    if let (None, Some(turn)) = (ghost, &in_progress) {
        debugger.output.say_all(turn.explain());
        return Ok(());
    }
    let question = LastDecision { ghost };
    let in_progress = in_progress.and_then(|turn| turn.decision);
    let remembered = in_progress.iter().chain(debugger.session.decisions());
    let lines = remembered.filter(|it| question.is_answered_by(it)).map(|it| it.explain()).next();
    match lines {
        Some(lines) => debugger.output.say_all(lines),
        None => debugger.open_job(Search::new(question, &debugger.session)),
    }
    Ok(())
}

pub(super) fn decisions(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    Tracker::new(debugger.session.symbols())?;
    let count = arguments.last_count(&debugger.session, 10)?;
    let mut lines = Vec::new();
    for decision in debugger.session.decisions().take(count as usize) {
        let Time(tstates) = decision.time;
        lines.push(format!("{tstates:>10}  {}", decision.summary()));
    }
    lines.reverse();
    debugger.output.say_all(lines);
    Ok(())
}

pub(super) fn events(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    let frame = match arguments.is_empty() {
        true => session.machine().frame().saturating_sub(1).max(session.earliest().frame()),
        false => arguments.last_value(session)?.try_into().unwrap_or(u64::MAX),
    };
    let mut marks = Timeline::of(session, debugger.points(), frame)?.marks;
    marks.retain(|mark| mark.step.time < session.now());
    let count = format!("{} event{}", marks.len(), if marks.len() == 1 { "" } else { "s" });
    let so_far = if frame == session.machine().frame() { " so far" } else { "" };
    debugger.output.note(format!("Frame {frame} has {count}{so_far}."));
    debugger.output.say_all(marks.iter().map(|mark| mark.line(session)));
    Ok(())
}

pub(super) fn cycles(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    match BusStep::recent(&debugger.session, 1).pop() {
        Some((step, text)) => {
            debugger.output.say_all(step.describe(&text, debugger.session.machine()))
        }
        None => debugger.output.say("No instruction has run since the history began.".into()),
    }
    Ok(())
}

pub(super) fn profile(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let profiler = Profiler::new(&debugger.session, arguments.last_count(&debugger.session, 60)?);
    debugger.open_job(Profiling { profiler, report: Report::Routines });
    Ok(())
}

pub(super) fn coverage(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let profiler = Profiler::for_coverage(&debugger.session);
    debugger.open_job(Profiling { profiler, report: Report::Coverage });
    Ok(())
}
