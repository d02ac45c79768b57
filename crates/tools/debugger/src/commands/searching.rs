//! Commands that look for addresses.

use pacboard_machine::Use;

use super::Outcome;
use crate::finding::{Encoding, RamSearch};
use crate::jobs::{Accesses, Search};
use crate::language::{ArgumentError, Arguments};
use crate::listing::describe_data;
use crate::{Candidate, Debugger, Error};

/// When more addresses than this are left, they are listed several to a line.
const FEW_CANDIDATES: usize = 32;
const CANDIDATES_IN_A_LINE: usize = 6;

type Comparison = fn(&u32, &u32) -> bool;

/// How a value compares with a number.
const AGAINST_NUMBER: [(&str, Comparison); 7] = [
    ("==", u32::eq),
    ("=", u32::eq),
    ("!=", u32::ne),
    ("<", u32::lt),
    ("<=", u32::le),
    (">", u32::gt),
    (">=", u32::ge),
];
/// How a value compares with what it was.
const AGAINST_PREVIOUS: [(&str, Comparison); 4] =
    [("changed", u32::ne), ("same", u32::eq), ("up", u32::gt), ("down", u32::lt)];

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
    /// The bytes of a score.
    const USUAL_BCD: u16 = 3;

    let machine = debugger.session.machine();
    let is_start = arguments.take("start");
    let asked = take_encoding(arguments)?;
    if is_start || arguments.take("start") {
        arguments.end()?;
        let encoding = match asked {
            Some(Encoding::Bcd(0)) => Encoding::Bcd(USUAL_BCD),
            _ => asked.unwrap_or(Encoding::Byte),
        };
        debugger.search = Some(RamSearch::start(machine, encoding));
        note_count(debugger);
        return Ok(());
    }
    // To ask for another encoding is to begin again.
    let going_on =
        debugger.search.as_ref().map(|it| it.encoding).filter(|&old| match (asked, old) {
            (None, _) | (Some(Encoding::Bcd(0)), Encoding::Bcd(_)) => true,
            (Some(asked), _) => asked == old,
        });
    if let Some(compare) = take_comparison(arguments, &AGAINST_NUMBER) {
        let number = arguments.last_value(&debugger.session)?;
        let encoding = match going_on.or(asked) {
            // A number that has grown keeps its address, as its lowest byte comes first.
            Some(Encoding::Bcd(length)) => Encoding::Bcd(length.max(Encoding::bcd_for(number))),
            Some(encoding) => encoding,
            None if Encoding::Byte.fit(number).is_ok() => Encoding::Byte,
            None => Encoding::Word,
        };
        let number = encoding.fit(number)?;
        debugger.search.take_if(|_| going_on.is_none());
        let search = debugger.search.get_or_insert_with(|| RamSearch::start(machine, encoding));
        search.encoding = encoding;
        search.narrow(machine, |candidate| compare(&candidate.value, &number));
    } else if let Some(compare) = take_comparison(arguments, &AGAINST_PREVIOUS) {
        arguments.end()?;
        let search = going_on.and(debugger.search.as_mut()).ok_or(Error::NoSearch)?;
        search.narrow(machine, |candidate| compare(&candidate.value, &candidate.previous));
    } else {
        return Err(arguments.unexpected("start, == N, changed, same, up or down").into());
    }
    list_candidates(debugger);
    note_count(debugger);
    Ok(())
}

/// Reads `byte`, `word` or `bcd [BYTES]`, if one comes next. BCD of no given length has 0.
fn take_encoding(arguments: &mut Arguments) -> Result<Option<Encoding>, ArgumentError> {
    if arguments.take("byte") {
        return Ok(Some(Encoding::Byte));
    } else if arguments.take("word") {
        return Ok(Some(Encoding::Word));
    } else if !arguments.take("bcd") {
        return Ok(None);
    }
    match arguments.peek().and_then(|token| token.text.parse::<u16>().ok()) {
        None => Ok(Some(Encoding::Bcd(0))),
        Some(length @ 1..=Encoding::LONGEST_BCD) => {
            arguments.take_token("a length").map(|_| Some(Encoding::Bcd(length)))
        }
        Some(_) => Err(arguments.unexpected("a number of bytes from 1 to 4")),
    }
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
        let place = |it: &Candidate| describe_data(&debugger.session, it.address, Use::Read);
        Vec::from_iter(candidates.iter().map(|it| format!("{} is {}", place(it), it.value)))
            .join(", ")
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
