//! The rows of each page of the menu.

use pacboard_launch::Practice;
use pacboard_view::{Fit, Rotation};

use super::{Choice, Menu, Page, Slot, step_round};
use crate::bindings::{Action, ActionInfo, actions_for};
use crate::keys::Device;
use crate::pace::FRAME;
use crate::person::Preferences;

const RESTARTS: &str = "The game starts again when you leave the menu.";
const SPEEDS: [u32; 8] = [10, 25, 50, 75, 90, 100, 150, 200];

pub(super) struct Row {
    pub(super) label: String,
    pub(super) value: String,
    /// What the foot of the page says while this row is selected.
    pub(super) hint: String,
    pub(super) effect: Effect,
}

/// What choosing a row does.
#[derive(Clone)]
pub(super) enum Effect {
    Nothing,
    Choose(Choice),
    Rebind(Action),
    Switch(usize),
    Level,
    Practice(fn(&mut Practice) -> &mut bool),
    Preference(Preference),
}

impl Row {
    pub(super) fn new(label: &str, hint: &str, effect: Effect) -> Self {
        Self { label: label.into(), value: String::new(), hint: hint.into(), effect }
    }

    pub(super) fn with_value(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }

    /// Whether left and right change its value.
    pub(super) fn is_adjustable(&self) -> bool {
        !matches!(self.effect, Effect::Nothing | Effect::Choose(_) | Effect::Rebind(_))
    }
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// A preference that the menu can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preference {
    FullScreen,
    Fit,
    Rotation,
    ScanLines,
    Volume,
    PauseUnfocused,
    Sound,
    Speed,
}

impl Preference {
    /// Sets this preference in `changed` to the one that is `step` on from its value in `old`.
    pub(crate) fn step(self, old: &Preferences, step: isize, changed: &mut Preferences) {
        match self {
            Self::FullScreen => changed.fullscreen = !old.fullscreen,
            Self::Fit => changed.fit = next(&Fit::ALL, old.fit, step),
            Self::Rotation => changed.rotation = next(&Rotation::ALL, old.rotation, step),
            Self::ScanLines => changed.scan_lines = !old.scan_lines,
            Self::Volume => changed.volume = (old.volume as isize + 10 * step).clamp(0, 100) as u8,
            Self::PauseUnfocused => changed.pause_unfocused = !old.pause_unfocused,
            Self::Sound => changed.mute = !old.mute,
            Self::Speed => changed.speed = next(&SPEEDS, old.speed, step),
        }
    }

    fn row(self, preferences: &Preferences) -> Row {
        let row = |label, hint| Row::new(label, hint, Effect::Preference(self));
        match self {
            Self::FullScreen => row("Full screen", "Alt+Enter does this at any time.")
                .with_value(on_or_off(preferences.fullscreen)),
            Self::Fit => row("Size", "Integer is sharpest. Auto fills only the full screen.")
                .with_value(preferences.fit.name()),
            Self::Sound => row("Sound", "Off keeps the volume for later.")
                .with_value(on_or_off(!preferences.mute)),
            Self::Rotation => row("Rotation", "Degrees clockwise, for a monitor on its side.")
                .with_value(preferences.rotation.degrees()),
            Self::ScanLines => row("Scan lines", "They show at twice the size or more.")
                .with_value(on_or_off(preferences.scan_lines)),
            Self::Volume => row("Volume", "How loud the game is.")
                .with_value(format!("{}%", preferences.volume)),
            Self::PauseUnfocused => row("Pause when away", "Pause while another window is in use.")
                .with_value(on_or_off(preferences.pause_unfocused)),
            Self::Speed => row("Speed", "Slow motion needs no restart. Its scores are not kept.")
                .with_value(format!("{}%", preferences.speed)),
        }
    }
}

fn next<T: Copy + PartialOrd>(values: &[T], value: T, step: isize) -> T {
    let index = values.iter().rposition(|&other| other <= value).unwrap_or(0);
    values[step_round(index, step, values.len())]
}

impl Page {
    fn title(self) -> &'static str {
        match self {
            Self::Main => "pacboard",
            Self::Games => "Games",
            Self::Folder => "Folder",
            Self::Quit => "Quit?",
            Self::Switches => "Switches",
            Self::Practice => "Practice",
            Self::Save => "Save a state",
            Self::Load => "Load a state",
            Self::Controls => "Controls",
            Self::Preferences => "Picture and sound",
            Self::Warnings => "Warnings",
        }
    }
}

