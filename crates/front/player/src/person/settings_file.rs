//! The format of the settings files, which is TOML.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use pacboard_files::printable;
use pacboard_view::{Fit, Rotation};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::preferences::{ClipFormat, Preferences, StickRule};
use crate::bindings::{ACTIONS, action_named};
use crate::error::Error;
use crate::keys::{Control, Device};

pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: Option<Spanned<u32>>,
    scale: Option<Spanned<usize>>,
    ui_scale: Option<Spanned<f32>>,
    fullscreen: Option<bool>,
    rotate: Option<Spanned<u32>>,
    fit: Option<Spanned<String>>,
    scan_lines: Option<bool>,
    speed: Option<Spanned<u32>>,
    pause_unfocused: Option<bool>,
    stick: Option<StickRule>,
    dead_zone: Option<Spanned<u8>>,
    mute: Option<bool>,
    volume: Option<Spanned<u8>>,
    latency: Option<Spanned<u32>>,
    clip_format: Option<ClipFormat>,
    rom_path: Option<Spanned<Names>>,
    #[serde(default)]
    keys: BindingTable,
    #[serde(default)]
    pad: BindingTable,
}

type BindingTable = BTreeMap<String, Spanned<Names>>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a name in quotes, or a list of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    fn into_list(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Several(names) => names,
        }
    }
}

/// What is wrong with a file, and at which byte.
struct Mistake {
    offset: usize,
    cause: String,
}

impl Mistake {
    fn at<T>(value: &Spanned<T>, cause: impl Into<String>) -> Self {
        Self { offset: value.span().start, cause: cause.into() }
    }
}

fn set_within<T: PartialOrd + Display>(
    field: &mut T,
    value: Option<Spanned<T>>,
    range: RangeInclusive<T>,
) -> Result<(), Mistake> {
    let Some(value) = value else { return Ok(()) };
    if !range.contains(value.get_ref()) {
        let cause = format!("write a number from {} to {}", range.start(), range.end());
        return Err(Mistake::at(&value, cause));
    }
    *field = value.into_inner();
    Ok(())
}

impl Preferences {
    /// Takes what `text` sets, and leaves the rest. `path` names it in an error.
    pub(super) fn apply(&mut self, path: &str, text: &str) -> Result<(), Error> {
        let text = with_plain_spaces(text);
        self.read(&text).map_err(|Mistake { offset, cause }| {
            let line = text.as_bytes()[..offset].split(|&byte| byte == b'\n').count();
            Error::Settings { path: path.into(), line, cause: printable(&cause) }
        })
    }

    fn read(&mut self, text: &str) -> Result<(), Mistake> {
        let file: File = toml::from_str(&text.to_ascii_lowercase()).map_err(|error| Mistake {
            offset: error.span().map_or(0, |span| span.start),
            cause: error.message().into(),
        })?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() > VERSION) {
            return Err(Mistake::at(&version, "this file is for a newer pacboard"));
        }
        set_within(&mut self.scale, file.scale, 1..=16)?;
        set_within(&mut self.ui_scale, file.ui_scale, 0.5..=4.0)?;
        set_within(&mut self.speed, file.speed, Self::SPEEDS)?;
        set_within(&mut self.dead_zone, file.dead_zone, 5..=95)?;
        set_within(&mut self.volume, file.volume, 0..=100)?;
        set_within(&mut self.latency, file.latency, Self::LATENCIES)?;
        self.fullscreen = file.fullscreen.unwrap_or(self.fullscreen);
        self.scan_lines = file.scan_lines.unwrap_or(self.scan_lines);
        self.pause_unfocused = file.pause_unfocused.unwrap_or(self.pause_unfocused);
        self.stick = file.stick.unwrap_or(self.stick);
        self.mute = file.mute.unwrap_or(self.mute);
        self.clip_format = file.clip_format.unwrap_or(self.clip_format);
        if let Some(degrees) = file.rotate {
            self.rotation = Rotation::from_degrees(*degrees.get_ref())
                .ok_or_else(|| Mistake::at(&degrees, "write 0, 90, 180 or 270"))?;
        }
        if let Some(name) = file.fit {
            self.fit = Fit::named(name.get_ref())
                .ok_or_else(|| Mistake::at(&name, "write \"auto\", \"integer\" or \"fill\""))?;
        }
        if let Some(folders) = file.rom_path {
            // Only here does letter case matter, so this is read again as it was written.
            let value = text[folders.span()].parse::<Value>().and_then(Value::try_into::<Names>);
            let names = value.map_err(|error| Mistake::at(&folders, error.message()))?;
            self.rom_path = names.into_list().into_iter().map(Into::into).collect();
        }
        self.read_bindings(Device::Keyboard, file.keys)?;
        self.read_bindings(Device::Pad, file.pad)
    }

    fn read_bindings(&mut self, device: Device, table: BindingTable) -> Result<(), Mistake> {
        let (noun, examples) = match device {
            Device::Keyboard => ("key", "Q, 5, F4, Space or LeftCtrl"),
            Device::Pad => ("button", "South, Start, L1 or Button288"),
        };
        let mut taken = Vec::new();
        for (action, names) in table {
            let offset = names.span().start;
            let mistake = |cause| Mistake { offset, cause };
            let info = action_named(&action).ok_or_else(|| {
                mistake(format!("`{action}` is not an action. `pacboard settings` lists them"))
            })?;
            let mut controls = Vec::new();
            for name in names.into_inner().into_list() {
                let control = Control::named(device, &name).ok_or_else(|| {
                    mistake(format!("`{name}` is not a {noun}. Write one such as {examples}"))
                })?;
                if taken.contains(&control) {
                    return Err(mistake(format!("the {noun} {name} has two jobs. Remove one")));
                }
                taken.push(control);
                controls.push(control);
            }
            self.bindings.set(info.action, device, &controls);
        }
        Ok(())
    }

    /// The text of a file that gives these preferences.
    pub fn to_toml(&self) -> String {
        let Self { scale, ui_scale, fullscreen, scan_lines, speed, pause_unfocused, .. } = self;
        let Self { dead_zone, mute, volume, latency, .. } = self;
        let rotate = self.rotation.degrees();
        let fit = self.fit.name();
        let stick = format!("{:?}", self.stick).to_lowercase();
        let clip_format = self.clip_format.extension();
        let folders = self.rom_path.iter().map(|folder| folder.to_string_lossy().into_owned());
        let rom_path = Value::from(Vec::from_iter(folders));
        let [keys, pad] = [Device::Keyboard, Device::Pad].map(|device| {
            String::from_iter(ACTIONS.iter().map(|info| {
                format!("{} = {:?}\n", info.name, self.bindings.names(info.action, device))
            }))
        });
        format!(
            r#"version = {VERSION}
rom-path = {rom_path} # folders with games, as in ['~/roms']
scale = {scale}
ui-scale = {ui_scale:?}
fullscreen = {fullscreen}
rotate = {rotate} # degrees clockwise: 0, 90, 180 or 270
fit = "{fit}" # "auto", "integer" or "fill"
scan-lines = {scan_lines}
speed = {speed} # percent
pause-unfocused = {pause_unfocused}
stick = "{stick}" # which of two directions wins: "newest" or "oldest"
dead-zone = {dead_zone} # percent
mute = {mute}
volume = {volume}
latency = {latency} # milliseconds
clip-format = "{clip_format}" # "gif", or "mp4" with ffmpeg

[keys]
{keys}
[pad]
{pad}"#
        )
    }
}

