//! A program's patches, from one run to the next. They come back switched off, so that nobody plays
//! a changed game unawares.

use std::collections::BTreeMap;

use pacboard_debugger::{Debugger, Placed};
use pacboard_files::parse_hex;
use pacboard_launch::Identity;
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
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    code: BTreeMap<String, Code>,
}

/// Code that has patches.
#[derive(Serialize, Deserialize)]
struct Code {
    sha256: String,
    /// The [sources](pacboard_launch::Identity::sources) of the run that last changed them.
    sources: Option<String>,
}

/// A [`Placed`], with its filler in hex.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Routine {
    size: usize,
    filler: String,
    text: String,
    is_tweaked: bool,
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
            let Placed { size, filler, text, is_tweaked } = routine;
            let filler = format!("{filler:02X}");
            (format!("{address:04X}"), Routine { size, filler, text, is_tweaked })
        });
        Self { bytes: bytes.collect(), routines: routines.collect() }
    }

    /// The same without what has been painted.
    fn on_code(&self) -> Self {
        let mut work = self.clone();
        work.bytes.retain(|place, data| is_code((place, data)));
        work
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

    /// What it has for the chips whose hash is `program`.
    fn work(&self, program: &str) -> Work {
        let bytes = self.patches.get(program).cloned().unwrap_or_default();
        Work { bytes, routines: self.routines.get(program).cloned().unwrap_or_default() }
    }

    /// What it has for chips with the same code as `session`, if that code is patched.
    fn work_with_code_of(&self, session: &Session) -> Option<Work> {
        let code = code_hash_of(session);
        self.code.iter().find(|(_, it)| it.sha256 == code).map(|(program, _)| self.work(program))
    }

    /// Replaces what it has for the chips of `session`. Returns whether that changes their code.
    fn put(&mut self, session: &Session, sources: Option<&str>, work: Work) -> bool {
        let program = hash_of(session);
        let has_new_code = self.work(&program).on_code() != work.on_code();
        if has_new_code {
            let code = Code { sha256: code_hash_of(session), sources: sources.map(String::from) };
            self.code.insert(program.clone(), code);
        }
        self.routines.insert(program.clone(), work.routines);
        self.patches.insert(program, work.bytes);
        self.patches.retain(|_, bytes| !bytes.is_empty());
        let has_code = |it: &str| self.patches.get(it).is_some_and(|it| it.iter().any(is_code));
        self.code.retain(|program, _| has_code(program));
        self.routines.retain(|program, routines| has_code(program) && !routines.is_empty());
        has_new_code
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
    parse(byte).is_some_and(|(place, _)| !place.space.is_art())
}

fn parse_routine((address, routine): (String, Routine)) -> Option<(u16, Placed)> {
    let Routine { size, filler, text, is_tweaked } = routine;
    Some((parse_hex(&address)?, Placed { size, filler: parse_hex(&filler)?, text, is_tweaked }))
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

/// Whether the program with this `key` has patches to the code that `session` runs.
pub(super) fn fit_code(key: &str, session: &Session, records: &mut Records) -> Result<bool, Error> {
    Ok(Stored::read(key, records)?.work_with_code_of(session).is_some())
}

/// Gives `build`, which `session` runs, the patches that the program `from` has to the same code.
/// They replace its own whole, unless those were made with other files. Returns whether any of
/// `from`'s patches stay behind.
pub(super) fn carry(
    from: &str,
    build: &Identity,
    session: &Session,
    records: &mut Records,
) -> Result<bool, Error> {
    let (theirs, mut own) = (Stored::read(from, records)?, Stored::read(&build.key, records)?);
    let all = theirs.work_with_code_of(session);
    let mut work = all.as_ref().map(Work::on_code).unwrap_or_default();
    let is_any_left = all.map_or(!theirs.patches.is_empty(), |all| all != work);
    let program = hash_of(session);
    let before = own.work(&program);
    if before.on_code() == work {
        return Ok(is_any_left);
    }
    if own.code.get(&program).is_some_and(|code| code.sources != build.sources) {
        return Ok(!theirs.patches.is_empty());
    }
    work.bytes.extend(before.bytes.into_iter().filter(|(place, data)| !is_code((place, data))));
    own.put(session, build.sources.as_deref(), work);
    own.write(&build.key, records)?;
    Ok(is_any_left)
}

/// `debugger` has brought its patches to the code from another build. If the program with this
/// `key` has others of its own, they give way, so that two versions are never mixed.
pub(super) fn give_way(
    key: &str,
    records: &mut Records,
    debugger: &mut Debugger,
) -> Result<(), Error> {
    let own = Stored::read(key, records)?.work(&hash_of(debugger.session())).on_code();
    if !own.bytes.is_empty() && own != Work::of(debugger).on_code() {
        debugger.unpatch(|place| !place.space.is_art());
    }
    Ok(())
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
        let Work { bytes, routines } = Stored::read(key, records)?.work(&program);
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

    /// Writes this window's changes into what is stored by now. Returns whether any are to the code.
    pub(super) fn save(
        &mut self,
        key: &str,
        sources: Option<&str>,
        records: &mut Records,
        debugger: &Debugger,
    ) -> Result<bool, Error> {
        let (program, ours) = (hash_of(debugger.session()), Work::of(debugger));
        let mut stored = Stored::read(key, records)?;
        let mut work = stored.work(&program);
        let before = self.saved.entry(program).or_default();
        merge(&mut work.bytes, &before.bytes, &ours.bytes);
        merge(&mut work.routines, &before.routines, &ours.routines);
        let has_new_code = stored.put(debugger.session(), sources, work);
        stored.write(key, records)?;
        *before = ours;
        Ok(has_new_code)
    }
}
