//! sjasmplus's source-level debugging data. A record is eight fields between bars:
//!
//! `file|line[:column]|macro's file|macro's line|page|decimal value|type|data`

use crate::c::Program;
use crate::facts::{Facts, Line, Role, Writer};
use crate::{Check, CheckKind};

const KEYWORDS: [(&str, CheckKind); 2] =
    [("ASSERTION", CheckKind::Assertion), ("LOGPOINT", CheckKind::Logpoint)];

struct Record<'a> {
    file: &'a str,
    line: usize,
    /// The file and line of a macro's body.
    definition: Option<(&'a str, usize)>,
    is_in_a_page: bool,
    value: i64,
    kind: &'a str,
    data: &'a str,
}

impl<'a> Record<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let [file, line, macro_file, macro_line, page, value, kind, data] =
            Vec::from_iter(text.trim().splitn(8, '|')).try_into().ok()?;
        let number = |field: &str| field.split(':').next()?.parse().ok();
        let macro_file = if macro_file.is_empty() { file } else { macro_file };
        Some(Self {
            file,
            line: number(line)?,
            definition: number(macro_line).filter(|&line| line > 0).map(|it| (macro_file, it)),
            is_in_a_page: page != "-1",
            value: value.parse().ok()?,
            kind,
            data,
        })
    }
}

/// The labels of each `STRUCT`, and of each variable that is one.
#[derive(Default)]
struct Structures {
    definitions: Vec<(String, u16)>,
    variables: Vec<(String, u16)>,
}

pub(super) fn recognise(text: &str) -> bool {
    text.lines().any(|line| Record::parse(line).is_some())
}

pub(super) fn parse(text: &str, facts: &mut Facts) {
    facts.writer = Some(Writer::SjasmplusSld);
    let mut structures = Structures::default();
    for (number, line) in (1..).zip(text.lines()) {
        match Record::parse(line) {
            Some(record) => add(&record, facts, &mut structures),
            None if line.trim().is_empty() || line.trim().starts_with('|') => {}
            None => facts.passed_over.push(number),
        }
    }
    facts.c_program = Program::of_labels(&structures.definitions, &structures.variables);
}

fn add(record: &Record, facts: &mut Facts, structures: &mut Structures) {
    // A constant may be negative, or too large for an address.
    let Ok(address) = record.value.try_into() else { return };
    match record.kind {
        "T" => {
            facts.add_line(record.file, record.line, address);
            if let Some((file, number)) = record.definition {
                facts.macro_lines.push(Line { file: file.into(), number, address });
            }
        }
        "L" => add_label(record, address, facts, structures),
        "K" => facts.checks.extend(check(record, address)),
        _ => {}
    }
}

/// The data is `module,label,local label` and then traits such as `+equ`.
fn add_label(record: &Record, value: u16, facts: &mut Facts, structures: &mut Structures) {
    let parts = record.data.split(',').filter(|part| !part.is_empty());
    let (traits, names): (Vec<_>, Vec<_>) = parts.partition(|part| part.starts_with('+'));
    let has = |wanted| traits.contains(&wanted);
    if has("+module") || has("+endmod") || has("+macro") {
        return;
    }
    let name = names.join(".");
    let role = if has("+struct_def") {
        structures.definitions.push((name.clone(), value));
        Role::Offset
    } else if has("+struct_data") {
        structures.variables.push((name.clone(), value));
        Role::Label
    } else if has("+equ") || !record.is_in_a_page {
        Role::Equate
    } else {
        Role::Label
    };
    facts.define(&name, value, role);
}

/// The data is a comment. A second `;` ends what its keyword asks for.
fn check(record: &Record, address: u16) -> Option<Check> {
    let (kind, rest) = KEYWORDS.into_iter().find_map(|(keyword, kind)| {
        let (_, rest) = record.data.split_once(keyword)?;
        (!rest.starts_with(char::is_alphanumeric)).then_some((kind, rest))
    })?;
    let (file, line) = record.definition.unwrap_or((record.file, record.line));
    Some(Check {
        kind,
        address,
        text: pacboard_files::printable(rest.split(';').next()?.replace('\t', " ").trim()),
        place: pacboard_files::printable(&format!("{file}:{line}")),
    })
}
