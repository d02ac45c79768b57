//! A new program's parent, from which it copies notes, points and switches.
//!
//! All of this is done under the storage's lock.

use std::collections::HashSet;

use pacboard_launch::Identity;
use pacboard_session::Session;
use serde::{Deserialize, Serialize};

use super::{SLOTS, high_score, notebook, patches};
use crate::error::Error;
use crate::storage::{Item, Records};

/// Where a program's things came from.
#[derive(Default, Serialize, Deserialize)]
struct Origin {
    parent: Option<String>,
    /// It has nothing but what it copied.
    is_copy: bool,
    /// The only place where it has been seen. `None` if there are several, or none.
    place: Option<String>,
}

/// The build that was at a path last, or the last of some sources whose code was patched.
#[derive(Serialize, Deserialize)]
struct Place {
    program: String,
}

fn read_origin(key: &str, records: &mut Records) -> Result<Option<Origin>, Error> {
    records.read(Item::Origin(key), |origin: &Origin| origin.parent.as_deref().is_none_or(is_key))
}

fn read_place(place: &str, records: &mut Records) -> Result<Option<String>, Error> {
    let place = records.read(Item::Place(place), |place: &Place| is_key(&place.program))?;
    Ok(place.map(|place| place.program))
}

/// Of the builds from these `sources`, the one with this `key` has the latest patches to the code.
pub(super) fn mark_last_patched(key: &str, sources: &str, records: &Records) -> Result<(), Error> {
    records.write(Item::Place(sources), &Place { program: key.into() })
}

/// A key becomes a file's name.
fn is_key(text: &str) -> bool {
    text.chars().all(|character| character.is_ascii_alphanumeric())
}

pub(super) fn parent(key: &str, records: &mut Records) -> Result<Option<String>, Error> {
    Ok(read_origin(key, records)?.and_then(|origin| origin.parent))
}

fn descends(key: &str, ancestor: &str, records: &mut Records) -> Result<bool, Error> {
    /// Damaged records could form a circle.
    const GENERATIONS: usize = 100;
    let mut key = key.to_owned();
    for _ in 0..GENERATIONS {
        match parent(&key, records)? {
            Some(parent) if parent == ancestor => return Ok(true),
            Some(parent) => key = parent,
            None => break,
        }
    }
    Ok(false)
}

/// The user has kept something for this program, so it is no longer a copy that can be dropped.
pub(super) fn mark_changed(key: &str, records: &mut Records) -> Result<(), Error> {
    match read_origin(key, records)? {
        Some(origin) if origin.is_copy => {
            records.write(Item::Origin(key), &Origin { is_copy: false, ..origin })
        }
        _ => Ok(()),
    }
}

/// What a program may have from its parent.
fn copied_items(key: &str) -> [Item<'_>; 3] {
    [Item::Notebook(key), Item::Switches(key), Item::Patches(key)]
}

