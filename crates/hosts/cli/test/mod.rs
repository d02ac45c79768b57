//! `pacboard test`: finds the programs, runs them side by side, and reports in order.

mod find;
mod golden;
mod junit;
mod output;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use pacboard_files::Kind;
use pacboard_launch::Loader;

use crate::args::TestArgs;
use crate::{Outcome, signals, terminal};
use find::Suite;
use trial::{Runner, Trial};

pub fn test(args: &TestArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let loader = Loader::new(&args.chips.options())?;
    let suite = Suite::find(&args.programs, &loader, &gate)?;
    terminal::notes(&suite.left_out);
    let replay = args.board.inputs.as_deref().map(crate::launch::read_replay).transpose()?;

    for path in args.board.inputs.iter().chain(&args.golden) {
        gate.add_input(path);
    }
    for program in &suite.programs {
        loader.protect_files_for(program, &gate);
    }
    let junit = args.junit.as_ref().map(|path| gate.book(path, Kind::Text)).transpose()?;
    let junit = junit.map(|booking| booking.start()).transpose()?;

    signals::catch();
    let started = Instant::now();
    let runner = Runner { args, loader, gate, replay, is_alone: suite.programs.len() == 1 };
    let trials = run_all(&runner, &suite.programs);
    terminal::println(&format!(
        "{} in {:.2} s",
        summary(&trials, &suite),
        started.elapsed().as_secs_f64()
    ));
    if let Some(file) = junit {
        file.finish(junit::report(&trials).as_bytes())?;
    }
    let worst = trials.iter().map(|trial| trial.outcome).max().unwrap_or(Outcome::Success);
    Ok(if signals::is_interrupted() { Outcome::Interrupted } else { worst })
}

fn summary(trials: &[Trial], suite: &Suite) -> String {
    let count = |outcome| trials.iter().filter(|trial| trial.outcome == outcome).count();
    let (passed, failed) = (count(Outcome::Success), count(Outcome::Wrong));
    let mut text = format!("{passed} passed, {failed} failed");
    let not_run = suite.programs.len() - passed - failed;
    if not_run > 0 {
        text += &format!(", {not_run} could not be run");
    }
    if !suite.left_out.is_empty() {
        text += &format!(", {} left out", suite.left_out.len());
    }
    text
}

fn run_all(runner: &Runner, programs: &[PathBuf]) -> Vec<Trial> {
    let next_index = &AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(programs.len());
    std::thread::scope(|scope| {
        for sender in vec![sender; workers] {
            scope.spawn(move || {
                while !signals::is_interrupted() {
                    let index = next_index.fetch_add(1, Ordering::Relaxed);
                    let Some(program) = programs.get(index) else { break };
                    let _ = sender.send((index, runner.run(program)));
                }
            });
        }
        let mut finished_early = BTreeMap::new();
        let mut trials = Vec::new();
        for (index, trial) in receiver {
            finished_early.insert(index, trial);
            while let Some(trial) = finished_early.remove(&trials.len()) {
                trial.print(runner.is_alone);
                trials.push(trial);
            }
        }
        trials
    })
}
