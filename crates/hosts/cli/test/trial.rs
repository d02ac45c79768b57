//! Running one test program to its verdict.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;
use pacboard_debugger::Debugger;
use pacboard_files::{Gate, shown};
use pacboard_launch::{Loaded, Loader, Options};
use pacboard_machine::{Stop, Time};
use pacboard_session::{Crash, Host, Notice, Program, Replay, Session, describe_reset};
use pacboard_symbols::Symbols;

use super::golden;
use super::output::Output;
use crate::args::TestArgs;
use crate::{Outcome, advice, launch, signals, terminal};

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
                if self.shows_output {
                    terminal::print_now(&text);
                }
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
        let mut session = self.start(&subject, &mut trial.notes)?;

        let TestArgs { expect, reject, .. } = self.args;
        let failures = CPM_FAILURES.map(String::from);
        let judges_by_itself = subject.is_cpm() && expect.is_empty() && reject.is_empty();
        let output = Output::new(expect, if judges_by_itself { &failures } else { reject });
        let mut listener =
            Listener { shows_output: self.is_alone, output, advice: Vec::new(), crash: None };
        let usual_frames = if subject.is_cpm() { USUAL_CPM_FRAMES } else { USUAL_FRAMES };
        let end = Time::of_frame(self.args.frames.unwrap_or(usual_frames));
        let stop = run_to_verdict(&mut session, end, &mut listener);
        trial.output = listener.output.text().into();
        if self.is_alone && !trial.output.is_empty() && !trial.output.ends_with('\n') {
            terminal::print("\n");
        }

        let failure = if session.verdict() == Some(true) {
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
        if let Some(reason) = failure {
            session.set_symbols(subject.symbols()?.clone());
            trial.outcome = Outcome::Wrong;
            trial.reason = reason;
            trial.details = last_steps(session);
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
        let needs_symbols = self.replay.is_some() || !args.chips.symbols.is_empty();
        let symbols = if needs_symbols { subject.symbols()?.clone() } else { Arc::default() };
        let mut session = loaded.start(&self.options, self.replay.as_ref(), symbols, notes)?;
        session.watch_console();
        session.keep_history();
        if !args.lint && args.golden.is_some() && loaded.is_homebrew() {
            session.watch_for_hidden_sprites();
        }
        Ok(session)
    }

    fn compare_picture(&self, session: &Session, name: &str) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.args.golden else { return Ok(None) };
        golden::compare(path, session, (!self.is_alone).then_some(name), &self.gate)
    }
}

fn run_to_verdict(session: &mut Session, end: Time, listener: &mut Listener) -> Stop {
    let mut stop = Stop::Deadline;
    while session.verdict().is_none()
        && listener.crash.is_none()
        && session.now() < end
        && !matches!(stop, Stop::Watchdog(_))
        && !signals::is_interrupted()
    {
        stop = session.advance(end, listener);
    }
    stop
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
    } else if session.verdict().is_some() {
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
