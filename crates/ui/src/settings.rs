//! Keys and preferences, from a TOML file that the user writes and pacboard only reads.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{anyhow, bail};
use etcetera::BaseStrategy;
use minifb::Key;
use pacboard_files::{self as files, printable};
use serde::Deserialize;
use toml::Spanned;

use crate::Stick;
use crate::keys::{self, ACTIONS, Action};

const VERSION: u32 = 1;
const FILE_LIMIT: usize = 64 << 10;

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
    pub(crate) keys: Vec<(Key, Action)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: Option<Spanned<u32>>,
    scale: Option<Spanned<usize>>,
    ui_scale: Option<Spanned<f32>>,
    stick: Option<Stick>,
    mute: Option<bool>,
    volume: Option<Spanned<u8>>,
    #[serde(default)]
    keys: BTreeMap<String, Spanned<Names>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a key's name in quotes, or a list of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Default for Settings {
    fn default() -> Self {
        let keys = ACTIONS
            .iter()
            .flat_map(|&(_, action, keys, _)| keys.iter().map(move |&key| (key, action)));
        Self {
            scale: 3,
            ui_scale: 1.0,
            stick: Stick::Newest,
            mute: false,
            volume: 100,
            keys: keys.collect(),
        }
    }
}

/// pacboard's folders for settings and for data, in the platform's usual places.
pub(crate) fn folders() -> anyhow::Result<(PathBuf, PathBuf)> {
    let base = etcetera::base_strategy::choose_native_strategy()
        .map_err(|_| anyhow!("there is no home folder. Set HOME"))?;
    let config = if cfg!(target_os = "macos") { base.data_dir() } else { base.config_dir() };
    Ok((config.join("pacboard"), base.data_dir().join("pacboard")))
}

impl Settings {
    /// Where the file is, or would be.
    pub fn path() -> anyhow::Result<PathBuf> {
        Ok(folders()?.0.join("settings.toml"))
    }

    /// Reads the file, if there is one.
    pub fn load() -> anyhow::Result<Self> {
        match Self::path() {
            Ok(path) if path.exists() => {
                Self::parse(&files::shown(&path), &files::read_text(&path, FILE_LIMIT)?)
            }
            _ => Ok(Self::default()),
        }
    }

