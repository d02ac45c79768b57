//! The one place that decides whether a path may be written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::target::Target;
use crate::{AtomicFile, Cause, Error, Kind, encode_png, shown};

/// Knows a run's inputs and outputs, and refuses an output that would destroy:
///
/// 1. one of the inputs, by any name or link;
/// 2. another output; or
/// 3. any other file but an earlier output of its kind, unless the gate was made with `force`.
///
/// Clones share what they know.
#[derive(Clone, Debug, Default)]
pub struct Gate(Arc<Mutex<Ledger>>);

#[derive(Debug, Default)]
struct Ledger {
    force: bool,
    /// By where each really is.
    inputs: HashMap<PathBuf, Input>,
    outputs: HashMap<Target, Output>,
}

#[derive(Debug)]
struct Input {
    /// As the user wrote it.
    name: PathBuf,
    /// An output of this kind is a new version of it, and may replace it.
    updated_by: Option<Kind>,
}

#[derive(Debug)]
struct Output {
    kind: Kind,
    is_reserved: bool,
    size: Option<u64>,
}

impl Gate {
    /// With `force`, a file of another kind may be replaced.
    pub fn new(force: bool) -> Self {
        Self(Arc::new(Mutex::new(Ledger { force, ..Ledger::default() })))
    }

    /// Whether a file of another kind may be replaced.
    pub fn is_forced(&self) -> bool {
        self.ledger().force
    }

    /// Protects a file that the run has read.
    pub fn add_input(&self, path: &Path) {
        self.ledger().add_input(path, None);
    }

    /// Protects a file that the run has read, except from an output of the same `kind`.
    pub fn add_updatable_input(&self, path: &Path, kind: Kind) {
        self.ledger().add_input(path, Some(kind));
    }

    /// Checks that `path` may be written, and remembers that it is an output. It may be claimed
    /// again for the same `kind`, as when a state is saved twice.
    pub fn claim(&self, path: &Path, kind: Kind) -> Result<(), Error> {
        self.ledger().add_output(path, Output { kind, is_reserved: false, size: None })
    }

    /// Claims `path` and starts the file.
    pub fn create(&self, path: &Path, kind: Kind) -> Result<AtomicFile, Error> {
        self.claim(path, kind)?;
        AtomicFile::create_unnamed(path)
    }

    /// Books `path` and starts the file.
    pub fn reserve(&self, path: &Path, kind: Kind) -> Result<AtomicFile, Error> {
        self.book(path, kind)?.start()
    }

    /// Checks that `path` may be written, and keeps it for the holder of the booking alone.
    pub fn book(&self, path: &Path, kind: Kind) -> Result<Booking, Error> {
        self.ledger().add_output(path, Output { kind, is_reserved: true, size: None })?;
        Ok(Booking { path: path.into() })
    }

    /// Claims `path` and writes the whole file.
    pub fn write(&self, path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
        let size = Some(bytes.len() as u64);
        self.ledger().add_output(path, Output { kind, is_reserved: false, size })?;
        crate::write(path, bytes)
    }

    /// Claims `path` and writes rows of `width` pixels, three bytes each, as a PNG.
    pub fn write_png(
        &self,
        path: &Path,
        kind: Kind,
        width: usize,
        rgb: &[u8],
    ) -> Result<(), Error> {
        let png = encode_png(width, rgb).map_err(|error| Error::writing(path, &error))?;
        self.write(path, kind, &png)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A path that has passed the [`Gate`]. Nothing has been made there yet.
#[derive(Debug)]
pub struct Booking {
    path: PathBuf,
}

impl Booking {
    /// The path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts the file.
    pub fn start(&self) -> Result<AtomicFile, Error> {
        AtomicFile::create_unnamed(&self.path)
    }

    /// Writes the whole file.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        crate::write(&self.path, bytes)
    }
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Pipes are not compared, because opening one would wait for its writer.
    let is_plain = |path: &Path| path.is_file() || path.is_dir();
    is_plain(one) && is_plain(other) && same_file::is_same_file(one, other).unwrap_or(false)
}

impl Ledger {
    fn add_input(&mut self, path: &Path, updated_by: Option<Kind>) {
        // What does not exist cannot be destroyed.
        let Ok(place) = path.canonicalize() else { return };
        let input = self.inputs.entry(place).or_insert(Input { name: path.into(), updated_by });
        if input.updated_by != updated_by {
            input.updated_by = None;
        }
    }

