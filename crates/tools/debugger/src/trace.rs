//! A file of all that runs: a line for each instruction, or the pins as a VCD.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use pacboard_files::{AtomicFile, Error};
use pacboard_machine::{FRAME_TSTATES, Registers, Time};
use pacboard_session::{Probe, Session, Step};

use crate::cycles::{BusStep, Vcd};
use crate::listing::row;

/// The frames that a VCD may have, which take about 750 MB.
const VCD_FRAMES: u64 = 300;

pub(crate) struct Trace {
    file: AtomicFile,
    writer: BufWriter<File>,
    /// Without this, it is a trace of instructions.
    vcd: Option<Vcd>,
    frame_limit: u64,
    failure: Option<io::Error>,
}

/// What is noted before a step, to be written if the step is made.
pub(crate) enum Entry {
    Nothing,
    Line(String),
    /// It makes the step again, to see its cycles.
    Probe(Box<Probe>),
}

impl Trace {
    pub(crate) fn new(file: AtomicFile, is_vcd: bool) -> Result<Self, Error> {
        let mut writer = BufWriter::new(file.handle()?);
        let vcd = is_vcd.then(|| Vcd::begin(&mut writer)).transpose();
        let vcd = vcd.map_err(|error| file.error(&error))?;
        Ok(Self { vcd, writer, file, frame_limit: VCD_FRAMES, failure: None })
    }

    /// Its frames, if it is a VCD that may have no more.
    pub(crate) fn reached_limit(&self) -> Option<u64> {
        let is_full = self.vcd.as_ref()?.tstates() >= self.frame_limit * FRAME_TSTATES;
        is_full.then_some(self.frame_limit)
    }

    /// `step` is about to be made.
    pub(crate) fn entry(&self, session: &Session, step: &Step) -> Entry {
        if self.vcd.is_some() {
            return Entry::Probe(Box::new(session.probe()));
        }
        if step.is_idle {
            return Entry::Nothing;
        }
        let Registers { af, bc, de, hl, ix, iy, sp, .. } = session.machine().registers();
        let step = describe_step(session, step);
        Entry::Line(format!(
            "{step:69} AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} IX={ix:04X} IY={iy:04X} SP={sp:04X}"
        ))
    }

    /// Writes a step that ended at `end`. Returns whether it could. If not,
    /// [`finish`](Self::finish) says why.
    pub(crate) fn write(&mut self, entry: Entry, end: Time) -> bool {
        match (entry, &mut self.vcd) {
            (Entry::Line(line), _) => self.failure = writeln!(self.writer, "{line}").err(),
            (Entry::Probe(mut probe), Some(vcd)) => {
                while probe.now() < end && self.failure.is_none() {
                    self.failure = vcd.add(&BusStep::take(&mut probe), &mut self.writer).err();
                }
            }
            _ => {}
        }
        self.failure.is_none()
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        let end = || {
            self.vcd.iter().try_for_each(|vcd| vcd.write_time(&mut self.writer))?;
            self.writer.flush()
        };
        self.failure.map_or_else(end, Err).map_err(|error| self.file.error(&error))?;
        self.file.commit()
    }
}

/// When a step is, and what it is.
pub(crate) fn describe_step(session: &Session, step: &Step) -> String {
    let text = if step.is_interrupt {
        format!("{:04X}  (interrupt)", step.pc)
    } else if step.is_idle {
        format!("{:04X}  (waiting)", step.pc)
    } else {
        row(session.machine(), session.symbols(), step.pc).to_string()
    };
    let Time(tstates) = step.time;
    format!("{tstates:>10}  {text}")
}

#[cfg(test)]
mod tests {
    use pacboard_builtin::Program::Maze;
    use pacboard_session::{Program, Settings, Setup};

    use super::*;
    use crate::{Debugger, Error};

    #[test]
    fn a_vcd_at_its_limit_is_completed_and_stops_the_run() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pins.vcd");
        let program = Program::Board(Box::new(Maze.roms()));
        let setup = Setup { program, settings: Settings::default() };
        let mut debugger = Debugger::new(Session::new(setup, Default::default()).unwrap(), None);
        debugger.execute(&format!("trace \"{}\"", path.display()), &mut ()).unwrap();
        debugger.runner.trace.as_mut().unwrap().frame_limit = 1;
        let mut run = |command| {
            debugger.execute(command, &mut ()).unwrap();
            (debugger.run(Time(u64::MAX), &mut ()), debugger.session().now())
        };

        let (outcome, end) = run("frame");
        assert!(outcome.is_ok(), "the last frame fits");
        assert!(matches!(run("frame 5"), (Err(Error::TraceFull(1)), now) if now == end));
        let last_time = format!("\n#{}\n", 2 * end.0 * 162_760);
        assert!(std::fs::read_to_string(&path).unwrap().ends_with(&last_time));
        assert!(matches!(run("frame"), (Ok(()), now) if now.frame() == 2));
    }
}
