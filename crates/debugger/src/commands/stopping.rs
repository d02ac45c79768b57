//! Commands that say where to stop.

use pacboard_ghosts::{Ghost, Tracker};
use pacboard_machine::{FRAME_LINES, LINE_TSTATES, Use};

use super::{Call, Outcome, count};
use crate::expression::Expression;
use crate::points::{Point, Trigger};
use crate::{Debugger, Error};

const POINT_LIMIT: usize = 1000;

/// What comes before `keyword`, and what comes after it if it is there.
fn split<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let lower = text.to_ascii_lowercase();
    let ends_there = |&at: &usize| {
        text[at + 1 + keyword.len()..].chars().next().is_none_or(|next| " ([!".contains(next))
    };
    match lower.match_indices(&format!(" {keyword}")).map(|(at, _)| at).find(ends_there) {
        Some(at) => (text[..at].trim(), Some(text[at + 1 + keyword.len()..].trim())),
        None => (text, None),
    }
}

/// A point with no number yet, for the command `name` with these arguments.
fn point(debugger: &Debugger, name: &str, call: &Call, trigger: Trigger) -> Result<Point, Error> {
    let condition = split(call.arguments, "if")
        .1
        .map(|text| Expression::parse(text, debugger.session.symbols()))
        .transpose()?;
    let text = format!("{name} {}", call.arguments);
    Ok(Point {
        number: 0,
        text,
        enabled: true,
        hits: 0,
        ignored: 0,
        trigger,
        ghost: None,
        condition,
        logged: Vec::new(),
    })
}

fn add(debugger: &mut Debugger, point: Point) -> Outcome {
    let points = &mut debugger.points;
    if points.list.len() == POINT_LIMIT {
        return Err(format!("there may be {POINT_LIMIT} points. Delete some").into());
    }
    points.last_number += 1;
    points.list.push(Point { number: points.last_number, ..point });
    debugger.update_marks();
    debugger.note(describe(debugger, &debugger.points.list[debugger.points.list.len() - 1]));
    Ok(())
}

fn describe(debugger: &Debugger, point: &Point) -> String {
    let place = point.address().map_or(String::new(), |address| {
        format!(", at {}", debugger.session.symbols().describe(address))
    });
    let hits = if point.hits == 0 { String::new() } else { format!(", hit {} times", point.hits) };
    format!(
        "{}: {}{place}{hits}{}",
        point.number,
        point.text,
        if point.enabled { "" } else { ", disabled" }
    )
}

pub(super) fn breakpoint(debugger: &mut Debugger, call: Call) -> Outcome {
    let (place, ghost) = split(split(call.arguments, "if").0, "for");
    let mut point = point(debugger, "break", &call, Trigger::Execute(debugger.address(place)?))?;
    if let Some(name) = ghost {
        Tracker::new(debugger.session.symbols()).map_err(|error| error.to_string())?;
        let ghost = Ghost::ALL.into_iter().find(|ghost| ghost.name().eq_ignore_ascii_case(name));
        point.ghost = Some(ghost.ok_or_else(|| {
            format!("`{name}` is not a ghost. Write blinky, pinky, inky or clyde")
        })?);
    }
    add(debugger, point)
}

pub(super) fn watch(debugger: &mut Debugger, call: Call) -> Outcome {
    let text = split(call.arguments, "if").0;
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let (kinds, range) = match first.to_ascii_lowercase().as_str() {
        "r" => (vec![Use::Read], rest),
        "w" => (vec![Use::Write], rest),
        "rw" | "wr" => (vec![Use::Read, Use::Write], rest),
        _ => (vec![Use::Write], text),
    };
    let (start, end) = range.split_once("..").unwrap_or((range, range));
    let (start, end) = (debugger.address(start)?, debugger.address(end)?);
    if start > end {
        return Err(format!(
            "the range ${start:04X}..${end:04X} runs backwards. Put the lower address first"
        )
        .into());
    }
    add(debugger, point(debugger, "watch", &call, Trigger::Access(kinds, start..=end))?)
}

