//! Sorts paths, or named bytes, into sources, and reads each into a pool.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pacboard_files::{self as files, Found, shown};

use crate::catalog::Shelf;
use crate::indexes::sorted_by;
use crate::input::Input;
use crate::limits::DUMP_LIMIT;
use crate::pool::{Pool, Skipped};
use crate::{Catalog, Error, archive, names, sockets};

const FOLDER_ENTRY_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 16;
/// A folder with more archives than this is a collection, of which only the indexes are read.
const FEW_ARCHIVES: usize = 20;

/// Something that may hold a set: an archive, or the loose files of a folder or a command line.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
    pub(crate) inputs: Vec<Input>,
    pub(crate) company: Company,
    skipped: Vec<Skipped>,
    surroundings: Arc<Surroundings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Archive,
    Folder,
    Files,
}

/// How many archives there are in the folder in which a source was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Company {
    /// It was named itself, so it must be a set.
    None,
    Few,
    /// Too many to unpack them all.
    Many,
}

/// What lies around the sources of one folder. They all share it.
#[derive(Debug, Default)]
struct Surroundings {
    /// Every archive that came with the source, if it is in memory.
    in_memory: Option<Vec<Input>>,
    /// The folder's `manifest.tsv`.
    manifest: Option<Input>,
    /// That manifest's sets, once they have been read.
    sets: OnceLock<Arc<Shelf>>,
}

/// The surroundings of each folder on disk.
#[derive(Default)]
struct Disk {
    folders: HashMap<PathBuf, Arc<Surroundings>>,
}

impl Disk {
    fn surroundings(&mut self, folder: &Path) -> Arc<Surroundings> {
        let look = || {
            let manifest = Some(folder.join(names::MANIFEST)).filter(|path| path.is_file());
            Arc::new(Surroundings { manifest: manifest.map(Input::on_disk), ..Default::default() })
        };
        self.folders.entry(folder.into()).or_insert_with(look).clone()
    }
}

impl Source {
    /// The sources in `paths`. Each archive is one, wherever it lies; so is the rest of each
    /// folder; and the other files that are named make one together.
    pub fn list(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Error> {
        let mut disk = Disk::default();
        let mut sources = Vec::new();
        let mut loose = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let metadata =
                fs::metadata(path).map_err(|error| files::Error::reading(path, &error))?;
            let input = Input::on_disk(path.into());
            if metadata.is_dir() {
                let (inputs, skipped) = walk(path)?;
                let surroundings = |folder: &Path| disk.surroundings(folder);
                sources.extend(Self::of_folder(path, inputs, skipped, surroundings));
            } else if !metadata.is_file() {
                return Err(Error::Unfit {
                    path: shown(path),
                    cause: "it is a device or pipe. Name a file or folder".into(),
                });
            } else if metadata.len() == 0 && (paths.len() == 1 || names::is_archive(&shown(path))) {
                return Err(Error::Empty { path: shown(path) });
            } else if archive::is_one(&input) {
                sources.push(Self::of_file(input, Kind::Archive, disk.surroundings(parent(path))));
            } else {
                loose.push(input);
            }
        }
        if let Some(first) = loose.first() {
            let folder = parent(&first.path);
            let path = match loose.len() {
                1 => &first.path,
                _ if folder.as_os_str().is_empty() => Path::new("."),
                _ => folder,
            };
            let (path, surroundings) = (path.into(), disk.surroundings(folder));
            sources.push(Self::new(path, Kind::Files, loose, surroundings));
        }
        Ok(sources)
    }

