//! Commands that look for addresses.

use pacboard_machine::Use;

use super::Outcome;
use crate::finding::RamSearch;
use crate::jobs::{Accesses, Search};
use crate::language::Arguments;
use crate::listing::describe_data;
use crate::{Candidate, Debugger, Error};

/// When more addresses than this are left, they are listed without their values.
const FEW_CANDIDATES: usize = 32;
const CANDIDATES_IN_A_LINE: usize = 12;

type Comparison = fn(&u8, &u8) -> bool;

/// How a byte compares with a number.
const AGAINST_NUMBER: [(&str, Comparison); 7] = [
    ("==", u8::eq),
    ("=", u8::eq),
    ("!=", u8::ne),
    ("<", u8::lt),
    ("<=", u8::le),
    (">", u8::gt),
    (">=", u8::ge),
];
/// How a byte compares with what it was.
const AGAINST_PREVIOUS: [(&str, Comparison); 4] =
    [("changed", u8::ne), ("same", u8::eq), ("up", u8::gt), ("down", u8::lt)];

pub(super) fn xref(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let session = &debugger.session;
    let question = Accesses::to(arguments.last_address(session)?, session.machine());
    debugger.open_job(Search::new(question, session));
    Ok(())
}

pub(super) fn find(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let found = debugger.find(arguments.take_rest())?;
    if found.is_empty() {
        debugger.output.note("That is nowhere in ROM or RAM.".into());
    }
    let place = |address| describe_data(&debugger.session, address, Use::Read);
    debugger.output.say_all(found.into_iter().map(place));
    Ok(())
}

pub(super) fn search(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let machine = debugger.session.machine();
    if arguments.take("start") {
        arguments.end()?;
        debugger.search = Some(RamSearch::start(machine));
        note_count(debugger);
        return Ok(());
    }
    if let Some(compare) = take_comparison(arguments, &AGAINST_NUMBER) {
        let number = match arguments.value(&debugger.session)? {
            number @ -0x80..=0xFF => number as u8,
            number => return Err(Error::SearchedForWord(number)),
        };
        arguments.end()?;
        let search = debugger.search.get_or_insert_with(|| RamSearch::start(machine));
        search.narrow(machine, |candidate| compare(&candidate.value, &number));
    } else if let Some(compare) = take_comparison(arguments, &AGAINST_PREVIOUS) {
        arguments.end()?;
        let search = debugger.search.as_mut().ok_or(Error::NoSearch)?;
        search.narrow(machine, |candidate| compare(&candidate.value, &candidate.previous));
    } else {
        return Err(arguments.unexpected("start, == N, changed, same, up or down").into());
    }
    list_candidates(debugger);
    note_count(debugger);
    Ok(())
}

fn take_comparison(arguments: &mut Arguments, table: &[(&str, Comparison)]) -> Option<Comparison> {
    table.iter().find_map(|&(word, comparison)| arguments.take(word).then_some(comparison))
}

fn list_candidates(debugger: &mut Debugger) {
    let candidates = debugger.candidates().unwrap_or_default();
    let in_full = |&Candidate { address, value, previous }: &Candidate| {
        let place = describe_data(&debugger.session, address, Use::Read);
        format!("{place} is {value}, and was {previous}")
    };
    let in_brief = |candidates: &[Candidate]| {
        Vec::from_iter(candidates.iter().map(|it| format!("${:04X}", it.address))).join(" ")
    };
    let lines: Vec<_> = if candidates.len() <= FEW_CANDIDATES {
        candidates.iter().map(in_full).collect()
    } else {
        candidates.chunks(CANDIDATES_IN_A_LINE).map(in_brief).collect()
    };
    debugger.output.say_all(lines);
}

fn note_count(debugger: &mut Debugger) {
    debugger.output.note(match debugger.candidates().unwrap_or_default().len() {
        0 => "No address is left. `search start` begins again.".into(),
        1 => "1 address is left.".into(),
        count => format!("{count} addresses are left."),
    });
}
