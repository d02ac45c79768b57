//! From events to actions, or to the menu while that is open.

use std::time::Duration;

use super::Player;
use crate::bindings::{ACTIONS, Action};
use crate::keys::{Control, Device};
use crate::menu::Move;
use crate::{Event, Frontend, PadButton, pad_stick};

/// A direction that is held in the menu repeats after this long, and then at this interval.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);

/// A control that is down, and what it is doing.
pub(super) struct Held {
    pad: Option<usize>,
    control: Control,
    job: Job,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Nothing,
    Act(Action),
    Repeat { movement: Move, due: Duration },
}

impl<F: Frontend> Player<F> {
    pub(super) fn handle(&mut self, event: &Event) {
        self.needs_drawing = true;
        match *event {
            Event::Key { key, down } => self.set_control(None, Control::Key(key), down),
            Event::PadButton { pad, button, down } => {
                self.set_control(Some(pad), Control::Pad(button), down)
            }
            Event::Action { name, down } => self.set_host_button(name, down),
            Event::PadStick { pad, x, y } => self.move_stick(pad, x, y),
            Event::PadConnected { pad, ref name } => {
                let menu = self.preferences.bindings.first_name(Action::Menu, Device::Pad);
                let hint = menu.map(|button| format!(". {button} opens the menu"));
                self.say(&format!("Player {}: {name}{}", pad % 2 + 1, hint.unwrap_or_default()));
            }
            Event::PadGone { pad } => {
                self.sticks.remove(&pad);
                self.release(|held| held.pad == Some(pad));
                self.say(&format!("Player {}'s pad is unplugged", pad % 2 + 1));
            }
            Event::Focus(has_focus) => self.set_focus(has_focus),
            Event::Resize { width, height } if (width, height) != self.size => {
                // A clip's size cannot change.
                self.stop_clip();
                self.size = (width.max(1), height.max(1));
            }
            Event::Resize { .. } => {}
        }
    }

    fn is_down(&self, pad: Option<usize>, control: Control) -> bool {
        self.held.iter().any(|held| held.pad == pad && held.control == control)
    }

    pub(super) fn is_holding(&self, action: Action) -> bool {
        self.held.iter().any(|held| held.job == Job::Act(action))
    }

    fn set_control(&mut self, pad: Option<usize>, control: Control, down: bool) {
        if !down {
            self.release(|held| held.pad == pad && held.control == control);
        } else if !self.is_down(pad, control) {
            let job = self.press(pad, control);
            self.held.push(Held { pad, control, job });
        }
    }

    /// Such a button is held as a pad's is, under the name of its action.
    fn set_host_button(&mut self, name: &'static str, down: bool) {
        let control = Control::Pad(PadButton::Named(name));
        if !down {
            self.release(|held| held.control == control);
        } else if !self.is_down(None, control) {
            let action = ACTIONS.iter().find(|info| info.name == name).map(|info| info.action);
            let job = self.start_job(None, control, action);
            self.held.push(Held { pad: None, control, job });
        }
    }

    fn move_stick(&mut self, pad: usize, x: f32, y: f32) {
        let dead_zone = f32::from(self.preferences.dead_zone) / 100.0;
        let limits = pad_stick::Limits { dead_zone, is_eight_way: self.cabinet().is_eight_way() };
        let before = self.sticks.remove(&pad).unwrap_or_default();
        let after = pad_stick::directions(x, y, limits, &before);
        // Only changes count, so that a stick at rest does not let go of the d-pad.
        for &button in before.iter().filter(|button| !after.contains(button)) {
            self.set_control(Some(pad), Control::Pad(button), false);
        }
        for &button in after.iter().filter(|button| !before.contains(button)) {
            self.set_control(Some(pad), Control::Pad(button), true);
        }
        self.sticks.insert(pad, after);
    }

    fn press(&mut self, pad: Option<usize>, control: Control) -> Job {
        if let Some(action) = self.menu.as_mut().and_then(|menu| menu.take_awaited()) {
            self.rebind(action, control);
            return Job::Nothing;
        }
        self.start_job(pad, control, self.preferences.bindings.action(control))
    }

    fn start_job(&mut self, pad: Option<usize>, control: Control, bound: Option<Action>) -> Job {
        let shortcut = self.shortcut(control);
        let action = shortcut.or(bound);
        if self.menu.is_some() && shortcut.is_none() {
            if let Some(movement) = Move::of(control, action) {
                self.move_in_menu(movement);
                let due = self.now + REPEAT_DELAY;
                return if movement.repeats() {
                    Job::Repeat { movement, due }
                } else {
                    Job::Nothing
                };
            }
            if !matches!(action, Some(Action::FullScreen | Action::Clip | Action::Screenshot)) {
                return Job::Nothing;
            }
        }
        let Some(action) = action else { return Job::Nothing };
        let is_player_2 = pad.is_some_and(|pad| pad % 2 == 1);
        let action = if is_player_2 { action.for_player_2() } else { action };
        self.attempt(|player| player.begin(action));
        Job::Act(action)
    }

    /// What `control` does together with Alt, as in any other program.
    fn shortcut(&self, control: Control) -> Option<Action> {
        let mut keys_down = self.held.iter().filter_map(|held| held.control.key_name());
        keys_down.find(|&name| name == "LeftAlt" || name == "RightAlt")?;
        match control.key_name()? {
            "Enter" | "NumPadEnter" => Some(Action::FullScreen),
            "F4" => Some(Action::Quit),
            _ => None,
        }
    }

    fn release(&mut self, is_released: impl Fn(&Held) -> bool) {
        for held in Vec::from_iter(self.held.extract_if(.., |held| is_released(held))) {
            if let Job::Act(action) = held.job {
                self.end(action);
            }
        }
    }

    /// Ends what each control is doing. It does nothing more until it has been let go.
    pub(super) fn end_held_actions(&mut self) {
        for index in 0..self.held.len() {
            if let Job::Act(action) = std::mem::replace(&mut self.held[index].job, Job::Nothing) {
                self.end(action);
            }
        }
    }

    fn set_focus(&mut self, has_focus: bool) {
        if has_focus {
            if std::mem::take(&mut self.paused_by_focus) && !self.is_debugging() {
                self.debugger.resume();
            }
            return;
        }
        // A key that is let go in another window would otherwise stay down.
        self.release(|held| held.pad.is_none());
        if self.preferences.pause_unfocused && !self.is_paused() && !self.is_debugging() {
            self.paused_by_focus = true;
            self.debugger.pause();
        }
    }

    pub(super) fn repeat_in_menu(&mut self) {
        let Some(menu) = &mut self.menu else { return };
        self.needs_drawing |= menu.stop_awaiting_by(self.now);
        if let Some(Held { job: Job::Repeat { movement, due }, .. }) = self.held.last_mut()
            && *due <= self.now
        {
            *due = self.now + REPEAT_INTERVAL;
            let movement = *movement;
            self.move_in_menu(movement);
        }
    }
}
