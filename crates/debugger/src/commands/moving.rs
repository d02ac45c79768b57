//! Commands that move through time.

use pacboard_machine::{LINE_TSTATES, Time};
use pacboard_session::CallStack;

use super::{Call, Outcome, count};
use crate::Debugger;
use crate::running::Goal;

const NO_MORE_HISTORY: &str = "History goes back no further";

fn start(debugger: &mut Debugger, goal: Goal) -> Outcome {
    if !matches!(goal, Goal::Forever | Goal::Time(_)) {
        debugger.session.make_step_boundary();
        debugger.arrive();
    }
    debugger.goal = Some(goal);
    Ok(())
}

pub(super) fn resume(debugger: &mut Debugger, _: Call) -> Outcome {
    start(debugger, Goal::Forever)
}

pub(super) fn step(debugger: &mut Debugger, call: Call) -> Outcome {
    start(debugger, Goal::Steps(count(debugger, call.arguments, 1)?))
}

pub(super) fn next(debugger: &mut Debugger, call: Call) -> Outcome {
    let count = count(debugger, call.arguments, 1)?;
    let has_run = debugger.session.machine().registers().halt;
    start(debugger, Goal::Over { count, stack: CallStack::default(), has_run })
}

pub(super) fn finish(debugger: &mut Debugger, _: Call) -> Outcome {
    start(debugger, Goal::Out(CallStack::default()))
}

pub(super) fn until(debugger: &mut Debugger, call: Call) -> Outcome {
    start(debugger, Goal::Address(debugger.address(call.arguments)?))
}

pub(super) fn statement(debugger: &mut Debugger, call: Call) -> Outcome {
    let sources = debugger.session.symbols().sources();
    if sources.files().is_empty() {
        return Err(super::looking::NO_SOURCE.into());
    }
    let here = sources
        .around(debugger.session.machine().pc())
        .map(|(file, line)| (file.name.clone(), line));
    start(debugger, Goal::Statements(count(debugger, call.arguments, 1)?, here))
}

pub(super) fn line(debugger: &mut Debugger, call: Call) -> Outcome {
    let line = debugger.session.now().0 / LINE_TSTATES + count(debugger, call.arguments, 1)?;
    start(debugger, Goal::Time(Time(line * LINE_TSTATES)))
}

pub(super) fn frame(debugger: &mut Debugger, call: Call) -> Outcome {
    let frame = debugger.session.machine().frame() + count(debugger, call.arguments, 1)?;
    start(debugger, Goal::Time(Time::of_frame(frame)))
}

pub(super) fn back(debugger: &mut Debugger, call: Call) -> Outcome {
    let arrived = debugger.go_back_steps(count(debugger, call.arguments, 1)?, call.host);
    debugger.stop(if arrived {
        ""
    } else if call.host.interrupted() {
        "Interrupted"
    } else {
        NO_MORE_HISTORY
    });
    Ok(())
}

pub(super) fn reverse(debugger: &mut Debugger, call: Call) -> Outcome {
    let news = debugger.go_back_to_hit(call.host);
    debugger.stop(news.as_deref().unwrap_or(if call.host.interrupted() {
        "Interrupted"
    } else {
        NO_MORE_HISTORY
    }));
    Ok(())
}

pub(super) fn goto(debugger: &mut Debugger, call: Call) -> Outcome {
    let time = Time(debugger.evaluate(call.arguments)?.max(0) as u64);
    if time > debugger.session.now() {
        return start(debugger, Goal::Time(time));
    }
    debugger.go_back_to(time);
    debugger.stop(if time < debugger.session.earliest() { NO_MORE_HISTORY } else { "" });
    Ok(())
}
