//! Running one test program to its verdict.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pacboard_debugger::Debugger;
use pacboard_files::{printable, shown};
use pacboard_machine::{Stop, Time};
use pacboard_session::{Finding, Host, Notice, Replay, Session, Transcript};

use super::golden;
use crate::args::TestArgs;
use crate::launch::Loader;
use crate::outputs::describe_reset;
use crate::{Outcome, terminal};

const USUAL_FRAMES: u64 = 3600;
/// Of a longer output, the end is kept.
const OUTPUT_LIMIT: usize = 256 << 10;
const STEPS_SHOWN: usize = 8;

/// What all the programs of one command share.
pub struct Bench<'a> {
    pub args: &'a TestArgs,
    pub loader: Loader<'a>,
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

struct Listener<'a> {
    is_alone: bool,
    transcript: Transcript,
    output: String,
    /// Each `--expect` and then each `--reject`, and whether it has appeared.
    sought: Vec<(&'a str, bool)>,
    findings: Vec<Finding>,
}

impl Host for Listener<'_> {
    fn notice(&mut self, notice: &Notice, _: &Session) {
        match notice {
            Notice::Lint(finding) => self.findings.push(finding.clone()),
            Notice::Console(byte) => {
                let text = self.transcript.text(*byte);
                if self.output.len() > 2 * OUTPUT_LIMIT {
                    self.output.replace_range(..OUTPUT_LIMIT, "[...]");
                }
                self.output += &text;
                self.sought
                    .iter_mut()
                    .for_each(|(sought, found)| *found |= self.output.ends_with(*sought));
                if self.is_alone {
                    terminal::print_now(&text);
                }
            }
            _ => {}
        }
    }
}

impl Bench<'_> {
    pub fn run(&self, path: &Path) -> Trial {
        let started = Instant::now();
        let (reason, details, notes, output, time) = Default::default();
        let mut trial = Trial {
            name: shown(path),
            outcome: Outcome::Unusable,
            reason,
            details,
            notes,
            output,
            time,
        };
        if let Err(error) = self.fill_in(&mut trial, path) {
            (trial.outcome, trial.reason) = (Outcome::Unusable, format!("{error:#}"));
        }
        Trial { time: started.elapsed(), ..trial }
    }

    fn fill_in(&self, trial: &mut Trial, path: &Path) -> anyhow::Result<()> {
        let (args, loaded) = (self.args, self.loader.load(Some(path))?);
        let setup = loaded.setup(&args.board, &Default::default())?;
        // Looking for symbols takes longer than most tests, so that waits until they are needed.
        let symbols = || self.loader.symbols(&loaded, true);
        let mut session = Session::new(
            setup,
            if args.chips.symbols.is_empty() { Arc::default() } else { symbols()? },
        )?;
        trial.notes = loaded.notes.clone();
        if let Some(replay) = &self.replay {
            trial.notes.extend(
                replay
                    .differences(session.setup())
                    .iter()
                    .map(|difference| format!("warning: the inputs file {difference}")),
            );
            session.play(replay.journal());
        }
        session.watch_console();
        session.keep_history();
        if args.lint {
            session.watch_for_lint();
        }

        let sought =
            args.expect.iter().chain(&args.reject).map(|text| (text.as_str(), false)).collect();
        let mut listener = Listener {
            is_alone: self.is_alone,
            transcript: Transcript::default(),
            output: String::new(),
            sought,
            findings: Vec::new(),
        };
        let frames = args.frames.unwrap_or(if session.machine().is_bare_cpu() {
            u64::MAX
        } else {
            USUAL_FRAMES
        });
        let mut stop = Stop::Deadline;
        while session.verdict().is_none()
            && session.now() < Time::of_frame(frames)
            && !matches!(stop, Stop::Watchdog(_))
            && !terminal::is_interrupted()
        {
            stop = session.advance(Time::of_frame(frames), &mut listener);
        }
        if self.is_alone && !listener.output.is_empty() && !listener.output.ends_with('\n') {
            terminal::print("\n");
        }

        let (expected, rejected) = listener.sought.split_at(args.expect.len());
        let (absent, present) =
            (expected.iter().find(|text| !text.1), rejected.iter().find(|text| text.1));
        let (machine, frame) = (session.machine(), session.machine().frame());
        let failure = match (session.verdict(), stop, absent, present) {
            (None, Stop::Watchdog(reset), ..) => Some(describe_reset(&reset, &*symbols()?)),
            (None, ..) if terminal::is_interrupted() => {
                Some(format!("interrupted in frame {frame}"))
            }
            (None, ..) => Some(format!(
                "no verdict by frame {frame}, with PC at {}. To pass, write 'P' to $50A1",
                symbols()?.describe(machine.pc())
            )),
            (Some(false), ..) => Some(format!(
                "it reported failure from {} in frame {frame}",
                symbols()?.describe(machine.last_instruction())
            )),
            (_, _, Some((text, _)), _) => Some(format!("its output lacks \"{}\"", printable(text))),
            (_, _, _, Some((text, _))) => Some(format!("its output has \"{}\"", printable(text))),
            _ => args
                .golden
                .as_ref()
                .map(|path| {
                    golden::compare(path, &session, (!self.is_alone).then_some(&trial.name))
                })
                .transpose()?
                .flatten(),
        };
        trial.output = listener.output;
        (trial.outcome, trial.reason) = match failure {
            Some(reason) => (Outcome::Wrong, reason),
            None => (Outcome::Success, format!("frame {frame}")),
        };
        if trial.outcome == Outcome::Wrong || !listener.findings.is_empty() {
            session.set_symbols(symbols()?);
            trial.notes.extend(
                listener.findings.iter().map(|finding| finding.describe(session.symbols())),
            );
        }
        if trial.outcome == Outcome::Wrong {
            trial.details = last_steps(session);
        }
        Ok(())
    }
}

fn last_steps(session: Session) -> Vec<String> {
    let (trail, symbols) = (session.trail(), session.symbols().clone());
    let steps = Debugger::new(session, None).recent(&trail, STEPS_SHOWN);
    let place = |pc| {
        symbols
            .sources()
            .starting_at(pc)
            .map(|(file, line)| format!("{}:{line}", file.name))
            .or_else(|| symbols.label(pc))
    };
    let places = trail
        .steps
        .iter()
        .skip(trail.steps.len() - steps.len())
        .map(|step| place(step.pc).unwrap_or_default());
    let lines = steps
        .iter()
        .zip(places)
        .map(|((_, line), place)| format!("{line:68} {place}").trim_end().to_owned());
    ["what ran last, by T-state:".to_owned()].into_iter().chain(lines).collect()
}

impl Trial {
    pub fn print(&self, output_was_shown: bool) {
        self.notes.iter().for_each(|note| terminal::note(&format!("{}: {note}", self.name)));
        match self.outcome {
            Outcome::Success => {
                terminal::println(&format!("PASS  {} ({})", self.name, self.reason))
            }
            Outcome::Wrong => {
                terminal::println(&format!("FAIL  {}: {}", self.name, self.reason));
                self.output
                    .lines()
                    .filter(|_| !output_was_shown)
                    .for_each(|line| terminal::println(&format!("    | {line}")));
                self.details.iter().for_each(|line| terminal::println(&format!("    {line}")));
            }
            _ => {
                terminal::println(&format!("ERROR {}", self.name));
                terminal::note(&self.reason);
            }
        }
    }
}
