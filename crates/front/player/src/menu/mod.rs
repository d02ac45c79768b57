//! The menu: where the user is in it, and what a move there asks for.
//!
//! `pages` says which rows each page has, `folders` those for finding a game, and `sheet` how they
//! look. The player carries out each [`Choice`].

mod folders;
mod pages;
mod sheet;

use std::path::PathBuf;
use std::time::Duration;

use pacboard_launch::{Game, Practice, games};
use pacboard_machine::{Controls, Picture};

use crate::bindings::{Action, Move};
use crate::input::Gesture;
use crate::person::{Person, Preferences};
use crate::program::{Program, SLOTS};
use crate::run::Run;
use folders::Folder;
pub(crate) use pages::Preference;
use pages::{Effect, Row};
use sheet::{Sheet, Spot};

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
    Folder,
    Switches,
    Practice,
    Save,
    Load,
    Controls,
    Preferences,
    Warnings,
    Quit,
}

/// What the player is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Open(Page),
    Close,
    Quit,
    Play(PathBuf),
    Browse(PathBuf),
    /// Play what was found by browsing, and remember its folder.
    PlayFound(PathBuf),
    /// Remember a folder, or forget it.
    KeepFolder(PathBuf, bool),
    FollowPattern,
    StopTrainer,
    ComeBack,
    Save(usize),
    Load(usize),
    KeepSwitch {
        name: String,
        value: String,
    },
    /// Change a preference by a step forwards or backwards.
    Step(Preference, isize),
    ResetControls,
}

/// A switch, with the index of its value on the board and in the menu.
struct Switch {
    name: String,
    values: Vec<String>,
    named_values: usize,
    in_force: usize,
    chosen: usize,
}

impl Switch {
    /// `current` need not be among `values`: a whole byte of switches can be set to bits with no name.
    fn new(name: &str, values: &[&str], current: &str) -> Self {
        let named_values = values.len();
        let in_force = values.iter().position(|&value| value == current).unwrap_or(named_values);
        let unnamed = (in_force == named_values).then_some(&current);
        let values = values.iter().chain(unnamed).map(|&value| value.into()).collect();
        Self { name: name.into(), values, named_values, in_force, chosen: in_force }
    }

    /// The value that it has in the menu.
    fn value(&self) -> &str {
        &self.values[self.chosen]
    }
}

/// What a state slot holds.
pub(crate) enum Slot {
    Empty,
    Unusable,
    Saved { picture: Picture, frame: u64 },
}

impl Slot {
    pub(crate) fn of(run: &Run, program: &Program, slot: usize) -> Self {
        let mut trial = run.session().fork();
        match program.read_slot(slot) {
            Ok(None) => Self::Empty,
            Ok(Some(state)) if trial.restore_state("", &state).is_ok() => {
                let machine = trial.machine();
                Self::Saved { picture: machine.picture().clone(), frame: machine.frame() }
            }
            _ => Self::Unusable,
        }
    }
}

/// A page, and the row that is selected on it.
#[derive(Clone, Copy)]
struct Cursor {
    page: Page,
    row: usize,
    /// The first row in sight, while the pointer keeps the list still.
    first_row: Option<usize>,
}

impl Cursor {
    fn at(page: Page, row: usize) -> Self {
        Self { page, row, first_row: None }
    }
}

/// An action that waits for its new control.
struct Awaited {
    action: Action,
    until: Duration,
}

pub(crate) struct Menu {
    cursor: Cursor,
    /// The pages to go back to.
    parents: Vec<Cursor>,
    awaited: Option<Awaited>,
    cabinet: Controls,
    is_embedded: bool,

    game_title: String,
    /// Whether a pattern has been loaded, and whether the user is following it now.
    has_pattern: bool,
    is_training: bool,
    /// The title of the person's own game, while that waits.
    waiting_title: Option<String>,
    warnings: Vec<String>,
    games: Vec<Game>,
    /// Where the search for more games starts, if the host has folders.
    pub(crate) first_folder: Option<PathBuf>,
    folder: Folder,
    slots: Vec<Slot>,
    /// The switches and practice options take effect when the menu is closed.
    switches: Vec<Switch>,
    pub(crate) practice: Practice,
    practice_in_force: Practice,
}

impl Menu {
    /// During a visit, the switches and practice options are those of the run that is `waiting`.
    pub(crate) fn new(page: Page, run: &Run, waiting: Option<&Run>, is_embedded: bool) -> Self {
        let own = waiting.unwrap_or(run);
        let settings = own.session().setup().settings;
        let switches = own.launch.switches().into_iter().map(|switch| {
            Switch::new(switch.name, &switch.values, switch.current(&settings.inputs))
        });
        Self {
            cursor: Cursor::at(page, 0),
            parents: Vec::new(),
            is_embedded,
            first_folder: None,
            folder: Folder::default(),
            awaited: None,
            cabinet: run.cabinet(),
            game_title: run.launch.title(),
            has_pattern: run.launch.pattern().is_some(),
            is_training: run.trainer.is_some(),
            waiting_title: waiting.map(|own| own.launch.title()),
            warnings: run.launch.notes().into(),
            games: Vec::new(),
            slots: Vec::new(),
            switches: switches.collect(),
            practice: settings.practice,
            practice_in_force: settings.practice,
        }
    }