    fn parse(path: &str, text: &str) -> anyhow::Result<Self> {
        // Nothing in the file depends on letter case, or on which kind of space was pasted.
        let text = &text.to_ascii_lowercase().replace('\u{A0}', " ");
        let fault = |at: usize, cause: &str| {
            anyhow!(
                "{path}, line {}: {}",
                text.as_bytes()[..at].split(|&byte| byte == b'\n').count(),
                printable(cause)
            )
        };
        let file: File = toml::from_str(text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        fn within<T: PartialOrd + Copy + std::fmt::Display>(
            value: Option<Spanned<T>>,
            least: T,
            most: T,
        ) -> Result<Option<T>, (usize, String)> {
            match value {
                Some(value) if !(least..=most).contains(value.get_ref()) => {
                    Err((value.span().start, format!("write a number from {least} to {most}")))
                }
                value => Ok(value.map(Spanned::into_inner)),
            }
        }
        let out_of_range = |(at, cause): (usize, String)| fault(at, &cause);
        if let Some(version) = file.version.filter(|version| *version.get_ref() > VERSION) {
            bail!(fault(version.span().start, "this file is for a newer pacboard"));
        }

        let mut settings = Self::default();
        settings.scale = within(file.scale, 1, 16).map_err(out_of_range)?.unwrap_or(settings.scale);
        settings.ui_scale =
            within(file.ui_scale, 0.5, 4.0).map_err(out_of_range)?.unwrap_or(settings.ui_scale);
        settings.volume =
            within(file.volume, 0, 100).map_err(out_of_range)?.unwrap_or(settings.volume);
        settings.stick = file.stick.unwrap_or_default();
        settings.mute = file.mute.unwrap_or_default();
        let mut chosen: Vec<(Key, Action)> = Vec::new();
        for (name, names) in file.keys {
            let at = names.span().start;
            let action = ACTIONS.iter().find(|action| action.0 == name).map(|action| action.1);
            let action = action.ok_or_else(|| {
                fault(at, &format!("`{name}` is not an action. `pacboard settings` lists them"))
            })?;
            settings.keys.retain(|binding| binding.1 != action);
            for name in match names.into_inner() {
                Names::One(name) => vec![name],
                Names::Several(names) => names,
            } {
                let key = keys::named(&name).ok_or_else(|| {
                    fault(
                        at,
                        &format!(
                            "`{name}` is not a key. Write one such as Q, 5, F4, Space or LeftCtrl"
                        ),
                    )
                })?;
                if chosen.iter().any(|binding| binding.0 == key) {
                    bail!(fault(at, &format!("the key {name} has two jobs. Remove one")));
                }
                chosen.push((key, action));
            }
        }
        // A key that the user has given a job loses its usual one.
        settings.keys.retain(|usual| !chosen.iter().any(|binding| binding.0 == usual.0));
        settings.keys.extend(chosen);
        Ok(settings)
    }

    pub(crate) fn key_names(&self, action: Action) -> Vec<String> {
        self.keys
            .iter()
            .filter(|binding| binding.1 == action)
            .map(|binding| keys::name(binding.0))
            .collect()
    }

    /// The text of a file that gives these settings.
    pub fn to_toml(&self) -> String {
        let Self { scale, ui_scale, stick, mute, volume, .. } = self;
        let stick = format!("{stick:?}").to_lowercase();
        let keys: String = ACTIONS
            .iter()
            .map(|&(name, action, ..)| format!("{name} = {:?}\n", self.key_names(action)))
            .collect();
        format!(
            "version = {VERSION}\nscale = {scale}\nui-scale = {ui_scale:?}\nstick = {stick:?} # which of two directions wins: \"newest\" or \"oldest\"\n\
            mute = {mute}\nvolume = {volume}\n\n[keys]\n{keys}"
        )
    }
}

#[cfg(test)]
mod tests {
    use pacboard_machine::Button;

    use super::*;

    #[test]
    fn version_1_opens_whole() {
        let settings =
            Settings::parse("s.toml", include_str!("../fixtures/settings-1.toml")).unwrap();
        let Settings { scale, ui_scale, stick, mute, volume, .. } = settings;
        assert_eq!((scale, ui_scale, stick, mute, volume), (2, 1.5, Stick::Oldest, true, 40));
        assert_eq!(settings.key_names(Action::Press(Button::Coin1)), ["Space", "P"]);
        assert_eq!(settings.key_names(Action::Pause), [""; 0]);
        assert_eq!(
            Settings::parse("s.toml", &settings.to_toml()).unwrap().to_toml(),
            settings.to_toml()
        );
    }

    #[test]
    fn letter_case_and_pasted_spaces_do_not_matter() {
        let text = "Stick\u{A0}= \"OLDEST\"\nMute = True\n[Keys]\nCoin1 = \"leftCTRL\"\n";
        let settings = Settings::parse("s.toml", text).unwrap();
        assert_eq!((settings.stick, settings.mute), (Stick::Oldest, true));
        assert_eq!(settings.key_names(Action::Press(Button::Coin1)), ["LeftCtrl"]);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for mistake in [
            "scale = 99",
            "sclae = 2",
            "stick = \"both\"",
            "mute = ",
            "keys.up = \"Nope\"",
            "keys.jump = \"J\"",
            "keys.up = 5",
            "version = 2",
        ] {
            let message = Settings::parse("s.toml", &format!("# mine\n\n{mistake}\n"))
                .unwrap_err()
                .to_string();
            assert!(message.starts_with("s.toml, line 3: "), "{message}");
        }
    }
}
