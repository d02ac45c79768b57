//! `pacboard solve`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use pacboard_files::{AtomicFile, Gate, Kind, encode_png, shown};
use pacboard_launch::{Launch, Options};
use pacboard_machine::{CPU_HZ, Time};
use pacboard_session::Session;
use pacboard_solver::{Goal, Pattern, Request, Route, Shortfall};

use crate::args::{self, SolveArgs};
use crate::terminal::{self, Progress};
use crate::{Outcome, signals};

pub fn solve(args: &SolveArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let (mut launch, session) = Launch::start(options(args)?)?;
    launch.protect_with(&gate);
    terminal::notes(launch.notes());
    let mut file = gate.reserve(&args.out, Kind::Replay)?;
    let map = args.map.as_deref().map(|path| gate.reserve(path, Kind::Screenshot)).transpose()?;

    signals::catch();
    let pattern = search(&session, args)?;
    let is_interrupted = signals::is_interrupted();
    let text = pattern.to_text();
    let route = Route::from_power_on(&session, &text)?;
    let mut out = args.out.clone();
    if pattern.is_cleared() || is_interrupted {
        if is_interrupted {
            out = spare_earlier(&args.out, &mut file, Kind::Replay, &gate)?;
        }
        file.finish(text.as_bytes())?;
        if let Some((mut map, path)) = map.zip(args.map.as_ref()) {
            if is_interrupted {
                spare_earlier(path, &mut map, Kind::Screenshot, &gate)?;
            }
            write_map(map, &route, &launch.title())?;
        }
    }

    if args.json {
        terminal::println(&format!("{:#}", json(&pattern, &route)));
    } else if pattern.is_cleared() {
        terminal::print(&report(&pattern, &route));
    }
    explain(args, &out, &pattern, is_interrupted);
    Ok(if is_interrupted {
        Outcome::Interrupted
    } else if pattern.is_cleared() && pattern.slack == u64::from(args.slack) {
        Outcome::Success
    } else {
        Outcome::Wrong
    })
}

fn options(args: &SolveArgs) -> anyhow::Result<Options> {
    if args.board.inputs.is_some() {
        bail!(
            "`solve` does not play an inputs file. To go on from one, save a state with `pacboard --headless --inputs FILE --frames N --save-state STATE`, and add --load-state STATE"
        );
    }
    let mut options = Options::default();
    options.roms = args.roms.clone();
    options.chips = args.chips.options();
    options.board = args.board.options(&args.practice);
    // Every game starts there, so the pattern needs no practice option.
    options.board.practice.level.take_if(|level| *level == 1);
    options.load_state = args.load_state.clone();
    options.without_source = true;
    Ok(options)
}

fn search(session: &Session, args: &SolveArgs) -> anyhow::Result<Pattern> {
    let goal = match args.goal {
        args::Goal::Clear => Goal::Clear,
        args::Goal::Score => Goal::Score,
    };
    let request = Request { goal, slack: args.slack.into(), effort: args.effort.into() };
    // With 0, rayon uses every core.
    let threads = args.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let mut meter = None;
    Ok(pacboard_solver::solve(session, request, &signals::is_interrupted, &mut |progress| {
        let total = progress.passes * progress.food;
        let meter = meter.get_or_insert_with(|| Progress::new("searching", total as u64));
        meter.show(((progress.pass - 1) * progress.food + progress.eaten) as u64);
    })?)
}

/// What an earlier search left at `path` may be better than one that was cut short. If anything is
/// there, this turns `file` to a free name beside it. It returns the name either way.
fn spare_earlier(
    path: &Path,
    file: &mut AtomicFile,
    kind: Kind,
    gate: &Gate,
) -> anyhow::Result<PathBuf> {
    let has_earlier = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    if !has_earlier || pacboard_files::is_standard_output(path) {
        return Ok(path.into());
    }
    let ending = path.extension().unwrap_or_default();
    let name = |number| path.with_extension(format!("cut-{number}")).with_added_extension(ending);
    let free = (1..).map(name).find(|name| !name.exists()).unwrap_or_default();
    *file = gate.reserve(&free, kind)?;
    terminal::note(&format!("{} is left as it was, and {} is new", shown(path), shown(&free)));
    Ok(free)
}

fn write_map(map: AtomicFile, route: &Route, title: &str) -> anyhow::Result<()> {
    let canvas = pacboard_view::route_map(route, title);
    Ok(map.finish(&encode_png(canvas.width(), &canvas.to_rgb())?)?)
}

fn json(pattern: &Pattern, route: &Route) -> serde_json::Value {
    serde_json::json!({
        "cleared": pattern.is_cleared(),
        "level": pattern.level,
        "score": pattern.score,
        "turns": pattern.changes.len(),
        "slack": pattern.slack,
        "first_frame": pattern.first_frame,
        "end_frame": pattern.end_frame,
        "last_frame": pattern.last_frame,
        "ghosts_eaten": route.ghosts_eaten(),
        "legs": Vec::from_iter(route.legs().iter().map(|leg| leg.words())),
    })
}

fn report(pattern: &Pattern, route: &Route) -> String {
    let Pattern { level, score, slack, .. } = pattern;
    let seconds = Time::of_frame(pattern.end_frame - pattern.first_frame).0 as f64 / CPU_HZ as f64;
    let (turns, ghosts) = (pattern.changes.len(), route.ghosts_eaten());
    let mut text = format!(
        "Level {level} is cleared in {seconds:.1} seconds, with a score of {score}.\n\
         Turns: {turns}. Frames of slack: {slack}. Ghosts eaten: {ghosts}.\n"
    );
    for (number, leg) in (1..).zip(route.legs()) {
        text += &format!("{number:3}. {}\n", leg.words());
    }
    text
}

/// Says whatever falls short of what was asked for.
fn explain(args: &SolveArgs, out: &Path, pattern: &Pattern, is_interrupted: bool) {
    let out = shown(out);
    match (is_interrupted, pattern.is_cleared()) {
        (true, true) => terminal::note(&format!("interrupted. {out} has the best pattern so far")),
        (true, false) => terminal::note(&format!(
            "interrupted. {out} has the best moves so far, which do not clear the level"
        )),
        (false, false) => {
            let less_slack = if args.slack > 0 { " or less --slack" } else { "" };
            return terminal::note(&format!(
                "found no pattern, and wrote nothing. Try more --effort{less_slack}"
            ));
        }
        (false, true) => {}
    }
    let cause = match pattern.shortfall {
        None => return,
        Some(Shortfall::FirstChange) => {
            return terminal::note(
                "the state leaves no time for the first turn, so hold that one before play goes on",
            );
        }
        Some(Shortfall::ReadsR) => {
            "this program reads the R register, so its ghosts depend on the very frame of each move"
        }
        Some(_) => "the game went another way when the moves came early or late",
    };
    terminal::note(&format!(
        "the slack cannot be had: {cause}. {out} works only on its exact frames; --slack 0 asks for no more"
    ));
}
