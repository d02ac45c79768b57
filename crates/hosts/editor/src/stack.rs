//! The open calls, and source that the editor cannot read by itself.

use anyhow::Context;
use pacboard_debugger::Debugger;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::Request;
use crate::{Client, memory};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    source_reference: usize,
}

/// A frame's `id` is how many calls it is from the innermost, plus 1.
pub(crate) fn trace(
    request: &Request,
    debugger: &mut Debugger,
    client: &Client,
) -> anyhow::Result<Value> {
    let Range { start_frame, levels } = request.arguments()?;
    while debugger.survey() {}
    let (session, calls) = (debugger.session(), debugger.trail().calls);
    let callers = calls.iter().map(|call| match (call.is_interrupt, call.is_guess) {
        (true, _) => (call.from, " (interrupted)"),
        (_, true) => (call.from, " (perhaps)"),
        _ => (call.from, ""),
    });
    let frame = |(id, (address, remark)): (usize, (u16, &str))| {
        let symbols = session.symbols();
        let function = symbols.nearest(address).and(symbols.function(address));
        let name = function.map_or(format!("${address:04X}"), |function| function.name);
        let mut frame = json!({
            "id": id,
            "name": name + remark,
            "line": 0,
            "column": 0,
            "instructionPointerReference": memory::reference(address),
        });
        if let Some((source, line)) = client.place_of(address, symbols) {
            frame["source"] = source;
            (frame["line"], frame["column"]) = (line.into(), 1.into());
        }
        frame
    };
    let all = (1..).zip([(session.machine().pc(), "")].into_iter().chain(callers));
    let wanted =
        all.skip(start_frame.unwrap_or(0)).take(levels.filter(|&it| it > 0).unwrap_or(usize::MAX));
    Ok(json!({ "stackFrames": Vec::from_iter(wanted.map(frame)), "totalFrames": calls.len() + 1 }))
}

pub(crate) fn source(request: &Request, debugger: &Debugger) -> anyhow::Result<Value> {
    let Source { source_reference } = request.arguments()?;
    let files = debugger.session().symbols().sources().files();
    let file = source_reference.checked_sub(1).and_then(|index| files.get(index));
    Ok(json!({ "content": file.context("there is no such source")?.lines.join("\n") }))
}
