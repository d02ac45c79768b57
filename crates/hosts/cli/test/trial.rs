//! Running one test program to its verdict.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;
use pacboard_debugger::{Checks, Debugger};
use pacboard_files::{Gate, shown};
use pacboard_launch::{Loaded, Loader, Options};
use pacboard_machine::{Marks, Stop, Time};
use pacboard_session::{Crash, Host, Notice, Program, Replay, Session, describe_reset};
use pacboard_symbols::Symbols;

use super::golden;
use super::output::Output;
use crate::args::TestArgs;
use crate::{Outcome, advice, launch, lcov, signals, terminal};

const USUAL_FRAMES: u64 = 3600;
/// ZEXALL needs about 920,000 frames' worth of T-states.
const USUAL_CPM_FRAMES: u64 = 2_000_000;
/// A CP/M program has no way to fail but to say so. These are the words of the usual exercisers.
const CPM_FAILURES: [&str; 2] = ["ERROR", "FAILED"];
const FRAMES_BETWEEN_LOOKS_FOR_A_LOOP: u64 = 256;
const STEPS_SHOWN: usize = 8;

/// What all the programs of one command share.
pub struct Runner<'a> {
    pub args: &'a TestArgs,
    pub options: Options,
    pub loader: Loader,
    pub gate: Gate,
    pub replay: Option<Replay>,
    /// There is only one, so its output is shown as it comes.
    pub is_alone: bool,
}

/// How one program did.
pub struct Trial {
    pub name: String,
    pub outcome: Outcome,
    /// How it ended, in a line.
    pub reason: String,
    /// Where it was and what ran last, if it failed.
    pub details: Vec<String>,
    pub notes: Vec<String>,
    pub output: String,
    /// Its part of the lcov file.
    pub coverage: String,
    pub time: Duration,
}

/// One program, whose symbols are read only when they are needed: that takes longer than most
/// tests do.
struct Subject<'a> {
    loader: &'a Loader,
    gate: &'a Gate,
    loaded: Loaded,
    symbols: OnceCell<Arc<Symbols>>,
}

impl Subject<'_> {
    fn symbols(&self) -> anyhow::Result<&Arc<Symbols>> {
        if let Some(symbols) = self.symbols.get() {
            return Ok(symbols);
        }
        let symbols = self.loader.symbols(&self.loaded, true)?;
        self.loaded.protect(&symbols, self.gate);
        Ok(self.symbols.get_or_init(|| symbols))
    }

    fn is_cpm(&self) -> bool {
        matches!(self.loaded.program, Program::Cpm(_))
    }
}

struct Listener<'a> {
    shows_output: bool,
    output: Output<'a>,
    /// Lints and other advice.
    advice: Vec<Notice>,
    crash: Option<Notice>,
    /// The assertion in the source that was false.
    broken_assertion: Option<String>,
}

impl Listener<'_> {
    fn show(&self, text: &str) {
        if self.shows_output {
            terminal::print_now(text);
        }
    }

    /// Carries out the comments on the instruction that comes next.
    fn check(&mut self, checks: &Checks, session: &Session) {
        for line in checks.log_lines(session) {
            let bytes = line.bytes().chain(*b"\n");
            let text = String::from_iter(bytes.map(|byte| self.output.add(byte)));
            self.show(&text);
        }
        self.broken_assertion = checks.broken_assertion(session);
    }
}

impl Host for Listener<'_> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        match notice {
            Notice::Frame if session.machine().frame() % FRAMES_BETWEEN_LOOKS_FOR_A_LOOP == 1 => {
                let endless = || Crash::endless_loop(session.machine()).map(Notice::Crash);
                self.crash = self.crash.take().or_else(endless);
            }
            Notice::Lint(_) | Notice::HiddenSprite(_) => self.advice.push(notice.clone()),
            Notice::Crash(_) => self.crash = Some(notice.clone()),
            Notice::Console(byte) => {
                let text = self.output.add(*byte);
                self.show(&text);
            }
            _ => {}
        }
    }
}

