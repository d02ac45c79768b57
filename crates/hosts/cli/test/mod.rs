//! `pacboard test`: finds the programs, runs them side by side, and reports in order.

mod find;
mod golden;
mod junit;
mod output;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use pacboard_files::{Booking, Kind};
use pacboard_launch::Loader;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::args::TestArgs;
use crate::{Outcome, signals, terminal};
use find::Suite;
use trial::{Runner, Trial};

pub fn test(args: &TestArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let mut options = args.board.launch_options(&args.chips);
    options.lint = args.lint;
    options.allow = args.homebrew.allow.clone();
    options.coverage = args.homebrew.lcov.is_some();
    let loader = Loader::new(&options.chips)?;
    let suite = Suite::find(&args.programs, &loader, &gate)?;
    terminal::notes(&suite.left_out);
    let replay = options.read_inputs()?.map(|(replay, _)| replay);

    for path in args.board.inputs.iter().chain(&args.golden) {
        gate.add_input(path);
    }
    for program in &suite.programs {
        loader.protect_files_for(program, &gate);
    }
    let book =
        |path: &Option<PathBuf>, kind| path.as_ref().map(|it| gate.book(it, kind)).transpose();
    let junit = book(&args.junit, Kind::TestReport)?;
    let lcov = book(&args.homebrew.lcov, Kind::Coverage)?;
    let junit = junit.as_ref().map(Booking::start).transpose()?;
    let lcov = lcov.as_ref().map(Booking::start).transpose()?;

    signals::catch();
    let started = Instant::now();
    let runner =
        Runner { args, options, loader, gate, replay, is_alone: suite.programs.len() == 1 };
    let trials = run_all(&runner, &suite.programs);
    terminal::println(&format!(
        "{} in {:.2} s",
        summary(&trials, &suite),
        started.elapsed().as_secs_f64()
    ));
    if let Some(file) = junit {
        file.finish(&junit::report(&trials)?)?;
    }
    let coverage = String::from_iter(trials.iter().map(|trial| trial.coverage.as_str()));
    if let Some(file) = lcov.filter(|_| !coverage.is_empty()) {
        file.finish(coverage.as_bytes())?;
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

/// Prints each result as soon as those before it are known.
fn run_all(runner: &Runner, programs: &[PathBuf]) -> Vec<Trial> {
    let results = Mutex::new((Vec::new(), BTreeMap::new()));
    let queue = programs.iter().enumerate().take_while(|_| !signals::is_interrupted());
    queue.par_bridge().for_each(|(index, program)| {
        let trial = runner.run(program);
        let (printed, waiting) = &mut *results.lock().expect("no thread has panicked");
        waiting.insert(index, trial);
        while let Some(trial) = waiting.remove(&printed.len()) {
            trial.print(runner.is_alone);
            printed.push(trial);
        }
    });
    results.into_inner().expect("no thread has panicked").0
}
