//! The settings that were chosen in the menu, and which of the two files wins.
//!
//! The user's own file is never written, so the menu has a second of the same format. Its last line
//! records what the first said at the time. Whatever the first says differently now is later.

use std::collections::BTreeMap;
use std::time::Duration;

use toml::{Table, Value};

use super::Preferences;
use super::settings_file::{VERSION, flatten, names_in};
use crate::error::Error;
use crate::storage::{Item, Records, Storage};

const HEADING: &str = "# pacboard's menu writes this file. A later change to settings.toml wins.";
const RECORD: &str = "#! settings.toml had ";
/// Copying a folder can make one of its files seem this much newer than another.
const COPYING_TIME: Duration = Duration::from_secs(2);

/// Values by their whole names, such as `keys.up`.
type Entries = BTreeMap<String, Value>;

/// The user's own file.
#[derive(Default)]
struct OwnFile {
    preferences: Preferences,
    /// Only those that it names.
    entries: Entries,
}

impl OwnFile {
    fn read(storage: &dyn Storage) -> Result<Self, Error> {
        let text = text_of(storage, Item::Settings)?;
        let mut preferences = Preferences::default();
        preferences.apply(&storage.describe(Item::Settings), &text)?;
        let (mut entries, names) = (entries_of(&preferences), names_in(&text));
        entries.retain(|name, _| names.contains(name));
        Ok(Self { preferences, entries })
    }

    /// The preferences with the menu's choices, and whether this file has outdated any of those.
    fn with_choices(&self, storage: &dyn Storage) -> Result<(Preferences, bool), Error> {
        let text = text_of(storage, Item::MenuChoices)?;
        let mut preferences = self.preferences.clone();
        preferences.apply(&storage.describe(Item::MenuChoices), &text)?;
        let chosen = entries_of(&preferences);

        let before = match record_in(&text) {
            Some(before) => before,
            None if is_own_file_newer(storage) => Entries::new(),
            None => self.entries.clone(),
        };
        let later = self.entries.iter().filter(|(name, value)| before.get(*name) != Some(value));
        preferences.apply(&storage.describe(Item::Settings), &lines(later))?;
        let has_outdated = entries_of(&preferences) != chosen;
        Ok((preferences, has_outdated))
    }

    fn write_choices(&self, storage: &dyn Storage, chosen: &Preferences) -> Result<(), Error> {
        let (own, chosen) = (entries_of(&self.preferences), entries_of(chosen));
        let changes = lines(chosen.iter().filter(|(name, value)| own.get(*name) != Some(value)));
        let record = Value::Table(Table::from_iter(self.entries.clone()));
        let text = format!("{HEADING}\nversion = {VERSION}\n{changes}{RECORD}{record}\n");
        Ok(storage.write(Item::MenuChoices, text.as_bytes())?)
    }
}

impl Preferences {
    /// The user's settings and the choices made in the menu. Of two, the later one wins.
    pub fn load(storage: &dyn Storage) -> Result<Self, Error> {
        let own = OwnFile::read(storage)?;
        let (preferences, has_outdated) = own.with_choices(storage)?;
        if has_outdated {
            // Otherwise undoing the edit would bring the old choice back. If the folder cannot be
            // written, the result is still right.
            let _lock = storage.lock();
            _ = own.write_choices(storage, &own.with_choices(storage)?.0);
        }
        Ok(preferences)
    }

    /// What [`load`](Self::load) gives, as the text of a file. A comment names the file that each
    /// setting comes from, unless it is the usual one.
    pub fn describe_sources(storage: &dyn Storage) -> Result<String, Error> {
        let (own, preferences) = (OwnFile::read(storage)?, Self::load(storage)?);
        let [usual, of_file, in_force] =
            [&Self::default(), &own.preferences, &preferences].map(entries_of);
        let (mut text, mut table) = (String::new(), String::new());
        for line in preferences.to_toml().lines() {
            if line.starts_with('[') {
                table = format!("{}.", line.trim_matches(['[', ']']));
            }
            let name = format!("{table}{}", line.split(' ').next().unwrap_or_default());
            let source = if in_force.get(&name) != of_file.get(&name) {
                Item::MenuChoices
            } else if own.entries.contains_key(&name) || of_file.get(&name) != usual.get(&name) {
                Item::Settings
            } else {
                text += &format!("{line}\n");
                continue;
            };
            text += &format!("{line} # from {}\n", source.name());
        }
        Ok(text)
    }

    /// What the user's own file says. A mistake in it was reported when it was loaded.
    pub fn without_menu_choices(storage: &dyn Storage) -> Self {
        OwnFile::read(storage).unwrap_or_default().preferences
    }

    /// Keeps a change that was made in the menu. The command line's options are not kept with it.
    pub(super) fn keep(records: &mut Records, change: impl Fn(&mut Self)) -> Result<(), Error> {
        let _lock = records.storage.lock();
        let own = OwnFile::read(&*records.storage).unwrap_or_default();
        let mut chosen = match own.with_choices(&*records.storage) {
            Ok((chosen, _)) => chosen,
            Err(_) => records.set_aside(Item::MenuChoices).map(|()| own.preferences.clone())?,
        };
        change(&mut chosen);
        own.write_choices(&*records.storage, &chosen)
    }
}

fn text_of(storage: &dyn Storage, item: Item) -> Result<String, Error> {
    Ok(pacboard_files::decode_text(&storage.read(item)?.unwrap_or_default()).to_string())
}

fn record_in(text: &str) -> Option<Entries> {
    let record = text.lines().find_map(|line| line.strip_prefix(RECORD))?;
    record.trim().parse::<Value>().ok()?.try_into().ok()
}

/// The menu of 0.2.0 kept no record, so there only the files' times can tell.
fn is_own_file_newer(storage: &dyn Storage) -> bool {
    let times = storage.changed_at(Item::Settings).zip(storage.changed_at(Item::MenuChoices));
    times.is_some_and(|(own, menu)| own > menu + COPYING_TIME)
}

fn entries_of(preferences: &Preferences) -> Entries {
    let mut entries = flatten(preferences.to_toml().parse().expect("we print TOML"));
    entries.remove("version");
    entries
}

fn lines<'a>(entries: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    entries.map(|(name, value)| format!("{name} = {value}\n")).collect()
}
