//! A folder or archive that holds built programs, with their symbols and art, and not a set.
//!
//! `PATH#NAME` means one program in it, as it does in RetroArch's playlists.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pacboard_files::{Files, Format, Found, PROGRAM_ENDINGS, has_ending};
use pacboard_symbols::Finder;

use crate::{Art, Error};

/// As many as a set's folder may have.
const ENTRY_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 16;
/// The sizes of the EPROMs of the usual boards.
pub(crate) const EPROM_SIZES: [u64; 2] = [0x800, 0x1000];

pub(crate) struct Project {
    root: PathBuf,
    /// An archive's files are in memory.
    pub(crate) files: Files,
    pub(crate) is_archive: bool,
    /// One file for each program, in order of name.
    programs: Vec<PathBuf>,
    /// Some have symbols, so they have been built and not read from a board.
    pub(crate) is_built: bool,
    /// Some other file is as large as an EPROM.
    pub(crate) may_be_dump: bool,
}

/// `PATH#NAME` as its two parts, if there is such a `PATH` and nothing has the whole name.
pub(crate) fn split(files: &Files, whole: &Path) -> Option<(PathBuf, String)> {
    let text = whole.to_string_lossy();
    if !text.contains('#') || files.real_path(whole).is_some() {
        return None;
    }
    text.rmatch_indices('#').find_map(|(at, _)| {
        let (start, name) = (Path::new(&text[..at]), text[at + 1..].to_owned());
        // The text has lost any bytes of the path that are not UTF-8, and the folder still has them.
        let is_it = |path: &&Path| Some(Path::new(&*path.to_string_lossy())) == start.parent();
        let mut entries = files.entries(whole.ancestors().find(is_it)?).into_iter();
        let root = entries.find(|path| Path::new(&*path.to_string_lossy()) == start);
        Some((root.or_else(|| files.real_path(start).map(|_| start.into()))?, name))
    })
}

impl Project {
    /// Looks at the folder or archive `root`. `None` if it is neither.
    pub(crate) fn at(files: &Files, root: &Path) -> Result<Option<Self>, Error> {
        let (files, is_archive) = match pacboard_roms::unpack(files, root)? {
            Some(unpacked) => (unpacked, true),
            None if files.is_folder(root) => (files.clone(), false),
            None => return Ok(None),
        };
        let finder = Finder::new(files.clone());
        let has_symbols = |path: &Path| !finder.symbol_files_beside(path).is_empty();
        let is_raw =
            |path: &Path| files.head(path).is_ok_and(|it| Format::of(path, &it) == Format::Raw);
        // A program that has been saved in two forms is one program.
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        let mut may_be_dump = false;
        for found in files.walk(root, DEPTH_LIMIT)?.take(ENTRY_LIMIT) {
            let Found::File(path) = found else { continue };
            let size = files.size(&path).unwrap_or(0);
            let stem = path.file_stem().unwrap_or_default();
            if size == 0 || Art::ALL.iter().any(|art| stem.eq_ignore_ascii_case(art.name())) {
                continue;
            }
            let rank = PROGRAM_ENDINGS.iter().position(|ending| has_ending(&path, &[ending]));
            let is_nameless = || path.extension().is_none() && has_symbols(&path) && is_raw(&path);
            match rank.or_else(|| is_nameless().then_some(usize::MAX)) {
                Some(rank) => {
                    by_stem.entry(path.with_extension("")).or_default().push((rank, path))
                }
                None => may_be_dump |= EPROM_SIZES.contains(&size) && is_raw(&path),
            }
        }
        let best = by_stem.into_values().filter_map(|forms| Some(forms.into_iter().min()?.1));
        let programs = Vec::from_iter(best);
        let is_built = programs.iter().any(|path| has_symbols(path));
        Ok(Some(Self { root: root.into(), files, is_archive, programs, is_built, may_be_dump }))
    }

    pub(crate) fn programs(&self) -> &[PathBuf] {
        &self.programs
    }

    /// What to name to run one of them.
    pub(crate) fn name_of(&self, program: &Path) -> PathBuf {
        let mut name = self.root.components().as_path().as_os_str().to_owned();
        name.push("#");
        name.push(program.strip_prefix(&self.root).unwrap_or(program));
        name.into()
    }

    /// The file that `name` is, from the root.
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        let path = self.root.join(name);
        let is_it = |program: &&PathBuf| program.to_string_lossy() == path.to_string_lossy();
        self.programs.iter().find(is_it).cloned().unwrap_or(path)
    }

    /// Whose symbols to read: the program's, or for an only program with none, the whole folder's.
    pub(crate) fn symbols_for(&self, program: &Path) -> PathBuf {
        if self.is_built || self.programs.len() > 1 { program } else { &self.root }.into()
    }

    /// The art nearest to `program`. It has the names that an export gives it, and may be in a
    /// folder called `art`.
    pub(crate) fn art_for(&self, program: &Path) -> Vec<(Art, PathBuf)> {
        let find = |art: Art| {
            let ending = if matches!(art, Art::Tiles | Art::Sprites) { "png" } else { "txt" };
            let name = format!("{}.{ending}", art.name());
            let folders = program.ancestors().skip(1).take_while(|it| it.starts_with(&self.root));
            let mut paths = folders.flat_map(|it| [it.join("art").join(&name), it.join(&name)]);
            Some((art, paths.find(|path| self.files.is_file(path))?))
        };
        Art::ALL.into_iter().filter_map(find).collect()
    }
}
