//! A file of all that runs: a line for each instruction, or the pins as a VCD.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use pacboard_files::{AtomicFile, Error};
use pacboard_machine::{Registers, Time};
use pacboard_session::{Probe, Session, Step};

use crate::cycles::{BusStep, Vcd};
use crate::listing::row;

pub(crate) struct Trace {
    file: AtomicFile,
    writer: BufWriter<File>,
    /// Without this, it is a trace of instructions.
    vcd: Option<Vcd>,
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
        Ok(Self { vcd: vcd.map_err(|error| file.error(&error))?, writer, file, failure: None })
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
