//! What is kept for one program, from one run to the next.

mod high_score;
mod notebook;

use std::collections::BTreeMap;

use pacboard_debugger::Debugger;
use pacboard_launch::Launch;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};
pub(crate) use high_score::HighScore;
pub(crate) use notebook::Notebook;

pub(crate) const SLOTS: usize = 9;

/// The stored form of the switches that were set in the menu: values by name.
#[derive(Default, Serialize, Deserialize)]
struct Switches {
    switches: BTreeMap<String, String>,
}

pub(crate) struct Program {
    /// The name under which its things are kept.
    key: String,
    pub(crate) notebook: Notebook,
    /// `None` if its place is not known, or if this run is not the user's.
    pub(crate) high_score: Option<HighScore>,
    pub(crate) records: Records,
}

impl Program {
    pub(crate) fn new(launch: &Launch, notebook: Notebook, records: Records) -> Self {
        Self { key: launch.key(), notebook, high_score: None, records }
    }

    /// Becomes the program that `launch` has now.
    pub(crate) fn change_to(&mut self, launch: &Launch) {
        self.key = launch.key();
        self.notebook.close();
    }

    pub(crate) fn read_slot(&self, slot: usize) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.records.storage.read(Item::Slot(&self.key, slot))?)
    }

    pub(crate) fn write_slot(&self, slot: usize, state: &[u8]) -> Result<(), Error> {
        Ok(self.records.storage.write(Item::Slot(&self.key, slot), state)?)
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

    pub(crate) fn keep_switch(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let _lock = self.records.storage.lock();
        let mut kept = self.read_switches()?;
        kept.switches.insert(name.into(), value.into());
        self.records.write(Item::Switches(&self.key), &kept)
    }

    pub(crate) fn read_high_score(&mut self, launch: &Launch) -> Result<(), Error> {
        self.high_score = None;
        // An inputs file must play as it does anywhere else, and its score is not the user's.
        if let Some(set) = launch.set_name().filter(|_| launch.options().inputs.is_none()) {
            self.high_score = HighScore::open(set, &self.key, &mut self.records)?;
        }
        Ok(())
    }

    pub(crate) fn save_high_score(&mut self) -> Result<(), Error> {
        self.high_score.as_mut().map_or(Ok(()), |score| score.save(&self.key, &mut self.records))
    }

    pub(crate) fn open_notebook(&mut self, debugger: &mut Debugger) -> Result<(), Error> {
        self.notebook.open(&self.key, &mut self.records, debugger)
    }

    pub(crate) fn save_notebook(&mut self, debugger: &Debugger) -> Result<(), Error> {
        self.notebook.save(&self.key, &mut self.records, debugger)
    }
}
