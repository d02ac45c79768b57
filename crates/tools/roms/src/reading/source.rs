//! Sorts paths into sources, and reads each into a pool.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pacboard_files::{Files, Format, Found, shown};

use crate::known::catalog::Shelf;
use crate::known::sockets;
use crate::limits::DUMP_LIMIT;
use crate::reading::archive;
use crate::reading::dump::{Dump, is_chip_size};
use crate::reading::pool::{Pool, Skipped};
use crate::{Catalog, Error, Unfit, names};

const FOLDER_ENTRY_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 16;
/// A folder with more archives than this is a collection, of which only the indexes are read.
const FEW_ARCHIVES: usize = 20;

/// Something that may hold a set: an archive, or the loose files of a folder or a command line.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) form: Form,
    pub(crate) files: Files,
    /// The files that it is made of.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) company: Company,
    skipped: Vec<Skipped>,
    manifest: Option<Arc<Manifest>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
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

/// A folder's `manifest.tsv`. The sources in that folder share it.
#[derive(Debug)]
struct Manifest {
    path: PathBuf,
    /// Its sets, once they have been read.
    sets: OnceLock<Arc<Shelf>>,
}

/// Makes sources, and looks for each folder's manifest once.
struct Lister<'a> {
    files: &'a Files,
    manifests: HashMap<PathBuf, Option<Arc<Manifest>>>,
}

impl Lister<'_> {
    fn source(&mut self, path: &Path, form: Form, inputs: Vec<PathBuf>) -> Source {
        let folder = if form == Form::Folder { path } else { parent(&inputs[0]) };
        let look = || {
            let path =
                Some(folder.join(names::MANIFEST)).filter(|path| self.files.is_file(path))?;
            Some(Arc::new(Manifest { path, sets: OnceLock::new() }))
        };
        let manifest = self.manifests.entry(folder.into()).or_insert_with(look).clone();
        let (path, files) = (path.into(), self.files.clone());
        Source { path, form, files, inputs, company: Company::None, skipped: Vec::new(), manifest }
    }

    fn archive(&mut self, path: &Path) -> Source {
        self.source(path, Form::Archive, vec![path.into()])
    }

    /// The folder's loose files, if they could matter, and then each of its archives.
    fn folder(&mut self, root: &Path) -> Result<Vec<Source>, Error> {
        let (inputs, skipped) = walk(self.files, root)?;
        let (archives, loose): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|path| names::is_archive(&shown(path)));
        let company = match archives.len() {
            0 => Company::None,
            1..=FEW_ARCHIVES => Company::Few,
            _ => Company::Many,
        };
        let mut sources = Vec::new();
        if archives.is_empty()
            || loose.iter().any(|path| !names::is_document(&shown(path)))
            || skipped.iter().any(|skipped| skipped.may_hold_chips)
        {
            sources.push(Source { skipped, company, ..self.source(root, Form::Folder, loose) });
        }
        sources.extend(archives.iter().map(|path| Source { company, ..self.archive(path) }));
        Ok(sources)
    }
}

impl Source {
    /// The sources in `paths`. Each archive is one, wherever it lies; so is the rest of each
    /// folder; and the other files that are named make one together.
    pub fn list(files: &Files, paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Error> {
        let mut lister = Lister { files, manifests: HashMap::new() };
        let mut sources = Vec::new();
        let mut loose = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            if files.is_folder(path) {
                sources.extend(lister.folder(path)?);
                continue;
            }
            let is_empty = files.size(path)? == 0;
            if !files.is_file(path) {
                return Err(Unfit::Device.at(path));
            } else if is_empty && (paths.len() == 1 || names::is_archive(&shown(path))) {
                return Err(Error::Empty { path: shown(path) });
            } else if archive::is_one(files, path) {
                sources.push(lister.archive(path));
            } else {
                loose.push(path.to_owned());
            }
        }
        if let Some(first) = loose.first().cloned() {
            let path = match parent(&first) {
                _ if loose.len() == 1 => &first,
                folder if folder.as_os_str().is_empty() => Path::new("."),
                folder => folder,
            };
            sources.push(lister.source(path, Form::Files, loose));
        }
        Ok(sources)
    }

    /// The archive, folder or file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What a set would be called if it were named after this source.
    pub(crate) fn name(&self) -> String {
        let path = match self.path.file_name() {
            None => shown(&self.files.real_path(&self.path).unwrap_or_default()),
            Some(_) => shown(&self.path),
        };
        let path = path.trim_end_matches(['/', '.']);
        let is_file = self.form == Form::Archive || self.single_file().is_some();
        if is_file { names::stem(path) } else { names::file_name(path) }.into()
    }