/// Each value by its whole name, such as `keys.up`.
pub(super) fn flatten(table: Table) -> BTreeMap<String, Value> {
    let entries = table.into_iter().flat_map(|(name, value)| match value {
        Value::Table(inner) => {
            inner.into_iter().map(|(part, value)| (format!("{name}.{part}"), value)).collect()
        }
        value => vec![(name, value)],
    });
    entries.collect()
}

/// The whole names of the settings that `text` has.
pub(super) fn names_in(text: &str) -> Vec<String> {
    let table = with_plain_spaces(text).to_ascii_lowercase().parse().unwrap_or_default();
    flatten(table).into_keys().collect()
}

/// Text that is pasted from a web page often has no-break spaces.
fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{A0}', " ")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::bindings::Action;

    const COIN: Action = Action::COIN;

    fn parse(text: &str) -> Result<Preferences, Error> {
        let mut preferences = Preferences::default();
        preferences.apply("s.toml", text).map(|()| preferences)
    }

    #[test]
    fn version_1_opens_whole() {
        let preferences = parse(include_str!("../../fixtures/settings-1.toml")).unwrap();
        let Preferences { scale, ui_scale, stick, mute, volume, .. } = preferences;
        assert_eq!((scale, ui_scale, stick, mute, volume), (2, 1.5, StickRule::Oldest, true, 40));
        assert_eq!(preferences.bindings.names(COIN, Device::Keyboard), ["Space", "P"]);
        assert_eq!(preferences.bindings.names(Action::Pause, Device::Keyboard), [""; 0]);
    }

    #[test]
    fn every_setting_is_printed_as_it_was_read() {
        let text = include_str!("../../fixtures/settings-1-cabinet.toml");
        let printed = parse(text).unwrap().to_toml();
        for line in text.lines() {
            assert!(printed.lines().any(|own| own.starts_with(line)), "{line}");
        }
        assert_eq!(parse(&printed).unwrap().to_toml(), printed);
    }

    #[test]
    fn letter_case_matters_only_in_a_path() {
        let text = "Stick\u{A0}= \"OLDEST\"\r\nMute = True\r\nROM-Path = 'C:\\Users\\Zoë'\r\n\
            [Keys]\r\nCoin1 = \"leftCTRL\"\r\n";
        let preferences = parse(text).unwrap();
        assert_eq!((preferences.stick, preferences.mute), (StickRule::Oldest, true));
        assert_eq!(preferences.bindings.names(COIN, Device::Keyboard), ["LeftCtrl"]);
        assert_eq!(preferences.rom_path, [Path::new("C:\\Users\\Zoë")]);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for mistake in [
            "scale = 99",
            "sclae = 2",
            "stick = \"both\"",
            "mute = ",
            "rotate = 45",
            "fit = \"wide\"",
            "speed = 0",
            "rom-path = 7",
            "keys.up = \"Nope\"",
            "keys.jump = \"J\"",
            "keys.up = 5",
            "pad.up = [\"L1\", \"l1\"]",
            "version = 2",
        ] {
            let message = parse(&format!("# mine\n\n{mistake}\n")).unwrap_err().to_string();
            assert!(message.starts_with("s.toml, line 3: "), "{message}");
        }
    }

    #[test]
    fn damaged_text_is_refused_or_read_back_the_same() {
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..300 {
            let mut text =
                Vec::from_iter(include_str!("../../fixtures/settings-1-cabinet.toml").chars());
            let at = random.usize(..text.len());
            text[at] = random.choice("\"'\\[]=#\n 09Xé\u{A0}".chars().collect::<Vec<_>>()).unwrap();
            if let Ok(preferences) = parse(&String::from_iter(text)) {
                assert_eq!(parse(&preferences.to_toml()).unwrap().to_toml(), preferences.to_toml());
            }
        }
    }
}