pub(super) fn log(debugger: &mut Debugger, call: Call) -> Outcome {
    let text = split(call.arguments, "if").0;
    let (place, values) =
        text.split_once([',', ' ']).ok_or("say what to print, as in `log 2966, hl, de`")?;
    let mut point = point(debugger, "log", &call, Trigger::Execute(debugger.address(place)?))?;
    for text in values.trim_start_matches([',', ' ']).split(',') {
        point
            .logged
            .push((text.trim().into(), Expression::parse(text, debugger.session.symbols())?));
    }
    add(debugger, point)
}

pub(super) fn catch(debugger: &mut Debugger, call: Call) -> Outcome {
    let text = split(call.arguments, "if").0.to_ascii_lowercase();
    let below = |text: &str, limit: u64| {
        let value = u64::try_from(debugger.evaluate(text)?).ok().filter(|&value| value < limit);
        value.ok_or_else(|| {
            Error::from(format!("`{text}` is out of range. Write a number below {limit}"))
        })
    };
    let trigger =
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["interrupt" | "irq"] => Trigger::Interrupt,
            ["beam", line] => Trigger::Beam(below(line, FRAME_LINES)? * LINE_TSTATES),
            ["beam", line, tstate] => Trigger::Beam(
                below(line, FRAME_LINES)? * LINE_TSTATES + below(tstate, LINE_TSTATES)?,
            ),
            ["watchdog"] | ["watchdog", "on" | "off"] => {
                debugger.stops_for_watchdog = !text.ends_with("off");
                return Ok(());
            }
            _ => return Err(
                "write `catch interrupt`, `catch beam LINE [T]`, or `catch watchdog on` or `off`"
                    .into(),
            ),
        };
    add(debugger, point(debugger, "catch", &call, trigger)?)
}

pub(super) fn list(debugger: &mut Debugger, _: Call) -> Outcome {
    let mut lines: Vec<_> =
        debugger.points.list.iter().map(|point| describe(debugger, point)).collect();
    lines.extend(
        debugger
            .stops_for_watchdog
            .then(|| "A run also stops just before a watchdog reset.".into()),
    );
    lines.into_iter().for_each(|line| debugger.say(line));
    Ok(())
}

/// Where in the list the point with this number, or the `last`, is.
fn index(debugger: &Debugger, number: &str) -> Result<usize, Error> {
    let found = debugger
        .points
        .list
        .iter()
        .rposition(|point| number == "last" || number.parse() == Ok(point.number));
    found.ok_or_else(|| format!("there is no point `{number}`. `points` lists them").into())
}

pub(super) fn delete(debugger: &mut Debugger, call: Call) -> Outcome {
    match call.arguments {
        "" => debugger.points.list.clear(),
        number => drop(debugger.points.list.remove(index(debugger, number)?)),
    }
    debugger.update_marks();
    Ok(())
}

fn switch(debugger: &mut Debugger, number: &str, enabled: bool) -> Outcome {
    let index = index(debugger, number)?;
    debugger.points.list[index].enabled = enabled;
    debugger.update_marks();
    Ok(())
}

pub(super) fn disable(debugger: &mut Debugger, call: Call) -> Outcome {
    switch(debugger, call.arguments, false)
}

pub(super) fn enable(debugger: &mut Debugger, call: Call) -> Outcome {
    switch(debugger, call.arguments, true)
}

pub(super) fn ignore(debugger: &mut Debugger, call: Call) -> Outcome {
    let (number, times) = call.arguments.split_once(' ').ok_or("write `ignore N COUNT`")?;
    let index = index(debugger, number)?;
    debugger.points.list[index].ignored = if times == "0" { 0 } else { count(debugger, times, 1)? };
    Ok(())
}