impl Menu {
    pub(super) fn title(&self) -> &'static str {
        self.cursor.page.title()
    }

    pub(super) fn rows(&self, preferences: &Preferences) -> Vec<Row> {
        use Preference::*;
        match self.cursor.page {
            Page::Main => self.main_rows(),
            Page::Games => self.game_rows(),
            Page::Switches => self.switch_rows(),
            Page::Practice => self.practice_rows(preferences),
            Page::Save => self.slot_rows(Choice::Save),
            Page::Load => self.slot_rows(Choice::Load),
            Page::Controls => {
                control_rows(actions_for(self.cabinet, self.is_embedded), preferences)
            }
            Page::Folder => self.folder.rows(preferences),
            Page::Quit => vec![
                Row::new("Keep playing", "A game is on.", Effect::Choose(Choice::Close)),
                Row::new("Quit", "The game in progress is lost.", Effect::Choose(Choice::Quit)),
            ],
            Page::Preferences if self.is_embedded => {
                [Rotation, ScanLines, Volume, Sound].map(|it| it.row(preferences)).into()
            }
            Page::Preferences => {
                [FullScreen, Fit, Rotation, ScanLines, Volume, PauseUnfocused, Sound]
                    .map(|preference| preference.row(preferences))
                    .into()
            }
            Page::Warnings => {
                self.warnings.iter().map(|text| Row::new(text, text, Effect::Nothing)).collect()
            }
        }
    }

    fn main_rows(&self) -> Vec<Row> {
        let page =
            |page: Page, hint| Row::new(page.title(), hint, Effect::Choose(Choice::Open(page)));
        let close = Effect::Choose(Choice::Close);
        let mut rows = vec![if self.needs_restart() {
            Row::new("Start again", "Your changes need the board to start again.", close)
        } else {
            Row::new("Resume", "Enter or Start chooses. Escape or Coin goes back.", close)
        }];
        if let Some(title) = &self.waiting_title {
            let hint = format!("{title} is waiting where you left it.");
            rows.push(Row::new("Back to your game", &hint, Effect::Choose(Choice::ComeBack)));
        }
        if !self.warnings.is_empty() {
            let hint = "What is wrong with this game's chips.";
            rows.push(page(Page::Warnings, hint).with_value(self.warnings.len()));
        }
        rows.extend([
            page(Page::Games, "Choose another game."),
            page(Page::Switches, "Lives, coins and difficulty. They are kept for each game."),
            page(Page::Practice, "Slow motion, a later level, endless lives or a pattern."),
            page(Page::Save, "Keep this moment in one of nine slots."),
            page(Page::Load, "Go back to a moment that you kept."),
            page(Page::Controls, "Choose your own keys and pad buttons."),
            page(Page::Preferences, "Rotation, scan lines, volume and more."),
        ]);
        if !self.is_embedded {
            rows.push(Row::new("Quit", "Close pacboard.", Effect::Choose(Choice::Quit)));
        }
        rows
    }

    fn game_rows(&self) -> Vec<Row> {
        let mut rows = Vec::from_iter(self.games.iter().map(|game| {
            Row::new(&game.title, &game.name, Effect::Choose(Choice::Play(game.path.clone())))
        }));
        rows.extend(self.first_folder.clone().map(|folder| {
            let hint = "Look for the folder that has your ROMs.";
            Row::new("More games...", hint, Effect::Choose(Choice::Browse(folder)))
        }));
        rows
    }

    fn switch_rows(&self) -> Vec<Row> {
        let rows = self.switches.iter().enumerate().map(|(index, switch)| {
            let mut label = switch.name.replace('-', " ");
            if let Some(initial) = label.get_mut(..1) {
                initial.make_ascii_uppercase();
            }
            let hint =
                if self.needs_restart() { RESTARTS } else { "A change starts the game again." };
            Row::new(&label, hint, Effect::Switch(index)).with_value(switch.value())
        });
        rows.collect()
    }

    fn practice_rows(&self, preferences: &Preferences) -> Vec<Row> {
        let hint = |meaning| format!("{meaning} A change starts the game again.");
        let option = |label, meaning, field: fn(&mut Practice) -> &mut bool| {
            let is_on = *field(&mut self.practice.clone());
            Row::new(label, &hint(meaning), Effect::Practice(field)).with_value(on_or_off(is_on))
        };
        let mut rows = vec![
            Preference::Speed.row(preferences),
            Row::new("First level", &hint("From 1 to 256."), Effect::Level)
                .with_value(self.practice.level.unwrap_or(1)),
            option("Endless lives", "A death costs no life.", |it| &mut it.infinite_lives),
            option("Invincible", "Ghosts cannot catch you.", |it| &mut it.invincible),
            option("No ghosts", "The maze is yours alone.", |it| &mut it.no_ghosts),
            option("Box collisions", "Nobody passes through a ghost.", |it| &mut it.box_collision),
            option("Fix bugs", "Level 256, and aiming upwards.", |it| &mut it.bugfix),
        ];
        let follow = Effect::Choose(Choice::FollowPattern);
        rows.push(if self.has_pattern {
            Row::new("Pattern again", "Follow the pattern from its start.", follow)
        } else {
            Row::new("Learn a pattern", "Be led through level 1 of Tidepool.", follow)
        });
        if self.is_training {
            let stop = Effect::Choose(Choice::StopTrainer);
            rows.push(Row::new(
                "Stop the trainer",
                "Play on from here by yourself, at your own speed.",
                stop,
            ));
        }
        rows
    }

    fn slot_rows(&self, choice: fn(usize) -> Choice) -> Vec<Row> {
        let rows = self.slots.iter().zip(1..).map(|(slot, number)| {
            let hint = match slot {
                Slot::Empty => format!("Slot {number} is empty."),
                Slot::Unusable => format!("Slot {number} cannot be loaded."),
                Slot::Saved { frame, .. } => {
                    let seconds = FRAME.mul_f64(*frame as f64).as_secs();
                    format!("Slot {number}: {}:{:02} after power-on.", seconds / 60, seconds % 60)
                }
            };
            Row::new(&number.to_string(), &hint, Effect::Choose(choice(number)))
        });
        rows.collect()
    }
}

fn control_rows(
    actions: impl Iterator<Item = &'static ActionInfo>,
    preferences: &Preferences,
) -> Vec<Row> {
    let mut rows = Vec::from_iter(actions.map(|info| {
        let [keys, pad] = [Device::Keyboard, Device::Pad]
            .map(|device| preferences.bindings.names(info.action, device));
        let list =
            |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let hint = format!("Keys: {}\nPad: {}", list(&keys), list(&pad));
        let first_names = keys.first().cloned().into_iter();
        let first_names = first_names.chain(pad.first().map(|button| format!("({button})")));
        Row::new(info.label, &hint, Effect::Rebind(info.action))
            .with_value(Vec::from_iter(first_names).join(" "))
    }));
    let hint = "Forget the controls that were chosen on this page.";
    rows.push(Row::new("Undo all changes", hint, Effect::Choose(Choice::ResetControls)));
    rows
}
