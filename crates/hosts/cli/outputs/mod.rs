//! Everything that `run` and `debug` write as a session goes by.

mod commentary;
mod dumps;
mod speed;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use pacboard_files::{self as files, AtomicFile, Booking, Files, Gate, Kind};
use pacboard_session::{Host, Notice, Replay, Session};

use crate::args::RunArgs;
use crate::record::Recorder;
use crate::{lcov, signals};
use commentary::Commentary;
use dumps::{DumpPlan, Dumps};
use speed::SpeedMeter;

pub struct Outputs {
    dumps: Option<Dumps>,
    recorder: Option<Recorder>,
    ghost_log: Option<GhostLog>,
    replay: Option<ReplayFile>,
    state: Option<AtomicFile>,
    lcov: Option<AtomicFile>,
    /// A window measures speeds itself; without one, this does.
    speed_meter: Option<SpeedMeter>,
    commentary: Commentary,
    /// The first thing that could not be written. It ends the run.
    error: Option<anyhow::Error>,
}

impl Outputs {
    /// Opens every file now, so that a wrong path is found before the run and not after it.
    pub fn open(args: &RunArgs, gate: &Gate, session: &Session) -> anyhow::Result<Self> {
        if let (Some(&late), Some(last)) = (args.dump_frames.iter().max(), args.frames)
            && late > last
        {
            bail!("--dump-frames {late} comes after --frames {last}. Raise --frames");
        }

        // Every path passes the gate before anything is made.
        let book = |path: &Option<PathBuf>, kind| {
            path.as_ref().map(|path| gate.book(path, kind)).transpose()
        };
        let state = book(&args.save_state, Kind::State)?;
        let replay = book(&args.record_inputs, Kind::Replay)?;
        let ghost_log = book(&args.ghost_log, Kind::GhostLog)?;
        let lcov = book(&args.homebrew.lcov, Kind::Coverage)?;
        let dump_plan = args.out.as_ref().map(|out| DumpPlan::new(out, args, gate)).transpose()?;
        let record = args.view.record.as_ref();
        let record_plan =
            record.map(|path| Recorder::plan(path, args, gate, session)).transpose()?;

        if lcov.is_some() {
            lcov::check(session)?;
        }

        // The folder comes first, as other outputs may go in it.
        if let Some(folder) = &args.out {
            files::create_folder(folder)?;
        }
        Ok(Self {
            state: state.as_ref().map(Booking::start).transpose()?,
            lcov: lcov.as_ref().map(Booking::start).transpose()?,
            replay: replay.map(|booking| ReplayFile::start(&booking, args)).transpose()?,
            ghost_log: ghost_log.as_ref().map(GhostLog::start).transpose()?,
            recorder: record_plan.map(|plan| plan.start(session)).transpose()?,
            dumps: dump_plan.map(|plan| plan.start(session.machine())).transpose()?,
            speed_meter: (args.headless && args.view.show_fps)
                .then(|| SpeedMeter::new(args.view.overlays(), session)),
            commentary: Commentary::default(),
            error: None,
        })
    }

    /// Ends a line that the program has left open, before something else is printed.
    pub fn end_line(&mut self) {
        self.commentary.end_line();
    }

    /// The recording, if there is one.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Whether a state or a replay will be written at the end.
    pub fn saves_run(&self) -> bool {
        self.state.is_some() || self.replay.is_some()
    }

    /// The program has started again from power-on.
    pub fn restarted(&mut self) {
        self.commentary.end_line();
        self.commentary = Commentary::default();
    }

    /// Completes every file that can be, and then fails if any could not.
    pub fn finish(self, session: &Session) -> anyhow::Result<()> {
        self.commentary.finish();
        if let Some(meter) = &self.speed_meter {
            meter.report();
        }
        let outcomes = [
            self.error.map(Err),
            self.state.map(|file| Ok(file.finish(&session.state())?)),
            self.lcov.map(|file| Ok(file.finish(lcov::tracefile(session).as_bytes())?)),
            self.replay.map(|file| file.finish(session)),
            self.ghost_log.map(GhostLog::finish),
            self.dumps.map(|dumps| dumps.finish(session.machine())),
            self.recorder.map(Recorder::finish),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

impl Host for Outputs {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.commentary.notice(notice, session);
        let error = &mut self.error;
        match notice {
            Notice::Frame => {
                write_or_drop(&mut self.dumps, error, |dumps| dumps.add_frame(session.machine()));
                write_or_drop(&mut self.recorder, error, |recorder| recorder.add_frame(session));
                if let Some(meter) = &mut self.speed_meter {
                    meter.add_frame(session);
                }
            }
            Notice::Decision(decision) => {
                write_or_drop(&mut self.ghost_log, error, |log| log.add(&decision.to_json()));
            }
            _ => {}
        }
    }

    fn interrupted(&self) -> bool {
        self.error.is_some() || signals::is_interrupted()
    }
}

/// An output that has failed is incomplete, so it is given up. The others can still be completed.
fn write_or_drop<T>(
    output: &mut Option<T>,
    first_error: &mut Option<anyhow::Error>,
    write: impl FnOnce(&mut T) -> anyhow::Result<()>,
) {
    if let Some(Err(error)) = output.as_mut().map(write) {
        *output = None;
        first_error.get_or_insert(error);
    }
}

struct GhostLog {
    file: AtomicFile,
    writer: BufWriter<File>,
}

impl GhostLog {
    fn start(booking: &Booking) -> anyhow::Result<Self> {
        let file = booking.start()?;
        Ok(Self { writer: BufWriter::new(file.handle()?), file })
    }

    fn add(&mut self, line: &str) -> anyhow::Result<()> {
        Ok(writeln!(self.writer, "{line}").map_err(|error| self.file.error(&error))?)
    }

    fn finish(mut self) -> anyhow::Result<()> {
        self.writer.flush().map_err(|error| self.file.error(&error))?;
        Ok(self.file.commit()?)
    }
}

struct ReplayFile {
    file: AtomicFile,
    /// What it holds now, if it is also the file that is being played.
    old_text: Option<String>,
}

impl ReplayFile {
    fn start(booking: &Booking, args: &RunArgs) -> anyhow::Result<Self> {
        let is_updated = |played: &&Path| files::is_same_file(played, booking.path());
        let updated = args.board.inputs.as_deref().filter(is_updated);
        let old_text =
            updated.map(|path| Files::DISK.read_text(path, Replay::FILE_LIMIT)).transpose()?;
        Ok(Self { file: booking.start()?, old_text })
    }

    fn finish(self, session: &Session) -> anyhow::Result<()> {
        let text = match &self.old_text {
            Some(old_text) => session.replay_with_future().to_text_with_comments_of(old_text),
            None => session.replay().to_string(),
        };
        Ok(self.file.finish(text.as_bytes())?)
    }
}