    /// Turns to `page`.
    pub(crate) fn enter(&mut self, page: Page, run: &Run, program: &Program, person: &Person) {
        let row = match page {
            Page::Games => {
                self.games = games(&person.rom_folders);
                let playing = run.launch.set_name();
                self.games.iter().position(|game| Some(&*game.name) == playing).unwrap_or(0)
            }
            Page::Save | Page::Load => {
                self.slots = (1..=SLOTS).map(|slot| Slot::of(run, program, slot)).collect();
                person.slot - 1
            }
            _ => 0,
        };
        self.parents.push(std::mem::replace(&mut self.cursor, Cursor::at(page, row)));
    }

    /// Shows what is in `path`. On the way up, the folder that has been left is selected.
    pub(crate) fn browse(&mut self, path: PathBuf, preferences: &Preferences) {
        if self.cursor.page != Page::Folder {
            self.parents.push(self.cursor);
        }
        let left = std::mem::replace(&mut self.folder, Folder::at(path));
        let way_back = Choice::Browse(left.path);
        let is_left = |row: &Row| matches!(&row.effect, Effect::Choose(it) if *it == way_back);
        let rows = self.folder.rows(preferences);
        let is_up = matches!(&way_back, Choice::Browse(it) if it.starts_with(&self.folder.path));
        let row = rows.iter().position(is_left).filter(|_| is_up);
        self.cursor = Cursor::at(Page::Folder, row.unwrap_or(0));
    }

    /// Goes back from a folder to the games, and selects the first that is in it.
    pub(crate) fn leave_folder(&mut self, person: &Person) {
        self.parents.pop();
        self.games = games(&person.rom_folders);
        let is_new = |game: &Game| game.path.parent() == Some(&self.folder.path);
        let row = self.games.iter().position(is_new).unwrap_or(self.games.len());
        self.cursor = Cursor::at(Page::Games, row);
    }

    /// Takes what a pointer did at `place`, in a window of this `size`.
    pub(crate) fn point(
        &mut self,
        place: (usize, usize),
        gesture: Gesture,
        size: (usize, usize),
        preferences: &Preferences,
    ) -> Option<Move> {
        if self.awaited.is_some() {
            self.awaited.take_if(|_| gesture != Gesture::Hover);
            return None;
        }
        let sheet = self.sheet(preferences);
        let (spot, last) = (sheet.spot(place, size), sheet.rows.len().saturating_sub(1));
        match (gesture, spot) {
            (Gesture::RightClick, _) | (Gesture::Click, Spot::Head | Spot::Outside) => {
                Some(Move::Back)
            }
            (Gesture::Scroll(rows), _) => {
                let row = self.cursor.row.saturating_add_signed(rows).min(last);
                self.cursor = Cursor::at(self.cursor.page, row);
                None
            }
            (_, Spot::Row { row, first_row, movement }) => {
                self.cursor = Cursor { row, first_row: Some(first_row), ..self.cursor };
                (gesture == Gesture::Click).then_some(movement)
            }
            _ => None,
        }
    }

    /// Whether closing it starts the game again.
    pub(crate) fn needs_restart(&self) -> bool {
        self.practice != self.practice_in_force
            || self.switches.iter().any(|switch| switch.chosen != switch.in_force)
    }

    /// Each switch whose value in the menu has a name, as `NAME=VALUE`.
    pub(crate) fn switch_settings(&self) -> Vec<String> {
        let named = self.switches.iter().filter(|switch| switch.chosen < switch.named_values);
        named.map(|switch| format!("{}={}", switch.name, switch.value())).collect()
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
        let is_long_list = matches!(self.cursor.page, Page::Games | Page::Folder | Page::Controls)
            && rows.len() as isize > LEAP;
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
                let Some(parent) = self.parents.pop() else { return Some(Choice::Close) };
                self.cursor = parent;
                return None;
            }
        };
        self.cursor =
            Cursor::at(self.cursor.page, step_round(self.cursor.row, distance, rows.len()));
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
                return Some(Choice::KeepSwitch {
                    name: switch.name.clone(),
                    value: switch.value().into(),
                });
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
            subtitle: if self.cursor.page == Page::Folder {
                &self.folder.name
            } else {
                &self.game_title
            },
            first_row: self.cursor.first_row,
            rows,
            selected: self.cursor.row,
            slots: self.is_grid().then_some(&self.slots[..]),
        }
    }
}

/// `index` moved by `step`, going round at either end of `count` places.
fn step_round(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count.max(1) as isize) as usize
}
