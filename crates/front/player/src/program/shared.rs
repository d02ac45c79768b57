//! What 0.2.0 kept under a path or a name, which several programs could share.
//!
//! A state names its program, so each slot goes to its owner. Notes and switches do not. They stay
//! where they are, and whichever program had that key takes a copy.

use pacboard_launch::key_of;
use pacboard_session::Session;

use super::{SLOTS, high_score};
use crate::error::Error;
use crate::storage::{Item, Records};

/// Moves each slot under `shared_key` to its owner, before another program can write over it.
pub(super) fn divide(shared_key: &str, records: &mut Records) -> Result<(), Error> {
    let mut outcome = Ok(());
    for slot in 1..=SLOTS {
        // One that cannot be read says so when it is loaded.
        let state = records.storage.read(Item::Slot(shared_key, slot)).ok().flatten();
        let Some(state) = state else { continue };
        let owner = Session::program_of_state(&state).map(|sha256| key_of(&sha256));
        if let Some(owner) = owner.filter(|owner| owner != shared_key) {
            outcome = outcome.and(hand_back(shared_key, slot, &state, &owner, records));
        }
    }
    outcome
}

fn hand_back(
    shared_key: &str,
    slot: usize,
    state: &[u8],
    owner: &str,
    records: &mut Records,
) -> Result<(), Error> {
    let _lock = records.storage.lock();
    let old = Item::Slot(shared_key, slot);
    // Another window may have moved it meanwhile.
    if records.storage.read(old)?.as_deref() != Some(state) {
        return Ok(());
    }
    for item in [Item::Notebook, Item::Switches] {
        if !records.has(item(owner))? {
            records.copy(item(shared_key), item(owner))?;
        }
    }
    high_score::copy_shared(shared_key, owner, records)?;
    // The owner may have had this slot under another path as well.
    for new in (slot..=SLOTS).chain(1..slot).map(|slot| Item::Slot(owner, slot)) {
        if records.storage.read(new)?.is_none_or(|held| held == state) {
            records.storage.write(new, state)?;
            super::family::mark_changed(owner, records)?;
            return Ok(records.storage.remove(old)?);
        }
    }
    Ok(())
}
