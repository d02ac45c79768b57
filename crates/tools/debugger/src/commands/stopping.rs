//! Commands that say where to stop.

use super::Outcome;
use crate::language::Arguments;
use crate::{Debugger, GhostFilter, Point};

fn add(debugger: &mut Debugger, point: Point) -> Outcome {
    let number = debugger.points.add(point)?;
    debugger.points_changed();
    report(debugger, number);
    Ok(())
}

fn report(debugger: &mut Debugger, number: usize) {
    if let Some(point) = debugger.points.get(number) {
        debugger.note(point.describe(debugger.session.symbols()));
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
    arguments.end().map_err(|_| "write `catch watchdog on` or `off`")?;
    debugger.stops_for_watchdog = is_on;
    debugger.points_changed();
    Ok(())
}

pub(super) fn list(debugger: &mut Debugger, _: &mut Arguments) -> Outcome {
    let symbols = debugger.session.symbols();
    let mut lines = Vec::from_iter(debugger.points().iter().map(|point| point.describe(symbols)));
    for point in debugger.dormant_points() {
        lines.push(format!("{}: {}", point.number, point.describe()));
    }
    if debugger.stops_for_watchdog {
        lines.push("A run also stops just before a watchdog reset.".into());
    }
    debugger.say_all(lines);
    Ok(())
}

/// Reads the number of a point, or `last`.
fn read_number(debugger: &Debugger, arguments: &mut Arguments) -> Result<usize, String> {
    let word = arguments.take_until_space();
    let number = if word == "last" { debugger.points.last() } else { word.parse().ok() };
    let exists = |number: &usize| {
        debugger.points.get(*number).is_some()
            || debugger.dormant_points().iter().any(|point| point.number == *number)
    };
    number.filter(exists).ok_or_else(|| format!("there is no point `{word}`. `points` lists them"))
}

/// Reads one number or several, which are the last arguments.
fn read_numbers(debugger: &Debugger, arguments: &mut Arguments) -> Result<Vec<usize>, String> {
    let mut numbers = Vec::new();
    while !arguments.is_empty() {
        numbers.push(read_number(debugger, arguments)?);
    }
    Ok(numbers)
}

fn active_point(debugger: &mut Debugger, number: usize) -> Result<&mut Point, String> {
    let error = || format!("point {number} is not set in this build. `points` says why");
    debugger.points.get_mut(number).ok_or_else(error)
}

pub(super) fn delete(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let numbers = read_numbers(debugger, arguments)?;
    let stays = |number| !numbers.is_empty() && !numbers.contains(&number);
    debugger.points.active.retain(|point| stays(point.number));
    debugger.points.dormant.retain(|point| stays(point.number));
    debugger.points_changed();
    Ok(())
}

fn switch(debugger: &mut Debugger, arguments: &mut Arguments, enabled: bool) -> Outcome {
    for number in read_numbers(debugger, arguments)? {
        debugger.points.set_enabled(number, enabled);
    }
    debugger.points_changed();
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
        return Err("write `ignore N COUNT`".into());
    }
    let count = if arguments.take("0") { 0 } else { arguments.last_count(&debugger.session, 1)? };
    arguments.end()?;
    active_point(debugger, number)?.hits_to_ignore = count;
    Ok(())
}

pub(super) fn narrow(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let number = read_number(debugger, arguments)?;
    let filter = GhostFilter::read(arguments, &debugger.session)?;
    arguments.end()?;
    active_point(debugger, number)?.set_filter(filter);
    debugger.points_changed();
    report(debugger, number);
    Ok(())
}
