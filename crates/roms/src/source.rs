//! Reads folders, archives and files into pools of dumps.

use std::fs;
use std::path::{Path, PathBuf};

use pacboard_files::{self as files, printable, shown};
use walkdir::WalkDir;

use crate::{Error, archive, intel_hex};

/// No chip is larger, even read many times over or written out as Intel HEX.
pub(crate) const DUMP_LIMIT: usize = 1 << 20;
pub(crate) const POOL_BYTE_LIMIT: usize = 32 << 20;
pub(crate) const POOL_FILE_LIMIT: usize = 4096;
const FOLDER_ENTRY_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 16;

/// One file that may hold chips.
#[derive(Clone)]
pub(crate) struct Dump {
    /// Printable, and with the archive's path in front if it came from one.
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) was_hex: bool,
    /// It comes from the parent set beside a split set.
    pub(crate) borrowed: bool,
}

/// Files that are looked at together.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    pub(crate) dumps: Vec<Dump>,
    /// The path and text of each `manifest.tsv`.
    pub(crate) manifests: Vec<(String, String)>,
    /// Why each file that might have mattered was left out.
    pub(crate) skipped: Vec<String>,
    bytes: usize,
}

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
            } else if metadata.len() == 0
                && (paths.len() == 1 || archive::is_named_as_one(&shown(path)))
            {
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
            .filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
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
                Ok(entry) if archive::is_named_as_one(&shown(entry.path())) => {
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
        let has_chips = folder
            .files
            .iter()
            .any(|file| !is_stray(&file.file_name().unwrap_or_default().to_string_lossy()));
        if has_chips || archives.is_empty() {
            sources.push(folder);
        }
        sources.append(&mut archives);
        Ok(())
    }

    pub(crate) fn read(&self) -> Result<Pool, Error> {
        let mut pool = Pool { skipped: self.skipped.clone(), ..Pool::default() };
        if self.kind == Kind::Archive {
            archive::read(&self.path, &mut pool)?;
        }
        for file in &self.files {
            let path = shown(file);
            if !self.is_single_file() && !Pool::wants(file_name(&path)) {
                continue;
            }
            match files::read(file, DUMP_LIMIT)
                .map_err(Error::from)
                .and_then(|bytes| pool.add(path, bytes))
            {
                Err(error) if self.is_single_file() => return Err(error),
                Err(error) => pool.skipped.push(error.to_string()),
                Ok(()) => pool.check_size(&self.path)?,
            }
        }
        let beside = self.path.join("manifest.tsv");
        let beside =
            if self.path.is_dir() { beside } else { self.path.with_file_name("manifest.tsv") };
        if pool.manifests.is_empty() && beside.is_file() {
            pool.manifests.push((shown(&beside), files::read_text(&beside, DUMP_LIMIT)?));
        }
        Ok(pool)
    }

    /// The archive or folder called `name` that lies beside this one.
    pub(crate) fn sibling(&self, name: &str) -> Option<Self> {
        let own = fs::canonicalize(&self.path).ok()?;
        let place = if self.path.file_name().is_some() { &self.path } else { &own };
        ["zip", "7z", "ZIP", "7Z", ""].iter().find_map(|extension| {
            let path = place.with_file_name(file_name(name)).with_extension(extension);
            fs::canonicalize(&path)
                .ok()
                .filter(|other| *other != own && !own.starts_with(other))?;
            Self::list(&[path]).ok()?.into_iter().next()
        })
    }
}

impl Pool {
    /// Whether a file is worth reading, going by its path within the folder or archive.
    pub(crate) fn wants(path: &str) -> bool {
        !is_stray(path) || file_name(path).eq_ignore_ascii_case("manifest.tsv")
    }

    pub(crate) fn add(&mut self, path: String, mut bytes: Vec<u8>) -> Result<(), Error> {
        self.bytes += bytes.len();
        if file_name(&path).eq_ignore_ascii_case("manifest.tsv") {
            self.manifests.push((path, files::decode_text(&bytes)));
            return Ok(());
        }
        if archive::is_named_as_one(&path) {
            return Err(Error::Unfit {
                path,
                cause: "it is an archive inside an archive. Unpack the outer one".into(),
            });
        }
        let was_hex = intel_hex::recognise(&bytes);
        if was_hex {
            bytes = erased_around(&path, &bytes)?;
            self.bytes += bytes.len();
        }
        self.dumps.push(Dump { path, bytes, was_hex, borrowed: false });
        Ok(())
    }

    pub(crate) fn check_size(&self, source: &Path) -> Result<(), Error> {
        let limit = if self.bytes > POOL_BYTE_LIMIT {
            format!("{} of data", files::size(POOL_BYTE_LIMIT))
        } else if self.dumps.len() + self.skipped.len() + self.manifests.len() > POOL_FILE_LIMIT {
            format!("{POOL_FILE_LIMIT} files")
        } else {
            return Ok(());
        };
        Err(Error::TooLarge { path: shown(source), limit })
    }
}

/// Decodes Intel HEX into whole 4 KiB pages. Programmers often leave out erased bytes.
fn erased_around(path: &str, text: &[u8]) -> Result<Vec<u8>, Error> {
    let memory = intel_hex::parse(path, text)?;
    let start = memory.keys().next().map_or(0, |&first| first as usize & !0xFFF);
    let mut bytes = Vec::new();
    for (&address, &(byte, line)) in &memory {
        let offset = address as usize - start;
        if offset >= DUMP_LIMIT {
            let cause = format!(
                "${address:X} is too far from the other records for one chip. Save each chip alone"
            );
            return Err(Error::Syntax { path: path.into(), line, cause });
        }
        bytes.resize((offset | 0xFFF) + 1, 0xFF);
        bytes[offset] = byte;
    }
    Ok(bytes)
}

pub(crate) fn file_name(path: &str) -> &str {
    // A backslash that `printable` wrote is not a separator.
    let separator =
        |&(at, c): &(usize, char)| c == '/' || c == '\\' && !path[at + 1..].starts_with(['x', 'u']);
    path.char_indices().rfind(separator).map_or(path, |(at, _)| &path[at + 1..])
}

/// The file's name without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path.trim_end_matches('/'));
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(name, |(stem, _)| stem)
}

/// An archive entry's name, fit to be shown after its archive's.
pub(crate) fn entry_path(archive: &Path, name: &str) -> String {
    format!("{}/{}", shown(archive), printable(&name.replace('\\', "/")))
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".." || name.eq_ignore_ascii_case("__MACOSX")
}

/// Whether a path is that of a note, a picture, source code or a file manager's litter.
pub(crate) fn is_stray(path: &str) -> bool {
    const ENDINGS: &str = "txt md nfo diz pdf doc docx htm html url ini db xml json tsv csv sha256 md5 sfv \
        png jpg jpeg gif wav asm s c h inc lst sym lbl map noi cdb sld rel lk sh bat py inputs";
    const NAMES: [&str; 6] = ["readme", "license", "licence", "copying", "makefile", "sha256sums"];
    let name = file_name(path).to_ascii_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    path.split(['/', '\\']).any(is_hidden)
        || ENDINGS.split(' ').any(|stray| stray == ending)
        || NAMES.contains(&stem(&name))
}
