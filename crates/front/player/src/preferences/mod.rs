//! Keys and preferences. The user's settings file is read, and never written. What is changed in
//! the menu goes in a second file of the same format, which is read after it.

mod format;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use pacboard_view::{Fit, Rotation};
use toml::{Table, Value};

use crate::bindings::Bindings;
use crate::pace::FULL_SPEED;
use crate::storage::Records;
use crate::{Kept, Stick, Storage};

/// The kind of file that the clip key records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ClipFormat {
    /// An animation with no sound.
    #[default]
    Gif,
    /// A video with sound.
    Mp4,
}

impl ClipFormat {
    /// The end of such a file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
        }
    }
}

/// Keys and preferences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// How many times its own size the picture is.
    pub scale: usize,
    /// How large the debugger's text is.
    pub ui_scale: f32,
    /// Whether to fill the monitor.
    pub fullscreen: bool,
    /// How far everything is turned, for a monitor on its side.
    pub rotation: Rotation,
    /// How the picture is enlarged.
    pub fit: Fit,
    /// Whether to darken the gaps between the monitor's scan lines.
    pub scan_lines: bool,
    /// The game's speed, in percent.
    pub speed: u32,
    /// Whether to pause while another window has the keyboard.
    pub pause_unfocused: bool,
    /// Which of two directions wins.
    pub stick: Stick,
    /// How far a pad's stick must move to count, in percent.
    pub dead_zone: u8,
    /// Whether there is no sound.
    pub mute: bool,
    /// The volume, in percent.
    pub volume: u8,
    /// How much sound is kept ready, in milliseconds, unless the device needs more.
    pub latency: u32,
    /// The kind of file that the clip key records.
    pub clip_format: ClipFormat,
    /// The folders in which games are looked for.
    pub rom_path: Vec<PathBuf>,
    pub(crate) bindings: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            scale: 3,
            ui_scale: 1.0,
            fullscreen: false,
            rotation: Rotation::default(),
            fit: Fit::default(),
            scan_lines: false,
            speed: FULL_SPEED,
            pause_unfocused: false,
            stick: Stick::default(),
            dead_zone: 40,
            mute: false,
            volume: 100,
            latency: 30,
            clip_format: ClipFormat::default(),
            rom_path: Vec::new(),
            bindings: Bindings::default(),
        }
    }
}

impl Preferences {
    /// What `speed` may be.
    pub const SPEEDS: RangeInclusive<u32> = 5..=1000;
    /// What `latency` may be.
    pub const LATENCIES: RangeInclusive<u32> = 10..=1000;

    /// The user's settings, and over them the choices made in the menu.
    pub fn load(storage: &dyn Storage) -> anyhow::Result<Self> {
        Self::default().with(storage, Kept::Settings)?.with(storage, Kept::MenuChoices)
    }

    fn with(mut self, storage: &dyn Storage, item: Kept) -> anyhow::Result<Self> {
        if let Some(bytes) = storage.read(item)? {
            self.apply(&storage.describe(item), &pacboard_files::decode_text(&bytes))?;
        }
        Ok(self)
    }

    /// What the user's own file says. A mistake in it was reported when it was loaded.
    pub fn without_menu_choices(storage: &dyn Storage) -> Self {
        Self::default().with(storage, Kept::Settings).unwrap_or_default()
    }

    /// Keeps a change that was made in the menu. The command line's options are not kept with it.
    pub(crate) fn keep(records: &mut Records, change: impl Fn(&mut Self)) -> anyhow::Result<()> {
        let _lock = records.storage.lock();
        let own = Self::without_menu_choices(&*records.storage);
        let mut chosen = match own.clone().with(&*records.storage, Kept::MenuChoices) {
            Ok(chosen) => chosen,
            Err(_) => records.set_aside(Kept::MenuChoices).map(|()| own.clone())?,
        };
        change(&mut chosen);
        let changes = difference(chosen.to_toml().parse()?, &own.to_toml().parse()?);
        let text = format!(
            "# pacboard's menu writes this file. It overrides settings.toml.\nversion = {}\n{changes}",
            format::VERSION
        );
        records.storage.write(Kept::MenuChoices, text.as_bytes())
    }
}

/// The entries of `new` that are not as in `old`.
fn difference(new: Table, old: &Table) -> Table {
    new.into_iter()
        .filter(|(name, value)| old.get(name) != Some(value))
        .map(|(name, value)| match (value, old.get(&name)) {
            (Value::Table(new), Some(Value::Table(old))) => (name, difference(new, old).into()),
            (value, _) => (name, value),
        })
        .collect()
}
