//! Noticing that files have been rebuilt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The files are looked at this often, and must look the same twice running.
const INTERVAL: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(Self { size: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// A file that does not exist has no entry.
type Stamps = BTreeMap<PathBuf, Stamp>;

fn stamps(paths: &[PathBuf]) -> Stamps {
    paths.iter().filter_map(|path| Some((path.clone(), Stamp::of(path)?))).collect()
}

pub(crate) struct Watch {
    loaded: Stamps,
    seen: Stamps,
    seen_at: Duration,
}

impl Watch {
    pub(crate) fn new(paths: &[PathBuf]) -> Self {
        let loaded = stamps(paths);
        Self { seen: loaded.clone(), loaded, seen_at: Duration::ZERO }
    }

    /// Whether it is time to call [`changes`](Self::changes).
    pub(crate) fn is_due(&mut self, now: Duration) -> bool {
        let is_due = now.abs_diff(self.seen_at) >= INTERVAL;
        if is_due {
            self.seen_at = now;
        }
        is_due
    }

    /// Those of `paths` that have changed, once all of them are still and nobody is writing one.
    pub(crate) fn changes(&mut self, paths: &[PathBuf]) -> BTreeSet<PathBuf> {
        let earlier = std::mem::replace(&mut self.seen, stamps(paths));
        let is_changed = |path: &&PathBuf| self.seen.get(*path) != self.loaded.get(*path);
        let changed = BTreeSet::from_iter(paths.iter().filter(is_changed).cloned());
        if self.seen != earlier || changed.is_empty() || is_being_written(&changed) {
            return BTreeSet::new();
        }
        self.loaded = earlier;
        changed
    }

    /// Takes those of `paths` that are new to it as loaded.
    pub(crate) fn follow(&mut self, paths: &[PathBuf]) {
        for (path, stamp) in stamps(paths) {
            self.loaded.entry(path).or_insert(stamp);
        }
    }
}

/// Whether some process has one of `paths` open for writing.
#[cfg(target_os = "linux")]
fn is_being_written(paths: &BTreeSet<PathBuf>) -> bool {
    use std::fs::{DirEntry, read_dir, read_link};

    let places = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
    // Each open file is a link there, whose own permissions say how it was opened.
    let writes_one = |link: DirEntry| {
        read_link(link.path()).is_ok_and(|place| places.contains(&place))
            && link.metadata().is_ok_and(|metadata| !metadata.permissions().readonly())
    };
    let processes = read_dir("/proc").into_iter().flatten().flatten();
    processes
        .flat_map(|process| read_dir(process.path().join("fd")))
        .flatten()
        .flatten()
        .any(writes_one)
}

/// Whether some process has one of `paths` open for writing.
#[cfg(windows)]
fn is_being_written(paths: &BTreeSet<PathBuf>) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ_AND_DELETE: u32 = 1 | 4;
    const SHARING_VIOLATION: i32 = 32;
    paths.iter().any(|path| {
        let opened =
            std::fs::File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
        opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
    })
}

/// Other systems do not say, so there a file only has to stay the same for a moment.
#[cfg(not(any(target_os = "linux", windows)))]
fn is_being_written(_: &BTreeSet<PathBuf>) -> bool {
    false
}
