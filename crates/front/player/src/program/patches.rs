//! A program's patches, from one run to the next. They come back switched off, so that nobody plays
//! a changed game unawares.

use std::collections::BTreeMap;

use pacboard_debugger::{Debugger, Placed};
use pacboard_files::parse_hex;
use pacboard_machine::{RomByte, RomSpace};
use pacboard_session::Session;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};

/// What comes before an address in each space.
const PREFIXES: [(&str, RomSpace); 4] = [
    ("", RomSpace::Program),
    ("auxiliary ", RomSpace::Auxiliary),
    ("tiles ", RomSpace::Tiles),
    ("sprites ", RomSpace::Sprites),
];

/// Bytes by their places, both in hex.
type Bytes = BTreeMap<String, String>;
/// By their addresses, in hex.
type Routines = BTreeMap<String, Routine>;

/// Each map goes by the SHA-256 of the chips, as the editions of a built-in program have one key.
#[derive(Default, Serialize, Deserialize)]
struct Stored {
    patches: BTreeMap<String, Bytes>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    routines: BTreeMap<String, Routines>,
    /// The hash of the code alone, if that is patched.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    code: BTreeMap<String, String>,
}

/// A [`Placed`], with its filler in hex.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Routine {
    size: usize,
    filler: String,
    text: String,
}

/// What has been written into one program.
#[derive(Clone, Default, PartialEq)]
struct Work {
    bytes: Bytes,
    routines: Routines,
}

impl Work {
    fn of(debugger: &Debugger) -> Self {
        let session = debugger.session();
        let changed = session.own_patches().into_iter().map(|patch| (patch.place, patch.data));
        let bytes = changed.chain(session.unchanged_in_patches()).map(|(place, data)| {
            let (chip, _) = PREFIXES[place.space as usize];
            (format!("{chip}{:04X}", place.address), format!("{data:02X}"))
        });
        let routines = debugger.placed_routines().into_iter().map(|(address, routine)| {
            let Placed { size, filler, text } = routine;
            (format!("{address:04X}"), Routine { size, filler: format!("{filler:02X}"), text })
        });
        Self { bytes: bytes.collect(), routines: routines.collect() }
    }
}

impl Stored {
    fn read(key: &str, records: &mut Records) -> Result<Self, Error> {
        let is_usable = |it: &Self| it.patches.values().flatten().all(|byte| parse(byte).is_some());
        Ok(records.read(Item::Patches(key), is_usable)?.unwrap_or_default())
    }

    fn write(&self, key: &str, records: &Records) -> Result<(), Error> {
        match self.patches.is_empty() {
            true => Ok(records.storage.remove(Item::Patches(key))?),
            false => records.write(Item::Patches(key), self),
        }
    }

    /// Removes what it has for the chips whose hash is `program`.
    fn take(&mut self, program: &str) -> Work {
        self.code.remove(program);
        let bytes = self.patches.remove(program).unwrap_or_default();
        Work { bytes, routines: self.routines.remove(program).unwrap_or_default() }
    }

    fn put(&mut self, session: &Session, Work { bytes, routines }: Work) {
        if bytes.iter().any(is_code) {
            self.code.insert(hash_of(session), code_hash_of(session));
            if !routines.is_empty() {
                self.routines.insert(hash_of(session), routines);
            }
        }
        if !bytes.is_empty() {
            self.patches.insert(hash_of(session), bytes);
        }
    }
}

fn hash_of(session: &Session) -> String {
    hex::encode(session.setup().program.sha256())
}

fn code_hash_of(session: &Session) -> String {
    hex::encode(session.setup().program.code_sha256())
}

fn parse((place, data): (&String, &String)) -> Option<(RomByte, u8)> {
    let (prefix, space) = PREFIXES.into_iter().rfind(|(prefix, _)| place.starts_with(prefix))?;
    Some((RomByte { space, address: parse_hex(&place[prefix.len()..])? }, parse_hex(data)?))
}

fn is_code(byte: (&String, &String)) -> bool {
    parse(byte).is_some_and(|(place, _)| place.space.shape_size().is_none())
}

fn parse_routine((address, routine): (String, Routine)) -> Option<(u16, Placed)> {
    let Routine { size, filler, text } = routine;
    Some((parse_hex(&address)?, Placed { size, filler: parse_hex(&filler)?, text }))
}

/// Makes the changes from `before` to `ours` in `stored`, which another window may have changed too.
fn merge<T: Clone + PartialEq>(
    stored: &mut BTreeMap<String, T>,
    before: &BTreeMap<String, T>,
    ours: &BTreeMap<String, T>,
) {
    stored.retain(|place, it| ours.contains_key(place) || before.get(place) != Some(it));
    stored.extend(ours.clone().into_iter().filter(|(place, it)| before.get(place) != Some(it)));
}

/// Gives `child`, which `session` runs, the patches to the code of `parent`, if that is its own
/// code too. Returns whether any of the parent's patches stay behind.
pub(super) fn carry(
    parent: &str,
    child: &str,
    session: &Session,
    records: &mut Records,
) -> Result<bool, Error> {
    let mut parents = Stored::read(parent, records)?;
    let code = code_hash_of(session);
    let Some((program, _)) = parents.code.clone().into_iter().find(|(_, it)| *it == code) else {
        return Ok(!parents.patches.is_empty());
    };
    let mut work = parents.take(&program);
    let has_paint = !work.bytes.iter().all(is_code);
    work.bytes.retain(|place, data| is_code((place, data)));
    let mut stored = Stored::default();
    stored.put(session, work);
    stored.write(child, records)?;
    Ok(has_paint)
}

/// What the debugger had when the storage was last read or written, by the hash of the chips.
#[derive(Default)]
pub(super) struct Patches {
    saved: BTreeMap<String, Work>,
}

impl Patches {
    /// Gives `debugger`, whose own have been saved, those that it lacks. Returns whether there were any.
    pub(super) fn offer(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &mut Debugger,
    ) -> Result<bool, Error> {
        let program = hash_of(debugger.session());
        let Work { bytes, routines } = Stored::read(key, records)?.take(&program);
        for (address, routine) in routines.into_iter().filter_map(parse_routine) {
            debugger.recall_routine(address, routine);
        }
        let session = debugger.session_mut();
        let count = session.own_patches().len();
        for (place, data) in bytes.iter().filter_map(parse) {
            session.recall_patch(place, data, false);
        }
        let has_any = session.own_patches().len() > count;
        self.saved.insert(program, Work::of(debugger));
        Ok(has_any)
    }

    pub(super) fn have_changed(&self, debugger: &Debugger) -> bool {
        let before = self.saved.get(&hash_of(debugger.session()));
        Work::of(debugger) != before.cloned().unwrap_or_default()
    }

    /// Writes this window's changes into what is stored by now.
    pub(super) fn save(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &Debugger,
    ) -> Result<(), Error> {
        let (program, ours) = (hash_of(debugger.session()), Work::of(debugger));
        let mut stored = Stored::read(key, records)?;
        let mut work = stored.take(&program);
        let before = self.saved.entry(program).or_default();
        merge(&mut work.bytes, &before.bytes, &ours.bytes);
        merge(&mut work.routines, &before.routines, &ours.routines);
        stored.put(debugger.session(), work);
        stored.write(key, records)?;
        *before = ours;
        Ok(())
    }
}
