//! Sorts paths into sources, and reads each into a pool.

use std::fs;
use std::path::{Path, PathBuf};

use pacboard_files::{self as files, shown};
use walkdir::WalkDir;

use crate::pool::{DUMP_LIMIT, Pool};
use crate::{Error, archive, names};

const FOLDER_ENTRY_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 16;

/// Something that may hold a set: an archive, or the loose files of a folder or a command line.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
    files: Vec<PathBuf>,
    skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Archive,
    Folder,
    Files,
}

impl Source {
    /// The sources in `paths`. Each archive is one, wherever it lies; so is the rest of each
    /// folder; and the other files that are named make one together.
    pub fn list(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Error> {
        let mut sources = Vec::new();
        let mut loose = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let metadata =
                fs::metadata(path).map_err(|error| files::Error::reading(path, &error))?;
            if metadata.is_dir() {
                Self::walk(path, &mut sources)?;
            } else if !metadata.is_file() {
                return Err(Error::Unfit {
                    path: shown(path),
                    cause: "it is a device or pipe. Name a file or folder".into(),
                });
            } else if metadata.len() == 0 && (paths.len() == 1 || names::is_archive(&shown(path))) {
                return Err(Error::Empty { path: shown(path) });
            } else if archive::is_one(path) {
                sources.push(Self::new(path, Kind::Archive));
            } else {
                loose.push(path.to_owned());
            }
        }
        if let Some(first) = loose.first() {
            let path = if loose.len() == 1 { first } else { first.parent().unwrap_or(first) };
            let source =
                Self::new(if path == Path::new("") { Path::new(".") } else { path }, Kind::Files);
            sources.push(Self { files: loose, ..source });
        }
        Ok(sources)
    }

    /// The archive, folder or file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn new(path: &Path, kind: Kind) -> Self {
        Self { path: path.into(), kind, files: Vec::new(), skipped: Vec::new() }
    }

    /// What a set would be called if it were named after this source.
    pub(crate) fn name(&self) -> String {
        let path = match self.path.file_name() {
            Some(_) => shown(&self.path),
            None => shown(&fs::canonicalize(&self.path).unwrap_or_default()),
        };
        let path = path.trim_end_matches(['/', '.']);
        if self.path.is_dir() { names::file_name(path) } else { names::stem(path) }.into()
    }

    /// Whether it is just one file that is not an archive.
    pub(crate) fn is_single_file(&self) -> bool {
        self.kind == Kind::Files && self.files.len() == 1
    }

    fn walk(root: &Path, sources: &mut Vec<Self>) -> Result<(), Error> {
        fs::read_dir(root).map_err(|error| files::Error::reading(root, &error))?;
        let mut folder = Self::new(root, Kind::Folder);
        let mut archives = Vec::new();
        let walker = WalkDir::new(root)
            .follow_links(true)
            .min_depth(1)
            .max_depth(DEPTH_LIMIT)
            .sort_by_file_name();
        let entries = walker
            .into_iter()
            .filter_entry(|entry| !names::is_hidden(&entry.file_name().to_string_lossy()));
        for (count, entry) in entries.enumerate() {
            if count == FOLDER_ENTRY_LIMIT {
                return Err(Error::TooLarge {
                    path: shown(root),
                    limit: format!("{FOLDER_ENTRY_LIMIT} files"),
                });
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() && entry.depth() == DEPTH_LIMIT => {
                    folder.skipped.push(format!(
                        "{} is over {DEPTH_LIMIT} folders deep",
                        shown(entry.path())
                    ));
                }
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if names::is_archive(&shown(entry.path())) => {
                    archives.push(Self::new(entry.path(), Kind::Archive));
                }
                Ok(entry) => folder.files.push(entry.into_path()),
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    folder.skipped.push(match error.io_error() {
                        Some(error) => files::Error::reading(path, error).to_string(),
                        None => {
                            format!("{} is a link that loops back to its own folder", shown(path))
                        }
                    });
                }
            }
        }
        let has_chips = folder.files.iter().any(|file| !names::is_document(&shown(file)));
        if has_chips || archives.is_empty() {
            sources.push(folder);
        }
        sources.append(&mut archives);
        Ok(())
    }

    pub(crate) fn read(&self) -> Result<Pool, Error> {
        let mut pool = Pool::default();
        pool.skipped.clone_from(&self.skipped);
        if self.kind == Kind::Archive {
            archive::read(&self.path, &mut pool)?;
        } else if self.is_single_file() {
            pool.add(shown(&self.path), files::read(&self.path, DUMP_LIMIT)?)?;
        } else {
            self.read_files(&mut pool)?;
        }
        let beside = match self.path.is_dir() {
            true => self.path.join("manifest.tsv"),
            false => self.path.with_file_name("manifest.tsv"),
        };
        if pool.manifests.is_empty() && beside.is_file() {
            pool.manifests.push((shown(&beside), files::read_text(&beside, DUMP_LIMIT)?));
        }
        Ok(pool)
    }

    fn read_files(&self, pool: &mut Pool) -> Result<(), Error> {
        for file in &self.files {
            let path = shown(file);
            let size = fs::metadata(file).map_or(0, |metadata| metadata.len());
            if Pool::wants(names::file_name(&path), size) {
                match files::read(file, DUMP_LIMIT) {
                    Ok(bytes) => pool.offer(path, bytes),
                    Err(error) => pool.skipped.push(error.to_string()),
                }
                pool.check_size(&self.path)?;
            }
        }
        Ok(())
    }

    /// The archive or folder called `name` that lies beside this one.
    pub(crate) fn sibling(&self, name: &str) -> Option<Self> {
        let own = fs::canonicalize(&self.path).ok()?;
        let place = if self.path.file_name().is_some() { &self.path } else { &own };
        ["zip", "7z", "ZIP", "7Z", ""].iter().find_map(|extension| {
            let path = place.with_file_name(names::file_name(name)).with_extension(extension);
            fs::canonicalize(&path)
                .ok()
                .filter(|other| *other != own && !own.starts_with(other))?;
            Self::list(&[path]).ok()?.into_iter().next()
        })
    }
}
