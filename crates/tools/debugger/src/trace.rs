//! A file with a line for each instruction that runs.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use pacboard_files::{AtomicFile, Error};
use pacboard_machine::{Registers, Time};
use pacboard_session::{Session, Step};

use crate::listing::row;

pub(crate) struct Trace {
    file: AtomicFile,
    writer: BufWriter<File>,
    failure: Option<io::Error>,
}

impl Trace {
    pub(crate) fn new(file: AtomicFile) -> Result<Self, Error> {
        Ok(Self { writer: BufWriter::new(file.handle()?), file, failure: None })
    }

    /// A step that is about to be made, with the registers before it.
    pub(crate) fn line(session: &Session, step: &Step) -> String {
        let Registers { af, bc, de, hl, ix, iy, sp, .. } = session.machine().registers();
        let step = describe_step(session, step);
        format!(
            "{step:69} AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} IX={ix:04X} IY={iy:04X} SP={sp:04X}"
        )
    }

    /// Returns whether it could. If not, [`finish`](Self::finish) says why.
    pub(crate) fn write(&mut self, line: &str) -> bool {
        self.failure = writeln!(self.writer, "{line}").err();
        self.failure.is_none()
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        let written = self.failure.map_or_else(|| self.writer.flush(), Err);
        written.map_err(|error| self.file.error(&error))?;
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
