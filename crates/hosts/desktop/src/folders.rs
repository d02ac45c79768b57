//! pacboard's files in the platform's usual folders, and screenshots in the current one.

use std::any::Any;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use etcetera::BaseStrategy;
use pacboard_files::{self as files, Gate, Kind, shown};
use pacboard_player::{HostError, Item, Preferences, Storage};

/// Storage in the user's own folders.
#[derive(Default)]
pub struct Folders {
    gate: Gate,
}

impl Folders {
    /// State slots are written through `gate`.
    pub fn new(gate: Gate) -> Self {
        Self { gate }
    }

    /// Where `item` is, or would be.
    pub fn path(&self, item: Item) -> anyhow::Result<PathBuf> {
        let base = etcetera::base_strategy::choose_native_strategy()
            .map_err(|_| anyhow!("there is no home folder. Set HOME"))?;
        // macOS's own folder for preferences is only for property lists.
        let is_data =
            matches!(item, Item::Slot(..) | Item::HighScore(_)) || cfg!(target_os = "macos");
        let folder = if is_data { base.data_dir() } else { base.config_dir() };
        Ok(folder.join("pacboard").join(PathBuf::from_iter(item.name().split('/'))))
    }

    fn take_lock(&self) -> anyhow::Result<File> {
        let path = self.path(Item::Settings)?.with_file_name(".lock");
        create_parent(&path)?;
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        file.lock()?;
        Ok(file)
    }
}

fn create_parent(path: &Path) -> Result<(), files::Error> {
    path.parent().map_or(Ok(()), files::create_folder)
}

impl Storage for Folders {
    fn read(&self, item: Item) -> Result<Option<Vec<u8>>, HostError> {
        let Some(path) = self.path(item).ok().filter(|path| path.exists()) else { return Ok(None) };
        Ok(Some(files::Files::DISK.read(&path, item.size_limit())?))
    }

    fn write(&self, item: Item, bytes: &[u8]) -> Result<(), HostError> {
        let path = self.path(item)?;
        create_parent(&path)?;
        if let Item::Slot(..) = item {
            self.gate.claim(&path, Kind::State)?;
        }
        Ok(files::write(&path, bytes)?)
    }

    fn remove(&self, item: Item) -> Result<(), HostError> {
        let path = self.path(item)?;
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(files::Error::writing(&path, &error).into())
            }
            _ => Ok(()),
        }
    }

    fn set_aside(&self, item: Item) -> Result<String, HostError> {
        let path = self.path(item)?;
        let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
        let aside = names.find(|aside| !aside.exists()).unwrap_or_default();
        fs::rename(&path, &aside).map_err(|error| files::Error::writing(&aside, &error))?;
        Ok(shown(&aside))
    }

    fn changed_at(&self, item: Item) -> Option<std::time::SystemTime> {
        self.path(item).ok()?.metadata().ok()?.modified().ok()
    }

    fn describe(&self, item: Item) -> String {
        self.path(item).map_or_else(|_| item.name(), |path| shown(&path))
    }

    fn lock(&self) -> Box<dyn Any> {
        // Where the lock cannot be had, the write that follows says why.
        Box::new(self.take_lock())
    }
}

/// The folders of the `rom-path` setting. A mistake in the file is reported when play starts.
pub fn rom_path() -> Vec<PathBuf> {
    let folders = Preferences::load(&Folders::default()).unwrap_or_default().rom_path;
    let expand = |folder: PathBuf| match (folder.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder,
    };
    folders.into_iter().map(expand).collect()
}

/// A new file such as `pacboard-0001.png`. It is made at once, so that no other window takes the
/// name, and is removed again if nothing has been written to it.
pub struct NumberedFile {
    path: PathBuf,
}

impl NumberedFile {
    /// The first in the current folder that does not exist, and is not an output that `gate` knows.
    pub fn create(gate: &Gate, extension: &str, kind: Kind) -> anyhow::Result<Self> {
        Self::create_in(Path::new(""), gate, extension, kind)
    }

    fn create_in(folder: &Path, gate: &Gate, extension: &str, kind: Kind) -> anyhow::Result<Self> {
        for number in 1..1_000_000 {
            let path = folder.join(format!("pacboard-{number:04}.{extension}"));
            let file = match File::create_new(&path) {
                Ok(_) => Self { path },
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                Err(error) => bail!(files::Error::writing(&path, &error)),
            };
            if gate.claim(&file.path, kind).is_ok() {
                return Ok(file);
            }
        }
        bail!("every name like pacboard-0001.{extension} is taken. Move those files away")
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for NumberedFile {
    fn drop(&mut self) {
        if self.path.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Writes rows of `width` pixels, three bytes each, to a new numbered PNG, and returns its path.
pub fn save_screenshot(gate: &Gate, width: usize, rgb: &[u8]) -> anyhow::Result<PathBuf> {
    let file = NumberedFile::create(gate, "png", Kind::Picture)?;
    gate.write_png(file.path(), Kind::Picture, width, rgb)?;
    Ok(file.path().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_file_takes_no_name_that_is_in_use_or_promised() {
        let folder = tempfile::tempdir().unwrap();
        let path = |number: u8| folder.path().join(format!("pacboard-000{number}.png"));
        let gate = Gate::default();
        fs::write(path(1), "mine").unwrap();
        let _promised = gate.reserve(&path(2), Kind::Picture).unwrap();
        let create =
            || NumberedFile::create_in(folder.path(), &gate, "png", Kind::Picture).unwrap();
        let [third, fourth] = [create(), create()];
        assert_eq!([third.path(), fourth.path()], [path(3), path(4)]);

        fs::write(path(3), "picture").unwrap();
        drop([third, fourth]);
        assert_eq!([1, 2, 3, 4].map(|number| path(number).exists()), [true, false, true, false]);
    }
}
