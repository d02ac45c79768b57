//! Several lines, with labels of their own.
//!
//! The lines are assembled again and again, until no label moves. Only then does an error count,
//! as a label that is not yet in its place can make a jump seem too far.

use std::collections::BTreeMap;

use pacboard_session::Session;
use pacboard_symbols::is_name;

use super::{AssemblyError, Statement, assemble, is_register, read_constant};
use crate::Error;
use crate::language::{Arguments, TokenKind};

/// The most lines that one routine may have.
pub(crate) const LINE_LIMIT: usize = 4096;
const PASS_LIMIT: usize = 8;

/// What some lines have become.
#[derive(Default)]
pub(crate) struct Lines {
    /// One after another.
    pub(crate) statements: Vec<Statement>,
    /// The names of addresses. Those that `equ` gives are left out.
    pub(crate) labels: Vec<(String, u16)>,
    pub(crate) warnings: Vec<String>,
}

/// One pass over the lines.
struct Pass<'a> {
    session: &'a Session,
    /// Each name's value, from this pass if it has come, and else from the last.
    names: &'a mut BTreeMap<String, i64>,
    defined: Vec<String>,
    address: usize,
    lines: Lines,
}

pub(crate) fn assemble_lines(
    lines: &[String],
    address: u16,
    session: &Session,
) -> Result<Lines, Error> {
    let error = |index: usize, cause| Error::InRoutine {
        line: index + 1,
        text: lines[index].trim().chars().take(60).collect(),
        cause,
    };
    let mut names = BTreeMap::new();
    let mut last_sizes = Vec::new();
    for pass in 1.. {
        let before = names.clone();
        let (defined, address) = (Vec::new(), address.into());
        let mut this =
            Pass { session, names: &mut names, defined, address, lines: Lines::default() };
        let (mut first_error, mut sizes) = (None, Vec::new());
        for (index, line) in lines.iter().enumerate() {
            let start = this.address;
            if let Err(cause) = this.line(line) {
                first_error.get_or_insert((index, cause));
            }
            sizes.push(this.address - start);
        }
        if *this.names == before {
            return first_error.map_or(Ok(this.lines), |(index, cause)| Err(error(index, cause)));
        } else if pass == PASS_LIMIT {
            let moving = sizes.iter().zip(&last_sizes).position(|(now, last)| now != last);
            let unsettled = (moving.unwrap_or_default(), AssemblyError::Unsettled);
            let (index, cause) = first_error.unwrap_or(unsettled);
            return Err(error(index, cause));
        }
        last_sizes = sizes;
    }
    unreachable!("the last pass returns")
}

impl Pass<'_> {
    fn line(&mut self, line: &str) -> Result<(), AssemblyError> {
        let mut arguments = Arguments::new(without_comment(line));
        let Some(first) = arguments.peek() else { return Ok(()) };
        let address = u16::try_from(self.address).map_err(|_| AssemblyError::PastTheEnd)?;
        arguments.take_token("a label")?;
        let has_colon = arguments.take(":");
        if arguments.take("equ") {
            self.lend_names(&mut arguments);
            arguments.dollar = Some(address);
            let value = read_constant(&mut arguments, self.session)?;
            arguments.end()?;
            return self.define(first.text, value);
        } else if has_colon {
            self.define(first.text, address.into())?;
            self.lines.labels.push((first.text.into(), address));
        } else {
            arguments.go_back_to(0);
        }
        if arguments.is_empty() {
            return Ok(());
        }
        self.lend_names(&mut arguments);
        let statement = assemble(&mut arguments, address, self.session)?;
        self.lines.warnings.extend_from_slice(arguments.warnings());
        self.address += statement.bytes.len();
        if self.address > 0x10000 {
            return Err(AssemblyError::PastTheEnd);
        }
        self.lines.statements.extend(Some(statement).filter(|it| !it.bytes.is_empty()));
        Ok(())
    }

    /// Gives `arguments` the values of those names that are among them.
    fn lend_names(&self, arguments: &mut Arguments) {
        let start = arguments.position();
        while let Ok(token) = arguments.take_token("") {
            let value = self.names.get(token.text);
            arguments.locals.extend(value.map(|&value| (token.text.to_owned(), value)));
        }
        arguments.go_back_to(start);
    }

    fn define(&mut self, name: &str, value: i64) -> Result<(), AssemblyError> {
        if !is_name(name) || is_register(name) || name.starts_with(['$', '@']) {
            return Err(AssemblyError::BadLabel(name.into()));
        } else if self.defined.iter().any(|other| other == name) {
            return Err(AssemblyError::LabelTwice(name.into()));
        }
        self.defined.push(name.into());
        self.names.insert(name.into(), value);
        Ok(())
    }
}

/// In source code, a comment needs no space before its `;`.
fn without_comment(line: &str) -> &str {
    let mut arguments = Arguments::new(line);
    while let Ok(token) = arguments.take_token("") {
        if token.kind == TokenKind::Sign && token.is(";") {
            return &line[..token.start];
        }
    }
    line
}
