//! What each action does.

use pacboard_debugger::Goal;
use pacboard_machine::Time;
use pacboard_session::Edit;
use pacboard_view::Overlays;

use super::Player;
use crate::bindings::{Action, actions_for};
use crate::menu::{Page, SLOTS};
use crate::pace::FULL_SPEED;
use crate::{Frontend, Kept};

/// The slow motion key goes down these, and then back to full speed.
const SLOW_SPEEDS: [u32; 2] = [50, 25];

impl<F: Frontend> Player<F> {
    /// A control for `action` has gone down.
    pub(super) fn begin(&mut self, action: Action) -> anyhow::Result<()> {
        let overlays = self.host.screen.view.overlays;
        match action {
            Action::Press(contact) => self.controls.set(contact, true),
            Action::FastForward => {}
            Action::Rewind => self.take_over(),
            Action::Pause => self.toggle_pause(),
            Action::Advance => {
                self.debugger.pursue(Goal::Time(Time::of_frame(self.frame() + 1)))?
            }
            Action::SlowMotion => self.slow_down(),
            Action::Reset => self.reset(),
            Action::TestSwitch => {
                self.controls.test_switch ^= true;
                self.say_state("Service switch", self.controls.test_switch);
            }
            Action::Mute => {
                self.preferences.mute ^= true;
                self.say_state("Sound", !self.preferences.mute);
            }
            Action::NextSlot => {
                self.slot = self.slot % SLOTS + 1;
                let remark = if self.read_slot(self.slot)?.is_some() { "" } else { " (empty)" };
                self.say(&format!("Slot {}{remark}", self.slot));
            }
            Action::Save => self.save_slot()?,
            Action::Load => _ = self.load_slot()?,
            Action::Screenshot => self.screenshot()?,
            Action::Clip if self.is_recording_clip => self.stop_clip(),
            Action::Clip => self.start_clip()?,
            Action::FullScreen => self.preferences.fullscreen ^= true,
            Action::Targets => self.change_overlays(|it| it.targets ^= true)?,
            Action::Path => self.change_overlays(|it| {
                it.path = !(it.path && it.targets);
                it.targets = true;
            })?,
            Action::OneGhost => self.change_overlays(|it| *it = overlays.next_ghost())?,
            Action::Tiles => self.change_overlays(|it| it.tiles ^= true)?,
            Action::Fps => self.change_overlays(|it| it.fps ^= true)?,
            Action::Debugger if self.is_debugging() => self.close_debugger(),
            Action::Debugger => self.open_debugger(),
            Action::Menu => self.open_menu(Page::Main),
            Action::Help | Action::Quit if self.shows_keys => self.shows_keys = false,
            Action::Help if self.has_room_for(actions_for(self.cabinet()).count()) => {
                self.shows_keys = true
            }
            Action::Help => self.open_menu(Page::Controls),
            Action::Quit => self.is_quitting = true,
        }
        Ok(())
    }

    /// A control for `action` has been let go.
    pub(super) fn end(&mut self, action: Action) {
        match action {
            Action::Press(contact) => self.controls.set(contact, false),
            Action::Rewind => self.take_over(),
            _ => {}
        }
    }

    pub(super) fn is_rewinding(&self) -> bool {
        self.is_holding(Action::Rewind)
    }

    pub(super) fn is_fast_forwarding(&self) -> bool {
        self.is_holding(Action::FastForward)
    }

    fn say_state(&mut self, what: &str, is_on: bool) {
        self.say(&format!("{what} {}", if is_on { "on" } else { "off" }));
    }

    fn toggle_pause(&mut self) {
        self.message = None;
        self.paused_by_focus = false;
        if self.is_paused() { self.debugger.resume() } else { self.debugger.pause() }
    }

    fn slow_down(&mut self) {
        let slower = SLOW_SPEEDS.into_iter().find(|&speed| speed < self.preferences.speed);
        self.preferences.speed = slower.unwrap_or(FULL_SPEED);
        self.say(&format!("Speed {}%", self.preferences.speed));
    }

    fn reset(&mut self) {
        self.debugger.session_mut().edit(Edit::Reset);
        if let Some(scores) = &mut self.high_scores {
            scores.after_reset();
        }
    }

    pub(super) fn read_slot(&self, slot: usize) -> anyhow::Result<Option<Vec<u8>>> {
        self.records.storage.read(Kept::Slot(&self.program_key, slot))
    }

    pub(super) fn save_slot(&mut self) -> anyhow::Result<()> {
        let state = self.debugger.session().state();
        self.records.storage.write(Kept::Slot(&self.program_key, self.slot), &state)?;
        self.say(&format!("Saved slot {}", self.slot));
        Ok(())
    }

    /// Returns false if the slot is empty.
    pub(super) fn load_slot(&mut self) -> anyhow::Result<bool> {
        let Some(state) = self.read_slot(self.slot)? else {
            self.say(&format!("Slot {} is empty", self.slot));
            return Ok(false);
        };
        let path = self.records.storage.describe(Kept::Slot(&self.program_key, self.slot));
        self.debugger.session_mut().restore_state(&path, &state)?;
        self.take_over();
        self.say(&format!("Loaded slot {}", self.slot));
        Ok(true)
    }

    pub(super) fn change_overlays(
        &mut self,
        change: impl FnOnce(&mut Overlays),
    ) -> anyhow::Result<()> {
        let mut overlays = self.host.screen.view.overlays;
        change(&mut overlays);
        overlays.prepare(self.debugger.session_mut())?;
        self.host.screen.view.overlays = overlays;
        self.host.frontend.overlays_changed(overlays);
        Ok(())
    }
}
