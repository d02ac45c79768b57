//! The files of one source, in memory and within limits.

use std::path::{Path, PathBuf};

use pacboard_files::{self as files, Files, Format, shown};

use crate::limits::{DUMP_LIMIT, POOL_BYTE_LIMIT, POOL_FILE_LIMIT};
use crate::reading::dump::{self, Dump};
use crate::{Error, names};

/// A larger file that is named like a document is taken for one without being read.
const DOCUMENT_LIMIT: u64 = 64 << 10;

/// Files that are looked at together.
#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) dumps: Vec<Dump>,
    pub(crate) manifests: Vec<Manifest>,
    pub(crate) skipped: Vec<Skipped>,
    /// What was recognised as something else, as in "a.png is a picture".
    pub(crate) strays: Vec<String>,
    bytes: usize,
}

/// A `manifest.tsv` among the chips.
pub(crate) struct Manifest {
    pub(crate) path: String,
    pub(crate) text: String,
    /// The file or archive that it came from.
    pub(crate) file: PathBuf,
}

/// Something that was left out.
#[derive(Clone, Debug)]
pub(crate) struct Skipped {
    /// A sentence that names it and gives the cause.
    pub(crate) reason: String,
    /// A check that leaves it out is not a whole check.
    pub(crate) may_hold_chips: bool,
}

impl Skipped {
    pub(crate) fn too_large(path: &str) -> Self {
        if names::is_archive(path) {
            return Self::inner_archive(path);
        }
        let limit = files::size(DUMP_LIMIT);
        let reason = format!("{path} is over the limit of {limit}, and too large for a chip");
        Self { reason, may_hold_chips: false }
    }

    fn inner_archive(path: &str) -> Self {
        let reason = format!("{path} is an archive inside an archive. Unpack the outer one");
        Self { reason, may_hold_chips: true }
    }
}

impl Pool {
    /// Whether a file is worth reading, going by its size and its path within the source.
    pub(crate) fn wants(path: &str, size: u64) -> bool {
        !names::is_hidden(path)
            && (size <= DOCUMENT_LIMIT || !names::is_document(path) || names::is_manifest(path))
    }

    /// Reads and offers a loose file that came with others.
    pub(crate) fn offer_file(&mut self, files: &Files, file: &Path) {
        let (path, size) = (shown(file), files.size(file).unwrap_or(0));
        if !Self::wants(names::file_name(&path), size) {
            return;
        }
        if size > DUMP_LIMIT as u64 {
            self.skipped.push(Skipped::too_large(&path));
            return;
        }
        match files.read(file, DUMP_LIMIT) {
            Ok(bytes) => self.offer(path, bytes, file),
            Err(error) => {
                let may_hold_chips = names::is_manifest(&path) || !names::is_document(&path);
                self.skipped.push(Skipped { reason: error.to_string(), may_hold_chips });
            }
        }
    }

    /// Adds a file that came with others, unless it is a stray. `file` may be its archive.
    pub(crate) fn offer(&mut self, path: String, bytes: Vec<u8>, file: &Path) {
        let format = Format::of(&path, &bytes);
        if names::is_manifest(&path) {
            self.bytes += bytes.len();
            self.manifests.push(Manifest {
                path,
                text: files::decode_text(&bytes),
                file: file.into(),
            });
        } else if names::is_archive(&path) {
            self.skipped.push(Skipped::inner_archive(&path));
        } else if let Format::Archive(_) = format {
            let reason = format!("{path} is {format}. Unpack it first");
            self.skipped.push(Skipped { reason, may_hold_chips: false });
        } else if format.is_other() {
            self.strays.push(format!("{} is {format}", names::file_name(&path)));
        } else if !dump::is_stray(&path, &bytes)
            && let Err(error) = self.add(path, bytes, file)
        {
            self.skipped.push(Skipped { reason: error.to_string(), may_hold_chips: true });
        }
    }

    pub(crate) fn add(&mut self, path: String, bytes: Vec<u8>, file: &Path) -> Result<(), Error> {
        self.bytes += bytes.len();
        let dump = Dump::new(path, bytes, file)?;
        if dump.decoded.is_some() {
            self.bytes += dump.bytes.len();
        }
        self.dumps.push(dump);
        Ok(())
    }

    pub(crate) fn check_size(&self, source: &Path) -> Result<(), Error> {
        let manifest_bytes: usize = self.manifests.iter().map(|manifest| manifest.text.len()).sum();
        let limit = if self.bytes > POOL_BYTE_LIMIT {
            format!("{} of data", files::size(POOL_BYTE_LIMIT))
        } else if self.dumps.len() + self.skipped.len() + self.manifests.len() > POOL_FILE_LIMIT {
            format!("{POOL_FILE_LIMIT} files")
        } else if manifest_bytes > DUMP_LIMIT {
            format!("{} of manifests", files::size(DUMP_LIMIT))
        } else {
            return Ok(());
        };
        Err(Error::TooLarge { path: shown(source), limit })
    }
}