fn has_anything(key: &str, records: &Records) -> Result<bool, Error> {
    let slots = (1..=SLOTS).map(|slot| Item::Slot(key, slot));
    for item in copied_items(key).into_iter().chain([Item::HighScore(key)]).chain(slots) {
        if records.has(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Gives `child`, which is `parent` with its patches, a copy of the notes, points and switches.
pub(super) fn bequeath(parent: &str, child: &str, records: &mut Records) -> Result<(), Error> {
    let _lock = records.storage.lock();
    let has_own = match read_origin(child, records)? {
        Some(origin) => !origin.is_copy,
        None => has_anything(child, records)?,
    };
    if has_own || child == parent {
        return Ok(());
    }
    // No code has moved, so even a note on a patched byte is in its place.
    records.copy(Item::Notebook(parent), Item::Notebook(child))?;
    records.copy(Item::Switches(parent), Item::Switches(child))?;
    let origin = Origin { parent: Some(parent.into()), is_copy: true, place: None };
    records.write(Item::Origin(child), &origin)
}

/// A program that has just been loaded.
pub(super) struct Arrival {
    pub(super) identity: Identity,
    /// A path on a disk means the same tomorrow. The name of a dropped file does not.
    pub(super) is_on_disk: bool,
    /// The key of the build whose place it takes, if that was running.
    pub(super) running: Option<String>,
}

impl Arrival {
    /// If it is new, it copies its parent's things. Then it is the last build at its place.
    pub(super) fn welcome(self, session: &Session, records: &mut Records) -> Result<(), Error> {
        let Identity { key, place, shared_key, .. } = &self.identity;
        if place.is_none() && key == shared_key {
            return Ok(());
        }
        let _lock = records.storage.lock();
        let place = place.as_deref().filter(|_| self.is_on_disk);
        let last = place.map(|place| read_place(place, records)).transpose()?.flatten();
        let previous = self.running.as_deref().or(last.as_deref());

        let origin = read_origin(key, records)?;
        let was_known = origin.is_some() || self.identity.is_built_in();
        match origin {
            // A built-in program is nobody's child, wherever its chips have been put.
            None if self.identity.is_built_in() => {}
            None => self.begin(previous, session, records)?,
            Some(origin) if origin.place.is_some() && origin.place != self.identity.place => {
                records.write(Item::Origin(key), &Origin { place: None, ..origin })?;
            }
            Some(_) => {}
        }
        // An edit has been undone, or done again, and the work on the other build is still wanted.
        if let Some(other) = previous.filter(|&other| other != key && was_known)
            && (descends(other, key, records)? || descends(key, other, records)?)
        {
            notebook::carry(other, key, session, records)?;
        }
        // The art has been edited, perhaps back to what it was, and the code's patches go with it.
        if let Some(sources) = &self.identity.sources
            && let Some(patched) = read_place(sources, records)?.filter(|it| it != key)
            && patches::carry(&patched, &self.identity, session, records)?
            && previous != Some(key)
        {
            self.tell_of_patches_left(records);
        }
        match place {
            Some(place) if last.as_ref() != Some(key) => {
                records.write(Item::Place(place), &Place { program: key.clone() })
            }
            _ => Ok(()),
        }
    }

    fn tell_of_patches_left(&self, records: &mut Records) {
        let note = "some patches were for an earlier build, and stay with that one".into();
        // A build that takes a running one's place is told so by the debugger.
        if self.running.is_none() && !records.notes.contains(&note) {
            records.notes.push(note);
        }
    }

    /// It has not been seen before, unless by 0.2.0. `last` is the build whose place it takes.
    fn begin(
        &self,
        last: Option<&str>,
        session: &Session,
        records: &mut Records,
    ) -> Result<(), Error> {
        let Identity { key, place, shared_key, .. } = &self.identity;
        if has_anything(key, records)? {
            return records.write(Item::Origin(key), &Origin::default());
        }
        let parent = last.unwrap_or(shared_key);
        notebook::carry(parent, key, session, records)?;
        records.copy(Item::Switches(parent), Item::Switches(key))?;
        if patches::carry(parent, &self.identity, session, records)? {
            self.tell_of_patches_left(records);
        }
        let has_score = high_score::copy_shared(shared_key, key, records)?;

        let stale = read_origin(parent, records)?
            .filter(|it| parent != key && it.is_copy && place.is_some() && it.place == *place);
        let ancestor = stale.as_ref().map_or(Some(parent.into()), |it| it.parent.clone());
        let origin = Origin { parent: ancestor, is_copy: !has_score, place: place.clone() };
        records.write(Item::Origin(key), &origin)?;
        if stale.is_some() {
            for item in [Item::Origin(parent)].into_iter().chain(copied_items(parent)) {
                records.storage.remove(item)?;
            }
        }
        Ok(())
    }
}

/// Whether the program of `new` may be a later build of that of `old`, and not a namesake: many
/// programs are called `main.bin`. It is if they share a third of their runs of three bytes.
pub(crate) fn is_rebuild(old: &Session, new: &Session) -> bool {
    /// Fewer runs than this prove nothing.
    const FEWEST: usize = 64;
    let [old, new] =
        [old, new].map(|it| HashSet::<&[u8]>::from_iter(it.setup().program.code().0.windows(3)));
    let fewer = old.len().min(new.len());
    fewer < FEWEST || 3 * old.intersection(&new).count() >= fewer
}
