//! Which keys and pad buttons are down, and what each is doing.

mod pad_stick;
mod presses;

use std::collections::BTreeMap;
use std::time::Duration;

use crate::bindings::{Action, Move, action_named};
use crate::keys::{Control, Key, PadButton};
pub(crate) use pad_stick::Limits;
use presses::Presses;

/// A direction that is held in the menu repeats after this long, and then at this interval.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);

/// Something that the user did. Pads count from 0, and the odd ones are player 2's.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum Event {
    /// A key went down or up. The keyboard's own repeats are ignored.
    Key { key: Key, down: bool },
    /// A pad's button, or a direction of its d-pad, went down or up.
    PadButton { pad: usize, button: PadButton, down: bool },
    /// A pad's stick moved. Each axis is from -1 to 1, with right and up positive.
    PadStick { pad: usize, x: f32, y: f32 },
    /// A button of the host's own went down or up. [`Event::action`] makes these.
    Action { name: &'static str, down: bool },
    /// A pad was plugged in.
    PadConnected { pad: usize, name: String },
    /// A pad was unplugged.
    PadGone { pad: usize },
    /// The mouse or a finger is at this pixel of the window.
    Pointer { x: usize, y: usize, gesture: Gesture },
    /// The window got or lost the keyboard.
    Focus(bool),
    /// The window has this size, in pixels.
    Resize { width: usize, height: usize },
}

/// What a pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// It moved.
    Hover,
    /// A click or a tap.
    Click,
    /// A click of the other button.
    RightClick,
    /// It scrolled down by this many rows.
    Scroll(isize),
}

impl Event {
    /// The [`Event::Action`] for the action that a settings file calls `name`, if there is one.
    pub fn action(name: &str, down: bool) -> Option<Self> {
        Some(Self::Action { name: action_named(name)?.name, down })
    }
}

/// A control, and the pad that it is on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Source {
    pub(crate) pad: Option<usize>,
    pub(crate) control: Control,
}

/// What a control does while it is down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    Nothing,
    Act(Action),
    InMenu(Move),
}

struct Held {
    source: Source,
    job: Job,
    repeats_at: Duration,
}

#[derive(Default)]
pub(crate) struct Input {
    held: Vec<Held>,
    /// The directions that each pad's stick presses.
    sticks: BTreeMap<usize, Vec<PadButton>>,
    pub(crate) presses: Presses,
}

impl Input {
    pub(crate) fn is_down(&self, source: Source) -> bool {
        self.held.iter().any(|held| held.source == source)
    }

    pub(crate) fn is_holding(&self, action: Action) -> bool {
        self.held.iter().any(|held| held.job == Job::Act(action))
    }

    /// What a control would do now, if it is `bound` to that in the game.
    pub(crate) fn job_of(&self, source: Source, bound: Option<Action>, is_in_menu: bool) -> Job {
        if let Some(action) = self.shortcut(source.control) {
            return Job::Act(action);
        }
        if is_in_menu && let Some(movement) = Move::of(source.control, bound) {
            return Job::InMenu(movement);
        }
        match bound {
            Some(action @ (Action::FullScreen | Action::Clip | Action::Screenshot)) => {
                Job::Act(action)
            }
            Some(action) if !is_in_menu => {
                let is_player_2 = source.pad.is_some_and(|pad| pad % 2 == 1);
                Job::Act(if is_player_2 { action.for_player_2() } else { action })
            }
            _ => Job::Nothing,
        }
    }

    /// What `control` does together with Alt, as in any other program.
    fn shortcut(&self, control: Control) -> Option<Action> {
        let mut keys_down = self.held.iter().filter_map(|held| held.source.control.key_name());
        keys_down.find(|&name| name == "LeftAlt" || name == "RightAlt")?;
        match control.key_name()? {
            "Enter" | "NumPadEnter" => Some(Action::FullScreen),
            "F4" => Some(Action::Quit),
            _ => None,
        }
    }

    pub(crate) fn press(&mut self, source: Source, job: Job, now: Duration) {
        if let Job::Act(Action::Press(contact)) = job {
            self.presses.set(contact, true);
        }
        self.held.push(Held { source, job, repeats_at: now + REPEAT_DELAY });
    }

    /// Ends what some controls are doing. They do nothing more until they have been let go.
    pub(crate) fn end_jobs(&mut self, is_ended: impl Fn(Source) -> bool) {
        for held in self.held.iter_mut().filter(|held| is_ended(held.source)) {
            if let Job::Act(Action::Press(contact)) = std::mem::replace(&mut held.job, Job::Nothing)
            {
                self.presses.set(contact, false);
            }
        }
    }

    pub(crate) fn release(&mut self, is_released: impl Fn(Source) -> bool) {
        self.end_jobs(&is_released);
        self.held.retain(|held| !is_released(held.source));
    }

    pub(crate) fn unplug(&mut self, pad: usize) {
        self.sticks.remove(&pad);
        self.release(|source| source.pad == Some(pad));
    }

    /// Returns the directions that go up, and then those that go down. Only changes count, so that
    /// a stick at rest does not let go of the d-pad.
    pub(crate) fn move_stick(
        &mut self,
        pad: usize,
        [x, y]: [f32; 2],
        limits: Limits,
    ) -> Vec<(PadButton, bool)> {
        let pressed = self.sticks.entry(pad).or_default();
        let before = std::mem::take(pressed);
        *pressed = pad_stick::directions(x, y, limits, &before);
        let up = before.iter().filter(|button| !pressed.contains(button)).map(|&it| (it, false));
        let down = pressed.iter().filter(|button| !before.contains(button)).map(|&it| (it, true));
        up.chain(down).collect()
    }

    /// The move that the latest control makes again in the menu, if it is time for that.
    pub(crate) fn repeat(&mut self, now: Duration) -> Option<Move> {
        let held = self.held.last_mut().filter(|held| held.repeats_at <= now)?;
        let Job::InMenu(movement) = held.job else { return None };
        held.repeats_at = now + REPEAT_INTERVAL;
        movement.repeats().then_some(movement)
    }
}
