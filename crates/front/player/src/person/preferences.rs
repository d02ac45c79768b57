//! Keys and preferences, and their usual values.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use pacboard_view::{Fit, Rotation};

use crate::bindings::Bindings;
use crate::pace::FULL_SPEED;

/// Which direction the 4-way stick takes when two keys are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StickRule {
    /// The one pressed last.
    #[default]
    Newest,
    /// The one pressed first.
    Oldest,
}

/// The kind of file that the clip key records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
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
    pub stick: StickRule,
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
            stick: StickRule::default(),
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
}
