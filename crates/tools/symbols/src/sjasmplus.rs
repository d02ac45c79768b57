//! What goes wrong with sjasmplus's files when they are written with other options than the manual's.

use std::collections::BTreeSet;
use std::path::Path;

use pacboard_files::shown;

use crate::evidence::Program;
use crate::facts::{Facts, Writer};

/// If one instruction in this many starts inside the one before, the code is not where it was meant
/// to be. Fewer may be a trick, or another bank's code.
const MISFITS_IN: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sjasmplus {
    sym_file: Option<String>,
    sld_file: Option<String>,
    instructions: BTreeSet<u16>,
}

impl Sjasmplus {
    /// Takes note of a symbol file, if it is sjasmplus's.
    pub(crate) fn note(&mut self, path: &Path, facts: &Facts) {
        match facts.writer {
            Some(Writer::SjasmplusSym) => self.sym_file = Some(shown(path)),
            Some(Writer::SjasmplusSld) => {
                self.sld_file = Some(shown(path));
                self.instructions.extend(facts.lines.iter().map(|line| line.address));
            }
            _ => {}
        }
    }

    /// What the user should be told about those files.
    pub(crate) fn remark(&self, program: Option<&Program>) -> Option<String> {
        let Some(sld_file) = &self.sld_file else {
            return Some(format!(
                "{} does not tell constants from labels, and has no source lines. `sjasmplus --sld` writes both",
                self.sym_file.as_ref()?
            ));
        };
        let address = self.misfit(program?)?;
        Some(format!(
            "warning: the program does not fit {sld_file}, which has an instruction at ${address:04X}. \
             They are from different builds, or `sjasmplus --raw` has dropped the gap before an ORG. \
             Write the program with SAVEBIN"
        ))
    }

    /// An instruction that the program does not have.
    fn misfit(&self, program: &Program) -> Option<u16> {
        let starts = Vec::from_iter(self.instructions.range(program.addresses()).copied());
        // Only the last could be an `rst $38`, which looks like an erased byte.
        let beyond = Vec::from_iter(starts.iter().filter(|&&start| start >= program.end()));
        if let [first, _, ..] = beyond[..] {
            return Some(*first);
        }
        let pairs = starts.iter().zip(starts.iter().skip(1));
        let inside = pairs.filter(|&(&start, &next)| next - start < program.length_at(start));
        let inside = Vec::from_iter(inside.map(|(_, &next)| next));
        (inside.len() > 1 && inside.len() * MISFITS_IN > starts.len()).then(|| inside[0])
    }
}
