//! Everything that `run` and `debug` write as a session goes by.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Instant;

use anyhow::bail;
use pacboard_debugger::Debugger;
use pacboard_files::AtomicFile;
use pacboard_machine::{CPU_HZ, FRAME_TSTATES, WatchdogReset};
use pacboard_session::{Host, Notice, Session, Transcript};
use pacboard_symbols::Symbols;
use pacboard_view::View;

use crate::args::RunArgs;
use crate::dumps::Dumps;
use crate::record::Recorder;
use crate::reload::Reloader;
use crate::terminal;

/// Resets beyond these are counted, and reported only at each power of ten.
const RESETS_IN_FULL: u64 = 3;

pub struct Outputs<'a> {
    dumps: Option<Dumps>,
    recorder: Option<Recorder>,
    ghost_log: Option<(AtomicFile, BufWriter<File>)>,
    replay: Option<AtomicFile>,
    state: Option<AtomicFile>,
    /// A window measures speeds itself; without one, this does.
    speeds: Option<(View, Instant, u64)>,
    reloader: Option<Reloader<'a>>,
    transcript: Transcript,
    is_mid_line: bool,
    resets: u64,
    verdict: Option<bool>,
    /// The first thing that could not be written. It ends the run.
    error: Option<anyhow::Error>,
}

impl<'a> Outputs<'a> {
    /// Opens every file now, so that a wrong path is found before the run and not after it.
    pub fn open(args: &'a RunArgs, session: &Session) -> anyhow::Result<Self> {
        if let Some((late, last)) =
            args.dump_frames.iter().max().zip(args.frames).filter(|(late, last)| *late > last)
        {
            bail!("--dump-frames {late} comes after --frames {last}. Raise --frames");
        }
        let dumps = args
            .out
            .as_ref()
            .map(|folder| Dumps::create(folder, &args.dump_frames, session.machine()))
            .transpose()?;
        let [ghost_log, replay, state] = [&args.ghost_log, &args.record_inputs, &args.save_state]
            .map(|path| path.as_deref().map(AtomicFile::create).transpose());
        let with_writer =
            |file: AtomicFile| file.handle().map(|handle| (file, BufWriter::new(handle)));
        Ok(Self {
            dumps,
            ghost_log: ghost_log?.map(with_writer).transpose()?,
            replay: replay?,
            state: state?,
            recorder: args
                .view
                .record
                .as_ref()
                .map(|path| Recorder::create(path, args, session))
                .transpose()?,
            speeds: (args.headless && args.view.show_fps)
                .then(|| (View::new(args.view.overlays(), session), Instant::now(), 0)),
            reloader: args.watch.then(|| Reloader::new(args)),
            transcript: Transcript::default(),
            is_mid_line: false,
            resets: 0,
            verdict: None,
            error: None,
        })
    }

    fn write(&mut self, notice: &Notice, session: &Session) -> anyhow::Result<()> {
        match notice {
            Notice::Frame => {
                self.dumps.iter_mut().try_for_each(|dumps| dumps.add_frame(session.machine()))?;
                self.recorder.iter_mut().try_for_each(|recorder| recorder.add_frame(session))?;
                if let Some((view, _, frames)) = &mut self.speeds {
                    view.follow(session);
                    *frames += 1;
                }
            }
            Notice::Decision(decision) => {
                if let Some((file, writer)) = &mut self.ghost_log {
                    writeln!(writer, "{}", decision.to_json())
                        .map_err(|error| file.error(&error))?;
                }
            }
            Notice::Console(byte) => {
                let text = self.transcript.text(*byte);
                self.is_mid_line =
                    text.chars().next_back().map_or(self.is_mid_line, |last| last != '\n');
                terminal::print_now(&text);
            }
            Notice::Verdict(passed) if self.verdict.replace(*passed) != Some(*passed) => {
                self.end_line();
                terminal::note(&format!(
                    "the program {} in frame {}",
                    if *passed { "passed" } else { "failed" },
                    session.machine().frame()
                ));
            }
            Notice::Lint(finding) => terminal::note(&finding.describe(session.symbols())),
            Notice::Watchdog(reset) => {
                self.resets += 1;
                if self.resets <= RESETS_IN_FULL {
                    terminal::note(&describe_reset(reset, session.symbols()));
                } else if self.resets == 10_u64.pow(self.resets.ilog10()) {
                    terminal::note(&format!(
                        "{} watchdog resets so far, the latest at frame {}",
                        self.resets, reset.frame
                    ));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends a line that the program has left open, before something else is printed.
    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.is_mid_line) {
            terminal::print("\n");
        }
    }

    /// Completes every file that can be, and then fails if any could not.
    pub fn finish(mut self, session: &Session) -> anyhow::Result<()> {
        self.end_line();
        if self.resets > RESETS_IN_FULL {
            terminal::note(&format!("{} watchdog resets in all", self.resets));
        }
        if let Some((view, started, frames)) = &self.speeds {
            let fps = *frames as f64 / started.elapsed().as_secs_f64();
            terminal::note(&format!(
                "{fps:.1} fps, speed {:.1}%",
                100.0 * fps * FRAME_TSTATES as f64 / CPU_HZ as f64
            ));
            view.speed_summary().iter().for_each(|summary| terminal::note(summary));
        }
        let close_log = |(file, mut writer): (AtomicFile, BufWriter<File>)| {
            writer.flush().map_err(|error| file.error(&error))?;
            Ok(file.commit()?)
        };
        // A stream that has failed is incomplete, but a state or a replay can still save the run.
        let is_whole = self.error.is_none();
        let outcomes = [
            self.error.map(Err),
            self.state.map(|file| Ok(file.finish(&session.state())?)),
            self.replay.map(|file| Ok(file.finish(session.replay().to_string().as_bytes())?)),
            self.ghost_log.filter(|_| is_whole).map(close_log),
            self.dumps.filter(|_| is_whole).map(|dumps| dumps.finish(session.machine())),
            self.recorder.filter(|_| is_whole).map(Recorder::finish),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

pub fn describe_reset(reset: &WatchdogReset, symbols: &Symbols) -> String {
    let kick = reset.last_kick.map_or(
        "it was never kicked: write to $50C0 in every frame".into(),
        |kick| {
            format!(
                "the last kick came from {} in frame {}",
                symbols.describe(kick.pc),
                kick.time.frame()
            )
        },
    );
    let halted = if reset.registers.halt { ", halted" } else { "" };
    format!(
        "watchdog reset at frame {}, with PC at {}{halted}; {kick}",
        reset.frame,
        symbols.describe(reset.registers.pc)
    )
}

impl Host for Outputs<'_> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        if self.error.is_none() {
            self.error = self.write(notice, session).err();
        }
    }

    fn interrupted(&self) -> bool {
        self.error.is_some() || terminal::is_interrupted()
    }
}

impl pacboard_ui::Shell for Outputs<'_> {
    fn note(&mut self, text: &str) {
        terminal::note(text);
    }

    fn reload(&mut self, debugger: &mut Debugger) -> bool {
        let reloaded = self.reloader.as_mut().is_some_and(|reloader| reloader.poll(debugger));
        if reloaded {
            self.end_line();
            (self.resets, self.verdict) = (0, None);
        }
        reloaded
    }
}