impl Runner<'_> {
    pub fn run(&self, path: &Path) -> Trial {
        let started = Instant::now();
        let mut trial = Trial {
            name: shown(path),
            outcome: Outcome::Unusable,
            reason: String::new(),
            details: Vec::new(),
            notes: Vec::new(),
            output: String::new(),
            coverage: String::new(),
            time: Duration::ZERO,
        };
        if let Err(error) = self.fill_in(&mut trial, path) {
            trial.outcome = Outcome::Unusable;
            trial.reason = advice::describe(&error);
        }
        trial.time = started.elapsed();
        trial
    }

    fn fill_in(&self, trial: &mut Trial, path: &Path) -> anyhow::Result<()> {
        let loaded = self.loader.load(Some(path))?;
        let subject =
            Subject { loader: &self.loader, gate: &self.gate, loaded, symbols: OnceCell::new() };
        if subject.is_cpm() && self.args.golden.is_some() {
            bail!("{} is a CP/M program, which has no screen. Leave --golden out", trial.name);
        }
        if subject.is_cpm() && self.args.at.is_some() {
            bail!("{} is a CP/M program, which has no frames. Leave --at out", trial.name);
        }
        let mut session = self.start(&subject, &mut trial.notes)?;

        let TestArgs { expect, reject, .. } = self.args;
        let failures = CPM_FAILURES.map(String::from);
        let judges_by_itself = subject.is_cpm() && expect.is_empty() && reject.is_empty();
        let output = Output::new(expect, if judges_by_itself { &failures } else { reject });
        let mut listener = Listener {
            shows_output: self.is_alone,
            output,
            advice: Vec::new(),
            crash: None,
            broken_assertion: None,
        };
        let usual_frames = if subject.is_cpm() { USUAL_CPM_FRAMES } else { USUAL_FRAMES };
        let end = Time::of_frame(self.args.at.or(self.args.frames).unwrap_or(usual_frames));
        let checks = Checks::of(session.symbols());
        trial.notes.extend_from_slice(checks.warnings());
        let stop = self.run_to_end(&mut session, end, &checks, &mut listener);
        trial.coverage = lcov::tracefile(&session);
        trial.output = listener.output.text().into();
        if self.is_alone && !trial.output.is_empty() && !trial.output.ends_with('\n') {
            terminal::print("\n");
        }

        let has_passed = match self.args.at {
            Some(_) => {
                session.now() >= end
                    && session.verdict() != Some(false)
                    && !matches!(stop, Stop::Watchdog(_))
            }
            None => session.verdict() == Some(true),
        };
        let failure = if let Some(assertion) = listener.broken_assertion {
            Some(format!("{assertion}, in frame {}", session.machine().frame()))
        } else if has_passed {
            match listener.output.fault() {
                Some(fault) if judges_by_itself => Some(format!(
                    "{fault}. If that is no failure, say what to look for with --expect or --reject"
                )),
                Some(fault) => Some(fault),
                None => self.compare_picture(&session, &trial.name)?,
            }
        } else {
            Some(describe_failure(&session, stop, listener.crash, subject.symbols()?))
        };
        for advice in &listener.advice {
            trial.notes.extend(advice.describe(subject.symbols()?));
        }
        trial.notes.extend(subject.symbols.get().iter().flat_map(|symbols| symbols.notes()));
        if let Some(reason) = failure {
            session.set_symbols(subject.symbols()?.clone());
            trial.outcome = Outcome::Wrong;
            trial.reason = reason;
            trial.details = last_steps(session);
        } else if let Some(reason) = describe_lints(&listener.advice) {
            trial.outcome = Outcome::Wrong;
            trial.reason = reason;
        } else {
            trial.outcome = Outcome::Success;
            trial.reason = format!("frame {}", session.machine().frame());
        }
        Ok(())
    }

    fn start(&self, subject: &Subject, notes: &mut Vec<String>) -> anyhow::Result<Session> {
        let (args, loaded) = (self.args, &subject.loaded);
        notes.extend(launch::with_remarks(&loaded.notes, &self.options, loaded));

        // A replay's practice options need symbols, and a bad `--symbols` must be reported.
        let needs_symbols = self.replay.is_some()
            || !args.chips.symbols.is_empty()
            || !self.options.allow.is_empty()
            || self.options.coverage
            || self.loader.may_have_checks(loaded);
        let symbols = if needs_symbols { subject.symbols()?.clone() } else { Arc::default() };
        let mut session = loaded.start(&self.options, self.replay.as_ref(), symbols, notes)?;
        if self.options.coverage {
            lcov::check(&session)?;
        }
        session.watch_console();
        session.keep_history();
        if !args.lint && args.golden.is_some() && loaded.is_homebrew() {
            session.watch_for_hidden_sprites();
        }
        Ok(session)
    }

    fn compare_picture(&self, session: &Session, name: &str) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.args.golden else { return Ok(None) };
        let mut later = session.fork();
        if self.args.at.is_none() {
            later.run_until(Time::of_frame(session.machine().frame() + 2), &mut ());
        }
        golden::compare(
            path,
            later.machine().picture(),
            (!self.is_alone).then_some(name),
            &self.gate,
        )
    }

    /// Runs until the program has failed or passed. With `--at`, passing is no reason to stop.
    fn run_to_end(
        &self,
        session: &mut Session,
        end: Time,
        checks: &Checks,
        listener: &mut Listener,
    ) -> Stop {
        let mut marks: Option<Marks> = None;
        checks.mark(&mut marks);
        session.set_marks(marks);
        let mut stop = Stop::Deadline;
        while session.verdict().is_none_or(|passed| passed && self.args.at.is_some())
            && listener.crash.is_none()
            && listener.broken_assertion.is_none()
            && session.now() < end
            && !matches!(stop, Stop::Watchdog(_))
            && !signals::is_interrupted()
        {
            stop = session.advance(end, listener);
            if stop == Stop::Before {
                listener.check(checks, session);
            }
        }
        stop
    }
}