    /// The file, if the source is just one file that is not an archive.
    pub(crate) fn single_file(&self) -> Option<&Path> {
        match (self.form, &self.inputs[..]) {
            (Form::Files, [input]) => Some(input),
            _ => None,
        }
    }

    /// Whether the source is one file that is named for a socket, beside one that has the same
    /// name but for another socket.
    pub(crate) fn has_fellow_chips(&self) -> bool {
        let Some(path) = self.single_file() else { return false };
        let socket_of = |path: &Path| sockets::named_in(names::file_name(&shown(path)));
        let Some(own) = socket_of(path) else { return false };
        self.files.entries(parent(path)).iter().any(|other| {
            other.file_stem() == path.file_stem() && socket_of(other).is_some_and(|it| it != own)
        })
    }

    pub(crate) fn read(&self) -> Result<Pool, Error> {
        let mut pool = Pool::default();
        pool.skipped.clone_from(&self.skipped);
        if self.form == Form::Archive {
            archive::read(&self.files, &self.path, &mut pool)?;
        } else if let Some(input) = self.single_file() {
            let format = Format::of(input, &self.files.head(input)?);
            if format.is_other() {
                return Err(Unfit::Foreign(format).at(input));
            }
            pool.add(shown(input), self.files.read(input, DUMP_LIMIT)?, input)?;
            let is_chip =
                |dump: &Dump| dump.decoded.is_some() || is_chip_size(dump.bytes.len() as u64);
            if format == Format::Text && !pool.dumps.iter().any(is_chip) {
                return Err(Unfit::Foreign(format).at(input));
            }
        } else {
            for input in &self.inputs {
                pool.offer_file(&self.files, input);
                pool.check_size(&self.path)?;
            }
        }
        Ok(pool)
    }

    /// The `manifest.tsv` in the source's folder.
    pub(crate) fn manifest_beside(&self) -> Option<&Path> {
        self.manifest.as_ref().map(|manifest| &*manifest.path)
    }

    /// `catalog`, with the sets of the `manifest.tsv` in the source's folder.
    pub(crate) fn with_manifest_beside(&self, catalog: &Catalog) -> Result<Catalog, Error> {
        let mut catalog = catalog.clone();
        if let Some(Manifest { path, sets }) = self.manifest.as_deref() {
            if sets.get().is_none() {
                _ = sets.set(Shelf::parse(&shown(path), &self.files.read_text(path, DUMP_LIMIT)?)?);
            }
            sets.get().into_iter().for_each(|sets| catalog.add(sets.clone()));
        }
        Ok(catalog)
    }

    /// The archive or folder called `name` that lies beside this one.
    pub(crate) fn sibling(&self, name: &str) -> Option<Self> {
        let own = self.files.real_path(&self.path)?;
        let place = if self.path.file_name().is_some() { &self.path } else { &own };
        ["zip", "7z", "ZIP", "7Z", ""].iter().find_map(|extension| {
            let path = place.with_file_name(names::file_name(name)).with_extension(extension);
            self.files.real_path(&path).filter(|other| !own.starts_with(other))?;
            Self::list(&self.files, &[path]).ok()?.into_iter().next()
        })
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The files in a folder and below it, and what could not be looked into.
fn walk(files: &Files, root: &Path) -> Result<(Vec<PathBuf>, Vec<Skipped>), Error> {
    let mut inputs = Vec::new();
    let mut skipped = Vec::new();
    for (count, found) in files.walk(root, DEPTH_LIMIT)?.enumerate() {
        if count == FOLDER_ENTRY_LIMIT {
            let limit = format!("{FOLDER_ENTRY_LIMIT} files");
            return Err(Error::TooLarge { path: shown(root), limit });
        }
        match found {
            Found::File(path) => inputs.push(path),
            Found::Skipped { path, reason } => {
                let name = shown(&path);
                // A link that loops leads only to what is looked into anyway.
                let is_closed_folder = path.is_dir() && !path.is_symlink();
                let may_hold_chips = is_closed_folder
                    || names::is_archive(&name)
                    || sockets::named_in(names::file_name(&name)).is_some();
                skipped.push(Skipped { reason, may_hold_chips });
            }
            Found::Hidden(_) => {}
        }
    }
    Ok((inputs, skipped))
}
