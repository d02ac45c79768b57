//! Opening the menu, and carrying out what is chosen in it.

use pacboard_launch::{Launch, games};

use super::Player;
use crate::bindings::Action;
use crate::keys::Control;
use crate::menu::{Choice, Menu, Move, Page, Preference, SLOTS, Slot, Switch};
use crate::{Frontend, Preferences};

impl<F: Frontend> Player<F> {
    /// The rows of the menu's page as text, with `>` before the selected one. It is for tests, and
    /// for hosts that read the screen aloud.
    pub fn menu_text(&self) -> Option<Vec<String>> {
        Some(self.menu.as_ref()?.sheet(&self.preferences).lines())
    }

    pub(super) fn open_menu(&mut self, page: Page) {
        self.end_held_actions();
        self.message = None;
        self.shows_keys = false;
        let settings = self.debugger.session().setup().settings;
        let mut menu = Menu::new(page, self.cabinet(), settings.practice);
        if let Some(launch) = &self.launch {
            menu.can_restart = true;
            menu.has_pattern = launch.pattern().is_some();
            menu.is_training = self.trainer.is_some();
            menu.game_title = launch.title();
            menu.warnings = launch.notes().into();
            for switch in launch.switches() {
                let current = switch.current(&settings.inputs);
                menu.switches.push(Switch::new(switch.name, &switch.values, current));
            }
        }
        self.menu = Some(menu);
    }

    pub(super) fn move_in_menu(&mut self, movement: Move) {
        self.needs_drawing = true;
        self.message = None;
        let Some(menu) = &mut self.menu else { return };
        if let Some(choice) = menu.apply(movement, &self.preferences, self.now) {
            self.attempt(|player| player.carry_out(choice));
        }
    }

    fn carry_out(&mut self, choice: Choice) -> anyhow::Result<()> {
        match choice {
            Choice::Open(page) => self.enter_page(page),
            Choice::Close => self.close_menu()?,
            Choice::Quit => self.is_quitting = true,
            Choice::Play(path) => {
                self.change_game(path)?;
                self.menu = None;
            }
            Choice::FollowPattern => {
                self.follow_pattern()?;
                self.menu = None;
            }
            Choice::StopTrainer => {
                self.trainer = None;
                self.close_menu()?;
            }
            Choice::Save(slot) => {
                self.slot = slot;
                self.save_slot()?;
                self.close_menu()?;
            }
            Choice::Load(slot) => {
                self.slot = slot;
                // The state brings its own switches, so the menu's changes are dropped.
                if self.load_slot()? {
                    self.menu = None;
                }
            }
            Choice::KeepSwitch(index) => {
                if let Some(switch) = self.menu.as_ref().map(|menu| &menu.switches[index]) {
                    self.keep_switch(switch.name.clone(), switch.value().into())?;
                }
            }
            Choice::Step(preference, step) => self.step_preference(preference, step)?,
            Choice::ResetControls => {
                let own = Preferences::without_menu_choices(&*self.records.storage).bindings;
                self.change_and_keep(|preferences| preferences.bindings = own.clone())?;
                self.say("The controls are as they were");
            }
        }
        Ok(())
    }

    fn enter_page(&mut self, page: Page) {
        let Some(mut menu) = self.menu.take() else { return };
        let mut row = 0;
        match page {
            Page::Games => {
                let rom_path = self.launch.as_ref().map(|launch| &launch.options().chips.rom_path);
                menu.games = games(rom_path.map_or(&[], Vec::as_slice));
                let playing = self.launch.as_ref().and_then(Launch::set_name);
                row = menu.games.iter().position(|game| Some(&*game.name) == playing).unwrap_or(0);
            }
            Page::Save | Page::Load => {
                menu.slots = (1..=SLOTS).map(|slot| self.look_at_slot(slot)).collect();
                row = self.slot - 1;
            }
            _ => {}
        }
        menu.enter(page, row);
        self.menu = Some(menu);
    }

    fn look_at_slot(&self, slot: usize) -> Slot {
        let mut trial = self.debugger.session().fork();
        match self.read_slot(slot) {
            Ok(None) => Slot::Empty,
            Ok(Some(state)) if trial.restore_state("", &state).is_ok() => {
                let machine = trial.machine();
                Slot::Saved { picture: machine.picture().clone(), frame: machine.frame() }
            }
            _ => Slot::Unusable,
        }
    }

    fn close_menu(&mut self) -> anyhow::Result<()> {
        let Some(menu) = self.menu.take().filter(Menu::needs_restart) else { return Ok(()) };
        let switches = menu
            .switches
            .iter()
            .filter(|switch| switch.is_named())
            .map(|switch| format!("{}={}", switch.name, switch.value()));
        self.start_again(switches.collect(), menu.practice)
    }

    fn step_preference(&mut self, preference: Preference, step: isize) -> anyhow::Result<()> {
        let old = self.preferences.clone();
        if preference == Preference::Speed {
            // Nobody wants to find the game in slow motion on another day.
            preference.step(&old, step, &mut self.preferences);
            return Ok(());
        }
        if preference == Preference::Rotation {
            self.stop_clip();
        }
        self.change_and_keep(|preferences| preference.step(&old, step, preferences))
    }

    /// Makes `control` the only one of its device that does `action`.
    pub(super) fn rebind(&mut self, action: Action, control: Control) {
        if control.key_name() != Some("Escape") || action == Action::Quit {
            let change = |preferences: &mut Preferences| {
                preferences.bindings.set(action, control.device(), &[control]);
            };
            self.attempt(|player| player.change_and_keep(change));
        }
    }

    /// Changes the preferences, now and for later runs.
    pub fn change_and_keep(&mut self, change: impl Fn(&mut Preferences)) -> anyhow::Result<()> {
        change(&mut self.preferences);
        Preferences::keep(&mut self.records, change)
    }
}
