//! The menu: where the user is in it, and what a move there asks for.
//!
//! `pages` says which rows each page has, and `sheet` how they look. The player carries out
//! each [`Choice`].

mod pages;
mod sheet;

use std::path::PathBuf;
use std::time::Duration;

use pacboard_launch::{Game, Practice};
use pacboard_machine::{Button, Controls, Picture};

use crate::Preferences;
use crate::bindings::Action;
use crate::keys::{Control, PadButton};
pub(crate) use pages::Preference;
use pages::{Effect, Row};
use sheet::Sheet;

pub(crate) const SLOTS: usize = 9;
/// The state slots stand in a grid.
const SLOT_COLUMNS: usize = 3;
/// In a long list, left and right move by this many rows.
const LEAP: isize = 10;
/// A pad has no Escape key, so waiting for a new control ends by itself.
const REBINDING_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Main,
    Games,
    Switches,
    Practice,
    Save,
    Load,
    Controls,
    Preferences,
    Warnings,
}

/// What a control does in the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Up,
    Down,
    Left,
    Right,
    Choose,
    Back,
    Close,
}

impl Move {
    /// The usual controls always work, so that no binding can lock the user out.
    pub(crate) fn of(control: Control, action: Option<Action>) -> Option<Self> {
        let name = match control {
            Control::Key(key) => key.name(),
            Control::Pad(PadButton::Named(name)) => name,
            Control::Pad(PadButton::Numbered(_)) => "",
        };
        Some(match (name, action) {
            ("Up", _) => Self::Up,
            ("Down", _) => Self::Down,
            ("Left", _) => Self::Left,
            ("Right", _) => Self::Right,
            ("Enter" | "NumPadEnter" | "South", _) => Self::Choose,
            ("Escape" | "East", _) => Self::Back,
            (_, Some(Action::Menu | Action::Help)) => Self::Close,
            (_, Some(Action::Press(button))) => match button {
                Button::Up | Button::Up2 => Self::Up,
                Button::Down | Button::Down2 => Self::Down,
                Button::Left | Button::Left2 => Self::Left,
                Button::Right | Button::Right2 => Self::Right,
                Button::Start1 | Button::Start2 | Button::Button1 | Button::P2Button1 => {
                    Self::Choose
                }
                _ => Self::Back,
            },
            ("Backspace", _) => Self::Back,
            ("Space", _) => Self::Choose,
            // An arcade stick's buttons may all be unknown.
            (_, None) if matches!(control, Control::Pad(PadButton::Numbered(_))) => Self::Choose,
            _ => return None,
        })
    }

    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }
}

/// What the player is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Open(Page),
    Close,
    Quit,
    Play(PathBuf),
    FollowPattern,
    StopTrainer,
    Save(usize),
    Load(usize),
    /// Keep the value that this switch has in the menu.
    KeepSwitch(usize),
    /// Change a preference by a step forwards or backwards.
    Step(Preference, isize),
    ResetControls,
}

/// A switch, with the index of its value on the board and in the menu.
pub(crate) struct Switch {
    pub(crate) name: String,
    values: Vec<String>,
    named_values: usize,
    in_force: usize,
    chosen: usize,
}

impl Switch {
    /// `current` need not be among `values`: `--dip dsw1` can set bits that have no name.
    pub(crate) fn new(name: &str, values: &[&str], current: &str) -> Self {
        let named_values = values.len();
        let in_force = values.iter().position(|&value| value == current).unwrap_or(named_values);
        let unnamed = (in_force == named_values).then_some(&current);
        let values = values.iter().chain(unnamed).map(|&value| value.into()).collect();
        Self { name: name.into(), values, named_values, in_force, chosen: in_force }
    }

    /// Whether `--dip` would take the value that it has in the menu.
    pub(crate) fn is_named(&self) -> bool {
        self.chosen < self.named_values
    }

    /// The value that it has in the menu.
    pub(crate) fn value(&self) -> &str {
        &self.values[self.chosen]
    }
}

/// What a state slot holds.
pub(crate) enum Slot {
    Empty,
    Unusable,
    Saved { picture: Picture, frame: u64 },
}

/// A page, and the row that is selected on it.
#[derive(Clone, Copy)]
struct Cursor {
    page: Page,
    row: usize,
}

/// An action that waits for its new control.
struct Awaited {
    action: Action,
    until: Duration,
}

pub(crate) struct Menu {
    cursor: Cursor,
    /// The page to go back to, unless this is the first.
    parent: Option<Cursor>,
    awaited: Option<Awaited>,
    cabinet: Controls,

