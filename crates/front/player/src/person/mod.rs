//! What the user has chosen. It lasts until they change it, whatever they play.

mod menu_choices;
mod preferences;
mod settings_file;

use std::path::{Path, PathBuf};

use pacboard_view::Overlays;

use crate::bindings::Action;
use crate::error::{Error, HostError};
use crate::keys::Control;
use crate::pace::FULL_SPEED;
use crate::storage::Records;
pub use preferences::{ClipFormat, Preferences, StickRule};

/// The slow motion key goes down these, and then back to full speed.
const SLOW_SPEEDS: [u32; 2] = [50, 25];

pub(crate) struct Person {
    pub(crate) preferences: Preferences,
    pub(crate) overlays: Overlays,
    /// The state slot that is saved and loaded, from 1 up.
    pub(crate) slot: usize,
    /// The folders in which the menu looks for games.
    pub(crate) rom_folders: Vec<PathBuf>,
    pub(crate) records: Records,
}

impl Person {
    /// Changes the preferences, now and for later runs.
    pub(crate) fn change_and_keep(
        &mut self,
        change: impl Fn(&mut Preferences),
    ) -> Result<(), Error> {
        change(&mut self.preferences);
        Preferences::keep(&mut self.records, change)
    }

    /// Makes `control` the only one of its device that does `action`. Escape cancels that.
    pub(crate) fn rebind(&mut self, action: Action, control: Control) -> Result<(), Error> {
        if control.key_name() == Some("Escape") && action != Action::Quit {
            return Ok(());
        }
        self.change_and_keep(|it| it.bindings.set(action, control.device(), &[control]))
    }

    /// Forgets the controls that were chosen in the menu.
    pub(crate) fn reset_controls(&mut self) -> Result<(), Error> {
        let own = Preferences::without_menu_choices(&*self.records.storage).bindings;
        self.change_and_keep(|preferences| preferences.bindings = own.clone())
    }

    /// Makes `folder` one of those that have their games, or no longer one.
    pub(crate) fn keep_folder(&mut self, folder: &Path, is_kept: bool) -> Result<(), Error> {
        let change = |folders: &mut Vec<PathBuf>| {
            if !is_kept {
                folders.retain(|other| other != folder);
            } else if !folders.iter().any(|other| other == folder) {
                folders.push(folder.into());
            }
        };
        change(&mut self.rom_folders);
        if folder.to_str().is_none() {
            let cause =
                "this folder's name is not UTF-8, so it is forgotten when you quit. Rename it";
            return Err(HostError::from(cause).into());
        }
        self.change_and_keep(|preferences| change(&mut preferences.rom_path))
    }

    pub(crate) fn slow_down(&mut self) {
        let slower = SLOW_SPEEDS.into_iter().find(|&speed| speed < self.preferences.speed);
        self.preferences.speed = slower.unwrap_or(FULL_SPEED);
    }

    /// `sound` as they want to hear it.
    pub(crate) fn at_volume(&self, mut sound: Vec<i16>) -> Option<Vec<i16>> {
        for sample in &mut sound {
            *sample = (i32::from(*sample) * i32::from(self.preferences.volume) / 100) as i16;
        }
        (!self.preferences.mute).then_some(sound)
    }
}
