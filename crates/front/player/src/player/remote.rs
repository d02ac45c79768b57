//! For a host that has controls of its own round the picture, as a web page has.

use pacboard_debugger::Goal;
use pacboard_launch::{Launch, Practice};
use pacboard_machine::{Picture, Time};
use pacboard_view::Overlays;

use super::Player;
use crate::bindings::action_named;
use crate::error::Error;
use crate::keys::{Control, Device, Key};
use crate::menu::Slot;
use crate::output::Frontend;
use crate::person::Preferences;
use crate::program::SLOTS;
use crate::run::is_game_on;

impl<F: Frontend> Player<F> {
    /// What loaded the program.
    pub fn launch(&self) -> &Launch {
        &self.run.launch
    }

    /// The rows of the menu's page as text, with `>` before the selected one.
    pub fn menu_text(&self) -> Option<Vec<String>> {
        Some(self.output.screen.menu.as_ref()?.sheet(self.preferences()).lines())
    }

    /// What the trainer says now, if a pattern is being followed.
    pub fn advice(&self) -> Option<String> {
        self.run.trainer.as_ref()?.advice(self.run.frame())
    }

    /// The first key that does the action which a settings file calls `name`.
    pub fn key_for(&self, name: &str) -> Option<String> {
        self.preferences().bindings.first_name(action_named(name)?.action, Device::Keyboard)
    }

    /// Whether the person is in the middle of a game of their own, as far as can be told.
    pub fn has_game_to_lose(&self) -> bool {
        let own = self.own_run();
        !own.is_replay && is_game_on(own.session()).unwrap_or(own.has_been_played)
    }

    /// Whether the person's own game has the switches and practice options that they chose. A state
    /// brings its own.
    pub fn has_chosen_settings(&self) -> bool {
        let own = self.own_run();
        let (chosen, in_force) = (own.launch.settings(), own.session().setup().settings);
        (chosen.inputs, chosen.practice) == (in_force.inputs, in_force.practice)
    }

    /// The picture of what a slot holds, if that can be loaded.
    pub fn slot_picture(&self, slot: usize) -> Option<Picture> {
        match Slot::of(&self.run, &self.program, slot) {
            Slot::Saved { picture, .. } => Some(picture),
            Slot::Empty | Slot::Unusable => None,
        }
    }

    /// Whether `key` does anything now, so that the host should leave it alone.
    pub fn uses_key(&self, key: Key) -> bool {
        self.output.screen.menu.is_some()
            || self.preferences().bindings.action(Control::Key(key)).is_some()
    }

    /// The size of the window, as far as the player knows.
    pub fn size(&self) -> (usize, usize) {
        self.output.screen.window_size
    }

    /// The size that shows the picture at `scale`, with the margin that the overlays need.
    pub fn size_at(&self, scale: usize) -> (usize, usize) {
        let picture = self.run.session().machine().picture();
        self.preferences().rotation.turn_size(self.overlays().size_for(picture, scale))
    }

    /// Shows these overlays, or says why the program does not fit them.
    pub fn set_overlays(&mut self, overlays: Overlays) -> Result<(), Error> {
        overlays.prepare(self.run.debugger.session_mut())?;
        self.person.overlays = overlays;
        self.output.screen.has_news = true;
        self.output.frontend.overlays_changed(overlays);
        Ok(())
    }

    /// Changes the preferences, now and for later runs.
    pub fn change_and_keep(&mut self, change: impl Fn(&mut Preferences)) -> Result<(), Error> {
        self.person.change_and_keep(change)
    }

    /// Sets the speed, in percent.
    pub fn set_speed(&mut self, percent: u32) {
        let speeds = Preferences::SPEEDS;
        self.person.preferences.speed = percent.clamp(*speeds.start(), *speeds.end());
    }

    /// The slot that is saved and loaded, from 1 up.
    pub fn slot(&self) -> usize {
        self.person.slot
    }

    /// Chooses that slot.
    pub fn choose_slot(&mut self, slot: usize) {
        self.person.slot = slot.clamp(1, SLOTS);
    }

    /// Starts the person's own game from power-on, and keeps those of the `switches` that they have
    /// changed. Each is `NAME=VALUE`.
    pub fn power_cycle(&mut self, switches: Vec<String>, practice: Practice) -> Result<(), Error> {
        self.output.screen.menu = None;
        let (known, inputs) = (self.own_launch().switches(), self.own_launch().settings().inputs);
        let is_changed = |&(name, value): &(&str, &str)| {
            known.iter().any(|switch| switch.name == name && switch.current(&inputs) != value)
        };
        let changes = switches.iter().filter_map(|it| it.split_once('=')).filter(is_changed);
        let changes = Vec::from_iter(changes);
        self.start_again(switches.clone(), practice)?;
        self.program.keep_switches(&changes)
    }

    /// Keeps a switch of the person's own program for its next start.
    pub fn keep_switch(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.own_program().keep_switches(&[(name, value)])
    }

    /// Runs to `time` at once, past any breakpoint, and stops there to be looked at.
    pub fn stop_at(&mut self, time: Time) -> Result<(), Error> {
        let debugger = &mut self.run.debugger;
        debugger.set_attached(false);
        let pursued = debugger.pursue(Goal::Time(time));
        let reached = pursued.and_then(|()| debugger.run(time, &mut self.output));
        debugger.set_attached(self.run.is_debugging);
        debugger.pause();
        self.run.is_paused_by_focus = false;
        self.run.is_on_show = true;
        Ok(reached?)
    }

    /// Whether the machine is stopped in the debugger, or by [`stop_at`](Self::stop_at).
    pub fn is_stopped(&self) -> bool {
        self.run.is_stopped()
    }

    /// Drops any replay, and plays on with the controls.
    pub fn take_the_stick(&mut self) {
        self.run.take_over();
        self.run.debugger.resume();
    }

    /// Takes the message off the picture.
    pub fn clear_message(&mut self) {
        self.output.screen.clear_message();
    }

    /// For a host that cannot close. The command `quit` then only leaves the debugger.
    pub fn take_back_quit(&mut self) {
        if self.debugger().is_finished() {
            self.save_records();
            self.run.debugger = self.launch().debugger(self.run.session().clone(), None);
            self.program.notebook.close();
            self.close_debugger();
        }
    }
}