    pub(crate) game_title: String,
    /// Whether the game can be started again with other options.
    pub(crate) can_restart: bool,
    /// Whether a pattern has been loaded, and whether the user is following it now.
    pub(crate) has_pattern: bool,
    pub(crate) is_training: bool,
    pub(crate) warnings: Vec<String>,
    pub(crate) games: Vec<Game>,
    pub(crate) slots: Vec<Slot>,
    /// The switches and practice options take effect when the menu is closed.
    pub(crate) switches: Vec<Switch>,
    pub(crate) practice: Practice,
    practice_in_force: Practice,
}

impl Menu {
    pub(crate) fn new(page: Page, cabinet: Controls, practice: Practice) -> Self {
        Self {
            cursor: Cursor { page, row: 0 },
            parent: None,
            awaited: None,
            cabinet,
            game_title: String::new(),
            can_restart: false,
            has_pattern: false,
            is_training: false,
            warnings: Vec::new(),
            games: Vec::new(),
            slots: Vec::new(),
            switches: Vec::new(),
            practice,
            practice_in_force: practice,
        }
    }

    pub(crate) fn enter(&mut self, page: Page, row: usize) {
        self.parent = Some(self.cursor);
        self.cursor = Cursor { page, row };
    }

    /// Whether closing it starts the game again.
    pub(crate) fn needs_restart(&self) -> bool {
        self.practice != self.practice_in_force
            || self.switches.iter().any(|switch| switch.chosen != switch.in_force)
    }

    pub(crate) fn take_awaited(&mut self) -> Option<Action> {
        self.awaited.take().map(|awaited| awaited.action)
    }

    /// Returns whether it has given up waiting for a new control.
    pub(crate) fn stop_awaiting_by(&mut self, now: Duration) -> bool {
        self.awaited.take_if(|awaited| awaited.until <= now).is_some()
    }

    fn is_grid(&self) -> bool {
        matches!(self.cursor.page, Page::Save | Page::Load)
    }

    pub(crate) fn apply(
        &mut self,
        movement: Move,
        preferences: &Preferences,
        now: Duration,
    ) -> Option<Choice> {
        let rows = self.rows(preferences);
        let columns = if self.is_grid() { SLOT_COLUMNS as isize } else { 1 };
        let effect = rows.get(self.cursor.row).map_or(Effect::Nothing, |row| row.effect.clone());
        let is_long_list =
            matches!(self.cursor.page, Page::Games | Page::Controls) && rows.len() as isize > LEAP;
        let distance = match movement {
            Move::Up => -columns,
            Move::Down => columns,
            Move::Left if self.is_grid() => -1,
            Move::Right if self.is_grid() => 1,
            Move::Left if is_long_list => -LEAP,
            Move::Right if is_long_list => LEAP,
            Move::Left => return self.step(effect, -1),
            Move::Right => return self.step(effect, 1),
            Move::Choose => return self.choose(effect, now),
            Move::Close => return Some(Choice::Close),
            Move::Back => {
                let Some(parent) = self.parent.take() else { return Some(Choice::Close) };
                self.cursor = parent;
                return None;
            }
        };
        self.cursor.row = step_round(self.cursor.row, distance, rows.len());
        None
    }

    fn choose(&mut self, effect: Effect, now: Duration) -> Option<Choice> {
        match effect {
            Effect::Choose(choice) => Some(choice),
            Effect::Rebind(action) => {
                self.awaited = Some(Awaited { action, until: now + REBINDING_TIME });
                None
            }
            _ => self.step(effect, 1),
        }
    }

    fn step(&mut self, effect: Effect, step: isize) -> Option<Choice> {
        match effect {
            Effect::Switch(index) => {
                let switch = &mut self.switches[index];
                switch.chosen = step_round(switch.chosen, step, switch.values.len());
                return Some(Choice::KeepSwitch(index));
            }
            Effect::Preference(preference) => return Some(Choice::Step(preference, step)),
            Effect::Level => {
                const LEVELS: usize = 256;
                let index = usize::from(self.practice.level.unwrap_or(1)) - 1;
                let level = step_round(index, step, LEVELS) as u16 + 1;
                self.practice.level = (level > 1).then_some(level);
            }
            Effect::Practice(option) => *option(&mut self.practice) ^= true,
            Effect::Nothing | Effect::Choose(_) | Effect::Rebind(_) => {}
        }
        None
    }

    /// The page as it is to be drawn.
    pub(crate) fn sheet(&self, preferences: &Preferences) -> Sheet<'_> {
        let mut rows: Vec<Row> = self.rows(preferences);
        if let (Some(_), Some(row)) = (&self.awaited, rows.get_mut(self.cursor.row)) {
            row.value = "press one...".into();
            row.hint = "Press the new key or pad button. To cancel, press Escape or wait.".into();
        }
        Sheet {
            title: self.title(),
            subtitle: &self.game_title,
            rows,
            selected: self.cursor.row,
            slots: self.is_grid().then_some(&self.slots),
        }
    }
}

/// `index` moved by `step`, going round at either end of `count` places.
fn step_round(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count.max(1) as isize) as usize
}