/// Why these notices fail a test, if there are lints among them.
fn describe_lints(notices: &[Notice]) -> Option<String> {
    let kinds = BTreeSet::from_iter(notices.iter().filter_map(|notice| match notice {
        Notice::Lint(finding) => Some(finding.kind()),
        _ => None,
    }));
    let first = *kinds.first()?;
    Some(format!(
        "it trips {}. If that is meant, add --allow {first} or --allow {first}@LABEL",
        Vec::from_iter(kinds).join(" and ")
    ))
}

/// Why a program that has not said that it passed has stopped.
fn describe_failure(
    session: &Session,
    stop: Stop,
    crash: Option<Notice>,
    symbols: &Symbols,
) -> String {
    let machine = session.machine();
    let frame = machine.frame();
    if let Some(crash) = crash.and_then(|crash| crash.describe(symbols)) {
        crash
    } else if session.verdict() == Some(false) {
        let place = symbols.describe(machine.last_instruction());
        format!("it reported failure from {place} in frame {frame}")
    } else if let Stop::Watchdog(reset) = stop {
        describe_reset(&reset, symbols)
    } else if signals::is_interrupted() {
        format!("interrupted in frame {frame}")
    } else {
        let advice = if machine.is_bare_cpu() {
            "To pass, return or jump to $0000".into()
        } else {
            format!("To pass, write 'P' to ${:04X}", machine.console_address() + 1)
        };
        let place = symbols.describe(machine.pc());
        format!("no verdict by frame {frame}, with PC at {place}. {advice}")
    }
}

fn last_steps(session: Session) -> Vec<String> {
    let trail = session.trail();
    let symbols = session.symbols().clone();
    let rows = Debugger::new(session, None).recent(&trail, STEPS_SHOWN);
    let steps = trail.steps.iter().skip(trail.steps.len() - rows.len());

    let mut lines = vec!["what ran last, by T-state:".to_owned()];
    for ((_, row), step) in rows.iter().zip(steps) {
        let source = symbols.sources().starting_at(step.pc);
        let source = source.map(|(file, line)| format!("{}:{line}", file.name));
        let place = source.or_else(|| symbols.label(step.pc)).unwrap_or_default();
        lines.push(format!("{row:68} {place}").trim_end().into());
    }
    lines
}

impl Trial {
    pub fn print(&self, output_was_shown: bool) {
        let Self { name, reason, .. } = self;
        for note in &self.notes {
            terminal::note(&format!("{name}: {note}"));
        }
        match self.outcome {
            Outcome::Success => terminal::println(&format!("PASS  {name} ({reason})")),
            Outcome::Wrong => {
                terminal::println(&format!("FAIL  {name}: {reason}"));
                if !output_was_shown {
                    for line in self.output.lines() {
                        terminal::println(&format!("    | {line}"));
                    }
                }
                for line in &self.details {
                    terminal::println(&format!("    {line}"));
                }
            }
            Outcome::Unusable | Outcome::Interrupted => {
                terminal::println(&format!("ERROR {name}"));
                terminal::note(reason);
            }
        }
    }
}
