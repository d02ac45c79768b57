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

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// By the SHA-256 of the chips, as the editions of a built-in program have one key.
    patches: BTreeMap<String, Bytes>,
    /// Which of those bytes are one routine: by the same hash, and then by its address.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    routines: BTreeMap<String, BTreeMap<String, Routine>>,
}

/// A [`Placed`], in hex.
#[derive(Serialize, Deserialize)]
struct Routine {
    bytes: String,
    filler: String,
}

/// What the session had when the storage was last read or written.
#[derive(Default)]
pub(super) struct Patches {
    saved: Stored,
}

fn of_session(session: &Session) -> (String, Bytes) {
    let bytes = session.own_patches().into_iter().map(|patch| {
        let (chip, _) = PREFIXES[patch.place.space as usize];
        (format!("{chip}{:04X}", patch.place.address), format!("{:02X}", patch.data))
    });
    (hex::encode(session.setup().program.sha256()), bytes.collect())
}

fn parse((place, data): (&String, &String)) -> Option<(RomByte, u8)> {
    let (prefix, space) = PREFIXES.into_iter().rfind(|(prefix, _)| place.starts_with(prefix))?;
    Some((RomByte { space, address: parse_hex(&place[prefix.len()..])? }, parse_hex(data)?))
}

fn routines_of(debugger: &Debugger) -> impl Iterator<Item = (String, Routine)> {
    debugger.placed_routines().iter().map(|(address, Placed { bytes, filler })| {
        let routine = Routine { bytes: hex::encode_upper(bytes), filler: format!("{filler:02X}") };
        (format!("{address:04X}"), routine)
    })
}

fn parse_routine((address, routine): (&String, &Routine)) -> Option<(u16, Placed)> {
    let (bytes, filler) = (hex::decode(&routine.bytes).ok()?, parse_hex(&routine.filler)?);
    Some((parse_hex(address)?, Placed { bytes, filler }))
}

fn read(key: &str, records: &mut Records) -> Result<Stored, Error> {
    let is_usable = |it: &Stored| it.patches.values().flatten().all(|byte| parse(byte).is_some());
    Ok(records.read(Item::Patches(key), is_usable)?.unwrap_or_default())
}

impl Patches {
    /// Gives `debugger` those that it lacks. Returns whether there were any.
    pub(super) fn offer(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &mut Debugger,
    ) -> Result<bool, Error> {
        let (program, before) = of_session(debugger.session());
        let Stored { patches, routines } = read(key, records)?;
        for (address, routine) in
            routines.get(&program).into_iter().flatten().filter_map(parse_routine)
        {
            debugger.recall_routine(address, routine);
        }
        let session = debugger.session_mut();
        for (place, data) in patches.get(&program).into_iter().flatten().filter_map(parse) {
            session.offer_patch(place, data);
        }
        let (_, mut offered) = of_session(session);
        offered.retain(|place, _| !before.contains_key(place));
        let has_any = !offered.is_empty();
        self.saved.patches.entry(program).or_default().extend(offered);
        Ok(has_any)
    }

    pub(super) fn have_changed(&self, session: &Session) -> bool {
        let (program, ours) = of_session(session);
        self.saved.patches.get(&program).map_or(!ours.is_empty(), |before| *before != ours)
    }

    /// Writes this window's changes into what is stored by now, which another window may have
    /// changed too.
    pub(super) fn save(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &Debugger,
    ) -> Result<(), Error> {
        let (program, ours) = of_session(debugger.session());
        let before = self.saved.patches.entry(program.clone()).or_default();
        let mut stored = read(key, records)?;
        stored.routines.entry(program.clone()).or_default().extend(routines_of(debugger));
        let bytes = stored.patches.entry(program).or_default();
        bytes.retain(|place, data| ours.contains_key(place) || before.get(place) != Some(data));
        bytes.extend(ours.clone().into_iter().filter(|(at, data)| before.get(at) != Some(data)));
        stored.patches.retain(|_, bytes| !bytes.is_empty());
        stored
            .routines
            .retain(|program, it| !it.is_empty() && stored.patches.contains_key(program));
        match stored.patches.is_empty() {
            true => records.storage.remove(Item::Patches(key))?,
            false => records.write(Item::Patches(key), &stored)?,
        }
        *before = ours;
        Ok(())
    }
}
