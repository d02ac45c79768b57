//! What Python is told after a slice of a run.

use pacboard_debugger::{Debugger, Event, Hit, Line, StopReason};
use pacboard_ghosts::Decision;
use pyo3::prelude::*;

use crate::listener::Slice;

/// A decision's line of the ghost log, its T-states and its explanation.
pub(super) type DecisionRow = (String, u64, String);
/// A hook's number, and for one on memory the address, the byte and the instruction's address.
type HitRow = (usize, Option<(u16, u8, u16)>);

pub(super) fn decision_row(decision: &Decision) -> DecisionRow {
    (decision.to_json(), decision.time.0, decision.explain().join("\n"))
}

fn hit_row(hit: Hit) -> HitRow {
    match hit.event {
        Event::Access { access, by } => (hit.number, Some((access.address, access.data, by.pc))),
        _ => (hit.number, None),
    }
}

#[pyclass(frozen, get_all, module = "pacboard._core")]
pub(crate) struct Report {
    /// Whether any of the fields after `tstates` has something in it.
    has_news: bool,
    is_running: bool,
    tstates: u64,
    /// The debugger's words, if one of its points has ended the run.
    stop: Option<String>,
    /// Why a command has not arrived, if its frames have run out.
    shortfall: Option<String>,
    /// The T-states of a call that has returned.
    returned: Option<u64>,
    hits: Vec<HitRow>,
    decisions: Vec<DecisionRow>,
    frame_ended: bool,
    warnings: Vec<String>,
    /// All that the debugger has said.
    lines: Vec<String>,
    /// Those of the lines that were asked for, as by a log point.
    results: Vec<String>,
}

impl Report {
    /// `stops` is the debugger's count of them before the slice.
    pub(super) fn new(debugger: &mut Debugger, slice: Slice, stops: u64) -> Self {
        let (mut lines, mut results, mut heading) = (Vec::new(), Vec::new(), None);
        for line in debugger.take_output() {
            match &line {
                Line::Result(text) => results.push(text.clone()),
                Line::Note(text) if !text.starts_with(' ') => heading = Some(text.clone()),
                Line::Note(_) => {}
            }
            let (Line::Result(text) | Line::Note(text)) = line;
            lines.push(text);
        }
        let hits = Vec::from_iter(debugger.take_hook_hits().into_iter().map(hit_row));
        let reasons = if debugger.stop_count() == stops { &[] } else { debugger.stop_reasons() };
        let is_point =
            |it: &StopReason| matches!(it, StopReason::Hit(_) | StopReason::Watchdog { .. });
        Self {
            has_news: slice.has_news() || !hits.is_empty() || !lines.is_empty(),
            is_running: debugger.is_running(),
            tstates: debugger.session().now().0,
            stop: heading.filter(|_| reasons.iter().any(is_point)),
            shortfall: debugger
                .shortfall()
                .filter(|_| !reasons.is_empty())
                .map(|it| it.to_string()),
            returned: reasons.iter().find_map(|reason| match reason {
                StopReason::Returned { tstates } => Some(*tstates),
                _ => None,
            }),
            hits,
            decisions: slice.decisions.iter().map(decision_row).collect(),
            frame_ended: slice.frame_ended,
            warnings: slice.warnings,
            lines,
            results,
        }
    }
}
