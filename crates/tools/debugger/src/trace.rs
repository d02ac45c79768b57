//! A file with a line for each instruction that runs.

use std::fs::File;
use std::io::{BufWriter, Write};

use pacboard_files::AtomicFile;
use pacboard_machine::{Registers, Time};
use pacboard_session::{Session, Step};

use crate::{Error, row};

pub(crate) struct Trace {
    file: AtomicFile,
    writer: BufWriter<File>,
}

impl Trace {
    pub(crate) fn new(file: AtomicFile) -> Result<Self, Error> {
        Ok(Self { writer: BufWriter::new(file.handle()?), file })
    }

    /// A step that is about to be made, with the registers before it.
    pub(crate) fn line(session: &Session, step: &Step) -> String {
        let Registers { af, bc, de, hl, ix, iy, sp, .. } = session.machine().registers();
        let step = describe_step(session, step);
        format!(
            "{step:69} AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} IX={ix:04X} IY={iy:04X} SP={sp:04X}"
        )
    }

    pub(crate) fn write(&mut self, line: &str) -> Result<(), Error> {
        Ok(writeln!(self.writer, "{line}").map_err(|error| self.file.error(&error))?)
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.writer.flush().map_err(|error| self.file.error(&error))?;
        Ok(self.file.commit()?)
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
