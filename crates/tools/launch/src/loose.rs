//! Files that come with no options, as when they are dropped on a page. Their names and first bytes
//! have to say what each is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_files::{Format, Found, decode_text, has_ending};

use crate::{Files, Options};

/// What several loose files are called together.
const FOLDER: &str = "your files";
/// Where the files of a patch are put, among those of its set.
const PATCH_FOLDER: &str = "your patch";
const PATCH_ENDINGS: [&str; 2] = ["ips", "bps"];

/// What loose files are for.
pub enum Loose<'a> {
    /// A state of the program that is running.
    State(&'a Path, &'a [u8]),
    /// An inputs file for that program.
    Inputs(&'a Path, &'a [u8]),
    /// A patch for that program: see [`LooseFiles::as_patch_for`].
    Patch,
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
        if self.are_only_patches() {
            return Loose::Patch;
        }
        let Some((path, bytes)) = self.only_file() else { return Loose::Program };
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

    fn only_file(&self) -> Option<(&PathBuf, &Vec<u8>)> {
        self.files.first_key_value().filter(|_| self.files.len() == 1)
    }

    /// Whether there is a patch, perhaps in an archive, and nothing that could be a chip.
    fn are_only_patches(&self) -> bool {
        let files = self.options().chips.files;
        let unpacked =
            self.only_file().and_then(|(path, _)| pacboard_roms::unpack(&files, path).ok()?);
        let files = unpacked.unwrap_or(files);
        let Ok(all) = files.walk("".as_ref(), 0) else { return false };
        let mut has_patch = false;
        for found in all {
            let Found::File(path) = found else { continue };
            match Format::of(&path, &files.head(&path).unwrap_or_default()) {
                _ if has_ending(&path, &PATCH_ENDINGS) => has_patch = true,
                Format::Patch(_) => has_patch = true,
                _ if has_ending(&path, &["dat", "txt", "md", "nfo"]) => {}
                Format::Raw | Format::Archive(_) => return false,
                _ => {}
            }
        }
        has_patch
    }

    /// The `running` program's options, with these files in place of any patch that it has.
    pub fn as_patch_for(&self, running: &Options) -> Options {
        let folder = Path::new(PATCH_FOLDER);
        let mut options =
            Options { inputs: None, load_state: None, follow: false, ..running.clone() };
        let chips = &mut options.chips;
        chips.files = chips.files.without_folder(folder);
        for (path, bytes) in &self.files {
            chips.files = chips.files.with_file(folder.join(path), bytes.clone());
        }
        chips.patches = vec![self.only_file().map_or(folder.into(), |(path, _)| folder.join(path))];
        options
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
        // A patch that was picked along with a set is meant for it. One in its folder may not be.
        if top.is_none() && self.files.keys().any(|path| has_ending(path, &PATCH_ENDINGS)) {
            options.chips.patches = vec![folder.into()];
        }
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
    fn a_dropped_patch_takes_the_place_of_the_last_and_is_in_the_next_download() {
        let (launch, session) = Launch::start(Options::default()).unwrap();
        let mut debugger = launch.debugger(session, None);
        let mut hack = |command: &str| {
            debugger.execute("unpatch", &mut ()).unwrap();
            debugger.execute(command, &mut ()).unwrap();
            let mut loose = LooseFiles::default();
            launch
                .patch_files(&debugger)
                .unwrap()
                .into_iter()
                .for_each(|it| loose.add(&it.0, it.1));
            loose.add("README", "A hack\nof Tidepool\n".into());
            loose
        };
        let (first, second) = (hack("set [3000] = 1"), hack("set [2E00] = 2"));
        assert!(matches!(first.purpose(), Loose::Patch));
        let options = second.as_patch_for(&first.as_patch_for(launch.options()));
        let (launch, session) = Launch::start(options).unwrap();
        assert_eq!([0x3000, 0x2E00].map(|at| session.machine().peek(at)), [0xFF, 2]);
        assert!(session.symbols().value("lives").is_some() && launch.title().ends_with("patched"));

        let mut debugger = launch.debugger(session, None);
        debugger.execute("set [3000] = 3", &mut ()).unwrap();
        let names = launch.patch_files(&debugger).unwrap().into_iter().map(|(name, _)| name);
        assert_eq!(Vec::from_iter(names), ["pacman.6h.bps", "pacman.6j.bps"]);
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
