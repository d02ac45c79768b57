//! What is kept between runs, and the trait through which a host keeps it.

use std::any::Any;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, HostError};

/// One thing that is kept. Each `&str` is a key from a program's
/// [`Identity`](pacboard_launch::Identity).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// The user's own settings. They are only ever read.
    Settings,
    /// The settings that were changed in the menu.
    MenuChoices,
    /// A program's switches.
    Switches(&'a str),
    /// A program's breakpoints, labels and layout.
    Notebook(&'a str),
    /// A program's patches.
    Patches(&'a str),
    /// A program's high score.
    HighScore(&'a str),
    /// One of a program's state slots.
    Slot(&'a str, usize),
    /// Which program a program has copied from.
    Origin(&'a str),
    /// Which program was at a path last.
    Place(&'a str),
}

impl Item<'_> {
    /// Its name, as a relative path.
    pub fn name(self) -> String {
        match self {
            Self::Settings => "settings.toml".into(),
            Self::MenuChoices => "menu.toml".into(),
            Self::Switches(key) => format!("switches/{key}.json"),
            Self::Notebook(key) => format!("programs/{key}.json"),
            Self::Patches(key) => format!("patches/{key}.json"),
            Self::HighScore(key) => format!("scores/{key}.json"),
            Self::Slot(key, slot) => format!("states/{key}-{slot}.state"),
            Self::Origin(key) => format!("origins/{key}.json"),
            Self::Place(key) => format!("places/{key}.json"),
        }
    }

    /// The most bytes that it may have.
    pub fn size_limit(self) -> usize {
        match self {
            Self::Slot(..) => 65 << 20,
            Self::Notebook(_) | Self::Patches(_) => 8 << 20,
            _ => 64 << 10,
        }
    }
}

/// A place for what is kept: folders on a desktop, or a browser's storage.
pub trait Storage {
    /// Its bytes, or `None` if it was never written.
    fn read(&self, item: Item) -> Result<Option<Vec<u8>>, HostError>;

    /// Replaces it, wholly or not at all.
    fn write(&self, item: Item, bytes: &[u8]) -> Result<(), HostError>;

    /// Removes it, if it is there.
    fn remove(&self, item: Item) -> Result<(), HostError>;

    /// Moves a damaged item to a name that nothing has, and returns that name.
    fn set_aside(&self, item: Item) -> Result<String, HostError>;

    /// When it was last written, if that is known.
    fn changed_at(&self, _item: Item) -> Option<std::time::SystemTime> {
        None
    }

    /// Where it is, for a message.
    fn describe(&self, item: Item) -> String {
        item.name()
    }

    /// Makes other players of the same storage wait at this call, until the result is dropped.
    /// It is never called again before then.
    fn lock(&self) -> Box<dyn Any> {
        Box::new(())
    }
}

/// The version of each JSON format.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// A storage's JSON items, and what the user has yet to be told about them.
pub(crate) struct Records {
    pub(crate) storage: Rc<dyn Storage>,
    pub(crate) notes: Vec<String>,
}

impl Records {
    pub(crate) fn new(storage: Rc<dyn Storage>) -> Self {
        Self { storage, notes: Vec::new() }
    }

    /// Reads an item. One that cannot be used is set aside, so that writing never destroys it.
    pub(crate) fn read<T: DeserializeOwned>(
        &mut self,
        item: Item,
        is_usable: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, Error> {
        let Some(bytes) = self.storage.read(item)? else { return Ok(None) };
        match serde_json::from_str::<Versioned<T>>(&pacboard_files::decode_text(&bytes)) {
            Ok(Versioned { version: VERSION, content }) if is_usable(&content) => Ok(Some(content)),
            _ => self.set_aside(item).map(|()| None),
        }
    }

    pub(crate) fn write(&self, item: Item, content: &impl Serialize) -> Result<(), Error> {
        let bytes = serde_json::to_vec_pretty(&Versioned { version: VERSION, content });
        Ok(self.storage.write(item, &bytes.expect("a record has only strings and lists"))?)
    }

    pub(crate) fn has(&self, item: Item) -> Result<bool, Error> {
        Ok(self.storage.read(item)?.is_some())
    }

    /// Copies an item as it is, if there is one.
    pub(crate) fn copy(&self, from: Item, to: Item) -> Result<(), Error> {
        Ok(self.storage.read(from)?.map_or(Ok(()), |bytes| self.storage.write(to, &bytes))?)
    }

    pub(crate) fn set_aside(&mut self, item: Item) -> Result<(), Error> {
        let aside = self.storage.set_aside(item)?;
        self.notes.push(format!(
            "{} is damaged or from a newer pacboard, and was set aside as {aside}",
            self.storage.describe(item)
        ));
        Ok(())
    }
}
