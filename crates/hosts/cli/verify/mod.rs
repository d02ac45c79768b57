//! `pacboard verify`.

mod json;
mod record;
mod text;

use std::path::{Path, PathBuf};

use pacboard_boot::Boot;
use pacboard_files::{Files, shown};
use pacboard_launch::Options;
use pacboard_roms::{Catalog, Report, Source};

use crate::args::VerifyArgs;
use crate::terminal::{self, Progress};
use crate::{Outcome, advice};

/// With more sources than this, progress is shown, and unrelated ones are only counted.
const MANY: usize = 20;

pub fn verify(args: &VerifyArgs) -> anyhow::Result<Outcome> {
    let is_builtin = |path: &&PathBuf| args.boot && shown(path).starts_with("builtin:");
    let (builtins, paths): (Vec<_>, Vec<_>) = args.paths.iter().partition(is_builtin);
    let sources = Source::list(&Files::DISK, &paths)?;
    let mut catalog = pacboard_launch::catalog(&Files::DISK, &args.manifest)?;
    let mut set = args.set.clone();
    if let Some(path) = &args.write_manifest {
        let Some(recorded) = record::write(args, path, &sources, &catalog)? else {
            return Ok(Outcome::Success);
        };
        catalog = recorded.catalog;
        set = Some(recorded.set);
    }
    let is_many = sources.len() > MANY;
    if sources.len() > 1 && !is_many {
        for source in &sources {
            // A source that cannot be read is reported below.
            let _ = catalog.add_good_copies(source);
        }
    }

    let mut checker = Checker {
        args,
        catalog,
        set,
        is_many,
        progress: Progress::new("checked", sources.len() as u64),
        tally: Tally::default(),
        has_printed: false,
    };
    for path in builtins {
        checker.check_builtin(path);
    }
    for (done, source) in (1..).zip(&sources) {
        checker.check(source);
        if is_many {
            checker.progress.show(done);
        }
    }
    Ok(checker.finish())
}

/// How many sets, or sources with none, came out each way.
#[derive(Default)]
struct Tally {
    good: usize,
    faulty: usize,
    unrelated: usize,
    unchecked: usize,
}

struct Checker<'a> {
    args: &'a VerifyArgs,
    catalog: Catalog,
    set: Option<String>,
    is_many: bool,
    progress: Progress,
    tally: Tally,
    has_printed: bool,
}

impl Checker<'_> {
    fn check(&mut self, source: &Source) {
        let reports = match pacboard_roms::verify(source, &self.catalog, self.set.as_deref()) {
            Ok(reports) => reports,
            Err(error) => return self.give_up(&advice::describe(&error.into())),
        };
        for report in reports {
            let wants_boot = self.args.boot && !report.unrelated;
            let boot = wants_boot.then(|| self.boot(source.path(), Some(&report)));
            self.count(&report, boot.as_ref());
            self.print(&report, boot.as_ref());
        }
    }

    /// A built-in program has no files to check, but it can be run.
    fn check_builtin(&mut self, path: &Path) {
        let report = Report { path: shown(path), ..Report::default() };
        match self.boot(path, None) {
            Err(cause) => self.give_up(&cause),
            boot => {
                self.count(&report, Some(&boot));
                self.print(&report, Some(&boot));
            }
        }
    }

    fn boot(&self, path: &Path, report: Option<&Report>) -> Result<Boot, String> {
        // A board's own folder is loaded alone.
        let folder = report.map(|report| Path::new(&report.path)).filter(|folder| folder.is_dir());
        let mut options = Options::default();
        options.roms = Some(folder.unwrap_or(path).into());
        options.chips.set = report.and_then(|report| report.set.clone());
        options.chips.manifests = self.args.manifest.clone();
        options.chips.manifests.extend(self.args.write_manifest.clone());
        options.chips.symbols = self.args.symbols.clone();
        pacboard_boot::boot(options, report).map_err(|error| advice::describe(&error.into()))
    }

    fn give_up(&mut self, cause: &str) {
        self.progress.clear();
        terminal::note(cause);
        self.tally.unchecked += 1;
    }

    fn count(&mut self, report: &Report, boot: Option<&Result<Boot, String>>) {
        let is_good = match boot {
            None => report.passed,
            // A program that is not known has no checksums to fail.
            Some(Ok(boot)) => boot.passed() && (report.passed || report.set.is_none()),
            Some(Err(_)) => false,
        };
        if report.unrelated {
            self.tally.unrelated += 1;
        } else if report.unchecked > 0 {
            self.tally.unchecked += 1;
        } else if is_good {
            self.tally.good += 1;
        } else {
            self.tally.faulty += 1;
        }
    }

    fn print(&mut self, report: &Report, boot: Option<&Result<Boot, String>>) {
        let output = if self.args.json {
            format!("{}{}", if self.has_printed { ",\n" } else { "[" }, json::report(report, boot))
        } else if report.unrelated && (self.is_many || self.args.brief) {
            return;
        } else if self.args.brief {
            text::brief(report, boot)
        } else {
            text::full(report, boot)
        };
        self.progress.clear();
        terminal::print(&output);
        self.has_printed = true;
    }

    fn finish(mut self) -> Outcome {
        self.progress.clear();
        let Tally { good, faulty, unrelated, unchecked } = self.tally;
        if self.args.json {
            terminal::println(if self.has_printed { "]" } else { "[]" });
        } else if good + faulty + unrelated + unchecked > 1 || !self.has_printed && unchecked == 0 {
            let rest =
                if unchecked > 0 { format!(", {unchecked} not checked") } else { String::new() };
            terminal::println(&format!(
                "{good} good, {faulty} faulty or unknown, {unrelated} unrelated{rest}"
            ));
        }
        if unchecked > 0 {
            Outcome::Unusable
        } else if faulty > 0 || good == 0 {
            Outcome::Wrong
        } else {
            Outcome::Success
        }
    }
}
