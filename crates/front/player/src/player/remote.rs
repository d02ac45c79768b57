//! For a host that has controls of its own round the picture, as a web page has.

use pacboard_launch::Practice;
use pacboard_session::Replay;
use pacboard_view::Overlays;

use super::Player;
use crate::bindings::ACTIONS;
use crate::keys::Control;
use crate::menu::SLOTS;
use crate::{Event, Frontend, Key, Preferences};

impl Event {
    /// The [`Event::Action`] for the action that a settings file calls `name`, if there is one.
    pub fn action(name: &str, down: bool) -> Option<Self> {
        let info = ACTIONS.iter().find(|info| info.name == name)?;
        Some(Self::Action { name: info.name, down })
    }
}

impl<F: Frontend> Player<F> {
    /// Whether `key` does anything now, so that the host should leave it alone.
    pub fn uses_key(&self, key: Key) -> bool {
        self.menu.is_some() || self.preferences.bindings.action(Control::Key(key)).is_some()
    }

    /// The size that shows the picture at `scale`, with the margin that the overlays need.
    pub fn size_at(&self, scale: usize) -> (usize, usize) {
        let picture = self.debugger.session().machine().picture();
        self.preferences.rotation.turn_size(self.overlays().size_for(picture, scale))
    }

    /// Shows these overlays, or says why the program does not fit them.
    pub fn set_overlays(&mut self, overlays: Overlays) -> anyhow::Result<()> {
        self.needs_drawing = true;
        self.change_overlays(|own| *own = overlays)
    }

    /// Sets the speed, in percent.
    pub fn set_speed(&mut self, percent: u32) {
        let speeds = Preferences::SPEEDS;
        self.preferences.speed = percent.clamp(*speeds.start(), *speeds.end());
    }

    /// The slot that is saved and loaded, from 1 up.
    pub fn slot(&self) -> usize {
        self.slot
    }

    /// Chooses that slot.
    pub fn choose_slot(&mut self, slot: usize) {
        self.slot = slot.clamp(1, SLOTS);
    }

    /// Starts again from power-on, and keeps the `switches`. Each is `NAME=VALUE`.
    pub fn power_cycle(&mut self, switches: Vec<String>, practice: Practice) -> anyhow::Result<()> {
        self.menu = None;
        self.start_again(switches.clone(), practice)?;
        if switches.is_empty() {
            // A replay may have set the kept ones aside.
            self.begin_program();
        }
        for (name, value) in switches.iter().filter_map(|switch| switch.split_once('=')) {
            self.keep_switch(name.into(), value.into())?;
        }
        Ok(())
    }

    /// Plays on from a state file that is called `name`.
    pub fn open_state(&mut self, name: &str, state: &[u8]) -> anyhow::Result<()> {
        self.debugger.session_mut().restore_state(name, state)?;
        self.take_over();
        self.say(&format!("Loaded {name}"));
        Ok(())
    }

    /// Plays the rest of `replay`, until a control is touched.
    pub fn play_inputs(&mut self, replay: &Replay) {
        self.debugger.session_mut().play(replay.journal());
        self.last_buttons = Some(pacboard_machine::Buttons::NONE);
    }

    /// Drops any replay, and plays on with the controls.
    pub fn take_the_stick(&mut self) {
        self.take_over();
        self.debugger.resume();
    }

    /// Takes the message off the picture.
    pub fn clear_message(&mut self) {
        self.message = None;
        self.needs_drawing = true;
    }

    /// Writes the high score and the debugger's notebook now.
    pub fn keep_records(&mut self) {
        self.save_records();
    }

    /// For a host that cannot close. Quitting then only leaves the menu or the debugger.
    pub fn take_back_quit(&mut self) {
        if std::mem::take(&mut self.is_quitting) {
            self.menu = None;
        }
        if self.debugger.is_finished()
            && let Some(launch) = &self.launch
        {
            let fresh = launch.debugger(self.debugger.session().clone(), None);
            self.save_records();
            self.debugger = fresh;
            self.close_debugger();
            self.change_notebook();
        }
    }
}