    /// The sources in files that are already in memory, each given as its name and its contents.
    /// One file is treated as if it were named alone, and several as a folder called `folder`.
    ///
    /// Nothing that is done with these sources uses the file system.
    pub fn from_bytes(
        folder: &Path,
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<Vec<Self>, Error> {
        let files = files.into_iter().map(|(name, bytes)| Input::in_memory(name.into(), bytes));
        let mut inputs = Vec::from_iter(files);
        if let [input] = &inputs[..] {
            if input.size() == 0 {
                return Err(Error::Empty { path: input.shown() });
            }
            let kind = if archive::is_one(input) { Kind::Archive } else { Kind::Files };
            let alone = Surroundings { in_memory: Some(Vec::new()), ..Default::default() };
            return Ok(vec![Self::of_file(inputs.remove(0), kind, Arc::new(alone))]);
        }

        inputs.retain(|input| !names::is_hidden(&input.shown()));
        for input in &mut inputs {
            input.path = folder.join(&input.path);
        }
        let inputs = sorted_by(inputs, Input::shown);
        let archives = inputs.iter().filter(|input| names::is_archive(&input.shown()));
        let surroundings = Arc::new(Surroundings {
            in_memory: Some(archives.cloned().collect()),
            manifest: inputs.iter().find(|input| names::is_manifest(&input.shown())).cloned(),
            sets: OnceLock::new(),
        });
        Ok(Self::of_folder(folder, inputs, Vec::new(), |_| surroundings.clone()))
    }

    /// The archive, folder or file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files on disk that it is made of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(Input::disk_path)
    }

    fn new(path: PathBuf, kind: Kind, inputs: Vec<Input>, surroundings: Arc<Surroundings>) -> Self {
        Self { path, kind, inputs, company: Company::None, skipped: Vec::new(), surroundings }
    }

    fn of_file(input: Input, kind: Kind, surroundings: Arc<Surroundings>) -> Self {
        Self::new(input.path.clone(), kind, vec![input], surroundings)
    }

