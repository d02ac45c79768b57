//! What is kept for one program, from one run to the next.

mod family;
mod high_score;
mod notebook;
mod patches;
mod shared;

use std::collections::BTreeMap;

use pacboard_debugger::Debugger;
use pacboard_launch::{Identity, Launch};
use pacboard_session::Session;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};
pub(crate) use family::is_rebuild;
pub(crate) use high_score::HighScore;
pub use high_score::Places as ScorePlaces;
pub(crate) use notebook::Notebook;
use patches::Patches;

pub(crate) const SLOTS: usize = 9;

/// The stored form of the switches that were set in the menu: values by name.
#[derive(Default, Serialize, Deserialize)]
struct Switches {
    switches: BTreeMap<String, String>,
}

pub(crate) struct Program {
    /// The name under which its things are kept.
    pub(crate) key: String,
    /// See [`Identity::sources`].
    sources: Option<String>,
    pub(crate) notebook: Notebook,
    patches: Patches,
    /// `None` if its place is not known.
    pub(crate) high_score: Option<HighScore>,
    pub(crate) records: Records,
}

impl Program {
    pub(crate) fn new(launch: &Launch, notebook: Notebook, records: Records) -> Self {
        let Identity { key, sources, .. } = launch.identity();
        Self { key, sources, notebook, patches: Patches::default(), high_score: None, records }
    }

    /// The program that `launch` has, in the same storage.
    pub(crate) fn another(&self, launch: &Launch) -> Self {
        Self::new(launch, self.notebook.another(), Records::new(self.records.storage.clone()))
    }

    /// Gives it what is due to it from 0.2.0 and from its parent. `running` is the key of the build
    /// whose place it takes, if that was running.
    pub(crate) fn settle(
        &mut self,
        launch: &Launch,
        session: &Session,
        running: Option<String>,
    ) -> Result<(), Error> {
        let identity = launch.identity();
        let divided = shared::divide(&identity.shared_key, &mut self.records);
        let is_on_disk = launch.options().chips.files.is_disk();
        let arrival = family::Arrival { identity, is_on_disk, running };
        divided.and(arrival.welcome(session, &mut self.records))
    }

    /// Makes it the parent of the program that has this `key`, which was exported from it.
    pub(crate) fn bequeath(&mut self, key: &str) -> Result<(), Error> {
        family::bequeath(&self.key, key, &mut self.records)
    }

    pub(crate) fn read_slot(&self, slot: usize) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.records.storage.read(Item::Slot(&self.key, slot))?)
    }

    /// Whether an earlier build has something in this slot.
    pub(crate) fn has_parent_used(&mut self, slot: usize) -> Result<bool, Error> {
        let Some(parent) = family::parent(&self.key, &mut self.records)? else { return Ok(false) };
        self.records.has(Item::Slot(&parent, slot))
    }

    pub(crate) fn write_slot(&mut self, slot: usize, state: &[u8]) -> Result<(), Error> {
        let _lock = self.records.storage.lock();
        self.records.storage.write(Item::Slot(&self.key, slot), state)?;
        family::mark_changed(&self.key, &mut self.records)
    }

    pub(crate) fn describe_slot(&self, slot: usize) -> String {
        self.records.storage.describe(Item::Slot(&self.key, slot))
    }

    fn read_switches(&mut self) -> Result<Switches, Error> {
        Ok(self.records.read(Item::Switches(&self.key), |_| true)?.unwrap_or_default())
    }

    /// The switches that were kept and that the board has, each as `NAME=VALUE`.
    pub(crate) fn kept_switches(&mut self, launch: &Launch) -> Result<Vec<String>, Error> {
        let kept = self.read_switches()?.switches;
        let settings = launch.switches().into_iter().filter_map(|switch| {
            let value = kept.get(switch.name)?;
            switch.values.contains(&value.as_str()).then(|| format!("{}={value}", switch.name))
        });
        Ok(settings.collect())
    }

    /// Keeps each value for the switch that is named with it.
    pub(crate) fn keep_switches(&mut self, changes: &[(&str, &str)]) -> Result<(), Error> {
        if changes.is_empty() {
            return Ok(());
        }
        let _lock = self.records.storage.lock();
        let mut kept = self.read_switches()?;
        kept.switches.extend(changes.iter().map(|&(name, value)| (name.into(), value.into())));
        self.records.write(Item::Switches(&self.key), &kept)?;
        family::mark_changed(&self.key, &mut self.records)
    }

    pub(crate) fn read_high_score(&mut self, launch: &Launch) -> Result<(), Error> {
        let unsaved = self.high_score.as_ref().is_some_and(|score| score.is_unsaved);
        if let Some(set) = launch.set_name().filter(|_| !unsaved) {
            self.high_score = HighScore::open(set, &self.key, &mut self.records)?;
        }
        Ok(())
    }

    pub(crate) fn save_high_score(&mut self) -> Result<(), Error> {
        let Some(score) = self.high_score.as_mut().filter(|it| it.is_unsaved) else {
            return Ok(());
        };
        let _lock = self.records.storage.lock();
        score.save(&self.key, &mut self.records)?;
        family::mark_changed(&self.key, &mut self.records)
    }

    /// Gives `debugger` the kept patches that it lacks, switched off. Returns whether there were any.
    pub(crate) fn offer_patches(&mut self, debugger: &mut Debugger) -> Result<bool, Error> {
        self.save_patches(debugger)?;
        self.patches.offer(&self.key, &mut self.records, debugger)
    }

    /// `debugger` has come from another build, whose patches must not be mixed with this one's.
    pub(crate) fn prefer_own_patches(&mut self, debugger: &mut Debugger) -> Result<(), Error> {
        patches::give_way(&self.key, &mut self.records, debugger)
    }

    pub(crate) fn save_patches(&mut self, debugger: &Debugger) -> Result<(), Error> {
        if !self.patches.have_changed(debugger) {
            return Ok(());
        }
        let _lock = self.records.storage.lock();
        let sources = self.sources.as_deref();
        if self.patches.save(&self.key, sources, &mut self.records, debugger)?
            && let Some(sources) = sources
        {
            family::mark_last_patched(&self.key, sources, &self.records)?;
        }
        family::mark_changed(&self.key, &mut self.records)
    }

    pub(crate) fn open_notebook(&mut self, debugger: &mut Debugger) -> Result<(), Error> {
        self.notebook.open(&self.key, &mut self.records, debugger)
    }

    pub(crate) fn save_notebook(&mut self, debugger: &Debugger) -> Result<(), Error> {
        if !self.notebook.may_have_changed(debugger) {
            return Ok(());
        }
        let _lock = self.records.storage.lock();
        if self.notebook.save(&self.key, &mut self.records, debugger)? {
            family::mark_changed(&self.key, &mut self.records)?;
        }
        Ok(())
    }
}
