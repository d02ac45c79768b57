//! The settings, as callers of [`play`](crate::play) see them.

use std::path::PathBuf;

use pacboard_player::{Kept, Preferences};

use crate::Folders;

/// Which direction the 4-way stick takes when two keys are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stick {
    /// The one pressed last.
    #[default]
    Newest,
    /// The one pressed first.
    Oldest,
}

/// Keys and preferences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How many times its own size the picture is.
    pub scale: usize,
    /// How large the debugger's text is.
    pub ui_scale: f32,
    /// Which of two directions wins.
    pub stick: Stick,
    /// Whether to start without sound.
    pub mute: bool,
    /// The volume, in percent.
    pub volume: u8,
    /// Everything as it was read. The fields above override it.
    loaded: Preferences,
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(Preferences::default())
    }
}

impl Settings {
    /// Where the file is, or would be.
    pub fn path() -> anyhow::Result<PathBuf> {
        Folders::default().path(Kept::Settings)
    }

    /// Reads the file, if there is one, and the choices that were made in the menu.
    pub fn load() -> anyhow::Result<Self> {
        Preferences::load(&Folders::default()).map(Self::of)
    }

    /// The text of a file that gives these settings.
    pub fn to_toml(&self) -> String {
        self.preferences().to_toml()
    }

    fn of(loaded: Preferences) -> Self {
        let Preferences { scale, ui_scale, mute, volume, .. } = loaded;
        let stick = match loaded.stick {
            pacboard_player::Stick::Newest => Stick::Newest,
            pacboard_player::Stick::Oldest => Stick::Oldest,
        };
        Self { scale, ui_scale, stick, mute, volume, loaded }
    }

    pub(crate) fn preferences(&self) -> Preferences {
        let mut preferences = self.loaded.clone();
        preferences.scale = self.scale;
        preferences.ui_scale = self.ui_scale;
        preferences.mute = self.mute;
        preferences.volume = self.volume;
        preferences.stick = match self.stick {
            Stick::Newest => pacboard_player::Stick::Newest,
            Stick::Oldest => pacboard_player::Stick::Oldest,
        };
        preferences
    }
}
