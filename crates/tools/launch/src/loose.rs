//! Files that come with no options, as when they are dropped on a page. Their names and first bytes
//! have to say what each is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_files::{Format, decode_text, has_ending};

use crate::{Files, Options};

/// What several loose files are called together.
const FOLDER: &str = "your files";

/// What loose files are for.
pub enum Loose<'a> {
    /// A state of the program that is running.
    State(&'a Path, &'a [u8]),
    /// An inputs file for that program.
    Inputs(&'a Path, &'a [u8]),
    /// Something to run, if they are anything: see [`LooseFiles::options`].
    Program,
}

/// What a program among loose files is called, unless it is only some chips with no folder.
pub(crate) fn own_name(path: &Path) -> Option<&Path> {
    (path != FOLDER).then(|| path.strip_prefix(FOLDER).unwrap_or(path))
}

/// Files that came together.
#[derive(Default)]
pub struct LooseFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl LooseFiles {
    /// Adds a file. Its `path` starts with the folder that it came in, if any.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    /// What they are for. A state or an inputs file has to come alone.
    pub fn purpose(&self) -> Loose<'_> {
        let Some((path, bytes)) = self.files.first_key_value().filter(|_| self.files.len() == 1)
        else {
            return Loose::Program;
        };
        let has_frames = || {
            let is_frame =
                |line: &str| line.trim_start().starts_with(|it: char| it.is_ascii_digit());
            let text = decode_text(bytes);
            text.lines()
                .map(str::trim)
                .find(|line| !line.is_empty() && !line.starts_with('#'))
                .is_some_and(is_frame)
        };
        match Format::of(path, bytes) {
            Format::State => Loose::State(path, bytes),
            Format::Replay => Loose::Inputs(path, bytes),
            Format::Text | Format::Raw if has_ending(path, &["state"]) => Loose::State(path, bytes),
            Format::Text | Format::Raw
                if has_ending(path, &["inputs", "replay", "txt"]) && has_frames() =>
            {
                Loose::Inputs(path, bytes)
            }
            _ => Loose::Program,
        }
    }

    /// The options that run these files, as a command line would name them or their folder.
    pub fn options(&self) -> Options {
        let first = self.files.keys().next().and_then(|path| path.iter().next());
        let top = first.filter(|top| self.files.keys().all(|path| path.starts_with(top)));
        let folder = Path::new(if top.is_some() { "" } else { FOLDER });
        let files = self.files.iter().map(|(path, bytes)| (folder.join(path), bytes.clone()));
        let mut options =
            Options { roms: Some(top.map_or(folder, Path::new).into()), ..Options::default() };
        options.chips.files = Files::in_memory(files);
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, Launch};

    /// Each program is one `halt`, and each symbol file names it `stop`.
    fn start(paths: &[&str]) -> Result<(PathBuf, bool), Error> {
        let mut loose = LooseFiles::default();
        for path in paths {
            let contents = match Path::new(path).extension().and_then(|it| it.to_str()) {
                Some("sym") => "stop EQU 00000H\n",
                Some("ihx") => ":010000007689\n:00000001FF\n",
                _ => "\x76",
            };
            loose.add(path, contents.into());
        }
        let (launch, session) = Launch::start(loose.options())?;
        Ok((launch.loaded().path.clone().unwrap(), session.symbols().value("stop").is_some()))
    }

    #[test]
    fn the_only_program_runs_with_its_symbols() {
        let cases: [(&[&str], &str); 4] = [
            (&["GAME.BIN", "game.sym", "game.asm"], "your files/GAME.BIN"),
            (&["out/game.ihx", "out/game.bin", "out/game.sym", "out/Makefile"], "out/game.ihx"),
            (&["game.bin", "names.sym"], "your files/game.bin"),
            (&["game/build/main.bin", "game/build/main.sym"], "game/build/main.bin"),
        ];
        for (paths, expected) in cases {
            assert_eq!(start(paths).unwrap(), (expected.into(), true), "{paths:?}");
        }
    }

    #[test]
    fn two_programs_are_a_choice() {
        let Err(Error::Several(_, names)) = start(&["a/zap.bin", "a/test.bin", "a/test.sym"])
        else {
            panic!("one of them was taken");
        };
        assert_eq!(names, ["a#test.bin", "a#zap.bin"].map(PathBuf::from));
    }
}
