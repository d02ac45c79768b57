//! Commands that say where to stop.

use super::Outcome;
use crate::language::{ArgumentError, Arguments};
use crate::{Debugger, Error, GhostFilter, Point};

fn add(debugger: &mut Debugger, point: Point) -> Outcome {
    let number = debugger.points.add(point)?;
    report(debugger, number);
    Ok(())
}

fn report(debugger: &mut Debugger, number: usize) {
    if let Some(point) = debugger.points.get(number) {
        debugger.output.note(point.describe(debugger.session.symbols()));
    }
}

pub(super) fn breakpoint(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    add(debugger, Point::read_break(arguments, &debugger.session)?)
}

pub(super) fn watch(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    add(debugger, Point::read_watch(arguments, &debugger.session)?)
}

pub(super) fn log(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    add(debugger, Point::read_log(arguments, &debugger.session)?)
}

pub(super) fn catch(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    if !arguments.take("watchdog") {
        return add(debugger, Point::read_catch(arguments, &debugger.session)?);
    }
    let is_on = arguments.take("on") || !arguments.take("off");
    arguments.end().map_err(|_| ArgumentError::Usage("`catch watchdog on` or `off`"))?;
    debugger.points.catch_watchdog(is_on);
    Ok(())
}

pub(super) fn list(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let symbols = debugger.session.symbols();
    let mut lines = Vec::from_iter(debugger.points().iter().map(|point| point.describe(symbols)));
    for point in debugger.dormant_points() {
        lines.push(format!("{}: {}", point.number, point.describe()));
    }
    if debugger.points.catches_watchdog() {
        lines.push("A run also stops just before a watchdog reset.".into());
    }
    debugger.output.say_all(lines);
    Ok(())
}

/// Reads the number of a point, or `last`.
fn read_number(debugger: &Debugger, arguments: &mut Arguments) -> Result<usize, Error> {
    let word = arguments.take_until_space();
    let number = if word == "last" { debugger.points.last() } else { word.parse().ok() };
    let exists = |number: &usize| {
        debugger.points.get(*number).is_some()
            || debugger.dormant_points().iter().any(|point| point.number == *number)
    };
    number.filter(exists).ok_or_else(|| Error::UnknownPoint(word.into()))
}

/// Reads one number or several, which are the last arguments.
fn read_numbers(debugger: &Debugger, arguments: &mut Arguments) -> Result<Vec<usize>, Error> {
    let mut numbers = Vec::new();
    while !arguments.is_empty() {
        numbers.push(read_number(debugger, arguments)?);
    }
    Ok(numbers)
}

pub(super) fn delete(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let numbers = read_numbers(debugger, arguments)?;
    debugger.points.retain(|number| !numbers.is_empty() && !numbers.contains(&number));
    Ok(())
}

fn switch(debugger: &mut Debugger, arguments: &mut Arguments, enabled: bool) -> Outcome {
    for number in read_numbers(debugger, arguments)? {
        debugger.points.set_enabled(number, enabled);
    }
    Ok(())
}

pub(super) fn disable(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    switch(debugger, arguments, false)
}

pub(super) fn enable(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    switch(debugger, arguments, true)
}

pub(super) fn ignore(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let number = read_number(debugger, arguments)?;
    if arguments.is_empty() {
        return Err(Error::Usage("ignore N COUNT"));
    }
    let count = if arguments.take("0") { 0 } else { arguments.last_count(&debugger.session, 1)? };
    arguments.end()?;
    debugger.points.ignore_hits(number, count)
}

pub(super) fn narrow(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let number = read_number(debugger, arguments)?;
    let filter = GhostFilter::read(arguments, &debugger.session)?;
    arguments.end()?;
    debugger.points.set_filter(number, filter)?;
    report(debugger, number);
    Ok(())
}
