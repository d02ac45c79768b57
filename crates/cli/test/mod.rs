//! `pacboard test`: finds the programs, runs them side by side, and reports in order.

mod golden;
mod junit;
mod trial;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::bail;
use pacboard_files::{self as files, AtomicFile, shown};
use pacboard_session::Replay;

use crate::args::TestArgs;
use crate::launch::Loader;
use crate::{Outcome, terminal};
use trial::{Bench, Trial};

const PROGRAM_ENDINGS: [&str; 5] = ["bin", "rom", "hex", "ihx", "com"];
const DEPTH_LIMIT: usize = 16;

pub fn test(args: &TestArgs) -> anyhow::Result<Outcome> {
    let mut programs = Vec::new();
    for path in &args.programs {
        let found = programs.len();
        find(path, 0, &mut programs)?;
        if programs.len() == found {
            bail!(
                "{} holds no programs. They end in .{}",
                shown(path),
                PROGRAM_ENDINGS.join(", .")
            );
        }
    }
    let junit = args.junit.as_deref().map(AtomicFile::create).transpose()?;
    let replay = args.board.inputs.as_deref().map(Replay::read).transpose()?;
    let bench =
        Bench { args, loader: Loader::new(&args.chips)?, replay, is_alone: programs.len() == 1 };
    terminal::catch_interrupts();

    let started = Instant::now();
    let trials = run_all(&bench, &programs);
    let count = |outcome| trials.iter().filter(|trial| trial.outcome == outcome).count();
    let unfinished = programs.len() - count(Outcome::Success) - count(Outcome::Wrong);
    let rest =
        if unfinished == 0 { String::new() } else { format!(", {unfinished} could not be run") };
    terminal::println(&format!(
        "{} passed, {} failed{rest} in {:.2} s",
        count(Outcome::Success),
        count(Outcome::Wrong),
        started.elapsed().as_secs_f64()
    ));
    junit.map(|file| file.finish(junit::report(&trials).as_bytes())).transpose()?;
    let worst = trials.iter().map(|trial| trial.outcome).max().unwrap_or(Outcome::Success);
    Ok(if terminal::is_interrupted() { Outcome::Interrupted } else { worst })
}

/// A folder with a chip for socket 6E is one program. Any other is searched for them.
fn find(path: &Path, depth: usize, programs: &mut Vec<PathBuf>) -> anyhow::Result<()> {
    if !path.is_dir() {
        programs.push(path.into());
        return Ok(());
    }
    let entries = std::fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| files::Error::reading(path, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let ending =
        |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if entries.iter().any(|entry| ending(&entry.path()) == "6e") {
        programs.push(path.into());
        return Ok(());
    }
    for entry in entries {
        // A link to a folder is not followed, as it could lead round in a circle.
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && depth == DEPTH_LIMIT {
            bail!("{} is over {DEPTH_LIMIT} folders deep. Name it directly", shown(&entry.path()));
        } else if is_folder || PROGRAM_ENDINGS.contains(&ending(&entry.path()).as_str()) {
            find(&entry.path(), depth + 1, programs)?;
        }
    }
    Ok(())
}

fn run_all(bench: &Bench, programs: &[PathBuf]) -> Vec<Trial> {
    let (next, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(programs.len());
    std::thread::scope(|scope| {
        for sender in vec![sender; workers] {
            scope.spawn(move || {
                let tickets = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in tickets
                    .take_while(|&index| index < programs.len() && !terminal::is_interrupted())
                {
                    let _ = sender.send((index, bench.run(&programs[index])));
                }
            });
        }
        let (mut early, mut trials) = (BTreeMap::new(), Vec::new());
        for (index, trial) in receiver {
            early.insert(index, trial);
            while let Some(trial) = early.remove(&trials.len()) {
                trial.print(bench.is_alone);
                trials.push(trial);
            }
        }
        trials
    })
}