    /// The folder's loose files, if they could matter, and then each of its archives.
    fn of_folder(
        root: &Path,
        inputs: Vec<Input>,
        skipped: Vec<Skipped>,
        mut surroundings: impl FnMut(&Path) -> Arc<Surroundings>,
    ) -> Vec<Self> {
        let (archives, loose): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| names::is_archive(&input.shown()));
        let company = match archives.len() {
            0 => Company::None,
            1..=FEW_ARCHIVES => Company::Few,
            _ => Company::Many,
        };
        let mut sources = Vec::with_capacity(archives.len() + 1);
        if archives.is_empty()
            || loose.iter().any(|input| !names::is_document(&input.shown()))
            || skipped.iter().any(|skipped| skipped.may_hold_chips)
        {
            let folder = Self::new(root.into(), Kind::Folder, loose, surroundings(root));
            sources.push(Self { skipped, company, ..folder });
        }
        for input in archives {
            let surroundings = surroundings(parent(&input.path));
            let archive = Self::of_file(input, Kind::Archive, surroundings);
            sources.push(Self { company, ..archive });
        }
        sources
    }

    fn is_on_disk(&self) -> bool {
        self.surroundings.in_memory.is_none()
    }

    /// What a set would be called if it were named after this source.
    pub(crate) fn name(&self) -> String {
        let path = match self.path.file_name() {
            None if self.is_on_disk() => shown(&fs::canonicalize(&self.path).unwrap_or_default()),
            _ => shown(&self.path),
        };
        let path = path.trim_end_matches(['/', '.']);
        let is_file = self.kind == Kind::Archive || self.single_file().is_some();
        if is_file { names::stem(path) } else { names::file_name(path) }.into()
    }

    /// The file, if the source is just one file that is not an archive.
    pub(crate) fn single_file(&self) -> Option<&Input> {
        match (self.kind, &self.inputs[..]) {
            (Kind::Files, [input]) => Some(input),
            _ => None,
        }
    }

    /// Whether the source is one file that is named for a socket, beside one that has the same
    /// name but for another socket.
    pub(crate) fn has_fellow_chips(&self) -> bool {
        let Some(path) = self.single_file().and_then(Input::disk_path) else { return false };
        let socket_of = |path: &Path| sockets::named_in(names::file_name(&shown(path)));
        let Some(own) = socket_of(path) else { return false };
        let is_fellow = |found| match found {
            Found::File(other) => {
                other.file_stem() == path.file_stem()
                    && socket_of(&other).is_some_and(|it| it != own)
            }
            _ => false,
        };
        let folder = Path::new(".").join(parent(path));
        files::walk(&folder, 1).is_ok_and(|mut found| found.any(is_fellow))
    }

    pub(crate) fn read(&self) -> Result<Pool, Error> {
        let mut pool = Pool::default();
        pool.skipped.clone_from(&self.skipped);
        if self.kind == Kind::Archive {
            archive::read(&self.inputs[0], &mut pool)?;
        } else if let Some(input) = self.single_file() {
            pool.add(input.shown(), input.read(DUMP_LIMIT)?, input)?;
        } else {
            for input in &self.inputs {
                pool.offer_file(input);
                pool.check_size(&self.path)?;
            }
        }
        Ok(pool)
    }

    /// The `manifest.tsv` in the source's folder.
    pub(crate) fn manifest_beside(&self) -> Option<&Input> {
        self.surroundings.manifest.as_ref()
    }

    /// `catalog`, with the sets of the `manifest.tsv` in the source's folder.
    pub(crate) fn with_manifest_beside(&self, catalog: &Catalog) -> Result<Catalog, Error> {
        let Some(manifest) = self.manifest_beside() else { return Ok(catalog.clone()) };
        let sets = match self.surroundings.sets.get() {
            Some(sets) => sets,
            None => {
                let text = files::decode_text(&manifest.read(DUMP_LIMIT)?);
                let sets = Shelf::parse(&manifest.shown(), &text)?;
                self.surroundings.sets.get_or_init(|| sets)
            }
        };
        Ok(catalog.with(sets.clone()))
    }

    /// The archive or folder called `name` that lies beside this one.
    pub(crate) fn sibling(&self, name: &str) -> Option<Self> {
        if let Some(archives) = &self.surroundings.in_memory {
            let is_it = |input: &&Input| {
                input.path != self.path && names::stem(&input.shown()).eq_ignore_ascii_case(name)
            };
            let input = archives.iter().find(is_it)?.clone();
            return Some(Self::of_file(input, Kind::Archive, self.surroundings.clone()));
        }
        let own = fs::canonicalize(&self.path).ok()?;
        let place = if self.path.file_name().is_some() { &self.path } else { &own };
        ["zip", "7z", "ZIP", "7Z", ""].iter().find_map(|extension| {
            let path = place.with_file_name(names::file_name(name)).with_extension(extension);
            fs::canonicalize(&path).ok().filter(|other| !own.starts_with(other))?;
            Self::list(&[path]).ok()?.into_iter().next()
        })
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The files in a folder and below it, and what could not be looked into.
fn walk(root: &Path) -> Result<(Vec<Input>, Vec<Skipped>), Error> {
    let mut inputs = Vec::new();
    let mut skipped = Vec::new();
    for (count, found) in files::walk(root, DEPTH_LIMIT)?.enumerate() {
        if count == FOLDER_ENTRY_LIMIT {
            let limit = format!("{FOLDER_ENTRY_LIMIT} files");
            return Err(Error::TooLarge { path: shown(root), limit });
        }
        match found {
            Found::File(path) => inputs.push(Input::on_disk(path)),
            Found::Skipped { path, reason } => {
                let name = shown(&path);
                // A link that loops leads only to what is looked into anyway.
                let is_closed_folder = path.is_dir() && !path.is_symlink();
                let may_hold_chips = is_closed_folder
                    || names::is_archive(&name)
                    || sockets::named_in(names::file_name(&name)).is_some();
                skipped.push(Skipped { reason, may_hold_chips });
            }
            Found::Folder(_) | Found::Hidden(_) => {}
        }
    }
    Ok((inputs, skipped))
}