    fn add_output(&mut self, path: &Path, output: Output) -> Result<(), Error> {
        let refuse = |cause: Cause| Err(Error::writing(path, cause));
        let target = Target::of(path).map_err(|error| Error::writing(path, &error))?;
        if target == Target::Stream("/dev/null".into()) {
            return Ok(());
        }
        let earlier = self.outputs.get(&target);
        if earlier.is_some_and(|it| it.is_reserved || output.is_reserved || it.kind != output.kind)
        {
            return refuse(Cause::OtherOutput);
        }
        if let Target::File(place) = &target
            && let Ok(metadata) = place.metadata()
        {
            match self.input_at(place, &metadata) {
                Some(input) if input.updated_by == Some(output.kind) => {}
                Some(input) => return refuse(Cause::Input(shown(&input.name))),
                None if self.force || earlier.is_some() => {}
                None => {
                    if let Some(other) = output.kind.describe_other(place, output.size) {
                        return refuse(Cause::OtherKind(other));
                    }
                }
            }
        }
        self.outputs.insert(target, output);
        Ok(())
    }

    fn input_at(&self, place: &Path, metadata: &std::fs::Metadata) -> Option<&Input> {
        if self.inputs.contains_key(place) || !may_have_hard_links(metadata) {
            return self.inputs.get(place);
        }
        self.inputs.iter().find_map(|(path, input)| is_same_file(path, place).then_some(input))
    }
}

#[cfg(unix)]
fn may_have_hard_links(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn may_have_hard_links(_: &std::fs::Metadata) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_input_is_protected_by_any_name_even_with_force() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("script"), "step").unwrap();
        fs::create_dir(path("sub")).unwrap();
        fs::hard_link(path("script"), path("hard")).unwrap();
        let mut names = vec!["script", "sub/../script", "hard"];
        #[cfg(unix)]
        std::os::unix::fs::symlink("script", path("soft")).unwrap();
        names.extend(cfg!(unix).then_some("soft"));

        let gate = Gate::new(true);
        gate.add_input(&path("script"));
        for name in names {
            let error = gate.write(&path(name), Kind::GhostLog, b"new").unwrap_err();
            assert!(error.to_string().contains("this command reads"), "{name}: {error}");
        }
        assert_eq!(fs::read(path("script")).unwrap(), b"step");
    }

    #[test]
    fn only_its_own_kind_updates_an_input_or_repeats_an_output() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("moves"), "60 left").unwrap();
        let gate = Gate::default();
        gate.add_updatable_input(&path("moves"), Kind::Replay);
        assert!(gate.claim(&path("moves"), Kind::State).is_err());
        assert!(gate.reserve(&path("moves"), Kind::Replay).is_ok());
        assert!(gate.claim(&path("moves"), Kind::Replay).is_err());

        assert!(gate.claim(&path("new"), Kind::State).is_ok());
        assert!(gate.claim(&path("new"), Kind::State).is_ok());
        assert!(gate.claim(&path("new"), Kind::Trace).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft has a name");
    }

    #[test]
    fn a_file_of_another_kind_needs_force() {
        let folder = tempfile::tempdir().unwrap();
        let cases: [(&str, &[u8], bool); 12] = [
            ("dump", b"PK\x03\x04", false),
            ("pacman.6e", b"plain letters", false),
            ("boot1", &[0xFF; 32], false),
            ("game.HEX", b":00000001FF", false),
            ("main.asm", b" nop", false),
            ("slot", b"pacboard state\n\0", false),
            ("old.s", b"# A pacboard replay\n", true),
            ("bot.py", b"import pacboard\n", false),
            ("sets.tsv", b"set\tfile\n", false),
            ("lookup.txt", b"$00: 0 0 0 0\n", false),
            ("moves.txt", b"60 left", false),
            ("empty.bin", b"", true),
        ];
        for (name, bytes, is_allowed) in cases {
            let path = folder.path().join(name);
            fs::write(&path, bytes).unwrap();
            assert_eq!(Gate::new(false).claim(&path, Kind::Replay).is_ok(), is_allowed, "{name}");
            assert!(Gate::new(true).claim(&path, Kind::Replay).is_ok(), "{name}");
        }
    }
}
